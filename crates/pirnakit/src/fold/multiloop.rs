//! The inside of multiloops, which takes cubic time and so is nearly all the work on a long sequence.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::energy::MIN_SPAN;
use super::tables::{BAND, Layout, Tables, Whole};
use super::weight::Weight;

/// The least span that holds two helices.
pub(super) const MIN_SPLIT_SPAN: usize = 2 * MIN_SPAN + 1;

/// Rows read side by side: few enough for the processor to fetch them all ahead.
const ROWS: usize = 8;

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
    length: usize,
) {
    // A multiloop needs two more bases for its closing pair.
    if span + BAND <= MIN_SPLIT_SPAN || span + 2 >= length {
        return;
    }
    let cells = (length - span) * layout.stride;
    // Left parts up to this span fit every diagonal of the band.
    let common = span - MIN_SPAN;
    for at in (0..cells).step_by(S::f32s::LEN) {
        for step in 0..BAND {
            let mut sum = Weight::none(simd);
            for left in common..common + step {
                let branches = tables.load(simd, layout.whole(Whole::Branches, left) + at);
                sum = sum + branches * tables.load(simd, last_branch(layout, span + step, left) + at);
            }
            tables.store(layout.split(span + step) + at, sum);
        }
    }
    for first in (MIN_SPAN..common).step_by(ROWS) {
        let mut rows = [(0, [0; BAND]); ROWS];
        let rows = &mut rows[..ROWS.min(common - first)];
        for (left, row) in (first..).zip(rows.iter_mut()) {
            *row = (
                layout.whole(Whole::Branches, left),
                std::array::from_fn(|step| last_branch(layout, span + step, left)),
            );
        }
        for at in (0..cells).step_by(S::f32s::LEN) {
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
}

/// The row of the last branches that complete `span` after branches of span `left`.
#[inline(always)]
fn last_branch(layout: Layout, span: usize, left: usize) -> usize {
    layout.whole(Whole::LastBranch, span - 1 - left) + (left + 1) * layout.stride
}
