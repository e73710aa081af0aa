use std::path::{Path, PathBuf};

use pirnakit::Result;
use pirnakit::features::References;
use pirnakit::model::{Model, PredictOptions, Predictor};

/// How a model's scores become verdicts.
#[derive(clap::Args)]
#[command(next_help_heading = "Verdicts")]
pub struct VerdictArguments {
    /// The model's own verdict, without the length check and the structural-RNA screen
    #[arg(long)]
    raw: bool,

    /// The share of piRNAs that you expect among the sequences, such as 0.01 [default: the model's]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    prior: Option<f64>,

    /// The least probability that is called a piRNA [default: 0.5]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    threshold: Option<f64>,

    /// More structural RNAs to screen against, such as your species' rRNAs and tRNAs; may be repeated
    #[arg(long, value_name = "FASTA", conflicts_with = "raw")]
    ncrna: Vec<PathBuf>,
}

impl VerdictArguments {
    pub fn paths(&self) -> impl Iterator<Item = &Path> + Clone {
        self.ncrna.iter().map(PathBuf::as_path)
    }

    /// Whether any option is set that only a finished model's verdicts can follow.
    pub fn need_a_model(&self) -> bool {
        self.prior.is_some() || self.threshold.is_some() || !self.ncrna.is_empty()
    }

    pub fn predictor(&self, model: &Path, references: References) -> Result<Predictor> {
        let (raw, prior, threshold, ncrna) = (self.raw, self.prior, self.threshold, self.ncrna.clone());
        Predictor::new(Model::open(model)?, PredictOptions { raw, prior, threshold, ncrna, references })
    }
}
