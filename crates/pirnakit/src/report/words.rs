//! Numbers and lists as a reader would write them.

/// Stands for a figure that could not be measured.
pub(super) const MISSING: &str = "–";

/// Such as `1,234,567`.
pub(crate) fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count with its noun.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    let plural = if noun.ends_with("ch") { "es" } else { "s" };
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { plural })
}

/// `part` in percent of `whole`; 0 of nothing.
pub(super) fn percentage(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// The same in two figures.
pub(crate) fn percent(part: u64, whole: u64) -> String {
    match percentage(part, whole) {
        share if share < 0.05 && part > 0 => "<0.1%".to_owned(),
        share if share < 9.95 && part > 0 => format!("{share:.1}%"),
        share => format!("{share:.0}%"),
    }
}

/// A share from 0 to 1 in whole percent.
pub(super) fn share(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

pub(super) fn decimal(value: Option<f64>, places: usize) -> String {
    value.map_or(MISSING.to_owned(), |value| format!("{value:.places$}"))
}

/// Such as `a, b and c`, or `a, b, c and 47 more`.
pub(crate) fn listed(items: &[impl AsRef<str>]) -> String {
    const MOST: usize = 4;
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.as_slice() {
        [] | [_] => items.concat(),
        _ if items.len() > MOST => {
            format!("{} and {} more", items[..MOST - 1].join(", "), items.len() - MOST + 1)
        }
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_lists_read_well() {
        assert_eq!([counted(1, "read"), counted(1_234_567, "read")], ["1 read", "1,234,567 reads"]);
        assert_eq!(counted(2, "stretch"), "2 stretches");
        assert_eq!([0, 1, 123, 9000].map(|part| percent(part, 10_000)), ["0%", "<0.1%", "1.2%", "90%"]);
        let lists = [1, 3, 5].map(|count| listed(&["a", "b", "c", "d", "e"][..count]));
        assert_eq!(lists, ["a", "a, b and c", "a, b, c and 2 more"]);
    }
}
