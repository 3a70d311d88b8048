//! A sequence of Grundy values, stored in the narrowest cells that hold the largest of them.

use crate::base::{Budget, Result};
use crate::nimber::Nimber;

/// An unsigned word that a [`Column`] stores.
pub(crate) trait Cell:
    bytemuck::Pod + Ord + Into<u64> + std::ops::BitXor<Output = Self> + Send + Sync
{
    const MAX: u64;

    /// Narrows a value that is at most `MAX`.
    fn narrow(value: u64) -> Self;

    #[inline(always)]
    fn index(self) -> usize {
        self.into() as usize
    }
}

macro_rules! cell {
    ($($word:ty),*) => {$(
        impl Cell for $word {
            const MAX: u64 = <$word>::MAX as u64;

            #[inline(always)]
            fn narrow(value: u64) -> Self {
                debug_assert!(value <= <Self as Cell>::MAX);
                value as Self
            }
        }
    )*};
}
cell!(u8, u16, u32);

/// The cells are widened before a value is pushed that would not fit, so no value ever wraps.
#[derive(Clone, Debug)]
pub(crate) enum Column {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    Any(Vec<Nimber>),
}

/// Evaluates `$narrow` on the vector of a column of machine words, whatever their width, or `$any` on that of a column
/// of nimbers.
macro_rules! with_cells {
    ($column:expr, $cells:pat => $narrow:expr, $values:pat => $any:expr) => {
        match $column {
            $crate::engine::Column::U8($cells) => $narrow,
            $crate::engine::Column::U16($cells) => $narrow,
            $crate::engine::Column::U32($cells) => $narrow,
            $crate::engine::Column::Any($values) => $any,
        }
    };
}
pub(crate) use with_cells;

impl Default for Column {
    fn default() -> Self {
        Self::U8(Vec::new())
    }
}

impl Column {
    pub(crate) fn len(&self) -> usize {
        with_cells!(self, cells => cells.len(), values => values.len())
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Nimber {
        with_cells!(self, cells => Nimber::from(cells[index].index() as u64), values => values[index].clone())
    }

    /// The value at `index`, or `u64::MAX` if it is larger.
    #[inline]
    pub(crate) fn word(&self, index: usize) -> u64 {
        with_cells!(self, cells => cells[index].into(), values => values[index].0.saturate())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Nimber> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Bytes for each value.
    pub(crate) fn width(&self) -> usize {
        match self {
            Self::U8(_) => 1,
            Self::U16(_) => 2,
            Self::U32(_) => 4,
            Self::Any(_) => size_of::<Nimber>(),
        }
    }

    /// The values as raw bytes, in which equal values have equal bytes. It is `None` for a column of nimbers.
    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        with_cells!(self, cells => Some(bytemuck::cast_slice(cells)), _ => None)
    }

    #[inline]
    pub(crate) fn push(&mut self, value: Nimber, budget: &Budget) -> Result<()> {
        let word = value.0.saturate();
        self.widen_for(word, budget)?;
        self.grow(1, budget)?;
        with_cells!(self, cells => cells.push(Cell::narrow(word)), values => values.push(value));
        Ok(())
    }

    /// Appends part of another column.
    pub(crate) fn extend(
        &mut self,
        other: &Self,
        range: std::ops::Range<usize>,
        budget: &Budget,
    ) -> Result<()> {
        self.widen_for(other.largest_storable(), budget)?;
        self.grow(range.len(), budget)?;
        match (&mut *self, other) {
            (Self::U8(cells), Self::U8(more)) => cells.extend_from_slice(&more[range]),
            (Self::U16(cells), Self::U16(more)) => cells.extend_from_slice(&more[range]),
            (Self::U32(cells), Self::U32(more)) => cells.extend_from_slice(&more[range]),
            _ => range
                .into_iter()
                .try_for_each(|index| self.push(other.get(index), budget))?,
        }
        Ok(())
    }

    pub(crate) fn grow(&mut self, more: usize, budget: &Budget) -> Result<()> {
        with_cells!(self, cells => budget.grow(cells, more), values => budget.grow(values, more))
    }

    #[inline]
    fn largest_storable(&self) -> u64 {
        if self.width() > 4 {
            u64::MAX
        } else {
            (1 << (8 * self.width())) - 1
        }
    }

    /// Widens the cells until they can hold `value`.
    #[inline]
    pub(crate) fn widen_for(&mut self, value: u64, budget: &Budget) -> Result<()> {
        while value > self.largest_storable() {
            budget.reserve(self.len() as u64, 4 * self.width())?;
            *self = match &*self {
                Self::U8(cells) => Self::U16(cells.iter().map(|&cell| cell.into()).collect()),
                Self::U16(cells) => Self::U32(cells.iter().map(|&cell| cell.into()).collect()),
                _ => Self::Any(self.iter().collect()),
            };
        }
        Ok(())
    }

    /// The largest value, or zero for no values.
    pub(crate) fn max(&self) -> Nimber {
        with_cells!(
            self,
            cells => Nimber::from(cells.iter().copied().fold(0, Ord::max).index() as u64),
            values => values.iter().max().cloned().unwrap_or_default()
        )
    }
}
