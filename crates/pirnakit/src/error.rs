//! The library's one error type. A message says where, what, and what to do.

use std::{fmt::Display, io};

/// The result of a pirnakit call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{file}: {source}")]
    Io {
        /// The file, as the user named it.
        file: String,
        /// The operating system's or the decompressor's report.
        source: io::Error,
    },
    /// The data is malformed or does not suit the job.
    #[error("{0}")]
    Data(String),
    /// A parameter is out of range or contradicts another.
    #[error("{0}")]
    Usage(String),
    /// The caller cancelled the [`Job`](crate::Job).
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    /// A failure to read or write `file`.
    pub fn io(file: impl Display, source: io::Error) -> Self {
        Self::Io { file: file.to_string(), source }
    }

    /// A fault in `file` as a whole.
    pub fn in_file(file: impl Display, message: impl Display) -> Self {
        Self::Data(format!("{file}: {message}"))
    }

    /// A fault on one line of `file`, counted from 1.
    pub fn at_line(file: impl Display, line: u64, message: impl Display) -> Self {
        Self::Data(format!("{file}, line {line}: {message}"))
    }

    /// Whether the reader of our output went away, as `head` does.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Io { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
    }
}
