//! RNA secondary structure under the Turner 2004 energy model, with RNAfold's defaults.
//!
//! `schedule` groups sequences into a `pack`; `recurrence` and `multiloop` fill the `tables` with
//! `weight`s, which hold the least energy and the partition function together; `traceback` reads the
//! structure. `energy` defines the model, `lookup` lays it out for vectors, and `diagonal` fetches from that.

mod boltzmann;
mod diagonal;
mod energy;
mod folder;
mod lookup;
mod multiloop;
mod pack;
mod parameters;
mod recurrence;
mod schedule;
mod tables;
#[cfg(test)]
mod tests;
mod traceback;
mod weight;

use fearless_simd::Level;

use self::folder::Task;
use crate::sequence::{Ragged, Sequences};
use crate::{Error, Job, Result, runtime};

/// The longest sequence that can be folded, in nucleotides. Time grows with its cube, memory with its square.
pub const MAX_LENGTH: usize = 15_000;

/// The free energies of one sequence at 37 °C.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Energies {
    /// The minimum free energy, in kcal/mol.
    pub mfe: f64,
    /// The free energy of the ensemble of all structures, in kcal/mol.
    pub ensemble_energy: f64,
    /// The MFE structure's share of the ensemble, exp((ensemble energy − MFE) / RT).
    pub mfe_frequency: f64,
}

/// The results of [`fold`], in the order of its sequences.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Folds {
    /// Each MFE structure in dot-bracket notation.
    pub structures: Ragged<u8>,
    /// Each sequence's energies.
    pub energies: Vec<Energies>,
}

/// Folds sequences of any mix of lengths up to [`MAX_LENGTH`]. Ambiguous bases stay unpaired.
///
/// A sequence's result does not depend on the others, the thread count or the instruction set.
///
/// ```
/// use pirnakit::{Job, fold::fold};
///
/// let folds = fold(&["GGACTTCGGTCC"].into_iter().collect(), &Job::new(None)?)?;
/// assert_eq!(&folds.structures[0], b"((((....))))");
/// assert_eq!(folds.energies[0].mfe, -4.2);
/// # Ok::<(), pirnakit::Error>(())
/// ```
pub fn fold(sequences: &Sequences, job: &Job) -> Result<Folds> {
    if let Some((index, problem)) = find_too_long(sequences) {
        return Err(Error::Data(format!("sequence {} {problem}", index + 1)));
    }
    job.install(|| fold_at(runtime::simd::level(), sequences, job))
}

/// The first sequence that is too long to fold, and words to follow its name in a message.
pub fn find_too_long(sequences: &Sequences) -> Option<(usize, String)> {
    let index = sequences.iter().position(|sequence| sequence.len() > MAX_LENGTH)?;
    let length = sequences[index].len();
    Some((
        index,
        format!("has {length} nt, and folding stops at {MAX_LENGTH}; leave it out or cut it into pieces"),
    ))
}

fn fold_at(level: Level, sequences: &Sequences, job: &Job) -> Result<Folds> {
    let mut folds =
        Folds { structures: sequences.clone(), energies: vec![Energies::default(); sequences.len()] };
    let mut dots = folds.structures.items_mut();
    dots.fill(b'.');
    let tasks = sequences.iter().zip(&mut folds.energies).map(|(sequence, energies)| {
        let structure = dots.split_off_mut(..sequence.len()).expect("there is a dot for every base");
        Task { sequence, structure, energies }
    });
    schedule::run(tasks.collect(), level, job)?;
    Ok(folds)
}
