//! Counting gapped motifs such as `CNTNT`, where N is any base, at every position at once.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::Matrix;
use crate::runtime::simd::level;
use crate::sequence::{AMBIGUOUS, Sequences, base_code};

/// The longest motif.
pub(super) const MAX_SPAN: usize = 8;
/// The start positions that one 64-bit word serves, with room for a motif to run on.
const STARTS_PER_WORD: usize = 64 - MAX_SPAN;
/// A, C, G, T, any base (the motif's N), and past the motif's end.
const SYMBOLS: usize = 6;

/// Counts the overlapping matches of a list of motifs.
pub(super) struct MotifCounter {
    /// The symbol at each offset of each motif.
    motifs: Vec<[u8; MAX_SPAN]>,
    longest: usize,
}

impl MotifCounter {
    /// Each motif has 1 to [`MAX_SPAN`] letters.
    pub fn new(motifs: &[impl AsRef<str>]) -> Self {
        let symbols = |motif: &[u8]| {
            std::array::from_fn(|offset| {
                motif.get(offset).map_or(SYMBOLS as u8 - 1, |&letter| base_code(letter))
            })
        };
        let texts = || motifs.iter().map(|motif| motif.as_ref().as_bytes());
        Self { motifs: texts().map(symbols).collect(), longest: texts().map(<[u8]>::len).max().unwrap_or(0) }
    }

    /// One column for each motif.
    pub fn count(&self, sequences: &Sequences) -> Matrix {
        Matrix::from_rows(self.motifs.len(), sequences.iter(), |sequence, counts| {
            dispatch!(level(), simd => count_in(simd, self, sequence, counts));
        })
    }
}

#[simd]
fn count_in<S: Simd>(_: S, counter: &MotifCounter, sequence: &[u8], counts: &mut [f32]) {
    for start in (0..sequence.len()).step_by(STARTS_PER_WORD) {
        let window = &sequence[start..sequence.len().min(start + 64)];
        // One bit for each position that holds the symbol.
        let mut holds = [0_u64; 8];
        window.iter().enumerate().for_each(|(at, &base)| holds[usize::from(base_code(base) & 7)] |= 1 << at);
        holds[usize::from(AMBIGUOUS)] = u64::MAX >> (64 - window.len());
        holds[SYMBOLS - 1] = u64::MAX;
        for (motif, count) in counter.motifs.iter().zip(counts.iter_mut()) {
            let symbols = motif[..counter.longest].iter().enumerate();
            let starts = symbols.fold((1 << STARTS_PER_WORD) - 1, |starts, (offset, &symbol)| {
                starts & holds[usize::from(symbol & 7)] >> offset
            });
            *count += starts.count_ones() as f32;
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::sequence::random_sequence;

    pub fn count_plainly(motif: &str, sequence: &[u8]) -> usize {
        let matches = |window: &&[u8]| {
            motif.bytes().zip(*window).all(|(letter, &base)| letter == b'N' || letter == base)
        };
        sequence.windows(motif.len()).filter(matches).count()
    }

    #[test]
    fn counts_agree_with_a_plain_scan_at_every_length() {
        let (mut random, motifs) = (crate::runtime::seeded(1), ["A", "ATA", "CNTNT", "GNNNNNNC"]);
        let mut sequences: Sequences = (0..200).map(|length| random_sequence(length, &mut random)).collect();
        sequences.items_mut().iter_mut().step_by(37).for_each(|base| *base = b'N');
        for (sequence, counts) in sequences.iter().zip(MotifCounter::new(&motifs).count(&sequences).rows()) {
            assert_eq!(counts, motifs.map(|motif| count_plainly(motif, sequence) as f32));
        }
    }
}
