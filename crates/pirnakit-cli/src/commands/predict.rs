//! `pirnakit predict`: a verdict for each sequence.

use std::path::PathBuf;

use pirnakit::Result;
use pirnakit::io::{Output, RowReader, tsv::Tsv};
use pirnakit::model::{DEFAULT_MODEL, Predictor, Tally, VERDICT_COLUMNS, locate, verdict_rows};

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
  pirnakit predict located.tsv --model pirpred-hg38")]
pub struct Arguments {
    /// Sequences as FASTA, FASTQ, a list or a table, compressed or not; - for standard input
    input: PathBuf,

    /// A model file, or a name from `pirnakit models`
    #[arg(short, long, default_value = DEFAULT_MODEL)]
    model: PathBuf,

    /// The TSV to write
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    #[command(flatten)]
    verdicts: VerdictArguments,

    #[command(flatten)]
    references: ReferenceArguments,
}

pub fn execute(arguments: Arguments, session: &Session) -> Result<()> {
    let job = &session.job;
    let inputs = [arguments.input.as_path(), &arguments.model].into_iter();
    check_paths(
        &arguments.output,
        inputs.chain(arguments.verdicts.paths()).chain(arguments.references.paths()),
    )?;
    let references = arguments.references.read(None, job)?;
    let predictor = arguments.verdicts.predictor(&arguments.model, references.clone())?;
    let mut output = Output::create(&arguments.output)?;
    let mut reader = RowReader::open(&arguments.input, predictor.wanted())?;
    if let Some(genome) = references.genome.filter(|_| predictor.wanted().loci) {
        // One pass over the genome places every sequence.
        reader = locate(reader.read_all()?, &genome, job)?.into();
    }

    job.begin("Predicting", None);
    output.write(Tsv::header(&VERDICT_COLUMNS).as_bytes())?;
    let mut tally = Tally::default();
    let judge = |rows| {
        predictor
            .predict(&rows, job)
            .map(|verdicts| (verdict_rows(&rows, &verdicts), Tally::of(&rows, &verdicts)))
    };
    reader.map_batches(job, judge, |(tsv, batch)| {
        tally.add(batch);
        output.write(tsv.as_bytes())
    })?;
    let summary = summarise(&tally, &predictor, session)?;
    output.finish()?;
    session.terminal.say(summary);
    Ok(())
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
        let by_chance = predictor.calls_by_chance(tally, session.seed, &session.job)?;
        let decimals = usize::from(by_chance < 10.0);
        summary += &format!(
            ".\nRandom sequences in place of the {} judged would earn about {by_chance:.decimals$} calls",
            tally.judged()
        );
    }
    Ok(summary + ".")
}
