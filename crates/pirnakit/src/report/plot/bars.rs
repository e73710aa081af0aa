//! Bar charts, upright and lying, and heat maps.

use super::axis::Axis;
use super::canvas::{Align, Svg, text_width};
use super::frame::{Frame, LINE_HEIGHT, SHORT, WIDTH};
use super::palette::{Colour, HEAT};

/// Half of a bar's thickness, where bars are 1 apart.
const HALF: f64 = 0.42;

/// One colour's part of every bar. Negative values stack away from zero on the other side.
pub(crate) struct Layer {
    pub name: &'static str,
    pub colour: Colour,
    pub values: Vec<f64>,
}

/// Each part of each bar: the bar's index, the part's two ends and its colour.
fn stack(layers: &[Layer]) -> Vec<(f64, f64, f64, Colour)> {
    let mut ends = vec![[0.0; 2]; layers.first().map_or(0, |layer| layer.values.len())];
    let mut parts = Vec::new();
    for layer in layers {
        for (bar, (&value, ends)) in layer.values.iter().zip(&mut ends).enumerate() {
            let end = &mut ends[usize::from(value < 0.0)];
            parts.push((bar as f64, *end, *end + value, layer.colour));
            *end += value;
        }
    }
    parts
}

fn legend(layers: &[Layer]) -> Vec<(&'static str, Colour)> {
    let drawn = layers.iter().filter(|layer| layer.values.iter().any(|&value| value != 0.0));
    drawn.map(|layer| (layer.name, layer.colour)).collect()
}

/// Upright, stacked bars, of which the first stands at `first` on the axis `x`.
pub(crate) fn columns(title: &str, x: Axis, first: usize, y_label: &str, layers: &[Layer]) -> Svg {
    let parts = stack(layers);
    let y = Axis::linear(y_label, parts.iter().flat_map(|part| [part.1, part.2]));
    let mut frame = Frame::new(title, x, y, SHORT);
    for (bar, from, to, colour) in parts {
        let middle = first as f64 + bar;
        frame.fill((middle - HALF, from), (middle + HALF, to), colour);
    }
    frame.finish(&legend(layers))
}

/// A lying, stacked bar for each of `names`.
pub(crate) fn stacked_rows(title: &str, x_label: &str, names: &[&str], layers: &[Layer]) -> Svg {
    let parts = stack(layers);
    let x = Axis::linear(x_label, parts.iter().flat_map(|part| [part.1, part.2])).mirrored();
    let mut frame = Frame::of_rows(title, x, names.iter().copied(), (WIDTH, row_height(names.len())));
    for (row, from, to, colour) in parts {
        frame.fill((from, row - HALF), (to, row + HALF), colour);
    }
    frame.finish(&legend(layers))
}

/// A bar of one colour, with a label at its end.
pub(crate) struct Bar<'a> {
    pub name: &'a str,
    pub value: f64,
    pub colour: Colour,
    pub label: String,
}

/// Lying `bars`, from the top down.
pub(crate) fn labelled_rows(title: &str, x_label: &str, bars: &[Bar]) -> Svg {
    // Room for each label, of which a pixel takes about this share of the axis.
    const PIXEL: f64 = 1.0 / 300.0;
    let ends = bars.iter().map(|bar| bar.value / (1.0 - PIXEL * text_width(&bar.label)));
    let x = Axis::linear(x_label, ends.chain([0.0]));
    let mut frame =
        Frame::of_rows(title, x, bars.iter().map(|bar| bar.name), (WIDTH, row_height(bars.len())));
    for (row, bar) in bars.iter().enumerate() {
        frame.fill((0.0, row as f64 - HALF), (bar.value, row as f64 + HALF), bar.colour);
        let (end, level) = frame.at(bar.value, row as f64);
        frame.canvas.text((end + 4.0, level), Align::Start, &bar.label);
    }
    frame.finish(&[])
}

/// A row of cells for each name, from `first` on the axis `x`, shaded by their percentages.
pub(crate) fn heat_map(title: &str, x: Axis, first: usize, rows: &[(&str, Vec<f64>)]) -> Svg {
    let mut frame = Frame::of_rows(title, x, rows.iter().map(|row| row.0), (WIDTH, row_height(rows.len())));
    for (row, (_, percentages)) in rows.iter().enumerate() {
        for (column, &percentage) in percentages.iter().enumerate() {
            let (x, y) = ((first + column) as f64, row as f64);
            if let Some(&(.., colour)) = HEAT.iter().rfind(|(least, ..)| percentage >= *least) {
                frame.fill((x - 0.5, y - HALF), (x + 0.5, y + HALF), colour);
            }
        }
    }
    frame.finish(&HEAT.map(|(_, name, colour)| (name, colour)))
}

/// Few rows fill the usual height, as far as that looks well; many get a line of text each.
fn row_height(rows: usize) -> f64 {
    (SHORT / rows as f64).clamp(LINE_HEIGHT - 3.0, 2.0 * LINE_HEIGHT)
}
