//! Clusters as BED, GFF3 and a table.

use super::{Cluster, Rule};
use crate::genome::Strand;
use crate::io::tsv::Tsv;

const COLUMNS: &[&str] = &[
    "id",
    "chrom",
    "start",
    "end",
    "strand",
    "type",
    "length",
    "unique_reads",
    "weighted_reads",
    "unique_sites",
    "size_share",
    "first_u",
    "tenth_a",
    "first_u_or_tenth_a",
    "plus_share",
    "spread",
    "ping_pong_z",
    "supporting_samples",
    "inverted_repeat",
    "inverted_repeat_length",
];

fn strand(cluster: &Cluster) -> &'static str {
    cluster.strand.map_or(".", Strand::symbol)
}

/// BED6. The score is the weighted reads per kilobase, up to BED's 1000.
pub(crate) fn bed(clusters: &[Cluster]) -> Tsv {
    let mut bed = Tsv::default();
    for cluster in clusters {
        let score = (1000.0 * cluster.weighted_reads / (cluster.end - cluster.start) as f64)
            .round()
            .min(1000.0) as u32;
        bed.text(&cluster.chromosome).integer(cluster.start).integer(cluster.end);
        bed.plain(&cluster.id).integer(score).plain(strand(cluster)).end_row();
    }
    bed
}

/// GFF3, whose positions count from 1. The Sequence Ontology has no term for a piRNA cluster.
pub(crate) fn gff3(clusters: &[Cluster]) -> Tsv {
    let mut gff = Tsv::header(&["##gff-version 3"]);
    for cluster in clusters {
        let Cluster { id, unique_reads, weighted_reads, .. } = cluster;
        gff.plain(escaped(&cluster.chromosome)).plain("pirnakit").plain("biological_region");
        gff.integer(cluster.start + 1).integer(cluster.end).plain(".").plain(strand(cluster)).plain(".");
        let kind = cluster.kind.name();
        gff.plain(format!("ID={id};Name={id};Note=piRNA cluster;cluster_type={kind};unique_reads={unique_reads};weighted_reads={weighted_reads}"));
        gff.end_row();
    }
    gff
}

/// A name with the characters escaped that GFF3 does not allow in its first column.
fn escaped(name: &str) -> String {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b".:^*$@!+_?-|".contains(&byte);
    name.bytes()
        .map(|byte| if is_allowed(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

/// A row of measures for each cluster. With `failures`, a last column names the rule that each one failed.
pub(crate) fn table(clusters: &[Cluster], failures: Option<&[Rule]>) -> Tsv {
    let mut table = Tsv::header(&[COLUMNS, if failures.is_some() { &["failed_rule"] } else { &[] }].concat());
    for (index, cluster) in clusters.iter().enumerate() {
        table.plain(&cluster.id).text(&cluster.chromosome).integer(cluster.start).integer(cluster.end);
        table.plain(strand(cluster)).plain(cluster.kind.name()).integer(cluster.end - cluster.start);
        table.integer(cluster.unique_reads).decimal(cluster.weighted_reads, 2).integer(cluster.unique_sites);
        let Cluster { size_share, first_u, tenth_a, first_u_or_tenth_a, plus_share, spread, .. } = *cluster;
        for share in [size_share, first_u.share, tenth_a.share, first_u_or_tenth_a, plus_share, spread] {
            table.decimal(share, 3);
        }
        table.decimal(cluster.ping_pong_z.unwrap_or(f64::NAN), 2).integer(cluster.supporting_samples);
        table.plain(cluster.is_bracketed.map_or("NA", |is_bracketed| if is_bracketed { "1" } else { "0" }));
        table.plain(
            cluster
                .inverted_repeat
                .as_ref()
                .map_or("NA".to_owned(), |repeat| repeat.arm_length().to_string()),
        );
        if let Some(failures) = failures {
            table.plain(failures[index].failure());
        }
        table.end_row();
    }
    table
}
