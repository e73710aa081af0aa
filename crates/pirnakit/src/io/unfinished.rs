//! The temporary files that exist now, for a process that must end without unwinding.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A path, and how to remove it.
type Entry = (PathBuf, fn(&Path));

static UNFINISHED: Mutex<Vec<Entry>> = Mutex::new(Vec::new());

fn entries() -> MutexGuard<'static, Vec<Entry>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a path on the list for as long as it lives.
pub(super) struct Unfinished(PathBuf);

impl Unfinished {
    pub fn new(path: &Path, remove: fn(&Path)) -> Self {
        entries().push((path.to_owned(), remove));
        Self(path.to_owned())
    }

    pub fn file(path: &Path) -> Self {
        Self::new(path, |path| drop(fs::remove_file(path)))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        entries().retain(|(path, _)| *path != self.0);
    }
}

/// Removes the temporary files of every result that is being written. Call it just before
/// [`std::process::exit`], which runs no destructors.
pub fn remove_unfinished() {
    entries().drain(..).rev().for_each(|(path, remove)| remove(&path));
}
