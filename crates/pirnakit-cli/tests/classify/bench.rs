//! A folder to work in, with a simulated labelled table.

use std::fmt::Write;

use assert_cmd::Command;
use pirnakit::runtime::seeded;
use pirnakit::sequence::random_sequence;
use rand::Rng;
use serde_json::Value;
use tempfile::TempDir;

pub struct Bench(TempDir);

/// Simulated rows on dm6. Four piRNAs in five start with U, and as many lie in ten clusters.
/// With `shuffled`, the labels have nothing to do with the rows.
pub fn simulated_table(rows: usize, shuffled: bool, seed: u64) -> String {
    let mut random = seeded(seed);
    let mut table = "id\tlabel\tclass\tsequence\tchrom\tstart\tend\tstrand\n".to_owned();
    for row in 0..rows {
        let is_pirna = row % 2 == 0;
        let mut sequence = random_sequence(random.random_range(24..=29), &mut random);
        let mut start = random.random_range(0..20_000_000);
        if is_pirna && random.random_bool(0.75) {
            sequence[0] = b'T';
        }
        if is_pirna && random.random_bool(0.8) {
            start = 2_000_000 * random.random_range(1..=10) + random.random_range(0..5000);
        }
        let label = if shuffled { random.random() } else { is_pirna };
        let class = if label { "piRNA" } else { ["exon", "tRNA"][row / 2 % 2] };
        let (label, end, sequence) = (u8::from(label), start + sequence.len(), sequence.escape_ascii());
        writeln!(table, "r{row}\t{label}\t{class}\t{sequence}\tchr2L\t{start}\t{end}\t+").unwrap();
    }
    table
}

/// One column of a TSV, by name.
pub fn column<'a>(tsv: &'a str, name: &str) -> Vec<&'a str> {
    let at = tsv.lines().next().unwrap().split('\t').position(|head| head == name).unwrap();
    tsv.lines().skip(1).map(|line| line.split('\t').nth(at).unwrap()).collect()
}

impl Bench {
    /// A folder that holds `data.tsv` and `new.tsv`, two draws of the same simulation.
    pub fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write("data.tsv", simulated_table(600, false, 1));
        bench.write("new.tsv", simulated_table(400, false, 2));
        bench
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        std::fs::read(self.0.path().join(name)).ok()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pirnakit"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    /// Standard output and standard error of a command that must exit with `code`.
    pub fn exits(&self, line: &str, code: i32) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let (stdout, stderr) =
            (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        assert_eq!(output.status.code(), Some(code), "{line}: {stderr}");
        (stdout, stderr)
    }

    pub fn run(&self, line: &str) -> String {
        self.exits(line, 0).0
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    pub fn auc(&self, line: &str) -> f64 {
        self.json(line)["auc"].as_f64().unwrap()
    }
}
