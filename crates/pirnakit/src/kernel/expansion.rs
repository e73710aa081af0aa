use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::vector::Sources;
use super::{Kernel, Points, Tiles};
use crate::features::Matrix;

/// The function f(x) = Σ weightᵢ·K(pointᵢ, x): what every learner produces for each of its kernels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Expansion {
    kernel: Kernel,
    points: Matrix,
    weights: Vec<f32>,
    #[serde(skip)]
    tiles: OnceLock<Tiles>,
}

impl Expansion {
    /// A linear expansion is a single point, Σ weightᵢ·pointᵢ.
    pub fn new(kernel: Kernel, points: Matrix, weights: &[f64]) -> Self {
        if kernel != Kernel::Linear {
            let weights = weights.iter().map(|&weight| weight as f32).collect();
            return Self { kernel, points, weights, tiles: OnceLock::new() };
        }
        let mut direction = vec![0.0; points.width()];
        for (point, weight) in points.rows().zip(weights) {
            direction.iter_mut().zip(point).for_each(|(sum, &value)| *sum += weight * f64::from(value));
        }
        let points = Matrix::new(points.width(), direction.into_iter().map(|sum| sum as f32).collect());
        Self { kernel, points, weights: vec![1.0], tiles: OnceLock::new() }
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// Whether this can be evaluated on rows of `width` features; a damaged model file may say otherwise.
    pub fn fits(&self, width: usize) -> bool {
        self.points.width() == width && self.points.height() == self.weights.len()
    }

    /// Adds f at each row of `matrix` to that row's total.
    pub fn add_values(&self, matrix: &Matrix, totals: &mut [f64]) {
        Points::new(self.kernel, matrix).add_values(self, totals);
    }

    pub(super) fn sources(&self, may_skip: bool) -> Sources<'_> {
        let tiles = may_skip.then(|| self.tiles.get_or_init(|| Tiles::of_all(&self.points)));
        Sources { points: &self.points, weights: &self.weights, tiles }
    }
}
