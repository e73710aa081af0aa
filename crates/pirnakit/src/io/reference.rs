//! Reading a genome or a set of consensus sequences from FASTA.

use hashbrown::HashSet;

use super::{Input, Lines};
use crate::genome::Reference;
use crate::sequence::normalise;
use crate::{Error, Job, Result};

/// Lines are packed this many bases at a time, which is several times faster than one by one.
const BATCH_BASES: usize = 1 << 16;

/// Reads a FASTA file. A sequence is named by the first word of its header.
pub fn read_reference(input: Input, job: &Job) -> Result<Reference> {
    job.begin(&format!("Reading {}", input.name()), None);
    let mut lines = Lines::new(input);
    let (mut reference, mut batch, mut names) = (Reference::default(), Batch::default(), HashSet::new());
    while lines.advance_to_content()? {
        match lines.current() {
            [b'#' | b';', ..] => {}
            [b'>', header @ ..] => {
                batch.pack_into(&mut reference, lines.name())?;
                let header = String::from_utf8_lossy(header);
                let name = header.split_whitespace().next();
                let name = name.ok_or_else(|| lines.error("the FASTA header has no name"))?;
                if !names.insert(name.to_owned()) {
                    return Err(lines.error(format!("a second sequence is named {name}; rename one of them")));
                }
                reference.begin_sequence(name.to_owned());
            }
            _ if names.is_empty() => return Err(lines.error("expected a FASTA header ('>')")),
            bases => {
                batch.text.extend_from_slice(bases);
                batch.line_ends.push((batch.text.len(), lines.number()));
                if batch.text.len() >= BATCH_BASES {
                    job.advance(batch.text.len() as u64)?;
                    batch.pack_into(&mut reference, lines.name())?;
                }
            }
        }
    }
    batch.pack_into(&mut reference, lines.name())?;
    if reference.total_length() == 0 {
        return Err(Error::in_file(lines.name(), "the FASTA file holds no bases"));
    }
    Ok(reference)
}

/// Lines of one sequence, joined.
#[derive(Default)]
struct Batch {
    text: Vec<u8>,
    /// Where each line ends in `text`, and its number in the file.
    line_ends: Vec<(usize, u64)>,
}

impl Batch {
    fn pack_into(&mut self, reference: &mut Reference, file: &str) -> Result<()> {
        let (mut at, mut unusual) = (0, Vec::new());
        while at < self.text.len() {
            at += reference.extend_with_bases(&self.text[at..]);
            // Some maskers write X, and consensus builders a dash, for an unknown base.
            let unknown = self.text[at..].iter().take_while(|letter| b"NnXx-".contains(letter)).count();
            reference.extend_with_gap(unknown);
            at += unknown;
            if unknown == 0 && at < self.text.len() {
                let rest = &self.text[at..];
                let width = 1 + rest[1..].iter().take_while(|byte| !byte.is_ascii()).count();
                let width = if rest[0].is_ascii() { 1 } else { width };
                unusual.clear();
                normalise(&rest[..width], &mut unusual).map_err(|fault| {
                    let line = self.line_ends.partition_point(|&(end, _)| end <= at);
                    Error::at_line(file, self.line_ends[line].1, fault)
                })?;
                reference.extend_with_gap(unusual.len());
                at += width;
            }
        }
        self.text.clear();
        self.line_ends.clear();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::genome::{ChromosomeId, Locus, Strand};

    fn records(text: &'static str) -> Result<Vec<String>> {
        let reference = read_reference(Input::new("test", text.as_bytes())?, &Job::new(None)?)?;
        let describe = |(index, end): (usize, u64)| {
            let locus = Locus { chromosome: ChromosomeId(index as u32), start: 0, end, strand: Strand::Plus };
            format!("{}:{}", reference.names()[index], reference.fetch(&locus).unwrap().escape_ascii())
        };
        Ok(reference.lengths().enumerate().map(describe).collect())
    }

    #[test]
    fn masking_spaces_and_ambiguity_codes_are_understood() {
        let text = "; note\r\n> a first\r\nacgu NN\r\n\r\nRy\u{a0}xT-\r\n>b\r\n>c\r\nG";
        assert_eq!(records(text).unwrap(), ["a:ACGTNNNNNTN", "b:", "c:G"]);
    }

    #[test]
    fn faults_name_their_line() {
        for (text, line) in
            [("ACGT\n", 1), (">a\nAC\n\nGT\nLAC\nAC\n", 5), (">a\nAC\n>a b\nAC", 3), (">\nA", 1)]
        {
            let message = records(text).unwrap_err().to_string();
            assert!(message.starts_with(&format!("test, line {line}:")), "{message}");
        }
        assert!(records(">a\n").unwrap_err().to_string().contains("no bases"));
    }
}
