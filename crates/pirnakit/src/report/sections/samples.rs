//! The samples side by side.

use super::length_axis;
use crate::report::classes::{GROUPS, Group, reads_by_length};
use crate::report::page::{Cell, Column, Figure, Section, Table};
use crate::report::plot::palette::SERIES;
use crate::report::plot::{self, Layer, LineChart, SHORT, Series};
use crate::report::words::{MISSING, decimal, percent, percentage, share};
use crate::summary::{SampleSummary, SizeFactor, Summary};

pub(super) fn section(summary: &Summary) -> Option<Section> {
    let text = "All samples share one size range, one set of clusters and one verdict for each sequence. Shares \
                of a library can hide a loss of all piRNAs: compare counts after dividing them by a size factor.";
    (summary.samples.len() > 1).then(|| Section {
        id: "samples",
        title: "Samples",
        paragraphs: vec![text.to_owned()],
        figures: vec![composition(&summary.samples), lengths(summary)],
        table: Some(table(&summary.samples)),
    })
}

fn composition(samples: &[SampleSummary]) -> Figure {
    let layer = |group: &Group| {
        let values = samples.iter().map(|it| percentage(group.reads(&it.library), it.library.kept_reads));
        Layer { name: group.name, colour: group.colour, values: values.collect() }
    };
    let names: Vec<&str> = samples.iter().map(|sample| sample.name.as_str()).collect();
    let chart =
        plot::stacked_rows("RNA classes by sample", "Kept reads (%)", &names, &GROUPS.each_ref().map(layer));
    Figure::new("sample-classes", chart, "Each class's share of the sample's kept reads.")
}

fn lengths(summary: &Summary) -> Figure {
    let rows = Vec::from_iter(summary.samples.iter().map(|SampleSummary { name, library, .. }| {
        let reads = reads_by_length(library).into_iter();
        (name.as_str(), reads.map(|reads| percentage(reads, library.kept_reads)).collect())
    }));
    let (title, first) = ("Lengths by sample", summary.settings.min_length);
    // Lines are easier to read, for as long as each has a colour of its own.
    let chart = if rows.len() <= SERIES.len() {
        let line =
            |(name, values): (&str, Vec<f64>)| Series::new(name, (first..).map(|nt| nt as f64).zip(values));
        let series = rows.into_iter().map(line).collect();
        LineChart { title, x_label: "Length (nt)", y_label: "Kept reads (%)", log_x: false, series }
            .draw_to(SHORT)
    } else {
        plot::heat_map(title, length_axis(summary), first, &rows)
    };
    Figure::new("sample-lengths", chart, "Each length's share of the sample's kept reads.")
}

fn table(samples: &[SampleSummary]) -> Table {
    let of_kept = |it: &SampleSummary, reads| Cell::Number(percent(reads, it.library.kept_reads));
    let factor = |factor: SizeFactor| Cell::Number(decimal(factor.factor, 2));
    let columns: [Column<SampleSummary>; _] = [
        ("Sample", "", &|it| Cell::Text(it.name.clone())),
        ("Group", "", &|it| Cell::Text(it.group.as_deref().unwrap_or(MISSING).to_owned())),
        ("piRNA signs", "Whether this sample alone has a clear 1U bias or ping-pong", &|it| {
            Cell::Text(if it.library.signs.pirnas_found { "yes" } else { "no" }.to_owned())
        }),
        ("Reads", "In the input", &|it| Cell::count(it.library.input_reads)),
        ("Kept", "Of the input", &|it| Cell::Number(percent(it.library.kept_reads, it.library.input_reads))),
        ("Mapped", "Of the kept reads", &|it| {
            it.library.placed_reads.map_or(Cell::missing(), |n| of_kept(it, n))
        }),
        ("piRNA", "Of the kept reads", &|it| of_kept(it, it.library.reads_of("piRNA"))),
        ("1U", "Among reads of piRNA size", &|it| {
            let first_u = it.library.signs.first_u.share;
            if super::has_candidates(&it.library) { Cell::Number(share(first_u)) } else { Cell::missing() }
        }),
        ("Ping-pong z", "Left out on too few pairs", &|it| {
            Cell::Number(decimal(it.library.signs.ping_pong.z, 1))
        }),
        ("Phasing z", "Left out on too few pairs", &|it| {
            Cell::Number(decimal(it.library.signs.phasing.as_ref().and_then(|phasing| phasing.z), 1))
        }),
        ("miRNA factor", "Size factor from known miRNAs", &|it| factor(it.size_factors.mirna)),
        ("Spike-in factor", "Size factor from the spike-ins", &|it| factor(it.size_factors.spike_in)),
    ];
    let note = "A size factor is a sample's reads of that kind over their geometric mean across the samples. \
                sample_summary.tsv has the reads behind each.";
    Table::new(samples, &columns, note)
}
