//! The input of one kernel: blocks side by side, some of their columns, and the scaling.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::registry::{Fitted, Kind};
use super::{Context, Matrix, Needs, Sample, column_moments};
use crate::io::Rows;
use crate::{Error, Result};

/// Stands, among blocks, for the log-odds from a method's earlier stage.
pub(crate) const EARLIER_SCORE: &str = "score";

/// Large sets are extracted in parallel parts of this many rows.
const PART_ROWS: usize = 1 << 14;

/// Whether rows are those that the blocks were fitted on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Training,
    Unseen,
}

/// The features of one kernel, written `block+block`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeatureSet {
    /// The names of the blocks.
    pub blocks: Vec<String>,
    /// The columns to keep, numbered from 1 across the blocks; all of them if empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<RangeInclusive<usize>>,
}

impl FeatureSet {
    pub(super) fn kinds(&self) -> impl Iterator<Item = Result<Kind>> {
        self.blocks.iter().filter(|name| *name != EARLIER_SCORE).map(|name| Kind::named(name))
    }

    /// What the blocks need besides the sequence. Fails if a block is unknown.
    pub fn needs(&self) -> Result<Needs> {
        self.kinds().try_fold(Needs::NOTHING, |needs, kind| Ok(needs | kind?.needs))
    }

    /// Whether any block learns from training rows.
    pub(crate) fn learns(&self) -> Result<bool> {
        self.kinds().try_fold(false, |learns, kind| Ok(learns || kind?.learns))
    }

    /// Whether any column is scaled by its spread in training.
    pub(crate) fn is_standardised(&self) -> bool {
        self.has(EARLIER_SCORE) || self.kinds().any(|kind| kind.is_ok_and(|kind| kind.standardised))
    }

    /// Whether every block works from the locus.
    pub(crate) fn is_location_only(&self) -> bool {
        self.kinds().all(|kind| kind.is_ok_and(|kind| kind.needs.include(Needs::LOCI)))
    }

    /// Whether `block` is among the blocks.
    pub fn has(&self, block: &str) -> bool {
        self.blocks.iter().any(|name| name == block)
    }
}

impl FromStr for FeatureSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let set = Self {
            blocks: text.split('+').map(|name| name.trim().to_lowercase()).collect(),
            columns: Vec::new(),
        };
        set.needs().map(|_| set)
    }
}

impl fmt::Display for FeatureSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.blocks.join("+"))
    }
}

/// One column of the result: where it comes from, and (value − shift)·scale.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Output {
    block: usize,
    column: usize,
    shift: f32,
    scale: f32,
}

/// A fitted [`FeatureSet`].
#[derive(Serialize, Deserialize)]
pub struct Extractor {
    /// `None` is the earlier stage's score.
    blocks: Vec<Option<Fitted>>,
    outputs: Vec<Output>,
}

impl Extractor {
    /// Fits the blocks of `set` on `training`. The features are left in their own units.
    pub fn fit(set: &FeatureSet, training: &Rows, context: &Context) -> Result<Self> {
        let fit = |name: &String| {
            (name != EARLIER_SCORE).then(|| Kind::named(name)?.fit(training, context)).transpose()
        };
        let fitted: Vec<_> = context.job.install(|| set.blocks.par_iter().map(fit).collect());
        let blocks: Vec<Option<Fitted>> = fitted.into_iter().collect::<Result<_>>()?;
        let all = blocks
            .iter()
            .enumerate()
            .flat_map(|(block, fitted)| (0..width_of(fitted)).map(move |column| (block, column)));
        let is_kept =
            |number: &usize| set.columns.is_empty() || set.columns.iter().any(|range| range.contains(number));
        let kept = (1..).zip(all).filter(|(number, _)| is_kept(number));
        let outputs: Vec<Output> =
            kept.map(|(_, (block, column))| Output { block, column, shift: 0.0, scale: 1.0 }).collect();
        if outputs.is_empty() {
            return Err(Error::Data(format!("the feature set '{set}' has no columns")));
        }
        Ok(Self { blocks, outputs })
    }

    /// Fits the blocks and their scaling, and gives the training rows' scaled features.
    pub(crate) fn fit_scaled(
        set: &FeatureSet,
        training: &Sample,
        context: &Context,
    ) -> Result<(Self, Matrix)> {
        let mut extractor = Self::fit(set, &training.rows, context)?;
        let mut matrix = extractor.extract(training, context, Role::Training)?;
        if !matrix.values().iter().all(|value| value.is_finite()) {
            return Err(Error::Data(format!(
                "the feature set '{set}' gave a value that is not a finite number"
            )));
        }
        for (output, (mean, variance)) in extractor.outputs.iter_mut().zip(column_moments(&matrix)) {
            if extractor.blocks[output.block].as_ref().is_none_or(|block| block.kind.standardised) {
                // A column that is constant in training can say nothing about new rows.
                let varies = variance.sqrt() > 1e-6 * mean.abs();
                (output.shift, output.scale) =
                    (mean as f32, if varies { variance.sqrt().recip() as f32 } else { 0.0 });
            }
        }
        extractor.scale(&mut matrix);
        Ok((extractor, matrix))
    }

