//! What the blocks that read a genome or transposons share.

use std::sync::{Arc, Mutex, PoisonError};

use super::Context;
use crate::genome::{Locus, NameLookup, Reference};
use crate::io::Rows;
use crate::{Error, Result};

/// Among this many located rows, most differing from the genome means the wrong genome.
const CONVINCING_ROWS: usize = 10;
const CHECKED_ROWS: usize = 1000;

/// What a block has made from a reference, kept from one batch to the next. One model may meet
/// several references, so it is made afresh for another.
pub(super) struct Prepared<T>(Mutex<Option<(Arc<Reference>, Arc<T>)>>);

impl<T> Default for Prepared<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Prepared<T> {
    /// `prepare` runs under a lock, and so must not use threads.
    pub fn get(
        &self,
        reference: &Arc<Reference>,
        prepare: impl FnOnce(&Reference) -> Result<T>,
    ) -> Result<Arc<T>> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*kept {
            Some((source, value)) if Arc::ptr_eq(source, reference) => Ok(value.clone()),
            _ => Ok(kept.insert((reference.clone(), Arc::new(prepare(reference)?))).1.clone()),
        }
    }
}

pub(super) fn genome<'a>(context: &Context<'a>) -> Result<&'a Arc<Reference>> {
    context
        .references
        .genome
        .as_ref()
        .ok_or_else(|| Error::Usage("these features need --genome FASTA".to_owned()))
}

/// [`locus_in`] for each of `rows`.
pub(super) fn loci_in(genome: &Reference, names: &NameLookup, rows: &Rows) -> Result<Vec<Option<Locus>>> {
    (0..rows.len()).map(|row| locus_in(genome, names, rows, row)).collect()
}

/// The row's first locus in the order of `genome`, with the genome's chromosome id.
///
/// One locus stands for all, since a mean over loci would tell how many there are, and in most
/// labelled sets only piRNAs have several.
fn locus_in(genome: &Reference, names: &NameLookup, rows: &Rows, row: usize) -> Result<Option<Locus>> {
    let name = |locus: &Locus| &rows.chromosomes[locus.chromosome.index()];
    let in_genome = |locus: &Locus| {
        let chromosome = names.find(name(locus))?;
        (locus.end <= genome.length(chromosome)).then_some(Locus { chromosome, ..*locus })
    };
    match (rows.loci[row].iter().filter_map(in_genome).min(), rows.loci[row].first()) {
        (None, Some(locus)) => {
            let place = format!("{}:{}-{}", name(locus), locus.start, locus.end);
            Err(rows.error(
                row,
                format!("{place} is not in the genome; give the --genome that the loci refer to"),
            ))
        }
        (found, _) => Ok(found),
    }
}

/// Fails if most sequences are not what the genome has at their loci.
pub(crate) fn check_bases_at_loci(rows: &Rows, genome: &Reference) -> Result<()> {
    let names = NameLookup::new(genome);
    let (mut checked, mut differing) = (0, Vec::new());
    for row in (0..rows.len()).step_by(rows.len() / CHECKED_ROWS + 1) {
        let Some(locus) = locus_in(genome, &names, rows, row)? else { continue };
        let (sequence, bases) = (&rows.sequences[row], genome.fetch(&locus).unwrap_or_default());
        // Unrelated sequences agree in a quarter of their bases, and true ones in nearly all.
        let agreeing = sequence.iter().zip(&bases).filter(|(a, b)| a == b).count();
        differing.extend((4 * agreeing < 3 * sequence.len().min(bases.len())).then_some(row));
        checked += 1;
    }
    if checked >= CONVINCING_ROWS && 2 * differing.len() > checked {
        let message = "this sequence, like most others, is not what the genome has at its locus; \
                       check the assembly, and that starts count from 0";
        return Err(rows.error(differing[0], message));
    }
    Ok(())
}

#[cfg(test)]
pub(super) mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::Job;
    use crate::features::{BlockSettings, Extractor, References};
    use crate::io::{Input, RowReader, Wanted};

    /// The features that are not 0, by name, for each row of `table`; `bases` is both genome and transposon.
    pub fn filled_features(block: &str, table: &str, bases: &[u8]) -> Result<Vec<Vec<(String, f32)>>> {
        let input = Input::new("test", Cursor::new(table.to_owned()))?;
        let rows = RowReader::new(input, Wanted { loci: true, ..Wanted::default() })?.read_all()?;
        let reference = Some(Arc::new(Reference::from_sequences([("chr1", bases)])));
        let references =
            References { genome: reference.clone(), transposons: reference, ..References::default() };
        let context =
            Context { references: &references, settings: &BlockSettings::default(), job: &Job::new(None)? };
        let extractor = Extractor::fit(&block.parse()?, &rows, &context)?;
        let filled = |row: &[f32]| {
            extractor
                .columns()
                .into_iter()
                .zip(row.iter().copied())
                .filter(|(_, value)| *value != 0.0)
                .collect()
        };
        Ok(extractor.transform(&rows, &context)?.rows().map(filled).collect())
    }

    #[test]
    fn a_value_is_made_once_for_each_reference() {
        let [one, other] = [(); 2].map(|()| Arc::new(Reference::default()));
        let prepared = Prepared::default();
        let values = [(&one, 1), (&one, 2), (&other, 3)]
            .map(|(from, value)| *prepared.get(from, |_| Ok(value)).unwrap());
        assert_eq!(values, [1, 1, 3]);
    }

    #[test]
    fn the_wrong_genome_is_named() {
        let fault = |rows: String| {
            let table = format!("sequence,chrom,start\n{rows}");
            filled_features("flanks", &table, &[b'C'; 99]).unwrap_err().to_string()
        };
        assert!(fault("CC,chr2,1".to_owned()).contains("line 2: chr2:1-3 is not in the genome"));
        assert!(fault("CC,chr1,98".to_owned()).contains("is not in the genome"));
        assert!(fault("ATTA,chr1,1\n".repeat(10)).contains("not what the genome has"));
    }
}
