//! A set of 16-mers held as hashes.

use std::borrow::Cow;

use crate::runtime::simd::bits_where;
use crate::sequence::packed::pack;
use fearless_simd::{prelude::*, u64x8};
use serde::{Deserialize, Serialize};

/// The bases of a k-mer, which fill 32 bits. The first is lowest.
pub(super) const K: usize = 16;

/// The k-mers in one vector.
pub(super) const LANES: usize = 8;
const SALT: u64 = 0x243f_6a88_85a3_08d3;
const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// N gets some base's code, and so is a match or a mismatch like any other.
#[inline(always)]
pub(super) fn kmer_at(sequence: &[u8], start: usize) -> u32 {
    pack(&sequence[start..start + K]) as u32
}

/// A hash whose bits are all good. It is part of the format of the built-in screen.
#[inline(always)]
pub(super) fn mix(kmer: u32) -> u64 {
    let product = u128::from(u64::from(kmer) ^ SALT) * u128::from(FACTOR);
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

    /// A bit for each of up to 64 k-mers that the set holds. `kmers` gives those from an index on, each in the
    /// low half of a lane. With all hashes ready first, the look-ups wait for memory together.
    #[inline(always)]
    pub fn held<S: Simd>(&self, simd: S, count: usize, kmers: impl Fn(usize) -> u64x8<S>) -> u64 {
        let words = self.bytes.as_chunks().0;
        let (mut places, mut wanted) = ([0; 64], [0; 64]);
        for first in (0..count).step_by(LANES) {
            let (word, bits) = slots(simd, kmers(first), words.len());
            word.store_slice(&mut places[first..][..LANES]);
            bits.store_slice(&mut wanted[first..][..LANES]);
        }
        let probes = places[..count].iter().zip(&wanted[..count]);
        bits_where(probes.map(|(&word, &bits)| !u64::from_le_bytes(words[word as usize]) & bits == 0))
    }
}

#[inline(always)]
fn slot(kmer: u32, words: usize) -> (usize, u64) {
    let hash = mix(kmer);
    let bits = 1 << (hash & 63) | 1 << (hash >> 6 & 63) | 1 << (hash >> 12 & 63) | 1 << (hash >> 18 & 63);
    ((((hash >> 32) * words as u64) >> 32) as usize, bits)
}

/// The vector twin of [`slot`], with the long product of [`mix`] in pieces of 32 bits.
#[inline(always)]
fn slots<S: Simd>(simd: S, kmers: u64x8<S>, words: usize) -> (u64x8<S>, u64x8<S>) {
    const LOW: u64 = u32::MAX as u64;
    const OF_SALT: u128 = (SALT & !LOW) as u128 * FACTOR as u128;
    let salted = (kmers ^ SALT) & LOW;
    let low = salted * (FACTOR & LOW) + (OF_SALT as u64 & LOW);
    let middle = salted * (FACTOR >> 32) + (low >> 32) + (OF_SALT as u64 >> 32);
    let hash = (middle << 32 | low & LOW) ^ ((middle >> 32) + (OF_SALT >> 64) as u64);
    let one = u64x8::splat(simd, 1);
    let bits =
        one << (hash & 63) | one << (hash >> 6 & 63) | one << (hash >> 12 & 63) | one << (hash >> 18 & 63);
    (((hash >> 32) * u64::from(words as u32)) >> 32, bits)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use rand::Rng;

    use super::*;
    use crate::runtime::{seeded, simd};

    #[test]
    fn many_look_ups_agree_with_one_at_a_time() {
        let mut random = seeded(1);
        let kmers: Vec<u64> = (0..6400).map(|_| random.random()).collect();
        let set = KmerSet::new(kmers.iter().step_by(3).map(|&kmer| kmer as u32));
        for (name, level) in simd::available() {
            for (kmers, count) in kmers.chunks(64).zip((0..=64).cycle()) {
                let expected: u64 = (0..count).map(|at| u64::from(set.holds(kmers[at] as u32)) << at).sum();
                let held = dispatch!(level, simd => {
                    set.held(simd, count, |first| u64x8::from_slice(simd, &kmers[first..][..LANES]))
                });
                assert_eq!(held, expected, "{name}");
            }
        }
    }
}
