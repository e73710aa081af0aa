//! The located training sequences among which a row's genomic neighbours are found.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::Context;
use crate::genome::{Strand, chromosome_key};
use crate::io::Rows;
use crate::sequence::fingerprint;

/// One locus of a pooled sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Member {
    pub start: u64,
    /// Tells sequences apart without holding them, so that none is its own neighbour.
    pub sequence: u32,
    pub strand: Strand,
    /// `None` for an unlabelled sequence.
    pub label: Option<bool>,
}

/// The members on each chromosome, by position.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Pool(BTreeMap<String, Vec<Member>>);

pub(super) fn sequence_tag(sequence: &[u8]) -> u32 {
    fingerprint(sequence) as u32
}

/// For each chromosome id of `rows`, one key that all the chromosome's aliases share.
fn chromosome_keys<'a>(rows: &'a Rows, context: &'a Context) -> impl Iterator<Item = String> {
    let assembly = context.references.assembly.as_deref();
    rows.chromosomes
        .iter()
        .map(move |name| chromosome_key(assembly.map_or(name, |assembly| assembly.official_name(name))))
}

impl Pool {
    /// The loci of the training rows, and of any unlabelled sequences that are not among them.
    pub fn new(training: &Rows, context: &Context) -> Self {
        let mut pool = Self(BTreeMap::new());
        pool.add(training, context, |row| Some(training.labels.get(row).copied()));
        if let Some(unlabelled) = &context.references.unlabelled {
            let labelled: HashSet<&[u8]> = training.sequences.iter().collect();
            pool.add(unlabelled, context, |row| {
                (!labelled.contains(&unlabelled.sequences[row])).then_some(None)
            });
        }
        for members in pool.0.values_mut() {
            members.sort_unstable();
            members.dedup();
        }
        pool
    }

    /// Adds each row for which `label_if_wanted` gives a value.
    fn add(
        &mut self,
        rows: &Rows,
        context: &Context,
        label_if_wanted: impl Fn(usize) -> Option<Option<bool>>,
    ) {
        let mut by_id = vec![Vec::new(); rows.chromosomes.len()];
        for (row, loci) in rows.loci.iter().enumerate() {
            let Some(label) = label_if_wanted(row) else { continue };
            let sequence = sequence_tag(&rows.sequences[row]);
            for locus in loci {
                by_id[locus.chromosome.index()].push(Member {
                    start: locus.start,
                    sequence,
                    strand: locus.strand,
                    label,
                });
            }
        }
        for (key, members) in
            chromosome_keys(rows, context).zip(by_id).filter(|(_, members)| !members.is_empty())
        {
            self.0.entry(key).or_default().extend(members);
        }
    }

    /// The members on each chromosome id of `rows`.
    pub fn by_chromosome_id(&self, rows: &Rows, context: &Context) -> Vec<&[Member]> {
        chromosome_keys(rows, context).map(|key| self.0.get(&key).map_or(&[][..], Vec::as_slice)).collect()
    }
}

/// The finite stand-in for an infinite distance: no two positions on a chromosome are further apart.
pub(super) fn far_distance(training: &Rows, context: &Context) -> f32 {
    let furthest_locus = training.loci.items().iter().map(|locus| locus.end).max();
    let longest = context.references.assembly.as_ref().and_then(|assembly| assembly.longest());
    longest.max(furthest_locus).unwrap_or(1) as f32
}
