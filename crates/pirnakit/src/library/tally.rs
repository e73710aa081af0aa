//! Collapsing reads into distinct sequences with counts.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::sequence::Sequences;

const GROUP: usize = 32;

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
        self.add_hashed(sequence, self.hash(sequence), reads)
    }

    /// Counts many sequences, each with its reads, and returns their rows.
    pub fn add_all(&mut self, items: &[(&[u8], u64)]) -> Vec<u32> {
        // Sought in a short loop of their own, the likely rows wait for memory together and not in turn.
        let mut rows = Vec::with_capacity(items.len());
        for group in items.chunks(GROUP) {
            let mut hashes = [0; GROUP];
            hashes.iter_mut().zip(group).for_each(|(hash, item)| *hash = self.hash(item.0));
            let likely = hashes.map(|hash| {
                self.rows.find(spread(hash), |entry| entry.0 == hash).map(|entry| entry.1 as usize)
            });
            let known = likely.map(|row| row.map(|row| (row, &self.sequences[row])));
            let mut same = [None; GROUP];
            for ((same, known), item) in same.iter_mut().zip(known).zip(group) {
                *same = known.filter(|(_, bases)| *bases == item.0).map(|(row, _)| row);
            }
            for ((&(sequence, reads), hash), same) in group.iter().zip(hashes).zip(same) {
                rows.push(match same {
                    Some(row) => {
                        self.counts[row] += reads;
                        row as u32
                    }
                    None => self.add_hashed(sequence, hash, reads),
                });
            }
        }
        rows
    }

    /// Takes in distinct `sequences`, and returns their rows. The first are taken as they are, and are
    /// hashed only if more follow.
    pub fn absorb(&mut self, sequences: Sequences, counts: &[u64]) -> Vec<u32> {
        if self.counts.is_empty() {
            (self.sequences, self.counts) = (sequences, counts.to_vec());
            return (0..counts.len() as u32).collect();
        }
        for row in self.rows.len()..self.counts.len() {
            let hash = self.hash(&self.sequences[row]);
            self.rows.insert_unique(spread(hash), (hash, row as u32), |entry| spread(entry.0));
        }
        self.add_all(&sequences.iter().zip(counts.iter().copied()).collect::<Vec<_>>())
    }

    #[inline]
    fn hash(&self, sequence: &[u8]) -> u32 {
        self.hasher.hash_one(sequence) as u32
    }

    #[inline]
    fn add_hashed(&mut self, sequence: &[u8], hash: u32, reads: u64) -> u32 {
        let is_same = |&(other, row): &(u32, u32)| other == hash && &self.sequences[row as usize] == sequence;
        let entry = self.rows.entry(spread(hash), is_same, |entry| spread(entry.0)).or_insert_with(|| {
            self.sequences.push(sequence);
            self.counts.push(0);
            (hash, self.counts.len() as u32 - 1)
        });
        let row = entry.get().1;
        self.counts[row as usize] += reads;
        row
    }
}

/// The table takes bits from both ends of a hash.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
