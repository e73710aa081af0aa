//! The file in which the per-sample step hands its result to the joint step.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use super::Sample;
use crate::io::{Input, Output, SAVED_SAMPLE_MAGIC};
use crate::{Error, Result};

const FORMAT: u8 = 1;

impl Sample {
    /// Saves the sample. A run given this file writes the same bytes as one given the reads.
    pub fn save(&self, path: &Path) -> Result<()> {
        let body = postcard::to_stdvec(self).map_err(|error| Error::in_file(path.display(), error))?;
        let mut output = Output::create(path)?;
        output.write(&[SAVED_SAMPLE_MAGIC, &[FORMAT], &crc32fast::hash(&body).to_le_bytes()].concat())?;
        output.write(&body)?;
        output.finish()
    }

    pub(super) fn load(mut input: Input, lengths: &RangeInclusive<usize>) -> Result<Self> {
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes).map_err(|error| Error::io(input.name(), error))?;
        let fault = |message: &str| Error::in_file(input.name(), message);
        let damaged = || fault("the saved sample is cut short or corrupt; prepare it again");
        let ([format, checksum @ ..], body) =
            bytes[SAVED_SAMPLE_MAGIC.len()..].split_first_chunk::<5>().ok_or_else(damaged)?;
        if *format != FORMAT {
            return Err(fault("another version of pirnakit saved this sample; prepare it again"));
        }
        let sample =
            (crc32fast::hash(body).to_le_bytes() == *checksum).then(|| postcard::from_bytes(body).ok());
        let sample: Self = sample.flatten().filter(Self::is_consistent).ok_or_else(damaged)?;
        if sample.lengths != *lengths {
            let (least, greatest) = sample.lengths.into_inner();
            return Err(fault(&format!(
                "the sample was prepared with --min-length {least} --max-length {greatest}; give the same here"
            )));
        }
        Ok(sample)
    }

    fn is_consistent(&self) -> bool {
        self.sequences.len() == self.counts.len()
            && self.alignments.as_ref().is_none_or(|alignments| alignments.refers_within(self.counts.len()))
    }
}
