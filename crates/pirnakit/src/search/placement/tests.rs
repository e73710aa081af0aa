use std::num::NonZeroUsize;

use rand::Rng;

use super::*;
use crate::genome::ChromosomeId;
use crate::runtime::seeded;
use crate::search::testing::{best_hits_plainly, draw_read, mutate, pack, scaffolds};

fn job(threads: usize) -> Job {
    Job::new(NonZeroUsize::new(threads)).unwrap()
}

fn windows(placement: &Placement, job: &Job) -> Vec<(ChromosomeId, Vec<Hit>)> {
    let mut all = Vec::new();
    let copy = |window: Window| {
        assert!(window.hits.iter().all(|hit| window.starts.contains(&hit.start)));
        (window.chromosome, window.hits.to_vec())
    };
    let keep = |window| {
        all.push(window);
        Ok(())
    };
    placement.for_each_window(job, copy, keep).unwrap();
    all
}

/// Reads from all over, and enough from the satellite to crowd its buckets.
fn awkward_job(seed: u64, lengths: RangeInclusive<usize>) -> (Vec<Vec<u8>>, Sequences) {
    let mut random = seeded(seed);
    let scaffolds = scaffolds(30, &mut random);
    let (joined, satellite) = (scaffolds.concat(), b"AAGAG".repeat(30));
    let draw = |index: usize| {
        let length = random.random_range(lengths.clone());
        match index % 3 {
            0 => mutate(satellite[..length].to_vec(), index % 2, &mut random),
            _ => draw_read(&joined, length, 2, &mut random),
        }
    };
    let reads = (0..900).map(draw).collect();
    (scaffolds, reads)
}

#[test]
fn hits_equal_those_of_a_plain_search() {
    let job = job(2);
    for (seed, lengths) in [(1, 12..=40), (2, 22..=31), (3, 28..=110), (4, 15..=19)] {
        let (scaffolds, reads) = awkward_job(seed, lengths);
        let reference = pack(&scaffolds);
        let placement = Placement::new(&reference, &reads, &job).unwrap();
        let loci = placement.loci(usize::MAX, &job).unwrap();
        for (index, read) in reads.iter().enumerate() {
            let expected = best_hits_plainly(&scaffolds, read, 1);
            let summary =
                expected.as_ref().map(|(mismatches, loci)| (*mismatches, loci.len() as u64, loci[0]));
            let placed = placement.get(index).map(|placed| (placed.mismatches, placed.hits, placed.first));
            assert_eq!(placed, summary, "{}", read.escape_ascii());
            assert_eq!(loci[index], expected.unwrap_or_default().1);
        }
    }
}

#[test]
fn windows_come_in_order_whatever_the_threads_and_the_memory() {
    let (scaffolds, reads) = awkward_job(5, 18..=36);
    let reference = pack(&scaffolds);
    let gather = |threads, kept_bytes| {
        let job = job(threads);
        windows(&job.install(|| Placement::search(&reference, &reads, kept_bytes, &job)).unwrap(), &job)
    };
    let kept = gather(1, usize::MAX);
    let starts =
        kept.iter().flat_map(|(chromosome, hits)| hits.iter().map(move |hit| (chromosome, hit.start)));
    assert!(kept.len() > 30 && starts.is_sorted());
    assert_eq!(gather(3, usize::MAX), kept);
    assert_eq!(gather(3, 1000), kept);
}

#[test]
fn a_filter_skips_tiles_and_loses_no_wanted_hit() {
    let (scaffolds, reads) = awkward_job(7, 20..=30);
    let (reference, job, chosen) = (pack(&scaffolds), job(1), ChromosomeId(13));
    let placement = Placement::new(&reference, &reads, &job).unwrap();
    let (mut all, mut some) = (windows(&placement, &job), Vec::new());
    let copy = |window: Window| (window.chromosome, window.hits.to_vec());
    let keep = |window| {
        some.push(window);
        Ok(())
    };
    placement.for_each_window_where(&job, |chromosome, _| chromosome == chosen, copy, keep).unwrap();
    assert!(some.len() < all.len() / 2);
    all.retain(|window| window.0 == chosen);
    assert!(!all.is_empty() && all.iter().all(|window| some.contains(window)));
}

#[test]
fn a_limit_samples_the_loci_of_repeats() {
    let (scaffolds, reads) = awkward_job(6, 20..=30);
    let (reference, job) = (pack(&scaffolds), job(1));
    let placement = Placement::new(&reference, &reads, &job).unwrap();
    let (all, few) = (placement.loci(usize::MAX, &job).unwrap(), placement.loci(3, &job).unwrap());
    for (all, few) in all.iter().zip(few.iter()) {
        assert!(few.iter().all(|locus| all.contains(locus)));
        assert!(if all.len() <= 3 { few == all } else { (1..=3).contains(&few.len()) });
    }
}

#[test]
fn nothing_to_place_is_no_error() {
    let (reference, job) = (pack(&[b"ACGTACGTACGTACGT".to_vec()]), job(1));
    let reads: Sequences = ["", "ACGT", "NNGTACGTACGTAC"].into_iter().collect();
    let placement = Placement::new(&reference, &reads, &job).unwrap();
    assert!((0..3).all(|index| placement.get(index).is_none()) && windows(&placement, &job).is_empty());
}
