//! Where exact values are kept: in grids for small integer arguments, and in a hash map for the rest.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::{Budget, Result};
use crate::engine::{Grid, MAX_AXES};
use crate::lang::{Component, GameId, Value};
use crate::nimber::Nimber;

/// A grid may always have this many cells, and this many more for each value stored. Untouched cells cost no memory.
const FREE_CELLS: u64 = 1 << 22;
const CELLS_PER_VALUE: u64 = 64;

#[derive(Default)]
pub(super) struct Store {
    /// By game. All have the same width.
    grids: Vec<Grid>,
    sparse: FxHashMap<Component, Nimber>,
    count: u64,
    pub wide: bool,
    /// The or of all values in grids, which bounds every xor of them.
    pub value_bits: u64,
}

/// The arguments as a place in a grid, if they can be one.
#[inline]
pub(super) fn point(component: &Component) -> Option<SmallVec<[usize; MAX_AXES]>> {
    let mut point = SmallVec::new();
    for arg in &component.args {
        let Value::Int(int) = arg else { return None };
        point.push(int.to_usize().filter(|&at| at < Grid::BOUND && point.len() < MAX_AXES)?);
    }
    (!point.is_empty()).then_some(point)
}

impl Store {
    #[inline]
    pub(super) fn get(&self, component: &Component) -> Option<Nimber> {
        let dense = self.grids.get(component.game.0 as usize).and_then(|grid| grid.get(&point(component)?));
        dense
            .map(Nimber::from)
            .or_else(|| if self.sparse.is_empty() { None } else { self.sparse.get(component).cloned() })
    }

    #[inline]
    pub(super) fn set(&mut self, component: &Component, value: Nimber, budget: &Budget) -> Result<()> {
        self.count += 1;
        if self.count.is_multiple_of(256) {
            budget.report("tabulating", self.count, None);
        }
        if self.set_dense(component, &value, budget).is_none() {
            budget.grow_map(&self.sparse)?;
            self.sparse.insert(component.clone(), value);
        }
        Ok(())
    }

    /// Moves a value that was stored before its grid had grown, and says whether it did.
    pub(super) fn move_to_grid(&mut self, component: &Component, budget: &Budget) -> bool {
        let value = self.sparse.get(component).cloned();
        value
            .and_then(|value| self.set_dense(component, &value, budget))
            .and_then(|()| self.sparse.remove(component))
            .is_some()
    }

    #[inline]
    fn set_dense(&mut self, component: &Component, value: &Nimber, budget: &Budget) -> Option<()> {
        // Compiled rules keep a flag for every value up to the largest, so one far beyond the count of values stays out.
        let value = value.to_u64().filter(|&value| value < (FREE_CELLS + 2 * self.count).min(Grid::BOUND as u64))?;
        let (point, most) = (point(component)?, FREE_CELLS + self.count * CELLS_PER_VALUE);
        if value >= Grid::NARROW_BOUND && !self.wide {
            budget.reserve(self.grids.iter().map(Grid::cells).sum(), 4).ok()?;
            self.grids.iter_mut().for_each(Grid::widen);
            self.wide = true;
        }
        let grid = self.grid(component.game);
        (grid.cover(&point, most, budget) && grid.set(&point, value)).then(|| self.value_bits |= value)
    }

    /// Grows the grid to hold `corner` if the memory allows, and says whether it does.
    pub(super) fn reserve(&mut self, corner: &Component, budget: &Budget) -> bool {
        point(corner).is_some_and(|point| self.grid(corner.game).cover(&point, u64::MAX, budget))
    }

    #[inline]
    pub(super) fn grid(&mut self, game: GameId) -> &mut Grid {
        while self.grids.len() <= game.0 as usize {
            self.grids.push(Grid::default());
            self.grids.last_mut().filter(|_| self.wide).into_iter().for_each(Grid::widen);
        }
        &mut self.grids[game.0 as usize]
    }
}
