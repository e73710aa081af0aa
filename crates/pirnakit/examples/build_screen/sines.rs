//! Keeping SINEs out of the screen. They are a main source of mammalian piRNAs, yet they descend from
//! 7SL RNA and tRNAs, and annotations of miRNAs and pseudogenes often run into them.

use pirnakit::search::{Class, Gene};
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

/// A stretch this long with so few differences from a SINE is one; 1 in 40,000 is so by chance.
const WINDOW: usize = 24;
const DIFFERENCES: usize = 5;
/// Most mature miRNAs are shorter than the window, and are held to this instead.
const MIRNA_DIFFERENCES: usize = 2;

/// Writes N over the SINE-like stretches of all genes but tRNAs. Returns those stretches and the SINEs.
pub fn mask(genes: &mut [Gene]) -> Vec<Vec<u8>> {
    let strands =
        SINES.iter().flat_map(|sine| [sine.as_bytes().to_vec(), reverse_complement(sine.as_bytes())]);
    let sines: Vec<Vec<u8>> = strands.collect();
    let mut spared = sines.clone();
    for gene in genes.iter_mut().filter(|gene| gene.class != Class::TRna) {
        let (window, limit) = match gene.sequence.len() {
            length if length < WINDOW => (length, MIRNA_DIFFERENCES),
            _ => (WINDOW, DIFFERENCES),
        };
        let is_sine = |bases: &[u8]| {
            let differences =
                |other: &[u8]| bases.iter().zip(other).filter(|(one, other)| one != other).count();
            sines.iter().flat_map(|sine| sine.windows(window)).any(|other| differences(other) <= limit)
        };
        let original = gene.sequence.clone();
        for (start, bases) in original.windows(window).enumerate().filter(|(_, bases)| is_sine(bases)) {
            gene.sequence[start..start + window].fill(b'N');
            spared.push(bases.to_vec());
        }
    }
    spared
}
