//! Fisher's linear discriminant, with the cut-off of Zhang, Wang and Kang 2011.

use nalgebra::{DMatrix, DVector};

use super::Solution;
use crate::features::Matrix;
use crate::kernel::{Expansion, Kernel};
use crate::runtime::simd::{bits_where, set_bits};
use crate::{Error, Result};

/// All that the discriminant needs of one class. Rows are added a part at a time and never held together:
/// a million rows of k-mer frequencies would take 5 GB.
pub(crate) struct ClassSums {
    rows: usize,
    values: DVector<f64>,
    /// Only the lower triangle is filled.
    products: DMatrix<f64>,
}

impl ClassSums {
    pub fn new(width: usize) -> Self {
        Self { rows: 0, values: DVector::zeros(width), products: DMatrix::zeros(width, width) }
    }

    pub fn add(&mut self, part: &Matrix) {
        let (width, mut filled) = (part.width(), Vec::new());
        self.rows += part.height();
        for row in part.rows() {
            // A piRNA has under a tenth of the k-mers, so passing over zeros saves 99% of the products.
            filled.clear();
            for (first, values) in (0..).step_by(64).zip(row.chunks(64)) {
                let nonzero = bits_where(values.iter().map(|&value| value != 0.0));
                filled.extend(set_bits(nonzero).map(|at| (first + at, f64::from(values[at]))));
            }
            for (at, &(column, value)) in filled.iter().enumerate() {
                self.values[column] += value;
                let products = &mut self.products.as_mut_slice()[column * width..][..width];
                filled[at..].iter().for_each(|&(other, other_value)| products[other] += value * other_value);
            }
        }
    }

    /// The mean, and the scatter around it.
    fn mean_and_scatter(&self) -> (DVector<f64>, DMatrix<f64>) {
        let (mean, mut scatter) = (&self.values / self.rows as f64, self.products.clone());
        scatter.syger(-(self.rows as f64), &mean, &mean, 1.0);
        (mean, scatter)
    }
}

/// w = (S + ridge)⁻¹(μ₊ − μ₋) with S the pooled covariance. The decision value is the projection in
/// standard deviations above the negatives' mean, less `cutoff`.
///
/// The frequencies of one k sum to 1, so S is singular without the ridge. It is the mean variance times
/// features per row, which is the order of S's sampling error and vanishes as the rows grow.
pub(crate) fn fisher_discriminant([negatives, positives]: &[ClassSums; 2], cutoff: f64) -> Result<Solution> {
    let (negative_mean, negative_scatter) = negatives.mean_and_scatter();
    let (positive_mean, mut scatter) = positives.mean_and_scatter();
    scatter += &negative_scatter;
    let ridge = scatter.trace() / (negatives.rows + positives.rows) as f64 + f64::EPSILON;
    scatter.set_diagonal(&scatter.diagonal().add_scalar(ridge));
    let factor = scatter
        .cholesky()
        .ok_or_else(|| Error::Data("the features' scatter cannot be inverted".to_owned()))?;
    let direction = factor
        .solve(&(positive_mean - &negative_mean))
        .normalize()
        .map(|w| if w.is_finite() { w as f32 } else { 0.0 });

    let (exact, mut pulled) = (direction.map(f64::from), DVector::zeros(direction.len()));
    pulled.sygemv(1.0, &negative_scatter, &exact, 0.0);
    let (mean, variance) = (exact.dot(&negative_mean), exact.dot(&pulled) / negatives.rows as f64);
    let deviation = variance.sqrt().max(1e-6);
    Ok(Solution {
        expansions: vec![Expansion::new(
            Kernel::Linear,
            Matrix::new(direction.len(), direction.as_slice().to_vec()),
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
        let classes = rows.map(|rows| {
            let mut sums = ClassSums::new(2);
            rows.chunks(3).for_each(|part| sums.add(&Matrix::new(2, part.as_flattened().to_vec())));
            sums
        });
        let solution = fisher_discriminant(&classes, 0.0).unwrap();
        let mut weights = [0.0; 2];
        solution.expansions[0].add_values(&Matrix::new(2, vec![1.0, 0.0, 0.0, 1.0]), None, &mut weights);
        assert!(weights[0] > 0.0 && (weights[0] / weights[1] + 5.0).abs() < 1e-4, "{weights:?}");
        // The negatives project to ±4 and ±5 of w's units, around 0.
        assert!((weights[1] + 1.0 / 20.5_f64.sqrt()).abs() < 1e-5 && solution.bias.abs() < 1e-9);
    }
}
