//! Clusters of a list of located sequences, such as predicted piRNAs.

use std::path::Path;

use super::{Cluster, density, formats};
use crate::io::{Output, Rows};
use crate::library::{Hits, LONGEST_READ, PlacedReads, Pool};
use crate::{Job, Result};

/// The clusters that `rows` form, by the caller that `run` uses. Each row counts as one read, spread over its loci.
pub fn group_located(rows: &Rows, job: &Job) -> Result<Vec<Cluster>> {
    let sizes = 1..=LONGEST_READ;
    let kept: Vec<usize> =
        (0..rows.loci.len()).filter(|&row| sizes.contains(&rows.sequences[row].len())).collect();
    let pool = Pool::of_candidates(kept.iter().map(|&row| &rows.sequences[row]).collect());
    let loci = kept.iter().map(|&row| &rows.loci[row]).collect();
    job.install(|| {
        let hits = Hits::from_loci(&rows.chromosomes, &loci, &pool.sequences)?;
        let reads = PlacedReads::new(&pool, &hits, &vec![true; pool.len()], sizes);
        let mut bins = Vec::new();
        let gather = |more: Vec<_>| {
            bins.extend(more);
            Ok(())
        };
        hits.for_each_tile(|_| true, |tile| density::bins(&tile, &reads), gather, job)?;
        Ok(super::call(&bins, &reads, job)?.clusters.into_iter().map(|measured| measured.cluster).collect())
    })
}

/// Writes `clusters` as a table if `path` ends in `.tsv` or `.txt`, as GFF3 for `.gff3` or `.gff`, and else as BED6.
pub fn write_clusters(clusters: &[Cluster], path: &Path) -> Result<()> {
    let name = path.to_string_lossy().to_lowercase();
    let text = match name.trim_end_matches(".gz").rsplit('.').next() {
        Some("tsv" | "txt") => formats::table(clusters, None),
        Some("gff3" | "gff") => formats::gff3(clusters),
        _ => formats::bed(clusters),
    };
    let mut output = Output::create(path)?;
    output.write(text.as_bytes())?;
    output.finish()
}
