//! Plots and pages.

mod evaluation;
mod plot;

pub use evaluation::{roc_plot, sweep_plot};
pub use plot::{LineChart, Series, Svg};
