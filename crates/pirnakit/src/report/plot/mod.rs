//! Charts as SVG. Each stands alone as a file, and can be set inline in a page.

mod axis;
mod canvas;
mod frame;
mod lines;
pub(super) mod palette;

pub use canvas::Svg;
pub use lines::{LineChart, Series};
