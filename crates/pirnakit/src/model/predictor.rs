//! From a model's scores to verdicts: the checks before it, and the prior and threshold after it.

use std::path::PathBuf;
use std::sync::Arc;

use rand::distr::{Distribution, weighted::WeightedIndex};
use rayon::prelude::*;

use super::requirements::{check_genome, check_loci, check_references};
use super::stage::Score;
use super::{BUILT_IN_NAMES, Model, Reason, Tally, Verdict};
use crate::features::{Context, Needs, References, Sample, check_bases_at_loci};
use crate::io::{Rows, Wanted};
use crate::learn::logistic;
use crate::runtime::seeded;
use crate::search::Screen;
use crate::sequence::{Distinct, is_unambiguous, random_sequence};
use crate::{Error, Job, Result};

/// A rejected sequence still gets its score, unless it is this long: folding it could take minutes.
const LONGEST_SCORED_IF_REJECTED: usize = 200;
const ROWS_WORTH_A_THREAD: usize = 1024;
/// Enough random sequences to know their call rate to about two points.
const DECOYS: usize = 512;

/// How scores become verdicts.
#[derive(Clone, Default)]
pub struct PredictOptions {
    /// Give the model's own verdict, without the checks of length, ambiguous bases and the screen.
    pub raw: bool,
    /// The share of piRNAs expected among the sequences; if `None`, the share in training.
    pub prior: Option<f64>,
    /// The least probability that is called a piRNA; if `None`, one half.
    pub threshold: Option<f64>,
    /// FASTA files of structural RNAs to screen against, beside the built-in ones.
    pub ncrna: Vec<PathBuf>,
    /// The genome and transposons, for blocks that need them. The assembly is always the model's.
    pub references: References,
}

/// A model, ready to give verdicts.
///
/// ```
/// use pirnakit::{Job, io::Rows, model::{Model, PredictOptions, Predictor}};
///
/// let predictor = Predictor::new(Model::built_in("animal")?, PredictOptions::default())?;
/// let rows = Rows::from_text(["GCAUUGGUGGUUCAGUGGUAGAAUUCUCGC"])?;
/// let verdicts = predictor.predict(&rows, &Job::new(None)?)?;
/// assert_eq!(verdicts[0].reason.to_string(), "tRNA fragment (tRNA-Gly)");
/// # Ok::<(), pirnakit::Error>(())
/// ```
pub struct Predictor {
    model: Arc<Model>,
    references: References,
    /// `None` for raw verdicts.
    screen: Option<Screen>,
    /// What the user's prior adds to the log-odds.
    shift: f64,
    threshold: f64,
}

impl Predictor {
    /// Checks `options` against `model`.
    pub fn new(model: Arc<Model>, options: PredictOptions) -> Result<Self> {
        let (prior, threshold) =
            (options.prior.unwrap_or(model.description.prior), options.threshold.unwrap_or(0.5));
        if !(prior > 0.0 && prior < 1.0) {
            return Err(Error::Usage(format!("--prior must lie between 0 and 1, not {prior}")));
        } else if !(0.0..=1.0).contains(&threshold) {
            return Err(Error::Usage(format!("--threshold must be a number from 0 to 1, not {threshold}")));
        }
        let log_odds = |probability: f64| (probability / (1.0 - probability)).ln();
        if let (Some(given), Some(own)) = (&options.references.assembly, &model.assembly)
            && given.name() != own.name()
        {
            return Err(Error::Data(format!(
                "the model's coordinates are of {}, not {}; choose another model",
                own.name(),
                given.name()
            )));
        }
        if let (Some(genome), Some(assembly)) = (&options.references.genome, &model.assembly) {
            check_genome(genome, assembly)?;
        }
        let references = References { assembly: model.assembly.clone(), ..options.references };
        check_references(model.needs(), &references)?;
        let screen = (!options.raw).then(|| Screen::with_files(&options.ncrna)).transpose()?;
        Ok(Self {
            shift: log_odds(prior) - log_odds(model.description.prior),
            model,
            references,
            screen,
            threshold,
        })
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The columns of an input that the model uses.
    pub fn wanted(&self) -> Wanted {
        let needs = self.model.needs();
        Wanted { loci: needs.include(Needs::LOCI), numbers: needs.include(Needs::NUMBERS), labels: false }
    }

    /// The verdict on each of `rows`. It does not depend on the other rows.
    pub fn predict(&self, rows: &Rows, job: &Job) -> Result<Vec<Verdict<'_>>> {
        let Wanted { loci, numbers, .. } = self.wanted();
        let distinct = (!loci && !numbers).then(|| Distinct::new(rows.len(), |row| &rows.sequences[row]));
        let Some(distinct) = distinct.filter(Distinct::has_copies) else { return self.judge(rows, job) };
        let verdicts = self.judge(&rows.select(&distinct.firsts), job)?;
        Ok(distinct.spread(|place| verdicts[place]).collect())
    }

