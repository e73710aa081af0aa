//! Models: open, train, save and pickle.

use std::path::PathBuf;
use std::sync::Arc;

use pirnakit::evaluate::{Sampling, training_set};
use pirnakit::features::Needs;
use pirnakit::io::Output;
use pirnakit::model::{self, TrainOptions, TrainingData};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::{Threads, compute, exception, in_keywords};
use crate::inputs::{ReferencePaths, SourceFields};

/// A trained classifier: `Model("animal")`, `Model("my.model")`, or the `Model(bytes)` of a model file.
#[pyclass(frozen, module = "pirnakit")]
pub struct Model(pub Arc<model::Model>);

#[pymethods]
impl Model {
    #[new]
    fn new(source: &Bound<'_, PyAny>) -> PyResult<Self> {
        let model = if let Ok(bytes) = source.extract::<&[u8]>() {
            source.py().detach(|| model::Model::from_bytes("the bytes", bytes)).map(Arc::new)
        } else {
            let path: PathBuf = source.extract()?;
            source.py().detach(|| model::Model::open(&path))
        };
        model.map(Self).map_err(exception)
    }

    /// Whether the model weighs a sequence's place in the genome.
    #[getter]
    fn uses_loci(&self) -> bool {
        self.0.needs().include(Needs::LOCI)
    }

    /// Writes the file that `pirnakit predict --model` reads.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(Output::create(&path)?)).map_err(exception)
    }

    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(Vec<u8>,)> {
        Ok((py.detach(|| self.0.to_bytes()).map_err(exception)?,))
    }

    fn __str__(&self) -> String {
        self.0.description().to_string()
    }
}

/// The model, and the warnings that `pirnakit train` would print.
#[pyfunction]
pub fn train(
    py: Python<'_>,
    source: SourceFields<'_>,
    options_json: &str,
    sampling: (Option<usize>, bool),
    references: ReferencePaths,
    threads: Threads,
) -> PyResult<(Model, Vec<String>)> {
    let source = source.copy_out()?;
    let options: TrainOptions = serde_json::from_str::<serde_json::Value>(options_json)
        .and_then(serde_json::from_value)
        .map_err(|fault| PyValueError::new_err(format!("training options: {fault}")))?;
    let sampling = Sampling { sample: sampling.0, match_length: sampling.1 };
    compute(py, threads, move |job| {
        let (wanted, references) = (options.wanted()?, references.read(job)?);
        let data = TrainingData::new(source.reader(wanted, &references, job)?.read_all()?)?;
        let (data, warnings) = training_set(&data, sampling, &options, &references)?;
        let warnings = warnings.iter().map(|text| in_keywords(text)).collect();
        Ok((Model(Arc::new(model::train(&data, &options, &references, job)?)), warnings))
    })
}
