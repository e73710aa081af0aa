//! Features 16 to 32 of Seyeddokht et al.: G+C content and the 16 dinucleotides, in percent.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::{Context, FeatureBlock, Matrix};
use crate::io::Rows;
use crate::sequence::{gc_percent, kmer_codes, kmer_text};

#[derive(Serialize, Deserialize)]
pub struct Composition;

impl FeatureBlock for Composition {
    const NAME: &'static str = "composition";
    const LEARNS: bool = false;

    fn fit(_: &Rows, _: &Context) -> Result<Self> {
        Ok(Self)
    }

    fn columns(&self) -> Vec<String> {
        ["%G+C".to_owned()]
            .into_iter()
            .chain((0..16).map(|code| format!("%{}", kmer_text(code, 2))))
            .collect()
    }

    fn transform(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        Ok(Matrix::from_rows(17, rows.sequences.iter(), |sequence, features| {
            let mut counts = [0_u32; 16];
            kmer_codes(sequence, 2).for_each(|code| counts[code as usize % 16] += 1);
            let each = 100.0 / sequence.len().saturating_sub(1).max(1) as f32;
            features[0] = gc_percent(sequence);
            features[1..].iter_mut().zip(counts).for_each(|(feature, count)| *feature = count as f32 * each);
        }))
    }
}
