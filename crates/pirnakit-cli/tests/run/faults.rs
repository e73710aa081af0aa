//! Bad input is named, and harms nothing.

use std::io::Write;

use crate::simulated::*;
use crate::workspace::Workspace;

#[test]
fn a_failed_run_leaves_the_earlier_result_whole() {
    let mut animal = Animal::new();
    let reads = animal.pirnas(1);
    let (raw, sam) = (fastq(&reads), animal.sam(&reads));
    let at = Workspace::with(&[
        ("a.fq", &raw),
        ("a.sam", &sam),
        ("g.fa", &animal.fasta()),
        ("out/notes.txt", "mine"),
    ]);
    at.run("a.fq --genome g.fa -o out");
    let earlier = at.snapshot("out");

    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(raw.as_bytes()).unwrap();
    at.write("cut.fq.gz", &gzip.finish().unwrap()[..20_000]);
    at.write("cut.sam", &sam[..sam.len() - 20]);
    at.write("other.fa", ">chr1\nACGTACGTTGCATGCATTGACCAGT\n");
    at.write("a.bed", "chr1\t100\t126\tr\t0\t+\n");
    at.write("s.csv", "sample,file\na,a.fq\nb,b.fq\n");
    at.run("--prepare a.fq -o a.sample");
    at.write("a.sample", &std::fs::read(at.path("a.sample")).unwrap()[..5000]);
    for (code, arguments, cause) in [
        (1, "a.fq cut.fq.gz", "cut.fq.gz: the file is cut short"),
        (1, "cut.sam", "cut.sam, line 11301"),
        (1, "a.sample", "cut short or corrupt"),
        (1, "a.fq missing.fq", "missing.fq"),
        (1, "s.csv", "s.csv, line 3: there is no file b.fq"),
        (1, "a.sam --genome other.fa", "the genome does not match the alignments"),
        (1, "a.bed", "give --genome"),
        (2, "a.fq a.sam", "give --genome"),
        (2, "a.fq --size-range 30-24", "piRNA sizes"),
        (2, "a.fq --adapter hello", "QIAseq"),
        (2, "out/pirnas.fa", "also an input"),
    ] {
        let said = at.run_to(code, &format!("{arguments} -o out"));
        assert!(said.contains(cause), "{said}");
        assert_eq!(at.snapshot("out"), earlier);
    }
}

#[test]
fn a_users_own_files_are_never_replaced() {
    let mut animal = Animal::new();
    let at = Workspace::with(&[
        ("a.fq", &fastq(&animal.pirnas(1))),
        ("g.fa", &animal.fasta()),
        ("out/tracks/mine.bw", "mine"),
    ]);
    at.run("a.fq --genome g.fa -o out");
    at.run("a.fq -o out");
    assert_eq!(at.snapshot("out/tracks").len(), 1);
    at.write("clusters.bed", "mine");
    assert!(at.run_to(1, "a.fq -o .").contains("clusters.bed"));
    assert_eq!(at.text("clusters.bed"), "mine");
}

#[test]
fn the_wrong_genome_is_flagged() {
    let mut animal = Animal::new();
    let at = Workspace::with(&[
        ("a.fq", &fastq(&animal.pirnas(1))),
        ("g.fa", &format!(">x\n{}\n", animal.random_bases(50_000))),
    ]);
    assert!(at.run("a.fq --genome g.fa -o out").contains("only 0% of the kept reads map"));
}

#[test]
fn a_learned_model_never_replaces_the_sample_sheet() {
    let at = Workspace::with(&[("s.csv", "sample,file\na,a.fq\n")]);
    let message = at.run_to(2, "--samples s.csv --learn-model s.csv -o out");
    assert!(message.contains("s.csv is also an input"), "{message}");
}
