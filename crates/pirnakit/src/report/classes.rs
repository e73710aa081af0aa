//! The classes of reads, gathered into as many groups as can be told apart by colour.

use super::plot::palette::*;
use crate::summary::{ClassReads, Library};

/// Classes that are drawn as one.
pub(super) struct Group {
    pub name: &'static str,
    pub colour: Colour,
    classes: &'static [&'static str],
}

const fn group(name: &'static str, colour: Colour, classes: &'static [&'static str]) -> Group {
    Group { name, colour, classes }
}

/// The groups of kept reads, from the foot of a stack upwards. The last takes every class that is not named.
pub(super) const GROUPS: [Group; 10] = [
    group("piRNA", BLUE, &["piRNA"]),
    group("miRNA", ORANGE, &["miRNA", "miRNA hairpin"]),
    group("siRNA", GREEN, &["siRNA"]),
    group("other transposon", SKY, &["other transposon"]),
    group("rRNA", VERMILION, &["rRNA"]),
    group("tRNA", PURPLE, &["tRNA"]),
    group("other ncRNA", YELLOW, &["Y RNA", "vault RNA", "snRNA", "snoRNA", "other ncRNA"]),
    group("spike-in", INK, &["spike-in"]),
    group("unplaced", SILVER, &["unplaced"]),
    group("other", GREY, &[]),
];

impl Group {
    pub fn of(class: &ClassReads) -> &'static Self {
        let [named @ .., rest] = &GROUPS;
        named.iter().find(|group| group.classes.contains(&class.class.as_str())).unwrap_or(rest)
    }

    fn members<'a>(&self, library: &'a Library) -> impl Iterator<Item = &'a ClassReads> {
        library.classes.iter().filter(|class| is_kept(class) && Self::of(class).name == self.name)
    }

    pub fn reads(&self, library: &Library) -> u64 {
        self.members(library).map(|class| class.reads).sum()
    }

    pub fn reads_by_length(&self, library: &Library) -> Vec<u64> {
        sum_by_length(self.members(library), library)
    }
}

pub(super) fn is_kept(class: &ClassReads) -> bool {
    !class.by_length.is_empty()
}

/// The kept reads of each length, from the shortest that is kept.
pub(super) fn reads_by_length(library: &Library) -> Vec<u64> {
    sum_by_length(library.classes.iter(), library)
}

fn sum_by_length<'a>(classes: impl Iterator<Item = &'a ClassReads>, library: &Library) -> Vec<u64> {
    let mut sums = vec![0; library.first_base_by_length.len()];
    for class in classes {
        sums.iter_mut().zip(&class.by_length).for_each(|(sum, reads)| *sum += reads);
    }
    sums
}
