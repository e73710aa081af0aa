//! A pool with its hits, and the weight that each hit carries.

use std::ops::RangeInclusive;

use super::{Hits, Pool};
use crate::search::Hit;

/// What a hit needs to know of its sequence, in one place for the cache's sake.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weight {
    /// The reads of all samples, divided by `hits`.
    pub reads: f64,
    pub hits: u32,
    is_counted: bool,
}

/// Placed reads. Structural RNAs and spike-ins are not counted.
pub(crate) struct PlacedReads<'a> {
    pub pool: &'a Pool,
    pub hits: &'a Hits<'a>,
    pub sizes: RangeInclusive<usize>,
    weights: Vec<Weight>,
}

impl<'a> PlacedReads<'a> {
    pub fn new(pool: &'a Pool, hits: &'a Hits, is_counted: &[bool], sizes: RangeInclusive<usize>) -> Self {
        let weight = |row: usize| {
            let count = hits.count(row).max(1);
            Weight {
                reads: pool.totals[row] as f64 / count as f64,
                hits: count.min(u32::MAX.into()) as u32,
                is_counted: is_counted[row],
            }
        };
        Self { pool, hits, sizes, weights: (0..pool.len()).map(weight).collect() }
    }

    #[inline]
    pub fn weight(&self, hit: &Hit) -> Weight {
        self.weights[hit.sequence as usize]
    }

    #[inline]
    pub fn is_counted(&self, hit: &Hit) -> bool {
        self.weight(hit).is_counted
    }

    #[inline]
    pub fn has_pirna_size(&self, hit: &Hit) -> bool {
        self.sizes.contains(&hit.length.into())
    }
}
