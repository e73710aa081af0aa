//! Candidate sequences with what is known of them, read from FASTA, FASTQ, a list or a table.

mod cells;
mod counted;
mod header_locus;
mod layout;
mod merge;
mod reader;
mod table;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use counted::CountedReader;
pub(super) use layout::holds_sequences;
pub use reader::{RowReader, Wanted};

use crate::Error;
use crate::genome::{ChromosomeNames, Locus};
use crate::sequence::{Ragged, Sequences, normalise};

/// A table's further column of numbers. A cell that holds no number is NaN.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The name in the header.
    pub name: String,
    /// One value for each row.
    pub values: Vec<f32>,
}

/// Sequences by columns. `ids`, `sequences`, `lines` and `loci` have an entry for every row;
/// the other columns do too, or are empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    /// The input's name, for messages.
    pub source: String,
    /// The line of the input on which each row begins.
    pub lines: Vec<u64>,
    /// The user's names, or `seq1`, `seq2`, … by place in the input.
    pub ids: Ragged<u8>,
    /// The normalised sequences.
    pub sequences: Sequences,
    /// Each row's loci: none, one or several.
    pub loci: Ragged<Locus>,
    /// The names behind the chromosome ids in `loci`.
    pub chromosomes: Arc<Vec<String>>,
    /// Whether each row is a piRNA.
    pub labels: Vec<bool>,
    /// The kind of each row, such as `tRNA`.
    pub classes: Ragged<u8>,
    /// Rows that share a number other than 0 are never split between training and testing.
    pub groups: Vec<u64>,
    /// The table's further columns.
    pub numbers: Vec<Column>,
}

impl Rows {
    /// Rows of bare, normalised sequences, named by their place.
    pub fn from_sequences(sequences: Sequences) -> Self {
        let count = sequences.len();
        Self {
            source: "sequences".to_owned(),
            lines: (1..=count as u64).collect(),
            ids: numbered_ids(0, count),
            loci: std::iter::repeat_n([], count).collect(),
            sequences,
            ..Self::default()
        }
    }

