//! Counts in the names of collapsed reads.

/// A number in a read's name that may be its count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mark {
    pub count: u32,
    pub style: Style,
}

/// How surely the number is a count; the surest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Style {
    /// `seq_0_x149538` (miRDeep2), `0_count=12` (tinyRNA) or `a;size=12;` (USEARCH).
    Labelled,
    /// A rank and a count, `1-2345` (FASTX-Toolkit), or a count alone (proTRAC).
    Numbers,
    /// Any other name that ends in a number, such as `t0000001 2345`, but also `read_17`.
    Trailing,
}

impl Mark {
    #[inline]
    pub fn of(name: &[u8]) -> Option<Self> {
        let name = name.strip_suffix(b";").unwrap_or(name);
        let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (stem, count) = name.split_at(name.len() - digits);
        let style = match stem {
            _ if [&b"_x"[..], b"-x", b"count=", b"size="].iter().any(|label| stem.ends_with(label)) => {
                Style::Labelled
            }
            [] => Style::Numbers,
            [rank @ .., b'-' | b'_'] if rank.iter().all(u8::is_ascii_digit) => Style::Numbers,
            [.., b'-' | b'_' | b' ' | b'\t'] => Style::Trailing,
            _ => return None,
        };
        Some(Self { count: std::str::from_utf8(count).ok()?.parse().ok()?, style })
    }

    /// The mark of a whole header, or of its first word where a description follows.
    #[inline]
    pub fn of_header(header: &[u8]) -> Option<Self> {
        let first_word = Self::of(header.split(u8::is_ascii_whitespace).next()?);
        first_word.filter(|mark| mark.style == Style::Labelled).or_else(|| Self::of(header))
    }
}

/// Whether the `marks` of a file's first records are counts rather than serial numbers or ids.
pub(super) fn are_counts(marks: &[Option<Mark>], are_sequences_distinct: bool) -> bool {
    let Some(marks) = marks.iter().copied().collect::<Option<Vec<Mark>>>() else { return false };
    let mut counts: Vec<u32> = marks.iter().map(|mark| mark.count).collect();
    let is_descending = counts.is_sorted_by(|a, b| a >= b);
    let is_ascending = counts.is_sorted_by(|a, b| a < b);
    counts.sort_unstable();
    // Ids differ from one another, while many sequences share a low count.
    let has_ties = counts.windows(2).any(|pair| pair[0] == pair[1]);
    let is_serial = !has_ties && counts.windows(2).all(|pair| pair[0] + 1 == pair[1]);
    let could_count = are_sequences_distinct && counts.first() > Some(&0);
    match marks.iter().map(|mark| mark.style).max() {
        None => false,
        Some(Style::Labelled) => true,
        Some(Style::Numbers) => could_count && !is_ascending && (has_ties || (is_descending && !is_serial)),
        Some(Style::Trailing) => could_count && is_descending && !is_serial,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_collapsed(headers: &str) -> bool {
        are_counts(
            &headers.split('|').map(|header| Mark::of_header(header.as_bytes())).collect::<Vec<_>>(),
            true,
        )
    }

    #[test]
    fn counts_are_told_from_ids() {
        for headers in
            ["s_0_x9|s_9_x2 text", "0_count=1", "a;size=3;", "1-70|2-8", "0_1|1_5|2_1", "70|8", "t1 70|t2 8"]
        {
            assert!(is_collapsed(headers), "{headers}");
        }
        for headers in
            ["read_1|read_2", "r_3|r_2|r_1", "1|2|3", "0|1", "piR-31|piR-7|piR-90", "1-1|1-2", "a_x3|b"]
        {
            assert!(!is_collapsed(headers), "{headers}");
        }
    }
}
