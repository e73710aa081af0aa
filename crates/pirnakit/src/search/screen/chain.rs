//! Matching a sequence against genes of which only the k-mers are known.

use fearless_simd::{prelude::*, u64x8};

use super::kmers::{K, KmerSet, LANES, kmer_at};
use crate::runtime::simd::set_bits;
use crate::sequence::packed::{WORD_BASES, pack};

/// The shortest match that counts.
pub(super) const SHORTEST_MATCH: usize = 18;
/// A skipped base in the middle is sought only in sequences of piRNA size, since it doubles the look-ups.
const SHORTEST_SKIPPING: usize = 24;
/// The longest untemplated tail with which a mismatch anywhere else is still found.
const TAIL: usize = 3;
/// What the first, second and third edit take from a match's length: about the number of bases that make
/// up for the extra chance matches that they admit. A skipped base costs one more.
const PENALTIES: [usize; 3] = [2, 3, 3];

/// A stretch of a sequence that a chain of overlapping k-mers of a set spells, up to a few edits.
///
/// An edit is a mismatch or a base of the gene that the read skips: reverse transcriptase makes both at
/// the modified bases of tRNAs and rRNAs.
#[derive(Clone, Copy, Default)]
pub(super) struct Chain {
    start: usize,
    end: usize,
    edits: usize,
    penalty: usize,
    /// How many bases the k-mers spell; the first 32 of them, from the bottom; the last 32, up to the top.
    spelled: usize,
    head: u64,
    tail: u64,
}

impl Chain {
    /// The best-scoring chain in a sequence of more than [`K`] bases; an empty one if there is none.
    #[inline(always)]
    pub fn best<S: Simd>(simd: S, set: &KmerSet, sequence: &[u8]) -> Self {
        let mut search = Search { set, sequence, best: Self::default() };
        search.try_whole_kmers(simd);
        if search.best.score() + TAIL < sequence.len() && sequence.len() <= 2 * K + 1 + TAIL {
            search.try_central_edit(simd);
        }
        search.best
    }

    /// The bases of the sequence that are covered.
    pub fn length(&self) -> usize {
        self.end - self.start
    }

    /// The length of an exact match that is as unlikely by chance.
    pub fn score(&self) -> usize {
        self.length() - self.penalty
    }

    /// The k-mers within 32 bases of either end, as the set has them.
    #[inline(always)]
    pub fn outer_kmers(self) -> impl Iterator<Item = u32> {
        let first = (self.spelled + 1 - K).min(WORD_BASES + 1 - K);
        let last = (self.spelled + 1 - K - first).min(first);
        let head = (0..first).map(move |at| (self.head >> (2 * at)) as u32);
        head.chain((0..last).map(move |at| (self.tail << (2 * at) >> 32) as u32))
    }

    fn of_kmer(kmer: u32, start: usize) -> Self {
        let head = u64::from(kmer);
        Self { start, end: start + K, edits: 0, penalty: 0, spelled: K, head, tail: head << 32 }
    }

    /// The chain with the gene's next `base` at one end, which the read has too or has `skipped`.
    #[inline(always)]
    fn grown<const LEFT: bool>(mut self, base: u64, skipped: bool) -> Self {
        let shift = 2 * self.spelled as u32;
        if LEFT {
            self.head = self.head << 2 | base;
            self.tail |= (base << 62).unbounded_shr(shift);
            self.start -= usize::from(!skipped);
        } else {
            self.head |= base.unbounded_shl(shift);
            self.tail = self.tail >> 2 | base << 62;
            self.end += usize::from(!skipped);
        }
        Self { spelled: self.spelled + 1, ..self }
    }

    #[inline(always)]
    fn charged(self, skipped: bool) -> Self {
        Self {
            edits: self.edits + 1,
            penalty: self.penalty + PENALTIES[self.edits] + usize::from(skipped),
            ..self
        }
    }

    #[inline(always)]
    fn edge<const LEFT: bool>(&self) -> u32 {
        (if LEFT { self.head } else { self.tail >> 32 }) as u32
    }
}

/// The three ways to change each base of a k-mer, and a blank vector's worth after them.
struct Edits {
    flips: [u64; 3 * K + LANES],
    /// The bases after the changed one, which move if that one was skipped.
    later: [u64; 3 * K + LANES],
}

static EDITS: Edits = {
    let (mut edits, mut edit) = (Edits { flips: [0; _], later: [0; _] }, 0);
    while edit < 3 * K {
        edits.flips[edit] = (edit as u64 % 3 + 1) << (2 * (edit / 3));
        edits.later[edit] = u64::MAX << (2 * (edit / 3 + 1));
        edit += 1;
    }
    edits
};

struct Search<'a> {
    set: &'a KmerSet<'a>,
    sequence: &'a [u8],
    best: Chain,
}