    /// Rows of sequences as a user types them: any case, U or T.
    pub fn from_text(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> crate::Result<Self> {
        let (mut sequences, mut sequence) = (Sequences::default(), Vec::new());
        for text in texts {
            sequence.clear();
            normalise(text.as_ref(), &mut sequence)
                .map_err(|fault| Error::Data(format!("sequence {}: {fault}", sequences.len() + 1)))?;
            sequences.push(&sequence);
        }
        Ok(Self::from_sequences(sequences))
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.sequences.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.sequences.is_empty()
    }

    /// Whether any row has a locus.
    pub fn has_loci(&self) -> bool {
        !self.loci.items().is_empty()
    }

    /// The lengths of the rows labelled as piRNAs, the shortest first.
    pub(crate) fn sorted_pirna_lengths(&self) -> Vec<usize> {
        let pirnas = self.sequences.iter().zip(&self.labels).filter(|(_, label)| **label);
        let mut lengths = Vec::from_iter(pirnas.map(|(sequence, _)| sequence.len()));
        lengths.sort_unstable();
        lengths
    }

    /// `value` of the name behind each chromosome id, or the default where no row lies. A batch uses few of a
    /// draft genome's scaffolds.
    pub(crate) fn by_chromosome<T: Clone + Default>(&self, value: impl Fn(&str) -> T) -> Vec<T> {
        let (mut values, mut is_done) =
            (vec![T::default(); self.chromosomes.len()], vec![false; self.chromosomes.len()]);
        for id in self.loci.items().iter().map(|locus| locus.chromosome.index()) {
            if !std::mem::replace(&mut is_done[id], true) {
                values[id] = value(&self.chromosomes[id]);
            }
        }
        values
    }

    /// The same rows, all with `label`.
    pub fn labelled(self, label: bool) -> Self {
        Self { labels: vec![label; self.len()], ..self }
    }

    /// An error about `row`, with its file and line.
    pub fn error(&self, row: usize, message: impl Display) -> Error {
        Error::at_line(&self.source, self.lines[row], message)
    }

    /// The rows at `indices`, in that order.
    pub fn select(&self, indices: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], indices: &[usize]) -> Vec<T> {
            if values.is_empty() { Vec::new() } else { indices.iter().map(|&index| values[index]).collect() }
        }
        let pick_column =
            |column: &Column| Column { name: column.name.clone(), values: pick(&column.values, indices) };
        Self {
            source: self.source.clone(),
            lines: pick(&self.lines, indices),
            ids: self.ids.select(indices),
            sequences: self.sequences.select(indices),
            loci: self.loci.select(indices),
            chromosomes: self.chromosomes.clone(),
            labels: pick(&self.labels, indices),
            classes: if self.classes.is_empty() { Ragged::default() } else { self.classes.select(indices) },
            groups: pick(&self.groups, indices),
            numbers: self.numbers.iter().map(pick_column).collect(),
        }
    }

    /// Adds the rows of `other`. Both must be labelled, or neither; a column of numbers stays if both have it.
    pub fn append(&mut self, mut other: Self) {
        if self.is_empty() {
            *self = other;
            return;
        } else if other.is_empty() {
            return;
        }
        if !Arc::ptr_eq(&self.chromosomes, &other.chromosomes) && other.has_loci() {
            let mut names = ChromosomeNames::from(self.chromosomes.as_slice());
            other.renumber_chromosomes(&mut names);
            self.chromosomes = Arc::new(names.into_names());
        }
        if self.source != other.source {
            self.source = format!("{} or {}", self.source, other.source);
        }
        if self.classes.is_empty() != other.classes.is_empty() {
            let unnamed = if self.classes.is_empty() { &mut *self } else { &mut other };
            unnamed.classes = std::iter::repeat_n([], unnamed.len()).collect();
        }
        if self.groups.is_empty() != other.groups.is_empty() {
            self.groups.resize(self.len(), 0);
            other.groups.resize(other.len(), 0);
        }
        self.lines.extend(other.lines);
        self.ids.append(&other.ids);
        self.sequences.append(&other.sequences);
        self.loci.append(&other.loci);
        self.labels.extend(other.labels);
        self.classes.append(&other.classes);
        self.groups.extend(other.groups);
        self.numbers.retain_mut(|column| {
            let theirs = other.numbers.iter().find(|theirs| theirs.name == column.name);
            theirs.inspect(|theirs| column.values.extend(&theirs.values)).is_some()
        });
    }

    /// Makes the loci refer to `names`, which gains the names that it lacks.
    fn renumber_chromosomes(&mut self, names: &mut ChromosomeNames) {
        let ids: Vec<_> = self.chromosomes.iter().map(|name| names.id(name.as_bytes())).collect();
        for locus in self.loci.items_mut() {
            locus.chromosome = ids[locus.chromosome.index()];
        }
    }

    /// Takes the classes as the labels, where there are no others and every class reads as one.
    fn label_by_class(&mut self) {
        if self.labels.is_empty() {
            self.labels = self.classes.iter().map(cells::label).collect::<Option<_>>().unwrap_or_default();
        }
    }

    /// Names the nameless rows by their place in an input where `rows_before` came earlier.
    fn name_the_nameless(&mut self, rows_before: usize) {
        if self.ids.iter().any(<[u8]>::is_empty) {
            let numbered = numbered_ids(rows_before, self.len());
            self.ids = self
                .ids
                .iter()
                .zip(numbered.iter())
                .map(|(id, number)| if id.is_empty() { number } else { id })
                .collect();
        }
    }
}

fn numbered_ids(rows_before: usize, count: usize) -> Ragged<u8> {
    let (mut ids, mut id) = (Ragged::default(), b"seq".to_vec());
    for number in rows_before + 1..=rows_before + count {
        id.truncate(3);
        id.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        ids.push(&id);
    }
    ids
}
