//! The one pass over all hits of piRNA size: densities, signatures, partners and tracks.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::tracks::{self, Pieces, Tracks};
use crate::cluster::density::{self, Bin};
use crate::io::StagedFolder;
use crate::library::PlacedReads;
use crate::library::signature::{Ends, OVERLAPS, PHASING_DISTANCES, Pairs};
use crate::library::tiles::Tile;
use crate::search::Hit;
use crate::{Job, Result};

/// The two histograms of one library.
#[derive(Clone)]
pub(super) struct Distances {
    pub ping_pong: Pairs,
    pub phasing: Pairs,
}

/// What the hits show.
pub(super) struct Survey {
    /// Of the pool and then, if there are several, of each sample.
    pub distances: Vec<Distances>,
    has_partner: Vec<AtomicBool>,
}

/// A hit in one library.
pub(super) struct Weighted<'a> {
    pub hit: &'a Hit,
    pub reads: f64,
    pub is_unique: bool,
}

/// What one tile shows of one library.
struct Part {
    library: usize,
    distances: Distances,
    pieces: Option<Pieces>,
}

impl Survey {
    /// Surveys `reads`, and writes their tracks if given a folder. Also returns the bins for the cluster caller.
    pub fn new(
        reads: &PlacedReads,
        folder: Option<&mut StagedFolder>,
        job: &Job,
    ) -> Result<(Self, Vec<Bin>)> {
        let samples = reads.pool.samples.len();
        let first_sample = usize::from(samples > 1);
        let mut tracks = folder.map(|folder| Tracks::create(reads.pool, folder)).transpose()?;
        let empty = Distances { ping_pong: Pairs::new(OVERLAPS), phasing: Pairs::new(PHASING_DISTANCES) };
        let (mut distances, mut bins) = (vec![empty; first_sample + samples], Vec::new());
        let has_partner: Vec<_> = (0..reads.pool.len()).map(|_| AtomicBool::new(false)).collect();
        let wants_tracks = tracks.is_some();

        let digest = |tile: Tile| {
            let describe = |(library, hits): (usize, Vec<Weighted>)| {
                let mut ends = Ends::default();
                hits.iter().for_each(|weighted| ends.add(weighted.hit, weighted.reads));
                if library == 0 {
                    mark_partners(&tile, &ends, &has_partner);
                }
                let distances =
                    Distances { ping_pong: ends.ping_pong(&tile.owned), phasing: ends.phasing(&tile.owned) };
                let length = reads.hits.chromosomes[tile.chromosome.index()].length;
                let pieces =
                    (wants_tracks && library >= first_sample).then(|| tracks::encode(&tile, length, &hits));
                Part { library, distances, pieces }
            };
            let libraries =
                by_library(&tile, reads).into_iter().enumerate().filter(|(_, hits)| !hits.is_empty());
            (density::bins(&tile, reads), libraries.map(describe).collect::<Vec<Part>>())
        };
        let merge = |(more_bins, parts): (Vec<Bin>, Vec<Part>)| {
            bins.extend(more_bins);
            parts.into_iter().try_for_each(|part| {
                distances[part.library].ping_pong.add(&part.distances.ping_pong);
                distances[part.library].phasing.add(&part.distances.phasing);
                let both = tracks.as_mut().zip(part.pieces);
                both.map_or(Ok(()), |(tracks, pieces)| tracks.append(part.library - first_sample, &pieces))
            })
        };
        reads.hits.for_each_tile(
            |hit| reads.has_pirna_size(hit) && reads.is_counted(hit),
            digest,
            merge,
            job,
        )?;
        tracks.map(|tracks| tracks.finish(&reads.hits.chromosomes)).transpose()?;
        Ok((Self { distances, has_partner }, bins))
    }

    /// Whether a sequence has a ping-pong partner at any of its hits.
    pub fn has_partner(&self, row: usize) -> bool {
        self.has_partner[row].load(Relaxed)
    }
}

/// The tile's hits in the pool and then, if there are several, in each sample.
fn by_library<'a>(tile: &'a Tile, reads: &PlacedReads) -> Vec<Vec<Weighted<'a>>> {
    let pooled = tile.hits.iter().map(|hit| {
        let weight = reads.weight(hit);
        Weighted { hit, reads: weight.reads, is_unique: weight.hits == 1 }
    });
    let mut libraries = vec![pooled.collect()];
    if reads.pool.samples.len() > 1 {
        libraries.resize_with(1 + reads.pool.samples.len(), Vec::new);
        for hit in &tile.hits {
            let hits = reads.weight(hit).hits;
            for entry in reads.pool.entries(hit.sequence as usize) {
                let weighted =
                    Weighted { hit, reads: f64::from(entry.reads) / f64::from(hits), is_unique: hits == 1 };
                libraries[1 + entry.sample as usize].push(weighted);
            }
        }
    }
    libraries
}

fn mark_partners(tile: &Tile, ends: &Ends, has_partner: &[AtomicBool]) {
    for hit in &tile.hits {
        let mark = &has_partner[hit.sequence as usize];
        if !mark.load(Relaxed) && ends.has_partner(hit) {
            mark.store(true, Relaxed);
        }
    }
}
