//! Feature blocks: the ways in which a sequence becomes numbers.
//!
//! A new block is one file in `blocks/` that implements [`FeatureBlock`], and one line in
//! `blocks/mod.rs`. Outside this crate, call [`register`] instead.

mod block;
mod blocks;
mod extractor;
mod gapped;
mod locate;
mod matrix;
mod memory;
mod mining;
mod pool;
mod prepared;
mod references;
mod registry;
mod sample;

pub use block::{BlockSettings, Context, FeatureBlock, Needs};
pub(crate) use extractor::{EARLIER_SCORE, Extractor, FeatureSet, Role};
pub(crate) use locate::locate;
pub use matrix::Matrix;
pub(crate) use matrix::column_moments;
pub(crate) use prepared::check_bases_at_loci;
pub use references::{ReferenceFiles, References};
pub use registry::register;
pub(crate) use sample::Sample;
