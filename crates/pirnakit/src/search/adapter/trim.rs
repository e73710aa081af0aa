//! Cutting off the adapter by cutadapt's rule (Martin 2011): one error in ten bases, and at the end of
//! the read any start of the adapter from three bases up.

use memchr::memmem::Finder;

const BASES_PER_ERROR: usize = 10;
const MIN_OVERLAP: usize = 3;

/// Cuts reads down to their inserts.
pub(crate) struct Trimmer {
    adapter: Option<Adapter>,
    random_bases: [usize; 2],
}

impl Trimmer {
    pub fn new(adapter: Option<&[u8]>, random_bases: [usize; 2]) -> Self {
        Self { adapter: adapter.map(Adapter::new), random_bases }
    }

    /// The insert, or `None` if the read should have an adapter and shows none.
    #[inline]
    pub fn insert<'a>(&self, read: &'a [u8]) -> Option<&'a [u8]> {
        let end = self.adapter.as_ref().map_or(Some(read.len()), |adapter| adapter.find(read))?;
        Some(read.get(self.random_bases[0]..end.saturating_sub(self.random_bases[1])).unwrap_or_default())
    }
}

struct Adapter {
    bases: Vec<u8>,
    /// One piece more than the errors allowed, so a whole adapter has one of them intact.
    pieces: Vec<Finder<'static>>,
}

impl Adapter {
    fn new(bases: &[u8]) -> Self {
        let count = bases.len() / BASES_PER_ERROR + 1;
        let pieces =
            bases.chunks(bases.len() / count).take(count).map(|piece| Finder::new(piece).into_owned());
        Self { bases: bases.to_vec(), pieces: pieces.collect() }
    }

    #[inline]
    fn find(&self, read: &[u8]) -> Option<usize> {
        let fits_without_gaps = |&at: &usize| {
            let mismatches: u8 = read[at..].iter().zip(&self.bases).map(|(a, b)| u8::from(a != b)).sum();
            usize::from(mismatches) * BASES_PER_ERROR <= self.bases.len().min(read.len() - at)
        };
        self.pieces[0].find(read).filter(fits_without_gaps).or_else(|| self.find_by_alignment(read))
    }

    fn find_by_alignment(&self, read: &[u8]) -> Option<usize> {
        let (piece_bases, slack) = (self.pieces[0].needle().len(), self.pieces.len());
        let starts = self
            .pieces
            .iter()
            .enumerate()
            .filter_map(|(nth, piece)| Some(piece.find(read)?.saturating_sub(nth * piece_bases)));
        let from = starts.fold(read.len().saturating_sub(self.bases.len()), usize::min).saturating_sub(slack);
        align(&self.bases, &read[from..]).map(|start| from + start)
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
    let offer = |best: &mut Option<Cell>, cell: Cell| {
        // A second adapter further on never wins over the first.
        if best.is_none_or(|best| cell.score > best.score && cell.origin <= best.origin + adapter.len() / 2) {
            *best = Some(cell);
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
            offer(&mut best, column[live_rows]);
        }
        if let Some(best) = best.filter(|best| at > best.origin + adapter.len() + 2 * allowed) {
            return Some(best.origin);
        }
    }
    (MIN_OVERLAP..=live_rows)
        .rev()
        .filter(|&row| column[row].errors <= row / BASES_PER_ERROR)
        .for_each(|row| offer(&mut best, column[row]));
    best.map(|cell| cell.origin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcuts_agree_with_aligning_the_whole_read() {
        use rand::Rng;
        let (adapter, random) = (Adapter::new(b"AGATCGGAAGAGCACACGTCT"), &mut crate::runtime::seeded(1));
        let agrees = |_: &usize| {
            let mut read =
                [crate::sequence::random_sequence(random.random_range(0..50), random), adapter.bases.clone()]
                    .concat();
            for _ in 0..random.random_range(0..5) {
                let at = random.random_range(0..read.len());
                read.splice(
                    at..at + random.random_range(0..2),
                    crate::sequence::random_sequence(random.random_range(0..2), random),
                );
            }
            read.resize(50, b'A');
            adapter.find(&read) == align(&adapter.bases, &read)
        };
        assert_eq!((0..5000).filter(agrees).count(), 5000);
    }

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
