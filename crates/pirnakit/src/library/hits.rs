//! The places of a pool's sequences, whether we found them or an aligner did.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::alignments::{Alignment, Alignments};
use crate::genome::{ChromosomeId, Locus, Reference};
use crate::search::{Hit, Placement, Window};
use crate::sequence::{Ragged, Sequences};
use crate::{Error, Job, Result};

/// The bases of a window of listed hits.
const WINDOW_BASES: u64 = 1 << 16;

/// A chromosome or scaffold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chromosome {
    /// Its name.
    pub name: String,
    /// Its length; where the input gives none, the end of its last read.
    pub length: u32,
}

/// All best hits of every sequence.
pub(crate) struct Hits<'a> {
    pub chromosomes: Vec<Chromosome>,
    source: Source<'a>,
}

enum Source<'a> {
    Found(Placement<'a>),
    /// The hits of each chromosome, and each sequence's number of hits and first locus.
    Listed(Vec<Vec<Hit>>, Vec<(u32, Option<Locus>)>),
}

impl<'a> Hits<'a> {
    /// Places `sequences` on `genome`.
    pub fn find(genome: &'a Reference, sequences: &'a Sequences, job: &Job) -> Result<Self> {
        let chromosomes =
            genome.names().iter().zip(genome.lengths()).map(|(name, length)| chromosome(name, length));
        let chromosomes = chromosomes.collect::<Result<_>>()?;
        Ok(Self { chromosomes, source: Source::Found(Placement::new(genome, sequences, job)?) })
    }

    /// Takes the `loci` of each of `sequences` as its hits.
    pub fn from_loci(names: &[String], loci: &Ragged<Locus>, sequences: &Sequences) -> Result<Self> {
        let list = loci.iter().zip(0..).flat_map(|(loci, row)| {
            loci.iter().map(move |locus| Alignment::default().at(row, sequences[row as usize].len(), locus))
        });
        Self::from_alignments(
            Alignments::new(names.to_vec(), vec![None; names.len()], list.collect()),
            sequences,
        )
    }

    /// Takes the alignments of each sequence that have the fewest mismatches.
    pub fn from_alignments(mut alignments: Alignments, sequences: &Sequences) -> Result<Self> {
        alignments.sort_undeclared_chromosomes();
        let Alignments { names, lengths, list } = alignments;
        let list = list.finish(Alignment::merge);
        // The fewest mismatches of each sequence, and how many of its alignments have more.
        let mut best = vec![(u8::MAX, 0); sequences.len()];
        list.iter().for_each(|a| best[a.row as usize].0 = best[a.row as usize].0.min(a.mismatches));
        list.iter().for_each(|a| best[a.row as usize].1 += u32::from(a.mismatches > best[a.row as usize].0));
        let mut hits = vec![Vec::new(); names.len()];
        let mut stated = vec![0; sequences.len()];
        for alignment in list.iter().filter(|a| a.mismatches == best[a.row as usize].0) {
            let Alignment { chromosome, start, row, strand, mismatches, stated_hits, .. } = *alignment;
            let length = sequences[row as usize].len() as u16;
            hits[chromosome.index()].push(Hit {
                start: start.into(),
                sequence: row,
                length,
                strand,
                mismatches,
            });
            stated[row as usize] = stated_hits.saturating_sub(best[row as usize].1).max(stated[row as usize]);
        }

        let listed: Vec<_> = names.into_iter().zip(lengths).zip(hits).collect();
        let (mut chromosomes, mut rows) = (Vec::new(), vec![(0, None); sequences.len()]);
        for (((name, length), hits), id) in listed.iter().zip((0..).map(ChromosomeId)) {
            let length = length.unwrap_or_else(|| hits.iter().map(Hit::end).max().unwrap_or(1));
            if hits.last().is_some_and(|hit| hit.start >= length) {
                return Err(Error::Data(format!(
                    "a read is aligned past the end of {name}, which has {length} bases"
                )));
            }
            chromosomes.push(chromosome(name, length)?);
            for hit in hits {
                let (count, first) = &mut rows[hit.sequence as usize];
                (*count, *first) = (*count + 1, first.or(Some(hit.locus(id))));
            }
        }
        rows.iter_mut().zip(stated).for_each(|((count, _), stated)| *count = stated.max(*count));
        Ok(Self {
            chromosomes,
            source: Source::Listed(listed.into_iter().map(|(_, hits)| hits).collect(), rows),
        })
    }

    /// The number of best hits of a sequence.
    #[inline]
    pub fn count(&self, row: usize) -> u64 {
        match &self.source {
            Source::Found(placement) => placement.hit_count(row),
            Source::Listed(_, rows) => rows[row].0.into(),
        }
    }

    /// The first hit of a sequence in genome order.
    pub fn first(&self, row: usize) -> Option<Locus> {
        match &self.source {
            Source::Found(placement) => placement.get(row).map(|placed| placed.first),
            Source::Listed(_, rows) => rows[row].1,
        }
    }

    /// Hands `receive` the hits that `keep` accepts, in genome order, from at most 64 kb at a time.
    /// Stretches that are not `wanted` may be left out.
    pub fn walk(
        &self,
        wanted: impl Fn(ChromosomeId, Range<u64>) -> bool,
        keep: impl Fn(&Hit) -> bool + Sync,
        mut receive: impl FnMut(ChromosomeId, Vec<Hit>) -> Result<()> + Send,
        job: &Job,
    ) -> Result<()> {
        let kept = |hits: &[Hit]| -> Vec<Hit> {
            let mut hits = hits.to_vec();
            hits.retain(&keep);
            hits
        };
        let mut pass_on = |(chromosome, hits): (ChromosomeId, Vec<Hit>)| {
            if hits.is_empty() { job.check() } else { receive(chromosome, hits) }
        };
        match &self.source {
            Source::Found(placement) => {
                let digest = |window: Window| (window.chromosome, kept(window.hits));
                placement.for_each_window_where(job, wanted, digest, pass_on)
            }
            Source::Listed(chromosomes, _) => {
                chromosomes.iter().zip((0..).map(ChromosomeId)).try_for_each(|(hits, id)| {
                    hits.chunk_by(|a, b| a.start / WINDOW_BASES == b.start / WINDOW_BASES)
                        .filter(|window| wanted(id, window[0].start..window[window.len() - 1].start + 1))
                        .try_for_each(|window| pass_on((id, kept(window))))
                })
            }
        }
    }
}

fn chromosome(name: &str, length: u64) -> Result<Chromosome> {
    let too_long =
        |_| Error::Data(format!("{name} is longer than 4.29 Gb, which no genome browser shows; split it"));
    Ok(Chromosome { name: name.to_owned(), length: length.try_into().map_err(too_long)? })
}
