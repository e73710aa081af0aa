//! Formats in, formats out, and writes that are whole or absent.

mod fastx;
mod input;
mod output;
mod reference;
mod rows;
pub mod tsv;

pub use fastx::{FastxReader, FastxRecord};
pub use input::{Input, Lines, MAX_LINE_BYTES};
pub use output::{Output, refuse_overwrite};
pub use reference::read_reference;
pub use rows::{Column, RowReader, Rows, Wanted};
