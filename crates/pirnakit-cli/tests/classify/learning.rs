use crate::bench::{Bench, column, simulated_table};

#[test]
fn located_methods_beat_the_first_base_and_learn_nothing_from_shuffled_labels() {
    let bench = Bench::new();
    bench.write("shuffled.tsv", simulated_table(1500, true, 3));
    for method in ["--method pirpred", "", "--landmarks 40"] {
        let result = bench.json(&format!("evaluate data.tsv --assembly dm6 --folds 3 {method}"));
        let first_base = result["baselines"][0]["auc"].as_f64().unwrap();
        assert!(result["auc"].as_f64().unwrap() > first_base + 0.1, "{method}: {result}");
        assert_eq!(result["methods"][0]["negative_classes"][1]["rows"], 150);
        let by_chance = bench.auc(&format!("evaluate shuffled.tsv --assembly dm6 --folds 3 {method}"));
        assert!((by_chance - 0.5).abs() < 0.05, "{method}: {by_chance}");
    }
}

#[test]
fn models_and_verdicts_have_the_same_bytes_at_any_thread_count_and_instruction_set() {
    let bench = Bench::new();
    for method in ["--method pirpred", "", "--method seyeddokht --kernel sigmoid"] {
        let results = [("1", ""), ("3", ""), ("2", "baseline")].map(|(threads, simd)| {
            let run = |line: String| {
                bench.command(&format!("{line} -t {threads}")).env("PIRNAKIT_SIMD", simd).unwrap().stdout
            };
            run(format!("train data.tsv --assembly dm6 --sample 100 -o m {method}"));
            (bench.read("m"), run("predict new.tsv -m m".to_owned()))
        });
        assert!(results[0] == results[1] && results[0] == results[2], "{method}");
    }
}

#[test]
fn location_does_not_hurt_on_a_chromosome_that_training_never_saw() {
    let bench = Bench::new();
    bench.write("elsewhere.tsv", simulated_table(2000, false, 4).replace("chr2L", "chr3L"));
    bench.write("more.tsv", simulated_table(3000, false, 5));
    bench.run("train more.tsv -o located");
    bench.run("train more.tsv --without neighbourhood -o bare");
    let [located, bare] =
        ["located", "bare"].map(|model| bench.auc(&format!("evaluate elsewhere.tsv -m {model}")));
    assert!(located > bare - 0.005, "{located} against {bare}");
}

#[test]
fn unlabelled_neighbours_reveal_a_cluster_that_has_no_labels() {
    let bench = Bench::new();
    let elsewhere = |rows, seed| simulated_table(rows, false, seed).replace("chr2L", "chr3L");
    bench.write("elsewhere.tsv", elsewhere(600, 6));
    bench.write("pool.tsv", elsewhere(1500, 7) + &simulated_table(1500, false, 8));
    bench.run("train data.tsv -o without");
    bench.run("train data.tsv --unlabelled pool.tsv -o with");
    let [with, without] =
        ["with", "without"].map(|model| bench.auc(&format!("evaluate elsewhere.tsv -m {model}")));
    assert!(with > without + 0.05, "{with} against {without}");
}

#[test]
fn a_tables_own_column_serves_as_a_kernel() {
    let bench = Bench::new();
    let table = simulated_table(300, true, 9);
    let depths = ["depth"]
        .into_iter()
        .chain(column(&table, "label").into_iter().map(|label| if label == "1" { "9.5" } else { "2" }));
    bench.write(
        "depth.tsv",
        table.lines().zip(depths).map(|(line, depth)| format!("{line}\t{depth}\n")).collect::<String>(),
    );
    bench.run("train depth.tsv --kernels km,columns -o m");
    assert_eq!(bench.json("evaluate depth.tsv -m m --raw")["accuracy"], 1.0);
    assert!(bench.exits("predict new.tsv -m m", 1).1.contains("needs a column of numbers named 'depth'"));
}

