//! Structures and energies as columns.

use numpy::PyArray1;
use pirnakit::features::References;
use pirnakit::fold::{Energies, Folds, fold_batches};
use pirnakit::io::{Rows, Wanted};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList};

use crate::call::{Threads, stream};
use crate::inputs::{SourceFields, append_sequences, append_texts};

#[pyfunction]
pub fn fold<'py>(
    py: Python<'py>,
    source: SourceFields<'py>,
    threads: Threads,
) -> PyResult<Bound<'py, PyDict>> {
    let (given, source) = (source.sequences.clone(), source.copy_out()?);
    let [ids, sequences, structures] = [(); 3].map(|()| PyList::empty(py));
    let mut energies = Vec::new();
    stream(
        py,
        source.threads(threads),
        move |job, send| {
            let reader = source.reader(Wanted::default(), &References::default(), job)?;
            fold_batches(reader, job, |rows, folds| (rows, folds), send)
        },
        |(rows, folds): (Rows, Folds)| {
            energies.extend(folds.energies);
            append_texts(&ids, &rows.ids)?;
            append_sequences(&sequences, &rows.sequences, &given)?;
            append_texts(&structures, &folds.structures)
        },
    )?;
    let column = |value: fn(&Energies) -> f64| PyArray1::from_iter(py, energies.iter().map(value)).into_any();
    [
        ("id", ids.into_any()),
        ("sequence", sequences.into_any()),
        ("structure", structures.into_any()),
        ("mfe", column(|energies| energies.mfe)),
        ("ensemble_energy", column(|energies| energies.ensemble_energy)),
        ("mfe_frequency", column(|energies| energies.mfe_frequency)),
    ]
    .into_py_dict(py)
}
