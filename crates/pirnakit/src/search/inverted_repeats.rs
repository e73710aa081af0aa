//! Inverted repeats: two stretches of a chromosome, each the reverse complement of the other.
//!
//! Arms are found from a shared word and grown without gaps, so an insertion splits a repeat in two.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Filter;
use crate::genome::{ChromosomeId, NameLookup, Reference};
use crate::runtime::simd::set_bits;
use crate::sequence::packed::{WORD_BASES, differences, first_bases, hash, opposite_strand};

const SEED_BASES: u64 = 16;
/// A word with more partners than this belongs to a satellite.
const MAX_PARTNERS: usize = 64;
/// A pair of bases scores 1 and a mismatch costs 2. Arms stop growing once they have lost `MAX_LOSS`.
const MISMATCH_COST: i64 = 2;
const MAX_LOSS: i64 = 20;
/// Fifty perfect pairs, or a hundred at 83% identity: far past what chance gives in any genome.
const LEAST_SCORE: i64 = 50;
/// How far outside and inside a cluster's ends the arms that bracket it may lie.
const OUTSIDE_BASES: u64 = 10_000;
const INSIDE_BASES: u64 = 1_000;

/// Two arms of equal length on one chromosome, 0-based and half-open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InvertedRepeat {
    /// The arm at the lower position.
    pub left: Range<u64>,
    /// Its reverse complement.
    pub right: Range<u64>,
    /// The share of bases that pair.
    pub identity: f64,
}

impl InvertedRepeat {
    /// The length of each arm.
    pub fn arm_length(&self) -> u64 {
        self.left.end - self.left.start
    }
}

/// For each of `spans`, the longest inverted repeat with an arm at each end: within 10 kb outside it
/// or 1 kb inside. Betel et al. 2007 found such repeats around a quarter of mouse piRNA clusters.
pub fn bracketing_repeats(genome: &Reference, spans: &[(&str, Range<u64>)]) -> Vec<Option<InvertedRepeat>> {
    let names = NameLookup::new(genome);
    let bracket = |(name, Range { start, end }): &(&str, Range<u64>)| {
        let inside = INSIDE_BASES.min(end.saturating_sub(*start) / 4);
        let lefts = start.saturating_sub(OUTSIDE_BASES)..start + inside;
        let rights = end - inside..end + OUTSIDE_BASES;
        let repeats = inverted_repeats(genome, names.find(name)?, lefts, rights, u64::MAX);
        repeats.into_iter().max_by_key(InvertedRepeat::arm_length)
    };
    spans.par_iter().map(bracket).collect()
}

/// The repeats whose left arm reaches into `lefts` and whose right arm into `rights`, at most `reach` apart.
pub(crate) fn inverted_repeats(
    genome: &Reference,
    chromosome: ChromosomeId,
    lefts: Range<u64>,
    rights: Range<u64>,
    reach: u64,
) -> Vec<InvertedRepeat> {
    let Range { start: origin, end } = genome.extent(chromosome);
    let positions = |range: Range<u64>| (origin + range.start).min(end)..(origin + range.end).min(end);
    let [mut lefts, mut partners] = [lefts, rights].map(|range| seeds(genome, positions(range)));
    partners.iter_mut().for_each(|(word, _)| *word = opposite_seed(*word));
    keep_shared(&mut lefts, &partners);
    lefts.retain(|&(word, _)| !is_simple_repeat(word));
    keep_shared(&mut partners, &lefts);
    partners.sort_unstable();
    // Paired positions have the same sum all along a repeat; this holds how far each sum has been tried.
    let mut tried: HashMap<u64, u64> = HashMap::default();
    let mut repeats = Vec::new();
    for (word, left) in lefts {
        let later = &partners[partners.partition_point(|&partner| partner < (word, left + SEED_BASES))..];
        let near = later.iter().take_while(|&&(other, right)| other == word && right - left <= reach);
        if near.clone().nth(MAX_PARTNERS).is_some() {
            continue;
        }
        for &(_, right) in near {
            let tried_until = tried.entry(left + right).or_default();
            if left >= *tried_until {
                let (repeat, score) = grow(genome, left, right);
                *tried_until = repeat.left.end;
                let local = |arm: Range<u64>| arm.start - origin..arm.end - origin;
                let repeat =
                    InvertedRepeat { left: local(repeat.left), right: local(repeat.right), ..repeat };
                repeats.extend((score >= LEAST_SCORE).then_some(repeat));
            }
        }
    }
    repeats
}

#[inline]
fn opposite_seed(word: u32) -> u32 {
    opposite_strand(word.into(), SEED_BASES as usize) as u32
}

/// A quarter of the words that begin in `positions`, chosen alike on both strands.
fn seeds(genome: &Reference, positions: Range<u64>) -> Vec<(u32, u64)> {
    const AT_ONCE: u64 = 16;
    let mut seeds = Vec::new();
    for contig in genome.contigs_in(positions.clone()) {
        let end = positions.end.min(contig.end + 1 - SEED_BASES);
        for first in (contig.start.max(positions.start)..end).step_by(AT_ONCE as usize) {
            let bases = genome.word(first);
            let (opposite, mut chosen) = (opposite_strand(bases, WORD_BASES), 0);
            for at in 0..AT_ONCE {
                let word = ((bases >> (2 * at)) as u32).min((opposite >> (32 - 2 * at)) as u32);
                chosen |= u64::from(hash(word.into()) >> 62 == 0) << at;
            }
            chosen &= (1 << (end - first).min(AT_ONCE)) - 1;
            seeds.extend(set_bits(chosen).map(|at| ((bases >> (2 * at)) as u32, first + at as u64)));
        }
    }
    seeds
}

