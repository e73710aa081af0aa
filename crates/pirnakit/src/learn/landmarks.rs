//! Landmarks for the Nyström approximation: k-means centres (Zhang, Tsang and Kwok 2008).
//!
//! Centres approximate a kernel better than sampled rows do. They do not hide the training rows: the
//! centre of one row is that row.

use rand::seq::index;
use rayon::prelude::*;

use crate::features::Matrix;
use crate::kernel::{Kernel, Lanes, SOURCES_AT_ONCE, Tiles, add_kernel_rows};
use crate::runtime::Random;

const ROWS_PER_LANDMARK: usize = 32;
const ROUNDS: usize = 3;

/// K(row, point) for the given rows of `matrix` and every point of `tiles`, handed to `use_row`.
pub(super) fn map_kernel_rows<T: Send>(
    kernel: Kernel,
    matrix: &Matrix,
    rows: &[usize],
    tiles: &Tiles,
    use_row: impl Fn(&[Lanes]) -> T + Sync,
) -> Vec<T> {
    let of_group = |group: &[usize]| {
        let mut values = vec![Lanes::ZERO; SOURCES_AT_ONCE * tiles.count()];
        add_kernel_rows(
            kernel,
            1.0,
            tiles,
            std::array::from_fn(|at| matrix.row(group[at % group.len()])),
            &mut values,
        );
        values.chunks(tiles.count()).take(group.len()).map(&use_row).collect::<Vec<T>>()
    };
    rows.par_chunks(SOURCES_AT_ONCE).flat_map_iter(of_group).collect()
}

/// Up to `count` centres of the rows of `matrix`; fewer if the rows repeat.
pub(super) fn choose_landmarks(matrix: &Matrix, count: usize, random: &mut Random) -> Matrix {
    let sample =
        index::sample(random, matrix.height(), (count * ROWS_PER_LANDMARK).min(matrix.height())).into_vec();
    let mut centres = matrix.select(&sample[..count.min(sample.len())]);
    for _ in 0..ROUNDS {
        let nearest = map_kernel_rows(
            Kernel::SquaredDistance,
            matrix,
            &sample,
            &Tiles::of_all(&centres),
            |distances| {
                // The bits of a squared distance sort as it does.
                (0..centres.height())
                    .min_by_key(|&centre| Lanes::at(distances, centre).to_bits())
                    .unwrap_or(0)
            },
        );
        let mut members = vec![Vec::new(); centres.height()];
        sample.iter().zip(nearest).for_each(|(&row, centre)| members[centre].push(row));
        members.retain(|rows| !rows.is_empty());
        centres = Matrix::from_rows(matrix.width(), members.iter(), |rows, centre| {
            for &row in rows {
                centre
                    .iter_mut()
                    .zip(matrix.row(row))
                    .for_each(|(sum, value)| *sum += value / rows.len() as f32);
            }
        });
    }
    centres
}
