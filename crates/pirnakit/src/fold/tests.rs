//! The vector code against a plain twin, against every structure of short sequences, and against RNAfold.

use std::num::NonZeroUsize;

use rand::{Rng, seq::IndexedRandom};

use super::energy::{
    LoopEnd, MAX_LOOP, MIN_SPAN, MODEL, MULTILOOP, MULTILOOP_HELIX, Pair, RT, smoothed_zero_dangle,
};
use super::*;
use crate::sequence::base_code;

type Pairs = Vec<(usize, usize)>;

fn job(threads: usize) -> Job {
    Job::new(NonZeroUsize::new(threads)).unwrap()
}

fn random_sequences(count: usize, lengths: std::ops::RangeInclusive<usize>, letters: &[u8]) -> Sequences {
    let mut random = runtime::seeded(count as u64);
    let mut sequence = || -> Vec<u8> {
        (0..random.random_range(lengths.clone())).map(|_| *letters.choose(&mut random).unwrap()).collect()
    };
    (0..count).map(|_| sequence()).collect()
}

fn codes(sequence: &[u8]) -> Vec<u8> {
    sequence.iter().map(|&base| base_code(base)).collect()
}

/// The least energy of a set of structures, and the logarithm of their Boltzmann sum.
#[derive(Clone, Copy)]
struct Set(f64, f64);

impl Set {
    const EMPTY: Self = Self(f64::INFINITY, f64::NEG_INFINITY);

    fn one(energy: impl Into<f64>) -> Self {
        let energy = energy.into();
        Self(energy.trunc(), -energy / RT)
    }

    fn or(self, other: Self) -> Self {
        let (low, high) = (self.1.min(other.1), self.1.max(other.1));
        Self(self.0.min(other.0), if low.is_finite() { high + (low - high).exp().ln_1p() } else { high })
    }

    fn and(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }

    fn helix_end(end: LoopEnd) -> Self {
        let smoothing = if MODEL.is_smoothed(end) { smoothed_zero_dangle() } else { 0.0 };
        Self::one(MODEL.helix_end(end)).and(Self(0.0, -smoothing / RT))
    }
}

/// The textbook recurrences, one cell at a time.
fn fold_plainly(codes: &[u8]) -> Set {
    let table = vec![vec![Set::EMPTY; codes.len()]; codes.len()];
    let (mut closed, mut helix, mut last, mut branches) =
        (table.clone(), table.clone(), table.clone(), table);
    let mut prefixes = vec![Set::one(0)];
    for j in 0..codes.len() {
        for i in (0..(j + 1).saturating_sub(MIN_SPAN)).rev() {
            if let Some(outer) = LoopEnd::at(codes, i, j) {
                let mut set = Set::one(MODEL.hairpin(outer, &codes[i..=j]));
                for (left, right) in (0..=MAX_LOOP).flat_map(|a| (0..=MAX_LOOP - a).map(move |b| (a, b))) {
                    let (p, q) = (i + 1 + left, j.saturating_sub(1 + right));
                    if let Some(inner) = (p + MIN_SPAN <= q).then(|| LoopEnd::at(codes, q, p)).flatten() {
                        set = set.or(closed[p][q].and(Set::one(MODEL.interior(outer, inner, left, right))));
                    }
                }
                let closing = Set::one(MULTILOOP + MULTILOOP_HELIX).and(Set::helix_end(outer));
                closed[i][j] = (i + 2..j)
                    .fold(set, |set, k| set.or(branches[i + 1][k - 1].and(last[k][j - 1]).and(closing)));
                helix[i][j] = closed[i][j].and(Set::helix_end(LoopEnd::at(codes, j, i).unwrap()));
            }
            last[i][j] = last[i][j - 1].or(helix[i][j].and(Set::one(MULTILOOP_HELIX)));
            branches[i][j] = (i + 1..j)
                .fold(last[i][j], |set, k| set.or(Set::one(0).or(branches[i][k - 1]).and(last[k][j])));
        }
        prefixes.push((0..j).fold(prefixes[j], |set, i| set.or(prefixes[i].and(helix[i][j]))));
    }
    prefixes[codes.len()]
}

