//! Opening a file or a pipe, whatever its compression.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::bgzf::WholeBgzf;
use super::gzip::GzipMembers;
use crate::{Error, Result};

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
            [0x1f] | [0x1f, 0x8b, ..] => Box::new(GzipMembers::new(input.reader)),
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

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Vec<u8>> {
        let (mut input, mut all) = (Input::new("test", Cursor::new(bytes.to_vec()))?, Vec::new());
        input.read_to_end(&mut all).map(|_| all).map_err(|error| Error::io("test", error))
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
            assert_eq!(read(&joined).unwrap(), text.repeat(2));
            for cut in (2..joined.len()).filter(|&cut| cut != whole.len()) {
                assert!(
                    read(&joined[..cut]).unwrap_err().to_string().contains("cut short"),
                    "{whole:?} {cut}"
                );
            }
        }
    }
}
