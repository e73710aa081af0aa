//! Finding the 3′ adapter of a library, and cutting reads down to their inserts.

mod detect;
mod trim;

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{KITS, Kit};
use crate::Error;
use crate::sequence::{Sequences, is_unambiguous, normalise};

pub(crate) use trim::Trimmer;

/// The bases of a kit's adapter that are looked for. More would reach into variable parts of some kits.
const ADAPTER_BASES: usize = 21;
const GIVEN_BASES: std::ops::RangeInclusive<usize> = 6..=100;

/// What the user says of the adapter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum AdapterChoice {
    /// Find it in the reads.
    #[default]
    Detect,
    /// The reads are inserts already.
    None,
    /// The adapter and random bases of this kit.
    Kit(&'static Kit),
    /// This sequence.
    Sequence(Vec<u8>),
}

impl FromStr for AdapterChoice {
    type Err = Error;

    /// Reads `auto`, `none`, a word of a kit's name, or a sequence.
    fn from_str(text: &str) -> Result<Self, Error> {
        let is_named = |kit: &&Kit| {
            kit.name.split([' ', '/']).chain([kit.name]).any(|word| word.eq_ignore_ascii_case(text))
        };
        if text.eq_ignore_ascii_case("auto") {
            return Ok(Self::Detect);
        } else if text.eq_ignore_ascii_case("none") {
            return Ok(Self::None);
        } else if let Some(kit) = KITS.iter().find(is_named) {
            return Ok(Self::Kit(kit));
        }
        let mut bases = Vec::new();
        let is_sequence = normalise(text.as_bytes(), &mut bases).is_ok() && is_unambiguous(&bases);
        if is_sequence && GIVEN_BASES.contains(&bases.len()) {
            return Ok(Self::Sequence(bases));
        }
        let kits: Vec<&str> = KITS.iter().map(|kit| kit.name).collect();
        Err(Error::Usage(format!(
            "give auto, none, 6 to 100 of the bases ACGT, or a kit: {}",
            kits.join(", ")
        )))
    }
}

/// What surrounds the insert in the reads of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadLayout {
    /// The 3′ adapter; `None` if the reads have none.
    pub adapter: Option<String>,
    /// The kit that has this adapter, if we know one.
    pub kit: Option<String>,
    /// The random bases at the 5′ and at the 3′ end of the insert.
    pub random_bases: [usize; 2],
    /// The length of the UMI that follows the adapter.
    pub umi_length: usize,
}

impl ReadLayout {
    /// The layout of a file that begins with `reads`. What the user has not stated is found in them.
    pub(crate) fn of(reads: &Sequences, choice: &AdapterChoice, random_bases: Option<[usize; 2]>) -> Self {
        let adapter = match choice {
            AdapterChoice::Detect => detect::adapter(reads),
            AdapterChoice::None => None,
            AdapterChoice::Kit(kit) => Some(sought_part(kit).to_vec()),
            AdapterChoice::Sequence(bases) => Some(bases.clone()),
        };
        let random_bases = random_bases.unwrap_or_else(|| match choice {
            AdapterChoice::Kit(kit) => [kit.random_bases; 2],
            AdapterChoice::None => [0, 0],
            _ => {
                let trimmer = Trimmer::new(adapter.as_deref(), [0, 0]);
                let inserts = Vec::from_iter(reads.iter().filter_map(|read| trimmer.insert(read)));
                match detect::random_bases(inserts.iter().copied()) {
                    [0, 0] => adapter
                        .as_ref()
                        .and_then(|adapter| detect::switch_bases(adapter, &inserts))
                        .unwrap_or([0, 0]),
                    found => found,
                }
            }
        });
        let is_its_adapter = |kit: &&Kit| {
            adapter
                .as_ref()
                .is_some_and(|bases| kit.adapter.starts_with(bases) || bases.starts_with(kit.adapter))
        };
        let kit = KITS.iter().filter(is_its_adapter).min_by_key(|kit| [kit.random_bases; 2] != random_bases);
        Self {
            adapter: adapter.map(|bases| String::from_utf8_lossy(&bases).into_owned()),
            kit: kit.map(|kit| kit.name.to_owned()),
            random_bases,
            umi_length: kit.map_or(0, |kit| kit.umi_length),
        }
    }

    pub(crate) fn trimmer(&self) -> Trimmer {
        Trimmer::new(self.adapter.as_deref().map(str::as_bytes), self.random_bases)
    }
}

