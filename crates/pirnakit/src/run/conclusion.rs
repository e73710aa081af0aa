//! Saying in words what was found, and what was not.

use std::collections::BTreeMap;

use super::screened::LONG_RNAS;
use super::verdicts::ReadClass;
use super::{ClusterSearch, Findings, Library, SampleSummary, SettingsUsed, SizeFactor, SizeRange, Summary};
use crate::library::{Discarded, Pool};
use crate::report::words::{counted, listed, percent};

/// Under this share of placed reads, the genome is likely the wrong one or the library contaminated.
const LEAST_PLACED_SHARE: f64 = 0.25;
/// Reads of no known class that have these lengths may be the species' own miRNAs.
const DICER_SIZES: std::ops::RangeInclusive<usize> = 20..=23;
/// Counting alone moves a size factor from fewer reads by over a tenth.
const LEAST_SIZE_FACTOR_READS: u64 = 100;
const NAMES_LISTED: usize = 5;

pub(super) fn sentence(summary: &Summary) -> String {
    let Summary { pooled, samples, size_range: sizes, .. } = summary;
    let clusters = summary.clusters.len() as u64;
    let first_u = format!("{:.0}% begin with U", 100.0 * pooled.signs.first_u.share);
    let ping_pong = match pooled.signs.ping_pong.z {
        Some(z) if pooled.signs.ping_pong.is_clear() => format!("ping-pong is clear (z = {z:.1})"),
        _ => "there is no clear ping-pong".to_owned(),
    };
    if pooled.kept_reads == 0 {
        return "No sign of piRNAs: no read of small-RNA length is left to look at.".to_owned();
    } else if pooled.bases_by_position[0] == [0; 4] {
        return format!("No sign of piRNAs: apart from known RNAs, there is no read of {sizes}.");
    } else if !summary.pirnas_found {
        let (expected, loci) = (100.0 * pooled.signs.first_u.expected, counted(clusters, "dense stretch"));
        let but = if clusters > 0 { format!("; only {loci} may be a piRNA source") } else { String::new() };
        return format!(
            "No sign of piRNAs: of the reads of {sizes}, {first_u} (chance gives {expected:.0}%), and {ping_pong}{but}."
        );
    }
    let called = counted(summary.calls.supported + summary.calls.sequence_only, "sequence");
    let share = percent(pooled.reads_of(ReadClass::PiRna.name()), pooled.kept_reads);
    let clusters = if summary.cluster_search.is_some() {
        format!(", with {}", counted(clusters, "cluster"))
    } else {
        String::new()
    };
    let without: Vec<&str> = samples
        .iter()
        .filter(|sample| !sample.library.signs.pirnas_found)
        .map(|sample| &*sample.name)
        .collect();
    let without = match without.len() {
        0 => String::new(),
        1..=NAMES_LISTED => format!("; there is no sign of them in {} alone", without.join(" or ")),
        count => format!("; {count} samples show no sign of them by themselves"),
    };
    format!(
        "piRNAs found: {called} of {sizes} make up {share} of the kept reads{clusters}; at those sizes {first_u} and {ping_pong}{without}."
    )
}

/// What to add to "no sign" when many sequences of `length` begin with U.
pub(super) fn short_pirnas(length: usize) -> String {
    format!(
        " But many different reads of {length} nt begin with U: if this species' piRNAs are so short, as \
         nematodes' are, give --size-range {length}-{length}."
    )
}

pub(super) fn warnings(
    pool: &Pool,
    samples: &[SampleSummary],
    sizes: SizeRange,
    settings: &SettingsUsed,
) -> Vec<String> {
    let of_samples = samples.iter().flat_map(|sample| sample_warnings(sample, sizes, settings));
    let size_factors = [
        weak_size_factors(samples, "miRNA", |sample| sample.size_factors.mirna),
        weak_size_factors(samples, "siRNA", |sample| sample.size_factors.sirna),
        weak_size_factors(samples, "spike-in", |sample| sample.size_factors.spike_in),
    ];
    random_places(pool, settings)
        .into_iter()
        .chain(of_samples)
        .chain(size_factors.into_iter().flatten())
        .collect()
}

fn weak_size_factors(
    samples: &[SampleSummary],
    kind: &str,
    factor: fn(&SampleSummary) -> SizeFactor,
) -> Option<String> {
    let is_given = samples.len() > 1 && samples.iter().any(|sample| factor(sample).factor.is_some());
    let weak = samples.iter().filter(|sample| factor(sample).reads < LEAST_SIZE_FACTOR_READS);
    let names = Vec::from_iter(weak.map(|sample| &sample.name));
    (is_given && !names.is_empty()).then(|| {
        format!(
            "{}: under {LEAST_SIZE_FACTOR_READS} {kind} reads, too few to trust the {kind} size factors",
            listed(&names)
        )
    })
}