/// Every set of nested pairs within `start..end`, each in the order of its first bases.
fn all_structures(codes: &[u8], start: usize, end: usize) -> Vec<Pairs> {
    if start >= end {
        return vec![Vec::new()];
    }
    let mut structures = all_structures(codes, start + 1, end);
    for partner in (start + MIN_SPAN..end).filter(|&j| Pair::of(codes[start], codes[j]).is_some()) {
        let afters = all_structures(codes, partner + 1, end);
        for inside in all_structures(codes, start + 1, partner) {
            structures.extend(afters.iter().map(|after| [&[(start, partner)], &inside[..], after].concat()));
        }
    }
    structures
}

/// The pairs of `start..end` that no other pair there encloses.
fn outermost(pairs: &Pairs, mut start: usize, end: usize) -> Pairs {
    let mut found = Vec::new();
    while let Some(&(i, j)) = pairs.iter().find(|pair| pair.0 >= start && pair.1 < end) {
        found.push((i, j));
        start = j + 1;
    }
    found
}

/// One structure's energy, loop by loop.
fn evaluate(codes: &[u8], pairs: &Pairs) -> Set {
    let end = |first, second| LoopEnd::at(codes, first, second).unwrap();
    let exterior = outermost(pairs, 0, codes.len()).into_iter().map(|(i, j)| Set::helix_end(end(j, i)));
    let loops = pairs.iter().map(|&(i, j)| match &outermost(pairs, i + 1, j)[..] {
        [] => Set::one(MODEL.hairpin(end(i, j), &codes[i..=j])),
        &[(p, q)] => Set::one(MODEL.interior(end(i, j), end(q, p), p - i - 1, j - q - 1)),
        branches => (branches.iter().map(|&(p, q)| end(q, p)).chain([end(i, j)]))
            .fold(Set::one(MULTILOOP), |set, end| {
                set.and(Set::helix_end(end)).and(Set::one(MULTILOOP_HELIX))
            }),
    });
    exterior.chain(loops).fold(Set::one(0), Set::and)
}

fn parse(structure: &[u8]) -> Pairs {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (position, symbol) in structure.iter().enumerate() {
        match symbol {
            b'(' => open.push(position),
            b')' => pairs.push((open.pop().unwrap(), position)),
            _ => assert_eq!(*symbol, b'.'),
        }
    }
    assert!(open.is_empty());
    pairs.sort_unstable();
    pairs
}

fn assert_agrees(sequences: &Sequences, reference: impl Fn(&[u8]) -> Set) {
    let folds = fold(sequences, &job(2)).unwrap();
    for (index, sequence) in sequences.iter().enumerate() {
        let (name, codes, found) =
            (String::from_utf8_lossy(sequence), codes(sequence), folds.energies[index]);
        let Set(mfe, log_sum) = reference(&codes);
        assert_eq!(found.mfe, mfe / 100.0, "{name}");
        assert_eq!(evaluate(&codes, &parse(&folds.structures[index])).0, mfe, "{name}");
        assert!((found.ensemble_energy + log_sum * RT / 100.0).abs() < 1e-4, "{name}");
        assert!((found.mfe_frequency / (-mfe / RT - log_sum).exp() - 1.0).abs() < 2e-4, "{name}");
    }
}

#[test]
fn short_sequences_agree_with_exhaustive_enumeration() {
    for letters in [&b"ACGT"[..], b"CCGGTN"] {
        assert_agrees(&random_sequences(400, 0..=20, letters), |codes| {
            all_structures(codes, 0, codes.len())
                .iter()
                .map(|pairs| evaluate(codes, pairs))
                .fold(Set::EMPTY, Set::or)
        });
    }
}

#[test]
fn vector_lanes_agree_with_the_plain_recurrence() {
    assert_agrees(&random_sequences(300, 18..=70, b"AACCGGTTAACCGGTTNR"), fold_plainly);
    assert_agrees(&random_sequences(5, 170..=230, b"ACGT"), fold_plainly);
}

#[test]
fn sequences_that_overflow_plain_sums_are_folded_again() {
    let sequences = random_sequences(8, 70..=120, b"CG");
    assert!(fold(&sequences, &job(1)).unwrap().energies.iter().any(|energies| energies.mfe < -60.0));
    assert_agrees(&sequences, fold_plainly);
}

