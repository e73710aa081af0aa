//! Scatter plots of counts.

use super::axis::Axis;
use super::canvas::Svg;
use super::frame::Frame;
use super::palette::{BLUE, GREY};

/// Named pairs of counts on equal logarithmic axes, with the line of equality. One is added to every count.
pub(crate) fn scatter(title: &str, labels: [&str; 2], height: f64, points: &[(&str, f64, f64)]) -> Svg {
    let most = points.iter().map(|&(_, x, y)| x.max(y) + 1.0).fold(10.0, f64::max);
    let [x, y] = labels.map(|label| Axis::logarithmic(&format!("{label} + 1"), [1.0, most]));
    let mut frame = Frame::new(title, x, y, height);
    let diagonal = [frame.at(1.0, 1.0), frame.at(most, most)];
    frame.canvas.line(&diagonal, GREY, 1.0, true);
    for &(name, x, y) in points {
        let point = frame.at(x + 1.0, y + 1.0);
        frame.canvas.with_tip(name, |canvas| canvas.dot(point, 3.0, BLUE));
    }
    frame.finish(&[])
}
