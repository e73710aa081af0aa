//! Placing short sequences on references, the structural-RNA screen, and finding adapters.

mod adapter;
mod consensus;
mod filter;
mod inverted_repeats;
mod kits;
mod oriented;
mod placement;
mod screen;
#[cfg(test)]
mod testing;

pub use adapter::{AdapterChoice, ReadLayout};
pub use consensus::{ConsensusIndex, MAX_MISMATCHES};
pub(crate) use filter::Filter;
pub(crate) use inverted_repeats::inverted_repeats;
pub use inverted_repeats::{InvertedRepeat, bracketing_repeats};
pub use kits::{FIVE_PRIME_ADAPTER, KITS, Kit};
pub use placement::{Hit, PLACED_LENGTHS, Placement, Window};
pub use screen::{Class, Finding, Gene, Screen};
