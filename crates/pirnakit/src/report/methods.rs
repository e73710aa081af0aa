//! What the run did, in a paragraph for a paper, and how each file was read.

use std::collections::BTreeSet;

use super::page::{Cell, Column, Section, Table};
use super::words::{counted, listed};
use crate::library::FileSummary;
use crate::summary::{LearnedModel, SettingsUsed, SizeSource, Summary};

pub(super) fn section(summary: &Summary) -> Section {
    let sentences =
        [reading(summary), placing(&summary.settings), signs(summary), clusters(summary), verdicts(summary)];
    let paragraph = sentences.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
    Section {
        id: "methods",
        title: "Methods",
        paragraphs: [paragraph].into_iter().chain(summary.learned_model.as_ref().map(learning)).collect(),
        figures: Vec::new(),
        table: Some(files(summary)),
    }
}

fn reading(summary: &Summary) -> String {
    let SettingsUsed { min_length, max_length, ncrna, spike_ins, .. } = &summary.settings;
    let layouts = || summary.files().filter_map(|file| file.layout.as_ref());
    let adapters =
        Vec::from_iter(BTreeSet::from_iter(layouts().filter_map(|layout| layout.adapter.as_deref())));
    let mut text = format!("Small-RNA reads were analysed with pirnakit {}.", summary.version);
    if !adapters.is_empty() {
        let has_random_bases = layouts().any(|layout| layout.random_bases != [0, 0]);
        let random_bases = if has_random_bases { " and the random bases at the ends of inserts" } else { "" };
        text += &format!(" 3′ adapters ({}){random_bases} were removed.", listed(&adapters));
    }
    if layouts().any(|layout| layout.umi_length > 0) {
        text += " UMIs were removed with the adapter; reads were not deduplicated.";
    }
    let added =
        if ncrna.is_empty() { String::new() } else { format!(", with the RNAs of {} added", listed(ncrna)) };
    text += &format!(
        " Reads of {min_length}–{max_length} nt were kept. Fragments of structural RNAs, known miRNAs and simple \
         repeats were set aside by the built-in screen{added}."
    );
    text + &spike_ins
        .as_ref()
        .map(|file| format!(" Spike-ins ({file}) were counted apart."))
        .unwrap_or_default()
}

fn placing(settings: &SettingsUsed) -> String {
    const WEIGHTS: &str = "a read with n best hits was weighted 1/n at each";
    let genome = match &settings.genome {
        _ if settings.aligned_input => format!("Alignments were taken from the input; {WEIGHTS}."),
        Some(file) => format!("Reads were mapped to {file} with up to one mismatch; {WEIGHTS}."),
        None => "Reads were not mapped to a genome.".to_owned(),
    };
    let transposons = settings.transposons.as_ref().map(|file| {
        let mismatches = match settings.transposon_mismatches {
            0 => "no mismatch".to_owned(),
            1 => "up to one mismatch".to_owned(),
            many => format!("up to {many} mismatches"),
        };
        format!(" They were matched to transposon consensus sequences ({file}) with {mismatches}.")
    });
    genome + &transposons.unwrap_or_default()
}

fn signs(summary: &Summary) -> String {
    let source = match summary.size_range.source {
        SizeSource::Inferred => "inferred from the lengths with an excess of 5′ U",
        SizeSource::Given => "set beforehand",
        SizeSource::Default => "the default, since the reads showed none",
    };
    let measured = match summary.pooled.signs.phasing {
        Some(_) => {
            "Ping-pong was scored as the z of 10-nt 5′ overlaps against the other overlaps of 1–20 nt, and \
             phasing as the z of a 3′-to-5′ distance of 1 nt against 2–30 nt"
        }
        None => {
            "Ping-pong was scored as the z of 10-nt 5′ overlaps between complementary reads against those of 11–20 nt"
        }
    };
    format!(
        "The piRNA size range, {}, was {source}. {measured}, with a stack of w > 1 reads counted as 1 + ln w.",
        summary.size_range
    )
}

fn clusters(summary: &Summary) -> String {
    let Some(search) = &summary.cluster_search else { return String::new() };
    format!(
        "Clusters were seeded where uniquely mapped reads of that size reached {:.1} per kb{}, extended through \
         multi-mapping reads, and kept if they spanned 1 kb, had 10 distinct unique 5′ ends, had a third of their \
         reads in the size range, and showed a 1U or 10A bias.",
        search.unique_reads_per_kb.threshold,
        if summary.samples.len() > 1 { " in the pooled samples" } else { "" },
    )
}

fn verdicts(summary: &Summary) -> String {
    if !summary.pirnas_found {
        let but = if summary.clusters.is_empty() { "" } else { " outside clusters" };
        return format!(
            "As neither the 1U bias nor ping-pong was clear, no sequence{but} was called a piRNA."
        );
    }
    format!(
        "Each distinct sequence of that size was classified by joining the odds of the model “{}” with the \
         library's own evidence.",
        summary.settings.model
    )
}

fn learning(model: &LearnedModel) -> String {
    format!(
        "A further model, which the results above do not use, was learned from {} and {}. On {} its area under \
         the ROC curve is {:.2}, against {:.2} for the run's own model and {:.2} for the rule “starts with U”.",
        counted(model.pirnas as u64, "cluster sequence"),
        counted(model.fragments as u64, "fragment"),
        counted(model.held_out_clusters as u64, "held-out cluster"),
        model.auc,
        model.auc_of_run_model,
        model.auc_of_first_u,
    )
}

fn files(summary: &Summary) -> Table {
    let files =
        summary.samples.iter().flat_map(|sample| sample.files.iter().map(|file| (&sample.name, file)));
    let columns: [Column<(&String, &FileSummary)>; _] = [
        ("File", "", &|(_, file)| Cell::Text(file.name.clone())),
        ("Sample", "", &|(sample, _)| Cell::Text((*sample).clone())),
        ("Read as", "", &|(_, file)| {
            let layout = file.layout.as_ref().map_or("aligned reads".to_owned(), ToString::to_string);
            Cell::Text(layout + if file.collapsed { ", with counts" } else { "" })
        }),
        ("Reads", "", &|(_, file)| Cell::count(file.reads)),
    ];
    Table::new(&files.collect::<Vec<_>>(), &columns, "")
}
