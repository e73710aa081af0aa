//! Splitting rows into folds: by class, and never through a group.

use foldhash::HashMap;
use rand::seq::SliceRandom;

use crate::io::Rows;
use crate::runtime::Random;
use crate::sequence::Distinct;

/// For each row, the first row of its group. Rows belong together if they share a sequence, a
/// `group`, or a value of `further_key`.
pub(crate) fn groups_of(rows: &Rows, further_key: impl Fn(usize) -> Option<u64>) -> Vec<usize> {
    fn root(parents: &mut [usize], mut row: usize) -> usize {
        while parents[row] != row {
            parents[row] = parents[parents[row]];
            row = parents[row];
        }
        row
    }
    let distinct = Distinct::new(rows.len(), |row| &rows.sequences[row]);
    let mut parents = Vec::from_iter(distinct.spread(|place| distinct.firsts[place]));
    let mut first_rows: HashMap<(usize, u64), usize> = HashMap::default();
    for row in 0..rows.len() {
        let group = rows.groups.get(row).copied().filter(|&group| group != 0);
        for (kind, key) in [group, further_key(row)].into_iter().enumerate() {
            let Some(key) = key else { continue };
            let (first, own) =
                (root(&mut parents, *first_rows.entry((kind, key)).or_insert(row)), root(&mut parents, row));
            parents[first.max(own)] = first.min(own);
        }
    }
    (0..rows.len()).map(|row| root(&mut parents, row)).collect()
}

/// Each row's fold. Groups go, in random order but the large ones first, to the fold that most lacks
/// their classes.
pub(crate) fn assign_folds(
    groups: &[usize],
    labels: &[bool],
    folds: usize,
    random: &mut Random,
) -> Vec<usize> {
    let mut sizes = vec![[0.0_f64; 2]; groups.len()];
    let mut totals = [f64::MIN_POSITIVE; 2];
    for (&group, &label) in groups.iter().zip(labels) {
        sizes[group][usize::from(label)] += 1.0;
        totals[usize::from(label)] += 1.0;
    }
    let shares = |group: usize| [sizes[group][0] / totals[0], sizes[group][1] / totals[1]];
    let mut order: Vec<usize> = (0..groups.len()).filter(|&row| groups[row] == row).collect();
    order.shuffle(random);
    // Sorting by whole powers of two leaves the order random enough for repeats to differ.
    order.sort_by_key(|&group| std::cmp::Reverse(((sizes[group][0] + sizes[group][1]) as usize).ilog2()));
    let (mut filled, mut fold_of_group) = (vec![[0.0; 2]; folds], vec![0; groups.len()]);
    for group in order {
        let [negative, positive] = shares(group);
        let crowding = |fold: &usize| filled[*fold][0] * negative + filled[*fold][1] * positive;
        let fold = (0..folds).min_by(|a, b| crowding(a).total_cmp(&crowding(b))).unwrap_or(0);
        filled[fold] = [filled[fold][0] + negative, filled[fold][1] + positive];
        fold_of_group[group] = fold;
    }
    groups.iter().map(|&group| fold_of_group[group]).collect()
}

/// The training rows and the held-out rows of `fold`.
pub(crate) fn split_fold(fold_of_row: &[usize], fold: usize) -> (Vec<usize>, Vec<usize>) {
    (0..fold_of_row.len()).partition(|&row| fold_of_row[row] != fold)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::seeded;

    #[test]
    fn equal_sequences_groups_and_keys_chain_together() {
        let rows = Rows {
            groups: vec![0, 7, 0, 7, 0, 0],
            ..Rows::from_text(["A", "C", "A", "G", "T", "AA"]).unwrap()
        };
        assert_eq!(groups_of(&rows, |row| [3, 4].contains(&row).then_some(1)), [0, 1, 0, 1, 1, 5]);
    }

    #[test]
    fn folds_keep_groups_whole_and_share_out_both_classes() {
        let groups: Vec<usize> = (0..1000).map(|row| row - row % if row < 500 { 10 } else { 1 }).collect();
        let labels: Vec<bool> = (0..1000).map(|row| row % 4 == 0).collect();
        let folds = assign_folds(&groups, &labels, 5, &mut seeded(1));
        assert!((0..1000).all(|row| folds[row] == folds[groups[row]]));
        for fold in 0..5 {
            let held_out = split_fold(&folds, fold).1;
            assert_eq!((held_out.len(), held_out.iter().filter(|&&row| labels[row]).count()), (200, 50));
        }
    }
}
