//! The hits of one tile of the genome, with those of tandem repeats folded.

use std::ops::Range;

use super::Hit;
use crate::Result;
use crate::genome::Strand;
use crate::sequence::Ragged;

/// A batch is cut short rather than hold more hits than this, unless they all share a start.
const MAX_BATCH_HITS: usize = if cfg!(test) { 1 << 10 } else { 1 << 20 };

/// A hit, counted from the start of its tile.
#[derive(Clone, Copy)]
pub(super) struct TileHit {
    pub offset: u32,
    pub sequence: u32,
    pub length: u16,
    pub strand: Strand,
    pub mismatches: u8,
}

impl TileHit {
    fn located(self, origin: u64) -> Hit {
        let Self { offset, sequence, length, strand, mismatches } = self;
        Hit { start: origin + u64::from(offset), sequence, length, strand, mismatches }
    }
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

    /// Visits the hits of `tile` by ascending position, in batches of bounded size, each with the
    /// positions that it covers.
    pub fn for_each_sorted_batch(
        &self,
        tile: Range<u64>,
        mut visit: impl FnMut(&mut [Hit], Range<u64>) -> Result<()>,
    ) -> Result<()> {
        let (origin, size) = (tile.start, (tile.end - tile.start) as usize);
        if self.groups.is_empty() && self.single.len() < size / 16 {
            let mut hits: Vec<Hit> = self.single.iter().map(|hit| hit.located(origin)).collect();
            hits.sort_by_key(|hit| hit.start);
            return visit(&mut hits, tile);
        }
        // A counting sort: each offset's rank is the number of hits before it.
        let (mut ranks, mut total) = (vec![0; size + 1], 0);
        self.for_each(0..size as u32, |hit| ranks[hit.offset as usize] += 1);
        ranks.iter_mut().for_each(|rank| total += std::mem::replace(rank, total));
        let mut first = 0;
        while ranks[first] < total {
            let before = ranks[first];
            let end =
                first + ranks[first + 1..].partition_point(|rank| rank - before <= MAX_BATCH_HITS).max(1);
            let blank = Hit { start: 0, sequence: 0, length: 0, strand: Strand::Plus, mismatches: 0 };
            let mut hits = vec![blank; ranks[end] - before];
            self.for_each(first as u32..end as u32, |hit| {
                let rank = &mut ranks[hit.offset as usize];
                hits[*rank - before] = hit.located(origin);
                *rank += 1;
            });
            visit(&mut hits, origin + first as u64..origin + end as u64)?;
            first = end;
        }
        Ok(())
    }

    /// Visits every hit whose offset is in `offsets`.
    #[inline]
    fn for_each(&self, offsets: Range<u32>, mut visit: impl FnMut(TileHit)) {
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
