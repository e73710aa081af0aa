//! Joining the rows of a table that share an id and a sequence into one row with several loci.
//!
//! They need not be adjacent, so the table is read twice. A large one waits in a temporary file,
//! which also serves pipes, and only a hash of each row stays in memory.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::Rows;
use super::table::TableReader;
use crate::genome::{ChromosomeNames, Locus};
use crate::sequence::{Ragged, fingerprint};
use crate::{Error, Result};

/// Few, because nothing overlaps the reading of the first ones or the merging of the last.
const CHUNKS_AT_ONCE: usize = 4;
const BATCHES_IN_MEMORY: usize = if cfg!(test) { 1 } else { 32 };

/// 96 bits of hash: two of a billion different rows collide once in 10¹¹ tables.
type RowKey = [u32; 3];

pub(super) struct MergedTable {
    waiting: Waiting,
    /// The loci of repeated rows with the number of their first row, last first.
    later_loci: Vec<(u32, Locus)>,
    chromosomes: Arc<Vec<String>>,
    rows_given: u32,
}

#[derive(Default)]
struct FirstPass {
    first_rows: HashMap<RowKey, u32>,
    labels: Vec<bool>,
    rows_kept: u32,
    later_loci: Vec<(u32, Locus)>,
    chromosomes: ChromosomeNames,
    waiting: Waiting,
}

impl FirstPass {
    fn take(&mut self, batches: Vec<Rows>) -> Result<()> {
        let keys: Vec<Vec<Option<RowKey>>> = batches.par_iter().map(row_keys).collect();
        self.first_rows.reserve(keys.iter().map(Vec::len).sum());
        let mut new_rows = Vec::new();
        for (mut rows, keys) in batches.into_iter().zip(keys) {
            rows.renumber_chromosomes(&mut self.chromosomes);
            let mut kept = Vec::with_capacity(rows.len());
            for (row, key) in keys.into_iter().enumerate() {
                match key.map(|key| self.first_rows.entry(key)) {
                    Some(Entry::Occupied(first)) => {
                        if self.labels.get(*first.get() as usize) != rows.labels.get(row) {
                            return Err(
                                rows.error(row, "an earlier row gives this id and sequence the other label")
                            );
                        }
                        self.later_loci.extend(rows.loci[row].iter().map(|&locus| (*first.get(), locus)));
                        continue;
                    }
                    Some(Entry::Vacant(entry)) => drop(entry.insert(self.rows_kept)),
                    None => {}
                }
                kept.push(row);
                self.labels.extend(rows.labels.get(row));
                self.rows_kept += 1;
            }
            if !kept.is_empty() {
                new_rows.push(if kept.len() < rows.len() { rows.select(&kept) } else { rows });
            }
        }
        self.waiting.extend(new_rows)
    }
}

/// Rows without an id have no key, and never merge.
fn row_keys(rows: &Rows) -> Vec<Option<RowKey>> {
    let key = |(id, sequence): (&[u8], &[u8])| {
        let hash = xxh3_128_with_seed(sequence, fingerprint(id));
        (!id.is_empty()).then_some([hash as u32, (hash >> 32) as u32, (hash >> 64) as u32])
    };
    rows.ids.iter().zip(rows.sequences.iter()).map(key).collect()
}

impl MergedTable {
    /// Makes the first pass.
    pub fn read(mut table: TableReader) -> Result<Self> {
        let mut pass = FirstPass::default();
        let mut batches = table.next_batches(CHUNKS_AT_ONCE)?;
        while !batches.is_empty() {
            let (taken, next) = rayon::join(|| pass.take(batches), || table.next_batches(CHUNKS_AT_ONCE));
            batches = taken.and(next)?;
        }
        let FirstPass { mut later_loci, chromosomes, mut waiting, .. } = pass;
        later_loci.par_sort_unstable_by(|a, b| b.cmp(a));
        later_loci.dedup();
        waiting.rewind()?;
        Ok(Self { waiting, later_loci, chromosomes: Arc::new(chromosomes.into_names()), rows_given: 0 })
    }

    pub fn next_rows(&mut self) -> Result<Option<Rows>> {
        let Some(mut rows) = self.waiting.pop()? else { return Ok(None) };
        let numbers = self.rows_given..self.rows_given + rows.len() as u32;
        self.rows_given = numbers.end;
        rows.chromosomes = self.chromosomes.clone();
        if self.later_loci.last().is_some_and(|(number, _)| numbers.contains(number)) {
            let (mut merged, mut loci) = (Ragged::default(), Vec::new());
            for (number, first) in numbers.zip(rows.loci.iter()) {
                first.clone_into(&mut loci);
                while let Some((_, locus)) = self.later_loci.pop_if(|(later, _)| *later == number) {
                    loci.extend((!first.contains(&locus)).then_some(locus));
                }
                merged.push(&loci);
            }
            rows.loci = merged;
        }
        Ok(Some(rows))
    }
}

/// Batches between the passes: the first in memory, the rest in a nameless file.
#[derive(Default)]
struct Waiting {
    in_memory: VecDeque<Rows>,
    file: Option<File>,
    sizes_in_file: VecDeque<usize>,
}

fn temporary_file_error(error: io::Error) -> Error {
    Error::io(format_args!("a temporary file in {}", std::env::temp_dir().display()), error)
}

impl Waiting {
    fn extend(&mut self, mut batches: Vec<Rows>) -> Result<()> {
        self.in_memory.extend(batches.drain(..batches.len().min(BATCHES_IN_MEMORY - self.in_memory.len())));
        let save = |rows: Rows| postcard::to_stdvec(&rows).expect("rows are plain data");
        for bytes in batches.into_par_iter().map(save).collect::<Vec<_>>() {
            self.sizes_in_file.push_back(bytes.len());
            let file = self.file.take().map_or_else(tempfile::tempfile, Ok).map_err(temporary_file_error)?;
            self.file.insert(file).write_all(&bytes).map_err(temporary_file_error)?;
        }
        Ok(())
    }

    fn rewind(&mut self) -> Result<()> {
        self.file.as_mut().map_or(Ok(()), File::rewind).map_err(temporary_file_error)
    }

    fn pop(&mut self) -> Result<Option<Rows>> {
        if let Some(rows) = self.in_memory.pop_front() {
            return Ok(Some(rows));
        }
        let (Some(file), Some(size)) = (&mut self.file, self.sizes_in_file.pop_front()) else {
            return Ok(None);
        };
        let mut bytes = vec![0; size];
        file.read_exact(&mut bytes).map_err(temporary_file_error)?;
        postcard::from_bytes(&bytes).map(Some).map_err(|error| temporary_file_error(io::Error::other(error)))
    }
}
