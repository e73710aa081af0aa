//! The tRNAs, mature miRNAs and exons in a GTF, GFF3 or BED file.

mod bed;
mod gff;
#[cfg(test)]
mod tests;

use super::{Input, Lines};
use crate::genome::{ChromosomeNames, Locus, Strand};
use crate::{Error, Job, Result};

/// A feature called miRNA that is longer than this is the hairpin.
const LONGEST_MATURE_MIRNA: u64 = 30;

/// The kinds of features that negatives are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureKind {
    /// A tRNA gene, or the first exon of one that has an intron.
    TRna,
    /// A mature miRNA.
    MiRna,
    /// An exon of a protein-coding transcript.
    Exon,
}

impl FeatureKind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::TRna, Self::MiRna, Self::Exon];

    /// The name in a `class` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::TRna => "tRNA",
            Self::MiRna => "miRNA",
            Self::Exon => "exon",
        }
    }
}

/// One stretch of the genome.
#[derive(Debug)]
pub(crate) struct Feature {
    pub kind: FeatureKind,
    pub locus: Locus,
    pub name: String,
    pub line: u64,
}

/// What one annotation file holds.
#[derive(Debug)]
pub struct Annotation {
    pub(crate) source: String,
    /// The names behind the features' chromosome ids.
    pub(crate) chromosomes: Vec<String>,
    pub(crate) features: Vec<Feature>,
    /// Whether miRNAs were left out for being whole hairpins.
    pub(crate) has_hairpins: bool,
    /// Whether BED lines were taken as exons for want of any sign of what they are.
    pub(crate) has_assumed_exons: bool,
}

impl Annotation {
    /// Reads `input`, whose format is known by content. If `kind` is given, only that kind is taken,
    /// and features that do not say what they are count as such.
    pub fn read(input: Input, kind: Option<FeatureKind>, job: &Job) -> Result<Self> {
        job.begin(&format!("Reading {}", input.name()), None);
        let mut lines = Lines::new(input);
        let (mut names, mut genes, mut bed) =
            (ChromosomeNames::default(), gff::Genes::default(), bed::Bed::new(kind));
        let mut is_gff = None;
        while lines.advance_to_content()? && !lines.current().starts_with(b"##FASTA") {
            job.check()?;
            let line = String::from_utf8_lossy(lines.current());
            let columns = columns(&line);
            if line.starts_with('#') || matches!(line.split_whitespace().next(), Some("track" | "browser")) {
                continue;
            }
            let added = if *is_gff.get_or_insert_with(|| gff::fits(&columns)) {
                genes.add(&columns, lines.number(), &mut names)
            } else {
                bed.add(&columns, lines.number(), &mut names)
            };
            added.map_err(|fault| lines.error(fault))?;
        }
        let mut features = if is_gff == Some(true) { genes.into_features(kind) } else { bed.features };
        let is_hairpin = |feature: &Feature| {
            feature.kind == FeatureKind::MiRna
                && feature.locus.end - feature.locus.start > LONGEST_MATURE_MIRNA
        };
        let has_hairpins = features.iter().any(is_hairpin);
        features.retain(|feature| !is_hairpin(feature) && kind.is_none_or(|kind| kind == feature.kind));
        if features.is_empty() {
            let message = match kind {
                _ if has_hairpins => {
                    "its miRNAs are hairpins; give mature miRNAs, as in miRBase's GFF3".to_owned()
                }
                Some(kind) => format!("found no {}", kind.name()),
                None => {
                    "found no tRNA, mature miRNA or exon of a protein-coding gene; if the file does not say \
                         what its features are, give it as --exons, --trna or --mirna"
                        .to_owned()
                }
            };
            return Err(Error::in_file(lines.name(), message));
        }
        let (source, chromosomes) = (lines.name().to_owned(), names.into_names());
        Ok(Self { source, chromosomes, features, has_hairpins, has_assumed_exons: bed.has_assumed_exons })
    }
}

fn columns(line: &str) -> Vec<&str> {
    if line.contains('\t') {
        line.split('\t').map(str::trim).collect()
    } else {
        line.split_whitespace().collect()
    }
}

/// The bases from `start` to `end`, where the format calls a chromosome's first base `first`.
fn span(start: &str, end: &str, first: u64) -> Result<(u64, u64), String> {
    let span = start.parse::<u64>().ok().and_then(|start| start.checked_sub(first)).zip(end.parse().ok());
    span.filter(|(start, end)| start <= end).ok_or_else(|| {
        format!("'{start}' to '{end}' is not a start and an end; expected GTF, GFF3 or BED, without a header")
    })
}

/// Either strand of an exon makes a negative, but the 5′ end of a small RNA must be known.
fn strand(text: &str, kind: Option<FeatureKind>) -> Result<Strand, String> {
    match (text, kind) {
        ("-", _) => Ok(Strand::Minus),
        ("+", _) | ("" | "." | "?", None | Some(FeatureKind::Exon)) => Ok(Strand::Plus),
        ("" | "." | "?", Some(kind)) => Err(format!("a {} needs its strand, + or -", kind.name())),
        _ => Err(format!("'{text}' is no strand; expected +, - or a dot")),
    }
}
