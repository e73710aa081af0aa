//! Verdicts as columns.

use std::collections::HashMap;
use std::path::PathBuf;

use numpy::IntoPyArray;
use pirnakit::io::Rows;
use pirnakit::model::{PredictOptions, Predictor, VERDICT_COLUMNS, Verdict};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList, PyString};

use crate::call::{Threads, stream};
use crate::inputs::{ReferencePaths, SourceFields, append_sequences, append_texts};
use crate::model::Model;

/// The keyword arguments that turn scores into verdicts.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    raw: bool,
    prior: Option<f64>,
    threshold: Option<f64>,
    ncrna: Vec<PathBuf>,
}

#[derive(Default)]
struct Numbers {
    predictions: Vec<i64>,
    probabilities: Vec<f64>,
    scores: Vec<f64>,
}

/// A batch's verdicts. Its rows share a few reasons, so each is worded once.
struct Judged {
    rows: Rows,
    numbers: Numbers,
    wordings: Vec<String>,
    wording_of_row: Vec<usize>,
}

impl Judged {
    fn new(rows: Rows, verdicts: &[Verdict]) -> Self {
        let (mut known, mut wordings) = (HashMap::new(), Vec::new());
        let mut wording_of_row = Vec::with_capacity(verdicts.len());
        for verdict in verdicts {
            wording_of_row.push(*known.entry(verdict.reason).or_insert_with(|| {
                wordings.push(verdict.reason.to_string());
                wordings.len() - 1
            }));
        }
        let numbers = Numbers {
            predictions: verdicts.iter().map(|verdict| verdict.is_pirna().into()).collect(),
            probabilities: verdicts.iter().map(|verdict| verdict.probability).collect(),
            scores: verdicts.iter().map(|verdict| verdict.score).collect(),
        };
        Self { rows, numbers, wordings, wording_of_row }
    }
}

#[pyfunction]
pub fn predict<'py>(
    py: Python<'py>,
    source: SourceFields<'py>,
    model: &Model,
    options: Options,
    references: ReferencePaths,
    threads: Threads,
) -> PyResult<Bound<'py, PyDict>> {
    let given = source.sequences.clone();
    let (source, model) = (source.copy_out()?, model.0.clone());
    let threads = if references.genome.is_some() { threads } else { source.threads(threads) };
    let [ids, sequences, reasons] = [(); 3].map(|()| PyList::empty(py));
    let mut numbers = Numbers::default();
    stream(
        py,
        threads,
        move |job, send| {
            let Options { raw, prior, threshold, ncrna } = options;
            let references = references.read(job)?;
            let options = PredictOptions { raw, prior, threshold, ncrna, references: references.clone() };
            let predictor = Predictor::new(model, options)?;
            let judge = |rows| predictor.predict(&rows, job).map(|verdicts| Judged::new(rows, &verdicts));
            source.reader(predictor.wanted(), &references, job)?.map_batches(job, judge, send)
        },
        |batch: Judged| {
            append_texts(&ids, &batch.rows.ids)?;
            append_sequences(&sequences, &batch.rows.sequences, &given)?;
            numbers.predictions.extend(batch.numbers.predictions);
            numbers.probabilities.extend(batch.numbers.probabilities);
            numbers.scores.extend(batch.numbers.scores);
            let wordings: Vec<_> = batch.wordings.iter().map(|text| PyString::new(py, text)).collect();
            batch.wording_of_row.into_iter().try_for_each(|at| reasons.append(&wordings[at]))
        },
    )?;
    let columns = [
        ids.into_any(),
        sequences.into_any(),
        numbers.predictions.into_pyarray(py).into_any(),
        numbers.probabilities.into_pyarray(py).into_any(),
        numbers.scores.into_pyarray(py).into_any(),
        reasons.into_any(),
    ];
    VERDICT_COLUMNS.into_iter().zip(columns).into_py_dict(py)
}
