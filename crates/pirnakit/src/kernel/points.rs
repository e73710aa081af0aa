//! Rows arranged so that a kernel has little to do: each distinct row once, near rows together.
//!
//! Most 32-k-mer vectors repeat, and most pairs of loci are too far apart for a Gaussian to see.

use rayon::prelude::*;

use super::sparse::{CentredTiles, ROWS_AT_ONCE, SparseKernel, SparseRows};
use super::vector::{Sources, weighted_sums};
use super::{Expansion, Kernel, LANES, Lanes, SOURCES_AT_ONCE, Tiles, add_kernel_rows};
use crate::features::Matrix;
use crate::runtime::simd::level;
use crate::sequence::Distinct;

/// Wider rows neither repeat nor separate along one column.
const WIDEST_ARRANGED: usize = 40;
const SOURCES_PER_TASK: usize = 1 << 12;

/// The rows of a matrix, ready to be the targets of kernel sums.
pub(crate) struct Points<'a> {
    kernel: Kernel,
    matrix: &'a Matrix,
    layout: Layout,
    /// A row that stands for each slot of the layout.
    row_in_slot: Vec<usize>,
    slot_of_row: Vec<u32>,
}

enum Layout {
    Dense {
        tiles: Tiles,
        /// Whether the rows spread far beyond the kernel's reach.
        is_spread_out: bool,
    },
    Sparse(SparseKernel, SparseRows),
}

/// Some of the points, against which whole kernel rows are computed.
pub(crate) enum Selection {
    Dense(Tiles),
    Sparse(CentredTiles),
}

impl<'a> Points<'a> {
    /// The rows of `matrix` as both sources and targets. Sparse features have an `origin`.
    pub fn new(kernel: Kernel, matrix: &'a Matrix, origin: Option<Vec<f32>>) -> Self {
        Self::arrange(kernel, matrix, origin.and_then(|origin| SparseKernel::new(kernel, origin, matrix)))
    }

    pub(super) fn arrange(kernel: Kernel, matrix: &'a Matrix, sparse: Option<SparseKernel>) -> Self {
        let is_narrow = matrix.width() <= WIDEST_ARRANGED;
        let distinct = if is_narrow {
            Distinct::new(matrix.height(), |row| bytemuck::cast_slice(matrix.row(row)))
        } else {
            Distinct::all(matrix.height())
        };
        let mut keyed: Vec<u64> = distinct.firsts.iter().map(|&row| row as u64).collect();
        let is_spread_out = is_narrow
            && sparse.is_none()
            && gather_near_rows(matrix, &mut keyed, kernel.squared_reach().sqrt());
        let row_in_slot: Vec<usize> = keyed.into_iter().map(|keyed| keyed as u32 as usize).collect();
        let mut slots = vec![0; row_in_slot.len()];
        (0..).zip(&row_in_slot).for_each(|(slot, &row)| slots[distinct.places[row] as usize] = slot);
        let slot_of_row = distinct.spread(|place| slots[place]).collect();
        let layout = match sparse {
            Some(sparse) => {
                let rows = sparse.rows(matrix, &row_in_slot);
                Layout::Sparse(sparse, rows)
            }
            None => Layout::Dense { tiles: Tiles::new(matrix, &row_in_slot), is_spread_out },
        };
        Self { kernel, matrix, layout, row_in_slot, slot_of_row }
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    pub fn matrix(&self) -> &'a Matrix {
        self.matrix
    }

    /// The function Σ weight·K(row, ·) over the given rows of these points.
    pub fn expansion(&self, weighted_rows: impl Iterator<Item = (usize, f64)>) -> Expansion {
        let mut slots: Vec<(u32, f64)> =
            weighted_rows.map(|(row, weight)| (self.slot_of_row[row], weight)).collect();
        slots.sort_by_key(|&(slot, _)| slot);
        let merged = slots
            .chunk_by(|a, b| a.0 == b.0)
            .map(|equal| (equal[0].0, equal.iter().map(|(_, w)| w).sum::<f64>()));
        let (rows, weights): (Vec<usize>, Vec<f64>) = merged
            .filter(|&(_, weight)| weight != 0.0)
            .map(|(slot, weight)| (self.row_in_slot[slot as usize], weight))
            .unzip();
        Expansion::new(self.kernel, self.matrix.select(&rows), &weights)
    }

    /// Adds the value of `expansion` at each row to that row's total.
    pub fn add_values(&self, expansion: &Expansion, totals: &mut [f64]) {
        let sums = match &self.layout {
            Layout::Dense { tiles, is_spread_out } => {
                dense_sums(self.kernel, tiles, &expansion.sources(*is_spread_out))
            }
            Layout::Sparse(kernel, rows) => {
                let ((points, weights), mut sums) = (expansion.centred(kernel), vec![0.0; rows.len()]);
                let parts = sums.par_chunks_mut(ROWS_AT_ONCE).enumerate();
                parts.for_each(|(part, sums)| rows.sums(level(), part * ROWS_AT_ONCE, points, weights, sums));
                sums
            }
        };
        totals.iter_mut().zip(&self.slot_of_row).for_each(|(total, &slot)| *total += sums[slot as usize]);
    }

