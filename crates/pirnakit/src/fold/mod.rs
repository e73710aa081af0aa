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
use crate::io::{RowReader, Rows};
use crate::sequence::{Distinct, Ragged, Sequences};
use crate::{Error, Job, Result, runtime};

/// The longest sequence that can be folded, in nucleotides. Time grows with its cube, memory with its square.
const MAX_LENGTH: usize = 15_000;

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

/// Folds sequences of any mix of lengths up to 15,000 nt. Ambiguous bases stay unpaired.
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
    check_lengths(sequences, |index, fault| Error::Data(format!("sequence {} {fault}", index + 1)))?;
    let fold = |sequences| job.install(|| fold_at(runtime::simd::level(), sequences, job));
    let distinct = Distinct::new(sequences.len(), |index| &sequences[index]);
    if !distinct.has_copies() {
        return fold(sequences);
    }
    let Folds { structures, energies } = fold(&sequences.select(&distinct.firsts))?;
    Ok(Folds {
        structures: distinct.spread(|place| &structures[place]).collect(),
        energies: distinct.spread(|place| energies[place]).collect(),
    })
}

/// [`fold`], with a sequence that is too long named by its file, line and id.
pub(crate) fn fold_rows(rows: &Rows, job: &Job) -> Result<Folds> {
    check_rows(rows).and_then(|()| fold(&rows.sequences, job))
}

/// Folds every batch of `reader`, as [`RowReader::map_batches`] does: `present` runs in parallel, and
/// `consume` gets its results in input order.
pub fn fold_batches<T: Send>(
    reader: RowReader,
    job: &Job,
    present: impl Fn(Rows, Folds) -> T + Sync,
    mut consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    enum Batch<T> {
        Folded(T),
        /// The limit on memory holds for one call of `fold`, so batches with long sequences take turns.
        Waiting(Box<Rows>),
    }
    let finish = |rows: Rows| fold(&rows.sequences, job).map(|folds| present(rows, folds));
    let begin = |rows: Rows| {
        if rows.sequences.iter().all(|sequence| sequence.len() <= schedule::MAX_SMALL_LENGTH) {
            finish(rows).map(Batch::Folded)
        } else {
            check_rows(&rows).map(|()| Batch::Waiting(Box::new(rows)))
        }
    };
    reader.map_batches(job, begin, |batch| match batch {
        Batch::Folded(result) => consume(result),
        Batch::Waiting(rows) => consume(finish(*rows)?),
    })
}

fn check_rows(rows: &Rows) -> Result<()> {
    check_lengths(&rows.sequences, |row, fault| {
        rows.error(row, format!("{} {fault}", String::from_utf8_lossy(&rows.ids[row])))
    })
}

/// Fails at the first sequence that is too long. `name` gets its index, and the words to follow its name.
fn check_lengths(sequences: &Sequences, name: impl Fn(usize, String) -> Error) -> Result<()> {
    let Some(index) = sequences.iter().position(|sequence| sequence.len() > MAX_LENGTH) else {
        return Ok(());
    };
    let length = sequences[index].len();
    Err(name(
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
