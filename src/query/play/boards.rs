//! Draws boards, and reads and writes the moves that name their cells.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::referee::{Referee, SAMPLED};
use crate::base::{Int, text};
use crate::games::catalogue;
use crate::ir::{
    Board, Component, ListFunction, NoBlock, Node, Op, Piece, Sampler, Value, block_corner,
};
use crate::solve::{Solver, Step};
use crate::{Error, Result};

/// A row and a column, from 1.
type Cell = [usize; 2];

const LONGEST_DRAWN_SIDE: usize = 100;

/// A piece that is played on cells. The strings are the rows of its drawing, which are ASCII.
pub(super) enum Surface {
    Coins(Arc<Board>),
    Cram(Component, Vec<String>),
    Chomp(Component, Vec<String>),
}

fn mark(rows: &[String], [row, column]: Cell) -> Option<u8> {
    rows.get(row.checked_sub(1)?)?
        .as_bytes()
        .get(column.checked_sub(1)?)
        .copied()
}

fn shown(cells: &[Cell]) -> String {
    text::joined(
        cells
            .iter()
            .map(|[row, column]| format!("({row},{column})")),
        " ",
    )
}

impl Surface {
    pub(super) fn of(solver: &Solver, piece: &Piece) -> Option<Self> {
        let is = |name| Some(piece.sample().game) == solver.program.catalogue_game(name);
        let drawing = || catalogue::drawing(solver.program, piece);
        match piece {
            Piece::Board(board) => Some(Self::Coins(board.clone())),
            Piece::One(component) if is("cram") => Some(Self::Cram(component.clone(), drawing()?)),
            Piece::One(component) if is("chomp") => {
                Some(Self::Chomp(component.clone(), drawing()?))
            }
            _ => None,
        }
    }

    /// The board with its rows and columns numbered, or nothing if it is too large.
    pub(super) fn picture(&self) -> Vec<String> {
        let rows = match self {
            Self::Coins(board)
                if board.coins.rows.max(board.coins.columns) > LONGEST_DRAWN_SIDE =>
            {
                return Vec::new();
            }
            Self::Coins(board) => board.coins.draw(board.marks).collect(),
            Self::Cram(_, rows) | Self::Chomp(_, rows) => rows.clone(),
        };
        let columns = rows.first().map_or(0, String::len);
        let [margin, width] = [rows.len(), columns].map(|count| count.to_string().len());
        let numbers: String = (1..=columns)
            .map(|column| format!(" {column:>width$}"))
            .collect();
        let lines = (1..).zip(&rows).map(|(number, row)| {
            format!(
                "{number:>margin$}{}",
                row.chars()
                    .map(|mark| format!(" {mark:>width$}"))
                    .collect::<String>()
            )
        });
        [format!("{:margin$}{numbers}", "")]
            .into_iter()
            .chain(lines)
            .collect()
    }

    /// A move on this board, by its cells.
    pub(super) fn describe(&self, step: &Step, solver: &Solver) -> Option<String> {
        let (Self::Cram(_, before) | Self::Chomp(_, before)) = self else {
            return Some(format!("turn {}", shown(step.cells.as_ref()?)));
        };
        let [only] = &step.to[..] else { return None };
        let after = catalogue::drawing(solver.program, &only.piece)?;
        let cells = (1..)
            .zip(before)
            .flat_map(|(row, marks)| (1..=marks.len()).map(move |column| [row, column]));
        let changed: Vec<Cell> = cells
            .filter(|&cell| mark(before, cell) != mark(&after, cell))
            .collect();
        Some(match self {
            Self::Cram(..) => format!("cover {}", shown(&changed)),
            _ => format!("take {}", shown(changed.get(..1)?)),
        })
    }
}

/// A move typed as cells, such as `turn (2,1) (2,2)`, or `2: 1,3` on the second board.
pub(super) struct Cells {
    board: Option<usize>,
    numbers: Vec<usize>,
    /// Whether the numbers are marked as pairs. On one row of coins they may be columns alone.
    paired: bool,
}

impl Cells {
    /// `None` if the line is not of this form.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let (board, rest) = match line.split_once(':') {
            Some((board, rest)) => (Some(board.trim().parse().ok()?), rest.trim()),
            None => (None, line),
        };
        let rest = ["turn", "cover", "take"]
            .iter()
            .find_map(|verb| rest.strip_prefix(verb))
            .unwrap_or(rest);
        let words = rest.split(|letter: char| letter.is_whitespace() || "(,)".contains(letter));
        let numbers = words
            .filter(|word| !word.is_empty())
            .map(|word| word.parse().ok())
            .collect::<Option<_>>()?;
        Some(Self {
            board,
            numbers,
            paired: rest.contains(','),
        })
    }

    /// The move, if it is legal. Each of `surfaces` comes with the index of its term.
    pub(super) fn step(
        &self,
        surfaces: &[(usize, Surface)],
        referee: &mut Referee,
    ) -> Result<Step> {
        let number = self.board.or((surfaces.len() == 1).then_some(1));
        let (term, surface) = number
            .and_then(|number| surfaces.get(number.checked_sub(1)?))
            .ok_or_else(|| {
                Error::input(format!(
                    "begin with the board's number, from 1 to {}, as in `1: (1,1)`",
                    surfaces.len()
                ))
            })?;
        let mut cells: Vec<Cell> = match (surface, self.numbers.as_chunks()) {
            (Surface::Coins(board), _)
                if board.coins.rows == 1 && !self.paired && !self.numbers.is_empty() =>
            {
                self.numbers.iter().map(|&column| [1, column]).collect()
            }
            (_, (pairs @ [_, ..], [])) => pairs.to_vec(),
            _ => {
                return Err(Error::input(
                    "give each cell as a row and a column, as in `(1,2)`",
                ));
            }
        };
        cells.sort_unstable();
        if let Some(pair) = cells.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::input(format!(
                "{} is named twice",
                shown(&pair[..1])
            )));
        }
        let (from, left) = match surface {
            Surface::Coins(board) => {
                return check_turn(board, &cells, referee)
                    .map(|()| Step::turning(*term, board, cells));
            }
            Surface::Cram(from, rows) => (from, cover(rows, &cells)?),
            Surface::Chomp(from, rows) => (from, bite(rows, &cells)?),
        };
        Ok(Step::new(
            *term,
            from.clone(),
            vec![
                Component {
                    game: from.game,
                    args: [left].into_iter().collect(),
                }
                .into(),
            ],
        ))
    }
}

