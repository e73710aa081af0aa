//! Accounting for every read of every sample.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use hashbrown::HashSet;

use super::verdicts::{ReadClass, Verdicts};
use super::{ClassReads, Findings, Library, SampleSummary, Signs, SizeFactor, SizeFactors};
use crate::library::signature::rounded;
use crate::library::{Chromosome, Discarded};
use crate::search::Class;
use crate::sequence::base_code;

const LONGEST_CHROMOSOMES_SHOWN: usize = 100;

/// The tallies of one library. Each has a last column for ambiguous bases, which is not reported.
#[derive(Clone)]
struct Account {
    by_class_and_length: Vec<Vec<u64>>,
    first_base_by_length: Vec<[u64; 5]>,
    bases_by_position: Vec<[u64; 5]>,
    distinct_sequences: u64,
    placed_reads: u64,
    unique_reads: u64,
}

/// The pooled library and each sample.
pub(super) fn libraries(
    findings: &Findings,
    verdicts: &Verdicts,
    lengths: &RangeInclusive<usize>,
    pooled_signs: Signs,
    sample_signs: Vec<Signs>,
) -> (Library, Vec<SampleSummary>) {
    let samples = &findings.pool.samples;
    let (pooled, accounts) = tally(findings, verdicts, lengths);
    let is_placed = findings.hits.is_some();
    let pooled =
        pooled.into_library(samples.iter().map(|sample| sample.discarded).sum(), is_placed, pooled_signs);
    let libraries = accounts.into_iter().zip(samples).zip(sample_signs);
    let libraries: Vec<Library> = libraries
        .map(|((account, sample), signs)| account.into_library(sample.discarded, is_placed, signs))
        .collect();
    let [mirna, sirna, spike_in] = [ReadClass::Screened(Class::MiRna), ReadClass::SiRna, ReadClass::SpikeIn]
        .map(|class| {
            size_factors(&libraries.iter().map(|library| library.reads_of(class.name())).collect::<Vec<_>>())
        });
    let summaries =
        samples.iter().zip(libraries).enumerate().map(|(index, (sample, library))| SampleSummary {
            name: sample.name.clone(),
            group: sample.group.clone(),
            files: sample.files.clone(),
            size_factors: SizeFactors { mirna: mirna[index], sirna: sirna[index], spike_in: spike_in[index] },
            library,
        });
    (pooled, summaries.collect())
}

fn tally(
    findings: &Findings,
    verdicts: &Verdicts,
    lengths: &RangeInclusive<usize>,
) -> (Account, Vec<Account>) {
    let (pool, classes) = (findings.pool, ReadClass::all().collect::<Vec<_>>());
    let mut pooled = Account {
        by_class_and_length: vec![vec![0; lengths.clone().count()]; classes.len()],
        first_base_by_length: vec![[0; 5]; lengths.clone().count()],
        bases_by_position: vec![[0; 5]; *findings.sizes.start()],
        distinct_sequences: 0,
        placed_reads: 0,
        unique_reads: 0,
    };
    let mut samples = vec![pooled.clone(); pool.samples.len()];
    for (row, (bases, verdict)) in pool.sequences.iter().zip(&verdicts.rows).enumerate() {
        let class = classes.iter().position(|&class| class == verdict.class).unwrap_or_default();
        let (length, hits) = (bases.len() - lengths.start(), findings.hits.map_or(0, |hits| hits.count(row)));
        let is_candidate = findings.screened.is_passed[row] && findings.sizes.contains(&bases.len());
        let add = |account: &mut Account, reads: u64| {
            account.by_class_and_length[class][length] += reads;
            account.first_base_by_length[length][usize::from(base_code(bases[0]))] += reads;
            account.distinct_sequences += 1;
            account.placed_reads += u64::from(hits > 0) * reads;
            account.unique_reads += u64::from(hits == 1) * reads;
            if is_candidate {
                account
                    .bases_by_position
                    .iter_mut()
                    .zip(bases)
                    .for_each(|(counts, &base)| counts[usize::from(base_code(base))] += 1);
            }
        };
        add(&mut pooled, pool.totals[row]);
        pool.entries(row)
            .iter()
            .for_each(|entry| add(&mut samples[entry.sample as usize], entry.reads.into()));
    }
    (pooled, samples)
}

impl Account {
    fn into_library(self, discarded: Discarded, is_placed: bool, signs: Signs) -> Library {
        let kept_reads = self.by_class_and_length.iter().flatten().sum();
        let dropped = discarded.classes().map(|(class, reads)| ClassReads {
            class: class.into(),
            reads,
            by_length: Vec::new(),
        });
        let kept = ReadClass::all().zip(self.by_class_and_length).map(|(class, by_length)| ClassReads {
            class: class.name().into(),
            reads: by_length.iter().sum(),
            by_length,
        });
        let classes: Vec<ClassReads> = dropped.into_iter().chain(kept).collect();
        let known = |rows: Vec<[u64; 5]>| rows.into_iter().map(|[a, c, g, u, _]| [a, c, g, u]).collect();
        Library {
            input_reads: classes.iter().map(|class| class.reads).sum(),
            kept_reads,
            distinct_sequences: self.distinct_sequences,
            placed_reads: is_placed.then_some(self.placed_reads),
            unique_reads: is_placed.then_some(self.unique_reads),
            classes,
            first_base_by_length: known(self.first_base_by_length),
            bases_by_position: known(self.bases_by_position),
            signs,
        }
    }
}

/// Each sample's `reads` over their geometric mean, which is the scale that DESeq2 expects.
fn size_factors(reads: &[u64]) -> Vec<SizeFactor> {
    let logs: Vec<f64> = reads.iter().filter(|&&reads| reads > 0).map(|&reads| (reads as f64).ln()).collect();
    let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
    reads
        .iter()
        .map(|&reads| SizeFactor { factor: (reads > 0).then(|| rounded(reads as f64 / mean, 6)), reads })
        .collect()
}

/// The chromosomes with a cluster, and the longest: a draft genome has too many scaffolds to list.
pub(super) fn chromosomes_to_show(findings: &Findings) -> Vec<Chromosome> {
    let all = findings.hits.map_or(&[][..], |hits| &hits.chromosomes);
    let mut longest: Vec<&Chromosome> = all.iter().collect();
    longest.sort_by_key(|chromosome| Reverse(chromosome.length));
    let longest = longest.iter().take(LONGEST_CHROMOSOMES_SHOWN).map(|chromosome| &chromosome.name);
    let shown: HashSet<&String> =
        findings.calls.clusters.iter().map(|measured| &measured.cluster.chromosome).chain(longest).collect();
    all.iter().filter(|chromosome| shown.contains(&chromosome.name)).cloned().collect()
}
