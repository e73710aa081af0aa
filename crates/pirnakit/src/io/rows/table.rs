//! Lists and tables: cut into chunks of whole rows, which threads parse independently.

use std::sync::Arc;

use rayon::prelude::*;

use super::layout::{Layout, Role, cells_of, csv_reader};
use super::{Column, Rows, Wanted, cells};
use crate::genome::{ChromosomeNames, Locus, Strand};
use crate::io::{Input, Lines};
use crate::sequence::{fingerprint, holds_bases, is_unambiguous, normalise};
use crate::{Error, Result};

const CHUNK_LINES: u64 = 1 << 14;
const CHUNK_BYTES: usize = 1 << 22;

/// Whole rows of text, each line ended by LF.
struct Chunk {
    text: Vec<u8>,
    first_line: u64,
}

impl Chunk {
    fn read(lines: &mut Lines) -> Result<Option<Self>> {
        let mut chunk = Self { text: Vec::new(), first_line: lines.number() + 1 };
        let (mut counted, mut quotes) = (0, 0);
        while lines.advance()? {
            chunk.text.extend_from_slice(lines.untrimmed());
            chunk.text.push(b'\n');
            if lines.number() + 1 - chunk.first_line >= CHUNK_LINES || chunk.text.len() >= CHUNK_BYTES {
                quotes += memchr::memchr_iter(b'"', &chunk.text[counted..]).count();
                counted = chunk.text.len();
                // A quoted cell may span lines, but a stray quote must not swallow the file.
                if quotes % 2 == 0 || counted >= 2 * CHUNK_BYTES {
                    break;
                }
            }
        }
        Ok((!chunk.text.is_empty()).then_some(chunk))
    }
}

/// Streams the rows of a list or table as they stand, one locus to a row.
pub(super) struct TableReader {
    lines: Lines,
    first: Option<Chunk>,
    parser: RowParser,
}

impl TableReader {
    pub fn new(input: Input, wanted: Wanted) -> Result<Self> {
        let mut lines = Lines::new(input);
        let mut first = Chunk::read(&mut lines)?.unwrap_or(Chunk { text: Vec::new(), first_line: 1 });
        let layout = Layout::detect(&first.text)
            .map_err(|(at, fault)| Error::at_line(lines.name(), at as u64 + 1, fault))?;
        let above =
            first.text.split_inclusive(|&byte| byte == b'\n').take(layout.lines_above).map(<[u8]>::len);
        first.text.drain(..above.sum::<usize>());
        first.first_line += layout.lines_above as u64;
        let parser = RowParser { source: lines.name().to_owned(), layout, wanted };
        Ok(Self { lines, first: Some(first), parser })
    }

    pub fn has_ids(&self) -> bool {
        self.parser.layout.column(Role::Id).is_some()
    }

    pub fn name(&self) -> &str {
        &self.parser.source
    }

    pub fn layout(&self) -> &Layout {
        &self.parser.layout
    }

    /// Shows `visit` each row of the next chunk, with its line; false at the end.
    pub fn visit_next_chunk(&mut self, visit: impl FnMut(&Cells, u64) -> Result<(), String>) -> Result<bool> {
        let chunk =
            self.first.take().map_or_else(|| Chunk::read(&mut self.lines), |first| Ok(Some(first)))?;
        chunk.map_or(Ok(false), |chunk| self.parser.visit(&chunk, visit).map(|()| true))
    }

    /// The next chunk's rows, or `None` at the end.
    pub fn next_rows(&mut self) -> Result<Option<Rows>> {
        loop {
            match self.next_batches(1)?.pop() {
                Some(rows) if rows.is_empty() => {}
                rows => return Ok(rows),
            }
        }
    }

    /// The rows of up to `count` chunks, parsed in parallel; none at the end.
    pub fn next_batches(&mut self, count: usize) -> Result<Vec<Rows>> {
        let rest = std::iter::from_fn(|| Chunk::read(&mut self.lines).transpose());
        let chunks: Vec<Chunk> =
            self.first.take().map(Ok).into_iter().chain(rest).take(count).collect::<Result<_>>()?;
        // Collected in two steps, so that the first fault in the file is the one reported.
        let parsed: Vec<Result<Rows>> =
            chunks.into_par_iter().map(|chunk| self.parser.parse(&chunk)).collect();
        parsed.into_iter().collect()
    }
}

