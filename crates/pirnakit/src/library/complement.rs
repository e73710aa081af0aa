//! Evidence from reads that are complementary to one another, which needs no genome.

use foldhash::HashSet;
use rayon::prelude::*;

use super::signature::{Bar, OVERLAPS, PING_PONG_OVERLAP, Pairs, Signature, damp};
use crate::runtime::simd::{bits_where, set_bits};
use crate::search::Filter;
use crate::sequence::packed::{WORD_BASES, first_bases, opposite_strand, pack};

/// Chance may give a sequence a ping-pong partner this often at most, for a partner to be evidence.
const MAX_PARTNER_CHANCE: f64 = 0.05;
/// And an antisense overlap this often.
const MAX_OVERLAP_CHANCE: f64 = 0.01;
const MIN_OVERLAP: usize = 14;

/// The word that pairs with `bases`.
#[inline]
fn opposite_word(bases: &[u8]) -> u64 {
    opposite_strand(pack(bases), bases.len())
}

/// Ping-pong among unambiguous `reads`, each a sequence and its count.
///
/// A bar counts the pairs in which one read's first ten bases pair with the ten bases of another that end
/// at the bar's distance. Chance and depth raise all bars alike, so overlaps of 11 to 20 are the null for 10.
pub(crate) fn ping_pong(reads: &[(&[u8], u64)]) -> Signature {
    const WORDS: usize = 1 << (2 * PING_PONG_OVERLAP);
    let reads = || reads.iter().filter(|(bases, _)| bases.len() >= OVERLAPS);
    // The reads that begin with a word's partner, and those that have the word at the bar's distance. Few
    // words are anyone's partner, so the sums lie apart from the large table; place 0 stands for none.
    let (mut place_of_word, mut sums) = (vec![0_u32; WORDS], vec![(0.0_f64, 0.0_f64)]);
    for (bases, count) in reads() {
        let place = &mut place_of_word[opposite_word(&bases[..PING_PONG_OVERLAP]) as usize];
        if *place == 0 {
            *place = sums.len() as u32;
            sums.push((0.0, 0.0));
        }
        sums[*place as usize].0 += *count as f64;
    }
    let bars = (PING_PONG_OVERLAP..=OVERLAPS).map(|overlap| {
        let mut paired = Vec::new();
        for (bases, count) in reads() {
            let place = place_of_word[pack(&bases[overlap - PING_PONG_OVERLAP..overlap]) as usize] as usize;
            if place > 0 {
                paired.extend((sums[place].1 == 0.0).then_some(place));
                sums[place].1 += *count as f64;
            }
        }
        let mut bar = Bar { pairs: paired.len() as u64 / 2, ..Bar::default() };
        for place in paired {
            // Each pair is met from both of its reads.
            let (first, second) = (sums[place].0, std::mem::take(&mut sums[place].1));
            bar.reads += first * second / 2.0;
            bar.damped += damp(first) * damp(second) / 2.0;
        }
        bar
    });
    Pairs(bars.collect()).signature(PING_PONG_OVERLAP, PING_PONG_OVERLAP)
}

/// For each of `sequences`, whether another begins with the complement of its first ten bases.
/// `None` if the library is so deep that chance gives partners too.
pub(crate) fn partners(sequences: &[&[u8]]) -> Option<Vec<bool>> {
    let starts: HashSet<u64> = sequences.iter().map(|bases| pack(&bases[..PING_PONG_OVERLAP])).collect();
    let has_partner = |bases: &[u8]| starts.contains(&opposite_word(&bases[..PING_PONG_OVERLAP]));
    // Reversing the inner bases keeps the composition and the bias at both ends, and loses every true pair.
    let has_one_by_chance = |bases: &[u8]| has_partner(&[0, 8, 7, 6, 5, 4, 3, 2, 1, 9].map(|at| bases[at]));
    let by_chance = sequences.iter().filter(|bases| has_one_by_chance(bases)).count();
    (by_chance as f64 <= MAX_PARTNER_CHANCE * sequences.len() as f64)
        .then(|| sequences.iter().map(|bases| has_partner(bases)).collect())
}

/// The ends of a library's reads, to tell which sequences another read overlaps on the opposite strand.
pub(crate) struct Antisense {
    /// The bases that must pair: more in a deeper library, to keep chance at bay.
    overlap: usize,
    opposite_ends: HashSet<u64>,
    filter: Filter,
}

impl Antisense {
    pub fn new(sequences: &[&[u8]]) -> Self {
        // Two ends for each read, met by about a dozen words of each sequence.
        let trials = 24.0 * sequences.len() as f64;
        let overlap = (MIN_OVERLAP..20)
            .find(|&bases| trials / 4_f64.powi(bases as i32) <= MAX_OVERLAP_CHANCE)
            .unwrap_or(20);
        let long_enough = sequences.iter().filter(|bases| bases.len() >= overlap);
        let ends = long_enough
            .flat_map(|bases| [&bases[..overlap], &bases[bases.len() - overlap..]].map(opposite_word));
        let ends = Vec::from_iter(ends);
        let (opposite_ends, filter) =
            rayon::join(|| ends.iter().copied().collect(), || Filter::of(ends.iter().copied()));
        Self { overlap, opposite_ends, filter }
    }

    /// For each of the unambiguous `sequences`, whether the end of a read pairs with it.
    pub fn overlaps(&self, sequences: &[&[u8]]) -> Vec<bool> {
        let (mask, words_per_pack) = (first_bases(self.overlap), WORD_BASES + 1 - self.overlap);
        let is_overlapped = |bases: &&[u8]| {
            let words = (bases.len() + 1).saturating_sub(self.overlap);
            (0..words).step_by(words_per_pack).any(|first| {
                let packed = pack(&bases[first..]);
                let word = |at: usize| packed >> (2 * at) & mask;
                let places = 0..words_per_pack.min(words - first);
                let likely = bits_where(places.map(|at| self.filter.may_hold(word(at))));
                set_bits(likely).any(|at| self.opposite_ends.contains(&word(at)))
            })
        };
        sequences.par_iter().map(is_overlapped).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::seeded;
    use crate::sequence::{random_sequence, reverse_complement};

    fn random_reads(count: usize) -> Vec<Vec<u8>> {
        let random = &mut seeded(5);
        (0..count).map(|_| [b"T", &random_sequence(25, random)[..]].concat()).collect()
    }

    fn signature(reads: &[Vec<u8>]) -> Signature {
        ping_pong(&reads.iter().map(|bases| (&bases[..], 1)).collect::<Vec<_>>())
    }

    #[test]
    fn depth_alone_makes_no_ping_pong() {
        let mut reads = random_reads(200_000);
        assert!(!signature(&reads).is_clear());
        assert!(partners(&reads.iter().map(Vec::as_slice).collect::<Vec<_>>()).is_none());
        for index in 0..20_000 {
            let responder = [&reverse_complement(&reads[index][..10])[..], &reads[index + 1][10..]].concat();
            reads.push(responder);
        }
        assert!(signature(&reads).is_clear());
    }

    #[test]
    fn only_the_opposite_strand_counts_as_an_overlap() {
        let reads = random_reads(3);
        let antisense = reverse_complement(&[&reads[0][8..], b"ACGTTGCA"].concat());
        let sense = [&reads[1][4..], b"ACGT"].concat();
        let all = [&reads[0][..], &reads[1], &reads[2], &antisense, &sense];
        assert_eq!(Antisense::new(&all).overlaps(&all), [true, false, false, true, false]);
    }
}
