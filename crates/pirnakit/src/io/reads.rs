//! Opening a file of sequencing reads, whose format is known by its content.

use super::alignments::{AlignmentReader, BED_HEADER_LINES};
use super::fastx::{HEAD_BYTES, begins_with_record};
use super::rows::holds_sequences;
use super::{CountedReader, FastxReader, Input};
use crate::sequence::holds_bases;
use crate::{Error, Result};

/// How a sample saved by the per-sample step begins.
pub(crate) const SAVED_SAMPLE_MAGIC: &[u8] = b"PIRNAKIT-SAMPLE\n";

/// A file of reads, ready to be read.
pub(crate) enum ReadsFile {
    Fastx(FastxReader),
    /// A list or table of sequences, perhaps with their counts.
    List(Box<CountedReader>),
    Alignments(AlignmentReader),
    SavedSample(Input),
}

impl ReadsFile {
    pub fn new(mut input: Input) -> Result<Self> {
        let head = input.peek(SAVED_SAMPLE_MAGIC.len())?;
        if head.starts_with(b"BAM\x01") {
            return AlignmentReader::bam(input).map(Self::Alignments);
        } else if head == SAVED_SAMPLE_MAGIC {
            return Ok(Self::SavedSample(input));
        } else if head.starts_with(b"CRAM") {
            return Err(Error::in_file(input.name(), "this is CRAM; convert it with `samtools view -b`"));
        }
        let mut input = input.into_text_or_sheet(holds_sequences)?;
        let head = input.peek(HEAD_BYTES)?;
        let lines = head.split(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::trim_ascii);
        let mut lines = lines.filter(|line| !matches!(line, [] | [b'#' | b';', ..]));
        let first = lines.next().unwrap_or_default();
        let columns = words(first);
        let is_number = |column: usize| columns.get(column).is_some_and(|cell| is_digits(cell));
        let is_bed_under_header = lines.take(BED_HEADER_LINES).any(|line| {
            matches!(words(line)[..], [name, start, end, _, _, b"+" | b"-", ..] if is_digits(start) && is_digits(end) && !holds_bases(name))
        });
        let is_sam_header =
            [b"@HD\t", b"@SQ\t", b"@RG\t", b"@PG\t", b"@CO\t"].iter().any(|h| first.starts_with(*h));
        Ok(if is_sam_header {
            Self::Alignments(AlignmentReader::sam(input))
        } else if begins_with_record(&head) {
            Self::Fastx(FastxReader::new(input))
        } else if columns.len() >= 11 && is_number(1) && is_number(3) && !matches!(columns[5], b"+" | b"-") {
            Self::Alignments(AlignmentReader::sam(input))
        } else if (is_number(1) && is_number(2) && !holds_bases(columns[0]))
            || is_bed_under_header
            || matches!(columns[..], [b"track" | b"browser", ..])
        {
            Self::Alignments(AlignmentReader::bed(input))
        } else {
            Self::List(Box::new(CountedReader::new(input)?))
        })
    }
}

fn words(line: &[u8]) -> Vec<&[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect()
}

fn is_digits(word: &[u8]) -> bool {
    word.iter().all(u8::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use noodles::sam::alignment::io::Write as _;
    use noodles::{bam, sam};

    use super::*;
    use crate::io::AlignedRead;

    fn records(bytes: &[u8]) -> Result<usize> {
        let input = Input::new("test", Cursor::new(bytes.to_vec()))?;
        let ReadsFile::Alignments(mut reader) = ReadsFile::new(input)? else {
            panic!("not read as alignments")
        };
        let mut count = 0;
        while reader.next(&mut AlignedRead::default())? {
            count += 1;
        }
        Ok(count)
    }

    #[test]
    fn bed_may_have_a_title_and_a_header() {
        let text = "Reads\nchrom\tstart\tend\tname\tscore\tstrand\nc\t1\t27\tr\t0\t+\n";
        assert_eq!(records(text.as_bytes()).unwrap(), 1);
        assert!(records(format!("{text}c\tone\ttwo\tr\t0\t+\n").as_bytes()).is_err());
    }

    #[test]
    fn a_size_that_no_record_has_is_refused_unread() {
        for after_text in [&b"\0\0\0\0\xff\xff\xff\xff"[..], b"\x01\0\0\0\xff\xff\xff\xff"] {
            let message = records(&[b"BAM\x01\0\0\0\0", after_text].concat()).unwrap_err().to_string();
            assert!(message.contains("claims 4294967295 bytes"), "{message}");
        }
    }

    #[test]
    fn a_bam_file_cut_anywhere_is_never_a_shorter_file() {
        let mut writer = bam::io::Writer::new(Vec::new());
        writer.write_header(&sam::Header::default()).unwrap();
        for _ in 0..3 {
            writer.get_mut().flush().unwrap();
            writer
                .write_alignment_record(&sam::Header::default(), &sam::alignment::RecordBuf::default())
                .unwrap();
        }
        let whole = writer.into_inner().finish().unwrap();
        assert_eq!(records(&whole).unwrap(), 3);
        for cut in 1..whole.len() {
            assert!(records(&whole[..cut]).unwrap_err().to_string().contains("cut short"), "{cut}");
        }
    }
}
