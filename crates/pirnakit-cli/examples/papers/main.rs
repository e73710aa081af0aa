//! Reruns the comparisons of Brayet et al. 2014 and Seyeddokht et al. 2016, and writes them as a page.
//!
//! `cargo run --release --example papers -- --data DIR -o docs/papers.md`

mod brayet;
mod page;
mod published;
mod seyeddokht;
mod study;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use pirnakit::io::refuse_overwrite;
use pirnakit::{Job, Result};

use page::Page;
use published::Species;
use study::{Dataset, Study};

/// Rerun both papers' comparisons, on the public data or on your own
#[derive(Parser)]
#[command(name = "papers")]
struct Arguments {
    /// The folder of public data, with labelled/ in it
    #[arg(long, value_name = "DIR", required_unless_present = "table", conflicts_with = "table")]
    data: Option<PathBuf>,

    /// Your own labelled table, as for `pirnakit evaluate`
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,

    /// The assembly of its loci, as a name or a file
    #[arg(long, value_name = "NAME|FILE", requires = "table")]
    assembly: Option<PathBuf>,

    /// Whose published figures and sample sizes stand beside it
    #[arg(long, default_value = "human", requires = "table")]
    species: Species,

    /// At most N rows of each class, for a quick look
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,

    /// Repeat each cross-validation with fresh samples; piRPred's authors did 5
    #[arg(long, value_name = "N", default_value = "1")]
    repeats: NonZeroUsize,

    /// The page to write; its plots go beside it
    #[arg(short, long, value_name = "FILE", default_value = "papers.md")]
    output: PathBuf,

    /// Threads to use [default: all cores]
    #[arg(short, long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = Job::new(arguments.threads).and_then(|job| job.install(|| regenerate(&arguments, &job)));
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn regenerate(arguments: &Arguments, job: &Job) -> Result<()> {
    refuse_overwrite(&arguments.output, arguments.table.iter().chain(&arguments.assembly))?;
    let mut page = Page::create(&arguments.output)?;
    let (located, long_negatives) = match (&arguments.data, &arguments.table) {
        (Some(folder), _) => Dataset::public(&folder.join("labelled"))?,
        (None, table) => {
            let table = table.as_deref().expect("clap asks for one of the two");
            let own = || Dataset::own(table, arguments.assembly.as_deref(), arguments.species);
            (vec![own()?], own()?)
        }
    };
    let most_rows = arguments.sample.map_or(usize::MAX, usize::from);
    let study = Study { most_rows, repeats: arguments.repeats.into(), job };
    page.text(include_str!("introduction.md"));
    if arguments.data.is_some() {
        page.text(include_str!("public_data.md"));
    }
    page.text("## piRPred (Brayet et al. 2014)");
    located.iter().try_for_each(|dataset| brayet::table_1(&study, dataset, &mut page))?;
    brayet::table_2(&study, &located, &mut page)?;
    located.iter().try_for_each(|dataset| brayet::sweep_over_k(&study, dataset, &mut page))?;
    page.text("## Seyeddokht et al. 2016");
    seyeddokht::tables(&study, &long_negatives, &mut page)?;
    page.finish()
}
