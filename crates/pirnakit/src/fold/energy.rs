//! The energy of one loop, in 0.01 kcal/mol, as RNAfold computes it by default.

use std::sync::LazyLock;

use super::parameters::{Grid, special_hairpins};
use crate::sequence::{AMBIGUOUS, base_code};

/// The gas constant times 37 °C, in 0.01 kcal/mol.
pub(super) const RT: f64 = 310.15 * 0.198717;
/// The least `j - i` of a pair: a hairpin holds three bases.
pub(super) const MIN_SPAN: usize = 4;
/// The most unpaired bases in a bulge or interior loop.
pub(super) const MAX_LOOP: usize = 30;

/// Paid by a helix that ends in A-U or G-U.
pub(super) const WEAK_END: i32 = 50;
/// Paid in its place beside a loop of one base against three or more.
pub(super) const WEAK_END_ONE_SIDED: i32 = 70;
pub(super) const MULTILOOP: i32 = 930;
pub(super) const MULTILOOP_HELIX: i32 = -90;

/// The base code of a position beyond either end of the sequence.
pub(super) const ABSENT: u8 = AMBIGUOUS + 1;

/// The base codes of the pair kinds, in the order of the parameter file.
pub(super) const PAIRS: [(u8, u8); 6] = [(0, 3), (1, 2), (2, 1), (2, 3), (3, 0), (3, 2)];

pub(super) static MODEL: LazyLock<Model> = LazyLock::new(Model::read);

/// One of the six base pairs, read from its first base to its second.
#[derive(Clone, Copy)]
pub(super) struct Pair(usize);

impl Pair {
    #[inline(always)]
    pub fn of(first: u8, second: u8) -> Option<Self> {
        const KINDS: [u8; 64] = {
            let (mut kinds, mut kind) = ([u8::MAX; 64], 0);
            while kind < PAIRS.len() {
                kinds[(PAIRS[kind].0 * 8 + PAIRS[kind].1) as usize] = kind as u8;
                kind += 1;
            }
            kinds
        };
        let kind = KINDS[usize::from(first * 8 + second) % 64];
        (kind != u8::MAX).then_some(Self(kind.into()))
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self([4, 2, 1, 5, 0, 3][self.0])
    }

    #[inline(always)]
    pub fn if_weak(self, penalty: i32) -> i32 {
        if matches!(self.0, 1 | 2) { 0 } else { penalty }
    }
}

/// One end of a loop: a pair, and the bases that follow its first base and precede its second.
#[derive(Clone, Copy)]
pub(super) struct LoopEnd {
    pub pair: Pair,
    pub bases: [u8; 2],
}

impl LoopEnd {
    /// The pair `first`-`second` of `codes`: `(i, j)` faces the loop it closes, `(j, i)` the loop around it.
    #[inline(always)]
    pub fn at(codes: &[u8], first: usize, second: usize) -> Option<Self> {
        let code = |position: usize| codes.get(position).copied().unwrap_or(ABSENT);
        let pair = Pair::of(codes[first], codes[second])?;
        Some(Self { pair, bases: [code(first + 1), code(second.wrapping_sub(1))] })
    }
}

/// The Turner 2004 model.
pub(super) struct Model {
    hairpin_size: Grid,
    bulge_size: Grid,
    interior_size: Grid,
    /// The [`word`], length and energy of each hairpin that has an energy of its own.
    pub special_hairpins: Vec<(i32, usize, i32)>,
    stack: Grid,
    hairpin_mismatch: Grid,
    interior_mismatch: Grid,
    two_by_three_mismatch: Grid,
    helix_end_mismatch: Grid,
    dangle_before: Grid,
    dangle_after: Grid,
    one_by_one: Grid,
    one_by_two: Grid,
    two_by_two: Grid,
}

/// Up to ten base codes as octal digits, the first base lowest.
fn word(codes: impl DoubleEndedIterator<Item = u8>) -> i32 {
    codes.rev().fold(0, |word, code| word * 8 + i32::from(code))
}

impl Model {
    fn read() -> Self {
        let special =
            |(letters, energy): (String, _)| (word(letters.bytes().map(base_code)), letters.len(), energy);
        Self {
            hairpin_size: Grid::read("hairpin size", 0),
            bulge_size: Grid::read("bulge size", 0),
            interior_size: Grid::read("interior size", 0),
            special_hairpins: special_hairpins().into_iter().map(special).collect(),
            stack: Grid::read("stack", 0),
            hairpin_mismatch: Grid::read("hairpin mismatch", 2),
            interior_mismatch: Grid::read("interior mismatch", 2),
            two_by_three_mismatch: Grid::read("2x3 mismatch", 2),
            helix_end_mismatch: Grid::read("helix end mismatch", 2),
            dangle_before: Grid::read("dangle before", 1),
            dangle_after: Grid::read("dangle after", 1),
            one_by_one: Grid::read("1x1", 2),
            one_by_two: Grid::read("1x2", 3),
            two_by_two: Grid::read("2x2", 4),
        }
    }

