//! Running library work from Python: without the GIL, open to Ctrl-C, and with errors as exceptions.
//!
//! Each call starts and ends its own threads, so a process may fork between calls.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use pirnakit::{Error, Job, Result};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);
/// A cancelled job gets this long to remove its temporary files; one that waits on a silent pipe never ends.
const TIME_TO_UNWIND: Duration = Duration::from_secs(2);
const PARTS_IN_FLIGHT: usize = 16;

pub type Threads = Option<NonZeroUsize>;

pub fn exception(error: Error) -> PyErr {
    match &error {
        Error::Io { source, .. } => std::io::Error::new(source.kind(), error.to_string()).into(),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => PyValueError::new_err(in_keywords(&error.to_string())),
    }
}

/// The library's `message`, with the command's options spelt as the keyword arguments that they are here.
pub fn in_keywords(message: &str) -> String {
    let keyword = |word: &str| match word.strip_prefix("--") {
        // An option at the end of a quoted command stays that command's.
        Some(rest) if rest.starts_with(|letter: char| letter.is_ascii_lowercase()) && !rest.contains('`') => {
            let name = rest.trim_end_matches([',', ';', ':', ')']);
            format!("`{}=`{}", name.replace('-', "_"), &rest[name.len()..])
        }
        _ => word.to_owned(),
    };
    let message = message.replace("--positive and --negative", "--labels");
    message.split(' ').map(keyword).collect::<Vec<_>>().join(" ")
}

/// Runs `work` on other threads, and gives each part that it sends to `receive` on this one, with the GIL.
/// Python's objects are thus built while the next parts are computed.
pub fn stream<Part: Send + 'static, T: Send + 'static>(
    py: Python<'_>,
    threads: Threads,
    work: impl FnOnce(&Job, &(dyn Fn(Part) -> Result<()> + Sync)) -> Result<T> + Send + 'static,
    mut receive: impl FnMut(Part) -> PyResult<()>,
) -> PyResult<T> {
    let job = Job::new(threads).map_err(exception)?;
    let cancellation = job.cancellation();
    let (sender, mut receiver) = mpsc::sync_channel(PARTS_IN_FLIGHT);
    let worker = std::thread::Builder::new()
        .spawn(move || job.install(|| work(&job, &|part| sender.send(part).map_err(|_| Error::Cancelled))))?;
    let mut next = || {
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(BETWEEN_SIGNAL_CHECKS))
    };
    loop {
        let received = match next() {
            Ok(part) => receive(part),
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) => break,
        };
        if let Err(error) = received.and_then(|()| py.check_signals()) {
            cancellation.cancel();
            let start = Instant::now();
            while start.elapsed() < TIME_TO_UNWIND && !matches!(next(), Err(RecvTimeoutError::Disconnected)) {
            }
            return Err(error);
        }
    }
    py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(exception)
}

/// Runs `work` on other threads and waits for its result.
pub fn compute<T: Send + 'static>(
    py: Python<'_>,
    threads: Threads,
    work: impl FnOnce(&Job) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    stream(py, threads, |job, _| work(job), |()| Ok(()))
}
