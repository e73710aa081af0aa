//! The places that an aligner gave to distinct sequences.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::genome::{ChromosomeId, ChromosomeNames, Locus, NameLookup, Reference, Strand};
use crate::{Error, Result};

/// One place of one sequence. The order of the fields is genome order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Alignment {
    pub chromosome: ChromosomeId,
    pub start: u32,
    pub row: u32,
    pub strand: Strand,
    pub mismatches: u8,
    /// How many places the aligner says that the sequence has; 0 if it does not say.
    pub stated_hits: u32,
    pub records: u32,
}

impl Default for Alignment {
    fn default() -> Self {
        let (chromosome, strand) = (ChromosomeId(0), Strand::Plus);
        Self { chromosome, start: 0, row: 0, strand, mismatches: 0, stated_hits: 0, records: 1 }
    }
}

impl Alignment {
    /// The alignment of a sequence of `length` bases. Across a gap or an intron, its 5′ end is what stays put.
    pub fn at(self, row: u32, length: usize, locus: &Locus) -> Self {
        let start =
            if locus.strand == Strand::Plus { locus.start } else { locus.end.saturating_sub(length as u64) };
        Self {
            chromosome: locus.chromosome,
            start: start.min(u32::MAX.into()) as u32,
            row,
            strand: locus.strand,
            ..self
        }
    }

    /// Takes in `next` if it is the same place of the same sequence.
    pub fn merge(&mut self, next: &Self) -> bool {
        let place = |a: &Self| (a.chromosome, a.start, a.row, a.strand);
        let is_same = place(self) == place(next);
        if is_same {
            self.mismatches = self.mismatches.min(next.mismatches);
            self.stated_hits = self.stated_hits.max(next.stated_hits);
            self.records = self.records.saturating_add(next.records);
        }
        is_same
    }
}

/// A list that merges equal items whenever it has doubled, so that it grows with the distinct ones alone.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Compacted<T> {
    items: Vec<T>,
    merged: usize,
}

impl<T> Default for Compacted<T> {
    fn default() -> Self {
        Self { items: Vec::new(), merged: 0 }
    }
}

impl<T: Ord + Send> Compacted<T> {
    const SMALL: usize = if cfg!(test) { 16 } else { 1 << 22 };

    /// Adds `item`. `merge` takes its second argument into its first if they are equal, and says so.
    #[inline]
    pub fn push(&mut self, item: T, merge: impl Fn(&mut T, &T) -> bool) {
        if !self.items.last_mut().is_some_and(|last| merge(last, &item)) {
            self.items.push(item);
            if self.items.len() / 2 > self.merged.max(Self::SMALL) {
                self.items = std::mem::take(self).finish(merge);
                self.merged = self.items.len();
            }
        }
    }

    /// The distinct items, sorted.
    pub fn finish(mut self, merge: impl Fn(&mut T, &T) -> bool) -> Vec<T> {
        self.items.par_sort_unstable();
        self.items.dedup_by(|next, kept| merge(kept, next));
        self.items
    }
}

/// Alignments, and the chromosomes that they refer to.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Alignments {
    pub(super) names: Vec<String>,
    pub(super) lengths: Vec<Option<u64>>,
    pub(super) list: Compacted<Alignment>,
}

impl Alignments {
    pub(super) fn new(names: Vec<String>, lengths: Vec<Option<u64>>, items: Vec<Alignment>) -> Self {
        Self { names, lengths, list: Compacted { items, merged: 0 } }
    }

    /// Adds the alignments of another file or sample, whose rows are now `new_row`, or dropped.
    pub(super) fn absorb(&mut self, other: Self, new_row: impl Fn(u32) -> Option<u32>) -> Result<()> {
        let mut names = ChromosomeNames::from(&self.names[..]);
        let ids: Vec<ChromosomeId> = other.names.iter().map(|name| names.id(name.as_bytes())).collect();
        self.names = names.into_names();
        self.lengths.resize(self.names.len(), None);
        for (id, length) in ids.iter().zip(other.lengths) {
            if let (Some(own), Some(length)) = (self.lengths[id.index()], length)
                && own != length
            {
                return Err(Error::Data(format!(
                    "the files were aligned to different assemblies: {} has {own} bases in one and {length} in another",
                    self.names[id.index()]
                )));
            }
            self.lengths[id.index()] = self.lengths[id.index()].or(length);
        }
        for alignment in other.list.items {
            if let Some(row) = new_row(alignment.row) {
                self.list.push(
                    Alignment { chromosome: ids[alignment.chromosome.index()], row, ..alignment },
                    Alignment::merge,
                );
            }
        }
        Ok(())
    }

