use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

/// Receives the progress of a [`Job`], from any thread.
pub trait Observer: Send + Sync {
    /// A step begins, with `total` units of work if that is known.
    fn begin(&self, step: &str, total: Option<u64>);
    /// More units of the current step are done.
    fn advance(&self, units: u64);
}

/// Stops a [`Job`] from another thread or a signal handler.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Makes the job's current call return [`Error::Cancelled`] soon.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// The threads, progress and cancellation of long calls. The thread count never changes a result.
///
/// A job owns its pool: rayon's global pool would hang in a forked child process.
pub struct Job {
    pool: rayon::ThreadPool,
    cancellation: Cancellation,
    observer: Option<Arc<dyn Observer>>,
}

impl Job {
    /// A job on `threads` threads, or on every available core.
    pub fn new(threads: Option<NonZeroUsize>) -> Result<Self> {
        super::simd::check_override()?;
        let threads = threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(|error| Error::Usage(format!("cannot start {threads} threads: {error}")))?;
        Ok(Self { pool, cancellation: Cancellation::default(), observer: None })
    }

    /// Reports progress to `observer`.
    pub fn observed_by(self, observer: Arc<dyn Observer>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// A handle that stops this job.
    pub fn cancellation(&self) -> Cancellation {
        self.cancellation.clone()
    }

    /// Runs `work`, and every rayon call inside it, on this job's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Announces a step.
    pub fn begin(&self, step: &str, total: Option<u64>) {
        if let Some(observer) = &self.observer {
            observer.begin(step, total);
        }
    }

    /// Reports finished work, and fails if the job was cancelled.
    pub fn advance(&self, units: u64) -> Result<()> {
        if let Some(observer) = &self.observer {
            observer.advance(units);
        }
        self.check()
    }

    /// Fails if the job was cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancellation.0.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
