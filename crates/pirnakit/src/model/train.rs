//! Fitting a method to labelled rows.

use rayon::prelude::*;

use super::stage::Stage;
use super::trainer::{Features, Trainer, class_weights};
use super::tune::{Choice, tune};
use super::{
    Description, Gamma, KernelSummary, Learner, Method, Model, Provenance, StageSummary, TrainOptions,
    TrainingData,
};
use crate::features::{Context, EARLIER_SCORE, Extractor, FeatureSet, Matrix, References, Sample};
use crate::kernel::{Expansion, gamma_by_class_distance, gamma_by_spread};
use crate::runtime::seeded;
use crate::{Job, Result};

/// A typical pair of rows then has a kernel value of e^−½: nearly linear, with room for interactions.
const SMOOTH: f64 = 0.25;
/// Shorter RNAs are of the size that Dicer makes: miRNAs and siRNAs.
const SHORTEST_USUAL_PIRNA: usize = 23;
/// Fewer than one piRNA in this many are strays, if they are of that size.
const STRAY_ONE_IN: usize = 50;

/// Trains a model on `data`.
pub fn train(
    data: &TrainingData,
    options: &TrainOptions,
    references: &References,
    job: &Job,
) -> Result<Model> {
    let method = options.method_for(data.rows(), references)?;
    data.check_for(&method, references)?;
    let thinned = data.with_one_locus(&method);
    let data = thinned.as_ref().unwrap_or(data);
    job.begin("Training", None);
    job.install(|| {
        let mut sample = Sample::new(data.rows());
        sample.share_among_folds(
            method.feature_sets(),
            &Context { references, settings: &method.blocks, job },
        )?;
        let provenance = Provenance { trained_on: data.file_names(), ..Provenance::default() };
        Ok(fit(&sample, &method, references, job)?.with_provenance(provenance))
    })
}

/// Fits every stage in turn. A later stage learns from the held-out scores of the one before, since
/// those are what it will meet on new rows.
pub(crate) fn fit(sample: &Sample, method: &Method, references: &References, job: &Job) -> Result<Model> {
    let context = Context { references, settings: &method.blocks, job };
    let (mut stages, mut summaries, mut earlier) = (Vec::new(), Vec::new(), None);
    for (number, sets) in (1..).zip(&method.stages) {
        let with_score = earlier.take().map(|scores| sample.with(EARLIER_SCORE, scores));
        let calibrate = method.calibrate || number < method.stages.len();
        let (stage, summary, log_odds) =
            fit_stage(sets, with_score.as_ref().unwrap_or(sample), method, calibrate, &context)?;
        stages.push(stage);
        summaries.push(summary);
        earlier = Some(Matrix::new(1, log_odds));
    }
    let labels = &sample.rows.labels;
    let lengths = sample.rows.sorted_pirna_lengths();
    let (positives, negatives) = (lengths.len(), labels.len() - lengths.len());
    let is_calibrated = summaries.last().is_some_and(|summary| summary.calibrated);
    let weights = if is_calibrated { [1.0; 2] } else { class_weights(labels, method) };
    let assembly = references.assembly.clone().filter(|_| method.uses_loci());
    let description = Description {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        provenance: Provenance::default(),
        method: method.clone(),
        assembly: assembly.as_ref().map(|assembly| assembly.name().to_owned()),
        positives,
        negatives,
        lengths: judged_lengths(&lengths),
        prior: if negatives == 0 {
            0.5
        } else {
            1.0 / (1.0 + weights[0] * negatives as f64 / (weights[1] * positives as f64))
        },
        stages: summaries,
    };
    Ok(Model { description, assembly, stages })
}

/// The shortest and longest length that a model judges, from the `sorted` lengths of its piRNAs. Databases
/// list a few siRNAs and miRNAs as piRNAs, and those must not open the model to all RNAs of their size.
fn judged_lengths(sorted: &[usize]) -> (usize, usize) {
    let Some(&longest) = sorted.last() else { return (0, 0) };
    let dicer_sized = sorted.partition_point(|&length| length < SHORTEST_USUAL_PIRNA);
    (sorted[dicer_sized.min((sorted.len() - 1) / STRAY_ONE_IN)], longest)
}

/// The stage, its summary, and the held-out log-odds of the training rows if it was calibrated.
fn fit_stage(
    sets: &[FeatureSet],
    sample: &Sample,
    method: &Method,
    calibrate: bool,
    context: &Context,
) -> Result<(Stage, StageSummary, Vec<f32>)> {
    let features = Features::fit(sets, sample, method, context)?;
    let starting_gamma = |matrix| match method.gamma {
        Gamma::Fixed(gamma) => gamma,
        Gamma::ClassDistance => gamma_by_class_distance(matrix, &features.labels, &mut seeded(method.seed)),
        Gamma::Smooth => SMOOTH * gamma_by_spread(matrix),
        Gamma::Grid => gamma_by_spread(matrix),
    };
    let gammas: Vec<f64> = features.matrices.par_iter().map(starting_gamma).collect();
    let Choice { gammas, learner, held_out } = tune(sets, sample, &gammas, method, context)?;
    let solution =
        Trainer::new(&features.points(method, &gammas), &features, method).solve(learner, context.job)?;

    let held_out = held_out.filter(|_| calibrate);
    let (slope, intercept) = held_out
        .as_ref()
        .map_or((1.0, 0.0), |held_out| (held_out.calibration.slope, held_out.calibration.intercept));
    let log_odds = held_out
        .iter()
        .flat_map(|held_out| &held_out.scores)
        .map(|score| (slope * score + intercept) as f32)
        .collect();
    // The intercept moves the boundary, so that a score of 0 is a probability of one half. Zhang's
    // cut-off and a one-class ν that the user set are boundaries by definition, and stay.
    let keeps_boundary = matches!(method.learner, Learner::Fisher { .. } | Learner::OneClass { nu: Some(_) });
    let bias = solution.bias + if keeps_boundary { 0.0 } else { intercept / slope };

    let kernels: Vec<_> = features.extractors.into_iter().zip(solution.expansions).collect();
    let summarise =
        |((set, (extractor, expansion)), weight): ((&FeatureSet, &(Extractor, Expansion)), f64)| {
            KernelSummary {
                features: set.to_string(),
                width: extractor.width(),
                gamma: expansion.kernel().gamma(),
                weight,
            }
        };
    let summary = StageSummary {
        kernels: sets.iter().zip(&kernels).zip(solution.kernel_weights).map(summarise).collect(),
        learner,
        basis_size: solution.basis_size,
        objective: solution.objective,
        converged: solution.converged,
        calibrated: held_out.is_some() && !keeps_boundary,
    };
    Ok((Stage { kernels, bias, slope }, summary, log_odds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rare_rows_of_dicer_size_are_left_out_of_the_lengths() {
        let judged = |counts: &[(usize, usize)]| {
            judged_lengths(&Vec::from_iter(counts.iter().flat_map(|&(length, rows)| vec![length; rows])))
        };
        assert_eq!(judged(&[(21, 19), (26, 980), (40, 1)]), (26, 40));
        assert_eq!(judged(&[(21, 20), (26, 980)]), (21, 26));
        assert_eq!(judged(&[(15, 1), (21, 8), (22, 26), (26, 965)]), (22, 26));
        assert_eq!(judged(&[(23, 1), (26, 999)]), (23, 26));
        assert_eq!(judged(&[(21, 1000)]), (21, 21));
    }
}
