//! A genome, or any set of sequences to search, held at two bits a base.

use std::ops::Range;

use super::{ChromosomeId, Locus, Strand};
use crate::sequence::packed::{WORD_BASES, pack};
use crate::sequence::{BASES, reverse_complement};

/// Named sequences in memory, in a quarter of their size as text.
///
/// Soft-masked bases count like any other, and every ambiguity code becomes N. Inside the crate a
/// *position* runs through all sequences, end to end, so that a scaffold costs no more than its bases.
#[derive(Clone, Debug)]
pub struct Reference {
    names: Vec<String>,
    /// The position of each sequence's first base, then one past the last base.
    bounds: Vec<u64>,
    /// The longest stretches that hold no N and stay within one sequence.
    contigs: Vec<Range<u64>>,
    /// A blank word, the bases, then four more: words can be read from just outside either end.
    words: Vec<u64>,
}

impl Default for Reference {
    fn default() -> Self {
        Self { names: Vec::new(), bounds: vec![WORD_BASES as u64], contigs: Vec::new(), words: vec![0; 6] }
    }
}

impl Reference {
    /// Packs named sequences. Any letter other than A, C, G, T and U is taken as N.
    pub fn from_sequences<'a>(sequences: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let mut reference = Self::default();
        for (name, bases) in sequences {
            reference.begin_sequence(name.to_owned());
            let mut rest = bases;
            while !rest.is_empty() {
                rest = &rest[reference.extend_with_bases(rest)..];
                if let Some((_, tail)) = rest.split_first() {
                    reference.extend_with_gap(1);
                    rest = tail;
                }
            }
        }
        reference
    }

    /// The sequences' names, which a [`ChromosomeId`] indexes.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The length of one sequence.
    pub fn length(&self, chromosome: ChromosomeId) -> u64 {
        let extent = self.extent(chromosome);
        extent.end - extent.start
    }

    /// The lengths of all sequences, in the order of their names.
    pub fn lengths(&self) -> impl ExactSizeIterator<Item = u64> + '_ {
        self.bounds.windows(2).map(|pair| pair[1] - pair[0])
    }

    /// The sum of the lengths.
    pub(crate) fn total_length(&self) -> u64 {
        self.end() - self.bounds[0]
    }

    /// The runs of N in one sequence, in order.
    #[cfg(test)]
    fn gaps(&self, chromosome: ChromosomeId) -> Vec<Range<u64>> {
        let Range { start, end } = self.extent(chromosome);
        let contigs = self.contigs_in(start..end);
        let starts = [start].into_iter().chain(contigs.iter().map(|contig| contig.end));
        let ends = contigs.iter().map(|contig| contig.start).chain([end]);
        starts.zip(ends).filter(|(from, to)| from < to).map(|(from, to)| from - start..to - start).collect()
    }

    /// The bases of `locus`, 5′ to 3′ along its strand; `None` unless it lies within a sequence.
    pub fn fetch(&self, locus: &Locus) -> Option<Vec<u8>> {
        let known = locus.chromosome.index() < self.names.len();
        if !known || locus.start > locus.end || locus.end > self.length(locus.chromosome) {
            return None;
        }
        let origin = self.extent(locus.chromosome).start;
        let (start, end) = (origin + locus.start, origin + locus.end);
        let mut bases = vec![b'N'; (end - start) as usize];
        for contig in self.contigs_in(start..end) {
            for position in contig.start.max(start)..contig.end.min(end) {
                bases[(position - start) as usize] = BASES[self.word(position) as usize & 3];
            }
        }
        Some(if locus.strand == Strand::Plus { bases } else { reverse_complement(&bases) })
    }

    /// The positions of one sequence.
    pub(crate) fn extent(&self, chromosome: ChromosomeId) -> Range<u64> {
        self.bounds[chromosome.index()]..self.bounds[chromosome.index() + 1]
    }

    /// One past the last position.
    pub(crate) fn end(&self) -> u64 {
        self.bounds[self.names.len()]
    }

    /// The sequence that holds `position`.
    pub(crate) fn chromosome_at(&self, position: u64) -> ChromosomeId {
        ChromosomeId(self.bounds.partition_point(|&bound| bound <= position) as u32 - 1)
    }

    /// The locus of the `length` bases from `position`.
    pub(crate) fn locus(&self, position: u64, length: usize, strand: Strand) -> Locus {
        let chromosome = self.chromosome_at(position);
        let start = position - self.extent(chromosome).start;
        Locus { chromosome, start, end: start + length as u64, strand }
    }

    /// The stretches without N that reach into `positions`.
    pub(crate) fn contigs_in(&self, positions: Range<u64>) -> &[Range<u64>] {
        let later = &self.contigs[self.contigs.partition_point(|contig| contig.end <= positions.start)..];
        &later[..later.partition_point(|contig| contig.start < positions.end)]
    }

    /// The 32 bases from `position`. N, and whatever lies past either end, reads as A.
    #[inline(always)]
    pub(crate) fn word(&self, position: u64) -> u64 {
        self.words::<1>(position)[0]
    }

    /// So many words in a row, up to three, from `position`.
    #[inline(always)]
    pub(crate) fn words<const COUNT: usize>(&self, position: u64) -> [u64; COUNT] {
        let (words, shift) =
            (&self.words[position as usize / WORD_BASES..][..=COUNT], position as usize % WORD_BASES);
        std::array::from_fn(|at| {
            ((u128::from(words[at + 1]) << 64 | u128::from(words[at])) >> (2 * shift)) as u64
        })
    }

    /// Starts a new sequence, which the `extend` methods fill.
    pub(crate) fn begin_sequence(&mut self, name: String) {
        self.bounds.push(self.end());
        self.names.push(name);
    }

    /// Appends `text` up to its first letter that is not a base, and returns how many it took.
    pub(crate) fn extend_with_bases(&mut self, text: &[u8]) -> usize {
        let is_whole = |chunk: &&[u8; WORD_BASES]| chunk.iter().fold(true, |all, &b| all & is_base(b));
        let whole = WORD_BASES * text.as_chunks().0.iter().take_while(is_whole).count();
        let count = whole + text[whole..].iter().take_while(|&&letter| is_base(letter)).count();
        let start = self.end();
        self.extend_with_gap(count);
        let (index, shift) = (start as usize / WORD_BASES, 2 * (start as usize % WORD_BASES));
        let mut carry = self.words[index];
        let mut slots = self.words[index..].iter_mut();
        for (chunk, slot) in text[..count].chunks(WORD_BASES).zip(&mut slots) {
            let pair = u128::from(pack(chunk)) << shift;
            (*slot, carry) = (carry | pair as u64, (pair >> 64) as u64);
        }
        *slots.next().expect("a blank word follows the bases") = carry;
        let (opens_sequence, end) = (start == self.bounds[self.names.len() - 1], self.end());
        match self.contigs.last_mut() {
            Some(contig) if contig.end == start && !opens_sequence => contig.end = end,
            _ if count > 0 => self.contigs.push(start..end),
            _ => {}
        }
        count
    }

    /// Appends `count` times N.
    pub(crate) fn extend_with_gap(&mut self, count: usize) {
        self.bounds[self.names.len()] += count as u64;
        self.words.resize(self.end() as usize / WORD_BASES + 5, 0);
    }
}

