//! `pirnakit fold`: secondary structure and energies.

use std::path::PathBuf;

use pirnakit::Result;
use pirnakit::fold::{Folds, fold_batches};
use pirnakit::io::{Output, RowReader, Rows, Wanted, refuse_overwrite, tsv::Tsv};

use crate::Session;

const COLUMNS: [&str; 6] = ["id", "sequence", "structure", "mfe", "ensemble_energy", "mfe_frequency"];

/// Fold sequences as RNAfold does: structure, minimum free energy and ensemble energy
///
/// Uses the Turner 2004 energies at 37 °C and writes a TSV with one row for each sequence, in input order.
/// Energies are in kcal/mol. Sequences may have up to 15,000 nt.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pirnakit fold candidates.fa -o folds.tsv
  echo GGACUUCGGUCC | pirnakit fold -")]
pub struct Arguments {
    /// Sequences as FASTA, FASTQ, a list or a table; - for standard input
    input: PathBuf,

    /// The TSV to write
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

pub fn execute(arguments: Arguments, session: &Session) -> Result<()> {
    refuse_overwrite(&arguments.output, [&arguments.input])?;
    session.terminal.warn_of_unread_sheets([&arguments.input]);
    let reader = RowReader::open(&arguments.input, Wanted::default())?;
    let mut output = Output::create(&arguments.output)?;
    output.write(Tsv::header(&COLUMNS).as_bytes())?;
    session.job.begin("Folding", None);
    fold_batches(reader, &session.job, table, |tsv| output.write(tsv.as_bytes()))?;
    output.finish()
}

fn table(rows: Rows, folds: Folds) -> Tsv {
    let mut tsv = Tsv::default();
    for (row, energies) in folds.energies.iter().enumerate() {
        tsv.text(&rows.ids[row]).plain(&rows.sequences[row]).plain(&folds.structures[row]);
        tsv.decimal(energies.mfe, 2).decimal(energies.ensemble_energy, 4);
        // A long sequence's frequency is tiny, and still worth its leading digits.
        match energies.mfe_frequency {
            frequency if frequency >= 0.001 => tsv.decimal(frequency, 6),
            frequency => tsv.plain(format!("{frequency:.3e}")),
        };
        tsv.end_row();
    }
    tsv
}