    fn judge(&self, rows: &Rows, job: &Job) -> Result<Vec<Verdict<'_>>> {
        let needs_loci = self.wanted().loci;
        if needs_loci {
            self.check_located(rows)?;
        }
        let lacks_locus = |row: usize| needs_loci && rows.loci[row].is_empty();
        let judges_bare_sequences = self.model.judges_bare_sequences();
        let rejection = |row: usize| {
            self.rejection(&rows.sequences[row])
                .or((lacks_locus(row) && !judges_bare_sequences).then_some(Reason::NoLocus))
        };
        let rejections: Vec<Option<Reason>> = job.install(|| {
            (0..rows.len()).into_par_iter().with_min_len(ROWS_WORTH_A_THREAD).map(rejection).collect()
        });
        let is_scored = |row: &usize| {
            rejections[*row].is_none() || rows.sequences[*row].len() <= LONGEST_SCORED_IF_REJECTED
        };
        let scored: Vec<usize> = (0..rows.len()).filter(is_scored).collect();
        let some_rows = (scored.len() < rows.len()).then(|| rows.select(&scored));
        let scored_rows = some_rows.as_ref().unwrap_or(rows);
        if let Some(genome) =
            self.references.genome.as_ref().filter(|_| self.model.needs().include(Needs::GENOME))
        {
            check_bases_at_loci(scored_rows, genome)?;
        }
        let mut scores = self.scores(scored_rows, job)?.into_iter();

