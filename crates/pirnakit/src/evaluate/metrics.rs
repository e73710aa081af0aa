//! The papers' measures, and AUC and calibration error.

use serde::Serialize;

const CALIBRATION_BINS: usize = 10;

/// What a classifier said of one row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Call {
    pub score: f64,
    pub is_pirna: bool,
    pub probability: Option<f64>,
}

/// The measures of a classifier. One that is undefined, such as specificity without negatives, is NaN.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Metrics {
    /// ACC: the share of all rows that are right.
    pub accuracy: f64,
    /// SE: the share of piRNAs that are called.
    pub sensitivity: f64,
    /// SP: the share of other rows that are not.
    pub specificity: f64,
    /// PPV: the share of calls that are piRNAs.
    pub ppv: f64,
    /// Matthews' correlation coefficient.
    pub mcc: f64,
    /// The area under the ROC curve; ties count one half.
    pub auc: f64,
}

/// The mean and standard deviation of each measure over the folds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    /// The means.
    #[serde(flatten)]
    pub mean: Metrics,
    /// The standard deviations.
    pub sd: Metrics,
}

impl Metrics {
    /// The short names, in the order of [`values`](Self::values).
    pub const NAMES: [&str; 6] = ["ACC", "SE", "SP", "PPV", "MCC", "AUC"];

    /// The measures as a list.
    pub fn values(&self) -> [f64; 6] {
        [self.accuracy, self.sensitivity, self.specificity, self.ppv, self.mcc, self.auc]
    }

    fn from_values([accuracy, sensitivity, specificity, ppv, mcc, auc]: [f64; 6]) -> Self {
        Self { accuracy, sensitivity, specificity, ppv, mcc, auc }
    }

    pub(super) fn of(calls: &[(Call, bool)]) -> Self {
        let count = |called, label| {
            calls.iter().filter(|(call, truth)| (call.is_pirna, *truth) == (called, label)).count() as f64
        };
        let (tp, fp, tn, fn_) =
            (count(true, true), count(true, false), count(false, false), count(false, true));
        let (classes, verdicts) = ((tp + fn_) * (tn + fp), (tp + fp) * (tn + fn_));
        Self {
            accuracy: (tp + tn) / calls.len() as f64,
            sensitivity: tp / (tp + fn_),
            specificity: tn / (tn + fp),
            ppv: tp / (tp + fp),
            // One verdict for every row is no correlation.
            mcc: if classes > 0.0 && verdicts == 0.0 {
                0.0
            } else {
                (tp * tn - fp * fn_) / (classes * verdicts).sqrt()
            },
            auc: roc_curve(calls)
                .windows(2)
                .map(|step| (step[1].0 - step[0].0) * step[1].1.midpoint(step[0].1))
                .sum(),
        }
    }
}

impl Spread {
    /// Over the folds in which each measure is defined.
    pub(super) fn of(folds: &[Metrics]) -> Self {
        let moments: [(f64, f64); 6] = std::array::from_fn(|measure| {
            let values: Vec<f64> =
                folds.iter().map(|fold| fold.values()[measure]).filter(|value| !value.is_nan()).collect();
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
            (mean, (squares / values.len().saturating_sub(1) as f64).sqrt())
        });
        Self {
            mean: Metrics::from_values(moments.map(|(mean, _)| mean)),
            sd: Metrics::from_values(moments.map(|(_, sd)| sd)),
        }
    }
}

/// The false and true positive rates at each distinct score, from the highest down.
pub(super) fn roc_curve(calls: &[(Call, bool)]) -> Vec<(f64, f64)> {
    let mut sorted: Vec<(f64, bool)> = calls.iter().map(|(call, label)| (call.score, *label)).collect();
    sorted.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let positives = sorted.iter().filter(|(_, label)| *label).count();
    let (mut seen, mut true_calls, mut curve) = (0, 0, vec![(0.0, 0.0)]);
    for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
        seen += tied.len();
        true_calls += tied.iter().filter(|(_, label)| *label).count();
        curve.push((
            (seen - true_calls) as f64 / (sorted.len() - positives) as f64,
            true_calls as f64 / positives as f64,
        ));
    }
    curve
}

/// The expected calibration error: the mean gap between probability and truth in ten equal bins.
pub(super) fn calibration_error(calls: &[(Call, bool)]) -> Option<f64> {
    let mut gaps = [0.0; CALIBRATION_BINS];
    for (call, label) in calls {
        let probability = call.probability?;
        gaps[((probability * CALIBRATION_BINS as f64) as usize).min(CALIBRATION_BINS - 1)] +=
            probability - f64::from(*label);
    }
    Some(gaps.iter().map(|gap| gap.abs()).sum::<f64>() / calls.len() as f64)
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    fn call(score: f64, label: bool) -> (Call, bool) {
        (Call { score, is_pirna: score >= 0.5, probability: Some(score) }, label)
    }

    #[test]
    fn measures_match_a_worked_example() {
        let calls =
            [call(0.95, true), call(0.85, true), call(0.75, false), call(0.25, true), call(0.15, false)];
        let expected = [0.6, 2.0 / 3.0, 0.5, 2.0 / 3.0, 1.0 / 6.0, 5.0 / 6.0];
        assert!(Metrics::of(&calls).values().iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12));
        assert!((calibration_error(&calls).unwrap() - 0.37).abs() < 1e-12);
    }

    #[test]
    fn auc_is_the_share_of_pairs_in_order() {
        let mut random = crate::runtime::seeded(1);
        let calls: Vec<_> =
            (0..300).map(|_| call(f64::from(random.random_range(0..8)), random.random_bool(0.3))).collect();
        let pairs = calls
            .iter()
            .filter(|a| a.1)
            .flat_map(|a| calls.iter().filter(|b| !b.1).map(|b| a.0.score.total_cmp(&b.0.score) as i32));
        let orders: Vec<f64> = pairs.map(|order| f64::from(order + 1) / 2.0).collect();
        assert!((Metrics::of(&calls).auc - orders.iter().sum::<f64>() / orders.len() as f64).abs() < 1e-12);
    }
}
