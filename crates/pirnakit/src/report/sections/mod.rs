//! The sections of a run's page. Each says what it cannot show, and why.

mod clusters;
mod reads;
mod samples;
mod signs;
mod transposons;

pub(super) use signs::{has_candidates, judgement};

use super::page::Section;
use super::plot::Axis;
use crate::summary::Summary;

/// The sections that apply to this run, in the order of reading.
pub(super) fn all(summary: &Summary) -> Vec<Section> {
    let sections = [
        Some(reads::section(summary)),
        signs::bases(summary),
        signs::distances(summary),
        Some(clusters::section(summary)),
        transposons::section(summary),
        samples::section(summary),
    ];
    sections.into_iter().flatten().collect()
}

fn length_axis(summary: &Summary) -> Axis {
    Axis::whole_numbers("Length (nt)", summary.settings.min_length..summary.settings.max_length + 1, 20)
}
