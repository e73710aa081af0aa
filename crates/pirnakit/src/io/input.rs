//! Opening a file or a pipe, whatever its compression, and reading it by lines.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::Path;

use super::bgzf::WholeBgzf;
use crate::{Error, Result};

/// The longest line accepted: room for a chromosome that is not wrapped.
pub const MAX_LINE_BYTES: usize = 1 << 30;

const BUFFER_BYTES: usize = 1 << 17;
const MAGIC_BYTES: usize = 4;

/// Decompressed bytes, and the name that messages give them.
pub struct Input {
    name: String,
    reader: Box<dyn Read + Send>,
}

impl Input {
    /// Opens `path`, or standard input for `-`. Compression is known by content.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new("standard input", io::stdin());
        }
        Self::new(path.display(), File::open(path).map_err(|error| Error::io(path.display(), error))?)
    }

    /// Reads from any source, such as an upload.
    pub fn new(name: impl Display, reader: impl Read + Send + 'static) -> Result<Self> {
        let mut input = Self { name: name.to_string(), reader: Box::new(WholeBgzf::new(reader)) };
        let head = input.peek(MAGIC_BYTES)?;
        // Each decoder must go on past the first stream, because lanes are joined with `cat`.
        input.reader = match head[..] {
            [0x1f] | [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(input.reader)),
            [b'B', b'Z'] | [b'B', b'Z', b'h', ..] => Box::new(bzip2::read::MultiBzDecoder::new(input.reader)),
            [0xfd] | [0xfd, b'7', ..] => Box::new(liblzma::read::XzDecoder::new_multi_decoder(input.reader)),
            // pzstd begins with a skippable frame.
            [0x28, 0xb5, ..] | [0x50, 0x2a, 0x4d, 0x18] => {
                Box::new(zstd::Decoder::new(input.reader).map_err(|error| Error::io(&input.name, error))?)
            }
            _ => input.reader,
        };
        Ok(input)
    }

    /// The name for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The next `count` bytes, or fewer at the end, without consuming them.
    pub fn peek(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        let read = self.by_ref().take(count as u64).read_to_end(&mut head);
        read.map_err(|error| Error::io(&self.name, error))?;
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(Cursor::new(head.clone()).chain(rest));
        Ok(head)
    }

    /// The same input as text: a byte-order mark is dropped, and decides the encoding.
    pub fn into_text(self) -> Self {
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        Self { reader: Box::new(decoder.utf8_passthru(true).strip_bom(true).build(self.reader)), ..self }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            // A decompressor's complaint. Its kind must not be "end of file", which parsers forgive.
            None if error.kind() != io::ErrorKind::InvalidData => io::Error::new(
                io::ErrorKind::InvalidData,
                format!("the file is cut short or corrupt ({error})"),
            ),
            None => error,
        })
    }
}

/// The lines of a text, lent without copying. LF, CRLF and CR each end a line.
pub struct Lines {
    input: Input,
    buffer: Vec<u8>,
    unread: Range<usize>,
    current: Range<usize>,
    number: u64,
    exhausted: bool,
}

impl Lines {
    /// Reads `input` as text.
    pub fn new(input: Input) -> Self {
        let buffer = vec![0; BUFFER_BYTES];
        Self { input: input.into_text(), buffer, unread: 0..0, current: 0..0, number: 0, exhausted: false }
    }

    /// Moves to the next line; false at the end of the input.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            let Range { start, end } = self.unread;
            let unread = &self.buffer[start..end];
            let (length, ending) = match memchr::memchr2(b'\n', b'\r', unread) {
                // A CR at the end of the buffer may be half of a CRLF.
                Some(at) if at + 1 < unread.len() || self.exhausted => {
                    (at, 1 + usize::from(unread[at..].starts_with(b"\r\n")))
                }
                None if self.exhausted && unread.is_empty() => return Ok(false),
                None if self.exhausted => (unread.len(), 0),
                _ => {
                    self.refill()?;
                    continue;
                }
            };
            self.current = start..start + length;
            self.unread.start += length + ending;
            self.number += 1;
            return Ok(true);
        }
    }

    /// Moves to the next line that is not blank; false at the end of the input.
    #[inline]
    pub fn advance_to_content(&mut self) -> Result<bool> {
        while self.advance()? {
            if !self.current().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The current line, without the white space around it.
    #[inline]
    pub fn current(&self) -> &[u8] {
        self.untrimmed().trim_ascii()
    }

    /// The current line without its ending. In a table, a leading tab is an empty cell.
    #[inline]
    pub fn untrimmed(&self) -> &[u8] {
        &self.buffer[self.current.clone()]
    }

    /// The number of the current line, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The name of the input.
    pub fn name(&self) -> &str {
        self.input.name()
    }

    /// An error on the current line.
    pub fn error(&self, message: impl Display) -> Error {
        Error::at_line(self.name(), self.number, message)
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        self.buffer.copy_within(self.unread.clone(), 0);
        (self.unread, self.current) = (0..self.unread.len(), 0..0);
        if self.unread.end == self.buffer.len() {
            if self.buffer.len() >= MAX_LINE_BYTES {
                return Err(Error::at_line(self.name(), self.number + 1, "the line is longer than 1 GiB"));
            }
            self.buffer.resize(self.buffer.len() * 2, 0);
        }
        // Filling the whole buffer keeps the rescanning of a very long line linear.
        while self.unread.end < self.buffer.len() && !self.exhausted {
            match self.input.read(&mut self.buffer[self.unread.end..]) {
                Ok(0) => self.exhausted = true,
                Ok(count) => self.unread.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::io(self.name(), error)),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Result<Vec<String>> {
        let mut lines = Lines::new(Input::new("test", Cursor::new(bytes.to_vec()))?);
        let mut all = Vec::new();
        while lines.advance()? {
            all.push(String::from_utf8_lossy(lines.current()).into_owned());
        }
        Ok(all)
    }

    #[test]
    fn every_line_ending_and_a_byte_order_mark_read_alike() {
        for text in ["a\n\nb", "a\r\n\r\nb\r\n", "a\r\rb\r", "\u{feff}a\n\nb\n"] {
            assert_eq!(lines(text.as_bytes()).unwrap(), ["a", "", "b"], "{text:?}");
        }
    }

    #[test]
    fn a_crlf_across_the_buffer_edge_is_one_ending() {
        let long = "x".repeat(BUFFER_BYTES - 1);
        assert_eq!(lines(format!("{long}\r\nb").as_bytes()).unwrap(), [long.as_str(), "b"]);
    }

    #[test]
    fn joined_streams_are_read_to_the_end_and_a_cut_one_is_never_a_shorter_file() {
        let text = &b"ACGT\nTTGA\n"[..];
        let encoders: [Box<dyn Read>; 4] = [
            Box::new(flate2::read::GzEncoder::new(text, flate2::Compression::fast())),
            Box::new(bzip2::read::BzEncoder::new(text, bzip2::Compression::fast())),
            Box::new(liblzma::read::XzEncoder::new(text, 1)),
            Box::new(zstd::stream::read::Encoder::new(text, 1).unwrap()),
        ];
        for mut encoder in encoders {
            let mut whole = Vec::new();
            encoder.read_to_end(&mut whole).unwrap();
            let joined = whole.repeat(2);
            assert_eq!(lines(&joined).unwrap(), ["ACGT", "TTGA", "ACGT", "TTGA"]);
            for cut in (2..joined.len()).filter(|&cut| cut != whole.len()) {
                assert!(
                    lines(&joined[..cut]).unwrap_err().to_string().contains("cut short"),
                    "{whole:?} {cut}"
                );
            }
        }
    }
}
