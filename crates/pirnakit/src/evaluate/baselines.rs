//! Two rules that need no classifier. A method that does not beat them has learned nothing more.

use std::collections::BTreeMap;

use super::metrics::{Call, Metrics};
use crate::io::Rows;
use crate::model::{assign_folds, groups_of, split_fold};
use crate::runtime::{DEFAULT_SEED, seeded};

pub(super) const NAMES: [&str; 2] = ["starts with U", "length only"];

/// The length rule widens its window until it holds this many training rows.
const LEAST_ROWS_IN_WINDOW: usize = 10;
const FOLDS: usize = 5;
/// From this AUC on, length alone is said to separate the classes.
const SEPARATING_AUC: f64 = 0.9;

pub(super) fn starts_with_u(rows: &Rows, test: &[usize]) -> Vec<Call> {
    let call = |is_pirna| Call { score: f64::from(is_pirna), is_pirna, probability: None };
    test.iter().map(|&row| call(rows.sequences[row].first() == Some(&b'T'))).collect()
}

/// Scores a row by the share of piRNAs among the training rows nearest to it in length.
pub(super) fn length_only(rows: &Rows, training: &[usize], test: &[usize]) -> Vec<Call> {
    let mut counts: BTreeMap<usize, [usize; 2]> = BTreeMap::new();
    training.iter().for_each(|&row| {
        counts.entry(rows.sequences[row].len()).or_default()[usize::from(rows.labels[row])] += 1
    });
    let share_near = |length: usize| {
        let mut by_distance: Vec<(usize, [usize; 2])> =
            counts.iter().map(|(other, count)| (other.abs_diff(length), *count)).collect();
        by_distance.sort_unstable();
        let (mut positives, mut all) = (0, 0);
        for equally_near in by_distance.chunk_by(|a, b| a.0 == b.0) {
            equally_near.iter().for_each(|(_, [negative, positive])| {
                (positives, all) = (positives + positive, all + negative + positive)
            });
            if all >= LEAST_ROWS_IN_WINDOW {
                break;
            }
        }
        positives as f64 / all.max(1) as f64
    };
    let mut shares = BTreeMap::new();
    let call = |&row: &usize| {
        let score = *shares.entry(rows.sequences[row].len()).or_insert_with_key(|&length| share_near(length));
        Call { score, is_pirna: score > 0.5, probability: None }
    };
    test.iter().map(call).collect()
}

/// The length rule's call on every row, each from folds that left it out.
pub(super) fn length_only_cross_validated(rows: &Rows) -> Vec<Call> {
    let fold_of_row =
        assign_folds(&groups_of(rows, |_| None), &rows.labels, FOLDS, &mut seeded(DEFAULT_SEED));
    let calls_in = |fold| {
        let (training, test) = split_fold(&fold_of_row, fold);
        length_only(rows, &training, &test).into_iter()
    };
    let mut by_fold: Vec<_> = (0..FOLDS).map(calls_in).collect();
    fold_of_row.iter().filter_map(|&fold| by_fold[fold].next()).collect()
}

/// How well length alone tells the classes of `rows`.
pub(super) fn length_only_metrics(rows: &Rows) -> Metrics {
    Metrics::of(&Vec::from_iter(
        length_only_cross_validated(rows).into_iter().zip(rows.labels.iter().copied()),
    ))
}

/// The finding, if length alone separates the classes.
pub(super) fn separation(length_only: &Metrics) -> Option<String> {
    let Metrics { accuracy, auc, .. } = *length_only;
    (auc >= SEPARATING_AUC)
        .then(|| format!("length alone separates these classes (accuracy {accuracy:.3}, AUC {auc:.3})"))
}

pub(super) fn warning_for(length_only: &Metrics) -> Option<String> {
    separation(length_only).map(|finding| {
        format!(
            "{finding}, so a model can score well without learning anything about piRNAs; use --match-length"
        )
    })
}
