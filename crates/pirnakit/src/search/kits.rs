//! The adapters of the common small-RNA kits, as their makers publish them.

/// A library kit, or several that share an adapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kit {
    /// The name that users know it by.
    pub name: &'static str,
    /// The 3′ adapter, as it follows the insert in a read.
    pub adapter: &'static [u8],
    /// The random bases at each end of the insert.
    pub random_bases: usize,
    /// The length of the unique molecular identifier that follows the adapter.
    pub umi_length: usize,
}

const fn kit(name: &'static str, adapter: &'static [u8]) -> Kit {
    Kit { name, adapter, random_bases: 0, umi_length: 0 }
}

const TRUSEQ: &[u8] = b"TGGAATTCTCGGGTGCCAAGGAACTCCAGTCAC";

/// The known kits. Of two with one adapter, the commoner comes first. Some adapters end in another:
/// QIAseq's in the cloning linker, and Illumina v1.5's in v1's.
pub const KITS: &[Kit] = &[
    kit("Illumina TruSeq", TRUSEQ),
    Kit { random_bases: 4, ..kit("NEXTflex", TRUSEQ) },
    kit("NEBNext", b"AGATCGGAAGAGCACACGTCTGAACTCCAGTCAC"),
    Kit { umi_length: 12, ..kit("QIAseq", b"AACTGTAGGCACCATCAAT") },
    kit("Illumina v1.5", b"ATCTCGTATGCCGTCTTCTGCTTG"),
    kit("Illumina v1", b"TCGTATGCCGTCTTCTGCTTG"),
    kit("miRNA cloning linker 1", b"CTGTAGGCACCATCAAT"),
    kit("MGI/BGI", b"AGTCGGAGGCCAAGCGGTCTTAGGAAGACAA"),
    kit("Nextera", b"CTGTCTCTTATACACATCT"),
    kit("Ion Torrent", b"ATCACCGACTGCCCATAGAGAGG"),
    kit("SOLiD", b"CGCCTTGGCCGTACAGCAG"),
];

/// The 5′ adapter of the Illumina, NEBNext, NEXTflex and QIAseq kits. It shows in adapter dimers.
pub const FIVE_PRIME_ADAPTER: &[u8] = b"GTTCAGAGTTCTACAGTCCGACGATC";
