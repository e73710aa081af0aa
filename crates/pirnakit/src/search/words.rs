//! Arithmetic on bases packed 32 to a word.

use crate::genome::{Reference, WORD_BASES, pack};
use crate::sequence::{AMBIGUOUS, base_code, is_unambiguous};

/// The lower bit of every base.
pub(super) const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// Both bits of the first `count` bases, or of all 32.
#[inline(always)]
pub(super) fn first_bases(count: usize) -> u64 {
    if count >= WORD_BASES { u64::MAX } else { (1 << (2 * count)) - 1 }
}

/// The lower bit of each base at which two words differ.
#[inline(always)]
pub(super) fn differences(one: u64, other: u64) -> u64 {
    let bits = one ^ other;
    (bits | bits >> 1) & LOW_BITS
}

/// A key's hash, of which the upper bits are the good ones.
#[inline(always)]
pub(super) fn hash(key: u64) -> u64 {
    key.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A sequence as it would read along one strand of a reference.
#[derive(Clone, Copy)]
pub(super) struct Oriented<'a> {
    pub sequence: &'a [u8],
    pub reversed: bool,
}

impl Oriented<'_> {
    /// Up to 32 bases from `offset`, and the lower bit of each of them that is N.
    #[inline(always)]
    pub fn word(self, offset: usize) -> (u64, u64) {
        let count = (self.sequence.len() - offset).min(WORD_BASES);
        let start = if self.reversed { self.sequence.len() - offset - count } else { offset };
        let letters = &self.sequence[start..start + count];
        let mark = |marks: u64, &letter: &u8| marks << 2 | u64::from(base_code(letter) == AMBIGUOUS);
        let unknown = if is_unambiguous(letters) { 0 } else { letters.iter().rev().fold(0, mark) };
        if !self.reversed {
            return (pack(letters), unknown);
        }
        (reverse(!pack(letters), count), reverse(unknown, count))
    }

    /// The offsets at which the sequence differs from the bases from `position`. N always differs.
    #[inline]
    pub fn mismatches(self, reference: &Reference, position: u64) -> impl Iterator<Item = usize> {
        (0..self.sequence.len()).step_by(WORD_BASES).flat_map(move |offset| {
            let (bases, unknown) = self.word(offset);
            let differing = differences(bases, reference.word(position + offset as u64)) | unknown;
            set_bits(differing & first_bases(self.sequence.len() - offset)).map(move |bit| offset + bit / 2)
        })
    }
}

/// The first `count` bases of a word, last first.
#[inline(always)]
fn reverse(word: u64, count: usize) -> u64 {
    let bits = word.reverse_bits();
    ((bits & LOW_BITS) << 1 | bits >> 1 & LOW_BITS) >> (2 * (WORD_BASES - count))
}

/// The indices of the bits that are set, ascending.
#[inline(always)]
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(at)
    })
}
