//! The Nyström approximation: the decision function is confined to a fixed set of landmarks.
//!
//! It minimises C·Σ logistic loss + ½‖f‖² by conjugate gradients, preconditioned with the Hessian of
//! a sample (as in FALKON; Rudi, Carratino and Rosasco 2017). A step is two kernel products and no
//! kernel value is stored, so time and memory grow linearly with the rows.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};
use rand::seq::index;
use rayon::prelude::*;

use super::landmarks::{choose_landmarks, map_kernel_rows};
use super::{Solution, log_loss, logistic};
use crate::features::Matrix;
use crate::kernel::{Expansion, Lanes, Points, Tiles};
use crate::runtime::{Random, sum_in_order};
use crate::{Error, Job, Result};

const MAX_STEPS: usize = 60;
/// The fit ends when a step gains less than this share of the objective.
const STOP: f64 = 1e-4;
/// The Hessian is estimated afresh after a step that gains more than this share.
const REFRESH: f64 = 0.15;
const HESSIAN_ROWS_PER_LANDMARK: usize = 8;
const HESSIAN_ROWS_AT_ONCE: usize = 2048;
/// Added to the landmarks' kernel matrix, which bounds the weights within what f32 sums can carry.
const JITTER: f64 = 1e-4;

/// The approximate problem and its current solution.
pub(crate) struct Nystrom<'a> {
    kernels: &'a [Points<'a>],
    landmarks: Vec<Matrix>,
    /// Each row's target (0 or 1) and class weight.
    rows: Vec<(f64, f64)>,
    /// The matrix of ‖f‖², over the landmarks of all kernels and last the bias.
    penalty: DMatrix<f64>,
    hessian_rows: Vec<usize>,
    weights: DVector<f64>,
    scores: Vec<f64>,
    objective: f64,
    converged: bool,
}

