use super::{AMBIGUOUS, BASES, base_code};

/// The code of each k-mer of `sequence` that holds no ambiguous base: two bits a base, the first
/// base highest, so that codes sort as the words do. `k` is 1 to 16.
#[inline]
pub fn kmer_codes(sequence: &[u8], k: usize) -> impl Iterator<Item = u32> {
    let mask = u32::MAX >> (32 - 2 * k);
    recent_bases(sequence).filter(move |&(_, run)| run >= k).map(move |(code, _)| code & mask)
}

/// At each base, the code of the 16 that end there, and how many in a row have been unambiguous.
#[inline]
pub(crate) fn recent_bases(sequence: &[u8]) -> impl Iterator<Item = (u32, usize)> {
    let (mut code, mut run) = (0, 0);
    sequence.iter().map(move |&base| {
        let base = base_code(base);
        run = if base == AMBIGUOUS { 0 } else { run + 1 };
        code = code << 2 | u32::from(base & 3);
        (code, run)
    })
}

/// The k-mer that has `code`.
pub fn kmer_text(code: u32, k: usize) -> String {
    (0..k).rev().map(|place| char::from(BASES[(code >> (2 * place) & 3) as usize])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kmers_skip_ambiguous_bases() {
        let words: Vec<String> = kmer_codes(b"ACGTNGGAT", 3).map(|code| kmer_text(code, 3)).collect();
        assert_eq!(words, ["ACG", "CGT", "GGA", "GAT"]);
    }
}
