//! Comparing a sequence with either strand of a reference.

use crate::genome::Reference;
use crate::runtime::simd::set_bits;
use crate::sequence::packed::{WORD_BASES, differences, first_bases, opposite_strand, pack, reverse};
use crate::sequence::{AMBIGUOUS, base_code, is_unambiguous};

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
        (opposite_strand(pack(letters), count), reverse(unknown, count))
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
