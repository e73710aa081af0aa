use std::path::{Path, PathBuf};

use pirnakit::evaluate::Sampling;
use pirnakit::features::References;
use pirnakit::io::{RowReader, Rows, Wanted};
use pirnakit::model::TrainingData;
use pirnakit::{Error, Job, Result};

/// Labelled sequences, and which of them to use.
#[derive(clap::Args)]
#[command(next_help_heading = "Labelled data")]
pub struct DataArguments {
    /// A table with `sequence` and `label` (1 or 0), and if known `id`, `class`, `chrom`, `start`, `end`, `strand`
    #[arg(required_unless_present_any = ["positive", "negative"])]
    data: Option<PathBuf>,

    /// piRNAs, in any sequence format; may be repeated
    #[arg(long, value_name = "FILE")]
    positive: Vec<PathBuf>,

    /// Other sequences, in any sequence format; may be repeated
    #[arg(long, value_name = "FILE")]
    negative: Vec<PathBuf>,

    /// Use at most N random rows of each class
    #[arg(long, value_name = "N")]
    sample: Option<usize>,

    /// Give both classes the same lengths; long negatives are cut into pieces
    #[arg(long)]
    match_length: bool,
}

impl DataArguments {
    pub fn paths(&self) -> impl Iterator<Item = &Path> + Clone {
        self.data.iter().chain(&self.positive).chain(&self.negative).map(PathBuf::as_path)
    }

    pub fn sampling(&self) -> Sampling {
        Sampling { sample: self.sample, match_length: self.match_length }
    }

    /// Reads every file. With a genome, rows that lack a locus are given theirs.
    pub fn read(&self, wanted: Wanted, references: &References, job: &Job) -> Result<TrainingData> {
        let read = |path: &Path| {
            let rows = RowReader::open(path, Wanted { labels: true, ..wanted })?.read_all()?;
            if rows.is_empty() {
                Err(Error::in_file(path.display(), "the file holds no sequences"))
            } else {
                Ok(rows)
            }
        };
        let mut rows = self.data.as_deref().map_or(Ok(Rows::default()), read)?;
        if rows.labels.len() == rows.len() {
            for (paths, label) in [(&self.positive, true), (&self.negative, false)] {
                paths.iter().try_for_each(|path| read(path).map(|more| rows.append(more.labelled(label))))?;
            }
        }
        TrainingData::new(references.locate(rows, wanted, job)?)
    }
}
