//! Drawing the rows that take part: so many of each class, and of matched lengths.

use std::collections::BTreeMap;

use rand::Rng;
use rand::seq::SliceRandom;
use serde::Serialize;

use crate::genome::{Locus, Strand};
use crate::io::Rows;
use crate::model::TrainingData;
use crate::runtime::Random;
use crate::sequence::fingerprint;
use crate::{Error, Result};

/// Which rows take part.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Sampling {
    /// At most this many rows of each class.
    pub sample: Option<usize>,
    /// Give both classes the same lengths, so that length says nothing.
    pub match_length: bool,
}

/// A row, or a piece of one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Piece {
    row: usize,
    offset: usize,
    length: usize,
}

/// The rows of `data` that `sampling` asks for, in their order there.
pub fn draw(data: &TrainingData, sampling: Sampling, random: &mut Random) -> Result<TrainingData> {
    let rows = data.rows();
    let [mut negatives, mut positives] = [false, true].map(|class| {
        let of_class = (0..rows.len()).filter(|&row| rows.labels[row] == class);
        let mut whole: Vec<Piece> =
            of_class.map(|row| Piece { row, offset: 0, length: rows.sequences[row].len() }).collect();
        whole.shuffle(random);
        whole
    });
    if sampling.match_length {
        (negatives, positives) = match_lengths(negatives, positives, random).into_iter().unzip();
        if positives.is_empty() {
            return Err(Error::in_file(&rows.source, "--match-length found no negative as long as a piRNA"));
        }
    }
    let wanted = sampling.sample.unwrap_or(usize::MAX);
    if wanted == 0 {
        return Err(Error::Usage("--sample must be at least 1".to_owned()));
    }
    negatives.truncate(wanted);
    positives.truncate(wanted);
    let falls_short = sampling
        .sample
        .is_some_and(|wanted| positives.len() < wanted || (1..wanted).contains(&negatives.len()));
    let note = falls_short.then(|| {
        format!(
            "--sample {wanted} is more than there is: using {} piRNAs and {} others",
            positives.len(),
            negatives.len()
        )
    });
    let mut pieces = [negatives, positives].concat();
    pieces.sort_unstable();
    Ok(data.derive(cut(rows, &pieces), note))
}

/// Pairs each positive with a negative of its length, in random order. Negatives longer than every
/// positive take turns to give a piece, and no two pieces overlap.
fn match_lengths(negatives: Vec<Piece>, positives: Vec<Piece>, random: &mut Random) -> Vec<(Piece, Piece)> {
    let longest = positives.iter().map(|positive| positive.length).max().unwrap_or(0);
    let (mut by_length, mut sources) =
        (BTreeMap::<usize, Vec<Piece>>::new(), std::collections::VecDeque::new());
    for negative in negatives {
        if negative.length > longest {
            sources.push_back(negative)
        } else {
            by_length.entry(negative.length).or_default().push(negative)
        }
    }
    let mut pair = |positive: Piece| {
        let negative = by_length.get_mut(&positive.length).and_then(Vec::pop).or_else(|| {
            let source = sources.pop_front()?;
            let before = random.random_range(0..=source.length - positive.length);
            let piece = Piece { offset: source.offset + before, length: positive.length, ..source };
            let after = Piece {
                offset: piece.offset + piece.length,
                length: source.length - before - piece.length,
                ..source
            };
            sources.extend(
                [Piece { length: before, ..source }, after].into_iter().filter(|rest| rest.length >= longest),
            );
            Some(piece)
        })?;
        Some((negative, positive))
    };
    let mut pairs: Vec<(Piece, Piece)> = positives.into_iter().filter_map(&mut pair).collect();
    pairs.shuffle(random);
    pairs
}

/// The pieces as rows. Those of one source share a group, which keeps them in one fold.
fn cut(rows: &Rows, pieces: &[Piece]) -> Rows {
    let mut cut = rows.select(&pieces.iter().map(|piece| piece.row).collect::<Vec<_>>());
    let is_part = |piece: &Piece| piece.length < rows.sequences[piece.row].len();
    if !pieces.iter().any(is_part) {
        return cut;
    }
    cut.sequences =
        pieces.iter().map(|piece| &rows.sequences[piece.row][piece.offset..][..piece.length]).collect();
    let loci_of = |piece: &Piece| -> Vec<Locus> {
        let narrow = |locus: &Locus| {
            let (offset, length) = (piece.offset as u64, piece.length as u64);
            let start = if locus.strand == Strand::Plus {
                locus.start + offset
            } else {
                locus.end.saturating_sub(offset + length)
            };
            if is_part(piece) { Locus { start, end: start + length, ..*locus } } else { *locus }
        };
        rows.loci[piece.row].iter().map(narrow).collect()
    };
    cut.loci = pieces.iter().map(loci_of).collect();
    cut.groups.resize(pieces.len(), 0);
    for (group, piece) in
        cut.groups.iter_mut().zip(pieces).filter(|(group, piece)| **group == 0 && is_part(piece))
    {
        *group = fingerprint(&rows.sequences[piece.row]);
    }
    cut
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::seeded;
    use crate::sequence::random_sequence;

    #[test]
    fn long_negatives_are_cut_to_the_positives_lengths_and_grouped_by_source() {
        let mut random = seeded(1);
        let lengths = (0..60).map(|row| 24 + row % 7).chain([25, 25, 18]).chain([300; 12]);
        let rows = Rows::from_sequences(lengths.map(|length| random_sequence(length, &mut random)).collect());
        let data = TrainingData::new(Rows { labels: (0..75).map(|row| row < 60).collect(), ..rows }).unwrap();
        let drawn = draw(&data, Sampling { sample: Some(50), match_length: true }, &mut random).unwrap();
        let drawn = drawn.rows();
        let [negative, positive] = [false, true].map(|class| {
            let mut lengths: Vec<usize> = (0..drawn.len())
                .filter(|&row| drawn.labels[row] == class)
                .map(|row| drawn.sequences[row].len())
                .collect();
            lengths.sort_unstable();
            lengths
        });
        assert!(negative.len() == 50 && negative == positive);
        for row in (0..drawn.len()).filter(|&row| drawn.lines[row] > 63) {
            let source = &data.rows().sequences[drawn.lines[row] as usize - 1];
            assert!(
                memchr::memmem::find(source, &drawn.sequences[row]).is_some()
                    && drawn.groups[row] == fingerprint(source)
            );
        }
    }
}
