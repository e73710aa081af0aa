use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use pirnakit::model::{Fusion, KernelKind, MethodName, TrainOptions};

/// The parts of a method that the user overrides.
#[derive(clap::Args)]
#[command(
    next_help_heading = "Parts of the method (unset ones are the preset's, or tuned on the training rows)"
)]
pub struct MethodArguments {
    /// One kernel for each feature block, or for blocks joined by +, such as km,kd,kn or ends+length
    #[arg(long, value_name = "BLOCKS", value_delimiter = ',')]
    kernels: Vec<String>,

    /// Feature blocks to leave out, such as length
    #[arg(long, value_name = "BLOCKS", value_delimiter = ',')]
    without: Vec<String>,

    /// One of Seyeddokht's feature subsets, S1 to S8
    #[arg(long, value_name = "SUBSET")]
    features: Option<String>,

    /// Columns of numbers in the table, to make one more kernel
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,

    /// The kernel function [default: rbf]
    #[arg(long, ignore_case = true, value_parser = one_of(KERNELS))]
    kernel: Option<KernelKind>,

    /// How several kernels become one
    #[arg(long, ignore_case = true, value_parser = one_of(&[(Fusion::Mean, "mean"), (Fusion::Gmkl, "gmkl")]))]
    fusion: Option<Fusion>,

    /// The number of neighbours in Kn [default: 4]
    #[arg(long, value_name = "K", alias = "neighbors")]
    neighbours: Option<usize>,

    /// Your own k-mers for Km, in place of the 32 most distinctive
    #[arg(long, value_name = "KMERS", value_delimiter = ',')]
    kmers: Vec<String>,

    /// Located sequences without labels, to join the pool of neighbours
    #[arg(long, value_name = "FILE")]
    pub unlabelled: Option<PathBuf>,

    /// The SVM's C
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    cost: Option<f64>,

    /// γ of every kernel
    #[arg(long, value_name = "G", allow_negative_numbers = true)]
    gamma: Option<f64>,

    /// The strength of GMKL's entropy penalty, as a share of the SVM's objective
    #[arg(long, value_name = "L", allow_negative_numbers = true)]
    strength: Option<f64>,

    /// How much more an error on a piRNA costs [default: the classes weigh the same in total]
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    positive_weight: Option<f64>,

    /// Learn from the piRNAs alone, with the one-class ν-SVM
    #[arg(long)]
    one_class: bool,

    /// The share of training piRNAs that the one-class SVM may leave out
    #[arg(long, allow_negative_numbers = true)]
    nu: Option<f64>,

    /// Zhang's cut-off, in standard deviations above the negatives' mean [default: 1.2]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    cutoff: Option<f64>,

    /// Use the Nyström approximation with N landmarks; large sets get it by themselves
    #[arg(long, value_name = "N")]
    landmarks: Option<usize>,

    /// Leave the decision values as the learner gives them
    #[arg(long)]
    no_calibration: bool,
}

const KERNELS: &[(KernelKind, &str)] = &[
    (KernelKind::Rbf, "rbf"),
    (KernelKind::Linear, "linear"),
    (KernelKind::Polynomial, "polynomial"),
    (KernelKind::Sigmoid, "sigmoid"),
];

/// A parser of the library's enums, which know nothing of clap.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(T, &str)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(_, name)| PossibleValue::new(name))).map(|typed| {
        choices.iter().find(|(_, name)| name.eq_ignore_ascii_case(&typed)).expect("clap allows only these").0
    })
}

impl MethodArguments {
    pub fn options(&self, method: Option<MethodName>, seed: u64) -> TrainOptions {
        TrainOptions {
            method,
            kernels: self.kernels.clone(),
            without: self.without.clone(),
            features: self.features.clone(),
            kernel: self.kernel,
            fusion: self.fusion,
            neighbours: self.neighbours,
            kmers: self.kmers.clone(),
            columns: self.columns.clone(),
            cost: self.cost,
            gamma: self.gamma,
            strength: self.strength,
            positive_weight: self.positive_weight,
            one_class: self.one_class,
            nu: self.nu,
            cutoff: self.cutoff,
            landmarks: self.landmarks,
            no_calibration: self.no_calibration,
            no_match_length: false,
            seed: Some(seed),
        }
    }
}
