//! The features of a method as a table, for users to look at or to learn from elsewhere.

use super::requirements::{check_located, check_references};
use super::{Method, TrainOptions};
use crate::features::{Context, EARLIER_SCORE, Extractor, FeatureSet, Matrix, Needs, References};
use crate::io::Rows;
use crate::{Job, Result};

/// The fitted feature blocks of a method, in their own units.
pub struct FeatureTable {
    extractor: Extractor,
    method: Method,
    references: References,
}

/// Every block of `method`, once.
fn all_blocks(method: &Method) -> FeatureSet {
    let mut all = method.stages[0][0].clone();
    for block in method.feature_sets().flat_map(|set| &set.blocks) {
        if !all.has(block) && block != EARLIER_SCORE {
            all.blocks.push(block.clone());
        }
    }
    all
}

impl FeatureTable {
    /// Whether the features that `options` name depend on training rows.
    pub fn learns(options: &TrainOptions) -> Result<bool> {
        all_blocks(&options.method_for(&Rows::default(), &References::default())?).learns()
    }

    /// Fits the blocks on `training`, which may be empty if they learn nothing.
    pub fn fit(options: &TrainOptions, training: &Rows, references: &References, job: &Job) -> Result<Self> {
        let method = options.method_for(training, references)?;
        check_references(method.needs()?, references)?;
        let context = Context { references, settings: &method.blocks, job };
        let extractor = job.install(|| Extractor::fit(&all_blocks(&method), training, &context))?;
        Ok(Self { extractor, method, references: references.clone() })
    }

    /// The names of the columns.
    pub fn columns(&self) -> Vec<String> {
        self.extractor.columns()
    }

    /// The features of `rows`.
    pub fn transform(&self, rows: &Rows, job: &Job) -> Result<Matrix> {
        if self.extractor.needs().include(Needs::LOCI) {
            check_located(rows, &self.references)?;
        }
        self.extractor
            .transform(rows, &Context { references: &self.references, settings: &self.method.blocks, job })
    }
}
