//! One interface to every learner, which keeps its solution warm from one set of parameters to the next.

use super::{Fusion, Learner, Method};
use crate::features::{Context, Extractor, FeatureSet, Matrix, Sample};
use crate::kernel::{Kernel, Points};
use crate::learn::{Nystrom, Solution, Svm, TOLERANCE, fisher_discriminant, learn_kernel_weights};
use crate::runtime::seeded;
use crate::{Job, Result};

/// In units of the margin: far below the noise of any held-out score.
const ROUGH_TOLERANCE: f64 = 0.03;

/// Fitted features, and their values on the rows that the learner sees.
pub(super) struct Features {
    pub extractors: Vec<Extractor>,
    pub matrices: Vec<Matrix>,
    pub labels: Vec<bool>,
}

impl Features {
    pub fn fit(sets: &[FeatureSet], training: &Sample, method: &Method, context: &Context) -> Result<Self> {
        let fitted = sets.iter().map(|set| Extractor::fit_scaled(set, training, context));
        let (extractors, matrices) = fitted.collect::<Result<_>>()?;
        let labels = &training.rows.labels;
        let mut features = Self { extractors, matrices, labels: labels.clone() };
        if matches!(method.learner, Learner::OneClass { .. }) {
            features.keep(&Vec::from_iter((0..labels.len()).filter(|&row| labels[row])));
        }
        Ok(features)
    }

    /// Hides all but `rows` from the learner.
    pub fn keep(&mut self, rows: &[usize]) {
        self.matrices.iter_mut().for_each(|matrix| *matrix = matrix.select(rows));
        self.labels = rows.iter().map(|&row| self.labels[row]).collect();
    }

    pub fn points(&self, method: &Method, gammas: &[f64]) -> Vec<Points<'_>> {
        let points = |((extractor, matrix), &gamma): ((&Extractor, _), &f64)| {
            // An earlier stage's log-odds should add to the rest; a Gaussian would flatten their extremes.
            let kernel =
                if extractor.is_earlier_score() { Kernel::Linear } else { Kernel::new(method.kernel, gamma) };
            Points::new(kernel, matrix, extractor.origin())
        };
        self.extractors.iter().zip(&self.matrices).zip(gammas).map(points).collect()
    }
}

pub(super) struct Trainer<'a> {
    kernels: &'a [Points<'a>],
    labels: &'a [bool],
    method: &'a Method,
    tolerance: f64,
    svm: Option<Svm<'a>>,
    nystrom: Option<Nystrom<'a>>,
}

/// The cost of an error on a negative and on a positive, with a mean of 1 over the rows.
pub(super) fn class_weights(labels: &[bool], method: &Method) -> [f64; 2] {
    let positives = labels.iter().filter(|&&label| label).count() as f64;
    let half = labels.len() as f64 / 2.0;
    method.positive_weight.map_or([half / (2.0 * half - positives), half / positives], |weight| [1.0, weight])
}

impl<'a> Trainer<'a> {
    pub fn new(kernels: &'a [Points<'a>], labels: &'a [bool], method: &'a Method) -> Self {
        Self { kernels, labels, method, tolerance: TOLERANCE, svm: None, nystrom: None }
    }

    /// The same, for solutions that are only compared with one another.
    pub fn rough(self) -> Self {
        Self { tolerance: ROUGH_TOLERANCE, ..self }
    }

    /// Fits `learner`. Where its strength is unset, GMKL keeps the kernel weights that it has.
    pub fn solve(&mut self, learner: Learner, job: &Job) -> Result<Solution> {
        let (kernels, labels, weights) = (self.kernels, self.labels, class_weights(self.labels, self.method));
        match learner {
            Learner::Svm { fusion, cost, strength } => {
                let svm = self.svm.get_or_insert_with(|| Svm::two_class(kernels, labels, weights));
                svm.set_cost(cost.unwrap_or(1.0));
                svm.solve(self.tolerance, job)?;
                let strength = strength.filter(|_| fusion == Fusion::Gmkl && kernels.len() > 1);
                let weights_converged =
                    strength.map_or(Ok(true), |strength| learn_kernel_weights(svm, strength, job))?;
                let solution = svm.solution();
                Ok(Solution { converged: solution.converged && weights_converged, ..solution })
            }
            Learner::Nystrom { landmarks, cost } => {
                let start =
                    || Nystrom::new(kernels, labels, weights, landmarks, &mut seeded(self.method.seed));
                let nystrom = self.nystrom.get_or_insert_with(start);
                nystrom.solve(cost.unwrap_or(1.0), job)?;
                Ok(nystrom.solution())
            }
            Learner::OneClass { nu } => {
                let mut svm = Svm::one_class(kernels, nu.unwrap_or(0.5));
                svm.solve(self.tolerance, job)?;
                Ok(svm.solution())
            }
            Learner::Fisher { cutoff } => fisher_discriminant(kernels[0].matrix(), labels, cutoff, job),
        }
    }
}
