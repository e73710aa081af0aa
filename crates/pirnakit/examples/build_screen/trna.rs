//! tRNAs as the cell has them: without flanks, spliced, and with CCA.

use pirnakit::internals::{Class, Gene};

use crate::Record;

/// The mammalian records hold 99 bases of flank, 49 on one side and 50 on the other.
const FLANKS: usize = 99;
const ACCEPTOR_PAIRS: usize = 7;
const ANTICODON_PAIRS: usize = 5;

const AMINO_ACIDS: [(&str, &str); 21] = [
    ("SeC", "SeC"),
    ("A", "Ala"),
    ("R", "Arg"),
    ("N", "Asn"),
    ("D", "Asp"),
    ("C", "Cys"),
    ("Q", "Gln"),
    ("E", "Glu"),
    ("G", "Gly"),
    ("H", "His"),
    ("I", "Ile"),
    ("L", "Leu"),
    ("K", "Lys"),
    ("M", "Met"),
    ("F", "Phe"),
    ("P", "Pro"),
    ("S", "Ser"),
    ("T", "Thr"),
    ("W", "Trp"),
    ("Y", "Tyr"),
    ("V", "Val"),
];

/// The gene as transcribed and, if it has an intron, as spliced.
pub fn forms(record: &Record) -> Vec<Gene> {
    let (name, body, anticodon) = if record.species == "fly" {
        (fly_name(&record.id), record.sequence.as_slice(), None)
    } else if record.id.ends_with("Mt_tRNA") {
        (Some("mitochondrial".to_owned()), without_flanks(&record.sequence), None)
    } else {
        // An id ends in the amino acid and the anticodon, as in chr6.trna116-AlaAGC.
        let kind = record.id.rsplit('-').next().unwrap_or_default();
        let (amino_acid, anticodon) = kind.split_at(kind.len().saturating_sub(3));
        (Some(format!("tRNA-{amino_acid}")), without_flanks(&record.sequence), Some((amino_acid, anticodon)))
    };
    let spliced =
        anticodon.and_then(|(amino_acid, anticodon)| splice(body, amino_acid, anticodon.as_bytes()));
    let form = |body: Vec<u8>| Gene {
        class: Class::TRna,
        name: name.clone(),
        sequence: [&body[..], b"CCA"].concat(),
    };
    spliced.into_iter().chain([body.to_vec()]).map(form).collect()
}

/// FlyBase gives one letter, as in `tRNA:G3:28D-RA`, or only a number, as in `tRNA:CR30155-RA`.
fn fly_name(id: &str) -> Option<String> {
    let (organelle, kind) = id.split_once("tRNA:").filter(|(_, kind)| !kind.starts_with("CR"))?;
    let amino_acid = AMINO_ACIDS.iter().find(|(letter, _)| kind.starts_with(letter))?.1;
    Some(format!("{}tRNA-{amino_acid}", if organelle.is_empty() { "" } else { "mt-" }))
}

/// How well two arms of a stem pair: a Watson-Crick pair counts 2, and G-U 1.
fn pairing(left: &[u8], right: &[u8]) -> usize {
    let pair = |(&one, &other): (&u8, &u8)| match &[one.min(other), one.max(other)] {
        b"AT" | b"CG" => 2,
        b"GT" => 1,
        _ => 0,
    };
    left.iter().zip(right.iter().rev()).map(pair).sum()
}

/// Of the two ways to cut the flanks, the one that closes the acceptor stem before the last base.
fn without_flanks(record: &[u8]) -> &[u8] {
    let cuts = [FLANKS / 2, FLANKS / 2 + 1].map(|start| &record[start..start + record.len() - FLANKS]);
    let stem = |body: &[u8]| {
        pairing(&body[..ACCEPTOR_PAIRS], &body[body.len() - 1 - ACCEPTOR_PAIRS..body.len() - 1])
    };
    if stem(cuts[0]) > stem(cuts[1]) { cuts[0] } else { cuts[1] }
}

/// An intron follows the base after the anticodon. The second exon has a known length, give or take a
/// base or two, and must complete the anticodon stem.
fn splice(body: &[u8], amino_acid: &str, anticodon: &[u8]) -> Option<Vec<u8>> {
    const SHORTEST_INTRON: usize = 8;
    let exon_lengths = if matches!(amino_acid, "Leu" | "Ser" | "SeC") { 44..=47 } else { 35..=37 };
    let anticodons = (31..38).filter(|&at| body[at..].starts_with(anticodon));
    let cuts = anticodons.flat_map(|at| exon_lengths.clone().map(move |length| (at, body.len() - length)));
    let stem = |&(at, exon): &(usize, usize)| {
        pairing(&body[at - 2 - ANTICODON_PAIRS..at - 2], &body[exon + 1..exon + 1 + ANTICODON_PAIRS])
    };
    let (at, exon) = cuts.max_by_key(stem)?;
    (exon >= at + 4 + SHORTEST_INTRON).then(|| [&body[..at + 4], &body[exon..]].concat())
}
