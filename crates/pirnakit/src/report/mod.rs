//! Plots, pages and the files of a run.
