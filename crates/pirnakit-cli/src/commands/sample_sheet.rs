//! `pirnakit sample-sheet`: lets the cohort workflow read a sheet exactly as `run` does.

use std::path::{Path, PathBuf};

use pirnakit::io::{Output, read_sample_sheet};
use pirnakit::{Error, Result};

/// Print the name, group and files of each sample of a sheet, as JSON
#[derive(clap::Args)]
pub struct Arguments {
    /// The sample sheet
    sheet: PathBuf,
}

pub fn execute(Arguments { sheet }: Arguments) -> Result<()> {
    let json = serde_json::to_vec(&read_sample_sheet(&sheet)?);
    Output::write_whole(Path::new("-"), &json.map_err(|error| Error::in_file(sheet.display(), error))?)
}
