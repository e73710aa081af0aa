//! Whether the libraries hold piRNAs, and of which sizes.

use std::ops::RangeInclusive;

use hashbrown::HashSet;
use rayon::prelude::*;

use super::screened::Screened;
use super::{Findings, Signs, SizeRange, SizeSource};
use crate::library::bias::{Bias, USUAL_SIZES, pirna_sizes, without_mirna_tails};
use crate::library::{Pool, complement};
use crate::sequence::is_unambiguous;

const SHORT_SIZES: RangeInclusive<usize> = 19..=22;

/// The reads that the signs rest on, for the pool and then, if there are several, for each sample.
fn for_each_library<T: Send>(
    pool: &Pool,
    screened: &Screened,
    work: impl Fn(usize, Vec<(&[u8], u64)>) -> T + Sync,
) -> Vec<T> {
    let rows: Vec<usize> =
        screened.passed_rows().filter(|&row| is_unambiguous(&pool.sequences[row])).collect();
    let samples = if pool.samples.len() > 1 { pool.by_sample(rows.iter().copied()) } else { Vec::new() };
    let library = |index: usize| {
        let reads = match index.checked_sub(1) {
            None => rows.iter().map(|&row| (&pool.sequences[row], pool.totals[row])).collect(),
            Some(sample) => samples[sample]
                .iter()
                .map(|&(row, reads)| (&pool.sequences[row as usize], reads.into()))
                .collect(),
        };
        work(index, without_mirna_tails(reads))
    };
    (0..=samples.len()).into_par_iter().map(library).collect()
}

/// One range for all samples: the pool's, widened to take in each sample's own, so that neither a
/// sample without piRNAs nor one with longer piRNAs loses reads to it.
pub(super) fn size_range(
    pool: &Pool,
    screened: &Screened,
    given: Option<RangeInclusive<usize>>,
) -> SizeRange {
    let inferred = || {
        let ranges = for_each_library(pool, screened, |_, reads| pirna_sizes(&reads)).into_iter().flatten();
        ranges.reduce(|a, b| *a.start().min(b.start())..=*a.end().max(b.end()))
    };
    let (sizes, source) = given
        .map(|sizes| (sizes, SizeSource::Given))
        .or_else(|| inferred().map(|sizes| (sizes, SizeSource::Inferred)))
        .unwrap_or((USUAL_SIZES, SizeSource::Default));
    SizeRange { min: *sizes.start(), max: *sizes.end(), source }
}

/// The signs of the pool, and of each sample.
pub(super) fn signs(findings: &Findings, source: SizeSource) -> (Signs, Vec<Signs>) {
    let mut all = for_each_library(findings.pool, findings.screened, |index, mut reads| {
        let shows_sizes = source == SizeSource::Inferred && pirna_sizes(&reads).is_some();
        reads.retain(|(bases, _)| findings.sizes.contains(&bases.len()));
        let bias = Bias::of(reads.iter());
        let (ping_pong, phasing) = match &findings.survey {
            Some(survey) => (
                survey.distances[index].ping_pong.as_ping_pong(),
                Some(survey.distances[index].phasing.as_phasing()),
            ),
            None => (complement::ping_pong(&reads), None),
        };
        let shows_first_u = shows_sizes || (source == SizeSource::Given && bias.first_u().is_clear());
        Signs {
            pirnas_found: shows_first_u || ping_pong.is_clear(),
            first_u: bias.first_u(),
            tenth_a: bias.tenth_a(),
            ping_pong,
            phasing,
        }
    });
    let pooled = all.remove(0);
    (pooled.clone(), if all.is_empty() { vec![pooled] } else { all })
}

/// The length under 23 nt at which many unrelated sequences begin with U, as nematodes' 21U RNAs do.
pub(super) fn short_pirna_size(findings: &Findings) -> Option<usize> {
    // A species' unknown miRNAs also begin with U, but their variants share a few hundred starts.
    const LEAST_STARTS: usize = 1000;
    // siRNAs lean towards a first U too, but half as far.
    const LEAST_STRENGTH: f64 = 0.4;
    let sequences = findings.screened.passed_rows().map(|row| &findings.pool.sequences[row]);
    let starts = HashSet::<_>::from_iter(
        sequences.filter(|bases| SHORT_SIZES.contains(&bases.len())).map(|bases| (bases.len(), &bases[..10])),
    );
    let first_u = |length: usize| {
        let reads = Vec::from_iter(starts.iter().filter(|start| start.0 == length).map(|start| (start.1, 1)));
        let first_u = Bias::of(reads.iter()).first_u();
        (reads.len() >= LEAST_STARTS && first_u.strength() >= LEAST_STRENGTH).then_some((length, first_u.z))
    };
    SHORT_SIZES.filter_map(first_u).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(length, _)| length)
}
