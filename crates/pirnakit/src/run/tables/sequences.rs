//! The files with a row for each sequence. Threads format and compress their own rows.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;

use flate2::{Compression, write::GzEncoder};

use super::matrix_header;
use crate::genome::Strand;
use crate::io::StagedFolder;
use crate::io::tsv::Tsv;
use crate::run::Findings;
use crate::run::screened::Exclusion;
use crate::run::verdicts::{Verdict, Verdicts};
use crate::runtime::map_in_order;
use crate::sequence::is_unambiguous;
use crate::{Error, Job, Result};

pub(super) const TABLE: &str = "sequences.tsv.gz";
pub(super) const FASTA: &str = "pirnas.fa";
const MATRIX: &str = "counts/sequences.tsv.gz";
const COLUMNS: &[&str] = &[
    "sequence",
    "count",
    "prediction",
    "probability",
    "reason",
    "class",
    "model_probability",
    "cluster",
    "ping_pong_partner",
    "antisense_overlap",
    "transposon",
    "transposon_strand",
    "hits",
    "chrom",
    "start",
    "end",
    "strand",
];
const ROWS_PER_TASK: usize = 1 << 12;

pub(super) fn write(
    findings: &Findings,
    verdicts: &Verdicts,
    folder: &mut StagedFolder,
    job: &Job,
) -> Result<()> {
    let pool = findings.pool;
    job.begin("Writing sequences", Some(3 * pool.len() as u64));
    let mut write = |name, header: Tsv, text: &(dyn Fn(Range<usize>) -> Tsv + Sync)| {
        write_rows(folder, name, &header, pool.len(), text, job)
    };
    write(TABLE, Tsv::header(COLUMNS), &|rows| {
        let (mut table, mut reason) = (Tsv::default(), String::new());
        rows.for_each(|row| describe(findings, verdicts, row, &mut reason, &mut table));
        table
    })?;
    write(MATRIX, matrix_header("sequence", pool), &|rows| {
        let mut table = Tsv::default();
        for row in rows {
            let mut entries = pool.entries(row).iter().peekable();
            table.plain(&pool.sequences[row]);
            for sample in 0..pool.samples.len() as u32 {
                table.integer(entries.next_if(|entry| entry.sample == sample).map_or(0, |entry| entry.reads));
            }
            table.end_row();
        }
        table
    })?;
    write(FASTA, Tsv::default(), &|rows| {
        let (mut fasta, mut number) = (Tsv::default(), [itoa::Buffer::new(); 2]);
        for row in rows.filter(|&row| verdicts.rows[row].is_pirna()) {
            let [rank, count] = &mut number;
            fasta
                .plain([">seq_", rank.format(row + 1), "_x", count.format(pool.totals[row])].concat())
                .end_row();
            fasta.plain(&pool.sequences[row]).end_row();
        }
        fasta
    })
}

fn write_rows(
    folder: &mut StagedFolder,
    name: &str,
    header: &Tsv,
    rows: usize,
    text: &(dyn Fn(Range<usize>) -> Tsv + Sync),
    job: &Job,
) -> Result<()> {
    let encode = |text: &Tsv| -> io::Result<Vec<u8>> {
        if !name.ends_with(".gz") {
            return Ok(text.as_bytes().to_vec());
        }
        let mut member = GzEncoder::new(Vec::new(), Compression::fast());
        member.write_all(text.as_bytes())?;
        member.finish()
    };
    let failed = |error| Error::io(name, error);
    let mut file = File::create(folder.path(name)?).map_err(failed)?;
    file.write_all(&encode(header).map_err(failed)?).map_err(failed)?;
    let tasks = (0..rows).step_by(ROWS_PER_TASK).map(|first| Ok(first..rows.min(first + ROWS_PER_TASK)));
    let format = |rows: Range<usize>| {
        job.advance(rows.len() as u64).and_then(|()| encode(&text(rows)).map_err(failed))
    };
    map_in_order(tasks, 8 * rayon::current_num_threads(), format, |part| {
        file.write_all(&part).map_err(failed)
    })
}

fn describe(findings: &Findings, verdicts: &Verdicts, row: usize, reason: &mut String, table: &mut Tsv) {
    let verdict = &verdicts.rows[row];
    let flag = |holds: bool| if holds { "1" } else { "0" };
    table
        .plain(&findings.pool.sequences[row])
        .integer(findings.pool.totals[row])
        .plain(flag(verdict.is_pirna()));
    // Rounding down keeps a sequence that is not called under one half.
    table.decimal(
        verdict.weighed.map_or(0.0, |(_, joint)| (f64::from(joint.probability) * 1000.0).floor() / 1000.0),
        3,
    );
    reason.clear();
    explain(findings, row, verdict, reason);
    table
        .text(reason)
        .plain(verdict.class.name())
        .decimal(verdict.weighed.map_or(f64::NAN, |(model, _)| model.into()), 3);
    table.plain(verdict.cluster.map_or("NA", |index| &findings.calls.clusters[index as usize].cluster.id));
    table
        .plain(if verdicts.knows_partners { flag(verdict.evidence.partner) } else { "NA" })
        .plain(flag(verdict.evidence.antisense));
    match findings
        .transposons
        .as_ref()
        .and_then(|found| found.matches.first(row).map(|(family, strand)| (&found.families[family], strand)))
    {
        Some((family, strand)) => {
            table.text(&family.name).plain(if strand == Strand::Plus { "sense" } else { "antisense" })
        }
        None => table.plain("NA\tNA"),
    };
    match findings.hits.map(|hits| (hits, hits.first(row))) {
        Some((hits, Some(first))) => {
            table.integer(hits.count(row)).text(&hits.chromosomes[first.chromosome.index()].name);
            table.integer(first.start).integer(first.end).plain(first.strand.symbol())
        }
        Some((_, None)) => table.plain("0\tNA\tNA\tNA\tNA"),
        None => table.plain("NA\tNA\tNA\tNA\tNA"),
    }
    .end_row();
}

fn explain(findings: &Findings, row: usize, verdict: &Verdict, reason: &mut String) {
    let (bases, evidence) = (&findings.pool.sequences[row], verdict.evidence);
    let text = match (findings.screened.exclusions[row], verdict.weighed) {
        (Some(Exclusion::Screen(finding)), _) => return write!(reason, "{finding}").unwrap_or_default(),
        (Some(Exclusion::SpikeIn), _) => "spike-in",
        (_, Some((_, joint))) if verdict.is_pirna() && joint.is_supported => {
            let kinds = [
                (evidence.cluster, "cluster"),
                (evidence.transposon, "transposon"),
                (evidence.partner, "ping-pong partner"),
                (evidence.antisense, "antisense overlap"),
            ];
            for (_, kind) in kinds.into_iter().filter(|(holds, _)| *holds) {
                reason.push_str(if reason.is_empty() { "supported: " } else { ", " });
                reason.push_str(kind);
            }
            return;
        }
        (_, Some(_)) if verdict.is_pirna() => "sequence only",
        (_, Some((_, joint))) if joint.is_supported => "unlike a piRNA, despite support",
        (_, Some((model, _))) if model >= 0.5 => "too little support",
        (_, Some(_)) => "unlike a piRNA, and no support",
        _ if bases.len() < *findings.sizes.start() => "shorter than the piRNA size range",
        _ if bases.len() > *findings.sizes.end() => "longer than the piRNA size range",
        _ if !is_unambiguous(bases) => "has an ambiguous base",
        _ => "the library shows no sign of piRNAs",
    };
    reason.push_str(text);
}
