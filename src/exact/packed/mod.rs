//! Solves games whose positions fit no grid: lists, strings, bit masks and scattered integers.
//!
//! | Files | Job |
//! |---|---|
//! | `sort`, `variant`, `code`, `lower` | The rules as instructions on machine words |
//! | `vm`, `native` | Two ways to run those, which count the same steps |
//! | `arena`, `runtime`, `listing` | What running code works on |
//! | `key`, `table` | Positions packed exactly, and what is known of them |
//! | `walk`, `engine` | The descent, whole or pruned |

mod arena;
mod code;
mod engine;
mod key;
mod listing;
mod lower;
#[cfg_attr(not(feature = "jit"), path = "no_native.rs")]
mod native;
mod runtime;
mod sort;
mod table;
#[cfg(test)]
mod tests;
mod variant;
mod vm;
mod walk;

use rustc_hash::FxHashSet;

use crate::base::{Budget, Result};
use crate::engine::Path;
use crate::ir::{Component, GameId, Program};
use engine::Engine;
use sort::Sort;

/// Games whose arguments take more shapes than this stay with the interpreter.
const MOST_ENGINES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Every line of play is followed, so every fault is met.
    Whole,
    /// Lines that cannot change the value may be skipped.
    Pruned,
}

#[derive(Clone, Copy)]
pub(crate) struct Solution {
    pub value: u64,
    /// Whether no line of play was skipped.
    pub is_whole: bool,
}

/// Gives a value that an earlier run computed.
pub(super) type Recall<'r> = dyn Fn(&Component) -> Option<u64> + 'r;

#[derive(Default)]
pub(super) struct Packed {
    engines: Vec<Engine>,
    /// The engine that worked last.
    latest: usize,
    /// The games that have no lowered form, or whose code has met what it cannot do.
    refused: FxHashSet<GameId>,
}

impl Packed {
    /// Whether the component may have a packed form. Only [`Packed::solve`] can tell for sure.
    pub(super) fn may_take(&self, component: &Component) -> bool {
        !self.refused.contains(&component.game)
            && component.args.iter().all(|arg| Sort::of(arg).is_some())
    }

    /// `None` if the interpreter must solve the component. It then [may not take](Packed::may_take) it again.
    pub(super) fn solve(
        &mut self,
        program: &Program,
        component: &Component,
        depth: Depth,
        recall: Option<&Recall>,
        budget: &Budget,
    ) -> Result<Option<Solution>> {
        let mut solution = None;
        self.latest = self
            .engines
            .iter()
            .take_while(|engine| engine.variants_of(component).is_empty())
            .count();
        if self.latest == self.engines.len() && self.latest < MOST_ENGINES {
            self.engines.extend(Engine::new(program, component, budget));
        }
        if let Some(engine) = self.engines.get_mut(self.latest) {
            solution = engine.solve(program, component, depth, recall, budget)?;
            if solution.is_none() {
                self.engines.remove(self.latest);
            }
        }
        if solution.is_none() {
            self.refused.insert(component.game);
        }
        Ok(solution)
    }

    /// What is known of a component without more work.
    pub(super) fn peek(&mut self, component: &Component) -> Option<Solution> {
        self.engines
            .iter_mut()
            .find_map(|engine| engine.peek(component, Depth::Pruned))
    }

    pub(super) fn path(&mut self) -> Option<Path<Component>> {
        self.engines.get_mut(self.latest)?.path()
    }

    pub(super) fn abandon(&mut self) {
        self.engines.iter_mut().for_each(Engine::abandon);
    }
}
