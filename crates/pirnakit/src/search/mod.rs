//! Placing short sequences on references, and finding adapters.

mod consensus;
mod kits;
mod placement;
#[cfg(test)]
mod testing;
mod words;

pub use consensus::{ConsensusIndex, MAX_MISMATCHES, Match};
pub use kits::{FIVE_PRIME_ADAPTER, KITS, Kit};
pub use placement::{Hit, PLACED_LENGTHS, Placed, Placement, Window};
