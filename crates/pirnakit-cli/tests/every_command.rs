//! What every subcommand promises about its streams, exit codes, threads and faults, on simulated data.
#![cfg(target_os = "linux")]

use std::fmt::Write as _;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output, Stdio};

use pirnakit::runtime::seeded;
use pirnakit::sequence::random_sequence;
use tempfile::TempDir;

/// Each command that writes one result, with `{}` for the input that it may take from a pipe, and that input.
const ONE_RESULT: [(&str, &str); 8] = [
    ("predict {}", "data.tsv"),
    ("train {} --kernels km --cost 1", "data.tsv"),
    ("evaluate {} --kernels km --cost 1 --folds 2 --repeats 1", "data.tsv"),
    ("fold {}", "data.tsv"),
    ("features {} --set km", "data.tsv"),
    ("negatives --genome {} --exons exons.bed -n 20", "genome.fa"),
    ("models {}", "kept.model"),
    ("run --prepare {} --name sample", "data.tsv"),
];

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let (folder, mut random) = (Self(tempfile::tempdir().unwrap()), seeded(1));
        let mut table = "id\tsequence\tlabel\n".to_owned();
        for row in 0..80 {
            let rest = random_sequence(26, &mut random);
            writeln!(table, "r{row}\t{}{}\t{}", ["A", "T"][row % 2], rest.escape_ascii(), row % 2).unwrap();
        }
        folder.write("data.tsv", table);
        folder.write("genome.fa", format!(">c\n{}\n", random_sequence(5000, &mut random).escape_ascii()));
        folder.write("exons.bed", "c\t100\t4000\te\t0\t+\n");
        folder.write("kept.model", include_bytes!("../../pirnakit/tests/format_1/pirpred.model"));
        folder.write("protein.fa", ">p\nMKVLAAGIEELQ\n");
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names = Vec::from_iter(entries.map(|name| name.into_string().unwrap()));
        names.sort();
        names
    }

    /// A line of shell, in which `pirnakit` is the program under test.
    fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        let line = line.replace("pirnakit", "\"$0\"");
        command.current_dir(&self.0).args(["-c", &line, env!("CARGO_BIN_EXE_pirnakit")]).stdin(Stdio::null());
        command
    }

    fn exits(&self, line: &str, code: i32) -> Output {
        let output = self.shell(line).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// Asserts that `line` fails with `code`, names `cause`, and leaves every file as it was.
    fn fails(&self, line: &str, code: i32, cause: &str) {
        self.write("earlier", "whole");
        let (before, output) = (self.names(), self.exits(line, code));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains(cause) && !message.contains(".part"), "{line}: {message}");
        assert!(
            output.stdout.is_empty() && self.names() == before && self.read("earlier") == b"whole",
            "{line}"
        );
    }
}

#[test]
fn no_subcommand_is_left_out() {
    let help = String::from_utf8(Folder::new().exits("pirnakit --help", 0).stdout).unwrap();
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let mut listed =
        Vec::from_iter(listed.filter_map(|line| line[2..].split(' ').next().filter(|name| !name.is_empty())));
    let mut tested =
        Vec::from_iter(ONE_RESULT.iter().filter_map(|(line, _)| line.split(' ').next()).chain([
            "serve",
            "completions",
            "help",
        ]));
    listed.sort_unstable();
    tested.sort_unstable();
    assert_eq!(listed, tested);
}

#[test]
fn files_pipes_and_any_number_of_threads_give_the_same_bytes() {
    let folder = Folder::new();
    folder.exits("mkfifo fifo", 0);
    for (template, input) in ONE_RESULT {
        let (named, piped) = (template.replace("{}", input), template.replace("{}", "-"));
        assert!(folder.exits(&format!("pirnakit {named} -t 1 -o out"), 0).stdout.is_empty(), "{named}");
        let expected = folder.read("out");
        assert!(expected.len() > 100, "{named}");
        for line in [
            format!("pirnakit {named} -t 3 -o -"),
            format!("pirnakit {named} -o /dev/stdout"),
            format!("cat fifo & pirnakit {named} -o fifo && wait"),
        ] {
            assert!(folder.exits(&line, 0).stdout == expected, "{line}");
        }
        let from_pipe = folder.exits(&format!("gzip < {input} | pirnakit {piped} -o -"), 0).stdout;
        if matches!(template.split(' ').next(), Some("train" | "run")) {
            // Models and samples record the name of their input, so it is their use that must agree.
            folder.write("piped", from_pipe);
            let usage = if template.starts_with("train") {
                "predict data.tsv -m {}"
            } else {
                "run {} -o r && cat r/counts/*"
            };
            let used = |file| folder.exits(&format!("pirnakit {}", usage.replace("{}", file)), 0).stdout;
            assert!(used("piped") == used("out"), "{piped}");
        } else {
            let renamed = String::from_utf8(from_pipe).unwrap().replace("standard input", input);
            assert_eq!(renamed, String::from_utf8(expected).unwrap(), "{piped}");
        }
    }
}

