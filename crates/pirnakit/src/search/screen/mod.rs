//! The screen for what is no piRNA: pieces of structural RNAs, miRNAs, simple repeats and adapters.

mod artefacts;
mod catalogue;
mod chain;
mod finding;
mod kmers;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
pub use finding::{Class, Finding};

use self::catalogue::Catalogue;
use self::chain::SHORTEST_MATCH;
use crate::io::{FastxReader, Input};
use crate::runtime::simd;
use crate::{Error, Result};

/// Far more than all structural RNAs of a species; beyond it most 16-mers of a read would match by chance.
const MAX_ADDED_BASES: usize = 50_000_000;
/// A longer record of a miRNA is its precursor.
const LONGEST_MATURE_MIRNA: usize = 30;

static BUILTIN: LazyLock<Screen> = LazyLock::new(|| {
    let catalogue = postcard::from_bytes(include_bytes!("../../../assets/screen.bin"));
    Screen { catalogues: vec![Arc::new(catalogue.expect("the example build_screen wrote the asset"))] }
});

/// An RNA whose pieces the screen rejects.
#[derive(Clone, Debug)]
pub struct Gene {
    /// Its class.
    pub class: Class,
    /// The name that findings give, if any.
    pub name: Option<String>,
    /// Its normalised sequence, in sense.
    pub sequence: Vec<u8>,
}

/// Recognises sequences that are no piRNAs. A clone is cheap.
///
/// ```
/// let finding = pirnakit::internals::Screen::builtin().check(b"GCATTGGTGGTTCAGTGGTAGAATTCTCGC");
/// assert_eq!(finding.unwrap().to_string(), "tRNA fragment (tRNA-Gly)");
/// ```
#[derive(Clone)]
pub struct Screen {
    catalogues: Vec<Arc<Catalogue<'static>>>,
}

impl Screen {
    /// The screen for human, mouse, rat and fly, whose conserved genes cover much of other animals'.
    pub fn builtin() -> &'static Self {
        &BUILTIN
    }

    /// The built-in screen and the genes of the FASTA files at `paths`.
    pub(crate) fn with_files(paths: &[PathBuf]) -> Result<Self> {
        paths.iter().try_fold(BUILTIN.clone(), |screen, path| screen.with_fasta(Input::open(path)?))
    }

    /// This screen and the genes of a FASTA file. A header gives a gene its name and, if it names one,
    /// its class; a tRNA gets its CCA.
    fn with_fasta(&self, input: Input) -> Result<Self> {
        let (mut reader, mut genes, mut bases) = (FastxReader::new(input), Vec::new(), 0);
        while let Some(record) = reader.next_record()? {
            genes.push(added_gene(&String::from_utf8_lossy(record.header), record.sequence));
            bases += record.sequence.len();
            if bases > MAX_ADDED_BASES {
                let millions = MAX_ADDED_BASES / 1_000_000;
                let message = format!(
                    "more than {millions} million bases; give the structural RNAs of one species, \
                     not a genome or a transcriptome"
                );
                return Err(Error::in_file(reader.name(), message));
            }
        }
        if genes.iter().all(|gene| gene.sequence.len() < SHORTEST_MATCH) {
            let message = format!("no sequence of {SHORTEST_MATCH} nt or more to screen against");
            return Err(Error::in_file(reader.name(), message));
        }
        let mut screen = self.clone();
        screen.catalogues.push(Arc::new(Catalogue::new(&genes, &[])));
        Ok(screen)
    }

    /// Why a normalised sequence is no piRNA, if the screen knows.
    pub fn check(&self, sequence: &[u8]) -> Option<Finding<'_>> {
        dispatch!(simd::level(), simd => check(simd, self, sequence))
    }

    /// The bytes of a built-in screen of `genes`. It passes whatever matches `spared` better than them.
    pub fn encode(genes: &[Gene], spared: &[Vec<u8>]) -> Vec<u8> {
        postcard::to_stdvec(&Catalogue::new(genes, spared)).expect("plain data always serialises")
    }
}

#[simd]
fn check<'a, S: Simd>(simd: S, screen: &'a Screen, sequence: &[u8]) -> Option<Finding<'a>> {
    if let Some(finding) = artefacts::adapter(simd, sequence).or(artefacts::low_complexity(sequence)) {
        return Some(finding);
    }
    // Of equal matches the last wins, so the user's own name for a gene comes before ours.
    let mut best = (0, None);
    for catalogue in &screen.catalogues {
        if let Some((score, finding)) = catalogue.find(simd, sequence).filter(|found| found.0 >= best.0) {
            best = (score, Some(finding));
        }
    }
    best.1
}

fn added_gene(header: &str, sequence: &[u8]) -> Gene {
    let class = match Class::named_in(header) {
        Class::MiRna if sequence.len() > LONGEST_MATURE_MIRNA => Class::MiRnaHairpin,
        class => class,
    };
    let name = header.split_whitespace().next();
    let name = name.map(|name| name.strip_prefix(&format!("{}|", class.name())).unwrap_or(name).to_owned());
    let tail: &[u8] = if class == Class::TRna { b"CCA" } else { b"" };
    Gene { class, name, sequence: [sequence, tail].concat() }
}
