//! Betel et al. 2007: the genome's bases from ten before a sequence's 5′ end to ten after it.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::prepared::{Prepared, check_bases_at_loci, genome, loci_in};
use crate::features::{Context, FeatureBlock, Matrix, Needs};
use crate::genome::{Locus, NameLookup, Reference, Strand};
use crate::io::Rows;
use crate::sequence::{AMBIGUOUS, BASES, base_code};

const FLANK: u64 = 10;
const WIDTH: usize = 4 * (2 * FLANK as usize + 1);

#[derive(Default, Serialize, Deserialize)]
pub struct Flanks {
    #[serde(skip)]
    names: Prepared<NameLookup>,
}

/// Marks the base at each position. One that is unknown, or past the chromosome's end, has no mark.
fn mark_bases(genome: &Reference, locus: Locus, marks: &mut [f32]) {
    let centre = locus.five_prime();
    let (start, end) =
        (centre.saturating_sub(FLANK), genome.length(locus.chromosome).min(centre + FLANK + 1));
    let missing_upstream =
        if locus.strand == Strand::Plus { start + FLANK - centre } else { centre + FLANK + 1 - end };
    let bases = genome.fetch(&Locus { start, end, ..locus }).unwrap_or_default();
    for (marks, base) in marks.chunks_mut(4).skip(missing_upstream as usize).zip(bases) {
        if base_code(base) != AMBIGUOUS {
            marks[usize::from(base_code(base))] = 1.0;
        }
    }
}

impl FeatureBlock for Flanks {
    const NAME: &'static str = "flanks";
    const NEEDS: Needs = Needs::LOCI.and(Needs::GENOME);
    const LEARNS: bool = false;
    const COSTLY: bool = true;

    fn fit(training: &Rows, context: &Context) -> Result<Self> {
        check_bases_at_loci(training, genome(context)?).map(|()| Self::default())
    }

    fn columns(&self) -> Vec<String> {
        let offsets = -(FLANK as i64)..=FLANK as i64;
        offsets.flat_map(|offset| BASES.map(|base| format!("{}{offset:+}", char::from(base)))).collect()
    }

    fn transform(&self, rows: &Rows, context: &Context) -> Result<Matrix> {
        let genome = genome(context)?;
        let names = self.names.get(genome, |genome| Ok(NameLookup::new(genome)))?;
        let loci = loci_in(genome, &names, rows)?;
        Ok(Matrix::from_rows(WIDTH, loci.into_iter(), |locus, marks| {
            locus.into_iter().for_each(|locus| mark_bases(genome, locus, marks));
        }))
    }
}

#[cfg(test)]
mod tests {
    use crate::features::prepared::tests::filled_features;

    #[test]
    fn bases_read_along_the_strand_and_stop_at_gaps_and_ends() {
        let table = "sequence,chrom,start,end,strand\nGT,1,2,4,+\nAAC,1,2,5,-";
        let rows = filled_features("flanks", table, b"ACGTTNC").unwrap();
        let names =
            |row: &Vec<(String, f32)>| row.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>().join(" ");
        assert_eq!(names(&rows[0]), "A-2 C-1 G+0 T+1 T+2 C+4");
        assert_eq!(names(&rows[1]), "G-2 A+0 A+1 C+2 G+3 T+4");
    }
}
