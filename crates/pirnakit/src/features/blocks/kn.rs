//! Kn of piRPred: the distances, in bases, among a sequence and its k nearest training sequences.
//!
//! The paper's (k+1)×(k+1) matrix is symmetric with a zero diagonal, so its upper triangle is kept:
//! that halves the squared Frobenius distance, which only doubles γ.

use serde::{Deserialize, Serialize};

use crate::features::pool::{Member, Pool, far_distance, outwards, sequence_tag};
use crate::features::{Context, FeatureBlock, Matrix, Needs};
use crate::io::Rows;
use crate::{Error, Result};

/// The paper sweeps k to 50, which is already 1,275 features.
const MAX_NEIGHBOURS: usize = 64;

#[derive(Serialize, Deserialize)]
pub struct Kn {
    neighbours: usize,
    /// The distance to a neighbour that does not exist.
    far: f32,
    pool: Pool,
}

impl Kn {
    /// The target, then the nearest locus of each of its k nearest other sequences, as (start, sequence).
    fn find_nearest(&self, members: &[Member], target: (u64, u32), found: &mut Vec<(u64, u32)>) {
        let (start, _) = target;
        found.clear();
        found.push(target);
        let mut nearest_first = outwards(members, start, start..start);
        while found.len() <= self.neighbours
            && let Some(next) = nearest_first.next()
        {
            if found.iter().all(|&(_, sequence)| sequence != next.sequence) {
                found.push((next.start, next.sequence));
            }
        }
    }

    fn distance(&self, found: &[(u64, u32)], first: usize, second: usize) -> f32 {
        found.get(second).map_or(self.far, |(start, _)| start.abs_diff(found[first].0) as i64 as f32)
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.neighbours)
            .flat_map(|first| (first + 1..=self.neighbours).map(move |second| (first, second)))
    }
}

impl FeatureBlock for Kn {
    const NAME: &'static str = "kn";
    const NEEDS: Needs = Needs::LOCI;
    const STANDARDISED: bool = false;

    fn fit(training: &Rows, context: &Context) -> Result<Self> {
        let kn = Self {
            neighbours: context.settings.neighbours,
            far: far_distance(training, context),
            pool: Pool::new(training, context),
        };
        if kn.is_sound() {
            Ok(kn)
        } else {
            Err(Error::Usage(format!("--neighbours must be 1 to {MAX_NEIGHBOURS}")))
        }
    }

    fn columns(&self) -> Vec<String> {
        self.pairs().map(|(first, second)| format!("distance_{first}_{second}")).collect()
    }

    fn transform(&self, rows: &Rows, context: &Context) -> Result<Matrix> {
        let members = self.pool.by_chromosome_id(rows, context);
        let pairs: Vec<(usize, usize)> = self.pairs().collect();
        let (mut found, mut densest) = (Vec::new(), Vec::new());
        Ok(Matrix::from_rows(
            pairs.len(),
            rows.sequences.iter().zip(rows.loci.iter()),
            |(sequence, loci), features| {
                let tag = sequence_tag(sequence);
                // The locus breaks ties, so that the order of a table's rows does not matter.
                let mut least = (f32::INFINITY, 0);
                densest.clear();
                for locus in loci {
                    self.find_nearest(members[locus.chromosome.index()], (locus.start, tag), &mut found);
                    let spread = (
                        (1..=self.neighbours).map(|second| self.distance(&found, 0, second)).sum(),
                        locus.start,
                    );
                    if spread < least {
                        least = spread;
                        std::mem::swap(&mut found, &mut densest);
                    }
                }
                features.iter_mut().zip(&pairs).for_each(|(feature, &(first, second))| {
                    *feature = self.distance(&densest, first, second)
                });
            },
        ))
    }

    fn is_sound(&self) -> bool {
        (1..=MAX_NEIGHBOURS).contains(&self.neighbours)
    }
}
