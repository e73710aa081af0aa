//! Where the reads went.

use std::cmp::Reverse;

use super::length_axis;
use crate::report::classes::{GROUPS, Group, is_kept};
use crate::report::page::{Figure, Section};
use crate::report::plot::palette::{GREY, SLATE};
use crate::report::plot::{self, Bar, Layer};
use crate::report::words::{counted, grouped, percent};
use crate::summary::{Library, Summary};

/// A class with under one in so many of the kept reads has no bar of its own.
const RARE: u64 = 1000;

pub(super) fn section(summary: &Summary) -> Section {
    let pooled = &summary.pooled;
    let fates = (pooled.input_reads > 0).then(|| fates(pooled));
    let lengths = (pooled.kept_reads > 0).then(|| lengths(summary));
    Section {
        id: "reads",
        title: "Reads",
        paragraphs: vec![account(summary)],
        figures: fates.into_iter().chain(lengths).collect(),
        table: None,
    }
}

fn account(summary: &Summary) -> String {
    let (pooled, settings, calls) = (&summary.pooled, &summary.settings, summary.calls);
    let mut text = format!(
        "Of {}{}, {} ({}) are {}–{} nt long after trimming and were kept.",
        counted(pooled.input_reads, "read"),
        if summary.samples.len() > 1 { " in all samples together" } else { "" },
        grouped(pooled.kept_reads),
        percent(pooled.kept_reads, pooled.input_reads),
        settings.min_length,
        settings.max_length,
    );
    if let Some((placed, unique)) =
        pooled.placed_reads.zip(pooled.unique_reads).filter(|_| pooled.kept_reads > 0)
    {
        let [placed, unique] = [placed, unique].map(|reads| percent(reads, pooled.kept_reads));
        text += &format!(" Of those, {placed} map to the genome, and {unique} to a single place.");
    }
    if calls.supported + calls.sequence_only > 0 {
        text += &format!(
            " The library itself supports {} of the {} called piRNAs, by a cluster, a transposon or an antisense \
             partner. Any others rest on their bases alone, which is weaker evidence.",
            grouped(calls.supported),
            counted(calls.supported + calls.sequence_only, "sequence")
        );
    }
    text
}

fn fates(library: &Library) -> Figure {
    let mut classes: Vec<_> = library.classes.iter().filter(|class| class.reads > 0).collect();
    classes.sort_by_key(|class| Reverse(class.reads));
    let (kept, lost): (Vec<_>, Vec<_>) = classes.into_iter().partition(|class| is_kept(class));
    let (common, rare) =
        kept.split_at(kept.partition_point(|class| RARE * class.reads >= library.kept_reads));
    let bar = |name, reads: u64, colour| Bar {
        name,
        value: reads as f64,
        colour,
        label: percent(reads, library.kept_reads),
    };
    let mut bars: Vec<Bar> =
        common.iter().map(|class| bar(&class.class, class.reads, Group::of(class).colour)).collect();
    if !rare.is_empty() {
        bars.push(bar("rarer classes", rare.iter().map(|class| class.reads).sum(), GREY));
    }
    bars.extend(lost.iter().map(|class| Bar {
        label: format!("{} of all", percent(class.reads, library.input_reads)),
        ..bar(&class.class, class.reads, SLATE)
    }));
    let mut caption = "Each read is in one class. Percentages are of the kept reads".to_owned();
    caption += if lost.is_empty() { "." } else { "; the dark bars were not kept." };
    if common.iter().any(|class| class.class == "unplaced") {
        caption += " Unplaced reads fit no class and do not map.";
    }
    Figure::new("read-classes", plot::labelled_rows("Where the reads went", "Reads", &bars), caption)
}

fn lengths(summary: &Summary) -> Figure {
    let layer = |group: &Group| {
        let values = group.reads_by_length(&summary.pooled).into_iter().map(|reads| reads as f64).collect();
        Layer { name: group.name, colour: group.colour, values }
    };
    let (x, first) = (length_axis(summary), summary.settings.min_length);
    let chart = plot::columns("Lengths by RNA class", x, first, "Reads", &GROUPS.each_ref().map(layer));
    let caption = format!("piRNAs were sought at {}.", summary.size_range);
    Figure::new("lengths", chart, caption)
}
