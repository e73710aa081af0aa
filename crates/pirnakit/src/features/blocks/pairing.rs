//! Piano (Wang et al. 2014): how a sequence pairs with a transposon, in windows of three bases.
//!
//! A column such as `C(.(` is the share of windows with that middle base whose first and last bases pair.

use serde::{Deserialize, Serialize};

use crate::features::prepared::Prepared;
use crate::features::{Context, FeatureBlock, Matrix, Needs};
use crate::genome::Strand;
use crate::io::Rows;
use crate::search::{ConsensusIndex, MAX_MISMATCHES};
use crate::sequence::{AMBIGUOUS, BASES, base_code};
use crate::{Error, Result};

const TRIPLETS: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub struct Pairing {
    #[serde(skip)]
    index: Prepared<ConsensusIndex>,
}

/// Whether `base` pairs with the complement of `matched`, as Watson and Crick or as G·U.
fn pairs(base: u8, matched: u8) -> bool {
    base == matched || matches!((base, matched), (b'G', b'A') | (b'T', b'C'))
}

fn count_triplets(sequence: &[u8], matched: &[u8], shares: &mut [f32]) {
    let each = 1.0 / (sequence.len() - 2) as f32;
    for (bases, matched) in sequence.windows(3).zip(matched.windows(3)) {
        let pattern = (0..3).fold(0, |pattern, at| 2 * pattern + usize::from(!pairs(bases[at], matched[at])));
        let middle = base_code(bases[1]);
        if middle != AMBIGUOUS {
            shares[8 * usize::from(middle) + pattern] += each;
        }
    }
}

impl FeatureBlock for Pairing {
    const NAME: &'static str = "pairing";
    const NEEDS: Needs = Needs::TRANSPOSONS;
    // Scaled to one variance, the rare patterns around mismatches would drown the rest.
    const STANDARDISED: bool = false;
    const LEARNS: bool = false;
    const COSTLY: bool = true;

    fn fit(_: &Rows, _: &Context) -> Result<Self> {
        Ok(Self::default())
    }

    fn columns(&self) -> Vec<String> {
        let triplet = |column: usize| {
            let marks = [4, 2, 1].map(|bit| if column & bit == 0 { '(' } else { '.' });
            [char::from(BASES[column / 8])].into_iter().chain(marks).collect()
        };
        (0..TRIPLETS).map(triplet).chain(["no_transposon", "antisense"].map(String::from)).collect()
    }

    fn transform(&self, rows: &Rows, context: &Context) -> Result<Matrix> {
        let transposons = context.references.transposons.as_ref();
        let transposons =
            transposons.ok_or_else(|| Error::Usage("these features need --transposons FASTA".to_owned()))?;
        let (index, mut matches) = (self.index.get(transposons, ConsensusIndex::new)?, Vec::new());
        Ok(Matrix::from_rows(TRIPLETS + 2, rows.sequences.iter(), |sequence, features| {
            index.best_matches(sequence, MAX_MISMATCHES, &mut matches);
            // Only an antisense piRNA can pair with the transposon's own transcript.
            match matches.iter().find(|found| found.locus.strand == Strand::Minus).or(matches.first()) {
                Some(found) => {
                    count_triplets(sequence, &transposons.fetch(&found.locus).unwrap_or_default(), features);
                    features[TRIPLETS + 1] = f32::from(found.locus.strand == Strand::Minus);
                }
                None => features[TRIPLETS] = 1.0,
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use crate::features::prepared::tests::filled_features;

    #[test]
    fn mismatches_are_unpaired_unless_they_wobble() {
        let table =
            "sequence\nAAAAAAAACAAAAAAAAA\nAAAAAAAAGAAAAAAAAA\nTTTTTTTTTTTTTTTTTT\nACACACACACAAAAAAAA";
        let rows = filled_features("pairing", table, &[b'A'; 40]).unwrap();
        let in_windows = |row: &Vec<(String, f32)>| {
            row.iter().map(|(name, share)| format!("{name} {}", share * 16.0)).collect::<Vec<_>>().join(", ")
        };
        assert_eq!(
            rows.iter().map(in_windows).collect::<Vec<_>>(),
            [
                "A((( 13, A((. 1, A.(( 1, C(.( 1",
                "A((( 15, G((( 1",
                "T((( 16, antisense 16",
                "no_transposon 16"
            ]
        );
    }
}
