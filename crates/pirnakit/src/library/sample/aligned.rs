//! Turning alignments back into sequences, each with its reads and its places.
//!
//! Aligners differ in whether they write NH tags and secondary flags, so neither is needed. The places
//! of a sequence are those where any read of it lies, and its reads are counted by their names.

use hashbrown::HashMap;

use super::collapsed::{Mark, Style, are_counts};
use super::unaligned::{self, Batch};
use super::{Collector, FileSummary, Trimming};
use crate::genome::{ChromosomeId, Locus, NameLookup, Reference, Strand};
use crate::io::{AlignedRead, AlignmentReader};
use crate::library::alignments::{Alignment, Alignments, Compacted};
use crate::library::tally::Tally;
use crate::sequence::fingerprint;
use crate::{Error, Job, Result};

/// Where the records of reads without a place are counted.
const NOWHERE: Locus = Locus { chromosome: ChromosomeId(u32::MAX), start: 0, end: 0, strand: Strand::Plus };
const RECORDS_PER_REPORT: u64 = 1 << 14;
const LONGEST_FETCHED: u64 = 1000;

pub(super) fn read(
    mut reader: AlignmentReader,
    trimming: &Trimming,
    genome: Option<&Reference>,
    into: &mut Collector,
    job: &Job,
) -> Result<FileSummary> {
    let mut read = AlignedRead::default();
    let mut has_read = reader.next(&mut read)?;
    if has_read && reader.header.names.is_empty() && reader.is_bam() {
        // A BAM file without chromosomes is how some sequencers deliver raw reads.
        let next = |batch: &mut Batch, _| {
            let had_read = has_read;
            if had_read {
                batch.push(&read.sequence, None, 0);
                has_read = reader.next(&mut read)?;
            }
            Ok(had_read)
        };
        return unaligned::read("", next, trimming, into, job);
    }
    let mut fetcher = genome.map(Fetcher::new);
    let mut records = Records::default();
    while has_read {
        if read.sequence.is_empty() && reader.is_bed() {
            let fetcher = fetcher.as_mut().ok_or("these reads come without their bases; give --genome");
            let fetched = fetcher.and_then(|fetcher| fetcher.fill(&mut read, &reader.header.names));
            fetched.map_err(|fault| reader.error(fault))?;
        }
        records.add(&read);
        if records.count % RECORDS_PER_REPORT == 0 {
            job.advance(RECORDS_PER_REPORT)?;
        }
        has_read = reader.next(&mut read)?;
    }
    records.finish(reader, into)
}

/// The records of one file.
#[derive(Default)]
struct Records {
    count: u64,
    sequences: Tally,
    /// A hash of a read's name, its sequence's row, and the count that the name may hold.
    names: Compacted<(u64, u32, Option<u32>)>,
    /// The least sure style among the names.
    style: Option<Style>,
    has_unmarked_name: bool,
    alignments: Compacted<Alignment>,
    /// Secondary records may leave their bases to the primary one: a hash of the name, and the record.
    without_bases: Vec<(u64, Locus, Alignment)>,
}

impl Records {
    fn add(&mut self, read: &AlignedRead) {
        self.count += 1;
        let (name, locus) = (fingerprint(&read.name), read.locus.unwrap_or(NOWHERE));
        let alignment = Alignment {
            mismatches: read.mismatches,
            stated_hits: read.stated_hits,
            records: read.copies.map_or(1, |copies| copies.min(u32::MAX.into()) as u32),
            ..Alignment::default()
        };
        if read.sequence.is_empty() {
            return self.without_bases.extend(read.locus.map(|locus| (name, locus, alignment)));
        }
        let row = self.sequences.add(&read.sequence, 0);
        self.alignments.push(alignment.at(row, read.sequence.len(), &locus), Alignment::merge);
        let mark = if self.has_unmarked_name { None } else { Mark::of_header(&read.name) };
        self.has_unmarked_name |= mark.is_none();
        self.style = self.style.max(mark.map(|mark| mark.style));
        self.names.push((name, row, mark.map(|mark| mark.count)), is_same_read);
    }

