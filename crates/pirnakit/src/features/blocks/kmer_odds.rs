//! The k-mer spectra, each folded into one number: the mean log-odds of a sequence's k-mers between
//! the training classes. A kernel over the 65,536 8-mers themselves would cost a thousand times more.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::memory::distinct_labelled;
use crate::features::{Context, FeatureBlock, Matrix};
use crate::io::Rows;
use crate::sequence::{AMBIGUOUS, base_code, kmer_codes};

const LENGTHS: [usize; 5] = [3, 4, 5, 6, 8];
/// Added to both counts of a k-mer, which pulls the odds of a rare one towards even.
const PSEUDOCOUNT: f32 = 8.0;
/// Log-odds are stored as whole multiples of its inverse.
const STEPS_PER_UNIT: f32 = 256.0;

/// How many distinct training sequences of each class hold each k-mer of one length.
#[derive(Default)]
struct Counts {
    by_kmer: Vec<[u32; 2]>,
    /// Brings both classes to the same total.
    balance: [f32; 2],
}

impl Counts {
    fn new(k: usize, sequences: &[(&[u8], bool)]) -> Self {
        let (mut by_kmer, mut last_row) = (vec![[0; 2]; 1 << (2 * k)], vec![usize::MAX; 1 << (2 * k)]);
        for (row, &(sequence, label)) in sequences.iter().enumerate() {
            for code in kmer_codes(sequence, k).map(|code| code as usize) {
                by_kmer[code][usize::from(label)] +=
                    u32::from(std::mem::replace(&mut last_row[code], row) != row);
            }
        }
        let totals = [0, 1]
            .map(|class| by_kmer.iter().map(|counts| u64::from(counts[class])).sum::<u64>().max(1) as f32);
        Self { by_kmer, balance: totals.map(|total| totals[0].midpoint(totals[1]) / total) }
    }

    /// The odds of a k-mer, without one sequence of the class `own`.
    fn odds(&self, code: usize, own: Option<bool>) -> f32 {
        let count = |class: bool| {
            let others = self.by_kmer[code][usize::from(class)].saturating_sub(u32::from(own == Some(class)));
            others as f32 * self.balance[usize::from(class)] + PSEUDOCOUNT
        };
        count(true) / count(false)
    }
}

#[derive(Serialize, Deserialize)]
pub struct KmerOdds {
    log_odds: [Vec<i16>; LENGTHS.len()],
    #[serde(skip)]
    counts: [Counts; LENGTHS.len()],
}

/// For each of the lengths, the mean over a sequence's k-mers of `value(index of the length, code)`.
/// One pass serves all lengths, since each k-mer is the end of the longest one.
#[inline]
fn write_means(sequence: &[u8], features: &mut [f32], value: impl Fn(usize, usize) -> f32) {
    let (mut sums, mut counts) = ([0.0; LENGTHS.len()], [0_u32; LENGTHS.len()]);
    let (mut recent, mut run) = (0_u32, 0);
    for base in sequence.iter().map(|&base| base_code(base)) {
        (recent, run) = (recent << 2 | u32::from(base & 3), if base == AMBIGUOUS { 0 } else { run + 1 });
        for (at, k) in LENGTHS.into_iter().enumerate() {
            if run >= k {
                sums[at] += value(at, recent as usize % (1 << (2 * k)));
                counts[at] += 1;
            }
        }
    }
    for ((feature, sum), count) in features.iter_mut().zip(sums).zip(counts) {
        *feature = sum / count.max(1) as f32;
    }
}

impl FeatureBlock for KmerOdds {
    const NAME: &'static str = "kmer-odds";

    fn fit(training: &Rows, _: &Context) -> Result<Self> {
        let sequences = distinct_labelled(training, Self::NAME)?;
        let counts = LENGTHS.map(|k| Counts::new(k, &sequences));
        let stored = |counts: &Counts| {
            (0..counts.by_kmer.len())
                .map(|code| (counts.odds(code, None).ln() * STEPS_PER_UNIT).round() as i16)
                .collect()
        };
        Ok(Self { log_odds: counts.each_ref().map(stored), counts })
    }

    fn columns(&self) -> Vec<String> {
        LENGTHS.map(|k| format!("log_odds_{k}mers")).into()
    }

    fn transform(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        Ok(Matrix::from_rows(LENGTHS.len(), rows.sequences.iter(), |sequence, features| {
            write_means(sequence, features, |at, code| f32::from(self.log_odds[at][code]));
            features.iter_mut().for_each(|feature| *feature /= STEPS_PER_UNIT);
        }))
    }

    fn transform_training(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        Ok(Matrix::from_rows(
            LENGTHS.len(),
            rows.sequences.iter().zip(&rows.labels),
            |(sequence, &label), features| {
                write_means(sequence, features, |at, code| self.counts[at].odds(code, Some(label)).ln());
            },
        ))
    }

    fn is_sound(&self) -> bool {
        self.log_odds.iter().zip(LENGTHS).all(|(table, k)| table.len() == 1 << (2 * k))
    }
}
