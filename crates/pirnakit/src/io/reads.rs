//! Opening a file of sequencing reads, whose format is known by its content.

use super::alignments::AlignmentReader;
use super::{FastxReader, Input, Lines};
use crate::{Error, Result};

/// How a sample saved by the per-sample step begins.
pub(crate) const SAVED_SAMPLE_MAGIC: &[u8] = b"PIRNAKIT-SAMPLE\n";

const HEAD_BYTES: usize = 1 << 16;

/// A file of reads, ready to be read.
pub(crate) enum ReadsFile {
    Fastx(FastxReader),
    /// A sequence on each line, perhaps with its count.
    List(Lines),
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
        } else if (1..5).contains(&head.len()) && head[0] == 0x1f {
            return Err(Error::in_file(input.name(), "the file is cut short"));
        }
        let mut input = input.into_text();
        let head = input.peek(HEAD_BYTES)?;
        let mut lines = head.split(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::trim_ascii);
        let first = lines.find(|line| !matches!(line.first(), None | Some(b'#' | b';'))).unwrap_or(b">");
        let columns: Vec<&[u8]> = first.split(u8::is_ascii_whitespace).filter(|c| !c.is_empty()).collect();
        let is_number = |column: usize| columns.get(column).is_some_and(|c| c.iter().all(u8::is_ascii_digit));
        let is_sam_header =
            [b"@HD\t", b"@SQ\t", b"@RG\t", b"@PG\t", b"@CO\t"].iter().any(|h| first.starts_with(*h));
        Ok(if is_sam_header {
            Self::Alignments(AlignmentReader::sam(input))
        } else if matches!(first[0], b'>' | b'@') {
            Self::Fastx(FastxReader::new(input))
        } else if columns.len() >= 11 && is_number(1) && is_number(3) && !matches!(columns[5], b"+" | b"-") {
            Self::Alignments(AlignmentReader::sam(input))
        } else if (is_number(1) && is_number(2)) || matches!(columns[0], b"track" | b"browser") {
            Self::Alignments(AlignmentReader::bed(input))
        } else {
            Self::List(Lines::new(input))
        })
    }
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
