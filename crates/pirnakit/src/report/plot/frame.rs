//! What every chart with two axes has: a title, a grid, labels and a legend.

use super::axis::Axis;
use super::canvas::{Align, Canvas, Point, Svg, text_width};
use super::palette::{Colour, GREY, GRID};

pub(super) const WIDTH: f64 = 440.0;
pub(super) const LINE_HEIGHT: f64 = 18.0;
const LEFT: f64 = 58.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 34.0;

pub(super) struct Frame<'a> {
    pub canvas: Canvas,
    title: &'a str,
    x: Axis,
    y: Axis,
    bottom: f64,
}

impl<'a> Frame<'a> {
    /// Draws the title and the axes around an area `height` pixels high.
    pub fn new(title: &'a str, x: Axis, y: Axis, height: f64) -> Self {
        let (mut canvas, bottom) = (Canvas::default(), TOP + height);
        canvas.text((4.0, 12.0), Align::Heading, title);
        for (value, label) in &y.ticks {
            let level = bottom - y.fraction(*value) * height;
            canvas.rule((LEFT, level), (RIGHT, level), GRID);
            canvas.text((LEFT - 6.0, level), Align::End, label);
        }
        for (value, label) in &x.ticks {
            let across = LEFT + x.fraction(*value) * (RIGHT - LEFT);
            canvas.rule((across, bottom), (across, bottom + 4.0), GREY);
            canvas.text((across, bottom + 13.0), Align::Middle, label);
        }
        canvas.rule((LEFT, bottom), (RIGHT, bottom), GREY);
        canvas.text(((LEFT + RIGHT) / 2.0, bottom + 32.0), Align::Middle, &x.label);
        canvas.text((10.0, TOP + height / 2.0), Align::Upright, &y.label);
        Self { canvas, title, x, y, bottom }
    }

    /// Where the values `x` and `y` are drawn.
    pub fn at(&self, x: f64, y: f64) -> Point {
        (LEFT + self.x.fraction(x) * (RIGHT - LEFT), self.bottom - self.y.fraction(y) * (self.bottom - TOP))
    }

    pub fn finish(mut self, legend: &[(&str, Colour)]) -> Svg {
        let height = draw_legend(&mut self.canvas, legend, self.bottom + 44.0, WIDTH);
        self.canvas.finish(self.title, WIDTH, height)
    }
}

/// Sets `entries` in rows from `top` down, and returns where they end.
pub(super) fn draw_legend(canvas: &mut Canvas, entries: &[(&str, Colour)], top: f64, width: f64) -> f64 {
    let (mut left, mut bottom) = (width, top);
    for &(name, colour) in entries {
        let needed = 15.0 + text_width(name);
        if left + needed > width {
            (left, bottom) = (LEFT, bottom + LINE_HEIGHT);
        }
        let middle = bottom - LINE_HEIGHT / 2.0;
        canvas.rectangle((left, middle - 5.0), (left + 10.0, middle + 5.0), colour);
        canvas.text((left + 15.0, middle), Align::Start, name);
        left += needed + 12.0;
    }
    bottom + 2.0
}
