//! Learning a model of a species' piRNAs from its own library.
//!
//! Unique reads of clusters are piRNAs, and pieces of structural RNAs and degraded loci are not; all other
//! reads stay unlabelled. A quarter of the clusters and of the fragments' genes are held out to judge the model.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use rand::Rng;
use rand::distr::{Distribution, weighted::WeightedIndex};
use rand::seq::IndexedRandom;

use super::screened::Exclusion;
use super::{Findings, LearnedModel};
use crate::cluster::{Measured, Rule};
use crate::evaluate::{Sampling, draw, score_model};
use crate::features::References;
use crate::genome::{ChromosomeId, Locus, Reference, Strand};
use crate::io::Rows;
use crate::library::signature::rounded;
use crate::model::{Model, PredictOptions, Predictor, Provenance, TrainOptions, TrainingData, train};
use crate::runtime::{Random, seeded};
use crate::sequence::{Sequences, is_unambiguous};
use crate::{Error, Job, Result};

const HELD_OUT_EVERY: usize = 4;
/// The rows of each class that are learned from, and judged on, at most and at least.
const MOST_ROWS: usize = 5000;
const LEAST_ROWS: usize = 30;

/// Sequences from groups that training and testing never share.
struct Split {
    training: Sequences,
    held_out: Sequences,
    held_out_groups: usize,
}

impl Split {
    /// Holds out the second largest of `groups` and every fourth after it, so that both parts get large and small ones.
    fn new(mut groups: Vec<Vec<u32>>, sequences: &Sequences, random: &mut Random) -> Self {
        groups.sort_by_key(|rows| Reverse(rows.len()));
        let part = |is_held_out: bool| {
            groups.iter().enumerate().filter(move |(rank, _)| (rank % HELD_OUT_EVERY == 1) == is_held_out)
        };
        let [training, held_out] = [false, true].map(|is_held_out| {
            let all = part(is_held_out).flat_map(|(_, rows)| rows).map(|&row| &sequences[row as usize]);
            let all: Vec<&[u8]> = all.filter(|bases| is_unambiguous(bases)).collect();
            all.choose_multiple(random, MOST_ROWS).collect()
        });
        Self { training, held_out, held_out_groups: part(true).count() }
    }
}

/// Trains a model, and judges it beside `run_model`, the predictor of the run itself.
pub(super) fn learn(
    findings: &Findings,
    genome: Option<&Reference>,
    run_model: &Predictor,
    seed: u64,
    job: &Job,
) -> Result<(Model, LearnedModel)> {
    let (random, sequences) = (&mut seeded(seed), &findings.pool.sequences);
    let unique_rows = |measured: &Measured| -> Vec<u32> {
        measured
            .rows
            .iter()
            .copied()
            .filter(|&row| findings.hits.is_some_and(|hits| hits.count(row as usize) == 1))
            .collect()
    };
    let pirnas = Split::new(findings.calls.clusters.iter().map(unique_rows).collect(), sequences, random);
    let degraded = findings
        .calls
        .rejected
        .iter()
        .filter(|measured| measured.failed == Some(Rule::Bias))
        .map(unique_rows);
    let mut fragments =
        Split::new(degraded.chain(structural_fragments(findings)).collect(), sequences, random);
    let real_fragments = fragments.training.len();
    if let Some(genome) = genome {
        // Real fragments come from a few genes, whose words a model would learn by heart.
        genome_pieces(genome, &pirnas.training, random).for_each(|piece| fragments.training.push(&piece));
    }
    if [&pirnas.training, &pirnas.held_out, &fragments.training, &fragments.held_out]
        .iter()
        .any(|part| part.len() < LEAST_ROWS)
    {
        return Err(Error::Data(format!(
            "the results are written, but no model was learned: that takes two clusters, and {LEAST_ROWS} piRNAs and fragments each \
             to learn from and to judge on; clusters: {}, fragments: {}",
            findings.calls.clusters.len(),
            real_fragments + fragments.held_out.len(),
        )));
    }
    let even = Sampling { match_length: true, ..Sampling::default() };
    let training = draw(&labelled(pirnas.training, fragments.training)?, even, random)?;
    let model = train(
        &training,
        &TrainOptions { seed: Some(seed), ..TrainOptions::default() },
        &References::default(),
        job,
    )?;

    let held_out = labelled(pirnas.held_out, fragments.held_out)?;
    let model = Arc::new(model);
    let own = score_model(&held_out, "", &Predictor::new(model.clone(), raw())?, even, seed, job)?;
    let model = Arc::into_inner(model).expect("the predictor that shared it is gone");
    let [negatives, positives] = training.class_sizes();
    let learned = LearnedModel {
        pirnas: positives,
        fragments: negatives,
        held_out_clusters: pirnas.held_out_groups,
        auc: rounded(own.metrics.mean.auc, 3),
        auc_of_run_model: rounded(
            score_model(&held_out, "", run_model, even, seed, job)?.metrics.mean.auc,
            3,
        ),
        auc_of_first_u: rounded(own.starts_with_u().metrics.mean.auc, 3),
    };
    let provenance = Provenance {
        purpose: "piRNAs of the species whose reads it was learned from".to_owned(),
        trained_on:
            "unique reads of clusters against fragments of the same lengths, model-labelled by pirnakit run"
                .to_owned(),
        held_out: vec![learned.to_string()],
        ..Provenance::default()
    };
    Ok((model.with_provenance(provenance), learned))
}

