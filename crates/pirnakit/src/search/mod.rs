//! Placing short sequences on references, and finding adapters.
