//! Streaming one tile of the genome past a table of reads.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::found::{Found, TileHit};
use super::sieve::{BLOCK, Sieve};
use super::table::{Entry, Table};
use crate::genome::{Reference, Strand};
use crate::runtime::simd::{self, set_bits};
use crate::search::oriented::Oriented;
use crate::sequence::Sequences;
use crate::sequence::packed::{WORD_BASES, first_bases};

/// A bucket this large is tested once for all positions of a tile that have the same bases.
const CROWDED: usize = 48;

/// A genome position whose seed passed the filter.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    frame: u64,
    frame_start: u64,
    contig: &'a Range<u64>,
    bucket: &'a [Entry],
}

/// One table against one tile.
pub(super) struct Scan<'a> {
    pub reference: &'a Reference,
    pub sequences: &'a Sequences,
    pub table: &'a Table,
    pub tile: Range<u64>,
}

impl<'a> Scan<'a> {
    /// Adds the hits that start in the tile to `found`.
    pub fn run(&self, found: &mut Found) {
        dispatch!(simd::level(), simd => scan(simd, self, found));
    }

    /// Adds the hits of the candidate's bucket to `hits`.
    #[inline(always)]
    fn verify(&self, candidate: &Candidate, hits: &mut Vec<TileHit>) {
        let starts = self.tile.start.max(candidate.contig.start)..self.tile.end;
        let mismatches = u8::from(self.table.seed.shifts > 1);
        for entries in candidate.bucket.chunks(64) {
            // Within a repeat family a branch on each entry would be unpredictable.
            let mut fitting = 0;
            for (at, entry) in entries.iter().enumerate() {
                fitting |= u64::from(entry.fits(candidate.frame, self.table.tolerated)) << at;
            }
            for entry in set_bits(fitting).map(|at| entries[at]) {
                let (start, length) = (candidate.frame_start + entry.lead() as u64, entry.length());
                if starts.contains(&start)
                    && start + u64::from(length) <= candidate.contig.end
                    && (!entry.is_partial() || self.whole_read_fits(entry, start))
                {
                    let (offset, sequence) = ((start - self.tile.start) as u32, entry.sequence);
                    hits.push(TileHit { offset, sequence, length, strand: entry.strand(), mismatches });
                }
            }
        }
    }

    #[inline]
    fn whole_read_fits(&self, entry: Entry, start: u64) -> bool {
        let (seed, reversed) = (self.table.seed, entry.strand() == Strand::Minus);
        let read = Oriented { sequence: &self.sequences[entry.sequence as usize], reversed };
        let mut mismatches = read.mismatches(self.reference, start);
        let Some(first) = mismatches.next() else { return true };
        seed.shifts > 1
            && seed.shift_skipping(first) == seed.reach_back() - entry.lead()
            && mismatches.next().is_none()
    }

    /// Verifies candidates that share a frame, once for each distinct stretch that their reads can cover.
    #[inline(always)]
    fn verify_alike(&self, alike: &mut [Candidate], found: &mut Found) {
        if let [only] = alike {
            return self.verify(only, &mut found.single);
        }
        let reach = alike[0].bucket.iter().map(|entry| entry.lead() + usize::from(entry.length())).max();
        let reach = reach.unwrap_or(0);
        // Two candidates have the same hits if their edges cut the same reads and their bases agree.
        let context = |candidate: &Candidate| {
            let start = candidate.frame_start;
            let before = self.tile.start.max(candidate.contig.start).saturating_sub(start);
            let past = (start + self.table.seed.shifts as u64).saturating_sub(self.tile.end);
            let room = reach.min((candidate.contig.end - start) as usize);
            let beyond_frame = (WORD_BASES..room).step_by(WORD_BASES);
            let words =
                beyond_frame.map(move |at| self.reference.word(start + at as u64) & first_bases(room - at));
            [before, past, room as u64].into_iter().chain(words)
        };
        alike.sort_by(|one, other| context(one).cmp(context(other)));
        for copies in alike.chunk_by(|one, other| context(one).eq(context(other))) {
            let first_hit = found.single.len();
            self.verify(&copies[0], &mut found.single);
            let distances = copies.iter().map(|copy| (copy.frame_start - copies[0].frame_start) as u32);
            found.repeat(first_hit, &distances.collect::<Vec<_>>());
        }
    }
}

#[simd]
fn scan<S: Simd>(simd: S, scan: &Scan, found: &mut Found) {
    let Scan { reference, table, ref tile, .. } = *scan;
    let reach_back = table.seed.reach_back() as u64;
    let (mut sieve, mut buckets, mut crowded) =
        (Sieve::new(&table.filter, table.seed), Vec::new(), Vec::new());
    for contig in reference.contigs_in(tile.clone()) {
        let end = (tile.end + reach_back).min((contig.end + 1).saturating_sub(table.seed.span as u64));
        for start in (tile.start.max(contig.start)..end).step_by(BLOCK) {
            let passed = sieve.pass(simd, reference, start, BLOCK.min((end - start) as usize));
            buckets.clear();
            for &offset in passed {
                let frame_start = start + u64::from(offset) - reach_back;
                let frame = reference.word(frame_start);
                buckets.push((table.bucket(frame), frame, frame_start));
            }
            for buckets in buckets.chunks(64) {
                let mut likely = 0;
                for (bucket, frame, _) in buckets.iter().rev() {
                    likely = 2 * likely + u64::from(table.may_fit(simd, bucket, *frame));
                }
                for at in set_bits(likely) {
                    let (ref bucket, frame, frame_start) = buckets[at];
                    let candidate = Candidate { frame, frame_start, contig, bucket: table.entries(bucket) };
                    if candidate.bucket.len() < CROWDED {
                        scan.verify(&candidate, &mut found.single);
                    } else {
                        crowded.push(candidate);
                    }
                }
            }
        }
    }
    crowded.sort_unstable_by_key(|candidate| (candidate.frame, candidate.frame_start));
    for alike in crowded.chunk_by_mut(|one, other| one.frame == other.frame) {
        scan.verify_alike(alike, found);
    }
}
