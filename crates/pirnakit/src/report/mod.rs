//! Plots and pages.

mod plot;

pub use plot::{LineChart, Series, Svg};