        let is_located_only = self.model.description.method.feature_sets().all(|set| set.is_location_only());
        let verdict = |row: usize| {
            let unscored = Score { decision: f64::NAN, log_odds: f64::NAN };
            let score = is_scored(&row).then(|| scores.next()).flatten().unwrap_or(unscored);
            let probability =
                if rejections[row].is_some() { 0.0 } else { logistic(score.log_odds + self.shift) };
            let reason = match rejections[row] {
                Some(reason) => reason,
                None if probability < self.threshold || probability.is_nan() => Reason::BelowThreshold,
                None if !needs_loci || lacks_locus(row) => Reason::SequenceOnly,
                None if is_located_only => Reason::LocationOnly,
                None => Reason::SequenceAndLocation,
            };
            Verdict { probability, score: score.decision, reason }
        };
        Ok((0..rows.len()).map(verdict).collect())
    }

    /// A sentence on how many of the calls random sequences would have earned.
    pub fn calls_by_chance_in_words(&self, tally: &Tally, seed: u64, job: &Job) -> Result<String> {
        let by_chance = self.calls_by_chance(tally, seed, job)?;
        let about = |calls: f64| format!("{calls:.*}", usize::from(calls < 10.0));
        Ok(if self.wanted().loci {
            // Inside a cluster nearly any sequence is called, which says nothing against the real ones.
            let calls = about(by_chance.min(tally.called as f64));
            format!(
                "About {calls} of these calls rest on place alone: random sequences at the same loci would earn them too"
            )
        } else {
            format!(
                "Random sequences in place of the {} judged would earn about {} calls",
                tally.judged(),
                about(by_chance)
            )
        })
    }

    /// How many calls random sequences would earn in place of the judged ones, at their lengths and loci.
    pub fn calls_by_chance(&self, tally: &Tally, seed: u64, job: &Job) -> Result<f64> {
        let Ok(length_index) = WeightedIndex::new(tally.judged_lengths.values()) else { return Ok(0.0) };
        let lengths: Vec<usize> = tally.judged_lengths.keys().copied().collect();
        let mut decoys = tally
            .examples
            .select(&Vec::from_iter((0..DECOYS).map(|decoy| decoy * tally.examples.len() / DECOYS)));
        let mut random = seeded(seed);
        let decoy = |_| {
            random_sequence(
                lengths[length_index.sample(&mut random)].min(LONGEST_SCORED_IF_REJECTED),
                &mut random,
            )
        };
        decoys.sequences = (0..DECOYS).map(decoy).collect();
        let is_called = |score: &&Score| logistic(score.log_odds + self.shift) >= self.threshold;
        Ok(tally.judged() as f64 * self.scores(&decoys, job)?.iter().filter(is_called).count() as f64
            / DECOYS as f64)
    }

    fn scores(&self, rows: &Rows, job: &Job) -> Result<Vec<Score>> {
        let context =
            Context { references: &self.references, settings: &self.model.description.method.blocks, job };
        if rows.is_empty() {
            Ok(Vec::new())
        } else {
            job.install(|| self.model.scores(&Sample::new(rows), &context))
        }
    }

    /// Why the model may not judge `sequence`. A name from the screen says more than a length does.
    fn rejection(&self, sequence: &[u8]) -> Option<Reason<'_>> {
        let screen = self.screen.as_ref()?;
        let (shortest, longest) = self.model.description.lengths;
        match (sequence.len() <= LONGEST_SCORED_IF_REJECTED).then(|| screen.check(sequence)).flatten() {
            Some(finding) => Some(Reason::Screened(finding)),
            None if !(shortest..=longest).contains(&sequence.len()) => {
                Some(Reason::Length { shortest, longest })
            }
            None => (!is_unambiguous(sequence)).then_some(Reason::Ambiguous),
        }
    }

    fn check_located(&self, rows: &Rows) -> Result<()> {
        // Rows that were looked for in a genome carry its names, even if none was found.
        if rows.chromosomes.is_empty() && !rows.is_empty() {
            let message = "this model needs loci, and the input has none; give a table with chrom, start, end and \
                           strand, add --genome FASTA, or leave out --model to judge the sequences alone";
            return Err(Error::in_file(&rows.source, message));
        }
        let Some(assembly) = &self.model.assembly else { return Ok(()) };
        check_loci(rows, assembly, |other| {
            let models: Vec<&str> =
                BUILT_IN_NAMES.iter().copied().filter(|name| name.ends_with(other)).collect();
            if models.is_empty() {
                format!("train a model with --assembly {other}")
            } else {
                format!("use --model {}", models.join(" or "))
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_get_the_verdict_that_each_sequence_gets_alone() {
        let predictor =
            Predictor::new(Model::built_in("animal").unwrap(), PredictOptions::default()).unwrap();
        let (job, random) = (Job::new(None).unwrap(), &mut seeded(1));
        let distinct = Vec::from_iter((20..35).map(|length| random_sequence(length, random)));
        let texts = Vec::from_iter((0..100).map(|row| &distinct[row * row % distinct.len()]));
        let verdicts =
            |texts: &[&Vec<u8>]| predictor.predict(&Rows::from_text(texts).unwrap(), &job).unwrap();
        assert_eq!(verdicts(&texts), Vec::from_iter(texts.chunks(1).flat_map(verdicts)));
    }
}
