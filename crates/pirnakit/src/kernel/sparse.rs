//! The Gaussian kernel of rows that differ from one common row, their *origin*, in few columns.
//!
//! Measured from the origin, ‖x − y‖² = ‖x‖² + ‖y‖² − 2x·y, and x·y needs only those columns: 20 of the 80
//! that spell a sequence's ends, and about 3 of Km's 33. As in the dense routine, lanes never mix before
//! one last sum in a fixed order, so each instruction set gives the same bits.

use std::f32::consts::LOG2_E;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::vector::{decay, load};
use super::{Kernel, LANES, Lanes, Tiles};
use crate::features::Matrix;
use crate::runtime::simd::{level, set_bits};
use crate::sequence::Ragged;

/// The terms cancel, so with γ‖y‖² beyond this a kernel value would lose its fifth digit.
const MAX_SCALED_NORM: f32 = 128.0;
/// Their sums and one tile fit the first cache.
pub(super) const ROWS_AT_ONCE: usize = 32;
const VECTORS_AT_ONCE: usize = 4;

/// A Gaussian kernel, and the origin of its rows.
#[derive(Clone, Debug)]
pub(crate) struct SparseKernel {
    /// γ·log₂e
    steepness: f32,
    origin: Vec<f32>,
}

impl SparseKernel {
    /// `None` unless `kernel` is Gaussian, and precise in this form near all `sources`.
    pub fn new(kernel: Kernel, origin: Vec<f32>, sources: &Matrix) -> Option<Self> {
        let Kernel::Rbf { gamma } = kernel else { return None };
        let is_near =
            |row| f64::from(gamma) * Kernel::SquaredDistance.plain(row, &origin) <= MAX_SCALED_NORM.into();
        sources.rows().all(is_near).then_some(Self { steepness: gamma * LOG2_E, origin })
    }

    /// The rows of `matrix` at `indices`, as their few columns.
    pub(super) fn rows(&self, matrix: &Matrix, indices: &[usize]) -> SparseRows {
        dispatch!(level(), simd => sparse_rows(simd, self, matrix, indices))
    }

    /// The same rows in tiles.
    pub(super) fn tiles(&self, matrix: &Matrix, indices: &[usize]) -> CentredTiles {
        let mut tiles = Tiles::new(matrix, indices);
        let centre = |tile: &mut [Lanes]| {
            let mut norms = Lanes::ZERO;
            for (column, origin) in tile.iter_mut().zip(&self.origin) {
                for (value, norm) in column.0.iter_mut().zip(&mut norms.0) {
                    *value -= origin;
                    *norm += *value * *value;
                }
            }
            norms
        };
        CentredTiles { norms: tiles.tiles_mut().map(centre).collect(), tiles }
    }
}

/// Each row's columns with −2x, and its ‖x‖².
#[derive(Default)]
pub(super) struct SparseRows {
    steepness: f32,
    factors: Ragged<(u32, f32)>,
    norms: Vec<f32>,
}

/// Points less the origin, and their ‖y‖².
#[derive(Clone, Debug)]
pub(crate) struct CentredTiles {
    tiles: Tiles,
    norms: Vec<Lanes>,
}

impl SparseRows {
    pub fn len(&self) -> usize {
        self.norms.len()
    }

    /// Adds `weight`·K(row, point) for every one of `points` to `values`.
    pub fn add_kernel_row(&self, row: usize, points: &CentredTiles, weight: f32, values: &mut [Lanes]) {
        dispatch!(level(), simd => add_row(simd, self, row, points, &Lanes([weight; LANES]), values));
    }

    /// Σ weight·K(row, point) over `points`, for at most [`ROWS_AT_ONCE`] rows from `first` on.
    pub fn sums(
        &self,
        level: Level,
        first: usize,
        points: &CentredTiles,
        weights: &[Lanes],
        sums: &mut [f64],
    ) {
        dispatch!(level, simd => sum_over_points(simd, self, first, points, weights, sums));
    }

