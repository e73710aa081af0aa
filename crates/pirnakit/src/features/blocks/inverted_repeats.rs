//! Nearness to inverted repeats, the kernel that piRPred's authors planned to add.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::prepared::{Prepared, check_bases_at_loci, genome, loci_in};
use crate::features::{Context, FeatureBlock, Matrix, Needs};
use crate::genome::{ChromosomeId, Locus, NameLookup, Reference};
use crate::io::Rows;
use crate::search::inverted_repeats;

/// The greatest distance between arms, which is the size of a large cluster, and from a row to an arm.
const REACH: u64 = 100_000;
/// The genome is searched only where rows lie, in tiles of this many bases.
const TILE_BASES: u64 = 1 << 18;

#[derive(Default, Serialize, Deserialize)]
pub struct InvertedRepeats {
    #[serde(skip)]
    atlas: Prepared<Atlas>,
}

struct Atlas {
    names: NameLookup,
    tiles: Vec<Vec<OnceLock<Tile>>>,
}

/// The repeats whose left arm begins in one tile.
struct Tile {
    /// The stretches that arms cover, in order.
    arms: Vec<Range<u64>>,
    /// Where the spaces between arms begin, and where they end, each in order.
    openings: Vec<u64>,
    closings: Vec<u64>,
}

impl Tile {
    fn search(genome: &Reference, chromosome: ChromosomeId, tile: u64) -> Self {
        let lefts = tile * TILE_BASES..(tile + 1) * TILE_BASES;
        let mut repeats =
            inverted_repeats(genome, chromosome, lefts.clone(), lefts.start..lefts.end + REACH, REACH);
        repeats.retain(|repeat| lefts.contains(&repeat.left.start));
        let (mut openings, mut closings): (Vec<u64>, Vec<u64>) =
            repeats.iter().map(|repeat| (repeat.left.end, repeat.right.start)).unzip();
        openings.sort_unstable();
        closings.sort_unstable();
        let mut arms: Vec<Range<u64>> =
            repeats.into_iter().flat_map(|repeat| [repeat.left, repeat.right]).collect();
        arms.sort_unstable_by_key(|arm| arm.start);
        arms.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        Self { arms, openings, closings }
    }

    fn distance_to_arm(&self, position: u64) -> u64 {
        let (before, after) = self.arms.split_at(self.arms.partition_point(|arm| arm.end <= position));
        let to_before = before.last().map_or(REACH, |arm| position + 1 - arm.end);
        after.first().map_or(REACH, |arm| arm.start.saturating_sub(position)).min(to_before)
    }

    fn bracketing(&self, position: u64) -> usize {
        let passed = |bounds: &[u64]| bounds.partition_point(|&bound| bound <= position);
        passed(&self.openings) - passed(&self.closings)
    }
}

impl Atlas {
    fn new(genome: &Reference) -> Self {
        let unsearched = |length: u64| (0..=length / TILE_BASES).map(|_| OnceLock::new()).collect();
        Self { names: NameLookup::new(genome), tiles: genome.lengths().map(unsearched).collect() }
    }

    /// The distance from `locus` to the nearest arm, and the number of repeats that have it between their arms.
    fn surroundings(&self, genome: &Reference, Locus { chromosome, start, .. }: Locus) -> (u64, usize) {
        let near = start.saturating_sub(2 * REACH) / TILE_BASES..=(start + REACH) / TILE_BASES;
        let searched = |tile: u64| {
            Some(
                self.tiles[chromosome.index()]
                    .get(tile as usize)?
                    .get_or_init(|| Tile::search(genome, chromosome, tile)),
            )
        };
        near.filter_map(searched).fold((REACH, 0), |(distance, count), tile| {
            (distance.min(tile.distance_to_arm(start)), count + tile.bracketing(start))
        })
    }
}

impl FeatureBlock for InvertedRepeats {
    const NAME: &'static str = "inverted-repeats";
    const NEEDS: Needs = Needs::LOCI.and(Needs::GENOME);
    const LEARNS: bool = false;
    const COSTLY: bool = true;

    fn fit(training: &Rows, context: &Context) -> Result<Self> {
        check_bases_at_loci(training, genome(context)?).map(|()| Self::default())
    }

    fn columns(&self) -> Vec<String> {
        ["log10_distance_to_arm", "log10_bracketing_repeats"].map(String::from).into()
    }

    fn transform(&self, rows: &Rows, context: &Context) -> Result<Matrix> {
        let genome = genome(context)?;
        let atlas = self.atlas.get(genome, |genome| Ok(Atlas::new(genome)))?;
        let loci = loci_in(genome, &atlas.names, rows)?;
        let features = |locus: Option<Locus>| {
            let (distance, count) = locus.map_or((REACH, 0), |locus| atlas.surroundings(genome, locus));
            context
                .job
                .check()
                .map(|()| [distance as f64, count as f64].map(|value| (1.0 + value).log10() as f32))
        };
        let features: Vec<[f32; 2]> = loci.into_par_iter().map(features).collect::<Result<_>>()?;
        Ok(Matrix::new(2, features.into_flattened()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::prepared::tests::filled_features;
    use crate::sequence::{random_sequence, reverse_complement};

    #[test]
    fn a_repeat_across_two_tiles_is_seen_once_from_every_side() {
        let mut bases = random_sequence(450_000, &mut crate::runtime::seeded(1));
        let (left, right) = (TILE_BASES as usize - 150, 300_000);
        let arm = reverse_complement(&bases[left..][..300]);
        bases[right..][..300].copy_from_slice(&arm);
        // The gaps keep chance pairs from lengthening the arms.
        [left - 1, left + 300].into_iter().for_each(|at| bases[at] = b'N');
        let starts = [10, left - 999, left + 5, right - 99, right + 299 + 9_999];
        let table = starts
            .iter()
            .fold("sequence,chrom,start".to_owned(), |table, start| format!("{table}\nA,1,{start}"));
        let undo_log = |row: Vec<(String, f32)>| {
            row.iter().map(|(_, value)| 10_f32.powf(*value).round() as u64 - 1).collect()
        };
        let rows: Vec<Vec<u64>> =
            filled_features("inverted-repeats", &table, &bases).unwrap().into_iter().map(undo_log).collect();
        assert_eq!(rows, [vec![REACH], vec![999], vec![], vec![99, 1], vec![9_999]]);
    }
}
