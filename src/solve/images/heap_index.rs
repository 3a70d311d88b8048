//! Numbers the components that play can reach, as the [`Heaps`] that the misère theory works on.
//!
//! A game with a code is a *line*, whose heaps are listed in order of size straight from the code. Any other component is
//! explored by running its rules.

use rustc_hash::FxHashMap;

use crate::base::{Budget, Int, Result, Walked};
use crate::engine::each_option;
use crate::engine::{Descent, Ruleset};
use crate::exact::Pieces;
use crate::games::octal::{Code, Leaving, Shape};
use crate::ir::{Component, GameId, Piece, Program};
use crate::misere::{DEAD, Heap, Heaps, Options, Split};
use crate::solve::step::parts;

/// The components of a take-and-break game that differ in the argument `slot`.
#[derive(Clone)]
pub(crate) struct Line {
    /// The member with heap 0.
    pub start: Component,
    pub slot: usize,
    pub code: Code,
}

pub(crate) struct HeapIndex<'p> {
    program: &'p Program,
    pub heaps: Heaps,
    pub lines: Vec<Line>,
    /// The argument that is the heap, for each game that has a line.
    slots: FxHashMap<GameId, usize>,
    /// The number of each line, by its member with heap 0.
    numbers: FxHashMap<Component, usize>,
    /// The heaps that were found by running the rules.
    explored: FxHashMap<Piece, Heap>,
    descent: Descent<Piece>,
}

impl<'p> HeapIndex<'p> {
    pub(super) fn new(program: &'p Program, lines: Vec<Line>) -> Self {
        let mut heaps = Heaps::default();
        heaps.lines = vec![vec![DEAD]; lines.len()];
        Self {
            program,
            heaps,
            slots: lines
                .iter()
                .map(|line| (line.start.game, line.slot))
                .collect(),
            numbers: lines
                .iter()
                .map(|line| line.start.clone())
                .zip(0..)
                .collect(),
            lines,
            explored: FxHashMap::default(),
            descent: Descent::default(),
        }
    }

    /// The line that holds all of a component or a run, and the size of its last heap.
    pub(crate) fn locate(&self, piece: &Piece) -> Option<(usize, Int)> {
        let slot = *self.slots.get(&piece.sample().game)?;
        let size = last_heap(piece, slot)?;
        Some((*self.numbers.get(&piece.sample().with(slot, 0))?, size))
    }

    /// Whether each component of the piece has been explored.
    pub(crate) fn has_explored(&self, piece: &Piece) -> bool {
        parts(piece).all(|part| self.explored.contains_key(&part))
    }

    pub(super) fn explored(&self, piece: &Piece) -> Option<Heap> {
        self.explored.get(piece).copied()
    }

    /// Lists a component or a board, and all that its rules reach.
    pub(super) fn explore(&mut self, piece: &Piece, budget: &Budget) -> Result<Heap> {
        let Self {
            program,
            heaps,
            explored,
            descent,
            ..
        } = self;
        if let Some(&heap) = explored.get(piece) {
            return Ok(heap);
        }
        let rules = Pieces { program, budget };
        let mut sum = Vec::new();
        let describe = |piece: &Piece| rules.describe(piece);
        descent.run(piece, budget, describe, |piece, missing| {
            if explored.contains_key(piece) {
                return Ok(());
            }
            let mut options = Options::default();
            each_option(&rules, piece, |option| {
                budget.spend(2 + 2 * option.len() as u64)?;
                sum.clear();
                for part in option {
                    match explored.get(part) {
                        Some(&heap) => sum.push(heap),
                        None => missing.push(part.clone())?,
                    }
                }
                Ok(options.add_sum(&sum, budget)?)
            })?;
            if missing.is_empty() {
                budget.grow_map(explored)?;
                explored.insert(piece.clone(), heaps.add(options, budget)?);
            }
            Ok(())
        })?;
        Ok(self.explored[piece])
    }

    /// Lists a line's heaps up to the size `last`.
    pub(crate) fn lengthen(&mut self, line: usize, last: usize, budget: &Budget) -> Result<()> {
        for size in self.heaps.lines[line].len()..=last {
            let sizes = &self.heaps.lines[line];
            let mut options = Options::default();
            let mut sum = Vec::new();
            self.lines[line]
                .code
                .leavings(&size.into(), budget, &mut |leaving| {
                    let Leaving { count, shape, .. } = leaving;
                    let total = leaving.total.saturate() as usize;
                    if count == 2 && total > 2 && shape != Shape::Equal {
                        options.add_split(Split {
                            line,
                            total,
                            unequal: shape != Shape::Any,
                        });
                        return Ok(());
                    }
                    leaving.each(budget, &mut |left| {
                        sum.clear();
                        sum.extend(left.iter().map(|part| sizes[part.saturate() as usize]));
                        Ok(options.add_sum(&sum, budget)?)
                    })
                })
                .finished()?;
            budget.grow(&mut self.heaps.lines[line], 1)?;
            let heap = self.heaps.add(options, budget)?;
            self.heaps.lines[line].push(heap);
        }
        Ok(())
    }
}

/// The argument in `slot` of a component, or of the last member of a run along that slot.
pub(crate) fn last_heap(piece: &Piece, slot: usize) -> Option<Int> {
    match piece {
        Piece::One(component) => component.args[slot].as_int().cloned(),
        Piece::Run(run) => (run.slot == slot).then(|| run.last()),
        Piece::Board(_) => None,
    }
}
