//! Features 1 to 15 of Seyeddokht et al.: overlapping matches of gapped motifs from Liu et al. 2014.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::gapped::MotifCounter;
use crate::features::{Context, FeatureBlock, Matrix};
use crate::io::Rows;

const MOTIFS: [&str; 15] = [
    "ANAA", "CNTG", "CNTA", "CTNT", "CNTC", "CAC", "CNTNT", "GNCA", "ATA", "ANTT", "TGNNT", "GNAC", "CTT",
    "ANNCT", "AGNG",
];

#[derive(Serialize, Deserialize)]
pub struct Motifs;

impl FeatureBlock for Motifs {
    const NAME: &'static str = "motifs";
    const LEARNS: bool = false;

    fn fit(_: &Rows, _: &Context) -> Result<Self> {
        Ok(Self)
    }

    fn columns(&self) -> Vec<String> {
        MOTIFS.map(String::from).into()
    }

    fn transform(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        Ok(MotifCounter::new(&MOTIFS).count(&rows.sequences))
    }
}
