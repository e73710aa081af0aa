//! Fisher's linear discriminant, with the cut-off of Zhang, Wang and Kang 2011.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::Solution;
use crate::features::{Matrix, column_moments};
use crate::kernel::{Expansion, Kernel};
use crate::{Error, Job, Result};

/// Added to the scatter's diagonal, as a share of its mean. The frequencies of one k sum to 1, so
/// the scatter is singular without it.
const RIDGE: f64 = 1e-3;
const ROWS_AT_ONCE: usize = 1024;
const CHUNKS_AT_ONCE: usize = 8;

/// w = (S + ridge)⁻¹(μ₊ − μ₋) with S the pooled covariance. The decision value is the projection in
/// standard deviations above the negatives' mean, less `cutoff`.
pub(crate) fn fisher_discriminant(
    matrix: &Matrix,
    labels: &[bool],
    cutoff: f64,
    job: &Job,
) -> Result<Solution> {
    let width = matrix.width();
    let classes =
        [false, true].map(|class| (0..labels.len()).filter(|&row| labels[row] == class).collect::<Vec<_>>());
    let mut means = [DVector::zeros(width), DVector::zeros(width)];
    for (row, &label) in matrix.rows().zip(labels) {
        let (mean, count) = (&mut means[usize::from(label)], classes[usize::from(label)].len() as f64);
        mean.iter_mut().zip(row).for_each(|(mean, &value): (&mut f64, _)| *mean += f64::from(value) / count);
    }
    let scatter_of = |rows: &[usize]| {
        let centred = |column, at: usize| {
            f64::from(matrix.row(rows[at])[column]) - means[usize::from(labels[rows[at]])][column]
        };
        let deviations = DMatrix::from_fn(width, rows.len(), centred);
        &deviations * deviations.transpose()
    };
    let mut scatter = DMatrix::<f64>::zeros(width, width);
    for rows in Vec::from_iter(0..labels.len()).chunks(ROWS_AT_ONCE * CHUNKS_AT_ONCE) {
        job.check()?;
        rows.par_chunks(ROWS_AT_ONCE)
            .map(scatter_of)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|part| scatter += part);
    }
    let ridge = RIDGE * scatter.trace() / width as f64 + f64::EPSILON;
    scatter.set_diagonal(&scatter.diagonal().add_scalar(ridge));
    let factor = scatter
        .cholesky()
        .ok_or_else(|| Error::Data("the features' scatter cannot be inverted".to_owned()))?;
    let direction = factor
        .solve(&(&means[1] - &means[0]))
        .normalize()
        .map(|w| if w.is_finite() { w as f32 } else { 0.0 });

    let project = |&row: &usize| Kernel::Linear.plain(direction.as_slice(), matrix.row(row)) as f32;
    let (mean, variance) = column_moments(&Matrix::new(1, classes[0].iter().map(project).collect()))[0];
    let deviation = variance.sqrt().max(1e-6);
    Ok(Solution {
        expansions: vec![Expansion::new(
            Kernel::Linear,
            Matrix::new(width, direction.as_slice().to_vec()),
            &[1.0 / deviation],
        )],
        bias: -mean / deviation - cutoff,
        kernel_weights: vec![1.0],
        objective: None,
        basis_size: 1,
        converged: true,
    })
}
