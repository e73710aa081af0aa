//! One file for each subcommand.

mod completions;
mod evaluate;
mod features;
mod fold;
mod models;
mod negatives;
mod predict;
mod run;
mod sample_sheet;
mod serve;
mod train;

use pirnakit::Result;

use crate::Session;

#[derive(clap::Subcommand)]
pub enum Command {
    Predict(predict::Arguments),
    Train(train::Arguments),
    Evaluate(evaluate::Arguments),
    Fold(fold::Arguments),
    Run(Box<run::Arguments>),
    Features(features::Arguments),
    Negatives(negatives::Arguments),
    Models(models::Arguments),
    Serve(serve::Arguments),
    Completions(completions::Arguments),
    #[command(hide = true)]
    SampleSheet(sample_sheet::Arguments),
}

impl Command {
    pub fn execute(self, session: &Session) -> Result<()> {
        match self {
            Self::Predict(arguments) => predict::execute(arguments, session),
            Self::Train(arguments) => train::execute(arguments, session),
            Self::Evaluate(arguments) => evaluate::execute(arguments, session),
            Self::Fold(arguments) => fold::execute(arguments, session),
            Self::Run(arguments) => run::execute(*arguments, session),
            Self::Features(arguments) => features::execute(arguments, session),
            Self::Negatives(arguments) => negatives::execute(arguments, session),
            Self::Models(arguments) => models::execute(arguments),
            Self::Serve(arguments) => serve::execute(arguments, session),
            Self::Completions(arguments) => completions::execute(arguments),
            Self::SampleSheet(arguments) => sample_sheet::execute(arguments),
        }
    }
}
