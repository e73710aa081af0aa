//! Bases, and compact lists of sequences.
//!
//! Inside pirnakit a sequence is upper-case ASCII with T for U; IUPAC ambiguity codes are kept.

mod bases;
mod distinct;
mod kmers;
pub(crate) mod packed;
mod ragged;

pub(crate) use bases::holds_bases;
pub use bases::{AMBIGUOUS, BASES, NotNucleotide, base_code, is_unambiguous, normalise, reverse_complement};
pub(crate) use distinct::Distinct;
pub(crate) use kmers::{kmer_codes, kmer_runs, kmer_text};
pub use ragged::Ragged;

/// Normalised sequences, stored end to end.
pub type Sequences = Ragged<u8>;

/// A uniformly random sequence of A, C, G and T.
pub fn random_sequence(length: usize, random: &mut impl rand::Rng) -> Vec<u8> {
    (0..length).map(|_| BASES[random.random_range(0..4)]).collect()
}

/// A hash of `bytes` that is the same in every release, so that a model may store it.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// 100·(G + C) / length, or 0 for an empty sequence.
pub(crate) fn gc_percent(sequence: &[u8]) -> f32 {
    100.0 * sequence.iter().filter(|&&base| base == b'G' || base == b'C').count() as f32
        / sequence.len().max(1) as f32
}
