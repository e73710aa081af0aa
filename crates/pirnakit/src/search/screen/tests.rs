use std::io::Cursor;

use rand::Rng;

use super::*;
use crate::runtime::seeded;
use crate::search::KITS;
use crate::sequence::{BASES, base_code, random_sequence, reverse_complement};

fn reason(screen: &Screen, sequence: &[u8]) -> String {
    screen.check(sequence).map(|finding| finding.to_string()).unwrap_or_default()
}

fn with_fasta(text: String) -> Result<Screen> {
    Screen::builtin().with_fasta(Input::new("genes.fa", Cursor::new(text))?)
}

#[test]
fn well_known_contaminants_are_named() {
    for (sequence, expected) in [
        ("TGCTTGGACTACATATGGTTGAGGGTTGTA", "rRNA fragment (2S rRNA)"),
        ("CGCGACCTCAGATCAGACGTGGCGACCC", "rRNA fragment (28S rRNA)"),
        ("TCCCTGGTGGTCTAGTGGTTAGGATTCGGC", "tRNA fragment (tRNA-Glu)"),
        ("TCGATTCCCGGCCAATGCACCA", "tRNA fragment (tRNA-Gly)"),
        ("TAGAGCGGAGGACTGTAGATCCTTAGGTCGC", "tRNA fragment (tRNA-Tyr)"),
        ("GGCTGGTCCGATGGTAGTGGGTTATCAGAACT", "Y RNA fragment (RNY4)"),
        ("GGCTGGCTTTAGCTCAGCGGTTACTTC", "vault RNA fragment"),
        ("TAGCTTATCAGACTGATGTTGA", "miRNA (miR-21-5p)"),
        ("TAGCTTATCAGACTGATG", "miRNA (miR-21-5p)"),
        ("TGAGGTAGTAGGTTGTATGGTT", "miRNA (let-7c-5p)"),
        ("TGAGATCATTTTGAAAGCTGATTTT", "miRNA (bantam-3p)"),
        ("TTTTTTTTTTTTCTTTTTTTTTTTTT", "homopolymer"),
        ("TGTGTGTGTGTGTGTGTGTATGTGTGTGTGTGTGTG", "simple repeat"),
        ("TATGACCTTTTTTTTTTTTTTTTTTGTC", ""),
        ("TTAGGGTTAGGGTTAGGGTTAGGGTT", "simple repeat"),
        ("TGACCATGCATCAGTAGCTGGAATTCTC", "adapter still attached (Illumina TruSeq)"),
    ] {
        assert_eq!(reason(Screen::builtin(), sequence.as_bytes()), expected, "{sequence}");
    }
}

#[test]
fn every_kit_is_found_at_any_depth() {
    let mut random = seeded(1);
    for (kit, insert) in KITS.iter().flat_map(|kit| (0..70).map(move |insert| (kit, insert))) {
        let read = [&random_sequence(insert, &mut random), &kit.adapter[..10 + insert % 7]].concat();
        assert_eq!(Screen::builtin().check(&read).map(|finding| finding.class), Some(Class::Adapter));
    }
}

#[test]
fn random_sequences_pass() {
    let mut random = seeded(2);
    let mut draw = || random_sequence(random.random_range(0..45), &mut random);
    let rejected = (0..100_000).filter(|_| Screen::builtin().check(&draw()).is_some()).count();
    assert!(rejected < 100, "{rejected}");
}

#[test]
fn a_piece_of_an_added_gene_is_found_despite_any_mismatch_and_a_tail() {
    let mut random = seeded(3);
    let gene = random_sequence(300, &mut random);
    let screen = with_fasta(format!(">snoRNA|mine more words\n{}\n", gene.escape_ascii())).unwrap();
    for length in (21..=40).chain([90]) {
        for (at, tail) in (0..length).flat_map(|at| (0..=3).map(move |tail| (at, tail))) {
            let start = random.random_range(0..gene.len() - length);
            let mut piece = [&gene[start..start + length], &random_sequence(tail, &mut random)].concat();
            piece[at] = BASES[(usize::from(base_code(piece[at])) + random.random_range(1..4)) % 4];
            assert_eq!(reason(&screen, &piece), "snoRNA fragment (mine)", "{length} {at} {tail}");
        }
    }
    assert_eq!(screen.check(&reverse_complement(&gene[..28])), None);
}

#[test]
fn a_skipped_base_anywhere_is_forgiven() {
    let half = b"TCCCTGGTGGTCTAGTGGTTAGGATTCGGC";
    for at in 0..half.len() {
        let read = [&half[..at], &half[at + 1..]].concat();
        assert_eq!(reason(Screen::builtin(), &read), "tRNA fragment (tRNA-Glu)", "{at}");
    }
}

#[test]
fn pieces_of_sines_pass() {
    let alu = "GGCCGGGCGCGGTGGCTCACGCCTGTAATCCCAGCACTTTGGGAGGCCGAGGCGGGCGGATCACGAGGTCAGGAG";
    let id = "GGGGTTGGGGATTTAGCTCAGTGGTAGAGCGCTTGCCTAGCAAGCGCAAGGCCCTGGGTTCGGTCCCCAGCTCCG";
    for piece in [alu, id].iter().flat_map(|sine| sine.as_bytes().windows(29)) {
        assert_eq!(reason(Screen::builtin(), piece), "", "{}", piece.escape_ascii());
        assert_eq!(reason(Screen::builtin(), &reverse_complement(piece)), "");
    }
}

#[test]
fn headers_of_the_common_databases_give_their_class() {
    for (header, class) in [
        ("ENST01 ncrna chromosome:GRCh38:Y:1:9:1 gene_biotype:Mt_tRNA", Class::TRna),
        ("Danio_rerio_tRNA-Ala-AGC-1-1", Class::TRna),
        ("NR_1.1 Danio rerio 18S ribosomal RNA", Class::RRna),
        ("URS01 small nucleolar RNA U3", Class::SnoRna),
        ("dre-miR-430a-3p MIMAT0001423", Class::MiRna),
        ("spike-in 1", Class::OtherRna),
    ] {
        assert_eq!(Class::named_in(header), class, "{header}");
    }
}

#[test]
fn a_file_with_nothing_to_screen_against_is_refused() {
    let message = with_fasta(">short\nACGTACGT\n".into()).err().unwrap().to_string();
    assert!(message.starts_with("genes.fa: no sequence"), "{message}");
}
