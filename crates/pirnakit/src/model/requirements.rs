//! Whether the loci, the assembly and the genome suit one another, with messages that say what to do.

use crate::features::{Needs, References};
use crate::genome::{Assembly, Reference};
use crate::io::Rows;
use crate::{Error, Result};

/// This many loci, with none on a sequence that the assembly knows, cannot be of that assembly.
const CONVINCING_LOCI: usize = 50;

/// Fails unless `rows` are located, on the assembly that the user named if any.
pub(super) fn check_located(rows: &Rows, references: &References) -> Result<()> {
    if rows.chromosomes.is_empty() && !rows.is_empty() {
        let message = "no loci, which these features need; add the columns chrom, start, end and strand, or give --genome";
        return Err(Error::in_file(&rows.source, message));
    }
    references
        .assembly
        .as_ref()
        .map_or(Ok(()), |assembly| check_loci(rows, assembly, |other| format!("use --assembly {other}")))
}

/// Fails if a reference that the blocks need was not given.
pub(super) fn check_references(needs: Needs, references: &References) -> Result<()> {
    let built_in = Assembly::built_in_names().join(", ");
    let assembly = format!("--assembly: one of {built_in}, or a cytoBand, gap or chromosome-size file");
    let missing = [
        (Needs::ASSEMBLY, references.assembly.is_none(), assembly.as_str()),
        (Needs::GENOME, references.genome.is_none(), "--genome FASTA"),
        (Needs::TRANSPOSONS, references.transposons.is_none(), "--transposons FASTA"),
    ];
    let missing = missing.into_iter().find(|&(need, is_missing, _)| is_missing && needs.include(need));
    missing.map_or(Ok(()), |(.., option)| Err(Error::Usage(format!("these features need {option}"))))
}

/// Fails if `genome` is not of `assembly`. A chromosome may be cut short, unless to the length that it
/// has in another assembly.
pub(super) fn check_genome(genome: &Reference, assembly: &Assembly) -> Result<()> {
    for (name, length) in genome.names().iter().zip(genome.lengths()) {
        let length_in =
            |assembly: &Assembly| assembly.find(name).filter(|found| found.landmarks.is_some())?.length;
        let Some(expected) = length_in(assembly).filter(|&expected| expected != length) else { continue };
        let other = Assembly::all_built_in().find(|other| length_in(other) == Some(length));
        if length > expected || other.is_some() {
            let (own, other) = (assembly.name(), other.map_or("another assembly", Assembly::name));
            return Err(Error::Data(format!(
                "the genome is {other}, not {own}: its {name} has {length} bases, not {expected}; give the genome of {own}, \
                 or a model trained on this one"
            )));
        }
    }
    Ok(())
}

/// The first row whose locus cannot be of `assembly`, and why.
fn find_misfit(rows: &Rows, assembly: &Assembly) -> Option<(usize, String)> {
    let name = assembly.name();
    let known: Vec<_> = rows.chromosomes.iter().map(|chromosome| assembly.find(chromosome)).collect();
    let all_unknown = rows.loci.items().len() >= CONVINCING_LOCI && known.iter().all(Option::is_none);
    let foreign: Vec<bool> = rows
        .chromosomes
        .iter()
        .zip(&known)
        .map(|(c, known)| known.is_none() && (all_unknown || assembly.is_foreign(c)))
        .collect();
    let mut loci =
        rows.loci.iter().enumerate().flat_map(|(row, loci)| loci.iter().map(move |locus| (row, locus)));
    loci.find_map(|(row, locus)| {
        let at = locus.chromosome.index();
        let chromosome = &rows.chromosomes[at];
        match known[at].and_then(|known| known.length) {
            _ if foreign[at] => Some((row, format!("{chromosome} is not a chromosome of {name}"))),
            Some(length) if locus.start >= length => Some((
                row,
                format!(
                    "{chromosome}:{} lies beyond the end of {chromosome} in {name} ({length} bases)",
                    locus.start
                ),
            )),
            _ => None,
        }
    })
}

/// Fails if a locus cannot belong to `assembly`. `advice` says what to do if a built-in one fits.
pub(super) fn check_loci(rows: &Rows, assembly: &Assembly, advice: impl Fn(&str) -> String) -> Result<()> {
    let Some((row, fault)) = find_misfit(rows, assembly) else { return Ok(()) };
    let advice = match Assembly::all_built_in().find(|other| find_misfit(rows, other).is_none()) {
        Some(other) => format!(
            "these coordinates fit {}: if that is their assembly, {}",
            other.name(),
            advice(other.name())
        ),
        None => {
            "lift the coordinates over to it, or train on their own assembly with --assembly FILE".to_owned()
        }
    };
    Err(rows.error(row, format!("{fault}; {advice}")))
}
