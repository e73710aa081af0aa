//! SMO on the variables that shrinking left, with second-order selection (Fan, Chen and Lin 2005).
//!
//! The scans use 16 logical lanes on every instruction set, so that ties break the same way.

use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;

use super::row_cache::RowCache;
use crate::kernel::{LANES, Lanes, Points};
use crate::runtime::simd::level;

const WIDTH: usize = 16;
/// Stands in for the curvature of a pair of equal points, or of a kernel that is not positive definite.
const LEAST_CURVATURE: f32 = 1e-7;

pub(super) struct Variable {
    pub value: f64,
    pub bounds: (f64, f64),
    pub gradient: f64,
    pub diagonal: f64,
}

impl Variable {
    /// 0 if the variable can rise, else −∞: added to a gradient, it takes it out of a maximum.
    fn rise_barrier(&self) -> f32 {
        if self.value < self.bounds.1 { 0.0 } else { f32::NEG_INFINITY }
    }

    fn fall_barrier(&self) -> f32 {
        if self.value > self.bounds.0 { 0.0 } else { f32::INFINITY }
    }
}

pub(super) struct ActiveSet {
    variables: Vec<Variable>,
    gradient: Vec<Lanes>,
    diagonal: Vec<Lanes>,
    rise_barrier: Vec<Lanes>,
    fall_barrier: Vec<Lanes>,
}

/// The greatest value seen in each lane, and the vector in which it was seen.
#[derive(Clone, Copy)]
struct Best<S: Simd> {
    values: f32x16<S>,
    vectors: u32x16<S>,
}

/// One running maximum for each vector of a tile, so that they do not wait for one another.
struct Maximum<S: Simd>([Best<S>; LANES / WIDTH]);

impl<S: Simd> Maximum<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self(
            [Best { values: f32x16::splat(simd, f32::NEG_INFINITY), vectors: u32x16::splat(simd, 0) };
                LANES / WIDTH],
        )
    }

    #[inline(always)]
    fn see(&mut self, simd: S, tile: usize, part: usize, values: f32x16<S>) {
        let best = &mut self.0[part];
        let is_better = values.simd_gt(best.values);
        best.vectors =
            is_better.select(u32x16::splat(simd, (tile * LANES + part * WIDTH) as u32), best.vectors);
        best.values = is_better.select(values, best.values);
    }

    /// The variable with the greatest value, and that value.
    #[inline(always)]
    fn winner(&self) -> (usize, f32) {
        let mut best = self.0[0];
        for other in &self.0[1..] {
            let is_better = other.values.simd_gt(best.values);
            best = Best {
                values: is_better.select(other.values, best.values),
                vectors: is_better.select(other.vectors, best.vectors),
            };
        }
        let greatest = best.values.reduce_max();
        let lane = best.values.simd_eq(greatest).to_bitmask().trailing_zeros() as usize % WIDTH;
        (best.vectors[lane] as usize + lane, greatest)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes, part: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &lanes.0[part * WIDTH..][..WIDTH])
}

impl ActiveSet {
    pub fn new(variables: Vec<Variable>) -> Self {
        Self {
            gradient: Lanes::pack(variables.iter().map(|variable| variable.gradient as f32), 0.0),
            diagonal: Lanes::pack(variables.iter().map(|variable| variable.diagonal as f32), 0.0),
            rise_barrier: Lanes::pack(variables.iter().map(Variable::rise_barrier), f32::NEG_INFINITY),
            fall_barrier: Lanes::pack(variables.iter().map(Variable::fall_barrier), f32::INFINITY),
            variables,
        }
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.variables.iter().map(|variable| variable.value)
    }

    /// Steps until no pair violates optimality by more than `tolerance`. Returns the steps taken.
    pub fn optimise(
        &mut self,
        cache: &mut RowCache,
        kernels: &[Points],
        tolerance: f64,
        max_steps: usize,
    ) -> usize {
        dispatch!(level(), simd => optimise(simd, self, cache, kernels, tolerance as f32, max_steps))
    }

