//! Twelve things that users report of other tools.

use crate::simulated::*;
use crate::workspace::{Workspace, number, reads_of};

#[test]
fn multi_mappers_are_weighted_without_nh_tags_or_secondary_flags() {
    let mut animal = Animal::new();
    let reads = animal.pirnas(1);
    let at = Workspace::with(&[
        ("a.sam", &animal.sam(&reads)),
        ("a.fq", &fastq(&reads)),
        ("g.fa", &animal.fasta()),
    ]);
    at.run("a.sam --genome g.fa -o aligned");
    at.run("a.fq --genome g.fa -o raw");
    assert_eq!(at.summary("aligned")["pooled"]["input_reads"], reads.len());
    assert_eq!(at.summary("aligned")["pooled"]["ping_pong"], at.summary("raw")["pooled"]["ping_pong"]);
    for file in ["sequences.tsv.gz", "clusters.tsv"] {
        assert!(at.text(&format!("aligned/{file}")) == at.text(&format!("raw/{file}")), "{file}");
    }
}

#[test]
fn reads_with_more_than_fifty_hits_keep_their_count() {
    let mut animal = Animal::new();
    let at = Workspace::with(&[("a.fq", &fastq(&animal.pirnas(1))), ("g.fa", &animal.fasta())]);
    at.run("a.fq --genome g.fa -o out");
    let repeated = at
        .table("out/sequences.tsv.gz")
        .into_iter()
        .filter(|row| number(row, "hits") == REPEAT_COPIES as f64);
    assert_eq!(repeated.map(|row| number(&row, "count")).sum::<f64>(), 100.0);
}

#[test]
fn deeper_data_does_not_fuse_neighbouring_clusters() {
    let mut animal = Animal::new();
    for depth in [1, 30] {
        let reads = [animal.pirnas(depth), animal.background(300 * depth)].concat();
        let at = Workspace::with(&[("a.fq", &fastq(&reads)), ("g.fa", &animal.fasta())]);
        at.run("a.fq --genome g.fa -o out");
        let clusters = at.table("out/clusters.tsv");
        assert_eq!(
            clusters.iter().map(|row| &row["type"]).collect::<Vec<_>>(),
            ["dual-strand", "uni-strand"]
        );
        for (row, truth) in clusters.iter().zip([DUAL, UNI]) {
            assert!(
                (number(row, "start") - truth.start as f64).abs()
                    + (number(row, "end") - truth.end as f64).abs()
                    < 1000.0
            );
        }
    }
}

#[test]
fn samples_share_one_set_of_loci_and_one_integer_table() {
    let mut animal = Animal::new();
    let (dual, rest): (Vec<Read>, Vec<Read>) =
        animal.pirnas(1).into_iter().partition(|read| read.places[0].0 < UNI.start);
    let at = Workspace::with(&[("a.fq", &fastq(&dual)), ("b.fq", &fastq(&rest)), ("g.fa", &animal.fasta())]);
    at.run("a.fq b.fq --genome g.fa -o out");
    let counts: Vec<_> = at
        .table("out/counts/clusters.unique.tsv")
        .iter()
        .map(|row| [row["a"].clone(), row["b"].clone()])
        .collect();
    assert_eq!(counts, [["2500", "0"], ["0", "800"]]);
    at.run("b.fq a.fq --genome g.fa -o swapped");
    assert_eq!(at.text("out/clusters.tsv"), at.text("swapped/clusters.tsv"));
}

#[test]
fn a_draft_genome_of_many_scaffolds_needs_nothing_else() {
    let mut animal = Animal::new();
    let scaffolds: String =
        (0..25_000).map(|index| format!(">scaffold{index}\n{}\n", animal.random_bases(60))).collect();
    let at =
        Workspace::with(&[("a.fq", &fastq(&animal.pirnas(1))), ("g.fa", &(scaffolds + &animal.fasta()))]);
    at.run("a.fq --genome g.fa -o out");
    assert_eq!(at.table("out/clusters.tsv").len(), 2);
}

#[test]
fn names_with_slashes_never_become_paths() {
    let mut animal = Animal::new();
    let transposon = format!(">../gypsy#LTR/Gypsy\n{}\n", animal.repeat());
    let sheet = "sample,file\n../up/=1,a.fq\n";
    let at = Workspace::with(&[
        ("a.fq", &fastq(&animal.pirnas(1))),
        ("g.fa", &animal.fasta()),
        ("t.fa", &transposon),
        ("s.csv", sheet),
    ]);
    at.run("--samples s.csv --genome g.fa --transposons t.fa -o deep/out");
    let row = &at.table("deep/out/counts/transposons.pirna.antisense.tsv")[0];
    assert_eq!((&*row["transposon"], &*row["../up/=1"]), ("../gypsy#LTR/Gypsy", "100"));
    assert_eq!(at.snapshot("deep").len(), at.snapshot("deep/out").len());
    assert!(at.path("deep/out/tracks/_._up__1.unique.plus.bw").exists());
}

