//! What a feature block is, and what it is given.

use std::ops::BitOr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Matrix, References};
use crate::io::Rows;
use crate::{Job, Result};

/// A way to turn rows into numbers.
///
/// A block is fitted on training rows alone, afresh in every fold, and saved in the model under its
/// name. One that remembers its training rows must leave a sequence's own part out when it meets it.
pub trait FeatureBlock: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The name for `--kernels` and model files.
    const NAME: &'static str;
    /// What the block needs besides the sequence. It is checked before the block is called.
    const NEEDS: Needs = Needs::NOTHING;
    /// Whether each column is brought to mean 0 and variance 1 over the training rows.
    const STANDARDISED: bool = true;
    /// Whether the block learns anything from the training rows.
    const LEARNS: bool = true;
    /// Whether the block is costly. If it also learns nothing, all folds share its values.
    const COSTLY: bool = false;
    /// Whether most values are 0. It only chooses the faster way to a Gaussian kernel.
    const SPARSE: bool = false;

    /// Learns whatever the block needs from the training rows.
    fn fit(training: &Rows, context: &Context) -> Result<Self>;

    /// The name of each column.
    fn columns(&self) -> Vec<String>;

    /// One row of finite features for each of `rows`.
    fn transform(&self, rows: &Rows, context: &Context) -> Result<Matrix>;

    /// The same for the rows that the block was fitted on.
    fn transform_training(&self, rows: &Rows, context: &Context) -> Result<Matrix> {
        self.transform(rows, context)
    }

    /// Whether a block read from a file is one that `fit` could have made.
    fn is_sound(&self) -> bool {
        true
    }
}

/// What a block needs besides the sequence; join several with [`and`](Self::and).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs(u8);

impl Needs {
    /// The sequence is enough.
    pub const NOTHING: Self = Self(0);
    /// The rows' loci.
    pub const LOCI: Self = Self(1);
    /// [`References::assembly`].
    pub const ASSEMBLY: Self = Self(2);
    /// [`References::genome`].
    pub const GENOME: Self = Self(4);
    /// [`References::transposons`].
    pub const TRANSPOSONS: Self = Self(8);
    /// The table's further columns.
    pub const NUMBERS: Self = Self(16);

    /// Both needs.
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether `other` is among these needs.
    pub const fn include(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Needs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}

/// The user's choices for the blocks that have any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BlockSettings {
    /// The k of Kn.
    pub neighbours: usize,
    /// The k-mers of Km; if empty, 32 are chosen from the training rows.
    pub kmers: Vec<String>,
    /// The table columns of the `columns` block; if empty, every further column of numbers.
    pub columns: Vec<String>,
}

impl Default for BlockSettings {
    fn default() -> Self {
        Self { neighbours: 4, kmers: Vec::new(), columns: Vec::new() }
    }
}

/// Everything that a block is given besides its rows.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The assembly, genome, transposons and unlabelled rows.
    pub references: &'a References,
    /// The user's choices.
    pub settings: &'a BlockSettings,
    /// Threads and cancellation.
    pub job: &'a Job,
}
