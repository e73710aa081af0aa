//! Points laid out for vector arithmetic: column by column, in tiles of 64.

use crate::features::Matrix;

/// The points in a tile.
pub(crate) const LANES: usize = 64;

/// One value for each point of a tile, aligned to the widest vector.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);

    /// The value of point `index` among consecutive tiles.
    #[inline]
    pub fn at(tiles: &[Self], index: usize) -> f32 {
        tiles[index / LANES].0[index % LANES]
    }

    /// `values` in tiles, the last one filled with `padding`.
    pub fn pack(values: impl ExactSizeIterator<Item = f32>, padding: f32) -> Vec<Self> {
        let mut tiles = vec![Self([padding; LANES]); values.len().div_ceil(LANES)];
        values.enumerate().for_each(|(index, value)| tiles[index / LANES].0[index % LANES] = value);
        tiles
    }
}

/// Points in tiles. The last tile repeats its last point, so that every lane holds a real one.
#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    width: usize,
    columns: Vec<Lanes>,
}

impl Tiles {
    /// The rows of `matrix` at `indices`.
    pub fn new(matrix: &Matrix, indices: &[usize]) -> Self {
        let width = matrix.width();
        let mut columns = vec![Lanes::ZERO; indices.len().div_ceil(LANES) * width];
        for (tile, columns) in indices.chunks(LANES).zip(columns.chunks_exact_mut(width)) {
            // Four rows at a time make whole vector stores.
            for first in (0..LANES).step_by(4) {
                let [a, b, c, d] =
                    std::array::from_fn(|at| matrix.row(tile[(first + at).min(tile.len() - 1)]));
                for ((((column, &a), &b), &c), &d) in columns.iter_mut().zip(a).zip(b).zip(c).zip(d) {
                    column.0[first..first + 4].copy_from_slice(&[a, b, c, d]);
                }
            }
        }
        Self { width, columns }
    }

    /// Every row of `matrix`.
    pub fn of_all(matrix: &Matrix) -> Self {
        Self::new(matrix, &Vec::from_iter(0..matrix.height()))
    }

    /// The number of tiles.
    pub fn count(&self) -> usize {
        self.columns.len() / self.width
    }

    /// The columns of each tile, to change in place.
    pub fn tiles_mut(&mut self) -> impl Iterator<Item = &mut [Lanes]> {
        self.columns.chunks_exact_mut(self.width)
    }

    /// The columns of one tile.
    #[inline]
    pub fn tile(&self, index: usize) -> &[Lanes] {
        &self.columns[index * self.width..][..self.width]
    }
}
