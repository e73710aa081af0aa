//! Sequences interleaved base by base.
//!
//! Base `i` of sequence `lane` is element `i * stride + lane`. With a stride of a whole vector each lane
//! holds a sequence; with a stride of one the lanes run along a single sequence. The code is the same.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::energy::ABSENT;

use crate::sequence::{AMBIGUOUS, base_code};

/// The widest vector, in elements. Rows have this much slack, so that their last vector may overhang.
pub(super) const MAX_LANES: usize = 16;
/// The longest special hairpin.
pub(super) const WORD_BASES: usize = 8;
/// Absent positions before the first base, as far as an index looks back.
const LEAD: usize = 3;
/// A bit for each base lies this far up in the first key, above the index of the small loops.
const BASE_BITS: u32 = 24;
/// The outward index lies this far up in the second key, above the inward index.
pub(super) const OUTWARD_BITS: u32 = 16;

/// Interleaved sequences, padded to the longest.
#[derive(Default)]
pub(super) struct Pack {
    pub stride: usize,
    pub length: usize,
    codes: Vec<i32>,
    /// The bases from each position on, as octal digits.
    words: Vec<i32>,
    /// A pair's two keys to the look-up tables are the sums of its first and its second base's shares.
    as_first: [Vec<i32>; 2],
    as_second: [Vec<i32>; 2],
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[i32], at: usize) -> S::i32s {
    S::i32s::from_slice(simd, &values[at..at + S::i32s::LEN])
}

#[inline(always)]
pub(super) fn store<S: Simd>(vector: S::i32s, values: &mut [i32], at: usize) {
    vector.store_slice(&mut values[at..at + S::i32s::LEN]);
}

impl Pack {
    /// Takes in no more sequences than a vector has lanes.
    #[simd]
    pub fn fill<S: Simd>(&mut self, simd: S, sequences: &[&[u8]]) {
        let stride = sequences.len();
        self.stride = stride;
        self.length = sequences.iter().map(|sequence| sequence.len()).max().unwrap_or(0);
        let size = self.length * stride + MAX_LANES;
        self.codes.clear();
        self.codes.resize(size + (LEAD + WORD_BASES) * stride + MAX_LANES, ABSENT.into());
        for (lane, sequence) in sequences.iter().enumerate() {
            let positions = self.codes[LEAD * stride..].chunks_exact_mut(stride);
            positions.zip(*sequence).for_each(|(position, &base)| position[lane] = base_code(base).into());
        }
        for row in self.as_first.iter_mut().chain(&mut self.as_second).chain([&mut self.words]) {
            row.resize(size + MAX_LANES, 0);
        }
        for at in (0..size).step_by(S::i32s::LEN) {
            self.describe(simd, at);
        }
    }

    #[inline(always)]
    fn describe<S: Simd>(&mut self, simd: S, at: usize) {
        let zero = S::i32s::splat(simd, 0);
        let mut around = [zero; LEAD + WORD_BASES];
        for (offset, code) in around.iter_mut().enumerate() {
            *code = load(simd, &self.codes, at + offset * self.stride);
        }
        let [third_before, second_before, before, base, after, second_after, third_after, ..] = around;
        let is_known = base.simd_lt(i32::from(AMBIGUOUS));
        // Four bits a base: A pairs with U, C with G, G with C and U, U with A and G.
        let partners = is_known.select((S::i32s::splat(simd, 0x5A48) >> (base << 2)) & 15, zero);
        let itself = is_known.select(S::i32s::splat(simd, 1) << base, zero);
        let (ahead, behind) = (after * 5 + second_after, before * 5 + second_before);
        let first = [
            (base * 500 + ahead * 5 + third_after) * 125 + (partners << BASE_BITS),
            (base * 100 + ahead) * 25 + (((base * 32 + before) * 8) << OUTWARD_BITS),
        ];
        let second = [
            base * (125 * 125) + behind * 5 + third_before + (itself << BASE_BITS),
            base * (25 * 25) + behind + ((base * 64 + after) << OUTWARD_BITS),
        ];
        for key in 0..2 {
            store::<S>(first[key], &mut self.as_first[key], at);
            store::<S>(second[key], &mut self.as_second[key], at);
        }
        let mut word = zero;
        for &code in around[LEAD..].iter().rev() {
            word = (word << 3) | code;
        }
        store::<S>(word, &mut self.words, at);
    }

    /// The `length` bases from each position on, as octal digits.
    #[inline(always)]
    pub fn words<S: Simd>(&self, simd: S, at: usize, length: usize) -> S::i32s {
        load(simd, &self.words, at) & ((1 << (3 * length)) - 1)
    }

    #[inline(always)]
    pub fn can_pair<S: Simd>(&self, simd: S, span: usize, at: usize) -> S::mask32s {
        let (first, second) = self.shares(simd, 0, span, at);
        (first & second).simd_ge(1 << BASE_BITS)
    }

    #[inline(always)]
    pub fn keys<S: Simd>(&self, simd: S, span: usize, at: usize) -> [S::i32s; 2] {
        let (one, other) = (self.shares(simd, 0, span, at), self.shares(simd, 1, span, at));
        [one.0 + one.1, other.0 + other.1]
    }

    #[inline(always)]
    fn shares<S: Simd>(&self, simd: S, key: usize, span: usize, at: usize) -> (S::i32s, S::i32s) {
        (load(simd, &self.as_first[key], at), load(simd, &self.as_second[key], at + span * self.stride))
    }
}
