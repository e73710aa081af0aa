//! Fisher's linear discriminant, with the cut-off of Zhang, Wang and Kang 2011.

use nalgebra::{DMatrix, DVector};

use super::Solution;
use crate::features::{Matrix, column_moments};
use crate::kernel::{Expansion, Kernel};
use crate::{Error, Job, Result};

/// w = (S + ridge)⁻¹(μ₊ − μ₋) with S the pooled covariance. The decision value is the projection in
/// standard deviations above the negatives' mean, less `cutoff`.
///
/// The frequencies of one k sum to 1, so S is singular without the ridge. It is the mean variance times
/// features per row, which is the order of S's sampling error and vanishes as the rows grow.
pub(crate) fn fisher_discriminant(
    matrix: &Matrix,
    labels: &[bool],
    cutoff: f64,
    job: &Job,
) -> Result<Solution> {
    let width = matrix.width();
    let classes =
        [false, true].map(|class| (0..labels.len()).filter(|&row| labels[row] == class).collect::<Vec<_>>());
    let mut means = [DVector::<f64>::zeros(width), DVector::zeros(width)];
    let mut scatter = DMatrix::<f64>::zeros(width, width);
    let mut filled: Vec<(usize, f64)> = Vec::new();
    for (row, &label) in matrix.rows().zip(labels) {
        job.check()?;
        // A piRNA has under a tenth of the k-mers, so passing over zeros saves 99% of the products.
        filled.clear();
        filled
            .extend(row.iter().map(|&value| f64::from(value)).enumerate().filter(|(_, value)| *value != 0.0));
        for (at, &(column, value)) in filled.iter().enumerate() {
            means[usize::from(label)][column] += value;
            let products = &mut scatter.as_mut_slice()[column * width..][..width];
            filled[at..].iter().for_each(|&(other, other_value)| products[other] += value * other_value);
        }
    }
    // Only the lower triangle is filled, which is all that the factorisation reads.
    for (mean, rows) in means.iter_mut().zip(&classes) {
        *mean /= rows.len() as f64;
        scatter.syger(-(rows.len() as f64), mean, mean, 1.0);
    }
    let ridge = scatter.trace() / labels.len() as f64 + f64::EPSILON;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_the_inverse_scatter_times_the_difference_of_the_means() {
        // The scatter is [[8, 4], [4, 4]], the ridge 1.5 and the means differ by (3, 1), so w ∝ (5, −1).
        let deviations = [[1.0, 1.0], [-1.0, -1.0], [1.0, 0.0], [-1.0, 0.0]];
        let rows = [[0.0, 0.0], [3.0, 1.0]].map(|[x, y]| deviations.map(|[dx, dy]| [x + dx, y + dy]));
        let matrix = Matrix::new(2, rows.as_flattened().as_flattened().to_vec());
        let labels = [[false; 4], [true; 4]].concat();
        let solution = fisher_discriminant(&matrix, &labels, 0.0, &Job::new(None).unwrap()).unwrap();
        let mut weights = [0.0; 2];
        solution.expansions[0].add_values(&Matrix::new(2, vec![1.0, 0.0, 0.0, 1.0]), None, &mut weights);
        assert!(weights[0] > 0.0 && (weights[0] / weights[1] + 5.0).abs() < 1e-4, "{weights:?}");
    }
}
