//! Warnings and hints, where they are due and nowhere else.

use crate::simulated::*;
use crate::workspace::Workspace;

/// Simulated reads of `length` random bases after `first`.
fn random_reads(animal: &mut Animal, first: &str, length: usize, count: usize) -> Vec<Read> {
    (0..count).flat_map(|_| copies(&(first.to_owned() + &animal.random_bases(length)), 1)).collect()
}

#[test]
fn many_short_reads_with_a_first_u_point_to_the_size_range() {
    let mut animal = Animal::new();
    let [worm, plain, few] = [("T", 20, 2000), ("", 21, 1000), ("T", 20, 300)]
        .map(|(first, length, count)| fastq(&random_reads(&mut animal, first, length, count)));
    let at =
        Workspace::with(&[("worm.fq", &worm), ("sirna.fq", &(plain + &few)), ("few.fq", &few.repeat(9))]);
    assert!(at.run("worm.fq -o out").contains("give --size-range 21-21"));
    assert!(at.run("worm.fq --size-range 21-21 -o out").contains("sequences of 21 nt"));
    assert!(["sirna.fq -o out", "few.fq -o out"].iter().all(|line| !at.run(line).contains("--size-range")));
}

#[test]
fn uncalled_reads_of_pirna_size_are_degradation_only_where_there_are_no_pirnas() {
    let mut animal = Animal::new();
    let (pirnas, uncalled) = (animal.pirnas(1), random_reads(&mut animal, "", 26, 3000));
    let reads = [&pirnas[..], &uncalled, &copies(FLY_2S_RRNA, 3000)].concat();
    let at = Workspace::with(&[("both.fq", &fastq(&reads)), ("none.fq", &fastq(&uncalled))]);
    let said = at.run("both.fq -o out");
    assert!(said.contains("piRNAs found") && !said.contains("degradation"), "{said}");
    assert!(at.run("none.fq -o out").contains("degradation"));
}

#[test]
fn a_size_factor_from_few_reads_is_pointed_out_when_samples_are_compared() {
    let [few, many] = [99, 100].map(|count| fastq(&copies(LET_7, count)));
    let at = Workspace::with(&[("few.fq", &few), ("many.fq", &many)]);
    assert!(at.run("few.fq many.fq -o out").contains("warning: few: under 100 miRNA reads"));
    assert!(
        ["few.fq -o out", "many.fq many.fq -o out"].iter().all(|line| !at.run(line).contains("size factor"))
    );
}
