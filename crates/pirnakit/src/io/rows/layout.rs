//! Finding a table's separator, its header and the meaning of its columns.

use super::cells;
use crate::sequence::{holds_bases, normalise};

/// Titles and notes may fill this many lines above the first sequence.
const HEAD_LINES: usize = 200;
/// A shorter run of bases could be a word or an id.
const CONVINCING_BASES: usize = 10;
const SEPARATORS: [u8; 5] = *b"\t;,| ";

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Id,
    Sequence,
    Chromosome,
    Start,
    Position,
    End,
    Strand,
    Label,
    Class,
    Group,
}

/// The usual names of each role, without case or punctuation. Of two columns, the earlier name wins.
const NAMES: [(Role, &[&str]); 10] = [
    (Role::Id, &["id", "name", "pirnaid", "pirnaname", "seqid", "sequenceid", "identifier", "accession"]),
    (
        Role::Sequence,
        &["sequence", "seq", "sequences", "pirnasequence", "rnasequence", "sequence53", "seq53"],
    ),
    (Role::Chromosome, &["chrom", "chr", "chromosome", "seqnames", "seqname", "contig", "scaffold"]),
    (Role::Start, &["start", "chromstart", "begin", "startposition", "startpos"]),
    (Role::Position, &["position", "pos"]),
    (Role::End, &["end", "chromend", "stop", "endposition", "endpos"]),
    (Role::Strand, &["strand"]),
    (Role::Label, &["label", "labels", "ispirna"]),
    (Role::Class, &["class", "type", "biotype"]),
    (Role::Group, &["group"]),
];

/// The usual names of a column of read counts.
pub(super) const COUNT_NAMES: &[&str] = &[
    "count",
    "counts",
    "readcount",
    "readcounts",
    "rawcount",
    "rawcounts",
    "reads",
    "copies",
    "abundance",
    "total",
];

/// Whether one of the first lines of `text` holds a sequence.
pub(in crate::io) fn holds_sequences(text: &[u8]) -> bool {
    let lines = text.split(|&byte| byte == b'\n').take(HEAD_LINES);
    lines
        .flat_map(|line| line.split(|&byte| byte == b'\t'))
        .filter(|cell| holds_bases(cell))
        .any(|cell| is_convincing(&String::from_utf8_lossy(cell)))
}

/// How to read a table's rows.
#[derive(Debug)]
pub(super) struct Layout {
    /// `None` for one sequence to a line.
    pub separator: Option<u8>,
    /// How many lines precede the first row.
    pub lines_above: usize,
    /// The header's cells; empty without a header.
    pub header: Vec<String>,
    columns: [Option<usize>; NAMES.len()],
    /// The cells of the first rows that surely hold a sequence.
    pub first_rows: Vec<Vec<String>>,
}

impl Layout {
    /// The layout of the table that begins with `text`, or the index of a line and what is wrong with it.
    pub fn detect(text: &[u8]) -> Result<Self, (usize, String)> {
        let lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').take(HEAD_LINES).collect();
        let first_row = lines.iter().position(|line| separator_around_bases(line).is_some());
        let above = &lines[..first_row.unwrap_or(lines.len())];
        let named = above.iter().enumerate().rev().find_map(|(at, line)| Some((at, header_separator(line)?)));
        let mut layout = match (named, first_row) {
            (Some((at, separator)), _) => {
                // R heads a single column with one name, and puts a row name before each sequence.
                let of_rows = first_row.and_then(|row| {
                    separator_around_bases(lines[row])?.filter(|_| lines[row].starts_with(b"\""))
                });
                Self::from_header(&lines, at, separator.or(of_rows))?
            }
            (None, Some(at)) => Self::from_content(&lines, at)?,
            // Without a convincing sequence, read a list: its first line then shows what is wrong.
            (None, None) => Self::blank(None, 0).with(Role::Sequence, 0),
        };
        let rows = lines[layout.lines_above..].iter().map(|line| split(line, layout.separator));
        layout.first_rows = rows.filter(|row| row.iter().any(|cell| is_convincing(cell))).take(3).collect();
        layout.allow_for_row_names();
        Ok(layout)
    }

