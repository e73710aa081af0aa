//! The user's choices, checked and laid over a preset.

use serde::Deserialize;

use super::{Fusion, Gamma, Learner, Method, MethodName};
use crate::features::{BlockSettings, EARLIER_SCORE, FeatureSet, Needs, References};
use crate::io::{Rows, Wanted};
use crate::kernel::KernelKind;
use crate::{Error, Result};

/// Past this many training rows the papers' SVMs give way to the Nyström approximation.
const MAX_EXACT_ROWS: usize = 100_000;
/// The default method's features are wide: from here on the approximation is as accurate, and predicts faster.
const MAX_EXACT_ROWS_BY_DEFAULT: usize = 15_000;
const DEFAULT_LANDMARKS: usize = 320;
const MAX_LANDMARKS: usize = 2048;
/// Zhang's cut-off, in standard deviations of the negatives.
const ZHANG_CUTOFF: f64 = 1.2;

/// How to train. Whatever is unset comes from the preset, or is chosen from the training rows.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrainOptions {
    /// The preset.
    pub method: Option<MethodName>,
    /// The features of each kernel, such as `km` or `ends+length`, in place of the preset's.
    pub kernels: Vec<String>,
    /// Blocks to leave out of the preset.
    pub without: Vec<String>,
    /// One of Seyeddokht's subsets, `S1` to `S8`.
    pub features: Option<String>,
    /// The kernel function.
    pub kernel: Option<KernelKind>,
    /// How the kernels are fused.
    pub fusion: Option<Fusion>,
    /// The k of Kn.
    pub neighbours: Option<usize>,
    /// The k-mers of Km.
    pub kmers: Vec<String>,
    /// Table columns that make one more kernel.
    pub columns: Vec<String>,
    /// C.
    pub cost: Option<f64>,
    /// γ of every kernel.
    pub gamma: Option<f64>,
    /// The strength of GMKL's entropy penalty.
    pub strength: Option<f64>,
    /// How much more an error on a piRNA costs.
    pub positive_weight: Option<f64>,
    /// Learn from the piRNAs alone.
    pub one_class: bool,
    /// ν of the one-class SVM.
    pub nu: Option<f64>,
    /// The cut-off t of Zhang's method.
    pub cutoff: Option<f64>,
    /// Use the Nyström approximation, with this many landmarks.
    pub landmarks: Option<usize>,
    /// Leave the decision values as the learner gives them.
    pub no_calibration: bool,
    /// Keep the rows as they are in [`training_set`](crate::evaluate::training_set), even if length alone separates them.
    pub no_match_length: bool,
    /// The seed of every random choice.
    pub seed: Option<u64>,
}

fn usage<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Usage(message.into()))
}

fn parse_sets(sets: &[impl AsRef<str>]) -> Result<Vec<FeatureSet>> {
    sets.iter().map(|set| set.as_ref().parse()).collect()
}

/// The columns of one of the subsets in Seyeddokht's Table 2.
fn subset(name: &str) -> Result<Vec<std::ops::RangeInclusive<usize>>> {
    Ok(match name.to_uppercase().as_str() {
        "S1" => vec![1..=15],
        "S2" => vec![16..=25],
        "S3" => vec![16..=32],
        "S4" => vec![33..=41],
        "S5" => vec![42..=48],
        "S6" => vec![1..=15, 42..=48],
        "S7" => vec![33..=48],
        "S8" => vec![1..=15, 33..=48],
        "ALL" => Vec::new(),
        _ => return usage(format!("'{name}' is no feature subset; choose from S1 to S8, or all")),
    })
}

impl TrainOptions {
    /// The options whose features are `name`: a method, one of Seyeddokht's subsets, or blocks.
    pub fn for_feature_set(name: &str) -> Self {
        match name.parse() {
            Ok(method) => Self { method: Some(method), ..Self::default() },
            Err(_) if subset(name).is_ok() => Self { features: Some(name.to_owned()), ..Self::default() },
            Err(_) => Self { kernels: name.split(',').map(str::to_owned).collect(), ..Self::default() },
        }
    }

    /// The columns of an input that training may use. Fails on options that no data could make right.
    pub fn wanted(&self) -> Result<Wanted> {
        let needs = self.method_for(&Rows::default(), &References::default())?.needs()?;
        let may_use_loci = self.preset() == MethodName::Default && self.kernels.is_empty();
        Ok(Wanted {
            loci: needs.include(Needs::LOCI) || may_use_loci,
            numbers: needs.include(Needs::NUMBERS),
            labels: true,
        })
    }