impl<'a> Nystrom<'a> {
    /// The problem on the mean of `kernels`, each with up to `landmarks` of its own.
    pub fn new(
        kernels: &'a [Points<'a>],
        labels: &[bool],
        class_weights: [f64; 2],
        landmarks: usize,
        random: &mut Random,
    ) -> Self {
        let landmarks: Vec<Matrix> =
            kernels.iter().map(|points| choose_landmarks(points.matrix(), landmarks, random)).collect();
        let size = landmarks.iter().map(Matrix::height).sum::<usize>() + 1;
        let mut penalty = DMatrix::identity(size, size) * JITTER;
        let mut offset = 0;
        for (points, centres) in kernels.iter().zip(&landmarks) {
            let count = centres.height();
            let among = kernel_columns(points, centres, &Vec::from_iter(0..count), centres);
            let mut block = penalty.view_mut((offset, offset), (count, count));
            block += among * kernels.len() as f64;
            offset += count;
        }
        Self {
            kernels,
            landmarks,
            rows: labels.iter().map(|&label| (f64::from(label), class_weights[usize::from(label)])).collect(),
            penalty,
            hessian_rows: index::sample(
                random,
                labels.len(),
                (size * HESSIAN_ROWS_PER_LANDMARK).min(labels.len()),
            )
            .into_vec(),
            weights: DVector::zeros(size),
            scores: vec![0.0; labels.len()],
            objective: 0.0,
            converged: false,
        }
    }

    /// Continues from the current solution to the optimum for `cost`.
    pub fn solve(&mut self, cost: f64, job: &Job) -> Result<()> {
        self.objective = self.objective_at(cost);
        let mut hessian = self.sampled_hessian(cost)?;
        let mut previous: Option<(DVector<f64>, DVector<f64>, f64)> = None;
        for _ in 0..MAX_STEPS {
            job.check()?;
            let gradient = self.gradient(cost);
            let newton = hessian.solve(&gradient);
            let mut direction = -&newton;
            if let Some((last_direction, last_gradient, last_size)) = &previous {
                direction += last_direction * (newton.dot(&(&gradient - last_gradient)) / last_size).max(0.0);
            }
            self.descend(cost, &direction);
            let objective = self.objective_at(cost);
            let gain = 1.0 - objective / std::mem::replace(&mut self.objective, objective);
            self.converged = gain < STOP;
            if self.converged {
                break;
            } else if gain > REFRESH {
                (hessian, previous) = (self.sampled_hessian(cost)?, None);
            } else {
                let size = newton.dot(&gradient);
                previous = Some((direction, gradient, size));
            }
        }
        Ok(())
    }

    pub fn solution(&self) -> Solution {
        Solution {
            expansions: self.expansions(&self.weights),
            bias: self.weights[self.weights.len() - 1],
            kernel_weights: vec![1.0 / self.kernels.len() as f64; self.kernels.len()],
            objective: Some(self.objective),
            basis_size: self.weights.len() - 1,
            converged: self.converged,
        }
    }

    fn expansions(&self, weights: &DVector<f64>) -> Vec<Expansion> {
        let mut rest = weights.as_slice();
        let expand = |(points, centres): (&Points, &Matrix)| {
            let own = rest.split_off(..centres.height()).expect("a weight for each landmark");
            Expansion::new(points.kernel(), centres.clone(), own)
        };
        self.kernels.iter().zip(&self.landmarks).map(expand).collect()
    }

    fn objective_at(&self, cost: f64) -> f64 {
        let [loss] = sum_in_order(self.rows.len(), |row| {
            let (target, weight) = self.rows[row];
            [weight * log_loss(self.scores[row], target)]
        });
        cost * loss + 0.5 * self.weights.dot(&(&self.penalty * &self.weights))
    }

    fn gradient(&self, cost: f64) -> DVector<f64> {
        let residual =
            |(&score, (target, weight)): (&f64, &(f64, f64))| cost * weight * (logistic(score) - target);
        let residuals: Vec<f64> = self.scores.par_iter().zip(&self.rows).map(residual).collect();
        let mut gradient = Vec::with_capacity(self.weights.len());
        for (points, centres) in self.kernels.iter().zip(&self.landmarks) {
            gradient.extend(points.transposed_product(&residuals, centres));
        }
        gradient.push(residuals.iter().sum());
        DVector::from_vec(gradient) + &self.penalty * &self.weights
    }

    /// Moves to the minimum along `direction`, found by Newton's method on the stored scores.
    fn descend(&mut self, cost: f64, direction: &DVector<f64>) {
        let mut changes = vec![direction[direction.len() - 1]; self.scores.len()];
        self.kernels
            .iter()
            .zip(self.expansions(direction))
            .for_each(|(points, part)| points.add_values(&part, &mut changes));
        let pull = &self.penalty * direction;
        let (penalty_slope, penalty_curvature) = (pull.dot(&self.weights), pull.dot(direction));
        let mut length = 0.0;
        for _ in 0..4 {
            let [slope, curvature] = sum_in_order(self.rows.len(), |row| {
                let ((target, weight), change) = (self.rows[row], changes[row]);
                let (probability, pull) =
                    (logistic(self.scores[row] + length * change), cost * weight * change);
                [pull * (probability - target), pull * probability * (1.0 - probability) * change]
            });
            let slope = slope + penalty_slope + length * penalty_curvature;
            let curvature = curvature + penalty_curvature + f64::MIN_POSITIVE;
            // The preconditioner makes 1 the natural length; the limit guards a nearly flat loss.
            length -= (slope / curvature).clamp(-1.0, 1.0);
        }
        self.weights += direction * length;
        self.scores.iter_mut().zip(changes).for_each(|(score, change)| *score += length * change);
    }

    fn sampled_hessian(&self, cost: f64) -> Result<Cholesky<f64, Dyn>> {
        let scale = cost * self.rows.len() as f64 / self.hessian_rows.len() as f64;
        let of_rows = |rows: &[usize]| {
            let mut columns = DMatrix::from_element(self.weights.len(), rows.len(), 1.0);
            let mut offset = 0;
            for (points, centres) in self.kernels.iter().zip(&self.landmarks) {
                columns.rows_mut(offset, centres.height()).copy_from(&kernel_columns(
                    points,
                    points.matrix(),
                    rows,
                    centres,
                ));
                offset += centres.height();
            }
            for (mut column, &row) in columns.column_iter_mut().zip(rows) {
                let probability = logistic(self.scores[row]);
                column *= (scale * self.rows[row].1 * probability * (1.0 - probability)).sqrt();
            }
            &columns * columns.transpose()
        };
        let parts: Vec<DMatrix<f64>> =
            self.hessian_rows.par_chunks(HESSIAN_ROWS_AT_ONCE).map(of_rows).collect();
        let hessian = parts.into_iter().fold(self.penalty.clone(), |sum, part| sum + part);
        hessian.cholesky().ok_or_else(|| {
            Error::Data(
                "the Nyström approximation needs a positive definite kernel; use --kernel rbf".to_owned(),
            )
        })
    }
}

/// K(landmark, row), with a column for each of the given rows of `matrix`.
fn kernel_columns(points: &Points, matrix: &Matrix, rows: &[usize], landmarks: &Matrix) -> DMatrix<f64> {
    let unpack = |values: &[Lanes]| {
        (0..landmarks.height()).map(|at| f64::from(Lanes::at(values, at))).collect::<Vec<_>>()
    };
    let columns = map_kernel_rows(points.kernel(), matrix, rows, &Tiles::of_all(landmarks), unpack);
    DMatrix::from_vec(landmarks.height(), rows.len(), columns.concat())
}
