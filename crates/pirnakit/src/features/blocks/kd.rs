//! Kd of piRPred: the distances, in bases, to both telomeres and both sides of the centromere.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::pool::far_distance;
use crate::features::{Context, FeatureBlock, Matrix, Needs};
use crate::genome::Landmarks;
use crate::io::Rows;

#[derive(Serialize, Deserialize)]
pub struct Kd {
    /// The paper's "infinity": for the other arm's landmarks, inside a landmark, and on a scaffold.
    far: f32,
}

/// The paper's t1, t2, c1 and c2 for one position.
pub(super) fn distances(position: u64, landmarks: &Landmarks) -> [Option<u64>; 4] {
    let to_first = position.checked_sub(landmarks.first_telomere_end);
    let to_last = landmarks.last_telomere_start.and_then(|start| start.checked_sub(position));
    if to_first.is_none() || landmarks.last_telomere_start.is_some_and(|start| position >= start) {
        return [None; 4];
    }
    match landmarks.centromere {
        None => [to_first, to_last, None, None],
        Some((start, _)) if position < start => [to_first, None, Some(start - position), None],
        Some((_, end)) if position >= end => [None, to_last, None, Some(position - end)],
        Some(_) => [None; 4],
    }
}

pub(super) fn landmarks_by_chromosome_id(rows: &Rows, context: &Context) -> Vec<Option<Landmarks>> {
    let assembly = context.references.assembly.as_deref();
    rows.by_chromosome(|name| assembly?.find(name)?.landmarks)
}

impl FeatureBlock for Kd {
    const NAME: &'static str = "kd";
    const NEEDS: Needs = Needs::LOCI.and(Needs::ASSEMBLY);
    const STANDARDISED: bool = false;

    fn fit(training: &Rows, context: &Context) -> Result<Self> {
        Ok(Self { far: far_distance(training, context) })
    }

    fn columns(&self) -> Vec<String> {
        ["telomere_1", "telomere_2", "centromere_1", "centromere_2"].map(String::from).into()
    }

    fn transform(&self, rows: &Rows, context: &Context) -> Result<Matrix> {
        let landmarks = landmarks_by_chromosome_id(rows, context);
        Ok(Matrix::from_rows(4, rows.loci.iter(), |loci, features| {
            features.fill(self.far);
            for locus in loci {
                let Some(landmarks) = &landmarks[locus.chromosome.index()] else { continue };
                for (least, distance) in features.iter_mut().zip(distances(locus.start, landmarks)) {
                    *least = distance.map_or(*least, |distance| least.min(distance as f32));
                }
            }
        }))
    }
}
