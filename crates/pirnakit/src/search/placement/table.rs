//! The index of the reads: a filter that rejects most genome positions, and buckets behind it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u64x8};

use super::seed::Seed;
use crate::genome::Strand;
use crate::search::Filter;
use crate::search::oriented::Oriented;
use crate::sequence::Sequences;
use crate::sequence::packed::{LOW_BITS, WORD_BASES, differences, first_bases, hash};

/// So many entries are tested without a branch; few buckets hold more.
const GLANCED: usize = 4;

/// One strand of one read, under one shift of the seed.
///
/// All entries are laid in the same *frame*, the 32 bases that begin [`Seed::reach_back`] before the
/// seed, so that one word of the genome tests a whole bucket.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    bases: u64,
    pub sequence: u32,
    /// The read's length, and the flags below.
    shape: u16,
    /// The bits of the frame before and after the read.
    margins: [u8; 2],
}

impl Entry {
    const REVERSED: u16 = 1 << 15;
    const PARTIAL: u16 = 1 << 14;

    #[inline(always)]
    pub fn length(self) -> u16 {
        self.shape & (Self::PARTIAL - 1)
    }

    #[inline(always)]
    pub fn strand(self) -> Strand {
        if self.shape & Self::REVERSED == 0 { Strand::Plus } else { Strand::Minus }
    }

    /// Whether the frame cannot settle a hit, because the read outgrows it or holds an N.
    #[inline(always)]
    pub fn is_partial(self) -> bool {
        self.shape & Self::PARTIAL != 0
    }

    /// Where in the frame the read begins.
    #[inline(always)]
    pub fn lead(self) -> usize {
        usize::from(self.margins[0] / 2)
    }

    /// Whether the read differs from `frame` in at most one base, and that one of the `tolerated`.
    #[inline(always)]
    pub fn fits(self, frame: u64, tolerated: u64) -> bool {
        let differing =
            differences(self.bases, frame) & u64::MAX << self.margins[0] & u64::MAX >> self.margins[1];
        differing & (!tolerated | differing.wrapping_sub(1)) == 0
    }
}

/// The reads that share a seed.
pub(super) struct Table {
    pub seed: Seed,
    /// The lower bit of each base of the frame that the seed's pattern skips.
    pub tolerated: u64,
    pub filter: Filter,
    bucket_shift: u32,
    bucket_starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Table {
    /// Indexes both strands of the `members` of `sequences`.
    pub fn new(sequences: &Sequences, members: &[u32], seed: Seed) -> Self {
        let capacity = 2 * members.len() * seed.shifts;
        let buckets = (capacity / 2).next_power_of_two().max(2);
        let skipped = (0..WORD_BASES).filter(|at| seed.shifts > 1 && (at + 2) % seed.shifts == 0);
        let mut table = Self {
            seed,
            tolerated: skipped.map(|at| 1 << (2 * at)).sum(),
            filter: Filter::new(capacity),
            bucket_shift: 64 - buckets.ilog2(),
            bucket_starts: vec![0; buckets + 1],
            entries: Vec::new(),
        };
        // A counting sort: sum the sizes into each bucket's end, then fill each from its end.
        for_each_batch(sequences, members, seed, |batch| {
            for entry in batch {
                table.filter.insert(table.key(entry.bases));
                let bucket = table.bucket_index(entry.bases);
                table.bucket_starts[bucket] += 1;
            }
        });
        let mut total = 0;
        for size in &mut table.bucket_starts {
            total += *size;
            *size = total;
        }
        table.entries = vec![Entry::default(); total as usize + GLANCED];
        for_each_batch(sequences, members, seed, |batch| {
            for entry in batch {
                let bucket = table.bucket_index(entry.bases);
                table.bucket_starts[bucket] -= 1;
                table.entries[table.bucket_starts[bucket] as usize] = *entry;
            }
        });
        table
    }

    #[inline(always)]
    fn key(&self, frame: u64) -> u64 {
        frame >> (2 * self.seed.reach_back()) & self.seed.mask
    }

    #[inline(always)]
    fn bucket_index(&self, frame: u64) -> usize {
        (hash(self.key(frame)) >> self.bucket_shift) as usize
    }

    /// The entries whose seed may be the one in `frame`.
    #[inline(always)]
    pub fn bucket(&self, frame: u64) -> Range<u32> {
        let bucket = self.bucket_index(frame);
        self.bucket_starts[bucket]..self.bucket_starts[bucket + 1]
    }

    #[inline(always)]
    pub fn entries(&self, bucket: &Range<u32>) -> &[Entry] {
        &self.entries[bucket.start as usize..bucket.end as usize]
    }

    /// False only if no entry of `bucket` fits `frame`: the vector twin of [`Entry::fits`]. It has no branch to
    /// mispredict, so the cache misses of many buckets overlap.
    #[inline(always)]
    pub fn may_fit<S: Simd>(&self, simd: S, bucket: &Range<u32>, frame: u64) -> bool {
        const FIRST_WORDS: u64 = 0b0101_0101;
        let words =
            u64x8::from_slice(simd, bytemuck::cast_slice(&self.entries[bucket.start as usize..][..GLANCED]));
        let (margins, all) = (words.slide_within_blocks::<1>(words) >> 48, u64x8::splat(simd, u64::MAX));
        let bits = words ^ frame;
        let differing = (bits | bits >> 1) & LOW_BITS & all << (margins & 63) & all >> (margins >> 8 & 63);
        let fitting = (differing & ((differing - 1) | !self.tolerated)).simd_eq(0).to_bitmask();
        (fitting & FIRST_WORDS != 0) | (bucket.end - bucket.start > GLANCED as u32)
    }
}

/// Makes the entries in batches, so that the cache misses of filing them overlap.
fn for_each_batch(sequences: &Sequences, members: &[u32], seed: Seed, mut file: impl FnMut(&[Entry])) {
    let mut batch = Vec::new();
    for members in members.chunks(256) {
        batch.clear();
        for &member in members {
            let sequence = &sequences[member as usize];
            push_entries(Oriented { sequence, reversed: false }, member, seed, &mut batch);
            push_entries(Oriented { sequence, reversed: true }, member, seed, &mut batch);
        }
        file(&batch);
    }
}

#[inline(always)]
fn push_entries(read: Oriented, sequence: u32, seed: Seed, entries: &mut Vec<Entry>) {
    let length = read.sequence.len();
    let (bases, unknown) = read.word(0);
    let forced_shift = (unknown != 0).then(|| seed.shift_skipping(unknown.trailing_zeros() as usize / 2));
    for shift in forced_shift.map_or(0..seed.shifts, |shift| shift..shift + 1) {
        let lead = seed.reach_back() - shift;
        let partial = unknown != 0 || lead + length > WORD_BASES;
        let flags = (u16::from(read.reversed) * Entry::REVERSED) | (u16::from(partial) * Entry::PARTIAL);
        let margins = [2 * lead as u8, first_bases(lead + length).leading_zeros() as u8];
        entries.push(Entry { bases: bases << (2 * lead), sequence, shape: length as u16 | flags, margins });
    }
}