/// The drawing of a Cram board with a domino on `cells`, which are in reading order.
fn cover(rows: &[String], cells: &[Cell]) -> Result<Value> {
    if let Some(&cell) = cells.iter().find(|&&cell| mark(rows, cell) != Some(b'.')) {
        return Err(Error::input(format!(
            "{} is not a free cell",
            shown(&[cell])
        )));
    }
    if !matches!(*cells, [[row, column], other] if other == [row, column + 1] || other == [row + 1, column])
    {
        return Err(Error::input("a domino covers two cells that share a side"));
    }
    let mut rows = rows.to_vec();
    cells
        .iter()
        .for_each(|&[row, column]| rows[row - 1].replace_range(column - 1..column, "#"));
    Ok(Value::text(rows.join("/")))
}

/// The lengths of the rows that taking a square of a Chomp bar leaves.
fn bite(rows: &[String], cells: &[Cell]) -> Result<Value> {
    match *cells {
        [[1, 1]] => Err(Error::input("the poisoned square cannot be taken")),
        [cell] if mark(rows, cell).is_none() => Err(Error::input(format!(
            "there is no square at {}",
            shown(cells)
        ))),
        [[row, column]] => {
            let lengths = (1..).zip(rows).map(|(at, marks)| {
                if at < row {
                    marks.len()
                } else {
                    marks.len().min(column - 1)
                }
            });
            Value::integers(lengths.filter(|&length| length > 0))
        }
        _ => Err(Error::input(
            "name one square: those below it and to its right go with it",
        )),
    }
}

/// Fails unless one move turns just `cells`, which are in reading order.
fn check_turn(board: &Board, cells: &[Cell], referee: &mut Referee) -> Result<()> {
    if let Some(&cell) = cells.iter().find(|&&cell| !board.coins.holds(cell)) {
        return Err(Error::input(format!("{} is off the board", shown(&[cell]))));
    }
    if referee.turns_block(board, cells)? {
        return Ok(());
    }
    let coordinates: Vec<Int> = cells
        .as_flattened()
        .iter()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|&at| at.into())
        .collect();
    let anchors: Vec<Cell> = cells
        .iter()
        .rev()
        .copied()
        .filter(|&cell| board.coins.is_live(cell))
        .collect();
    for &anchor in &anchors {
        let mut fits = |referee: &mut Referee, option: &[_]| {
            Ok(referee.machine().turned(board, anchor, option)? == cells)
        };
        if referee
            .search(&board.component(anchor), &coordinates, &mut fits)?
            .is_some()
        {
            return Ok(());
        }
    }
    Err(Error::input(match anchors[..] {
        [] => format!("one of the coins must show {}", board.marks[0]),
        _ => no_move_turns(cells),
    }))
}

impl Referee<'_> {
    /// Whether a move that loops over blocks turns `cells` when they are its block. Blocks are far too many to search.
    ///
    /// If the game has no other kind of move, it is an error that the cells are no block with a live corner.
    fn turns_block(&self, board: &Board, cells: &[Cell]) -> Result<bool> {
        let Some(written) = self.solver.program.game(board.template.game).written() else {
            return Ok(false);
        };
        let is_blocks = |node: &Node| node.op == Op::Function(ListFunction::Blocks);
        let has_only_blocks = board.axes.len() == 2
            && written
                .as_written
                .iter()
                .all(|rule| rule.count(is_blocks) > 0);
        let fault = match block_corner(cells) {
            Ok(corner) if board.coins.is_live(corner) => {
                let mut sampler = Sampler::new(SAMPLED, &[]);
                sampler.block = Some(cells);
                let fits =
                    |option: &[_]| Ok(self.machine().turned(board, corner, option)? == cells);
                let found =
                    sampler.find_option(&mut self.machine(), &board.component(corner), fits)?;
                if found.is_some() {
                    return Ok(true);
                }
                no_move_turns(cells)
            }
            Ok(corner) | Err(NoBlock::Lacks { corner }) => format!(
                "the coin in the block's last row and column, {}, must show {} and be turned",
                shown(&[corner]),
                board.marks[0]
            ),
            Err(NoBlock::Apart { cell, corner }) => format!(
                "{} is not joined to {} by shared sides",
                shown(&[cell]),
                shown(&[corner])
            ),
        };
        if has_only_blocks {
            Err(Error::input(fault))
        } else {
            Ok(false)
        }
    }
}

fn no_move_turns(cells: &[Cell]) -> String {
    let cells = text::shortened(&shown(cells));
    format!("the rules have no move that turns just {cells}")
}
