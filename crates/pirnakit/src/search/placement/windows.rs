//! Handing the best hits over in genome order, a bounded number at a time.

use std::ops::Range;

use rand::Rng;

use super::found::Found;
use super::{Placement, Source, tile_positions};
use crate::genome::{ChromosomeId, Locus, Strand};
use crate::runtime::{map_in_order, seeded};
use crate::sequence::Ragged;
use crate::sequence::packed::hash;
use crate::{Job, Result};

/// One of the best hits of a sequence, on its [`Window`]'s chromosome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit {
    /// The leftmost base, from 0.
    pub start: u64,
    /// The sequence's index in the list that was placed.
    pub sequence: u32,
    /// The sequence's length.
    pub length: u16,
    /// The strand that the sequence reads along.
    pub strand: Strand,
    /// 0 or 1.
    pub mismatches: u8,
}

impl Hit {
    /// One past the rightmost base.
    pub fn end(&self) -> u64 {
        self.start + u64::from(self.length)
    }

    /// The position of the sequence's first base.
    pub fn five_prime(&self) -> u64 {
        self.locus(ChromosomeId(0)).five_prime()
    }

    /// The hit as a locus on `chromosome`.
    pub fn locus(&self, chromosome: ChromosomeId) -> Locus {
        Locus { chromosome, start: self.start, end: self.end(), strand: self.strand }
    }
}

/// All best hits that start in a stretch of one chromosome.
#[derive(Clone, Debug)]
pub struct Window<'a> {
    /// The chromosome or scaffold.
    pub chromosome: ChromosomeId,
    /// The stretch, of at most 65,536 bases.
    pub starts: Range<u64>,
    /// The hits, by ascending start. There is at least one.
    pub hits: &'a [Hit],
}

impl Placement<'_> {
    /// Calls `digest` on every window that has hits, in parallel, and `merge` on its results in genome
    /// order. The windows and the order of their hits are the same at any thread count.
    pub fn for_each_window<T: Send>(
        &self,
        job: &Job,
        digest: impl Fn(Window) -> T + Sync,
        merge: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        self.for_each_window_where(job, |_, _| true, digest, merge)
    }

    /// The same, but skips stretches that are not `wanted`. It may still pass on some hits outside them.
    pub fn for_each_window_where<T: Send>(
        &self,
        job: &Job,
        wanted: impl Fn(ChromosomeId, Range<u64>) -> bool,
        digest: impl Fn(Window) -> T + Sync,
        mut merge: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let is_wanted = |&tile: &usize| {
            let Range { start, end } = tile_positions(tile);
            self.reference.contigs_in(start..end).iter().any(|contig| {
                let (start, end) = (contig.start.max(start), contig.end.min(end));
                let locus = self.reference.locus(start, (end - start) as usize, Strand::Plus);
                wanted(locus.chromosome, locus.start..locus.end)
            })
        };
        let tiles: Vec<usize> = (0..self.tile_count()).filter(is_wanted).collect();
        job.begin("Gathering hits", Some(tiles.len() as u64));
        job.install(|| {
            let digest = |tile| self.digest_tile(tile, job, &digest);
            let merge = |results: Vec<T>| results.into_iter().try_for_each(&mut merge);
            map_in_order(tiles.into_iter().map(Ok), 32 * rayon::current_num_threads(), digest, merge)
        })
    }

    /// The loci of each sequence, in genome order. A sequence with more than `limit` gets a fixed
    /// pseudo-random sample of about that many: at least one, and never more.
    pub fn loci(&self, limit: usize, job: &Job) -> Result<Ragged<Locus>> {
        let is_sampled = |hit: &Hit, locus: Locus| {
            let count = self.hit_count(hit.sequence as usize);
            let key = hash(hash(u64::from(locus.chromosome.0)) ^ hit.start);
            count <= limit as u64 || seeded(key).random_range(0..count) < limit as u64
        };
        let mut loci = vec![Vec::new(); self.sequences.len()];
        let sample = |window: Window| -> Vec<(u32, Locus)> {
            let located = window.hits.iter().map(|hit| (hit, hit.locus(window.chromosome)));
            located
                .filter(|&(hit, locus)| is_sampled(hit, locus))
                .map(|(hit, at)| (hit.sequence, at))
                .collect()
        };
        self.for_each_window(job, sample, |sampled| {
            sampled.into_iter().for_each(|(sequence, locus)| loci[sequence as usize].push(locus));
            Ok(())
        })?;
        for (sequence, own) in loci.iter_mut().enumerate() {
            if own.is_empty() {
                own.extend(self.get(sequence).map(|placed| placed.first));
            }
            own.sort_unstable();
            own.truncate(limit.max(1));
        }
        Ok(loci.into_iter().collect())
    }

    fn digest_tile<T>(&self, tile: usize, job: &Job, digest: impl Fn(Window) -> T) -> Result<Vec<T>> {
        let mut rescanned = Found::default();
        let found = match &self.source {
            Source::Kept(tiles) => &tiles[tile],
            Source::Tables(tables) => {
                tables.iter().for_each(|table| self.scan(table, tile).run(&mut rescanned));
                &rescanned
            }
        };
        let mut results = Vec::new();
        found.for_each_sorted_batch(tile_positions(tile), |hits, positions| {
            self.split_by_chromosome(hits, positions, |window| results.push(digest(window)));
            job.check()
        })?;
        job.advance(1)?;
        Ok(results)
    }

    /// Turns the starts of sorted `hits` from positions into coordinates.
    fn split_by_chromosome(
        &self,
        mut hits: &mut [Hit],
        positions: Range<u64>,
        mut visit: impl FnMut(Window),
    ) {
        while let Some(first) = hits.first() {
            let chromosome = self.reference.chromosome_at(first.start);
            let Range { start, end } = self.reference.extent(chromosome);
            let own;
            (own, hits) = hits.split_at_mut(hits.partition_point(|hit| hit.start < end));
            own.iter_mut().for_each(|hit| hit.start -= start);
            let starts = positions.start.max(start) - start..positions.end.min(end) - start;
            visit(Window { chromosome, starts, hits: own });
        }
    }
}
