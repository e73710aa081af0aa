//! What a run is asked to do.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::SettingsUsed;
use crate::io::SampleFiles;
use crate::library::Trimming;
use crate::model::DEFAULT_MODEL;
use crate::runtime::DEFAULT_SEED;
use crate::search::MAX_MISMATCHES;
use crate::{Error, Result};

/// The settings of a run. The defaults need no file but the reads.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How reads become inserts.
    pub trimming: Trimming,
    /// The genome as FASTA.
    pub genome: Option<PathBuf>,
    /// One consensus for each transposon family, as FASTA.
    pub transposons: Option<PathBuf>,
    /// The mismatches allowed on a consensus, from which every copy has drifted.
    pub transposon_mismatches: u8,
    /// Spike-in RNAs as FASTA.
    pub spike_ins: Option<PathBuf>,
    /// The species' own structural RNAs and miRNAs as FASTA, beside the built-in ones.
    pub ncrna: Vec<PathBuf>,
    /// The model that judges sequences: a file, or the name of a built-in one. It must need no loci.
    pub model: PathBuf,
    /// Where to save a model learned from the reads.
    pub learn_model: Option<PathBuf>,
    /// The seed of the random choices in learning it.
    pub seed: u64,
    /// The piRNA sizes; `None` infers them.
    pub sizes: Option<RangeInclusive<usize>>,
    /// Whether to write coverage tracks.
    pub tracks: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            trimming: Trimming::default(),
            genome: None,
            transposons: None,
            transposon_mismatches: 2,
            spike_ins: None,
            ncrna: Vec::new(),
            model: DEFAULT_MODEL.into(),
            learn_model: None,
            seed: DEFAULT_SEED,
            sizes: None,
            tracks: true,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        self.trimming.check()?;
        let kept = &self.trimming.lengths;
        let is_kept = |sizes: &RangeInclusive<usize>| {
            !sizes.is_empty() && kept.contains(sizes.start()) && kept.contains(sizes.end())
        };
        if !self.sizes.as_ref().is_none_or(is_kept) {
            let (least, greatest) = (kept.start(), kept.end());
            return Err(Error::Usage(format!(
                "the piRNA sizes must rise, and lie within the kept lengths, {least} to {greatest} nt"
            )));
        }
        if self.transposon_mismatches > MAX_MISMATCHES {
            return Err(Error::Usage(format!(
                "at most {MAX_MISMATCHES} mismatches can be allowed on a transposon"
            )));
        }
        Ok(())
    }

    /// Every file that the run reads.
    pub(super) fn inputs<'a>(&'a self, samples: &'a [SampleFiles]) -> Vec<&'a Path> {
        let references = [&self.genome, &self.transposons, &self.spike_ins]
            .into_iter()
            .flatten()
            .chain(&self.ncrna)
            .chain(Some(&self.model).filter(|model| model.is_file()));
        samples.iter().flat_map(|sample| &sample.files).chain(references).map(PathBuf::as_path).collect()
    }

    pub(super) fn used(&self, aligned_input: bool) -> SettingsUsed {
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        SettingsUsed {
            min_length: *self.trimming.lengths.start(),
            max_length: *self.trimming.lengths.end(),
            genome: self.genome.as_ref().map(name),
            aligned_input,
            transposons: self.transposons.as_ref().map(name),
            transposon_mismatches: self.transposon_mismatches,
            spike_ins: self.spike_ins.as_ref().map(name),
            ncrna: self.ncrna.iter().map(name).collect(),
            model: name(&self.model),
        }
    }
}
