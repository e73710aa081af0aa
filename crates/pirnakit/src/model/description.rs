//! What a model says about itself. It is saved as JSON, and shown by `train` and `models`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Fusion, Learner, Method};

/// Where a model comes from, in words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    /// One line on what it is for.
    pub purpose: String,
    /// What it was trained on.
    pub trained_on: String,
    /// Who published that data.
    pub credit: String,
    /// How it scores on data that it never saw, a line for each test.
    pub held_out: Vec<String>,
    /// What it must not be used for.
    pub not_for: String,
}

/// One kernel of a trained model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelSummary {
    /// Its blocks.
    pub features: String,
    /// The number of its features.
    pub width: usize,
    /// Its γ, unless it is linear.
    pub gamma: Option<f32>,
    /// Its share in the fused kernel.
    pub weight: f64,
}

/// One stage of a trained model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageSummary {
    /// Its kernels.
    pub kernels: Vec<KernelSummary>,
    /// The learner, with the parameters that were used.
    pub learner: Learner,
    /// The number of support vectors or landmarks.
    pub basis_size: usize,
    /// The SVM's dual objective, or the approximation's penalised loss.
    pub objective: Option<f64>,
    /// Whether the solver, and the kernel weights if any, converged.
    pub converged: bool,
    /// Whether probabilities were fitted to held-out training rows.
    pub calibrated: bool,
}

/// The method, parameters, training summary and credit of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// The version of pirnakit that trained it.
    pub version: String,
    /// Its purpose and credit.
    pub provenance: Provenance,
    /// How it was trained.
    pub(crate) method: Method,
    /// The assembly of its coordinates.
    pub assembly: Option<String>,
    /// The number of piRNAs in training.
    pub positives: usize,
    /// The number of other sequences in training.
    pub negatives: usize,
    /// The lengths that it judges, in nt: those of its piRNAs, without rare ones under 23 nt.
    pub lengths: (usize, usize),
    /// The share of piRNAs that its probabilities assume.
    pub prior: f64,
    /// What each stage came to.
    pub(crate) stages: Vec<StageSummary>,
}

impl Description {
    /// Whether the probabilities were fitted to held-out training rows.
    pub fn is_calibrated(&self) -> bool {
        self.stages.last().is_some_and(|stage| stage.calibrated)
    }
}

/// Writes one line of a description, unless `text` is empty. Text from a file cannot steer the terminal.
fn field(f: &mut fmt::Formatter, name: &str, text: impl fmt::Display) -> fmt::Result {
    let text = text.to_string().replace(char::is_control, " ");
    if text.is_empty() { Ok(()) } else { writeln!(f, "{name:<13}{text}") }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (shortest, longest) = self.lengths;
        field(f, "purpose", &self.provenance.purpose)?;
        field(f, "method", self.method.name)?;
        field(f, "trained on", &self.provenance.trained_on)?;
        field(
            f,
            "rows",
            format_args!("{} piRNAs of {shortest}-{longest} nt, {} others", self.positives, self.negatives),
        )?;
        field(f, "assembly", self.assembly.as_deref().unwrap_or_default())?;
        for stage in &self.stages {
            write!(f, "{stage}")?;
        }
        let probabilities = if self.is_calibrated() {
            format!("calibrated for lists in which {:.0}% are piRNAs", 100.0 * self.prior)
        } else {
            "not calibrated".to_owned()
        };
        field(f, "probability", probabilities)?;
        self.provenance.held_out.iter().try_for_each(|line| field(f, "held out", line))?;
        field(f, "not for", &self.provenance.not_for)?;
        field(f, "data credit", &self.provenance.credit)
    }
}

impl fmt::Display for StageSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let show = |name: &str, value: Option<f64>| {
            value.map(|value| format!(", {name} {value}")).unwrap_or_default()
        };
        let size = self.basis_size;
        let learner = match self.learner {
            Learner::Svm { fusion: Fusion::Gmkl, cost, strength } => {
                format!(
                    "SVM with SPG-GMKL{}{}, {size} support vectors",
                    show("C", cost),
                    show("entropy strength", strength)
                )
            }
            Learner::Svm { cost, .. } => format!("SVM{}, {size} support vectors", show("C", cost)),
            Learner::Nystrom { cost, .. } => {
                format!("Nyström approximation{}, {size} landmarks", show("C", cost))
            }
            Learner::OneClass { nu } => format!("one-class SVM{}, {size} support vectors", show("nu", nu)),
            Learner::Fisher { cutoff } => format!("Fisher's discriminant, cut-off {cutoff}"),
        };
        field(
            f,
            "learner",
            format_args!("{learner}, {}", if self.converged { "converged" } else { "NOT converged" }),
        )?;
        for KernelSummary { features, width, gamma, weight } in &self.kernels {
            let gamma = gamma.map(|gamma| format!(", gamma {gamma:.3e}")).unwrap_or_default();
            field(f, "  kernel", format_args!("{features}: weight {weight:.3}{gamma}, {width} features"))?;
        }
        Ok(())
    }
}
