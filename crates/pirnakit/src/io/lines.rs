//! Reading an input by lines.

use std::fmt::Display;
use std::io::{self, Read};
use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u8x64};
use fearless_simd_macros::simd;

use super::Input;
use crate::runtime::simd::level;
use crate::{Error, Result};

/// The longest line accepted: room for a chromosome that is not wrapped.
const MAX_LINE_BYTES: usize = 1 << 30;
const READ_BYTES: usize = 1 << 16;
/// The endings that are noted for every 64 bytes, there or not, which spares an unpredictable branch.
const ENDINGS_AT_ONCE: usize = 3;

/// The lines of a text, lent without copying. LF, CRLF and CR each end a line.
pub(crate) struct Lines {
    input: Input,
    buffer: Vec<u8>,
    unread: Range<usize>,
    /// Where each CR and LF of the last read lies in the buffer, and which of those are still to come.
    endings: Vec<u32>,
    later_endings: Range<usize>,
    follows_cr: bool,
    current: Range<usize>,
    number: u64,
    exhausted: bool,
}

impl Lines {
    /// Reads `input` as text.
    pub fn new(input: Input) -> Self {
        Self {
            input: input.into_text(),
            buffer: Vec::new(),
            unread: 0..0,
            endings: vec![0; READ_BYTES + ENDINGS_AT_ONCE],
            later_endings: 0..0,
            follows_cr: false,
            current: 0..0,
            number: 0,
            exhausted: false,
        }
    }

    /// Moves to the next line; false at the end of the input.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            let Some(next) = self.later_endings.next() else {
                if self.exhausted {
                    return Ok(false);
                }
                self.refill()?;
                continue;
            };
            let end = self.endings[next] as usize;
            let line = std::mem::replace(&mut self.unread.start, end + 1)..end;
            let is_cr = self.buffer[end] == b'\r';
            let ends_crlf = std::mem::replace(&mut self.follows_cr, is_cr) && !is_cr && line.is_empty();
            if !ends_crlf {
                (self.current, self.number) = (line, self.number + 1);
                return Ok(true);
            }
        }
    }

    /// Moves to the next line that is not blank; false at the end of the input.
    #[inline(always)]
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
        let kept = self.unread.len();
        if kept >= MAX_LINE_BYTES {
            return Err(Error::at_line(self.name(), self.number + 1, "the line is longer than 1 GiB"));
        } else if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
        }
        self.buffer.resize(self.buffer.len().max(kept + READ_BYTES), 0);
        let mut count = loop {
            match self.input.read(&mut self.buffer[kept..][..READ_BYTES]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => break read.map_err(|error| Error::io(self.name(), error))?,
            }
        };
        self.exhausted = count == 0;
        if self.exhausted && kept > 0 {
            (self.buffer[kept], count) = (b'\n', 1);
        }
        let (text, endings) = (&self.buffer[kept..][..count], &mut self.endings);
        self.later_endings = 0..dispatch!(level(), simd => find_endings(simd, text, kept as u32, endings));
        (self.unread, self.current) = (0..kept + count, 0..0);
        Ok(())
    }
}

/// Notes the place of each CR and LF of `text`, counted from `first`, and returns their number.
#[simd]
fn find_endings<S: Simd>(simd: S, text: &[u8], first: u32, endings: &mut [u32]) -> usize {
    let (whole, rest) = text.as_chunks::<64>();
    let (mut last, mut found) = ([0; 64], 0);
    last[..rest.len()].copy_from_slice(rest);
    for at in 0..=whole.len() {
        let (bytes, first) =
            (u8x64::from_slice(simd, whole.get(at).unwrap_or(&last)), first + 64 * at as u32);
        let mut bits = (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask();
        let mut next = found;
        found += bits.count_ones() as usize;
        loop {
            for ending in &mut endings[next..][..ENDINGS_AT_ONCE] {
                *ending = first + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            next += ENDINGS_AT_ONCE;
            if bits == 0 {
                break;
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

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
        let long = "x".repeat(READ_BYTES - 1);
        assert_eq!(lines(format!("{long}\r\nb").as_bytes()).unwrap(), [long.as_str(), "b"]);
    }

    #[test]
    fn lines_of_any_lengths_equal_a_plain_split() {
        let random = &mut crate::runtime::seeded(1);
        let line =
            |at: usize| "x".repeat(rand::Rng::random_range(random, 0..[3, 90, 9, 3 * READ_BYTES][at / 3000]));
        let expected: Vec<String> = (0..9005).map(line).chain(["last".to_owned()]).collect();
        for ending in ["\n", "\r\n", "\r"] {
            assert!(lines(expected.join(ending).as_bytes()).unwrap() == expected, "{ending:?}");
        }
    }
}
