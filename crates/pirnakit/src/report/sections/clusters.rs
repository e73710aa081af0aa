//! The clusters: along the genome, the largest in detail, and all in a table.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::cluster::{Cluster, Kind};
use crate::report::page::{Cell, Column, Figure, Section, Table};
use crate::report::plot::palette::{Colour, GREEN, INK, ORANGE};
use crate::report::plot::{self, Coverage, Mark, Track};
use crate::report::words::{counted, decimal, grouped, listed, share};
use crate::summary::Summary;

const KINDS: [(Kind, Colour); 3] =
    [(Kind::UniStrand, ORANGE), (Kind::DualStrand, INK), (Kind::Divergent, GREEN)];
/// Room for the chromosomes of most animals.
const MOST_TRACKS: usize = 32;
/// A sequence without clusters is drawn if the longest is at most so many times as long.
const SCAFFOLD_RATIO: u64 = 6;
const DRAWN_IN_DETAIL: usize = 4;

pub(super) fn section(summary: &Summary) -> Section {
    let mut section = Section { id: "clusters", title: "Clusters", ..Section::default() };
    let Some(search) = &summary.cluster_search else {
        let text = "Clusters were not sought: they need a genome (--genome) or aligned reads.";
        return Section { paragraphs: vec![text.to_owned()], ..section };
    };
    if summary.clusters.is_empty() {
        let why = search.why_none.as_deref().unwrap_or("no stretch is dense");
        return Section { paragraphs: vec![format!("There is no cluster, because {why}.")], ..section };
    }
    let mut ranked: Vec<&Cluster> = summary.clusters.iter().collect();
    ranked.sort_by(|a, b| b.weighted_reads.total_cmp(&a.weighted_reads));
    section.paragraphs.push(overview(&ranked, search.rejected.iter().map(|(_, count)| count).sum()));
    section.figures.push(map(summary, &ranked));
    section.figures.extend(ranked.iter().take(DRAWN_IN_DETAIL).enumerate().map(detail));
    Section { table: Some(table(&ranked, summary.samples.len())), ..section }
}

fn overview(clusters: &[&Cluster], rejected: usize) -> String {
    let kinds = KINDS.iter().filter_map(|(kind, _)| {
        let count = clusters.iter().filter(|cluster| cluster.kind == *kind).count() as u64;
        (count > 0).then(|| format!("{} {}", grouped(count), kind.name()))
    });
    let mut text = format!(
        "{} ({}), with {} kb and {} of piRNA size in all. A read with n equally good places counts 1/n at each.",
        counted(clusters.len() as u64, "cluster"),
        listed(&kinds.collect::<Vec<_>>()),
        grouped(clusters.iter().map(|cluster| cluster.end - cluster.start).sum::<u64>().div_ceil(1000)),
        counted(clusters.iter().map(|cluster| cluster.weighted_reads).sum::<f64>().round() as u64, "read"),
    );
    if rejected > 0 {
        text += &format!(" Dense stretches that failed a test ({rejected}) are in clusters.rejected.tsv.");
    }
    text
}

