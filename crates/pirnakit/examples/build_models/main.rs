//! Rebuilds the built-in models, and measures each on data that it never saw.
//!
//! `cargo run --release --example build_models -- DATA crates/pirnakit/assets/models [NAME...]`

mod animal;
mod data;
mod located;
mod overlap;

use std::path::PathBuf;

use pirnakit::io::Output;
use pirnakit::{Error, Job, Result};

use crate::data::Data;
use crate::located::{FLY, HUMAN};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (Some(data), Some(folder)) = (arguments.next(), arguments.next().map(PathBuf::from)) else {
        return Err(Error::Usage("give the folder of public data, and the folder for the models".to_owned()));
    };
    let names: Vec<String> = arguments.collect();
    let data = Data { folder: data.into(), job: Job::new(None)? };
    for &name in pirnakit::model::BUILT_IN_NAMES
        .iter()
        .filter(|&name| names.is_empty() || names.iter().any(|n| n == name))
    {
        let model = match name {
            "animal" => animal::build(&data),
            "human-hg38" => located::best(&HUMAN, &data),
            "fly-dm6" => located::best(&FLY, &data),
            "pirpred-hg38" => located::pirpred(&HUMAN, &data),
            "pirpred-dm6" => located::pirpred(&FLY, &data),
            _ => Err(Error::Usage(format!("there is no recipe for {name}"))),
        }?;
        println!("{name}\n{}", model.description());
        model.save(Output::create(&folder.join(format!("{name}.model")))?)?;
    }
    Ok(())
}
