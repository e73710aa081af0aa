//! The SVM dual, solved by SMO with shrinking.
//!
//! With a = y∘α, every form is: maximise tᵀa − ½aᵀKa, with each aᵢ in a box and Σa fixed. The
//! targets t are the labels, or 0 for one class. A round sets aside the variables that rest at a
//! bound, runs SMO on the rest, then updates every row's gradient in one threaded kernel product.
//! Each kernel's K·a is kept, so a new C or new kernel weights start warm at no cost.

use std::hint::select_unpredictable;

use super::Solution;
use super::active_set::{ActiveSet, Variable};
use super::row_cache::RowCache;
use crate::kernel::Points;
use crate::{Job, Result};

/// The largest violation of optimality at the end, as in LIBSVM.
pub(crate) const TOLERANCE: f64 = 1e-3;

/// How many variables at a bound a round takes from each side, most violating first.
const BOUNDED_PER_SIDE: usize = 384;
/// Past this many free variables, a round takes the most violating.
const MAX_FREE: usize = 8192;
/// While the whole is far from optimal, a round need only shrink its violation to this share.
const ROUND_PROGRESS: f64 = 0.1;

/// An SVM's problem and its current solution.
pub(crate) struct Svm<'a> {
    kernels: &'a [Points<'a>],
    kernel_weights: Vec<f64>,
    targets: Vec<f64>,
    bounds: Vec<(f64, f64)>,
    cost: f64,
    a: Vec<f64>,
    /// K·a for each kernel.
    products: Vec<Vec<f64>>,
    /// What the last solve was asked for, and whether it got there.
    tolerance: f64,
    converged: bool,
    /// Kept between solves for its memory, which costs more to map than to fill.
    cache: RowCache,
}

