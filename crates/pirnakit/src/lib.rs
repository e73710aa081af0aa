//! Identify piRNAs in candidate lists and small-RNA libraries.
//!
//! The modules are layers, declared in the order in which data flows; each uses only those before it.
//! The library never prints or exits, and every long call takes a [`Job`].

#![warn(missing_docs)]

mod error;
pub mod runtime;

pub mod genome;
pub mod sequence;

pub mod io;

pub mod fold;
pub mod search;

pub mod features;

pub mod kernel;

mod learn;

pub mod model;

pub mod evaluate;
pub mod negatives;

pub mod library;

pub mod cluster;

pub mod summary;

pub mod report;

pub mod run;

pub use error::{Error, Result};
pub use runtime::Job;
