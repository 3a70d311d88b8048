//! Block turning (ZJOI2009): the value of a coin and of a board, and the block that a winning move turns.
//!
//! Every coin's value is one bit: `lowbit(i + j - 1)` in row 1 or column 1, and `2 ** (i + j - 2)` elsewhere.

#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use super::coins::from_gray;
use super::{Leaves, Native};
use crate::base::{Budget, Error, Int, Result};
use crate::ir::{Coins, Value};
use crate::nimber::Nimber;

/// A row and a column, each from 1.
pub(crate) type Cell = [usize; 2];

/// The most coins that are listed for a move along row 1 or column 1. No other block is larger, since the size of a
/// value is bounded.
const MAX_LISTED: u64 = 2 * Int::MAX_BITS;

/// For each value below 8, cells of the 2 x 2 corner that have it as their xor and are connected through (1, 2).
const CORNERS: [&[Cell]; 8] = [
    &[],
    &[[1, 2], [1, 1], [2, 1]],
    &[[1, 2]],
    &[[1, 2], [1, 1]],
    &[[1, 2], [2, 2], [2, 1]],
    &[[1, 2], [2, 2], [2, 1], [1, 1]],
    &[[1, 2], [2, 2]],
    &[[1, 2], [2, 2], [1, 1]],
];

/// The solver of `block(i, j)`.
pub(crate) struct Block;

impl Native for Block {
    fn method(&self) -> &'static str {
        "the closed form of block turning"
    }

    fn stays_on_board(&self) -> bool {
        true
    }

    fn board_value(&self, coins: &Coins, budget: &Budget) -> Result<Option<Nimber>> {
        board_value(coins, budget).map(Some)
    }

    fn board_move(
        &self,
        coins: &Coins,
        total: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Vec<Cell>>> {
        board_move(coins, total, budget)
    }

    fn value(&mut self, args: &[Value], _: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(coin_value(args[0].int()?, args[1].int()?)?))
    }

    fn reach(
        &mut self,
        args: &[Value],
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Leaves>> {
        let row = args[0].int()?;
        let column = args[1].int()?;
        let change = &coin_value(row, column)? ^ target;
        let leaf = |cell: [Int; 2]| cell.into_iter().map(Value::from).collect();
        if *row > 1 && *column > 1 {
            let mut cells = block(
                [row, column].map(|axis| axis.saturate() as usize),
                &change,
                budget,
            )?;
            cells.pop();
            budget.reserve(cells.len() as u64, size_of::<[Value; 3]>())?;
            return Ok(Some(
                cells
                    .into_iter()
                    .map(|cell| leaf(cell.map(Int::from)))
                    .collect(),
            ));
        }
        let place = row + column - 1;
        let length = strip_length(&place, &change);
        if length.saturate() > MAX_LISTED {
            return Err(Error::limit(format!(
                "the winning move turns more than {MAX_LISTED} coins, too many to list"
            )));
        }
        budget.reserve(
            length.saturate(),
            size_of::<[Value; 3]>() + place.bit_length() as usize / 8,
        )?;
        let places = (1..length.saturate())
            .rev()
            .map(|back| &place - Int::from(back));
        Ok(Some(
            places
                .map(|place| {
                    leaf(if *row == 1 {
                        [Int::ONE, place]
                    } else {
                        [place, Int::ONE]
                    })
                })
                .collect(),
        ))
    }
}

fn coin_value(row: &Int, column: &Int) -> Result<Nimber> {
    let place = row + column - 1;
    Ok(Nimber(if *row == 1 || *column == 1 {
        place.lowbit()
    } else {
        Int::ONE.shift_left((place - 1).saturate())?
    }))
}

/// The index of the one bit in a coin's value.
#[inline]
pub(crate) fn coin_bit([row, column]: Cell) -> usize {
    if row == 1 || column == 1 {
        (row + column - 1).trailing_zeros() as usize
    } else {
        row + column - 2
    }
}

