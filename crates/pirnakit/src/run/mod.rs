//! From sequencing reads to piRNAs, clusters and the files that hold them.
//!
//! A per-sample step ([`prepare`]) trims and collapses reads or reads alignments. The joint step pools the
//! samples, so that all share one size range, one cluster set and one rule. [`run`] does both.

mod accounts;
mod conclusion;
mod inputs;
mod learn;
mod screened;
mod settings;
mod signs;
mod survey;
mod tables;
mod tracks;
mod verdicts;

use std::ops::RangeInclusive;
use std::path::Path;

pub use crate::library::{FileSummary, Trimming};
pub use crate::search::{AdapterChoice, ReadLayout};
use crate::summary::*;
pub use crate::summary::{ClusterSearch, LearnedModel, Summary};
pub use settings::Settings;

use self::inputs::Resources;
use self::screened::Screened;
use self::survey::Survey;
use self::verdicts::Verdicts;
use crate::cluster::{self, Calls};
use crate::io::{Output, SampleFiles, StagedFolder, refuse_overwrite};
use crate::library::transposons::{Matches, SampleCounts};
use crate::library::{Alignments, Family, Hits, PlacedReads, Pool, Sample};
use crate::model::Model;
use crate::{Error, Job, Result};

const SUMMARY: &str = "summary.json";

/// Runs the per-sample step alone, and saves its result as `output` for a later [`run`].
pub fn prepare(
    files: &SampleFiles,
    settings: &Settings,
    output: &Path,
    job: &Job,
) -> Result<Vec<FileSummary>> {
    settings.check()?;
    refuse_overwrite(output, settings.inputs(std::slice::from_ref(files)))?;
    let genome = inputs::reference(settings.genome.as_deref(), job)?;
    job.begin("Reading reads", None);
    let sample = Sample::read(files, &settings.trimming, genome.as_ref(), job)?;
    sample.save(output).map(|()| sample.files().to_vec())
}

/// Analyses `samples` together and writes the results into the folder `output`. An earlier result there
/// is replaced only once the new one is complete, and other files are never touched.
pub fn run(samples: &[SampleFiles], settings: &Settings, output: &Path, job: &Job) -> Result<Summary> {
    settings.check()?;
    inputs::check(samples, settings)?;
    let mut folder = StagedFolder::create(output, &settings.inputs(samples))?;
    tables::ALWAYS_WRITTEN
        .iter()
        .chain([&SUMMARY, &crate::report::PAGE])
        .try_for_each(|name| folder.check(name))?;
    let model_output = settings
        .learn_model
        .as_deref()
        .map(|path| refuse_overwrite(path, settings.inputs(samples)).and_then(|()| Output::create(path)))
        .transpose()?;
    let (summary, model) = job.install(|| {
        let resources = Resources::read(settings, job)?;
        let (pool, alignments) = inputs::pool(samples, settings, resources.genome.as_ref(), job)?;
        analyse(&pool, alignments, &resources, settings, &mut folder, job)
    })?;
    write_from_summary(&summary, &mut folder)?;
    job.check()?;
    folder.commit()?;
    // A library too poor to learn from does not cost the user the rest of the result.
    model.zip(model_output).map(|(model, output)| model?.save(output)).transpose()?;
    Ok(summary)
}

/// Adds the files that need nothing but the summary. `summary.json` comes last, as the mark of a whole result.
fn write_from_summary(summary: &Summary, folder: &mut StagedFolder) -> Result<()> {
    tables::write_from_summary(summary, folder)?;
    crate::report::write(summary, folder)?;
    let json = serde_json::to_string_pretty(summary).map_err(|error| Error::in_file(SUMMARY, error))?;
    folder.write(SUMMARY, (json + "\n").as_bytes())
}

/// All that the joint step knows of the pooled sequences.
struct Findings<'a> {
    pool: &'a Pool,
    screened: &'a Screened<'a>,
    sizes: RangeInclusive<usize>,
    hits: Option<&'a Hits<'a>>,
    survey: Option<Survey>,
    calls: Calls,
    transposons: Option<Transposons>,
}

struct Transposons {
    matches: Matches,
    families: Vec<Family>,
    counts: Vec<SampleCounts>,
}

