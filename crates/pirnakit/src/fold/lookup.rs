//! The energy model laid out for vector code: four energies to a word, and constants by loop size.

use std::array::from_fn;
use std::sync::LazyLock;

use super::boltzmann::Factors;
use super::energy::{
    ABSENT, LoopEnd, MAX_LOOP, MODEL, MULTILOOP, MULTILOOP_HELIX, PAIRS, Pair, RT, WEAK_END,
    WEAK_END_ONE_SIDED, asymmetry, smoothed_zero_dangle,
};
use super::pack::WORD_BASES;
use super::parameters::FILE_UNIT;
use super::weight::Constant;

pub(super) static LOOKUP: LazyLock<Lookup> = LazyLock::new(Lookup::build);

/// The energies of a pair in its context, in the order of their bytes in the tables.
#[derive(Clone, Copy)]
pub(super) enum Term {
    OneByOne,
    OneByTwo,
    TwoByOne,
    TwoByTwo,
    Stack,
    BulgeRight,
    BulgeLeft,
    WeakEnd,
    HairpinMismatch,
    ClosesInterior,
    ClosesTwoByThree,
    ClosesMultiloop,
    /// Not an energy: whether the helix ends in a dangle that the partition function smooths.
    IsSmoothed,
    InInterior,
    InTwoByThree,
    HelixEnd,
}

/// Each table is indexed by a pair's two bases, then its bases on one side, then those on the other.
///
/// Their sizes are powers of two so that a mask can stand in for a bounds check.
pub(super) struct Lookup {
    /// By three bases inside each end, in base 5: the first four terms.
    pub small_loops: Box<[i32; 1 << 18]>,
    /// By two bases inside each end, in base 5: the next eight.
    pub inward: Box<[[i32; 2]; 1 << 14]>,
    /// By one base outside each end, in base 8: the last four.
    pub outward: Box<[i32; 1 << 10]>,
    /// By their length, closing pair included: the words and energies of the special hairpins.
    pub special_hairpins: [Vec<(i32, Constant)>; WORD_BASES + 1],
    pub factors: Factors,
    /// The Boltzmann factor of a smoothed dangle.
    pub smoothing: f32,
    hairpin: BySize,
    pub bulge: BySize,
    /// Loops of one base against the rest.
    pub one_sided: BySize,
    pub interior: BySize,
    /// By the difference between a loop's sides.
    pub asymmetry: BySize,
    pub two_by_three: Constant,
    pub weak_end: Constant,
    pub weak_end_one_sided: Constant,
    pub multiloop_closing: Constant,
    pub multiloop_helix: Constant,
    pub unpaired: Constant,
}

type BySize = [Constant; MAX_LOOP + 1];

impl Lookup {
    /// What a hairpin pays for its size.
    #[inline]
    pub fn hairpin(&self, size: usize) -> Constant {
        self.hairpin.get(size).copied().unwrap_or_else(|| Constant::new(MODEL.hairpin_size(size)))
    }

    fn build() -> Self {
        let model = &*MODEL;
        let by_size = |least: usize, energy: &dyn Fn(usize) -> i32| {
            from_fn(|size| Constant::new(energy(size.max(least))))
        };
        Self {
            small_loops: table(125, small_loops),
            inward: table(25, inward),
            outward: table(8, outward),
            special_hairpins: from_fn(|length| {
                let specials = model.special_hairpins.iter().filter(|special| special.1 == length);
                specials.map(|&(word, _, energy)| (word, Constant::new(energy))).collect()
            }),
            factors: Factors::new(),
            smoothing: (-smoothed_zero_dangle() / RT).exp() as f32,
            hairpin: from_fn(|size| Constant::new(model.hairpin_size(size.max(3)))),
            bulge: by_size(1, &|size| model.bulge_size(size)),
            one_sided: by_size(4, &|size| model.interior_size(size) + asymmetry(size - 2)),
            interior: by_size(4, &|size| model.interior_size(size)),
            asymmetry: by_size(0, &asymmetry),
            two_by_three: Constant::new(model.interior_size(5) + asymmetry(1)),
            weak_end: Constant::new(WEAK_END),
            weak_end_one_sided: Constant::new(WEAK_END_ONE_SIDED),
            multiloop_closing: Constant::new(MULTILOOP + MULTILOOP_HELIX),
            multiloop_helix: Constant::new(MULTILOOP_HELIX),
            unpaired: Constant::new(0),
        }
    }
}

/// Fills in the six pairs, with `contexts` choices of bases on each side.
fn table<T: Copy + Default, const SIZE: usize>(
    contexts: u8,
    entry: impl Fn(Pair, u8, u8) -> T,
) -> Box<[T; SIZE]> {
    let mut table = vec![T::default(); SIZE];
    for (first, second) in PAIRS {
        let pair = Pair::of(first, second).expect("these are the pairs");
        let mut rows =
            table.chunks_mut(contexts.into()).skip(usize::from(first * 4 + second) * usize::from(contexts));
        for (left, row) in (0..contexts).zip(&mut rows) {
            (0..contexts).zip(row).for_each(|(right, slot)| *slot = entry(pair, left, right));
        }
    }
    table.try_into().ok().expect("the size is right")
}

fn small_loops(pair: Pair, left: u8, right: u8) -> i32 {
    let (left, right) = ([left / 25, left / 5 % 5, left % 5], [right / 25, right / 5 % 5, right % 5]);
    let energy = |a, b| interior(pair, &left, &right, a, b);
    pack([energy(1, 1), energy(1, 2), energy(2, 1), energy(2, 2)])
}

fn inward(pair: Pair, left: u8, right: u8) -> [i32; 2] {
    let (left, right) = ([left / 5, left % 5], [right / 5, right % 5]);
    let energy = |a, b| interior(pair, &left, &right, a, b);
    let (model, end) = (&*MODEL, LoopEnd { pair, bases: [left[0], right[0]] });
    [
        pack([energy(0, 0), energy(0, 1), energy(1, 0), pair.if_weak(WEAK_END)]),
        pack([
            model.hairpin_mismatch(end),
            model.interior_mismatch(end),
            model.two_by_three_mismatch(end),
            model.helix_end(end),
        ]),
    ]
}

fn outward(pair: Pair, before: u8, after: u8) -> i32 {
    let (model, end) = (&*MODEL, LoopEnd { pair: pair.reversed(), bases: [after, before] });
    match before.max(after) {
        ..ABSENT => {
            pack([0, model.interior_mismatch(end), model.two_by_three_mismatch(end), model.helix_end(end)])
        }
        ABSENT => pack([i32::from(model.is_smoothed(end)) * FILE_UNIT, 0, 0, model.helix_end(end)]),
        _ => 0,
    }
}

/// The loop of `a` against `b` bases, where `left` and `right` run inward from `pair`,
/// less the weak end that `Recent::InBulge` holds; 0 if nothing closes it.
#[inline(always)]
fn interior(pair: Pair, left: &[u8], right: &[u8], a: usize, b: usize) -> i32 {
    Pair::of(right[b], left[a]).map_or(0, |inner| {
        let inner = LoopEnd { pair: inner, bases: [right[b.saturating_sub(1)], left[a.saturating_sub(1)]] };
        MODEL.interior(LoopEnd { pair, bases: [left[0], right[0]] }, inner, a, b)
            - inner.pair.if_weak(WEAK_END)
    })
}

#[inline(always)]
fn pack(energies: [i32; 4]) -> i32 {
    i32::from_le_bytes(energies.map(|energy| (energy / FILE_UNIT) as u8))
}
