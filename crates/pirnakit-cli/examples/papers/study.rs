//! The data sets, and the two protocols under which every comparison is run.

use std::path::Path;
use std::sync::Arc;

use pirnakit::evaluate::{Comparison, Evaluation, Outcome, Protocol, Sampling, Split, cross_validate};
use pirnakit::features::References;
use pirnakit::io::{RowReader, Rows, Wanted, read_assembly};
use pirnakit::model::{TrainOptions, TrainingData};
use pirnakit::{Error, Job, Result};

use crate::published::Species;

/// The name of our default method in every table.
pub const DEFAULT: &str = "pirnakit's default";

pub struct Dataset {
    pub name: String,
    pub species: Species,
    pub data: TrainingData,
    pub references: References,
}

fn read(path: &Path) -> Result<Rows> {
    RowReader::open(path, Wanted { loci: true, labels: true, numbers: false })?.read_all()
}

impl Dataset {
    /// The sets for Brayet et al., and the one for Seyeddokht et al.
    pub fn public(folder: &Path) -> Result<(Vec<Self>, Self)> {
        let located = |name: &str, file, assembly: &str, species| {
            Self::own(&folder.join(file), Some(assembly.as_ref()), species)
                .map(|set| Self { name: name.to_owned(), ..set })
        };
        let human = located("human", "human_hg38.tsv.gz", "hg38", Species::Human)?;
        let fly = located("fly", "fly_dm6.tsv.gz", "dm6", Species::Fly)?;
        let bare = |file| RowReader::open(&folder.join(file), Wanted::default())?.read_all();
        let mut rows = bare("human_pirnabank.fa.gz")?.labelled(true);
        rows.append(bare("human_full_length_ncrna.fa.gz")?.labelled(false));
        let (name, data) =
            ("human, with whole non-coding RNAs as negatives".to_owned(), TrainingData::new(rows)?);
        Ok((
            vec![human, fly],
            Self { name, species: Species::Human, data, references: References::default() },
        ))
    }

    pub fn own(table: &Path, assembly: Option<&Path>, species: Species) -> Result<Self> {
        let data = TrainingData::new(read(table)?)?;
        if data.rows().has_loci() && assembly.is_none() {
            return Err(Error::Usage("the table has loci, so Kd needs their --assembly".to_owned()));
        }
        let references = References {
            assembly: assembly.map(read_assembly).transpose()?.map(Arc::new),
            ..References::default()
        };
        Ok(Self { name: "your table".to_owned(), species, data, references })
    }

    pub fn has_loci(&self) -> bool {
        self.data.rows().has_loci()
    }
}

/// A named method, from options as JSON.
pub fn candidate(name: &str, options: serde_json::Value) -> (String, TrainOptions) {
    (name.to_owned(), serde_json::from_value(options).expect("the options are written here"))
}

/// The results under the paper's protocol and under the strict one.
pub struct Results(pub [Evaluation; 2]);

impl Results {
    /// The outcome called `name` under each protocol, if it was run.
    pub fn of(&self, name: &str) -> Option<[&Outcome; 2]> {
        let [paper, strict] = self
            .0
            .each_ref()
            .map(|run| run.methods.iter().chain(&run.baselines).find(|outcome| outcome.name == name));
        Some([paper?, strict?])
    }
}

pub struct Study<'a> {
    pub most_rows: usize,
    pub repeats: usize,
    pub job: &'a Job,
}

impl Study<'_> {
    /// The paper's protocol and the strict one, on at most `sample` rows of each class.
    pub fn protocols(&self, dataset: &Dataset, folds: usize, sample: usize) -> [Protocol; 2] {
        [false, true].map(|is_strict| Protocol {
            folds,
            repeats: self.repeats,
            sampling: Sampling { sample: Some(sample.min(self.most_rows)), match_length: is_strict },
            split: if is_strict && dataset.has_loci() { Split::Blocks } else { Split::Random },
            ..Protocol::default()
        })
    }

    pub fn compare(
        &self,
        dataset: &Dataset,
        candidates: &[(String, TrainOptions)],
        protocols: &[Protocol; 2],
    ) -> Result<Results> {
        let run =
            |protocol| cross_validate(&dataset.data, candidates, protocol, &dataset.references, self.job);
        Ok(Results([run(&protocols[0])?, run(&protocols[1])?]))
    }

    pub fn sweep(
        &self,
        dataset: &Dataset,
        options: &TrainOptions,
        sweep: &str,
        protocols: &[Protocol; 2],
    ) -> Result<Results> {
        let comparison = Comparison::new(&[], options, Some(&sweep.parse()?))?;
        let run =
            |protocol| comparison.cross_validate(&dataset.data, protocol, &dataset.references, self.job);
        Ok(Results([run(&protocols[0])?, run(&protocols[1])?]))
    }
}
