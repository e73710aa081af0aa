//! Excel workbooks, turned into text so that one table reader serves all.

use std::io::{Cursor, Read};

use calamine::Reader;

use crate::io::Input;
use crate::{Error, Result};

/// Whether these first bytes open a zip (xlsx, ods) or a compound file (xls).
pub(super) fn is_workbook(head: &[u8]) -> bool {
    head == b"PK\x03\x04" || head == b"\xd0\xcf\x11\xe0"
}

/// The first sheet with any content, as tab-separated text whose line numbers are the sheet's row numbers.
pub(super) fn first_sheet_as_text(mut input: Input) -> Result<Input> {
    let name = input.name().to_owned();
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes).map_err(|error| Error::io(&name, error))?;
    let unreadable = |error| {
        Error::in_file(&name, format!("not a readable workbook ({error}); unpack zip archives first"))
    };
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let mut text = String::new();
    for sheet in workbook.sheet_names() {
        let range = workbook.worksheet_range(&sheet).map_err(unreadable)?;
        let Some((rows_above, _)) = range.start() else { continue };
        text.extend(std::iter::repeat_n('\n', rows_above as usize));
        for row in range.rows() {
            let cell_text =
                |cell: &calamine::Data| cell.to_string().replace(char::is_control, " ").replace('"', "\"\"");
            let cells: Vec<String> = row.iter().map(|cell| format!("\"{}\"", cell_text(cell))).collect();
            text.push_str(&cells.join("\t"));
            text.push('\n');
        }
        break;
    }
    Input::new(name, Cursor::new(text))
}