    /// R's `write.table` puts a name before each row, and none before the header.
    fn allow_for_row_names(&mut self) {
        let (Some(row), Some(sequence)) = (self.first_rows.first(), self.column(Role::Sequence)) else {
            return;
        };
        if row.len() == self.header.len() + 1
            && row.get(sequence + 1).is_some_and(|cell| is_convincing(cell))
            && !self.header.is_empty()
            && (row[sequence] == row[sequence + 1] || !is_convincing(&row[sequence]))
        {
            self.header.insert(0, String::new());
            self.columns.iter_mut().flatten().for_each(|column| *column += 1);
        }
        // Row names are ids unless they only number the rows.
        let are_names = self.header.first().is_some_and(String::is_empty) && !self.columns.contains(&Some(0));
        if are_names && !row[0].is_empty() && cells::number(row[0].as_bytes()).is_nan() {
            self.columns[Role::Id as usize].get_or_insert(0);
        }
    }

    /// The column that holds `role`.
    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns[role as usize]
    }

    /// The named columns that have no role.
    pub fn further_columns(&self) -> impl Iterator<Item = (usize, &String)> {
        self.header
            .iter()
            .enumerate()
            .filter(|(at, name)| !name.is_empty() && !self.columns.contains(&Some(*at)))
    }

    fn blank(separator: Option<u8>, lines_above: usize) -> Self {
        Self {
            separator,
            lines_above,
            header: Vec::new(),
            columns: [None; NAMES.len()],
            first_rows: Vec::new(),
        }
    }

    fn with(mut self, role: Role, column: usize) -> Self {
        self.columns[role as usize] = Some(column);
        self
    }

    fn from_header(lines: &[&[u8]], at: usize, separator: Option<u8>) -> Result<Self, (usize, String)> {
        let mut layout = Self { header: split(lines[at], separator), ..Self::blank(separator, at + 1) };
        let keys: Vec<String> = layout.header.iter().map(|name| name_key(name)).collect();
        for (role, names) in NAMES {
            let Some(name) = names.iter().find(|name| keys.iter().any(|key| key == *name)) else { continue };
            if keys.iter().filter(|key| key == name).count() > 1 {
                return Err((at, format!("two columns are named '{name}'; rename or remove one")));
            }
            layout.columns[role as usize] = keys.iter().position(|key| key == name);
        }
        Ok(layout)
    }

    /// For a list, a table without a header, or one whose sequence column has an unusual name.
    fn from_content(lines: &[&[u8]], at: usize) -> Result<Self, (usize, String)> {
        let separator = separator_around_bases(lines[at]).flatten();
        let separator = separator.filter(|&separator| separator != b' ' || !spaces_are_stray(&lines[at..]));
        let cells = split(lines[at], separator);
        let mut candidates = (0..cells.len()).filter(|&column| is_convincing(&cells[column]));
        let sequence = candidates.next().unwrap_or(0);
        if candidates.next().is_some() {
            return Err((
                at,
                "two columns hold sequences; name the one to use 'sequence' in a header".to_owned(),
            ));
        }
        // Short or mistyped sequences above the first convincing one are rows too, not titles.
        let is_row = |line: &[u8]| {
            let cells = split(line, separator);
            // A column may be called "tag" or "RNA".
            cells.get(sequence).is_some_and(|cell| share_of_bases(cell) >= 0.8)
                && !cells.iter().any(|cell| is_known_name(cell))
        };
        let at = (0..at).find(|&line| is_row(lines[line])).unwrap_or(at);
        if let Some(above) = (0..at).rev().find(|&line| !lines[line].trim_ascii().is_empty()) {
            let layout = Self::from_header(lines, above, separator)?;
            let is_header = layout.header.iter().any(|name| is_known_name(name));
            let has_row_names =
                sequence > 0 && layout.header.len() + 1 == cells.len() && lines[above].starts_with(b"\"");
            if is_header && (layout.header.len() == cells.len() || has_row_names) {
                return Ok(layout.with(Role::Sequence, sequence - usize::from(has_row_names)));
            }
        }
        let layout = Self::blank(separator, at).with(Role::Sequence, sequence);
        Ok(match (sequence, cells.as_slice()) {
            // The layout of piRPred's own data.
            (1, [_, _, strand, _, position])
                if cells::strand(strand.as_bytes()).is_some()
                    && cells::position(position.as_bytes()).is_some() =>
            {
                layout
                    .with(Role::Id, 0)
                    .with(Role::Strand, 2)
                    .with(Role::Chromosome, 3)
                    .with(Role::Position, 4)
            }
            (0, [_, name, ..]) if cells::number(name.as_bytes()).is_nan() => layout.with(Role::Id, 1),
            (0, _) => layout,
            _ => layout.with(Role::Id, 0),
        })
    }
}

