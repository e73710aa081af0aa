use std::io::{self, BufRead, BufReader, Read};

use noodles::bam;
use noodles::sam::alignment::record::data::field::Value;

use super::{AlignedRead, Details, Header, is_redundant};
use crate::genome::ChromosomeId;
use crate::io::Input;
use crate::{Error, Result};

/// The bases of BAM's four-bit codes. `=`, which stands for the reference's base, is unknown to us.
const BASES: &[u8; 16] = b"NACMGRSVTWYHKDBN";
/// The most that a record or a chromosome's name may claim: room for the longest nanopore read.
const MAX_RECORD_BYTES: u32 = 1 << 26;

pub(super) struct Reader {
    pub name: String,
    reader: BufReader<Input>,
    chromosomes: Vec<ChromosomeId>,
    record: bam::Record,
    records_read: u64,
}

impl Reader {
    pub fn new(input: Input, header: &mut Header) -> Result<Self> {
        let name = input.name().to_owned();
        let mut reader = BufReader::with_capacity(1 << 17, input);
        let chromosomes =
            read_chromosomes(&mut reader, header).map_err(|error| Error::in_file(&name, damage(&error)))?;
        Ok(Self { name, reader, chromosomes, record: bam::Record::default(), records_read: 0 })
    }

    pub fn next(&mut self, read: &mut AlignedRead) -> Result<bool> {
        loop {
            self.records_read += 1;
            if !self.read_record().map_err(|error| self.error(damage(&error)))? {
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

    /// noodles allocates whatever size a record claims, so the size is checked first.
    fn read_record(&mut self) -> io::Result<bool> {
        if self.reader.fill_buf()?.is_empty() {
            return Ok(false);
        }
        let size = read_size(&mut self.reader)?.to_le_bytes();
        bam::io::Reader::from(size.chain(&mut self.reader)).read_record(&mut self.record).map(|_| true)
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

/// Reads the header (SAM specification, section 4.2). Only its binary list of chromosomes matters, and the
/// text before that often breaks the standard.
fn read_chromosomes(reader: &mut impl Read, header: &mut Header) -> io::Result<Vec<ChromosomeId>> {
    let (_magic, text_bytes) = (read_u32(reader)?, read_u32(reader)?);
    io::copy(&mut reader.take(text_bytes.into()), &mut io::sink())?;
    (0..read_u32(reader)?)
        .map(|_| {
            let mut name = vec![0; read_size(reader)? as usize];
            reader.read_exact(&mut name)?;
            let name = name.strip_suffix(&[0]).ok_or_else(|| io::Error::other("a name has no end"))?;
            Ok(header.declare(name, read_u32(reader)?.into()))
        })
        .collect()
}

fn read_u32(reader: &mut impl Read) -> io::Result<u32> {
    let mut bytes = [0; 4];
    reader.read_exact(&mut bytes).map(|()| u32::from_le_bytes(bytes))
}

fn read_size(reader: &mut impl Read) -> io::Result<u32> {
    match read_u32(reader)? {
        size @ 1..=MAX_RECORD_BYTES => Ok(size),
        size => Err(io::Error::other(format!("an entry claims {size} bytes"))),
    }
}

fn damage(error: &io::Error) -> String {
    match error.to_string() {
        message if message.contains("cut short") || error.raw_os_error().is_some() => message,
        message => format!("the BAM file is cut short or corrupt ({message})"),
    }
}