    /// The names of the columns.
    pub fn columns(&self) -> Vec<String> {
        let name = |output: &Output| {
            self.blocks[output.block].as_ref().map_or(EARLIER_SCORE, |block| &block.columns[output.column])
        };
        self.outputs.iter().map(|output| name(output).to_owned()).collect()
    }

    /// The features of `rows`.
    pub fn transform(&self, rows: &Rows, context: &Context) -> Result<Matrix> {
        context.job.install(|| self.extract(&Sample::new(rows), context, Role::Unseen))
    }

    pub(crate) fn width(&self) -> usize {
        self.outputs.len()
    }

    /// If most features are 0 before they are scaled, the row that has only such.
    pub(crate) fn origin(&self) -> Option<Vec<f32>> {
        let is_sparse = self.blocks.iter().all(|block| block.as_ref().is_some_and(|block| block.kind.sparse));
        is_sparse.then(|| self.outputs.iter().map(|output| -output.shift * output.scale).collect())
    }

    pub(crate) fn is_earlier_score(&self) -> bool {
        matches!(self.blocks[..], [None])
    }

    pub(crate) fn needs(&self) -> Needs {
        self.blocks.iter().flatten().fold(Needs::NOTHING, |needs, block| needs | block.kind.needs)
    }

    /// Whether an extractor read from a file refers only to columns that exist.
    pub(crate) fn is_sound(&self) -> bool {
        let exists = |output: &Output| {
            self.blocks.get(output.block).is_some_and(|block| output.column < width_of(block))
        };
        !self.outputs.is_empty() && self.outputs.iter().all(exists)
    }

    pub(crate) fn extract(&self, sample: &Sample, context: &Context, role: Role) -> Result<Matrix> {
        if sample.rows.len() <= PART_ROWS {
            return self.extract_part(sample, context, role);
        }
        let (all, mut values) =
            (Vec::from_iter(0..sample.rows.len()), vec![0.0; sample.rows.len() * self.width()]);
        let extract = |(part, values): (&[usize], &mut [f32])| {
            self.extract_part(&sample.select(part), context, role)
                .map(|part| values.copy_from_slice(part.values()))
        };
        let parts = all.par_chunks(PART_ROWS).zip(values.par_chunks_mut(PART_ROWS * self.width()));
        parts.map(extract).collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;
        Ok(Matrix::new(self.width(), values))
    }

    fn extract_part(&self, sample: &Sample, context: &Context, role: Role) -> Result<Matrix> {
        context.job.check()?;
        let values_of = |block: usize| {
            let block = self.blocks[block].as_ref();
            match (sample.known(block.map_or(EARLIER_SCORE, |block| block.kind.name)), block) {
                (Some(known), _) => Ok(Cow::Borrowed(known)),
                (None, Some(block)) => block.transform(&sample.rows, context, role).map(Cow::Owned),
                (None, None) => Err(Error::Usage(format!("'{EARLIER_SCORE}' needs an earlier stage"))),
            }
        };
        let mut matrix = match &self.blocks[..] {
            [only] if width_of(only) == self.width() => values_of(0)?.into_owned(),
            _ => {
                let mut joined = Matrix::new(self.width(), vec![0.0; sample.rows.len() * self.width()]);
                let mut offset = 0;
                for outputs in self.outputs.chunk_by(|a, b| a.block == b.block) {
                    for (from, to) in values_of(outputs[0].block)?.rows().zip(joined.rows_mut()) {
                        let to = &mut to[offset..][..outputs.len()];
                        if to.len() == from.len() {
                            to.copy_from_slice(from);
                        } else {
                            to.iter_mut()
                                .zip(outputs)
                                .for_each(|(value, output)| *value = from[output.column]);
                        }
                    }
                    offset += outputs.len();
                }
                joined
            }
        };
        self.scale(&mut matrix);
        Ok(matrix)
    }

    fn scale(&self, matrix: &mut Matrix) {
        if self.outputs.iter().any(|output| (output.shift, output.scale) != (0.0, 1.0)) {
            let (shifts, scales): (Vec<f32>, Vec<f32>) =
                self.outputs.iter().map(|output| (output.shift, output.scale)).unzip();
            for row in matrix.rows_mut() {
                let columns = row.iter_mut().zip(shifts.iter().zip(&scales));
                columns.for_each(|(value, (shift, scale))| *value = (*value - shift) * scale);
            }
        }
    }
}

fn width_of(block: &Option<Fitted>) -> usize {
    block.as_ref().map_or(1, |block| block.columns.len())
}