#[test]
fn a_failure_has_its_exit_code_and_its_cause_and_costs_no_file() {
    let folder = Folder::new();
    for (template, input) in ONE_RESULT {
        let with = |input: &str| format!("pirnakit {}", template.replace("{}", input));
        folder.fails(&format!("{} -o earlier", with("absent")), 1, "absent");
        folder.fails(&format!("{} -o earlier", with("protein.fa")), 1, "protein.fa");
        folder.fails(&format!("gzip < {input} | head -c 40 | {} -o earlier", with("-")), 1, "cut short");
        folder.fails(&format!("{} -o earlier --no-such-option", with(input)), 2, "--no-such-option");
        folder.fails(&format!("{} -o earlier -t 0", with(input)), 2, "--threads");
        folder.fails(&format!("{} -o ./{input}", with(input)), 2, "is also an input");
        folder.fails(
            &format!("{} -o nowhere/out", with(input)),
            1,
            "nowhere/out: there is no folder nowhere",
        );
        folder.fails(&format!("{} -o {input} < {input}", with("-")), 2, "is also an input");
        // With the signal ignored, the limit on a file's size acts as a full disk.
        folder.fails(&format!("trap '' XFSZ; ulimit -f 0; {} -o earlier", with(input)), 1, "earlier: ");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    for (template, input) in ONE_RESULT {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let line = format!("pirnakit {} -o -", template.replace("{}", input));
        let output = folder.shell(&line).stdout(writer).output().unwrap();
        assert!(
            output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"),
            "{line}"
        );
    }
}

#[test]
fn run_writes_the_same_folder_at_any_thread_count_and_keeps_it_on_a_full_disk() {
    let folder = Folder::new();
    let run = "pirnakit run - --genome genome.fa < data.tsv";
    assert!(folder.exits(&format!("{run} -t 1 -o one && {run} -t 3 -o three"), 0).stdout.is_empty());
    folder.fails(&format!("trap '' XFSZ; ulimit -f 1; {run} -o one"), 1, "one/");
    folder.fails("pirnakit run protein.fa -o one", 1, "looks like protein");
    folder.exits("test -s one/report.html && diff -r one three", 0);
}

#[test]
fn completions_go_to_standard_output_alone() {
    let folder = Folder::new();
    let output = folder.exits("pirnakit completions bash -t 1", 0);
    assert!(output.stderr.is_empty() && String::from_utf8_lossy(&output.stdout).contains("--match-length"));
    assert_eq!(folder.exits("pirnakit completions bash -t 3", 0).stdout, output.stdout);
    folder.fails("pirnakit completions nosuchshell", 2, "nosuchshell");
}

#[test]
fn serve_prints_its_address_and_stops_on_a_signal() {
    let folder = Folder::new();
    folder.fails("pirnakit serve --port many", 2, "--port");
    folder.fails("pirnakit serve --port 0 -m protein.fa", 1, "not a pirnakit model");
    let mut server =
        folder.shell("exec pirnakit serve --port 0 -t 1 2>&1").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("http://")));
    folder.exits(&format!("kill -INT {}", server.id()), 0);
    assert_eq!(server.wait().unwrap().code(), Some(0));
}

#[test]
fn a_signal_while_the_input_is_silent_leaves_nothing_behind() {
    let folder = Folder::new();
    let before = folder.names();
    let started = ["predict - -o out", "train - -o model", "run - -o new"].map(|line| {
        let mut child = folder.shell(&format!("exec pirnakit {line}")).stdin(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds, so the command is surely reading when this returns.
        let mut input = child.stdin.take().unwrap();
        input.write_all(&b"# a comment\n".repeat(10_000)).unwrap();
        folder.exits(&format!("kill -INT {}", child.id()), 0);
        (child, input)
    });
    for (mut child, _open_input) in started {
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
    assert_eq!(folder.names(), before);
}
