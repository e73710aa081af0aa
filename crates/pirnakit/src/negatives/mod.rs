//! A negative set by piRPred's recipe: the 5′ ends of tRNAs, mature miRNAs and random pieces of exons.

mod exons;
mod sources;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use foldhash::HashSet;
use rand::Rng;
use rand::seq::SliceRandom;

pub use table::located_positives;

use crate::genome::{Locus, Reference, Strand};
use crate::io::{Annotation, FeatureKind};
use crate::runtime::{DEFAULT_SEED, Random, seeded};
use crate::sequence::{Sequences, is_unambiguous};
use crate::{Error, Job, Result};
use exons::Exons;
use sources::{Source, Sources};

/// The lengths of the paper's pieces.
const PAPER_LENGTHS: RangeInclusive<usize> = 25..=33;
/// The size of a set when there are no positives to go by, and the largest.
const DEFAULT_COUNT: usize = 10_000;
const MAX_COUNT: usize = 20_000_000;
/// Sequences that share this many bases in a row are taken for forms of one RNA.
const SHARED_BASES: usize = 20;
/// After this many draws in a row that give nothing new, the exons have no more pieces of a length.
const DRAWS: usize = 1000;

/// What to make.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// How many negatives; if `None`, as many as there are distinct positives.
    pub count: Option<usize>,
    /// Give the negatives the positives' lengths, in place of the paper's 25 to 33 nt and all miRNAs.
    pub match_length: bool,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for Recipe {
    fn default() -> Self {
        Self { count: None, match_length: true, seed: DEFAULT_SEED }
    }
}

/// The piRNAs that go with the negatives. Either list may be empty.
#[derive(Clone, Copy, Debug)]
pub struct Positives<'a> {
    /// Those that will be trained on, whose number and lengths the negatives follow.
    pub matched: &'a Sequences,
    /// All that are known. No negative is a form of one of them.
    pub avoided: &'a Sequences,
}

/// One sequence that is no piRNA.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Negative<'a> {
    /// What it is a piece of.
    pub kind: FeatureKind,
    /// The annotation's name for that.
    pub feature: &'a str,
    /// Where it lies.
    pub locus: Locus,
    /// The genome's bases there.
    pub sequence: Vec<u8>,
}

/// A negative set, in the order of the genome.
#[derive(Debug)]
pub struct Negatives<'a> {
    genome: &'a Reference,
    rows: Vec<Negative<'a>>,
    /// What the user should know about them.
    pub notes: Vec<String>,
}

/// Draws distinct negatives from `genome`.
pub fn make<'a>(
    genome: &'a Reference,
    annotations: &'a [Annotation],
    positives: Positives,
    recipe: Recipe,
    job: &Job,
) -> Result<Negatives<'a>> {
    let mut random = seeded(recipe.seed);
    let Sources { mut trnas, mut mirnas, exons, mut notes } = Sources::on(genome, annotations)?;
    let distinct: HashSet<&[u8]> = positives.matched.iter().filter(|sequence| !sequence.is_empty()).collect();
    let count = recipe.count.unwrap_or(if distinct.is_empty() { DEFAULT_COUNT } else { distinct.len() });
    if !(1..=MAX_COUNT).contains(&count) {
        return Err(Error::Usage(format!("--count must be 1 to {MAX_COUNT}")));
    }
    let is_matched = recipe.match_length && !distinct.is_empty();
    let lengths = if is_matched {
        distinct.iter().map(|sequence| sequence.len()).collect()
    } else {
        Vec::from_iter(PAPER_LENGTHS)
    };
    job.begin("Drawing negatives", Some(count as u64));
    let mut drawing = Drawing::new(genome, positives.avoided.iter().collect(), spread_over(lengths, count));

    // Where there are exons, they stay the greater part even of a small set, as in the paper.
    let most = if exons.is_empty() { count } else { count.div_ceil(4) };
    mirnas.shuffle(&mut random);
    trnas.shuffle(&mut random);
    drawing.add_mirnas(&mirnas, most, is_matched, &mut random);
    drawing.add_trnas(&trnas, most, &mut random);
    drawing.add_exons(&Exons::new(exons), &mut random, job)?;

    let mut rows = drawing.rows;
    if rows.is_empty() {
        let message = "no negative can be made: no annotated feature has the wanted lengths and differs from the positives";
        return Err(Error::Data(message.to_owned()));
    } else if rows.len() < count {
        let unmatched = if is_matched { ", so their lengths may not match the positives'" } else { "" };
        notes.push(format!("the annotation gives only {} of {count} negatives{unmatched}", rows.len()));
    }
    rows.sort_by_key(|negative| negative.locus);
    Ok(Negatives { genome, rows, notes })
}

