//! Colours that colour-blind readers can tell apart (Okabe and Ito 2008).

/// A CSS colour.
pub(crate) type Colour = &'static str;

pub(crate) const BLUE: Colour = "#0072b2";
pub(crate) const VERMILION: Colour = "#d55e00";
pub(crate) const GREEN: Colour = "#009e73";
pub(crate) const ORANGE: Colour = "#e69f00";
pub(crate) const PURPLE: Colour = "#cc79a7";
pub(crate) const SKY: Colour = "#56b4e9";
pub(crate) const YELLOW: Colour = "#f0e442";
pub(crate) const INK: Colour = "#22272e";
pub(crate) const GREY: Colour = "#8c959f";
pub(crate) const SLATE: Colour = "#57606a";
pub(crate) const SILVER: Colour = "#c6ccd2";
pub(crate) const GRID: Colour = "#e6e9ec";

/// For series that have no colour of their own.
pub(crate) const SERIES: [Colour; 7] = [BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK];

/// Shades for percentages: the least of each, its name and its colour (ColorBrewer's Blues).
pub(crate) const HEAT: [(f64, &str, Colour); 5] = [
    (1.0, "1–3%", "#deebf7"),
    (3.0, "3–6%", "#9ecae1"),
    (6.0, "6–12%", "#4292c6"),
    (12.0, "12–24%", "#08519c"),
    (24.0, "more", "#08204b"),
];