impl Findings<'_> {
    /// The sequences that could be piRNAs: of their size, and passed by the screen.
    fn candidates(&self) -> impl Iterator<Item = usize> {
        self.screened.passed_rows().filter(|&row| self.sizes.contains(&self.pool.sequences[row].len()))
    }
}

fn analyse(
    pool: &Pool,
    alignments: Option<Alignments>,
    resources: &Resources,
    settings: &Settings,
    folder: &mut StagedFolder,
    job: &Job,
) -> Result<(Summary, Option<Result<Model>>)> {
    let screened = Screened::new(pool, resources, job)?;
    let settings_used = settings.used(alignments.is_some());
    let place = || match (alignments, &resources.genome) {
        (Some(alignments), _) => Hits::from_alignments(alignments, &pool.sequences).map(Some),
        (None, Some(genome)) => Hits::find(genome, &pool.sequences, job).map(Some),
        (None, None) => Ok(None),
    };
    let (size_range, hits) =
        rayon::join(|| signs::size_range(pool, &screened, settings.sizes.clone()), place);
    let (sizes, hits) = (size_range.min..=size_range.max, hits?);
    let (mut survey, mut calls) = (None, Calls::default());
    if let Some(hits) = &hits {
        let reads = PlacedReads::new(pool, hits, &screened.is_passed, sizes.clone());
        let (surveyed, bins) = Survey::new(&reads, settings.tracks.then_some(&mut *folder), job)?;
        (survey, calls) = (Some(surveyed), cluster::call(&bins, &reads, job)?);
        resources.genome.iter().for_each(|genome| calls.find_inverted_repeats(genome));
    }
    let transposons = resources.transposons.as_ref().map(|reference| {
        let matches =
            Matches::find(reference, pool, &screened.is_passed, settings.transposon_mismatches, job)?;
        let (families, counts) = matches.families(reference, pool, &sizes).into_iter().unzip();
        Ok::<_, Error>(Transposons { matches, families, counts })
    });
    let transposons = transposons.transpose()?;
    let findings =
        Findings { pool, screened: &screened, sizes, hits: hits.as_ref(), survey, calls, transposons };

    job.begin("Weighing the evidence", None);
    let ((pooled_signs, sample_signs), evidence) =
        rayon::join(|| signs::signs(&findings, size_range.source), || Verdicts::with_evidence(&findings));
    let pirnas_found = pooled_signs.pirnas_found || sample_signs.iter().any(|signs| signs.pirnas_found);
    let verdicts = evidence.weigh(&findings, pirnas_found, &resources.predictor, job)?;
    let ((pooled, samples), written) = rayon::join(
        || accounts::libraries(&findings, &verdicts, &settings.trimming.lengths, pooled_signs, sample_signs),
        || tables::write_from_findings(&findings, &verdicts, folder, job),
    );
    written?;
    let learn =
        |_| learn::learn(&findings, resources.genome.as_ref(), &resources.predictor, settings.seed, job);
    let learned = settings.learn_model.as_ref().map(learn);
    let may_be_short = !pirnas_found && size_range.source == SizeSource::Default;
    let short_size = may_be_short.then(|| signs::short_pirna_size(&findings)).flatten();
    let mut summary = Summary {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        conclusion: String::new(),
        pirnas_found,
        warnings: conclusion::warnings(pool, &samples, size_range, &settings_used),
        settings: settings_used,
        size_range,
        calls: verdicts.counts(),
        pooled,
        samples,
        cluster_search: hits.is_some().then(|| conclusion::cluster_search(&findings)),
        learned_model: learned.iter().flatten().map(|(_, figures)| figures.clone()).next(),
        chromosomes: accounts::chromosomes_to_show(&findings),
        clusters: findings.calls.clusters.into_iter().map(|measured| measured.cluster).collect(),
        transposons: findings.transposons.map(|transposons| transposons.families).unwrap_or_default(),
    };
    summary.conclusion =
        conclusion::sentence(&summary) + &short_size.map(conclusion::short_pirnas).unwrap_or_default();
    Ok((summary, learned.map(|learned| learned.map(|(model, _)| model))))
}
