//! Drawing pieces of exons evenly, however many transcripts share a base.

use std::cmp::Reverse;

use rand::Rng;

use super::Source;
use crate::genome::Locus;
use crate::runtime::Random;

pub(super) struct Exons<'a> {
    /// By strand and position, without those that lie inside another.
    exons: Vec<Source<'a>>,
    /// The running total of their bases. Where exons overlap, the later one has the shared bases.
    totals: Vec<u64>,
}

impl<'a> Exons<'a> {
    pub fn new(mut exons: Vec<Source<'a>>) -> Self {
        let track = |exon: &Source| (exon.locus.chromosome, exon.locus.strand);
        exons.sort_by_key(|exon| (track(exon), exon.locus.start, Reverse(exon.locus.end)));
        exons.dedup_by(|next, kept| track(next) == track(kept) && next.locus.end <= kept.locus.end);
        let mut total = 0;
        let add = |(at, exon): (usize, &Source)| {
            let next = exons.get(at + 1).filter(|next| track(next) == track(exon));
            total += next.map_or(u64::MAX, |next| next.locus.start).min(exon.locus.end) - exon.locus.start;
            total
        };
        Self { totals: exons.iter().enumerate().map(add).collect(), exons }
    }

    /// The `length` bases from a random exonic base, unless they run out of its exon.
    pub fn draw(&self, length: usize, random: &mut Random) -> Option<Source<'a>> {
        let base = random.random_range(0..*self.totals.last().filter(|&&total| total > 0)?);
        let at = self.totals.partition_point(|&total| total <= base);
        let exon = self.exons[at];
        let start = exon.locus.start + base - self.totals[..at].last().unwrap_or(&0);
        let end = start + length as u64;
        (end <= exon.locus.end).then_some(Source { locus: Locus { start, end, ..exon.locus }, ..exon })
    }
}
