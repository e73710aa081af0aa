//! Small random changes to a file.

use rand::Rng;
use rand::seq::IndexedRandom;

const MAX_BYTES: usize = 1 << 20;

/// Separators, markers and numbers at the edges of their types, as text and as bytes.
#[rustfmt::skip]
const TOKENS: &[&[u8]] = &[
    b"\n", b"\r", b"\t", b" ", b",", b";", b"\"", b"|", b":", b">", b"@", b"#", b"+", b"-", b"*", b"=", b".", b"(",
    b"0", b"1", b"-1", b"1e30", b"NaN", b"4294967295", b"4294967296", b"18446744073709551615", b"9223372036854775807",
    b"_x4294967295", b"5'-", b"-3'", b"\xef\xbb\xbf", b"\xff\xfe", b"\xc2\xa0", b"\xe2\x80",
    b"\0", b"\x01", b"\x7f", b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff", b"\0\0\0\0", b"\0\0\xc0\x7f",
    b"\xff\xff\xff\xff\x0f", b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01",
];

/// `parent` with one to four changes, some of which take a piece of one of `others`.
pub fn mutant(parent: &[u8], others: &[Vec<u8>], random: &mut impl Rng) -> Vec<u8> {
    let mut bytes = parent.to_vec();
    for _ in 0..*[1, 1, 2, 4].choose(random).unwrap_or(&1) {
        let at = random.random_range(0..=bytes.len());
        let token = TOKENS[random.random_range(0..TOKENS.len())];
        let digits = bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (removed, inserted) = match random.random_range(0..16) {
            0..3 => (1, vec![random.random()]),
            3..5 => (1, vec![bytes.get(at).unwrap_or(&0) ^ (1 << random.random_range(0..8))]),
            5..7 => (0, token.to_vec()),
            7..9 => (token.len(), token.to_vec()),
            9..12 => (digits.max(1), token.to_vec()),
            12 | 13 => (random.random_range(1..40), Vec::new()),
            14 => {
                let other = &others[random.random_range(0..others.len())];
                let piece = other.iter().skip(random.random_range(0..other.len()));
                (0, piece.take(random.random_range(1..120)).copied().collect())
            }
            _ => (bytes.len(), Vec::new()),
        };
        bytes.splice(at..bytes.len().min(at + removed), inserted);
    }
    bytes.truncate(MAX_BYTES);
    bytes
}
