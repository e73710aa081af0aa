//! Joining the model's probability with a library's evidence.
//!
//! What a piece of evidence is worth depends on the library: in a deep one, nearly any read overlaps
//! another. So the sequences are grouped by their strongest evidence, each group's share of piRNAs is read
//! off its 1U and 10A bias, and that share is the prior to which the model's odds are applied.

use crate::library::bias::Bias;

/// No group is taken to be purer than this, or poorer than its complement.
const MAX_PRIOR: f64 = 0.95;
/// A sequence alone is weak evidence: the model moves the odds by this factor at most.
const MAX_MODEL_ODDS: f64 = 12.0;
/// Without support, the library can lower the model's verdict and never raise it.
const MAX_UNSUPPORTED_PRIOR: f64 = 0.5;
/// A group this small says as much about its own share as the prior does.
const SMALL_GROUP: f64 = 30.0;

/// What a library says of one sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Evidence {
    pub cluster: bool,
    pub unique: bool,
    pub transposon: bool,
    pub partner: bool,
    pub antisense: bool,
}

const GROUPS: usize = 6;
const UNSUPPORTED: usize = GROUPS - 1;

impl Evidence {
    fn group(self) -> usize {
        let strongest_first =
            [self.cluster && self.unique, self.cluster, self.transposon, self.partner, self.antisense];
        strongest_first.iter().position(|&holds| holds).unwrap_or(UNSUPPORTED)
    }
}

/// The joint verdict on one sequence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Joint {
    pub probability: f32,
    /// Whether the library speaks for the sequence.
    pub is_supported: bool,
}

/// The share of piRNAs in each group of a library's sequences.
pub(crate) struct Priors([f64; GROUPS]);

impl Priors {
    /// Estimates the shares from the sequences of piRNA size, each with its weight and evidence.
    pub fn estimate<'a>(sequences: impl Iterator<Item = (&'a [u8], f64, Evidence)>) -> Self {
        let mut groups = [(Bias::default(), 0.0); GROUPS];
        for (bases, weight, evidence) in sequences {
            let (bias, size) = &mut groups[evidence.group()];
            bias.add(bases, weight);
            *size += 1.0;
        }
        // The purest group stands for piRNAs. Its strength is taken two standard errors low, and a group's
        // own two high, so that noise is not read as impurity.
        let strength = |&(bias, size): &(Bias, f64), errors: f64| {
            bias.first_u_or_tenth_a().strength() + errors / size.max(1.0).sqrt()
        };
        let purest = groups.iter().map(|group| strength(group, -2.0)).fold(0.1, f64::max);
        Self(std::array::from_fn(|index| {
            let most = if index == UNSUPPORTED { MAX_UNSUPPORTED_PRIOR } else { MAX_PRIOR };
            let (share, size) =
                ((strength(&groups[index], 2.0) / purest).clamp(1.0 - MAX_PRIOR, most), groups[index].1);
            (share * size + most * SMALL_GROUP) / (size + SMALL_GROUP)
        }))
    }

    /// Applies the odds of a model trained on even classes.
    pub fn join(&self, model_probability: f32, evidence: Evidence) -> Joint {
        let odds = |probability: f64| probability / (1.0 - probability);
        let prior = self.0[evidence.group()].max(self.0[UNSUPPORTED]);
        let joint = odds(prior) * odds(model_probability.into()).clamp(1.0 / MAX_MODEL_ODDS, MAX_MODEL_ODDS);
        Joint {
            probability: (joint / (1.0 + joint)) as f32,
            is_supported: evidence.group() != UNSUPPORTED && prior > 0.5,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::seeded;
    use crate::sequence::random_sequence;

    #[test]
    fn evidence_that_fragments_have_too_supports_nothing() {
        let random = &mut seeded(2);
        let in_cluster = Evidence { cluster: true, ..Evidence::default() };
        let overlapped = Evidence { antisense: true, ..Evidence::default() };
        let pirnas: Vec<_> =
            (0..2000).map(|_| ([b"T", &random_sequence(25, random)[..]].concat(), in_cluster)).collect();
        let fragments: Vec<_> = (0..2000).map(|_| (random_sequence(26, random), overlapped)).collect();
        let priors = Priors::estimate(
            pirnas.iter().chain(&fragments).map(|(bases, evidence)| (&bases[..], 1.0, *evidence)),
        );
        let [pirna, fragment] = [in_cluster, overlapped].map(|evidence| priors.join(0.3, evidence));
        assert!(pirna.is_supported && pirna.probability > 0.5);
        assert!(!fragment.is_supported && fragment.probability < 0.5);
    }
}
