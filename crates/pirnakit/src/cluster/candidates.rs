//! Finding the stretches where reads lie densely.
//!
//! As in piClust, density decides and no window has a fixed size. Cores are the best-scoring runs of
//! unique reads; they grow through multi-mappers, and are joined across short gaps.

use std::ops::Range;

use super::density::{BIN_BASES, Bin};
use crate::genome::ChromosomeId;

const BINS_PER_KB: f64 = 1000.0 / BIN_BASES as f64;
/// Dense is this many times the background, which grows with depth as the clusters do.
const ENRICHMENT: f64 = 10.0;
/// Where there is no background, this share of the genome's mean grows with depth in its stead.
const SHARE_OF_MEAN: f64 = 0.1;
/// However shallow the library, dense is one unique read in a kilobase, as for Brennecke et al. (2007).
const LEAST_PER_BIN: f64 = 1.0 / BINS_PER_KB;
/// A bin counts for this many dense ones at most, so that a stack cannot carry empty sequence.
const MAX_FOLD: f64 = 4.0;
/// A cluster ends at 5 kb of silence.
const MAX_GAP: f64 = 5.0 * BINS_PER_KB;
/// A repeat with reads cannot have unique ones, so it weighs this little as a gap.
const REPEAT_COST: f64 = 0.25;
/// A core has a kilobase of dense bins.
const MIN_DENSE_BINS: usize = BINS_PER_KB as usize;
/// A narrower pile is still listed, to be rejected, if it has the reads of this many dense bins, and ten at least.
const LISTED_PILE_BINS: f64 = 40.0;
const MAX_ROUNDS: usize = 20;

/// A dense stretch that has yet to be tested.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Candidate {
    pub chromosome: ChromosomeId,
    /// Where its reads start.
    pub starts: Range<u64>,
}

/// The densities that decided, in unique reads per kilobase.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Densities {
    /// The mean outside dense stretches.
    pub background: f64,
    /// What counts as dense.
    pub threshold: f64,
}

/// The candidates among the `bins` of a genome with `genome_bases`, in genome order.
pub(super) fn find(bins: &[Bin], genome_bases: u64) -> (Vec<Candidate>, Densities) {
    let genome_bins = genome_bases.div_ceil(BIN_BASES).max(1) as f64;
    let least = LEAST_PER_BIN.max(SHARE_OF_MEAN * sum(bins, f64::MAX) / genome_bins);
    let threshold = |background: f64| Threshold(least.max(ENRICHMENT * background));
    // The background is what lies outside the cores, and the cores depend on it: rise until they agree.
    let mut background = median_density(bins, genome_bins);
    for _ in 0..MAX_ROUNDS {
        let before = threshold(background).0;
        background = threshold(background).density_outside_cores(bins, genome_bins);
        if threshold(background).0 <= 1.01 * before {
            break;
        }
    }
    let threshold = threshold(background);
    let per_kb = |per_bin: f64| crate::library::signature::rounded(per_bin * BINS_PER_KB, 3);
    let candidates = chromosomes(bins).flat_map(|bins| threshold.candidates(bins)).collect();
    (candidates, Densities { background: per_kb(background), threshold: per_kb(threshold.0) })
}

fn chromosomes(bins: &[Bin]) -> impl Iterator<Item = &[Bin]> {
    bins.chunk_by(|a, b| a.chromosome == b.chromosome)
}

/// The unique reads of `bins`, at most `cap` from each.
fn sum(bins: &[Bin], cap: f64) -> f64 {
    bins.iter().map(|bin| f64::from(bin.unique).min(cap)).sum()
}

/// The unique reads per bin in the genome's median window of 10 kb.
fn median_density(bins: &[Bin], genome_bins: f64) -> f64 {
    const WINDOW_BINS: u32 = 10 * BINS_PER_KB as u32;
    let windows =
        bins.chunk_by(|a, b| (a.chromosome, a.index / WINDOW_BINS) == (b.chromosome, b.index / WINDOW_BINS));
    let mut reads: Vec<f64> = windows.map(|bins| sum(bins, f64::MAX)).collect();
    reads.sort_unstable_by(|a, b| b.total_cmp(a));
    // In a genome of a few windows the median may well lie in a cluster.
    let middle = ((genome_bins / f64::from(WINDOW_BINS)) as usize / 2).max(10);
    reads.get(middle).map_or(0.0, |reads| reads / f64::from(WINDOW_BINS))
}

/// The unique reads that make a bin dense.
#[derive(Clone, Copy)]
struct Threshold(f64);

impl Threshold {
    /// Positive for a dense bin, down to −1 for an empty one.
    fn score(self, bin: &Bin) -> f64 {
        let score = (f64::from(bin.unique) / self.0).min(MAX_FOLD) - 1.0;
        if score < 0.0 && f64::from(bin.all) >= self.0 { score * REPEAT_COST } else { score }
    }

