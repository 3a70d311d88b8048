//! Where exact values are kept: in grids for small integer arguments, and in a hash map for the rest.

use rustc_hash::FxHashMap;

use crate::base::{Budget, Result};
use crate::engine::{Grid, MAX_AXES};
use crate::ir::{Component, GameId, Value};
use crate::nimber::Nimber;

/// A grid may always have this many cells, and this many more for each value stored. Untouched cells cost no memory.
const FREE_CELLS: u64 = 1 << 22;
const CELLS_PER_VALUE: u64 = 64;
/// The steps charged for a value in the hash map, which cover the later lookups of it too.
const SPARSE_STEPS: u64 = 64;
/// With fewer values than this in the hash map, a game never counts as scattered.
const LEAST_SCATTERED: u64 = 512;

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

/// What came of running compiled rules on one position.
#[cfg_attr(not(feature = "jit"), allow(dead_code))]
pub(super) enum JitResult {
    Value(u64),
    /// This option's value is needed first.
    Missing(Component),
    /// The interpreter must do this position.
    Declined,
}

/// A place in a grid: one to [`MAX_AXES`] arguments, each below [`Grid::BOUND`].
#[derive(Clone, Copy)]
pub(super) struct Point {
    padded: [usize; MAX_AXES],
    axes: usize,
}

impl Point {
    #[inline]
    pub(super) fn of(component: &Component) -> Option<Self> {
        let mut point = Self {
            padded: [0; MAX_AXES],
            axes: component.args.len(),
        };
        for (axis, arg) in component.args.iter().enumerate() {
            let Value::Int(int) = arg else { return None };
            *point.padded.get_mut(axis)? = int.to_usize().filter(|&at| at < Grid::BOUND)?;
        }
        (point.axes > 0).then_some(point)
    }

    #[inline]
    pub(super) fn args(&self) -> &[usize] {
        &self.padded[..self.axes]
    }

    /// The arguments, and zeros after them.
    #[cfg_attr(not(feature = "jit"), allow(dead_code))]
    pub(super) fn padded(&self) -> [usize; MAX_AXES] {
        self.padded
    }

    /// Moves one place along `axis`, and says whether it could.
    #[inline]
    pub(super) fn advance(&mut self, axis: usize) -> bool {
        let room = self.padded[axis] + 1 < Grid::BOUND;
        self.padded[axis] += usize::from(room);
        room
    }
}

impl Store {
    #[inline]
    pub(super) fn get(&self, component: &Component) -> Option<Nimber> {
        let dense = Point::of(component).and_then(|point| self.get_dense(component.game, &point));
        match dense {
            Some(value) => Some(value.into()),
            None if self.sparse.is_empty() => None,
            None => self.sparse.get(component).cloned(),
        }
    }

    #[inline]
    pub(super) fn get_dense(&self, game: GameId, point: &Point) -> Option<u64> {
        self.grids.get(game.0 as usize)?.get(point.args())
    }

    #[inline]
    pub(super) fn set(
        &mut self,
        component: &Component,
        value: Nimber,
        budget: &Budget,
    ) -> Result<()> {
        self.count_value(budget);
        if !self.try_dense(component, &value, budget) {
            budget.count(SPARSE_STEPS);
            budget.grow_map(&self.sparse)?;
            self.sparse.insert(component.clone(), value);
        }
        Ok(())
    }

    /// Whether the grids have turned away many of the values.
    pub(super) fn is_scattered(&self) -> bool {
        self.sparse.len() as u64 > LEAST_SCATTERED.max(self.count / 4)
    }

    /// Counts one more value, which lets the grids grow.
    #[inline]
    pub(super) fn count_value(&mut self, budget: &Budget) {
        self.count += 1;
        if self.count.is_multiple_of(256) {
            budget.report("tabulating", self.count, None);
        }
    }

    /// Moves a value that was stored before its grid had grown, and says whether it did.
    pub(super) fn move_to_grid(&mut self, component: &Component, budget: &Budget) -> bool {
        let value = self.sparse.get(component).cloned();
        value.is_some_and(|value| self.try_dense(component, &value, budget))
            && self.sparse.remove(component).is_some()
    }

    #[inline]
    fn try_dense(&mut self, component: &Component, value: &Nimber, budget: &Budget) -> bool {
        let placed = Point::of(component).zip(value.to_u64());
        placed.is_some_and(|(point, value)| self.set_dense(component.game, &point, value, budget))
    }

    /// Puts a value in its grid if it can go there, and says whether it did.
    #[inline]
    pub(super) fn set_dense(
        &mut self,
        game: GameId,
        point: &Point,
        value: u64,
        budget: &Budget,
    ) -> bool {
        // Compiled rules keep a flag for every value up to the largest in a grid, so a very large value stays out.
        if value >= (FREE_CELLS + 2 * self.count).min(Grid::BOUND as u64) {
            return false;
        }
        if value >= Grid::NARROW_BOUND && !self.wide {
            if budget
                .admit(4 * self.grids.iter().map(Grid::cells).sum::<u64>())
                .is_err()
            {
                return false;
            }
            self.grids.iter_mut().for_each(Grid::widen);
            self.wide = true;
        }
        let most = FREE_CELLS + self.count * CELLS_PER_VALUE;
        let grid = self.grid(game);
        let stored = grid.cover(point.args(), most, budget) && grid.set(point.args(), value);
        self.value_bits |= if stored { value } else { 0 };
        stored
    }

    /// Grows the grid to hold `corner` if the memory allows, and says whether it does.
    pub(super) fn reserve(&mut self, corner: &Component, budget: &Budget) -> bool {
        Point::of(corner)
            .is_some_and(|point| self.grid(corner.game).cover(point.args(), u64::MAX, budget))
    }

    #[inline]
    pub(super) fn grid(&mut self, game: GameId) -> &mut Grid {
        while self.grids.len() <= game.0 as usize {
            let mut grid = Grid::default();
            if self.wide {
                grid.widen();
            }
            self.grids.push(grid);
        }
        &mut self.grids[game.0 as usize]
    }
}
