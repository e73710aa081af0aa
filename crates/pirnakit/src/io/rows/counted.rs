//! Reads as a list or table: a sequence in each row, perhaps with its count.

use super::cells;
use super::layout::{COUNT_NAMES, Layout, Role, name_key};
use super::table::TableReader;
use crate::io::Input;
use crate::sequence::{Sequences, normalise};
use crate::{Error, Result};

/// Numbers that stand beside counts.
const NOT_COUNT_NAMES: &[&str] =
    &["length", "len", "lengthnt", "size", "rank", "score", "no", "index", "rpm", "cpm", "tpm"];

/// Streams the sequences of a list or table with their counts.
pub(crate) struct CountedReader {
    table: TableReader,
    /// Without one, each row is one read.
    count_column: Option<usize>,
    sequences: Sequences,
    /// The count and the line of each of `sequences`.
    counts: Vec<(u32, u64)>,
    given: usize,
}

impl CountedReader {
    pub fn new(input: Input) -> Result<Self> {
        let table = TableReader::new(input, super::Wanted::default())?;
        let count_column =
            count_column(table.layout()).map_err(|fault| Error::in_file(table.name(), fault))?;
        Ok(Self { table, count_column, sequences: Sequences::default(), counts: Vec::new(), given: 0 })
    }

    pub fn name(&self) -> &str {
        self.table.name()
    }

    /// The next sequence, its count and its line, or `None` at the end.
    pub fn next(&mut self) -> Result<Option<(&[u8], u32, u64)>> {
        while self.given == self.counts.len() {
            if !self.refill()? {
                return Ok(None);
            }
        }
        let (sequence, (count, line)) = (&self.sequences[self.given], self.counts[self.given]);
        self.given += 1;
        Ok(Some((sequence, count, line)))
    }

    fn refill(&mut self) -> Result<bool> {
        (self.sequences, self.counts, self.given) = Default::default();
        let mut sequence = Vec::new();
        let decimal_marks: &[u8] = if self.table.layout().separator == Some(b';') { b".," } else { b"." };
        self.table.visit_next_chunk(|row, line| {
            sequence.clear();
            normalise(row.get(Role::Sequence).unwrap_or_default(), &mut sequence).map_err(|fault| {
                format!(
                    "expected reads as FASTQ, FASTA, SAM, BAM or BED, or a sequence and its count: {fault}"
                )
            })?;
            let cell = self.count_column.map_or(&b"1"[..], |column| row.at(column));
            let count = count(cell, decimal_marks)?;
            self.sequences.push(&sequence);
            self.counts.push((count, line));
            Ok(())
        })
    }
}

fn count(cell: &[u8], decimal_marks: &[u8]) -> Result<u32, String> {
    let shown = || String::from_utf8_lossy(cell);
    let count = cells::position(cell).and_then(|count| count.try_into().ok());
    let count = count.ok_or_else(|| format!("'{}' is not a count of reads (a whole number)", shown()))?;
    // Unlike positions, counts are often scaled and then written with three decimals.
    if (5..=7).contains(&cell.len())
        && decimal_marks.contains(&cell[cell.len() - 4])
        && cell[cell.len() - 3..].iter().all(u8::is_ascii_digit)
    {
        return Err(format!(
            "'{}' may be thousands or a fraction; give raw counts without separators",
            shown()
        ));
    }
    Ok(count)
}

/// The column of counts: the one named so, or else the only one whose numbers could be counts.
fn count_column(layout: &Layout) -> Result<Option<usize>, &'static str> {
    let keys: Vec<String> = layout.header.iter().map(|name| name_key(name)).collect();
    if let Some(named) = COUNT_NAMES.iter().find_map(|name| keys.iter().position(|key| key == name)) {
        return Ok(Some(named));
    }
    let mut columns = if keys.is_empty() {
        Vec::from_iter(0..layout.first_rows.first().map_or(0, Vec::len))
    } else {
        let further = layout.further_columns().map(|(column, _)| column);
        further.filter(|&column| !NOT_COUNT_NAMES.contains(&keys[column].as_str())).collect()
    };
    columns.retain(|&column| {
        let cells =
            Vec::from_iter(layout.first_rows.iter().filter_map(|row| row.get(column)).map(String::as_bytes));
        // The numbers that open the rows are `uniq -c`'s counts, or the rows' own.
        let is_serial = |first| {
            column == 0 && cells.iter().zip(first..).all(|(cell, n)| cells::position(cell) == Some(n))
        };
        let is_number = |cell: &&[u8]| cells::position(cell).is_some() || !cells::number(cell).is_nan();
        cells.iter().any(is_number) && !is_serial(0) && !is_serial(1)
    });
    match columns[..] {
        [] | [_] => Ok(columns.pop()),
        _ => Err(
            "several columns hold numbers; name the one with the reads 'count', or give one file for each sample",
        ),
    }
}
