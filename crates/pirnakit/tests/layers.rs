//! The modules are layers, in the order in which `lib.rs` declares them.

use std::fs;
use std::path::Path;

/// The code of a file, or of every Rust file below a folder, without its comment lines.
fn code_in(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code_in(&entry.unwrap().path())).collect();
    } else if !path.exists() || path.extension().is_none_or(|ending| ending != "rs") {
        return String::new();
    }
    let text = fs::read_to_string(path).unwrap();
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The first name of each path that starts at the crate's root, as in `crate::a::b` and `crate::{a::b, c}`.
fn roots(code: &str) -> Vec<&str> {
    let mut roots = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let group = rest.strip_prefix('{').and_then(|group| group.split(';').next());
        let mut depth = 0;
        let ends_path = |letter: char| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            letter == ',' && depth == 0
        };
        let paths = group.map_or(vec![rest], |group| group.split(ends_path).collect());
        roots.extend(
            paths
                .iter()
                .filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next()),
        );
    }
    roots
}

#[test]
fn no_layer_uses_a_later_one() {
    assert_eq!(roots("use crate::{a::{b, c}, d};\ncrate::e::f(g, h)"), ["a", "d", "e"]);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = code_in(&source.join("lib.rs"));
    let layers: Vec<&str> = lib
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    assert_eq!(layers.last(), Some(&"run"));
    for (place, layer) in layers.iter().enumerate() {
        let code = code_in(&source.join(layer)) + &code_in(&source.join(format!("{layer}.rs")));
        assert!(!code.is_empty(), "{layer} has no code");
        for used in roots(&code) {
            assert!(!layers[place + 1..].contains(&used), "{layer} uses {used}, which comes after it");
        }
    }
}
