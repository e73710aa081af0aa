//! Axes: what range they span, and where their ticks go.

use std::ops::Range;

use super::canvas::shortened;

/// The most ticks on an axis that chooses its own.
const MOST_TICKS: usize = 6;

pub(crate) struct Axis {
    pub(super) label: String,
    pub(super) ticks: Vec<(f64, String)>,
    span: (f64, f64),
    is_logarithmic: bool,
}

impl Axis {
    /// Spans `values`, widened to round numbers.
    pub fn linear(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = match extent(values).unwrap_or((0.0, 1.0)) {
            (low, high) if high - low > 1e-9 * high.abs() => (low, high),
            (0.0, _) => (0.0, 1.0),
            (low, high) => (low - low.abs() / 10.0, high + high.abs() / 10.0),
        };
        let step = round_step((high - low) / (MOST_TICKS - 1) as f64);
        // The slack keeps 1.0 / 0.2 from earning a sixth step.
        let (first, last) = ((low / step + 1e-9).floor() as i64, (high / step - 1e-9).ceil() as i64);
        let ticks = (first..=last).map(|index| index as f64 * step).map(|value| (value, tick_label(value)));
        let span = (first as f64 * step, last as f64 * step);
        Self { label: label.to_owned(), ticks: ticks.collect(), span, is_logarithmic: false }
    }

    /// Spans the positive `values`, with ticks at powers of ten.
    pub fn logarithmic(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values.into_iter().map(f64::log10)).unwrap_or((0.0, 1.0));
        let first = low.floor() as i32;
        let last = (high.ceil() as i32).max(first + 1);
        let powers = (first..=last).step_by(((last - first) as usize).div_ceil(MOST_TICKS + 2));
        let ticks = powers.map(|power| 10f64.powi(power)).map(|value| (value, tick_label(value)));
        let span = (first.into(), last.into());
        Self { label: label.to_owned(), ticks: ticks.collect(), span, is_logarithmic: true }
    }

    /// Room for a bar at each of `values`, with a tick at `ticked` and at even steps from it.
    pub fn whole_numbers(label: &str, values: Range<usize>, ticked: usize) -> Self {
        let step = round_step(values.len().max(16) as f64 / 16.0) as usize;
        let span = (values.start as f64 - 0.6, values.end as f64 - 0.4);
        let ticks = values.filter(|value| value.abs_diff(ticked) % step == 0);
        let ticks = ticks.map(|value| (value as f64, value.to_string())).collect();
        Self { label: label.to_owned(), ticks, span, is_logarithmic: false }
    }

    /// Spans exactly the bases of `range`.
    pub fn bases(label: &str, range: Range<u64>) -> Self {
        let span = (range.start as f64, range.end.max(range.start + 1) as f64);
        let (unit, bases) = if span.1 - span.0 >= 2e6 { ("Mb", 1e6) } else { ("kb", 1e3) };
        let step = round_step((span.1 - span.0) / (MOST_TICKS - 1) as f64);
        let ticks = ((span.0 / step).ceil() as u64..=(span.1 / step) as u64).map(|index| index as f64 * step);
        let ticks = ticks.map(|value| (value, (value / bases).to_string())).collect();
        Self { label: format!("{label} ({unit})"), ticks, span, is_logarithmic: false }
    }

    /// One row for each name, from the top down.
    pub(super) fn rows<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let ticks: Vec<_> = names.enumerate().map(|(row, name)| (row as f64, shortened(name))).collect();
        Self { label: String::new(), span: (ticks.len() as f64 - 0.4, -0.5), ticks, is_logarithmic: false }
    }

    /// Drops the minus signs, where the side of zero stands for a strand.
    pub fn mirrored(mut self) -> Self {
        self.ticks.iter_mut().for_each(|(value, label)| *label = tick_label(value.abs()));
        self
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub(super) fn fraction(&self, value: f64) -> f64 {
        let position = if self.is_logarithmic { value.log10() } else { value };
        (position - self.span.0) / (self.span.1 - self.span.0)
    }
}

fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// The least of 1, 2 or 5 times a power of ten that reaches `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powi(least.log10().floor() as i32);
    let steps = [1.0, 2.0, 5.0].map(|multiple| multiple * power);
    steps.into_iter().find(|&step| step >= least * (1.0 - 1e-9)).unwrap_or(10.0 * power)
}

/// Such as `0.25`, `40k`, `1.5M` or `1e-6`.
fn tick_label(value: f64) -> String {
    // Single precision drops the noise in 3 × 0.1.
    match value.abs() {
        0.0 => "0".to_owned(),
        ..0.000_99 | 1e9.. => format!("{:e}", value as f32),
        1e6.. => format!("{}M", (value / 1e6) as f32),
        1e3.. => format!("{}k", (value / 1e3) as f32),
        _ => (value as f32).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    fn labels(axis: &Axis) -> Vec<&str> {
        axis.ticks.iter().map(|(_, label)| label.as_str()).collect()
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels(&Axis::linear("", [0.0, 1.0])), ["0", "0.2", "0.4", "0.6", "0.8", "1"]);
        assert_eq!(labels(&Axis::linear("", [0.0, 1.7e6])), ["0", "500k", "1M", "1.5M", "2M"]);
        assert_eq!(
            labels(&Axis::logarithmic("", [0.0, 0.03, 700.0])),
            ["0.01", "0.1", "1", "10", "100", "1k"]
        );
    }

    #[test]
    fn an_axis_holds_its_values_with_few_ticks() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        for _ in 0..1000 {
            let values: Vec<f64> = (0..random.random_range(1..4))
                .map(|_| f64::from(random.random_range(-9..=9)) * 10f64.powi(random.random_range(-12..12)))
                .collect();
            let axis = Axis::linear("", values.iter().copied());
            assert!((2..=8).contains(&axis.ticks.len()), "{values:?}");
            assert!(
                values.iter().all(|&value| (-1e-6..=1.000_001).contains(&axis.fraction(value))),
                "{values:?}"
            );
        }
    }
}
