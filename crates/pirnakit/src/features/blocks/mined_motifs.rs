//! Pibomd (Liu et al. 2014): the counts of gapped motifs that are frequent in either class of the training rows.

use serde::{Deserialize, Serialize};

use crate::features::gapped::{MAX_SPAN, MotifCounter};
use crate::features::mining::{Mined, frequent_motifs};
use crate::features::{Context, FeatureBlock, Matrix};
use crate::io::Rows;
use crate::{Error, Result};

/// A motif is frequent if this share of a class holds it.
const LEAST_SUPPORT: f64 = 0.4;
/// Hundreds are frequent, most of them equally so in both classes; each class keeps its most telling.
const KEPT_PER_CLASS: usize = 16;

#[derive(Serialize, Deserialize)]
pub struct MinedMotifs {
    motifs: Vec<String>,
}

/// How many standard deviations higher the motif's count is among the piRNAs.
fn contrast(Mined { classes: [negative, positive], .. }: &Mined) -> f64 {
    (positive.mean - negative.mean) / (positive.variance + negative.variance + f64::EPSILON).sqrt()
}

impl FeatureBlock for MinedMotifs {
    const NAME: &'static str = "mined-motifs";

    fn fit(training: &Rows, _: &Context) -> Result<Self> {
        let mut mined =
            frequent_motifs(training.sequences.iter().zip(training.labels.iter().copied()), LEAST_SUPPORT);
        mined.retain(|mined| mined.motif.len() > 1);
        if mined.is_empty() {
            let message =
                "no motif is in 40% of a class; mining needs labelled sequences, of at least two bases";
            return Err(Error::in_file(&training.source, message));
        }
        mined.sort_by(|a, b| contrast(b).total_cmp(&contrast(a)));
        if mined.len() > 2 * KEPT_PER_CLASS {
            mined.drain(KEPT_PER_CLASS..mined.len() - KEPT_PER_CLASS);
        }
        Ok(Self { motifs: mined.into_iter().map(|mined| mined.motif).collect() })
    }

    fn columns(&self) -> Vec<String> {
        self.motifs.clone()
    }

    fn transform(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        Ok(MotifCounter::new(&self.motifs).count(&rows.sequences))
    }

    fn is_sound(&self) -> bool {
        !self.motifs.is_empty() && self.motifs.iter().all(|motif| (1..=MAX_SPAN).contains(&motif.len()))
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::Job;
    use crate::features::{BlockSettings, References};
    use crate::sequence::random_sequence;

    #[test]
    fn a_motif_planted_in_each_class_is_kept() {
        let (mut random, planted) = (crate::runtime::seeded(1), ["CTNNAG", "GANTNC"]);
        let sequence = |row: usize| {
            let (mut bases, at) = (random_sequence(28, &mut random), random.random_range(0..22));
            let letters =
                planted[row % 2].bytes().enumerate().filter(|&(_, letter)| letter != b'N' && row < 700);
            letters.for_each(|(offset, letter)| bases[at + offset] = letter);
            bases
        };
        let rows = Rows::from_sequences((0..1000).map(sequence).collect());
        let rows = Rows { labels: (0..1000).map(|row| row % 2 == 1).collect(), ..rows };
        let (references, settings, job) =
            (&References::default(), &BlockSettings::default(), &Job::new(None).unwrap());
        let motifs = MinedMotifs::fit(&rows, &Context { references, settings, job }).unwrap().motifs;
        assert_eq!([&motifs[motifs.len() - 1], &motifs[0]], planted);
    }
}
