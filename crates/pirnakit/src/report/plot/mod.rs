//! Charts as SVG. Each stands alone as a file, and can be set inline in a page.

mod axis;
mod bars;
mod canvas;
mod frame;
mod lines;
mod logo;
pub(super) mod palette;
mod points;
mod tracks;

pub(super) use axis::Axis;
pub(super) use bars::{Bar, Layer, columns, heat_map, labelled_rows, stacked_rows};
pub(super) use canvas::Svg;
pub(super) use frame::SHORT;
pub(super) use lines::{LineChart, Series};
pub(super) use logo::{BASES, logo};
pub(super) use points::scatter;
pub(super) use tracks::{Coverage, Mark, Track, genome_map};
