//! Messages and progress bars, on standard error.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};
use pirnakit::io::unread_sheets;
use pirnakit::runtime::Observer;

/// Standard error. indicatif draws its bars only when that is a terminal.
#[derive(Default)]
pub struct Terminal {
    bar: Mutex<Option<ProgressBar>>,
}

impl Terminal {
    /// Prints one message. A closed standard error is no reason to fail.
    pub fn say(&self, message: impl Display) {
        self.clear_progress();
        let _ = writeln!(std::io::stderr(), "{message}");
    }

    /// Warns of each workbook among `inputs` that has more sheets of sequences than are read.
    pub fn warn_of_unread_sheets(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) {
        for warning in inputs.into_iter().filter_map(|path| unread_sheets(path.as_ref())) {
            self.say(format_args!("warning: {warning}"));
        }
    }

    pub fn clear_progress(&self) {
        if let Some(bar) = self.bar().take() {
            bar.finish_and_clear();
        }
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Terminal {
    fn begin(&self, step: &str, total: Option<u64>) {
        self.clear_progress();
        let (bar, template) = match total {
            Some(total) => (ProgressBar::new(total), "{msg} [{bar:30}] {percent}% {elapsed}"),
            None => (ProgressBar::no_length(), "{msg} {human_pos} {elapsed}"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        *self.bar() = Some(bar.with_style(style.progress_chars("=> ")).with_message(step.to_owned()));
    }

    fn advance(&self, units: u64) {
        if let Some(bar) = &*self.bar() {
            bar.inc(units);
        }
    }
}
