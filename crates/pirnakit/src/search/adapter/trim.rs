//! Cutting off the adapter by cutadapt's rule (Martin 2011): one error in ten bases, and at the end of
//! the read any start of the adapter from three bases up.

use memchr::memmem::Finder;

const BASES_PER_ERROR: usize = 10;
const MIN_OVERLAP: usize = 3;
const SEED_BASES: usize = 8;

/// Cuts reads down to their inserts.
pub(crate) struct Trimmer {
    /// The adapter, and a searcher for its first bases.
    adapter: Option<(Vec<u8>, Finder<'static>)>,
    random_bases: [usize; 2],
}

impl Trimmer {
    pub fn new(adapter: Option<&[u8]>, random_bases: [usize; 2]) -> Self {
        let with_seed =
            |bases: &[u8]| (bases.to_vec(), Finder::new(&bases[..bases.len().min(SEED_BASES)]).into_owned());
        Self { adapter: adapter.map(with_seed), random_bases }
    }

    /// The insert, or `None` if the read should have an adapter and shows none.
    #[inline]
    pub fn insert<'a>(&self, read: &'a [u8]) -> Option<&'a [u8]> {
        let end = match &self.adapter {
            None => read.len(),
            Some((adapter, seed)) => {
                let is_exact =
                    |&at: &usize| read[at..].starts_with(adapter) || adapter.starts_with(&read[at..]);
                seed.find(read).filter(is_exact).or_else(|| align(adapter, read))?
            }
        };
        Some(read.get(self.random_bases[0]..end.saturating_sub(self.random_bases[1])).unwrap_or_default())
    }
}

/// The alignment of a start of the adapter that ends at the current base of the read.
#[derive(Clone, Copy)]
struct Cell {
    errors: usize,
    /// One for a match, minus one for a mismatch and minus two for a gap.
    score: isize,
    origin: usize,
}

/// Where the best alignment of `adapter` begins in `read`. Rows with too many errors are skipped (Ukkonen 1985).
fn align(adapter: &[u8], read: &[u8]) -> Option<usize> {
    let allowed = adapter.len() / BASES_PER_ERROR;
    let mut column: Vec<Cell> =
        (0..=adapter.len()).map(|row| Cell { errors: row, score: -2 * row as isize, origin: 0 }).collect();
    let mut live_rows = allowed;
    let mut best: Option<Cell> = None;
    let mut offer = |cell: Cell| {
        // A second adapter further on never wins over the first.
        if best.is_none_or(|best| cell.score > best.score && cell.origin <= best.origin + adapter.len() / 2) {
            best = Some(cell);
        }
    };
    for (at, &base) in read.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut column[0], Cell { errors: 0, score: 0, origin: at + 1 });
        live_rows = (live_rows + 1).min(adapter.len());
        for row in 1..=live_rows {
            let with_error =
                |cell: Cell, cost| Cell { errors: cell.errors + 1, score: cell.score - cost, ..cell };
            let cell = if adapter[row - 1] == base {
                Cell { score: diagonal.score + 1, ..diagonal }
            } else {
                let gap =
                    if column[row - 1].errors <= column[row].errors { column[row - 1] } else { column[row] };
                if diagonal.errors <= gap.errors { with_error(diagonal, 1) } else { with_error(gap, 2) }
            };
            diagonal = std::mem::replace(&mut column[row], cell);
        }
        while column[live_rows].errors > allowed {
            live_rows -= 1;
        }
        if live_rows == adapter.len() {
            offer(column[live_rows]);
        }
    }
    (MIN_OVERLAP..=live_rows)
        .rev()
        .filter(|&row| column[row].errors <= row / BASES_PER_ERROR)
        .for_each(|row| offer(column[row]));
    best.map(|cell| cell.origin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_allowed_in_proportion_to_the_overlap() {
        let trimmer = Trimmer::new(Some(b"TGGAATTCTCGGGTGCCAAGG"), [0, 0]);
        let insert = "ACACACCATTCATCACACAC";
        for (rest, is_found) in [
            ("TGGAATTCTCGGGTGCCAAGGAAC", true),
            ("TGCAATTCTCGGGTGCGAAGGAAC", true),
            ("TGGATTCTCGGGTGCCAAGGAAC", true),
            ("TGCAATTGTCGGGTGCGAAGGAAC", false),
            ("TGGAAATCTC", true),
            ("TGGAAATC", false),
            ("TGG", true),
            ("TG", false),
        ] {
            let read = format!("{insert}{rest}");
            assert_eq!(trimmer.insert(read.as_bytes()), is_found.then_some(insert.as_bytes()), "{rest}");
        }
    }
}
