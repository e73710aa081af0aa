//! How good a classifier is, honestly measured: splits, metrics, and two trivial rules beside it.

mod baselines;
mod comparison;
mod metrics;
mod report;
mod sampling;
mod training_set;

use rayon::prelude::*;
use serde::Serialize;

pub use comparison::{Comparison, Sweep, SweepPoint};
pub use metrics::{Metrics, Spread};
pub use report::{ClassResult, Evaluation, Outcome};
pub use sampling::{Sampling, draw};
pub use training_set::training_set;

use crate::features::{Context, References, Sample};
use crate::genome::{ChromosomeNames, chromosome_key};
use crate::io::Rows;
use crate::model::{Method, Predictor, TrainOptions, TrainingData, assign_folds, fit, groups_of, split_fold};
use crate::runtime::{DEFAULT_SEED, seeded};
use crate::{Error, Job, Result};
use metrics::Call;
use report::Calls;

/// A block split keeps each stretch of this many bases in one fold.
const BLOCK_BASES: u64 = 1_000_000;
/// Folds run side by side up to this many rows; larger ones keep the threads busy alone, in less memory.
const MAX_ROWS_SIDE_BY_SIDE: usize = 40_000;

/// How rows are shared among folds. Equal sequences always stay together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    /// At random, as in the papers.
    #[default]
    Random,
    /// By 1 Mb blocks of the genome, so that test rows lie in regions that training never saw.
    Blocks,
}

/// The design of a cross-validation.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Protocol {
    /// The number of folds.
    pub folds: usize,
    /// How often the whole is repeated, with a fresh sample and fresh folds.
    pub repeats: usize,
    /// Which rows take part.
    #[serde(flatten)]
    pub sampling: Sampling,
    /// How they are split.
    pub split: Split,
    /// The seed of the samples and the folds.
    pub seed: u64,
}

impl Default for Protocol {
    fn default() -> Self {
        Self { folds: 5, repeats: 1, sampling: Sampling::default(), split: Split::Random, seed: DEFAULT_SEED }
    }
}

/// Cross-validates each named candidate on the same folds. Everything is learned inside each fold's
/// training rows, and the verdicts are the models' own, without the screen.
pub fn cross_validate(
    data: &TrainingData,
    candidates: &[(String, TrainOptions)],
    protocol: &Protocol,
    references: &References,
    job: &Job,
) -> Result<Evaluation> {
    if protocol.folds < 2 || protocol.repeats == 0 || candidates.is_empty() {
        return Err(Error::Usage(
            "cross-validation needs a method, at least 2 folds and at least 1 repeat".to_owned(),
        ));
    }
    job.begin(
        "Cross-validating",
        Some(
            (protocol.repeats as u64)
                .saturating_mul((protocol.folds as u64).saturating_mul(candidates.len() as u64)),
        ),
    );
    let names = candidates.iter().map(|(name, _)| name.as_str()).chain(baselines::NAMES);
    let mut calls: Vec<Calls> = names.map(Calls::new).collect();
    let mut random = seeded(protocol.seed);
    let (mut drawn, mut on_loci) = (None, None);
    for _ in 0..protocol.repeats {
        let data = drawn.insert(draw(data, protocol.sampling, &mut random)?);
        let rows = data.rows();
        let methods: Vec<Method> = candidates
            .iter()
            .map(|(_, options)| options.method_for(rows, references))
            .collect::<Result<_>>()?;
        methods.iter().try_for_each(|method| data.check_for(method, references))?;
        on_loci = methods.iter().find_map(|method| data.loci_warning(method));
        let thinned = methods.iter().find_map(|method| data.with_one_locus(method));
        let splits = split(thinned.as_ref().unwrap_or(data), protocol, &mut random)?;
        let (mut whole, mut thin) =
            (Sample::new(rows), thinned.as_ref().map(|data| Sample::new(data.rows())));
        for (method, calls) in methods.iter().zip(&mut calls) {
            let sample = thin.as_mut().filter(|_| method.takes_one_locus()).unwrap_or(&mut whole);
            let folds = job.install(|| test_folds(sample, method, &splits, references, job))?;
            folds.iter().zip(&splits).for_each(|(fold, (_, test))| calls.add_fold(rows, test, fold));
        }
        for (training, test) in &splits {
            let rules = [baselines::starts_with_u(rows, test), baselines::length_only(rows, training, test)];
            calls[methods.len()..]
                .iter_mut()
                .zip(rules)
                .for_each(|(calls, rule)| calls.add_fold(rows, test, &rule));
        }
    }
    let mut evaluation = Evaluation::new(calls, &drawn.expect("at least one repeat"), Some(*protocol));
    evaluation.notes.extend(on_loci);
    Ok(evaluation)
}

/// Scores a finished model on labelled rows, as `predict` would judge them.
pub fn score_model(
    data: &TrainingData,
    name: &str,
    predictor: &Predictor,
    sampling: Sampling,
    seed: u64,
    job: &Job,
) -> Result<Evaluation> {
    let data = draw(data, sampling, &mut seeded(seed))?;
    let (rows, all) = (data.rows(), Vec::from_iter(0..data.rows().len()));
    let verdicts = predictor.predict(rows, job)?;
    let by_model = verdicts.iter().map(|verdict| Call {
        score: verdict.probability,
        is_pirna: verdict.is_pirna(),
        probability: Some(verdict.probability),
    });
    let folds = [
        by_model.collect(),
        baselines::starts_with_u(rows, &all),
        baselines::length_only_cross_validated(rows),
    ];
    let mut calls: Vec<Calls> = [name].into_iter().chain(baselines::NAMES).map(Calls::new).collect();
    calls.iter_mut().zip(folds).for_each(|(calls, fold)| calls.add_fold(rows, &all, &fold));
    Ok(Evaluation::new(calls, &data, None))
}

