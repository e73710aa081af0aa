//! What needs no reference to reject: adapters left on, homopolymers and simple repeats.

use std::sync::LazyLock;

use fearless_simd::prelude::*;

use super::{Class, Finding};
use crate::runtime::simd::set_bits;
use crate::search::KITS;
use crate::sequence::packed::{WORD_BASES, differences, first_bases, pack, words_from};

/// The bases of an adapter that must show at the end of a read, and those that must show inside it. Either
/// occurs by chance in about one sequence in 100,000.
const ADAPTER_AT_END: usize = 10;
const ADAPTER_INSIDE: usize = 12;

const LONGEST_UNIT: usize = 6;
const SHORTEST_REPEAT: usize = 15;
/// A simple repeat may break its period at one base in this many. One substitution breaks it twice.
const BASES_PER_BREAK: usize = 8;

/// The first bases of each kit's adapter.
static OPENINGS: LazyLock<[u32; KITS.len()]> =
    LazyLock::new(|| std::array::from_fn(|kit| pack(&KITS[kit].adapter[..ADAPTER_AT_END]) as u32));

/// The kit whose adapter begins earliest in `sequence`.
#[inline(always)]
pub(super) fn adapter<S: Simd>(simd: S, sequence: &[u8]) -> Option<Finding<'static>> {
    const STARTS_PER_WORD: usize = WORD_BASES + 1 - ADAPTER_AT_END;
    let (openings, starts) = (&*OPENINGS, (sequence.len() + 1).saturating_sub(ADAPTER_AT_END));
    for first in (0..starts).step_by(STARTS_PER_WORD) {
        let (word, mut opening) = (pack(&sequence[first..]), 0);
        for half in [0, 16] {
            let words = words_from(simd, word >> (2 * half)) & first_bases(ADAPTER_AT_END) as u32;
            let mut is_known = words.simd_eq(openings[0]);
            for &other in &openings[1..] {
                is_known |= words.simd_eq(other);
            }
            opening |= is_known.to_bitmask() << half;
        }
        for start in set_bits(opening).take_while(|&at| at < STARTS_PER_WORD.min(starts - first)) {
            let seen = &sequence[first + start..sequence.len().min(first + start + ADAPTER_INSIDE)];
            if let Some(kit) = KITS.iter().find(|kit| kit.adapter.starts_with(seen)) {
                return Some(Finding { class: Class::Adapter, gene: Some(kit.name) });
            }
        }
    }
    None
}

/// Whether `sequence` nearly equals itself shifted by one to six bases.
#[inline(always)]
pub(super) fn low_complexity(sequence: &[u8]) -> Option<Finding<'static>> {
    const STEP: usize = WORD_BASES - LONGEST_UNIT;
    if sequence.len() < SHORTEST_REPEAT {
        return None;
    }
    let mut breaks = [0; LONGEST_UNIT];
    let mut rest = sequence;
    while !rest.is_empty() {
        let (word, step) = (pack(rest), if rest.len() <= WORD_BASES { rest.len() } else { STEP });
        for (unit, breaks) in (1..).zip(&mut breaks) {
            let compared = (rest.len() - unit).min(step);
            *breaks += (differences(word, word >> (2 * unit)) & first_bases(compared)).count_ones() as usize;
        }
        rest = &rest[step..];
    }
    let unit =
        (1..=LONGEST_UNIT).find(|unit| breaks[unit - 1] <= (sequence.len() - unit) / BASES_PER_BREAK)?;
    Some(Finding { class: if unit == 1 { Class::Homopolymer } else { Class::SimpleRepeat }, gene: None })
}
