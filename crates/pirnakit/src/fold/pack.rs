//! Sequences interleaved base by base, and the loop energies of one diagonal of their pairs.
//!
//! Base `i` of sequence `lane` is element `i * stride + lane`. With a stride of a whole vector each lane
//! holds a sequence; with a stride of one the lanes run along a single sequence. The code is the same.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::energy::ABSENT;
use super::lookup::Lookup;
use crate::sequence::{AMBIGUOUS, base_code};

/// The widest vector, in elements. Rows have this much slack, so that their last vector may overhang.
pub(super) const MAX_LANES: usize = 16;
/// The longest special hairpin.
const WORD_BASES: usize = 8;
/// Absent positions before the first base, as far as an index looks back.
const LEAD: usize = 3;
/// A bit for each base lies this far up in the first key, above the index of the small loops.
const BASE_BITS: u32 = 24;
/// The outward index lies this far up in the second key, above the inward index.
const OUTWARD_BITS: u32 = 16;

/// Interleaved sequences, padded to the longest.
#[derive(Default)]
pub(super) struct Pack {
    pub stride: usize,
    pub length: usize,
    codes: Vec<i32>,
    /// The bases from each position on, as octal digits.
    words: Vec<i32>,
    /// A pair's two keys to the [`Lookup`] are the sums of its first and its second base's shares.
    as_first: [Vec<i32>; 2],
    as_second: [Vec<i32>; 2],
    /// The keys and entries of the current diagonal. Most cells cannot pair, and those are left out.
    keys: [Vec<i32>; 2],
    entries: [Vec<i32>; 4],
}

/// What the [`Lookup`] holds for one vector of cells; zero where the bases cannot pair.
#[derive(Clone, Copy)]
pub(super) struct Entries<S: Simd> {
    pub can_pair: S::mask32s,
    pub small_loops: S::i32s,
    pub stacks: S::i32s,
    pub inward: S::i32s,
    pub outward: S::i32s,
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[i32], at: usize) -> S::i32s {
    S::i32s::from_slice(simd, &values[at..at + S::i32s::LEN])
}

#[inline(always)]
fn store<S: Simd>(vector: S::i32s, values: &mut [i32], at: usize) {
    vector.store_slice(&mut values[at..at + S::i32s::LEN]);
}

#[inline(always)]
fn can_pair<S: Simd>(first: S::i32s, second: S::i32s) -> S::mask32s {
    (first & second).simd_ge(1 << BASE_BITS)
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
        let rows = [&mut self.as_first[..], &mut self.as_second, &mut self.keys, &mut self.entries];
        for row in rows.into_iter().flatten().chain([&mut self.words]) {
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

    /// The elements in the diagonal of the pairs `(i, i + span)`.
    pub fn cells(&self, span: usize) -> usize {
        (self.length - span) * self.stride
    }

    /// The `length` bases from each position on, as octal digits.
    #[inline(always)]
    pub fn words<S: Simd>(&self, simd: S, at: usize, length: usize) -> S::i32s {
        load(simd, &self.words, at) & ((1 << (3 * length)) - 1)
    }

    /// Looks up the diagonal of the pairs `(i, i + span)`.
    #[simd]
    pub fn look_up<S: Simd>(&mut self, simd: S, lookup: &Lookup, span: usize) {
        let (cells, shift) = (self.cells(span), span * self.stride);
        let ([first, first_rest], [second, second_rest]) = (&self.as_first, &self.as_second);
        let shares = [&first[..], &second[shift..], &first_rest[..], &second_rest[shift..]];
        let [keys, keys_rest] = self.keys.each_mut().map(|row| &mut row[..]);
        let mut pairs = 0;
        for at in (0..cells).step_by(S::i32s::LEN) {
            let (first, second) = (load(simd, shares[0], at), load(simd, shares[1], at));
            let can_pair = can_pair::<S>(first, second);
            store::<S>((first + second).compress(can_pair), keys, pairs);
            store::<S>(
                (load(simd, shares[2], at) + load(simd, shares[3], at)).compress(can_pair),
                keys_rest,
                pairs,
            );
            pairs += can_pair.to_bitmask().count_ones() as usize;
        }
        gather(lookup, [&keys[..pairs], &keys_rest[..pairs]], &mut self.entries);
    }

    /// The next vector of the diagonal that was last looked up. `pairs` counts the pairs read so far.
    #[inline(always)]
    pub fn next_entries<S: Simd>(&self, simd: S, span: usize, at: usize, pairs: &mut usize) -> Entries<S> {
        let second = load(simd, &self.as_second[0], at + span * self.stride);
        let can_pair = can_pair::<S>(load(simd, &self.as_first[0], at), second);
        let from = *pairs;
        *pairs += can_pair.to_bitmask().count_ones() as usize;
        Entries {
            can_pair,
            small_loops: load(simd, &self.entries[0], from).expand(can_pair),
            stacks: load(simd, &self.entries[1], from).expand(can_pair),
            inward: load(simd, &self.entries[2], from).expand(can_pair),
            outward: load(simd, &self.entries[3], from).expand(can_pair),
        }
    }
}

/// Kept out of the vector code, where it would become gather instructions, which are slower.
#[inline(never)]
fn gather(lookup: &Lookup, keys: [&[i32]; 2], entries: &mut [Vec<i32>; 4]) {
    fn entry<T: Copy, const SIZE: usize>(table: &[T; SIZE], index: i32) -> T {
        table[index as usize % SIZE]
    }
    let [small_loops, stacks, inward, outward] = entries.each_mut().map(|row| &mut row[..keys[0].len()]);
    let tables = (&*lookup.small_loops, &*lookup.inward, &*lookup.outward);
    for (pair, (&key, &rest)) in keys[0].iter().zip(keys[1]).enumerate() {
        small_loops[pair] = entry(tables.0, key);
        [stacks[pair], inward[pair]] = entry(tables.1, rest);
        outward[pair] = entry(tables.2, rest >> OUTWARD_BITS);
    }
}
