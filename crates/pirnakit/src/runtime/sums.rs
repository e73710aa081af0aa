//! Threaded sums that have the same bits at any thread count.

use rayon::prelude::*;

const TERMS_PER_TASK: usize = 1 << 13;

/// Several sums at once, of `terms` at each index below `count`.
pub(crate) fn sum_in_order<const N: usize>(
    count: usize,
    terms: impl Fn(usize) -> [f64; N] + Sync,
) -> [f64; N] {
    let add = |sums: [f64; N], terms: [f64; N]| std::array::from_fn(|at| sums[at] + terms[at]);
    let task = |first: usize| (first..count.min(first + TERMS_PER_TASK)).map(&terms).fold([0.0; N], add);
    let parts: Vec<[f64; N]> = (0..count).into_par_iter().step_by(TERMS_PER_TASK).map(task).collect();
    parts.into_iter().fold([0.0; N], add)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_term_counts_once() {
        for count in [0, 1, TERMS_PER_TASK, 3 * TERMS_PER_TASK + 5] {
            let expected = [count as f64, (0..count).sum::<usize>() as f64];
            assert_eq!(sum_in_order(count, |index| [1.0, index as f64]), expected);
        }
    }
}
