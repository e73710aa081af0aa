//! Reading gzip with sirocco, which inflates twice as fast as zlib-rs but stops after one member.

use std::io::{self, BufRead, BufReader, Read};

use sirocco::Format;
use sirocco::inflate::Reader;

/// The members of a gzip file, one after another.
pub(super) struct GzipMembers<R>(Option<Reader<BufReader<R>>>);

impl<R: Read> GzipMembers<R> {
    pub fn new(inner: R) -> Self {
        Self(Some(Reader::new(Format::Gzip, BufReader::with_capacity(1 << 16, inner))))
    }
}

impl<R: Read> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() || member.get_mut().fill_buf()?.is_empty() {
                return Ok(count);
            }
            self.0 = self.0.take().map(|member| Reader::new(Format::Gzip, member.into_inner()));
        }
        Ok(0)
    }
}
