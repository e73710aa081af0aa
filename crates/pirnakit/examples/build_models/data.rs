//! Reading the public data.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pirnakit::genome::Reference;
use pirnakit::internals::Sample;
use pirnakit::io::{Input, RowReader, Rows, SampleFiles, Wanted, read_reference};
use pirnakit::run::Trimming;
use pirnakit::{Job, Result};

pub type Sequence = Vec<u8>;

pub struct Data {
    pub folder: PathBuf,
    pub job: Job,
}

impl Data {
    pub fn rows(&self, path: &str) -> Result<Rows> {
        RowReader::open(&self.folder.join(path), Wanted { loci: true, labels: true, numbers: false })?
            .read_all()
    }

    /// The sequences of `paths`; from a labelled table, only those with `label`.
    pub fn sequences(&self, paths: &[&str], label: bool) -> Result<Vec<Sequence>> {
        let mut all = Vec::new();
        for path in paths {
            let rows = self.rows(path)?;
            let of_class =
                (0..rows.len()).filter(|&row| rows.labels.get(row).is_none_or(|&own| own == label));
            all.extend(of_class.map(|row| rows.sequences[row].to_vec()));
        }
        all.sort_unstable();
        all.dedup();
        Ok(all)
    }

    /// The trimmed, distinct sequences of raw libraries, with their reads.
    pub fn reads(&self, names: &[&str]) -> Result<BTreeMap<Sequence, u64>> {
        let files = names.iter().map(|name| self.folder.join("reads").join(name)).collect();
        let sample = Sample::read(
            &SampleFiles { name: None, group: None, files },
            &Trimming::default(),
            None,
            &self.job,
        )?;
        Ok(sample.reads().map(|(sequence, reads)| (sequence.to_vec(), reads)).collect())
    }

    pub fn reference(&self, path: &str) -> Result<Reference> {
        read_reference(Input::open(&self.folder.join(path))?, &self.job)
    }
}

pub fn rows_of<'a>(sequences: impl IntoIterator<Item = &'a Sequence>) -> Rows {
    Rows::from_sequences(sequences.into_iter().collect())
}
