//! The routine that evaluates any kernel: a tile's points in the lanes, four sources broadcast.
//!
//! Lanes never mix and every fused multiply-add is exact, so each instruction set gives the same
//! bits. Distances come from differences: ‖x‖² + ‖y‖² − 2x·y would lose near neighbours at 10⁸ bases.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};
use fearless_simd_macros::simd;

use super::{GAUSSIAN_FLOOR_LOG2, Kernel, LANES, Lanes, Tiles};
use crate::runtime::simd::level;

/// Four sources by two vectors keep eight sums in flight, which hides their latency.
pub(crate) const SOURCES_AT_ONCE: usize = 4;

/// Sums pass from f32 to f64 after this many tiles of sources, whose numbers fit a byte.
const TILES_PER_PARTIAL_SUM: usize = 4;

/// 2ᵗ for each t = −steepness·value, where no value is negative: to 2 parts in 10⁷, exactly 1 at 0, and
/// exactly 0 under the floor. All vectors take each step together, which hides the steps' latency.
#[inline(always)]
pub(super) fn decay<S: Simd, const COUNT: usize>(
    simd: S,
    steepness: f32,
    values: [S::f32s; COUNT],
) -> [S::f32s; COUNT] {
    // Adding 1.5·2²³ rounds t to a whole number, which lands in the low bits of the sum.
    const ROUNDER: f32 = 12_582_912.0;
    const POLYNOMIAL: [f32; 5] = [9.671_513e-3, 5.550_733_6e-2, 0.240_222_42, LN_2, 1.0];
    let (mut shifted, mut fractions) = (values, values);
    for at in 0..COUNT {
        shifted[at] = values[at].mul_add_precise(-steepness, ROUNDER);
        fractions[at] = values[at].mul_add_precise(-steepness, S::f32s::splat(simd, ROUNDER) - shifted[at]);
    }
    let mut powers = [S::f32s::splat(simd, 1.326_472_7e-3); COUNT];
    for coefficient in POLYNOMIAL {
        for at in 0..COUNT {
            powers[at] = powers[at].mul_add_precise(fractions[at], coefficient);
        }
    }
    for at in 0..COUNT {
        let scaled = S::f32s::from_bits(powers[at].to_bits() + (shifted[at].to_bits() << 23));
        powers[at] =
            values[at].simd_le(-GAUSSIAN_FLOOR_LOG2 / steepness).select(scaled, S::f32s::splat(simd, 0.0));
    }
    powers
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes, offset: usize) -> S::f32s {
    S::f32s::from_slice(simd, &lanes.0[offset..][..S::f32s::LEN])
}

/// Squared distances or else dot products, laid out as [`evaluate`] returns them.
#[inline(always)]
fn sum_over_columns<S: Simd, const BY_DISTANCE: bool>(
    simd: S,
    tile: &[Lanes],
    offset: usize,
    [a, b, c, d]: [&[f32]; SOURCES_AT_ONCE],
) -> [S::f32s; 2 * SOURCES_AT_ONCE] {
    let mut sums = [S::f32s::splat(simd, 0.0); 2 * SOURCES_AT_ONCE];
    for ((((column, &a), &b), &c), &d) in tile.iter().zip(a).zip(b).zip(c).zip(d) {
        let points = [load(simd, column, offset), load(simd, column, offset + S::f32s::LEN)];
        for (sums, source) in sums.as_chunks_mut::<2>().0.iter_mut().zip([a, b, c, d]) {
            for (sum, point) in sums.iter_mut().zip(points) {
                let difference = point - source;
                *sum = if BY_DISTANCE {
                    difference.mul_add_precise(difference, *sum)
                } else {
                    point.mul_add_precise(source, *sum)
                };
            }
        }
    }
    sums
}

/// The kernel of each source with the two vectors of points that begin at lane `offset` of `tile`.
#[inline(always)]
fn evaluate<S: Simd>(
    simd: S,
    kernel: Kernel,
    tile: &[Lanes],
    offset: usize,
    sources: [&[f32]; SOURCES_AT_ONCE],
) -> [S::f32s; 2 * SOURCES_AT_ONCE] {
    let mut values = if matches!(kernel, Kernel::Rbf { .. } | Kernel::SquaredDistance) {
        sum_over_columns::<S, true>(simd, tile, offset, sources)
    } else {
        sum_over_columns::<S, false>(simd, tile, offset, sources)
    };
    match kernel {
        Kernel::Linear | Kernel::SquaredDistance => {}
        Kernel::Rbf { gamma } => values = decay(simd, gamma * LOG2_E, values),
        Kernel::Polynomial { gamma } => {
            for value in &mut values {
                let scaled = *value * gamma;
                *value = scaled * scaled * scaled;
            }
        }
        Kernel::Sigmoid { gamma } => {
            for value in &mut values {
                let [decay] = decay(simd, 2.0 * gamma * LOG2_E, [value.abs()]);
                *value = ((-decay + 1.0) / (decay + 1.0)).copysign(*value);
            }
        }
    }
    values
}

/// Adds `weight`·K(source, point) for every point of `tiles` to that source's row.
/// `rows` holds the four rows one after another.
pub(crate) fn add_kernel_rows(
    kernel: Kernel,
    weight: f32,
    tiles: &Tiles,
    sources: [&[f32]; SOURCES_AT_ONCE],
    rows: &mut [Lanes],
) {
    dispatch!(level(), simd => add_rows(simd, kernel, weight, tiles, sources, rows));
}

