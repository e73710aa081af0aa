//! Sections for MultiQC, in its custom-content format.

use serde_json::{Value, json};

use super::classes::{GROUPS, reads_by_length};
use super::plot::palette::SLATE;
use super::words::percentage;
use crate::io::safe_names;
use crate::summary::{Library, Summary};

const NOT_KEPT: &str = "not kept";

/// Each file's name and content.
pub(super) fn files(summary: &Summary) -> Vec<(String, Value)> {
    // MultiQC sets names into its page as markup.
    let names = safe_names(summary.samples.iter().map(|sample| sample.name.as_str()));
    let by_sample = |values: &dyn Fn(&Library) -> Value| -> Value {
        names.iter().cloned().zip(summary.samples.iter().map(|sample| values(&sample.library))).collect()
    };
    let colours = GROUPS.iter().map(|group| (group.name, group.colour)).chain([(NOT_KEPT, SLATE)]);
    let categories: Value =
        colours.map(|(name, colour)| (name, json!({ "name": name, "color": colour }))).collect();
    let first_length = summary.settings.min_length;
    let sections = [
        (
            "general",
            json!({ "plot_type": "generalstats", "headers": headers(), "data": by_sample(&statistics) }),
        ),
        (
            "classes",
            json!({
                "section_name": "Read classes",
                "description": "Where the reads went. Each is counted once.",
                "plot_type": "bargraph",
                "categories": categories,
                "pconfig": { "id": "pirnakit_classes_plot", "title": "pirnakit: Read classes", "ylab": "Reads" },
                "data": by_sample(&classes),
            }),
        ),
        (
            "lengths",
            lines(
                "lengths",
                "Read lengths",
                ["Length (nt)", "Kept reads (%)"],
                by_sample(&|library| {
                    curve(
                        first_length,
                        &reads_by_length(library).into_iter().map(|reads| reads as f64).collect::<Vec<_>>(),
                    )
                }),
            ),
        ),
        (
            "ping_pong",
            lines(
                "ping_pong",
                "Ping-pong",
                ["Overlap of 5' ends (nt)", "Pairs (%)"],
                by_sample(&|library| {
                    curve(library.signs.ping_pong.first_distance, &library.signs.ping_pong.damped)
                }),
            ),
        ),
    ];
    let file = |(name, mut section): (&str, Value)| {
        section["id"] = json!(format!("pirnakit_{name}"));
        section["parent_id"] = json!("pirnakit");
        section["parent_name"] = json!("pirnakit");
        (format!("pirnakit_{name}_mqc.json"), section)
    };
    sections.into_iter().map(file).collect()
}

fn headers() -> Value {
    let percent = |title, description| json!({ "title": title, "description": description, "suffix": "%", "min": 0, "max": 100 });
    json!({
        "pirna": percent("piRNA", "Kept reads called piRNAs"),
        "mirna": percent("miRNA", "Kept reads that are known miRNAs"),
        "first_u": percent("1U", "Reads of piRNA size that begin with U"),
        "ping_pong_z": { "title": "Ping-pong z", "description": "How far overlaps of 10 nt stand out" },
    })
}

fn statistics(library: &Library) -> Value {
    let of_kept = |class| Some(percentage(library.reads_of(class), library.kept_reads));
    let values = [
        ("pirna", of_kept("piRNA")),
        ("mirna", of_kept("miRNA")),
        ("first_u", super::sections::has_candidates(library).then_some(100.0 * library.signs.first_u.share)),
        ("ping_pong_z", library.signs.ping_pong.z),
    ];
    values.into_iter().filter_map(|(name, value)| Some((name, hundredths(value?)))).collect()
}

fn classes(library: &Library) -> Value {
    let kept = GROUPS.iter().map(|group| (group.name, group.reads(library)));
    kept.chain([(NOT_KEPT, library.input_reads - library.kept_reads)]).collect()
}

fn lines(id: &str, title: &str, [x_label, y_label]: [&str; 2], data: Value) -> Value {
    let plot = json!({ "id": format!("pirnakit_{id}_plot"), "title": format!("pirnakit: {title}"), "xlab": x_label, "ylab": y_label, "ymin": 0 });
    json!({ "section_name": title, "plot_type": "linegraph", "pconfig": plot, "data": data })
}

/// `values` in percent of their sum, by x from `first` up. They are pairs, since MultiQC sorts keys as text.
fn curve(first: usize, values: &[f64]) -> Value {
    let total = values.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    values.iter().zip(first..).map(|(value, x)| json!([x, hundredths(100.0 * value / total)])).collect()
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
