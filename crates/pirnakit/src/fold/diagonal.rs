//! The energies and Boltzmann factors of the pairs on one diagonal.
//!
//! Five cells in eight cannot pair. They are squeezed out before the look-ups and the exponentials,
//! and the results are spread back over the cells as the recurrences read them.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::MAX_LENGTH;
use super::lookup::{Lookup, SMOOTHING_PARTS, Term};
use super::pack::{MAX_LANES, OUTWARD_BITS, Pack, load, store};
use super::parameters::FILE_UNIT;
use super::weight::{Weight, boltzmann_factor};

/// Elements from one row to the next. As a constant, it lets one bounds check serve all the rows.
const PITCH: usize = ((MAX_LENGTH.div_ceil(MAX_LANES) + 2) | 1) * MAX_LANES;
/// A row for each word of four terms comes first, then a row for each term's factor.
const WORDS: usize = 4;
const ROWS: usize = WORDS + 4 * WORDS;
const WINDOW: usize = (ROWS - 1) * PITCH + MAX_LANES;

pub(super) struct Diagonal {
    keys: [Vec<i32>; 2],
    rows: Vec<i32>,
}

/// One vector of cells. Every term is zero where the bases cannot pair.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a, S: Simd> {
    pub can_pair: S::mask32s,
    words: [S::i32s; WORDS],
    window: &'a [i32],
}

impl Diagonal {
    pub fn new() -> Self {
        Self { keys: [vec![0; PITCH], vec![0; PITCH]], rows: vec![0; ROWS * PITCH] }
    }

    /// Takes in the pairs `(i, i + span)` of `pack`.
    #[simd]
    pub fn look_up<S: Simd>(&mut self, simd: S, pack: &Pack, lookup: &Lookup, span: usize) {
        let [first_keys, second_keys] = self.keys.each_mut().map(|row| &mut row[..]);
        let mut pairs = 0;
        for at in (0..pack.cells(span)).step_by(S::i32s::LEN) {
            let (can_pair, [first, second]) = (pack.can_pair(simd, span, at), pack.keys(simd, span, at));
            store::<S>(first.compress(can_pair), first_keys, pairs);
            store::<S>(second.compress(can_pair), second_keys, pairs);
            pairs += can_pair.to_bitmask().count_ones() as usize;
        }
        gather(lookup, &first_keys[..pairs], &second_keys[..pairs], &mut self.rows);
        for at in (0..pairs).step_by(S::i32s::LEN) {
            store_factors(simd, &mut self.rows[at..at + WINDOW]);
        }
    }

    /// The next vector of cells, given which of them pair. `pairs` counts the pairs read so far.
    #[inline(always)]
    pub fn next_terms<S: Simd>(&self, simd: S, can_pair: S::mask32s, pairs: &mut usize) -> Terms<'_, S> {
        let window = &self.rows[*pairs..*pairs + WINDOW];
        *pairs += can_pair.to_bitmask().count_ones() as usize;
        let mut words = load_words(simd, window);
        for word in &mut words {
            *word = word.expand(can_pair);
        }
        Terms { can_pair, words, window }
    }
}

impl<S: Simd> Terms<'_, S> {
    #[inline(always)]
    pub fn is_weak(&self) -> S::mask32s {
        byte::<S>(&self.words, Term::WeakEnd).simd_gt(0)
    }

    #[inline(always)]
    pub fn weight<const WIDE: bool>(&self, term: Term) -> Weight<S, WIDE> {
        let factors = load(self.words[0].token(), self.window, (WORDS + term as usize) * PITCH);
        Weight::new(energy::<S>(&self.words, term), factors.expand(self.can_pair).bitcast())
    }
}

#[inline(always)]
fn load_words<S: Simd>(simd: S, window: &[i32]) -> [S::i32s; WORDS] {
    [
        load(simd, window, 0),
        load(simd, window, PITCH),
        load(simd, window, 2 * PITCH),
        load(simd, window, 3 * PITCH),
    ]
}

#[inline(always)]
fn byte<S: Simd>(words: &[S::i32s; WORDS], term: Term) -> S::i32s {
    (words[term as usize / 4] << (24 - 8 * (term as u32 % 4))) >> 24
}

#[inline(always)]
fn energy<S: Simd>(words: &[S::i32s; WORDS], term: Term) -> S::f32s {
    byte::<S>(words, term).to_float::<S::f32s>() * FILE_UNIT as f32
}

#[inline(always)]
fn store_factors<S: Simd>(simd: S, window: &mut [i32]) {
    let words = load_words(simd, window);
    for term in Term::WEIGHTED {
        let mut energy = energy::<S>(&words, term);
        if matches!(term, Term::HelixEnd) {
            energy += byte::<S>(&words, Term::Smoothing).to_float::<S::f32s>() * SMOOTHING_PARTS.recip();
        }
        store::<S>(boltzmann_factor::<S>(energy).bitcast(), window, (WORDS + term as usize) * PITCH);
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