#[simd]
fn add_rows<S: Simd>(
    simd: S,
    kernel: Kernel,
    weight: f32,
    tiles: &Tiles,
    sources: [&[f32]; SOURCES_AT_ONCE],
    rows: &mut [Lanes],
) {
    let (length, count) = (S::f32s::LEN, tiles.count());
    for tile in 0..count {
        for offset in (0..LANES).step_by(2 * length) {
            let values = evaluate(simd, kernel, tiles.tile(tile), offset, sources);
            for (source, &values) in values.as_chunks::<2>().0.iter().enumerate() {
                let row = &mut rows[source * count + tile];
                for (value, offset) in values.into_iter().zip([offset, offset + length]) {
                    value
                        .mul_add_precise(weight, load(simd, row, offset))
                        .store_slice(&mut row.0[offset..][..length]);
                }
            }
        }
    }
}

/// Weighted points, whose kernel values are summed.
pub(super) struct Sources<'a> {
    /// Row by row.
    pub points: &'a [f32],
    pub weights: &'a [f32],
    /// The same points in tiles, where some may lie out of the kernel's reach.
    pub tiles: Option<&'a Tiles>,
}

/// Σ weight·K(source, point) for each point of `tile`.
pub(super) fn weighted_sums(level: Level, kernel: Kernel, tile: &[Lanes], sources: &Sources) -> [f64; LANES] {
    dispatch!(level, simd => sum_over_sources(simd, kernel, tile, sources))
}

#[simd]
fn sum_over_sources<S: Simd>(simd: S, kernel: Kernel, tile: &[Lanes], sources: &Sources) -> [f64; LANES] {
    const GROUP: usize = TILES_PER_PARTIAL_SUM * LANES;
    let length = S::f32s::LEN;
    let bounds = if sources.tiles.is_some() { bounding_box(simd, tile) } else { Vec::new() };
    let mut totals = [0.0; LANES];
    let mut near = [0_u8; GROUP];
    let groups = sources.weights.chunks(GROUP).zip(sources.points.chunks(GROUP * tile.len()));
    for (group, (weights, points)) in groups.enumerate() {
        let mut count = 0;
        for (part, weights) in weights.chunks(LANES).enumerate() {
            let mut within_reach = u64::MAX >> (LANES - weights.len());
            if let Some(tiles) = sources.tiles {
                let source_tile = tiles.tile(group * TILES_PER_PARTIAL_SUM + part);
                within_reach &= lanes_near_box(simd, source_tile, &bounds, kernel.squared_reach());
            }
            let lanes = u8x64::from_slice(simd, &std::array::from_fn::<_, LANES, _>(|lane| lane as u8));
            let kept = (lanes + (part * LANES) as u8).compress(mask8x64::from_bitmask(simd, within_reach));
            kept.store_slice(&mut near[count..][..LANES]);
            count += within_reach.count_ones() as usize;
        }
        if count == 0 {
            continue;
        }
        let mut partial = Lanes::ZERO;
        for first in (0..count).step_by(SOURCES_AT_ONCE) {
            // The last source fills up its four, with no weight.
            let source = |at: usize| {
                let index = usize::from(near[(first + at).min(count - 1)]);
                (
                    &points[index * tile.len()..][..tile.len()],
                    if first + at < count { weights[index] } else { 0.0 },
                )
            };
            let [a, b, c, d] = [source(0), source(1), source(2), source(3)];
            for offset in (0..LANES).step_by(2 * length) {
                let values = evaluate(simd, kernel, tile, offset, [a.0, b.0, c.0, d.0]);
                for (half, offset) in [offset, offset + length].into_iter().enumerate() {
                    let mut sum = load(simd, &partial, offset);
                    for (values, weight) in values.as_chunks::<2>().0.iter().zip([a.1, b.1, c.1, d.1]) {
                        sum = values[half].mul_add_precise(weight, sum);
                    }
                    sum.store_slice(&mut partial.0[offset..][..length]);
                }
            }
        }
        for (total, partial) in totals.iter_mut().zip(partial.0) {
            *total += f64::from(partial);
        }
    }
    totals
}

/// The least and greatest value in each column of `tile`.
#[inline(always)]
fn bounding_box<S: Simd>(simd: S, tile: &[Lanes]) -> Vec<(f32, f32)> {
    let mut bounds = Vec::with_capacity(tile.len());
    for column in tile {
        let (mut low, mut high) = (load(simd, column, 0), load(simd, column, 0));
        for offset in (0..LANES).step_by(S::f32s::LEN) {
            (low, high) = (low.min(load(simd, column, offset)), high.max(load(simd, column, offset)));
        }
        bounds.push((low.reduce_min(), high.reduce_max()));
    }
    bounds
}

/// One bit for each point of `tile` that lies within reach of the box.
#[inline(always)]
fn lanes_near_box<S: Simd>(simd: S, tile: &[Lanes], bounds: &[(f32, f32)], squared_reach: f32) -> u64 {
    let mut bits = 0;
    for offset in (0..LANES).step_by(S::f32s::LEN) {
        let mut squared_distance = S::f32s::splat(simd, 0.0);
        for (column, &(low, high)) in tile.iter().zip(bounds) {
            let point = load(simd, column, offset);
            let outside = point - point.max(low).min(high);
            squared_distance = outside.mul_add_precise(outside, squared_distance);
        }
        bits |= squared_distance.simd_le(squared_reach).to_bitmask() << offset;
    }
    bits
}
