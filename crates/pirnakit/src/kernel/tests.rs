use rand::Rng;

use super::sparse::SparseKernel;
use super::vector::weighted_sums;
use super::*;
use crate::features::Matrix;
use crate::runtime::{seeded, simd};

/// Two overlapping classes of `width` features; positives lie `shift` further along each.
pub(crate) fn two_classes(count: usize, width: usize, shift: f32, seed: u64) -> (Matrix, Vec<bool>) {
    let mut random = seeded(seed);
    let labels: Vec<bool> = (0..count).map(|_| random.random_bool(0.4)).collect();
    let matrix = Matrix::from_rows(width, labels.iter(), |&label, row| {
        row.fill_with(|| {
            random.random_range(-1.0..1.0) + random.random_range(-1.0..1.0) + shift * f32::from(label)
        });
    });
    (matrix, labels)
}

/// Loci in tight clumps along 2·10⁸ bases, with many equal rows.
fn clumped_loci(count: usize, seed: u64) -> Matrix {
    let mut random = seeded(seed);
    Matrix::from_rows(4, 0..count, |_, row| {
        let position = random.random_range(0..40) as f32 * 5e6 + random.random_range(0..30) as f32 * 64.0;
        row.copy_from_slice(&[position, 2.5e8, 2e8 - position, 2.5e8]);
    })
}

/// Rows that equal the origin but for a few columns, and that origin.
fn sparse_rows(count: usize, width: usize, seed: u64) -> (Matrix, Vec<f32>) {
    let (mut random, origin) = (seeded(seed), Vec::from_iter((0..width).map(|column| column as f32 / 7.0)));
    let matrix = Matrix::from_rows(width, 0..count, |_, row| {
        row.copy_from_slice(&origin);
        (0..random.random_range(0..6)).for_each(|_| row[random.random_range(0..width)] += 0.75);
    });
    (matrix, origin)
}

fn assert_sums_agree_with_the_plain_twin(
    kernel: Kernel,
    sources: &Matrix,
    targets: &Matrix,
    origin: Option<Vec<f32>>,
) {
    let mut random = seeded(3);
    let weights: Vec<f64> = sources.rows().map(|_| random.random_range(-1.0..1.0)).collect();
    let expansion = Points::new(kernel, sources, None).expansion(weights.iter().copied().enumerate());
    let mut sums = vec![0.0; targets.height()];
    expansion.add_values(targets, origin, &mut sums);
    for (target, sum) in targets.rows().zip(sums) {
        let terms =
            sources.rows().zip(&weights).map(|(source, weight)| weight * kernel.plain(source, target));
        let (expected, size) = terms.fold((0.0, 1.0), |(sum, size), term| (sum + term, size + term.abs()));
        assert!((sum - expected).abs() < 2e-6 * size, "{kernel:?}: {sum} against {expected}");
    }
}

#[test]
fn every_kernel_agrees_with_its_plain_twin() {
    for kind in [KernelKind::Rbf, KernelKind::Linear, KernelKind::Polynomial, KernelKind::Sigmoid] {
        for (sources, targets, width) in [(1, 1, 1), (301, 130, 7), (70, 65, 90)] {
            let (sources, targets) =
                (two_classes(sources, width, 0.5, 1).0, two_classes(targets, width, 0.5, 2).0);
            assert_sums_agree_with_the_plain_twin(
                Kernel::new(kind, 1.0 / width as f64),
                &sources,
                &targets,
                None,
            );
        }
    }
}

#[test]
fn near_neighbours_keep_their_distance_at_genomic_scale() {
    assert_sums_agree_with_the_plain_twin(
        Kernel::Rbf { gamma: 1e-6 },
        &clumped_loci(900, 1),
        &clumped_loci(700, 2),
        None,
    );
}

