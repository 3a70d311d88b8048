//! A position as things to point at: heaps of tokens, boards of cells and graphs.

use super::Match;
use super::boards::Surface;
use super::graphs::Graph;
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
        #[serde(flatten)]
        moves: HeapMoves,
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
    Graph(Graph),
    Other,
}

/// The kinds of move that a heap has.
#[derive(Default, serde::Serialize)]
pub(crate) struct HeapMoves {
    /// Tokens are taken, and at most one heap is left.
    takes: bool,
    /// The heap is cut in two, and no token is taken.
    cuts: bool,
    /// Several heaps are left in some other way.
    splits: bool,
}

#[derive(serde::Serialize)]
pub(crate) struct Placed {
    name: String,
    /// The index of its term in the position.
    term: usize,
    #[serde(flatten)]
    figure: Figure,
}

impl Match<'_> {
    /// The first `most` figures.
    pub(crate) fn figures(&self, most: usize) -> Result<Vec<Placed>> {
        let program = self.solver.program;
        let mut figures = Vec::new();
        let mut boards = 0;
        for (index, term) in self.position.iter().enumerate().take(most) {
            let mut add = |shown: &Term, figure| {
                figures.push(Placed {
                    name: text::shortened(&program.show(std::slice::from_ref(shown))),
                    term: index,
                    figure,
                });
            };
            if let Some(surface) = Surface::of(&self.solver, &term.piece) {
                boards += 1;
                add(term, board(surface, boards));
                continue;
            }
            if matches!(&term.piece, Piece::Run(run) if run.count > LONGEST_DRAWN_RUN) {
                add(term, Figure::Other);
                continue;
            }
            for component in term.piece.components() {
                let figure = match self.graph(index, &component)? {
                    Some(graph) => Figure::Graph(graph),
                    None => self.heap(&component)?.unwrap_or(Figure::Other),
                };
                let shown = Term {
                    copies: term.copies.clone(),
                    piece: Piece::One(component),
                };
                add(&shown, figure);
            }
        }
        figures.truncate(most);
        Ok(figures)
    }

    /// The component as a heap, if moves change just one of its arguments, which is a small number and never grows.
    fn heap(&self, component: &Component) -> Result<Option<Figure>> {
        let program = self.solver.program;
        let [slot] = program.moving(component.game)[..] else {
            return Ok(None);
        };
        let size = component
            .args
            .get(slot)
            .and_then(|size| size.as_int()?.to_usize());
        let Some(size) =
            size.filter(|&size| size <= MOST_TOKENS && program.is_visible(component.game))
        else {
            return Ok(None);
        };
        let budget = self.budget().allowing(effort::GLANCE);
        let mut moves = HeapMoves::default();
        let mut is_only_shrunk = true;
        let walk = Machine::new(program, &budget).options(component, &mut |option| {
            match heaps_left(option, component, slot) {
                Some(left) if left.len() <= 1 && left.iter().sum::<usize>() < size => {
                    moves.takes = true
                }
                Some(left) if left.len() == 2 && left.iter().sum::<usize>() == size => {
                    moves.cuts = true
                }
                Some(left) if left.iter().sum::<usize>() <= size => moves.splits = true,
                _ => is_only_shrunk = false,
            }
            stop_if(!is_only_shrunk)
        });
        walk.stopped().or_limit()?;
        if !is_only_shrunk {
            return Ok(None);
        }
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
            moves,
        }))
    }
}

/// The sizes of an option's heaps that have tokens, if all are small heaps of the same game as `from`.
fn heaps_left(option: &[Term], from: &Component, slot: usize) -> Option<Vec<usize>> {
    let mut sizes = Vec::new();
    for term in option {
        let copies = term
            .copies
            .to_usize()
            .filter(|&copies| copies <= MOST_TOKENS)?;
        for heap in term.piece.components() {
            let size = heap.args.get(slot)?.as_int()?.to_usize()?;
            if heap.game != from.game || size > MOST_TOKENS {
                return None;
            }
            if size > 0 {
                sizes.extend(std::iter::repeat_n(size, copies));
            }
        }
    }
    Some(sizes)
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
