//! A position as things to point at: heaps of tokens and boards of cells.

use super::Match;
use super::boards::Surface;
use crate::base::{OrLimit, Result, Walked, effort, stop_if, text};
use crate::ir::{Component, Machine, Piece, Term};

/// Larger heaps and boards are only named.
const MOST_TOKENS: usize = 100;
const LONGEST_SIDE: usize = 32;
/// A longer run of heaps is only named.
const LONGEST_DRAWN_RUN: i64 = 12;

/// One component or board. A board's number is the one that a typed move starts with.
#[derive(serde::Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Figure {
    /// A heap of `size` tokens is written as `before`, the size, and `after`.
    Heap {
        size: usize,
        before: String,
        after: String,
        splits: bool,
    },
    Coins {
        number: usize,
        rows: Vec<String>,
        live: char,
    },
    Cram {
        number: usize,
        rows: Vec<String>,
    },
    Chomp {
        number: usize,
        rows: Vec<String>,
    },
    Other,
}

impl Match<'_> {
    /// The first `most` figures, each with its name.
    pub(crate) fn figures(&self, most: usize) -> Result<Vec<(String, Figure)>> {
        let program = self.solver.program;
        let mut figures = Vec::new();
        let mut boards = 0;
        for term in self.position.iter().take(most) {
            let name = |term: &Term| text::shortened(&program.show(std::slice::from_ref(term)));
            if let Some(surface) = Surface::of(&self.solver, &term.piece) {
                boards += 1;
                figures.push((name(term), board(surface, boards)));
                continue;
            }
            if matches!(&term.piece, Piece::Run(run) if run.count > LONGEST_DRAWN_RUN) {
                figures.push((name(term), Figure::Other));
                continue;
            }
            for component in term.piece.components() {
                let figure = self.heap(&component)?.unwrap_or(Figure::Other);
                figures.push((
                    name(&Term {
                        copies: term.copies.clone(),
                        piece: Piece::One(component),
                    }),
                    figure,
                ));
            }
        }
        figures.truncate(most);
        Ok(figures)
    }

    /// The component as a heap, if moves change just one of its arguments, and that is a small number.
    fn heap(&self, component: &Component) -> Result<Option<Figure>> {
        let program = self.solver.program;
        let [slot] = program.moving(component.game)[..] else {
            return Ok(None);
        };
        let size = component
            .args
            .get(slot)
            .and_then(|size| size.int().ok()?.to_usize());
        let Some(size) =
            size.filter(|&size| size <= MOST_TOKENS && program.is_visible(component.game))
        else {
            return Ok(None);
        };
        let budget = self.budget().allowing(effort::GLANCE);
        let walk = Machine::new(program, &budget)
            .options(component, &mut |option| stop_if(option.len() > 1));
        let earlier: String = component.args[..slot]
            .iter()
            .map(|arg| format!("{arg}, "))
            .collect();
        let later: String = component.args[slot + 1..]
            .iter()
            .map(|arg| format!(", {arg}"))
            .collect();
        Ok(Some(Figure::Heap {
            size,
            before: format!("{}({earlier}", program.game(component.game).name),
            after: format!("{later})"),
            splits: walk.stopped().or_limit()? == Some(true),
        }))
    }
}

fn board(surface: Surface, number: usize) -> Figure {
    match surface {
        Surface::Coins(board) if board.coins.rows.max(board.coins.columns) > LONGEST_SIDE => {
            Figure::Other
        }
        Surface::Coins(board) => Figure::Coins {
            number,
            rows: board.coins.draw(board.marks).collect(),
            live: board.marks[0],
        },
        Surface::Cram(_, rows) => Figure::Cram { number, rows },
        Surface::Chomp(_, rows) => Figure::Chomp { number, rows },
    }
}
