//! Awkward references and reads, and the plain search that the fast ones must agree with.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::genome::{ChromosomeId, Locus, Reference, Strand};
use crate::runtime::Random;
use crate::sequence::{random_sequence, reverse_complement};

/// Scaffolds made of unique stretches, copies of one repeat, tandem arrays and runs of N.
pub(super) fn scaffolds(count: usize, random: &mut Random) -> Vec<Vec<u8>> {
    let repeat = random_sequence(90, random);
    let piece = |random: &mut Random| match random.random_range(0..8) {
        0 => vec![b'N'; random.random_range(1..4)],
        1 => b"AAGAG".repeat(random.random_range(1..60)),
        2 => b"A".repeat(random.random_range(1..60)),
        3 => mutate(repeat.clone(), random.random_range(0..4), random),
        4 => reverse_complement(&repeat),
        _ => random_sequence(random.random_range(1..120), random),
    };
    (0..count).map(|index| (0..index % 7 * 2).flat_map(|_| piece(random)).collect()).collect()
}

pub(super) fn pack(scaffolds: &[Vec<u8>]) -> Reference {
    Reference::from_sequences(scaffolds.iter().map(|bases| ("scaffold", bases.as_slice())))
}

/// Writes a random letter, sometimes N, at `count` random places.
pub(super) fn mutate(mut bases: Vec<u8>, count: usize, random: &mut Random) -> Vec<u8> {
    for _ in 0..count {
        let at = random.random_range(0..bases.len());
        bases[at] = *b"ACGTACGTN".choose(random).unwrap();
    }
    bases
}

/// A read from either strand, which may cross from one scaffold into the next.
pub(super) fn draw_read(joined: &[u8], length: usize, changes: usize, random: &mut Random) -> Vec<u8> {
    let start = random.random_range(0..=joined.len() - length);
    let read = mutate(joined[start..start + length].to_vec(), random.random_range(0..=changes), random);
    if random.random() { reverse_complement(&read) } else { read }
}

/// The fewest mismatches, if at most `limit`, and every locus that has so few.
pub(super) fn best_hits_plainly(scaffolds: &[Vec<u8>], read: &[u8], limit: u8) -> Option<(u8, Vec<Locus>)> {
    let strands = [(Strand::Plus, read.to_vec()), (Strand::Minus, reverse_complement(read))];
    let mut hits = Vec::new();
    for (index, scaffold) in scaffolds.iter().enumerate() {
        for (start, bases) in (0..).zip(scaffold.windows(read.len())) {
            for (strand, read) in &strands {
                let differing = bases.iter().zip(read).filter(|(one, other)| one != other);
                let mismatches = differing.take(usize::from(limit) + 1).count() as u8;
                if mismatches <= limit && !bases.contains(&b'N') {
                    let (chromosome, end) = (ChromosomeId(index as u32), start + read.len() as u64);
                    hits.push((mismatches, Locus { chromosome, start, end, strand: *strand }));
                }
            }
        }
    }
    let best = hits.iter().map(|hit| hit.0).min()?;
    Some((best, hits.into_iter().filter(|hit| hit.0 == best).map(|hit| hit.1).collect()))
}
