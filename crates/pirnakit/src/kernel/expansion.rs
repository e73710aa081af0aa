use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::sparse::{CentredTiles, SparseKernel};
use super::vector::Sources;
use super::{Kernel, Lanes, Points, Tiles};
use crate::features::Matrix;

/// The function f(x) = Σ weightᵢ·K(pointᵢ, x): what every learner produces for each of its kernels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Expansion {
    kernel: Kernel,
    points: Matrix,
    weights: Vec<f32>,
    #[serde(skip)]
    prepared: Prepared,
}

/// The points in the forms that the routines need, each made on first use.
#[derive(Clone, Debug, Default)]
struct Prepared {
    tiles: OnceLock<Tiles>,
    sparse_kernel: OnceLock<Option<SparseKernel>>,
    centred: OnceLock<(CentredTiles, Vec<Lanes>)>,
}

impl Expansion {
    /// A linear expansion is a single point, Σ weightᵢ·pointᵢ.
    pub fn new(kernel: Kernel, points: Matrix, weights: &[f64]) -> Self {
        if kernel != Kernel::Linear {
            let weights = weights.iter().map(|&weight| weight as f32).collect();
            return Self { kernel, points, weights, prepared: Prepared::default() };
        }
        let mut direction = vec![0.0; points.width()];
        for (point, weight) in points.rows().zip(weights) {
            direction.iter_mut().zip(point).for_each(|(sum, &value)| *sum += weight * f64::from(value));
        }
        let points = Matrix::new(points.width(), direction.into_iter().map(|sum| sum as f32).collect());
        Self { kernel, points, weights: vec![1.0], prepared: Prepared::default() }
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// Whether this can be evaluated on rows of `width` features; a damaged model file may say otherwise.
    pub fn fits(&self, width: usize) -> bool {
        self.points.width() == width && self.points.height() == self.weights.len()
    }

    /// Adds f at each row of `matrix` to that row's total. Sparse features have an `origin`, always the same.
    pub fn add_values(&self, matrix: &Matrix, origin: Option<Vec<f32>>, totals: &mut [f64]) {
        let sparse =
            self.prepared.sparse_kernel.get_or_init(|| SparseKernel::new(self.kernel, origin?, &self.points));
        Points::arrange(self.kernel, matrix, sparse.clone()).add_values(self, totals);
    }

    /// The points and their weights, for sparse rows.
    pub(super) fn centred(&self, kernel: &SparseKernel) -> &(CentredTiles, Vec<Lanes>) {
        self.prepared.centred.get_or_init(|| {
            let all = Vec::from_iter(0..self.weights.len());
            (kernel.tiles(&self.points, &all), Lanes::pack(self.weights.iter().copied(), 0.0))
        })
    }

    pub(super) fn sources(&self, may_skip: bool) -> Sources<'_> {
        let tiles = may_skip.then(|| self.prepared.tiles.get_or_init(|| Tiles::of_all(&self.points)));
        Sources { points: self.points.values(), weights: &self.weights, tiles }
    }
}