/// The model's own odds on even classes, without the screen.
pub(super) fn raw() -> PredictOptions {
    PredictOptions { raw: true, prior: Some(0.5), ..PredictOptions::default() }
}

fn labelled(pirnas: Sequences, fragments: Sequences) -> Result<TrainingData> {
    let mut rows = Rows::from_sequences(pirnas).labelled(true);
    rows.append(Rows::from_sequences(fragments).labelled(false));
    TrainingData::new(rows)
}

/// The rows of piRNA size that are pieces of structural RNAs, by gene.
fn structural_fragments(findings: &Findings) -> impl Iterator<Item = Vec<u32>> {
    let mut genes: BTreeMap<_, Vec<u32>> = BTreeMap::new();
    for (exclusion, row) in findings.screened.exclusions.iter().zip(0..) {
        if let Some(Exclusion::Screen(finding)) = exclusion
            && super::screened::LONG_RNAS.contains(&finding.class)
            && findings.sizes.contains(&findings.pool.sequences[row as usize].len())
        {
            genes.entry(*finding).or_default().push(row);
        }
    }
    genes.into_values()
}

/// A random piece of the genome for each of `pirnas`, of its length: what any decaying transcript would give.
fn genome_pieces(
    genome: &Reference,
    pirnas: &Sequences,
    random: &mut Random,
) -> impl Iterator<Item = Vec<u8>> {
    let chromosomes = WeightedIndex::new(genome.lengths()).ok();
    pirnas.iter().filter_map(move |pirna| {
        let chromosome = ChromosomeId(chromosomes.as_ref()?.sample(random) as u32);
        let start = random.random_range(0..genome.length(chromosome));
        let locus = Locus { chromosome, start, end: start + pirna.len() as u64, strand: Strand::Plus };
        genome.fetch(&locus).filter(|piece| is_unambiguous(piece))
    })
}

impl std::fmt::Display for LearnedModel {
    fn fmt(&self, text: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { auc, auc_of_run_model, auc_of_first_u, held_out_clusters, .. } = self;
        write!(
            text,
            "AUC {auc:.3} on held-out clusters ({held_out_clusters}) against held-out fragments; \
             the run's own model has {auc_of_run_model:.3}, and \"starts with U\" {auc_of_first_u:.3}"
        )
    }
}
