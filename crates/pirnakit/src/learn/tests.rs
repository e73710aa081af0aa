use rand::Rng;

use super::gmkl::Point;
use super::*;
use crate::Job;
use crate::features::Matrix;
use crate::kernel::tests::two_classes;
use crate::kernel::{Kernel, Points};
use crate::runtime::seeded;

fn job() -> Job {
    Job::new(None).unwrap()
}

fn scores(solution: &Solution, matrices: &[&Matrix]) -> Vec<f64> {
    let mut scores = vec![solution.bias; matrices[0].height()];
    solution
        .expansions
        .iter()
        .zip(matrices)
        .for_each(|(expansion, matrix)| expansion.add_values(matrix, None, &mut scores));
    scores
}

/// The plain twin: textbook SMO in f64 on a full matrix, taking the most violating pair. Returns the objective.
fn plain_smo(
    kernel: Kernel,
    matrix: &Matrix,
    targets: &[f64],
    bounds: &[(f64, f64)],
    mut a: Vec<f64>,
) -> f64 {
    let k: Vec<Vec<f64>> =
        matrix.rows().map(|x| matrix.rows().map(|y| kernel.plain(x, y)).collect()).collect();
    let mut g: Vec<f64> = k.iter().zip(targets).map(|(row, target)| target - svm::dot(row, &a)).collect();
    loop {
        let by_gradient = |i: &usize, j: &usize| g[*i].total_cmp(&g[*j]);
        let i = (0..a.len()).filter(|&i| a[i] < bounds[i].1 - 1e-12).max_by(by_gradient).unwrap();
        let j = (0..a.len()).filter(|&j| a[j] > bounds[j].0 + 1e-12).min_by(by_gradient).unwrap();
        if g[i] - g[j] < 1e-4 {
            return 0.5 * (svm::dot(&a, targets) + svm::dot(&a, &g));
        }
        let step = ((g[i] - g[j]) / (k[i][i] + k[j][j] - 2.0 * k[i][j]))
            .min(bounds[i].1 - a[i])
            .min(a[j] - bounds[j].0);
        (a[i], a[j]) = (a[i] + step, a[j] - step);
        (0..a.len()).for_each(|row| g[row] -= step * (k[i][row] - k[j][row]));
    }
}

fn assert_close(found: f64, expected: f64, relative: f64) {
    assert!((found - expected).abs() <= relative * expected.abs(), "{found} against {expected}");
}

#[test]
fn the_solver_agrees_with_plain_smo_from_cold_and_warm_starts() {
    let (matrix, labels) = two_classes(1000, 5, 0.7, 1);
    let targets: Vec<f64> = labels.iter().map(|&label| if label { 1.0 } else { -1.0 }).collect();
    for kernel in [Kernel::Rbf { gamma: 0.4 }, Kernel::Linear, Kernel::Polynomial { gamma: 0.1 }] {
        let points = [Points::new(kernel, &matrix, None)];
        let mut svm = Svm::two_class(&points, &labels, [1.0, 1.5]);
        for cost in [0.3, 2.0] {
            svm.set_cost(cost);
            svm.solve(TOLERANCE, &job()).unwrap();
            let bounds: Vec<_> =
                labels.iter().map(|&label| if label { (0.0, 1.5 * cost) } else { (-cost, 0.0) }).collect();
            assert!(svm.solution().converged);
            assert_close(
                svm.objective(),
                plain_smo(kernel, &matrix, &targets, &bounds, vec![0.0; 1000]),
                1e-5,
            );
        }
    }
}

#[test]
fn the_one_class_svm_agrees_with_plain_smo_and_leaves_out_nu_of_the_rows() {
    let (matrix, kernel) = (two_classes(900, 4, 0.0, 2).0, Kernel::Rbf { gamma: 0.2 });
    let points = [Points::new(kernel, &matrix, None)];
    let mut svm = Svm::one_class(&points, 0.2);
    svm.solve(TOLERANCE, &job()).unwrap();
    assert_close(
        svm.objective(),
        plain_smo(kernel, &matrix, &[0.0; 900], &[(0.0, 1.0); 900], vec![0.2; 900]),
        1e-5,
    );
    let outside = scores(&svm.solution(), &[&matrix]).iter().filter(|&&score| score < 0.0).count();
    assert_close(outside as f64, 180.0, 0.06);
}

/// A strong, a weak and a useless view of the same rows.
fn three_views() -> ([Matrix; 3], Vec<bool>) {
    (
        [(2, 1.2), (3, 0.5), (4, 0.0)].map(|(width, shift)| two_classes(200, width, shift, 7).0),
        two_classes(200, 1, 0.0, 7).1,
    )
}

