//! The result of a run, as `summary.json` holds it. It has no times and no folders, so equal runs give equal bytes.

use std::fmt;

use serde::Serialize;

use crate::cluster::{Cluster, Densities, Rule};
use crate::library::{Chromosome, Excess, Family, FileSummary, Signature};

/// Everything that a report shows. Serialise it for the whole of `summary.json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The version of pirnakit.
    pub(crate) version: String,
    /// The finding, in a sentence.
    pub conclusion: String,
    /// Whether the pooled reads or any one sample show piRNAs.
    pub pirnas_found: bool,
    /// What the user should know about the libraries before trusting the rest.
    pub warnings: Vec<String>,
    /// What the run was asked to do.
    pub(crate) settings: SettingsUsed,
    /// The one range of piRNA sizes for all samples.
    pub(crate) size_range: SizeRange,
    /// The distinct sequences that were called piRNAs.
    pub(crate) calls: CallCounts,
    /// All samples together.
    pub(crate) pooled: Library,
    /// Each sample, in the order given.
    pub(crate) samples: Vec<SampleSummary>,
    /// `None` if no reads were placed or aligned.
    pub cluster_search: Option<ClusterSearch>,
    /// The clusters, in genome order.
    pub(crate) clusters: Vec<Cluster>,
    /// The transposon families, in the order given.
    pub(crate) transposons: Vec<Family>,
    /// How the model that was learned from the library did.
    pub learned_model: Option<LearnedModel>,
    /// The chromosomes that hold a cluster, and the 100 longest, in genome order.
    pub(crate) chromosomes: Vec<Chromosome>,
}

impl Summary {
    /// How each file of each sample was read.
    pub fn files(&self) -> impl Iterator<Item = &FileSummary> {
        self.samples.iter().flat_map(|sample| &sample.files)
    }
}

/// The settings that bear on the result. Those of trimming are with each file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SettingsUsed {
    /// The shortest insert kept.
    pub min_length: usize,
    /// The longest.
    pub max_length: usize,
    /// The genome's file name.
    pub genome: Option<String>,
    /// Whether the hits are those of the user's aligner rather than ours.
    pub aligned_input: bool,
    /// The transposons' file name.
    pub(crate) transposons: Option<String>,
    /// The mismatches allowed on a transposon.
    pub transposon_mismatches: u8,
    /// The spike-ins' file name.
    pub spike_ins: Option<String>,
    /// The names of the files whose RNAs were added to the screen.
    pub ncrna: Vec<String>,
    /// The model's name, or its file's.
    pub model: String,
}

/// The lengths that count as piRNA size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct SizeRange {
    /// The shortest.
    pub min: usize,
    /// The longest.
    pub max: usize,
    /// Where the range comes from.
    pub source: SizeSource,
}

impl fmt::Display for SizeRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { min, max, .. } = self;
        if min == max { write!(f, "{min} nt") } else { write!(f, "{min}–{max} nt") }
    }
}

/// Where the range of piRNA sizes comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SizeSource {
    /// The reads.
    Inferred,
    /// The user.
    Given,
    /// The reads show none, so it is the usual one.
    Default,
}

/// Distinct sequences called piRNAs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CallCounts {
    /// With evidence from the library.
    pub supported: u64,
    /// On the model's word alone.
    pub sequence_only: u64,
}

/// One sample.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SampleSummary {
    /// The name of its columns in the count matrices.
    pub name: String,
    /// Its experimental group.
    pub group: Option<String>,
    /// How each of its files was read.
    pub files: Vec<FileSummary>,
    /// What to divide its counts by.
    pub size_factors: SizeFactors,
    /// What its reads are.
    #[serde(flatten)]
    pub library: Library,
}

/// Size factors from RNAs that do not depend on the piRNA pathway.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SizeFactors {
    /// From known miRNAs.
    pub mirna: SizeFactor,
    /// From siRNAs.
    pub sirna: SizeFactor,
    /// From the user's spike-ins.
    pub spike_in: SizeFactor,
}

/// A sample's reads of one kind, over their geometric mean across the samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SizeFactor {
    /// `None` if the sample has no such reads.
    pub factor: Option<f64>,
    /// The reads behind it.
    pub reads: u64,
}

/// The reads of one sample, or of all.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Library {
    /// The reads in the input.
    pub input_reads: u64,
    /// Those with an insert of a kept length.
    pub kept_reads: u64,
    /// Their distinct sequences.
    pub distinct_sequences: u64,
    /// Kept reads with a hit on the genome; `None` without one.
    pub placed_reads: Option<u64>,
    /// Those with exactly one.
    pub unique_reads: Option<u64>,
    /// Where the reads went. Each is in the first class that fits it, so the classes sum to the input.
    pub classes: Vec<ClassReads>,
    /// Kept reads by length, from `min_length` up, and by first base: A, C, G, U.
    pub first_base_by_length: Vec<[u64; 4]>,
    /// Distinct sequences of piRNA size, apart from structural RNAs, by position and base: A, C, G, U.
    pub bases_by_position: Vec<[u64; 4]>,
    /// The signs of piRNAs in those sequences.
    #[serde(flatten)]
    pub signs: Signs,
}

impl Library {
    /// The reads of the class called `name`.
    pub fn reads_of(&self, name: &str) -> u64 {
        self.classes.iter().find(|class| class.class == name).map_or(0, |class| class.reads)
    }
}

/// The reads of one class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ClassReads {
    /// Such as `too short`, `tRNA` or `piRNA`.
    pub class: String,
    /// All its reads.
    pub reads: u64,
    /// Its reads by length, from `min_length` up; empty for reads that were not kept.
    pub by_length: Vec<u64>,
}

/// The signs of piRNAs among reads of piRNA size.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Signs {
    /// Whether the 1U bias or the ping-pong is clear.
    pub pirnas_found: bool,
    /// Reads that begin with U.
    pub first_u: Excess,
    /// Reads with A at their tenth base.
    pub tenth_a: Excess,
    /// Overlaps of 5′ ends: 1 to 20 on the genome, or without one 10 to 20 by complementarity.
    pub ping_pong: Signature,
    /// Distances of 1 to 30 from a 3′ end to a 5′ end; `None` without a genome.
    pub phasing: Option<Signature>,
}

/// How clusters were sought.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClusterSearch {
    /// The background, and what counted as dense.
    pub(crate) unique_reads_per_kb: Densities,
    /// How many dense stretches failed each rule.
    pub(crate) rejected: Vec<(Rule, usize)>,
    /// Why there is no cluster, if there is none.
    pub why_none: Option<String>,
}

/// A model learned from the library, judged on clusters that it did not learn from.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LearnedModel {
    /// The cluster sequences that the saved model learned from.
    pub pirnas: usize,
    /// The fragments that it learned from.
    pub fragments: usize,
    /// The clusters held out to judge it.
    pub held_out_clusters: usize,
    /// The area under the ROC curve on those, against held-out fragments.
    pub auc: f64,
    /// The same for the run's own model.
    pub auc_of_run_model: f64,
    /// The same for the rule "starts with U".
    pub auc_of_first_u: f64,
}
