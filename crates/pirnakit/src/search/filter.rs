//! A Bloom filter of packed words: it spares most look-ups in a larger table.

use fearless_simd::{prelude::*, u32x16};

/// Odd multipliers of a key's two halves: for its word in the filter, and for its bits in that word.
const WORD_FACTORS: [u32; 2] = [0x9e37_79b1, 0x85eb_ca77];
const BIT_FACTORS: [u32; 2] = [0xc2b2_ae3d, 0x27d4_eb2f];
/// Where in the second hash the numbers of a key's bits lie.
const BIT_SHIFTS: [u32; 3] = [27, 22, 17];

/// Where a filter of one size keeps each key.
#[derive(Clone, Copy)]
pub(super) struct Hashing {
    shift: u32,
}

impl Hashing {
    pub fn for_keys(keys: usize) -> Self {
        Self { shift: 32 - (keys / 2).next_power_of_two().clamp(1 << 12, 1 << 31).ilog2() }
    }

    /// The words of the filter: a power of two.
    pub fn words(self) -> usize {
        1 << (32 - self.shift)
    }

    /// A key's word, and its bits there.
    #[inline(always)]
    pub fn slot(self, key: u64) -> (usize, u32) {
        let mix = |[low, high]: [u32; 2]| {
            (key as u32).wrapping_mul(low).wrapping_add(((key >> 32) as u32).wrapping_mul(high))
        };
        let bits = BIT_SHIFTS.into_iter().fold(0, |bits, shift| bits | 1 << (mix(BIT_FACTORS) >> shift & 31));
        ((mix(WORD_FACTORS) >> self.shift) as usize, bits)
    }

    /// The vector twin of [`slot`](Self::slot), for keys given by their halves.
    #[inline(always)]
    pub fn slots<S: Simd>(self, simd: S, low: u32x16<S>, high: u32x16<S>) -> (u32x16<S>, u32x16<S>) {
        let (mixed, one) = (low * BIT_FACTORS[0] + high * BIT_FACTORS[1], u32x16::splat(simd, 1));
        let [first, second, third] = BIT_SHIFTS;
        let bits = one << (mixed >> first) | one << (mixed >> second & 31) | one << (mixed >> third & 31);
        ((low * WORD_FACTORS[0] + high * WORD_FACTORS[1]) >> self.shift, bits)
    }
}

/// A set of keys that keeps three bits for each, in one word. At most about 1% of absent keys pass.
pub(crate) struct Filter {
    pub(super) hashing: Hashing,
    words: Vec<u32>,
}

impl Filter {
    pub fn of(keys: impl ExactSizeIterator<Item = u64>) -> Self {
        let mut filter = Self::empty(Hashing::for_keys(keys.len()));
        for key in keys {
            let (word, bits) = filter.hashing.slot(key);
            filter.words[word] |= bits;
        }
        filter
    }

    pub(super) fn empty(hashing: Hashing) -> Self {
        Self { hashing, words: vec![0; hashing.words()] }
    }

    /// For threads that each fill a part.
    pub(super) fn words_mut(&mut self) -> &mut [u32] {
        &mut self.words
    }

    #[inline(always)]
    pub fn may_hold(&self, key: u64) -> bool {
        let (word, bits) = self.hashing.slot(key);
        self.words[word] & bits == bits
    }

    /// Replaces each index of a word with that word.
    #[inline(always)]
    pub fn fetch(&self, slots: &mut [u32]) {
        let (words, last) = (self.words.as_slice(), self.words.len() - 1);
        for slot in slots {
            // SAFETY: the filter has words, and the mask keeps the index among them. The read is volatile so
            // that the compiler does not use gather instructions, which are slower than plain loads.
            *slot = unsafe { words.as_ptr().add(*slot as usize & last).read_volatile() };
        }
    }
}
