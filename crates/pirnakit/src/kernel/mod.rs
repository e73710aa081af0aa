//! Kernel functions, the choice of γ, and the vectorised routines that evaluate them.

mod expansion;
mod gamma;
mod points;
mod sparse;
#[cfg(test)]
pub(crate) mod tests;
mod tiles;
mod vector;

use serde::{Deserialize, Serialize};

pub(crate) use expansion::Expansion;
pub(crate) use gamma::{gamma_by_class_distance, gamma_by_spread};
pub(crate) use points::{Points, Selection};
pub(crate) use tiles::{LANES, Lanes, Tiles};
pub(crate) use vector::{SOURCES_AT_ONCE, add_kernel_rows};

/// The family of a kernel function, with LIBSVM's formulas and defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KernelKind {
    /// exp(−γ‖x − y‖²), the Gaussian kernel.
    #[default]
    Rbf,
    /// x·y
    Linear,
    /// (γ x·y)³
    Polynomial,
    /// tanh(γ x·y)
    Sigmoid,
}

/// A kernel function with its parameter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Kernel {
    Rbf {
        gamma: f32,
    },
    Linear,
    Polynomial {
        gamma: f32,
    },
    Sigmoid {
        gamma: f32,
    },
    /// ‖x − y‖². No kernel, but choosing γ and landmarks needs it at the same speed.
    SquaredDistance,
}

/// Gaussian values under 2 to this power are exactly 0. That is below f32's resolution beside
/// K(x, x) = 1, and it lets distant points be skipped without changing a bit of any sum.
const GAUSSIAN_FLOOR_LOG2: f32 = -27.0;

impl Kernel {
    pub fn new(kind: KernelKind, gamma: f64) -> Self {
        let gamma = gamma as f32;
        match kind {
            KernelKind::Rbf => Self::Rbf { gamma },
            KernelKind::Linear => Self::Linear,
            KernelKind::Polynomial => Self::Polynomial { gamma },
            KernelKind::Sigmoid => Self::Sigmoid { gamma },
        }
    }

    pub fn gamma(self) -> Option<f32> {
        match self {
            Self::Rbf { gamma } | Self::Polynomial { gamma } | Self::Sigmoid { gamma } => Some(gamma),
            Self::Linear | Self::SquaredDistance => None,
        }
    }

    /// The kernel of two points in plain f64: for the diagonal, and the twin of the vector routine.
    pub fn plain(self, x: &[f32], y: &[f32]) -> f64 {
        let pairs = x.iter().zip(y).map(|(&x, &y)| (f64::from(x), f64::from(y)));
        let dot = || pairs.clone().map(|(x, y)| x * y).sum::<f64>();
        let squared_distance = || pairs.clone().map(|(x, y)| (x - y).powi(2)).sum::<f64>();
        match self {
            Self::Rbf { gamma } => (-f64::from(gamma) * squared_distance()).exp(),
            Self::Linear => dot(),
            Self::Polynomial { gamma } => (f64::from(gamma) * dot()).powi(3),
            Self::Sigmoid { gamma } => (f64::from(gamma) * dot()).tanh(),
            Self::SquaredDistance => squared_distance(),
        }
    }

    /// K(x, x).
    pub fn diagonal(self, x: &[f32]) -> f64 {
        if matches!(self, Self::Rbf { .. }) { 1.0 } else { self.plain(x, x) }
    }

    /// The squared distance past which the kernel is exactly 0, with a margin for rounding.
    fn squared_reach(self) -> f32 {
        match self {
            Self::Rbf { gamma } => 1.001 * -GAUSSIAN_FLOOR_LOG2 * std::f32::consts::LN_2 / gamma,
            _ => f32::INFINITY,
        }
    }
}
