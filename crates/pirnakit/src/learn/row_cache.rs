//! Rows of the active set's kernel matrix, computed on demand and kept within a fixed budget.

use crate::kernel::{LANES, Lanes, Points, SOURCES_AT_ONCE, Selection};

/// Small in tests, so that they meet eviction.
const BUDGET_BYTES: usize = if cfg!(test) { 1 << 19 } else { 1 << 27 };

/// Rows come in groups of four, which the vector routine computes for little more than one.
#[derive(Default)]
pub(super) struct RowCache {
    rows: Vec<usize>,
    /// The active points and the weight of each kernel.
    kernels: Vec<(Selection, f32)>,
    values: Vec<Lanes>,
    slot_of_group: Vec<Option<usize>>,
    group_in_slot: Vec<usize>,
    next_to_evict: usize,
}

impl RowCache {
    /// Forgets all rows but keeps the memory, to serve the active set `rows`.
    pub fn reset(&mut self, kernels: &[Points], weights: &[f64], rows: &[usize]) {
        self.kernels = kernels
            .iter()
            .zip(weights)
            .map(|(points, &weight)| (points.select(rows), weight as f32))
            .collect();
        self.rows = rows.to_vec();
        self.slot_of_group = vec![None; rows.len().div_ceil(SOURCES_AT_ONCE)];
        self.values.clear();
        // Untouched memory costs nothing, and growing would copy every row.
        let all_rows = kernels[0].matrix().height();
        self.values.reserve((all_rows * all_rows.div_ceil(LANES)).min(BUDGET_BYTES / size_of::<Lanes>()));
        self.group_in_slot.clear();
        self.next_to_evict = 0;
    }

    /// Makes the row of `variable` available, without evicting that of `keep`.
    #[inline]
    pub fn load(&mut self, kernels: &[Points], variable: usize, keep: usize) {
        if self.slot_of_group[variable / SOURCES_AT_ONCE].is_none() {
            self.compute(kernels, variable / SOURCES_AT_ONCE, keep / SOURCES_AT_ONCE);
        }
    }

    /// The row of a variable that has been loaded.
    #[inline]
    pub fn row(&self, variable: usize) -> &[Lanes] {
        let slot = self.slot_of_group[variable / SOURCES_AT_ONCE].expect("the row was loaded");
        &self.values[(slot * SOURCES_AT_ONCE + variable % SOURCES_AT_ONCE) * self.row_length()..]
            [..self.row_length()]
    }

    fn row_length(&self) -> usize {
        self.rows.len().div_ceil(LANES)
    }

    fn compute(&mut self, kernels: &[Points], group: usize, keep: usize) {
        let slot_length = SOURCES_AT_ONCE * self.row_length();
        let slot = self.claim_slot(group, keep, slot_length);
        let values = &mut self.values[slot * slot_length..][..slot_length];
        let rows =
            std::array::from_fn(|at| self.rows[(group * SOURCES_AT_ONCE + at).min(self.rows.len() - 1)]);
        for (points, (active, weight)) in kernels.iter().zip(&self.kernels) {
            points.add_kernel_rows(rows, active, *weight, values);
        }
    }

    /// A zeroed slot for `group`: a new one within the budget, else the oldest.
    fn claim_slot(&mut self, group: usize, keep: usize, slot_length: usize) -> usize {
        let used = self.group_in_slot.len();
        let slot = if used < 2 || (used + 1) * slot_length * size_of::<Lanes>() <= BUDGET_BYTES {
            self.group_in_slot.push(group);
            self.values.resize((used + 1) * slot_length, Lanes::ZERO);
            used
        } else {
            let slot =
                (self.next_to_evict + usize::from(self.group_in_slot[self.next_to_evict] == keep)) % used;
            self.next_to_evict = (slot + 1) % used;
            self.slot_of_group[std::mem::replace(&mut self.group_in_slot[slot], group)] = None;
            self.values[slot * slot_length..][..slot_length].fill(Lanes::ZERO);
            slot
        };
        self.slot_of_group[group] = Some(slot);
        slot
    }
}
