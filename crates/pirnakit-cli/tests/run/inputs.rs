//! The same reads give the same result, however they come.

use std::collections::BTreeMap;

use crate::simulated::*;
use crate::workspace::Workspace;

fn each_place(reads: &[Read], line: impl Fn(usize, &Read, usize, usize, bool) -> String) -> String {
    let lines = reads.iter().enumerate().flat_map(|(index, read)| {
        let line = &line;
        read.places
            .iter()
            .enumerate()
            .map(move |(nth, &(start, is_minus))| line(index, read, nth, start, is_minus))
    });
    lines.collect()
}

#[test]
fn every_kind_of_input_gives_one_result() {
    let mut animal = Animal::new();
    let reads = animal.pirnas(1);
    let mut counts = BTreeMap::new();
    reads.iter().for_each(|read| counts.entry(&read.bases).or_insert((read.clone(), 0)).1 += 1);
    let (distinct, counts): (Vec<Read>, Vec<usize>) = counts.into_values().unzip();
    let collapsed = |record: fn(usize, usize, &str) -> String| -> String {
        distinct
            .iter()
            .zip(&counts)
            .enumerate()
            .map(|(rank, (read, &count))| record(rank, count, &read.bases))
            .collect()
    };
    let bed = |read: &Read, start: usize, middle: String, is_minus: bool| {
        format!("chr1\t{start}\t{}\t{middle}\t{}", start + read.bases.len(), if is_minus { '-' } else { '+' })
    };
    // As STAR writes them: NH, secondary records without bases, and here clipped bases too.
    let star = each_place(&reads, |index, read, nth, start, is_minus| {
        let (flag, length, hits) =
            (16 * u16::from(is_minus) + if nth > 0 { 256 } else { 0 }, read.bases.len(), read.places.len());
        let bases =
            if nth > 0 { "*".to_owned() } else { format!("GG{}A", &animal.genome[start..start + length]) };
        format!("r{index}\t{flag}\tchr1\t{}\t3\t2S{length}M1S\t*\t0\t0\t{bases}\t*\tNH:i:{hits}\n", start + 1)
    });
    let mut flanks = Animal::new();
    let files = [
        ("trimmed.fq", fastq_with(&reads, str::to_owned)),
        (
            "4n.fq",
            fastq_with(&reads, |insert| {
                format!("{}{insert}{}{TRUSEQ}", flanks.random_bases(4), flanks.random_bases(4))
            }),
        ),
        (
            "unknown.fq",
            fastq_with(&reads, |insert| format!("{insert}GACTTCCGATAGGCTAACGTCAGGATCA")[..50].to_owned()),
        ),
        (
            "rna.fa",
            reads
                .iter()
                .enumerate()
                .map(|(index, read)| format!(">read_{index}\r\n{}\r\n", read.bases.replace('T', "u")))
                .collect(),
        ),
        ("mirdeep.fa", collapsed(|rank, count, bases| format!(">seq_{rank}_x{count}\n{bases}\n"))),
        ("fastx.fa", collapsed(|rank, count, bases| format!(">{rank}-{count}\n{bases}\n"))),
        ("tags.txt", collapsed(|_, count, bases| format!("{bases}\t{count}\n"))),
        ("backwards.sam", star.lines().rev().map(|line| format!("{line}\n")).collect()),
        (
            "plain.bed",
            each_place(&reads, |index, read, _, start, is_minus| {
                bed(read, start, format!("r{index}\t0"), is_minus) + "\n"
            }),
        ),
        (
            "pipipes.bed2",
            each_place(&distinct, |index, read, _, start, is_minus| {
                format!(
                    "{}\t{}\n",
                    bed(read, start, format!("{}\t{}", counts[index], read.places.len()), is_minus),
                    read.bases
                )
            }),
        ),
    ];
    let at = Workspace::with(&[("raw.fq", &fastq(&reads)), ("g.fa", &animal.fasta())]);
    at.command("- --genome g.fa -o raw").write_stdin(at.text("raw.fq")).assert().success();
    for (name, content) in files {
        at.write(name, content);
        at.run(&format!("{name} --genome g.fa -o out"));
        for file in ["sequences.tsv.gz", "clusters.tsv"] {
            assert!(at.text(&format!("out/{file}")) == at.text(&format!("raw/{file}")), "{file} of {name}");
        }
    }
}

#[test]
fn threads_and_prepared_samples_change_no_byte() {
    let mut animal = Animal::new();
    let [a, b, c] = [6, 1, 1].map(|depth| fastq(&[animal.pirnas(depth), animal.background(500)].concat()));
    let sheet = "\u{feff}Sample;FASTQ_1;Condition\r\nwild;a.fq;control\r\nmutant;b.fq;piwi\r\nmutant;c.fq;piwi\r\n;;\r\n";
    let transposon = format!(">t\n{}\n", animal.repeat());
    let at = Workspace::with(&[
        ("in/a.fq", &a),
        ("in/b.fq", &b),
        ("in/c.fq", &c),
        ("in/s.csv", sheet),
        ("g.fa", &animal.fasta()),
        ("t.fa", &transposon),
    ]);
    at.run("in/s.csv --genome g.fa --transposons t.fa -t 1 -o whole");
    at.run("--prepare in/a.fq --name wild --group control -o a.sample");
    at.run("--prepare in/b.fq in/c.fq --name mutant --group piwi -o b.sample");
    at.run("a.sample b.sample --genome g.fa --transposons t.fa -t 3 -o parts");
    assert_eq!(at.snapshot("whole"), at.snapshot("parts"));
    assert!(at.run_to(1, "a.sample --min-length 20 -o other").contains("--min-length 18"));
}

