//! `pirnakit train`: fit a model.

use std::path::PathBuf;

use pirnakit::Result;
use pirnakit::evaluate::training_set;
use pirnakit::io::Output;
use pirnakit::model::{MethodName, Provenance, TrainOptions, train};

use crate::Session;
use crate::arguments::{DataArguments, MethodArguments, ReferenceArguments, check_paths, one_of};

/// Train a model on labelled sequences
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pirnakit train --positive pirnas.fa --negative others.fa --match-length -o my.model
  pirnakit train labelled.tsv --method pirpred --assembly dm6 -o my.model")]
pub struct Arguments {
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,

    /// The method [default: the best for the data given]
    #[arg(long, ignore_case = true, value_parser = one_of(&MethodName::ALL))]
    method: Option<MethodName>,

    /// Who published the data, to be kept in the model
    #[arg(long, value_name = "TEXT")]
    credit: Option<String>,

    /// Keep the rows as they are, even if length alone separates the classes
    #[arg(long, conflicts_with = "match_length", help_heading = "Labelled data")]
    no_match_length: bool,

    #[command(flatten)]
    data: DataArguments,

    #[command(flatten)]
    references: ReferenceArguments,

    #[command(flatten)]
    parts: MethodArguments,
}

pub fn execute(arguments: Arguments, session: &Session) -> Result<()> {
    let Session { job, seed, terminal } = session;
    let options = TrainOptions {
        no_match_length: arguments.no_match_length,
        ..arguments.parts.options(arguments.method, *seed)
    };
    let unlabelled = arguments.parts.unlabelled.as_deref();
    check_paths(
        &arguments.output,
        arguments.data.paths().chain(arguments.references.paths()).chain(unlabelled),
    )?;
    terminal.warn_of_unread_sheets(arguments.data.paths().chain(unlabelled));
    let wanted = options.wanted()?;
    let output = Output::create(&arguments.output)?;
    let references = arguments.references.read(unlabelled, job)?;
    let data = arguments.data.read(wanted, &references, job)?;
    let (data, warnings) = training_set(&data, arguments.data.sampling(), &options, &references)?;
    for warning in warnings {
        terminal.say(format_args!("warning: {warning}"));
    }

    let model = train(&data, &options, &references, job)?;
    let provenance =
        Provenance { credit: arguments.credit.unwrap_or_default(), ..model.description().provenance.clone() };
    let model = model.with_provenance(provenance);
    model.save(output)?;
    terminal.say(model.description().to_string().trim_end());
    Ok(())
}
