//! One file for each subcommand.

mod fold;
mod run;

use pirnakit::Result;

use crate::Session;

#[derive(clap::Subcommand)]
pub enum Command {
    Fold(fold::Arguments),
    Run(Box<run::Arguments>),
}

impl Command {
    pub fn execute(self, session: &Session) -> Result<()> {
        let _ = (&session.job, session.seed, &session.terminal);
        match self {
            Self::Fold(arguments) => fold::execute(arguments, session),
            Self::Run(arguments) => run::execute(*arguments, session),
        }
    }
}
