//! The result of an evaluation, as data and as a table.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::metrics::{Call, calibration_error, roc_curve};
use super::{Metrics, Protocol, Split, Spread, SweepPoint, baselines};
use crate::io::Rows;
use crate::model::TrainingData;

/// A drawn ROC curve needs no more points than this.
const ROC_POINTS: usize = 200;
/// The table shows this many classes; a `class` column with more holds names, not classes.
const CLASSES_SHOWN: usize = 20;

/// One classifier's calls, gathered fold by fold.
pub(super) struct Calls {
    name: String,
    folds: Vec<Metrics>,
    pooled: Vec<(Call, bool)>,
    /// For each class of negatives, its rows and how many were called.
    by_class: BTreeMap<String, (usize, usize)>,
}

impl Calls {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), folds: Vec::new(), pooled: Vec::new(), by_class: BTreeMap::new() }
    }

    pub fn add_fold(&mut self, rows: &Rows, test: &[usize], calls: &[Call]) {
        let earlier = self.pooled.len();
        self.pooled.extend(calls.iter().zip(test).map(|(&call, &row)| (call, rows.labels[row])));
        self.folds.push(Metrics::of(&self.pooled[earlier..]));
        for (call, &row) in
            calls.iter().zip(test).filter(|&(_, &row)| !rows.labels[row] && !rows.classes.is_empty())
        {
            let class = String::from_utf8_lossy(&rows.classes[row]).replace(char::is_control, " ");
            let (all, called) = self.by_class.entry(class).or_default();
            (*all, *called) = (*all + 1, *called + usize::from(call.is_pirna));
        }
    }

    fn into_outcome(self) -> Outcome {
        let curve = roc_curve(&self.pooled);
        let thinned = curve.iter().step_by(curve.len().div_ceil(ROC_POINTS)).chain(curve.last());
        let result = |(class, (rows, called))| ClassResult {
            class,
            rows,
            specificity: 1.0 - called as f64 / rows as f64,
        };
        Outcome {
            name: self.name,
            sweep: None,
            metrics: Spread::of(&self.folds),
            calibration_error: calibration_error(&self.pooled),
            negative_classes: self.by_class.into_iter().map(result).collect(),
            roc: thinned.copied().collect(),
        }
    }
}

/// How one class of negatives fared.
#[derive(Clone, Debug, Serialize)]
pub struct ClassResult {
    /// Its name in the `class` column.
    pub class: String,
    /// Its rows, over all repeats.
    pub rows: usize,
    /// The share of them that were not called.
    pub specificity: f64,
}

/// How one classifier did.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// The method, model or rule.
    pub name: String,
    /// Its place in a sweep.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep: Option<SweepPoint>,
    /// Its measures over the folds.
    #[serde(flatten)]
    pub metrics: Spread,
    /// The expected calibration error, if it gives calibrated probabilities.
    pub calibration_error: Option<f64>,
    /// The result on each class of negatives.
    pub negative_classes: Vec<ClassResult>,
    /// False and true positive rates over all folds.
    #[serde(skip)]
    pub roc: Vec<(f64, f64)>,
}

/// The result of [`cross_validate`](super::cross_validate) or [`score_model`](super::score_model).
#[derive(Clone, Debug, Serialize)]
pub struct Evaluation {
    /// The measures of the first method.
    #[serde(flatten)]
    pub metrics: Spread,
    /// The piRNAs that took part, in each repeat.
    pub positives: usize,
    /// The other rows.
    pub negatives: usize,
    /// The cross-validation, if it was one.
    pub protocol: Option<Protocol>,
    /// Each method.
    pub methods: Vec<Outcome>,
    /// "starts with U" and "length only", on the same rows.
    pub baselines: Vec<Outcome>,
    /// What the user should know about the data.
    pub notes: Vec<String>,
}

impl Evaluation {
    /// From the calls of each method, followed by those of the baselines.
    pub(super) fn new(calls: Vec<Calls>, data: &TrainingData, protocol: Option<Protocol>) -> Self {
        let mut methods: Vec<Outcome> = calls.into_iter().map(Calls::into_outcome).collect();
        let baselines = methods.split_off(methods.len() - baselines::NAMES.len());
        let notes =
            data.notes().iter().cloned().chain(baselines::warning_for(&baselines[1].metrics.mean)).collect();
        let [negatives, positives] = data.class_sizes();
        Self { metrics: methods[0].metrics, positives, negatives, protocol, methods, baselines, notes }
    }

    /// How the rule "starts with U" did.
    pub(crate) fn starts_with_u(&self) -> &Outcome {
        &self.baselines[0]
    }

    fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.methods.iter().chain(&self.baselines)
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} piRNAs and {} others", self.positives, self.negatives)?;
        if let Some(Protocol { folds, repeats, sampling, split, .. }) = self.protocol {
            let matched = if sampling.match_length { " of matched lengths" } else { "" };
            let split = if split == Split::Blocks { "by 1 Mb blocks" } else { "at random" };
            let repeats = if repeats > 1 { format!(", {repeats} times") } else { String::new() };
            write!(f, "{matched}, {folds} folds {split}{repeats}; mean ± standard deviation over the folds")?;
        }
        let width = self.outcomes().map(|outcome| outcome.name.chars().count()).max().unwrap_or(0);
        let cell_width = if self.protocol.is_some() { 16 } else { 8 };
        let line = |f: &mut fmt::Formatter, name: &str, cells: Vec<String>, cell_width: usize| {
            write!(f, "\n{name:<width$}")?;
            cells.iter().try_for_each(|cell| write!(f, "{cell:>cell_width$}"))
        };
        writeln!(f)?;
        line(f, "", Metrics::NAMES.map(String::from).into(), cell_width)?;
        for Outcome { name, metrics, .. } in self.outcomes() {
            let cell = |(mean, sd): (f64, f64)| match (mean.is_nan(), sd.is_nan()) {
                (true, _) => "NA".to_owned(),
                (_, true) => format!("{mean:.3}"),
                _ => format!("{mean:.3} ± {sd:.3}"),
            };
            line(
                f,
                name,
                metrics.mean.values().into_iter().zip(metrics.sd.values()).map(cell).collect(),
                cell_width,
            )?;
        }
        let classes = &self.methods[0].negative_classes;
        if (1..=CLASSES_SHOWN).contains(&classes.len()) {
            let heads: Vec<String> =
                classes.iter().map(|class| format!("{} ({})", class.class, class.rows)).collect();
            let cell_width = heads.iter().map(|head| head.chars().count() + 3).max().unwrap_or(0);
            write!(f, "\n\nSpecificity on each class of negatives (rows)")?;
            line(f, "", heads, cell_width)?;
            for Outcome { name, negative_classes, .. } in self.outcomes() {
                line(
                    f,
                    name,
                    negative_classes.iter().map(|class| format!("{:.3}", class.specificity)).collect(),
                    cell_width,
                )?;
            }
        }
        writeln!(f)
    }
}