impl Search<'_> {
    #[inline(always)]
    fn try_whole_kmers<S: Simd>(&mut self, simd: S) {
        let shifts = u64x8::from_slice(simd, &std::array::from_fn::<_, LANES, _>(|lane| 2 * lane as u64));
        let mut reached = 0;
        for (batch, ends) in self.sequence[K - 1..].chunks(32).enumerate() {
            let bases = &self.sequence[32 * batch..];
            let halves = [pack(bases), if ends.len() > K { pack(&bases[K..]) } else { 0 }];
            let held = self.set.held(
                simd,
                ends.len(),
                #[inline(always)]
                |first| u64x8::splat(simd, halves[first / K] >> (2 * (first % K))) >> shifts,
            );
            // One k-mer alone is most likely the filter's error.
            let mut pairs = held & held >> 1;
            while pairs != 0 {
                let first = pairs.trailing_zeros() as usize;
                let (start, run) = (32 * batch + first, (pairs >> first).trailing_ones() as usize);
                pairs &= pairs + (1 << first);
                if start + K + run > reached {
                    // The ends of the run may be errors too, so the chain grows from its middle.
                    let middle = start + run / 2;
                    reached = self.grow_from(Chain::of_kmer(kmer_at(self.sequence, middle), middle)).end;
                }
            }
        }
    }

    /// An edit in the middle of a short sequence leaves no two k-mers whole, so each is tried in turn.
    #[inline(always)]
    fn try_central_edit<S: Simd>(&mut self, simd: S) {
        let (opening, length) = (u64::from(kmer_at(self.sequence, 0)), self.sequence.len());
        let mut found = [(false, SHORTEST_MATCH + PENALTIES[0], TAIL, 0), (true, SHORTEST_SKIPPING, 0, 0)];
        for (skipped, shortest, tail, held) in &mut found {
            let (first, next) =
                (3 * length.saturating_sub(K + 1 + *tail), opening << (2 * u32::from(*skipped)));
            if length >= *shortest && first < 3 * K {
                *held = self.set.held(
                    simd,
                    3 * K - first,
                    #[inline(always)]
                    |at| {
                        let load = |table: &[u64]| u64x8::from_slice(simd, &table[first + at..][..LANES]);
                        (load(&EDITS.later) & (opening ^ next)) ^ opening ^ load(&EDITS.flips)
                    },
                ) << first;
            }
        }
        for (skipped, .., held) in found {
            let next = opening << (2 * u32::from(skipped));
            for edit in set_bits(held) {
                let variant = (EDITS.later[edit] & (opening ^ next)) ^ opening ^ EDITS.flips[edit];
                let seed = Chain::of_kmer(variant as u32, 0).charged(skipped);
                let seed = Chain { end: K - usize::from(skipped), ..seed };
                if self.step::<false>(seed).is_some() {
                    self.grow_from(seed);
                }
            }
        }
        // An edit just past the opening k-mer leaves only that one whole.
        if self.set.holds(opening as u32) {
            self.grow_from(Chain::of_kmer(opening as u32, 0));
        }
    }

    #[inline]
    fn grow_from(&mut self, seed: Chain) -> Chain {
        let chain = self.grow::<true>(self.grow::<false>(seed));
        if chain.score() > self.best.score() {
            self.best = chain;
        }
        chain
    }

    #[inline(always)]
    fn next_base<const LEFT: bool>(&self, chain: &Chain) -> Option<u64> {
        let at = if LEFT { chain.start.wrapping_sub(1) } else { chain.end };
        self.sequence.get(at).map(|&letter| pack(&[letter]))
    }

    /// The chain with the sequence's next base, if the set agrees.
    #[inline(always)]
    fn step<const LEFT: bool>(&self, chain: Chain) -> Option<Chain> {
        let longer = chain.grown::<LEFT>(self.next_base::<LEFT>(&chain)?, false);
        self.set.holds(longer.edge::<LEFT>()).then_some(longer)
    }

    /// The best continuation of `seed` at one end.
    fn grow<const LEFT: bool>(&self, seed: Chain) -> Chain {
        let mut best = seed;
        while let Some(longer) = self.step::<LEFT>(best) {
            best = longer;
        }
        let left = if LEFT { best.start } else { self.sequence.len() - best.end };
        if PENALTIES.get(best.edits).is_none_or(|&penalty| left < penalty) {
            return best;
        }
        // The filter's errors, or a related gene, may have carried the chain a little past the edit.
        const OVERSHOOT: usize = 2;
        let steps = best.length() - seed.length();
        let path = std::iter::successors(Some(seed), |&chain| self.step::<LEFT>(chain));
        for fork in path.skip(steps.saturating_sub(OVERSHOOT)) {
            let Some(read) = self.next_base::<LEFT>(&fork) else { break };
            for base in (1..4).map(|flip| read ^ flip) {
                if self.set.holds(fork.grown::<LEFT>(base, false).edge::<LEFT>()) {
                    for skipped in [true, false] {
                        let edited = self.grow::<LEFT>(fork.grown::<LEFT>(base, skipped).charged(skipped));
                        best = std::cmp::max_by_key(best, edited, Chain::score);
                    }
                }
            }
        }
        best
    }
}
