//! Stranded coverage of each sample, as bigWig.
//!
//! Unique reads are shown base by base. Weighted reads are shown in bins: at single bases, the hits of a
//! repeat-rich genome would fill gigabytes with thousandths of a read.

use std::ops::Range;

use rayon::prelude::*;

use super::survey::Weighted;
use crate::Result;
use crate::genome::Strand;
use crate::io::bigwig::{self, BigWig, Interval, Piece};
use crate::io::{StagedFolder, safe_names};
use crate::library::signature::Stacks;
use crate::library::tiles::{TILE_STEP, Tile};
use crate::library::{Chromosome, Pool};

const TRACKS: [&str; 4] = ["unique.plus", "unique.minus", "weighted.plus", "weighted.minus"];
const BIN_BASES: u64 = TILE_STEP / 5;

/// One tile of each of a sample's tracks.
pub(super) type Pieces = [Piece; TRACKS.len()];

/// The tracks of all samples.
pub(super) struct Tracks(Vec<BigWig>);

impl Tracks {
    pub fn create(pool: &Pool, folder: &mut StagedFolder) -> Result<Self> {
        let samples = safe_names(pool.samples.iter().map(|sample| sample.name.as_str()));
        let names =
            samples.iter().flat_map(|sample| TRACKS.map(|track| format!("tracks/{sample}.{track}.bw")));
        names.map(|name| folder.path(&name).map(BigWig::new)).collect::<Result<_>>().map(Self)
    }

    pub fn append(&mut self, sample: usize, pieces: &Pieces) -> Result<()> {
        self.0[sample * TRACKS.len()..]
            .iter_mut()
            .zip(pieces)
            .try_for_each(|(track, piece)| track.append(piece))
    }

    pub fn finish(self, chromosomes: &[Chromosome]) -> Result<()> {
        let tree = bigwig::Chromosomes::new(
            chromosomes.iter().map(|chromosome| (chromosome.name.as_str(), chromosome.length)),
        );
        self.0.into_par_iter().try_for_each(|track| track.finish(&tree))
    }
}

/// Encodes one sample's `hits` in a tile of a chromosome of `length` bases.
pub(super) fn encode(tile: &Tile, length: u32, hits: &[Weighted]) -> Pieces {
    let owned = tile.owned.start..tile.owned.end.min(length.into());
    let on = |strand| hits.iter().filter(move |weighted| weighted.hit.strand == strand);
    let [unique_plus, unique_minus] =
        [Strand::Plus, Strand::Minus].map(|strand| by_base(on(strand).filter(|w| w.is_unique), &owned));
    let [plus, minus] = by_bin(hits, &owned);
    [unique_plus, unique_minus, plus, minus].map(|intervals| Piece::encode(tile.chromosome.0, &intervals))
}

/// The depth of `hits`, whose weights are whole numbers and so cancel exactly.
fn by_base<'a>(hits: impl Iterator<Item = &'a Weighted<'a>>, owned: &Range<u64>) -> Vec<Interval> {
    let mut changes = Stacks::default();
    for weighted in hits {
        changes.add(weighted.hit.start, weighted.reads);
        changes.add(weighted.hit.end(), -weighted.reads);
    }
    let mut depth = 0.0;
    let intervals = changes.0.windows(2).filter_map(|pair| {
        depth += pair[0].reads;
        interval(pair[0].position..pair[1].position, owned, |_| depth)
    });
    intervals.collect()
}

/// The mean depth of `hits` in each bin, on each strand.
fn by_bin(hits: &[Weighted], owned: &Range<u64>) -> [Vec<Interval>; 2] {
    let mut strands = [Stacks::default(), Stacks::default()];
    for &Weighted { hit, reads, .. } in hits {
        let mut start = hit.start;
        while start < hit.end() {
            let bin = start / BIN_BASES * BIN_BASES;
            let end = hit.end().min(bin + BIN_BASES);
            strands[hit.strand as usize].add(bin, reads * (end - start) as f64);
            start = end;
        }
    }
    strands.map(|bins| {
        let intervals = bins
            .0
            .iter()
            .map(|bin| interval(bin.position..bin.position + BIN_BASES, owned, |bases| bin.reads / bases));
        intervals.flatten().collect()
    })
}

/// The part of `span` that is `owned`, with a value that may depend on its number of bases.
fn interval(span: Range<u64>, owned: &Range<u64>, value: impl Fn(f64) -> f64) -> Option<Interval> {
    let (start, end) = (span.start.max(owned.start), span.end.min(owned.end));
    let value = (start < end).then(|| value((end - start) as f64) as f32).filter(|&value| value > 0.0)?;
    Some(Interval { start: start as u32, end: end as u32, value })
}
