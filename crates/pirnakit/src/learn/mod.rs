//! The learners. Each turns kernels and labels into one expansion for each kernel, and a bias.

mod active_set;
mod calibration;
mod fisher;
mod gmkl;
mod landmarks;
mod nystrom;
mod row_cache;
mod svm;
#[cfg(test)]
mod tests;

pub(crate) use calibration::{Calibration, log_loss, logistic};
pub(crate) use fisher::{ClassSums, fisher_discriminant};
pub(crate) use gmkl::learn_kernel_weights;
pub(crate) use nystrom::Nystrom;
pub(crate) use svm::{Svm, TOLERANCE};

use crate::kernel::Expansion;

/// What a learner found. The decision value is the bias plus each expansion's value.
pub(crate) struct Solution {
    pub expansions: Vec<Expansion>,
    pub bias: f64,
    pub kernel_weights: Vec<f64>,
    /// The SVM's dual objective, or the penalised loss of the approximation.
    pub objective: Option<f64>,
    /// The support vectors or landmarks.
    pub basis_size: usize,
    pub converged: bool,
}
