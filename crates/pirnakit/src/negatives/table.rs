//! The table that `train` and `evaluate` read.

use foldhash::HashSet;
use rand::seq::IndexedRandom;

use super::Negatives;
use crate::features::locate;
use crate::genome::{Locus, Reference};
use crate::io::tsv::Tsv;
use crate::io::{FeatureKind, Rows};
use crate::runtime::seeded;
use crate::{Job, Result};

const COLUMNS: [&str; 9] = ["id", "label", "class", "sequence", "chrom", "start", "end", "strand", "feature"];

/// The distinct `positives` that are found in `genome`, each with one of its loci at random. A negative
/// has one too, so the number of loci cannot give the label away.
///
/// Loci that the rows come with are not used: they may be of another assembly than the negatives'.
pub fn located_positives(positives: Rows, genome: &Reference, seed: u64, job: &Job) -> Result<Rows> {
    let loci = std::iter::repeat_n([], positives.len()).collect();
    let rows = locate(Rows { loci, chromosomes: Default::default(), ..positives }, genome, job)?;
    let (mut seen, mut random) = (HashSet::default(), seeded(seed));
    let is_kept = |&row: &usize| !rows.loci[row].is_empty() && seen.insert(&rows.sequences[row]);
    let mut kept = rows.select(&Vec::from_iter((0..rows.len()).filter(is_kept)));
    kept.loci = kept
        .loci
        .iter()
        .map(|loci| [*loci.choose(&mut random).expect("only located rows are kept")])
        .collect();
    Ok(kept)
}

impl Negatives<'_> {
    /// How many there are of `kind`.
    pub fn count(&self, kind: FeatureKind) -> usize {
        self.rows.iter().filter(|negative| negative.kind == kind).count()
    }

    /// A labelled table of `positives`, which may be empty, and then the negatives.
    pub fn table(&self, positives: &Rows) -> Tsv {
        fn place<'t>(table: &'t mut Tsv, locus: &Locus, names: &[String]) -> &'t mut Tsv {
            table
                .text(&names[locus.chromosome.index()])
                .integer(locus.start)
                .integer(locus.end)
                .plain(locus.strand.symbol())
        }
        let mut table = Tsv::header(&COLUMNS);
        for (row, loci) in positives.loci.iter().enumerate() {
            for locus in loci {
                table.text(&positives.ids[row]).plain("1").plain("piRNA").plain(&positives.sequences[row]);
                place(&mut table, locus, &positives.chromosomes).plain(".").end_row();
            }
        }
        for (number, negative) in (1..).zip(&self.rows) {
            let class = negative.kind.name();
            table.plain(format!("{class}_{number}")).plain("0").plain(class).plain(&negative.sequence);
            let feature = if negative.feature.is_empty() { "." } else { negative.feature };
            place(&mut table, &negative.locus, self.genome.names()).text(feature).end_row();
        }
        table
    }
}
