//! The feature table of a method, as one array.

use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pirnakit::io::{RowReader, Wanted};
use pirnakit::model::{FeatureTable, TrainOptions};
use pyo3::prelude::*;

use crate::call::{Threads, compute};
use crate::inputs::{ReferencePaths, Source, SourceFields};

/// The keyword arguments that choose the features.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    set: String,
    neighbours: Option<usize>,
    kmers: Vec<String>,
}

#[pyfunction]
pub fn features<'py>(
    py: Python<'py>,
    source: SourceFields<'py>,
    training: Option<SourceFields<'py>>,
    options: Options,
    references: ReferencePaths,
    threads: Threads,
) -> PyResult<(Bound<'py, PyArray2<f32>>, Vec<String>)> {
    let (source, training) = (source.copy_out()?, training.map(SourceFields::copy_out).transpose()?);
    let Options { set, neighbours, kmers } = options;
    let options = TrainOptions { neighbours, kmers, ..TrainOptions::for_feature_set(&set) };
    let (height, values, names) = compute(py, threads, move |job| {
        let (wanted, references) = (options.wanted()?, references.read(job)?);
        let read =
            |source: Source, labels| source.reader(Wanted { labels, ..wanted }, &references, job)?.read_all();
        let rows = read(source, training.is_none() && FeatureTable::learns(&options)?)?;
        let training = training.map(|training| read(training, true)).transpose()?;
        let table = FeatureTable::fit(&options, training.as_ref().unwrap_or(&rows), &references, job)?;
        let (height, names) = (rows.len(), table.columns());
        let mut values = Vec::with_capacity(height * names.len());
        RowReader::from(rows).map_batches(
            job,
            |rows| table.transform(&rows, job),
            |matrix| {
                values.extend_from_slice(matrix.values());
                Ok(())
            },
        )?;
        Ok((height, values, names))
    })?;
    Ok((values.into_pyarray(py).reshape([height, names.len()])?, names))
}