/// How many of `count` rows get each length, in the proportions of `lengths`.
fn spread_over(mut lengths: Vec<usize>, count: usize) -> BTreeMap<usize, usize> {
    lengths.sort_unstable();
    let mut quotas = BTreeMap::new();
    (0..count).for_each(|row| {
        *quotas.entry(lengths[(2 * row + 1) * lengths.len() / (2 * count)]).or_default() += 1
    });
    quotas
}

/// A set being drawn.
struct Drawing<'a, 'p> {
    genome: &'a Reference,
    positives: HashSet<&'p [u8]>,
    positive_stretches: HashSet<&'p [u8]>,
    /// How many more rows of each length are wanted.
    quotas: BTreeMap<usize, usize>,
    taken: HashSet<Vec<u8>>,
    rows: Vec<Negative<'a>>,
}

impl<'a, 'p> Drawing<'a, 'p> {
    fn new(genome: &'a Reference, positives: HashSet<&'p [u8]>, quotas: BTreeMap<usize, usize>) -> Self {
        let positive_stretches =
            positives.iter().flat_map(|sequence| sequence.windows(SHARED_BASES)).collect();
        Self { genome, positives, positive_stretches, quotas, taken: HashSet::default(), rows: Vec::new() }
    }

    /// One of the lengths still wanted, each as likely as it is wanted.
    fn open_length(&self, random: &mut Random) -> Option<usize> {
        let mut rest = random.random_range(0..self.quotas.values().sum::<usize>().max(1));
        let is_drawn =
            |(_, quota): &(&usize, &usize)| rest.checked_sub(**quota).map(|less| rest = less).is_none();
        self.quotas.iter().find(is_drawn).map(|(&length, _)| length)
    }

    /// Adds `source` against the quota of `length`, unless that is met or the sequence will not do.
    fn add(&mut self, Source { kind, locus, name }: Source<'a>, length: usize) -> bool {
        let Some(quota) = self.quotas.get_mut(&length).filter(|quota| **quota > 0) else { return false };
        let sequence = self.genome.fetch(&locus).unwrap_or_default();
        let is_positive = self.positives.contains(&sequence[..])
            || sequence.windows(SHARED_BASES).any(|stretch| self.positive_stretches.contains(stretch));
        if sequence.is_empty()
            || is_positive
            || !is_unambiguous(&sequence)
            || !self.taken.insert(sequence.clone())
        {
            return false;
        }
        *quota -= 1;
        self.rows.push(Negative { kind, feature: name, locus, sequence });
        true
    }

    /// A miRNA is taken whole, so matching lengths leaves out those that are shorter than the piRNAs.
    fn add_mirnas(&mut self, mirnas: &[Source<'a>], mut most: usize, is_matched: bool, random: &mut Random) {
        for mirna in mirnas {
            let length = if is_matched { Some(mirna.length()) } else { self.open_length(random) };
            most -= usize::from(most > 0 && length.is_some_and(|length| self.add(*mirna, length)));
        }
    }

    /// Copies of a tRNA give one piece between them: pieces that differ only in length would leak across folds.
    fn add_trnas(&mut self, trnas: &[Source<'a>], mut most: usize, random: &mut Random) {
        let mut seen = HashSet::default();
        for trna in trnas {
            let Some(length) = self.open_length(random).filter(|&length| length <= trna.length()) else {
                continue;
            };
            let start = self.genome.fetch(&five_prime_piece(trna.locus, SHARED_BASES.min(trna.length())));
            let piece = Source { locus: five_prime_piece(trna.locus, length), ..*trna };
            most -= usize::from(most > 0 && seen.insert(start) && self.add(piece, length));
        }
    }

    fn add_exons(&mut self, exons: &Exons<'a>, random: &mut Random, job: &Job) -> Result<()> {
        while let Some(length) = self.open_length(random) {
            if !(0..DRAWS).any(|_| exons.draw(length, random).is_some_and(|piece| self.add(piece, length))) {
                self.quotas.remove(&length);
            }
            job.advance(1)?;
        }
        Ok(())
    }
}

fn five_prime_piece(locus: Locus, length: usize) -> Locus {
    match locus.strand {
        Strand::Plus => Locus { end: locus.start + length as u64, ..locus },
        Strand::Minus => Locus { start: locus.end - length as u64, ..locus },
    }
}
