//! `pirnakit completions`: a script that makes the Tab key know pirnakit.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use pirnakit::Result;
use pirnakit::io::Output;

/// Print the script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(pirnakit completions bash)
  pirnakit completions fish > ~/.config/fish/completions/pirnakit.fish")]
pub struct Arguments {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn execute(arguments: Arguments) -> Result<()> {
    // The generator panics if a write fails, as one into a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut crate::Arguments::command(), "pirnakit", &mut script);
    Output::write_whole(Path::new("-"), &script)
}
