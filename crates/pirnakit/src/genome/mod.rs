//! Loci, strands and assemblies.

mod locus;
mod names;

pub use locus::{ChromosomeId, Locus, Strand};
pub use names::ChromosomeNames;
