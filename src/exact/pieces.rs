//! Adapters that show games written in the rule language to the engine's searches, as a [`Ruleset`].

use crate::base::{Budget, Result, Walked};
use crate::engine::Ruleset;
use crate::ir::{Component, Machine, Piece, Program, Term, Value};

/// Normal play, in which a board or a run is the sum of its components and pairs cancel.
pub(crate) struct Components<'a> {
    pub program: &'a Program,
    pub budget: &'a Budget,
}

impl Components<'_> {
    /// Puts in `parts` the components of a position, without the pairs of copies.
    pub(crate) fn unpaired(&self, position: &[Term], parts: &mut Vec<Component>) -> Result<()> {
        parts.clear();
        for part in position
            .iter()
            .filter(|term| term.copies.is_odd())
            .flat_map(|term| term.piece.components())
        {
            self.budget.grow(parts, 1)?;
            parts.push(part);
        }
        Ok(())
    }
}

impl Ruleset for Components<'_> {
    type Position = Component;

    fn options(
        &self,
        component: &Component,
        visit: &mut impl FnMut(&[Component]) -> Result<()>,
    ) -> Result<()> {
        let mut parts = Vec::new();
        Machine::new(self.program, self.budget)
            .options(component, &mut |option| {
                self.unpaired(option, &mut parts)?;
                Ok(visit(&parts)?)
            })
            .finished()
    }

    fn size(&self, component: &Component) -> u32 {
        size(component)
    }

    fn describe(&self, component: &Component) -> String {
        self.program.show_component(component)
    }
}

/// Rules for any convention of play. Every copy is kept, and a board stays whole, so two turns of a coin cancel.
pub(crate) struct Pieces<'a> {
    pub program: &'a Program,
    pub budget: &'a Budget,
}

impl Pieces<'_> {
    /// One piece for each copy of each component or board.
    pub(crate) fn spread(&self, position: &[Term]) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        for Term { copies, piece } in position {
            let members = if let Piece::Run(run) = piece {
                copies * &run.count
            } else {
                copies.clone()
            };
            self.budget
                .reserve(members.saturate(), 2 * size_of::<Piece>())?;
            for _ in 0..copies.saturate() {
                match piece {
                    Piece::Run(run) => pieces.extend(run.members().map(Piece::One)),
                    _ => pieces.push(piece.clone()),
                }
            }
        }
        Ok(pieces)
    }
}

impl Ruleset for Pieces<'_> {
    type Position = Piece;

    fn options(&self, piece: &Piece, visit: &mut impl FnMut(&[Piece]) -> Result<()>) -> Result<()> {
        let mut machine = Machine::new(self.program, self.budget);
        let walk = match piece {
            Piece::Board(board) => machine.turns(board, &mut |cells| {
                Ok(visit(&[Piece::Board(board.turned(cells).into())])?)
            }),
            _ => machine.options(piece.sample(), &mut |option| {
                Ok(visit(&self.spread(option)?)?)
            }),
        };
        walk.finished()
    }

    fn size(&self, piece: &Piece) -> u32 {
        piece
            .components()
            .fold(0, |sum, component| size(&component).saturating_add(sum))
    }

    fn describe(&self, piece: &Piece) -> String {
        self.program.show_piece(piece)
    }
}

/// A guess at how hard a component is: its integers, and the sizes of its lists.
fn size(component: &Component) -> u32 {
    fn of_value(value: &Value) -> u64 {
        match value {
            Value::Int(int) => int.abs().saturate().min(1 << 24),
            Value::List(list) if value.weight() < 1000 => {
                list.items.iter().map(|item| 1 + of_value(item)).sum()
            }
            _ => value.weight(),
        }
    }
    u32::try_from(component.args.iter().map(of_value).sum::<u64>()).unwrap_or(u32::MAX)
}
