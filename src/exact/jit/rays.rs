//! Keeps the values along each ray of a grid, so that a move along it costs one new cell and not all of them.
//!
//! A move that takes any number from a heap has the options of the next smaller heap, and one more. Compiled code does
//! not know that: it only asks for evenly spaced cells, and here those that start at the same cell share a set.

use rustc_hash::FxHashMap;

use crate::engine::Cell;
use crate::ir::GameId;

/// All the sets are forgotten once they take this many words, which is 32 MiB.
const MOST_WORDS: usize = 1 << 22;
/// What an entry of the map takes beside its set.
const ENTRY_WORDS: usize = 8;
/// A new ray gets a set only while at least one in this many that are asked for has been met before.
const LEAST_REUSE: u64 = 4;
const TRIAL_RAYS: u64 = 1 << 12;

/// The first `length` cells of a ray, with a bit for each value among them.
#[derive(Default)]
struct Ray {
    length: usize,
    values: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Rays {
    /// By the lowest address and the stride.
    rays: FxHashMap<(usize, usize), Ray>,
    words: usize,
    reused: u64,
    made: u64,
    /// The address and the extents of each game's grid, for which the addresses hold.
    layouts: Vec<Vec<u64>>,
    /// The values along the rays of the present position.
    gathered: Vec<u64>,
}

impl Rays {
    pub(super) fn start_position(&mut self) {
        self.gathered.clear();
        if self.words > MOST_WORDS {
            self.forget();
        }
    }

    /// Must be told of each grid that the code will read.
    pub(super) fn note_layout(&mut self, game: GameId, layout: &[u64]) {
        let game = game.0 as usize;
        self.layouts
            .resize(self.layouts.len().max(game + 1), Vec::new());
        if self.layouts[game] != layout {
            self.layouts[game] = layout.to_vec();
            self.forget();
        }
    }

    pub(super) fn forget(&mut self) {
        self.rays.clear();
        self.words = 0;
        self.reused = 0;
        self.made = 0;
    }

    /// Gathers the values of `length` cells, `stride` bytes apart, and says whether it did.
    ///
    /// # Safety
    ///
    /// The cells lie in one grid, whose layout has been noted.
    pub(super) unsafe fn gather<C: Cell>(
        &mut self,
        lowest: *const C,
        stride: usize,
        length: usize,
    ) -> bool {
        let key = (lowest.addr(), stride);
        let ray = match self.rays.get_mut(&key) {
            Some(ray) if ray.length > length => return false,
            Some(ray) => {
                self.reused += 1;
                ray
            }
            None if self.made > TRIAL_RAYS.max(LEAST_REUSE * self.reused) => return false,
            None => {
                self.made += 1;
                self.words += ENTRY_WORDS;
                self.rays.entry(key).or_default()
            }
        };
        let known = C::MAX as usize / 2 + 1;
        while ray.length < length {
            // SAFETY: this is one of the `length` cells.
            let cell = unsafe { lowest.byte_add(stride * ray.length).read() };
            let Some(value) = cell.index().checked_sub(known) else {
                return false;
            };
            if value / 64 >= ray.values.len() {
                self.words += value / 64 + 1 - ray.values.len();
                ray.values.resize(value / 64 + 1, 0);
            }
            ray.values[value / 64] |= 1 << (value % 64);
            ray.length += 1;
        }
        self.gathered
            .resize(self.gathered.len().max(ray.values.len()), 0);
        for (gathered, values) in self.gathered.iter_mut().zip(&ray.values) {
            *gathered |= values;
        }
        true
    }

    /// The least value from `start` that no ray has, and that `is_marked` denies.
    pub(super) fn mex(&self, start: usize, is_marked: impl Fn(usize) -> bool) -> usize {
        let mut value = start;
        loop {
            let word = self.gathered.get(value / 64).copied().unwrap_or(0);
            match (word >> (value % 64)).trailing_ones() {
                0 if !is_marked(value) => return value,
                run => value += run.max(1) as usize,
            }
        }
    }
}
