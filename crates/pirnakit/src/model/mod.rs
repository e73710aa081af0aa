//! Methods, and the models that they train: fit, predict, save, load, and the built-in ones.

mod built_in;
mod description;
mod feature_table;
mod file;
mod folds;
mod method;
mod options;
mod predictor;
mod requirements;
mod stage;
mod train;
mod trainer;
mod training_data;
mod tune;
mod verdict;

pub use crate::kernel::KernelKind;
pub use crate::search::{Class, Finding};
pub use built_in::{BUILT_IN_NAMES, DEFAULT_MODEL};
pub use description::{Description, Provenance};
pub(crate) use description::{KernelSummary, StageSummary};
pub use feature_table::FeatureTable;
pub(crate) use folds::{assign_folds, groups_of, split_fold};
pub use method::{Fusion, MethodName};
pub(crate) use method::{Gamma, Learner, Method};
pub use options::TrainOptions;
pub use predictor::{PredictOptions, Predictor};
pub(crate) use train::fit;
pub use train::train;
pub use training_data::TrainingData;
pub use verdict::{Reason, Tally, VERDICT_COLUMNS, Verdict, verdict_rows};

use std::sync::Arc;

use crate::Result;
use crate::features::{Context, EARLIER_SCORE, Matrix, Needs, Sample};
use crate::genome::Assembly;
use stage::{Score, Stage};

/// A trained classifier. Use it through a [`Predictor`].
pub struct Model {
    description: Description,
    assembly: Option<Arc<Assembly>>,
    /// A later stage refines the log-odds of the one before with the genomic context.
    stages: Vec<Stage>,
}

impl Model {
    /// The method, its parameters, what it was trained on and whom the data came from.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// The same model, with its name, purpose and credit.
    pub fn with_provenance(mut self, provenance: Provenance) -> Self {
        self.description.provenance = provenance;
        self
    }

    /// What the model needs besides the sequence.
    pub fn needs(&self) -> Needs {
        self.stages.iter().fold(Needs::NOTHING, |needs, stage| needs | stage.needs())
    }

    /// Whether a row without a locus can be judged, by an earlier stage if need be.
    fn judges_bare_sequences(&self) -> bool {
        !self.stages[0].needs().include(Needs::LOCI)
    }

    /// The score of each row, from the last stage that the row has the inputs for.
    pub(crate) fn scores(&self, sample: &Sample, context: &Context) -> Result<Vec<Score>> {
        let mut scores = self.stages[0].scores(sample, context)?;
        for stage in &self.stages[1..] {
            let earlier = Matrix::new(1, scores.iter().map(|score| score.log_odds as f32).collect());
            let refined = stage.scores(&sample.with(EARLIER_SCORE, earlier), context)?;
            for ((score, refined), loci) in scores.iter_mut().zip(refined).zip(sample.rows.loci.iter()) {
                if !loci.is_empty() || !stage.needs().include(Needs::LOCI) {
                    *score = refined;
                }
            }
        }
        Ok(scores)
    }
}
