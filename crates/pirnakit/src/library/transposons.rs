//! Reads on transposon consensus sequences.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Pool;
use super::signature::{Ends, Signature, rounded};
use crate::genome::{Reference, Strand};
use crate::search::{ConsensusIndex, Hit};
use crate::{Job, Result};

/// The sizes of siRNAs.
pub(crate) const SIRNA_SIZES: RangeInclusive<usize> = 21..=22;
/// A shorter read matches some transposon by chance too often.
const SHORTEST_MATCHED: usize = 21;
const ROWS_PER_TASK: usize = 1 << 12;

/// Reads along a consensus and against it, each of a read's n best matches weighted 1/n.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StrandCounts {
    /// Reads with the transposon's own sequence.
    pub sense: f64,
    /// Reads that pair with it, and so can silence it.
    pub antisense: f64,
}

impl StrandCounts {
    fn add(&mut self, strand: Strand, reads: f64) {
        *(if strand == Strand::Plus { &mut self.sense } else { &mut self.antisense }) += reads;
    }

    fn rounded(self) -> Self {
        Self { sense: rounded(self.sense, 2), antisense: rounded(self.antisense, 2) }
    }
}

/// One transposon family, over all samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Family {
    /// Its name in the user's file.
    pub name: String,
    /// The bases of its consensus.
    pub length: u64,
    /// The reads of piRNA size.
    pub pirna: StrandCounts,
    /// The reads of 21 or 22 nt.
    pub sirna: StrandCounts,
    /// The z of ping-pong among the reads of piRNA size.
    pub ping_pong_z: Option<f64>,
}

/// The best matches of a pool's sequences.
pub(crate) struct Matches {
    /// For each sequence: its number of matches, and the family and strand of the first.
    by_row: Vec<(u32, u32, Strand)>,
    by_family: Vec<Vec<Hit>>,
}

/// One family's counts: of piRNA and of siRNA size, for each sample.
pub(crate) type SampleCounts = Vec<[StrandCounts; 2]>;

impl Matches {
    /// Matches the sequences of the rows that are `wanted`.
    pub fn find(
        transposons: &Reference,
        pool: &Pool,
        wanted: &[bool],
        mismatches: u8,
        job: &Job,
    ) -> Result<Self> {
        let index = ConsensusIndex::new(transposons)?;
        job.begin("Matching transposons", Some(pool.len() as u64));
        let match_rows = |first: usize| {
            let (rows, mut matches, mut hits) =
                (first..pool.len().min(first + ROWS_PER_TASK), Vec::new(), Vec::new());
            for row in
                rows.clone().filter(|&row| wanted[row] && pool.sequences[row].len() >= SHORTEST_MATCHED)
            {
                index.best_matches(&pool.sequences[row], mismatches, &mut matches);
                hits.extend(matches.iter().map(|found| {
                    let (start, strand, length) =
                        (found.locus.start, found.locus.strand, pool.sequences[row].len() as u16);
                    (
                        found.locus.chromosome,
                        Hit { start, sequence: row as u32, length, strand, mismatches: found.mismatches },
                    )
                }));
            }
            job.advance(rows.len() as u64).map(|()| hits)
        };
        let found: Vec<_> =
            (0..pool.len()).into_par_iter().step_by(ROWS_PER_TASK).map(match_rows).collect::<Result<_>>()?;
        let mut by_row = vec![(0, 0, Strand::Plus); pool.len()];
        let mut by_family = vec![Vec::new(); transposons.names().len()];
        for (family, hit) in found.into_iter().flatten() {
            let row = &mut by_row[hit.sequence as usize];
            *row = if row.0 == 0 { (1, family.0, hit.strand) } else { (row.0 + 1, row.1, row.2) };
            by_family[family.index()].push(hit);
        }
        by_family.par_iter_mut().for_each(|hits| hits.sort_unstable());
        Ok(Self { by_row, by_family })
    }

    /// The family and strand of a sequence's first best match.
    pub fn first(&self, row: usize) -> Option<(usize, Strand)> {
        let (matches, family, strand) = self.by_row[row];
        (matches > 0).then_some((family as usize, strand))
    }

    /// Each family's totals and its counts by sample.
    pub fn families(
        &self,
        transposons: &Reference,
        pool: &Pool,
        sizes: &RangeInclusive<usize>,
    ) -> Vec<(Family, SampleCounts)> {
        let lengths: Vec<u64> = transposons.lengths().collect();
        let describe = |(family, hits): (usize, &Vec<Hit>)| {
            let (mut total, mut ends) = ([StrandCounts::default(); 2], Ends::default());
            let mut samples = vec![total; pool.samples.len()];
            for hit in hits {
                let Some(size) =
                    [sizes, &SIRNA_SIZES].iter().position(|sizes| sizes.contains(&hit.length.into()))
                else {
                    continue;
                };
                let (row, matches) = (hit.sequence as usize, f64::from(self.by_row[hit.sequence as usize].0));
                total[size].add(hit.strand, pool.totals[row] as f64 / matches);
                for entry in pool.entries(row) {
                    samples[entry.sample as usize][size].add(hit.strand, f64::from(entry.reads) / matches);
                }
                if size == 0 {
                    ends.add(hit, pool.totals[row] as f64 / matches);
                }
            }
            let Signature { z: ping_pong_z, .. } = ends.ping_pong(&(0..u64::MAX)).as_ping_pong();
            let ([pirna, sirna], name) =
                (total.map(StrandCounts::rounded), transposons.names()[family].clone());
            (Family { name, length: lengths[family], pirna, sirna, ping_pong_z }, samples)
        };
        self.by_family.par_iter().enumerate().map(describe).collect()
    }
}
