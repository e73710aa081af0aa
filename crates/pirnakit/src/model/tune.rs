//! Choosing γ, C, ν and GMKL's strength, and calibrating, by cross-validation inside the training rows.
//!
//! Candidates are judged by the log loss of their calibrated held-out scores, which is steadier than
//! accuracy. Each grid is walked from its smoothest model and left once a step no longer gains.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::trainer::{Features, Trainer};
use super::{Fusion, Gamma, Learner, Method, assign_folds, groups_of, split_fold};
use crate::Result;
use crate::features::{Context, FeatureSet, Matrix, Role, Sample};
use crate::kernel::Points;
use crate::learn::Calibration;
use crate::runtime::seeded;

const FOLDS: usize = 3;
/// An inner fold trains on at most this many rows, so that tuning costs no more on a larger set.
const MAX_ROWS: usize = 60_000;
/// A step along a grid must lower the loss by this much.
const LEAST_GAIN: f64 = 5e-4;

const GAMMA_FACTORS: [f64; 4] = [0.25, 1.0, 4.0, 16.0];
const SVM_COSTS: [f64; 6] = [0.25, 1.0, 4.0, 16.0, 64.0, 256.0];
const NYSTROM_COSTS: [f64; 5] = [1.0, 4.0, 16.0, 64.0, 256.0];
const NUS: [f64; 5] = [0.5, 0.3, 0.2, 0.1, 0.03];
/// As shares of the SVM's objective. The first leaves the weights close to equal.
const STRENGTHS: [f64; 4] = [0.4, 0.1, 0.025, 0.006];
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
}

impl Choice {
    fn loss(&self) -> f64 {
        self.held_out.as_ref().map_or(f64::INFINITY, |held_out| held_out.calibration.loss)
    }
}

struct Fold {
    training: Features,
    held_out_rows: Vec<usize>,
    held_out: Vec<Matrix>,
}

/// The learners to try, in order, for C or ν.
fn first_grid(learner: Learner) -> Vec<Learner> {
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

/// The learners to try once C is known.
fn second_grid(learner: Learner, kernels: usize) -> Vec<Learner> {
    match learner {
        Learner::Svm { fusion: fusion @ Fusion::Gmkl, cost, strength: None } if kernels > 1 => {
            STRENGTHS.map(|strength| Learner::Svm { fusion, cost, strength: Some(strength) }).into()
        }
        _ => Vec::new(),
    }
}

/// The best of `candidates`, tried in order until one does no better than the one before.
fn walk<T>(
    candidates: impl IntoIterator<Item = T>,
    mut attempt: impl FnMut(T) -> Result<Choice>,
) -> Result<Option<Choice>> {
    let mut best: Option<Choice> = None;
    for candidate in candidates {
        let next = attempt(candidate)?;
        if best.as_ref().is_some_and(|best| next.loss() > best.loss() - LEAST_GAIN) {
            break;
        }
        best = Some(next);
    }
    Ok(best)
}

/// Tunes what `method` leaves open, starting from each kernel's `gammas`.
pub(super) fn tune(
    sets: &[FeatureSet],
    sample: &Sample,
    gammas: &[f64],
    method: &Method,
    context: &Context,
) -> Result<Choice> {
    let factors: &[f64] = if method.gamma == Gamma::Grid { &GAMMA_FACTORS } else { &[1.0] };
    let is_open =
        factors.len() * first_grid(method.learner).len() + second_grid(method.learner, sets.len()).len() > 1;
    let has_negatives = sample.rows.labels.contains(&false);
    if !has_negatives || !(is_open || method.calibrate || method.stages.len() > 1) {
        let learner = match method.learner {
            Learner::OneClass { nu: None } => Learner::OneClass { nu: Some(UNTUNED_NU) },
            learner => learner,
        };
        return Ok(Choice { gammas: gammas.to_vec(), learner, held_out: None });
    }
    let folds = make_folds(sets, sample, method, context)?;
    let best = walk(factors, |factor| {
        let gammas: Vec<f64> = gammas.iter().map(|gamma| gamma * factor).collect();
        let points: Vec<Vec<Points>> =
            folds.iter().map(|fold| fold.training.points(method, &gammas)).collect();
        let mut trainers: Vec<Trainer> = folds
            .iter()
            .zip(&points)
            .map(|(fold, points)| Trainer::new(points, &fold.training.labels, method))
            .collect();
        let mut attempt = |learner| {
            let held_out = cross_validate(&folds, &mut trainers, learner, &sample.rows.labels, context)?;
            Ok(Choice { gammas: gammas.clone(), learner, held_out: Some(held_out) })
        };
        let first = walk(first_grid(method.learner), &mut attempt)?.expect("the grid is not empty");
        Ok(walk(second_grid(first.learner, sets.len()), &mut attempt)?.unwrap_or(first))
    })?;
    Ok(best.expect("the grid is not empty"))
}

fn make_folds(sets: &[FeatureSet], sample: &Sample, method: &Method, context: &Context) -> Result<Vec<Fold>> {
    let (mut random, labels) = (seeded(method.seed), &sample.rows.labels);
    let fold_of_row = assign_folds(&groups_of(&sample.rows, |_| None), labels, FOLDS, &mut random);
    let mut splits: Vec<_> = (0..FOLDS).map(|fold| split_fold(&fold_of_row, fold)).collect();
    for (training, _) in &mut splits {
        if ![true, false].iter().all(|&class| training.iter().any(|&row| labels[row] == class)) {
            let message = "too few distinct sequences or groups of one class to tune and calibrate on";
            return Err(crate::Error::in_file(&sample.rows.source, message));
        }
        if training.len() > MAX_ROWS {
            // The rarer class keeps its share, rounded up, so that it cannot vanish.
            let keep = MAX_ROWS as f64 / training.len() as f64;
            training.shuffle(&mut random);
            let mut quotas = [false, true]
                .map(|class| training.iter().filter(|&&row| labels[row] == class).count() as f64 * keep);
            training.retain(|&row| {
                quotas[usize::from(labels[row])] -= 1.0;
                quotas[usize::from(labels[row])] > -1.0
            });
        }
    }
    let make = |(training, held_out_rows): (Vec<usize>, Vec<usize>)| {
        let training = Features::fit(sets, &sample.select(&training), method, context)?;
        let unseen = sample.select(&held_out_rows);
        let held_out =
            training.extractors.iter().map(|extractor| extractor.extract(&unseen, context, Role::Unseen));
        Ok(Fold { held_out: held_out.collect::<Result<_>>()?, held_out_rows, training })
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
        let mut scores = vec![solution.bias; fold.held_out_rows.len()];
        solution
            .expansions
            .iter()
            .zip(&fold.held_out)
            .for_each(|(expansion, matrix)| expansion.add_values(matrix, &mut scores));
        Ok(scores)
    };
    let by_fold: Vec<Vec<f64>> = folds.par_iter().zip(trainers).map(score_fold).collect::<Result<_>>()?;
    let mut scores = vec![0.0; labels.len()];
    for (fold, fold_scores) in folds.iter().zip(by_fold) {
        fold.held_out_rows.iter().zip(fold_scores).for_each(|(&row, score)| scores[row] = score);
    }
    Ok(HeldOut { calibration: Calibration::fit(&scores, labels), scores })
}
