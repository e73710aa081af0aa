//! Formats in, formats out, and writes that are whole or absent.

mod alignments;
mod annotation;
mod assembly_file;
mod bgzf;
pub(crate) mod bigwig;
pub(crate) mod fastx;
mod folder;
mod gzip;
mod input;
mod lines;
mod output;
mod reads;
mod reference;
mod rows;
mod sample_sheet;
pub mod tsv;
mod unfinished;
mod workbook;

pub(crate) use alignments::{AlignedRead, AlignmentReader};
pub use annotation::{Annotation, FeatureKind};
pub use assembly_file::read_assembly;
pub(crate) use fastx::FastxReader;
pub(crate) use folder::{StagedFolder, distinct_names, safe_names};
pub use input::Input;
pub(crate) use lines::Lines;
pub use output::{Output, refuse_overwrite};
pub(crate) use reads::{ReadsFile, SAVED_SAMPLE_MAGIC};
pub use reference::read_reference;
pub(crate) use rows::CountedReader;
pub use rows::{Column, RowReader, Rows, Wanted};
pub use sample_sheet::{SampleFiles, read_sample_sheet, samples_in};
pub use unfinished::remove_unfinished;
pub use workbook::unread_sheets;
