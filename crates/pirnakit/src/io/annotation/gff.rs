//! GTF and GFF3, as Ensembl, GENCODE, RefSeq, FlyBase, UCSC and miRBase write them.
//!
//! A transcript's kind may stand in its type, in a biotype on any of its lines, or only in its having a CDS.

use foldhash::HashMap;

use super::{Feature, FeatureKind, span, strand};
use crate::genome::{ChromosomeId, ChromosomeNames, Locus, Strand};

/// The most specific first.
const BIOTYPES: [&str; 5] = ["transcript_biotype", "transcript_type", "biotype", "gene_biotype", "gene_type"];
const NAMES: [&str; 6] = ["Name", "transcript_name", "transcript_symbol", "gene_name", "gene_symbol", "gene"];

/// A locus, and the line that gives it.
type Part = (Locus, u64);

#[derive(Default)]
struct Transcript {
    name: String,
    /// `Some(None)` if the file says that it is of some other kind.
    kind: Option<Option<FeatureKind>>,
    whole: Option<Part>,
    exons: Vec<Part>,
    coding: Vec<Part>,
}

/// Transcripts in order of first mention. An id may recur on another chromosome or strand.
#[derive(Default)]
pub(super) struct Genes {
    transcripts: Vec<Transcript>,
    places: HashMap<(ChromosomeId, Strand, String), usize>,
}

/// Whether a file that begins with these columns is GTF or GFF3: where BED has its end, they have a type.
pub(super) fn fits(columns: &[&str]) -> bool {
    columns.len() >= 8 && columns[2].parse::<u64>().is_err()
}

/// Both GTF's `key "value";` and GFF3's `key=value;`.
fn attributes(text: &str) -> Vec<(&str, &str)> {
    let pairs = text.split(';').filter_map(|pair| pair.trim_start().split_once(['=', ' ']));
    pairs
        .map(|(key, value)| (key, value.trim().trim_matches('"')))
        .filter(|(_, value)| !value.is_empty())
        .collect()
}

fn kind_called(word: &str) -> Option<FeatureKind> {
    match word {
        "mRNA" | "protein_coding" => Some(FeatureKind::Exon),
        "tRNA" | "Mt_tRNA" => Some(FeatureKind::TRna),
        "miRNA" | "pre_miRNA" | "miRNA_primary_transcript" => Some(FeatureKind::MiRna),
        _ => None,
    }
}

impl Genes {
    pub fn add(&mut self, columns: &[&str], line: u64, names: &mut ChromosomeNames) -> Result<(), String> {
        let [chromosome, _, type_, start, end, _, direction, _, rest @ ..] = columns else {
            return Err("a line of GTF or GFF3 has nine columns; is the file cut short?".to_owned());
        };
        // Where spaces stand for tabs, the attributes were split too.
        let (text, (start, end)) = (rest.join(" "), span(start, end, 1)?);
        let attributes = attributes(&text);
        let first_of =
            |keys: &[&str]| keys.iter().find_map(|key| Some(attributes.iter().find(|(k, _)| k == key)?.1));
        let is_part = matches!(*type_, "exon" | "CDS");
        if !is_part && !type_.ends_with("RNA") && !type_.ends_with("transcript") && !type_.ends_with("gene") {
            return Ok(());
        }
        // A type such as lnc_RNA or pseudogenic_tRNA says as much as a biotype does.
        let stated = match first_of(&BIOTYPES).map(kind_called) {
            _ if matches!(*type_, "tRNA" | "miRNA") => Some(kind_called(type_)),
            None if !is_part && !matches!(*type_, "transcript" | "gene") => Some(kind_called(type_)),
            by_biotype => by_biotype,
        };
        let (chromosome, strand) = (names.id(chromosome.as_bytes()), strand(direction, stated.flatten())?);
        let part = (Locus { chromosome, start, end, strand }, line);
        let (own_line, keys) = (format!("line {line}"), ["transcript_id", "gene_id"]);
        let ids = first_of(&[if is_part { "Parent" } else { "ID" }]).or(first_of(&keys)).unwrap_or(&own_line);
        for id in ids.split(',') {
            let count = self.transcripts.len();
            let place = self.places.entry((chromosome, strand, id.to_owned())).or_insert(count);
            // Copies of a small RNA may share an id.
            if !is_part && self.transcripts.get(*place).is_some_and(|known| known.whole.is_some()) {
                *place = count;
            }
            if *place == count {
                self.transcripts.push(Transcript {
                    name: first_of(&NAMES).unwrap_or(id).to_owned(),
                    ..Transcript::default()
                });
            }
            let transcript = &mut self.transcripts[*place];
            transcript.kind = if is_part { transcript.kind.or(stated) } else { stated.or(transcript.kind) };
            match *type_ {
                "exon" => transcript.exons.push(part),
                "CDS" => transcript.coding.push(part),
                _ => transcript.whole = Some(part),
            }
        }
        Ok(())
    }

    /// Transcripts whose kind the file does not give are of the kind `unstated`.
    pub fn into_features(self, unstated: Option<FeatureKind>) -> Vec<Feature> {
        let features_of = |Transcript { name, kind, whole, exons, coding }| {
            let kind = kind.unwrap_or(if coding.is_empty() { unstated } else { Some(FeatureKind::Exon) })?;
            let from_five_prime =
                |(locus, _): &Part| if locus.strand == Strand::Plus { locus.start } else { !locus.end };
            let parts = match kind {
                FeatureKind::Exon if exons.is_empty() => coding,
                FeatureKind::Exon => exons,
                _ => Vec::from_iter(exons.into_iter().min_by_key(from_five_prime).or(whole)),
            };
            Some(parts.into_iter().map(move |(locus, line)| Feature {
                kind,
                locus,
                name: name.clone(),
                line,
            }))
        };
        self.transcripts.into_iter().filter_map(features_of).flatten().collect()
    }
}