    /// The hairpin whose bases, closing pair included, are `codes`. The MFE drops the fraction.
    #[inline]
    pub fn hairpin(&self, end: LoopEnd, codes: &[u8]) -> f64 {
        let size = codes.len() - 2;
        if matches!(size, 3 | 4 | 6) {
            let key = (word(codes.iter().copied()), codes.len());
            if let Some(special) = self.special_hairpins.iter().find(|special| (special.0, special.1) == key)
            {
                return special.2.into();
            }
        }
        let closing = if size == 3 { end.pair.if_weak(WEAK_END) } else { self.hairpin_mismatch(end) };
        self.hairpin_size(size) + f64::from(closing)
    }

    /// Past the measured sizes, the Jacobson-Stockmayer extrapolation.
    #[inline]
    pub fn hairpin_size(&self, size: usize) -> f64 {
        let measured = f64::from(self.hairpin_size.get(size.min(MAX_LOOP) - 3, []));
        if size <= MAX_LOOP { measured } else { measured + 107.856 * (size as f64 / MAX_LOOP as f64).ln() }
    }

    /// The stack, bulge or interior loop with `left` unpaired bases on its 5′ side and `right` on its 3′ side.
    #[inline(always)]
    pub fn interior(&self, outer: LoopEnd, inner: LoopEnd, left: usize, right: usize) -> i32 {
        let ([w, x], [z, y]) = (outer.bases, inner.bases);
        let pairs = outer.pair.0 * PAIRS.len() + inner.pair.0;
        let weak_ends = |penalty| outer.pair.if_weak(penalty) + inner.pair.if_weak(penalty);
        let shape = || self.interior_size(left + right) + asymmetry(left.abs_diff(right));
        match (left, right) {
            (0, 0) => self.stack.get(pairs, []),
            (0, 1) | (1, 0) => self.bulge_size(1) + self.stack.get(pairs, []),
            (0, size) | (size, 0) => self.bulge_size(size) + weak_ends(WEAK_END),
            (1, 1) => self.one_by_one.get(pairs, [w, x]),
            (1, 2) => self.one_by_two.get(pairs, [w, z, x]),
            (2, 1) => self.one_by_two.get(inner.pair.0 * PAIRS.len() + outer.pair.0, [z, w, y]),
            (2, 2) => self.two_by_two.get(pairs, [w, y, z, x]),
            (1, _) | (_, 1) => shape() + weak_ends(WEAK_END_ONE_SIDED),
            (2, 3) | (3, 2) => {
                shape() + self.two_by_three_mismatch(outer) + self.two_by_three_mismatch(inner)
            }
            _ => shape() + self.interior_mismatch(outer) + self.interior_mismatch(inner),
        }
    }

    /// What a helix pays to end in the exterior loop or a multiloop. Its neighbours dangle even if paired.
    #[inline(always)]
    pub fn helix_end(&self, end: LoopEnd) -> i32 {
        self.dangles(end).unwrap_or(0) + end.pair.if_weak(WEAK_END)
    }

    /// Whether the partition function adds [`smoothed_zero_dangle`] to [`helix_end`](Self::helix_end).
    pub fn is_smoothed(&self, end: LoopEnd) -> bool {
        self.dangles(end) == Some(0)
    }

    #[inline(always)]
    fn dangles(&self, end: LoopEnd) -> Option<i32> {
        let helix = end.pair.reversed().0;
        match end.bases {
            [ABSENT, ABSENT] => None,
            [ABSENT, before] => Some(self.dangle_before.get(helix, [before])),
            [after, ABSENT] => Some(self.dangle_after.get(helix, [after])),
            [after, before] => Some(self.helix_end_mismatch.get(helix, [before, after])),
        }
    }

    pub fn bulge_size(&self, size: usize) -> i32 {
        self.bulge_size.get(size - 1, [])
    }

    pub fn interior_size(&self, size: usize) -> i32 {
        self.interior_size.get(size - 4, [])
    }

    pub fn hairpin_mismatch(&self, end: LoopEnd) -> i32 {
        self.hairpin_mismatch.get(end.pair.0, end.bases)
    }

    pub fn interior_mismatch(&self, end: LoopEnd) -> i32 {
        self.interior_mismatch.get(end.pair.0, end.bases)
    }

    pub fn two_by_three_mismatch(&self, end: LoopEnd) -> i32 {
        self.two_by_three_mismatch.get(end.pair.0, end.bases)
    }
}

/// RNAfold's partition function smooths dangles above -0.087 kcal/mol. In Turner 2004 all of those are 0.
pub(super) fn smoothed_zero_dangle() -> f64 {
    let knee = 3_f64.sqrt() / 2.0;
    -10.0 / (3.0 * knee) * (1.0 + (std::f64::consts::FRAC_PI_6 - knee).sin()).powi(2)
}

/// Ninio's penalty for an interior loop whose sides differ by `difference` bases.
pub(super) fn asymmetry(difference: usize) -> i32 {
    (60 * difference as i32).min(300)
}
