//! Mining the gapped motifs that are frequent in a class of sequences.
//!
//! A motif grows one base at a time, after any gap, and no longer motif can be in more sequences
//! than its start is, so a rare one ends its branch.

use rayon::prelude::*;

use crate::sequence::{BASES, base_code};

/// The longest motif, gaps included. Those that Liu et al. list have at most five letters.
const MAX_SPAN: usize = 6;
/// The start positions that one 64-bit word serves, with room for a motif to run on.
const STARTS_PER_WORD: usize = 64 - MAX_SPAN;

/// How often a motif occurs in one class.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Occurrence {
    /// The share of sequences that hold it.
    pub support: f64,
    /// The mean and variance of its count in a sequence.
    pub mean: f64,
    pub variance: f64,
}

/// A motif such as `CNTNT`, and how it occurs among the negatives and the positives.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mined {
    pub motif: String,
    pub classes: [Occurrence; 2],
}

/// The sequences of one class as bits.
#[derive(Default)]
struct Class {
    /// For each base and word, the positions that hold it.
    holds: [Vec<u64>; 4],
    /// The number of words of each sequence.
    words: Vec<usize>,
}

impl Class {
    fn push(&mut self, sequence: &[u8]) {
        for start in (0..sequence.len()).step_by(STARTS_PER_WORD) {
            let mut holds = [0_u64; 5];
            let window = sequence[start..].iter().take(64).enumerate();
            window.for_each(|(at, &base)| holds[usize::from(base_code(base))] |= 1 << at);
            self.holds.iter_mut().zip(holds).for_each(|(words, word)| words.push(word));
        }
        self.words.push(sequence.len().div_ceil(STARTS_PER_WORD));
    }

    /// Those of `starts` that have `base` at `offset`.
    fn narrow(&self, starts: &[u64], base: usize, offset: usize) -> Vec<u64> {
        starts.iter().zip(&self.holds[base]).map(|(starts, holds)| starts & holds >> offset).collect()
    }

    fn occurrence(&self, mut starts: &[u64]) -> Occurrence {
        let (mut holders, mut sum, mut squares) = (0, 0, 0);
        for &words in &self.words {
            let own = starts.split_off(..words).unwrap_or_default();
            let count: u64 = own.iter().map(|word| u64::from(word.count_ones())).sum();
            (holders, sum, squares) = (holders + u64::from(count > 0), sum + count, squares + count * count);
        }
        let [support, mean, square] =
            [holders, sum, squares].map(|sum| sum as f64 / self.words.len().max(1) as f64);
        Occurrence { support, mean, variance: square - mean * mean }
    }
}

/// Every motif that is in at least `least_support` of the sequences of either class.
pub(super) fn frequent_motifs<'a>(
    labelled: impl Iterator<Item = (&'a [u8], bool)>,
    least_support: f64,
) -> Vec<Mined> {
    let mut classes = [Class::default(), Class::default()];
    labelled.for_each(|(sequence, label)| classes[usize::from(label)].push(sequence));
    let anywhere = classes.each_ref().map(|class| vec![(1 << STARTS_PER_WORD) - 1; class.holds[0].len()]);
    grow(&classes, "", &anywhere, least_support)
}

/// The frequent motifs that begin with `stem`, which matches at `starts`.
fn grow(classes: &[Class; 2], stem: &str, starts: &[Vec<u64>; 2], least_support: f64) -> Vec<Mined> {
    let offsets = stem.len()..if stem.is_empty() { 1 } else { MAX_SPAN };
    let branch = |step: usize| {
        let (offset, base) = (step / 4, step % 4);
        let starts = [0, 1].map(|class| classes[class].narrow(&starts[class], base, offset));
        let found = [0, 1].map(|class| classes[class].occurrence(&starts[class]));
        if found.iter().all(|class| class.support < least_support) {
            return Vec::new();
        }
        let motif = format!("{stem:N<offset$}{}", char::from(BASES[base]));
        let mut mined = grow(classes, &motif, &starts, least_support);
        mined.push(Mined { motif, classes: found });
        mined
    };
    (4 * offsets.start..4 * offsets.end).into_par_iter().flat_map_iter(branch).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::gapped::tests::count_plainly;
    use crate::sequence::random_sequence;

    #[test]
    fn the_miner_agrees_with_trying_every_motif() {
        let mut random = crate::runtime::seeded(1);
        let mut classes = [11, 2]
            .map(|step| Vec::from_iter((0..14).map(|row| random_sequence(3 + step * row, &mut random))));
        classes[0][9][57] = b'N';
        let longer = |motifs: &Vec<String>| {
            Some(
                motifs
                    .iter()
                    .flat_map(|motif| "ACGTN".chars().map(move |letter| format!("{motif}{letter}")))
                    .collect(),
            )
        };
        let every = std::iter::successors(Some(vec![String::new()]), longer).skip(1).take(MAX_SPAN).flatten();
        let occurrence = |motif: &str, class: &[Vec<u8>]| {
            let mean_of = |measure: fn(usize) -> usize| {
                class.iter().map(|sequence| measure(count_plainly(motif, sequence))).sum::<usize>() as f64
                    / 14.0
            };
            let mean = mean_of(|count| count);
            let variance = mean_of(|count| count * count) - mean * mean;
            Occurrence { support: mean_of(|count| count.min(1)), mean, variance }
        };
        let mut expected: Vec<Mined> = every
            .filter(|motif| !motif.starts_with('N') && !motif.ends_with('N'))
            .map(|motif| Mined { classes: classes.each_ref().map(|class| occurrence(&motif, class)), motif })
            .filter(|mined| mined.classes.iter().any(|class| class.support >= 0.4))
            .collect();
        let labelled = classes
            .iter()
            .zip([false, true])
            .flat_map(|(class, label)| class.iter().map(move |s| (&s[..], label)));
        let mut mined = frequent_motifs(labelled, 0.4);
        for motifs in [&mut expected, &mut mined] {
            motifs.sort_by(|a, b| a.motif.cmp(&b.motif));
        }
        assert!(mined.len() > 500 && mined == expected);
    }
}
