//! Arithmetic on bases packed 32 to a word.

use fearless_simd::{prelude::*, u32x16};

/// The bases in a 64-bit word. The first is in the lowest two bits.
pub(crate) const WORD_BASES: usize = 32;

/// The lower bit of every base.
pub(crate) const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// The first 32 letters as a word. A letter that is not a base gets an arbitrary code.
#[inline(always)]
pub(crate) fn pack(letters: &[u8]) -> u64 {
    // Bits 1 to 3 of A, C, G, T and U give their codes, in either case.
    let eight = |letters: &[u8; 8]| {
        let bytes = u64::from_le_bytes(*letters);
        let codes = (bytes >> 1 ^ bytes >> 2) & 0x0303_0303_0303_0303;
        let pairs = (codes | codes >> 6) & 0x000f_000f_000f_000f;
        let fours = (pairs | pairs >> 12) & 0x0000_00ff_0000_00ff;
        (fours | fours >> 24) & 0xffff
    };
    let letters = &letters[..letters.len().min(WORD_BASES)];
    // The first and the last few letters cover all, and overlap where they agree: no loop, and few branches.
    let sixteen =
        |letters: &[u8; 16]| eight(&letters.as_chunks().0[0]) | eight(&letters.as_chunks().0[1]) << 16;
    if let (Some(first), Some(last)) = (letters.first_chunk(), letters.last_chunk()) {
        sixteen(first) | sixteen(last) << (2 * letters.len() - 32)
    } else if let (Some(first), Some(last)) = (letters.first_chunk(), letters.last_chunk()) {
        eight(first) | eight(last) << (2 * letters.len() - 16)
    } else {
        letters.iter().rev().fold(0, |word, &b| word << 2 | u64::from((b >> 1 ^ b >> 2) & 3))
    }
}

/// Both bits of the first `count` bases, or of all 32.
#[inline(always)]
pub(crate) fn first_bases(count: usize) -> u64 {
    if count >= WORD_BASES { u64::MAX } else { (1 << (2 * count)) - 1 }
}

/// The lower bit of each base at which two words differ.
#[inline(always)]
pub(crate) fn differences(one: u64, other: u64) -> u64 {
    let bits = one ^ other;
    (bits | bits >> 1) & LOW_BITS
}

/// A key's hash, of which the upper bits are the good ones. Model files hold such hashes.
#[inline(always)]
pub(crate) fn hash(key: u64) -> u64 {
    key.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The reverse complement of the first `count` bases of a word.
#[inline(always)]
pub(crate) fn opposite_strand(word: u64, count: usize) -> u64 {
    reverse(!word, count)
}

/// The first `count` bases of a word, last first.
#[inline(always)]
pub(crate) fn reverse(word: u64, count: usize) -> u64 {
    let swap = |word: u64, low: u64, bits: u32| (word & low) << bits | word >> bits & low;
    swap(swap(word.swap_bytes(), 0x0f0f_0f0f_0f0f_0f0f, 4), 0x3333_3333_3333_3333, 2)
        >> (2 * (WORD_BASES - count))
}

/// The sixteen bases from each of the first sixteen of `word`.
#[inline(always)]
pub(crate) fn words_from<S: Simd>(simd: S, word: u64) -> u32x16<S> {
    let right = u32x16::from_slice(simd, &std::array::from_fn::<_, 16, _>(|lane| 2 * lane as u32));
    let left = u32x16::splat(simd, 31) - right;
    u32x16::splat(simd, word as u32) >> right | u32x16::splat(simd, ((word >> 32) as u32) << 1) << left
}