#[test]
fn length_alone_is_named_and_matching_takes_it_away() {
    let bench = Bench::new();
    let table = simulated_table(600, true, 10);
    let sequences = column(&table, "sequence");
    bench.write("short.txt", sequences[..120].join("\n"));
    bench.write("long.txt", sequences[120..].chunks(4).map(<[&str]>::concat).collect::<Vec<_>>().join("\n"));
    let data = "--positive short.txt --negative long.txt --method seyeddokht --features S5";
    for command in ["train -o m", "evaluate --folds 3"] {
        assert!(
            bench.exits(&format!("{command} {data}"), 0).1.contains("length alone separates these classes")
        );
        assert!(!bench.exits(&format!("{command} {data} --match-length"), 0).1.contains("length alone"));
    }
    assert!(bench.auc(&format!("evaluate --folds 3 {data} --match-length")) < 0.62);
}

#[test]
fn every_method_has_a_feature_table_with_named_columns() {
    let bench = Bench::new();
    for (set, width, name) in [
        ("seyeddokht", 48, "MFEI1"),
        ("S5", 7, "ABS"),
        ("pirpred", 47, "distance_0_4"),
        ("zhang", 1364, "sequence"),
        ("default", 143, "log_odds_8mers"),
    ] {
        let table = bench.run(&format!("features data.tsv --assembly dm6 --set {set}"));
        assert!(table.lines().all(|line| line.split('\t').count() == 2 + width), "{set}");
        assert_eq!(column(&table, name).len(), 600);
    }
}

#[test]
fn the_default_method_matches_lengths_unasked_where_that_leaves_a_fair_set() {
    let bench = Bench::new();
    let table = simulated_table(600, true, 10);
    let sequences = column(&table, "sequence");
    bench.write("pirnas.txt", sequences[..120].join("\n"));
    bench.write("long.txt", sequences[120..].chunks(4).map(<[&str]>::concat).collect::<Vec<_>>().join("\n"));
    let short = sequences[120..].iter().enumerate().map(|(row, bases)| &bases[..20 + row % 5]);
    bench.write("short.txt", Vec::from_iter(short).join("\n"));
    let train = |options: &str| {
        let said = bench.exits(&format!("train --positive pirnas.txt -o m --negative {options}"), 0).1;
        (said, bench.read("m"))
    };
    let (said, model) = train("long.txt");
    assert!(
        said.contains("length alone separates") && said.contains("120 pairs of matched lengths"),
        "{said}"
    );
    assert!(model == train("long.txt --match-length").1);
    for options in
        ["long.txt --no-match-length", "long.txt --kernels ends", "long.txt --method zhang", "short.txt"]
    {
        assert!(train(options).0.contains("use --match-length"), "{options}");
    }
}

#[test]
fn the_number_of_loci_does_not_give_the_label_away() {
    let bench = Bench::new();
    let table = simulated_table(600, true, 11);
    let (mut all_loci, elsewhere) = (table.clone(), simulated_table(5000, true, 12));
    let mut starts = column(&elsewhere, "start").into_iter();
    for line in table.lines().filter(|line| line.contains("piRNA")) {
        let fields: Vec<&str> = line.split('\t').collect();
        for other in starts.by_ref().take(8) {
            let end = other.parse::<usize>().unwrap() + fields[3].len();
            all_loci += &format!("{}\tchr2L\t{other}\t{end}\t+\n", fields[..4].join("\t"));
        }
    }
    bench.write("all.tsv", all_loci);
    let result = bench.json("evaluate all.tsv --assembly dm6 --folds 3 --method default,pirpred");
    let [default, pirpred] = [0, 1].map(|method| result["methods"][method]["auc"].as_f64().unwrap());
    assert!(default < 0.6 && pirpred > 0.8, "{default} and {pirpred}");
    let warning = "100% of the piRNAs and 0% of the others have several loci";
    assert!(result["notes"][0].as_str().unwrap().starts_with(warning));
    assert!(bench.exits("train all.tsv --assembly dm6 --method pirpred -o m", 0).1.contains(warning));
    assert!(!bench.exits("train all.tsv -o m", 0).1.contains("warning"));
}
