//! From reads to a folder of results.

use std::path::PathBuf;

use pirnakit::Error;
use pirnakit::io::{SampleFiles, refuse_overwrite, samples_in};
use pirnakit::run::{Settings, Trimming};
use pyo3::prelude::*;

use crate::call::{Threads, compute, exception};

/// The keyword arguments of a run; `None` is the command's default.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    genome: Option<PathBuf>,
    transposons: Option<PathBuf>,
    transposon_mismatches: Option<u8>,
    spike_ins: Option<PathBuf>,
    ncrna: Vec<PathBuf>,
    model: PathBuf,
    learn_model: Option<PathBuf>,
    size_range: Option<[usize; 2]>,
    tracks: bool,
    adapter: String,
    random_bases: Option<[usize; 2]>,
    min_length: Option<usize>,
    max_length: Option<usize>,
    seed: Option<u64>,
}

impl Options {
    fn settings(self) -> pirnakit::Result<Settings> {
        let default = Settings::default();
        let (shortest, longest) = default.trimming.lengths.into_inner();
        Ok(Settings {
            trimming: Trimming {
                adapter: self.adapter.parse()?,
                random_bases: self.random_bases,
                lengths: self.min_length.unwrap_or(shortest)..=self.max_length.unwrap_or(longest),
            },
            genome: self.genome,
            transposons: self.transposons,
            transposon_mismatches: self.transposon_mismatches.unwrap_or(default.transposon_mismatches),
            spike_ins: self.spike_ins,
            ncrna: self.ncrna,
            model: self.model,
            learn_model: self.learn_model,
            seed: self.seed.unwrap_or(default.seed),
            sizes: self.size_range.map(|[least, greatest]| least..=greatest),
            tracks: self.tracks,
        })
    }
}

/// Analyses samples given as a name, if any, and files. Returns the summary as JSON.
#[pyfunction]
pub fn run(
    py: Python<'_>,
    reads: Vec<(Option<String>, Vec<PathBuf>)>,
    output: PathBuf,
    options: Options,
    threads: Threads,
) -> PyResult<String> {
    let settings = options.settings().map_err(exception)?;
    compute(py, threads, move |job| {
        let mut samples = Vec::new();
        for (name, files) in reads {
            // The library guards the files that a sample sheet names; only the caller knows the sheet.
            settings.learn_model.iter().try_for_each(|model| refuse_overwrite(model, &files))?;
            match files.as_slice() {
                [path] if name.is_none() => samples.extend(samples_in(path)?),
                _ => samples.push(SampleFiles { name, group: None, files }),
            }
        }
        let summary = pirnakit::run::run(&samples, &settings, &output, job)?;
        serde_json::to_string(&summary).map_err(|fault| Error::in_file("the summary", fault))
    })
}
