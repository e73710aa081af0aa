//! Genes as hashes: which k-mers they hold, and for a sample of those k-mers, whose they are.

use std::borrow::Cow;
use std::cmp::Reverse;

use fearless_simd::Simd;
use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::artefacts::low_complexity;
use super::chain::{Chain, SHORTEST_MATCH};
use super::kmers::{K, KmerSet, kmer_at, mix};
use super::{Class, Finding, Gene};
use crate::sequence::is_unambiguous;

/// The k-mers in the shortest match, of which at least one has a label.
const LABEL_SPACING: usize = SHORTEST_MATCH + 1 - K;

/// A set of genes. The built-in one borrows its tables straight from the program's image.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Catalogue<'a> {
    #[serde(borrow)]
    kmers: KmerSet<'a>,
    /// The k-mers of sequences that are not to be taken for the genes that they resemble.
    #[serde(borrow)]
    spared: KmerSet<'a>,
    #[serde(borrow)]
    labelled: LabelTable<'a>,
    /// For each label, its class and the end of its name in `names`.
    labels: Vec<(Class, u32)>,
    #[serde(borrow)]
    names: Cow<'a, str>,
    /// The score that a match needs. It grows with the catalogue, to keep chance matches rare.
    least_score: usize,
}

impl Catalogue<'_> {
    /// Where genes of one class share a k-mer, it goes to the earlier.
    pub fn new(genes: &[Gene], spared: &[Vec<u8>]) -> Self {
        let mut genes: Vec<&Gene> = genes.iter().collect();
        genes.sort_by_key(|gene| gene.class);
        let (mut labels, mut names, mut known) = (Vec::new(), String::new(), HashMap::new());
        let (mut owners, mut labelled) = (HashMap::new(), HashMap::new());
        for gene in &genes {
            let has_room = labels.len() + Class::ALL.len() <= usize::from(u16::MAX);
            let name =
                gene.name.as_deref().filter(|&name| has_room || known.contains_key(&(gene.class, name)));
            let label = *known.entry((gene.class, name.unwrap_or_default())).or_insert_with(|| {
                names.push_str(name.unwrap_or_default());
                labels.push((gene.class, names.len() as u32));
                (labels.len() - 1) as u16
            });
            label_kmers(gene, label, &mut owners, &mut labelled);
        }
        let spared: HashSet<u32> = spared.iter().flat_map(|sequence| kmers(sequence).flatten()).collect();
        Self {
            kmers: KmerSet::new(owners.keys().copied()),
            spared: KmerSet::new(spared.into_iter()),
            labelled: LabelTable::new(&labelled),
            labels,
            names: names.into(),
            least_score: SHORTEST_MATCH.max(owners.len().max(1).ilog2() as usize / 2 + 8),
        }
    }

    /// The gene that at least three quarters of `sequence` come from, and the score of the match.
    #[inline(always)]
    pub fn find<S: Simd>(&self, simd: S, sequence: &[u8]) -> Option<(usize, Finding<'_>)> {
        if sequence.len() < self.least_score {
            return None;
        }
        let chain = Chain::best(simd, &self.kmers, sequence);
        let score = chain.score();
        if score < self.least_score || 4 * chain.length() < 3 * sequence.len() {
            return None;
        }
        if score < sequence.len() && Chain::best(simd, &self.spared, sequence).score() > score {
            return None;
        }
        // A gene's k-mers carry its own label or those of earlier relatives, so the latest fits best.
        let mut best = None;
        self.labelled.for_each_label(chain, |label| {
            let finding = self.finding(label);
            best = best.max(Some((Reverse(finding.class), finding.gene.is_some(), label)));
        });
        Some((score, self.finding(best?.2)))
    }

    #[inline]
    fn finding(&self, label: u16) -> Finding<'_> {
        let (class, end) = self.labels[usize::from(label)];
        let start = label.checked_sub(1).map_or(0, |before| self.labels[usize::from(before)].1);
        Finding { class, gene: (start < end).then(|| &self.names[start as usize..end as usize]) }
    }
}