/// The value of a board that is read one patch at a time. Away from the edges, each anti-diagonal gives one bit.
#[derive(Default)]
pub(crate) struct BoardSum {
    /// The xor of the coins in row 1 and column 1.
    edges: u64,
    /// The xor of the others, lowest word first.
    diagonals: Vec<u64>,
}

impl BoardSum {
    /// Adds a patch of up to 64 rows and 64 columns from `cell` on. Each word is a row, with its first coin lowest.
    #[inline(always)]
    pub(crate) fn add(&mut self, [mut row, column]: Cell, mut patch: &[u64]) {
        if let (1, [top, rest @ ..]) = (row, patch) {
            self.edges ^= lowbit_xor(column as u64, *top);
            row = 2;
            patch = rest;
        }
        // Shifting each row by its index lines up the anti-diagonals.
        let mut skewed = 0;
        let mut firsts = 0;
        for (index, &live) in patch.iter().take(64).enumerate() {
            skewed ^= u128::from(live) << index;
            firsts |= (live & 1) << index;
        }
        if column == 1 {
            self.edges ^= lowbit_xor(row as u64, firsts);
            skewed ^= u128::from(firsts);
        }
        if skewed == 0 {
            return;
        }
        let word = (row + column - 2) / 64;
        let shift = (row + column - 2) % 64;
        if self.diagonals.len() < word + 3 {
            self.diagonals.resize(word + 3, 0);
        }
        let parts = [
            skewed << shift,
            skewed << shift >> 64,
            skewed >> 64 << shift >> 64,
        ];
        self.diagonals[word..word + 3]
            .iter_mut()
            .zip(parts)
            .for_each(|(word, part)| *word ^= part as u64);
    }

    pub(crate) fn clear(&mut self) {
        self.edges = 0;
        self.diagonals.clear();
    }

    pub(crate) fn is_zero(&self) -> bool {
        let (lowest, higher) = self.diagonals.split_first().unwrap_or((&0, &[]));
        *lowest == self.edges && higher.iter().all(|&word| word == 0)
    }

    /// The value, which may be longer than [`Int::MAX_BITS`].
    pub(crate) fn value(&self) -> Nimber {
        let halves = self
            .diagonals
            .iter()
            .flat_map(|&word| [word as u32, (word >> 32) as u32]);
        Nimber::from(BigUint::new(halves.collect())) ^ self.edges.into()
    }
}

/// The xor of `lowbit(first + k)` over the set bits `k` of `live`.
#[inline(always)]
fn lowbit_xor(first: u64, live: u64) -> u64 {
    // After the rotation a place's index is its remainder by 64, which gives its lowbit unless it is 0.
    let by_remainder = live.rotate_left((first % 64) as u32);
    let multiple_of_64 = (by_remainder & 1) << first.next_multiple_of(64).trailing_zeros();
    (0..6).fold(multiple_of_64, |xor, bit| {
        let odd_multiples = ((u128::from(u64::MAX) / ((1 << (2 << bit)) - 1)) as u64) << (1 << bit);
        xor ^ u64::from((by_remainder & odd_multiples).count_ones() & 1) << bit
    })
}

/// The xor of `block(i, j)` over the live coins, in one step for each 64 coins.
pub(crate) fn board_value(coins: &Coins, budget: &Budget) -> Result<Nimber> {
    let mut sum = BoardSum::default();
    for row in 1..=coins.rows {
        budget.spend(1 + coins.columns as u64 / 256)?;
        (1..=coins.columns)
            .step_by(64)
            .for_each(|column| sum.add([row, column], &[coins.word([row, column])]));
    }
    Ok(Nimber(sum.value().0.bounded()?))
}

