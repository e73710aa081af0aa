//! Choosing γ, C, ν and GMKL's strength, and calibrating, by cross-validation inside the training rows.
//!
//! Candidates are judged by the Brier score of their calibrated held-out probabilities: it is steadier
//! than accuracy, and unlike the log loss it is not ruled by a few confident errors.
//! Each grid is walked from its smoothest model and left once a step no longer gains.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::stage::decisions;
use super::trainer::{Features, Trainer};
use super::{Fusion, Gamma, Learner, Method, assign_folds, groups_of, split_fold};
use crate::Result;
use crate::features::{Context, Extractor, FeatureSet, Matrix, Role, Sample};
use crate::kernel::{KernelKind, Points};
use crate::learn::{Calibration, logistic};
use crate::runtime::{Random, seeded};

const FOLDS: usize = 3;
/// An inner fold trains on at most this many rows, so that tuning costs no more on a larger set.
const MAX_ROWS: usize = 60_000;
/// An exact SVM's time grows with the square of its rows, so it sees no more than this many of them.
const MAX_EXACT_ROWS: usize = 12_000;
/// A step along a grid must lower the loss by this much.
const LEAST_GAIN: f64 = 1.5e-4;

const GAMMA_FACTORS: [f64; 4] = [0.25, 1.0, 4.0, 16.0];
/// The odd powers of two, as in LIBSVM's guide (Hsu, Chang and Lin).
const SVM_COSTS: [f64; 5] = [0.5, 2.0, 8.0, 32.0, 128.0];
const NYSTROM_COSTS: [f64; 5] = [1.0, 4.0, 16.0, 64.0, 256.0];
const NUS: [f64; 5] = [0.5, 0.3, 0.2, 0.1, 0.03];
/// GMKL's penalties, as shares of the SVM's objective.
const STRENGTHS: [f64; 3] = [1.0, 0.25, 0.06];
/// Where none of those beats the mean. It leaves the weights so nearly equal that the mean's scores serve.
const STRONGEST: f64 = 16.0;
/// With nothing to tune on, a one-class model leaves out this share of its piRNAs.
const UNTUNED_NU: f64 = 0.1;

/// The parameters chosen, and how they did on held-out rows.
pub(super) struct Choice {
    pub gammas: Vec<f64>,
    pub learner: Learner,
    pub held_out: Option<HeldOut>,
}

pub(super) struct HeldOut {
    pub calibration: Calibration,
    /// The score of every row, from the fold that did not train on it.
    pub scores: Vec<f64>,
    brier_score: f64,
}

impl HeldOut {
    fn new(scores: Vec<f64>, labels: &[bool]) -> Self {
        let calibration = Calibration::fit(&scores, labels);
        let squared_error = |(score, &label): (&f64, &bool)| {
            (logistic(calibration.slope * score + calibration.intercept) - f64::from(label)).powi(2)
        };
        let brier_score = scores.iter().zip(labels).map(squared_error).sum::<f64>() / scores.len() as f64;
        Self { calibration, scores, brier_score }
    }
}

impl Choice {
    fn loss(&self) -> f64 {
        self.held_out.as_ref().map_or(f64::INFINITY, |held_out| held_out.brier_score)
    }
}

struct Fold {
    training: Features,
    held_out_rows: Vec<usize>,
    held_out: Unseen,
}