fn solved_at(svm: &mut Svm, weights: &[f64], unit: f64) -> Point {
    svm.set_kernel_weights(weights);
    svm.solve(1e-5, &job()).unwrap();
    Point::of(svm, 0.02, unit)
}

#[test]
fn the_gmkl_gradient_agrees_with_finite_differences() {
    let (views, labels) = three_views();
    let points = views.each_ref().map(|view| Points::new(Kernel::Rbf { gamma: 0.5 }, view, None));
    let mut svm = Svm::two_class(&points, &labels, [1.0; 2]);
    let weights = [0.5, 0.3, 0.2];
    for (kernel, slope) in solved_at(&mut svm, &weights, 50.0).gradient.into_iter().enumerate() {
        let [below, above] = [-0.002, 0.002].map(|step| {
            let mut weights = weights;
            weights[kernel] += step;
            solved_at(&mut svm, &weights, 50.0).value
        });
        assert_close(slope, (above - below) / 0.004, 0.01);
    }
}

#[test]
fn the_gmkl_optimum_agrees_with_a_grid_over_the_simplex() {
    let (views, labels) = three_views();
    let points = views.each_ref().map(|view| Points::new(Kernel::Rbf { gamma: 0.5 }, view, None));
    let mut svm = Svm::two_class(&points, &labels, [1.0; 2]);
    svm.solve(TOLERANCE, &job()).unwrap();
    let unit = svm.objective();
    assert!(learn_kernel_weights(&mut svm, 0.02, &job()).unwrap());
    let found = Point::of(&svm, 0.02, unit);
    let grid =
        (1..25).flat_map(|a| (1..25 - a).map(move |b| [a, b, 25 - a - b].map(|part| f64::from(part) / 25.0)));
    let best = grid
        .map(|weights| solved_at(&mut svm, &weights, unit))
        .min_by(|a, b| a.value.total_cmp(&b.value))
        .unwrap();
    assert!(found.value <= best.value + 1e-5, "{} against {}", found.value, best.value);
    assert!(
        found.weights.iter().zip(&best.weights).all(|(a, b)| (a - b).abs() < 0.04),
        "{:?}",
        found.weights
    );
}

#[test]
fn nystrom_recovers_the_true_log_odds() {
    let mut random = seeded(4);
    let matrix = two_classes(20_000, 2, 0.0, 3).0;
    let truth: Vec<f64> = matrix.rows().map(|row| f64::from(2.0 * row[0] * row[1] + 0.5)).collect();
    let labels: Vec<bool> = truth.iter().map(|&log_odds| random.random_bool(logistic(log_odds))).collect();
    let points = [Points::new(Kernel::Rbf { gamma: 0.2 }, &matrix, None)];
    let mut nystrom = Nystrom::new(&points, &labels, [1.0; 2], 60, &mut random);
    nystrom.solve(10.0, &job()).unwrap();
    let solution = nystrom.solution();
    let errors =
        scores(&solution, &[&matrix]).into_iter().zip(truth).map(|(a, b)| (logistic(a) - logistic(b)).abs());
    assert!(solution.converged && errors.sum::<f64>() / 20_000.0 < 0.012);
}

#[test]
fn calibration_recovers_a_known_curve() {
    let mut random = seeded(5);
    let scores: Vec<f64> = (0..40_000).map(|_| random.random_range(-2.0..2.0)).collect();
    let labels: Vec<bool> =
        scores.iter().map(|score| random.random_bool(logistic(2.0 * score - 1.0))).collect();
    let fitted = Calibration::fit(&scores, &labels);
    assert_close(fitted.slope, 2.0, 0.03);
    assert_close(fitted.intercept, -1.0, 0.05);
}

#[test]
fn fishers_cutoff_is_in_deviations_of_the_negatives() {
    let (matrix, labels) = two_classes(4000, 6, 0.8, 6);
    let sums = [false, true].map(|class| {
        let mut sums = ClassSums::new(matrix.width());
        sums.add(&matrix.select(&Vec::from_iter((0..labels.len()).filter(|&row| labels[row] == class))));
        sums
    });
    let all = scores(&fisher_discriminant(&sums, 2.0).unwrap(), &[&matrix]);
    let moments = |class: bool| {
        let of_class =
            all.iter().zip(&labels).filter(|(_, label)| **label == class).map(|(&score, _)| score as f32);
        crate::features::column_moments(&Matrix::new(1, of_class.collect()))[0]
    };
    assert_close(moments(false).0, -2.0, 1e-4);
    assert_close(moments(false).1, 1.0, 1e-4);
    // The best direction separates the means by 0.8·√6 over a deviation of √(2/3).
    assert_close(moments(true).0 + 2.0, 2.4, 0.04);
}
