//! The tables of a run.

mod sequences;

use super::verdicts::Verdicts;
use super::{Findings, Summary};
use crate::cluster::{self, Cluster, Rule, Support};
use crate::io::StagedFolder;
use crate::io::tsv::Tsv;
use crate::library::{Pool, StrandCounts};
use crate::{Job, Result};

/// The files at the top of the folder, which a user's own could be mistaken for.
pub(super) const ALWAYS_WRITTEN: [&str; 6] =
    [sequences::TABLE, sequences::FASTA, BED, GFF3, CLUSTERS, SAMPLES];
const BED: &str = "clusters.bed";
const GFF3: &str = "clusters.gff3";
const CLUSTERS: &str = "clusters.tsv";
const SAMPLES: &str = "sample_summary.tsv";

/// A part of a matrix's file name, and the count that it holds.
type NamedCount<T> = (&'static str, fn(&T) -> f64);

pub(super) fn write_from_findings(
    findings: &Findings,
    verdicts: &Verdicts,
    folder: &mut StagedFolder,
    job: &Job,
) -> Result<()> {
    sequences::write(findings, verdicts, folder, job)?;
    let (pool, calls) = (findings.pool, &findings.calls);
    let rejected: Vec<Cluster> = calls.rejected.iter().map(|measured| measured.cluster.clone()).collect();
    let failures: Vec<Rule> = calls.rejected.iter().filter_map(|measured| measured.failed).collect();
    folder.write("clusters.rejected.tsv", cluster::table(&rejected, Some(&failures)).as_bytes())?;

    let counts: [NamedCount<Support>; 3] = [
        ("unique", |support| support.unique_reads as f64),
        ("weighted", |support| support.weighted_reads),
        ("support", |support| support.unique_sequences as f64),
    ];
    for (name, count) in counts {
        let rows =
            calls.clusters.iter().map(|measured| (&measured.cluster.id, measured.samples.iter().map(count)));
        folder.write(&format!("counts/clusters.{name}.tsv"), matrix("cluster", pool, rows).as_bytes())?;
    }
    let Some(transposons) = &findings.transposons else { return Ok(()) };
    let strands: [NamedCount<StrandCounts>; 2] =
        [("sense", |counts| counts.sense), ("antisense", |counts| counts.antisense)];
    for (size, size_name) in ["pirna", "sirna"].into_iter().enumerate() {
        for (strand, count) in strands {
            let families = transposons.families.iter().zip(&transposons.counts);
            let rows = families
                .map(|(family, samples)| (&family.name, samples.iter().map(|sizes| count(&sizes[size]))));
            folder.write(
                &format!("counts/transposons.{size_name}.{strand}.tsv"),
                matrix("transposon", pool, rows).as_bytes(),
            )?;
        }
    }
    Ok(())
}

fn matrix_header(first: &str, pool: &Pool) -> Tsv {
    let mut table = Tsv::default();
    pool.samples.iter().fold(table.plain(first), |table, sample| table.text(&sample.name)).end_row();
    table
}

/// A matrix as DESeq2 reads it: a name and then one whole number for each sample.
fn matrix<'a>(
    first: &str,
    pool: &Pool,
    rows: impl Iterator<Item = (&'a String, impl Iterator<Item = f64>)>,
) -> Tsv {
    let mut table = matrix_header(first, pool);
    for (name, counts) in rows {
        counts.fold(table.text(name), |table, count| table.integer(count.round() as u64)).end_row();
    }
    table
}

pub(super) fn write_from_summary(summary: &Summary, folder: &mut StagedFolder) -> Result<()> {
    folder.write(BED, cluster::bed(&summary.clusters).as_bytes())?;
    folder.write(GFF3, cluster::gff3(&summary.clusters).as_bytes())?;
    folder.write(CLUSTERS, cluster::table(&summary.clusters, None).as_bytes())?;
    folder.write(SAMPLES, samples(summary).as_bytes())?;
    if summary.settings.transposons.is_some() {
        folder.write("transposons.tsv", transposons(summary).as_bytes())?;
    }
    Ok(())
}

fn samples(summary: &Summary) -> Tsv {
    let mut table = Tsv::header(&[
        "sample",
        "group",
        "input_reads",
        "kept_reads",
        "pirna_reads",
        "pirnas_found",
        "first_u",
        "tenth_a",
        "ping_pong_z",
        "phasing_z",
        "mirna_reads",
        "mirna_size_factor",
        "sirna_reads",
        "sirna_size_factor",
        "spike_in_reads",
        "spike_in_size_factor",
    ]);
    for sample in &summary.samples {
        let (library, signs, factors) = (&sample.library, &sample.library.signs, sample.size_factors);
        table.text(&sample.name).text(sample.group.as_deref().unwrap_or("NA"));
        table.integer(library.input_reads).integer(library.kept_reads).integer(library.reads_of("piRNA"));
        table
            .integer(u8::from(signs.pirnas_found))
            .decimal(signs.first_u.share, 3)
            .decimal(signs.tenth_a.share, 3);
        for z in [signs.ping_pong.z, signs.phasing.as_ref().and_then(|phasing| phasing.z)] {
            table.decimal(z.unwrap_or(f64::NAN), 2);
        }
        for size in [factors.mirna, factors.sirna, factors.spike_in] {
            table.integer(size.reads).decimal(size.factor.unwrap_or(f64::NAN), 6);
        }
        table.end_row();
    }
    table
}

fn transposons(summary: &Summary) -> Tsv {
    let columns = [
        "transposon",
        "length",
        "pirna_sense",
        "pirna_antisense",
        "sirna_sense",
        "sirna_antisense",
        "ping_pong_z",
    ];
    let mut table = Tsv::header(&columns);
    for family in &summary.transposons {
        table.text(&family.name).integer(family.length);
        for counts in [family.pirna, family.sirna] {
            table.decimal(counts.sense, 2).decimal(counts.antisense, 2);
        }
        table.decimal(family.ping_pong_z.unwrap_or(f64::NAN), 2).end_row();
    }
    table
}
