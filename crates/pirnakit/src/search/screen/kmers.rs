//! A set of 16-mers held as hashes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::genome::pack;

/// The bases of a k-mer, which fill 32 bits. The first is lowest.
pub(super) const K: usize = 16;

/// N gets some base's code, and so is a match or a mismatch like any other.
#[inline(always)]
pub(super) fn kmer_at(sequence: &[u8], start: usize) -> u32 {
    pack(&sequence[start..start + K]) as u32
}

/// A hash whose bits are all good. It is part of the format of the built-in screen.
#[inline(always)]
pub(super) fn mix(kmer: u32) -> u64 {
    let product = u128::from(u64::from(kmer) ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// A Bloom filter with four bits of one word for each k-mer. About 1% of absent k-mers pass.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct KmerSet<'a> {
    #[serde(borrow)]
    bytes: Cow<'a, [u8]>,
}

impl KmerSet<'_> {
    pub fn new(distinct: impl ExactSizeIterator<Item = u32>) -> Self {
        const BITS_PER_KMER: usize = 13;
        let mut bytes = vec![0; 8 * (distinct.len() * BITS_PER_KMER / 64 + 64)];
        let words = bytes.as_chunks_mut().0;
        for kmer in distinct {
            let (word, bits) = slot(kmer, words.len());
            words[word] = (u64::from_le_bytes(words[word]) | bits).to_le_bytes();
        }
        Self { bytes: bytes.into() }
    }

    #[inline(always)]
    pub fn holds(&self, kmer: u32) -> bool {
        let words = self.bytes.as_chunks().0;
        let (word, bits) = slot(kmer, words.len());
        u64::from_le_bytes(words[word]) & bits == bits
    }
}

#[inline(always)]
fn slot(kmer: u32, words: usize) -> (usize, u64) {
    let hash = mix(kmer);
    let bits = 1 << (hash & 63) | 1 << (hash >> 6 & 63) | 1 << (hash >> 12 & 63) | 1 << (hash >> 18 & 63);
    ((((hash >> 32) * words as u64) >> 32) as usize, bits)
}
