//! Which files belong to which sample.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Input;
use crate::{Error, Result};

const NAME_COLUMNS: &[&str] = &["sample", "samplename", "sampleid", "name", "id"];
const FILE_COLUMNS: &[&str] = &["file", "filename", "path", "reads", "fastq", "fastq1", "fq1", "bam"];
const GROUP_COLUMNS: &[&str] = &["group", "condition", "genotype"];
const EXTENSIONS: &[&str] = &[
    "gz", "bgz", "bz2", "xz", "zst", "fq", "fastq", "fa", "fasta", "fna", "sam", "bam", "bed", "bed2", "txt",
    "tsv", "csv", "sample",
];
/// A title may stand above the header.
const MAX_HEADER_ROW: usize = 5;
const MAX_SHEET_BYTES: u64 = 1 << 26;

/// The files of one sample, such as its lanes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SampleFiles {
    /// The name that the user gave, if any.
    pub name: Option<String>,
    /// The experimental group.
    pub group: Option<String>,
    /// At least one file.
    pub files: Vec<PathBuf>,
}

impl SampleFiles {
    /// A sample of one file, named after it.
    pub fn of_file(path: impl Into<PathBuf>) -> Self {
        Self { name: None, group: None, files: vec![path.into()] }
    }

    /// The first file's name without the endings that give its format.
    pub(crate) fn name_from_file(&self) -> String {
        let name = self.files.first().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
        let mut stem = if name == "-" { "stdin" } else { &name };
        while let Some((rest, ending)) = stem.rsplit_once('.')
            && !rest.is_empty()
            && EXTENSIONS.contains(&ending.to_lowercase().as_str())
        {
            stem = rest;
        }
        stem.to_owned()
    }
}

/// The samples that `path` lists if it is a sample sheet, and else the one sample whose reads it holds.
pub fn samples_in(path: &Path) -> Result<Vec<SampleFiles>> {
    if is_sample_sheet(path) { read_sample_sheet(path) } else { Ok(vec![SampleFiles::of_file(path)]) }
}

/// Whether `path` is a table whose header names a sample column and a file column.
fn is_sample_sheet(path: &Path) -> bool {
    // A pipe cannot be read twice.
    let head = path
        .is_file()
        .then(|| Input::open(path).and_then(|input| input.into_text_or_sheet(has_header)?.peek(1024)));
    head.and_then(Result::ok).is_some_and(|head| !head.starts_with(b">") && has_header(&head))
}

fn has_header(text: &[u8]) -> bool {
    Layout::of(text).is_some()
}

/// Reads a table with the columns `sample`, `file` and perhaps `group`. Rows with one name are lanes
/// of one sample, and paths start from the sheet's folder.
pub fn read_sample_sheet(path: &Path) -> Result<Vec<SampleFiles>> {
    let (name, mut text) = (path.display(), Vec::new());
    let read =
        Input::open(path)?.into_text_or_sheet(has_header)?.take(MAX_SHEET_BYTES + 1).read_to_end(&mut text);
    let is_whole = read.map_err(|error| Error::io(&name, error))? as u64 <= MAX_SHEET_BYTES;
    let layout = Layout::of(&text).filter(|_| is_whole);
    let layout =
        layout.ok_or_else(|| Error::in_file(&name, "a sample sheet needs the columns sample and file"))?;
    let mut samples: Vec<SampleFiles> = Vec::new();
    let listed = rows(&text, layout.delimiter).skip(layout.header_row + 1);
    for row in listed.filter(|row| !row[0].starts_with(b"#") && !row[0].starts_with(b"```")) {
        let line = row.position().map_or(0, csv::Position::line);
        let cell =
            |column: usize| row.get(column).filter(|cell| !cell.is_empty()).map(String::from_utf8_lossy);
        let (Some(sample), Some(file)) = (cell(layout.name), cell(layout.file)) else {
            return Err(Error::at_line(name, line, "the row needs a sample and a file"));
        };
        let beside = path.parent().unwrap_or(path).join(&*file);
        let Some(file) = [beside, PathBuf::from(&*file)].into_iter().find(|file| file.exists()) else {
            return Err(Error::at_line(name, line, format_args!("there is no file {file}")));
        };
        let group = layout.group.and_then(cell).map(String::from);
        match samples.iter_mut().find(|earlier| earlier.name.as_deref() == Some(&sample)) {
            Some(earlier) if earlier.files.contains(&file) || (group.is_some() && group != earlier.group) => {
                let message = format_args!("{sample} is listed above with the same file or another group");
                return Err(Error::at_line(name, line, message));
            }
            Some(earlier) => earlier.files.push(file),
            None => samples.push(SampleFiles { name: Some(sample.into()), group, files: vec![file] }),
        }
    }
    if samples.is_empty() { Err(Error::in_file(name, "the sheet lists no sample")) } else { Ok(samples) }
}

struct Layout {
    delimiter: u8,
    header_row: usize,
    name: usize,
    file: usize,
    group: Option<usize>,
}

impl Layout {
    fn of(text: &[u8]) -> Option<Self> {
        b"\t,;".iter().find_map(|&delimiter| {
            rows(text, delimiter)
                .zip(0..MAX_HEADER_ROW)
                .find_map(|(row, header_row)| Self::of_header(&row, delimiter, header_row))
        })
    }

    fn of_header(row: &csv::ByteRecord, delimiter: u8, header_row: usize) -> Option<Self> {
        let letters = |cell: &[u8]| -> Vec<u8> {
            cell.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase).collect()
        };
        let header: Vec<Vec<u8>> = row.iter().map(letters).collect();
        let find = |names: &[&str]| {
            names.iter().find_map(|name| header.iter().position(|cell| cell == name.as_bytes()))
        };
        // Counted sequences often have columns called `name` and `reads` too.
        if find(&["sequence", "seq"]).is_some() {
            return None;
        }
        Some(Self {
            delimiter,
            header_row,
            name: find(NAME_COLUMNS)?,
            file: find(FILE_COLUMNS)?,
            group: find(GROUP_COLUMNS),
        })
    }
}

/// The rows that hold anything. Rows of any length, read as bytes from memory, cannot fail.
fn rows(text: &[u8], delimiter: u8) -> impl Iterator<Item = csv::ByteRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    reader
        .from_reader(text)
        .into_byte_records()
        .flatten()
        .filter(|row| row.iter().any(|cell| !cell.is_empty()))
}
