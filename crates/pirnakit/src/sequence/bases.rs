/// The four bases, in the order of their codes.
pub const BASES: [u8; 4] = *b"ACGT";

/// The [`base_code`] of N and the other ambiguity codes.
pub const AMBIGUOUS: u8 = 4;

const IUPAC: &[u8; 15] = b"ACGTRYSWKMBDHVN";
const COMPLEMENTS: &[u8; 15] = b"TGCAYRSWMKVHDBN";

/// Each accepted letter's normal form, or with `complement` its partner's; 0 for any other byte.
const fn letter_table(complement: bool) -> [u8; 256] {
    let mut table = [0; 256];
    let mut index = 0;
    while index < IUPAC.len() {
        let letter = if complement { COMPLEMENTS[index] } else { IUPAC[index] };
        table[IUPAC[index] as usize] = letter;
        table[IUPAC[index].to_ascii_lowercase() as usize] = letter;
        index += 1;
    }
    table[b'U' as usize] = table[b'T' as usize];
    table[b'u' as usize] = table[b'T' as usize];
    // Early Illumina pipelines wrote an uncalled base as a dot.
    table[b'.' as usize] = b'N';
    table
}

static NORMAL: [u8; 256] = letter_table(false);
static COMPLEMENT: [u8; 256] = letter_table(true);
static CODES: [u8; 256] = {
    let mut table = [AMBIGUOUS; 256];
    let mut code = 0;
    while code < 4 {
        table[BASES[code] as usize] = code as u8;
        code += 1;
    }
    table
};

/// 0 to 3 for A, C, G and T of a normalised sequence, else [`AMBIGUOUS`].
#[inline]
pub fn base_code(base: u8) -> u8 {
    CODES[usize::from(base)]
}

/// Whether a normalised sequence holds only A, C, G and T.
#[inline(always)]
pub fn is_unambiguous(sequence: &[u8]) -> bool {
    // Without an early exit, sixteen letters take a few vector comparisons.
    #[inline(always)]
    fn are_bases(letters: &[u8]) -> bool {
        letters.iter().fold(true, |all, &b| all & ((b == b'A') | (b == b'C') | (b == b'G') | (b == b'T')))
    }
    let (Some(first), Some(last)) = (sequence.first_chunk::<16>(), sequence.last_chunk::<16>()) else {
        return are_bases(sequence);
    };
    let middle = sequence[16..sequence.len().max(17) - 1].as_chunks::<16>().0;
    middle.iter().fold(are_bases(first) & are_bases(last), |all, part| all & are_bases(part))
}

/// The other strand, read 5′ to 3′.
pub fn reverse_complement(sequence: &[u8]) -> Vec<u8> {
    sequence.iter().rev().map(|&base| COMPLEMENT[usize::from(base)]).collect()
}

/// Text that is not a nucleotide sequence.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotNucleotide {
    /// A letter that only amino acids use.
    #[error("'{0}' is not a base; this looks like protein or other text, and pirnakit needs RNA or DNA")]
    Protein(char),
    /// A SOLiD colour call.
    #[error("'{0}' is not a base; if these are colour-space (SOLiD) reads, convert them to bases first")]
    ColourSpace(char),
    /// A sequence marked as running from its 3′ end.
    #[error("the sequence is written from 3′ to 5′; write it from 5′ to 3′")]
    Backwards,
    /// Any other character.
    #[error("{0:?} is not a base or an IUPAC code")]
    Other(char),
}

/// Appends the normal form of `text` to `sequence`: upper case, T for U, without white space or `5'-` and `-3'`.
#[inline]
pub fn normalise(text: &[u8], sequence: &mut Vec<u8>) -> Result<(), NotNucleotide> {
    if is_unambiguous(text) {
        sequence.extend_from_slice(text);
        return Ok(());
    }
    sequence.reserve(text.len());
    let text = String::from_utf8_lossy(text);
    for letter in without_end_marks(&text)?.chars().filter(|&letter| !is_blank(letter)) {
        match (u8::try_from(letter).map_or(0, |byte| NORMAL[usize::from(byte)]), letter) {
            (0, '0'..='3') => return Err(NotNucleotide::ColourSpace(letter)),
            (0, 'A'..='Z' | 'a'..='z') => return Err(NotNucleotide::Protein(letter)),
            (0, _) => return Err(NotNucleotide::Other(letter)),
            (base, _) => sequence.push(base),
        }
    }
    Ok(())
}

/// White space, and the invisible characters that come along from web pages and PDFs.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{ad}' | '\u{200b}' | '\u{feff}')
}

fn without_end_marks(text: &str) -> Result<&str, NotNucleotide> {
    const PRIMES: [char; 6] = ['\'', '′', '’', '‘', '´', 'ʹ'];
    let is_joint = |letter: char| is_blank(letter) || matches!(letter, '-' | '‐' | '‑' | '–' | '—' | '−');
    let text = text.trim_matches(is_blank);
    let after = |digit: char| text.strip_prefix(digit)?.strip_prefix(PRIMES);
    if after('3').is_some() {
        return Err(NotNucleotide::Backwards);
    }
    let text = after('5').map_or(text, |rest| rest.trim_start_matches(is_joint));
    let before = text.strip_suffix(PRIMES).and_then(|rest| rest.strip_suffix('3'));
    Ok(before.map_or(text, |rest| rest.trim_end_matches(is_joint)))
}

/// Whether `text` has a run of bases that is too long to be a word.
pub(crate) fn holds_bases(text: &[u8]) -> bool {
    const LONGER_THAN_A_WORD: usize = 10;
    text.split(|byte| !b"ACGTUNacgtun".contains(byte)).any(|run| run.len() >= LONGER_THAN_A_WORD)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normal(text: &str) -> Result<String, NotNucleotide> {
        let mut sequence = Vec::new();
        normalise(text.as_bytes(), &mut sequence).map(|()| String::from_utf8(sequence).unwrap())
    }

    #[test]
    fn case_u_and_spaces_do_not_matter() {
        assert_eq!(normal(" acgu ACGU\u{a0}nRy\t").unwrap(), "ACGTACGTNRY");
    }

    #[test]
    fn the_marks_of_the_ends_are_dropped_unless_they_are_reversed() {
        for text in ["5'-ACGU-3'", " 5′ – acgu – 3′", "5’ACGU3’", "5'-AC\u{200b}GU", "ACGU 3'"] {
            assert_eq!(normal(text).unwrap(), "ACGT", "{text}");
        }
        assert_eq!(normal("3'-ACGU-5'"), Err(NotNucleotide::Backwards));
    }

    #[test]
    fn other_alphabets_are_named() {
        assert_eq!(normal("MKVLA"), Err(NotNucleotide::Protein('L')));
        assert_eq!(normal("T0123"), Err(NotNucleotide::ColourSpace('0')));
    }

    #[test]
    fn ambiguity_codes_have_complements() {
        assert_eq!(reverse_complement(b"AACGRKBN"), b"NVMYCGTT");
    }
}
