//! Threads, progress, cancellation, the instruction set and seeded randomness.

mod job;
mod pipeline;
pub(crate) mod simd;
mod sums;

pub use job::{Cancellation, Job, Observer};
pub(crate) use pipeline::map_in_order;
pub(crate) use sums::sum_in_order;

/// The seed used when the caller gives none.
pub const DEFAULT_SEED: u64 = 1;

/// The one random generator. Its stream is fixed by its algorithm, so a seed means the same everywhere.
pub type Random = rand_pcg::Pcg64Mcg;

/// A generator for `seed`.
pub fn seeded(seed: u64) -> Random {
    rand::SeedableRng::seed_from_u64(seed)
}
