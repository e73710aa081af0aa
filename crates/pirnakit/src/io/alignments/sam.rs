//! SAM, parsed here so that errors have line numbers and a file without a header can be read.

use noodles::sam::alignment::record::Flags;
use noodles::sam::record::Cigar;

use super::{AlignedRead, Details, Header, coordinate, is_redundant, number};
use crate::Result;
use crate::io::Lines;
use crate::sequence::normalise;

pub(super) fn next(lines: &mut Lines, header: &mut Header, read: &mut AlignedRead) -> Result<bool> {
    while lines.advance_to_content()? {
        let line = lines.current();
        if line.starts_with(b"@SQ\t") {
            declare(line, header).ok_or_else(|| lines.error("@SQ needs a name (SN) and a length (LN)"))?;
        } else if line[0] != b'@' && parse(line, header, read).map_err(|fault| lines.error(fault))? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn declare(line: &[u8], header: &mut Header) -> Option<()> {
    let field = |key: &[u8]| line.split(|&byte| byte == b'\t').find_map(|field| field.strip_prefix(key));
    header.declare(field(b"SN:")?, coordinate(field(b"LN:")?)?);
    Some(())
}

/// Fills `read`; false if the record is to be passed over.
fn parse(line: &[u8], header: &mut Header, read: &mut AlignedRead) -> Result<bool, String> {
    let mut fields = line.split(|&byte| byte == b'\t');
    let required: [Option<&[u8]>; 11] = std::array::from_fn(|_| fields.next());
    if required[10].is_none() {
        return Err("a SAM record has at least 11 columns; the file is cut short or damaged".into());
    }
    let [name, flags, chromosome, start, _, cigar, _, _, _, bases, qualities] =
        required.map(Option::unwrap_or_default);
    let flags = Flags::from(number::<u16>(flags).ok_or("the flag is not a number")?);
    if is_redundant(flags) {
        return Ok(false);
    }
    read.name.clear();
    read.name.extend_from_slice(if name == b"*" { &[] } else { name });
    read.sequence.clear();
    if bases != b"*" {
        if qualities != b"*" && qualities.len() != bases.len() {
            return Err("the bases and qualities differ in number; the file is cut short or damaged".into());
        }
        let known: Vec<u8> = bases.iter().map(|&base| if base == b'=' { b'N' } else { base }).collect();
        normalise(&known, &mut read.sequence).map_err(|fault| fault.to_string())?;
    }
    let mut details = Details::default();
    for operation in Cigar::new(if cigar == b"*" { &[] } else { cigar }).iter() {
        let operation = operation.ok().filter(|operation| operation.len() <= u32::MAX as usize);
        let operation = operation.ok_or("the CIGAR string is malformed")?;
        details.add_operation(operation.kind(), operation.len());
    }
    for field in fields {
        if let Some(text) = field.strip_prefix(b"MD:Z:") {
            details.add_md_tag(text);
        } else if let Some(value) = field.get(2..).and_then(|rest| number(rest.strip_prefix(b":i:")?)) {
            details.add_integer_tag(&field[..2], value);
        }
    }
    let start = coordinate(start).ok_or("the position is not a number")?;
    let position = (chromosome != b"*" && start > 0).then(|| (header.id(chromosome), start - 1));
    details.complete(flags, position, read)?;
    Ok(true)
}
