//! Features 33 to 48 of Seyeddokht et al., from the folded sequence, with microPred's formulas.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::{Context, FeatureBlock, Matrix};
use crate::fold::fold_rows;
use crate::io::Rows;
use crate::sequence::gc_percent;

const COLUMNS: [&str; 16] = [
    "MFEI1", "MFEI2", "MFEI3", "MFEI4", "dG", "dP", "NEFE", "Freq", "Diff", "|A-U|/L", "|G-C|/L", "|G-U|/L",
    "ABS", "%(A-U)/s", "%(G-U)/s", "%(G-C)/s",
];

#[derive(Serialize, Deserialize)]
pub struct Structure;

/// The stems of a structure, and its A-U, G-C and G-U pairs. `open` is scratch space.
///
/// A stem is a chain of two or more nested pairs with at most one unpaired base on each side between neighbours.
pub(super) fn stems_and_pairs(sequence: &[u8], structure: &[u8], open: &mut Vec<usize>) -> (u32, [u32; 3]) {
    let (mut stems, mut pairs) = (0, [0; 3]);
    // The pair that closed last, and the length of the chain that it ends.
    let (mut inner, mut chain) = ((0, 0), 0);
    for (j, &symbol) in structure.iter().enumerate() {
        if symbol == b'(' {
            open.push(j);
        } else if let Some(i) = open.pop_if(|_| symbol == b')') {
            let continues = chain > 0 && i < inner.0 && inner.0 - i <= 2 && j - inner.1 <= 2;
            (inner, chain) = ((i, j), if continues { chain + 1 } else { 1 });
            stems += u32::from(chain == 2);
            let has = |base| usize::from(sequence[i] == base || sequence[j] == base);
            pairs[2 - 2 * has(b'A') - has(b'C')] += 1;
        }
    }
    (stems, pairs)
}

impl FeatureBlock for Structure {
    const NAME: &'static str = "structure";
    const LEARNS: bool = false;
    const COSTLY: bool = true;

    fn fit(_: &Rows, _: &Context) -> Result<Self> {
        Ok(Self)
    }

    fn columns(&self) -> Vec<String> {
        COLUMNS.map(String::from).into()
    }

    fn transform(&self, rows: &Rows, context: &Context) -> Result<Matrix> {
        let folds = fold_rows(rows, context.job)?;
        let ratio =
            |numerator: f32, denominator: f32| if denominator == 0.0 { 0.0 } else { numerator / denominator };
        let mut open = Vec::new();
        Ok(Matrix::from_rows(COLUMNS.len(), 0..rows.len(), |row, features| {
            let (sequence, energies) = (&rows.sequences[row], &folds.energies[row]);
            let (stems, pairs) = stems_and_pairs(sequence, &folds.structures[row], &mut open);
            let (length, stems, [au, gc, gu]) =
                (sequence.len() as f32, stems as f32, pairs.map(|count| count as f32));
            let (mfe, pairs) = (energies.mfe as f32, au + gc + gu);
            let dg = ratio(mfe, length);
            let per_stem = |count: f32| ratio(ratio(100.0 * count, pairs), stems);
            features.copy_from_slice(&[
                ratio(dg, gc_percent(sequence)),
                ratio(dg, stems),
                dg / (stems + 1.0),
                ratio(mfe, pairs),
                dg,
                ratio(pairs, length),
                ratio(energies.ensemble_energy as f32, length),
                energies.mfe_frequency as f32,
                ratio((energies.mfe - energies.ensemble_energy) as f32, length),
                ratio(au, length),
                ratio(gc, length),
                ratio(gu, length),
                ratio(pairs, stems),
                per_stem(au),
                per_stem(gu),
                per_stem(gc),
            ]);
        }))
    }
}
