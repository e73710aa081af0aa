use std::io::{self, BufReader};

use noodles::bam;
use noodles::sam::alignment::record::data::field::Value;

use super::{AlignedRead, Details, Header, is_redundant};
use crate::genome::ChromosomeId;
use crate::io::Input;
use crate::{Error, Result};

/// The bases of BAM's four-bit codes. `=`, which stands for the reference's base, is unknown to us.
const BASES: &[u8; 16] = b"NACMGRSVTWYHKDBN";

pub(super) struct Reader {
    pub name: String,
    reader: bam::io::Reader<BufReader<Input>>,
    chromosomes: Vec<ChromosomeId>,
    record: bam::Record,
    records_read: u64,
}

impl Reader {
    pub fn new(input: Input, header: &mut Header) -> Result<Self> {
        let name = input.name().to_owned();
        let mut reader = bam::io::Reader::from(BufReader::with_capacity(1 << 17, input));
        let mut head = reader.header_reader();
        // Only the binary list of chromosomes matters, and the text beside it often breaks the standard.
        let references = head
            .read_magic_number()
            .and_then(|_| head.raw_sam_header_reader()?.discard_to_end())
            .and_then(|_| head.read_reference_sequences())
            .map_err(|error| Error::in_file(&name, damage(&error)))?;
        let chromosomes =
            references.iter().map(|(name, map)| header.declare(name, map.length().get() as u64)).collect();
        Ok(Self { name, reader, chromosomes, record: bam::Record::default(), records_read: 0 })
    }

    pub fn next(&mut self, read: &mut AlignedRead) -> Result<bool> {
        loop {
            self.records_read += 1;
            if self.reader.read_record(&mut self.record).map_err(|error| self.error(damage(&error)))? == 0 {
                return Ok(false);
            }
            if !is_redundant(self.record.flags()) {
                return self.decode(read).map(|()| true).map_err(|error| self.error(damage(&error)));
            }
        }
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::in_file(format_args!("{}, record {}", self.name, self.records_read), message)
    }

    fn decode(&self, read: &mut AlignedRead) -> io::Result<()> {
        let record = &self.record;
        read.name.clear();
        read.name.extend_from_slice(record.name().map_or(&[], |name| name));
        read.sequence.clear();
        let pairs = record.sequence().as_bytes().iter().map(|&pair| usize::from(pair));
        read.sequence.extend(pairs.flat_map(|pair| [BASES[pair >> 4], BASES[pair & 15]]));
        read.sequence.truncate(record.sequence().len());

        let mut details = Details::default();
        for operation in record.cigar().iter() {
            let operation = operation?;
            details.add_operation(operation.kind(), operation.len());
        }
        for field in record.data().iter() {
            let (tag, value) = field?;
            match (tag.as_ref(), &value) {
                (b"MD", Value::String(text)) => details.add_md_tag(text),
                (tag, value) => {
                    value.as_int().into_iter().for_each(|value| details.add_integer_tag(tag, value))
                }
            }
        }
        let position = match (record.reference_sequence_id(), record.alignment_start()) {
            (Some(id), Some(start)) => {
                let id = self.chromosomes.get(id?).ok_or(io::Error::other("unknown chromosome"))?;
                Some((*id, start?.get() as u64 - 1))
            }
            _ => None,
        };
        details.complete(record.flags(), position, read).map_err(io::Error::other)
    }
}

fn damage(error: &io::Error) -> String {
    match error.to_string() {
        message if message.contains("cut short") || error.raw_os_error().is_some() => message,
        message => format!("the BAM file is cut short or corrupt ({message})"),
    }
}
