//! BED, in which only a coding region or the name says what a line is.

use super::{Feature, FeatureKind, span, strand};
use crate::genome::{ChromosomeNames, Locus, Strand};

/// Genes such as TRNAU1AP and mirr are named like small RNAs, but are longer than this.
const LONGEST_SMALL_RNA_GENE: u64 = 200;
/// Parts of names that rule out a protein-coding exon.
const NON_CODING: [&str; 7] = ["rrna", "snorna", "snrna", "ncrna", "pirna", "nr_", "xr_"];

pub(super) struct Bed {
    stated: Option<FeatureKind>,
    pub features: Vec<Feature>,
    pub has_assumed_exons: bool,
}

fn small_rna_named(name: &str) -> Option<FeatureKind> {
    let has_numbered = |prefix: &str| {
        let mut rests = name.split(prefix).skip(1).map(|rest| rest.trim_start_matches(['-', '_']));
        rests.any(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()))
    };
    if name.contains("trna") && !name.contains("vtrna") {
        Some(FeatureKind::TRna)
    } else {
        let is_mirna = ["mirna", "mir-", "bantam"].iter().any(|part| name.contains(part));
        (is_mirna || ["mir", "let", "lin", "mimat"].into_iter().any(has_numbered))
            .then_some(FeatureKind::MiRna)
    }
}

/// BED12's blocks, or else the whole line.
fn blocks(columns: &[&str], (start, end): (u64, u64)) -> Option<Vec<(u64, u64)>> {
    // Ten or more columns without a block count are BED6 with extras, as BEDOPS writes.
    let Some(count) = columns.get(11).and_then(|_| columns[9].parse::<usize>().ok()) else {
        return Some(vec![(start, end)]);
    };
    let numbers = |list: &str| -> Option<Vec<u64>> {
        let numbers: Option<Vec<u64>> =
            list.split_terminator(',').map(|number| number.parse().ok()).collect();
        numbers.filter(|numbers| numbers.len() == count && count > 0)
    };
    let block = |(size, offset): (u64, u64)| {
        (size.checked_add(offset)? <= end - start).then(|| (start + offset, start + offset + size))
    };
    numbers(columns[10])?.into_iter().zip(numbers(columns[11])?).map(block).collect()
}

impl Bed {
    pub fn new(stated: Option<FeatureKind>) -> Self {
        Self { stated, features: Vec::new(), has_assumed_exons: false }
    }

    pub fn add(&mut self, columns: &[&str], line: u64, names: &mut ChromosomeNames) -> Result<(), String> {
        let [chromosome, start, end, ..] = columns else {
            return Err("expected GTF, GFF3 or BED, whose lines have at least three columns".to_owned());
        };
        let (whole, column) =
            (span(start, end, 0)?, |at: usize| columns.get(at).copied().unwrap_or_default());
        let is_coding = span(column(6), column(7), 0).ok().map(|(start, end)| start < end);
        let name = column(3).to_lowercase();
        let named = || small_rna_named(&name).filter(|_| whole.1 - whole.0 <= LONGEST_SMALL_RNA_GENE);
        let kind = match self.stated.or_else(named) {
            Some(kind) => kind,
            None if is_coding == Some(false) || NON_CODING.iter().any(|part| name.contains(part)) => {
                return Ok(());
            }
            None => {
                self.has_assumed_exons |= is_coding.is_none();
                FeatureKind::Exon
            }
        };
        let (chromosome, strand) = (names.id(chromosome.as_bytes()), strand(column(5), Some(kind))?);
        let mut blocks =
            blocks(columns, whole).ok_or("the blocks' count, sizes and starts do not fit the line")?;
        if strand == Strand::Minus {
            blocks.reverse();
        }
        blocks.truncate(if kind == FeatureKind::Exon { usize::MAX } else { 1 });
        let feature = |(start, end)| Feature {
            kind,
            locus: Locus { chromosome, start, end, strand },
            name: column(3).to_owned(),
            line,
        };
        self.features.extend(blocks.into_iter().map(feature));
        Ok(())
    }
}
