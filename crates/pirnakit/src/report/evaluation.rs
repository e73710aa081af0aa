//! The ROC and sweep plots of an evaluation, as SVG files.

use super::plot::{LineChart, Series};
use crate::evaluate::{Evaluation, Metrics, Outcome, SweepPoint};

/// Values that span this factor get a logarithmic axis.
const LOGARITHMIC_SPAN: f64 = 30.0;
/// The measures that piRPred's paper plots come first among [`Metrics::NAMES`].
const PLOTTED_MEASURES: usize = 4;

/// The ROC curve of every method and trivial rule, over the test rows of all folds.
pub fn roc_plot(evaluation: &Evaluation) -> String {
    let curve = |Outcome { name, metrics, roc, .. }: &Outcome| {
        Series::new(format!("{name} (AUC {:.3})", metrics.mean.auc), roc.iter().copied())
    };
    let chance = Series { is_reference: true, ..Series::new("chance", [(0.0, 0.0), (1.0, 1.0)]) };
    let chart = LineChart {
        title: &format!("ROC: {} piRNAs and {} others", evaluation.positives, evaluation.negatives),
        x_label: "False positive rate (1 − specificity)",
        y_label: "Sensitivity",
        log_x: false,
        series: evaluation.methods.iter().chain(&evaluation.baselines).map(curve).chain([chance]).collect(),
    };
    chart.draw().to_string()
}

/// The measures against the swept parameter, or the accuracy of each method if several were swept.
/// `None` unless numbers were swept.
pub fn sweep_plot(evaluation: &Evaluation) -> Option<String> {
    let mut points: Vec<(&SweepPoint, f64, &Outcome)> = (evaluation.methods.iter())
        .filter_map(|outcome| {
            outcome.sweep.as_ref().and_then(|point| Some((point, point.value.as_f64()?, outcome)))
        })
        .collect();
    points.sort_by(|a, b| (a.0.method as u8).cmp(&(b.0.method as u8)).then(a.1.total_cmp(&b.1)));
    let (first, ..) = *points.first()?;
    let series = |name: String, points: &[(&SweepPoint, f64, &Outcome)], measure: usize| Series {
        // Bars on four lines would hide one another.
        errors: points
            .iter()
            .filter(|_| measure == 0)
            .map(|(.., outcome)| outcome.metrics.sd.accuracy)
            .collect(),
        ..Series::new(name, points.iter().map(|(_, x, outcome)| (*x, outcome.metrics.mean.values()[measure])))
    };
    let by_method: Vec<_> = points.chunk_by(|a, b| a.0.method == b.0.method).collect();
    let (subject, series) = match by_method[..] {
        [only] => {
            let measures = (0..PLOTTED_MEASURES).map(|at| series(Metrics::NAMES[at].to_owned(), only, at));
            (first.method.to_string(), measures.collect())
        }
        _ => (
            "Accuracy".to_owned(),
            by_method.iter().map(|own| series(own[0].0.method.to_string(), own, 0)).collect(),
        ),
    };
    let (least, most) =
        points.iter().fold((f64::INFINITY, 0.0_f64), |(least, most), &(_, x, _)| (least.min(x), most.max(x)));
    let chart = LineChart {
        title: &format!("{subject} by {}", first.parameter),
        x_label: &first.parameter,
        y_label: "Mean over the folds (ACC ± SD)",
        log_x: least > 0.0 && most >= LOGARITHMIC_SPAN * least,
        series,
    };
    Some(chart.draw().to_string())
}
