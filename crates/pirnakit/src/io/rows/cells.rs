//! The values of single cells, as people write them.

use crate::genome::Strand;

/// No chromosome is this long, and sums of such positions cannot overflow.
const MAX_POSITION: u64 = 1 << 40;

pub(super) fn is_any_of(cell: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether a cell says that its value is unknown.
#[inline]
pub(super) fn is_missing(cell: &[u8]) -> bool {
    cell.len() <= 4 && is_any_of(cell, &["", ".", "-", "*", "na", "n/a", "nan", "#n/a", "none", "null"])
}

pub(super) fn strand(cell: &[u8]) -> Option<Strand> {
    if let [sign @ (b'+' | b'-')] = cell {
        Some(if *sign == b'+' { Strand::Plus } else { Strand::Minus })
    } else if is_any_of(cell, &["plus", "1", "+1", "f", "fwd", "forward", "'+"]) {
        Some(Strand::Plus)
    } else if is_any_of(cell, &["minus", "-1", "r", "rev", "reverse", "'-", "−", "–"]) {
        Some(Strand::Minus)
    } else {
        None
    }
}

pub(super) fn label(cell: &[u8]) -> Option<bool> {
    let words = String::from_utf8_lossy(cell).to_lowercase().replace(['_', ' '], "-").replace('−', "-");
    match words.as_str() {
        "1" | "+1" | "1.0" | "yes" | "y" | "true" | "positive" | "pos" | "pirna" => Some(true),
        "0" | "-1" | "0.0" | "-1.0" | "no" | "n" | "false" | "negative" | "neg" => Some(false),
        "non-pirna" | "nonpirna" | "not-pirna" => Some(false),
        _ => None,
    }
}

/// A whole number, perhaps with thousands separators, or written as a float (`1200.0`, R's `1e+05`).
pub(super) fn position(cell: &[u8]) -> Option<u64> {
    let text = std::str::from_utf8(cell).ok()?;
    let position = text.parse().ok().or_else(|| grouped_digits(text)).or_else(|| {
        let value: f64 = text.parse().ok()?;
        (value >= 0.0 && value.fract() == 0.0).then_some(value as u64)
    });
    position.filter(|&position| position <= MAX_POSITION)
}

fn grouped_digits(text: &str) -> Option<u64> {
    let groups: Vec<&str> = text.split([',', '.', '\'', '’', '_', ' ', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    is_grouped.then(|| groups.concat().parse().ok())?
}

/// A number with a decimal point or comma; NaN for anything else.
pub(super) fn number(cell: &[u8]) -> f32 {
    let text = String::from_utf8_lossy(cell);
    let value = text.parse::<f32>().or_else(|_| text.replacen(',', ".", 1).parse());
    value.ok().filter(|value| value.is_finite()).unwrap_or(f32::NAN)
}
