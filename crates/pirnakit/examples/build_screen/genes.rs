//! From the records of the sources to genes with a class and a name.

use std::ops::Range;

use hashbrown::HashSet;
use pirnakit::internals::{Class, Gene};

use crate::{Record, trna};

/// Ensembl's biotype `misc_RNA` has no gene names, so its records are sorted by their likeness to these
/// human genes. Those like none of them, mostly conserved stretches of long RNAs, are left out.
const FAMILIES: [(&str, Class, Option<&str>); 8] = [
    ("ENSG00000201098", Class::YRna, Some("RNY1")),
    ("ENSG00000202354", Class::YRna, Some("RNY3")),
    ("ENSG00000252316", Class::YRna, Some("RNY4")),
    ("ENSG00000199990", Class::VaultRna, None),
    ("ENSG00000202198", Class::OtherRna, Some("7SK RNA")),
    ("ENSG00000276168", Class::OtherRna, Some("7SL RNA")),
    ("ENSG00000277209", Class::OtherRna, Some("RNase P RNA")),
    ("ENSG00000277027", Class::OtherRna, Some("RNase MRP RNA")),
];
/// Two random sequences of these lengths share a word of this size about once in a hundred.
const FAMILY_WORD: usize = 12;
const FAMILY_WORDS_SHARED: usize = 3;
/// Only a near copy of 7SL RNA is one; the rest of its relatives are Alu and B1 elements or close to them.
const SRP_WORDS_SHARED: usize = 240;

/// The sources lack this gene, whose 5′ end is common in human blood.
const HUMAN_Y5: &[u8] =
    b"AGTTGGTCCGAGTGTTGTGGGTTATTGTTAAGTTGATTTAACATTGTCTCCCCCCACAACCGCGCTTGACTAGCTTGCTGTTTT";

/// The mature rRNAs in each species' precursor, located by their conserved ends.
const MATURE_RRNAS: [(&str, &str, Range<usize>); 7] = [
    ("human", "18S", 3656..5527),
    ("human", "5.8S", 6622..6779),
    ("human", "28S", 7934..12969),
    ("mouse", "18S", 4006..5876),
    ("mouse", "5.8S", 6876..7033),
    ("mouse", "28S", 8122..12849),
    ("fly", "2S", 3733..3763),
];

fn gene(class: Class, name: Option<&str>, sequence: &[u8]) -> Gene {
    Gene { class, name: name.map(str::to_owned), sequence: sequence.to_vec() }
}

/// The genes, with those first whose names should win.
pub fn from_records(records: &[Record]) -> Result<Vec<Gene>, String> {
    let (mut genes, mut founders) = (vec![gene(Class::YRna, Some("RNY5"), HUMAN_Y5)], Vec::new());
    for (id, class, name) in FAMILIES {
        let record =
            records.iter().find(|record| record.id.starts_with(id)).ok_or(format!("{id} is missing"))?;
        genes.push(gene(class, name, &record.sequence));
        founders.push((class, name, record.sequence.windows(FAMILY_WORD).collect::<HashSet<_>>()));
    }
    for record in records {
        let Record { kind, id, sequence, .. } = record;
        match kind.as_str() {
            "rRNA" => genes.extend(rrnas(record)),
            "tRNA" => genes.extend(trna::forms(record)),
            "snRNA" => genes.push(gene(
                Class::SnRna,
                flybase_name(id).and_then(|name| name.split(':').next()),
                sequence,
            )),
            "snoRNA" => genes.push(gene(Class::SnoRna, flybase_name(id), sequence)),
            "miRNA" => genes.push(gene(Class::MiRna, mirbase_name(id), sequence)),
            "miRNA_hairpin" | "pre-miRNA" => {
                genes.push(gene(Class::MiRnaHairpin, mirbase_name(id), sequence))
            }
            "other_ncRNA" => {
                let shared = |words: &HashSet<&[u8]>| {
                    sequence.windows(FAMILY_WORD).filter(|word| words.contains(word)).count()
                };
                let nearest =
                    founders.iter().map(|(class, name, words)| (shared(words), *class, *name)).max();
                let (shared, class, name) = nearest.ok_or("no families")?;
                if shared >= if name == Some("7SL RNA") { SRP_WORDS_SHARED } else { FAMILY_WORDS_SHARED } {
                    genes.push(gene(class, name, sequence));
                }
            }
            _ => return Err(format!("{id} is of the unknown kind {kind}")),
        }
    }
    genes.sort_by_key(|gene| (gene.name.is_none(), gene.name.as_deref() == Some("pre-rRNA")));
    Ok(genes)
}

fn rrnas(Record { species, id, sequence, .. }: &Record) -> Vec<Gene> {
    let named = |name: &str, bases| gene(Class::RRna, Some(&format!("{name} rRNA")), bases);
    match id.split('_').next().unwrap_or_default() {
        "45S" | "PRE" => {
            let own = MATURE_RRNAS.iter().filter(|mature| mature.0 == *species);
            let mature = own.map(|(_, name, range)| named(name, &sequence[range.clone()]));
            mature.chain([gene(Class::RRna, Some("pre-rRNA"), sequence)]).collect()
        }
        size @ ("5S" | "5.8S" | "18S" | "28S") => vec![named(size, sequence)],
        size if matches!(size, "12S" | "16S") || id.ends_with("Mt_rRNA") => {
            vec![named(
                if sequence.len() < 1000 { "mitochondrial 12S" } else { "mitochondrial 16S" },
                sequence,
            )]
        }
        _ => vec![gene(Class::RRna, None, sequence)],
    }
}

/// `U1:21D` of `snRNA:U1:21D-RA`.
fn flybase_name(id: &str) -> Option<&str> {
    Some(id.split_once(':')?.1.rsplit_once('-')?.0)
}

/// `miR-21-5p` of `hsa-miR-21-5p_MIMAT0000076`. The species goes, since a read may be from any.
fn mirbase_name(id: &str) -> Option<&str> {
    id.split_once('-')?.1.split('_').next()
}
