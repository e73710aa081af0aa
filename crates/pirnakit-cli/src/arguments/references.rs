use std::path::{Path, PathBuf};

use pirnakit::features::{ReferenceFiles, References};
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
        let files = ReferenceFiles {
            assembly: self.assembly.clone(),
            genome: self.genome.clone(),
            transposons: self.transposons.clone(),
            unlabelled: unlabelled.map(Path::to_owned),
        };
        References::read(&files, job)
    }
}
