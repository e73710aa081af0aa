//! Signatures and verdicts, against the known origin of the reads.

use crate::simulated::*;
use crate::workspace::{Workspace, number};

#[test]
fn histograms_equal_a_plain_count_of_all_pairs() {
    let mut animal = Animal::new();
    let reads = [animal.pirnas(1), animal.background(1500)].concat();
    let at = Workspace::with(&[("a.fq", &fastq(&reads)), ("g.fa", &animal.fasta())]);
    at.run("a.fq --genome g.fa -o out");
    let ends = |read: &Read, &(start, is_minus): &(usize, bool)| {
        let (left, right) = (start as i64, (start + read.bases.len() - 1) as i64);
        (if is_minus { (right, left) } else { (left, right) }, is_minus, 1.0 / read.places.len() as f64)
    };
    let hits: Vec<_> =
        reads.iter().flat_map(|read| read.places.iter().map(move |place| ends(read, place))).collect();
    let (mut ping_pong, mut phasing) = ([0.0; 20], [0.0; 30]);
    for ((five, three), is_minus, weight) in &hits {
        for ((other_five, _), is_other_minus, other_weight) in &hits {
            let bar = match (is_minus, is_other_minus) {
                (false, true) => ping_pong.get_mut((other_five - five) as usize),
                (false, false) => phasing.get_mut((other_five - three - 1) as usize),
                (true, true) => phasing.get_mut((three - other_five - 1) as usize),
                (true, false) => None,
            };
            bar.into_iter().for_each(|bar| *bar += weight * other_weight);
        }
    }
    let summary = at.summary("out");
    for (name, plain) in [("ping_pong", &ping_pong[..]), ("phasing", &phasing)] {
        let bars = summary["pooled"][name]["reads"].as_array().unwrap();
        assert_eq!(bars.len(), plain.len());
        assert!(
            bars.iter().zip(plain).all(|(bar, plain)| (bar.as_f64().unwrap() - plain).abs() < 1e-3),
            "{name}"
        );
    }
}

#[test]
fn one_tall_stack_makes_no_ping_pong() {
    let mut animal = Animal::new();
    let pair = [copies(&animal.genome[1000..1026], 3000), copies(&opposite(&animal.genome[984..1010]), 3000)];
    let at = Workspace::with(&[
        ("a.fq", &fastq(&[pair.concat(), animal.background(20_000)].concat())),
        ("g.fa", &animal.fasta()),
    ]);
    at.run("a.fq --genome g.fa -o out");
    let signature = &at.summary("out")["pooled"]["ping_pong"];
    assert!(
        signature["z_reads"].as_f64().unwrap() > 100.0 && signature["z"].as_f64().unwrap() < 5.0,
        "{signature}"
    );
}

#[test]
fn cluster_reads_are_supported_and_fragments_beside_them_are_not() {
    let mut animal = Animal::new();
    let reads = [animal.pirnas(1), animal.fragments(2000)].concat();
    let at = Workspace::with(&[("a.fq", &fastq(&reads)), ("g.fa", &animal.fasta())]);
    at.run("a.fq --genome g.fa -o out");
    let rows = at.table("out/sequences.tsv.gz");
    let share = |region: std::ops::Range<usize>, reason: &str| {
        let inside = || rows.iter().filter(|row| region.contains(&(number(row, "start") as usize)));
        inside().filter(|row| row["prediction"] == "1" && row["reason"].starts_with(reason)).count() as f64
            / inside().count() as f64
    };
    assert!(share(DUAL, "supported: cluster") > 0.95);
    assert!(share(GENE, "") < 0.1 && share(GENE, "supported") < 0.01);
    assert!(rows.iter().all(|row| (row["prediction"] == "1") == (number(row, "probability") >= 0.5)));
}
