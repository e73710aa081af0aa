//! Trimming and collapsing reads that come without alignments.

use hashbrown::HashSet;

use super::collapsed::{Mark, Style, are_counts};
use super::{Collector, FileSummary, Trimming};
use crate::io::{CountedReader, FastxReader};
use crate::search::ReadLayout;
use crate::sequence::Sequences;
use crate::{Error, Job, Result};

/// The first batch decides the adapter and whether the names hold counts.
const BATCH_READS: usize = 1 << 14;

/// Reads as they stand in the file.
#[derive(Default)]
pub(super) struct Batch {
    reads: Sequences,
    marks: Vec<Option<Mark>>,
    lines: Vec<u64>,
}

impl Batch {
    #[inline]
    pub fn push(&mut self, read: &[u8], mark: Option<Mark>, line: u64) {
        self.reads.push(read);
        self.marks.push(mark);
        self.lines.push(line);
    }
}

pub(super) fn read_fastx(
    mut reader: FastxReader,
    trimming: &Trimming,
    into: &mut Collector,
    job: &Job,
) -> Result<FileSummary> {
    let name = reader.name().to_owned();
    let next = |batch: &mut Batch, wants_marks: bool| {
        let Some(record) = reader.next_record()? else { return Ok(false) };
        batch.push(
            record.sequence,
            wants_marks.then(|| Mark::of_header(record.header)).flatten(),
            record.line,
        );
        Ok(true)
    };
    read(&name, next, trimming, into, job)
}

pub(super) fn read_list(
    mut reader: CountedReader,
    trimming: &Trimming,
    into: &mut Collector,
    job: &Job,
) -> Result<FileSummary> {
    let name = reader.name().to_owned();
    let next = |batch: &mut Batch, _| {
        let Some((sequence, count, line)) = reader.next()? else { return Ok(false) };
        batch.push(sequence, Some(Mark { count, style: Style::Labelled }), line);
        Ok(true)
    };
    read(&name, next, trimming, into, job)
}

/// Collects the reads of the file `name`. `next` adds one to a batch, with its mark if asked, or returns false at the end.
pub(super) fn read(
    name: &str,
    mut next: impl FnMut(&mut Batch, bool) -> Result<bool> + Send,
    trimming: &Trimming,
    into: &mut Collector,
    job: &Job,
) -> Result<FileSummary> {
    let mut next_batch = |wants_marks: bool| -> Result<Batch> {
        let mut batch = Batch::default();
        while batch.reads.len() < BATCH_READS && next(&mut batch, wants_marks)? {}
        job.advance(batch.reads.len() as u64).map(|()| batch)
    };
    let mut batch = next_batch(true)?;
    let are_distinct = batch.marks.iter().all(Option::is_some) && {
        let mut seen = HashSet::new();
        batch.reads.iter().all(|read| seen.insert(read))
    };
    let collapsed = are_counts(&batch.marks, are_distinct);
    let layout = ReadLayout::of(&batch.reads, &trimming.adapter, trimming.random_bases);
    let (trimmer, mut total) = (layout.trimmer(), 0);
    while !batch.reads.is_empty() {
        let collect = || {
            let mut kept = Vec::with_capacity(batch.reads.len());
            for ((read, mark), &line) in batch.reads.iter().zip(&batch.marks).zip(&batch.lines) {
                let no_count = || {
                    Error::at_line(name, line, "this read has no count in its name, unlike those before it")
                };
                let reads = if collapsed { u64::from(mark.ok_or_else(no_count)?.count) } else { 1 };
                total += reads;
                match trimmer.insert(read) {
                    Some(insert) => kept.extend(into.keeps(insert, reads).then_some((insert, reads))),
                    None => into.description.discarded.no_adapter += reads,
                }
            }
            into.tally.add_all(&kept);
            Ok::<_, Error>(())
        };
        let (collected, following) = rayon::join(collect, || next_batch(collapsed));
        batch = collected.and(following)?;
    }
    Ok(FileSummary { name: name.to_owned(), reads: total, collapsed, layout: Some(layout) })
}