/// Drops nearly all `seeds` whose word is not among the `others`.
fn keep_shared(seeds: &mut Vec<(u32, u64)>, others: &[(u32, u64)]) {
    let filter = Filter::of(others.iter().map(|&(word, _)| word.into()));
    seeds.retain(|&(word, _)| filter.may_hold(word.into()));
}

/// The same on both strands.
fn is_simple_repeat(word: u32) -> bool {
    let breaks = |period: usize| {
        differences(word.into(), u64::from(word) >> (2 * period)) & first_bases(SEED_BASES as usize - period)
    };
    (1..=6).any(|period| breaks(period).count_ones() <= 2)
}

/// The best-scoring arms around the seeds at `left` and `right`, and their score.
fn grow(genome: &Reference, left: u64, right: u64) -> (InvertedRepeat, i64) {
    let [left_contig, right_contig] = [left, right].map(|at| &genome.contigs_in(at..at + 1)[0]);
    let (left_end, right_end) = (left + SEED_BASES, right + SEED_BASES);
    let pairs = |one: u64, other: u64| (genome.word(one) ^ genome.word(other)) & 3 == 3;
    let room_outside = (left - left_contig.start).min(right_contig.end - right_end);
    let room_inside =
        (left_contig.end - left_end).min(right - right_contig.start).min((right - left_end) / 2);
    let (outer, outer_score) =
        best_run((0..room_outside).map(|step| pairs(left - 1 - step, right_end + step)));
    let (inner, inner_score) =
        best_run((0..room_inside).map(|step| pairs(left_end + step, right - 1 - step)));
    let (length, score) =
        ((outer + SEED_BASES + inner) as i64, outer_score + SEED_BASES as i64 + inner_score);
    let identity = 1.0 - ((length - score) / (1 + MISMATCH_COST)) as f64 / length as f64;
    let repeat = InvertedRepeat {
        left: left - outer..left_end + inner,
        right: right - inner..right_end + outer,
        identity,
    };
    (repeat, score)
}

/// The length and score of the best-scoring start of `pairs`.
fn best_run(pairs: impl Iterator<Item = bool>) -> (u64, i64) {
    let (mut score, mut best) = (0, (0, 0));
    for (length, is_paired) in (1..).zip(pairs) {
        score += if is_paired { 1 } else { -MISMATCH_COST };
        if score > best.1 {
            best = (length, score);
        } else if score < best.1 - MAX_LOSS {
            break;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::runtime::seeded;
    use crate::sequence::{random_sequence, reverse_complement};

    fn genome(bases: &[u8]) -> Reference {
        Reference::from_sequences([("other", &b"ACGTN"[..]), ("chr1", bases)])
    }

    #[test]
    fn planted_arms_are_found_with_their_identity() {
        let mut random = seeded(1);
        for _ in 0..30 {
            let mut bases = random_sequence(30_000, &mut random);
            let (left, right) = (random.random_range(0..9_000), random.random_range(20_000..29_000));
            let length = random.random_range(200..900);
            let mut arm = reverse_complement(&bases[left..][..length]);
            arm.iter_mut()
                .skip(12)
                .step_by(40)
                .for_each(|base| *base = if *base == b'A' { b'C' } else { b'A' });
            bases[right..][..length].copy_from_slice(&arm);
            let found = bracketing_repeats(&genome(&bases), &[("1", 10_000..20_000)]).remove(0).unwrap();
            assert!(
                found.left.start.abs_diff(left as u64) < 20
                    && found.arm_length().abs_diff(length as u64) < 30
            );
            let [one, other] =
                [&found.left, &found.right].map(|arm| &bases[arm.start as usize..arm.end as usize]);
            let paired = one.iter().zip(reverse_complement(other)).filter(|&(&a, b)| a == b).count();
            assert!((found.identity - paired as f64 / one.len() as f64).abs() < 1e-9);
        }
    }

    #[test]
    fn direct_repeats_simple_repeats_gaps_and_arms_on_one_side_do_not_bracket() {
        let mut bases = random_sequence(30_000, &mut seeded(1));
        bases.copy_within(1_000..1_500, 25_000);
        let arm = reverse_complement(&bases[2_000..2_500]);
        bases[6_000..6_500].copy_from_slice(&arm);
        for (at, unit) in [(3_000, "AT"), (22_000, "AT"), (4_000, "NN"), (23_000, "TT"), (5_000, "AA")] {
            bases[at..][..400].copy_from_slice(unit.repeat(200).as_bytes());
        }
        let spans =
            [("chr1", 10_000..20_000), ("chr9", 0..9), ("chr1", 90_000..99_000), ("chr1", 3_000..5_000)];
        let found = bracketing_repeats(&genome(&bases), &spans);
        assert_eq!(found.iter().map(Option::is_some).collect::<Vec<_>>(), [false, false, false, true]);
    }
}
