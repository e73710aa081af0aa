//! Zuker's and McCaskill's recurrences in one pass, a diagonal of pairs `(i, i + span)` at a time.
//!
//! The terms of a cell and their order depend on its span alone, never on the pack around it.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::diagonal::{Diagonal, Terms};
use super::energy::{MAX_LOOP, MIN_SPAN};
use super::lookup::{LOOKUP, Lookup, Term};
use super::multiloop::{self, MIN_SPLIT_SPAN};
use super::pack::Pack;
use super::tables::{BAND, Layout, Recent, Tables, Whole};
use super::weight::{Constant, Weight};
use crate::{Job, Result};

/// Fills `tables` for the sequences of `pack`.
#[simd]
pub(super) fn fill<S: Simd, const WIDE: bool>(
    simd: S,
    pack: &Pack,
    diagonals: &mut [Diagonal; BAND],
    tables: &mut Tables<WIDE>,
    layout: Layout,
    job: &Job,
) -> Result<()> {
    let lookup = &*LOOKUP;
    for span in (MIN_SPAN..layout.length).step_by(BAND) {
        job.check()?;
        multiloop::sum_splits(simd, tables.reborrow(), layout, span);
        fill_band(simd, pack, diagonals, tables.reborrow(), layout, lookup, span);
    }
    fill_prefixes(simd, tables.reborrow(), layout, lookup);
    Ok(())
}

/// Each diagonal runs one vector behind the one before it, and so finds most of its terms in the cache.
#[simd]
fn fill_band<S: Simd, const WIDE: bool>(
    simd: S,
    pack: &Pack,
    diagonals: &mut [Diagonal; BAND],
    mut tables: Tables<WIDE>,
    layout: Layout,
    lookup: &Lookup,
    first_span: usize,
) {
    let diagonals = &mut diagonals[..BAND.min(layout.length - first_span)];
    let mut by_size = [Constant::default(); BAND];
    let mut inner_rows = [[0; MAX_LOOP + 1]; BAND];
    for (step, diagonal) in diagonals.iter_mut().enumerate() {
        let span = first_span + step;
        diagonal.look_up(simd, pack, lookup, span, layout.cells(span));
        by_size[step] = lookup.hairpin(span - 1);
        for (row, inner_span) in inner_rows[step].iter_mut().zip((MIN_SPAN..span - 1).rev()) {
            *row = layout.ring_row(inner_span);
        }
    }
    for front in 0..layout.cells(first_span).div_ceil(S::f32s::LEN) + BAND - 1 {
        for (step, diagonal) in diagonals.iter_mut().enumerate().take(front + 1) {
            let (span, at) = (first_span + step, (front - step) * S::f32s::LEN);
            if at >= layout.cells(span) {
                continue;
            }
            let terms = diagonal.next_terms(simd, pack.can_pair(simd, span, at));
            let (is_weak, inner_rows) = (terms.is_weak(), &inner_rows[step]);
            let mut cells = Cells {
                simd,
                tables: tables.reborrow(),
                layout,
                lookup,
                span,
                inner_rows,
                at,
                terms,
                is_weak,
            };
            let closed = cells.add_enclosed(cells.hairpins(pack, &by_size[step]));
            let helix = cells.store_closed(closed.where_else(terms.can_pair, Weight::none(simd)));
            multiloop::extend_branches(&mut tables, layout, span, at, helix * &lookup.multiloop_helix);
        }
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
    terms: Terms<S>,
    is_weak: S::mask32s,
}

impl<S: Simd, const WIDE: bool> Cells<'_, S, WIDE> {
    #[inline(always)]
    fn weight(&self, term: Term) -> Weight<S, WIDE> {
        self.terms.weight(self.lookup, term)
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
    fn hairpins(&self, pack: &Pack, by_size: &Constant) -> Weight<S, WIDE> {
        let (simd, length) = (self.simd, self.span + 1);
        let closing = match self.span {
            MIN_SPAN => self.if_weak(&self.lookup.weak_end),
            _ => self.weight(Term::HairpinMismatch),
        };
        let mut hairpins = closing * by_size;
        if let Some(specials) = self.lookup.special_hairpins.get(length) {
            let words = pack.words(simd, self.at, length);
            for (word, special) in specials {
                hairpins = Weight::constant(simd, special).where_else(words.simd_eq(*word), hairpins);
            }
        }
        hairpins
    }

    /// Adds the structures in which the pair encloses other pairs.
    #[inline(always)]
    fn add_enclosed(&mut self, mut closed: Weight<S, WIDE>) -> Weight<S, WIDE> {
        let Some(room) = self.span.checked_sub(MIN_SPAN + 2) else { return closed };
        let (lookup, largest) = (self.lookup, room.min(MAX_LOOP));

        closed = closed + self.weight(Term::Stack) * self.inner(Recent::InBulge, 0, 0);
        if largest >= 1 {
            closed = closed + self.weight(Term::BulgeRight) * self.inner(Recent::InBulge, 1, 0);
            closed = closed + self.weight(Term::BulgeLeft) * self.inner(Recent::InBulge, 1, 1);
        }
        if largest >= 2 {
            closed = closed + self.weight(Term::OneByOne) * self.inner(Recent::InBulge, 2, 1);
            let bulges = self.lopsided(Recent::InBulge, 0, &lookup.bulge, largest);
            closed = closed + bulges * self.if_weak(&lookup.weak_end);
        }
        if largest >= 3 {
            closed = closed + self.weight(Term::OneByTwo) * self.inner(Recent::InBulge, 3, 1);
            closed = closed + self.weight(Term::TwoByOne) * self.inner(Recent::InBulge, 3, 2);
        }
        if largest >= 4 {
            closed = closed + self.weight(Term::TwoByTwo) * self.inner(Recent::InBulge, 4, 2);
            let loops = self.lopsided(Recent::InOneSided, 1, &lookup.one_sided, largest);
            closed = closed + loops * self.if_weak(&lookup.weak_end_one_sided);
        }
        if largest >= 5 {
            closed = closed
                + self.weight(Term::ClosesTwoByThree)
                    * self.mirrored(Recent::InTwoByThree, 5, 2)
                    * &lookup.two_by_three;
        }
        if largest >= 6 {
            closed = closed + self.weight(Term::ClosesInterior) * self.interior_loops(largest);
        }
        if self.span >= MIN_SPLIT_SPAN + 2 {
            let inside =
                self.tables.load(self.simd, self.layout.split(self.span - 2) + self.at + self.layout.stride);
            closed = closed + self.weight(Term::ClosesMultiloop) * inside * &lookup.multiloop_closing;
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
        let lookup = self.lookup;

        self.store(Recent::InBulge, closed * self.if_weak(&lookup.weak_end));
        self.store(Recent::InOneSided, closed * self.if_weak(&lookup.weak_end_one_sided));
        self.store(Recent::InInterior, closed * self.weight(Term::InInterior));
        self.store(Recent::InTwoByThree, closed * self.weight(Term::InTwoByThree));
        let helix = closed * self.weight(Term::HelixEnd);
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
) {
    let mut prefix = Weight::constant(simd, &lookup.unpaired);
    tables.store(layout.prefix(0), prefix);
    for j in 0..layout.length {
        let mut helices = Weight::none(simd);
        for i in 0..(j + 1).saturating_sub(MIN_SPAN) {
            let helix = tables.load(simd, layout.whole(Whole::Helix, j - i) + i * layout.stride);
            helices = helices + tables.load(simd, layout.prefix(i)) * helix;
        }
        prefix = (prefix + helices).normalised();
        tables.store(layout.prefix(j + 1), prefix);
    }
}