/// `ranked` is by falling reads.
fn map(summary: &Summary, ranked: &[&Cluster]) -> Figure {
    let logarithm = |cluster: &Cluster| cluster.weighted_reads.max(1.0).ln();
    let (most, least) = (logarithm(ranked[0]), logarithm(ranked[ranked.len() - 1]));
    let mut on_chromosome: HashMap<&str, Vec<&Cluster>> = HashMap::default();
    // The largest comes last, and so is drawn on top.
    ranked
        .iter()
        .rev()
        .for_each(|&cluster| on_chromosome.entry(&cluster.chromosome).or_default().push(cluster));
    let mark = |cluster: &&Cluster| Mark {
        range: cluster.start..cluster.end,
        height: if most > least { (logarithm(cluster) - least) / (most - least) } else { 1.0 },
        colour: KINDS.iter().find(|(kind, _)| *kind == cluster.kind).map_or(INK, |kind| kind.1),
        tip: format!("{}: {}", cluster.id, counted(cluster.weighted_reads.round() as u64, "read")),
    };
    let clusters_on = |name: &str| on_chromosome.get(name).map_or(&[][..], Vec::as_slice);
    let longest =
        summary.chromosomes.iter().map(|chromosome| u64::from(chromosome.length)).max().unwrap_or(0);
    let mut shown: Vec<_> = summary.chromosomes.iter().enumerate().collect();
    shown.retain(|(_, it)| {
        !clusters_on(&it.name).is_empty() || SCAFFOLD_RATIO * u64::from(it.length) >= longest
    });
    shown.sort_by_cached_key(|(_, chromosome)| {
        let reads: f64 = clusters_on(&chromosome.name).iter().map(|cluster| cluster.weighted_reads).sum();
        Reverse((reads.ceil() as u64, chromosome.length))
    });
    shown.truncate(MOST_TRACKS);
    shown.sort_by_key(|(place, _)| *place);
    let tracks = Vec::from_iter(shown.iter().map(|(_, chromosome)| Track {
        name: &chromosome.name,
        length: chromosome.length.into(),
        marks: clusters_on(&chromosome.name).iter().map(mark).collect(),
    }));

    let mut caption =
        "Each mark is a cluster, and is taller the more reads it has (on a log scale).".to_owned();
    let hidden = ranked.len() - tracks.iter().map(|track| track.marks.len()).sum::<usize>();
    if hidden > 0 {
        caption +=
            &format!(" Not drawn: {} on sequences with fewer reads.", counted(hidden as u64, "cluster"));
    }
    let chart = plot::genome_map(
        "Clusters along the genome",
        &tracks,
        &KINDS.map(|(kind, colour)| (kind.name(), colour)),
    );
    Figure { is_wide: true, ..Figure::new("cluster-map", chart, caption) }
}

/// As a genome browser takes it.
fn place(cluster: &Cluster) -> String {
    format!("{}:{}-{}", cluster.chromosome, grouped(cluster.start + 1), grouped(cluster.end))
}

fn coverage(cluster: &Cluster) -> Coverage<'_> {
    Coverage([&cluster.plus_coverage, &cluster.minus_coverage])
}

fn detail((rank, cluster): (usize, &&Cluster)) -> Figure {
    let chart = coverage(cluster).chart(&place(cluster), &cluster.chromosome, cluster.start..cluster.end);
    let reads = counted(cluster.weighted_reads.round() as u64, "read");
    Figure::new(
        &cluster.id,
        chart,
        format!("No. {} by reads, {}: {}, {reads}.", rank + 1, cluster.id, cluster.kind.name()),
    )
}

fn table(clusters: &[&Cluster], samples: usize) -> Table {
    let columns: [Column<Cluster>; _] = [
        ("Cluster", "From the first read to the last", &|it| Cell::Text(place(it))),
        ("Coverage", "Plus strand above, minus below", &|it| Cell::Picture(coverage(it).thumbnail())),
        ("Type", "How it is transcribed", &|it| Cell::Text(it.kind.name().to_owned())),
        ("kb", "Its length", &|it| Cell::Number(decimal(Some((it.end - it.start) as f64 / 1000.0), 1))),
        ("Reads", "Each of a read's n places counts 1/n", &|it| Cell::weight(it.weighted_reads)),
        ("Unique", "Reads that map nowhere else", &|it| Cell::count(it.unique_reads)),
        ("1U", "Reads that begin with U", &|it| Cell::Number(share(it.first_u.share))),
        ("10A", "Reads with A at their tenth base", &|it| Cell::Number(share(it.tenth_a.share))),
        ("Ping-pong z", "Left out on too few pairs", &|it| Cell::Number(decimal(it.ping_pong_z, 1))),
        ("Inverted repeat", "The length of the arms that bracket it; 0 for none", &|it| {
            let length = it.inverted_repeat.as_ref().map_or(0, |repeat| repeat.arm_length());
            it.is_bracketed.map_or_else(Cell::missing, |_| Cell::count(length))
        }),
        ("Samples", "Samples with 10 different unique sequences in it", &|it| {
            if samples > 1 { Cell::count(it.supporting_samples as u64) } else { Cell::missing() }
        }),
    ];
    let note = "Positions count from 1, as in a genome browser. Coverage has the plus strand above and the minus strand \
                below, on a square-root scale up to each cluster's own peak. clusters.tsv has every column.";
    Table::new(clusters.iter().copied(), &columns, note)
}
