//! The page and the MultiQC files of `pirnakit run`. checks/ opens them in a browser and in MultiQC.

use std::fs;

use rand::{Rng, SeedableRng};

/// Simulated aligned reads of one cluster, on a chromosome whose name is markup.
fn cluster_reads(seed: u64) -> String {
    let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
    let read = |_| {
        let bases: String = (0..26).map(|_| ['A', 'C', 'G', 'T'][random.random_range(0..4)]).collect();
        let start = random.random_range(50_000..53_000);
        format!("<u>chr\t{start}\t{}\tT{bases}\t0\t+\n", start + 27)
    };
    (0..300).map(read).collect()
}

#[test]
fn names_stay_text_and_threads_change_no_byte() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("a.bed"), cluster_reads(1)).unwrap();
    fs::write(path("b.bed"), cluster_reads(2)).unwrap();
    fs::write(path("sheet.csv"), "sample,file,group\n<u>a,a.bed,<u>group\nb,b.bed,other\n").unwrap();
    let [one, three] = ["1", "3"].map(|threads| {
        let mut run = assert_cmd::Command::new(env!("CARGO_BIN_EXE_pirnakit"));
        run.current_dir(&folder)
            .args(["run", "--samples", "sheet.csv", "-t", threads, "-o", threads])
            .unwrap();
        ["report.html", "pirnakit_classes_mqc.json"]
            .map(|name| fs::read_to_string(path(threads).join(name)).unwrap())
    });
    assert!(one == three);
    assert!(one.iter().all(|file| !file.contains("<u>")));
    for name in ["a</td>", "group</td>", "chr</text>", "chr:50,0"] {
        assert!(one[0].contains(&format!("&#60;u&#62;{name}")), "{name}");
    }
}