struct RowParser {
    source: String,
    layout: Layout,
    wanted: Wanted,
}

/// One row's cells, by role.
pub(super) struct Cells<'a> {
    record: &'a csv::ByteRecord,
    layout: &'a Layout,
}

impl<'a> Cells<'a> {
    #[inline(always)]
    pub fn at(&self, column: usize) -> &'a [u8] {
        if self.layout.separator == Some(b' ') {
            return self.between_spaces(column);
        }
        self.record.get(column).unwrap_or_default().trim_ascii()
    }

    #[inline(never)]
    fn between_spaces(&self, column: usize) -> &'a [u8] {
        cells_of(self.record, Some(b' ')).nth(column).unwrap_or_default()
    }

    /// The cell of `role`, if the table has such a column.
    pub fn get(&self, role: Role) -> Option<&'a [u8]> {
        self.layout.column(role).map(|column| self.at(column))
    }

    /// The value of `role`, if its cell is filled; an error says that the cell is not `what`.
    fn value<T>(&self, role: Role, what: &str, parse: fn(&[u8]) -> Option<T>) -> Result<Option<T>, String> {
        let Some(cell) = self.get(role) else { return Ok(None) };
        match parse(cell) {
            None if !cells::is_missing(cell) => {
                Err(format!("'{}' is not {what}", String::from_utf8_lossy(cell)))
            }
            value => Ok(value),
        }
    }

    fn locus(&self, length: u64, chromosomes: &mut ChromosomeNames) -> Result<Option<Locus>, String> {
        let Some(name) = self.get(Role::Chromosome).filter(|name| !cells::is_missing(name)) else {
            return Ok(None);
        };
        let coordinate = |role| self.value(role, "a position (a whole number from 0)", cells::position);
        let end = coordinate(Role::End)?;
        let start = match (coordinate(Role::Start)?, coordinate(Role::Position)?) {
            // A span one short of the sequence is 1-based and inclusive.
            (Some(start), _) if start > 0 && end == Some(start + length - 1) => start - 1,
            (Some(start), _) => start,
            (None, Some(position)) => {
                position.checked_sub(1).ok_or("'position' counts from 1; name a 0-based column 'start'")?
            }
            (None, None) => return Err("the row has a chromosome but no 'start' or 'position'".to_owned()),
        };
        let end = end.unwrap_or(start + length);
        if end < start {
            return Err(format!("the locus ends ({end}) before it starts ({start})"));
        }
        let strand = self.value(Role::Strand, "a strand (+ or -)", cells::strand)?.unwrap_or(Strand::Plus);
        Ok(Some(Locus { chromosome: chromosomes.id(name), start, end, strand }))
    }

    /// Whether a stray quote, closed by another further down, has made whole rows into one cell.
    fn has_swallowed_a_row(&self) -> bool {
        let is_row = |line: &[u8]| {
            self.layout.separator.is_some_and(|separator| line.contains(&separator)) && holds_bases(line)
        };
        self.record.as_slice().contains(&b'\n')
            && self.record.iter().any(|cell| cell.split(|&byte| byte == b'\n').skip(1).any(is_row))
    }

    fn check_width(&self) -> Result<(), String> {
        let width = self.layout.header.len();
        if width > 0 && self.record.len() > width && !self.at(width).is_empty() {
            return Err(format!(
                "the row has more cells than the header's {width}; quote cells that hold the separator"
            ));
        }
        Ok(())
    }

    /// A comment, an empty row, a note, or the header again, as in tables joined end to end.
    fn is_filler(&self) -> bool {
        let Some(column) = self.layout.column(Role::Sequence) else { return true };
        let sequence = self.at(column);
        let lacks_bases = || sequence.is_empty() || normalise(sequence, &mut Vec::new()).is_err();
        (sequence.is_empty() || !is_unambiguous(sequence))
            && (self
                .layout
                .header
                .get(column)
                .is_some_and(|name| !name.is_empty() && name.as_bytes() == sequence)
                || (self.is_note(sequence.is_empty()) && lacks_bases()))
    }

    /// Whether the row is what people put around their data: nothing, a comment, units, a total or a footnote.
    fn is_note(&self, lacks_sequence: bool) -> bool {
        let mut filled = self.record.iter().map(<[u8]>::trim_ascii).filter(|cell| !cell.is_empty());
        let Some(first) = filled.next() else { return true };
        let is_unit = |cell: &[u8]| {
            cells::is_missing(cell)
                || cell.iter().all(|byte| b"-:".contains(byte))
                || matches!(cell, [b'(', .., b')'] | [b'[', .., b']'])
        };
        let is_sentence = first.iter().filter(|&&byte| byte == b' ').count() >= 3;
        first.starts_with(b"#")
            || first.starts_with(b"```")
            || cells::is_any_of(first, &["total", "totals", "total:", "grand total"])
            || (is_unit(first) && filled.all(is_unit))
            || (lacks_sequence && is_sentence && self.record.iter().skip(1).all(<[u8]>::is_empty))
    }
}

