//! Loci as analysts hold them in Python, as the library's.

use std::sync::Arc;

use pirnakit::genome::{ChromosomeNames, Locus, Strand};
use pirnakit::io::Rows;
use pirnakit::sequence::Ragged;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList, PyTuple};

/// Gives `rows` their `loci`: for each a (chrom, start, end, strand), a list of those, or None.
pub fn copy_into(rows: &mut Rows, loci: &Bound<'_, PyAny>) -> PyResult<()> {
    let (mut all, mut names, mut own) = (Ragged::default(), ChromosomeNames::default(), Vec::new());
    for place in loci.try_iter()? {
        let (place, number) = (place?, all.len() + 1);
        let items = if place.is_none() { Vec::new() } else { items_of(&place)? };
        own.clear();
        if items
            .first()
            .is_some_and(|first| !first.is_instance_of::<PyTuple>() && !first.is_instance_of::<PyList>())
        {
            own.extend(locus(&items, number, &mut names)?);
        } else {
            for item in &items {
                own.extend(locus(&items_of(item)?, number, &mut names)?);
            }
        }
        all.push(&own);
    }
    if all.len() != rows.len() {
        let message = format!("there are {} sequences, but {} values of loci", rows.len(), all.len());
        return Err(PyValueError::new_err(message));
    }
    (rows.loci, rows.chromosomes) = (all, Arc::new(names.into_names()));
    Ok(())
}

fn items_of<'py>(iterable: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    iterable.try_iter()?.collect()
}

/// `None` where the chromosome is missing.
fn locus(fields: &[Bound<'_, PyAny>], number: usize, names: &mut ChromosomeNames) -> PyResult<Option<Locus>> {
    let fault = |fault: String| PyValueError::new_err(format!("sequence {number}: {fault}"));
    let no_locus =
        || fault(format!("{fields:?} is not a locus: (chrom, start, end, strand), counted from 0"));
    let [chromosome, start, end, strand] = fields else { return Err(no_locus()) };
    let (chromosome, strand) = (chromosome.str()?, strand.str()?);
    let chromosome = chromosome.to_str()?;
    if is_missing(chromosome) {
        return Ok(None);
    }
    let (start, end) = position(start).zip(position(end)).ok_or_else(no_locus)?;
    if end < start {
        return Err(fault(format!("the locus ends ({end}) before it starts ({start})")));
    }
    let strand = match strand.to_str()? {
        "-" => Strand::Minus,
        other if other == "+" || is_missing(other) => Strand::Plus,
        other => return Err(fault(format!("'{other}' is not a strand (+ or -)"))),
    };
    let chromosome = names.id(chromosome.strip_suffix(".0").unwrap_or(chromosome).as_bytes());
    Ok(Some(Locus { chromosome, start, end, strand }))
}

/// pandas turns a column of whole numbers, chromosomes included, into floats once a cell is empty.
fn position(cell: &Bound<'_, PyAny>) -> Option<u64> {
    cell.extract().ok().or_else(|| {
        let value: f64 = cell.py().get_type::<PyFloat>().call1((cell,)).ok()?.extract().ok()?;
        (value >= 0.0 && value.fract() == 0.0).then_some(value as u64)
    })
}

fn is_missing(cell: &str) -> bool {
    ["", ".", "none", "nan", "<na>"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}