    /// The method that these options mean for `rows`.
    pub(crate) fn method_for(&self, rows: &Rows, references: &References) -> Result<Method> {
        self.check_ranges()?;
        let name = self.preset();
        let stages = self.stages(name, rows, references)?;
        let learner = self.learner(name, rows.len())?;
        let is_fisher = matches!(learner, Learner::Fisher { .. });
        let kernel = if is_fisher { KernelKind::Linear } else { self.kernel.unwrap_or_default() };
        let gamma = match (self.gamma, name) {
            (Some(gamma), _) => Gamma::Fixed(gamma),
            _ if kernel == KernelKind::Linear => Gamma::Smooth,
            (None, MethodName::Pirpred) if kernel == KernelKind::Rbf && !self.one_class => {
                Gamma::ClassDistance
            }
            (None, MethodName::Default) => Gamma::Smooth,
            _ => Gamma::Grid,
        };
        let uses = |block| stages.iter().flatten().any(|set: &FeatureSet| set.has(block));
        if is_fisher && stages.iter().any(|kernels| kernels.len() > 1) {
            return usage("Fisher's discriminant takes one set of features; join the blocks with +");
        } else if kernel != KernelKind::Rbf && (uses("kd") || uses("kn")) {
            return usage("Kd and Kn are distances in bases, which only --kernel rbf can take");
        } else if (self.neighbours.is_some() && !uses("kn")) || (!self.kmers.is_empty() && !uses("km")) {
            return usage("--neighbours needs the block kn, and --kmers the block km");
        }
        let neighbours = self.neighbours.unwrap_or(BlockSettings::default().neighbours);
        Ok(Method {
            name,
            stages,
            kernel,
            gamma,
            learner,
            positive_weight: self.positive_weight,
            calibrate: !self.no_calibration,
            blocks: BlockSettings { neighbours, kmers: self.kmers.clone(), columns: self.columns.clone() },
            seed: self.seed.unwrap_or(crate::runtime::DEFAULT_SEED),
        })
    }

