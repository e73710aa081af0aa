//! How much of a sequence was seen in training, in either class and on either strand.
//!
//! piRNAs come in overlapping stacks from a limited set of clusters and transposons, so sharing
//! 13-mers with a known one is evidence. The 13-mers are kept as bits at hashed places, not as text.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::memory::{distinct_labelled, is_hidden_in_training};
use crate::features::{Context, FeatureBlock, Matrix};
use crate::io::Rows;
use crate::sequence::kmer_runs;
use crate::sequence::packed::hash;

/// Odd, so that no word is its own reverse complement.
const WORD: usize = 13;
/// Keeps chance matches to a few percent.
const SLOTS_PER_WORD: usize = 2;
/// Few need hiding, since many training rows overlap no other anyway.
const HIDDEN_ONE_IN: u64 = 8;
const SLOT_BITS: std::ops::RangeInclusive<u32> = 12..=25;

/// A slot has four flags: 2·label + whether the word is the greater of its two strands.
#[derive(Serialize, Deserialize)]
pub struct KnownWords {
    seen: Vec<u8>,
    /// The flags that more than one training sequence set.
    #[serde(skip)]
    seen_again: Vec<u8>,
}

impl KnownWords {
    /// For each word, the number of the bit that flags it for the negatives. Another `salt` gives
    /// the matches of an unrelated sequence.
    #[inline]
    fn flags_of(&self, sequence: &[u8], salt: u32) -> impl Iterator<Item = usize> {
        let slots = 2 * self.seen.len() as u64;
        let flag = move |(code, other_strand): (u32, u32)| {
            let hash = hash(u64::from(code.min(other_strand) | salt << (2 * WORD))) >> 32;
            4 * ((hash * slots) >> 32) as usize + usize::from(code > other_strand)
        };
        kmer_runs(sequence, WORD).flat_map(|run| run.codes().zip(run.opposite().codes().rev())).map(flag)
    }

    fn own_flags(&self, sequence: &[u8], label: bool, flags: &mut Vec<usize>) {
        flags.clear();
        flags.extend(self.flags_of(sequence, 0).map(|flag| flag + 2 * usize::from(label)));
        flags.sort_unstable();
        flags.dedup();
    }

    /// The share of words with each of the four flags, where `flags_in` gives those of a slot.
    #[inline]
    fn write_shares(&self, sequence: &[u8], salt: u32, features: &mut [f32], flags_in: impl Fn(usize) -> u8) {
        let (mut counts, mut words) = ([0_u32; 4], 0);
        self.flags_of(sequence, salt).for_each(|flag| {
            let columns = COLUMNS_SET[flag % 2][usize::from(flags_in(flag / 4) % 16)];
            counts = std::array::from_fn(|column| counts[column] + columns[column]);
            words += 1;
        });
        for (feature, count) in features.iter_mut().zip(counts) {
            *feature = count as f32 / words.max(1) as f32;
        }
    }
}

/// By a word's strand and its slot's flags, the columns that it counts in.
static COLUMNS_SET: [[[u32; 4]; 16]; 2] = {
    let (mut table, mut at) = ([[[0; 4]; 16]; 2], 0);
    while at < 2 * 16 * 4 {
        let (strand, flags, column) = (at / 64, at / 4 % 16, at % 4);
        table[strand][flags][column] = (flags >> (column ^ strand) & 1) as u32;
        at += 1;
    }
    table
};

#[inline]
fn slot_flags(bits: &[u8], slot: usize) -> u8 {
    bits[slot / 2] >> (slot % 2 * 4) & 15
}

impl FeatureBlock for KnownWords {
    const NAME: &'static str = "known-words";

    fn fit(training: &Rows, _: &Context) -> Result<Self> {
        let sequences = distinct_labelled(training, Self::NAME)?;
        let words: usize =
            sequences.iter().map(|(sequence, _)| (sequence.len() + 1).saturating_sub(WORD)).sum();
        // The same load at every size, so that inner folds and the final model see the same chance matches.
        let bytes = (SLOTS_PER_WORD * words).clamp(1 << SLOT_BITS.start(), 1 << SLOT_BITS.end()) / 2;
        let (mut known, mut flags) = (Self { seen: vec![0; bytes], seen_again: vec![0; bytes] }, Vec::new());
        for (sequence, label) in sequences {
            known.own_flags(sequence, label, &mut flags);
            for &flag in &flags {
                known.seen_again[flag / 8] |= known.seen[flag / 8] & 1 << (flag % 8);
                known.seen[flag / 8] |= 1 << (flag % 8);
            }
        }
        Ok(known)
    }

    fn columns(&self) -> Vec<String> {
        ["others_sense", "others_antisense", "pirnas_sense", "pirnas_antisense"]
            .map(|name| format!("words_in_{name}"))
            .into()
    }

    fn transform(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        Ok(Matrix::from_rows(4, rows.sequences.iter(), |sequence, features| {
            self.write_shares(sequence, 0, features, |slot| slot_flags(&self.seen, slot));
        }))
    }

    /// Some rows match nothing but by chance, as a piRNA of another species would.
    fn transform_training(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        let mut own = Vec::new();
        Ok(Matrix::from_rows(4, rows.sequences.iter().zip(&rows.labels), |(sequence, &label), features| {
            self.own_flags(sequence, label, &mut own);
            let by_others = |slot: usize| {
                let in_slot = own[own.partition_point(|flag| flag / 4 < slot)..]
                    .iter()
                    .take_while(|&flag| flag / 4 == slot);
                let set_by_itself = in_slot.fold(0, |flags, flag| flags | 1 << (flag % 4));
                slot_flags(&self.seen_again, slot) | slot_flags(&self.seen, slot) & !set_by_itself
            };
            self.write_shares(
                sequence,
                u32::from(is_hidden_in_training(sequence, HIDDEN_ONE_IN)),
                features,
                by_others,
            );
        }))
    }

    fn is_sound(&self) -> bool {
        !self.seen.is_empty()
    }
}