impl std::fmt::Display for ReadLayout {
    fn fmt(&self, text: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.adapter, &self.kit) {
            (None, _) => write!(text, "taken as already trimmed")?,
            (Some(adapter), None) => write!(text, "adapter {adapter} (of no known kit)")?,
            (Some(adapter), Some(kit)) => write!(text, "adapter {adapter} ({kit})")?,
        }
        if self.random_bases != [0, 0] {
            write!(text, ", {} + {} random bases", self.random_bases[0], self.random_bases[1])?;
        }
        if self.umi_length > 0 {
            write!(text, ", then a UMI of {} nt (not deduplicated)", self.umi_length)?;
        }
        Ok(())
    }
}

fn sought_part(kit: &Kit) -> &'static [u8] {
    &kit.adapter[..kit.adapter.len().min(ADAPTER_BASES)]
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::runtime::seeded;
    use crate::sequence::random_sequence;

    /// Reads of `cycles` bases from 400 RNAs of very unequal abundance, and their true inserts.
    fn library(adapter: &[u8], random_bases: usize, umi: usize, cycles: usize) -> (Sequences, Sequences) {
        let random = &mut seeded(3);
        let rnas: Vec<Vec<u8>> = (0..400).map(|index| random_sequence(20 + index % 10, random)).collect();
        let inserts: Sequences =
            (0..3000).map(|_| &rnas[(random.random::<f64>().powi(4) * 400.0) as usize]).collect();
        let reads = inserts.iter().map(|insert| {
            let [left, right, umi] = [random_bases, random_bases, umi].map(|n| random_sequence(n, random));
            let read = [&left, insert, &right, adapter, &umi, KITS[2].adapter, &[b'A'; 40]].concat();
            read[..cycles].to_vec()
        });
        (reads.collect(), inserts)
    }

    fn assert_inserts_are_recovered(reads: &Sequences, inserts: &Sequences) -> ReadLayout {
        let layout = ReadLayout::of(reads, &AdapterChoice::Detect, None);
        let trimmer = layout.trimmer();
        let right =
            reads.iter().zip(inserts.iter()).filter(|(read, insert)| trimmer.insert(read) == Some(insert));
        assert!(right.count() >= reads.len() * 99 / 100, "{layout}");
        layout
    }

    #[test]
    fn every_kit_is_told_from_the_others_at_any_read_length() {
        for (kit, cycles) in KITS.iter().flat_map(|kit| [36, 50, 75].map(|cycles| (kit, cycles))) {
            let (reads, inserts) =
                library(kit.adapter, kit.random_bases, kit.umi_length, cycles + 2 * kit.random_bases);
            assert_eq!(assert_inserts_are_recovered(&reads, &inserts).kit.unwrap(), kit.name);
        }
    }

    #[test]
    fn an_unknown_adapter_is_found_even_before_a_known_one() {
        for (umi, cycles) in [(0, 44), (0, 75), (10, 75)] {
            let (reads, inserts) = library(b"GACTTCCGATAGGCTAACGTCA", 0, umi, cycles);
            assert_eq!(assert_inserts_are_recovered(&reads, &inserts).kit, None);
        }
    }

    #[test]
    fn the_bases_of_a_template_switch_are_cut_only_where_the_reads_show_them() {
        let random = &mut seeded(5);
        // Copies alone show the bases, then the first U alone, and then there are none.
        for (rnas, first, head, expected) in [
            (100, "", None, 3),
            (3000, "T", Some("GGG"), 3),
            (100, "", Some(""), 0),
            (3000, "T", Some(""), 0),
        ] {
            let rnas = Vec::from_iter((0..rnas).map(|rna| random_sequence(22 + rna % 7, random)));
            let reads = rnas.iter().cycle().take(3000).map(|rna| {
                let head = head.map_or_else(|| random_sequence(3, random), |head: &str| head.into());
                [&head, first.as_bytes(), rna, &[b'A'; 30]].concat()[..51].to_vec()
            });
            let layout = ReadLayout::of(&reads.collect(), &AdapterChoice::Sequence(vec![b'A'; 10]), None);
            assert_eq!(layout.random_bases, [expected, 0], "{} RNAs after {head:?}", rnas.len());
        }
    }

    #[test]
    fn trimmed_reads_are_left_alone() {
        let (_, inserts) = library(b"", 0, 0, 30);
        assert_eq!(assert_inserts_are_recovered(&inserts, &inserts), ReadLayout::default());
    }
}
