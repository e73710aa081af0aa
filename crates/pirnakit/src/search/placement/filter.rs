//! The Bloom filter that rejects most positions of the genome, and the vector routine that asks it.

use fearless_simd::{prelude::*, u32x16};

use super::seed::Seed;
use crate::genome::Reference;
use crate::search::words::set_bits;

/// The positions that go through each stage together, so that their cache misses overlap.
pub(super) const BLOCK: usize = 1024;
/// The bases in half a word, and so the seeds that one vector cuts from three such halves.
const LANES: usize = 16;

/// Odd multipliers of a key's two halves: for its word in the filter, and for its bits in that word.
const WORD_FACTORS: [u32; 2] = [0x9e37_79b1, 0x85eb_ca77];
const BIT_FACTORS: [u32; 2] = [0xc2b2_ae3d, 0x27d4_eb2f];

/// A set of keys that keeps two bits for each, in one word.
pub(super) struct Filter {
    words: Vec<u32>,
    shift: u32,
}

impl Filter {
    pub fn new(keys: usize) -> Self {
        let words = (keys / 2).next_power_of_two().max(1 << 12);
        Self { words: vec![0; words], shift: 32 - words.ilog2() }
    }

    #[inline]
    pub fn insert(&mut self, key: u64) {
        let mix = |[low, high]: [u32; 2]| {
            (key as u32).wrapping_mul(low).wrapping_add(((key >> 32) as u32).wrapping_mul(high))
        };
        let bits = mix(BIT_FACTORS);
        self.words[(mix(WORD_FACTORS) >> self.shift) as usize] |= 1 << (bits >> 27) | 1 << (bits >> 22 & 31);
    }
}

/// Asks a filter about a block of positions at a time.
pub(super) struct Sieve<'a> {
    filter: &'a Filter,
    seed: Seed,
    /// For each position, first the index of its word in the filter and then the word.
    words: [[u32; LANES]; BLOCK / LANES],
    bits: [[u32; LANES]; BLOCK / LANES],
    passed: Vec<u16>,
}

impl<'a> Sieve<'a> {
    pub fn new(filter: &'a Filter, seed: Seed) -> Self {
        let blank = [[0; LANES]; BLOCK / LANES];
        Self { filter, seed, words: blank, bits: blank, passed: Vec::with_capacity(BLOCK) }
    }

    /// The offsets, among `count` from `start`, whose seed the filter may hold.
    #[inline(always)]
    pub fn pass<S: Simd>(&mut self, simd: S, reference: &Reference, start: u64, count: usize) -> &[u16] {
        let groups = count.div_ceil(LANES);
        self.hash(simd, reference, start, groups);
        let words = self.filter.words.as_slice();
        // The mask changes nothing, but spares the loop its bounds check.
        let last = words.len().checked_sub(1).expect("a filter has words");
        for group in &mut self.words[..groups] {
            group.iter_mut().for_each(|slot| *slot = words[*slot as usize & last]);
        }
        self.passed.clear();
        for first in (0..groups).step_by(4) {
            let mut held = 0;
            for part in 0..4 {
                let bits = u32x16::from_slice(simd, &self.bits[first + part]);
                let words = u32x16::from_slice(simd, &self.words[first + part]);
                held |= (words & bits).simd_eq(bits).to_bitmask() << (part * LANES);
            }
            held &= u64::MAX >> 64usize.saturating_sub(count - first * LANES);
            set_bits(held).for_each(|at| self.passed.push((first * LANES + at) as u16));
        }
        &self.passed
    }

    /// The vector twin of [`Filter::insert`].
    #[inline(always)]
    fn hash<S: Simd>(&mut self, simd: S, reference: &Reference, start: u64, groups: usize) {
        let right = u32x16::from_slice(simd, &std::array::from_fn::<_, LANES, _>(|lane| 2 * lane as u32));
        let (left, one) = (u32x16::splat(simd, 31) - right, u32x16::splat(simd, 1));
        let (mask, shift) = (self.seed.mask, self.filter.shift);
        let mut bases = reference.word(start);
        for (group, (words, bits)) in self.words.iter_mut().zip(&mut self.bits).take(groups).enumerate() {
            let first = u32x16::splat(simd, bases as u32);
            bases = reference.word(start + ((group + 1) * LANES) as u64);
            let (second, third) =
                (u32x16::splat(simd, bases as u32), u32x16::splat(simd, (bases >> 32) as u32));
            let low = (first >> right | (second << 1) << left) & mask as u32;
            let high = (second >> right | (third << 1) << left) & (mask >> 32) as u32;
            ((low * WORD_FACTORS[0] + high * WORD_FACTORS[1]) >> shift).store_slice(words);
            let mixed = low * BIT_FACTORS[0] + high * BIT_FACTORS[1];
            (one << (mixed >> 27) | one << (mixed >> 22 & 31)).store_slice(bits);
        }
    }
}
