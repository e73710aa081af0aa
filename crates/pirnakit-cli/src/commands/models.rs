//! `pirnakit models`: list the built-in models, or describe one.

use std::path::PathBuf;

use pirnakit::Result;
use pirnakit::io::{Output, refuse_overwrite};
use pirnakit::model::{BUILT_IN_NAMES, DEFAULT_MODEL, Model};
use serde_json::json;

/// List the built-in models, or describe one: its data, its scores and its limits
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pirnakit models
  pirnakit models animal
  pirnakit models my.model --json")]
pub struct Arguments {
    /// A built-in name or a model file
    model: Option<PathBuf>,

    /// Write JSON
    #[arg(long)]
    json: bool,

    /// The file to write
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

pub fn execute(arguments: Arguments) -> Result<()> {
    refuse_overwrite(&arguments.output, &arguments.model)?;
    let built_in =
        || BUILT_IN_NAMES.iter().map(|&name| Ok((name, Model::built_in(name)?))).collect::<Result<Vec<_>>>();
    let text = match (&arguments.model, arguments.json) {
        (Some(model), false) => Model::open(model)?.description().to_string(),
        (Some(model), true) => format!("{:#}\n", json!(Model::open(model)?.description())),
        (None, false) => built_in()?.iter().map(|(name, model)| line(name, model)).collect(),
        (None, true) => {
            let all =
                built_in()?.into_iter().map(|(name, model)| (name.to_owned(), json!(model.description())));
            format!("{:#}\n", serde_json::Value::Object(all.collect()))
        }
    };
    Output::write_whole(&arguments.output, text.as_bytes())
}

fn line(name: &str, model: &Model) -> String {
    let default = if name == DEFAULT_MODEL { " (the default)" } else { "" };
    format!("{name:<14}{}{default}\n", model.description().provenance.purpose)
}
