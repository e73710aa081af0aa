//! The located sequences among which a row's genomic neighbours are found.

use std::collections::BTreeMap;
use std::hint::select_unpredictable;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::Context;
use crate::genome::{Locus, chromosome_key};
use crate::io::Rows;
use crate::sequence::fingerprint;

/// One locus of a pooled sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Member {
    pub start: u64,
    /// Tells sequences apart without holding them, so that none is its own neighbour.
    pub sequence: u32,
}

/// A locus on offer to a pool.
pub(super) struct Candidate<'a> {
    pub sequence: &'a [u8],
    /// `None` for an unlabelled sequence.
    pub label: Option<bool>,
    pub locus: &'a Locus,
}

/// The members on each chromosome, by position.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Pool(BTreeMap<String, Vec<Member>>);

pub(super) fn sequence_tag(sequence: &[u8]) -> u32 {
    fingerprint(sequence) as u32
}

/// One key that all aliases of the chromosome `name` share.
fn key_of(name: &str, context: &Context) -> String {
    chromosome_key(
        context.references.assembly.as_deref().map_or(name, |assembly| assembly.official_name(name)),
    )
}

impl Pool {
    /// The starts of the training rows, and of any unlabelled sequences that are not among them.
    pub fn new(training: &Rows, context: &Context) -> Self {
        Self::of_some(training, context, |candidate| Some(candidate.locus.start))
    }

    /// Those of the same loci to which `place` gives a position.
    pub fn of_some(training: &Rows, context: &Context, place: impl Fn(&Candidate) -> Option<u64>) -> Self {
        let mut pool = Self(BTreeMap::new());
        pool.add(training, &training.labels, context, &place);
        if let Some(unlabelled) = &context.references.unlabelled {
            let labelled: HashSet<&[u8]> = training.sequences.iter().collect();
            pool.add(unlabelled, &[], context, |candidate| {
                place(candidate).filter(|_| !labelled.contains(candidate.sequence))
            });
        }
        for members in pool.0.values_mut() {
            members.sort_unstable();
            members.dedup();
        }
        pool
    }

    fn add(
        &mut self,
        rows: &Rows,
        labels: &[bool],
        context: &Context,
        place: impl Fn(&Candidate) -> Option<u64>,
    ) {
        let mut by_id = vec![Vec::new(); rows.chromosomes.len()];
        for (row, (sequence, loci)) in rows.sequences.iter().zip(rows.loci.iter()).enumerate() {
            for locus in loci {
                let start = place(&Candidate { sequence, label: labels.get(row).copied(), locus });
                by_id[locus.chromosome.index()]
                    .extend(start.map(|start| Member { start, sequence: sequence_tag(sequence) }));
            }
        }
        for (name, members) in rows.chromosomes.iter().zip(by_id).filter(|(_, members)| !members.is_empty()) {
            self.0.entry(key_of(name, context)).or_default().extend(members);
        }
    }

    /// The members on each chromosome id of `rows`.
    pub fn by_chromosome_id(&self, rows: &Rows, context: &Context) -> Vec<&[Member]> {
        rows.by_chromosome(|name| self.0.get(&key_of(name, context)).map_or(&[][..], Vec::as_slice))
    }
}

/// The `members` from `position` outwards, nearest first, without those inside `gap`.
pub(super) fn outwards(
    members: &[Member],
    position: u64,
    gap: std::ops::Range<u64>,
) -> impl Iterator<Item = &Member> {
    // The members on their way are those before `before` and those from `after` on.
    let mut before = members.partition_point(|member| member.start < gap.start);
    let mut after =
        if gap.is_empty() { before } else { members.partition_point(|member| member.start < gap.end) };
    let distance =
        move |at: usize| members.get(at).map_or(u64::MAX, |member| member.start.abs_diff(position));
    std::iter::from_fn(move || {
        let goes_left = distance(before.wrapping_sub(1)) <= distance(after);
        let next = members.get(select_unpredictable(goes_left, before.wrapping_sub(1), after))?;
        (before, after) = (before - usize::from(goes_left), after + usize::from(!goes_left));
        Some(next)
    })
}

/// The finite stand-in for an infinite distance: no two positions on a chromosome are further apart.
pub(super) fn far_distance(training: &Rows, context: &Context) -> f32 {
    let furthest_locus = training.loci.items().iter().map(|locus| locus.end).max();
    let longest = context.references.assembly.as_ref().and_then(|assembly| assembly.longest());
    longest.max(furthest_locus).unwrap_or(1) as f32
}
