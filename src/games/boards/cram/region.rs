//! Connected regions of any size, as lists of cells.

use std::sync::Arc;

use super::bitboard::{Bitboard, Bitboards};
use super::counts::Counts;
use super::layout::Layout;
use super::row;
use super::words::Words;
use crate::base::{Budget, Error, Result};
use crate::engine::Ruleset;

/// A larger region is refused, unless a theorem covers it.
const MOST_SEARCHED_CELLS: usize = 256;

/// A row and a column. Lists of cells are sorted.
pub(super) type Cell = [u32; 2];

/// A connected region, in one form for all its turns and reflections.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Region {
    Narrow(Bitboard),
    Wide {
        cells: Arc<[Cell]>,
        size: u32,
    },
    /// Too large for a bitboard, and with a value that a theorem gives.
    Solved(u8),
}

fn counts(cells: &[Cell]) -> Counts<1> {
    let is_free = |cell: Cell| cells.binary_search(&cell).is_ok();
    let is_corridor = |domino: &[Cell; 2]| {
        let across = usize::from(domino[0][1] == domino[1][1]);
        let has_twin = |step: i32| {
            domino.iter().all(|&(mut cell)| {
                cell[across] = cell[across].wrapping_add_signed(step);
                is_free(cell)
            })
        };
        !has_twin(1) && !has_twin(-1)
    };
    Counts {
        cells: Words::one(cells.len() as u64),
        black_cells: Words::one(
            cells
                .iter()
                .filter(|[row, column]| (row + column) % 2 == 1)
                .count() as u64,
        ),
        dominoes: Words::one(dominoes(cells).count() as u64),
        corridors: Words::one(dominoes(cells).filter(is_corridor).count() as u64),
    }
}

impl Region {
    pub(super) fn new(cells: &[Cell], budget: &Budget) -> Result<Self> {
        budget.spend(8 * cells.len() as u64)?;
        let frame = Frame::of(cells);
        let sides = frame.sides;
        if let Some(layout) = Layout::fitting(sides) {
            return Ok(Self::Narrow(Bitboard::new(
                layout.word(frame.moved(cells)),
                layout,
            )));
        }
        let cells = sorted(frame.moved(cells));
        if let Some(value) = theorem(&cells, sides) {
            return Ok(Self::Solved(value));
        }
        if cells.len() > MOST_SEARCHED_CELLS {
            return Err(too_large(cells.len()));
        }
        let [last_row, last_column] = sides.map(|side| side - 1);
        let image = |symmetry: u32| {
            sorted(cells.iter().map(|&[row, column]| {
                let row = if symmetry & 1 == 0 {
                    row
                } else {
                    last_row - row
                };
                let column = if symmetry & 2 == 0 {
                    column
                } else {
                    last_column - column
                };
                if symmetry & 4 == 0 {
                    [row, column]
                } else {
                    [column, row]
                }
            }))
        };
        let least = (1..if last_row == last_column { 8 } else { 4 })
            .map(image)
            .fold(cells.clone(), Ord::min);
        let size = counts(&cells).size().word() as u32;
        Ok(Self::Wide {
            cells: least.into(),
            size,
        })
    }

    /// The regions that `domino` leaves of `cells`.
    pub(super) fn after(cells: &[Cell], domino: [Cell; 2], budget: &Budget) -> Result<Vec<Self>> {
        let rest: Vec<Cell> = cells
            .iter()
            .copied()
            .filter(|cell| !domino.contains(cell))
            .collect();
        connected_parts(&rest, budget)?
            .iter()
            .map(|part| Self::new(part, budget))
            .collect()
    }
}

pub(super) fn too_large(cells: impl std::fmt::Display) -> Error {
    Error::limit(format!("a connected region of {cells} cells is too large to search"))
        .help(format!("beyond {MOST_SEARCHED_CELLS} cells, only one or two rows and even-by-even boards are solved"))
}

fn sorted(cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = cells.collect();
    cells.sort_unstable();
    cells
}

/// What moves a region into the corner, with no more rows than columns.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    corner: Cell,
    is_turned: bool,
    /// The numbers of rows and columns after that.
    pub sides: [u32; 2],
}

impl Frame {
    pub(super) fn of(cells: &[Cell]) -> Self {
        let along = |axis: usize| cells.iter().map(move |cell| cell[axis]);
        let corner = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
        let [height, width] = [0, 1].map(|axis| along(axis).max().unwrap_or(0) - corner[axis] + 1);
        Self {
            corner,
            is_turned: height > width,
            sides: [height.min(width), height.max(width)],
        }
    }

