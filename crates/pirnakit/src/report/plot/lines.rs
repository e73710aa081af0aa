//! Line charts, such as ROC curves and parameter sweeps.

use super::axis::Axis;
use super::canvas::{Point, Svg};
use super::frame::{Frame, TALL};
use super::palette::{Colour, GREY, SERIES};

/// A series with more points is a curve, and has no dots.
const MOST_DOTS: usize = 25;

/// A chart of lines. Points that are not finite are left out.
#[derive(Clone, Debug, Default)]
pub struct LineChart<'a> {
    /// The heading, of up to about 60 letters.
    pub title: &'a str,
    /// What runs from left to right.
    pub x_label: &'a str,
    /// What runs upwards.
    pub y_label: &'a str,
    /// Whether the x axis is logarithmic.
    pub log_x: bool,
    /// The lines, in the order of the legend.
    pub series: Vec<Series>,
}

/// One line of a [`LineChart`].
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// x and y, in the order in which they are joined.
    pub points: Vec<(f64, f64)>,
    /// How far each point's error bar reaches up and down; empty for no bars.
    pub errors: Vec<f64>,
    /// Whether it is a grey, dashed line to compare with, such as chance.
    pub is_reference: bool,
}

impl Series {
    /// A solid line without error bars.
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), ..Self::default() }
    }

    /// x, y and the error of each point.
    fn measurements(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let errors = self.errors.iter().map(|&error| if error.is_finite() { error } else { 0.0 });
        self.points.iter().zip(errors.chain(std::iter::repeat(0.0))).map(|(&(x, y), error)| (x, y, error))
    }

    fn draw(&self, frame: &mut Frame, colour: Colour) {
        let mut line: Vec<Point> = Vec::new();
        for (x, y, error) in self.measurements() {
            let point = frame.at(x, y);
            if !(point.0.is_finite() && point.1.is_finite()) {
                continue;
            }
            if error > 0.0 {
                let ends = [frame.at(x, y - error), frame.at(x, y + error)];
                frame.canvas.rule(ends[0], ends[1], colour);
                ends.iter().for_each(|&(x, y)| frame.canvas.rule((x - 3.0, y), (x + 3.0, y), colour));
            }
            if self.points.len() <= MOST_DOTS && !self.is_reference {
                frame.canvas.dot(point, 3.0, colour);
            }
            // A ROC curve has a point for each sequence, far more than can be seen.
            if line.last().is_none_or(|last| (last.0 - point.0).abs() + (last.1 - point.1).abs() >= 0.3) {
                line.push(point);
            }
        }
        frame.canvas.line(&line, colour, if self.is_reference { 1.0 } else { 2.0 }, self.is_reference);
    }
}

impl LineChart<'_> {
    /// Draws the chart.
    pub fn draw(&self) -> Svg {
        self.draw_to(TALL)
    }

    /// The same, `height` pixels high between the axes.
    pub(crate) fn draw_to(&self, height: f64) -> Svg {
        let measurements = || self.series.iter().flat_map(Series::measurements);
        let xs = measurements().map(|(x, ..)| x);
        let x = if self.log_x { Axis::logarithmic(self.x_label, xs) } else { Axis::linear(self.x_label, xs) };
        let y = Axis::linear(self.y_label, measurements().flat_map(|(_, y, error)| [y - error, y + error]));
        let mut frame = Frame::new(self.title, x, y, height);
        let mut colours = SERIES.into_iter().cycle();
        let mut legend = Vec::new();
        for series in &self.series {
            let colour = if series.is_reference { GREY } else { colours.next().unwrap_or(GREY) };
            series.draw(&mut frame, colour);
            legend.push((series.name.as_str(), colour));
        }
        frame.finish(&legend)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_and_bad_points_are_left_out() {
        let series =
            vec![Series::new("<script>\u{1}", [(0.0, 0.5), (1.0, 0.0), (5.0, f64::NAN), (10.0, 1.0)])];
        let svg = LineChart { title: "a\"b", log_x: true, series, ..LineChart::default() }.draw().to_string();
        assert!(svg.contains(">&#60;script&#62;</text>") && svg.contains(r#"aria-label="a&#34;b""#));
        assert!(svg.contains(r#"<polyline points="58,314 424,34 ""#));
    }
}
