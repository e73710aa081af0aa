//! Zhang, Wang and Kang 2011: the frequencies of all 1,364 k-mers of one to five bases.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::{Context, FeatureBlock, Matrix};
use crate::io::Rows;
use crate::sequence::{kmer_codes, kmer_text};

const LONGEST: usize = 5;

#[derive(Serialize, Deserialize)]
pub struct Kmers;

/// The number of k-mers shorter than `k`: 4 + 16 + …
const fn shorter_than(k: usize) -> usize {
    ((1 << (2 * k)) - 4) / 3
}

impl FeatureBlock for Kmers {
    const NAME: &'static str = "kmers";
    const STANDARDISED: bool = false;
    const LEARNS: bool = false;

    fn fit(_: &Rows, _: &Context) -> Result<Self> {
        Ok(Self)
    }

    fn columns(&self) -> Vec<String> {
        (1..=LONGEST).flat_map(|k| (0..1 << (2 * k)).map(move |code| kmer_text(code, k))).collect()
    }

    fn transform(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        Ok(Matrix::from_rows(shorter_than(LONGEST + 1), rows.sequences.iter(), |sequence, features| {
            for k in 1..=LONGEST.min(sequence.len()) {
                let each = 1.0 / (sequence.len() + 1 - k) as f32;
                kmer_codes(sequence, k).for_each(|code| features[shorter_than(k) + code as usize] += each);
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use crate::features::prepared::tests::filled_features;

    #[test]
    fn each_kmer_is_a_share_of_the_windows_of_its_length() {
        let rows = filled_features("kmers", "sequence\nUUUUU\nAANC", b"").unwrap();
        let named = |features: &[(&str, f32)]| {
            Vec::from_iter(features.iter().map(|&(name, value)| (name.to_owned(), value)))
        };
        assert_eq!(rows[0], named(&[("T", 1.0), ("TT", 1.0), ("TTT", 1.0), ("TTTT", 1.0), ("TTTTT", 1.0)]));
        assert_eq!(rows[1], named(&[("A", 0.5), ("C", 0.25), ("AA", 1.0 / 3.0)]));
    }
}
