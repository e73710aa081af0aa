//! The hits of one tile of the genome, with those of tandem repeats folded.

use std::ops::Range;

use crate::genome::Strand;
use crate::sequence::Ragged;

/// A hit, counted from the start of its tile.
#[derive(Clone, Copy)]
pub(super) struct TileHit {
    pub offset: u32,
    pub sequence: u32,
    pub length: u16,
    pub strand: Strand,
    pub mismatches: u8,
}

/// The hits that start in one tile, in no order.
#[derive(Clone, Default)]
pub(super) struct Found {
    pub single: Vec<TileHit>,
    /// Groups of hits that occur together several times, as in a satellite array.
    groups: Ragged<TileHit>,
    /// For each group, how far past its hits each copy lies: ascending from 0.
    distances: Ragged<u32>,
}

impl Found {
    /// Records that the `single` hits from `first` on occur at each of `distances`.
    pub fn repeat(&mut self, first: usize, distances: &[u32]) {
        if distances.len() > 1 && first < self.single.len() {
            self.groups.push(&self.single[first..]);
            self.distances.push(distances);
            self.single.truncate(first);
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.single.extend_from_slice(&other.single);
        other.groups.iter().for_each(|group| self.groups.push(group));
        other.distances.iter().for_each(|distances| self.distances.push(distances));
    }

    /// The first copy of every hit, with the number of copies.
    pub fn tallies(&self) -> impl Iterator<Item = (&[TileHit], u64)> {
        let repeated = self.groups.iter().zip(self.distances.iter().map(|copies| copies.len() as u64));
        [(self.single.as_slice(), 1)].into_iter().chain(repeated)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.single.as_slice())
            + size_of_val(self.groups.items())
            + size_of_val(self.distances.items())
    }

    /// Visits every hit whose offset is in `offsets`.
    #[inline]
    pub fn for_each(&self, offsets: Range<u32>, mut visit: impl FnMut(TileHit)) {
        self.single.iter().filter(|hit| offsets.contains(&hit.offset)).for_each(|&hit| visit(hit));
        for (group, distances) in self.groups.iter().zip(self.distances.iter()) {
            for hit in group {
                let first = distances.partition_point(|distance| hit.offset + distance < offsets.start);
                let copies = distances[first..].iter().map(|distance| hit.offset + distance);
                copies
                    .take_while(|&at| at < offsets.end)
                    .for_each(|offset| visit(TileHit { offset, ..*hit }));
            }
        }
    }
}
