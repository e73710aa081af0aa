//! Reading the references and pooling the samples.

use std::path::Path;

use super::Settings;
use super::screened::SpikeIns;
use crate::genome::Reference;
use crate::io::{Input, SampleFiles, distinct_names, read_reference};
use crate::library::{Alignments, Pool, PoolBuilder, Sample};
use crate::model::{Model, Predictor};
use crate::runtime::map_in_order;
use crate::search::Screen;
use crate::{Error, Job, Result};

/// What reads are compared with.
pub(super) struct Resources {
    pub genome: Option<Reference>,
    pub transposons: Option<Reference>,
    pub spike_ins: Option<SpikeIns>,
    pub screen: Screen,
    pub predictor: Predictor,
}

impl Resources {
    pub fn read(settings: &Settings, job: &Job) -> Result<Self> {
        let predictor = Predictor::new(Model::open(&settings.model)?, super::learn::raw())?;
        if predictor.wanted().loci || predictor.wanted().numbers {
            return Err(Error::Usage(format!(
                "{} needs more than sequences; run weighs a read's place itself, so give it a model of sequence alone",
                settings.model.display()
            )));
        }
        Ok(Self {
            predictor,
            screen: Screen::with_files(&settings.ncrna)?,
            spike_ins: settings.spike_ins.as_deref().map(SpikeIns::read).transpose()?,
            transposons: reference(settings.transposons.as_deref(), job)?,
            genome: reference(settings.genome.as_deref(), job)?,
        })
    }
}

pub(super) fn reference(path: Option<&Path>, job: &Job) -> Result<Option<Reference>> {
    path.map(|path| read_reference(Input::open(path)?, job)).transpose()
}

/// Fails now, and not after an hour's work, if an input is missing.
pub(super) fn check(samples: &[SampleFiles], settings: &Settings) -> Result<()> {
    let (piped, files): (Vec<&Path>, Vec<&Path>) =
        settings.inputs(samples).into_iter().partition(|&path| path == "-");
    if samples.is_empty() || samples.iter().any(|sample| sample.files.is_empty()) {
        return Err(Error::Usage("give at least one sample, and a file of reads for each".into()));
    } else if piped.len() > 1 {
        return Err(Error::Usage("only one input can be standard input".into()));
    }
    files
        .into_iter()
        .try_for_each(|path| path.metadata().map(drop).map_err(|error| Error::io(path.display(), error)))
}

/// Runs the per-sample step on every sample, and pools the results. The alignments are kept if every sample
/// has them, unless they hide multi-mappers and there is a genome to place the reads on.
pub(super) fn pool(
    samples: &[SampleFiles],
    settings: &Settings,
    genome: Option<&Reference>,
    job: &Job,
) -> Result<(Pool, Option<Alignments>)> {
    job.begin("Reading reads", None);
    let mut builder = PoolBuilder::default();
    let read = |files| Sample::read(files, &settings.trimming, genome, job);
    map_in_order(samples.iter().map(Ok), 2 * rayon::current_num_threads(), read, |sample| {
        builder.add(sample)
    })?;
    if builder.is_mixed() && genome.is_none() {
        let message =
            "some samples are aligned and some are not; give --genome, so that all are placed by one rule";
        return Err(Error::Usage(message.into()));
    }
    let (mut pool, mut alignments) = builder.finish();
    if let (Some(alignments), Some(genome)) = (&mut alignments, genome) {
        alignments.match_to(genome)?;
    }
    alignments.take_if(|_| genome.is_some() && !pool.placed_at_random.is_empty());
    // Files of one name in different folders must still get different columns.
    let names = distinct_names(pool.samples.iter().map(|sample| sample.name.clone()), str::to_owned);
    pool.samples.iter_mut().zip(names).for_each(|(sample, name)| sample.name = name);
    Ok((pool, alignments))
}
