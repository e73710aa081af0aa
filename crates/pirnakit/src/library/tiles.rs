//! Working through a stream of hits in parallel, with results in genome order.

use rayon::prelude::*;

use super::Hits;
use super::sample::LONGEST_READ;
use super::signature::PHASING_DISTANCES;
use crate::genome::ChromosomeId;
use crate::search::Hit;
use crate::{Job, Result};

/// Tiles meet at multiples of this, so no bin of a track or of the cluster caller lies in two.
pub(crate) const TILE_STEP: u64 = 250;
/// No hit bears on a position further from its start than this.
const MARGIN: u64 = (LONGEST_READ + PHASING_DISTANCES) as u64;
const HITS_PER_THREAD: usize = 1 << 18;
const ITEMS_PER_THREAD: usize = 512;

/// A stretch of a chromosome, with every hit that bears on it.
pub(crate) struct Tile {
    pub chromosome: ChromosomeId,
    /// The positions that this tile, and no other, answers for.
    pub owned: std::ops::Range<u64>,
    /// By ascending start. Some lie in the margins.
    pub hits: Vec<Hit>,
}

/// Gathers items until there is work for every thread, then digests them and merges the results in order.
pub(crate) struct Batcher<Item, Digest, Merge> {
    items: Vec<Item>,
    hits: usize,
    digest: Digest,
    merge: Merge,
}

impl<Item: Send, T: Send, Digest: Fn(Item) -> T + Sync, Merge: FnMut(T) -> Result<()>>
    Batcher<Item, Digest, Merge>
{
    pub fn new(digest: Digest, merge: Merge) -> Self {
        Self { items: Vec::new(), hits: 0, digest, merge }
    }

    /// Adds an item that holds so many `hits`.
    pub fn push(&mut self, item: Item, hits: usize) -> Result<()> {
        self.items.push(item);
        self.hits += hits;
        let threads = rayon::current_num_threads();
        if self.hits >= HITS_PER_THREAD * threads || self.items.len() >= ITEMS_PER_THREAD * threads {
            self.flush()?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.hits = 0;
        let results: Vec<T> = self.items.par_drain(..).with_max_len(1).map(&self.digest).collect();
        results.into_iter().try_for_each(&mut self.merge)
    }
}

impl Hits<'_> {
    /// Cuts the hits that `keep` accepts into tiles, digests those in parallel, and merges the results in genome order.
    pub fn for_each_tile<T: Send>(
        &self,
        keep: impl Fn(&Hit) -> bool + Sync,
        digest: impl Fn(Tile) -> T + Send + Sync,
        merge: impl FnMut(T) -> Result<()> + Send,
        job: &Job,
    ) -> Result<()> {
        let mut batcher = Batcher::new(digest, merge);
        let mut open: Option<Tile> = None;
        let receive = |chromosome, hits: Vec<Hit>| {
            let is_apart =
                |tile: &mut Tile| tile.chromosome != chromosome || tile.owned.end + MARGIN <= hits[0].start;
            if let Some(tile) = open.take_if(is_apart) {
                batcher.push(tile, 0)?;
            }
            let start = hits[0].start / TILE_STEP * TILE_STEP;
            let tile = open.get_or_insert_with(|| Tile { chromosome, owned: start..start, hits: Vec::new() });
            let last = hits[hits.len() - 1].start;
            tile.hits.extend_from_slice(&hits);
            tile.owned.end = (last + MARGIN).next_multiple_of(TILE_STEP);
            // Hits that are yet to come bear on nothing before this.
            let cut = last.saturating_sub(MARGIN) / TILE_STEP * TILE_STEP;
            if cut > tile.owned.start {
                let carried = tile.hits[tile.hits.partition_point(|hit| hit.start + MARGIN < cut)..].to_vec();
                let rest = Tile { chromosome, owned: cut..tile.owned.end, hits: carried };
                tile.owned.end = cut;
                batcher.push(std::mem::replace(tile, rest), hits.len())?;
            }
            job.check()
        };
        self.walk(|_, _| true, keep, receive, job)?;
        open.into_iter().try_for_each(|tile| batcher.push(tile, 0))?;
        batcher.flush()
    }
}
