//! Clusters of a list of located sequences, such as predicted piRNAs.

use std::path::Path;

use super::{Cluster, density, formats};
use crate::genome::Reference;
use crate::io::{Output, Rows};
use crate::library::{Hits, LONGEST_READ, PlacedReads, Pool};
use crate::{Job, Result};

/// The clusters that `rows` form, by the caller that `run` uses. Each row counts as one read, spread over its loci.
fn group_located(rows: &Rows, genome: Option<&Reference>, job: &Job) -> Result<Vec<Cluster>> {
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
        let mut calls = super::call(&bins, &reads, job)?;
        genome.into_iter().for_each(|genome| calls.find_inverted_repeats(genome));
        Ok(calls.clusters.into_iter().map(|measured| measured.cluster).collect())
    })
}

/// Writes the clusters that the located `rows` form, and returns how many there are. The file is a table
/// if `path` ends in `.tsv` or `.txt`, GFF3 for `.gff3` or `.gff`, and else BED6. Inverted repeats are sought in `genome`.
pub fn write_clusters(rows: &Rows, genome: Option<&Reference>, path: &Path, job: &Job) -> Result<usize> {
    let clusters = &group_located(rows, genome, job)?;
    let name = path.to_string_lossy().to_lowercase();
    let text = match name.trim_end_matches(".gz").rsplit('.').next() {
        Some("tsv" | "txt") => formats::table(clusters, None),
        Some("gff3" | "gff") => formats::gff3(clusters),
        _ => formats::bed(clusters),
    };
    Output::write_whole(path, text.as_bytes()).map(|()| clusters.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::genome::{ChromosomeId, Locus, Strand};
    use crate::runtime::seeded;
    use crate::sequence::random_sequence;

    #[test]
    fn neighbouring_candidates_form_a_cluster_and_scattered_ones_do_not() {
        let random = &mut seeded(4);
        let starts: Vec<u64> =
            (0..60).map(|index| 70_000 + 100 * index).chain((1..60).map(|index| 200_000 * index)).collect();
        let mut rows = Rows::from_sequences(
            starts.iter().map(|_| [b"T", &random_sequence(25, random)[..]].concat()).collect(),
        );
        rows.chromosomes = vec!["chr1".to_owned()].into();
        rows.loci = starts
            .iter()
            .map(|&start| {
                [Locus { chromosome: ChromosomeId(0), start, end: start + 26, strand: Strand::Minus }]
            })
            .collect();
        let clusters = group_located(&rows, None, &Job::new(None).unwrap()).unwrap();
        assert_eq!(formats::bed(&clusters).as_bytes(), b"chr1\t70000\t75926\tpiC-chr1-70000\t10\t-\n");
    }
}
