//! Colours that colour-blind readers can tell apart (Okabe and Ito 2008).

/// A CSS colour.
pub(crate) type Colour = &'static str;

pub(crate) const BLUE: Colour = "#0072b2";
pub(crate) const VERMILION: Colour = "#d55e00";
pub(crate) const GREEN: Colour = "#009e73";
pub(crate) const ORANGE: Colour = "#e69f00";
pub(crate) const PURPLE: Colour = "#cc79a7";
pub(crate) const SKY: Colour = "#56b4e9";
pub(crate) const INK: Colour = "#22272e";
pub(crate) const GREY: Colour = "#8c959f";
pub(crate) const GRID: Colour = "#e6e9ec";

/// For series that have no colour of their own.
pub(crate) const SERIES: [Colour; 7] = [BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK];
