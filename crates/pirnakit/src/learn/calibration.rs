//! Platt scaling: a logistic curve from decision values to probabilities (Lin, Lin and Weng 2007).

use crate::runtime::sum_in_order;

/// A higher score must never mean a lower probability, even where the scores carry no signal.
const LEAST_SLOPE: f64 = 1e-3;

/// P(piRNA) = logistic(slope·score + intercept).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Calibration {
    pub slope: f64,
    pub intercept: f64,
    /// The mean log loss on the scores that it was fitted to.
    loss: f64,
}

pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The cross-entropy of `log_odds` against the probability `target`.
pub(crate) fn log_loss(log_odds: f64, target: f64) -> f64 {
    log_odds.max(0.0) + (-log_odds.abs()).exp().ln_1p() - target * log_odds
}

impl Calibration {
    /// Fits held-out `scores` by Newton's method.
    pub fn fit(scores: &[f64], labels: &[bool]) -> Self {
        let positives = labels.iter().filter(|&&label| label).count() as f64;
        let negatives = labels.len() as f64 - positives;
        // Platt's targets stop short of 0 and 1, so that separable classes give a finite slope.
        let targets = [1.0 / (negatives + 2.0), (positives + 1.0) / (positives + 2.0)];
        let target = |row: usize| targets[usize::from(labels[row])];
        let at = |slope: f64, intercept: f64| {
            let [loss] =
                sum_in_order(scores.len(), |row| [log_loss(slope * scores[row] + intercept, target(row))]);
            Self { slope, intercept, loss: loss / scores.len() as f64 }
        };
        let flat = at(LEAST_SLOPE, ((positives + 1.0) / (negatives + 1.0)).ln());
        let mut best = at(0.0, flat.intercept);
        for _ in 0..100 {
            let [gs, gi, hss, hsi, hii] = sum_in_order(scores.len(), |row| {
                let (score, probability) = (scores[row], logistic(best.slope * scores[row] + best.intercept));
                let (residual, variance) = (probability - target(row), probability * (1.0 - probability));
                [residual * score, residual, variance * score * score, variance * score, variance]
            });
            let (hss, hii) = (hss + 1e-12, hii + 1e-12);
            let determinant = hss * hii - hsi * hsi;
            let step = [(hii * gs - hsi * gi) / determinant, (hss * gi - hsi * gs) / determinant];
            if step[0] * gs + step[1] * gi < 1e-9 * scores.len() as f64 {
                break;
            }
            let mut tries = (0..30)
                .map(|halvings| 0.5_f64.powi(halvings))
                .map(|share| at(best.slope - share * step[0], best.intercept - share * step[1]));
            let Some(better) = tries.find(|next| next.loss < best.loss) else { break };
            best = better;
        }
        if best.slope >= LEAST_SLOPE { best } else { flat }
    }
}
