//! The per-sample step: from the files of one sample to its distinct sequences.

mod aligned;
mod collapsed;
mod saved;
mod unaligned;

use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::alignments::Alignments;
use super::tally::Tally;
use crate::genome::Reference;
use crate::io::{Input, ReadsFile, SampleFiles};
use crate::search::{AdapterChoice, PLACED_LENGTHS, ReadLayout};
use crate::sequence::Sequences;
use crate::{Error, Job, Result};

/// The most that `lengths` may be set to.
pub(crate) const LONGEST_READ: usize = 100;

/// How reads become inserts.
#[derive(Clone, Debug)]
pub struct Trimming {
    /// The 3′ adapter.
    pub adapter: AdapterChoice,
    /// The random bases at the 5′ and 3′ end of the insert; `None` finds them in the reads.
    pub random_bases: Option<[usize; 2]>,
    /// The lengths of the inserts that are kept.
    pub lengths: RangeInclusive<usize>,
}

impl Default for Trimming {
    fn default() -> Self {
        Self { adapter: AdapterChoice::Detect, random_bases: None, lengths: 18..=40 }
    }
}

impl Trimming {
    pub(crate) fn check(&self) -> Result<()> {
        let (shortest, longest) = (*self.lengths.start(), *self.lengths.end());
        if shortest < *PLACED_LENGTHS.start() || shortest > longest || longest > LONGEST_READ {
            let least = PLACED_LENGTHS.start();
            return Err(Error::Usage(format!(
                "the least and greatest read length must lie between {least} and {LONGEST_READ}, in that order"
            )));
        }
        Ok(())
    }
}

/// How one file was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileSummary {
    /// The file's name, without its folder.
    pub name: String,
    /// All its reads.
    pub reads: u64,
    /// Whether it gave each sequence once, with a count.
    pub collapsed: bool,
    /// What was trimmed; `None` for aligned reads.
    pub layout: Option<ReadLayout>,
}

/// The reads that give no insert of a kept length.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Discarded {
    pub no_adapter: u64,
    pub too_short: u64,
    pub too_long: u64,
}

impl Discarded {
    pub const NO_ADAPTER: &str = "no adapter";
    pub const TOO_SHORT: &str = "too short";
    pub const TOO_LONG: &str = "too long";

    /// Each class's name and reads, in the order in which they are tried.
    pub fn classes(self) -> [(&'static str, u64); 3] {
        [
            (Self::NO_ADAPTER, self.no_adapter),
            (Self::TOO_SHORT, self.too_short),
            (Self::TOO_LONG, self.too_long),
        ]
    }
}

impl std::iter::Sum for Discarded {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            no_adapter: a.no_adapter + b.no_adapter,
            too_short: a.too_short + b.too_short,
            too_long: a.too_long + b.too_long,
        })
    }
}

/// What a sample is, apart from its sequences.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Description {
    pub name: String,
    pub group: Option<String>,
    pub files: Vec<FileSummary>,
    pub discarded: Discarded,
}

/// The distinct sequences of one sample, with their alignments if it came with them.
#[derive(Debug, Serialize, Deserialize)]
pub struct Sample {
    pub(super) description: Description,
    pub(super) lengths: RangeInclusive<usize>,
    pub(super) sequences: Sequences,
    pub(super) counts: Vec<u64>,
    pub(super) alignments: Option<Alignments>,
}

impl Sample {
    /// Reads the files of a sample: raw, trimmed, collapsed or aligned reads, or a [saved](Self::save) sample.
    /// `genome` supplies the bases of BED records that have none.
    pub fn read(
        files: &SampleFiles,
        trimming: &Trimming,
        genome: Option<&Reference>,
        job: &Job,
    ) -> Result<Self> {
        trimming.check()?;
        let description = Description { name: files.name_from_file(), ..Description::default() };
        let lengths = trimming.lengths.clone();
        let mut collector =
            Collector { description, lengths, tally: Tally::default(), alignments: Alignments::default() };
        job.install(|| files.files.iter().try_for_each(|path| collector.read(path, trimming, genome, job)))?;

        let Collector { mut description, lengths, tally: Tally { sequences, counts, .. }, alignments } =
            collector;
        description.name = files.name.clone().unwrap_or(description.name);
        description.group = files.group.clone().or(description.group);
        let is_aligned = description.files.iter().all(|file| file.layout.is_none());
        Ok(Self { description, lengths, sequences, counts, alignments: is_aligned.then_some(alignments) })
    }

    /// Each distinct sequence, with its number of reads.
    pub fn reads(&self) -> impl Iterator<Item = (&[u8], u64)> {
        self.sequences.iter().zip(self.counts.iter().copied())
    }

    /// How each of its files was read.
    pub fn files(&self) -> &[FileSummary] {
        &self.description.files
    }

    /// Whether its alignments give each read one place at random, so that multi-mappers pass for unique reads.
    pub(super) fn hides_multi_mappers(&self) -> bool {
        // A collapsed read has many reads for each record, however many places are listed.
        !self.files().iter().any(|file| file.collapsed)
            && self.alignments.as_ref().is_some_and(|alignments| alignments.hide_multi_mappers(&self.counts))
    }
}

/// A sample in the making.
struct Collector {
    description: Description,
    lengths: RangeInclusive<usize>,
    tally: Tally,
    alignments: Alignments,
}

impl Collector {
    fn read(
        &mut self,
        path: &Path,
        trimming: &Trimming,
        genome: Option<&Reference>,
        job: &Job,
    ) -> Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file = match ReadsFile::new(Input::open(path)?)? {
            ReadsFile::Fastx(reader) => unaligned::read_fastx(reader, trimming, self, job),
            ReadsFile::List(reader) => unaligned::read_list(*reader, trimming, self, job),
            ReadsFile::Alignments(reader) => aligned::read(reader, trimming, genome, self, job),
            ReadsFile::SavedSample(input) => return self.add_saved(Sample::load(input, &self.lengths)?),
        };
        self.description.files.push(FileSummary { name, ..file? });
        Ok(())
    }

    /// Whether `insert` is kept. If not, its `reads` are counted as discarded.
    #[inline]
    fn keeps(&mut self, insert: &[u8], reads: u64) -> bool {
        let (is_short, is_long) = (insert.len() < *self.lengths.start(), insert.len() > *self.lengths.end());
        self.description.discarded.too_short += u64::from(is_short) * reads;
        self.description.discarded.too_long += u64::from(is_long) * reads;
        !is_short && !is_long && reads > 0
    }

    /// Counts `reads` with this insert, and returns its row if it is kept.
    fn add(&mut self, insert: &[u8], reads: u64) -> Option<u32> {
        self.keeps(insert, reads).then(|| self.tally.add(insert, reads))
    }

    fn add_saved(&mut self, saved: Sample) -> Result<()> {
        let rows: Vec<_> =
            saved.sequences.iter().zip(saved.counts).map(|(bases, reads)| self.add(bases, reads)).collect();
        let (own, other) = (&mut self.description, saved.description);
        if own.files.is_empty() {
            (own.name, own.group) = (other.name, other.group);
        }
        own.files.extend(other.files);
        own.discarded = [own.discarded, other.discarded].into_iter().sum();
        self.alignments.absorb(saved.alignments.unwrap_or_default(), |row| rows[row as usize])
    }
}
