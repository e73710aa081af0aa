//! Identify piRNAs in candidate lists and small-RNA libraries.
//!
//! Start from [`model::Predictor`] to judge sequences, [`model::train`] to fit a model, [`run::run`] to
//! analyse libraries, and [`features::FeatureBlock`] to add features of your own.
//! The library never prints or exits, and every long call takes a [`Job`].

#![warn(missing_docs)]

// The layers, in the order in which data flows. Each uses only those before it: see `tests/layers.rs`.
mod error;
pub mod runtime;

pub mod sequence;

pub mod genome;

pub mod io;

pub mod fold;
mod search;

pub mod features;

mod kernel;
mod learn;

pub mod model;

pub mod evaluate;
pub mod negatives;

mod library;

pub mod cluster;

mod summary;

pub mod report;
pub mod run;

pub use error::{Error, Result};
pub use runtime::Job;

/// What this repository's asset builders, benchmarks and fuzzer reach for. It is no part of the API.
#[doc(hidden)]
pub mod internals {
    pub use crate::io::fastx::FastxReader;
    pub use crate::library::Sample;
    pub use crate::search::{
        Class, ConsensusIndex, FIVE_PRIME_ADAPTER, Gene, KITS, MAX_MISMATCHES, Placement, Screen, Window,
    };
}
