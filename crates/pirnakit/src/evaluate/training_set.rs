//! The rows that `train` learns from, and what the user should know about them.

use super::baselines::{length_only_metrics, separation, warning_for};
use super::{Sampling, draw};
use crate::Result;
use crate::features::References;
use crate::model::{MethodName, TrainOptions, TrainingData};
use crate::runtime::{DEFAULT_SEED, seeded};

/// Lengths are matched unasked only if that leaves this many pairs, or all the piRNAs.
const LEAST_PAIRS: usize = 30;
/// The matched lengths must span this share of the piRNAs, since a model rejects every other length.
const LEAST_SPANNED_SHARE: f64 = 0.95;

/// The rows of `data` to train on, and warnings: of what was left out, of length, and of what will not be used.
///
/// If length alone separates the classes, the default method would learn nothing else, so it gets matched
/// lengths unless `options.no_match_length`. A paper's method and the user's own kernels get the rows as they are.
pub fn training_set(
    data: &TrainingData,
    sampling: Sampling,
    options: &TrainOptions,
    references: &References,
) -> Result<(TrainingData, Vec<String>)> {
    let draw = |sampling| draw(data, sampling, &mut seeded(options.seed.unwrap_or(DEFAULT_SEED)));
    let mut drawn = draw(sampling)?;
    let by_length = length_only_metrics(drawn.rows());
    let mut on_length = warning_for(&by_length);
    let is_default =
        options.preset() == MethodName::Default && options.kernels.is_empty() && options.columns.is_empty();
    if let Some(finding) = separation(&by_length)
        && is_default
        && !options.no_match_length
        && let Ok(matched) = draw(Sampling { match_length: true, ..sampling })
        && can_stand_for(&matched, &drawn)
    {
        let pairs = matched.class_sizes()[1];
        on_length = Some(format!(
            "{finding}, so the model learns from {pairs} pairs of matched lengths; --no-match-length keeps the rows as they are"
        ));
        drawn = matched;
    }
    let method = options.method_for(drawn.rows(), references)?;
    let warnings = drawn.notes().iter().cloned().chain(on_length).chain(drawn.loci_warning(&method));
    let warnings = warnings.chain(drawn.unused_by(&method, references)).collect();
    Ok((drawn, warnings))
}

fn can_stand_for(matched: &TrainingData, all: &TrainingData) -> bool {
    let [kept, all] = [matched, all].map(|data| data.rows().sorted_pirna_lengths());
    let spanned = all.iter().filter(|&length| (kept.first()..=kept.last()).contains(&Some(length))).count();
    kept.len() >= LEAST_PAIRS.min(all.len()) && spanned as f64 >= LEAST_SPANNED_SHARE * all.len() as f64
}
