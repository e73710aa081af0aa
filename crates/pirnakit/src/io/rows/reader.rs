//! Telling the formats apart, and streaming any of them in batches.

use std::path::Path;
use std::sync::Arc;

use super::merge::MergedTable;
use super::table::TableReader;
use super::{Rows, header_locus, holds_sequences};
use crate::genome::ChromosomeNames;
use crate::io::fastx::{HEAD_BYTES, begins_with_record};
use crate::io::{FastxReader, Input};
use crate::runtime::map_in_order;
use crate::{Error, Job, Result};

/// Large enough for the kernels to find repeated feature vectors, small enough to bound memory.
const BATCH_ROWS: usize = 1 << 14;
const BATCH_BASES: usize = 1 << 22;
const MAX_BATCHES_AT_ONCE: usize = 32;

/// Which optional columns to read. A column that is not wanted cannot fail the reading.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// Coordinates, from a table's columns or a FASTA header.
    pub loci: bool,
    /// Labels, classes and groups.
    pub labels: bool,
    /// A table's further columns, as numbers.
    pub numbers: bool,
}

enum Format {
    Records(FastxReader),
    /// Rows without ids, which never merge.
    List(TableReader),
    Table(MergedTable),
    Loaded(Rows),
}

/// Streams [`Rows`] from FASTA, FASTQ, a list, a table or an Excel workbook, compressed or not.
///
/// Tables are parsed in parallel, so call it inside [`Job::install`](crate::Job::install).
pub struct RowReader {
    format: Format,
    wanted: Wanted,
    rows_read: usize,
}

impl RowReader {
    /// Opens `path`, or standard input for `-`.
    pub fn open(path: &Path, wanted: Wanted) -> Result<Self> {
        Self::new(Input::open(path)?, wanted)
    }

    /// Reads `input`, whose format is known by its content.
    pub fn new(input: Input, wanted: Wanted) -> Result<Self> {
        let mut input = input.into_text_or_sheet(holds_sequences)?;
        let head = input.peek(HEAD_BYTES)?;
        if [&b"BAM\x01"[..], b"CRAM\x03", b"@HD\t", b"@SQ\t"].iter().any(|magic| head.starts_with(magic)) {
            let message = "this is not FASTA, FASTQ, a list or a table; aligned reads go to `pirnakit run`";
            return Err(Error::in_file(input.name(), message));
        } else if head.contains(&0) {
            let message =
                "this is not FASTA, FASTQ, a list or a table: it holds NUL bytes, which text does not";
            return Err(Error::in_file(input.name(), message));
        }
        let format = if begins_with_record(&head) {
            Format::Records(FastxReader::new(input))
        } else {
            let table = TableReader::new(input, wanted)?;
            if table.has_ids() { Format::Table(MergedTable::read(table)?) } else { Format::List(table) }
        };
        Ok(Self { format, wanted, rows_read: 0 })
    }

    /// The next rows, or `None` at the end. Where a batch ends depends on the input alone.
    pub fn next_batch(&mut self) -> Result<Option<Rows>> {
        let mut batch = match &mut self.format {
            Format::Records(records) => read_records(records, self.wanted)?,
            Format::Loaded(rows) => {
                let next = Vec::from_iter(self.rows_read..rows.len().min(self.rows_read + BATCH_ROWS));
                (!next.is_empty()).then(|| rows.select(&next))
            }
            Format::List(table) => table.next_rows()?,
            Format::Table(table) => table.next_rows()?,
        };
        if let Some(rows) = &mut batch {
            rows.name_the_nameless(self.rows_read);
            self.rows_read += rows.len();
        }
        Ok(batch)
    }

    /// Runs `work` on the batches in parallel and hands its results to `consume` in input order,
    /// while the next batches are read. Memory stays bounded however long the input is.
    pub fn map_batches<T: Send>(
        mut self,
        job: &Job,
        work: impl Fn(Rows) -> Result<T> + Sync,
        consume: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        job.install(|| {
            let batches = std::iter::from_fn(|| self.next_batch().transpose());
            let counted = |rows: Rows| {
                let count = rows.len() as u64;
                work(rows).and_then(|result| job.advance(count).map(|()| result))
            };
            map_in_order(
                batches,
                (3 * rayon::current_num_threads()).min(MAX_BATCHES_AT_ONCE),
                counted,
                consume,
            )
        })
    }

    /// All remaining rows.
    pub fn read_all(mut self) -> Result<Rows> {
        let mut all = Rows::default();
        while let Some(rows) = self.next_batch()? {
            all.append(rows);
        }
        all.label_by_class();
        Ok(all)
    }
}

impl From<Rows> for RowReader {
    /// Serves rows that are already in memory.
    fn from(rows: Rows) -> Self {
        Self { format: Format::Loaded(rows), wanted: Wanted::default(), rows_read: 0 }
    }
}

fn read_records(records: &mut FastxReader, wanted: Wanted) -> Result<Option<Rows>> {
    let mut rows = Rows { source: records.name().to_owned(), ..Rows::default() };
    let mut chromosomes = ChromosomeNames::default();
    while rows.len() < BATCH_ROWS && rows.sequences.items().len() < BATCH_BASES {
        let Some(record) = records.next_record()? else { break };
        rows.lines.push(record.line);
        rows.ids.push(record.name());
        rows.sequences.push(record.sequence);
        let locus = if wanted.loci { header_locus::parse(record.header, &mut chromosomes) } else { None };
        rows.loci.push(locus.as_slice());
    }
    rows.chromosomes = Arc::new(chromosomes.into_names());
    Ok((!rows.is_empty()).then_some(rows))
}