    /// Σ weight·K(row, target) over all rows, for each row of `targets`.
    pub fn transposed_product(&self, weights: &[f64], targets: &Matrix) -> Vec<f64> {
        let weights: Vec<f32> = weights.iter().map(|&weight| weight as f32).collect();
        let (tiles, width) = (Tiles::of_all(targets), self.matrix.width());
        // The targets are too few to keep every thread busy.
        let parts = self
            .matrix
            .values()
            .par_chunks(SOURCES_PER_TASK * width)
            .zip(weights.par_chunks(SOURCES_PER_TASK));
        let sum =
            |(points, weights)| dense_sums(self.kernel, &tiles, &Sources { points, weights, tiles: None });
        let sums: Vec<Vec<f64>> = parts.map(sum).collect();
        (0..targets.height()).map(|target| sums.iter().map(|sums| sums[target]).sum()).collect()
    }

    /// The points at `rows`, for [`add_kernel_rows`](Self::add_kernel_rows).
    pub fn select(&self, rows: &[usize]) -> Selection {
        match &self.layout {
            Layout::Dense { .. } => Selection::Dense(Tiles::new(self.matrix, rows)),
            Layout::Sparse(kernel, _) => Selection::Sparse(kernel.tiles(self.matrix, rows)),
        }
    }

    /// Adds `weight`·K(row, point) for every point of a `selection` of these to that row's part of `values`.
    pub fn add_kernel_rows(
        &self,
        rows: [usize; SOURCES_AT_ONCE],
        selection: &Selection,
        weight: f32,
        values: &mut [Lanes],
    ) {
        match (selection, &self.layout) {
            (Selection::Dense(tiles), _) => {
                add_kernel_rows(self.kernel, weight, tiles, rows.map(|row| self.matrix.row(row)), values);
            }
            (Selection::Sparse(points), Layout::Sparse(_, sparse)) => {
                for (row, values) in rows.into_iter().zip(values.chunks_mut(values.len() / SOURCES_AT_ONCE)) {
                    sparse.add_kernel_row(self.slot_of_row[row] as usize, points, weight, values);
                }
            }
            (Selection::Sparse(_), Layout::Dense { .. }) => unreachable!("a selection of other points"),
        }
    }
}

fn dense_sums(kernel: Kernel, tiles: &Tiles, sources: &Sources) -> Vec<f64> {
    let sum_tile = |tile| weighted_sums(level(), kernel, tiles.tile(tile), sources);
    (0..tiles.count()).into_par_iter().map(sum_tile).collect::<Vec<_>>().into_flattened()
}

/// Orders rows as the leaves of a k-d tree, halving until a part fits a tile or the kernel's `reach`.
/// Each item holds its row in the low half and is keyed in the high half. Returns whether it halved.
fn gather_near_rows(matrix: &Matrix, items: &mut [u64], reach: f32) -> bool {
    const PROBES: usize = 32;
    const ITEMS_WORTH_A_THREAD: usize = 1 << 14;
    if items.len() <= LANES {
        return false;
    }
    let (mut low, mut high) = ([f32::INFINITY; WIDEST_ARRANGED], [f32::NEG_INFINITY; WIDEST_ARRANGED]);
    for &item in items.iter().step_by(items.len() / PROBES) {
        for ((low, high), &value) in low.iter_mut().zip(&mut high).zip(matrix.row(item as u32 as usize)) {
            (*low, *high) = (low.min(value), high.max(value));
        }
    }
    let spreads = (0..matrix.width()).map(|column| (column, high[column] - low[column]));
    let Some((column, _)) =
        spreads.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, spread)| spread > reach / 2.0)
    else {
        return false;
    };
    for item in items.iter_mut() {
        // The bits of a float that is not negative sort as it does.
        let key = (matrix.row(*item as u32 as usize)[column] - low[column]).max(0.0).to_bits();
        *item = u64::from(key) << 32 | u64::from(*item as u32);
    }
    let half = (items.len() / 2).next_multiple_of(LANES);
    items.select_nth_unstable(half);
    let (is_large, (left, right)) = (items.len() > ITEMS_WORTH_A_THREAD, items.split_at_mut(half));
    let order = |part: &mut [u64]| {
        if !gather_near_rows(matrix, part, reach) {
            // The order that selection leaves may change with the Rust version; a model's bytes must not.
            part.sort_unstable();
        }
    };
    if is_large {
        rayon::join(|| order(left), || order(right));
    } else {
        [left, right].into_iter().for_each(order);
    }
    true
}
