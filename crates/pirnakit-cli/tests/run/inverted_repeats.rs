//! Inverted repeats around clusters.

use crate::simulated::*;
use crate::workspace::{Workspace, number};

#[test]
fn only_the_cluster_between_two_arms_is_bracketed_and_only_a_genome_can_tell() {
    let mut animal = Animal::new();
    let arm = opposite(&animal.genome[DUAL.start - 3000..][..400]);
    animal.genome.replace_range(DUAL.end + 2000..DUAL.end + 2400, &arm);
    let reads = animal.pirnas(1);
    let at = Workspace::with(&[("a.sam", &animal.sam(&reads)), ("g.fa", &animal.fasta())]);
    at.run("a.sam --genome g.fa -o with");
    at.run("a.sam -o without");
    let [with, without] = ["with", "without"].map(|folder| at.table(&format!("{folder}/clusters.tsv")));
    let answers = Vec::from_iter(with.iter().chain(&without).map(|row| &row["inverted_repeat"]));
    assert_eq!(answers, ["1", "0", "NA", "NA"]);
    assert!((400.0..420.0).contains(&number(&with[0], "inverted_repeat_length")));
}