    pub(super) fn renumber(&mut self, new_rows: &[u32]) {
        self.list.items.iter_mut().for_each(|alignment| alignment.row = new_rows[alignment.row as usize]);
    }

    /// Without a header, puts chr2 before chr10: the order of first appearance would depend on that of the reads.
    pub(super) fn sort_undeclared_chromosomes(&mut self) {
        if self.lengths.iter().all(Option::is_some) {
            return;
        }
        let mut order = Vec::from_iter(0..self.names.len());
        order.sort_by_cached_key(|&id| (natural_key(&self.names[id]), &self.names[id]));
        let mut new_ids = vec![ChromosomeId(0); order.len()];
        order.iter().zip(0..).for_each(|(&id, new_id)| new_ids[id] = ChromosomeId(new_id));
        self.list
            .items
            .iter_mut()
            .for_each(|alignment| alignment.chromosome = new_ids[alignment.chromosome.index()]);
        (self.names, self.lengths) =
            order.iter().map(|&id| (self.names[id].clone(), self.lengths[id])).unzip();
    }

    pub(super) fn refers_within(&self, rows: usize) -> bool {
        let is_within = |a: &Alignment| (a.row as usize) < rows && a.chromosome.index() < self.names.len();
        self.names.len() == self.lengths.len() && self.list.items.iter().all(is_within)
    }

    /// Whether the aligner gave each read one of its places at random, and kept the others to itself.
    ///
    /// Then no record states its hits, and yet reads of one sequence lie at different places, which they do not
    /// in a file of unique reads. Such a sequence has one record for each of its `reads`, where all hits give more.
    pub(super) fn hide_multi_mappers(&self, reads: &[u64]) -> bool {
        // An aligner that weighs base qualities can part the reads of the odd unique sequence.
        const SCATTERED_ONE_IN: usize = 100;
        let (mut records, mut places) = (vec![0; reads.len()], vec![None; reads.len()]);
        let mut is_scattered = vec![false; reads.len()];
        for alignment in &self.list.items {
            if alignment.stated_hits > 0 {
                return false;
            }
            let (row, place) = (alignment.row as usize, (alignment.chromosome, alignment.start));
            records[row] += u64::from(alignment.records);
            is_scattered[row] |= *places[row].get_or_insert(place) != place;
        }
        let scattered = || (0..reads.len()).filter(|&row| is_scattered[row]);
        // Not all need agree, since real files hold a few reads of one name.
        let picked = scattered().filter(|&row| records[row] <= reads[row]).count();
        let repeated = records.iter().filter(|&&records| records > 1).count();
        2 * picked > scattered().count() && SCATTERED_ONE_IN * picked > repeated
    }

    /// Fails unless the reads were aligned to `genome`, which then supplies missing lengths.
    pub(crate) fn match_to(&mut self, genome: &Reference) -> Result<()> {
        self.sort_undeclared_chromosomes();
        let (known, mut is_used) = (NameLookup::new(genome), vec![false; self.names.len()]);
        self.list.items.iter().for_each(|alignment| is_used[alignment.chromosome.index()] = true);
        for ((name, length), is_used) in self.names.iter().zip(&mut self.lengths).zip(is_used) {
            let fault = match (known.find(name).map(|id| genome.length(id)), *length) {
                (None, _) if is_used => format!("the genome has no {name}"),
                (Some(own), Some(stated)) if own != stated => {
                    format!("{name} has {stated} bases there and {own} in the genome")
                }
                (own, stated) => {
                    *length = own.or(stated);
                    continue;
                }
            };
            return Err(Error::Data(format!(
                "the genome does not match the alignments: {fault}; give the assembly that the reads were aligned to, or no --genome"
            )));
        }
        Ok(())
    }
}

/// The runs of digits and of other letters in `name`. A number with fewer digits comes first.
fn natural_key(name: &str) -> Vec<(usize, &[u8])> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run)).collect()
}
