//! Where the recurrences keep their [`Weight`]s: one buffer, in rows of equal span.

use fearless_simd::prelude::*;

use super::energy::{MAX_LOOP, MIN_SPAN};
use super::pack::MAX_LANES;
use super::weight::Weight;

/// Diagonals filled together, which divides the traffic from memory. Both parts of a multiloop's split are
/// more than `MIN_SPAN` shorter than the whole, so all the splits of a band are known when it starts.
pub(super) const BAND: usize = MIN_SPAN;
/// Interior loops look back no further than this from the end of a band.
const RING: usize = MAX_LOOP + 2 + BAND;
/// Diagonals whose multiloop splits are summed together, as far as their parts are known.
pub(super) const BLOCK: usize = 8 * BAND;
/// Splits are read two diagonals after their own, which may be in the next block.
const SPLIT_RING: usize = BLOCK + BAND;

/// Tables of which the last [`RING`] diagonals are kept.
#[derive(Clone, Copy)]
pub(super) enum Recent {
    /// Structures closed by the pair `(i, j)`, with what it pays as the inner end of a bulge. Stacks and the
    /// smallest loops read this table too, and their energies give that payment back.
    InBulge,
    /// The same, with what it pays in each kind of interior loop.
    InOneSided,
    InTwoByThree,
    InInterior,
    /// Running sums over interior loops, by their inner span and their centre, for even and odd outer spans.
    EvenCentres,
    OddCentres,
}

/// Tables that are kept whole.
#[derive(Clone, Copy)]
pub(super) enum Whole {
    /// The helix closed by `(i, j)`, with what it pays to end in the exterior loop or a multiloop.
    Helix,
    /// One helix of a multiloop that starts at `i`, then unpaired bases up to `j`.
    LastBranch,
    /// One or more helices of a multiloop within `i..=j`.
    Branches,
}

/// The position of every row in the buffer.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub length: usize,
    pub stride: usize,
    pitch: usize,
    triangle: usize,
}

impl Layout {
    const RECENT_TABLES: usize = Recent::OddCentres as usize + 1;
    const FIXED_ROWS: usize = RING * Self::RECENT_TABLES + SPLIT_RING + 2;

    pub fn new(length: usize, stride: usize) -> Self {
        // An odd number of cache lines spreads the rows over all the cache's sets.
        let pitch = ((((length + 1) * stride).div_ceil(MAX_LANES) + 1) | 1) * MAX_LANES;
        let mut layout = Self { length, stride, pitch, triangle: 0 };
        layout.triangle = layout.before_span(length).next_multiple_of(MAX_LANES);
        layout
    }

    /// Elements in each plane of the buffer, with room for vectors that overhang the last rows.
    pub fn size(&self) -> usize {
        (Self::FIXED_ROWS + 1) * self.pitch + 3 * self.triangle
    }

    /// The elements in the diagonal of the pairs `(i, i + span)`.
    #[inline(always)]
    pub fn cells(&self, span: usize) -> usize {
        (self.length - span) * self.stride
    }

    #[inline(always)]
    fn before_span(&self, span: usize) -> usize {
        span * (2 * self.length + 1 - span) / 2 * self.stride + span * MAX_LANES
    }

    #[inline(always)]
    pub fn recent(&self, table: Recent) -> usize {
        table as usize * RING * self.pitch
    }

    /// Where the row of `span` lies within any recent table.
    #[inline(always)]
    pub fn ring_row(&self, span: usize) -> usize {
        span % RING * self.pitch
    }

    /// Two or more helices of a multiloop within `i..=j`.
    #[inline(always)]
    pub fn split(&self, span: usize) -> usize {
        (RING * Self::RECENT_TABLES + span % SPLIT_RING) * self.pitch
    }

    /// Exactly one helix of a multiloop within `i..=j`, for the latest span only.
    #[inline(always)]
    pub fn one_branch(&self) -> usize {
        (Self::FIXED_ROWS - 2) * self.pitch
    }

    /// All structures of the first `length` bases.
    #[inline(always)]
    pub fn prefix(&self, length: usize) -> usize {
        (Self::FIXED_ROWS - 1) * self.pitch + length * self.stride
    }

    #[inline(always)]
    pub fn whole(&self, table: Whole, span: usize) -> usize {
        Self::FIXED_ROWS * self.pitch + table as usize * self.triangle + self.before_span(span)
    }
}

/// The energies, sums and, if `WIDE`, exponents, as planes of equal size.
pub(super) struct Tables<'a, const WIDE: bool> {
    energies: &'a mut [f32],
    sums: &'a mut [f32],
    exponents: &'a mut [f32],
    /// The last element at which a whole vector fits.
    last: usize,
}

impl<'a, const WIDE: bool> Tables<'a, WIDE> {
    /// Borrows `buffer` without clearing it: every cell is written before a result depends on it.
    pub fn new(buffer: &'a mut Vec<f32>, layout: &Layout) -> Self {
        let size = layout.size();
        let needed = size * if WIDE { 3 } else { 2 };
        if buffer.len() < needed + MAX_LANES {
            *buffer = vec![0.0; needed + MAX_LANES];
        }
        let to_cache_line = buffer.as_ptr().align_offset(MAX_LANES * size_of::<f32>()).min(MAX_LANES);
        let (energies, rest) = buffer[to_cache_line..][..needed].split_at_mut(size);
        let (sums, exponents) = rest.split_at_mut(size);
        Self { energies, sums, exponents, last: size - MAX_LANES }
    }

    /// The same tables by value, so that a loop can hold their addresses in registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Tables<'_, WIDE> {
        Tables { energies: self.energies, sums: self.sums, exponents: self.exponents, last: self.last }
    }

    pub fn energies(&self) -> &[f32] {
        self.energies
    }

    /// The natural logarithm of one Boltzmann sum.
    pub fn log_sum(&self, at: usize) -> f64 {
        let exponent = if WIDE { self.exponents[at].to_bits() as i32 } else { 0 };
        f64::from(self.sums[at]).ln() + f64::from(exponent) * std::f64::consts::LN_2
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> Weight<S, WIDE> {
        assert!(at <= self.last && S::f32s::LEN <= MAX_LANES);
        let lanes = at..at + S::f32s::LEN;
        // SAFETY: each plane in use holds `last + MAX_LANES` elements, so that one check covers them all.
        let (energy, sum, exponent) = unsafe {
            let exponents = if WIDE { &self.exponents } else { &self.sums };
            (
                self.energies.get_unchecked(lanes.clone()),
                self.sums.get_unchecked(lanes.clone()),
                exponents.get_unchecked(lanes),
            )
        };
        Weight {
            energy: S::f32s::from_slice(simd, energy),
            sum: S::f32s::from_slice(simd, sum),
            exponent: S::f32s::from_slice(simd, exponent).bitcast(),
        }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, at: usize, weight: Weight<S, WIDE>) {
        assert!(at <= self.last && S::f32s::LEN <= MAX_LANES);
        let (lanes, weight) = (at..at + S::f32s::LEN, weight.normalised());
        // SAFETY: as in `load`.
        unsafe {
            weight.energy.store_slice(self.energies.get_unchecked_mut(lanes.clone()));
            weight.sum.store_slice(self.sums.get_unchecked_mut(lanes.clone()));
            if WIDE {
                weight.exponent.bitcast::<S::f32s>().store_slice(self.exponents.get_unchecked_mut(lanes));
            }
        }
    }
}
