//! The signs of piRNAs: the bias of their bases, ping-pong and phasing.

use super::length_axis;
use crate::library::Signature;
use crate::report::page::{Figure, Section};
use crate::report::plot::palette::{BLUE, SILVER};
use crate::report::plot::{self, Axis, BASES, Layer};
use crate::report::words::{counted, decimal, percentage, share};
use crate::summary::{Library, Summary};

/// The first bases of fewer reads than this are noise.
const LEAST_READS_OF_A_LENGTH: u64 = 20;

/// Past the tenth base there is no bias to see, and fewer letters are wider.
const LOGO_POSITIONS: usize = 15;

/// Whether any read of piRNA size passed the screen.
pub(in crate::report) fn has_candidates(library: &Library) -> bool {
    candidates(library) > 0
}

fn candidates(library: &Library) -> u64 {
    library.bases_by_position.first().map_or(0, |bases| bases.iter().sum())
}

pub(in crate::report) fn judgement(signature: &Signature) -> &'static str {
    match signature.z {
        None => "too few pairs",
        Some(_) if signature.is_clear() => "a clear peak",
        Some(_) => "no clear peak",
    }
}

pub(super) fn bases(summary: &Summary) -> Option<Section> {
    let pooled = &summary.pooled;
    if !has_candidates(pooled) {
        return None;
    }
    let [first_u, tenth_a] = [pooled.signs.first_u, pooled.signs.tenth_a]
        .map(|excess| format!("{} (chance gives {})", share(excess.share), share(excess.expected)));
    let text = format!(
        "Most piRNAs begin with U (1U), and those made by ping-pong tend to have A at their tenth base (10A). \
         Among the reads of {} that are no known RNA, 1U is {first_u} and 10A is {tenth_a}.",
        summary.size_range
    );
    let caption = format!(
        "From {} of {}, each counted once, whether called a piRNA or not. Known RNAs are left out.",
        counted(candidates(pooled), "distinct sequence"),
        summary.size_range
    );
    let positions = &pooled.bases_by_position[..pooled.bases_by_position.len().min(LOGO_POSITIONS)];
    let logo = Figure::new("logo", plot::logo("Sequence logo", positions), caption);
    let figures = vec![first_bases(summary), logo];
    Some(Section { id: "bases", title: "1U and 10A", paragraphs: vec![text], figures, table: None })
}

fn first_bases(summary: &Summary) -> Figure {
    let layer = |base: usize| {
        let percentages = summary.pooled.first_base_by_length.iter().map(|reads| match reads.iter().sum() {
            total @ LEAST_READS_OF_A_LENGTH.. => percentage(reads[base], total),
            _ => 0.0,
        });
        Layer { name: BASES[base].0, colour: BASES[base].1, values: percentages.collect() }
    };
    let (x, first) = (length_axis(summary), summary.settings.min_length);
    // U lies on the axis, where its share is easiest to read.
    let chart = plot::columns("First base by length", x, first, "Reads (%)", &[3, 0, 1, 2].map(layer));
    let caption = format!("All kept reads. Lengths with under {LEAST_READS_OF_A_LENGTH} reads are blank.");
    Figure::new("first-base", chart, caption)
}

pub(super) fn distances(summary: &Summary) -> Option<Section> {
    let signs = &summary.pooled.signs;
    if !has_candidates(&summary.pooled) {
        return None;
    }
    let mut text = "A peak at 10 nt shows piRNAs that cut each other's precursors (ping-pong); a peak at 1 nt, \
                    piRNAs cut head to tail from one precursor (phasing). z is the peak's height above the other \
                    bars, in their standard deviations. Tall stacks of reads are damped, so that none decides."
        .to_owned();
    let histograms = [
        ("Ping-pong", "Overlap of 5′ ends on opposite strands (nt)", Some(&signs.ping_pong)),
        ("Phasing", "From a 3′ end to the next 5′ end (nt)", signs.phasing.as_ref()),
    ];
    let mut figures = Vec::new();
    for (name, x_label, signature) in histograms {
        match signature {
            Some(signature) if signature.z.is_some() => figures.push(histogram(name, x_label, signature)),
            Some(_) => text += &format!(" {name} cannot be measured here: too few reads form pairs."),
            None => {
                text += " Without a genome, pairs are found by their complementary bases, and phasing cannot be measured."
            }
        }
    }
    Some(Section {
        id: "signatures",
        title: "Ping-pong and phasing",
        paragraphs: vec![text],
        figures,
        table: None,
    })
}

fn histogram(name: &str, x_label: &str, signature: &Signature) -> Figure {
    let Signature { first_distance: first, peak_distance: peak, .. } = *signature;
    let layer = |name, colour, is_peak: bool| {
        let bars = signature.damped.iter().zip(first..);
        let values = bars.map(|(&pairs, distance)| if (distance == peak) == is_peak { pairs } else { 0.0 });
        Layer { name, colour, values: values.collect() }
    };
    let layers = [layer("where piRNAs peak", BLUE, true), layer("background", SILVER, false)];
    let title = format!("{name}: z = {}, {}", decimal(signature.z, 1), judgement(signature));
    let x = Axis::whole_numbers(x_label, first..first + signature.damped.len(), peak);
    let mut caption =
        format!("{} of positions at {peak} nt.", counted(signature.pairs[peak - first], "pair"));
    if signature.z_reads.is_some() {
        caption += &format!(" Without damping, z = {}.", decimal(signature.z_reads, 1));
    }
    Figure::new(
        &name.to_lowercase(),
        plot::columns(&title, x, first, "Pairs of reads, damped", &layers),
        caption,
    )
}
