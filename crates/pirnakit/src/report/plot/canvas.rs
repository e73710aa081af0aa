//! The SVG elements that charts are made of. All text passes through here, and is escaped.

use std::fmt::{self, Display, Write};

use askama::filters::{Escaper, Html, HtmlSafe};

use super::palette::{Colour, INK};

pub(super) const FONT_SIZE: f64 = 12.0;

/// A finished chart: print it into a file or a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Svg(String);

impl Display for Svg {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl HtmlSafe for Svg {}

/// Pixels from the left and from the top.
pub(super) type Point = (f64, f64);

/// How text sits on its point.
#[derive(Clone, Copy)]
pub(super) enum Align {
    Start,
    Middle,
    End,
    /// Centred, and read from bottom to top.
    Upright,
    /// From the start, in bold.
    Heading,
}

/// A chart being drawn.
#[derive(Default)]
pub(super) struct Canvas(String);

impl Canvas {
    /// Adds markup that holds no user's text.
    pub fn markup(&mut self, markup: fmt::Arguments<'_>) {
        self.0.write_fmt(markup).expect("a string takes any text");
    }

    pub fn rectangle(&mut self, from: Point, to: Point, fill: Colour) {
        let (x, y) = (Px(from.0.min(to.0)), Px(from.1.min(to.1)));
        let (width, height) = (Px((to.0 - from.0).abs()), Px((to.1 - from.1).abs()));
        self.markup(format_args!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#
        ));
    }

    pub fn dot(&mut self, (x, y): Point, radius: f64, fill: Colour) {
        self.markup(format_args!(
            r#"<circle cx="{}" cy="{}" r="{}" fill="{fill}"/>"#,
            Px(x),
            Px(y),
            Px(radius)
        ));
    }

    /// Whatever `draw` adds shows `tip` under the pointer.
    pub fn with_tip(&mut self, tip: &str, draw: impl FnOnce(&mut Self)) {
        self.markup(format_args!("<g><title>{}</title>", Escaped(tip)));
        draw(self);
        self.0 += "</g>";
    }

    /// A thin straight line.
    pub fn rule(&mut self, from: Point, to: Point, stroke: Colour) {
        self.line(&[from, to], stroke, 1.0, false);
    }

    pub fn line(&mut self, points: &[Point], stroke: Colour, width: f64, is_dashed: bool) {
        self.0 += r#"<polyline points=""#;
        for &(x, y) in points {
            self.markup(format_args!("{},{} ", Px(x), Px(y)));
        }
        let dashes = if is_dashed { r#" stroke-dasharray="5 4""# } else { "" };
        self.markup(format_args!(r#"" fill="none" stroke="{stroke}" stroke-width="{width}"{dashes}/>"#));
    }

    /// One line of text, centred vertically on the point.
    pub fn text(&mut self, (x, y): Point, align: Align, text: &str) {
        let (x, baseline) = (Px(x), Px(y + FONT_SIZE / 3.0));
        self.markup(format_args!(r#"<text x="{x}" y="{baseline}""#));
        match align {
            Align::Start => {}
            Align::Middle => self.0 += r#" text-anchor="middle""#,
            Align::End => self.0 += r#" text-anchor="end""#,
            Align::Upright => {
                self.markup(format_args!(r#" text-anchor="middle" transform="rotate(-90 {x} {})""#, Px(y)));
            }
            Align::Heading => self.0 += r#" font-weight="bold" font-size="13""#,
        }
        self.markup(format_args!(">{}</text>", Escaped(text)));
    }

    /// A picture for a table's cell, of which a page may hold thousands.
    pub fn finish_thumbnail(self, width: usize, height: usize) -> Svg {
        Svg(format!(r#"<svg width="{width}" height="{height}">{}</svg>"#, self.0))
    }

    /// The chart, with the `title` that a screen reader speaks.
    pub fn finish(self, title: &str, width: f64, height: f64) -> Svg {
        let (title, width, height, body) = (Escaped(title), Px(width), Px(height), self.0);
        Svg(format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" role="img" aria-label="{title}" font-family="Helvetica,Arial,sans-serif" font-size="{FONT_SIZE}" fill="{INK}"><rect width="100%" height="100%" fill="#fff"/>{body}</svg>
"##
        ))
    }
}

/// About how wide `text` is set. Only the viewer knows the font, so this errs on the wide side.
pub(super) fn text_width(text: &str) -> f64 {
    let ems = |letter: char| match letter {
        ' ' | ',' | '.' | '-' | '(' | ')' | 'i' | 'l' | 'r' | 't' | 'f' => 0.34,
        'A'..='Z' | 'm' | 'w' | '%' => 0.76,
        _ => 0.58,
    };
    text.chars().map(ems).sum::<f64>() * FONT_SIZE
}

/// `name`, without its middle if it is too long for a label.
pub(super) fn shortened(name: &str) -> String {
    const KEPT_AT_EACH_END: usize = 11;
    let letters: Vec<char> = name.chars().collect();
    if letters.len() <= 2 * KEPT_AT_EACH_END + 1 {
        return name.to_owned();
    }
    letters[..KEPT_AT_EACH_END]
        .iter()
        .chain(&['…'])
        .chain(&letters[letters.len() - KEPT_AT_EACH_END..])
        .collect()
}

/// A length, to a tenth of a pixel. Integers print several times faster than floats.
#[derive(Clone, Copy)]
pub(super) struct Px(pub f64);

impl Display for Px {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i64;
        let sign = if tenths < 0 { "-" } else { "" };
        match (tenths.unsigned_abs() / 10, tenths.unsigned_abs() % 10) {
            (whole, 0) => write!(formatter, "{sign}{whole}"),
            (whole, tenth) => write!(formatter, "{sign}{whole}.{tenth}"),
        }
    }
}

/// Text that stays text, without the characters that XML cannot hold.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
        self.0.split(is_forbidden).try_for_each(|part| Html.write_escaped_str(&mut *formatter, part))
    }
}
