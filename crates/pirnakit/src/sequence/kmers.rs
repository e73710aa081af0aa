use super::packed::{WORD_BASES, opposite_strand, pack, reverse};
use super::{AMBIGUOUS, BASES, base_code, is_unambiguous};

/// Consecutive k-mers that fit one word.
#[derive(Clone, Copy)]
pub(crate) struct KmerRun {
    /// The bases, the last one lowest.
    bases: u64,
    k: usize,
    pub count: usize,
}

impl KmerRun {
    /// The code of a k-mer: two bits a base, the first base highest, so that codes sort as the words do.
    #[inline(always)]
    pub fn code(self, index: usize) -> u32 {
        (self.bases >> (2 * (self.count - 1 - index))) as u32 & u32::MAX >> (32 - 2 * self.k)
    }

    /// The same stretch on the other strand.
    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self { bases: opposite_strand(self.bases, self.count + self.k - 1), ..self }
    }

    #[inline(always)]
    pub fn codes(self) -> impl DoubleEndedIterator<Item = u32> {
        (0..self.count).map(move |index| self.code(index))
    }
}

/// The k-mers of `sequence` that hold no ambiguous base, in order. `k` is 1 to 16.
#[inline(always)]
pub(crate) fn kmer_runs(mut sequence: &[u8], k: usize) -> impl Iterator<Item = KmerRun> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while sequence.len() >= k {
                let mut head = &sequence[..sequence.len().min(WORD_BASES)];
                if is_unambiguous(head) {
                    sequence = &sequence[head.len() + 1 - k..];
                } else {
                    head = head.split(|&base| base_code(base) == AMBIGUOUS).next()?;
                    sequence = &sequence[head.len() + 1..];
                }
                if head.len() >= k {
                    return Some(KmerRun {
                        bases: reverse(pack(head), head.len()),
                        k,
                        count: head.len() + 1 - k,
                    });
                }
            }
            None
        },
    )
}

/// The [code](KmerRun::code) of each of those k-mers.
#[inline(always)]
pub(crate) fn kmer_codes(sequence: &[u8], k: usize) -> impl Iterator<Item = u32> {
    kmer_runs(sequence, k).flat_map(KmerRun::codes)
}

/// The k-mer that has `code`.
pub fn kmer_text(code: u32, k: usize) -> String {
    (0..k).rev().map(|place| char::from(BASES[(code >> (2 * place) & 3) as usize])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kmers_are_the_windows_without_an_ambiguous_base() {
        let mut random = crate::runtime::seeded(1);
        for (length, k) in (0..150).flat_map(|length| [1, 3, 13, 16].map(|k| (length, k))) {
            let mut sequence = crate::sequence::random_sequence(length, &mut random);
            sequence
                .iter_mut()
                .skip(length % 41)
                .step_by(1 + length % 47)
                .take(3)
                .for_each(|base| *base = b'N');
            let plain = sequence.windows(k).filter(|bases| !bases.contains(&b'N'));
            assert!(kmer_codes(&sequence, k).map(|code| kmer_text(code, k).into_bytes()).eq(plain));
        }
    }
}
