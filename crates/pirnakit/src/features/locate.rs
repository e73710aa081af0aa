//! Giving loci to bare sequences, so that located models work from a FASTA file.

use std::sync::Arc;

use crate::genome::{ChromosomeNames, Reference};
use crate::io::Rows;
use crate::search::Placement;
use crate::{Error, Job, Result};

/// A repeat-derived sequence keeps this many of its loci.
const MAX_LOCI: usize = 100;
/// Among this many sequences, almost none placed means the wrong genome and not bad luck.
const CONVINCING_ROWS: usize = 100;
const LEAST_PLACED_SHARE: f64 = 0.01;

/// `rows`, in which each row without a locus has its best hits in `genome`, with up to one mismatch.
pub(crate) fn locate(mut rows: Rows, genome: &Reference, job: &Job) -> Result<Rows> {
    let bare: Vec<usize> = (0..rows.len()).filter(|&row| rows.loci[row].is_empty()).collect();
    if bare.is_empty() {
        return Ok(rows);
    }
    let sequences = rows.sequences.select(&bare);
    let mut found = Placement::new(genome, &sequences, job)?.loci(MAX_LOCI, job)?;
    let placed = found.iter().filter(|loci| !loci.is_empty()).count();
    if bare.len() >= CONVINCING_ROWS
        && ((rows.len() - bare.len() + placed) as f64) < LEAST_PLACED_SHARE * rows.len() as f64
    {
        let message = format!(
            "only {placed} of {} sequences are in the genome; is it of the right species, and are adapters trimmed?",
            bare.len()
        );
        return Err(Error::in_file(&rows.source, message));
    }
    let mut names = ChromosomeNames::from(rows.chromosomes.as_slice());
    // The first name is always added: it marks rows as looked for, even if none was found.
    genome.names().iter().take(1).for_each(|name| _ = names.id(name.as_bytes()));
    for locus in found.items_mut() {
        locus.chromosome = names.id(genome.names()[locus.chromosome.index()].as_bytes());
    }
    let mut found = found.iter();
    rows.loci = rows
        .loci
        .iter()
        .map(|own| if own.is_empty() { found.next().unwrap_or_default() } else { own })
        .collect();
    rows.chromosomes = Arc::new(names.into_names());
    Ok(rows)
}
