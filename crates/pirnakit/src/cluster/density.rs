//! Reads of piRNA size along the genome, in bins.

use crate::genome::ChromosomeId;
use crate::library::PlacedReads;
use crate::library::tiles::{TILE_STEP, Tile};

pub(super) const BIN_BASES: u64 = TILE_STEP;

/// The reads that start in one bin. Empty bins are not kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bin {
    pub(super) chromosome: ChromosomeId,
    pub(super) index: u32,
    /// Reads with one hit and no mismatch. One that differs from its only hit may come from a copy that
    /// the assembly lacks.
    pub(super) unique: f32,
    /// All reads, weighted 1/n.
    pub(super) weighted: f32,
    /// All reads, each hit in full.
    pub(super) all: f32,
}

/// The bins that `tile` answers for.
pub(crate) fn bins(tile: &Tile, reads: &PlacedReads) -> Vec<Bin> {
    let groups = tile.hits.chunk_by(|a, b| a.start / BIN_BASES == b.start / BIN_BASES);
    let to_bin = |hits: &[crate::search::Hit]| {
        let (mut unique, mut weighted, mut all) = (0.0, 0.0, 0.0);
        for hit in hits {
            let weight = reads.weight(hit);
            unique += if weight.hits == 1 && hit.mismatches == 0 { weight.reads } else { 0.0 };
            weighted += weight.reads;
            all += weight.reads * f64::from(weight.hits);
        }
        let index = (hits[0].start / BIN_BASES) as u32;
        Bin {
            chromosome: tile.chromosome,
            index,
            unique: unique as f32,
            weighted: weighted as f32,
            all: all as f32,
        }
    };
    groups.filter(|hits| tile.owned.contains(&hits[0].start)).map(to_bin).collect()
}