#[test]
fn no_clusters_comes_with_a_reason_and_a_failed_step_ends_the_run() {
    let mut animal = Animal::new();
    let at = Workspace::with(&[
        ("a.fq", &fastq(&animal.fragments(2000))),
        ("g.fa", &animal.fasta()),
        ("bad.fa", ">t\nMKVLE\n"),
    ]);
    assert!(at.run("a.fq --genome g.fa -o out").contains("1 with no clear 1U or 10A bias"));
    assert_eq!(at.text("out/clusters.bed"), "");
    assert_eq!(at.table("out/clusters.rejected.tsv")[0]["failed_rule"], "no clear 1U or 10A bias");
    assert!(at.run_to(1, "a.fq --genome g.fa --transposons bad.fa -o failed").contains("bad.fa"));
    assert!(!at.path("failed").exists());
}

#[test]
fn length_alone_makes_no_pirna() {
    let mut animal = Animal::new();
    let junk = [animal.fragments(3000), copies(FLY_2S_RRNA, 5000)].concat();
    let at = Workspace::with(&[("junk.fq", &fastq(&junk)), ("good.fq", &fastq(&animal.pirnas(1)))]);
    let said = at.run("junk.fq -o alone");
    assert!(said.contains("No sign of piRNAs") && said.contains("degradation"), "{said}");
    assert_eq!(at.text("alone/pirnas.fa"), "");
    at.run("junk.fq good.fq --size-range 24-32 -o both");
    let first = &at.table("both/sequences.tsv.gz")[0];
    assert_eq!((&*first["sequence"], &*first["prediction"], &*first["class"]), (FLY_2S_RRNA, "0", "rRNA"));
}

#[test]
fn classes_come_in_a_stated_order_and_sum_to_the_input() {
    let mut animal = Animal::new();
    let odd =
        [copies(LET_7, 30), copies(FLY_2S_RRNA, 20), copies("ACGTTGCA", 10), copies(&"ACCAT".repeat(10), 5)];
    let reads = [animal.pirnas(1), odd.concat()].concat();
    let spike = format!(">spike\n{LET_7}\n");
    let at = Workspace::with(&[("a.fq", &fastq(&reads)), ("spike.fa", &spike)]);
    at.run("a.fq --spike-ins spike.fa -o out");
    let library = &at.summary("out")["pooled"];
    let classes = library["classes"].as_array().unwrap();
    assert_eq!(classes.iter().map(|class| class["reads"].as_u64().unwrap()).sum::<u64>(), reads.len() as u64);
    assert_eq!(
        ["no adapter", "too short", "spike-in", "rRNA", "miRNA"].map(|class| reads_of(library, class)),
        [5, 10, 30, 20, 0]
    );
    let manual = include_str!("../../../../docs/run.md").split("## Where the reads go").nth(1).unwrap();
    assert!(
        classes
            .iter()
            .map(|class| manual.find(&format!("`{}`", class["class"].as_str().unwrap())).unwrap())
            .is_sorted()
    );
}

#[test]
fn a_umi_library_keeps_its_reads() {
    let mut animal = Animal::new();
    let reads = animal.pirnas(1);
    let qiaseq = fastq_with(&reads, |insert| {
        format!("{insert}AACTGTAGGCACCATCAAT{}AGATCGGAAGAGCACACGTCTGAAC", animal.random_bases(12))
    });
    let at = Workspace::with(&[("umi.fq", &qiaseq), ("plain.fq", &fastq(&reads))]);
    assert!(at.run("umi.fq -o umi").contains("(QIAseq), then a UMI of 12 nt"));
    at.run("plain.fq -o plain");
    assert!(at.text("umi/sequences.tsv.gz") == at.text("plain/sequences.tsv.gz"));
    assert!(at.run("umi.fq --adapter nebnext -o wrong").contains("too long"));
}

#[test]
fn nothing_needs_setting_up() {
    let mut animal = Animal::new();
    let at = Workspace::with(&[("a.fq", &fastq(&animal.pirnas(1))), ("g.fa", &animal.fasta())]);
    at.command("a.fq --genome g.fa -o out").env_clear().write_stdin("").assert().success();
    assert_eq!(at.summary("out")["pirnas_found"], true);
    assert_eq!(at.snapshot(".").len(), 2 + at.snapshot("out").len());
}

#[test]
fn size_factors_from_mirnas_show_a_global_loss() {
    let mut animal = Animal::new();
    let control = [animal.pirnas(1), copies(LET_7, 400)].concat();
    let mutant = [control[..6].to_vec(), copies(LET_7, 3600)].concat();
    let at = Workspace::with(&[
        ("control.fq", &fastq(&control)),
        ("mutant.fq", &fastq(&mutant)),
        ("g.fa", &animal.fasta()),
    ]);
    assert!(at.run("control.fq mutant.fq --genome g.fa -o out").contains("no sign of them in mutant"));
    let samples = at.table("out/sample_summary.tsv");
    let factors: Vec<_> =
        samples.iter().map(|row| (&*row["mirna_reads"], &*row["mirna_size_factor"])).collect();
    assert_eq!(factors, [("400", "0.333333"), ("3600", "3.000000")]);
    // The mutant shows no piRNAs by itself, and still keeps the few that it has.
    assert_eq!(at.table("out/counts/clusters.unique.tsv")[0]["mutant"], "6");
    assert_eq!(samples[1]["pirna_reads"], "6");
}
