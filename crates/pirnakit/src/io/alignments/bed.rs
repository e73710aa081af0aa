//! Reads as BED6, or as piPipes' BED2: chromosome, start, end, copies, hits, strand, sequence.

use super::{AlignedRead, Header, coordinate, number};
use crate::Result;
use crate::genome::{Locus, Strand};
use crate::io::Lines;
use crate::sequence::normalise;

pub(super) fn next(lines: &mut Lines, header: &mut Header, read: &mut AlignedRead) -> Result<bool> {
    while lines.advance_to_content()? {
        let line = lines.current();
        let is_heading = header.names.is_empty()
            && !line.split(u8::is_ascii_whitespace).skip(2).any(|word| coordinate(word).is_some());
        if !is_heading && ![&b"#"[..], b"track ", b"browser "].iter().any(|start| line.starts_with(start)) {
            return parse(line, header, read).map(|()| true).map_err(|fault| lines.error(fault));
        }
    }
    Ok(false)
}

fn parse(line: &[u8], header: &mut Header, read: &mut AlignedRead) -> Result<(), &'static str> {
    let fields: Vec<&[u8]> = if line.contains(&b'\t') {
        line.split(|&byte| byte == b'\t').collect()
    } else {
        line.split(|&byte| byte == b' ').filter(|field| !field.is_empty()).collect()
    };
    let [chromosome, start, end, name, score, strand, rest @ ..] = &fields[..] else {
        return Err("reads in BED need six columns, the last of them the strand");
    };
    let (start, end) = coordinate(start)
        .zip(coordinate(end))
        .filter(|(start, end)| start < end)
        .ok_or("the start and end must be whole numbers, the start the smaller")?;
    let strand = match *strand {
        b"+" => Strand::Plus,
        b"-" => Strand::Minus,
        _ => return Err("the strand of a read must be + or -"),
    };
    read.locus = Some(Locus { chromosome: header.id(chromosome), start, end, strand });
    read.name.clear();
    let is_bed2 = rest.first().is_some_and(|text| take_sequence(text, end - start, read));
    read.copies = number(name).filter(|_| is_bed2);
    read.stated_hits = read.copies.and(number(score)).unwrap_or(0);
    // A name that is the sequence does not tell one read from another.
    if read.copies.is_none() && (is_bed2 || !take_sequence(name, end - start, read)) && *name != b"." {
        read.name.extend_from_slice(name);
    }
    Ok(())
}

/// Takes `text` as the read's sequence if it spells `length` bases.
fn take_sequence(text: &[u8], length: u64, read: &mut AlignedRead) -> bool {
    read.sequence.clear();
    if text.len() as u64 != length || normalise(text, &mut read.sequence).is_err() {
        read.sequence.clear();
    }
    !read.sequence.is_empty()
}
