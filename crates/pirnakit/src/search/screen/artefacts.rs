//! What needs no reference to reject: adapters left on, homopolymers and simple repeats.

use std::sync::LazyLock;

use super::{Class, Finding};
use crate::genome::{WORD_BASES, pack};
use crate::search::KITS;
use crate::search::words::{differences, first_bases};

/// The bases of an adapter that must show at the end of a read, and those that must show inside it. Either
/// occurs by chance in about one sequence in 100,000.
const ADAPTER_AT_END: usize = 10;
const ADAPTER_INSIDE: usize = 12;
/// The bases of an adapter's start that the quick test looks at.
const OPENING: usize = 7;

const LONGEST_UNIT: usize = 6;
const SHORTEST_REPEAT: usize = 15;
/// A simple repeat may break its period at one base in this many. One substitution breaks it twice.
const BASES_PER_BREAK: usize = 8;

static OPENS_AN_ADAPTER: LazyLock<[bool; 1 << (2 * OPENING)]> = LazyLock::new(|| {
    let mut opens = [false; 1 << (2 * OPENING)];
    KITS.iter().for_each(|kit| opens[pack(&kit.adapter[..OPENING]) as usize] = true);
    opens
});

/// The kit whose adapter begins earliest in `sequence`.
#[inline(always)]
pub(super) fn adapter(sequence: &[u8]) -> Option<Finding<'static>> {
    const STARTS_PER_WORD: usize = WORD_BASES - OPENING;
    let (opens, starts) = (&*OPENS_AN_ADAPTER, (sequence.len() + 1).saturating_sub(ADAPTER_AT_END));
    for first in (0..starts).step_by(STARTS_PER_WORD) {
        let word = pack(&sequence[first..]);
        for start in first..starts.min(first + STARTS_PER_WORD) {
            if opens[(word >> (2 * (start - first)) & first_bases(OPENING)) as usize] {
                let seen = &sequence[start..sequence.len().min(start + ADAPTER_INSIDE)];
                if let Some(kit) = KITS.iter().find(|kit| kit.adapter.starts_with(seen)) {
                    return Some(Finding { class: Class::Adapter, gene: Some(kit.name) });
                }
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
    for start in (0..sequence.len()).step_by(STEP) {
        let word = pack(&sequence[start..]);
        for (unit, breaks) in (1..).zip(&mut breaks) {
            let compared = (sequence.len() - start).saturating_sub(unit).min(STEP);
            *breaks += (differences(word, word >> (2 * unit)) & first_bases(compared)).count_ones() as usize;
        }
    }
    let unit =
        (1..=LONGEST_UNIT).find(|unit| breaks[unit - 1] <= (sequence.len() - unit) / BASES_PER_BREAK)?;
    Some(Finding { class: if unit == 1 { Class::Homopolymer } else { Class::SimpleRepeat }, gene: None })
}