/// The coins, in reading order, of a move that changes the board's value by xor `total`, if a live coin holds the top
/// bit of `total`. The time is linear in the board's rows and columns.
pub(crate) fn board_move(
    coins: &Coins,
    total: &Nimber,
    budget: &Budget,
) -> Result<Option<Vec<Cell>>> {
    let Some(top) = total.top_bit().map(|top| top as usize) else {
        return Ok(None);
    };
    budget.spend((coins.rows + coins.columns) as u64 / 8)?;
    let edges = (1..=coins.columns)
        .map(|column| [1, column])
        .chain((2..=coins.rows).map(|row| [row, 1]));
    let diagonal = (2..=coins.rows.min(top)).map(|row| [row, top + 2 - row]);
    let anchor = edges
        .chain(diagonal)
        .find(|&cell| coin_bit(cell) == top && coins.is_live(cell));
    anchor
        .map(|anchor| block(anchor, total, budget))
        .transpose()
}

/// A block whose coins' values have the xor `change`, in reading order, which puts `anchor` last. The top bit of
/// `change` must be the anchor's.
pub(crate) fn block(anchor: Cell, change: &Nimber, budget: &Budget) -> Result<Vec<Cell>> {
    let [row, column] = anchor;
    if row == 1 || column == 1 {
        let length = strip_length(&(row + column - 1).into(), change).saturate();
        budget.reserve(length, size_of::<Cell>())?;
        let backwards = (0..length as usize).rev();
        return Ok(backwards
            .map(|back| {
                if row == 1 {
                    [1, column - back]
                } else {
                    [row - back, 1]
                }
            })
            .collect());
    }
    budget.reserve(2 * (row + column) as u64, size_of::<Cell>())?;
    let mut cells = inner_block(if column == 2 { [column, row] } else { anchor }, change);
    if column == 2 {
        cells.iter_mut().for_each(|cell| cell.reverse());
    }
    cells.sort_unstable();
    Ok(cells)
}

/// How many coins of row 1, ending at `place`, have the xor `change`.
///
/// The xor of `lowbit(1..=n)` is the Gray code of `n`, which is linear, so decoding `change` says where to start.
fn strip_length(place: &Int, change: &Nimber) -> Int {
    place - (place ^ from_gray(change.0.clone()))
}

/// The block for an anchor that is (2, 2), or lies below row 1 and right of column 2.
///
/// A spine runs up the anchor's column and along row 1 to (1, 3). Beside it lies one coin of each anti-diagonal, which
/// is taken if its bit is still wrong, from the top bit down. The corner settles the last three bits. The block is
/// connected at every step, so it ends as soon as no bit is wrong.
fn inner_block(anchor: Cell, change: &Nimber) -> Vec<Cell> {
    let [row, column] = anchor;
    let wrong = (0..=coin_bit(anchor) as u64)
        .map(|bit| change.0.bit(bit))
        .collect();
    let mut partial = PartialBlock {
        cells: Vec::new(),
        wrong,
        wrong_count: change.0.popcount(),
    };
    partial.take(anchor);
    // For the anchor (2, 2) there is no spine, and the corner does it all.
    let spine_height = if column > 2 { row } else { 1 };
    let up = (1..spine_height)
        .rev()
        .map(|row| ([row, column], [row + 1, column - 1]));
    let along = (3..column).rev().map(|column| ([1, column], [2, column]));
    for (spine, side) in up.chain(along) {
        if partial.wrong_count == 0 {
            break;
        }
        partial.take(spine);
        if partial.wrong[coin_bit(side)] {
            partial.take(side);
        }
    }
    let rest: usize = (0..3)
        .map(|bit| usize::from(partial.wrong[bit]) << bit)
        .sum();
    partial.cells.extend(CORNERS[rest]);
    partial.cells
}

/// A block being built, and the bits in which its xor still differs from the goal.
struct PartialBlock {
    cells: Vec<Cell>,
    wrong: Vec<bool>,
    wrong_count: u64,
}

impl PartialBlock {
    fn take(&mut self, cell: Cell) {
        let wrong = &mut self.wrong[coin_bit(cell)];
        *wrong = !*wrong;
        self.wrong_count = if *wrong {
            self.wrong_count + 1
        } else {
            self.wrong_count - 1
        };
        self.cells.push(cell);
    }
}
