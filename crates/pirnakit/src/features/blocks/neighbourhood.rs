//! Collective classification: how near the training piRNAs and the other training sequences lie,
//! on the same strand and on the opposite one. Unlabelled sequences, if given, add their own columns.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::memory::{distinct_labelled, is_hidden_in_training};
use crate::features::pool::{Candidate, Pool, outwards, sequence_tag};
use crate::features::{Context, FeatureBlock, Matrix, Needs};
use crate::genome::Strand;
use crate::io::Rows;

/// The distance to the nearest, third and ninth neighbour tells an overlap, a cluster and a region.
const RANKS: [usize; 3] = [1, 3, 9];
/// Distances are between 5′ ends, as log₁₀(1 + bases), and end here.
const FURTHEST: u64 = 10_000_000;
/// One training row in three loses its neighbours over a megabase.
const HIDDEN_ONE_IN: u64 = 3;
const HIDDEN_BASES: u64 = 1_000_000;
const KINDS: [&str; 4] = ["other", "pirna", "unlabelled", "unlabelled_1U"];

#[derive(Serialize, Deserialize)]
pub struct Neighbourhood {
    /// For each kind of neighbour, those on the plus and on the minus strand.
    pools: Vec<[Pool; 2]>,
}

/// The place in [`KINDS`]. Without a label, the first base is the best hint at one.
fn kind_of(candidate: &Candidate) -> usize {
    candidate.label.map_or(2 + usize::from(candidate.sequence.first() == Some(&b'T')), usize::from)
}

impl Neighbourhood {
    /// With several loci, the mean over them.
    fn features(&self, rows: &Rows, context: &Context, is_hidden: impl Fn(&[u8]) -> bool) -> Matrix {
        let members: Vec<_> = self
            .pools
            .iter()
            .map(|pools| pools.each_ref().map(|pool| pool.by_chromosome_id(rows, context)))
            .collect();
        let width = self.pools.len() * 2 * RANKS.len();
        Matrix::from_rows(width, rows.sequences.iter().zip(rows.loci.iter()), |(sequence, loci), features| {
            let (tag, is_hidden) = (sequence_tag(sequence), is_hidden(sequence));
            for locus in loci {
                let position = locus.five_prime();
                let before = u64::from(tag) % HIDDEN_BASES;
                let gap = if is_hidden {
                    position.saturating_sub(before)..position + HIDDEN_BASES - before
                } else {
                    position..position
                };
                let strands = if locus.strand == Strand::Plus { [0, 1] } else { [1, 0] };
                let lists = members
                    .iter()
                    .flat_map(|by_strand| strands.map(|strand| by_strand[strand][locus.chromosome.index()]));
                for (list, features) in lists.zip(features.chunks_exact_mut(RANKS.len())) {
                    let (mut others, mut passed) =
                        (outwards(list, position, gap.clone()).filter(|member| member.sequence != tag), 0);
                    for (feature, rank) in features.iter_mut().zip(RANKS) {
                        let neighbour = others.nth(rank - std::mem::replace(&mut passed, rank) - 1);
                        let distance = neighbour
                            .map_or(FURTHEST, |member| member.start.abs_diff(position).min(FURTHEST));
                        *feature += (1.0 + distance as f32).log10() / loci.len() as f32;
                    }
                }
            }
        })
    }
}

impl FeatureBlock for Neighbourhood {
    const NAME: &'static str = "neighbourhood";
    const NEEDS: Needs = Needs::LOCI;

    fn fit(training: &Rows, context: &Context) -> Result<Self> {
        distinct_labelled(training, Self::NAME)?;
        let pool = |kind: usize, strand: Strand| {
            Pool::of_some(training, context, |c| {
                (kind_of(c) == kind && c.locus.strand == strand).then(|| c.locus.five_prime())
            })
        };
        let kinds = if context.references.unlabelled.is_some() { KINDS.len() } else { 2 };
        Ok(Self {
            pools: (0..kinds).map(|kind| [pool(kind, Strand::Plus), pool(kind, Strand::Minus)]).collect(),
        })
    }

    fn columns(&self) -> Vec<String> {
        let lists = KINDS[..self.pools.len()]
            .iter()
            .flat_map(|kind| ["same", "opposite"].map(|strand| format!("{kind}_{strand}_strand")));
        lists.flat_map(|list| RANKS.map(|rank| format!("{list}_{rank}"))).collect()
    }

    fn transform(&self, rows: &Rows, context: &Context) -> Result<Matrix> {
        Ok(self.features(rows, context, |_| false))
    }

    /// Some rows lie, as it were, in a region that training never saw. From them the learner finds
    /// that an empty neighbourhood leaves the verdict to the sequence.
    fn transform_training(&self, rows: &Rows, context: &Context) -> Result<Matrix> {
        Ok(self.features(rows, context, |sequence| is_hidden_in_training(sequence, HIDDEN_ONE_IN)))
    }

    fn is_sound(&self) -> bool {
        (1..=KINDS.len()).contains(&self.pools.len())
    }
}
