//! Collapsing reads into distinct sequences with counts.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::sequence::Sequences;

/// Distinct sequences in order of first appearance, and how many reads each has.
#[derive(Default)]
pub(super) struct Tally {
    /// Half of a sequence's hash, so that growing never reads the sequences again, and its row.
    rows: HashTable<(u32, u32)>,
    hasher: RandomState,
    pub sequences: Sequences,
    pub counts: Vec<u64>,
}

impl Tally {
    /// Counts `reads` more of `sequence`, and returns its row.
    #[inline]
    pub fn add(&mut self, sequence: &[u8], reads: u64) -> u32 {
        let spread = |half: u32| u64::from(half) << 32 | u64::from(half);
        let half = self.hasher.hash_one(sequence) as u32;
        let is_same = |&(other, row): &(u32, u32)| other == half && &self.sequences[row as usize] == sequence;
        let entry = self.rows.entry(spread(half), is_same, |&(half, _)| spread(half));
        let &(_, row) = entry
            .or_insert_with(|| {
                self.sequences.push(sequence);
                self.counts.push(0);
                (half, self.counts.len() as u32 - 1)
            })
            .get();
        self.counts[row as usize] += reads;
        row
    }
}
