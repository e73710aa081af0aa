//! SPG-GMKL (Jain, Vishwanathan and Varma 2012): kernel weights by spectral projected gradient.
//!
//! It minimises W(d) = max_α [Σα − ½aᵀK(d)a] + λ·Σ d ln d over the simplex. Here W is measured in
//! units of the dual objective at the start, so that λ and the tolerances mean the same at any size.

use super::Svm;
use super::svm::dot;
use crate::{Job, Result};

const MAX_STEPS: usize = 100;
const MAX_BACKTRACKS: usize = 12;
const SUFFICIENT_DECREASE: f64 = 1e-4;
/// The entropy's gradient is infinite at 0.
const LEAST_WEIGHT: f64 = 1e-4;

/// W and its gradient at one set of weights.
pub(super) struct Point {
    pub weights: Vec<f64>,
    pub value: f64,
    pub gradient: Vec<f64>,
}

impl Point {
    /// ∂W/∂d_k = λ(1 + ln d_k) − ½aᵀK_k·a, from an SVM that is solved at its weights.
    pub fn of(svm: &Svm, strength: f64, unit: f64) -> Self {
        let weights = svm.kernel_weights().to_vec();
        let entropy: f64 = weights.iter().map(|weight| weight * weight.ln()).sum();
        let slope =
            |(weight, quadratic): (&f64, f64)| strength * (1.0 + weight.ln()) - 0.5 * quadratic / unit;
        let gradient = weights.iter().zip(svm.quadratic_terms()).map(slope).collect();
        Self { value: svm.objective() / unit + strength * entropy, gradient, weights }
    }

    /// P(d − σg) − d.
    fn direction(&self, step_length: f64) -> Vec<f64> {
        let stepped: Vec<f64> =
            self.weights.iter().zip(&self.gradient).map(|(d, g)| d - step_length * g).collect();
        difference(&project_onto_simplex(&stepped), &self.weights)
    }

    /// The size of the projected gradient, which is 0 at the optimum.
    fn distance_from_optimum(&self) -> f64 {
        self.direction(1.0).iter().fold(0.0, |largest, change| change.abs().max(largest))
    }

    /// 1/‖g‖∞, but no longer than the entropy's curvature λ/d allows: each overshoot costs a solve.
    fn first_step_length(&self, strength: f64) -> f64 {
        let steepness = |(slope, weight): (&f64, &f64)| slope.abs().max(strength / weight);
        1.0 / self.gradient.iter().zip(&self.weights).map(steepness).fold(f64::MIN_POSITIVE, f64::max)
    }
}

/// Moves `svm`, which must be solved, to the best kernel weights under an entropy penalty of
/// `strength`, as precisely as it was solved. Returns whether the weights converged.
pub(crate) fn learn_kernel_weights(svm: &mut Svm, strength: f64, job: &Job) -> Result<bool> {
    let precision = svm.tolerance();
    let unit = svm.objective().abs().max(f64::MIN_POSITIVE);
    let mut current = Point::of(svm, strength, unit);
    let mut step_length = current.first_step_length(strength);
    // The line search compares with a running mean of W, which lets it climb a little (Zhang and Hager).
    let (mut reference, mut reference_mass, mut memory) = (current.value, 1.0, 0.5_f64);
    let mut tolerance = 0.1_f64;
    for _ in 0..MAX_STEPS {
        let distance = current.distance_from_optimum();
        if distance < precision {
            svm.solve(precision, job)?;
            (current, tolerance) = (Point::of(svm, strength, unit), precision);
            if current.distance_from_optimum() < precision {
                return Ok(true);
            }
        }
        tolerance = tolerance.min(10.0 * distance).max(precision);
        step_length = step_length.clamp(0.01, 10.0);
        let direction = current.direction(step_length);
        let slope = dot(&current.gradient, &direction);

        let (mut share, mut backtracks) = (1.0, 0);
        let next = loop {
            svm.set_kernel_weights(
                &current.weights.iter().zip(&direction).map(|(d, p)| d + share * p).collect::<Vec<_>>(),
            );
            svm.solve(tolerance, job)?;
            let next = Point::of(svm, strength, unit);
            if next.value <= reference + SUFFICIENT_DECREASE * share * slope || backtracks == MAX_BACKTRACKS {
                break next;
            }
            let parabola_minimum =
                -0.5 * slope * share * share / (next.value - current.value - share * slope);
            share = if (0.1 * share..0.9 * share).contains(&parabola_minimum) {
                parabola_minimum
            } else {
                share / 2.0
            };
            backtracks += 1;
        };

        let predicted_fall = -slope - dot(&direction, &direction) / (2.0 * step_length);
        match (current.value - next.value) / predicted_fall {
            trust if trust > 0.9 => memory = (memory + 0.025).min(1.0),
            trust if trust < 0.1 => memory = (memory - 0.025).max(0.1),
            _ => {}
        }
        let mass = memory * reference_mass + 1.0;
        (reference, reference_mass) = ((memory * reference_mass * reference + next.value) / mass, mass);

        let moved = difference(&next.weights, &current.weights);
        let curvature = dot(&moved, &difference(&next.gradient, &current.gradient));
        step_length =
            if curvature > 0.0 { dot(&moved, &moved) / curvature } else { next.first_step_length(strength) };
        current = next;
    }
    svm.solve(precision, job)?;
    Ok(false)
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// The nearest weights that sum to 1 and are each at least [`LEAST_WEIGHT`] (Duchi et al. 2008).
fn project_onto_simplex(point: &[f64]) -> Vec<f64> {
    let spare = 1.0 - LEAST_WEIGHT * point.len() as f64;
    let mut sorted = point.to_vec();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let shift = (1..=sorted.len())
        .map(|kept| (sorted[..kept].iter().sum::<f64>() - spare) / kept as f64)
        .fold(f64::NEG_INFINITY, f64::max);
    point.iter().map(|value| (value - shift).max(0.0) + LEAST_WEIGHT).collect()
}
