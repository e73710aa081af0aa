use std::borrow::Cow;

use super::registry::Kind;
use super::{Context, FeatureSet, Matrix, Role};
use crate::Result;
use crate::io::Rows;

/// Rows, with the features that are already known for them.
pub(crate) struct Sample<'a> {
    pub rows: Cow<'a, Rows>,
    known: Vec<(&'static str, Matrix)>,
}

impl<'a> Sample<'a> {
    pub fn new(rows: &'a Rows) -> Self {
        Self { rows: Cow::Borrowed(rows), known: Vec::new() }
    }

    /// Computes once those blocks of `sets` that all folds can share.
    pub fn share_among_folds<'s>(
        &mut self,
        sets: impl Iterator<Item = &'s FeatureSet>,
        context: &Context,
    ) -> Result<()> {
        for kind in sets.flat_map(FeatureSet::kinds) {
            let kind: Kind = kind?;
            if kind.shared_by_folds && self.known(kind.name).is_none() {
                let matrix = kind.fit(&self.rows, context)?.transform(&self.rows, context, Role::Unseen)?;
                self.known.push((kind.name, matrix));
            }
        }
        Ok(())
    }

    /// The same rows, with `matrix` known as `name`.
    pub fn with(&self, name: &'static str, matrix: Matrix) -> Sample<'_> {
        let others = self.known.iter().filter(|(other, _)| *other != name).cloned();
        Sample { rows: Cow::Borrowed(&self.rows), known: others.chain([(name, matrix)]).collect() }
    }

    pub fn known(&self, name: &str) -> Option<&Matrix> {
        self.known.iter().find(|(known, _)| *known == name).map(|(_, matrix)| matrix)
    }

    pub fn select(&self, indices: &[usize]) -> Sample<'static> {
        let known = self.known.iter().map(|(name, matrix)| (*name, matrix.select(indices))).collect();
        Sample { rows: Cow::Owned(self.rows.select(indices)), known }
    }
}
