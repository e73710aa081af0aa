//! Plots, and the files of a run that are made to be looked at: its page and its MultiQC sections.

mod classes;
mod evaluation;
mod methods;
mod multiqc;
mod page;
mod plot;
mod sections;
pub(crate) mod words;

pub use evaluation::{roc_plot, sweep_plot};
pub use page::STYLESHEET;

use crate::Result;
use crate::io::StagedFolder;
use crate::summary::Summary;

/// The file name of a run's page.
pub const PAGE: &str = "report.html";

/// Adds the page and the MultiQC files to the result of a run.
pub(crate) fn write(summary: &Summary, folder: &mut StagedFolder) -> Result<()> {
    folder.write(PAGE, page::render(summary).as_bytes())?;
    multiqc::files(summary)
        .iter()
        .try_for_each(|(name, json)| folder.write(name, format!("{json:#}\n").as_bytes()))
}
