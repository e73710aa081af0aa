//! Placing reads on a genome that has no index: the reads are indexed, and the genome streams past them.
//!
//! The hits are those of `bowtie -v 1 -a --best --strata`. Exact hits are sought first, and one mismatch
//! only for the reads that have none, so every hit found is a best hit.

mod found;
mod scan;
mod seed;
mod sieve;
mod table;
#[cfg(test)]
mod tests;
mod windows;

use std::ops::{Range, RangeInclusive};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use rayon::prelude::*;
pub use windows::{Hit, Window};

use self::found::Found;
use self::scan::Scan;
use self::table::Table;
use crate::genome::{Locus, Reference, Strand};
use crate::sequence::{AMBIGUOUS, Sequences, base_code, is_unambiguous};
use crate::{Error, Job, Result};

/// The lengths that are placed. A shorter sequence lies all over any genome by chance.
pub const PLACED_LENGTHS: RangeInclusive<usize> = 12..=1000;

/// Eight entries a sequence must fit a table's 32-bit offsets.
const MAX_SEQUENCES: usize = 500_000_000;
/// The unit of parallel work.
const TILE_BASES: u64 = if cfg!(test) { 1 << 10 } else { 1 << 16 };
/// Hits that take more memory than this are found again when they are asked for.
const KEPT_BYTES: usize = 256 << 20;

/// Where one sequence lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    /// The mismatches of each best hit: 0 or 1. An N in the sequence is one.
    pub mismatches: u8,
    /// The number of best hits, on both strands.
    pub hits: u64,
    /// The first of them in genome order.
    pub first: Locus,
}

/// The best hits of a list of sequences on a reference.
///
/// ```
/// use pirnakit::{Job, genome::Reference, internals::Placement, sequence::Sequences};
///
/// let genome = Reference::from_sequences([("chr1", &b"GGTGACCATTGACGATCAGTTAGCC"[..])]);
/// let reads: Sequences = ["TGACCATTGACGTTCAGTTA"].into_iter().collect();
/// let placed = Placement::new(&genome, &reads, &Job::new(None)?)?.get(0).unwrap();
/// assert_eq!((placed.first.start, placed.mismatches, placed.hits), (2, 1, 1));
/// # Ok::<(), pirnakit::Error>(())
/// ```
pub struct Placement<'a> {
    reference: &'a Reference,
    sequences: &'a Sequences,
    tallies: Vec<Tally>,
    source: Source,
}

/// Where [`Placement::for_each_window`] gets the hits.
enum Source {
    Kept(Vec<Found>),
    Tables(Vec<Table>),
}

/// A sum and a minimum, which no order of threads can change.
struct Tally {
    hits: AtomicU64,
    /// The position, then a bit for the minus strand, then one for the mismatch.
    first: AtomicU64,
}

impl<'a> Placement<'a> {
    /// Finds and counts the best hits of every sequence whose length is in [`PLACED_LENGTHS`].
    pub fn new(reference: &'a Reference, sequences: &'a Sequences, job: &Job) -> Result<Self> {
        if sequences.len() > MAX_SEQUENCES {
            return Err(Error::Data(format!(
                "cannot place more than {MAX_SEQUENCES} distinct sequences at once"
            )));
        }
        job.install(|| Self::search(reference, sequences, KEPT_BYTES, job))
    }

    /// Where a sequence lies, if anywhere.
    pub fn get(&self, sequence: usize) -> Option<Placed> {
        let (hits, first) = (self.hit_count(sequence), self.tallies[sequence].first.load(Relaxed));
        let strand = if first & 2 == 0 { Strand::Plus } else { Strand::Minus };
        let locus = || self.reference.locus(first >> 2, self.sequences[sequence].len(), strand);
        (hits > 0).then(|| Placed { mismatches: first as u8 & 1, hits, first: locus() })
    }

    /// The number of best hits of a sequence.
    #[inline]
    pub fn hit_count(&self, sequence: usize) -> u64 {
        self.tallies[sequence].hits.load(Relaxed)
    }

    fn search(
        reference: &'a Reference,
        sequences: &'a Sequences,
        kept_bytes: usize,
        job: &Job,
    ) -> Result<Self> {
        let tallies = sequences.iter().map(|_| Tally { hits: 0.into(), first: u64::MAX.into() }).collect();
        let mut placement = Self { reference, sequences, tallies, source: Source::Kept(Vec::new()) };
        let mut tiles = vec![Found::default(); placement.tile_count()];
        let (mut tables, bytes) = (Vec::new(), AtomicUsize::new(0));
        for (mismatches, step) in ["Placing reads", "Placing reads with a mismatch"].into_iter().enumerate() {
            let stratum = placement.index_unplaced(mismatches);
            job.begin(step, Some((stratum.len() * tiles.len()) as u64));
            for table in &stratum {
                tiles.par_iter_mut().enumerate().try_for_each(|(tile, kept)| {
                    let mut found = Found::default();
                    placement.scan(table, tile).run(&mut found);
                    placement.count(tile, &found);
                    if bytes.fetch_add(found.bytes(), Relaxed) + found.bytes() <= kept_bytes {
                        kept.append(&found);
                    }
                    job.advance(1)
                })?;
            }
            tables.extend(stratum);
        }
        let all_kept = bytes.into_inner() <= kept_bytes;
        placement.source = if all_kept { Source::Kept(tiles) } else { Source::Tables(tables) };
        Ok(placement)
    }

    /// Tables of the sequences that have no hit yet and could have one with `mismatches`.
    fn index_unplaced(&self, mismatches: usize) -> Vec<Table> {
        let unknown = |bases: &[u8]| bases.iter().filter(|&&base| base_code(base) == AMBIGUOUS).count();
        let is_open = |&index: &u32| {
            let bases = &self.sequences[index as usize];
            self.hit_count(index as usize) == 0
                && PLACED_LENGTHS.contains(&bases.len())
                && (is_unambiguous(bases) || unknown(bases) <= mismatches)
        };
        let open: Vec<u32> = (0..self.sequences.len() as u32).into_par_iter().filter(is_open).collect();
        let length = |index: &u32| self.sequences[*index as usize].len();
        let groups = seed::plan(open.iter().map(length), mismatches > 0, self.reference.total_length());
        let index = |(lengths, seed): (Range<usize>, _)| {
            let members: Vec<u32> =
                open.iter().copied().filter(|index| lengths.contains(&length(index))).collect();
            Table::new(self.sequences, &members, seed)
        };
        groups.into_par_iter().map(index).collect()
    }

    fn tile_count(&self) -> usize {
        self.reference.end().div_ceil(TILE_BASES) as usize
    }

    fn scan<'s>(&'s self, table: &'s Table, tile: usize) -> Scan<'s> {
        Scan { reference: self.reference, sequences: self.sequences, table, tile: tile_positions(tile) }
    }

    fn count(&self, tile: usize, found: &Found) {
        for (hits, copies) in found.tallies() {
            for hit in hits {
                let tally = &self.tallies[hit.sequence as usize];
                let position = tile_positions(tile).start + u64::from(hit.offset);
                let first =
                    position << 2 | u64::from(hit.strand == Strand::Minus) << 1 | u64::from(hit.mismatches);
                tally.hits.fetch_add(copies, Relaxed);
                if first < tally.first.load(Relaxed) {
                    tally.first.fetch_min(first, Relaxed);
                }
            }
        }
    }
}

fn tile_positions(tile: usize) -> Range<u64> {
    tile as u64 * TILE_BASES..(tile as u64 + 1) * TILE_BASES
}
