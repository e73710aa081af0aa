//! The models inside the program. `examples/build_models` rebuilds them.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::Model;
use crate::{Error, Result};

macro_rules! built_in {
    ($($name:literal),*) => {
        /// The names of the built-in models.
        pub const BUILT_IN_NAMES: &[&str] = &[$($name),*];
        const FILES: &[&[u8]] = &[$(include_bytes!(concat!("../../assets/models/", $name, ".model"))),*];
    };
}

built_in!("animal", "human-hg38", "fly-dm6", "pirpred-hg38", "pirpred-dm6");

/// The model used when none is named. It needs no coordinates.
pub const DEFAULT_MODEL: &str = "animal";

impl Model {
    /// The built-in model called `name`, parsed on first use.
    pub fn built_in(name: &str) -> Result<Arc<Self>> {
        static PARSED: [OnceLock<Arc<Model>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
        let Some(at) = BUILT_IN_NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)) else {
            return Err(Error::Data(format!(
                "{name} is neither a model file nor a built-in model ({})",
                BUILT_IN_NAMES.join(", ")
            )));
        };
        if let Some(model) = PARSED[at].get() {
            return Ok(model.clone());
        }
        let model = Arc::new(Self::from_bytes(name, FILES[at])?);
        Ok(PARSED[at].get_or_init(|| model).clone())
    }

    /// The model in the file `name_or_path`, or if there is no such file the built-in one of that name.
    pub fn open(name_or_path: &Path) -> Result<Arc<Self>> {
        if name_or_path == Path::new("-") || name_or_path.metadata().is_ok_and(|found| !found.is_dir()) {
            Self::load(name_or_path).map(Arc::new)
        } else {
            Self::built_in(&name_or_path.to_string_lossy())
        }
    }
}
