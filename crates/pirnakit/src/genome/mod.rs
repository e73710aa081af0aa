//! Loci, strands and assemblies.

mod locus;

pub use locus::{ChromosomeId, Locus, Strand};
