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
const U_BIT: i32 = 1 << 3;

/// Interleaved sequences, padded to the longest.
#[derive(Default)]
pub(super) struct Pack {
    pub stride: usize,
    pub length: usize,
    codes: Vec<i32>,
    /// Each base's share of the table indices, as the first base of a pair and as the second.
    as_first: [Vec<i32>; 4],
    as_second: [Vec<i32>; 4],
    /// The bases from each position on, as octal digits.
    pub words: Vec<i32>,
    indices: [Vec<i32>; 3],
    pub diagonal: Diagonal,
}

/// What the [`Lookup`] tables hold for each cell of a diagonal.
#[derive(Default)]
pub(super) struct Diagonal {
    /// 0 if the bases cannot pair, 1 for G-C, 2 for the weak pairs.
    pub kind: Vec<i32>,
    pub stacks: Vec<i32>,
    pub small_loops: Vec<i32>,
    pub inward: Vec<i32>,
    pub outward: Vec<i32>,
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[i32], at: usize) -> S::i32s {
    S::i32s::from_slice(simd, &values[at..][..S::i32s::LEN])
}

#[inline(always)]
fn store<S: Simd>(vector: S::i32s, values: &mut [i32], at: usize) {
    vector.store_slice(&mut values[at..][..S::i32s::LEN]);
}

impl Pack {
    /// Takes in at most `stride` sequences.
    #[simd]
    pub fn fill<S: Simd>(&mut self, simd: S, sequences: &[&[u8]], stride: usize) {
        self.stride = stride;
        self.length = sequences.iter().map(|sequence| sequence.len()).max().unwrap_or(0);
        let size = self.length * stride + MAX_LANES;
        self.codes.clear();
        self.codes.resize(size + (LEAD + WORD_BASES) * stride + MAX_LANES, ABSENT.into());
        for (lane, sequence) in sequences.iter().enumerate() {
            let positions = self.codes[LEAD * stride..].chunks_exact_mut(stride);
            positions.zip(*sequence).for_each(|(position, &base)| position[lane] = base_code(base).into());
        }
        let Diagonal { kind, stacks, small_loops, inward, outward } = &mut self.diagonal;
        let rows = self.as_first.iter_mut().chain(&mut self.as_second).chain(&mut self.indices);
        for row in rows.chain([&mut self.words, kind, stacks, small_loops, inward, outward]) {
            row.resize(size + MAX_LANES, 0);
        }
        for at in (0..size).step_by(S::i32s::LEN) {
            self.describe(simd, at);
        }
    }

    #[inline(always)]
    fn describe<S: Simd>(&mut self, simd: S, at: usize) {
        let mut around = [S::i32s::splat(simd, 0); LEAD + WORD_BASES];
        for (offset, code) in around.iter_mut().enumerate() {
            *code = load(simd, &self.codes, at + offset * self.stride);
        }
        let [third_before, second_before, before, base, after, second_after, third_after, ..] = around;
        let (zero, one) = (S::i32s::splat(simd, 0), S::i32s::splat(simd, 1));
        let is_known = base.simd_lt(i32::from(AMBIGUOUS));
        // Four bits a base: A pairs with U, C with G, G with C and U, U with A and G.
        let partners = is_known.select((S::i32s::splat(simd, 0x5A48) >> ((base & 3) << 2)) & 15, zero);
        let bit = is_known.select(one << base, zero);
        let (ahead, behind) = (after * 5 + second_after, before * 5 + second_before);
        let first = [
            partners | ((bit & U_BIT) << 1),
            (base * 500 + ahead * 5 + third_after) * 125,
            (base * 100 + ahead) * 25,
            (base * 32 + before) * 8,
        ];
        let second = [
            bit,
            base * (125 * 125) + behind * 5 + third_before,
            base * (25 * 25) + behind,
            base * 64 + after,
        ];
        for table in 0..4 {
            store::<S>(first[table], &mut self.as_first[table], at);
            store::<S>(second[table], &mut self.as_second[table], at);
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

    /// Fills [`diagonal`](Self::diagonal) for the pairs `(i, i + span)`.
    #[simd]
    pub fn look_up<S: Simd>(&mut self, simd: S, lookup: &Lookup, span: usize) {
        let (cells, shift) = (self.cells(span).next_multiple_of(S::i32s::LEN), span * self.stride);
        let (zero, one) = (S::i32s::splat(simd, 0), S::i32s::splat(simd, 1));
        for at in (0..cells).step_by(S::i32s::LEN) {
            let (first, second) =
                (load(simd, &self.as_first[0], at), load(simd, &self.as_second[0], at + shift));
            let unpaired = (first & second).simd_eq(0);
            let has_u = (((first >> 1) & U_BIT) | (second & U_BIT)) >> 3;
            store::<S>(unpaired.select(zero, one + has_u), &mut self.diagonal.kind, at);
            for table in 1..4 {
                let index =
                    load(simd, &self.as_first[table], at) + load(simd, &self.as_second[table], at + shift);
                store::<S>(unpaired.select(zero, index), &mut self.indices[table - 1], at);
            }
        }
        gather(lookup, &self.indices, &mut self.diagonal, cells);
    }
}

/// Kept out of the vector code, where it would become gather instructions, which are slower.
#[inline(never)]
fn gather(lookup: &Lookup, indices: &[Vec<i32>; 3], diagonal: &mut Diagonal, cells: usize) {
    fn entry<T: Copy, const SIZE: usize>(table: &[T; SIZE], index: i32) -> T {
        table[index as usize % SIZE]
    }
    let [small_index, inward_index, outward_index] = indices.each_ref().map(|row| &row[..cells]);
    let Diagonal { stacks, small_loops, inward, outward, .. } = diagonal;
    let [stacks, small_loops, inward, outward] =
        [stacks, small_loops, inward, outward].map(|row| &mut row[..cells]);
    let (small_table, inward_table, outward_table) =
        (&*lookup.small_loops, &*lookup.inward, &*lookup.outward);
    for cell in 0..cells {
        small_loops[cell] = entry(small_table, small_index[cell]);
        [stacks[cell], inward[cell]] = entry(inward_table, inward_index[cell]);
        outward[cell] = entry(outward_table, outward_index[cell]);
    }
}
