//! Finds the sum in a position that is written as one board.
//!
//! In a *placement game* each move takes elements from a set, adds some to one, or fills cells, and nothing changes
//! twice. The moves that are still possible then fall into groups that cannot affect each other. Each group is a game
//! of its own, and the value is the xor of theirs.
//!
//! | Files | Job |
//! |---|---|
//! | `term`, `path`, `operators`, `evaluator` | Running the rules with the state of the board left open |
//! | `board`, `ground` | The cells, and what each move needs of them and writes to them |
//! | `conflicts`, `graph` | Which moves spoil which, and the parts that this leaves |
//! | `shapes`, `search` | The search, in which parts of one shape share their work |
//! | `pairing` | Symmetries by which one player can copy the other's moves |

mod board;
mod conflicts;
mod evaluator;
mod graph;
mod ground;
mod operators;
mod pairing;
mod path;
mod search;
mod shapes;
mod term;
#[cfg(test)]
mod tests;

use crate::base::{Budget, OrLimit, Result, Walked, effort};
use crate::ir::{Binary, Component, GameId, Machine, Op, Piece, Position, Program, Term, Value};
use board::Lists;
use conflicts::Conflicts;
use ground::Ground;
use search::PartSearch;
use term::Stuck;

/// One board of a placement game, with all that is known of the positions on it.
pub(crate) struct Placement {
    ground: Ground,
    conflicts: Conflicts,
    search: Box<dyn PartSearch>,
}

/// A position on a board: the nodes that are alive in it.
pub(crate) struct Alive(Vec<usize>);

/// Whether the rules treat integers as sets of bits.
fn has_masks(program: &Program, game: GameId) -> bool {
    let mut has_masks = false;
    program.walk_rules(game, &mut |node, _| {
        has_masks |= matches!(
            node.op,
            Op::Binary(Binary::BitAnd | Binary::BitOr | Binary::ShiftRight)
        );
    });
    has_masks
}

impl Placement {
    /// Whether some argument that moves change could be a board.
    pub(crate) fn may_apply(program: &Program, component: &Component, moving: &[usize]) -> bool {
        moving
            .iter()
            .any(|&place| matches!(component.args[place], Value::List(_) | Value::Text(_)))
            || has_masks(program, component.game)
    }

    /// The board of the position, if the rules show that it is one of a placement game.
    pub(crate) fn new(
        program: &Program,
        opening: &Component,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let has_masks = has_masks(program, opening.game);
        let has_lists = opening.args.iter().any(|arg| matches!(arg, Value::List(_)));
        for lists in [Lists::AsRows, Lists::AsSets] {
            if lists == Lists::AsSets && !has_lists {
                break;
            }
            let reading = &budget.allowing(effort::PATIENT);
            let read = match Ground::new(program, opening, lists, has_masks, reading) {
                Ok(ground) => {
                    Conflicts::new(&ground, reading).map(|conflicts| Some((ground, conflicts?)))
                }
                Err(Stuck::Failed(error)) => Err(error),
                Err(Stuck::Opaque | Stuck::Needs(_)) => Ok(None),
            };
            match read {
                Ok(Some((ground, conflicts))) => {
                    return Ok(Some(Self {
                        search: search::for_graph(&conflicts),
                        ground,
                        conflicts,
                    }));
                }
                Err(error) if !error.is_spent() => return Err(error),
                _ => budget.spend(0)?,
            }
        }
        Ok(None)
    }

    /// The position of the same game, if it lies on this board.
    pub(crate) fn locate(&self, component: &Component) -> Option<Alive> {
        let states = self
            .ground
            .board
            .locate(&component.args, self.ground.keeps_order)?;
        Some(Alive(self.conflicts.alive(&self.ground, &states)))
    }

    pub(crate) fn value(&mut self, position: &Alive, budget: &Budget) -> Result<u64> {
        self.search.value(&position.0, budget)
    }

    pub(crate) fn is_lost(&mut self, position: &Alive, budget: &Budget) -> Result<bool> {
        self.search.equals(&position.0, 0, budget)
    }

    /// Whether the second player wins by copying each move, under some symmetry of the position.
    pub(crate) fn pairs_off(&self, position: &Alive, budget: &Budget) -> Result<bool> {
        let shown = self
            .search
            .pairs_off(&position.0, &budget.apart(effort::BRIEF));
        Ok(shown.or_limit()? == Some(true))
    }

    fn options(
        &self,
        program: &Program,
        from: &Component,
        budget: &Budget,
    ) -> Result<Vec<(Position, Alive)>> {
        let mut options = Vec::new();
        let listed = Machine::new(program, budget).options(from, &mut |option| {
            let alive = match option {
                [
                    Term {
                        piece: Piece::One(to),
                        ..
                    },
                ] => self.locate(to),
                _ => Some(Alive(Vec::new())),
            };
            budget.grow(&mut options, 1)?;
            options.extend(alive.map(|alive| (option.to_vec(), alive)));
            Ok(())
        });
        listed.finished().map(|()| options)
    }

    /// An option that [pairs off](Self::pairs_off), if one is soon found.
    pub(crate) fn paired_option(
        &self,
        program: &Program,
        from: &Component,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let sought = |budget: &Budget| {
            for (option, alive) in self.options(program, from, budget)? {
                if self.search.pairs_off(&alive.0, budget)? {
                    return Ok(Some(option));
                }
            }
            Ok(None)
        };
        Ok(sought(&budget.apart(effort::PASSING)).or_limit()?.flatten())
    }

    /// The first option, in order of size, that has the value `target`. The order makes it the same however the threads
    /// raced.
    pub(crate) fn option(
        &mut self,
        program: &Program,
        from: &Component,
        target: u64,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let mut options = self.options(program, from, budget)?;
        options.sort_by_cached_key(|(_, alive)| self.search.size(&alive.0));
        for (option, alive) in options {
            if self.search.equals(&alive.0, target, budget)? {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }
}