#[inline(always)]
fn is_base(letter: u8) -> bool {
    let upper = letter & !0x20;
    (upper == b'A') | (upper == b'C') | (upper == b'G') | (upper & !1 == b'T')
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::runtime::seeded;
    use crate::sequence::random_sequence;

    #[test]
    fn any_locus_reads_back_on_both_strands() {
        let mut random = seeded(1);
        let mut texts: Vec<Vec<u8>> = (0..140).map(|length| random_sequence(length, &mut random)).collect();
        for text in texts.iter_mut().skip(1).step_by(3) {
            let at = random.random_range(0..text.len());
            text.iter_mut().skip(at).take(random.random_range(1..40)).for_each(|base| *base = b'N');
        }
        let reference = Reference::from_sequences(texts.iter().map(|text| ("name", text.as_slice())));
        for (index, text) in texts.iter().enumerate() {
            let (chromosome, end) = (ChromosomeId(index as u32), text.len() as u64);
            let start = random.random_range(0..=end);
            let fetch = |end, strand| reference.fetch(&Locus { chromosome, start, end, strand });
            assert_eq!(fetch(end, Strand::Plus).unwrap(), text[start as usize..]);
            assert_eq!(fetch(end, Strand::Minus).unwrap(), reverse_complement(&text[start as usize..]));
            assert_eq!(fetch(end + 1, Strand::Plus), None);
            let unknown: Vec<u64> = (0..end).filter(|&at| text[at as usize] == b'N').collect();
            assert_eq!(reference.gaps(chromosome).into_iter().flatten().collect::<Vec<_>>(), unknown);
        }
    }
}