    /// The best-scoring runs among the `bins` of a chromosome.
    fn runs(self, bins: &[Bin]) -> impl Iterator<Item = Range<usize>> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let start = next + bins[next..].iter().position(|bin| self.score(bin) > 0.0)?;
            next = start
                + 1
                + best_reach(&bins[start], self.score(&bins[start]), &bins[start + 1..], |bin| {
                    self.score(bin)
                });
            Some(start..next)
        })
    }

    fn is_core(self, run: &[Bin]) -> bool {
        run.iter().filter(|bin| self.score(bin) > 0.0).count() >= MIN_DENSE_BINS
    }

    fn density_outside_cores(self, bins: &[Bin], genome_bins: f64) -> f64 {
        let (mut reads, mut width) = (sum(bins, MAX_FOLD * self.0), genome_bins);
        for bins in chromosomes(bins) {
            for core in self.runs(bins).map(|run| &bins[run]).filter(|run| self.is_core(run)) {
                reads -= sum(core, MAX_FOLD * self.0);
                width -= f64::from(core[core.len() - 1].index - core[0].index + 1);
            }
        }
        reads.max(0.0) / width.max(1.0)
    }

    fn candidates(self, bins: &[Bin]) -> Vec<Candidate> {
        let (cores, mut piles): (Vec<_>, Vec<_>) =
            self.runs(bins).partition(|run| self.is_core(&bins[run.clone()]));
        let mut joined: Vec<Range<usize>> = Vec::new();
        for (at, core) in cores.iter().enumerate() {
            let room = joined.last().map_or(0, |last| last.end)
                ..cores.get(at + 1).map_or(bins.len(), |next| next.start);
            let core = self.extend(bins, core, room);
            match joined.last_mut() {
                Some(last) if self.gap(&bins[last.end - 1..=core.start]) <= MAX_GAP => last.end = core.end,
                _ => joined.push(core),
            }
        }
        piles.retain(|pile| {
            let following = joined.get(joined.partition_point(|run| run.end <= pile.start));
            following.is_none_or(|run| run.start >= pile.end)
                && sum(&bins[pile.clone()], f64::MAX) >= LISTED_PILE_BINS * self.0
        });
        joined.extend(piles);
        joined.sort_unstable_by_key(|run| run.start);
        let base = |bin: usize| u64::from(bins[bin].index) * BIN_BASES;
        let candidate = |run: Range<usize>| Candidate {
            chromosome: bins[0].chromosome,
            starts: base(run.start)..base(run.end - 1) + BIN_BASES,
        };
        joined.into_iter().map(candidate).collect()
    }

    /// Grows a core, within `room`, while the weighted reads keep up half of its own typical density.
    /// A repeat that merely has a copy next door gets only a thin share of its family's reads.
    fn extend(self, bins: &[Bin], core: &Range<usize>, room: Range<usize>) -> Range<usize> {
        let mut own: Vec<f32> = bins[core.clone()].iter().map(|bin| bin.weighted).collect();
        let typical = f64::from(*own.select_nth_unstable_by(core.len() / 2, f32::total_cmp).1);
        let score = |bin: &Bin| (f64::from(bin.weighted) / self.0.max(typical / 2.0)).min(2.0) - 1.0;
        let left = best_reach(&bins[core.start], MAX_GAP, bins[room.start..core.start].iter().rev(), score);
        let right = best_reach(&bins[core.end - 1], MAX_GAP, &bins[core.end..room.end], score);
        core.start - left..core.end + right
    }

    /// The silence, in bins, between the first and the last of `bins`.
    fn gap(self, bins: &[Bin]) -> f64 {
        let (first, between, last) = (bins[0], &bins[1..bins.len() - 1], bins[bins.len() - 1]);
        let empty = f64::from(last.index - first.index - 1) - between.len() as f64;
        empty - between.iter().map(|bin| self.score(bin).min(0.0)).sum::<f64>()
    }
}

/// How many of `bins`, which lead away from `origin`, give the best sum of scores. Empty bins score −1.
/// The search stops when it has used up its `credit`, or falls a whole gap below its best.
fn best_reach<'a>(
    origin: &Bin,
    credit: f64,
    bins: impl IntoIterator<Item = &'a Bin>,
    score: impl Fn(&Bin) -> f64,
) -> usize {
    let (mut previous, mut total, mut best, mut reach) = (origin.index, credit, credit, 0);
    for (at, bin) in bins.into_iter().enumerate() {
        total -= f64::from(bin.index.abs_diff(previous) - 1);
        if total < 0.0 || total < best - MAX_GAP {
            break;
        }
        (previous, total) = (bin.index, total + score(bin));
        if total > best {
            (best, reach) = (total, at + 1);
        }
    }
    reach
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Candidates in kilobases, in a genome of 1 Mb with `background` reads in a bin and these stretches of (unique, weighted, all).
    fn called(background: f32, stretches: &[(Range<u32>, [f32; 3])]) -> Vec<(u64, u64)> {
        let bins = (0..4000).map(|index| {
            let own = stretches.iter().find(|(kb, _)| kb.contains(&(index / 4)));
            let [unique, weighted, all] = own.map_or([background; 3], |own| own.1);
            Bin { chromosome: ChromosomeId(0), index, unique, weighted, all }
        });
        let bins: Vec<Bin> = bins.filter(|bin| bin.all > 0.0).collect();
        find(&bins, 1_000_000)
            .0
            .iter()
            .map(|found| (found.starts.start / 1000, found.starts.end / 1000))
            .collect()
    }

    #[test]
    fn depth_does_not_fuse_neighbours() {
        for depth in [0.1, 1.0, 100.0, 10_000.0] {
            let reads = [30.0 * depth; 3];
            assert_eq!(called(depth, &[(100..150, reads), (160..162, reads)]), [(100, 150), (160, 162)]);
        }
    }

    #[test]
    fn multi_mappers_bridge_and_extend_but_never_seed() {
        let (unique, duplicated, common) = ([20.0; 3], [0.0, 15.0, 30.0], [0.0, 1.0, 500.0]);
        let stretches = [
            (90..100, common),
            (100..110, unique),
            (110..122, common),
            (122..130, unique),
            (130..135, duplicated),
            (500..505, duplicated),
        ];
        assert_eq!(called(0.0, &stretches), [(100, 135)]);
    }
}
