//! Zuker's and McCaskill's recurrences in one pass, a diagonal of pairs `(i, i + span)` at a time.
//!
//! The terms of a cell and their order depend on its span alone, never on the pack around it.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::energy::{MAX_LOOP, MIN_SPAN, MODEL};
use super::lookup::{LOOKUP, Lookup, SMOOTHING_PARTS};
use super::multiloop::{self, MIN_SPLIT_SPAN};
use super::pack::{Entries, Pack};
use super::parameters::FILE_UNIT;
use super::tables::{Layout, Recent, Tables, Whole};
use super::weight::{Constant, Weight};
use crate::{Job, Result};

/// Fills `tables` for the sequences of `pack`.
#[simd]
pub(super) fn fill<S: Simd, const WIDE: bool>(
    simd: S,
    pack: &mut Pack,
    tables: &mut Tables<WIDE>,
    layout: Layout,
    job: &Job,
) -> Result<()> {
    let lookup = &*LOOKUP;
    for span in MIN_SPAN..pack.length {
        job.check()?;
        pack.look_up(simd, lookup, span);
        multiloop::sum_splits(simd, tables.reborrow(), layout, span, pack.length);
        fill_diagonal(simd, pack, tables.reborrow(), layout, lookup, span);
    }
    fill_prefixes(simd, tables.reborrow(), layout, lookup, pack.length);
    Ok(())
}

#[simd]
fn fill_diagonal<S: Simd, const WIDE: bool>(
    simd: S,
    pack: &Pack,
    mut tables: Tables<WIDE>,
    layout: Layout,
    lookup: &Lookup,
    span: usize,
) {
    let hairpin_size = MODEL.hairpin_size(span - 1);
    let inner_rows = &std::array::from_fn(|size| layout.ring_row(span.wrapping_sub(2 + size)));
    let mut pairs = 0;
    for at in (0..pack.cells(span)).step_by(S::f32s::LEN) {
        let entries = pack.next_entries(simd, span, at, &mut pairs);
        let is_weak = (entries.stacks >> 24).simd_gt(0);
        let mut cells =
            Cells { simd, tables: tables.reborrow(), layout, lookup, span, inner_rows, at, entries, is_weak };
        let closed = cells.add_enclosed(cells.hairpins(pack, hairpin_size));
        let helix = cells.store_closed(closed.where_else(entries.can_pair, Weight::none(simd)));
        multiloop::extend_branches(&mut tables, layout, span, at, helix * &lookup.multiloop_helix);
    }
}

/// One vector of cells on a diagonal.
struct Cells<'a, S: Simd, const WIDE: bool> {
    simd: S,

    tables: Tables<'a, WIDE>,
    layout: Layout,
    lookup: &'a Lookup,
    span: usize,
    /// The ring row of a loop's inner pair, by the loop's size.
    inner_rows: &'a [usize; MAX_LOOP + 1],
    at: usize,
    entries: Entries<S>,
    is_weak: S::mask32s,
}

/// Byte `byte` of each lane, as a signed number.
#[inline(always)]
fn unpack<S: Simd>(packed: S::i32s, byte: u32) -> S::f32s {
    ((packed << (24 - 8 * byte)) >> 24).to_float()
}

#[inline(always)]
fn energy<S: Simd>(packed: S::i32s, byte: u32) -> S::f32s {
    unpack::<S>(packed, byte) * FILE_UNIT as f32
}

