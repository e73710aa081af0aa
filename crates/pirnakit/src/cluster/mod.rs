//! piRNA clusters, and one verdict for each sequence from all the evidence.

mod candidates;
pub(crate) mod density;
mod formats;
mod located;
mod measure;
mod record;
pub(crate) mod verdict;

use std::ops::Range;

pub(crate) use candidates::Densities;
pub(crate) use formats::{bed, gff3, table};
pub use located::write_clusters;
pub(crate) use measure::{Measured, Support};
pub(crate) use record::{Cluster, Kind, Rule};

use self::density::Bin;
use crate::genome::{ChromosomeId, Reference};
use crate::library::PlacedReads;
use crate::library::tiles::Batcher;
use crate::search::{Hit, bracketing_repeats};
use crate::{Job, Result};

/// The clusters of a run and the candidates that were rejected, each in genome order.
#[derive(Default)]
pub(crate) struct Calls {
    pub clusters: Vec<Measured>,
    pub rejected: Vec<Measured>,
    pub densities: Densities,
}

impl Calls {
    /// Notes which clusters lie between the arms of an inverted repeat.
    pub fn find_inverted_repeats(&mut self, genome: &Reference) {
        let clusters = self.clusters.iter().map(|measured| &measured.cluster);
        let spans =
            Vec::from_iter(clusters.map(|cluster| (cluster.chromosome.as_str(), cluster.start..cluster.end)));
        for (repeat, Measured { cluster, .. }) in
            bracketing_repeats(genome, &spans).into_iter().zip(&mut self.clusters)
        {
            (cluster.is_bracketed, cluster.inverted_repeat) = (Some(repeat.is_some()), repeat);
        }
    }
}

/// Finds the dense stretches among `bins`, and tests each on its reads.
pub(crate) fn call(bins: &[Bin], reads: &PlacedReads, job: &Job) -> Result<Calls> {
    let genome_bases = reads.hits.chromosomes.iter().map(|chromosome| u64::from(chromosome.length)).sum();
    let (candidates, densities) = candidates::find(bins, genome_bases);
    // The greatest z that chance gives among so many candidates is about √(2 ln n).
    let least_z = (2.0 * (candidates.len().max(1) as f64).ln()).sqrt().max(3.0);
    let mut measured = Vec::new();
    let mut batcher = Batcher::new(
        |(index, hits): (usize, Vec<Hit>)| measure::measure(&candidates[index], hits, reads, least_z),
        |candidate| {
            measured.push(candidate);
            job.check()
        },
    );
    let overlapping = |chromosome: ChromosomeId, starts: Range<u64>| {
        let first = candidates
            .partition_point(|other| (other.chromosome, other.starts.end) <= (chromosome, starts.start));
        first
            ..candidates
                .partition_point(|other| (other.chromosome, other.starts.start) < (chromosome, starts.end))
    };
    let mut open: Option<(usize, Vec<Hit>)> = None;
    let receive = |chromosome, hits: Vec<Hit>| {
        for index in overlapping(chromosome, hits[0].start..hits[hits.len() - 1].start + 1) {
            if let Some((index, hits)) = open.take_if(|open| open.0 != index) {
                let size = hits.len();
                batcher.push((index, hits), size)?;
            }
            let Range { start, end } = candidates[index].starts;
            let [first, last] = [start, end].map(|bound| hits.partition_point(|hit| hit.start < bound));
            open.get_or_insert((index, Vec::new())).1.extend_from_slice(&hits[first..last]);
        }
        Ok(())
    };
    let wanted = |chromosome, starts| !overlapping(chromosome, starts).is_empty();
    reads.hits.walk(wanted, |hit| reads.is_counted(hit), receive, job)?;
    open.into_iter().try_for_each(|last| batcher.push(last, 0))?;
    batcher.flush()?;

    let names: Vec<String> =
        measured.iter().map(|m| format!("piC-{}-{}", m.cluster.chromosome, m.cluster.start)).collect();
    let ids = crate::io::safe_names(names.iter().map(String::as_str));
    measured.iter_mut().zip(ids).for_each(|(candidate, id)| candidate.cluster.id = id);
    let (clusters, rejected) = measured.into_iter().partition(|candidate| candidate.failed.is_none());
    Ok(Calls { clusters, rejected, densities })
}
