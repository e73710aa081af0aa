use crate::bench::{Bench, column};

const EXAMPLE: &str = include_str!("../../../../examples/candidates.fa");

#[test]
fn the_readmes_example_gets_one_verdict_of_each_kind() {
    let bench = Bench::new();
    bench.write("candidates.fa", EXAMPLE);
    let (table, summary) = bench.exits("predict candidates.fa", 0);
    let reasons = column(&table, "reason");
    assert_eq!(reasons[..3], ["sequence only", "sequence only", "below threshold"]);
    assert!(
        reasons[3] == "tRNA fragment (tRNA-Gly)" && reasons[4].starts_with("miRNA (let-7"),
        "{reasons:?}"
    );
    assert!(
        reasons[5].starts_with("length outside") && reasons[6].starts_with("ambiguous base"),
        "{reasons:?}"
    );
    assert_eq!(column(&table, "prediction"), ["1", "1", "0", "0", "0", "0", "0"]);
    assert!(
        summary.starts_with("2 of 7 sequences called piRNA; 2 screened out, 1 out of range"),
        "{summary}"
    );

    let raw = bench.run("predict candidates.fa --raw");
    assert!(
        column(&raw, "reason").iter().all(|reason| ["sequence only", "below threshold"].contains(reason))
    );
    assert_eq!(column(&raw, "score"), column(&table, "score"));
}

#[test]
fn the_prior_moves_the_odds_by_bayes_rule_and_the_threshold_moves_only_the_call() {
    let bench = Bench::new();
    let numbers = |options: &str, name: &str| -> Vec<f64> {
        column(&bench.run(&format!("predict new.tsv --raw {options}")), name)
            .iter()
            .map(|cell| cell.parse().unwrap())
            .collect()
    };
    let even = numbers("", "probability");
    for (even, rare) in even.iter().zip(numbers("--prior 0.2", "probability")) {
        assert!((rare - even / (even + 4.0 * (1.0 - even))).abs() < 5e-4);
    }
    assert_eq!(
        numbers("--threshold 0.8", "prediction"),
        even.iter().map(|&p| f64::from(p >= 0.8)).collect::<Vec<_>>()
    );
    assert_eq!(
        numbers("", "prediction"),
        numbers("", "score").iter().map(|&score| f64::from(score >= 0.0)).collect::<Vec<_>>()
    );
}

#[test]
fn a_verdict_depends_on_neither_the_other_rows_nor_the_chromosomes_alias() {
    let bench = Bench::new();
    let table = String::from_utf8(bench.read("new.tsv").unwrap()).unwrap();
    let few: Vec<&str> = table.lines().take(4).collect();
    bench.write("few.tsv", few.join("\n").replacen("chr2L", "2L", 1).replacen("chr2L", "NT_033779.5", 1));
    for model in ["pirpred-dm6", "fly-dm6"] {
        assert!(
            bench
                .run(&format!("predict new.tsv -m {model}"))
                .starts_with(&bench.run(&format!("predict few.tsv -m {model}")))
        );
    }
}

#[test]
fn a_scaffold_and_a_row_without_a_locus_still_get_verdicts() {
    let bench = Bench::new();
    bench.write(
        "in.csv",
        "sequence,chrom,start\nTGACTTGGACTAGCATTGGTACGAGTT,chrUn_KI270742v1,5\nTGACTTGGACTAGCATTGGTACGAGTT,,",
    );
    let reasons = |model: &str| {
        column(&bench.run(&format!("predict in.csv --threshold 0 -m {model}")), "reason").join(", ")
    };
    assert_eq!(reasons("human-hg38"), "sequence and location, sequence only");
    assert_eq!(reasons("pirpred-hg38"), "sequence and location, no locus");
}

#[test]
fn a_genome_gives_bare_sequences_the_verdicts_and_clusters_of_a_located_table() {
    let bench = Bench::new();
    let genome =
        String::from_utf8(pirnakit::sequence::random_sequence(400_000, &mut pirnakit::runtime::seeded(1)))
            .unwrap();
    let in_cluster = (50_000..55_000).filter(|&start| genome[start..].starts_with("TG"));
    let starts: Vec<usize> = in_cluster.chain((1..20).map(|step| 20_000 * step)).collect();
    let row = |&start: &usize| format!("s{start},{},chr2L,{start}\n", &genome[start..start + 26]);
    bench.write("genome.fa", format!(">chr2L\n{genome}"));
    bench.write(
        "located.csv",
        "id,sequence,chrom,start\n".to_owned() + &starts.iter().map(row).collect::<String>(),
    );
    bench.write(
        "bare.fa",
        starts
            .iter()
            .map(|&start| format!(">s{start}\n{}\n", &genome[start..start + 26]))
            .collect::<String>(),
    );
    assert_eq!(
        bench.run("predict bare.fa --genome genome.fa -m fly-dm6"),
        bench.run("predict located.csv -m fly-dm6")
    );

    bench.run("predict bare.fa --genome genome.fa --clusters placed.bed");
    bench.run("predict located.csv --clusters given.bed");
    let clusters = String::from_utf8(bench.read("given.bed").unwrap()).unwrap();
    assert!(clusters.lines().count() == 1 && clusters.starts_with("chr2L\t50"), "{clusters}");
    assert_eq!(bench.read("placed.bed"), bench.read("given.bed"));

    let arm = pirnakit::sequence::reverse_complement(&genome.as_bytes()[47_000..47_400]);
    bench.write(
        "arms.fa",
        format!(">chr2L\n{}{}{}", &genome[..57_000], arm.escape_ascii(), &genome[57_400..]),
    );
    bench.run("predict located.csv --genome arms.fa --clusters c.tsv");
    assert_eq!(column(&String::from_utf8(bench.read("c.tsv").unwrap()).unwrap(), "inverted_repeat"), ["1"]);
}

