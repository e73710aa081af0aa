//! The bias of piRNAs for U at their first base and A at their tenth, and the sizes that show it.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::signature::rounded;
use crate::sequence::base_code;

/// The sizes taken where the data shows none.
pub(crate) const USUAL_SIZES: RangeInclusive<usize> = 24..=32;
/// piRNAs peak here in every animal but nematodes. Shorter miRNAs and siRNAs also begin with U.
const PEAK_SIZES: RangeInclusive<usize> = 25..=32;
const WIDEST_SIZES: RangeInclusive<usize> = 23..=35;
const MIRNA_SIZES: RangeInclusive<usize> = 20..=23;
/// The share of sequences that weigh in full; the most abundant rest weigh as much as the top of these.
const UNCAPPED_SHARE: f64 = 0.95;
/// The bases after the first that give a read's own composition.
const BODY: RangeInclusive<usize> = 1..=8;

/// The count above which a sequence weighs no more. Counting each sequence once would flatten the bias
/// of a deep library, and counting every read would let one RNA decide.
pub(crate) fn count_cap(counts: impl Iterator<Item = u64>) -> u64 {
    let mut counts: Vec<u64> = counts.collect();
    let rank = (counts.len().saturating_sub(1) as f64 * UNCAPPED_SHARE) as usize;
    if counts.is_empty() { 1 } else { *counts.select_nth_unstable(rank).1 }
}

/// Weighted sums over reads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bias {
    pub weight: f64,
    squared_weights: f64,
    first_u: f64,
    tenth_a: f64,
    either: f64,
    body_u: f64,
    body_a: f64,
}

impl Bias {
    /// The bias of `reads`, each a sequence and its count.
    pub fn of<'a>(reads: impl Iterator<Item = &'a (&'a [u8], u64)> + Clone) -> Self {
        let cap = count_cap(reads.clone().map(|read| read.1));
        let mut bias = Self::default();
        reads.for_each(|&(bases, count)| bias.add(bases, count.min(cap) as f64));
        bias
    }

    #[inline]
    pub fn add(&mut self, bases: &[u8], weight: f64) {
        let Some(bases) = bases.first_chunk::<10>() else { return };
        let (first_u, tenth_a) = (bases[0] == b'T', bases[9] == b'A');
        // A bit for each byte that equals the base; compared one by one they would take several times as long.
        let body = u64::from_le_bytes(std::array::from_fn(|at| bases[BODY][at]));
        let share = |base: u8| {
            const ONES: u64 = 0x0101_0101_0101_0101;
            let differing = (((body ^ (ONES * u64::from(base))) + 0x7f * ONES) >> 7) & ONES;
            f64::from(8 - (differing.wrapping_mul(ONES) >> 56) as u8) / 8.0
        };
        self.weight += weight;
        self.squared_weights += weight * weight;
        self.first_u += weight * f64::from(first_u);
        self.tenth_a += weight * f64::from(tenth_a);
        self.either += weight * f64::from(first_u | tenth_a);
        self.body_u += weight * share(b'T');
        self.body_a += weight * share(b'A');
    }

    fn share(&self, sum: f64) -> f64 {
        if self.weight > 0.0 { sum / self.weight } else { 0.0 }
    }

    /// The share of reads that begin with U, against their share of U elsewhere.
    pub fn first_u(&self) -> Excess {
        self.excess(self.first_u, self.share(self.body_u))
    }

    pub fn tenth_a(&self) -> Excess {
        self.excess(self.tenth_a, self.share(self.body_a))
    }

    pub fn first_u_or_tenth_a(&self) -> Excess {
        self.excess(self.either, 1.0 - (1.0 - self.share(self.body_u)) * (1.0 - self.share(self.body_a)))
    }

    fn excess(&self, sum: f64, expected: f64) -> Excess {
        // Kish's effective number of sequences.
        let sequences = self.weight * self.weight / self.squared_weights.max(f64::MIN_POSITIVE);
        let z = (self.share(sum) - expected) * (sequences / (expected * (1.0 - expected)).max(0.01)).sqrt();
        Excess { share: rounded(self.share(sum), 4), expected: rounded(expected, 4), z: rounded(z, 2) }
    }
}

/// How often reads have a base at a position, against how often their composition would put it there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excess {
    /// The share of reads that have it.
    pub share: f64,
    /// The share that bases 2 to 9 of the same reads lead one to expect.
    pub expected: f64,
    /// The difference in binomial standard errors.
    pub z: f64,
}

