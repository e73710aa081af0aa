//! `pirnakit._native`: the library's calls, for the Python package in `python/pirnakit` to wrap.

mod call;
mod features;
mod fold;
mod inputs;
mod loci;
mod model;
mod predict;
mod run;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{features::features, fold::fold, model::Model, model::train, predict::predict, run::run};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const DEFAULT_MODEL: &str = pirnakit::model::DEFAULT_MODEL;

    /// A warning if the file is a workbook with more sheets of sequences than are read.
    #[pyfunction]
    fn unread_sheets(py: Python<'_>, path: PathBuf) -> Option<String> {
        py.detach(|| pirnakit::io::unread_sheets(&path))
    }

    /// Runs a command line, program name first, and returns its exit code.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        let code = py.detach(|| pirnakit_cli::main(arguments));
        // Rust flushes at exit only in a process that it started.
        let _ = std::io::stdout().flush();
        code
    }
}
