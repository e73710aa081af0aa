//! Placing short sequences on references, and finding adapters.

mod kits;

pub use kits::{FIVE_PRIME_ADAPTER, KITS, Kit};
