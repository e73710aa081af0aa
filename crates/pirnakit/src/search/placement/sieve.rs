//! The vector routine that asks the reads' filter about every position of the genome.

use fearless_simd::{prelude::*, u32x16};

use super::seed::Seed;
use crate::genome::Reference;
use crate::runtime::simd::set_bits;
use crate::search::Filter;
use crate::sequence::packed::words_from;

/// The positions whose survivors are verified together, so that their cache misses overlap.
pub(super) const BLOCK: usize = 4096;
const LANES: usize = 16;
/// The positions whose answers fill one word.
const STEP: usize = 64;
const STEPS: usize = BLOCK / STEP;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Slots {
    /// For each position, first the index of its word in the filter and then the word.
    words: [u32; STEP],
    bits: [u32; STEP],
}

/// Asks a filter about a block of positions at a time.
pub(super) struct Sieve<'a> {
    filter: &'a Filter,
    seed: Seed,
    ring: [Slots; 8],
    passed: Vec<u16>,
}

impl<'a> Sieve<'a> {
    pub fn new(filter: &'a Filter, seed: Seed) -> Self {
        let ring = [Slots { words: [0; STEP], bits: [0; STEP] }; _];
        Self { filter, seed, ring, passed: Vec::with_capacity(BLOCK) }
    }

    /// The offsets, among `count` from `start`, whose seed the filter may hold.
    ///
    /// One step is hashed while an earlier one is fetched and a still earlier one tested, which keeps the
    /// vector units busy while the loads wait for the cache.
    #[inline(always)]
    pub fn pass<S: Simd>(&mut self, simd: S, reference: &Reference, start: u64, count: usize) -> &[u16] {
        const FETCH_LAG: usize = 1;
        const TEST_LAG: usize = 4;
        let steps = count.div_ceil(STEP);
        let (mut survivors, mut with_survivors) = ([0; STEPS], 0);
        for step in 0..steps + TEST_LAG {
            if step < steps {
                self.hash(simd, reference, start, step);
            }
            if (FETCH_LAG..steps + FETCH_LAG).contains(&step) {
                self.filter.fetch(&mut self.ring[(step - FETCH_LAG) % self.ring.len()].words);
            }
            if let Some(step) = step.checked_sub(TEST_LAG) {
                let held = self.test(simd, step) & u64::MAX >> STEP.saturating_sub(count - step * STEP);
                survivors[step] = held;
                with_survivors |= u64::from(held != 0) << step;
            }
        }
        self.passed.clear();
        for step in set_bits(with_survivors) {
            set_bits(survivors[step]).for_each(|at| self.passed.push((step * STEP + at) as u16));
        }
        &self.passed
    }

    #[inline(always)]
    fn hash<S: Simd>(&mut self, simd: S, reference: &Reference, start: u64, step: usize) {
        let (bases, mask): ([u64; 3], _) = (reference.words(start + (step * STEP) as u64), self.seed.mask);
        let from = |part: usize| {
            if part.is_multiple_of(2) {
                bases[part / 2]
            } else {
                bases[part / 2] >> 32 | bases[part / 2 + 1] << 32
            }
        };
        let slots = &mut self.ring[step % self.ring.len()];
        let mut low = words_from(simd, from(0));
        for part in 0..STEP / LANES {
            let high = words_from(simd, from(part + 1));
            let (words, bits) =
                self.filter.hashing.slots(simd, low & mask as u32, high & (mask >> 32) as u32);
            words.store_slice(&mut slots.words[part * LANES..][..LANES]);
            bits.store_slice(&mut slots.bits[part * LANES..][..LANES]);
            low = high;
        }
    }

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, step: usize) -> u64 {
        let (slots, mut held) = (&self.ring[step % self.ring.len()], 0);
        for first in (0..STEP).step_by(LANES) {
            let bits = u32x16::from_slice(simd, &slots.bits[first..][..LANES]);
            let words = u32x16::from_slice(simd, &slots.words[first..][..LANES]);
            held |= (words & bits).simd_eq(bits).to_bitmask() << first;
        }
        held
    }
}
