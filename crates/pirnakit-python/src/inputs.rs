//! Python's sequences and references, as the library's rows and references.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use pirnakit::features::{ReferenceFiles, References};
use pirnakit::io::{RowReader, Rows, Wanted};
use pirnakit::sequence::{Ragged, normalise};
use pirnakit::{Job, Result};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::call::Threads;

/// For fewer bases than this, starting a thread for each core takes longer than the work.
const BASES_WORTH_THREADS: usize = 1000;

/// The fields of `pirnakit._inputs.Source`: a file, or columns of equal length.
#[derive(FromPyObject)]
pub struct SourceFields<'py> {
    path: Option<PathBuf>,
    pub sequences: Bound<'py, PyList>,
    ids: Option<Bound<'py, PyList>>,
    loci: Option<Bound<'py, PyAny>>,
    labels: Option<Vec<bool>>,
}

impl SourceFields<'_> {
    /// The rows, in memory that Python does not own.
    pub fn copy_out(self) -> PyResult<Source> {
        if let Some(path) = self.path {
            return Ok(Source::File(path));
        }
        let mut rows = Rows::from_sequences(sequences(&self.sequences)?);
        if let Some(ids) = self.ids {
            rows.ids = Ragged::default();
            for id in ids {
                rows.ids.push(id.str()?.to_str()?.as_bytes());
            }
        }
        if let Some(loci) = self.loci {
            crate::loci::copy_into(&mut rows, &loci)?;
        }
        rows.labels = self.labels.unwrap_or_default();
        Ok(Source::Memory(Box::new(rows)))
    }
}

fn sequences(texts: &Bound<'_, PyList>) -> PyResult<Ragged<u8>> {
    let (mut sequences, mut sequence) = (Ragged::default(), Vec::new());
    for (number, text) in (1usize..).zip(texts) {
        let not_text = |_| PyTypeError::new_err(format!("sequence {number} is {text:?}, not a str"));
        sequence.clear();
        normalise(text.cast::<PyString>().map_err(not_text)?.to_str()?.as_bytes(), &mut sequence)
            .map_err(|fault| PyValueError::new_err(format!("sequence {number}: {fault}")))?;
        sequences.push(&sequence);
    }
    Ok(sequences)
}

/// Where rows come from.
pub enum Source {
    File(PathBuf),
    Memory(Box<Rows>),
}

impl Source {
    /// The threads asked for, or one if there is next to nothing to do.
    pub fn threads(&self, asked: Threads) -> Threads {
        match self {
            Self::Memory(rows) if rows.sequences.items().len() < BASES_WORTH_THREADS => {
                asked.or(Some(NonZeroUsize::MIN))
            }
            _ => asked,
        }
    }

    /// The rows in batches. With a genome, those that lack a wanted locus are given theirs.
    pub fn reader(self, wanted: Wanted, references: &References, job: &Job) -> Result<RowReader> {
        match self {
            Self::File(path) => references.open(&path, wanted, job),
            Self::Memory(rows) => references.locate(*rows, wanted, job).map(RowReader::from),
        }
    }
}

/// The fields of `pirnakit._inputs.References`.
#[derive(FromPyObject)]
pub struct ReferencePaths {
    assembly: Option<PathBuf>,
    pub genome: Option<PathBuf>,
    transposons: Option<PathBuf>,
}

impl ReferencePaths {
    pub fn read(self, job: &Job) -> Result<References> {
        let Self { assembly, genome, transposons } = self;
        References::read(&ReferenceFiles { assembly, genome, transposons, unlabelled: None }, job)
    }
}

/// Appends each of `sequences` to `list`. Where the caller's own str is already normal, it saves making another.
pub fn append_sequences(
    list: &Bound<'_, PyList>,
    sequences: &Ragged<u8>,
    given: &Bound<'_, PyList>,
) -> PyResult<()> {
    if given.is_empty() {
        return append_texts(list, sequences);
    }
    for (row, sequence) in (list.len()..).zip(sequences.iter()) {
        match given.get_item(row)?.cast_exact::<PyString>() {
            Ok(own) if own.to_str()?.as_bytes() == sequence => list.append(own)?,
            _ => list.append(PyString::from_bytes(list.py(), sequence)?)?,
        }
    }
    Ok(())
}

/// Appends each of `texts` to `list`, as a str.
pub fn append_texts(list: &Bound<'_, PyList>, texts: &Ragged<u8>) -> PyResult<()> {
    texts.iter().try_for_each(|text| match PyString::from_bytes(list.py(), text) {
        Ok(text) => list.append(text),
        Err(_) => list.append(String::from_utf8_lossy(text)),
    })
}
