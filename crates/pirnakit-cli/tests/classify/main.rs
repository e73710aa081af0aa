//! `train`, `predict`, `evaluate`, `features` and `models`, through the binary, on simulated rows.

mod bench;
mod faults;
mod learning;
mod verdicts;