#[test]
fn sparse_rows_agree_with_the_plain_twin_however_narrow_the_kernel() {
    for (width, gamma) in [(3, 0.3), (33, 0.3), (80, 0.1), (150, 0.3), (33, 1e5)] {
        let (targets, origin) = sparse_rows(130, width, 1);
        let dense = Matrix::from_rows(width, 0..70, |at, row| row.fill_with(|| at as f32 / 40.0));
        for sources in [sparse_rows(301, width, 1).0, dense] {
            assert_sums_agree_with_the_plain_twin(
                Kernel::Rbf { gamma },
                &sources,
                &targets,
                Some(origin.clone()),
            );
        }
    }
}

#[test]
fn sparse_kernel_rows_agree_with_the_plain_twin() {
    let ((matrix, origin), kernel) = (sparse_rows(200, 33, 1), Kernel::Rbf { gamma: 0.4 });
    let (points, chosen) = (Points::new(kernel, &matrix, Some(origin)), Vec::from_iter((0..200).step_by(3)));
    let (sources, mut values) = ([5, 0, 199, 5], [Lanes::ZERO; 2 * SOURCES_AT_ONCE]);
    points.add_kernel_rows(sources, &points.select(&chosen), 0.5, &mut values);
    for (source, values) in sources.into_iter().zip(values.chunks(2)) {
        for (at, &row) in chosen.iter().enumerate() {
            let expected = 0.5 * kernel.plain(matrix.row(source), matrix.row(row));
            assert!((f64::from(Lanes::at(values, at)) - expected).abs() < 1e-6);
        }
    }
}

#[test]
fn sparse_sums_have_the_same_bits_on_every_instruction_set() {
    let ((matrix, origin), all) = (sparse_rows(200, 80, 1), Vec::from_iter(0..200));
    let kernel = SparseKernel::new(Kernel::Rbf { gamma: 0.4 }, origin, &matrix).unwrap();
    let (rows, points) = (kernel.rows(&matrix, &all), kernel.tiles(&matrix, &all));
    let weights = Lanes::pack((0..200).map(|row| (row as f32).sin()), 0.0);
    let sums = |level| {
        let mut sums = [0.0; 20];
        rows.sums(level, 7, &points, &weights, &mut sums);
        sums
    };
    simd::available()
        .into_iter()
        .for_each(|(name, level)| assert_eq!(sums(level), sums(simd::level()), "{name}"));
}

#[test]
fn sums_have_the_same_bits_on_every_instruction_set_and_with_skipping() {
    let (kernel, matrix) = (Kernel::Rbf { gamma: 1e-13 }, clumped_loci(600, 1));
    let expansion =
        Points::new(kernel, &matrix, None).expansion((0..600).map(|row| (row, (row as f64).sin())));
    let near_the_start: Vec<usize> = (0..600).filter(|&row| matrix.row(row)[0] < 3e7).collect();
    let tiles = Tiles::new(&matrix, &near_the_start);
    let expected = weighted_sums(simd::level(), kernel, tiles.tile(0), &expansion.sources(false));
    for (name, level) in simd::available() {
        assert_eq!(weighted_sums(level, kernel, tiles.tile(0), &expansion.sources(true)), expected, "{name}");
    }
}

#[test]
fn gamma_is_the_largest_near_the_plain_maximum_of_the_class_distance() {
    let (matrix, labels) = two_classes(300, 3, 1.0, 5);
    let separation = |gamma: f64| {
        let mean = |first: bool, second: bool| {
            let pairs = (0..300).flat_map(|i| (0..300).map(move |j| (i, j)));
            let pairs = pairs.filter(|&(i, j)| i != j && labels[i] == first && labels[j] == second);
            let values: Vec<f64> = pairs
                .map(|(i, j)| Kernel::new(KernelKind::Rbf, gamma).plain(matrix.row(i), matrix.row(j)))
                .collect();
            values.iter().sum::<f64>() / values.len() as f64
        };
        mean(true, true) + mean(false, false) - 2.0 * mean(true, false)
    };
    let best = (-16..8).map(|power| separation(1.5_f64.powi(power))).fold(0.0, f64::max);
    let chosen = gamma_by_class_distance(&matrix, &labels, &mut seeded(1));
    assert!(separation(chosen) > 0.79 * best && separation(1.5 * chosen) < 0.83 * best);
}