impl<S: Simd, const WIDE: bool> Cells<'_, S, WIDE> {
    #[inline(always)]
    fn weight(packed: S::i32s, byte: u32) -> Weight<S, WIDE> {
        Weight::of(energy::<S>(packed, byte))
    }

    #[inline(always)]
    fn if_weak(&self, penalty: &Constant) -> Weight<S, WIDE> {
        Weight::constant(self.simd, penalty)
            .where_else(self.is_weak, Weight::constant(self.simd, &self.lookup.unpaired))
    }

    /// The inner pair of a loop with `size` unpaired bases, `left` of them on its 5′ side.
    #[inline(always)]
    fn inner(&self, table: Recent, size: usize, left: usize) -> Weight<S, WIDE> {
        let row = self.layout.recent(table) + self.inner_rows[size];
        self.tables.load(self.simd, row + self.at + (left + 1) * self.layout.stride)
    }

    /// Both inner pairs that leave `short` of the loop's `size` bases on one side.
    #[inline(always)]
    fn mirrored(&self, table: Recent, size: usize, short: usize) -> Weight<S, WIDE> {
        self.inner(table, size, short) + self.inner(table, size, size - short)
    }

    #[inline(always)]
    fn hairpins(&self, pack: &Pack, size_energy: f64) -> Weight<S, WIDE> {
        let (simd, length) = (self.simd, self.span + 1);
        let closing = match self.span {
            MIN_SPAN => energy::<S>(self.entries.stacks, 3),
            _ => energy::<S>(self.entries.inward, 0),
        };
        let mut total = closing + size_energy.trunc() as f32;
        if matches!(length, 5 | 6 | 8) {
            let word = pack.words(simd, self.at, length);
            for &(special, special_length, energy) in &MODEL.special_hairpins {
                if special_length == length {
                    total = word.simd_eq(special).select(S::f32s::splat(simd, energy as f32), total);
                }
            }
        }
        Weight::of_either(total, total + size_energy.fract() as f32)
    }

    /// Adds the structures in which the pair encloses other pairs.
    #[inline(always)]
    fn add_enclosed(&mut self, mut closed: Weight<S, WIDE>) -> Weight<S, WIDE> {
        let Some(room) = self.span.checked_sub(MIN_SPAN + 2) else { return closed };
        let (lookup, largest) = (self.lookup, room.min(MAX_LOOP));
        let Entries { stacks, small_loops: small, inward, .. } = self.entries;
        closed = closed + Self::weight(stacks, 0) * self.inner(Recent::InBulge, 0, 0);
        if largest >= 1 {
            closed = closed + Self::weight(stacks, 1) * self.inner(Recent::InBulge, 1, 0);
            closed = closed + Self::weight(stacks, 2) * self.inner(Recent::InBulge, 1, 1);
        }
        if largest >= 2 {
            closed = closed + Self::weight(small, 0) * self.inner(Recent::InBulge, 2, 1);
            let bulges = self.lopsided(Recent::InBulge, 0, &lookup.bulge, largest);
            closed = closed + bulges * self.if_weak(&lookup.weak_end);
        }
        if largest >= 3 {
            closed = closed + Self::weight(small, 1) * self.inner(Recent::InBulge, 3, 1);
            closed = closed + Self::weight(small, 2) * self.inner(Recent::InBulge, 3, 2);
        }
        if largest >= 4 {
            closed = closed + Self::weight(small, 3) * self.inner(Recent::InBulge, 4, 2);
            let loops = self.lopsided(Recent::InOneSided, 1, &lookup.one_sided, largest);
            closed = closed + loops * self.if_weak(&lookup.weak_end_one_sided);
        }
        if largest >= 5 {
            closed = closed
                + Self::weight(inward, 2) * self.mirrored(Recent::InTwoByThree, 5, 2) * &lookup.two_by_three;
        }
        if largest >= 6 {
            closed = closed + Self::weight(inward, 1) * self.interior_loops(largest);
        }
        if self.span >= MIN_SPLIT_SPAN + 2 {
            let inside =
                self.tables.load(self.simd, self.layout.split(self.span - 2) + self.at + self.layout.stride);
            closed = closed + Self::weight(inward, 3) * inside * &lookup.multiloop_closing;
        }
        closed
    }

    /// Loops with `short` bases on one side and at least two more on the other.
    #[inline(always)]
    fn lopsided(&self, table: Recent, short: usize, by_size: &[Constant], largest: usize) -> Weight<S, WIDE> {
        let least = 2 * short + 2;
        let mut loops = self.mirrored(table, least, short) * &by_size[least];
        for (size, constant) in (least + 1..).zip(&by_size[least + 1..largest + 1]) {
            loops = loops + self.mirrored(table, size, short) * constant;
        }
        loops
    }

    /// Loops of six bases or more, with at least two on each side.
    ///
    /// The pair `(i + 1, j - 1)` has already summed all but two of each size, with the same asymmetries
    /// (Lyngsø, Zuker and Pedersen 1999), so a size costs three terms.
    #[inline(always)]
    fn interior_loops(&mut self, largest: usize) -> Weight<S, WIDE> {
        let (lookup, table) = (self.lookup, Recent::InInterior);
        let mut loops = self.widen(6, self.inner(table, 6, 3));
        if largest >= 7 {
            loops = loops + self.widen(7, self.mirrored(table, 7, 3) * &lookup.asymmetry[1]);
        }
        for size in 8..largest + 1 {
            loops = loops + self.widen(size, self.tables.load(self.simd, self.centre(size)));
        }
        loops
    }

    /// Adds the two loops with a side of two bases to the `deeper` ones of the same size.
    #[inline(always)]
    fn widen(&mut self, size: usize, deeper: Weight<S, WIDE>) -> Weight<S, WIDE> {
        let all = deeper + self.mirrored(Recent::InInterior, size, 2) * &self.lookup.asymmetry[size - 4];
        self.tables.store(self.centre(size), all);
        all * &self.lookup.interior[size]
    }

    #[inline(always)]
    fn centre(&self, size: usize) -> usize {
        let table = if self.span.is_multiple_of(2) { Recent::EvenCentres } else { Recent::OddCentres };
        self.layout.recent(table) + self.inner_rows[size] + self.at + self.span / 2 * self.layout.stride
    }

    /// Stores the pair as each kind of enclosing loop will see it, and returns it as a helix.
    #[inline(always)]
    fn store_closed(&mut self, closed: Weight<S, WIDE>) -> Weight<S, WIDE> {
        let (lookup, outward) = (self.lookup, self.entries.outward);

        self.store(Recent::InBulge, closed * self.if_weak(&lookup.weak_end));
        self.store(Recent::InOneSided, closed * self.if_weak(&lookup.weak_end_one_sided));
        self.store(Recent::InInterior, closed * Self::weight(outward, 1));
        self.store(Recent::InTwoByThree, closed * Self::weight(outward, 2));
        let end = energy::<S>(outward, 3);
        let helix = closed * Weight::of_either(end, end + unpack::<S>(outward, 0) * SMOOTHING_PARTS.recip());
        self.tables.store(self.layout.whole(Whole::Helix, self.span) + self.at, helix);
        helix
    }

    #[inline(always)]
    fn store(&mut self, table: Recent, weight: Weight<S, WIDE>) {
        self.tables.store(self.layout.recent(table) + self.layout.ring_row(self.span) + self.at, weight);
    }
}

/// The exterior loop: a prefix ends in an unpaired base or in a helix.
///
/// Lanes past the stride hold nothing of use, and the next prefix overwrites them.
#[simd]
fn fill_prefixes<S: Simd, const WIDE: bool>(
    simd: S,
    mut tables: Tables<WIDE>,
    layout: Layout,
    lookup: &Lookup,
    length: usize,
) {
    let mut prefix = Weight::constant(simd, &lookup.unpaired);
    tables.store(layout.prefix(0), prefix);
    for j in 0..length {
        let mut helices = Weight::none(simd);
        for i in 0..(j + 1).saturating_sub(MIN_SPAN) {
            let helix = tables.load(simd, layout.whole(Whole::Helix, j - i) + i * layout.stride);
            helices = helices + tables.load(simd, layout.prefix(i)) * helix;
        }
        prefix = (prefix + helices).normalised();
        tables.store(layout.prefix(j + 1), prefix);
    }
}
