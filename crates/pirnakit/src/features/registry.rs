//! Finding a block by name, to fit it or to read it from a model file.

use std::sync::{LazyLock, PoisonError, RwLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Context, FeatureBlock, Matrix, Needs, Role, blocks};
use crate::io::Rows;
use crate::{Error, Result};

/// A [`FeatureBlock`] type as a value.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub name: &'static str,
    pub needs: Needs,
    pub standardised: bool,
    pub sparse: bool,
    pub learns: bool,
    pub shared_by_folds: bool,
    fit: fn(&Rows, &Context) -> Result<Box<dyn AnyBlock>>,
    load: fn(&[u8]) -> Option<Box<dyn AnyBlock>>,
}

static KINDS: LazyLock<RwLock<Vec<Kind>>> = LazyLock::new(|| RwLock::new(blocks::BUILT_IN.to_vec()));

/// Makes a block of your own known by its name, for training and for opening models that use it.
pub fn register<Block: FeatureBlock>() -> Result<()> {
    if Block::NAME == super::EARLIER_SCORE || blocks::BUILT_IN.iter().any(|kind| kind.name == Block::NAME) {
        return Err(Error::Usage(format!("'{}' is the name of a built-in feature block", Block::NAME)));
    }
    let mut kinds = KINDS.write().unwrap_or_else(PoisonError::into_inner);
    kinds.retain(|kind| kind.name != Block::NAME);
    kinds.push(Kind::of::<Block>());
    Ok(())
}

/// The names of all known blocks.
pub(super) fn block_names() -> Vec<&'static str> {
    KINDS.read().unwrap_or_else(PoisonError::into_inner).iter().map(|kind| kind.name).collect()
}

impl Kind {
    pub const fn of<Block: FeatureBlock>() -> Self {
        Self {
            name: Block::NAME,
            needs: Block::NEEDS,
            standardised: Block::STANDARDISED,
            sparse: Block::SPARSE,
            learns: Block::LEARNS,
            shared_by_folds: Block::COSTLY && !Block::LEARNS,
            fit: |rows, context| Ok(Box::new(Block::fit(rows, context)?)),
            load: |bytes| Some(Box::new(postcard::from_bytes(bytes).ok().filter(Block::is_sound)?)),
        }
    }

    pub fn named(name: &str) -> Result<Self> {
        let found = KINDS
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .find(|kind| kind.name == name)
            .copied();
        found.ok_or_else(|| {
            Error::Usage(format!("'{name}' is no feature block; choose from {}", block_names().join(", ")))
        })
    }

    pub fn fit(self, training: &Rows, context: &Context) -> Result<Fitted> {
        Ok(Fitted::new(self, (self.fit)(training, context)?))
    }
}

trait AnyBlock: Send + Sync {
    fn columns(&self) -> Vec<String>;
    fn transform(&self, rows: &Rows, context: &Context, role: Role) -> Result<Matrix>;
    fn save(&self) -> postcard::Result<Vec<u8>>;
}

impl<Block: FeatureBlock> AnyBlock for Block {
    fn columns(&self) -> Vec<String> {
        FeatureBlock::columns(self)
    }

    fn transform(&self, rows: &Rows, context: &Context, role: Role) -> Result<Matrix> {
        match role {
            Role::Training => self.transform_training(rows, context),
            Role::Unseen => FeatureBlock::transform(self, rows, context),
        }
    }

    fn save(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(self)
    }
}

/// A fitted block of any kind. It is saved as its name and its own bytes.
pub(super) struct Fitted {
    pub kind: Kind,
    pub columns: Vec<String>,
    block: Box<dyn AnyBlock>,
}

impl Fitted {
    fn new(kind: Kind, block: Box<dyn AnyBlock>) -> Self {
        Self { kind, columns: block.columns(), block }
    }

    pub fn transform(&self, rows: &Rows, context: &Context, role: Role) -> Result<Matrix> {
        let matrix = self.block.transform(rows, context, role)?;
        if (matrix.height(), matrix.width()) != (rows.len(), self.columns.len()) {
            return Err(Error::Data(format!(
                "the feature block '{}' gave a table of the wrong shape",
                self.kind.name
            )));
        }
        Ok(matrix)
    }
}

impl Serialize for Fitted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.kind.name, self.block.save().map_err(serde::ser::Error::custom)?).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Fitted {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (name, bytes) = <(&str, &[u8])>::deserialize(deserializer)?;
        let kind = Kind::named(name).map_err(serde::de::Error::custom)?;
        Ok(Self::new(
            kind,
            (kind.load)(bytes).ok_or_else(|| serde::de::Error::custom("a damaged feature block"))?,
        ))
    }
}