fn random_places(pool: &Pool, settings: &SettingsUsed) -> Option<String> {
    let names = Vec::from_iter(pool.placed_at_random.iter().map(|&sample| &pool.samples[sample].name));
    let outcome = if settings.aligned_input {
        "multi-mappers pass for unique reads, and unique counts and clusters are inflated; give --genome to place them afresh"
    } else {
        "all reads were placed afresh on the genome"
    };
    (!names.is_empty()).then(|| {
        format!("{}: the aligner gave each read one of its places at random, so {outcome}", listed(&names))
    })
}

fn sample_warnings(sample: &SampleSummary, sizes: SizeRange, settings: &SettingsUsed) -> Vec<String> {
    let library = &sample.library;
    let (input, kept, mut warnings) = (library.input_reads, library.kept_reads, Vec::new());
    let lost = [
        (Discarded::NO_ADAPTER, "show no adapter; check --adapter"),
        (Discarded::TOO_SHORT, "are too short; they may be adapter dimers or degraded RNA"),
        (
            Discarded::TOO_LONG,
            "are too long for small RNAs; if they still carry an adapter, give it with --adapter",
        ),
    ];
    for (class, advice) in lost.into_iter().filter(|(class, _)| 2 * library.reads_of(class) > input) {
        warnings.push(format!("{} of the reads {advice}", percent(library.reads_of(class), input)));
    }
    if input == 0 {
        warnings.push("there are no reads".to_owned());
    }
    if let Some(placed) =
        library.placed_reads.filter(|&placed| (placed as f64) < LEAST_PLACED_SHARE * kept as f64)
    {
        let placed = percent(placed, kept);
        warnings.push(format!(
            "only {placed} of the kept reads map; check that the genome is whole and of this species"
        ));
    }
    let fragments = degradation(library, sizes, settings.min_length);
    if 2 * fragments > kept {
        warnings.push(format!(
            "{} of the kept reads look like degradation: pieces of rRNA, tRNA and other long RNAs",
            percent(fragments, kept)
        ));
    }
    warnings.into_iter().map(|warning| format!("{}: {warning}", sample.name)).collect()
}

/// The reads that are pieces of structural RNAs, or of no known class and of no small RNA's size.
fn degradation(library: &Library, sizes: SizeRange, min_length: usize) -> u64 {
    // Beside piRNAs, many reads of their size are piRNAs that had too little evidence to be called.
    let may_be_pirna =
        |length: &usize| library.signs.pirnas_found && (sizes.min..=sizes.max).contains(length);
    let structural = LONG_RNAS.map(|class| library.reads_of(class.name()));
    let unknown = library.classes.iter().filter(|reads| {
        [ReadClass::Other, ReadClass::Unplaced].iter().any(|class| class.name() == reads.class)
    });
    let by_length = unknown.flat_map(|class| class.by_length.iter().zip(min_length..));
    by_length
        .filter(|(_, length)| !DICER_SIZES.contains(length) && !may_be_pirna(length))
        .map(|(reads, _)| reads)
        .chain(&structural)
        .sum()
}

pub(super) fn cluster_search(findings: &Findings) -> ClusterSearch {
    let (calls, mut rejected) = (&findings.calls, BTreeMap::new());
    calls
        .rejected
        .iter()
        .filter_map(|measured| measured.failed)
        .for_each(|rule| *rejected.entry(rule).or_insert(0) += 1);
    let why_none = calls.clusters.is_empty().then(|| {
        let unique = findings
            .candidates()
            .filter(|&row| findings.hits.is_some_and(|hits| hits.count(row) == 1))
            .count();
        let reasons: Vec<String> =
            rejected.iter().map(|(rule, count)| format!("{count} with {}", rule.failure())).collect();
        if reasons.is_empty() {
            let sequences = counted(unique as u64, "sequence");
            format!(
                "no stretch is dense: apart from known RNAs, {sequences} of piRNA size map to a single place"
            )
        } else {
            format!("every dense stretch was rejected: {}; see clusters.rejected.tsv", reasons.join(", "))
        }
    });
    ClusterSearch { unique_reads_per_kb: calls.densities, rejected: rejected.into_iter().collect(), why_none }
}
