//! Holding sequences out so that overlapping ones stay together.

use std::collections::HashMap;

use pirnakit::sequence::fingerprint;

use crate::data::Sequence;

/// Sequences that share a word this long overlap.
const WORD: usize = 18;

/// For each sequence, a number that it shares with all that overlap it, directly or through others.
pub fn overlap_groups(sequences: &[&[u8]]) -> Vec<u64> {
    let mut holders: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (row, sequence) in sequences.iter().enumerate() {
        sequence.windows(WORD).for_each(|word| holders.entry(word).or_default().push(row));
    }
    let mut groups = vec![None; sequences.len()];
    for first in 0..sequences.len() {
        let mut reached = vec![first];
        while let Some(row) = reached.pop() {
            if groups[row].is_none() {
                groups[row] = Some(fingerprint(sequences[first]));
                reached
                    .extend(sequences[row].windows(WORD).filter_map(|word| holders.remove(word)).flatten());
            }
        }
    }
    groups.into_iter().flatten().collect()
}

/// The training sequences and the held-out ones: one group of overlapping sequences in `one_in`.
pub fn hold_out(sequences: Vec<Sequence>, one_in: u64) -> (Vec<Sequence>, Vec<Sequence>) {
    let mut groups = overlap_groups(&sequences.iter().map(Vec::as_slice).collect::<Vec<_>>()).into_iter();
    sequences.into_iter().partition(|_| groups.next().is_some_and(|group| !group.is_multiple_of(one_in)))
}
