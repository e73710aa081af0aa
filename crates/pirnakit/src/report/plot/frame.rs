//! What every chart with two axes has: a title, a grid, labels and a legend.

use super::axis::Axis;
use super::canvas::{Align, Canvas, Point, Svg, text_width};
use super::palette::{Colour, GREY, GRID};

/// Two charts of this width sit side by side on paper, and one is legible on a phone.
pub(super) const WIDTH: f64 = 440.0;
/// The usual heights of the area between the axes.
pub(crate) const SHORT: f64 = 190.0;
pub(super) const TALL: f64 = 280.0;
pub(super) const LINE_HEIGHT: f64 = 18.0;
const MARGIN: f64 = 58.0;
const TOP: f64 = 34.0;

pub(super) struct Frame<'a> {
    pub canvas: Canvas,
    title: &'a str,
    x: Axis,
    y: Axis,
    left: f64,
    right: f64,
    bottom: f64,
}

impl<'a> Frame<'a> {
    /// Draws the title and the axes around an area `height` pixels high.
    pub fn new(title: &'a str, x: Axis, y: Axis, height: f64) -> Self {
        let mut frame = Self::bare(title, x, y, MARGIN, (WIDTH, height));
        for (value, _) in &frame.y.ticks {
            let level = frame.at(1.0, *value).1;
            frame.canvas.rule((frame.left, level), (frame.right, level), GRID);
        }
        frame.canvas.text((10.0, TOP + height / 2.0), Align::Upright, &frame.y.label);
        frame.labelled()
    }

    /// The same for a chart with a row for each of `names`, at y = 0, 1, 2…, and the width and row height of `size`.
    pub fn of_rows<'n>(title: &'a str, x: Axis, names: impl Iterator<Item = &'n str>, size: Point) -> Self {
        let y = Axis::rows(names);
        let left = y.ticks.iter().map(|(_, name)| text_width(name) + 12.0).fold(MARGIN, f64::max);
        let height = size.1 * y.ticks.len() as f64;
        let mut frame = Self::bare(title, x, y, left, (size.0, height));
        for (value, _) in &frame.x.ticks {
            let across = frame.at(*value, 0.0).0;
            frame.canvas.rule((across, TOP), (across, frame.bottom), GRID);
        }
        frame.labelled()
    }

    fn bare(title: &'a str, x: Axis, y: Axis, left: f64, (width, height): Point) -> Self {
        Self { canvas: Canvas::default(), title, x, y, left, right: width - 16.0, bottom: TOP + height }
    }

    fn labelled(mut self) -> Self {
        let Self { left, right, bottom, .. } = self;
        self.canvas.text((4.0, 12.0), Align::Heading, self.title);
        for (value, label) in &self.y.ticks {
            self.canvas.text((left - 6.0, self.at(1.0, *value).1), Align::End, label);
        }
        for (value, label) in &self.x.ticks {
            let across = self.at(*value, 1.0).0;
            self.canvas.rule((across, bottom), (across, bottom + 4.0), GREY);
            self.canvas.text((across, bottom + 13.0), Align::Middle, label);
        }
        self.canvas.rule((left, bottom), (right, bottom), GREY);
        self.canvas.text(((left + right) / 2.0, bottom + 32.0), Align::Middle, &self.x.label);
        self
    }

    /// Where the values `x` and `y` are drawn.
    pub fn at(&self, x: f64, y: f64) -> Point {
        let across = self.left + self.x.fraction(x) * (self.right - self.left);
        (across, self.bottom - self.y.fraction(y) * (self.bottom - TOP))
    }

    /// Fills the rectangle between two pairs of values, unless it is too thin to see.
    pub fn fill(&mut self, from: (f64, f64), to: (f64, f64), colour: Colour) {
        let (from, to) = (self.at(from.0, from.1), self.at(to.0, to.1));
        if (to.0 - from.0).abs().min((to.1 - from.1).abs()) >= 0.05 {
            self.canvas.rectangle(from, to, colour);
        }
    }

    /// Adds the legend below, in as many rows as it needs.
    pub fn finish(mut self, legend: &[(&str, Colour)]) -> Svg {
        let width = self.right + 16.0;
        let (mut left, mut bottom) = (width, self.bottom + 44.0);
        for &(name, colour) in legend {
            let needed = 15.0 + text_width(name);
            if left + needed > width {
                (left, bottom) = (MARGIN, bottom + LINE_HEIGHT);
            }
            let middle = bottom - LINE_HEIGHT / 2.0;
            self.canvas.rectangle((left, middle - 5.0), (left + 10.0, middle + 5.0), colour);
            self.canvas.text((left + 15.0, middle), Align::Start, name);
            left += needed + 10.0;
        }
        self.canvas.finish(self.title, width, bottom + 2.0)
    }
}
