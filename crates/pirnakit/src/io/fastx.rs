//! FASTA and FASTQ. The parser is ours because users' files need wrapped FASTQ, blank lines and
//! line numbers in errors, and no one crate offers all three.

use super::{Input, Lines};
use crate::sequence::{holds_bases, normalise};
use crate::{Error, Result};

/// How far into a file the first record may be.
pub(super) const HEAD_BYTES: usize = 1 << 16;
const MAX_TITLE_LINES: usize = 20;
const NO_HEADER: &str = "expected a FASTA header ('>') or a FASTQ header ('@')";

/// Whether the text that begins with `head` is FASTA or FASTQ, perhaps under a title.
pub(super) fn begins_with_record(head: &[u8]) -> bool {
    let lines = head.split(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::trim_ascii);
    let lines = Vec::from_iter(
        lines.filter(|line| !matches!(line, [] | [b'#' | b';', ..])).take(MAX_TITLE_LINES + 2),
    );
    let titles = lines.iter().take(MAX_TITLE_LINES).take_while(|line| is_title(line)).count();
    let Some(&header) = lines.get(titles) else { return false };
    let next = lines.get(titles + 1).copied();
    // The ids of a table may begin with either marker too, and then the sequence follows on the same line.
    let has_bases_after = |line: &[u8], separators: &[u8]| {
        line.iter().position(|byte| separators.contains(byte)).is_some_and(|at| holds_bases(&line[at..]))
    };
    let is_row = match next {
        Some(next) if next[0] != header[0] => header[0] == b'@' && has_bases_after(next, b"\t,;"),
        _ => has_bases_after(header, b"\t,; "),
    };
    let has_body = next.is_some_and(|next| next.iter().all(|&byte| byte != b'\t' && byte != b'>'));
    matches!(header[0], b'>' | b'@') && !is_row && (titles == 0 || has_body)
}

fn is_title(line: &[u8]) -> bool {
    !matches!(line[0], b'>' | b'@') && !holds_bases(line)
}

/// One record, lent until the next is read.
#[derive(Debug)]
pub struct FastxRecord<'a> {
    /// The header line without its `>` or `@`.
    pub header: &'a [u8],
    /// The normalised sequence.
    pub sequence: &'a [u8],
    /// The line of the header.
    pub line: u64,
}

impl<'a> FastxRecord<'a> {
    /// The header's first word.
    pub fn name(&self) -> &'a [u8] {
        self.header.split(u8::is_ascii_whitespace).next().unwrap_or_default()
    }
}

/// Streams the records of a FASTA or FASTQ file.
pub struct FastxReader {
    lines: Lines,
    /// The current line is a header that the previous record ran into.
    at_header: bool,
    header: Vec<u8>,
    sequence: Vec<u8>,
}

impl FastxReader {
    /// Reads `input` from its start.
    pub fn new(input: Input) -> Self {
        Self { lines: Lines::new(input), at_header: false, header: Vec::new(), sequence: Vec::new() }
    }

    /// The name of the input.
    pub fn name(&self) -> &str {
        self.lines.name()
    }

    /// The next record, or `None` at the end.
    #[inline]
    pub fn next_record(&mut self) -> Result<Option<FastxRecord<'_>>> {
        let is_first = self.lines.number() == 0;
        if !std::mem::take(&mut self.at_header) && !self.advance_past_comments()? {
            return Ok(None);
        } else if is_first {
            self.skip_title()?;
        }
        let line = self.lines.number();
        let (marker, header) = self.lines.current().split_at(1);
        let marker = marker[0];
        self.header.clear();
        self.header.extend_from_slice(header.trim_ascii_start());
        self.sequence.clear();
        match marker {
            b'>' => self.read_fasta_body()?,
            b'@' => self.read_fastq_body(line)?,
            _ => return Err(self.lines.error(NO_HEADER)),
        }
        Ok(Some(FastxRecord { header: &self.header, sequence: &self.sequence, line }))
    }

    #[cold]
    fn skip_title(&mut self) -> Result<()> {
        for _ in 0..MAX_TITLE_LINES {
            if !is_title(self.lines.current()) {
                break;
            } else if !self.advance_past_comments()? {
                return Err(self.lines.error(NO_HEADER));
            }
        }
        Ok(())
    }

    #[inline]
    fn advance_past_comments(&mut self) -> Result<bool> {
        while self.lines.advance_to_content()? {
            if !matches!(self.lines.current()[0], b'#' | b';') {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn append_bases(&mut self) -> Result<()> {
        normalise(self.lines.current(), &mut self.sequence).map_err(|fault| self.lines.error(fault))
    }

    fn read_fasta_body(&mut self) -> Result<()> {
        while self.advance_past_comments()? {
            if self.lines.current()[0] == b'>' {
                self.at_header = true;
                break;
            }
            self.append_bases()?;
        }
        Ok(())
    }

    fn read_fastq_body(&mut self, header_line: u64) -> Result<()> {
        loop {
            if !self.lines.advance_to_content()? {
                return Err(Error::at_line(self.name(), header_line, "the FASTQ record is cut short"));
            }
            if self.lines.current()[0] == b'+' {
                break;
            }
            self.append_bases()?;
        }
        // A quality line may begin with '@', so only its length tells where the record ends.
        let (bases, mut qualities) = (self.sequence.len(), 0);
        while qualities < bases && self.lines.advance_to_content()? {
            qualities += self.lines.current().len();
        }
        if qualities != bases {
            let message = format!(
                "the FASTQ record has {bases} bases and another number of qualities; \
                 the file is cut short or damaged"
            );
            return Err(Error::at_line(self.name(), header_line, message));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn records(text: &'static str) -> Result<Vec<String>> {
        let mut reader = FastxReader::new(Input::new("test", text.as_bytes())?);
        let mut all = Vec::new();
        while let Some(record) = reader.next_record()? {
            all.push(format!("{}:{}", record.name().escape_ascii(), record.sequence.escape_ascii()));
        }
        Ok(all)
    }

    #[test]
    fn wrapped_and_empty_records_are_read() {
        assert_eq!(records("\n>a x\nacg\n\nU\n>b\n> c\nTT").unwrap(), ["a:ACGT", "b:", "c:TT"]);
        let fastq = "@a\nAC\nGT\n+\n@I\n+I\n@b\n\n+\n\n@\nTT\n+\nII\n";
        assert_eq!(records(fastq).unwrap(), ["a:ACGT", "b:", ":TT"]);
    }

    #[test]
    fn faults_name_their_line() {
        for (text, line) in [("@a\nAC\n+\nII\n@b\nACG\n+\nI", 5), ("@a\nAC\n", 1), (">a\nAC\nEF\n", 3)] {
            let message = records(text).unwrap_err().to_string();
            assert!(message.starts_with(&format!("test, line {line}:")), "{message}");
        }
    }
}