/// Simple repeats are left out, since they lie all over a genome and point to no gene.
fn kmers(sequence: &[u8]) -> impl Iterator<Item = Option<u32>> {
    let is_telling = |bases| is_unambiguous(bases) && low_complexity(bases).is_none();
    sequence.windows(K).map(move |bases| is_telling(bases).then(|| kmer_at(bases, 0)))
}

/// Claims a gene's new k-mers, and notes the owners of just enough that each of its matches has a label.
fn label_kmers(gene: &Gene, label: u16, owners: &mut HashMap<u32, u16>, labelled: &mut HashMap<u32, u16>) {
    // Related miRNAs and tRNAs differ in a base or two, and are worth telling apart.
    let spacing = if matches!(gene.class, Class::MiRna | Class::TRna) { 1 } else { LABEL_SPACING };
    let mut unlabelled = 0;
    for kmer in kmers(&gene.sequence) {
        let Some(kmer) = kmer else {
            unlabelled = 0;
            continue;
        };
        let owner = *owners.entry(kmer).or_insert(label);
        unlabelled = if labelled.contains_key(&kmer) { 0 } else { unlabelled + 1 };
        if unlabelled == spacing {
            labelled.insert(kmer, owner);
            unlabelled = 0;
        }
    }
}

/// A map from the hash of a k-mer to a label, as little-endian bytes.
#[derive(Clone, Serialize, Deserialize)]
struct LabelTable<'a> {
    /// Where each bucket of `entries` starts, and where the last ends.
    #[serde(borrow)]
    starts: Cow<'a, [u8]>,
    /// 16 more bits of the hash, then the label.
    #[serde(borrow)]
    entries: Cow<'a, [u8]>,
}

impl LabelTable<'_> {
    fn new(labelled: &HashMap<u32, u16>) -> Self {
        const BUCKET_ENTRIES: usize = 6;
        let buckets = labelled.len() / BUCKET_ENTRIES + 1;
        let mut sorted: Vec<_> =
            labelled.iter().map(|(&kmer, &label)| (Self::key(kmer, buckets), label)).collect();
        sorted.sort_unstable();
        let start = |bucket| sorted.partition_point(|entry| entry.0.0 < bucket) as u32;
        let entry = |&((_, check), label): &((usize, u16), u16)| u32::from(check) << 16 | u32::from(label);
        Self {
            starts: (0..=buckets).map(start).flat_map(u32::to_le_bytes).collect(),
            entries: sorted.iter().map(entry).flat_map(u32::to_le_bytes).collect(),
        }
    }

    #[inline]
    fn key(kmer: u32, buckets: usize) -> (usize, u16) {
        let hash = mix(!kmer);
        ((((hash >> 32) * buckets as u64) >> 32) as usize, hash as u16)
    }

    /// The entries that may be those of `kmer`, and the bits that would confirm one.
    #[inline(always)]
    fn bucket(&self, kmer: u32) -> (&[[u8; 4]], u16) {
        let starts = self.starts.as_chunks().0;
        let (bucket, check) = Self::key(kmer, starts.len() - 1);
        let [start, end] = [bucket, bucket + 1].map(|at| u32::from_le_bytes(starts[at]) as usize);
        (&self.entries.as_chunks().0[start..end], check)
    }

    /// Visits the labels of those of a chain's k-mers that have one.
    #[inline(always)]
    fn for_each_label(&self, chain: Chain, mut visit: impl FnMut(u16)) {
        // Reading each bucket's head without a branch on it fetches them all side by side.
        let heads = chain.outer_kmers().filter_map(|kmer| self.bucket(kmer).0.first());
        std::hint::black_box(heads.fold(0, |any, entry| any | entry[0]));
        chain.outer_kmers().for_each(|kmer| {
            let (entries, check) = self.bucket(kmer);
            let mut entries = entries.iter().map(|&entry| u32::from_le_bytes(entry));
            if let Some(entry) = entries.find(|entry| entry >> 16 == u32::from(check)) {
                visit(entry as u16);
            }
        });
    }
}
