//! One file for each subcommand.

use pirnakit::Result;

use crate::Session;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn execute(self, session: &Session) -> Result<()> {
        let _ = (&session.job, session.seed, &session.terminal);
        match self {}
    }
}
