//! Reading the MFE structure from the filled tables. Ties are broken as RNAfold breaks them.

use super::energy::{LoopEnd, MAX_LOOP, MIN_SPAN, MULTILOOP, MULTILOOP_HELIX, Model};
use super::tables::{Layout, Whole};

/// One sequence's view of the least energies.
pub(super) struct Traceback<'a> {
    pub model: &'a Model,
    pub codes: &'a [u8],
    /// The energy plane, from this sequence's lane on.
    pub energies: &'a [f32],
    pub layout: Layout,
}

impl Traceback<'_> {
    /// Marks the pairs in `structure`, which holds dots.
    pub fn write(&self, structure: &mut [u8]) {
        let prefix = |length| self.energies[self.layout.prefix(length)];
        let mut end = self.codes.len();
        while prefix(end) < 0.0 {
            if prefix(end) == prefix(end - 1) {
                end -= 1;
                continue;
            }
            let j = end - 1;
            let opens = |&i: &usize| prefix(i) + self.get(Whole::Helix, i, j) == prefix(end);
            end = (0..end - MIN_SPAN).rev().find(opens).expect("a helix ends here");
            self.helix(end, j, structure);
        }
    }

    #[inline(always)]
    fn get(&self, table: Whole, i: usize, j: usize) -> f32 {
        self.energies[self.layout.whole(table, j - i) + i * self.layout.stride]
    }

    /// The pair `(i, j)` as the loop around it sees it, and the least energy of what it closes.
    #[inline(always)]
    fn closed(&self, i: usize, j: usize) -> Option<(LoopEnd, i32)> {
        let end = LoopEnd::at(self.codes, j, i)?;
        Some((end, self.get(Whole::Helix, i, j) as i32 - self.model.helix_end(end)))
    }

    /// Follows the pairs from `(i, j)` inward to a hairpin or a multiloop.
    fn helix(&self, mut i: usize, mut j: usize, structure: &mut [u8]) {
        let (_, mut energy) = self.closed(i, j).expect("the bases pair");
        loop {
            (structure[i], structure[j]) = (b'(', b')');
            let outer = LoopEnd::at(self.codes, i, j).expect("the bases pair");
            // No hairpin is stable by itself, which spares most pairs the look-up.
            if energy > 0 && self.model.hairpin(outer, &self.codes[i..=j]) as i32 == energy {
                return;
            }
            match self.inner_pair(outer, i, j, energy) {
                Some(inner) => (i, j, energy) = inner,
                None => {
                    let inside = energy - MULTILOOP - MULTILOOP_HELIX - self.model.helix_end(outer);
                    return self.split(i + 1, j - 1, inside as f32, structure);
                }
            }
        }
    }

    #[inline(always)]
    fn inner_pair(&self, outer: LoopEnd, i: usize, j: usize, energy: i32) -> Option<(usize, usize, i32)> {
        let room = (j - i - 2 - MIN_SPAN).min(MAX_LOOP);
        for left in 0..room + 1 {
            for right in 0..room - left + 1 {
                let (p, q) = (i + 1 + left, j - 1 - right);
                if let Some((inner, rest)) = self.closed(p, q)
                    && self.model.interior(outer, inner, left, right) + rest == energy
                {
                    return Some((p, q, rest));
                }
            }
        }
        None
    }

    /// Divides `i..=j` into two runs of branches that together have `energy`.
    fn split(&self, i: usize, j: usize, energy: f32, structure: &mut [u8]) {
        let fits =
            |&k: &usize| self.get(Whole::Branches, i, k) + self.get(Whole::Branches, k + 1, j) == energy;
        let k = (i + MIN_SPAN..j - MIN_SPAN).find(fits).expect("the branches split somewhere");
        self.branches(i, k, structure);
        self.branches(k + 1, j, structure);
    }

    fn branches(&self, mut i: usize, mut j: usize, structure: &mut [u8]) {
        let energy = self.get(Whole::Branches, i, j);
        while j - i > MIN_SPAN && self.get(Whole::Branches, i, j - 1) == energy {
            j -= 1;
        }
        while j - i > MIN_SPAN && self.get(Whole::Branches, i + 1, j) == energy {
            i += 1;
        }
        if self.get(Whole::Helix, i, j) + MULTILOOP_HELIX as f32 == energy {
            self.helix(i, j, structure);
        } else {
            self.split(i, j, energy, structure);
        }
    }
}
