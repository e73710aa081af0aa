//! A method is feature blocks × kernels × a learner. The papers' methods are presets.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::features::{BlockSettings, FeatureSet, Needs};
use crate::kernel::KernelKind;
use crate::{Error, Result};

/// The presets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MethodName {
    /// The best that pirnakit has for the data given.
    Default,
    /// Brayet et al. 2014: Km, Kd and Kn, fused by SPG-GMKL.
    Pirpred,
    /// Seyeddokht et al. 2016: 48 features of sequence and structure.
    Seyeddokht,
    /// Zhang, Wang and Kang 2011: 1,364 k-mer frequencies and Fisher's discriminant.
    Zhang,
    /// Liu et al. 2014: mined gapped motifs.
    Pibomd,
}

impl MethodName {
    /// Every preset, with the name that users type.
    pub const ALL: [(Self, &str); 5] = [
        (Self::Default, "default"),
        (Self::Pirpred, "pirpred"),
        (Self::Seyeddokht, "seyeddokht"),
        (Self::Zhang, "zhang"),
        (Self::Pibomd, "pibomd"),
    ];
}

impl fmt::Display for MethodName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(Self::ALL[*self as usize].1)
    }
}

impl FromStr for MethodName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        let names = || Self::ALL.map(|(_, name)| name).join(", ");
        found
            .map(|(method, _)| method)
            .ok_or_else(|| Error::Usage(format!("'{text}' is no method; choose from {}", names())))
    }
}

/// How several kernels become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fusion {
    /// Their mean.
    Mean,
    /// Weights learned by SPG-GMKL.
    Gmkl,
}

/// How each kernel's γ is set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gamma {
    /// To put the class means furthest apart.
    ClassDistance,
    /// To a quarter of the inverse of the features' total variance.
    Smooth,
    /// By a grid search around the inverse of that variance.
    Grid,
    /// By the user.
    Fixed(f64),
}

/// What is fitted to the kernels. A parameter that is `None` is tuned on the training rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Learner {
    /// The two-class SVM.
    Svm {
        /// How the kernels are fused.
        fusion: Fusion,
        /// C.
        cost: Option<f64>,
        /// The strength of GMKL's entropy penalty.
        strength: Option<f64>,
    },
    /// Logistic loss on a fixed number of landmarks.
    Nystrom {
        /// How many landmarks each kernel has, at most.
        landmarks: usize,
        /// C.
        cost: Option<f64>,
    },
    /// The one-class ν-SVM, on the piRNAs alone.
    OneClass {
        /// The share of training piRNAs left outside.
        nu: Option<f64>,
    },
    /// Fisher's discriminant.
    Fisher {
        /// A piRNA lies this many standard deviations above the negatives' mean.
        cutoff: f64,
    },
}

/// Everything that decides how a model is trained; [`TrainOptions`](super::TrainOptions) makes one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Method {
    /// The preset that it began as.
    pub name: MethodName,
    /// The features of each kernel of each stage.
    pub stages: Vec<Vec<FeatureSet>>,
    /// The kernel function.
    pub kernel: KernelKind,
    /// How γ is set.
    pub gamma: Gamma,
    /// The learner.
    pub learner: Learner,
    /// How much more an error on a piRNA costs; if `None`, the classes weigh the same in total.
    pub positive_weight: Option<f64>,
    /// Whether scores become probabilities through held-out training rows.
    pub calibrate: bool,
    /// The blocks' own settings.
    pub blocks: BlockSettings,
    /// The seed of every random choice in training.
    pub seed: u64,
}

impl Method {
    /// The feature sets of all stages.
    pub fn feature_sets(&self) -> impl Iterator<Item = &FeatureSet> {
        self.stages.iter().flatten()
    }

    /// Whether it learns from one locus of each row. piRPred's paper takes them all.
    pub(crate) fn takes_one_locus(&self) -> bool {
        self.name == MethodName::Default && self.uses_loci()
    }

    pub(crate) fn uses_loci(&self) -> bool {
        self.needs().is_ok_and(|needs| needs.include(Needs::LOCI))
    }

    /// What the method needs besides the sequence.
    pub fn needs(&self) -> Result<Needs> {
        self.feature_sets().try_fold(Needs::NOTHING, |needs, set| Ok(needs | set.needs()?))
    }
}
