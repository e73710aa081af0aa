//! The base at each position near either end: 1U, 10A, and whatever else biogenesis leaves there.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::features::{Context, FeatureBlock, Matrix};
use crate::io::Rows;
use crate::sequence::{BASES, base_code};

/// The bases counted from the 5′ end and from the 3′ end.
#[derive(Serialize, Deserialize)]
pub struct Positions<const FIVE_PRIME: usize, const THREE_PRIME: usize>;

/// Past the seed and the ping-pong site at 10; the two parts do not meet in a sequence of 20 nt.
pub type Ends = Positions<14, 6>;
/// The first base alone, for a kernel in which it should change what other features mean.
pub type FirstBase = Positions<1, 0>;

impl<const FIVE_PRIME: usize, const THREE_PRIME: usize> FeatureBlock for Positions<FIVE_PRIME, THREE_PRIME> {
    const NAME: &'static str = if THREE_PRIME == 0 { "first-base" } else { "ends" };
    const LEARNS: bool = false;
    const SPARSE: bool = true;

    fn fit(_: &Rows, _: &Context) -> Result<Self> {
        Ok(Self)
    }

    fn columns(&self) -> Vec<String> {
        let start = if THREE_PRIME == 0 { "first" } else { "start" };
        let places = (1..=FIVE_PRIME)
            .map(|at| format!("{start}_{at}"))
            .chain((1..=THREE_PRIME).map(|at| format!("end_{at}")));
        places.flat_map(|place| BASES.map(|base| format!("{place}_{}", char::from(base)))).collect()
    }

    fn transform(&self, rows: &Rows, _: &Context) -> Result<Matrix> {
        const ONE_HOT: [[f32; 4]; 5] = [
            [1.0, 0.0, 0.0, 0.0],
            [0.0, 1.0, 0.0, 0.0],
            [0.0, 0.0, 1.0, 0.0],
            [0.0, 0.0, 0.0, 1.0],
            [0.25; 4],
        ];
        Ok(Matrix::from_rows(4 * (FIVE_PRIME + THREE_PRIME), rows.sequences.iter(), |sequence, features| {
            let (start, end) = features.as_chunks_mut().0.split_at_mut(FIVE_PRIME);
            let mark = |(place, &base): (&mut [f32; 4], &u8)| *place = ONE_HOT[usize::from(base_code(base))];
            start.iter_mut().zip(sequence).for_each(mark);
            end.iter_mut().zip(sequence.iter().rev()).for_each(mark);
        }))
    }
}