    pub(super) fn moved(self, cells: &[Cell]) -> impl Iterator<Item = Cell> {
        let [top, left] = self.corner;
        cells.iter().map(move |&[row, column]| {
            if self.is_turned {
                [column - left, row - top]
            } else {
                [row - top, column - left]
            }
        })
    }
}

/// The value of a path, a loop, two full rows, or a region in which the second player can copy every move.
fn theorem(cells: &[Cell], [height, width]: [u32; 2]) -> Option<u8> {
    if cells
        .iter()
        .all(|&cell| neighbours(cells, cell).count() <= 2)
    {
        let is_loop = dominoes(cells).count() == cells.len();
        return Some(if is_loop {
            row::loop_value(cells.len())
        } else {
            row::value(cells.len())
        });
    }
    if height == 2 && cells.len() == 2 * width as usize {
        return Some((width % 2) as u8);
    }
    let turned = cells
        .iter()
        .rev()
        .map(|&[row, column]| [height - 1 - row, width - 1 - column]);
    let hollow =
        (height | width) & 1 == 0 || cells.binary_search(&[height / 2, width / 2]).is_err();
    (hollow && turned.eq(cells.iter().copied())).then_some(0)
}

/// The places in `cells` of the neighbours of `cell`.
fn neighbours(cells: &[Cell], [row, column]: Cell) -> impl Iterator<Item = usize> {
    let around = [
        [row.wrapping_sub(1), column],
        [row, column.wrapping_sub(1)],
        [row, column + 1],
        [row + 1, column],
    ];
    around
        .into_iter()
        .filter_map(|cell| cells.binary_search(&cell).ok())
}

pub(super) fn dominoes(cells: &[Cell]) -> impl Iterator<Item = [Cell; 2]> {
    let pairs = cells.iter().flat_map(|&[row, column]| {
        [
            [[row, column], [row + 1, column]],
            [[row, column], [row, column + 1]],
        ]
    });
    pairs.filter(|[_, second]| cells.binary_search(second).is_ok())
}

/// The cells of a connected region from one end to the other, if it is a path.
pub(super) fn as_path(cells: &[Cell]) -> Option<Vec<Cell>> {
    let mut path = vec![
        *cells
            .iter()
            .find(|&&cell| neighbours(cells, cell).count() == 1)?,
    ];
    while path.len() < cells.len() {
        let last = path[path.len() - 1];
        let before = path[path.len().saturating_sub(2)];
        let mut onward = neighbours(cells, last)
            .map(|place| cells[place])
            .filter(|&cell| cell != before);
        let (Some(next), None) = (onward.next(), onward.next()) else {
            return None;
        };
        path.push(next);
    }
    Some(path)
}

/// The connected parts that have room for a domino.
pub(super) fn connected_parts(cells: &[Cell], budget: &Budget) -> Result<Vec<Vec<Cell>>> {
    let mut parts = Vec::new();
    let mut seen = vec![false; cells.len()];
    for start in 0..cells.len() {
        if std::mem::replace(&mut seen[start], true) {
            continue;
        }
        let mut part = vec![cells[start]];
        let mut done = 0;
        while let Some(&cell) = part.get(done) {
            budget.spend(2)?;
            let fresh =
                neighbours(cells, cell).filter(|&place| !std::mem::replace(&mut seen[place], true));
            part.extend(fresh.map(|place| cells[place]));
            done += 1;
        }
        if part.len() > 1 {
            parts.push(sorted(part.into_iter()));
        }
    }
    Ok(parts)
}

/// Cram on regions of any size.
pub(super) struct Regions<'a>(pub &'a Budget);

impl Ruleset for Regions<'_> {
    type Position = Region;

    fn options(
        &self,
        region: &Region,
        visit: &mut impl FnMut(&[Region]) -> Result<()>,
    ) -> Result<()> {
        match region {
            Region::Narrow(board) => {
                let mut parts = Vec::new();
                Bitboards.options(board, &mut |option| {
                    parts.clear();
                    parts.extend(option.iter().copied().map(Region::Narrow));
                    visit(&parts)
                })
            }
            Region::Wide { cells, .. } => {
                dominoes(cells).try_for_each(|domino| visit(&Region::after(cells, domino, self.0)?))
            }
            // It plays as a heap of Nim.
            Region::Solved(value) => {
                (0..*value).try_for_each(|less| visit(&[Region::Solved(less)]))
            }
        }
    }

    fn size(&self, region: &Region) -> u32 {
        match region {
            Region::Narrow(board) => Bitboards.size(board),
            Region::Wide { size, .. } => *size,
            Region::Solved(_) => 0,
        }
    }

    fn known(&self, region: &Region) -> Option<u64> {
        match region {
            Region::Narrow(board) => Bitboards.known(board),
            Region::Wide { .. } => None,
            Region::Solved(value) => Some((*value).into()),
        }
    }
}
