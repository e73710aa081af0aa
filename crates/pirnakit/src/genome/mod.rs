//! Loci, strands and assemblies.

mod assembly;
mod locus;
mod lookup;
mod names;
mod reference;

pub(crate) use assembly::chromosome_key;
pub use assembly::{Assembly, Chromosome, Landmarks};
pub use locus::{ChromosomeId, Locus, Strand};
pub(crate) use lookup::NameLookup;
pub use names::ChromosomeNames;
pub use reference::Reference;
