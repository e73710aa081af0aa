//! Searching a small reference, such as transposon consensus sequences, with several mismatches.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u64x8};
use fearless_simd_macros::simd;

use crate::genome::{Locus, Reference, Strand};
use crate::runtime::simd::{self, set_bits};
use crate::search::oriented::Oriented;
use crate::sequence::Ragged;
use crate::sequence::packed::{LOW_BITS, WORD_BASES, first_bases};
use crate::{Error, Result};

/// The most mismatches that a search allows.
pub const MAX_MISMATCHES: u8 = 3;

/// Several times the largest repeat libraries; the index takes 12 bytes a base.
const MAX_BASES: u64 = 200_000_000;
/// The bases kept on each side of an indexed word.
const FLANK: usize = WORD_BASES / 2;
/// The places tested at once.
const LANES: usize = 16;

/// An ungapped match of a whole sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    /// Where it lies. On a consensus, the plus strand is sense.
    pub locus: Locus,
    /// The bases that differ. An N in the sequence is one.
    pub mismatches: u8,
}

/// Every short word of a reference, with the bases around it.
pub struct ConsensusIndex {
    reference: Reference,
    word_length: usize,
    word_starts: Vec<u32>,
    positions: Vec<u32>,
    /// For each of `positions`, the bases before the word and then those after it.
    flanks: Vec<u64>,
    /// For each number of mismatches, every way to change that many bases of a word, as bits to flip.
    changes: Ragged<u64>,
}

impl ConsensusIndex {
    /// Indexes `reference`.
    pub fn new(reference: &Reference) -> Result<Self> {
        if reference.total_length() > MAX_BASES {
            return Err(Error::Data(format!(
                "the transposon sequences hold more than {} million bases; \
                 give one consensus for each family, not every copy",
                MAX_BASES / 1_000_000
            )));
        }
        // Longer words mean more look-ups of their variants; shorter ones, more places to test.
        let word_length = (reference.end().ilog2() as usize / 2).saturating_sub(1).clamp(6, 10);
        let word = |position| (reference.word(position) & first_bases(word_length)) as usize;
        let contigs = reference.contigs_in(0..reference.end()).iter();
        let places = contigs.flat_map(|contig| contig.start..contig.end + 1 - word_length as u64);
        let mut word_starts = vec![0; (1 << (2 * word_length)) + 1];
        places.clone().for_each(|position| word_starts[word(position)] += 1);
        let mut total = 0;
        for size in &mut word_starts {
            total += *size;
            *size = total;
        }
        let (mut positions, mut flanks) = (vec![0; total as usize], vec![0; total as usize + LANES]);
        for position in places {
            let slot = &mut word_starts[word(position)];
            *slot -= 1;
            let before = reference.word(position - FLANK as u64) & first_bases(FLANK);
            flanks[*slot as usize] = before | reference.word(position + word_length as u64) << (2 * FLANK);
            positions[*slot as usize] = position as u32;
        }
        let reference = reference.clone();
        Ok(Self { reference, word_length, word_starts, positions, flanks, changes: changes(word_length) })
    }

    #[inline(always)]
    fn slots(&self, word: u64) -> Range<usize> {
        self.word_starts[word as usize] as usize..self.word_starts[word as usize + 1] as usize
    }

    /// Replaces `matches` with those of `sequence` that have the fewest mismatches, on both strands and
    /// in the order of their loci. It allows `max_mismatches`, or [`MAX_MISMATCHES`] if that is lower.
    pub fn best_matches(&self, sequence: &[u8], max_mismatches: u8, matches: &mut Vec<Match>) {
        matches.clear();
        if !super::PLACED_LENGTHS.contains(&sequence.len()) {
            return;
        }
        let mut search = Search { index: self, limit: max_mismatches.min(MAX_MISMATCHES), matches };
        dispatch!(simd::level(), simd => try_rounds(simd, &mut search, sequence));
        matches.sort_unstable();
        matches.dedup();
    }

    /// The offsets from the 5′ end of `sequence` at which it differs from its match, ascending.
    pub fn mismatch_offsets(&self, sequence: &[u8], found: &Match) -> Vec<usize> {
        let position = self.reference.extent(found.locus.chromosome).start + found.locus.start;
        let reversed = found.locus.strand == Strand::Minus;
        let offsets = Oriented { sequence, reversed }.mismatches(&self.reference, position);
        let mut offsets: Vec<_> =
            offsets.map(|at| if reversed { sequence.len() - 1 - at } else { at }).collect();
        offsets.sort_unstable();
        offsets
    }
}

fn changes(word_length: usize) -> Ragged<u64> {
    // Each further change lies above the earlier ones, so that none is made twice.
    let one_more = |&change: &u64| {
        let above = change.checked_ilog2().map_or(0, |bit| bit as usize / 2 + 1)..word_length;
        above.flat_map(move |at| (1..4).map(move |flip| change | flip << (2 * at)))
    };
    let all = std::iter::successors(Some(vec![0]), |fewer| Some(fewer.iter().flat_map(one_more).collect()));
    all.take(usize::from(MAX_MISMATCHES) + 1).collect()
}

