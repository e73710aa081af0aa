//! What is known besides the rows, and the files that it comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::locate;
use crate::genome::{Assembly, Reference};
use crate::io::{Input, RowReader, Rows, Wanted, read_assembly, read_reference};
use crate::{Job, Result};

/// The file of each of the [`References`].
#[derive(Clone, Debug, Default)]
pub struct ReferenceFiles {
    /// A built-in assembly's name, or a cytoBand, gap or chromosome-size file.
    pub assembly: Option<PathBuf>,
    /// The genome as FASTA.
    pub genome: Option<PathBuf>,
    /// Transposon consensus sequences as FASTA.
    pub transposons: Option<PathBuf>,
    /// Sequences without labels, in any format.
    pub unlabelled: Option<PathBuf>,
}

/// What is known besides the rows.
#[derive(Clone, Default)]
pub struct References {
    /// The assembly that the loci refer to.
    pub assembly: Option<Arc<Assembly>>,
    /// The genome's bases.
    pub genome: Option<Arc<Reference>>,
    /// Transposon consensus sequences.
    pub transposons: Option<Arc<Reference>>,
    /// Located sequences without labels, which join the pool of neighbours in training.
    pub unlabelled: Option<Arc<Rows>>,
}

impl References {
    /// Reads each of `files` that is given.
    pub fn read(files: &ReferenceFiles, job: &Job) -> Result<Self> {
        let sequences = |path: &Path| read_reference(Input::open(path)?, job).map(Arc::new);
        let mut references = Self {
            assembly: files.assembly.as_deref().map(read_assembly).transpose()?.map(Arc::new),
            genome: files.genome.as_deref().map(sequences).transpose()?,
            transposons: files.transposons.as_deref().map(sequences).transpose()?,
            unlabelled: None,
        };
        if let Some(path) = &files.unlabelled {
            let wanted = Wanted { loci: true, ..Wanted::default() };
            references.unlabelled = Some(Arc::new(references.open(path, wanted, job)?.read_all()?));
        }
        Ok(references)
    }

    /// The rows of the file at `path`, [located](Self::locate).
    pub fn open(&self, path: &Path, wanted: Wanted, job: &Job) -> Result<RowReader> {
        let reader = RowReader::open(path, wanted)?;
        if wanted.loci && self.genome.is_some() {
            // One pass over the genome places every sequence, so the file is read whole.
            return self.locate(reader.read_all()?, wanted, job).map(RowReader::from);
        }
        Ok(reader)
    }

    /// If loci are wanted and there is a genome, gives the rows that lack a locus their best hits.
    pub fn locate(&self, rows: Rows, wanted: Wanted, job: &Job) -> Result<Rows> {
        match &self.genome {
            Some(genome) if wanted.loci => locate(rows, genome, job),
            _ => Ok(rows),
        }
    }
}
