//! Noticing that a BAM or bgzip file is cut short.

use std::io::{self, Read};

/// The empty block that ends BGZF data (SAM specification, section 4.1.2).
const BGZF_END: &[u8; 28] = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0\x1b\0\x03\0\0\0\0\0\0\0\0\0";

/// Fails at the end of BGZF data without its closing block. A BAM file cut between two blocks is
/// valid gzip, so nothing else would notice.
pub(super) struct WholeBgzf<R> {
    inner: R,
    head: Vec<u8>,
    tail: Vec<u8>,
}

impl<R> WholeBgzf<R> {
    pub fn new(inner: R) -> Self {
        Self { inner, head: Vec::new(), tail: Vec::new() }
    }
}

impl<R: Read> Read for WholeBgzf<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        let kept = BGZF_END.len();
        self.head.extend_from_slice(&buffer[..count.min(kept - self.head.len())]);
        self.tail.extend_from_slice(&buffer[count.saturating_sub(kept)..count]);
        self.tail.drain(..self.tail.len().saturating_sub(kept));
        let is_bgzf = self.head.starts_with(&BGZF_END[..4]) && self.head.get(12..14) == Some(b"BC");
        if count == 0 && !buffer.is_empty() && is_bgzf && self.tail != BGZF_END {
            let message = "the file is cut short: its end-of-file block is missing";
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        Ok(count)
    }
}