/// One piece of a sequence, laid out like the index.
struct Probe<'a> {
    read: Oriented<'a>,
    offset: usize,
    word: u64,
    flanks: u64,
    /// The bases of `flanks` that the sequence reaches.
    covered: u64,
}

impl<'a> Probe<'a> {
    #[inline(always)]
    fn new(read: Oriented<'a>, piece: usize, word_length: usize) -> Self {
        let offset = piece * word_length;
        let (before, after) = (offset.min(FLANK), (read.sequence.len() - offset - word_length).min(FLANK));
        let (left, right) = (read.word(offset - before).0 & first_bases(before), read.word(offset).0);
        Self {
            read,
            offset,
            word: right & first_bases(word_length),
            flanks: left << (2 * (FLANK - before)) | right >> (2 * word_length) << (2 * FLANK),
            covered: first_bases(before + after) << (2 * (FLANK - before)),
        }
    }
}

struct Search<'a> {
    index: &'a ConsensusIndex,
    /// The mismatches of the best matches so far, or the most allowed.
    limit: u8,
    matches: &'a mut Vec<Match>,
}

/// The sequence is cut into pieces. Round r tries piece r % pieces with r / pieces mismatches; a match
/// that has escaped the rounds up to r has more than r mismatches in all.
#[simd]
fn try_rounds<S: Simd>(simd: S, search: &mut Search, sequence: &[u8]) {
    let index = search.index;
    let pieces = sequence.len() / index.word_length;
    let mut round = 0;
    while round <= usize::from(search.limit) {
        for reversed in [false, true] {
            let probe = Probe::new(Oriented { sequence, reversed }, round % pieces, index.word_length);
            let changes = &index.changes[round / pieces];
            // Reading each word's first place without a branch on it fetches them all side by side.
            let heads = changes.iter().map(|change| index.flanks[index.slots(probe.word ^ change).start]);
            std::hint::black_box(heads.fold(0, |any, flanks| any | flanks));
            for change in changes {
                search.try_slots(simd, &probe, index.slots(probe.word ^ change), (round / pieces) as u32);
            }
        }
        round += 1;
    }
}

impl Search<'_> {
    /// Tries the places of a word that differs from the probe's in `spent` bases.
    #[inline(always)]
    fn try_slots<S: Simd>(&mut self, simd: S, probe: &Probe, slots: Range<usize>, spent: u32) {
        for first in slots.clone().step_by(LANES) {
            let mut fitting = 0;
            for part in (0..LANES).step_by(8) {
                let bits = u64x8::from_slice(simd, &self.index.flanks[first + part..][..8]) ^ probe.flanks;
                let mut differing = (bits | bits >> 1) & (probe.covered & LOW_BITS);
                // Clearing one difference for each mismatch to spare must leave none.
                for _ in spent..u32::from(self.limit) {
                    differing &= differing - 1;
                }
                fitting |= differing.simd_eq(0).to_bitmask() << part;
            }
            for lane in set_bits(fitting & ((1 << LANES.min(slots.end - first)) - 1)) {
                let position = u64::from(self.index.positions[first + lane]);
                self.try_place(probe.read, position.saturating_sub(probe.offset as u64));
            }
        }
    }

    fn try_place(&mut self, read: Oriented, start: u64) {
        let (reference, length) = (&self.index.reference, read.sequence.len());
        if !matches!(reference.contigs_in(start..start + 1), [contig] if start + length as u64 <= contig.end)
        {
            return;
        }
        let mismatches = read.mismatches(reference, start).take(usize::from(self.limit) + 1).count() as u8;
        if mismatches < self.limit {
            self.limit = mismatches;
            self.matches.clear();
        }
        if mismatches == self.limit {
            let strand = if read.reversed { Strand::Minus } else { Strand::Plus };
            self.matches.push(Match { locus: reference.locus(start, length, strand), mismatches });
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::runtime::seeded;
    use crate::search::testing::{best_hits_plainly, draw_read, pack, scaffolds};

    #[test]
    fn matches_equal_those_of_a_plain_search() {
        let mut random = seeded(1);
        let scaffolds = scaffolds(20, &mut random);
        let (reference, joined) = (pack(&scaffolds), scaffolds.concat());
        let (index, mut matches) = (ConsensusIndex::new(&reference).unwrap(), Vec::new());
        for _ in 0..1500 {
            let read = draw_read(&joined, random.random_range(12..50), 5, &mut random);
            let limit = random.random_range(0..=MAX_MISMATCHES);
            index.best_matches(&read, limit, &mut matches);
            let (mismatches, loci) = best_hits_plainly(&scaffolds, &read, limit).unwrap_or_default();
            assert_eq!(
                matches,
                loci.into_iter().map(|locus| Match { locus, mismatches }).collect::<Vec<_>>()
            );
            for found in matches.iter().take(2) {
                let bases = reference.fetch(&found.locus).unwrap();
                let differing: Vec<usize> = (0..read.len()).filter(|&at| read[at] != bases[at]).collect();
                assert_eq!(index.mismatch_offsets(&read, found), differing);
            }
        }
    }
}
