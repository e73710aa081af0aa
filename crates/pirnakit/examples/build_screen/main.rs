//! Rebuilds the built-in screen from the folder of public data.
//!
//! `cargo run --release --example build_screen -- DATA`

mod genes;
mod sines;
mod trna;

use std::error::Error;
use std::path::Path;

use pirnakit::internals::{Class, FIVE_PRIME_ADAPTER, FastxReader, Gene, KITS, Screen};
use pirnakit::io::Input;

/// In this order, which decides whose name a shared sequence gets.
const SPECIES: [&str; 4] = ["human", "mouse", "rat", "fly"];

/// One record of the sources, whose headers read `kind|id`.
pub struct Record {
    species: &'static str,
    kind: String,
    id: String,
    sequence: Vec<u8>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let data = std::env::args().nth(1).ok_or("usage: build_screen DATA")?;
    let data = Path::new(&data);
    let mut records = Vec::new();
    for species in SPECIES {
        records.extend(read(&data.join(format!("ncrna/{species}.fa.gz")), species)?);
    }
    let full_length = read(&data.join("labelled/human_full_length_ncrna.fa.gz"), "human")?;
    let hairpins = full_length.into_iter().filter(|record| record.kind == "pre-miRNA");
    let mut genes = genes::from_records(&hairpins.chain(records).collect::<Vec<_>>())?;
    let spared = sines::mask(&mut genes);
    let adapters = KITS.iter().map(|kit| (kit.name, kit.adapter)).chain([("5′ adapter", FIVE_PRIME_ADAPTER)]);
    genes.extend(adapters.map(|(name, bases)| Gene {
        class: Class::Adapter,
        name: Some(name.into()),
        sequence: bases.to_vec(),
    }));
    let bytes = Screen::encode(&genes, &spared);
    let asset = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/screen.bin");
    std::fs::write(&asset, &bytes)?;
    eprintln!("{}: {} sequences in {} bytes", asset.display(), genes.len(), bytes.len());
    Ok(())
}

fn read(path: &Path, species: &'static str) -> Result<Vec<Record>, Box<dyn Error>> {
    let (mut reader, mut records) = (FastxReader::new(Input::open(path)?), Vec::new());
    while let Some(record) = reader.next_record()? {
        let (kind, id) = str::from_utf8(record.name())?.split_once('|').ok_or("a header lacks its class")?;
        records.push(Record {
            species,
            kind: kind.into(),
            id: id.into(),
            sequence: record.sequence.to_vec(),
        });
    }
    Ok(records)
}
