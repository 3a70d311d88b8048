//! A dense table of values over integer arguments, in the layout that compiled rules read.
//!
//! It grows along each axis as larger arguments arrive.

use crate::base::Budget;

/// The most arguments that a grid has.
pub(crate) const MAX_AXES: usize = 4;

/// Values in row-major order. A known cell has its top bit set, so fresh zeroed memory, which costs nothing until it
/// is touched, reads as unknown.
#[derive(Default)]
pub(crate) struct Grid {
    extents: [usize; MAX_AXES],
    cells: Cells,
}

enum Cells {
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Narrow(Vec::new())
    }
}

impl Grid {
    /// Arguments and values of a grid lie below this.
    pub(crate) const BOUND: usize = 1 << 31;
    /// Values below this fit the narrow cells.
    pub(crate) const NARROW_BOUND: u64 = 1 << 15;

    #[cfg_attr(not(feature = "jit"), allow(dead_code))]
    pub(crate) fn extents(&self) -> [usize; MAX_AXES] {
        self.extents
    }

    fn is_wide(&self) -> bool {
        matches!(self.cells, Cells::Wide(_))
    }

    #[cfg_attr(not(feature = "jit"), allow(dead_code))]
    pub(crate) fn address(&self) -> *const u8 {
        match &self.cells {
            Cells::Narrow(cells) => cells.as_ptr().cast(),
            Cells::Wide(cells) => cells.as_ptr().cast(),
        }
    }

    #[inline]
    fn index(&self, point: &[usize]) -> Option<usize> {
        point
            .iter()
            .zip(self.extents)
            .try_fold(0, |index, (&at, extent)| {
                (at < extent).then(|| index * extent + at)
            })
    }

    #[inline]
    pub(crate) fn get(&self, point: &[usize]) -> Option<u64> {
        let index = self.index(point)?;
        match &self.cells {
            Cells::Narrow(cells) => u64::from(cells[index]).checked_sub(Self::NARROW_BOUND),
            Cells::Wide(cells) => u64::from(cells[index]).checked_sub(Self::BOUND as u64),
        }
    }

    /// Stores a value, unless the point lies outside or the value is too large for the cells.
    #[inline]
    pub(crate) fn set(&mut self, point: &[usize], value: u64) -> bool {
        match (self.index(point), &mut self.cells) {
            (Some(index), Cells::Narrow(cells)) if value < Self::NARROW_BOUND => {
                cells[index] = (value | Self::NARROW_BOUND) as u16
            }
            (Some(index), Cells::Wide(cells)) if value < Self::BOUND as u64 => {
                cells[index] = (value | Self::BOUND as u64) as u32
            }
            _ => return false,
        }
        true
    }

    pub(crate) fn cells(&self) -> u64 {
        match &self.cells {
            Cells::Narrow(cells) => cells.len() as u64,
            Cells::Wide(cells) => cells.len() as u64,
        }
    }

    /// Switches to 32-bit cells.
    pub(crate) fn widen(&mut self) {
        if let Cells::Narrow(narrow) = &self.cells {
            let mut wide = vec![0; narrow.len()];
            for (wide, &narrow) in wide
                .iter_mut()
                .zip(narrow)
                .filter(|(_, narrow)| **narrow != 0)
            {
                *wide = u32::from(narrow & 0x7fff) | 1 << 31;
            }
            self.cells = Cells::Wide(wide);
        }
    }

    /// Grows to hold `point`, unless that would take more than `most` cells. Says whether the point is inside.
    #[inline]
    pub(crate) fn cover(&mut self, point: &[usize], most: u64, budget: &Budget) -> bool {
        self.index(point).is_some() || self.grow(point, most, budget)
    }

    fn grow(&mut self, point: &[usize], most: u64, budget: &Budget) -> bool {
        let old = self.extents;
        let axes = point.len();
        let mut extents = old;
        for (extent, &at) in extents.iter_mut().zip(point) {
            if at >= *extent {
                *extent = at.saturating_add(1).max(*extent + *extent / 2).max(4);
            }
        }
        let volume = extents[..axes].iter().fold(1_u64, |volume, &extent| {
            volume.saturating_mul(extent as u64)
        });
        let width = if self.is_wide() { 4 } else { 2 };
        if volume > most
            || extents.iter().any(|&extent| extent > Self::BOUND)
            || budget.admit(volume.saturating_mul(width)).is_err()
        {
            return false;
        }
        match &mut self.cells {
            Cells::Narrow(cells) => *cells = resized(cells, &old[..axes], &extents[..axes]),
            Cells::Wide(cells) => *cells = resized(cells, &old[..axes], &extents[..axes]),
        }
        self.extents = extents;
        true
    }
}

/// The same cells in a grid whose extents are `new` and not `old`. Unknown cells at the end of a row are not copied, so
/// the pages that hold only those stay untouched.
fn resized<T: Copy + Default + PartialEq>(cells: &[T], old: &[usize], new: &[usize]) -> Vec<T> {
    let mut larger = vec![T::default(); new.iter().product()];
    let last = old.len() - 1;
    for (row, cells) in cells.chunks(old[last].max(1)).enumerate() {
        let mut rest = row;
        let mut start = 0;
        let mut stride = new[last];
        for axis in (0..last).rev() {
            start += rest % old[axis] * stride;
            rest /= old[axis];
            stride *= new[axis];
        }
        let used = cells
            .iter()
            .rposition(|&cell| cell != T::default())
            .map_or(0, |at| at + 1);
        larger[start..start + used].copy_from_slice(&cells[..used]);
    }
    larger
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_survive_growing_and_widening() {
        let budget = Budget::unlimited();
        let mut random = fastrand::Rng::with_seed(3);
        let mut grid = Grid::default();
        let mut stored = std::collections::HashMap::new();
        for step in 1..400 {
            let point = [(); 3].map(|()| random.usize(0..step / 8 + 1));
            let value = step as u64 * 100;
            assert!(grid.cover(&point, u64::MAX, &budget));
            if value >= Grid::NARROW_BOUND {
                grid.widen();
            }
            assert!(grid.set(&point, value));
            stored.insert(point, value);
            assert!(
                stored
                    .iter()
                    .all(|(point, &value)| grid.get(point) == Some(value))
            );
        }
        assert_eq!(grid.get(&[0, 0, 500]), None);
    }
}
