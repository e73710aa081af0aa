//! The length, as a block of its own so that it can be left out.
//!
//! One step for each nucleotide lets a kernel learn a sharp size range as well as a trend.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::{Context, FeatureBlock, Matrix};
use crate::io::Rows;

/// From short miRNAs to past the longest piRNAs, in nt.
const STEPS: RangeInclusive<usize> = 19..=37;

#[derive(Serialize, Deserialize)]
pub struct Length;

impl FeatureBlock for Length {
    const NAME: &'static str = "length";
    const STANDARDISED: bool = false;
    const LEARNS: bool = false;

    fn fit(_: &Rows, _: &Context) -> Result<Self> {
        Ok(Self)
    }

    fn columns(&self) -> Vec<String> {
        STEPS.map(|step| format!("at_least_{step}_nt")).collect()
    }

    fn transform(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        Ok(Matrix::from_rows(STEPS.count(), rows.sequences.iter(), |sequence, features| {
            features
                .iter_mut()
                .zip(STEPS)
                .for_each(|(feature, step)| *feature = f32::from(sequence.len() >= step));
        }))
    }
}