/// The training rows and the test rows of the first of `protocol`'s folds, before any sampling.
pub fn hold_out(data: &TrainingData, protocol: &Protocol) -> Result<(TrainingData, TrainingData)> {
    let protocol = Protocol { folds: protocol.folds.max(2), ..*protocol };
    let (training, test) = split(data, &protocol, &mut seeded(protocol.seed))?.swap_remove(0);
    Ok((data.derive(data.rows().select(&training), None), data.derive(data.rows().select(&test), None)))
}

type TrainingAndTest = (Vec<usize>, Vec<usize>);

fn split(
    data: &TrainingData,
    protocol: &Protocol,
    random: &mut crate::runtime::Random,
) -> Result<Vec<TrainingAndTest>> {
    let rows = data.rows();
    let too_few = |what: &str| {
        Error::in_file(
            &rows.source,
            format!(
                "too few {what} of each class for {} folds; use fewer --folds or more data",
                protocol.folds
            ),
        )
    };
    if data.class_sizes().into_iter().any(|size| size > 0 && size < protocol.folds) {
        return Err(too_few("rows"));
    } else if protocol.split == Split::Blocks && !rows.has_loci() {
        return Err(Error::in_file(
            &rows.source,
            "--split blocks needs loci (columns chrom, start, end, strand, or --genome)",
        ));
    }
    let block_of = blocks_of(rows);
    let groups = groups_of(rows, |row| block_of(row).filter(|_| protocol.split == Split::Blocks));
    let fold_of_row = assign_folds(&groups, &rows.labels, protocol.folds, random);
    let splits: Vec<TrainingAndTest> =
        (0..protocol.folds).map(|fold| split_fold(&fold_of_row, fold)).collect();
    let can_train = |training: &[usize]| {
        [false, true].iter().all(|class| {
            !rows.labels.contains(class) || training.iter().any(|&row| rows.labels[row] == *class)
        })
    };
    if !splits.iter().all(|(training, test)| !test.is_empty() && can_train(training)) {
        return Err(too_few(if protocol.split == Split::Blocks {
            "1 Mb blocks"
        } else {
            "distinct sequences or groups"
        }));
    }
    Ok(splits)
}

/// The block of a row's first locus. Positives on `chr1` and negatives on `1` share their blocks.
fn blocks_of(rows: &Rows) -> impl Fn(usize) -> Option<u64> {
    let mut keys = ChromosomeNames::default();
    let ids: Vec<u64> =
        rows.chromosomes.iter().map(|name| keys.id(chromosome_key(name).as_bytes()).0.into()).collect();
    move |row| {
        rows.loci[row]
            .first()
            .map(|locus| (ids[locus.chromosome.index()] << 32) | (locus.start / BLOCK_BASES))
    }
}

fn test_folds(
    sample: &mut Sample,
    method: &Method,
    splits: &[TrainingAndTest],
    references: &References,
    job: &Job,
) -> Result<Vec<Vec<Call>>> {
    let context = Context { references, settings: &method.blocks, job };
    sample.share_among_folds(method.feature_sets(), &context)?;
    let test_fold = |(training, test): &TrainingAndTest| {
        let model = fit(&sample.select(training), method, references, job)?;
        let is_calibrated = model.description().is_calibrated();
        let calls = model.scores(&sample.select(test), &context)?.into_iter().map(|score| Call {
            score: score.log_odds,
            is_pirna: score.log_odds >= 0.0,
            probability: is_calibrated.then(|| crate::learn::logistic(score.log_odds)),
        });
        job.advance(1).map(|()| calls.collect())
    };
    let folds: Vec<Result<Vec<Call>>> = if sample.rows.len() <= MAX_ROWS_SIDE_BY_SIDE {
        splits.par_iter().map(test_fold).collect()
    } else {
        splits.iter().map(test_fold).collect()
    };
    folds.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::io::{Input, RowReader, Wanted};
    use crate::sequence::kmer_text;

    #[test]
    fn no_block_is_on_both_sides_of_a_split_however_its_chromosome_is_spelt() {
        let row = |row: u32| {
            let (label, block) = (row % 2, row / 6);
            format!(
                "{},{label},{},{}\n",
                kmer_text(row, 8),
                ["chr1", "1"][label as usize],
                block * 1_000_000 + row
            )
        };
        let table = format!("sequence,label,chrom,start\n{}", String::from_iter((0..120).map(row)));
        let wanted = Wanted { loci: true, labels: true, numbers: false };
        let rows = RowReader::new(Input::new("test", Cursor::new(table)).unwrap(), wanted)
            .unwrap()
            .read_all()
            .unwrap();
        let protocol = Protocol { split: Split::Blocks, ..Protocol::default() };
        let (training, test) = hold_out(&TrainingData::new(rows).unwrap(), &protocol).unwrap();
        let blocks = |data: &TrainingData| {
            Vec::from_iter(data.rows().loci.items().iter().map(|locus| locus.start / BLOCK_BASES))
        };
        assert_eq!(test.class_sizes(), [12, 12]);
        assert!(blocks(&test).iter().all(|block| !blocks(&training).contains(block)));
    }
}
