//! What the screen says of a sequence.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A kind of sequence that is no piRNA. A sequence that fits several gets the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Class {
    /// A read that still carries a kit's adapter, or is a piece of one.
    Adapter,
    /// A run of one base.
    Homopolymer,
    /// A tandem repeat of two to six bases.
    SimpleRepeat,
    /// Ribosomal RNA or its precursor, from the nucleus or the mitochondrion.
    RRna,
    /// Transfer RNA.
    TRna,
    /// Y RNA.
    YRna,
    /// Vault RNA.
    VaultRna,
    /// Small nuclear RNA.
    SnRna,
    /// A mature miRNA, or a variant of one with other ends.
    MiRna,
    /// Small nucleolar or Cajal-body RNA.
    SnoRna,
    /// Another part of a miRNA's precursor.
    MiRnaHairpin,
    /// 7SL, 7SK, RNase P and MRP RNA, and those of the user's genes that name no class.
    OtherRna,
}

impl Class {
    /// Every class, in order.
    pub const ALL: [Self; 12] = [
        Self::Adapter,
        Self::Homopolymer,
        Self::SimpleRepeat,
        Self::RRna,
        Self::TRna,
        Self::YRna,
        Self::VaultRna,
        Self::SnRna,
        Self::MiRna,
        Self::SnoRna,
        Self::MiRnaHairpin,
        Self::OtherRna,
    ];

    /// The name for tables and messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Adapter => "adapter",
            Self::Homopolymer => "homopolymer",
            Self::SimpleRepeat => "simple repeat",
            Self::RRna => "rRNA",
            Self::TRna => "tRNA",
            Self::YRna => "Y RNA",
            Self::VaultRna => "vault RNA",
            Self::SnRna => "snRNA",
            Self::MiRna => "miRNA",
            Self::SnoRna => "snoRNA",
            Self::MiRnaHairpin => "miRNA hairpin",
            Self::OtherRna => "other ncRNA",
        }
    }

    /// The class that a FASTA header names, as in `tRNA|Gly`, `gene_biotype:snoRNA` or `hsa-miR-21-5p`.
    pub(super) fn named_in(header: &str) -> Self {
        let header = header.to_ascii_lowercase();
        let words: Vec<&str> = header.split(|letter: char| !letter.is_ascii_alphanumeric()).collect();
        let named = |(at, word): (usize, &&str)| match (*word, words.get(at + 1).copied()) {
            ("rrna", _) | ("ribosomal", Some("rna")) => Some(Self::RRna),
            ("trna", _) | ("transfer", Some("rna")) => Some(Self::TRna),
            ("yrna", _) | ("y", Some("rna")) => Some(Self::YRna),
            ("vault" | "vtrna", _) => Some(Self::VaultRna),
            ("snrna" | "spliceosomal", _) | ("small", Some("nuclear")) => Some(Self::SnRna),
            ("snorna" | "scarna", _) | ("small", Some("nucleolar")) => Some(Self::SnoRna),
            ("mirna" | "microrna" | "mir" | "let" | "bantam", _) => Some(Self::MiRna),
            _ => None,
        };
        words.iter().enumerate().find_map(named).unwrap_or(Self::OtherRna)
    }
}

/// Why a sequence is no piRNA. It displays as a short reason, such as `tRNA fragment (tRNA-Gly)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Finding<'a> {
    /// The kind of sequence.
    pub class: Class,
    /// The gene or the kit, where the reference names it. Of genes that share the bases, one is named.
    pub gene: Option<&'a str>,
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.class.name())?;
        formatter.write_str(match self.class {
            Class::Adapter => " still attached",
            Class::Homopolymer | Class::SimpleRepeat | Class::MiRna => "",
            _ => " fragment",
        })?;
        self.gene.map_or(Ok(()), |gene| write!(formatter, " ({gene})"))
    }
}
