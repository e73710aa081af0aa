//! Finding copies, so that work is done once for each distinct item. Most reads of a library are copies.

use std::hash::BuildHasher;

use hashbrown::HashTable;

/// Which items of a list are equal.
pub(crate) struct Distinct {
    /// The index at which each distinct item first stands, ascending.
    pub firsts: Vec<usize>,
    /// For each item, the place in `firsts` of its equal.
    pub places: Vec<u32>,
}

impl Distinct {
    /// Compares `count` items by their `bytes`.
    pub fn new<'a>(count: usize, bytes: impl Fn(usize) -> &'a [u8]) -> Self {
        let hash = |index: usize| foldhash::fast::FixedState::default().hash_one(bytes(index));
        let (mut seen, mut firsts) = (HashTable::with_capacity(count), Vec::new());
        let place = |index: usize| {
            let is_equal = |&place: &u32| bytes(firsts[place as usize]) == bytes(index);
            let entry = seen.entry(hash(index), is_equal, |&place| hash(firsts[place as usize]));
            let place = *entry.or_insert(firsts.len() as u32).get();
            firsts.extend((place as usize == firsts.len()).then_some(index));
            place
        };
        Self { places: (0..count).map(place).collect(), firsts }
    }

    /// Every item in its own place.
    pub fn all(count: usize) -> Self {
        Self { firsts: (0..count).collect(), places: (0..count as u32).collect() }
    }

    pub fn has_copies(&self) -> bool {
        self.firsts.len() < self.places.len()
    }

    /// From a result for each distinct item, one for every item.
    pub fn spread<'a, T: 'a>(&'a self, result: impl Fn(usize) -> T + 'a) -> impl Iterator<Item = T> + 'a {
        self.places.iter().map(move |&place| result(place as usize))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreading_the_distinct_items_gives_back_the_list() {
        let items = ["AC", "", "G", "AC", "ACG", "", "G", "G"];
        let distinct = Distinct::new(items.len(), |index| items[index].as_bytes());
        assert_eq!(distinct.firsts, [0, 1, 2, 4]);
        assert!(distinct.spread(|place| items[distinct.firsts[place]]).eq(items));
    }
}