impl Excess {
    /// How far the share has gone from the expected one towards all reads, from 0 to 1.
    pub(crate) fn strength(&self) -> f64 {
        (self.share - self.expected) / (1.0 - self.expected).max(f64::MIN_POSITIVE)
    }

    /// Whether the excess is greater than the bias of ligases and nucleases, and no accident.
    pub(crate) fn is_clear(&self) -> bool {
        self.strength() >= 0.2 && self.z >= 5.0
    }
}

/// Drops reads that extend a far more abundant one of miRNA size: tailed miRNAs that no screen knows.
pub(crate) fn without_mirna_tails(mut reads: Vec<(&[u8], u64)>) -> Vec<(&[u8], u64)> {
    const SHARED_BASES: usize = 16;
    const RATIO: u64 = 10;
    let mut abundant: HashMap<&[u8], u64> = HashMap::default();
    for (bases, count) in
        reads.iter().filter(|(bases, count)| *count >= RATIO && MIRNA_SIZES.contains(&bases.len()))
    {
        *abundant.entry(&bases[..SHARED_BASES]).or_default() += count;
    }
    reads.retain(|(bases, count)| {
        bases.len() <= *MIRNA_SIZES.end()
            || abundant.get(&bases[..SHARED_BASES]).is_none_or(|&short| short < RATIO * count)
    });
    reads
}

/// `reads` with weights under which no family of variants stands out. A deep library holds thousands of
/// miscopied forms of one tRNA half, which share their first bases as no population of piRNAs does.
fn evenly_weighted<'a>(
    reads: impl Iterator<Item = (&'a [u8], u64)> + Clone,
) -> impl Iterator<Item = (&'a [u8], f64)> + Clone {
    const FAMILIES: usize = 256;
    const MAX_OVER_MEDIAN: f64 = 4.0;
    let family =
        |bases: &[u8]| bases[1..5].iter().fold(0, |word, &base| word << 2 | usize::from(base_code(base) & 3));
    let cap = count_cap(reads.clone().map(|read| read.1));
    let mut sums = [0.0; FAMILIES];
    reads.clone().for_each(|(bases, count)| sums[family(bases)] += count.min(cap) as f64);
    let mut sorted = sums;
    let most = MAX_OVER_MEDIAN * sorted.select_nth_unstable_by(FAMILIES / 2, f64::total_cmp).1.max(1.0);
    let shares = sums.map(|sum| (most / sum).min(1.0));
    reads.map(move |(bases, count)| (bases, count.min(cap) as f64 * shares[family(bases)]))
}

/// The sizes of the piRNAs among `reads`, if their first base shows any: the run of lengths around the
/// one with the most surplus U that keep a twentieth of that surplus and a third of its strength.
pub(crate) fn pirna_sizes(reads: &[(&[u8], u64)]) -> Option<RangeInclusive<usize>> {
    let reads = reads.iter().copied().filter(|(bases, _)| WIDEST_SIZES.contains(&bases.len()));
    let weighted = evenly_weighted(reads);
    let mut by_length = vec![Bias::default(); WIDEST_SIZES.end() + 1];
    weighted.clone().for_each(|(bases, weight)| by_length[bases.len()].add(bases, weight));
    let surplus = |length: usize| by_length[length].first_u - by_length[length].body_u;
    let strength = |length: usize| by_length[length].first_u().strength();
    let peak = PEAK_SIZES.max_by(|&a, &b| surplus(a).total_cmp(&surplus(b)))?;
    let belongs =
        |&length: &usize| surplus(length) >= surplus(peak) / 20.0 && strength(length) >= strength(peak) / 3.0;
    let shortest = (*WIDEST_SIZES.start()..=peak).rev().take_while(belongs).last()?;
    let longest = (peak..=*WIDEST_SIZES.end()).take_while(belongs).last()?;
    // The tail of the miRNAs may reach 25 nt; piRNAs span several lengths beyond them.
    let core = shortest.max(*PEAK_SIZES.start())..=longest.max(PEAK_SIZES.start() + 2);
    let mut bias = Bias::default();
    weighted
        .clone()
        .filter(|(bases, _)| core.contains(&bases.len()))
        .for_each(|(bases, weight)| bias.add(bases, weight));
    bias.first_u().is_clear().then_some(shortest..=longest)
}
