//! Assemblies: chromosome names and their aliases, lengths, telomeres and centromeres.

use std::sync::OnceLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

const BUILT_IN: [(&str, &str, &str); 5] = [
    ("hg38", "GRCh38", include_str!("../../assets/assemblies/hg38.txt")),
    ("hg19", "GRCh37", include_str!("../../assets/assemblies/hg19.txt")),
    ("dm6", "BDGP6", include_str!("../../assets/assemblies/dm6.txt")),
    ("dm3", "BDGP5", include_str!("../../assets/assemblies/dm3.txt")),
    ("mm39", "GRCm39", include_str!("../../assets/assemblies/mm39.txt")),
];

/// The telomeres and centromere of one chromosome, as 0-based positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Landmarks {
    /// Where the first telomere ends.
    pub first_telomere_end: u64,
    /// Where the last telomere begins, if that is known.
    pub last_telomere_start: Option<u64>,
    /// The start and end of the centromere. On a fly arm both lie at one end.
    pub centromere: Option<(u64, u64)>,
}

/// A chromosome or scaffold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chromosome {
    /// Its name, then its aliases.
    pub names: Vec<String>,
    /// Its length, if that is known.
    pub length: Option<u64>,
    /// `None` for a scaffold.
    pub landmarks: Option<Landmarks>,
}

/// The sequences of a genome assembly.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assembly {
    name: String,
    chromosomes: Vec<Chromosome>,
    #[serde(skip)]
    by_key: OnceLock<HashMap<String, usize>>,
}

/// The form in which names are compared: `chr1` and `1` are one, as are `chrM` and `MT`.
pub fn chromosome_key(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    match name.strip_prefix("chr").unwrap_or(&name) {
        "mt" | "mitochondrion_genome" => "m".to_owned(),
        rest => rest.to_owned(),
    }
}

/// Whether `name` is of the kind that whole nuclear chromosomes have: `7`, `chr2L`, `X`, `IV`.
fn names_a_chromosome(name: &str) -> bool {
    let key = chromosome_key(name);
    let number = key.trim_end_matches(['l', 'r', 'a', 'b']);
    let is_numbered = (1..=2).contains(&number.len()) && number.bytes().all(|digit| digit.is_ascii_digit());
    is_numbered
        || key.starts_with("nc_")
        || (!key.is_empty() && key.bytes().all(|letter| b"ivxywz".contains(&letter)))
}

impl Assembly {
    /// An assembly of `chromosomes`.
    pub(crate) fn new(name: impl Into<String>, chromosomes: Vec<Chromosome>) -> Self {
        Self { name: name.into(), chromosomes, by_key: OnceLock::new() }
    }

    /// The names of the built-in assemblies.
    pub(crate) fn built_in_names() -> [&'static str; 5] {
        BUILT_IN.map(|(name, ..)| name)
    }

    /// The built-in assembly called `name` by UCSC or by its makers.
    pub fn built_in(name: &str) -> Option<&'static Self> {
        static PARSED: [OnceLock<Assembly>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];
        let is_named = |(short, long, _): &(&str, &str, &str)| {
            [short, long].iter().any(|n| n.eq_ignore_ascii_case(name))
        };
        let at = BUILT_IN.iter().position(is_named)?;
        let (name, _, table) = BUILT_IN[at];
        let lines = table.lines().filter(|line| !line.starts_with('#'));
        Some(PARSED[at].get_or_init(|| Self::new(name, lines.map(parse_built_in).collect())))
    }

    /// Every built-in assembly.
    pub(crate) fn all_built_in() -> impl Iterator<Item = &'static Self> {
        Self::built_in_names().into_iter().filter_map(Self::built_in)
    }

    /// The built-in name, or the name of the user's file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The chromosome or scaffold with this name or alias.
    pub fn find(&self, name: &str) -> Option<&Chromosome> {
        let by_key = self.by_key.get_or_init(|| {
            let chromosomes = self.chromosomes.iter().enumerate();
            chromosomes
                .flat_map(|(at, c)| c.names.iter().map(move |name| (chromosome_key(name), at)))
                .collect()
        });
        by_key.get(&chromosome_key(name)).map(|&at| &self.chromosomes[at])
    }

    /// The one name that stands for `name` and all its aliases.
    pub fn official_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.find(name).and_then(|chromosome| chromosome.names.first()).map_or(name, String::as_str)
    }

    /// The length of the longest chromosome.
    pub(crate) fn longest(&self) -> Option<u64> {
        self.chromosomes.iter().filter_map(|chromosome| chromosome.length).max()
    }

    /// Whether `name`, which this assembly lacks, shows that the coordinates are of another one.
    ///
    /// Patches, alternative loci and decoys are in no list, so an unknown name is otherwise a scaffold.
    pub(crate) fn is_foreign(&self, name: &str) -> bool {
        let is_mitochondrion = chromosome_key(name) == "m";
        let is_elsewhere =
            || Self::all_built_in().any(|other| other.find(name).is_some_and(|c| c.landmarks.is_some()));
        !is_mitochondrion && (names_a_chromosome(name) || is_elsewhere())
    }
}

fn parse_built_in(line: &str) -> Chromosome {
    let (names, numbers) = line.split_once(' ').expect("a built-in line has names and a length");
    let numbers: Vec<u64> =
        numbers.split(' ').map(|number| number.parse().expect("a built-in number")).collect();
    let landmarks = match numbers[..] {
        [length, telomere, start, end] => Some(Landmarks {
            first_telomere_end: telomere,
            last_telomere_start: Some(length - telomere),
            centromere: Some((start, end)),
        }),
        _ => None,
    };
    Chromosome { names: names.split('=').map(str::to_owned).collect(), length: Some(numbers[0]), landmarks }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aliases_name_one_chromosome() {
        let hg38 = Assembly::built_in("GRCh38").unwrap();
        for alias in ["chr1", "1", "Chr1", "NC_000001.11"] {
            assert_eq!(hg38.find(alias).unwrap().length, Some(248_956_422), "{alias}");
        }
        assert_eq!(hg38.official_name("MT"), "chrM");
        assert_eq!(Assembly::all_built_in().count(), 5);
    }

    #[test]
    fn other_species_chromosomes_are_foreign_and_patches_are_not() {
        let hg38 = Assembly::built_in("hg38").unwrap();
        assert!(
            ["chr2L", "chr25", "IV", "NC_000001.10", "NT_033779.5"].iter().all(|name| hg38.is_foreign(name))
        );
        assert!(!["chr6_GL000250v2_alt", "chrEBV", "scaffold_7"].iter().any(|name| hg38.is_foreign(name)));
    }
}
