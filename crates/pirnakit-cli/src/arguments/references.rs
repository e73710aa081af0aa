use std::path::{Path, PathBuf};
use std::sync::Arc;

use pirnakit::features::References;
use pirnakit::io::{Input, RowReader, Wanted, read_assembly, read_reference};
use pirnakit::model::locate;
use pirnakit::{Job, Result};

/// What is known besides the sequences.
#[derive(clap::Args)]
#[command(next_help_heading = "References")]
pub struct ReferenceArguments {
    /// The assembly of the loci: hg38, hg19, dm6, dm3, mm39, or a cytoBand, gap or chromosome-size file
    #[arg(long, value_name = "NAME|FILE")]
    assembly: Option<PathBuf>,

    /// A genome, to find the loci of sequences that have none
    #[arg(long, value_name = "FASTA")]
    genome: Option<PathBuf>,

    /// Transposon consensus sequences, for the feature block `pairing`
    #[arg(long, value_name = "FASTA")]
    transposons: Option<PathBuf>,
}

impl ReferenceArguments {
    pub fn paths(&self) -> impl Iterator<Item = &Path> + Clone {
        [&self.assembly, &self.genome, &self.transposons].into_iter().filter_map(Option::as_deref)
    }

    /// Reads the references, and the `unlabelled` sequences if there are any.
    pub fn read(&self, unlabelled: Option<&Path>, job: &Job) -> Result<References> {
        let sequences = |path: &PathBuf| read_reference(Input::open(path)?, job).map(Arc::new);
        let assembly = self.assembly.as_deref().map(read_assembly).transpose()?.map(Arc::new);
        let genome = self.genome.as_ref().map(sequences).transpose()?;
        let located = |path| {
            let rows = RowReader::open(path, Wanted { loci: true, ..Wanted::default() })?.read_all()?;
            match &genome {
                Some(genome) => locate(rows, genome, job),
                None => Ok(rows),
            }
        };
        let unlabelled = unlabelled.map(located).transpose()?.map(Arc::new);
        Ok(References {
            assembly,
            genome,
            transposons: self.transposons.as_ref().map(sequences).transpose()?,
            unlabelled,
        })
    }
}
