use serde::{Deserialize, Serialize};

/// Feature values: one row for each sequence, stored row by row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(usize, Vec<f32>)", into = "(usize, Vec<f32>)")]
pub struct Matrix {
    width: usize,
    values: Vec<f32>,
}

impl Matrix {
    /// A matrix of `values`, `width` to a row.
    ///
    /// # Panics
    /// If `width` is 0 or the values do not fill whole rows.
    pub fn new(width: usize, values: Vec<f32>) -> Self {
        Self::try_from((width, values)).expect("whole rows")
    }

    /// A matrix whose rows `fill` writes from `items`, each starting as zeros.
    pub fn from_rows<T>(
        width: usize,
        items: impl ExactSizeIterator<Item = T>,
        mut fill: impl FnMut(T, &mut [f32]),
    ) -> Self {
        let mut matrix = Self::new(width, vec![0.0; width * items.len()]);
        items.zip(matrix.rows_mut()).for_each(|(item, row)| fill(item, row));
        matrix
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    /// One row.
    #[inline]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    /// The rows, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> + Clone {
        self.values.chunks_exact(self.width)
    }

    /// The rows, to change in place.
    pub fn rows_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [f32]> {
        self.values.chunks_exact_mut(self.width)
    }

    /// All values, row by row.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The rows at `indices`, in that order.
    pub fn select(&self, indices: &[usize]) -> Self {
        let mut values = Vec::with_capacity(indices.len() * self.width);
        indices.iter().for_each(|&index| values.extend_from_slice(self.row(index)));
        Self { width: self.width, values }
    }
}

impl TryFrom<(usize, Vec<f32>)> for Matrix {
    type Error = &'static str;

    fn try_from((width, values): (usize, Vec<f32>)) -> Result<Self, Self::Error> {
        if width > 0 && values.len().is_multiple_of(width) {
            Ok(Self { width, values })
        } else {
            Err("ragged matrix")
        }
    }
}

impl From<Matrix> for (usize, Vec<f32>) {
    fn from(matrix: Matrix) -> Self {
        (matrix.width, matrix.values)
    }
}

/// The mean and variance of each column.
pub(crate) fn column_moments(matrix: &Matrix) -> Vec<(f64, f64)> {
    let count = matrix.height().max(1) as f64;
    let mut moments = vec![(0.0, 0.0); matrix.width()];
    for row in matrix.rows() {
        moments.iter_mut().zip(row).for_each(|((sum, _), &value)| *sum += f64::from(value));
    }
    moments.iter_mut().for_each(|(sum, _)| *sum /= count);
    for row in matrix.rows() {
        moments
            .iter_mut()
            .zip(row)
            .for_each(|((mean, squares), &value)| *squares += (f64::from(value) - *mean).powi(2));
    }
    moments.into_iter().map(|(mean, squares)| (mean, squares / count)).collect()
}
