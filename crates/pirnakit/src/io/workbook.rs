//! Excel workbooks, turned into text so that the readers of text serve them too.

use std::io::{Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};

use super::Input;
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
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
            let text = sheet_text(&mut workbook, &sheet.name)?;
            if suits(text.as_bytes()) {
                return Ok(text);
            } else if first.is_empty() {
                first = text;
            }
        }
    }
    Ok(first)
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
