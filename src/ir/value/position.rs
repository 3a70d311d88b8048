//! Positions: sums of components, runs of heaps and coin boards.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Value;
use crate::base::{Budget, Error, Int, Result, text};

/// The place of a game in its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GameId(pub u32);

pub(crate) type Args = SmallVec<[Value; 2]>;

/// A disjunctive sum. With no terms it is `end`.
pub(crate) type Position = Vec<Term>;

/// One position of one game.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Component {
    pub game: GameId,
    pub args: Args,
}

impl Component {
    /// The same component with one argument changed.
    pub(crate) fn with(&self, slot: usize, value: impl Into<Value>) -> Self {
        let mut changed = self.clone();
        changed.args[slot] = value.into();
        changed
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Piece {
    One(Component),
    Run(Arc<Run>),
    Board(Arc<Board>),
}

impl Piece {
    /// Its only component, or one that stands for all of them.
    pub(crate) fn sample(&self) -> &Component {
        match self {
            Self::One(component) => component,
            Self::Run(run) => &run.template,
            Self::Board(board) => &board.template,
        }
    }

    /// Its components, without building them all.
    pub(crate) fn components(&self) -> Box<dyn Iterator<Item = Component> + '_> {
        match self {
            Self::One(component) => Box::new(std::iter::once(component.clone())),
            Self::Run(run) => Box::new(run.members()),
            Self::Board(board) => Box::new(board.coins.live().map(|cell| board.component(cell))),
        }
    }
}

/// `copies` of a piece, at least one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term {
    pub copies: Int,
    pub piece: Piece,
}

impl From<Piece> for Term {
    #[inline]
    fn from(piece: Piece) -> Self {
        Self {
            copies: Int::ONE,
            piece,
        }
    }
}

impl From<Component> for Term {
    #[inline]
    fn from(component: Component) -> Self {
        Piece::One(component).into()
    }
}

/// The sum with its pieces sorted and equal ones joined, so that equal sums compare equal.
pub(crate) fn merged(sum: &[Term]) -> Position {
    let mut terms = sum.to_vec();
    terms.sort_by(|a, b| a.piece.cmp(&b.piece));
    terms.dedup_by(|later, kept| {
        let same = later.piece == kept.piece;
        if same {
            kept.copies = &kept.copies + &later.copies;
        }
        same
    });
    terms
}

/// `count` components that differ in one argument, which rises from `first` in steps of `step`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Run {
    pub template: Component,
    pub slot: usize,
    pub first: Int,
    pub step: Int,
    pub count: Int,
}

impl Run {
    /// The argument of the member at `index`.
    pub(crate) fn heap(&self, index: &Int) -> Int {
        &self.first + index * &self.step
    }

    pub(crate) fn last(&self) -> Int {
        self.heap(&(&self.count - 1))
    }

    pub(crate) fn member(&self, index: &Int) -> Component {
        self.template.with(self.slot, self.heap(index))
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = Component> {
        (0..self.count.saturate()).map(|index| self.member(&index.into()))
    }

    /// The members from index `start` up to, but not including, `end`.
    pub(crate) fn part(&self, start: &Int, end: &Int) -> Self {
        Self {
            first: self.heap(start),
            count: end - start,
            ..self.clone()
        }
    }

    /// The simplest piece with these members, if there are any.
    pub(crate) fn into_piece(self) -> Option<Piece> {
        match self.count {
            Int::Small(..=0) => None,
            Int::Small(1) => Some(Piece::One(self.member(&Int::ZERO))),
            _ => Some(Piece::Run(Arc::new(self))),
        }
    }
}

/// A rectangle of coins, each live (it counts) or not. Rows and columns count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Coins {
    pub rows: usize,
    pub columns: usize,
    /// Row after row, with no padding.
    bits: Vec<u64>,
}