#[test]
fn a_hundred_samples_get_a_column_each() {
    let mut animal = Animal::new();
    let at = Workspace::with(&[("g.fa", &animal.fasta())]);
    let mut arguments = String::new();
    for (index, reads) in animal.pirnas(3)[..7500].chunks(75).enumerate() {
        at.write(&format!("{index}/reads.fq"), fastq(reads));
        arguments += &format!("{index}/reads.fq ");
    }
    at.run(&(arguments + "--genome g.fa -o out"));
    let row = &at.table("out/counts/clusters.unique.tsv")[0];
    assert_eq!(row.values().filter(|count| count.parse().is_ok_and(|count: u32| count > 70)).count(), 100);
}

#[test]
fn an_empty_library_gives_files_without_rows() {
    let at = Workspace::with(&[("a.fq", ""), ("g.fa", &Animal::new().fasta())]);
    for arguments in ["a.fq -o out", "a.fq --genome g.fa -o out"] {
        assert!(at.run(arguments).contains("No sign of piRNAs"));
        assert!(at.table("out/sequences.tsv.gz").is_empty() && at.table("out/clusters.tsv").is_empty());
        assert_eq!(at.text("out/clusters.bed"), "");
    }
}

#[test]
fn reads_that_an_aligner_placed_at_random_are_placed_afresh() {
    let mut animal = Animal::new();
    let reads = animal.pirnas(1);
    let reads = [&reads[..], &reads[reads.len() - 200..]].concat();
    let one_place = |(index, read): (usize, &Read)| Read {
        places: vec![read.places[index % read.places.len()]],
        ..read.clone()
    };
    let picked = animal.sam(&Vec::from_iter(reads.iter().enumerate().map(one_place)));
    // One read is there twice, as in files that were joined.
    let picked = format!("{picked}{}\n", picked.lines().last().unwrap());
    let unique = Vec::from_iter(reads.iter().filter(|read| read.places.len() == 1).cloned());
    let at = Workspace::with(&[
        ("picked.sam", &picked),
        ("all.sam", &animal.sam(&reads)),
        ("unique.sam", &animal.sam(&unique)),
        ("nh.sam", &picked.replace("\t*\n", "\t*\tNH:i:1\n")),
        ("xs.sam", &picked.replace("\t*\n", "\t*\tAS:i:0\tXS:i:-6\n")),
        ("g.fa", &animal.fasta()),
    ]);
    at.run("--prepare picked.sam -o picked.sample");
    for file in ["picked.sam", "picked.sample"] {
        assert!(at.run(&format!("{file} -o out")).contains("unique counts and clusters are inflated"));
        assert!(at.run(&format!("{file} --genome g.fa -o out")).contains("placed afresh on the genome"));
        assert_eq!(at.summary("out")["pooled"]["unique_reads"], unique.len());
    }
    for file in ["all.sam", "unique.sam", "nh.sam", "xs.sam"] {
        assert!(!at.run(&format!("{file} --genome g.fa -o out")).contains("at random"), "{file}");
        assert_eq!(at.summary("out")["settings"]["aligned_input"], true);
    }
}

#[test]
fn each_kits_layout_is_found_and_named() {
    let mut animal = Animal::new();
    let reads = animal.pirnas(1);
    let tailed = fastq_with(&reads, |insert| {
        format!("{}{insert}{}AGATCGGAAGAGC", animal.random_bases(3), "A".repeat(18))[..51].to_owned()
    });
    let with_umi =
        fastq_with(&reads, |insert| format!("{insert}AACTGTAGGCACCATCAAT{}", animal.random_bases(12)));
    let trimmed = fastq_with(&reads, str::to_owned);
    let at = Workspace::with(&[("tailed.fq", &tailed), ("umi.fq", &with_umi), ("trimmed.fq", &trimmed)]);
    let said = at.run("tailed.fq -o out");
    assert!(said.contains("3 + 0 random bases") && said.contains("piRNAs found"), "{said}");
    assert!(at.run("trimmed.fq -o out").contains("taken as already trimmed"));
    assert!(at.run("umi.fq -o out").contains("a UMI of 12 nt (not deduplicated)"));
    assert!(at.text("out/report.html").contains("reads were not deduplicated"));
}

#[test]
fn chromosomes_without_a_header_are_listed_by_their_numbers() {
    let bases = Animal::new().random_bases(26);
    let names = ["chrX", "chr10", "chr2R", "chr1", "chr2L"];
    let bed = names.map(|name| format!("{name}\t0\t26\t{bases}\t0\t+\n")).concat();
    let at = Workspace::with(&[
        ("a.bed", &bed),
        ("g.fa", &names.map(|name| format!(">{name}\n{bases}\n")).concat()),
    ]);
    for arguments in ["a.bed -o out", "a.bed --genome g.fa -o out"] {
        at.run(arguments);
        let summary = at.summary("out");
        let listed =
            Vec::from_iter(summary["chromosomes"].as_array().unwrap().iter().map(|one| &one["name"]));
        assert_eq!(listed, ["chr1", "chr2L", "chr2R", "chr10", "chrX"]);
    }
}
