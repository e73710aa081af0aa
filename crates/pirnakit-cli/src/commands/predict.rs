//! `pirnakit predict`: a verdict for each sequence.

use std::path::PathBuf;

use pirnakit::cluster::write_clusters;
use pirnakit::features::{Needs, References};
use pirnakit::io::{Output, Rows, Wanted, tsv::Tsv};
use pirnakit::model::{DEFAULT_MODEL, Predictor, Tally, VERDICT_COLUMNS, Verdict, verdict_rows};
use pirnakit::{Error, Result};

use crate::Session;
use crate::arguments::{ReferenceArguments, VerdictArguments, check_paths};

/// Give each sequence a verdict: piRNA or not, how probable, and why
///
/// Writes a TSV with one row for each sequence, in input order: id, sequence, prediction (1 or 0),
/// probability, score and reason.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pirnakit predict candidates.fa -o verdicts.tsv
  pirnakit predict serum_candidates.xlsx --prior 0.01
  pirnakit predict located.tsv --model human-hg38 --clusters clusters.bed")]
pub struct Arguments {
    /// Sequences as FASTA, FASTQ, a list or a table, compressed or not; - for standard input
    input: PathBuf,

    /// A model file, or a name from `pirnakit models`
    #[arg(short, long, default_value = DEFAULT_MODEL)]
    model: PathBuf,

    /// The TSV to write
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    /// Also write the clusters of the called sequences: BED, or TSV or GFF3 by the name's ending
    #[arg(long, value_name = "FILE")]
    clusters: Option<PathBuf>,

    #[command(flatten)]
    verdicts: VerdictArguments,

    #[command(flatten)]
    references: ReferenceArguments,
}

pub fn execute(arguments: Arguments, session: &Session) -> Result<()> {
    let job = &session.job;
    let inputs = [arguments.input.as_path(), &arguments.model].into_iter();
    let inputs = inputs.chain(arguments.verdicts.paths()).chain(arguments.references.paths());
    check_paths(&arguments.output, inputs.clone())?;
    if let Some(clusters) = &arguments.clusters {
        check_paths(clusters, inputs)?;
        if std::path::absolute(clusters).ok() == std::path::absolute(&arguments.output).ok() {
            return Err(Error::Usage("--clusters and --output need different files".to_owned()));
        }
    }
    let references = arguments.references.read(None, job)?;
    let predictor = arguments.verdicts.predictor(&arguments.model, references.clone())?;
    let wanted =
        Wanted { loci: predictor.wanted().loci || arguments.clusters.is_some(), ..predictor.wanted() };
    let mut output = Output::create(&arguments.output)?;
    let reader = references.open(&arguments.input, wanted, job)?;
    session.terminal.warn_of_unread_sheets([&arguments.input]);
    warn_of_unused(&references, &predictor, wanted, session);

    job.begin("Predicting", None);
    output.write(Tsv::header(&VERDICT_COLUMNS).as_bytes())?;
    let (mut tally, mut pirnas) = (Tally::default(), Rows::default());
    let judge = |rows: Rows| {
        let verdicts = predictor.predict(&rows, job)?;
        let to_group = arguments.clusters.as_ref().map(|_| located_pirnas(&rows, &verdicts)).transpose()?;
        Ok((verdict_rows(&rows, &verdicts), Tally::of(&rows, &verdicts), to_group.unwrap_or_default()))
    };
    reader.map_batches(job, judge, |(tsv, batch, to_group)| {
        tally.add(batch);
        pirnas.append(to_group);
        output.write(tsv.as_bytes())
    })?;
    let mut summary = summarise(&tally, &predictor, session)?;
    if let Some(path) = &arguments.clusters {
        let clusters = write_clusters(&pirnas, references.genome.as_deref(), path, job)?;
        summary += &format!("\nClusters among the calls: {clusters}, in {}.", path.display());
    }
    output.finish()?;
    session.terminal.say(summary);
    Ok(())
}

fn warn_of_unused(references: &References, predictor: &Predictor, wanted: Wanted, session: &Session) {
    let model = predictor.model();
    let unused = [
        (
            references.genome.is_some() && !wanted.loci,
            "this model judges the sequence alone; for --genome to count, choose a located --model",
        ),
        (
            references.assembly.is_some() && model.description().assembly.is_none(),
            "--assembly is not used, since this model was trained without one",
        ),
        (
            references.transposons.is_some() && !model.needs().include(Needs::TRANSPOSONS),
            "--transposons is not used, since this model was trained without them",
        ),
    ];
    for (_, warning) in unused.into_iter().filter(|&(is_unused, _)| is_unused) {
        session.terminal.say(format_args!("warning: {warning}"));
    }
}

fn located_pirnas(rows: &Rows, verdicts: &[Verdict]) -> Result<Rows> {
    if rows.chromosomes.is_empty() {
        let message =
            "--clusters needs loci; give a table with chrom, start, end and strand, or add --genome";
        return Err(Error::in_file(&rows.source, message));
    }
    Ok(rows.select(&(0..rows.len()).filter(|&row| verdicts[row].is_pirna()).collect::<Vec<_>>()))
}

fn summarise(tally: &Tally, predictor: &Predictor, session: &Session) -> Result<String> {
    let Tally { sequences, called, screened, out_of_range, unjudged, .. } = *tally;
    let (shortest, longest) = predictor.model().description().lengths;
    let mut summary = format!(
        "{called} of {sequences} sequences called piRNA; {screened} screened out, {out_of_range} out of range \
         ({shortest}-{longest} nt)"
    );
    if unjudged > 0 {
        summary += &format!(", {unjudged} with an ambiguous base or no locus");
    }
    if tally.judged() > 0 {
        summary += &format!(".\n{}", predictor.calls_by_chance_in_words(tally, session.seed, &session.job)?);
    }
    if 2 * tally.with_adapter > sequences {
        summary += ".\nMost still carry an adapter: raw reads go to `pirnakit run`, which trims them";
    }
    Ok(summary + ".")
}