    fn finish(mut self, reader: AlignmentReader, into: &mut Collector) -> Result<FileSummary> {
        let names = std::mem::take(&mut self.names).finish(is_same_read);
        let sequences = &self.sequences.sequences;
        for (name, locus, alignment) in &self.without_bases {
            let primary =
                names.get(names.partition_point(|other| other.0 < *name)).filter(|other| other.0 == *name);
            // The primary record may lie outside a file that was cut down to a region.
            if let Some(&(_, row, _)) = primary {
                self.alignments
                    .push(alignment.at(row, sequences[row as usize].len(), locus), Alignment::merge);
            }
        }
        if names.is_empty() && !self.without_bases.is_empty() {
            return Err(Error::in_file(
                reader.name(),
                "no record holds its read's bases; align the reads again",
            ));
        }
        let mut list = self.alignments.finish(Alignment::merge);
        let mut evidence = vec![Count::default(); sequences.len()];
        list.iter().for_each(|alignment| evidence[alignment.row as usize].add_place(alignment.records));
        let mut marks = vec![None; sequences.len()];
        for &(_, row, count) in &names {
            evidence[row as usize].names += 1;
            evidence[row as usize].in_names += u64::from(count.unwrap_or(0));
            marks[row as usize] = count.zip(self.style).map(|(count, style)| Mark { count, style });
        }
        // The records are in no telling order, so a bare number at the end of a name cannot be trusted.
        let is_marked = !self.has_unmarked_name && self.style < Some(Style::Trailing);
        let collapsed = is_marked && are_counts(&marks, names.len() == sequences.len());

        let counts: Vec<u64> = evidence.iter().map(|count| count.reads(collapsed)).collect();
        let rows: Vec<_> =
            sequences.iter().zip(&counts).map(|(bases, &reads)| into.add(bases, reads)).collect();
        list.retain(|alignment| alignment.chromosome != NOWHERE.chromosome);
        into.alignments.absorb(Alignments::new(reader.header.names, reader.header.lengths, list), |row| {
            rows[row as usize]
        })?;
        Ok(FileSummary { name: String::new(), reads: counts.iter().sum(), collapsed, layout: None })
    }
}

fn is_same_read(kept: &mut (u64, u32, Option<u32>), next: &(u64, u32, Option<u32>)) -> bool {
    (kept.0, kept.1) == (next.0, next.1)
}

/// What tells how many reads a sequence has.
#[derive(Clone, Copy, Default)]
struct Count {
    names: u64,
    in_names: u64,
    places: u64,
    records: u64,
    most_at_one_place: u64,
}

impl Count {
    fn add_place(&mut self, records: u32) {
        self.places += 1;
        self.records += u64::from(records);
        self.most_at_one_place = self.most_at_one_place.max(records.into());
    }

    fn reads(&self, collapsed: bool) -> u64 {
        let is_each_read_everywhere = self.records == self.places * self.most_at_one_place;
        match self.names {
            _ if collapsed => self.in_names,
            // The names are empty or all alike, and the aligner chose one place for each read.
            1 if !is_each_read_everywhere => self.records,
            names => names.max(self.most_at_one_place),
        }
    }
}

/// Supplies the bases of BED records from the genome.
struct Fetcher<'a> {
    genome: &'a Reference,
    names: NameLookup,
    /// The bases at the first place of each read, by a hash of its name.
    first_bases: HashMap<u64, Vec<u8>>,
}

impl<'a> Fetcher<'a> {
    fn new(genome: &'a Reference) -> Self {
        Self { genome, names: NameLookup::new(genome), first_bases: HashMap::new() }
    }

    fn fill(&mut self, read: &mut AlignedRead, chromosomes: &[String]) -> Result<(), &'static str> {
        let locus = read.locus.unwrap_or(NOWHERE);
        if locus.end - locus.start > LONGEST_FETCHED {
            return Err("this interval is too long to be a read");
        }
        let chromosome = self.names.find(&chromosomes[locus.chromosome.index()]);
        let bases = chromosome.and_then(|chromosome| self.genome.fetch(&Locus { chromosome, ..locus }));
        read.sequence =
            bases.ok_or("this read lies outside the genome; was it aligned to another assembly?")?;
        if !read.name.is_empty() {
            // The places of one read differ by their mismatches, and must not make it several reads.
            let first =
                self.first_bases.entry(fingerprint(&read.name)).or_insert_with(|| read.sequence.clone());
            let differences = first.iter().zip(&read.sequence).filter(|(a, b)| a != b).count();
            if first.len() == read.sequence.len() && differences <= first.len() / 5 {
                read.sequence.clone_from(first);
            }
        }
        Ok(())
    }
}
