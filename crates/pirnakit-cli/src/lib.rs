//! The `pirnakit` command: arguments, messages and progress around the library.

mod arguments;
mod commands;
mod serve;
mod terminal;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use pirnakit::{Error, Job, Result};

use crate::terminal::Terminal;

const EXIT_FAILURE: u8 = 1;
const EXIT_USAGE: u8 = 2;
const EXIT_INTERRUPTED: u8 = 130;

/// Identify piRNAs in candidate lists and small-RNA libraries.
#[derive(Parser)]
#[command(name = "pirnakit", version, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,

    /// Threads to use; never changes the result [default: all cores]
    #[arg(short, long, global = true, value_name = "N", display_order = 900)]
    threads: Option<NonZeroUsize>,

    /// Seed of every random choice
    #[arg(long, global = true, value_name = "N", default_value_t = pirnakit::runtime::DEFAULT_SEED, display_order = 901)]
    seed: u64,
}

/// What every command works with.
struct Session {
    job: Job,
    seed: u64,
    terminal: Arc<Terminal>,
}

/// Runs the command line `arguments`, program name first, and returns the exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(help_or_fault) => {
            let _ = help_or_fault.print();
            return if help_or_fault.use_stderr() { EXIT_USAGE } else { 0 };
        }
    };
    let terminal = Arc::new(Terminal::default());
    let outcome = execute(arguments, &terminal);
    terminal.clear_progress();
    match outcome {
        Ok(()) => 0,
        Err(error) if error.is_closed_pipe() => 0,
        Err(error) => {
            terminal.say(format_args!("error: {error}"));
            match error {
                Error::Usage(_) => EXIT_USAGE,
                Error::Cancelled => EXIT_INTERRUPTED,
                _ => EXIT_FAILURE,
            }
        }
    }
}

fn execute(arguments: Arguments, terminal: &Arc<Terminal>) -> Result<()> {
    let job = Job::new(arguments.threads)?.observed_by(terminal.clone());
    cancel_on_signal(&job);
    let session = Session { job, seed: arguments.seed, terminal: terminal.clone() };
    session.job.install(|| arguments.command.execute(&session))
}

/// Lets Ctrl-C unwind the job, which removes its temporary files.
fn cancel_on_signal(job: &Job) {
    let cancellation = job.cancellation();
    // Without the handler a signal still ends the process, and no result is harmed.
    let _ = ctrlc::set_handler(move || {
        cancellation.cancel();
        // A job that waits on a silent pipe never sees the cancellation.
        std::thread::sleep(Duration::from_secs(2));
        pirnakit::io::remove_unfinished();
        std::process::exit(EXIT_INTERRUPTED.into());
    });
}
