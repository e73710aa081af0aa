//! `pirnakit evaluate`: cross-validate methods, or score a model.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use pirnakit::evaluate::{Comparison, Evaluation, Protocol, Split, Sweep, score_model};
use pirnakit::io::Output;
use pirnakit::model::MethodName;
use pirnakit::report::{roc_plot, sweep_plot};
use pirnakit::{Error, Result};

use crate::Session;
use crate::arguments::{
    DataArguments, MethodArguments, ReferenceArguments, VerdictArguments, check_paths, one_of,
};

/// Cross-validate a method, or score a model, beside two trivial rules
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pirnakit evaluate labelled.tsv --method pirpred --assembly hg38 --sample 7500
  pirnakit evaluate labelled.tsv --assembly hg38 --split blocks --match-length
  pirnakit evaluate labelled.tsv --assembly dm6 --method default,pirpred,zhang --roc roc.svg
  pirnakit evaluate labelled.tsv --kernels kn --sweep k=1..10 --sweep-plot k.svg
  pirnakit evaluate --positive pirnas.fa --negative others.fa --model animal")]
pub struct Arguments {
    /// Score this model file or built-in model, in place of cross-validating
    #[arg(short, long, conflicts_with_all = ["method", "folds", "repeats", "split", "sweep", "MethodArguments"])]
    model: Option<PathBuf>,

    /// The method, or several to compare on the same folds [default: the best for the data given]
    #[arg(long, ignore_case = true, value_delimiter = ',', value_parser = one_of(&MethodName::ALL))]
    method: Vec<MethodName>,

    /// Try each value of one option on the same folds, such as k=1..10 or gamma=0.01,0.1,1
    #[arg(long, value_name = "NAME=VALUES")]
    sweep: Option<Sweep>,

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

    /// Draw the ROC curves in this file
    #[arg(long, value_name = "SVG")]
    roc: Option<PathBuf>,

    /// Draw the measures against the swept values in this file
    #[arg(long, value_name = "SVG", requires = "sweep")]
    sweep_plot: Option<PathBuf>,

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
    check_outputs(&arguments)?;
    session
        .terminal
        .warn_of_unread_sheets(arguments.data.paths().chain(arguments.parts.unlabelled.as_deref()));
    let paths = [Some(&arguments.output), arguments.roc.as_ref(), arguments.sweep_plot.as_ref()];
    let outputs = paths.into_iter().map(|path| path.map(|path| Output::create(path)).transpose());
    let outputs: Vec<Option<Output>> = outputs.collect::<Result<_>>()?;
    let evaluation = match &arguments.model {
        Some(model) => score(model, &arguments, session)?,
        None if arguments.verdicts.need_a_model() => {
            return Err(Error::Usage("--prior, --threshold and --ncrna need --model".to_owned()));
        }
        None => validate(&arguments, session)?,
    };
    session.terminal.clear_progress();
    let text = if arguments.json {
        format!("{:#}\n", serde_json::json!(evaluation))
    } else {
        evaluation.to_string()
    };
    let texts = [text, roc_plot(&evaluation), sweep_plot(&evaluation).unwrap_or_default()];
    // The plots come first, since a reader of the table may close its pipe early.
    for (mut output, text) in
        outputs.into_iter().zip(texts).filter_map(|(output, text)| Some((output?, text))).rev()
    {
        output.write(text.as_bytes())?;
        output.finish()?;
    }
    evaluation.notes.iter().for_each(|note| session.terminal.say(format_args!("warning: {note}")));
    Ok(())
}

fn check_outputs(arguments: &Arguments) -> Result<()> {
    let usage = |message: &str| Err(Error::Usage(message.to_owned()));
    let plots = || arguments.roc.iter().chain(&arguments.sweep_plot);
    let outputs: Vec<&PathBuf> = plots().chain([&arguments.output]).collect();
    let is_other_image =
        |ending: &OsStr| ["png", "pdf", "jpg", "jpeg"].iter().any(|other| ending.eq_ignore_ascii_case(other));
    if outputs.iter().map(|path| std::path::absolute(path).ok()).collect::<HashSet<_>>().len() < outputs.len()
    {
        return usage("the table and each plot need a file of their own");
    } else if plots().filter_map(|path| path.extension()).any(is_other_image) {
        return usage("plots are written as SVG; give a name that ends in .svg");
    } else if arguments.sweep_plot.is_some() && !arguments.sweep.as_ref().is_some_and(Sweep::is_numeric) {
        return usage("--sweep-plot needs a sweep over numbers; --roc draws any comparison");
    }
    let others = [arguments.model.as_deref(), arguments.parts.unlabelled.as_deref()].into_iter().flatten();
    let inputs = arguments.data.paths().chain(arguments.references.paths()).chain(arguments.verdicts.paths());
    outputs.iter().try_for_each(|output| check_paths(output, inputs.clone().chain(others.clone())))
}

fn score(model: &Path, arguments: &Arguments, Session { job, seed, .. }: &Session) -> Result<Evaluation> {
    let references = arguments.references.read(None, job)?;
    let predictor = arguments.verdicts.predictor(model, references.clone())?;
    let data = arguments.data.read(predictor.wanted(), &references, job)?;
    let name = model.file_name().unwrap_or_default().to_string_lossy();
    score_model(&data, &name, &predictor, arguments.data.sampling(), *seed, job)
}

fn validate(arguments: &Arguments, Session { job, seed, terminal }: &Session) -> Result<Evaluation> {
    let options = arguments.parts.options(None, *seed);
    let comparison = Comparison::new(&arguments.method, &options, arguments.sweep.as_ref())?;
    comparison.notes().iter().for_each(|note| terminal.say(note));
    let mut wanted = comparison.wanted();
    wanted.loci |= arguments.split == Split::Blocks;
    let references = arguments.references.read(arguments.parts.unlabelled.as_deref(), job)?;
    let data = arguments.data.read(wanted, &references, job)?;
    let Arguments { folds, repeats, split, .. } = *arguments;
    let protocol = Protocol { folds, repeats, split, sampling: arguments.data.sampling(), seed: *seed };
    comparison.cross_validate(&data, &protocol, &references, job)
}
