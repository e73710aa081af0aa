//! Loci that FASTA headers carry.

use super::cells;
use crate::genome::{ChromosomeNames, Locus};

/// The locus at the end of a header, in one of two forms:
/// piRNABank's `…:1:1001:1028:Plus` (1-based) or bedtools' `…chr1:1000-1028(+)` (0-based).
pub(super) fn parse(header: &[u8], chromosomes: &mut ChromosomeNames) -> Option<Locus> {
    let header = std::str::from_utf8(header).ok()?;
    let mut fields = header.rsplit(':');
    let last = fields.next()?;
    let number = |text: &str| cells::position(text.as_bytes());
    let (strand, end, start) = match last.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
        Some((span, strand)) => {
            let (start, end) = span.split_once('-')?;
            (strand, number(end)?, number(start)?)
        }
        None => (last, number(fields.next()?)?, number(fields.next()?)?.checked_sub(1)?),
    };
    let strand = cells::strand(strand.as_bytes())?;
    let name = fields.next()?.rsplit([' ', '|']).next()?;
    (start < end).then(|| Locus { chromosome: chromosomes.id(name.as_bytes()), start, end, strand })
}