impl<'a> Svm<'a> {
    /// C-SVM on the mean of `kernels`, with C = 1. `class_weights` scale C for negatives and positives.
    pub fn two_class(kernels: &'a [Points<'a>], labels: &[bool], class_weights: [f64; 2]) -> Self {
        let targets = labels.iter().map(|&label| if label { 1.0 } else { -1.0 }).collect();
        let bounds = labels
            .iter()
            .map(|&label| if label { (0.0, class_weights[1]) } else { (-class_weights[0], 0.0) });
        Self::at_zero(kernels, targets, bounds.collect())
    }

    /// The one-class ν-SVM (Schölkopf et al. 2001), scaled as in LIBSVM: 0 ≤ α ≤ 1 and Σα = νl.
    pub fn one_class(kernels: &'a [Points<'a>], nu: f64) -> Self {
        let count = kernels[0].matrix().height();
        let mut svm = Self::at_zero(kernels, vec![0.0; count], vec![(0.0, 1.0); count]);
        let start = (0..count).map(|row| (row, (nu * count as f64 - row as f64).min(1.0)));
        svm.move_to(&start.take_while(|&(_, alpha)| alpha > 0.0).collect::<Vec<_>>());
        svm
    }

    fn at_zero(kernels: &'a [Points<'a>], targets: Vec<f64>, bounds: Vec<(f64, f64)>) -> Self {
        let (a, kernel_weights) = (vec![0.0; targets.len()], vec![1.0 / kernels.len() as f64; kernels.len()]);
        let products = vec![a.clone(); kernels.len()];
        Self {
            kernels,
            kernel_weights,
            targets,
            bounds,
            cost: 1.0,
            a,
            products,
            tolerance: TOLERANCE,
            converged: false,
            cache: RowCache::default(),
        }
    }

    /// Changes C, and scales the solution with it, which keeps it feasible.
    pub fn set_cost(&mut self, cost: f64) {
        let factor = cost / std::mem::replace(&mut self.cost, cost);
        self.bounds
            .iter_mut()
            .for_each(|(lower, upper)| (*lower, *upper) = (*lower * factor, *upper * factor));
        self.a.iter_mut().chain(self.products.iter_mut().flatten()).for_each(|value| *value *= factor);
    }

    pub fn tolerance(&self) -> f64 {
        self.tolerance
    }

    pub fn kernel_weights(&self) -> &[f64] {
        &self.kernel_weights
    }

    pub fn set_kernel_weights(&mut self, weights: &[f64]) {
        self.kernel_weights.copy_from_slice(weights);
    }

    /// Continues from the current solution until no pair violates optimality by more than `tolerance`.
    pub fn solve(&mut self, tolerance: f64, job: &Job) -> Result<()> {
        // A problem that takes more steps than this is hopelessly ill-conditioned.
        let mut steps_left = (400 * self.a.len()).max(2_000_000);
        self.tolerance = tolerance;
        loop {
            job.check()?;
            let gradient = self.gradient();
            let (highest, lowest) = self.extremes(&gradient);
            self.converged = highest - lowest <= tolerance;
            if self.converged || steps_left == 0 {
                return Ok(());
            }
            let rows = self.active_rows(&gradient);
            self.cache.reset(self.kernels, &self.kernel_weights, &rows);
            // Centring the gradient keeps f32 precise where it matters.
            let centre = highest.midpoint(lowest);
            let variable = |&row: &usize| Variable {
                value: self.a[row],
                bounds: self.bounds[row],
                gradient: gradient[row] - centre,
                diagonal: self.diagonal(row),
            };
            let mut active = ActiveSet::new(rows.iter().map(variable).collect());
            let round_tolerance = (ROUND_PROGRESS * (highest - lowest)).max(0.9 * tolerance);
            let steps = active.optimise(
                &mut self.cache,
                self.kernels,
                round_tolerance,
                steps_left.min(100 * rows.len()),
            );
            steps_left = if steps == 0 { 0 } else { steps_left - steps };
            let moved = rows.into_iter().zip(active.values()).filter(|&(row, value)| value != self.a[row]);
            self.move_to(&moved.collect::<Vec<_>>());
        }
    }

    /// aᵀK_k·a for each kernel.
    pub fn quadratic_terms(&self) -> Vec<f64> {
        self.products.iter().map(|product| dot(&self.a, product)).collect()
    }

    /// The dual objective, tᵀa − ½aᵀKa.
    pub fn objective(&self) -> f64 {
        dot(&self.targets, &self.a) - 0.5 * dot(&self.kernel_weights, &self.quadratic_terms())
    }

    pub fn solution(&self) -> Solution {
        let support = || self.a.iter().copied().enumerate().filter(|&(_, a)| a != 0.0);
        let expand =
            |(points, weight): (&Points, &f64)| points.expansion(support().map(|(row, a)| (row, weight * a)));
        Solution {
            expansions: self.kernels.iter().zip(&self.kernel_weights).map(expand).collect(),
            bias: self.bias(),
            kernel_weights: self.kernel_weights.clone(),
            objective: Some(self.objective()),
            basis_size: support().count(),
            converged: self.converged,
        }
    }

    /// The mean gradient of the free variables, or without any the middle of the range allowed.
    fn bias(&self) -> f64 {
        let gradient = self.gradient();
        let free: Vec<f64> = (0..self.a.len())
            .filter(|&row| self.can_rise(row) && self.can_fall(row))
            .map(|row| gradient[row])
            .collect();
        match self.extremes(&gradient) {
            _ if !free.is_empty() => free.iter().sum::<f64>() / free.len() as f64,
            (f64::NEG_INFINITY, edge) | (edge, f64::INFINITY) => edge,
            (highest, lowest) => highest.midpoint(lowest),
        }
    }

    fn gradient(&self) -> Vec<f64> {
        let mut gradient = self.targets.clone();
        for (product, weight) in self.products.iter().zip(&self.kernel_weights) {
            gradient.iter_mut().zip(product).for_each(|(gradient, product)| *gradient -= weight * product);
        }
        gradient
    }

    fn diagonal(&self, row: usize) -> f64 {
        let kernels = self.kernels.iter().zip(&self.kernel_weights);
        kernels.map(|(points, weight)| weight * points.kernel().diagonal(points.matrix().row(row))).sum()
    }

    fn can_rise(&self, row: usize) -> bool {
        self.a[row] < self.bounds[row].1
    }

    fn can_fall(&self, row: usize) -> bool {
        self.a[row] > self.bounds[row].0
    }

    /// The highest gradient of a variable that can rise, and the lowest of one that can fall.
    fn extremes(&self, gradient: &[f64]) -> (f64, f64) {
        (0..gradient.len()).fold((f64::NEG_INFINITY, f64::INFINITY), |(highest, lowest), row| {
            let rising = select_unpredictable(self.can_rise(row), gradient[row], f64::NEG_INFINITY);
            let falling = select_unpredictable(self.can_fall(row), gradient[row], f64::INFINITY);
            (if rising > highest { rising } else { highest }, if falling < lowest { falling } else { lowest })
        })
    }

    /// Shrinking: the free variables, and those at a bound that most want to leave it.
    fn active_rows(&self, gradient: &[f64]) -> Vec<usize> {
        let mut kinds = [(); 3].map(|()| Vec::with_capacity(gradient.len()));
        for (row, &gradient) in gradient.iter().enumerate() {
            // Rows often come sorted by locus; ties must not favour one end of the genome.
            let scrambled = (row as u32).wrapping_mul(0x9E37_79B1);
            let (can_rise, can_fall) = (self.can_rise(row), self.can_fall(row));
            let key = select_unpredictable(can_rise & !can_fall, -gradient, gradient);
            kinds[usize::from(can_rise) + usize::from(can_rise & can_fall)].push((key, scrambled, row));
        }
        let [mut falling, mut rising, mut free] = kinds;
        let order = |a: &(f64, u32, usize), b: &(f64, u32, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        for side in [&mut rising, &mut falling] {
            if side.len() > BOUNDED_PER_SIDE {
                side.select_nth_unstable_by(BOUNDED_PER_SIDE, order);
                side.truncate(BOUNDED_PER_SIDE);
            }
            side.sort_unstable_by(order);
        }
        if free.len() > MAX_FREE {
            free.sort_unstable_by(order);
            free.drain(MAX_FREE / 2..free.len() - MAX_FREE / 2);
        }
        [free, rising, falling].into_iter().flatten().map(|(.., row)| row).collect()
    }

    /// Gives the listed rows their new values, and brings each K·a up to date.
    fn move_to(&mut self, values: &[(usize, f64)]) {
        for (points, product) in self.kernels.iter().zip(&mut self.products) {
            points.add_values(
                &points.expansion(values.iter().map(|&(row, value)| (row, value - self.a[row]))),
                product,
            );
        }
        values.iter().for_each(|&(row, value)| self.a[row] = value);
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
