//! Keeping SINEs out of the screen. They are a main source of mammalian piRNAs, yet they descend from
//! 7SL RNA and tRNAs, and annotations of miRNAs and pseudogenes often run into them.

use pirnakit::internals::{Class, Gene};
use pirnakit::sequence::reverse_complement;

/// The consensus of primate Alu and of rodent B1, B2 and ID, without their A-rich tails.
const SINES: [&str; 4] = [
    "GGCCGGGCGCGGTGGCTCACGCCTGTAATCCCAGCACTTTGGGAGGCCGAGGCGGGCGGATCACCTGAGGTCAGGAGTTCGAGACCAGCCTGGCCAAC\
     ATGGTGAAACCCCGTCTCTACTAAAAATACAAAAATTAGCCGGGCGTGGTGGCGCGCGCCTGTAATCCCAGCTACTCGGGAGGCTGAGGCAGGAGAAT\
     CGCTTGAACCCGGGAGGCGGAGGTTGCAGTGAGCCGAGATCGCGCCACTGCACTCCAGCCTGGGCGACAGAGCGAGACTCCGTCTC",
    "GCCGGGCATGGTGGCGCACGCCTTTAATCCCAGCACTTGGGAGGCAGAGGCAGGCGGATTTCTGAGTTCGAGGCCAGCCTGGTCTACAAAGTGAGTTC\
     CAGGACAGCCAGGGCTACACAGAGAAACCCTGTCTCG",
    "GGGCTGGAGAGATGGCTCAGTGGTTAAGAGCACTGACTGCTCTTCCAGAGGTCCTGAGTTCAATTCCCAGCAACCACATGGTGGCTCACAACCATCTG\
     TAATGAGATCTGATGCCCTCTTCTGGTGTGTCTGAAGACAGCTACAGTGTACTTACATAT",
    "GGGGCTGGGGATTTAGCTCAGTGGTAGAGCGCTTGCCTAGCAAGCGCAAGGCCCTGGGTTCGGTCCCCAGCTCCG",
];

/// A stretch of this length and this many differences from a SINE is one; 1 in 20,000 is so by chance.
const LIKENESS: (usize, usize) = (24, 5);
/// True tRNA-Ala comes within three differences of ID, so a tRNA gene must come closer to be a SINE.
const TRNA_LIKENESS: (usize, usize) = (28, 2);
/// The differences allowed in a mature miRNA that is shorter than the stretch.
const MIRNA_DIFFERENCES: usize = 2;

/// Writes N over the SINE-like stretches of the genes. Returns those stretches and the SINEs.
pub fn mask(genes: &mut [Gene]) -> Vec<Vec<u8>> {
    let strands =
        SINES.iter().flat_map(|sine| [sine.as_bytes().to_vec(), reverse_complement(sine.as_bytes())]);
    let sines: Vec<Vec<u8>> = strands.collect();
    let mut spared = sines.clone();
    for gene in genes {
        let (is_trna, original) = (gene.class == Class::TRna, gene.sequence.clone());
        let (window, limit) = match original.len() {
            _ if is_trna => TRNA_LIKENESS,
            length if length < LIKENESS.0 => (length, MIRNA_DIFFERENCES),
            _ => LIKENESS,
        };
        let is_sine = |bases: &[u8]| {
            let differences =
                |other: &[u8]| bases.iter().zip(other).filter(|(one, other)| one != other).count();
            sines.iter().flat_map(|sine| sine.windows(window)).any(|other| differences(other) <= limit)
        };
        for (start, _) in original.windows(window).enumerate().filter(|(_, bases)| is_sine(bases)) {
            let stretch = if is_trna { 0..original.len() } else { start..start + window };
            gene.sequence[stretch.clone()].fill(b'N');
            spared.push(original[stretch].to_vec());
        }
    }
    spared
}
