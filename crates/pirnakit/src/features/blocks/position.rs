//! Nearness to the centromere and to a telomere, on a scale that carries from one arm to another.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::{Context, FeatureBlock, Matrix, Needs};
use crate::io::Rows;

/// Nearer than this, in bases, is all one: clusters are as long.
const NEAR: f32 = 1e5;

#[derive(Serialize, Deserialize)]
pub struct Position;

impl FeatureBlock for Position {
    const NAME: &'static str = "position";
    const NEEDS: Needs = Needs::LOCI.and(Needs::ASSEMBLY);
    const LEARNS: bool = false;

    fn fit(_: &Rows, _: &Context) -> Result<Self> {
        Ok(Self)
    }

    fn columns(&self) -> Vec<String> {
        ["log_to_centromere", "log_to_telomere"].map(String::from).into()
    }

    /// With several loci, the mean over them. A scaffold that could not be placed is mostly
    /// heterochromatin, and counts as next to both.
    fn transform(&self, rows: &Rows, context: &Context) -> Result<Matrix> {
        let landmarks = super::kd::landmarks_by_chromosome_id(rows, context);
        Ok(Matrix::from_rows(2, rows.loci.iter(), |loci, features| {
            for locus in loci {
                let [t1, t2, c1, c2] = landmarks[locus.chromosome.index()]
                    .map_or([None; 4], |on| super::kd::distances(locus.start, &on));
                for (feature, distances) in features.iter_mut().zip([[c1, c2], [t1, t2]]) {
                    let nearest = distances.into_iter().flatten().min().unwrap_or(0);
                    *feature += (NEAR + nearest as f32).log10() / loci.len() as f32;
                }
            }
        }))
    }
}
