//! Aligned reads: SAM, BAM and BED, as one kind of record.

mod bam;
mod bed;
mod sam;

use hashbrown::HashMap;
use noodles::sam::alignment::record::Flags;
use noodles::sam::alignment::record::cigar::op::Kind;

use super::{Input, Lines};
use crate::Result;
use crate::genome::{ChromosomeId, Locus, Strand};
use crate::sequence::reverse_complement;

/// How many lines of titles and column names may stand above reads in BED.
pub(super) const BED_HEADER_LINES: usize = 3;

/// One alignment of one read, or a read without any.
#[derive(Debug, Default)]
pub(crate) struct AlignedRead {
    pub name: Vec<u8>,
    /// The bases as they were sequenced, without clipped ones; empty if the record does not hold them.
    pub sequence: Vec<u8>,
    pub locus: Option<Locus>,
    pub mismatches: u8,
    /// How many places the aligner says that the read has; 0 if it does not say.
    pub stated_hits: u32,
    /// How many reads the record stands for, where the format has a column for that.
    pub copies: Option<u64>,
}

/// The chromosomes that a file declares or uses.
#[derive(Debug, Default)]
pub(crate) struct Header {
    pub names: Vec<String>,
    /// `None` where the file gives no length.
    pub lengths: Vec<Option<u64>>,
    ids: HashMap<Vec<u8>, ChromosomeId>,
}

impl Header {
    /// The chromosome called `name`, which is added if it is new.
    pub fn id(&mut self, name: &[u8]) -> ChromosomeId {
        *self.ids.entry_ref(name).or_insert_with(|| {
            self.names.push(String::from_utf8_lossy(name).into_owned());
            self.lengths.push(None);
            ChromosomeId(self.names.len() as u32 - 1)
        })
    }

    fn declare(&mut self, name: &[u8], length: u64) -> ChromosomeId {
        let id = self.id(name);
        self.lengths[id.index()] = Some(length);
        id
    }
}

enum Source {
    Bam(Box<bam::Reader>),
    Sam(Lines),
    Bed(Lines),
}

/// Streams the records of a file of alignments.
pub(crate) struct AlignmentReader {
    source: Source,
    pub header: Header,
}

impl AlignmentReader {
    pub fn bam(input: Input) -> Result<Self> {
        let mut header = Header::default();
        Ok(Self { source: Source::Bam(Box::new(bam::Reader::new(input, &mut header)?)), header })
    }

    pub fn sam(input: Input) -> Self {
        Self { source: Source::Sam(Lines::new(input)), header: Header::default() }
    }

    pub fn bed(input: Input) -> Self {
        Self { source: Source::Bed(Lines::new(input)), header: Header::default() }
    }

    pub fn name(&self) -> &str {
        match &self.source {
            Source::Bam(reader) => &reader.name,
            Source::Sam(lines) | Source::Bed(lines) => lines.name(),
        }
    }

    pub fn is_bam(&self) -> bool {
        matches!(self.source, Source::Bam(_))
    }

    pub fn is_bed(&self) -> bool {
        matches!(self.source, Source::Bed(_))
    }

    /// Fills `read` with the next record; false at the end.
    pub fn next(&mut self, read: &mut AlignedRead) -> Result<bool> {
        match &mut self.source {
            Source::Bam(reader) => reader.next(read),
            Source::Sam(lines) => sam::next(lines, &mut self.header, read),
            Source::Bed(lines) => bed::next(lines, &mut self.header, read),
        }
    }

    /// An error in the record last read.
    pub fn error(&self, message: impl std::fmt::Display) -> crate::Error {
        match &self.source {
            Source::Bam(reader) => reader.error(message),
            Source::Sam(lines) | Source::Bed(lines) => lines.error(message),
        }
    }
}

/// Whether a record repeats what another says of the same molecule: a further piece, or the second mate.
fn is_redundant(flags: Flags) -> bool {
    flags.is_supplementary() || (flags.is_segmented() && flags.is_last_segment() && !flags.is_first_segment())
}

/// What SAM and BAM records say beyond their name and bases.
#[derive(Default)]
struct Details {
    clipped: [usize; 2],
    read_bases: usize,
    reference_bases: u64,
    hits: u32,
    edits: Option<u8>,
    edits_in_md: u8,
    scores: [Option<i64>; 2],
}

impl Details {
    fn add_operation(&mut self, kind: Kind, length: usize) {
        if kind == Kind::SoftClip {
            self.clipped[usize::from(self.read_bases > 0)] += length;
        } else if kind.consumes_read() {
            self.read_bases += length;
        }
        if kind.consumes_reference() {
            self.reference_bases += length as u64;
        }
    }

    fn add_integer_tag(&mut self, tag: &[u8], value: i64) {
        match tag {
            // X0 is BWA's count of best hits, and nM is STAR's count of mismatches.
            b"NH" | b"X0" => self.hits = value.clamp(0, u32::MAX.into()) as u32,
            b"NM" | b"nM" => self.edits = Some(value.clamp(0, 255) as u8),
            b"AS" => self.scores[0] = Some(value),
            b"XS" => self.scores[1] = Some(value),
            _ => {}
        }
    }

    fn add_md_tag(&mut self, text: &[u8]) {
        self.edits_in_md = text.iter().filter(|byte| byte.is_ascii_alphabetic()).count().min(255) as u8;
    }

    /// Completes `read`, whose sequence is still as the record spells it.
    fn complete(
        &self,
        flags: Flags,
        position: Option<(ChromosomeId, u64)>,
        read: &mut AlignedRead,
    ) -> Result<(), &'static str> {
        let position = position.filter(|_| !flags.is_unmapped());
        if position.is_some() && self.read_bases > 0 && !read.sequence.is_empty() {
            if read.sequence.len() != self.clipped[0] + self.read_bases + self.clipped[1] {
                return Err("the CIGAR string and the sequence differ in length");
            }
            read.sequence.truncate(self.clipped[0] + self.read_bases);
            read.sequence.drain(..self.clipped[0]);
        }
        let strand = if flags.is_reverse_complemented() { Strand::Minus } else { Strand::Plus };
        if strand == Strand::Minus {
            read.sequence = reverse_complement(&read.sequence);
        }
        let span = if self.reference_bases > 0 { self.reference_bases } else { read.sequence.len() as u64 };
        read.locus =
            position.map(|(chromosome, start)| Locus { chromosome, start, end: start + span, strand });
        read.mismatches = self.edits.unwrap_or(self.edits_in_md);
        // bowtie2 reports one place, and shows a second as good only through its score.
        read.stated_hits = match (self.hits, self.scores) {
            (0, [Some(best), Some(second)]) => 1 + u32::from(second >= best),
            (hits, _) => hits,
        };
        read.copies = None;
        Ok(())
    }
}

fn number<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    std::str::from_utf8(text).ok()?.parse().ok()
}

/// A coordinate. No format of aligned reads, and no bigWig track, goes past 32 bits.
fn coordinate(text: &[u8]) -> Option<u64> {
    number::<u32>(text).map(u64::from)
}
