//! Km of piRPred: U at the first position, and the frequencies of 32 k-mers.

use serde::{Deserialize, Serialize};

use crate::features::{Context, FeatureBlock, Matrix};
use crate::io::Rows;
use crate::runtime::simd::{bits_where, set_bits};
use crate::sequence::{is_unambiguous, kmer_codes, kmer_runs, kmer_text, normalise};
use crate::{Error, Result};

const CHOSEN: usize = 32;
const CHOSEN_LENGTHS: [usize; 2] = [4, 5];
const LONGEST: usize = 8;
/// Added to each frequency, in units of the mean frequency of a k-mer of that length. Without it the
/// rarest k-mers win, and those say nothing about most sequences.
const RARITY_GUARD: f64 = 3.0;

#[derive(Serialize, Deserialize)]
pub struct Km {
    /// Each k-mer's length and code.
    kmers: Vec<(usize, u32)>,
}

/// The 4- and 5-mers with the largest |f₊ − f₋| / (f₊ + f₋).
fn most_distinctive(training: &Rows) -> Vec<(usize, u32)> {
    let mut contrasts = Vec::new();
    for k in CHOSEN_LENGTHS {
        let mut counts = [vec![0.0; 1 << (2 * k)], vec![0.0; 1 << (2 * k)]];
        for (sequence, &label) in training.sequences.iter().zip(&training.labels) {
            kmer_codes(sequence, k).for_each(|code| counts[usize::from(label)][code as usize] += 1.0);
        }
        let [negative, positive] = counts.map(|counts| {
            let mean = counts.iter().sum::<f64>().max(1.0) / counts.len() as f64;
            counts.into_iter().map(move |count| count / mean + RARITY_GUARD)
        });
        contrasts.extend(
            (0..).zip(positive.zip(negative)).map(|(code, (p, n))| ((p - n).abs() / (p + n), (k, code))),
        );
    }
    contrasts.sort_by(|a, b| b.0.total_cmp(&a.0));
    contrasts.into_iter().take(CHOSEN).map(|(_, kmer)| kmer).collect()
}

fn parse_kmer(text: &String) -> Result<(usize, u32)> {
    let mut kmer = Vec::new();
    let is_valid = normalise(text.as_bytes(), &mut kmer).is_ok()
        && is_unambiguous(&kmer)
        && (1..=LONGEST).contains(&kmer.len());
    let code = is_valid.then(|| kmer_codes(&kmer, kmer.len()).next()).flatten();
    code.map(|code| (kmer.len(), code))
        .ok_or_else(|| Error::Usage(format!("'{text}' is not a k-mer of 1 to {LONGEST} bases")))
}

impl FeatureBlock for Km {
    const NAME: &'static str = "km";
    const STANDARDISED: bool = false;
    const SPARSE: bool = true;

    fn fit(training: &Rows, context: &Context) -> Result<Self> {
        let mut kmers: Vec<_> = context.settings.kmers.iter().map(parse_kmer).collect::<Result<_>>()?;
        if kmers.is_empty() && !(training.labels.contains(&true) && training.labels.contains(&false)) {
            return Err(Error::Data(
                "Km chooses its k-mers from labelled rows of both classes; give those, or --kmers".to_owned(),
            ));
        } else if kmers.is_empty() {
            kmers = most_distinctive(training);
        }
        kmers.sort_unstable();
        kmers.dedup();
        Ok(Self { kmers })
    }

    fn columns(&self) -> Vec<String> {
        ["first_U".to_owned()]
            .into_iter()
            .chain(self.kmers.iter().map(|&(k, code)| kmer_text(code, k)))
            .collect()
    }

    fn transform(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        // For each length, the column of each code; 0 for a k-mer that is not counted.
        let mut tables: Vec<(usize, Vec<u32>)> = Vec::new();
        for (column, &(k, code)) in (1..).zip(&self.kmers) {
            if tables.last().is_none_or(|(last, _)| *last != k) {
                tables.push((k, vec![0; 1 << (2 * k)]));
            }
            tables.last_mut().expect("just pushed").1[code as usize] = column;
        }
        Ok(Matrix::from_rows(1 + self.kmers.len(), rows.sequences.iter(), |sequence, features| {
            features[0] = f32::from(sequence.first() == Some(&b'T'));
            for (k, columns) in &tables {
                let each = 1.0 / (sequence.len() + 1).saturating_sub(*k) as f32;
                // Noting the few counted k-mers as bits spares a branch that no processor can predict.
                for run in kmer_runs(sequence, *k) {
                    let counted = bits_where(run.codes().map(|code| columns[code as usize] > 0));
                    set_bits(counted)
                        .for_each(|at| features[columns[run.code(at) as usize] as usize] += each);
                }
            }
        }))
    }

    fn is_sound(&self) -> bool {
        self.kmers.is_sorted()
            && self.kmers.iter().all(|&(k, code)| (1..=LONGEST).contains(&k) && code < 1 << (2 * k))
    }
}
