//! One fitted classifier: features, an expansion for each kernel, a bias and a calibration.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::{Context, Extractor, Needs, Role, Sample};
use crate::kernel::Expansion;

/// Wide features are scored this many values at a time, so that they stay in the processor's cache.
const VALUES_AT_ONCE: usize = 1 << 16;
/// Narrow ones go in whole batches, where equal and near rows find each other.
const NARROW: usize = 40;
const NARROW_ROWS_AT_ONCE: usize = 1 << 14;

/// A decision value, and the log-odds of being a piRNA that it stands for. Both are 0 at the boundary.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Score {
    pub decision: f64,
    pub log_odds: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Stage {
    pub kernels: Vec<(Extractor, Expansion)>,
    pub bias: f64,
    /// The log-odds for each unit of the decision value.
    pub slope: f64,
}

impl Stage {
    pub fn needs(&self) -> Needs {
        self.kernels.iter().fold(Needs::NOTHING, |needs, (extractor, _)| needs | extractor.needs())
    }

    pub fn is_sound(&self) -> bool {
        self.kernels
            .iter()
            .all(|(extractor, expansion)| extractor.is_sound() && expansion.fits(extractor.width()))
    }

    pub fn scores(&self, sample: &Sample, context: &Context) -> Result<Vec<Score>> {
        let kernels =
            Vec::from_iter(self.kernels.iter().map(|(extractor, expansion)| (extractor, expansion)));
        let decisions = decisions(&kernels, self.bias, sample, context)?.into_iter();
        Ok(decisions.map(|decision| Score { decision, log_odds: self.slope * decision }).collect())
    }
}

/// The decision value of each row, which `kernels` have not been fitted on.
pub(super) fn decisions(
    kernels: &[(&Extractor, &Expansion)],
    bias: f64,
    sample: &Sample,
    context: &Context,
) -> Result<Vec<f64>> {
    let mut decisions = vec![bias; sample.rows.len()];
    let add_kernels = |sample: &Sample, decisions: &mut [f64]| {
        kernels.iter().try_for_each(|(extractor, expansion)| {
            expansion.add_values(
                &extractor.extract(sample, context, Role::Unseen)?,
                extractor.origin(),
                decisions,
            );
            Ok(())
        })
    };
    let widest = kernels.iter().map(|(extractor, _)| extractor.width()).max().unwrap_or(1);
    let at_once = if widest <= NARROW {
        NARROW_ROWS_AT_ONCE
    } else {
        (VALUES_AT_ONCE / widest + 1).next_multiple_of(64)
    };
    if decisions.len() <= at_once {
        add_kernels(sample, &mut decisions)?;
    } else {
        let all = Vec::from_iter(0..decisions.len());
        let parts = all.par_chunks(at_once).zip(decisions.par_chunks_mut(at_once));
        let scored: Vec<Result<()>> =
            parts.map(|(part, decisions)| add_kernels(&sample.select(part), decisions)).collect();
        scored.into_iter().collect::<Result<()>>()?;
    }
    Ok(decisions)
}