#[test]
fn the_users_own_ncrna_joins_the_screen() {
    let bench = Bench::new();
    bench.write("own.fa", ">snoRNA|my-gene\nGGATCTGACTTGGACTAGCATTGGTACGAGTTCCAGTA");
    bench.write("in.txt", "TGACTTGGACTAGCATTGGTACGAGTT");
    assert_eq!(column(&bench.run("predict in.txt --ncrna own.fa"), "reason"), ["snoRNA fragment (my-gene)"]);
}

#[test]
fn every_built_in_model_says_what_it_knows() {
    let bench = Bench::new();
    let list = bench.run("models");
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        let description = bench.run(&format!("models {name}"));
        assert!(
            ["trained on", "held out", "not for", "data credit"]
                .iter()
                .all(|field| description.contains(field)),
            "{name}"
        );
    }
    assert_eq!(list.lines().count(), 5);
}

#[test]
fn input_that_is_not_used_as_the_user_meant_is_pointed_out() {
    let bench = Bench::new();
    bench.write("raw.txt", "TGACTTGGACTAGCATTGGTACGAGTTTGGAATTCTCGGGTGCCAAGG");
    assert!(bench.exits("predict raw.txt", 0).1.contains("raw reads go to `pirnakit run`"));
    let warnings = bench.exits("train data.tsv --positive raw.txt --unlabelled new.tsv -o m", 0).1;
    assert!(
        warnings.contains("a locus is missing in 1 of the rows")
            && warnings.contains("--unlabelled is not used"),
        "{warnings}"
    );
}

#[test]
fn a_class_without_loci_is_told_how_to_get_them() {
    let bench = Bench::new();
    bench.write(
        "bare.txt",
        column(&String::from_utf8(bench.read("new.tsv").unwrap()).unwrap(), "sequence").join("\n"),
    );
    let said = bench.exits("train --positive bare.txt --negative data.tsv -o m", 0).1;
    assert!(
        said.contains("the piRNAs have no loci") && said.contains("negatives --with-positives"),
        "{said}"
    );
}

#[test]
fn no_built_in_model_judges_an_rna_of_sirna_size() {
    for name in pirnakit::model::BUILT_IN_NAMES {
        assert!(pirnakit::model::Model::built_in(name).unwrap().description().lengths.0 > 21, "{name}");
    }
}

#[test]
fn what_goes_unused_is_named() {
    let bench = Bench::new();
    bench.write("two.xlsx", include_bytes!("../../../pirnakit/tests/workbooks/two_sheets.xlsx"));
    bench.write("one.xlsx", include_bytes!("../../../pirnakit/tests/workbooks/supplement.xlsx"));
    for command in ["predict", "fold", "features --set ends", "run -o out", "run --prepare -o a.sample"] {
        let said = bench.exits(&format!("{command} two.xlsx"), 0).1;
        assert!(said.contains(r#"two.xlsx: only the sheet "up" is read, not "down""#), "{command}: {said}");
    }
    assert!(!bench.exits("predict one.xlsx", 0).1.contains("warning"));

    bench.write("t.fa", EXAMPLE);
    let said = bench.exits("predict new.tsv --assembly dm6 --transposons t.fa", 0).1;
    assert!(said.contains("--assembly is not used") && said.contains("--transposons is not used"), "{said}");
    let said = bench.exits("predict new.tsv --assembly dm6 -m fly-dm6", 0).1;
    assert!(!said.contains("warning") && said.contains("of these calls rest on place alone"), "{said}");
    assert!(bench.exits("features t.fa --set default", 1).1.contains("--training"));
}

#[test]
fn a_model_that_reads_the_genome_refuses_a_shifted_one() {
    let bench = Bench::new();
    let genome = pirnakit::sequence::random_sequence(10_000, &mut pirnakit::runtime::seeded(1));
    let genome = String::from_utf8(genome).unwrap();
    let rows = (1..100).map(|row| format!("{},{},c,{}\n", &genome[50 * row..][..26], row % 2, 50 * row));
    bench.write("rows.csv", "sequence,label,chrom,start\n".to_owned() + &rows.collect::<String>());
    bench.write("right.fa", format!(">c\n{genome}"));
    bench.write("shifted.fa", format!(">c\n{}", &genome[7..]));
    bench.run("train rows.csv --kernels flanks --genome right.fa -o m");
    for command in ["predict", "evaluate"] {
        bench.run(&format!("{command} rows.csv -m m --genome right.fa"));
        let said = bench.exits(&format!("{command} rows.csv -m m --genome shifted.fa"), 1).1;
        assert!(said.contains("not what the genome has at its locus"), "{said}");
    }
}