impl RowParser {
    fn parse(&self, chunk: &Chunk) -> Result<Rows> {
        let mut rows = Rows { source: self.source.clone(), ..Rows::default() };
        if self.wanted.numbers {
            let columns = self.layout.further_columns();
            rows.numbers =
                columns.map(|(_, name)| Column { name: name.clone(), values: Vec::new() }).collect();
        }
        let (mut sequence, mut chromosomes) = (Vec::new(), ChromosomeNames::default());
        self.visit(chunk, |cells, line| {
            rows.lines.push(line);
            self.push(cells, &mut rows, &mut sequence, &mut chromosomes)
        })?;
        rows.chromosomes = Arc::new(chromosomes.into_names());
        Ok(rows)
    }

    fn visit(&self, chunk: &Chunk, mut visit: impl FnMut(&Cells, u64) -> Result<(), String>) -> Result<()> {
        let (mut reader, mut record) =
            (csv_reader(&chunk.text, self.layout.separator), csv::ByteRecord::new());
        loop {
            let blank_lines =
                chunk.text[reader.position().byte() as usize..].iter().take_while(|&&byte| byte == b'\n');
            let line = chunk.first_line + reader.position().line() - 1 + blank_lines.count() as u64;
            if !reader
                .read_byte_record(&mut record)
                .map_err(|fault| Error::at_line(&self.source, line, fault))?
            {
                return Ok(());
            }
            let is_last = reader.position().byte() as usize == chunk.text.len();
            if is_last && record.as_slice().ends_with(b"\n") && !chunk.text.ends_with(b"\"\n") {
                return Err(Error::at_line(&self.source, line, "a quote opens here and is never closed"));
            }
            let cells = Cells { record: &record, layout: &self.layout };
            if cells.has_swallowed_a_row() {
                let message = "a quote opens here and runs over the next rows; close or remove it";
                return Err(Error::at_line(&self.source, line, message));
            }
            if !cells.is_filler() {
                let visited = cells.check_width().and_then(|()| visit(&cells, line));
                visited.map_err(|fault| Error::at_line(&self.source, line, fault))?;
            }
        }
    }

    fn push(
        &self,
        cells: &Cells,
        rows: &mut Rows,
        sequence: &mut Vec<u8>,
        chromosomes: &mut ChromosomeNames,
    ) -> Result<(), String> {
        sequence.clear();
        normalise(
            cells.get(Role::Sequence).filter(|cell| !cells::is_missing(cell)).unwrap_or_default(),
            sequence,
        )
        .map_err(|fault| fault.to_string())?;
        rows.sequences.push(sequence);
        rows.ids.push(cells.get(Role::Id).unwrap_or_default());
        let locus = if self.wanted.loci { cells.locus(sequence.len() as u64, chromosomes)? } else { None };
        rows.loci.push(locus.as_slice());
        if self.wanted.labels {
            if cells.get(Role::Label).is_some() {
                let label =
                    cells.value(Role::Label, "a label (1 for piRNA, 0 for any other)", cells::label)?;
                rows.labels.push(label.ok_or("the label is missing (1 for piRNA, 0 for any other)")?);
            }
            cells.get(Role::Class).inspect(|class| rows.classes.push(class));
            rows.groups.extend(
                cells.get(Role::Group).map(|group| if group.is_empty() { 0 } else { fingerprint(group) }),
            );
        }
        for (column, (at, _)) in rows.numbers.iter_mut().zip(self.layout.further_columns()) {
            column.values.push(cells::number(cells.at(at)));
        }
        Ok(())
    }
}
