//! Groups of arguments that several commands share.

mod data;
mod method;
mod references;
mod verdict;

pub use data::DataArguments;
pub use method::{MethodArguments, one_of};
pub use references::ReferenceArguments;
pub use verdict::VerdictArguments;

use std::path::Path;

use pirnakit::{Error, Result};

/// Fails if `output` is one of `inputs`, or if two of them are standard input.
pub fn check_paths<'a>(output: &Path, inputs: impl Iterator<Item = &'a Path> + Clone) -> Result<()> {
    if inputs.clone().filter(|&input| input == Path::new("-")).count() > 1 {
        return Err(Error::Usage("only one input can be standard input (-)".to_owned()));
    }
    pirnakit::io::refuse_overwrite(output, inputs)
}
