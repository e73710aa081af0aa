use serde::{Deserialize, Serialize};

/// A strand of the genome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Strand {
    /// The strand that the reference spells.
    Plus,
    /// Its reverse complement.
    Minus,
}

impl Strand {
    /// `+` or `-`.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Minus => "-",
        }
    }
}

/// A chromosome or scaffold, by its place in the list of names that goes with a set of loci.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChromosomeId(pub u32);

impl ChromosomeId {
    /// The place in the list of names.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a sequence lies: 0-based and half-open, as in BED.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Locus {
    /// The chromosome or scaffold.
    pub chromosome: ChromosomeId,
    /// The first base.
    pub start: u64,
    /// One past the last base.
    pub end: u64,
    /// The strand that the sequence reads along.
    pub strand: Strand,
}

impl Locus {
    /// The position of the sequence's first base.
    pub fn five_prime(&self) -> u64 {
        match self.strand {
            Strand::Plus => self.start,
            Strand::Minus => self.end.saturating_sub(1),
        }
    }
}
