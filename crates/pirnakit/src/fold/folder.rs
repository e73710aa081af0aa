//! Folding one pack of sequences, in memory that is reused from pack to pack.

use fearless_simd::{Level, dispatch, prelude::*};

use super::diagonal::Diagonal;
use super::energy::{MODEL, RT};
use super::pack::Pack;
use super::tables::{BAND, Layout, Tables};
use super::traceback::Traceback;
use super::{Energies, recurrence};
use crate::sequence::base_code;
use crate::{Job, Result};

/// Longer sequences mostly overflow a plain `f32` sum, so they start with wide sums.
pub(super) const MAX_NARROW_LENGTH: usize = 180;

/// A sequence, and the places for its results.
pub(super) struct Task<'a> {
    pub sequence: &'a [u8],
    /// Dots, to begin with.
    pub structure: &'a mut [u8],
    pub energies: &'a mut Energies,
}

/// One thread's working memory.
pub(super) struct Folder {
    level: Level,
    pack: Pack,
    diagonals: [Diagonal; BAND],
    buffer: Vec<f32>,
    codes: Vec<u8>,
}

/// The sequences that fit one vector at `level`.
pub(super) fn lanes(level: Level) -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::f32s::LEN
    }
    dispatch!(level, simd => of(simd))
}

impl Folder {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            pack: Pack::default(),
            diagonals: std::array::from_fn(|_| Diagonal::new()),
            buffer: Vec::new(),
            codes: Vec::new(),
        }
    }

    /// Folds up to [`lanes`] short sequences side by side, or one long one.
    pub fn fold(&mut self, tasks: &mut [Task], job: &Job) -> Result<()> {
        if tasks.iter().any(|task| task.sequence.len() > MAX_NARROW_LENGTH) {
            return self.fold_with::<true>(tasks, job);
        }
        self.fold_with::<false>(tasks, job)?;
        for task in tasks.iter_mut().filter(|task| !task.energies.ensemble_energy.is_finite()) {
            task.structure.fill(b'.');
            self.fold_with::<true>(std::slice::from_mut(task), job)?;
        }
        Ok(())
    }

    fn fold_with<const WIDE: bool>(&mut self, tasks: &mut [Task], job: &Job) -> Result<()> {
        let pack = &mut self.pack;
        let sequences: Vec<&[u8]> = tasks.iter().map(|task| task.sequence).collect();
        dispatch!(self.level, simd => pack.fill(simd, &sequences));
        let layout = Layout::new(pack.length, pack.stride);
        let mut tables = Tables::<WIDE>::new(&mut self.buffer, &layout);
        dispatch!(self.level, simd => recurrence::fill(simd, pack, &mut self.diagonals, &mut tables, layout, job))?;
        for (lane, task) in tasks.iter_mut().enumerate() {
            self.codes.clear();
            self.codes.extend(task.sequence.iter().map(|&base| base_code(base)));
            let energies = &tables.energies()[lane..];
            Traceback { model: &MODEL, codes: &self.codes, energies, layout }.write(task.structure);
            let whole = layout.prefix(task.sequence.len());
            let (mfe, log_sum) = (f64::from(energies[whole]), tables.log_sum(whole + lane));
            *task.energies = Energies {
                mfe: mfe / 100.0,
                ensemble_energy: 0.0 - log_sum * RT / 100.0,
                mfe_frequency: (-mfe / RT - log_sum).exp().min(1.0),
            };
        }
        Ok(())
    }
}
