//! What the blocks that remember their training rows have in common.

use foldhash::HashSet;

use crate::io::Rows;
use crate::sequence::fingerprint;
use crate::{Error, Result};

/// Picks one training row in `one_in`, to be shown to the learner as if its surroundings were unknown.
/// Without such rows a model leans on its memory, and fails on a new region or species.
pub(super) fn is_hidden_in_training(sequence: &[u8], one_in: u64) -> bool {
    (fingerprint(sequence) >> 32).is_multiple_of(one_in)
}

/// Each training sequence once, so that leaving it out leaves no copy behind.
pub(super) fn distinct_labelled<'a>(training: &'a Rows, block: &str) -> Result<Vec<(&'a [u8], bool)>> {
    if training.labels.is_empty() {
        return Err(Error::Data(format!(
            "the block '{block}' learns from labelled rows, and these have no labels; add a label column, or give labelled rows with --training"
        )));
    }
    let mut seen = HashSet::with_capacity_and_hasher(training.len(), Default::default());
    Ok(training
        .sequences
        .iter()
        .zip(training.labels.iter().copied())
        .filter(|&(sequence, _)| seen.insert(sequence))
        .collect())
}