impl Coins {
    /// Reads rows parted by `/` or line ends, in which `marks` are the live and the other character, in either case.
    pub(crate) fn parse(
        drawing: &str,
        marks: [char; 2],
        noun: &str,
        budget: &Budget,
    ) -> Result<Self> {
        budget.reserve(drawing.len() as u64 / 8, 1)?;
        let mut coins = Self::default();
        let mut length = 0;
        for row in drawing
            .split(['/', '\n'])
            .filter(|row| !row.chars().all(text::cells::is_separator))
        {
            budget.spend(1 + row.len() as u64 / 8)?;
            coins.rows += 1;
            let start = length;
            for character in row.chars() {
                let Some(mark) = marks
                    .iter()
                    .position(|mark| mark.eq_ignore_ascii_case(&character))
                else {
                    if text::cells::is_separator(character) {
                        continue;
                    }
                    let found = text::quoted(character);
                    let [live, other] = marks;
                    let place = format!("row {}, column {}", coins.rows, length - start + 1);
                    return Err(Error::input(format!(
                        "{place} holds {found}, but a {noun} is `{live}` or `{other}`"
                    )));
                };
                if length % 64 == 0 {
                    coins.bits.push(0);
                }
                coins.bits[length / 64] |= u64::from(mark == 0) << (length % 64);
                length += 1;
            }
            if coins.rows == 1 {
                coins.columns = length;
            } else if length - start != coins.columns {
                let found = text::counted(length - start, noun);
                let wanted = coins.columns;
                return Err(Error::input(format!(
                    "row {} has {found}, but row 1 has {wanted}",
                    coins.rows
                )));
            }
        }
        Ok(coins)
    }

    pub(crate) fn blank(rows: usize, columns: usize) -> Self {
        Self {
            rows,
            columns,
            bits: vec![0; (rows * columns).div_ceil(64)],
        }
    }

    fn index(&self, [row, column]: [usize; 2]) -> usize {
        (row - 1) * self.columns + column - 1
    }

    /// Whether the coin is on the board and live.
    pub(crate) fn is_live(&self, cell: [usize; 2]) -> bool {
        self.holds(cell) && self.bits[self.index(cell) / 64] >> (self.index(cell) % 64) & 1 == 1
    }

    pub(crate) fn holds(&self, [row, column]: [usize; 2]) -> bool {
        (1..=self.rows).contains(&row) && (1..=self.columns).contains(&column)
    }

    pub(crate) fn turn(&mut self, cell: [usize; 2]) {
        let index = self.index(cell);
        self.bits[index / 64] ^= 1 << (index % 64);
    }

    /// The live coins, row by row.
    pub(crate) fn live(&self) -> impl Iterator<Item = [usize; 2]> {
        let indices = self.bits.iter().enumerate().flat_map(|(word, &bits)| {
            let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| word * 64 + rest.trailing_zeros() as usize)
        });
        indices.map(|index| [index / self.columns + 1, index % self.columns + 1])
    }

    /// Up to 64 coins of a row from `cell` on, the first in the lowest bit.
    pub(crate) fn word(&self, cell: [usize; 2]) -> u64 {
        let index = self.index(cell);
        let count = (self.columns + 1 - cell[1]).min(64);
        let pair = u128::from(self.bits[index / 64])
            | u128::from(*self.bits.get(index / 64 + 1).unwrap_or(&0)) << 64;
        (pair >> (index % 64)) as u64 & u64::MAX >> (64 - count)
    }

    /// One string for each row, in which `marks` are the live and the other character.
    pub(crate) fn draw(&self, marks: [char; 2]) -> impl Iterator<Item = String> {
        (1..=self.rows).map(move |row| {
            (1..=self.columns)
                .map(|column| marks[usize::from(!self.is_live([row, column]))])
                .collect()
        })
    }
}

/// A coin game laid out on coins: the sum of the game at each live coin.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Board {
    pub template: Component,
    /// The arguments that hold the coordinates: the column's alone, or the row's and the column's.
    pub axes: SmallVec<[usize; 2]>,
    /// The letters of a live coin and of the other side.
    pub marks: [char; 2],
    pub coins: Coins,
}

impl Board {
    pub(crate) fn component(&self, cell: [usize; 2]) -> Component {
        let mut component = self.template.clone();
        for (&axis, &coordinate) in self.axes.iter().rev().zip(cell.iter().rev()) {
            component.args[axis] = coordinate.into();
        }
        component
    }

    /// The coin that `component` stands for, if it is one of this board's.
    pub(crate) fn cell(&self, component: &Component) -> Option<[usize; 2]> {
        let mut cell = [1, 1];
        for (&axis, coordinate) in self.axes.iter().rev().zip(cell.iter_mut().rev()) {
            *coordinate = component.args.get(axis)?.as_int()?.to_usize()?;
        }
        (self.coins.holds(cell) && self.component(cell) == *component).then_some(cell)
    }

    /// The board with the given coins turned over.
    pub(crate) fn turned(&self, cells: &[[usize; 2]]) -> Self {
        let mut board = self.clone();
        cells.iter().for_each(|&cell| board.coins.turn(cell));
        board
    }
}
