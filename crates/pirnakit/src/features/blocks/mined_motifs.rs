//! Pibomd (Liu et al. 2014): the counts of gapped motifs that are frequent in either class of the training rows.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::features::gapped::{MAX_SPAN, MotifCounter};
use crate::features::mining::{Mined, frequent_motifs};
use crate::features::{Context, FeatureBlock, Matrix, column_moments};
use crate::io::Rows;
use crate::{Error, Result};

/// A motif is frequent if this share of a class holds it.
const LEAST_SUPPORT: f64 = 0.4;
/// Hundreds are frequent, but they overlap so much that this many, well chosen, classify as well as all.
const KEPT: usize = 32;
/// The choice is made among the motifs that differ most between the classes, on so many rows of each.
const CANDIDATES: usize = 512;
const ROWS_PER_CLASS: usize = 10_000;
/// A motif whose counts the chosen ones explain to within this share of its variance adds only noise.
const RIDGE: f64 = 1e-3;

#[derive(Serialize, Deserialize)]
pub struct MinedMotifs {
    motifs: Vec<String>,
}

/// How many standard deviations apart the motif's counts are in the two classes.
fn contrast(Mined { classes: [negative, positive], .. }: &Mined) -> f64 {
    (positive.mean - negative.mean).abs() / (positive.variance + negative.variance + f64::EPSILON).sqrt()
}

/// Up to `count` columns, each the one that most lowers the squared error of a linear fit to `labels`.
fn select_forward(matrix: &Matrix, labels: &[bool], count: usize) -> Vec<usize> {
    let moments = column_moments(matrix);
    let centred = DMatrix::from_fn(matrix.height(), matrix.width(), |row, column| {
        f64::from(matrix.row(row)[column]) - moments[column].0
    });
    // Each column's product with the labels and with itself, less what the chosen columns explain.
    let mut with_labels = centred.tr_mul(&DVector::from_fn(labels.len(), |row, _| f64::from(labels[row])));
    let squares = DVector::from_fn(matrix.width(), |column, _| moments[column].1 * labels.len() as f64);
    let (mut unexplained, mut chosen) = (squares.clone(), Vec::<(usize, DVector<f64>)>::new());
    while chosen.len() < count {
        let gain =
            |&column: &usize| with_labels[column].powi(2) / (unexplained[column] + RIDGE * squares[column]);
        let open = (0..matrix.width()).filter(|&column| unexplained[column] > RIDGE * squares[column]);
        let Some(best) = open.min_by(|a, b| gain(b).total_cmp(&gain(a))) else { break };
        let mut products = centred.tr_mul(&centred.column(best));
        chosen.iter().for_each(|(_, earlier)| products.axpy(-earlier[best], earlier, 1.0));
        products /= unexplained[best].sqrt();
        with_labels.axpy(-with_labels[best] / products[best], &products, 1.0);
        unexplained -= products.component_mul(&products);
        chosen.push((best, products));
    }
    chosen.into_iter().map(|(column, _)| column).collect()
}

/// Rows spread evenly through each class.
fn sample_of(labels: &[bool]) -> Vec<usize> {
    let of_class = |class: bool| {
        let rows = (0..labels.len()).filter(move |&row| labels[row] == class);
        rows.clone().step_by(rows.count().div_ceil(ROWS_PER_CLASS).max(1))
    };
    of_class(false).chain(of_class(true)).collect()
}

impl FeatureBlock for MinedMotifs {
    const NAME: &'static str = "mined-motifs";

    fn fit(training: &Rows, _: &Context) -> Result<Self> {
        let mut mined =
            frequent_motifs(training.sequences.iter().zip(training.labels.iter().copied()), LEAST_SUPPORT);
        mined.retain(|mined| mined.motif.len() > 1);
        mined.sort_by(|a, b| contrast(b).total_cmp(&contrast(a)));
        let candidates: Vec<String> = mined.into_iter().take(CANDIDATES).map(|mined| mined.motif).collect();
        let sample = training.select(&sample_of(&training.labels));
        let counts =
            (!candidates.is_empty()).then(|| MotifCounter::new(&candidates).count(&sample.sequences));
        let kept = counts.map_or(Vec::new(), |counts| select_forward(&counts, &sample.labels, KEPT));
        if kept.is_empty() {
            let message = "found no motif to learn from; mining needs labelled sequences that share some";
            return Err(Error::in_file(&training.source, message));
        }
        Ok(Self { motifs: kept.into_iter().map(|column| candidates[column].clone()).collect() })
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
        assert!(planted.iter().all(|motif| motifs[..2].contains(&motif.to_string())), "{motifs:?}");
    }
}
