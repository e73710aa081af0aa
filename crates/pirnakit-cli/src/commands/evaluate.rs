//! `pirnakit evaluate`: cross-validate methods, or score a model.

use std::path::{Path, PathBuf};

use pirnakit::Result;
use pirnakit::evaluate::{Evaluation, Protocol, Split, cross_validate, score_model};
use pirnakit::io::{Output, Wanted};
use pirnakit::model::{MethodName, TrainOptions};

use crate::Session;
use crate::arguments::{
    DataArguments, MethodArguments, ReferenceArguments, VerdictArguments, check_paths, one_of,
};

/// Cross-validate a method, or score a model, beside two trivial rules
#[derive(clap::Args)]
#[command(
    after_help = "Examples:
  pirnakit evaluate labelled.tsv --method pirpred --assembly hg38 --sample 7500
  pirnakit evaluate labelled.tsv --assembly hg38 --split blocks --match-length
  pirnakit evaluate --positive pirnas.fa --negative others.fa --model animal",
    mut_group("VerdictArguments", |group| group.requires("model"))
)]
pub struct Arguments {
    /// Score this model file or built-in model, in place of cross-validating
    #[arg(short, long, conflicts_with_all = ["method", "folds", "repeats", "split", "MethodArguments"])]
    model: Option<PathBuf>,

    /// The method, or several to compare on the same folds [default: the best for the data given]
    #[arg(long, ignore_case = true, value_delimiter = ',', value_parser = one_of(&MethodName::ALL))]
    method: Vec<MethodName>,

    /// The number of folds
    #[arg(long, value_name = "N", default_value_t = Protocol::default().folds)]
    folds: usize,

    /// Repeat with fresh samples and folds
    #[arg(long, value_name = "N", default_value_t = Protocol::default().repeats)]
    repeats: usize,

    /// Split at random, or by 1 Mb blocks so that test regions are new to training
    #[arg(long, default_value = "random", value_parser = one_of(&[(Split::Random, "random"), (Split::Blocks, "blocks")]))]
    split: Split,

    /// Write one JSON object in place of the table
    #[arg(long)]
    json: bool,

    /// The file to write
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    #[command(flatten)]
    data: DataArguments,

    #[command(flatten)]
    references: ReferenceArguments,

    #[command(flatten)]
    parts: MethodArguments,

    #[command(flatten)]
    verdicts: VerdictArguments,
}

pub fn execute(arguments: Arguments, session: &Session) -> Result<()> {
    let others = [arguments.model.as_deref(), arguments.parts.unlabelled.as_deref()].into_iter().flatten();
    let inputs = arguments.data.paths().chain(arguments.references.paths()).chain(arguments.verdicts.paths());
    check_paths(&arguments.output, inputs.chain(others))?;
    let mut output = Output::create(&arguments.output)?;
    let evaluation = match &arguments.model {
        Some(model) => score(model, &arguments, session)?,
        None => validate(&arguments, session)?,
    };
    session.terminal.clear_progress();
    let text = if arguments.json {
        format!("{:#}\n", serde_json::json!(evaluation))
    } else {
        evaluation.to_string()
    };
    output.write(text.as_bytes())?;
    output.finish()?;
    evaluation.notes.iter().for_each(|note| session.terminal.say(format_args!("warning: {note}")));
    Ok(())
}

fn score(model: &Path, arguments: &Arguments, Session { job, seed, .. }: &Session) -> Result<Evaluation> {
    let references = arguments.references.read(None, job)?;
    let predictor = arguments.verdicts.predictor(model, references.clone())?;
    let data = arguments.data.read(predictor.wanted(), &references, job)?;
    let name = model.file_name().unwrap_or_default().to_string_lossy();
    score_model(&data, &name, &predictor, arguments.data.sampling(), *seed, job)
}

fn validate(arguments: &Arguments, Session { job, seed, .. }: &Session) -> Result<Evaluation> {
    let methods: Vec<Option<MethodName>> = if arguments.method.is_empty() {
        vec![None]
    } else {
        arguments.method.iter().copied().map(Some).collect()
    };
    let named = |options: TrainOptions| (options.preset().to_string(), options);
    let candidates: Vec<(String, TrainOptions)> =
        methods.into_iter().map(|method| named(arguments.parts.options(method, *seed))).collect();
    let mut wanted = Wanted { loci: arguments.split == Split::Blocks, ..Wanted::default() };
    for (_, options) in &candidates {
        let more = options.wanted()?;
        (wanted.loci, wanted.numbers) = (wanted.loci || more.loci, wanted.numbers || more.numbers);
    }
    let references = arguments.references.read(arguments.parts.unlabelled.as_deref(), job)?;
    let data = arguments.data.read(wanted, &references, job)?;
    let Arguments { folds, repeats, split, .. } = *arguments;
    let protocol = Protocol { folds, repeats, split, sampling: arguments.data.sampling(), seed: *seed };
    cross_validate(&data, &candidates, &protocol, &references, job)
}