    /// Subtracts `step`·(first − second) from the gradient. Returns the variable that should rise,
    /// its gradient, and the lowest gradient of one that can fall.
    #[inline(always)]
    fn update_gradient<S: Simd>(
        &mut self,
        simd: S,
        step: f32,
        first: &[Lanes],
        second: &[Lanes],
    ) -> (usize, f32, f32) {
        let (mut highest, mut lowest) =
            (Maximum::new(simd), [f32x16::splat(simd, f32::INFINITY); LANES / WIDTH]);
        let barriers = self.rise_barrier.iter().zip(&self.fall_barrier);
        for (tile, ((gradients, (rise, fall)), (first, second))) in
            self.gradient.iter_mut().zip(barriers).zip(first.iter().zip(second)).enumerate()
        {
            for (part, lowest) in lowest.iter_mut().enumerate() {
                let difference = load(simd, second, part) - load(simd, first, part);
                let gradient = difference.mul_add_precise(step, load(simd, gradients, part));
                gradient.store_slice(&mut gradients.0[part * WIDTH..][..WIDTH]);
                highest.see(simd, tile, part, gradient + load(simd, rise, part));
                *lowest = lowest.min(gradient + load(simd, fall, part));
            }
        }
        let (rising, gradient) = highest.winner();
        (rising, gradient, lowest[0].min(lowest[1]).min(lowest[2].min(lowest[3])).reduce_min())
    }

    /// The variable whose fall gains most beside the rise of `rising`: gap² / curvature.
    #[inline(always)]
    fn best_partner<S: Simd>(&self, simd: S, rising: usize, row: &[Lanes]) -> usize {
        let (own_gradient, own_diagonal) =
            (Lanes::at(&self.gradient, rising), Lanes::at(&self.diagonal, rising));
        let mut best = Maximum::new(simd);
        for (tile, ((gradients, fall), (diagonal, row))) in
            self.gradient.iter().zip(&self.fall_barrier).zip(self.diagonal.iter().zip(row)).enumerate()
        {
            for part in 0..LANES / WIDTH {
                let gap = (-(load(simd, gradients, part) + load(simd, fall, part)) + own_gradient).max(0.0);
                let curvature =
                    load(simd, row, part).mul_add_precise(-2.0, load(simd, diagonal, part) + own_diagonal);
                best.see(simd, tile, part, gap * gap / curvature.max(LEAST_CURVATURE));
            }
        }
        best.winner().0
    }

    /// Moves the pair to its optimum within the box, and returns how far.
    #[inline(always)]
    fn move_pair(&mut self, rising: usize, falling: usize, kernel: f32) -> f32 {
        let (up, down) = (&self.variables[rising], &self.variables[falling]);
        let curvature = (up.diagonal + down.diagonal - 2.0 * f64::from(kernel)).max(LEAST_CURVATURE.into());
        let gap = f64::from(Lanes::at(&self.gradient, rising) - Lanes::at(&self.gradient, falling));
        let (room_up, room_down) = (up.bounds.1 - up.value, down.value - down.bounds.0);
        let step = (gap / curvature).min(room_up).min(room_down);
        // A variable that reaches its bound must equal it exactly, or it would count as free.
        let reaches = |room: f64| step >= room * (1.0 - 1e-12);
        let risen = if reaches(room_up) { up.bounds.1 } else { up.value + step };
        let fallen = if reaches(room_down) { down.bounds.0 } else { down.value - step };
        for (at, value) in [(rising, risen), (falling, fallen)] {
            self.variables[at].value = value;
            self.rise_barrier[at / LANES].0[at % LANES] = self.variables[at].rise_barrier();
            self.fall_barrier[at / LANES].0[at % LANES] = self.variables[at].fall_barrier();
        }
        step as f32
    }
}

#[simd]
fn optimise<S: Simd>(
    simd: S,
    set: &mut ActiveSet,
    cache: &mut RowCache,
    kernels: &[Points],
    tolerance: f32,
    max_steps: usize,
) -> usize {
    let no_change = vec![Lanes::ZERO; set.gradient.len()];
    let (mut rising, mut highest, mut lowest) = set.update_gradient(simd, 0.0, &no_change, &no_change);
    let mut steps = 0;
    while highest - lowest > tolerance && steps < max_steps {
        cache.load(kernels, rising, rising);
        let falling = set.best_partner(simd, rising, cache.row(rising));
        cache.load(kernels, falling, rising);
        let step = set.move_pair(rising, falling, Lanes::at(cache.row(rising), falling));
        (rising, highest, lowest) = set.update_gradient(simd, step, cache.row(rising), cache.row(falling));
        steps += 1;
    }
    steps
}