    fn check_ranges(&self) -> Result<()> {
        let ranges = [
            ("cost", self.cost, 1e-9, 1e9),
            ("gamma", self.gamma, 1e-30, 1e30),
            ("strength", self.strength, 0.0, 1e6),
            ("positive-weight", self.positive_weight, 1e-6, 1e6),
            ("nu", self.nu, 1e-6, 1.0),
            ("cutoff", self.cutoff, 0.0, 100.0),
            ("neighbours", self.neighbours.map(|k| k as f64), 1.0, 64.0),
            ("landmarks", self.landmarks.map(|count| count as f64), 1.0, MAX_LANDMARKS as f64),
        ];
        for (name, value, least, most) in ranges {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                // Debug writes 1e-9 where Display writes every zero, but adds .0 to a whole number.
                let [least, most] =
                    [least, most].map(|bound| format!("{bound:?}").trim_end_matches(".0").to_owned());
                return usage(format!("--{name} must be a number from {least} to {most}, not {value}"));
            }
        }
        Ok(())
    }

    /// The preset. Without a method, an option that belongs to one paper chooses that paper's.
    pub(crate) fn preset(&self) -> MethodName {
        let is_pirpreds = |set: &String| ["km", "kd", "kn"].contains(&set.trim().to_lowercase().as_str());
        match self.method {
            Some(name) => name,
            None if self.features.is_some() || self.one_class => MethodName::Seyeddokht,
            None if self.cutoff.is_some() => MethodName::Zhang,
            None if self.neighbours.is_some()
                || !self.kmers.is_empty()
                || self.kernels.iter().any(is_pirpreds) =>
            {
                MethodName::Pirpred
            }
            None => MethodName::Default,
        }
    }

    fn stages(&self, name: MethodName, rows: &Rows, references: &References) -> Result<Vec<Vec<FeatureSet>>> {
        let mut stages = vec![parse_sets(match name {
            MethodName::Default => &["ends", "first-base+composition+kmer-odds+known-words", "length"],
            MethodName::Pirpred => &["km", "kd", "kn"],
            MethodName::Seyeddokht => &["motifs+composition+structure"],
            MethodName::Zhang => &["kmers"],
            MethodName::Pibomd => &["mined-motifs"],
        })?];
        if name == MethodName::Default && references.transposons.is_some() {
            stages[0].push("pairing".parse()?);
        }
        if name == MethodName::Default && rows.has_loci() && rows.loci.iter().all(|loci| !loci.is_empty()) {
            let place =
                if references.assembly.is_some() { "neighbourhood+position" } else { "neighbourhood" };
            stages.push(parse_sets(&[EARLIER_SCORE, place])?);
        }
        if let Some(name_of_subset) = &self.features {
            if name != MethodName::Seyeddokht || !self.kernels.is_empty() || !self.without.is_empty() {
                return usage(
                    "--features chooses among the 48 features of --method seyeddokht, without --kernels or --without",
                );
            }
            stages[0][0].columns = subset(name_of_subset)?;
        }
        if !self.kernels.is_empty() {
            // Kernels that use the score refine the preset's first stage; any others replace the preset.
            let kernels = parse_sets(&self.kernels)?;
            stages.truncate(usize::from(kernels.iter().any(|set| set.has(EARLIER_SCORE))));
            stages.push(kernels);
        }
        if !self.columns.is_empty() && !stages.iter().flatten().any(|set| set.has("columns")) {
            stages[0].push("columns".parse()?);
        }
        let without: Vec<String> =
            parse_sets(&self.without)?.into_iter().flat_map(|set| set.blocks).collect();
        for kernels in &mut stages {
            kernels.iter_mut().for_each(|set| set.blocks.retain(|block| !without.contains(block)));
            kernels.retain(|set| !set.blocks.is_empty());
        }
        if stages[0].is_empty() {
            return usage("--without leaves no features");
        }
        stages
            .retain(|kernels| kernels.iter().flat_map(|set| &set.blocks).any(|block| block != EARLIER_SCORE));
        if stages.is_empty() {
            return usage(format!("'{EARLIER_SCORE}' needs other blocks beside it"));
        }
        Ok(stages)
    }

    fn learner(&self, name: MethodName, rows: usize) -> Result<Learner> {
        let fusion =
            self.fusion.unwrap_or(if name == MethodName::Pirpred { Fusion::Gmkl } else { Fusion::Mean });
        let exact_rows = if name == MethodName::Default { MAX_EXACT_ROWS_BY_DEFAULT } else { MAX_EXACT_ROWS };
        let is_large = rows > exact_rows && self.fusion != Some(Fusion::Gmkl);
        let learner = match self.landmarks.or(is_large.then_some(DEFAULT_LANDMARKS)) {
            _ if name == MethodName::Zhang => Learner::Fisher { cutoff: self.cutoff.unwrap_or(ZHANG_CUTOFF) },
            _ if self.one_class => Learner::OneClass { nu: self.nu },
            Some(landmarks) => Learner::Nystrom { landmarks, cost: self.cost },
            None => Learner::Svm { fusion, cost: self.cost, strength: self.strength },
        };
        let is_gmkl = matches!(learner, Learner::Svm { fusion: Fusion::Gmkl, .. });
        let has_cost = matches!(learner, Learner::Svm { .. } | Learner::Nystrom { .. });
        let is_fisher = matches!(learner, Learner::Fisher { .. });
        // An option that would be passed over in silence is a mistake worth naming.
        let misplaced = [
            (self.strength.is_some() && !is_gmkl, "--strength needs --fusion gmkl"),
            (self.fusion == Some(Fusion::Gmkl) && !is_gmkl, "--fusion gmkl needs the exact two-class SVM"),
            (self.nu.is_some() && !self.one_class, "--nu needs --one-class"),
            (self.cutoff.is_some() && !is_fisher, "--cutoff needs --method zhang"),
            (
                !has_cost && self.cost.or(self.positive_weight).is_some(),
                "--cost and --positive-weight need a two-class SVM",
            ),
            (!has_cost && self.landmarks.is_some(), "--landmarks needs a two-class SVM"),
            (
                is_fisher && (self.one_class || self.kernel.is_some() || self.gamma.is_some()),
                "--method zhang has no kernel",
            ),
        ];
        misplaced
            .into_iter()
            .find(|&(is_misplaced, _)| is_misplaced)
            .map_or(Ok(learner), |(_, message)| usage(message))
    }
}
