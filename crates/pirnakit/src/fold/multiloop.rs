//! The inside of multiloops, which takes cubic time and so is nearly all the work on a long sequence.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::energy::MIN_SPAN;
use super::tables::{BAND, BLOCK, Layout, Tables, Whole};
use super::weight::Weight;

/// The least span that holds two helices.
pub(super) const MIN_SPLIT_SPAN: usize = 2 * MIN_SPAN + 1;

/// Rows read side by side: few enough for the processor to fetch them all ahead.
const ROWS: usize = 8;
/// Cells of a block summed at a time, so that its rows fit the second-level cache.
const TILE: usize = 256;

/// Records one vector of helices as branches, alone and after others.
#[inline(always)]
pub(super) fn extend_branches<S: Simd, const WIDE: bool>(
    tables: &mut Tables<WIDE>,
    layout: Layout,
    span: usize,
    at: usize,
    helix: Weight<S, WIDE>,
) {
    let simd = helix.energy.token();
    let (mut last, mut one) = (helix, helix);
    if span > MIN_SPAN {
        last = helix + tables.load(simd, layout.whole(Whole::LastBranch, span - 1) + at);
        one = last + tables.load(simd, layout.one_branch() + at + layout.stride);
    }
    let any = if span >= MIN_SPLIT_SPAN { one + tables.load(simd, layout.split(span) + at) } else { one };
    tables.store(layout.whole(Whole::LastBranch, span) + at, last);
    tables.store(layout.one_branch() + at, one);
    tables.store(layout.whole(Whole::Branches, span) + at, any);
}

/// For the band that starts at `span`, sums the ways to split into some branches and a last one.
#[simd]
pub(super) fn sum_splits<S: Simd, const WIDE: bool>(
    simd: S,
    mut tables: Tables<WIDE>,
    layout: Layout,
    span: usize,
) {
    // A multiloop needs two more bases for its closing pair.
    if span + BAND <= MIN_SPLIT_SPAN || span + 2 >= layout.length {
        return;
    }
    let (cells, early) = (0..layout.cells(span), early_lefts(span));
    if span.is_multiple_of(BLOCK) && !early.is_empty() {
        sum_block(simd, tables.reborrow(), layout, span);
    }
    // Left parts below this span fit every diagonal of the band.
    let common = span - MIN_SPAN;
    for at in cells.clone().step_by(S::f32s::LEN) {
        for step in 0..BAND {
            let split = layout.split(span + step) + at;
            let mut sum = if early.is_empty() { Weight::none(simd) } else { tables.load(simd, split) };
            for left in common..common + step {
                let branches = tables.load(simd, layout.whole(Whole::Branches, left) + at);
                sum = sum + branches * tables.load(simd, last_branch(layout, span + step, left) + at);
            }
            tables.store(split, sum);
        }
    }
    for lefts in [MIN_SPAN..early.start, early.end..common] {
        for first in lefts.clone().step_by(ROWS) {
            add_splits(
                simd,
                tables.reborrow(),
                layout,
                span,
                first..lefts.end.min(first + ROWS),
                cells.clone(),
            );
        }
    }
}

/// The spans of the left parts that are summed when the block around the band at `span` starts.
/// Short sequences stay in the cache anyway, and have none.
#[inline(always)]
fn early_lefts(span: usize) -> Range<usize> {
    let offset = span % BLOCK;
    if span < 4 * BLOCK { MIN_SPAN..MIN_SPAN } else { offset + BAND..span - offset - MIN_SPAN }
}

/// Starts the sums of a block with the splits into two parts that are both shorter than `first_span`.
#[simd]
fn sum_block<S: Simd, const WIDE: bool>(
    simd: S,
    mut tables: Tables<WIDE>,
    layout: Layout,
    first_span: usize,
) {
    for span in first_span..first_span + BLOCK {
        for at in (0..layout.cells(first_span)).step_by(S::f32s::LEN) {
            tables.store(layout.split(span) + at, Weight::none(simd));
        }
    }
    for tile in (0..layout.cells(first_span)).step_by(TILE) {
        for first in (0..first_span).step_by(ROWS) {
            for span in (first_span..layout.length.min(first_span + BLOCK)).step_by(BAND) {
                let early = early_lefts(span);
                let lefts = first.max(early.start)..early.end.min(first + ROWS);
                add_splits(
                    simd,
                    tables.reborrow(),
                    layout,
                    span,
                    lefts,
                    tile..layout.cells(span).min(tile + TILE),
                );
            }
        }
    }
}

/// Adds to the band at `span` the splits whose left parts have up to [`ROWS`] spans.
#[simd]
fn add_splits<S: Simd, const WIDE: bool>(
    simd: S,
    mut tables: Tables<WIDE>,
    layout: Layout,
    span: usize,
    lefts: Range<usize>,
    cells: Range<usize>,
) {
    let mut rows = [(0, [0; BAND]); ROWS];
    let rows = &mut rows[..lefts.len()];
    for (left, row) in lefts.zip(rows.iter_mut()) {
        *row = (
            layout.whole(Whole::Branches, left),
            std::array::from_fn(|step| last_branch(layout, span + step, left)),
        );
    }
    for at in cells.step_by(S::f32s::LEN) {
        let mut sums = [Weight::none(simd); BAND];
        for (step, sum) in sums.iter_mut().enumerate() {
            *sum = tables.load(simd, layout.split(span + step) + at);
        }
        for &(branches, lasts) in rows.iter() {
            let branches = tables.load(simd, branches + at);
            for (sum, last) in sums.iter_mut().zip(lasts) {
                *sum = *sum + branches * tables.load(simd, last + at);
            }
        }
        for (step, sum) in sums.into_iter().enumerate() {
            tables.store(layout.split(span + step) + at, sum);
        }
    }
}

/// The row of the last branches that complete `span` after branches of span `left`.
#[inline(always)]
fn last_branch(layout: Layout, span: usize, left: usize) -> usize {
    layout.whole(Whole::LastBranch, span - 1 - left) + (left + 1) * layout.stride
}
