//! Which bases of a read must match exactly, and which reads share that choice.

use std::ops::Range;

/// A longer seed would be no more selective.
const MAX_SPAN: usize = 25;

/// Reads of this length or more get the same seeds.
const LONGEST_DISTINCT: usize = MAX_SPAN + 3;

/// A periodic spaced seed (Chen, Souaiaia and Chen 2009).
///
/// With one mismatch allowed, the seed skips every `shifts`-th base and is laid on the read at each of
/// `shifts` offsets, so exactly one of them is meant to skip any given base. An exact search has one shift
/// and skips nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seed {
    /// Both bits of the bases that must match.
    pub mask: u64,
    pub span: usize,
    pub shifts: usize,
}

impl Seed {
    fn new(read_length: usize, shifts: usize) -> Self {
        let span = (read_length + 1 - shifts).min(MAX_SPAN);
        let kept = (0..span).filter(|at| shifts == 1 || at % shifts != shifts - 1);
        Self { mask: kept.map(|at| 3 << (2 * at)).sum(), span, shifts }
    }

    /// How far before the seed a read can begin.
    pub fn reach_back(self) -> usize {
        self.shifts - 1
    }

    /// The bases of a frame that must match.
    #[inline(always)]
    pub fn key(self, frame: u64) -> u64 {
        frame >> (2 * self.reach_back()) & self.mask
    }

    /// The one shift that answers for a mismatch at `offset`, so that no hit is found twice.
    pub fn shift_skipping(self, offset: usize) -> usize {
        (offset + 1) % self.shifts
    }

    /// The rough time of one pass, in look-ups of a small filter.
    fn cost(self, reads: usize, genome_bases: u64) -> f64 {
        /// Real genomes and reads share a base more often than one time in four.
        const MATCH_CHANCE: f64 = 0.27;
        const CANDIDATE: f64 = 25.0;
        const ENTRY: f64 = 30.0;
        const ENTRIES_IN_CACHE: f64 = 1e6;
        let entries = (2 * reads * self.shifts) as f64;
        let candidates = entries * MATCH_CHANCE.powi(self.mask.count_ones() as i32 / 2);
        let look_up = (1.0 + entries / ENTRIES_IN_CACHE).min(6.0);
        genome_bases as f64 * (look_up + CANDIDATE * candidates.min(candidates.sqrt())) + ENTRY * entries
    }
}

/// Splits reads by length into the passes of least total cost: a short read forces a weak seed on its
/// group, and each group takes a pass over the genome. The choice never changes the hits.
pub(super) fn plan(
    lengths: impl Iterator<Item = usize>,
    allow_mismatch: bool,
    genome_bases: u64,
) -> Vec<(Range<usize>, Seed)> {
    let mut reads = [0; LONGEST_DISTINCT + 1];
    lengths.for_each(|length| reads[length.min(LONGEST_DISTINCT)] += 1);
    let present: Vec<usize> = (0..reads.len()).filter(|&length| reads[length] > 0).collect();
    // The best plan for the lengths from each one on, and its cost.
    let mut best = vec![(0.0, Vec::new()); present.len() + 1];
    for first in (0..present.len()).rev() {
        best[first].0 = f64::INFINITY;
        for next in first + 1..=present.len() {
            let count = present[first..next].iter().map(|&length| reads[length]).sum();
            for shifts in if allow_mismatch { 2..=4 } else { 1..=1 } {
                let seed = Seed::new(present[first], shifts);
                let cost = seed.cost(count, genome_bases) + best[next].0;
                if cost < best[first].0 {
                    let lengths = present[first]..present.get(next).copied().unwrap_or(usize::MAX);
                    best[first] = (cost, [&[(lengths, seed)], &best[next].1[..]].concat());
                }
            }
        }
    }
    best.swap_remove(0).1
}
