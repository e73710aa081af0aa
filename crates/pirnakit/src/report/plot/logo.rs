//! Sequence logos (Schneider and Stephens 1990).

use super::axis::Axis;
use super::canvas::{Px, Svg};
use super::frame::{Frame, SHORT};
use super::palette::{BLUE, Colour, GREEN, ORANGE, VERMILION};

/// The bases in the order of their codes.
pub(crate) const BASES: [(&str, Colour); 4] = [("A", GREEN), ("C", BLUE), ("G", ORANGE), ("U", VERMILION)];
/// Their outlines in a square of 100, since a font's letters would not fill a box of known height.
const OUTLINES: [&str; 4] = [
    "M0 100 38 0H62L100 100H76L68 76H32L24 100ZM38 58H62L50 24Z",
    "M97 25A51 50 0 1 0 97 75L76 66A28 31 0 1 1 76 34Z",
    "M97 25A51 50 0 1 0 100 68V47H54V64H77A28 31 0 1 1 76 34Z",
    "M2 0H26V62A24 19 0 0 0 74 62V0H98V62A48 38 0 0 1 2 62Z",
];

/// The logo of the `counts` of each base at each position.
pub(crate) fn logo(title: &str, counts: &[[u64; 4]]) -> Svg {
    let heights: Vec<[f64; 4]> = counts.iter().map(bits).collect();
    // An axis of at least 0.4 bits keeps noise from looking like a bias.
    let y =
        Axis::linear("Information (bits)", heights.iter().map(|bits| bits.iter().sum()).chain([0.0, 0.4]));
    let x = Axis::whole_numbers("Position from the 5′ end", 1..counts.len() + 1, 1);
    let mut frame = Frame::new(title, x, y, SHORT);
    for (index, heights) in heights.iter().enumerate() {
        let (position, mut top, mut bases) = (index as f64 + 1.0, 0.0, [0, 1, 2, 3]);
        bases.sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));
        for base in bases {
            let (right, bottom) = frame.at(position + 0.47, top);
            top += heights[base];
            let (left, top) = frame.at(position - 0.47, top);
            let (across, down) = ((right - left) / 100.0, (bottom - top) / 100.0);
            let (left, top, outline, fill) = (Px(left), Px(top), OUTLINES[base], BASES[base].1);
            frame.canvas.markup(format_args!(
                r#"<path transform="matrix({across:.3} 0 0 {down:.3} {left} {top})" d="{outline}" fill="{fill}" fill-rule="evenodd"/>"#
            ));
        }
    }
    frame.finish(&BASES)
}

/// Each base's share of 2 − H − 3 / (2 n ln 2), the last term being what n sequences show by chance.
fn bits(counts: &[u64; 4]) -> [f64; 4] {
    let total = counts.iter().sum::<u64>().max(1) as f64;
    let shares = counts.map(|count| count as f64 / total);
    let entropy: f64 = shares.iter().filter(|&&share| share > 0.0).map(|share| -share * share.log2()).sum();
    let information = (2.0 - entropy - 1.5 / (total * std::f64::consts::LN_2)).max(0.0);
    shares.map(|share| share * information)
}

#[cfg(test)]
mod tests {
    use super::bits;

    #[test]
    fn letters_are_as_high_as_their_information() {
        let rounded = |counts| bits(&counts).map(|bits| (bits * 100.0).round() / 100.0);
        assert_eq!(rounded([0, 0, 0, 10_000]), [0.0, 0.0, 0.0, 2.0]);
        assert_eq!(rounded([5000, 0, 5000, 0]), [0.5, 0.0, 0.5, 0.0]);
        for without_information in [[7, 7, 7, 7], [0, 0, 0, 1], [0; 4]] {
            assert_eq!(rounded(without_information), [0.0; 4]);
        }
    }
}
