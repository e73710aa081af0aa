//! Running the command in a folder of its own, and reading what it writes.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub type Row = BTreeMap<String, String>;

pub struct Workspace(TempDir);

impl Workspace {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| workspace.write(name, content));
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pirnakit"));
        command.current_dir(self.0.path()).arg("run").args(arguments.split(' '));
        command
    }

    /// What the run says, once it has ended with `code`.
    pub fn run_to(&self, code: i32, arguments: &str) -> String {
        let done = self.command(arguments).assert().code(code).stdout("");
        String::from_utf8_lossy(&done.get_output().stderr).into_owned()
    }

    pub fn run(&self, arguments: &str) -> String {
        self.run_to(0, arguments)
    }

    pub fn text(&self, name: &str) -> String {
        let (bytes, mut text) = (fs::read(self.path(name)).unwrap(), String::new());
        if name.ends_with(".gz") {
            flate2::read::MultiGzDecoder::new(&bytes[..]).read_to_string(&mut text).unwrap();
            return text;
        }
        String::from_utf8(bytes).unwrap()
    }

    pub fn table(&self, name: &str) -> Vec<Row> {
        let text = self.text(name);
        let mut rows = text.lines().map(|line| line.split('\t').map(String::from).collect::<Vec<_>>());
        let header = rows.next().unwrap();
        rows.inspect(|row| assert_eq!(row.len(), header.len()))
            .map(|row| header.iter().cloned().zip(row).collect())
            .collect()
    }

    pub fn summary(&self, folder: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{folder}/summary.json"))).unwrap()
    }

    /// Every file under `folder`, with a hash of its bytes.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<PathBuf, u64> {
        fn visit(root: &Path, path: &Path, files: &mut BTreeMap<PathBuf, u64>) {
            if path.is_dir() {
                fs::read_dir(path).unwrap().for_each(|entry| visit(root, &entry.unwrap().path(), files));
            } else {
                files.insert(
                    path.strip_prefix(root).unwrap().to_owned(),
                    pirnakit::sequence::fingerprint(&fs::read(path).unwrap()),
                );
            }
        }
        let mut files = BTreeMap::new();
        visit(&self.path(folder), &self.path(folder), &mut files);
        files
    }
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// The reads of one class in a library of the summary.
pub fn reads_of(library: &Value, class: &str) -> u64 {
    library["classes"].as_array().unwrap().iter().find(|reads| reads["class"] == class).unwrap()["reads"]
        .as_u64()
        .unwrap()
}
