use crate::bench::{Bench, simulated_table};

#[test]
fn bad_data_and_bad_usage_name_their_cause_and_write_nothing() {
    let bench = Bench::new();
    let table = simulated_table(40, false, 1);
    bench.write("bare.fa", ">a\nTGACTTGGACTAGCATTGGTACGAGTT");
    bench.write("beyond.csv", "sequence,chrom,start\nTGACTTGGACTAGCATTGGTACGAGTT,chr21,99000000");
    bench.write("one.tsv", table.replace("\t0\t", "\t1\t"));
    bench.write("few.tsv", simulated_table(8, false, 1));
    for (line, code, cause) in [
        (
            "predict new.tsv -m pirpred-hg38",
            1,
            "new.tsv, line 2: chr2L is not a chromosome of hg38; these coordinates fit dm6",
        ),
        ("predict beyond.csv -m human-hg38", 1, "beyond.csv, line 2: chr21:99000000 lies beyond the end"),
        ("predict bare.fa -m pirpred-dm6", 1, "this model needs loci"),
        ("predict bare.fa --clusters c.bed", 1, "--clusters needs loci"),
        ("predict bare.fa -m data.tsv", 1, "not a pirnakit model"),
        ("predict bare.fa -m zebra", 1, "neither a model file nor a built-in model"),
        ("predict bare.fa --prior NaN", 2, "--prior must lie between 0 and 1"),
        ("train data.tsv --method pirpred", 2, "need --assembly"),
        ("train data.tsv --assembly hg38", 1, "use --assembly dm6"),
        ("train data.tsv --cost -1", 2, "--cost must be a number from 1e-9 to 1000000000, not -1"),
        ("train data.tsv --kernels km,kx", 2, "'kx' is no feature block"),
        ("train data.tsv --nu 0.2", 2, "--nu needs --one-class"),
        ("evaluate data.tsv --method zhang --threshold 0.9", 2, "need --model"),
        ("train one.tsv", 1, "only one class"),
        ("train few.tsv", 1, "too few rows"),
        ("train bare.fa", 1, "no labels"),
        ("train --positive data.tsv --negative data.tsv", 1, "in both classes"),
        ("evaluate data.tsv --folds 301", 1, "too few rows of each class for 301 folds"),
    ] {
        let (stdout, stderr) = bench.exits(&format!("{line} -o out"), code);
        assert!(
            stdout.is_empty() && stderr.contains(cause) && bench.read("out").is_none(),
            "{line}: {stderr}"
        );
    }
    assert!(bench.exits("predict data.tsv -o ./data.tsv", 2).1.contains("is also an input"));
    bench.run("train one.tsv --one-class -o m");
    assert!(bench.json("evaluate one.tsv -m m")["specificity"].is_null());
}

#[test]
fn a_cut_changed_or_newer_model_file_is_refused() {
    let bench = Bench::new();
    bench.run("train data.tsv --kernels km -o m");
    let whole = bench.read("m").unwrap();
    let changed = |at: usize| [&whole[..at], &[whole[at] + 1], &whole[at + 1..]].concat();
    for (bytes, cause) in [
        (whole[..whole.len() - 1].to_vec(), "cut short or corrupt"),
        (whole[..5].to_vec(), "cut short or corrupt"),
        (changed(17), "cut short or corrupt"),
        (changed(8), "from a newer version"),
    ] {
        bench.write("m", bytes);
        assert!(bench.exits("predict new.tsv -m m", 1).1.contains(cause));
    }
}
