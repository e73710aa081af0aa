//! Matching a sequence against genes of which only the k-mers are known.

use super::kmers::{K, KmerSet, kmer_at};
use crate::genome::pack;
use crate::search::words::set_bits;

/// The longest untemplated tail with which a mismatch anywhere else is still found.
const TAIL: usize = 3;
/// What 0 to 3 mismatches take from a match's length: about the number of bases that make up for the
/// extra chance matches that they admit.
const PENALTIES: [usize; 4] = [0, 2, 5, 8];
const MAX_MISMATCHES: usize = PENALTIES.len() - 1;
/// How far the filter's errors, or a related gene, may carry a chain past a mismatch.
const OVERSHOOT: usize = 2;

/// A stretch of a sequence whose k-mers, with a few bases changed, are all in a set.
#[derive(Clone, Copy, Default)]
pub(super) struct Chain {
    start: usize,
    end: usize,
    mismatches: usize,
    /// For each mismatch its place, and the bits of its code to flip.
    changes: [(usize, u32); MAX_MISMATCHES],
}

impl Chain {
    /// The best-scoring chain in a sequence of more than [`K`] bases; an empty one if there is none.
    #[inline(always)]
    pub fn best(set: &KmerSet, sequence: &[u8]) -> Self {
        let mut search = Search { set, sequence, best: Self::default() };
        search.try_whole_kmers();
        if search.best.score() + TAIL < sequence.len() && sequence.len() <= 2 * K + 1 + TAIL {
            search.try_central_mismatch();
        }
        search.best
    }

    /// The bases covered.
    pub fn length(&self) -> usize {
        self.end - self.start
    }

    /// The length of an exact match that is as unlikely by chance.
    pub fn score(&self) -> usize {
        self.length() - PENALTIES[self.mismatches]
    }

    /// The k-mers as the set has them.
    pub fn kmers(&self, sequence: &[u8]) -> impl Iterator<Item = u32> {
        (self.start..=self.end - K).map(|start| self.kmer_at(sequence, start))
    }

    #[inline(always)]
    fn kmer_at(&self, sequence: &[u8], start: usize) -> u32 {
        let inside = self.changes[..self.mismatches].iter().filter(|(at, _)| (start..start + K).contains(at));
        inside.fold(kmer_at(sequence, start), |kmer, (at, flip)| kmer ^ flip << (2 * (at - start)))
    }

    fn of_kmer(start: usize) -> Self {
        Self { start, end: start + K, ..Self::default() }
    }

    fn changed(mut self, at: usize, flip: u32) -> Self {
        self.changes[self.mismatches] = (at, flip);
        self.mismatches += 1;
        self
    }

    /// The chain with `bases` more, or fewer, at one end.
    #[inline(always)]
    fn grown<const LEFT: bool>(self, bases: isize) -> Self {
        if LEFT {
            Self { start: self.start.wrapping_add_signed(-bases), ..self }
        } else {
            Self { end: self.end.wrapping_add_signed(bases), ..self }
        }
    }
}

struct Search<'a> {
    set: &'a KmerSet<'a>,
    sequence: &'a [u8],
    best: Chain,
}

impl Search<'_> {
    #[inline(always)]
    fn try_whole_kmers(&mut self) {
        let mut kmer = kmer_at(self.sequence, 0) << 2;
        for (batch, letters) in self.sequence[K - 1..].chunks(64).enumerate() {
            // The look-ups of a batch do not wait for one another.
            let mut held = 0;
            for (at, &letter) in letters.iter().enumerate() {
                kmer = kmer >> 2 | (pack(&[letter]) as u32) << 30;
                held |= u64::from(self.set.holds(kmer)) << at;
            }
            // One k-mer alone is most likely the filter's error.
            let mut pairs = held & held >> 1;
            while pairs != 0 {
                let (first, start) = (pairs.trailing_zeros(), 64 * batch + pairs.trailing_zeros() as usize);
                let run = (pairs >> first).trailing_ones() as usize;
                pairs &= pairs + (1 << first);
                if start < self.best.start || start + K + run > self.best.end {
                    // The ends of the run may be errors too, so the chain grows again from its middle.
                    self.grow_from(Chain::of_kmer(start + run / 2));
                }
            }
        }
    }

    /// A mismatch in the middle of a short sequence leaves no two k-mers whole, so each is tried in turn.
    #[inline(always)]
    fn try_central_mismatch(&mut self) {
        let opening = kmer_at(self.sequence, 0);
        let mut held = 0;
        for at in self.sequence.len().saturating_sub(K + 1 + TAIL)..K {
            for flip in 1..4 {
                held |= u64::from(self.set.holds(opening ^ flip << (2 * at))) << (4 * at + flip as usize);
            }
        }
        for index in set_bits(held) {
            let chain = Chain::of_kmer(0).changed(index / 4, index as u32 % 4);
            if self.set.holds(chain.kmer_at(self.sequence, 1)) {
                self.grow_from(chain);
            }
        }
        // A mismatch just past the opening k-mer leaves only that one whole.
        if self.set.holds(opening) {
            self.grow_from(Chain::of_kmer(0));
        }
    }

    #[inline]
    fn grow_from(&mut self, seed: Chain) {
        let chain = self.grow::<true>(self.grow::<false>(seed));
        if chain.score() > self.best.score() {
            self.best = chain;
        }
    }

    /// The best continuation of `seed` at one end.
    fn grow<const LEFT: bool>(&self, seed: Chain) -> Chain {
        let has_room = |chain: &Chain| if LEFT { chain.start > 0 } else { chain.end < self.sequence.len() };
        let edge =
            |chain: &Chain| chain.kmer_at(self.sequence, if LEFT { chain.start } else { chain.end - K });
        let mut exact = seed;
        while has_room(&exact) && self.set.holds(edge(&exact.grown::<LEFT>(1))) {
            exact = exact.grown::<LEFT>(1);
        }
        let mut best = exact;
        if has_room(&exact) && exact.mismatches < MAX_MISMATCHES {
            for back in 0..=OVERSHOOT.min(exact.length() - seed.length()) {
                let longer = exact.grown::<LEFT>(1 - back as isize);
                let changed =
                    (1..4).map(|flip| longer.changed(if LEFT { longer.start } else { longer.end - 1 }, flip));
                for chain in changed.filter(|chain| self.set.holds(edge(chain))) {
                    best = std::cmp::max_by_key(best, self.grow::<LEFT>(chain), Chain::score);
                }
            }
        }
        best
    }
}