enum Unseen {
    /// Their features, where several candidates are scored on them.
    Extracted(Vec<Matrix>),
    Rows(Box<Sample<'static>>),
}

/// The learners to try, in order, for C or ν.
fn grid(learner: Learner) -> Vec<Learner> {
    match learner {
        Learner::Svm { fusion, cost: None, strength } => {
            SVM_COSTS.map(|cost| Learner::Svm { fusion, cost: Some(cost), strength }).into()
        }
        Learner::Nystrom { landmarks, cost: None } => {
            NYSTROM_COSTS.map(|cost| Learner::Nystrom { landmarks, cost: Some(cost) }).into()
        }
        Learner::OneClass { nu: None } => NUS.map(|nu| Learner::OneClass { nu: Some(nu) }).into(),
        fixed => vec![fixed],
    }
}

/// `learner` with `strength`, if it is GMKL on several kernels and its strength is open.
fn with_strength(learner: Learner, kernels: usize, strength: f64) -> Option<Learner> {
    match learner {
        Learner::Svm { fusion: fusion @ Fusion::Gmkl, cost, strength: None } if kernels > 1 => {
            Some(Learner::Svm { fusion, cost, strength: Some(strength) })
        }
        _ => None,
    }
}

/// The best of `start` and `candidates`, tried in order until one does no better than the one before.
fn walk<T>(
    start: Option<Choice>,
    candidates: impl IntoIterator<Item = T>,
    mut attempt: impl FnMut(T) -> Result<Choice>,
) -> Result<Choice> {
    let mut best = start;
    for candidate in candidates {
        let next = attempt(candidate)?;
        if best.as_ref().is_some_and(|best| next.loss() > best.loss() - LEAST_GAIN) {
            break;
        }
        best = Some(next);
    }
    Ok(best.expect("no grid is empty"))
}

/// Tunes what `method` leaves open, starting from each kernel's `gammas`.
pub(super) fn tune(
    sets: &[FeatureSet],
    sample: &Sample,
    gammas: &[f64],
    method: &Method,
    context: &Context,
) -> Result<Choice> {
    // In (γ x·y)³, γ only scales the kernel, as C does.
    let searches_gamma = method.gamma == Gamma::Grid && method.kernel != KernelKind::Polynomial;
    let factors: &[f64] = if searches_gamma { &GAMMA_FACTORS } else { &[1.0] };
    let is_open = factors.len() * grid(method.learner).len() > 1
        || with_strength(method.learner, sets.len(), STRONGEST).is_some();
    let has_negatives = sample.rows.labels.contains(&false);
    if !has_negatives || !(is_open || method.calibrate || method.stages.len() > 1) {
        let learner = match method.learner {
            Learner::OneClass { nu: None } => Learner::OneClass { nu: Some(UNTUNED_NU) },
            learner => learner,
        };
        return Ok(Choice { gammas: gammas.to_vec(), learner, held_out: None });
    }
    let folds = make_folds(sets, sample, method, is_open, context)?;
    walk(None, factors, |factor| {
        let gammas: Vec<f64> = gammas.iter().map(|gamma| gamma * factor).collect();
        let points: Vec<Vec<Points>> =
            folds.par_iter().map(|fold| fold.training.points(method, &gammas)).collect();
        let mut trainers: Vec<Trainer> = folds
            .iter()
            .zip(&points)
            .map(|(fold, points)| Trainer::new(points, &fold.training, method).rough())
            .collect();
        let mut attempt = |learner| {
            let held_out = cross_validate(&folds, &mut trainers, learner, &sample.rows.labels, context)?;
            Ok(Choice { gammas: gammas.clone(), learner, held_out: Some(held_out) })
        };
        let first = walk(None, grid(method.learner), &mut attempt)?;
        let at = |strength| with_strength(first.learner, sets.len(), strength);
        let Some(learner) = at(STRONGEST) else { return Ok(first) };
        let weaker = STRENGTHS.map(at).into_iter().flatten();
        walk(Some(Choice { learner, ..first }), weaker, &mut attempt)
    })
}

/// Keeps about `most` random ones of `rows`. The rarer class keeps its share, rounded up, so it cannot vanish.
fn thin(rows: &mut Vec<usize>, labels: &[bool], most: usize, random: &mut Random) {
    if rows.len() <= most {
        return;
    }
    let keep = most as f64 / rows.len() as f64;
    rows.shuffle(random);
    let mut quotas =
        [false, true].map(|class| rows.iter().filter(|&&row| labels[row] == class).count() as f64 * keep);
    rows.retain(|&row| {
        quotas[usize::from(labels[row])] -= 1.0;
        quotas[usize::from(labels[row])] > -1.0
    });
}

fn make_folds(
    sets: &[FeatureSet],
    sample: &Sample,
    method: &Method,
    is_open: bool,
    context: &Context,
) -> Result<Vec<Fold>> {
    let (mut random, labels) = (seeded(method.seed), &sample.rows.labels);
    let fold_of_row = assign_folds(&groups_of(&sample.rows, |_| None), labels, FOLDS, &mut random);
    let mut splits: Vec<_> = (0..FOLDS).map(|fold| split_fold(&fold_of_row, fold)).collect();
    for (training, _) in &mut splits {
        if ![true, false].iter().all(|&class| training.iter().any(|&row| labels[row] == class)) {
            let message = "too few distinct sequences or groups of one class to tune and calibrate on";
            return Err(crate::Error::in_file(&sample.rows.source, message));
        }
        thin(training, labels, MAX_ROWS, &mut random);
    }
    let make = |(training, held_out_rows): (Vec<usize>, Vec<usize>)| {
        let mut training = Features::fit(sets, &sample.select(&training), method, context)?;
        if matches!(method.learner, Learner::Svm { .. }) {
            // After the features are fitted, so that neighbours stay nearly as dense as in the final model.
            let mut kept = Vec::from_iter(0..training.labels.len());
            thin(&mut kept, &training.labels, MAX_EXACT_ROWS, &mut seeded(method.seed));
            training.keep(&kept);
        }
        let unseen = sample.select(&held_out_rows);
        let held_out = if is_open {
            let extract = |extractor: &Extractor| extractor.extract(&unseen, context, Role::Unseen);
            Unseen::Extracted(training.extractors.iter().map(extract).collect::<Result<_>>()?)
        } else {
            Unseen::Rows(Box::new(unseen))
        };
        Ok(Fold { held_out, held_out_rows, training })
    };
    splits.into_par_iter().map(make).collect()
}

fn cross_validate(
    folds: &[Fold],
    trainers: &mut [Trainer],
    learner: Learner,
    labels: &[bool],
    context: &Context,
) -> Result<HeldOut> {
    let score_fold = |(fold, trainer): (&Fold, &mut Trainer)| {
        let solution = trainer.solve(learner, context.job)?;
        let kernels = Vec::from_iter(fold.training.extractors.iter().zip(&solution.expansions));
        match &fold.held_out {
            Unseen::Rows(rows) => decisions(&kernels, solution.bias, rows, context),
            Unseen::Extracted(matrices) => {
                let mut scores = vec![solution.bias; fold.held_out_rows.len()];
                for ((extractor, expansion), matrix) in kernels.into_iter().zip(matrices) {
                    expansion.add_values(matrix, extractor.origin(), &mut scores);
                }
                Ok(scores)
            }
        }
    };
    let by_fold: Vec<Vec<f64>> = folds.par_iter().zip(trainers).map(score_fold).collect::<Result<_>>()?;
    let mut scores = vec![0.0; labels.len()];
    for (fold, fold_scores) in folds.iter().zip(by_fold) {
        fold.held_out_rows.iter().zip(fold_scores).for_each(|(&row, score)| scores[row] = score);
    }
    Ok(HeldOut::new(scores, labels))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_each_class_in_proportion_and_loses_none() {
        for (positives, expected) in [(400, (40, 60)), (1, (1, 100))] {
            let labels: Vec<bool> = (0..1000).map(|row| row < positives).collect();
            let mut rows = Vec::from_iter(0..1000);
            thin(&mut rows, &labels, 100, &mut seeded(1));
            let kept = rows.iter().filter(|&&row| labels[row]).count();
            assert_eq!((kept, rows.len() - kept), expected);
        }
    }
}
