//! Choosing γ from the training rows.

use rand::seq::IndexedRandom;

use super::{Kernel, Lanes, SOURCES_AT_ONCE, Tiles, add_kernel_rows};
use crate::features::Matrix;
use crate::runtime::Random;

/// Rows of each class that are compared, and with how many others of each class.
const TARGETS_PER_CLASS: usize = 1024;
const SOURCES_PER_CLASS: usize = 256;
/// A histogram bin is the exponent and first two fraction bits of a squared distance.
const BIN_SHIFT: u32 = 21;
const BINS: usize = 1 << (31 - BIN_SHIFT);
/// δ² sees only the class means, so its top is a plateau once the strongest feature is resolved. Of the
/// values of γ whose δ is this near the best, the largest is taken, which resolves the weaker features too.
const NEAR_BEST: f64 = 0.9;

/// The share of pairs at each squared distance. One histogram serves every γ.
struct Distances(Vec<(f64, f64)>);

impl Distances {
    /// Between some `sources` and all `targets`. A row is not paired with itself: those pairs alone
    /// would give 1/l₊ + 1/l₋ at a huge γ, and win on weak features.
    fn between(matrix: &Matrix, sources: &[usize], targets: &[usize]) -> Self {
        let sources = &sources[..sources.len().min(SOURCES_PER_CLASS)];
        let tiles = Tiles::new(matrix, targets);
        let mut counts = [[0_u32; BINS]; SOURCES_AT_ONCE];
        let mut rows = vec![Lanes::ZERO; SOURCES_AT_ONCE * tiles.count()];
        for group in sources.chunks(SOURCES_AT_ONCE) {
            rows.fill(Lanes::ZERO);
            let points = std::array::from_fn(|at| matrix.row(group[at % group.len()]));
            add_kernel_rows(Kernel::SquaredDistance, 1.0, &tiles, points, &mut rows);
            for (at, target) in targets.iter().enumerate() {
                for ((source, row), counts) in group.iter().zip(rows.chunks(tiles.count())).zip(&mut counts) {
                    counts[(Lanes::at(row, at).to_bits() >> BIN_SHIFT) as usize % BINS] +=
                        u32::from(source != target);
                }
            }
        }
        let count = |bin: usize| counts.iter().map(|counts| f64::from(counts[bin])).sum::<f64>();
        let pairs: f64 = (0..BINS).map(count).sum();
        let middle =
            |bin: usize| if bin == 0 { 0.0 } else { f32::from_bits((2 * bin as u32 + 1) << (BIN_SHIFT - 1)) };
        let filled = (0..BINS).filter(|&bin| count(bin) > 0.0 && middle(bin).is_finite());
        Self(filled.map(|bin| (f64::from(middle(bin)), count(bin) / pairs)).collect())
    }

    fn mean_kernel(&self, gamma: f64) -> f64 {
        self.0.iter().map(|(squared_distance, share)| share * (-gamma * squared_distance).exp()).sum()
    }

    fn nonzero(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|&(squared_distance, _)| squared_distance).filter(|&distance| distance > 0.0)
    }
}

/// The γ that puts the class means furthest apart in feature space (Wu and Wang 2009):
/// δ² = mean K₊₊ + mean K₋₋ − 2·mean K₊₋.
pub(crate) fn gamma_by_class_distance(matrix: &Matrix, labels: &[bool], random: &mut Random) -> f64 {
    let [positives, negatives] = [true, false].map(|class| {
        let rows: Vec<usize> = (0..labels.len()).filter(|&row| labels[row] == class).collect();
        let mut sample: Vec<usize> = rows.choose_multiple(random, TARGETS_PER_CLASS).copied().collect();
        rand::seq::SliceRandom::shuffle(&mut sample[..], random);
        sample
    });
    // Every term draws on the same sources and targets, so that their sampling errors largely cancel.
    let terms = [
        (&positives, &positives, 1.0),
        (&negatives, &negatives, 1.0),
        (&positives, &negatives, -1.0),
        (&negatives, &positives, -1.0),
    ]
    .map(|(sources, targets, sign)| (Distances::between(matrix, sources, targets), sign));
    let distances = || terms.iter().flat_map(|(distances, _)| distances.nonzero());
    let (Some(nearest), Some(furthest)) = (distances().reduce(f64::min), distances().reduce(f64::max)) else {
        return 1.0;
    };

    // From a kernel that is flat over the data to one that sees only equal rows, in steps of √2.
    let grid = std::iter::successors(Some(0.1 / furthest), |gamma| Some(gamma * std::f64::consts::SQRT_2));
    let separation =
        |gamma| terms.iter().map(|(distances, sign)| sign * distances.mean_kernel(gamma)).sum::<f64>();
    let tried: Vec<(f64, f64)> =
        grid.take_while(|&gamma| gamma < 10.0 / nearest).map(|gamma| (gamma, separation(gamma))).collect();
    let best = tried.iter().map(|&(_, separation)| separation).fold(0.0, f64::max);
    let chosen = tried.iter().rfind(|&&(_, separation)| best > 0.0 && separation >= NEAR_BEST.powi(2) * best);
    chosen.map_or_else(|| gamma_by_spread(matrix), |&(gamma, _)| gamma)
}

/// 1 / the total variance, so that a typical pair of rows has γ‖x − y‖² = 2. It needs no labels.
pub(crate) fn gamma_by_spread(matrix: &Matrix) -> f64 {
    let variance: f64 = crate::features::column_moments(matrix).iter().map(|&(_, variance)| variance).sum();
    if variance > 0.0 { 1.0 / variance } else { 1.0 }
}
