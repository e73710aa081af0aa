//! Setting aside the sequences that cannot be piRNAs, whatever their length and place.

use std::path::Path;

use hashbrown::HashSet;
use rayon::prelude::*;

use super::inputs::Resources;
use crate::io::{FastxReader, Input};
use crate::library::Pool;
use crate::search::{Class, Finding, PLACED_LENGTHS};
use crate::sequence::is_unambiguous;
use crate::{Error, Job, Result};

/// The classes whose reads are pieces of longer RNAs.
pub(super) const LONG_RNAS: [Class; 7] =
    [Class::RRna, Class::TRna, Class::YRna, Class::VaultRna, Class::SnRna, Class::SnoRna, Class::OtherRna];
const ROWS_PER_REPORT: usize = 1 << 14;
/// A read belongs to a spike-in if they share this many bases, or the whole of a shorter spike-in.
const SHARED_BASES: usize = 18;

/// The words by which spike-ins are known.
pub(super) struct SpikeIns {
    word_length: usize,
    words: HashSet<Vec<u8>>,
}

impl SpikeIns {
    /// Reads spike-ins from FASTA. Of one with random flanks, written N, the fixed core counts.
    pub fn read(path: &Path) -> Result<Self> {
        let (mut reader, mut cores) = (FastxReader::new(Input::open(path)?), Vec::new());
        while let Some(record) = reader.next_record()? {
            let core = record.sequence.split(|&base| !is_unambiguous(&[base])).max_by_key(|core| core.len());
            let too_short =
                || Error::at_line(path.display(), record.line, "a spike-in needs 12 fixed bases in a row");
            cores.push(
                core.filter(|core| core.len() >= *PLACED_LENGTHS.start()).ok_or_else(too_short)?.to_vec(),
            );
        }
        let shortest = cores
            .iter()
            .map(Vec::len)
            .min()
            .ok_or_else(|| Error::in_file(path.display(), "there is no spike-in"))?;
        let word_length = shortest.min(SHARED_BASES);
        Ok(Self {
            word_length,
            words: cores.iter().flat_map(|core| core.windows(word_length)).map(Vec::from).collect(),
        })
    }

    fn contains(&self, read: &[u8]) -> bool {
        read.windows(self.word_length).any(|word| self.words.contains(word))
    }
}

/// Why a sequence is set aside.
#[derive(Clone, Copy)]
pub(super) enum Exclusion<'a> {
    SpikeIn,
    Screen(Finding<'a>),
}

/// The screen's word on each sequence of a pool.
pub(super) struct Screened<'a> {
    pub exclusions: Vec<Option<Exclusion<'a>>>,
    pub is_passed: Vec<bool>,
}

impl<'a> Screened<'a> {
    pub fn new(pool: &Pool, resources: &'a Resources, job: &Job) -> Result<Self> {
        job.begin("Screening", Some(pool.len() as u64));
        let mut exclusions = vec![None; pool.len()];
        exclusions.par_chunks_mut(ROWS_PER_REPORT).enumerate().try_for_each(|(chunk, exclusions)| {
            for (exclusion, row) in exclusions.iter_mut().zip(chunk * ROWS_PER_REPORT..) {
                let bases = &pool.sequences[row];
                let is_spike_in =
                    resources.spike_ins.as_ref().is_some_and(|spike_ins| spike_ins.contains(bases));
                *exclusion = if is_spike_in {
                    Some(Exclusion::SpikeIn)
                } else {
                    resources.screen.check(bases).map(Exclusion::Screen)
                };
            }
            job.advance(exclusions.len() as u64)
        })?;
        Ok(Self { is_passed: exclusions.iter().map(Option::is_none).collect(), exclusions })
    }

    pub fn passed_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.is_passed.len()).filter(|&row| self.is_passed[row])
    }
}
