//! The counts from which the search estimates how hard a region is, so as to try easy options first.

use super::words::Words;

pub(super) struct Counts<const N: usize> {
    pub cells: Words<N>,
    pub black_cells: Words<N>,
    pub dominoes: Words<N>,
    /// The dominoes that lie in no free square of four cells.
    pub corridors: Words<N>,
}

impl<const N: usize> Counts<N> {
    /// The weights were fitted to make the search of boards with about 30 cells short. They never affect a value.
    #[inline(always)]
    pub(super) fn size(&self) -> Words<N> {
        let imbalance = self.cells.zip(self.black_cells * 2, u64::abs_diff);
        (self.cells + self.dominoes) * 8 + self.corridors * 3 + imbalance * 12
    }
}