#[test]
fn a_stable_half_beside_an_unpaired_half_does_not_overflow() {
    // Its Boltzmann sum is past the range of f64, and no one scale suits both halves.
    let sequence = ["G".repeat(250), "AAAA".into(), "C".repeat(250), "A".repeat(500)].concat();
    let folds = fold(&[&sequence].into_iter().collect(), &job(1)).unwrap();
    let Energies { mfe, ensemble_energy, .. } = folds.energies[0];
    assert_eq!(
        mfe,
        evaluate(&codes(sequence.as_bytes()), &(0..250).map(|i| (i, 503 - i)).collect()).0 / 100.0
    );
    assert!(mfe < -800.0 && ensemble_energy < mfe && ensemble_energy > mfe - 1.0);
}

#[test]
fn results_are_those_of_rnafold() {
    // From ViennaRNA 2.8.0: a special tetraloop, an ambiguous base, and yeast tRNA-Phe with its multiloop.
    let expected = [
        ("GGACTTCGGTCC", "((((....))))", -4.2, -4.2172),
        ("GGGGKAACCCC", "((((...))))", -4.5, -4.8632),
        (
            "GCGGATTTAGCTCAGTTGGGAGAGCGCCAGACTGAAGATCTGGAGGTCCTGTGTTCGATCCACAGAATTCGCACCA",
            "(((((((..((((........)))).(((((.......))))).....(((((.......))))))))))))....",
            -22.4,
            -24.1273,
        ),
    ];
    let folds = fold(&expected.iter().map(|case| case.0).collect(), &job(1)).unwrap();
    for (index, (_, structure, mfe, ensemble_energy)) in expected.into_iter().enumerate() {
        assert_eq!((&folds.structures[index], folds.energies[index].mfe), (structure.as_bytes(), mfe));
        assert!((folds.energies[index].ensemble_energy - ensemble_energy).abs() < 1e-3);
    }
}

#[test]
fn a_result_depends_on_neither_batch_nor_threads_nor_instruction_set() {
    let parts = [random_sequences(200, 0..=45, b"ACGT"), random_sequences(12, 60..=220, b"ACCGGT")];
    let sequences: Sequences = parts.iter().flat_map(Ragged::iter).collect();
    let (one, three) = (job(1), job(3));
    let together = fold(&sequences, &one).unwrap();
    for (index, sequence) in sequences.iter().enumerate() {
        let alone = fold(&[sequence].into_iter().collect(), &one).unwrap();
        assert_eq!(
            (&alone.structures[0], alone.energies[0]),
            (&together.structures[index], together.energies[index])
        );
    }
    for (name, level) in runtime::simd::available() {
        assert!(three.install(|| fold_at(level, &sequences, &three)).unwrap() == together, "{name}");
    }
}

#[test]
fn too_long_a_sequence_is_refused_and_a_cancelled_job_stops() {
    let job = job(1);
    let error = fold(&[vec![b'A'], vec![b'A'; MAX_LENGTH + 1]].into_iter().collect(), &job).unwrap_err();
    assert!(error.to_string().starts_with("sequence 2 has 15001 nt"));
    job.cancellation().cancel();
    assert!(matches!(fold(&random_sequences(1, 3000..=3000, b"ACGT"), &job), Err(Error::Cancelled)));
}

#[test]
fn a_batch_that_waits_for_memory_keeps_its_place() {
    let (job, mut random) = (job(2), crate::runtime::seeded(1));
    let length = |row| if row == 5 { schedule::MAX_SMALL_LENGTH + 1 } else { 12 };
    let sequences: Sequences =
        (0..40_000).map(|row| crate::sequence::random_sequence(length(row), &mut random)).collect();
    let (reader, mut energies) = (Rows::from_sequences(sequences.clone()).into(), Vec::new());
    let gather = |batch: Vec<_>| {
        energies.extend(batch);
        Ok(())
    };
    fold_batches(reader, &job, |_, folds| folds.energies, gather).unwrap();
    assert!(energies == fold(&sequences, &job).unwrap().energies);
}

#[test]
fn copies_get_what_each_sequence_gets_alone() {
    let (job, texts) =
        (Job::new(None).unwrap(), ["GGACTTCGGTCC", "AAAA", "GGACTTCGGTCC", "GGGGAAACCCC", "AAAA"]);
    let together = fold(&texts.into_iter().collect(), &job).unwrap();
    for (index, text) in texts.into_iter().enumerate() {
        let alone = fold(&[text].into_iter().collect(), &job).unwrap();
        assert_eq!(
            (&together.structures[index], together.energies[index]),
            (&alone.structures[0], alone.energies[0])
        );
    }
}
