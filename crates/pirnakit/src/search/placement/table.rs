//! The index of the reads: a filter that rejects most genome positions, and buckets behind it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u64x8};
use rayon::prelude::*;

use super::seed::Seed;
use crate::genome::Strand;
use crate::search::filter::{Filter, Hashing};
use crate::search::oriented::Oriented;
use crate::sequence::Sequences;
use crate::sequence::packed::{LOW_BITS, WORD_BASES, differences, first_bases};

/// Small in tests, so that they meet several parts.
const BUCKETS_PER_PART: usize = if cfg!(test) { 1 << 9 } else { 1 << 13 };
/// Dealing out to more places at once would miss the cache itself.
const MAX_PARTS: usize = 512;
/// So many entries are tested without a branch; few buckets hold more.
const GLANCED: usize = 4;

/// One strand of one read, under one shift of the seed.
///
/// All entries are laid in the same *frame*, the 32 bases that begin [`Seed::reach_back`] before the
/// seed, so that one word of the genome tests a whole bucket.
#[derive(Clone, Copy, Pod, Zeroable)]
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
    /// There is a bucket for each word of the filter.
    bucket_starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Table {
    /// Indexes both strands of the `members` of `sequences`. The entries are first dealt out to parts that
    /// each fit a core's cache, and then sorted there.
    pub fn new(sequences: &Sequences, members: &[u32], seed: Seed) -> Self {
        let hashing = Hashing::for_keys(2 * members.len() * seed.shifts);
        let part_buckets = BUCKETS_PER_PART.max(hashing.words() / MAX_PARTS).min(hashing.words());
        let (parts, part_bits) = (hashing.words() / part_buckets, part_buckets.ilog2());
        let slot = |entry: &Entry| hashing.slot(seed.key(entry.bases));
        let (mut entries, part_sizes) =
            deal(sequences, members, seed, parts, |entry| slot(entry).0 >> part_bits);

        let (mut filter, mut bucket_starts) = (Filter::empty(hashing), vec![0; hashing.words() + 1]);
        let (mut rest, mut total) = (&mut entries[..], 0);
        let part = |size: usize| {
            let entries = rest.split_off_mut(..size).expect("the parts add up to all entries");
            total += size as u32;
            (total - size as u32, entries)
        };
        let tables =
            filter.words_mut().par_chunks_mut(part_buckets).zip(bucket_starts.par_chunks_mut(part_buckets));
        let parts: Vec<(u32, &mut [Entry])> = part_sizes.into_iter().map(part).collect();
        parts.into_par_iter().zip(tables).for_each(|((first, entries), (words, starts))| {
            // A counting sort: sum the sizes into each bucket's end, then fill each from its end.
            let unsorted = entries.to_vec();
            for (word, bits) in unsorted.iter().map(slot) {
                words[word & (part_buckets - 1)] |= bits;
                starts[word & (part_buckets - 1)] += 1;
            }
            let mut end = first;
            for size in starts.iter_mut() {
                end += *size;
                *size = end;
            }
            for entry in &unsorted {
                let start = &mut starts[slot(entry).0 & (part_buckets - 1)];
                *start -= 1;
                entries[(*start - first) as usize] = *entry;
            }
        });
        bucket_starts[hashing.words()] = total;
        let skipped = (0..WORD_BASES).filter(|at| seed.shifts > 1 && (at + 2) % seed.shifts == 0);
        Self { seed, tolerated: skipped.map(|at| 1 << (2 * at)).sum(), filter, bucket_starts, entries }
    }

    /// The entries whose seed may be the one in `frame`.
    #[inline(always)]
    pub fn bucket(&self, frame: u64) -> Range<u32> {
        let (bucket, _) = self.filter.hashing.slot(self.seed.key(frame));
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
        const { assert!(cfg!(target_endian = "little"), "the margins are the top of an entry's second word") };
        let words =
            u64x8::from_slice(simd, bytemuck::cast_slice(&self.entries[bucket.start as usize..][..GLANCED]));
        let (margins, all) = (words.slide_within_blocks::<1>(words) >> 48, u64x8::splat(simd, u64::MAX));
        let bits = words ^ frame;
        let differing = (bits | bits >> 1) & LOW_BITS & all << (margins & 63) & all >> (margins >> 8 & 63);
        let fitting = (differing & ((differing - 1) | !self.tolerated)).simd_eq(0).to_bitmask();
        (fitting & FIRST_WORDS != 0) | (bucket.end - bucket.start > GLANCED as u32)
    }
}

/// All entries, by their part and then in the order of `members`, with blank ones to glance at after them;
/// and the size of each part.
fn deal(
    sequences: &Sequences,
    members: &[u32],
    seed: Seed,
    parts: usize,
    part_of: impl Fn(&Entry) -> usize + Sync,
) -> (Vec<Entry>, Vec<usize>) {
    let shares = Vec::from_iter(members.chunks(members.len() / (2 * rayon::current_num_threads()) + 1));
    let count = |share: &&[u32]| {
        let mut sizes = vec![0; parts];
        for_each_entry(sequences, share, seed, |entry| sizes[part_of(&entry)] += 1);
        sizes
    };
    let sizes: Vec<Vec<usize>> = shares.par_iter().map(count).collect();
    let part_sizes =
        Vec::from_iter((0..parts).map(|part| sizes.iter().map(|sizes| sizes[part]).sum::<usize>()));
    let mut entries = bytemuck::zeroed_vec(part_sizes.iter().sum::<usize>() + GLANCED);
    let (mut rest, mut places) = (&mut entries[..], Vec::from_iter(shares.iter().map(|_| Vec::new())));
    for part in 0..parts {
        for (places, sizes) in places.iter_mut().zip(&sizes) {
            places.push(rest.split_off_mut(..sizes[part]).expect("the entries were counted").iter_mut());
        }
    }
    shares.into_par_iter().zip(places).for_each(|(share, mut places)| {
        for_each_entry(sequences, share, seed, |entry| {
            *places[part_of(&entry)].next().expect("the entries were counted") = entry;
        });
    });
    (entries, part_sizes)
}

#[inline(always)]
fn for_each_entry(sequences: &Sequences, members: &[u32], seed: Seed, mut visit: impl FnMut(Entry)) {
    for &member in members {
        let sequence = &sequences[member as usize];
        visit_entries(Oriented { sequence, reversed: false }, member, seed, &mut visit);
        visit_entries(Oriented { sequence, reversed: true }, member, seed, &mut visit);
    }
}

#[inline(always)]
fn visit_entries(read: Oriented, sequence: u32, seed: Seed, visit: &mut impl FnMut(Entry)) {
    let length = read.sequence.len();
    let (bases, unknown) = read.word(0);
    let forced_shift = (unknown != 0).then(|| seed.shift_skipping(unknown.trailing_zeros() as usize / 2));
    for shift in forced_shift.map_or(0..seed.shifts, |shift| shift..shift + 1) {
        let lead = seed.reach_back() - shift;
        let partial = unknown != 0 || lead + length > WORD_BASES;
        let flags = (u16::from(read.reversed) * Entry::REVERSED) | (u16::from(partial) * Entry::PARTIAL);
        let margins = [2 * lead as u8, first_bases(lead + length).leading_zeros() as u8];
        visit(Entry { bases: bases << (2 * lead), sequence, shape: length as u16 | flags, margins });
    }
}
