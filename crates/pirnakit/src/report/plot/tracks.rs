//! Charts along a genome: where things lie, and the reads on each strand.

use std::ops::Range;

use super::axis::Axis;
use super::canvas::{Canvas, Svg};
use super::frame::{Frame, WIDTH};
use super::palette::{BLUE, Colour, GREY, SILVER, VERMILION};

const STRANDS: [(&str, Colour); 2] = [("plus strand", BLUE), ("minus strand", VERMILION)];

/// A chromosome and what lies on it. Later marks cover earlier ones.
pub(crate) struct Track<'a> {
    pub name: &'a str,
    pub length: u64,
    pub marks: Vec<Mark>,
}

pub(crate) struct Mark {
    pub range: Range<u64>,
    /// From 0 to 1.
    pub height: f64,
    pub colour: Colour,
    pub tip: String,
}

/// A line for each chromosome, with its marks standing on it. It is as wide as two other charts.
pub(crate) fn genome_map(title: &str, tracks: &[Track], legend: &[(&str, Colour)]) -> Svg {
    const LEAST_WIDTH: f64 = 2.0;
    const BASELINE: f64 = 0.3;
    let x = Axis::bases("Position", 0..tracks.iter().map(|track| track.length).max().unwrap_or(1));
    let size = (2.0 * WIDTH + 24.0, (360.0 / tracks.len() as f64).clamp(22.0, 44.0));
    let mut frame = Frame::of_rows(title, x, tracks.iter().map(|track| track.name), size);
    for (row, track) in tracks.iter().enumerate() {
        let baseline = row as f64 + BASELINE;
        let ends = [frame.at(0.0, baseline), frame.at(track.length as f64, baseline)];
        frame.canvas.line(&ends, SILVER, 3.0, false);
        for mark in &track.marks {
            let from = frame.at(mark.range.start as f64, baseline);
            let (right, top) = frame.at(mark.range.end as f64, baseline - 0.15 - 0.7 * mark.height);
            let to = (right.max(from.0 + LEAST_WIDTH), top);
            frame.canvas.with_tip(&mark.tip, |canvas| canvas.rectangle(from, to, mark.colour));
        }
    }
    frame.finish(legend)
}

/// Reads in equal bins: those of the plus strand above the axis, and those of the minus strand below.
pub(crate) struct Coverage<'a>(pub [&'a [f64]; 2]);

impl Coverage<'_> {
    fn peak(&self) -> f64 {
        self.0.into_iter().flatten().copied().fold(f64::MIN_POSITIVE, f64::max)
    }

    pub fn chart(&self, title: &str, chromosome: &str, range: Range<u64>) -> Svg {
        let bin_bases = (range.end - range.start) as f64 / self.0[0].len() as f64;
        let y_label = format!("Reads per {bin_bases:.0} nt");
        let y = Axis::linear(&y_label, [-self.peak(), self.peak()]).mirrored();
        let x = Axis::bases(&format!("Position on {chromosome}"), range.clone());
        let mut frame = Frame::new(title, x, y, 130.0);
        for ((bins, sign), (_, colour)) in self.0.into_iter().zip([1.0, -1.0]).zip(STRANDS) {
            for (bin, reads) in bins.iter().enumerate() {
                let start = range.start as f64 + bin as f64 * bin_bases;
                frame.fill((start, 0.0), (start + bin_bases, sign * reads), colour);
            }
        }
        let axis = [range.start, range.end].map(|position| frame.at(position as f64, 0.0));
        frame.canvas.rule(axis[0], axis[1], GREY);
        frame.finish(&STRANDS)
    }

    /// A picture without axes. Its scale is the square root, so that one stack does not flatten the rest.
    pub fn thumbnail(&self) -> Svg {
        const BIN_PIXELS: usize = 2;
        const HALF_HEIGHT: usize = 14;
        let (mut canvas, peak) = (Canvas::default(), self.peak());
        for ((bins, sign), (_, colour)) in self.0.into_iter().zip([-1, 1]).zip(STRANDS) {
            let pixels = |reads: &f64| ((reads / peak).sqrt() * HALF_HEIGHT as f64).ceil() as isize;
            let levels: Vec<isize> =
                bins.iter().map(|reads| HALF_HEIGHT as isize + sign * pixels(reads)).collect();
            canvas.markup(format_args!(r#"<path fill="{colour}" d="M0 {HALF_HEIGHT}"#));
            for run in levels.chunk_by(isize::eq) {
                canvas.markup(format_args!("V{}h{}", run[0], BIN_PIXELS * run.len()));
            }
            canvas.markup(format_args!(r#"V{HALF_HEIGHT}"/>"#));
        }
        canvas.finish_thumbnail(BIN_PIXELS * self.0[0].len(), 2 * HALF_HEIGHT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plus_strand_rises_and_the_minus_strand_hangs() {
        let svg = Coverage([&[16.0, 0.0, 0.0], &[0.0, 0.0, 4.0]]).thumbnail().to_string();
        assert!(svg.contains(&format!(r#"fill="{BLUE}" d="M0 14V0h2V14h4V14""#)), "{svg}");
        assert!(svg.contains(&format!(r#"fill="{VERMILION}" d="M0 14V14h4V21h2V14""#)), "{svg}");
    }
}