    /// Adds weight·K(row, point) for the points of one tile to `sums`.
    #[inline(always)]
    fn add_tile<S: Simd>(
        &self,
        simd: S,
        row: usize,
        (points, tile): (&CentredTiles, usize),
        weights: &Lanes,
        sums: &mut Lanes,
    ) {
        let (columns, length) = (points.tiles.tile(tile), S::f32s::LEN);
        for first in (0..LANES).step_by(VECTORS_AT_ONCE * length) {
            let mut distances = [S::f32s::splat(simd, self.norms[row]); VECTORS_AT_ONCE];
            for (at, distance) in distances.iter_mut().enumerate() {
                *distance += load(simd, &points.norms[tile], first + at * length);
            }
            for &(column, factor) in &self.factors[row] {
                let column = &columns[column as usize];
                for (at, distance) in distances.iter_mut().enumerate() {
                    *distance = load(simd, column, first + at * length).mul_add_precise(factor, *distance);
                }
            }
            // Rounding can leave the distance between equal rows just under 0.
            for distance in &mut distances {
                *distance = distance.max(0.0);
            }
            for (at, value) in decay(simd, self.steepness, distances).into_iter().enumerate() {
                let offset = first + at * length;
                value
                    .mul_add_precise(load(simd, weights, offset), load(simd, sums, offset))
                    .store_slice(&mut sums.0[offset..][..length]);
            }
        }
    }
}

#[simd]
fn sparse_rows<S: Simd>(simd: S, kernel: &SparseKernel, matrix: &Matrix, indices: &[usize]) -> SparseRows {
    let (mut rows, mut factors) =
        (SparseRows { steepness: kernel.steepness, ..SparseRows::default() }, Vec::new());
    for &index in indices {
        let mut norm = 0.0;
        factors.clear();
        for (part, (values, origin)) in matrix.row(index).chunks(64).zip(kernel.origin.chunks(64)).enumerate()
        {
            let (whole, mut differing) = (values.len() / 16 * 16, 0);
            for at in (0..whole).step_by(16) {
                let [values, origin] = [values, origin].map(|row| &row[at..][..16]);
                differing |=
                    f32x16::from_slice(simd, values).simd_ne(f32x16::from_slice(simd, origin)).to_bitmask()
                        << at;
            }
            (whole..values.len()).for_each(|at| differing |= u64::from(values[at] != origin[at]) << at);
            for at in set_bits(differing) {
                let value = values[at] - origin[at];
                factors.push(((64 * part + at) as u32, -2.0 * value));
                norm += value * value;
            }
        }
        rows.factors.push(&factors);
        rows.norms.push(norm);
    }
    rows
}

#[simd]
fn add_row<S: Simd>(
    simd: S,
    rows: &SparseRows,
    row: usize,
    points: &CentredTiles,
    weights: &Lanes,
    values: &mut [Lanes],
) {
    for (tile, values) in values.iter_mut().enumerate() {
        rows.add_tile(simd, row, (points, tile), weights, values);
    }
}

#[simd]
fn sum_over_points<S: Simd>(
    simd: S,
    rows: &SparseRows,
    first: usize,
    points: &CentredTiles,
    weights: &[Lanes],
    sums: &mut [f64],
) {
    let mut partial = [Lanes::ZERO; ROWS_AT_ONCE];
    for (tile, weights) in weights.iter().enumerate() {
        for (row, partial) in (first..).zip(&mut partial[..sums.len()]) {
            rows.add_tile(simd, row, (points, tile), weights, partial);
        }
    }
    for (sum, partial) in sums.iter_mut().zip(&partial) {
        let mut eight = [0.0; 8];
        for lanes in partial.0.as_chunks::<8>().0 {
            eight = std::array::from_fn(|at| eight[at] + f64::from(lanes[at]));
        }
        *sum = eight.iter().sum();
    }
}
