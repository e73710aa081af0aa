use std::ops::Index;

use serde::{Deserialize, Serialize};

/// A list of slices stored end to end, so that a million short sequences take two allocations.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Saved<T>")]
pub struct Ragged<T> {
    items: Vec<T>,
    ends: Vec<usize>,
}

/// A [`Ragged`] as a file gives it, unchecked.
#[derive(Deserialize)]
struct Saved<T> {
    items: Vec<T>,
    ends: Vec<usize>,
}

impl<T> TryFrom<Saved<T>> for Ragged<T> {
    type Error = &'static str;

    fn try_from(Saved { items, ends }: Saved<T>) -> Result<Self, Self::Error> {
        let fits = ends.is_sorted() && ends.last().copied().unwrap_or(0) == items.len();
        fits.then_some(Self { items, ends }).ok_or("the slices do not fit their items")
    }
}

impl<T> Default for Ragged<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T> Ragged<T> {
    /// The number of slices.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no slices.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The slices, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len()).map(|index| &self[index])
    }

    /// The items of all slices.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The items of all slices, to change in place.
    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T: Clone> Ragged<T> {
    /// Appends a slice.
    #[inline]
    pub fn push(&mut self, slice: &[T]) {
        self.items.extend_from_slice(slice);
        self.ends.push(self.items.len());
    }

    /// Appends every slice of `other`.
    pub fn append(&mut self, other: &Self) {
        let offset = self.items.len();
        self.items.extend_from_slice(&other.items);
        self.ends.extend(other.ends.iter().map(|end| end + offset));
    }

    /// The slices at `indices`, in that order.
    pub fn select(&self, indices: &[usize]) -> Self {
        indices.iter().map(|&index| &self[index]).collect()
    }
}

impl<T> Index<usize> for Ragged<T> {
    type Output = [T];

    #[inline]
    fn index(&self, index: usize) -> &[T] {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.items[start..self.ends[index]]
    }
}

impl<T: Clone, Slice: AsRef<[T]>> FromIterator<Slice> for Ragged<T> {
    fn from_iter<I: IntoIterator<Item = Slice>>(slices: I) -> Self {
        let mut ragged = Self::default();
        slices.into_iter().for_each(|slice| ragged.push(slice.as_ref()));
        ragged
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_slices_must_fit_their_items() {
        let load =
            |ends: &[usize]| postcard::from_bytes(&postcard::to_stdvec(&(&b"ACGT"[..], ends)).unwrap());
        assert_eq!(load(&[1, 4]), Ok(Ragged::from_iter([&b"A"[..], b"CGT"])));
        assert!(load(&[1, 5]).is_err() && load(&[5, 4]).is_err());
    }
}
