//! Times what no command runs alone, for `benchmarks/run seyeddokht`: the core's multiply-add peak,
//! and folding beside the 48 features, without input or output. Prints a name and a value to a line.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Instant;

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use pirnakit::features::References;
use pirnakit::io::Rows;
use pirnakit::model::{FeatureTable, TrainOptions};
use pirnakit::sequence::random_sequence;
use pirnakit::{Job, Result, fold::fold, runtime::seeded};

const STEPS: usize = 400_000;
/// Enough independent sums to hide the latency, and few enough for 16 registers.
const CHAINS: usize = 12;

/// Returns the floating-point operations done.
#[simd]
fn multiply_add<S: Simd>(simd: S) -> usize {
    let factor = S::f32s::splat(simd, black_box(0.5));
    let mut sums = black_box([S::f32s::splat(simd, 1.0); CHAINS]);
    for _ in 0..STEPS {
        for sum in &mut sums {
            *sum = sum.mul_add_precise(factor, factor);
        }
    }
    black_box(sums);
    2 * STEPS * CHAINS * S::f32s::LEN
}

/// The shortest time of several, and the result.
fn best_seconds<T>(repeats: usize, work: impl Fn() -> T) -> (f64, T) {
    let timed = (0..repeats).map(|_| {
        let start = Instant::now();
        let result = work();
        (start.elapsed().as_secs_f64(), result)
    });
    timed.min_by(|a, b| a.0.total_cmp(&b.0)).expect("at least one repeat")
}

fn main() -> Result<()> {
    let (seconds, operations) = best_seconds(100, || dispatch!(Level::new(), simd => multiply_add(simd)));
    println!("peak_flops\t{}", operations as f64 / seconds);

    let (job, mut random) = (Job::new(Some(NonZeroUsize::MIN))?, seeded(1));
    let rows =
        Rows::from_sequences((0..16_000).map(|row| random_sequence(24 + row % 9, &mut random)).collect());
    let options = TrainOptions::for_feature_set("seyeddokht");
    let table = FeatureTable::fit(&options, &rows, &References::default(), &job)?;
    let (seconds, folds) = best_seconds(15, || fold(&rows.sequences, &job));
    folds.map(|_| println!("fold_seconds\t{seconds}"))?;
    let (seconds, features) = best_seconds(15, || table.transform(&rows, &job));
    features.map(|_| println!("features_seconds\t{seconds}"))
}
