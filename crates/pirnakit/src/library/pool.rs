//! The distinct sequences of all samples of a run.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::alignments::Alignments;
use super::sample::{Description, Sample};
use super::tally::Tally;
use crate::sequence::packed::{WORD_BASES, pack, reverse};
use crate::sequence::{Sequences, base_code, is_unambiguous};
use crate::{Error, Result};

/// The reads of one sequence in one sample.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub sample: u32,
    pub reads: u32,
}

/// Sequences by falling count, and their counts in each sample. No order of files or reads changes it.
#[derive(Debug, Default)]
pub(crate) struct Pool {
    pub sequences: Sequences,
    /// The reads of each sequence over all samples.
    pub totals: Vec<u64>,
    pub samples: Vec<Description>,
    /// The samples whose aligner gave each read one place at random.
    pub placed_at_random: Vec<usize>,
    entries: Vec<Entry>,
    /// Where the entries of each sequence begin, and where the last end.
    entry_starts: Vec<usize>,
}

impl Pool {
    /// A pool of one sample with one read of each of `sequences`, which keep their order.
    pub fn of_candidates(sequences: Sequences) -> Self {
        let rows = sequences.len();
        Self {
            sequences,
            totals: vec![1; rows],
            samples: vec![Description::default()],
            placed_at_random: Vec::new(),
            entries: vec![Entry { sample: 0, reads: 1 }; rows],
            entry_starts: (0..=rows).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.totals.len()
    }

    /// The samples that have reads of a sequence, in order.
    #[inline]
    pub fn entries(&self, row: usize) -> &[Entry] {
        &self.entries[self.entry_starts[row]..self.entry_starts[row + 1]]
    }

    /// For each sample, those of `rows` that it has, each with its reads.
    pub fn by_sample(&self, rows: impl Iterator<Item = usize>) -> Vec<Vec<(u32, u32)>> {
        let mut samples = vec![Vec::new(); self.samples.len()];
        for row in rows {
            self.entries(row)
                .iter()
                .for_each(|entry| samples[entry.sample as usize].push((row as u32, entry.reads)));
        }
        samples
    }
}

/// Takes in samples one at a time, so that only one need be held whole.
#[derive(Default)]
pub(crate) struct PoolBuilder {
    tally: Tally,
    samples: Vec<Description>,
    entries: Vec<(u32, Entry)>,
    alignments: Alignments,
    aligned_samples: usize,
    placed_at_random: Vec<usize>,
}

impl PoolBuilder {
    pub fn add(&mut self, sample: Sample) -> Result<()> {
        let (first, index) = (self.entries.len(), self.samples.len() as u32);
        self.placed_at_random.extend(sample.hides_multi_mappers().then_some(self.samples.len()));
        for (row, &count) in
            self.tally.absorb(sample.sequences, &sample.counts).into_iter().zip(&sample.counts)
        {
            let too_many =
                |_| Error::in_file(&sample.description.name, "one sequence has over 4 billion reads");
            let entry = Entry { sample: index, reads: count.try_into().map_err(too_many)? };
            self.entries.push((row, entry));
        }
        self.samples.push(sample.description);
        self.aligned_samples += usize::from(sample.alignments.is_some());
        self.alignments
            .absorb(sample.alignments.unwrap_or_default(), |row| Some(self.entries[first + row as usize].0))
    }

    /// Whether some samples came aligned and some did not.
    pub fn is_mixed(&self) -> bool {
        (1..self.samples.len()).contains(&self.aligned_samples)
    }

    /// The pool, and its alignments if every sample came with them.
    pub fn finish(self) -> (Pool, Option<Alignments>) {
        let Self { tally, samples, entries: unsorted, mut alignments, aligned_samples, placed_at_random } =
            self;
        let Tally { sequences, counts, .. } = { tally };
        let order = by_falling_count(&sequences, &counts);
        let mut new_rows = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&row, new_row)| new_rows[row] = new_row);
        alignments.renumber(&new_rows);

        // A counting sort by row, filled from the back so that each row's samples stay in order.
        let mut entry_starts = vec![0; order.len() + 1];
        unsorted.iter().for_each(|&(row, _)| entry_starts[new_rows[row as usize] as usize] += 1);
        (1..entry_starts.len()).for_each(|row| entry_starts[row] += entry_starts[row - 1]);
        let mut entries = vec![Entry::default(); unsorted.len()];
        for (row, entry) in unsorted.into_iter().rev() {
            let start = &mut entry_starts[new_rows[row as usize] as usize];
            *start -= 1;
            entries[*start] = entry;
        }
        let alignments = (aligned_samples == samples.len()).then_some(alignments);
        let (sequences, totals) = (sequences.select(&order), order.iter().map(|&row| counts[row]).collect());
        (Pool { sequences, totals, samples, placed_at_random, entries, entry_starts }, alignments)
    }
}

/// The rows by falling count, and then by their bases.
fn by_falling_count(sequences: &Sequences, counts: &[u64]) -> Vec<usize> {
    // The count, the first bases and the row fit one number, and settle nearly every comparison.
    const COUNT_BITS: u32 = 40;
    let head = |bases: &[u8]| {
        let head = &bases[..bases.len().min(WORD_BASES)];
        if is_unambiguous(head) {
            return reverse(pack(head), WORD_BASES);
        }
        head.iter().fold(0, |key, &base| key << 2 | u64::from(base_code(base) & 3)) << (64 - 2 * head.len())
    };
    let key = |row: usize| {
        let fits = counts[row] < 1 << COUNT_BITS;
        let head = u128::from(head(&sequences[row]) >> (COUNT_BITS - 32));
        let rank = u128::from(!counts[row] << (64 - COUNT_BITS)) << 64 | head << 32;
        (if fits { rank } else { 0 }) | row as u128
    };
    let mut keys: Vec<u128> = (0..counts.len()).into_par_iter().map(key).collect();
    keys.par_sort_unstable();
    for alike in keys.chunk_by_mut(|one, other| one >> 32 == other >> 32).filter(|alike| alike.len() > 1) {
        alike.sort_unstable_by_key(|&key| {
            let row = key as u32 as usize;
            (Reverse(counts[row]), head(&sequences[row]), &sequences[row])
        });
    }
    keys.into_iter().map(|key| key as u32 as usize).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_equals_a_plain_sort() {
        let random = &mut crate::runtime::seeded(1);
        let stem = crate::sequence::random_sequence(40, random);
        let sequences: Sequences = (0..3000)
            .map(|row| [&stem[..row % 37], &crate::sequence::random_sequence(6, random)].concat())
            .collect();
        let counts: Vec<u64> =
            (0..3000).map(|row| [1, 2, 1 << 20, (1 << 45) + row % 3][row as usize % 4]).collect();
        let key = |row: usize| (Reverse(counts[row]), &sequences[row]);
        let mut expected = Vec::from_iter((0..3000).map(key));
        expected.sort();
        assert_eq!(Vec::from_iter(by_falling_count(&sequences, &counts).into_iter().map(key)), expected);
    }
}