/// A CSV reader of `text` that takes rows of any width.
pub(super) fn csv_reader(text: &[u8], separator: Option<u8>) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator.unwrap_or(0))
        .from_reader(text)
}

/// The cells of `record`. Where spaces separate, a run of them counts once.
pub(super) fn cells_of(record: &csv::ByteRecord, separator: Option<u8>) -> impl Iterator<Item = &[u8]> {
    record.iter().map(<[u8]>::trim_ascii).filter(move |cell| separator != Some(b' ') || !cell.is_empty())
}

fn split(line: &[u8], separator: Option<u8>) -> Vec<String> {
    let mut record = csv::ByteRecord::new();
    // Reading from memory with no rule on widths cannot fail.
    let _ = csv_reader(line, separator).read_byte_record(&mut record);
    cells_of(&record, separator).map(|cell| String::from_utf8_lossy(cell).into_owned()).collect()
}

fn separators_in(line: &[u8]) -> impl Iterator<Item = Option<u8>> {
    SEPARATORS.into_iter().filter(|separator| line.contains(separator)).map(Some).chain([None])
}

pub(super) fn name_key(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

fn is_known_name(name: &str) -> bool {
    let key = name_key(name);
    NAMES.iter().flat_map(|(_, names)| *names).chain(COUNT_NAMES).any(|known| *known == key)
}

/// The separator under which `line` is a header that names the sequence column.
fn header_separator(line: &[u8]) -> Option<Option<u8>> {
    separators_in(line).find(|&separator| {
        let keys: Vec<String> = split(line, separator).iter().map(|name| name_key(name)).collect();
        let known =
            keys.iter().filter(|key| NAMES.iter().any(|(_, names)| names.contains(&key.as_str()))).count();
        // A title may hold the word "sequence" between spaces.
        let is_prose =
            separator == Some(b' ') && !line.starts_with(b"\"") && (known < 2 || 2 * known < keys.len());
        !is_prose && keys.iter().any(|key| NAMES[Role::Sequence as usize].1.contains(&key.as_str()))
    })
}

/// The separator under which a cell of `line` is surely a sequence.
fn separator_around_bases(line: &[u8]) -> Option<Option<u8>> {
    let holds_bases = |separator: &Option<u8>| split(line, *separator).iter().any(|cell| is_convincing(cell));
    if line.trim_ascii_start().starts_with(b"#") { None } else { separators_in(line).find(holds_bases) }
}

/// Whether these lines are bare sequences with spaces in them, rather than names and sequences.
fn spaces_are_stray(lines: &[&[u8]]) -> bool {
    let is_named = |line: &&[u8]| matches!(&split(line, Some(b' '))[..], [name, rest] if name.len() <= 2 && is_convincing(rest));
    let all_named = lines.iter().filter(|line| !line.trim_ascii().is_empty()).all(is_named);
    !all_named && split(lines[0], None).iter().all(|line| is_convincing(line))
}

fn is_convincing(cell: &str) -> bool {
    let mut bases = Vec::new();
    normalise(cell.as_bytes(), &mut bases).is_ok()
        && bases.len() >= CONVINCING_BASES
        && share_of_bases(cell) > 0.5
}

fn share_of_bases(cell: &str) -> f64 {
    let letters = cell.chars().filter(|letter| !letter.is_whitespace());
    letters.clone().filter(|&letter| "ACGTUNacgtun".contains(letter)).count() as f64
        / letters.count().max(1) as f64
}
