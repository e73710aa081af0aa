//! One interface to every learner, which keeps its solution warm from one set of parameters to the next.

use rayon::prelude::*;

use super::{Fusion, Learner, Method};
use crate::features::{Context, Extractor, FeatureSet, Matrix, Role, Sample};
use crate::kernel::{Kernel, Points};
use crate::learn::{ClassSums, Nystrom, Solution, Svm, TOLERANCE, fisher_discriminant, learn_kernel_weights};
use crate::runtime::seeded;
use crate::{Job, Result};

/// In units of the margin: far below the noise of any held-out score.
const ROUGH_TOLERANCE: f64 = 0.03;

/// Fisher's discriminant takes in this many rows at a time.
const ROWS_PER_PART: usize = 128;

/// Fitted features, and their values on the rows that the learner sees.
pub(super) struct Features {
    pub extractors: Vec<Extractor>,
    pub matrices: Vec<Matrix>,
    pub labels: Vec<bool>,
    /// Of the negatives and the positives, in place of the matrices, for Fisher's discriminant.
    sums: Option<[ClassSums; 2]>,
}

impl Features {
    pub fn fit(sets: &[FeatureSet], training: &Sample, method: &Method, context: &Context) -> Result<Self> {
        if matches!(method.learner, Learner::Fisher { .. }) {
            return Self::summed(&sets[0], training, context);
        }
        let fitted: Vec<_> =
            sets.par_iter().map(|set| Extractor::fit_scaled(set, training, context)).collect();
        let (extractors, matrices) = fitted.into_iter().collect::<Result<_>>()?;
        let labels = &training.rows.labels;
        let mut features = Self { extractors, matrices, labels: labels.clone(), sums: None };
        if matches!(method.learner, Learner::OneClass { .. }) {
            features.keep(&Vec::from_iter((0..labels.len()).filter(|&row| labels[row])));
        }
        Ok(features)
    }

    fn summed(set: &FeatureSet, training: &Sample, context: &Context) -> Result<Self> {
        let extractor = if set.is_standardised() {
            Extractor::fit_scaled(set, training, context)?.0
        } else {
            Extractor::fit(set, &training.rows, context)?
        };
        let labels = training.rows.labels.clone();
        let sum = |class: bool| -> Result<ClassSums> {
            let mut sums = ClassSums::new(extractor.width());
            for part in
                Vec::from_iter((0..labels.len()).filter(|&row| labels[row] == class)).chunks(ROWS_PER_PART)
            {
                sums.add(&extractor.extract(&training.select(part), context, Role::Training)?);
            }
            Ok(sums)
        };
        let (negatives, positives) = rayon::join(|| sum(false), || sum(true));
        Ok(Self {
            sums: Some([negatives?, positives?]),
            extractors: vec![extractor],
            matrices: Vec::new(),
            labels,
        })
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
        self.extractors.par_iter().zip(&self.matrices).zip(gammas).map(points).collect()
    }
}

pub(super) struct Trainer<'a> {
    kernels: &'a [Points<'a>],
    features: &'a Features,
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
    pub fn new(kernels: &'a [Points<'a>], features: &'a Features, method: &'a Method) -> Self {
        Self { kernels, features, method, tolerance: TOLERANCE, svm: None, nystrom: None }
    }

    /// The same, for solutions that are only compared with one another.
    pub fn rough(self) -> Self {
        Self { tolerance: ROUGH_TOLERANCE, ..self }
    }

    /// Fits `learner`. Where its strength is unset, GMKL keeps the kernel weights that it has.
    pub fn solve(&mut self, learner: Learner, job: &Job) -> Result<Solution> {
        let (kernels, labels) = (self.kernels, &self.features.labels);
        let weights = class_weights(labels, self.method);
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
            Learner::Fisher { cutoff } => fisher_discriminant(
                self.features.sums.as_ref().expect("the features were summed for it"),
                cutoff,
            ),
        }
    }
}
