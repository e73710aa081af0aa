//! `pirnakit run` on a small simulated animal.

mod advice;
mod faults;
mod inputs;
mod inverted_repeats;
mod reports;
mod simulated;
mod verdicts;
mod workspace;
