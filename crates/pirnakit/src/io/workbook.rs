//! Excel workbooks, turned into text so that the readers of text serve them too.

use std::io::{Cursor, Read};
use std::path::Path;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};

use super::Input;
use super::rows::holds_sequences;
use crate::{Error, Result};

/// The most that a workbook, or the text of one sheet, may hold.
const MAX_BYTES: usize = 1 << 30;

type Workbook = Sheets<Cursor<Vec<u8>>>;

impl Input {
    /// The input as text. Of a workbook that is the first visible sheet that `suits`, or else the first with any
    /// content: tab-separated, with the sheet's row numbers as line numbers.
    pub(super) fn into_text_or_sheet(mut self, suits: fn(&[u8]) -> bool) -> Result<Self> {
        // A zip (xlsx, ods) or a compound file (xls).
        if !matches!(&self.peek(4)?[..], b"PK\x03\x04" | b"\xd0\xcf\x11\xe0") {
            return Ok(self.into_text());
        }
        let (name, mut bytes) = (self.name().to_owned(), Vec::new());
        self.take(MAX_BYTES as u64).read_to_end(&mut bytes).map_err(|error| Error::io(&name, error))?;
        let text = chosen_sheet(bytes, suits).map_err(|error| {
            Error::in_file(&name, format!("not a readable workbook ({error}); unpack zip archives first"))
        })?;
        Self::new(name, Cursor::new(text))
    }
}

fn chosen_sheet(bytes: Vec<u8>, suits: fn(&[u8]) -> bool) -> Result<String, calamine::Error> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?;
    let mut first = String::new();
    for sheet in visible_sheets(&workbook) {
        let text = sheet_text(&mut workbook, &sheet)?;
        if suits(text.as_bytes()) {
            return Ok(text);
        } else if first.is_empty() {
            first = text;
        }
    }
    Ok(first)
}

/// A warning if `path` is named as a workbook, and has sheets of sequences beyond the one that is read.
/// Any fault in the file is left for its reader to report.
pub fn unread_sheets(path: &Path) -> Option<String> {
    // Only such a file is sure to be no pipe, which looking into would empty.
    let ending = path.extension()?.to_string_lossy().to_lowercase();
    let file = (ending.starts_with("xls") || ending == "ods").then(|| path.metadata().ok())??;
    let bytes = (file.is_file() && file.len() <= MAX_BYTES as u64).then(|| std::fs::read(path).ok())??;
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).ok()?;
    let mut sheets = Some(visible_sheets(&workbook)).filter(|sheets| sheets.len() > 1)?;
    sheets
        .retain(|sheet| sheet_text(&mut workbook, sheet).is_ok_and(|text| holds_sequences(text.as_bytes())));
    let names = Vec::from_iter(sheets.iter().map(|sheet| format!("{sheet:?}")));
    let (read, unread) = names.split_first().filter(|(_, unread)| !unread.is_empty())?;
    Some(format!(
        "{}: only the sheet {read} is read, not {}; save each sheet of sequences as a file of its own",
        path.display(),
        unread.join(" or ")
    ))
}

fn visible_sheets(workbook: &Workbook) -> Vec<String> {
    let sheets = workbook.sheets_metadata().iter();
    let visible =
        sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    visible.map(|sheet| sheet.name.clone()).collect()
}

fn sheet_text(workbook: &mut Workbook, sheet: &str) -> Result<String, calamine::Error> {
    let mut text = SheetText::default();
    if let Sheets::Xlsx(workbook) = workbook {
        // Cell by cell, because one stray note in a far corner makes the range billions of cells.
        let mut cells = workbook.worksheet_cells_reader(sheet)?;
        while let Some(cell) = cells.next_cell()? {
            let (row, column) = cell.get_position();
            text.push(row as usize, column as usize, &cell.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, cell) in range.used_cells() {
            text.push(top as usize + row, left as usize + column, cell)?;
        }
    }
    Ok(text.text)
}

/// Text so far, and the cell in which it ends.
#[derive(Default)]
struct SheetText {
    text: String,
    row: usize,
    column: usize,
}

impl SheetText {
    fn push(&mut self, row: usize, column: usize, cell: &Data) -> Result<(), &'static str> {
        let cell = cell.to_string().replace(char::is_control, " ");
        if cell.is_empty() {
            return Ok(());
        } else if !self.text.is_empty() && (row, column) <= (self.row, self.column) {
            return Err("its cells are out of order");
        }
        let (lines, tabs) = (row - self.row, if row == self.row { column - self.column } else { column });
        if self.text.len() + lines + tabs + cell.len() > MAX_BYTES {
            return Err("a sheet holds more than 1 GiB");
        }
        self.text.extend(std::iter::repeat_n('\n', lines).chain(std::iter::repeat_n('\t', tabs)));
        // The quotes keep a cell whole where no tab shows the separator. A FASTA header must stay bare.
        if cell.starts_with('>') || !cell.contains(['"', ',', ';', '|']) {
            self.text.push_str(&cell);
        } else {
            self.text.push_str(&format!("\"{}\"", cell.replace('"', "\"\"")));
        }
        (self.row, self.column) = (row, column);
        Ok(())
    }
}
