//! The energies of the pairs on one diagonal.
//!
//! Five cells in eight cannot pair. They are squeezed out before the look-ups, and the results
//! are spread back over the cells as the recurrences read them.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::MAX_LENGTH;
use super::lookup::{Lookup, Term};
use super::pack::{MAX_LANES, OUTWARD_BITS, Pack, load, store};
use super::parameters::FILE_UNIT;
use super::weight::Weight;

/// Elements from one row to the next. As a constant, it lets one bounds check serve all the rows.
const PITCH: usize = ((MAX_LENGTH.div_ceil(MAX_LANES) + 2) | 1) * MAX_LANES;
/// There is a row for each word of four terms.
const WORDS: usize = 4;
const WINDOW: usize = (WORDS - 1) * PITCH + MAX_LANES;

pub(super) struct Diagonal {
    keys: [Vec<i32>; 2],
    rows: Vec<i32>,
    pairs_read: usize,
}

/// One vector of cells. Every term is zero where the bases cannot pair.
#[derive(Clone, Copy)]
pub(super) struct Terms<S: Simd> {
    pub can_pair: S::mask32s,
    words: [S::i32s; WORDS],
}

impl Diagonal {
    pub fn new() -> Self {
        Self { keys: [vec![0; PITCH], vec![0; PITCH]], rows: vec![0; WORDS * PITCH], pairs_read: 0 }
    }

    /// Takes in the `cells` pairs `(i, i + span)` of `pack`.
    #[simd]
    pub fn look_up<S: Simd>(&mut self, simd: S, pack: &Pack, lookup: &Lookup, span: usize, cells: usize) {
        let [first_keys, second_keys] = self.keys.each_mut().map(|row| &mut row[..]);
        let mut pairs = 0;
        for at in (0..cells).step_by(S::i32s::LEN) {
            let (can_pair, [first, second]) = (pack.can_pair(simd, span, at), pack.keys(simd, span, at));
            store::<S>(first.compress(can_pair), first_keys, pairs);
            store::<S>(second.compress(can_pair), second_keys, pairs);
            pairs += can_pair.to_bitmask().count_ones() as usize;
        }
        gather(lookup, &first_keys[..pairs], &second_keys[..pairs], &mut self.rows);
        self.pairs_read = 0;
    }

    /// The next vector of cells, given which of them pair.
    #[inline(always)]
    pub fn next_terms<S: Simd>(&mut self, simd: S, can_pair: S::mask32s) -> Terms<S> {
        let window = &self.rows[self.pairs_read..self.pairs_read + WINDOW];
        self.pairs_read += can_pair.to_bitmask().count_ones() as usize;
        let mut words = [S::i32s::splat(simd, 0); WORDS];
        for (row, word) in words.iter_mut().enumerate() {
            *word = load(simd, window, row * PITCH).expand(can_pair);
        }
        Terms { can_pair, words }
    }
}

impl<S: Simd> Terms<S> {
    #[inline(always)]
    pub fn is_weak(&self) -> S::mask32s {
        self.byte(Term::WeakEnd).simd_gt(0)
    }

    #[inline(always)]
    pub fn weight<const WIDE: bool>(&self, lookup: &Lookup, term: Term) -> Weight<S, WIDE> {
        let energy = self.byte(term);
        let mut factor = lookup.factors.of::<S>(energy);
        if matches!(term, Term::HelixEnd) {
            factor = self.byte(Term::IsSmoothed).simd_eq(0).select(factor, factor * lookup.smoothing);
        }
        Weight::new(energy.to_float::<S::f32s>() * FILE_UNIT as f32, factor)
    }

    #[inline(always)]
    fn byte(&self, term: Term) -> S::i32s {
        (self.words[term as usize / 4] << (24 - 8 * (term as u32 % 4))) >> 24
    }
}

/// Kept out of the vector code, where it would become gather instructions, which are slower.
#[inline(never)]
fn gather(lookup: &Lookup, first_keys: &[i32], second_keys: &[i32], rows: &mut [i32]) {
    fn entry<T: Copy, const SIZE: usize>(table: &[T; SIZE], index: i32) -> T {
        table[index as usize % SIZE]
    }
    let (small_loops, inward, outward) = (&*lookup.small_loops, &*lookup.inward, &*lookup.outward);
    let rows = &mut rows[..3 * PITCH + first_keys.len()];
    for (pair, (&first, &second)) in first_keys.iter().zip(second_keys).enumerate() {
        rows[3 * PITCH + pair] = entry(outward, second >> OUTWARD_BITS);
        [rows[PITCH + pair], rows[2 * PITCH + pair]] = entry(inward, second);
        rows[pair] = entry(small_loops, first);
    }
}
