//! What the results say of a cluster.

use serde::{Deserialize, Serialize};

use crate::genome::Strand;
use crate::library::Excess;
use crate::search::InvertedRepeat;

/// How a cluster is transcribed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// From one strand, as flamenco is.
    UniStrand,
    /// From both strands along its length, as 42AB is.
    DualStrand,
    /// Outwards from a central promoter, as many pachytene clusters are.
    Divergent,
}

impl Kind {
    /// The name in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::UniStrand => "uni-strand",
            Self::DualStrand => "dual-strand",
            Self::Divergent => "divergent",
        }
    }
}

/// The rules that a cluster must meet, in the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// Its reads span 1 kb.
    Span,
    /// Its unique reads begin at ten places.
    Sites,
    /// A third of its reads are of piRNA size.
    Size,
    /// Those favour 1U or 10A.
    Bias,
}

impl Rule {
    /// What a candidate that fails the rule is like.
    pub fn failure(self) -> &'static str {
        match self {
            Self::Span => "a span under 1 kb",
            Self::Sites => "fewer than 10 unique 5' ends",
            Self::Size => "under a third of reads of piRNA size",
            Self::Bias => "no clear 1U or 10A bias",
        }
    }
}

/// A cluster, or a candidate that was rejected. Figures are over all samples, and of reads of piRNA size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    /// Made of its chromosome and start, so that it does not change when other clusters come or go.
    pub id: String,
    /// The chromosome's name.
    pub chromosome: String,
    /// The first base, from 0.
    pub start: u64,
    /// One past the last base.
    pub end: u64,
    /// How it is transcribed.
    pub kind: Kind,
    /// The strand of a uni-strand cluster.
    pub strand: Option<Strand>,
    /// The reads with no other hit.
    pub unique_reads: u64,
    /// All reads, each hit weighted 1/n.
    pub weighted_reads: f64,
    /// The different 5′ ends of unique reads.
    pub unique_sites: usize,
    /// The share of its reads of any length that are of piRNA size.
    pub size_share: f64,
    /// Reads that begin with U.
    pub first_u: Excess,
    /// Reads with A at their tenth base.
    pub tenth_a: Excess,
    /// The share with either.
    pub first_u_or_tenth_a: f64,
    /// The share of unique reads on the plus strand.
    pub plus_share: f64,
    /// The share of its kilobases that have reads.
    pub spread: f64,
    /// The z of ping-pong.
    pub ping_pong_z: Option<f64>,
    /// The samples that by themselves have ten different unique sequences in it.
    pub supporting_samples: usize,
    /// Whether an inverted repeat has an arm at each end; `None` if there was no genome to look in.
    pub is_bracketed: Option<bool>,
    /// The longest such repeat.
    pub inverted_repeat: Option<InvertedRepeat>,
    /// Weighted reads on the plus strand, in equal bins from start to end.
    pub plus_coverage: Vec<f64>,
    /// The same on the minus strand.
    pub minus_coverage: Vec<f64>,
}
