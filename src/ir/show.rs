//! Positions and values, written so that the language reads them back as the same.

use super::{Component, GameId, Piece, Program, Term, Value};
use crate::base::{Budget, Error, Result, text};

impl Program {
    /// The game that names a run of this one's heaps, if the user's names leave it in sight.
    fn run_name(&self, game: GameId) -> Option<&str> {
        let form = self
            .run_form
            .filter(|form| form.member == game && self.is_visible(form.whole))?;
        Some(&self.game(form.whole).name)
    }

    pub(crate) fn show_component(&self, component: &Component) -> String {
        let args = text::joined(&component.args, ", ");
        match self.run_name(component.game) {
            // The user has a game of the same name, so this heap is written as a run of one.
            Some(whole) if !self.is_visible(component.game) => format!("{whole}({args}, 1)"),
            _ => format!("{}({args})", self.game(component.game).name),
        }
    }

    pub(crate) fn show(&self, position: &[Term]) -> String {
        let shown = |Term { copies, piece }: &Term| {
            let piece = self.show_piece(piece);
            if *copies == 1 {
                piece
            } else {
                format!("{copies} * {piece}")
            }
        };
        if position.is_empty() {
            "end".into()
        } else {
            text::joined(position.iter().map(shown), " + ")
        }
    }

    pub(crate) fn show_piece(&self, piece: &Piece) -> String {
        let template = piece.sample();
        let name = &self.game(template.game).name;
        let call = |slots: &[usize], mark: &str| {
            let shown = |(slot, arg): (usize, &Value)| {
                if slots.contains(&slot) {
                    mark.into()
                } else {
                    arg.to_string()
                }
            };
            format!(
                "{name}({})",
                text::joined(template.args.iter().enumerate().map(shown), ", ")
            )
        };
        match piece {
            Piece::One(component) => self.show_component(component),
            Piece::Run(run) if run.step == 1 => match self.run_name(template.game) {
                Some(whole) => format!("{whole}({}, {})", run.first, run.count),
                None => format!(
                    "sum({} for h in {}..={})",
                    call(&[run.slot], "h"),
                    run.first,
                    run.last()
                ),
            },
            Piece::Run(run) => {
                let heap = format!("{} + {} * k", run.first, run.step);
                format!(
                    "sum({} for k in 0..<{})",
                    call(&[run.slot], &heap),
                    run.count
                )
            }
            Piece::Board(board) => {
                let game = if board.axes.len() == template.args.len() {
                    name.clone()
                } else {
                    call(&board.axes, "_")
                };
                let side = if board.marks[0] == 'T' {
                    "tails"
                } else {
                    "heads"
                };
                format!(
                    "{side}({game}, \"{}\")",
                    text::joined(board.coins.draw(board.marks), "/")
                )
            }
        }
    }

    pub(crate) fn show_value(&self, value: &Value, budget: &Budget) -> Result<String> {
        budget.spend(1)?;
        Ok(match value {
            Value::Position(position) => self.show(position),
            Value::List(list) => {
                budget.reserve(value.weight(), 32)?;
                let items = list.items.iter().map(|item| self.show_value(item, budget));
                format!("[{}]", items.collect::<Result<Vec<_>>>()?.join(", "))
            }
            _ => budget.spend(value.weight()).map(|()| value.to_string())?,
        })
    }

    /// The component as a message names it.
    pub(crate) fn brief(&self, component: &Component) -> String {
        text::shortened(&self.show_component(component))
    }

    pub(crate) fn happened_at(&self, error: Error, component: &Component) -> Error {
        error.note(|| format!("at the position {}", self.brief(component)))
    }
}
