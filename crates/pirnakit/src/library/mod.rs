//! Collapsed reads, their places, and the signatures of piRNAs in them.

mod alignments;
pub(crate) mod bias;
pub(crate) mod complement;
mod hits;
mod placed;
mod pool;
mod sample;
pub(crate) mod signature;
mod tally;
pub(crate) mod tiles;
pub(crate) mod transposons;

pub(crate) use alignments::Alignments;
pub use bias::Excess;
pub use hits::Chromosome;
pub(crate) use hits::Hits;
pub(crate) use placed::PlacedReads;
pub(crate) use pool::{Pool, PoolBuilder};
pub(crate) use sample::{Discarded, LONGEST_READ};
pub use sample::{FileSummary, Sample, Trimming};
pub use signature::Signature;
pub use transposons::{Family, StrandCounts};
