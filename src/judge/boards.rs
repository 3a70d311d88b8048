//! The `zjoi2009` format: boards of coins, which are summed as they are read and never stored.

use super::kernel::{BLOCK, Kernel};
use super::output::Output;
use super::scanner::{Scanner, is_line_end};
use crate::base::{Budget, Error, Int, Result, text};
use crate::games::block::{self, BoardSum, Cell};

pub(super) fn answer<K: Kernel>(scanner: &mut Scanner<K>, output: &mut Output) -> Result<()> {
    let count = scanner.count("board", "boards")?;
    let mut sum = BoardSum::default();
    let mut patches = Vec::new();
    let budget = Budget::unlimited();
    for done in 0..count.total {
        scanner.expect_item(&count, done)?;
        let board = Board::read_header(scanner, done + 1)?;
        sum.clear();
        if output.explains() {
            let mut anchors = Anchors::default();
            board.read_coins(scanner, &mut patches, &budget, |[top, column], patch| {
                sum.add([top, column], patch);
                (top..)
                    .zip(patch)
                    .for_each(|(row, &tails)| anchors.add([row, column], tails));
            })?;
            anchors.explain(done + 1, &sum, output, &budget)?;
        } else {
            board.read_coins(
                scanner,
                &mut patches,
                &budget,
                #[inline(always)]
                |cell, patch| sum.add(cell, patch),
            )?;
        }
        output.write(if sum.is_zero() { b"=_=\n" } else { b"-_-\n" })?;
    }
    scanner.expect_end(&count)
}

/// The tails of up to 64 rows and 64 columns, one row a word.
type Patch = [u64; BLOCK];

/// A board's header, and the next coin to read.
struct Board {
    number: u64,
    rows: usize,
    columns: usize,
    next: Cell,
}

impl Board {
    fn read_header<K: Kernel>(scanner: &mut Scanner<K>, number: u64) -> Result<Self> {
        let mut side = |name: &str| {
            let side = scanner.number(format_args!("the number of {name} of board {number}"))?;
            // The bound leaves room to add a row to a column.
            let side = side.to_usize().filter(|&side| side < usize::MAX / 4);
            side.ok_or_else(|| {
                scanner.fault(format_args!(
                    "board {number} has more {name} than any input can hold"
                ))
            })
        };
        Ok(Self {
            number,
            rows: side("rows")?,
            columns: side("columns")?,
            next: [1, 1],
        })
    }

    /// Passes the tails to `add`, a patch at a time, with the cell at which the patch starts.
    fn read_coins<K: Kernel>(
        mut self,
        scanner: &mut Scanner<K>,
        patches: &mut Vec<Patch>,
        budget: &Budget,
        mut add: impl FnMut(Cell, &[u64]),
    ) -> Result<()> {
        while self.next[0] <= self.rows && self.columns > 0 {
            budget.spend(1)?;
            let start = self.next;
            if start[1] == 1 && scanner.skip_spaces()?.is_none() {
                let done = text::counted(start[0] - 1, "row");
                let Self { number, rows, .. } = self;
                let cause = format!(
                    "the input ends after {done} of board {number}, but its header says {rows}"
                );
                return Err(scanner.fault(cause));
            }
            scanner.kernel.enter(
                #[inline(always)]
                || {
                    let rows = if start[1] == 1 {
                        self.clean_rows(scanner, patches)
                    } else {
                        0
                    };
                    if rows == 0 {
                        return self.word(scanner).map(
                            #[inline(always)]
                            |tails| add(start, &[tails]),
                        );
                    }
                    for (column, patch) in (1..=self.columns).step_by(BLOCK).zip(&*patches) {
                        add([start[0], column], &patch[..rows]);
                    }
                    Ok(())
                },
            )?;
        }
        Ok(())
    }

    /// Reads up to 64 buffered rows that are bare coins and end in the same ASCII spaces, and returns how many.
    #[inline(always)]
    fn clean_rows<K: Kernel>(
        &mut self,
        scanner: &mut Scanner<K>,
        patches: &mut Vec<Patch>,
    ) -> usize {
        let start = scanner.at;
        let available = scanner.end - start;
        let columns = self.columns;
        if columns >= available {
            return 0;
        }
        let block = |offset: usize| scanner.block(start + offset);
        let [_, spaces] = scanner.kernel.digits_and_spaces(block(columns));
        let gap = spaces.trailing_ones() as usize;
        // The spaces after each row are compared as one word, so there can be at most eight.
        if !(1..=8).contains(&gap) {
            return 0;
        }
        let stride = columns + gap;
        let ending = |row: usize| {
            u64::from_le_bytes(block(row * stride + columns).as_chunks().0[0]) << (64 - 8 * gap)
        };
        let mut rows = (self.rows + 1 - self.next[0])
            .min(available / stride)
            .min(BLOCK);
        rows = (0..rows)
            .find(|&row| ending(row) != ending(0))
            .unwrap_or(rows);
        if patches.len() < columns.div_ceil(BLOCK) {
            patches.resize(columns.div_ceil(BLOCK), [0; BLOCK]);
        }
        for (offset, patch) in (0..columns).step_by(BLOCK).zip(patches) {
            let wanted = u64::MAX >> BLOCK.saturating_sub(columns - offset);
            for (row, word) in patch[..rows].iter_mut().enumerate() {
                let [coins, tails] = scanner.kernel.coins_and_tails(block(row * stride + offset));
                if coins & wanted != wanted {
                    rows = row;
                    break;
                }
                *word = tails & wanted;
            }
        }
        scanner.at += rows * stride;
        self.next[0] += rows;
        rows
    }

    /// Reads up to 64 coins of a row that is cut by the buffer's end, or is not clean.
    #[inline(always)]
    fn word<K: Kernel>(&mut self, scanner: &mut Scanner<K>) -> Result<u64> {
        let length = BLOCK.min(self.columns + 1 - self.next[1]);
        let [coins, mut tails] = scanner.kernel.coins_and_tails(scanner.block(scanner.at));
        if length <= (scanner.end - scanner.at).min(coins.trailing_ones() as usize) {
            scanner.at += length;
            self.next[1] += length;
        } else {
            tails = self.spaced_coins(scanner, length)?;
        }
        if self.next[1] > self.columns {
            self.end_row(scanner)?;
            self.next = [self.next[0] + 1, 1];
        }
        Ok(tails & u64::MAX >> (BLOCK - length))
    }

    /// Reads `length` coins one by one, with any spaces between them.
    fn spaced_coins<K: Kernel>(&mut self, scanner: &mut Scanner<K>, length: usize) -> Result<u64> {
        let mut tails = 0;
        for index in 0..length {
            match scanner
                .skip_while(|character| text::is_space(character) && !is_line_end(character))?
            {
                Some(coin) if is_coin(coin) => {
                    tails |= u64::from(coin.eq_ignore_ascii_case(&'T')) << index
                }
                found => return Err(self.fault(scanner, found)),
            }
            scanner.at += 1;
            self.next[1] += 1;
        }
        Ok(tails)
    }

    fn end_row<K: Kernel>(&self, scanner: &mut Scanner<K>) -> Result<()> {
        match scanner.peek()? {
            Some(found) if !text::is_space(found) => Err(self.fault(scanner, Some(found))),
            _ => Ok(()),
        }
    }

    /// The error for `found`, where the row should go on with a coin or end.
    #[cold]
    fn fault<K: Kernel>(&self, scanner: &Scanner<K>, found: Option<char>) -> Error {
        let Self {
            number,
            rows,
            columns,
            next: [row, column],
        } = *self;
        let wrong_length = |length: String| {
            let header = format!("its header says {}", text::counted(columns, "column"));
            scanner.fault(format_args!(
                "row {row} of board {number} has {length}, but {header}"
            ))
        };
        match found.filter(|&found| !is_line_end(found)) {
            None => wrong_length(text::counted(column - 1, "coin")),
            Some(found) if is_coin(found) => {
                wrong_length(format!("more than {}", text::counted(columns, "coin")))
            }
            Some(found) => {
                let error = scanner.stray(
                    found,
                    format_args!("in row {row}, column {column} of board {number}"),
                );
                let error = error.help("a coin is `H` or `T`");
                if column == 1 && found.is_ascii_digit() {
                    error.help(format!(
                        "if the next board starts here, this one has too few rows: its header says {rows}"
                    ))
                } else {
                    error
                }
            }
        }
    }
}

fn is_coin(character: char) -> bool {
    matches!(character, 'H' | 'T' | 'h' | 't')
}

/// For each bit, one coin that shows tails and whose value is that bit. A winning move can be found from these alone,
/// so the board need not be stored.
#[derive(Default)]
struct Anchors(Vec<Cell>);

impl Anchors {
    fn add(&mut self, [row, column]: Cell, mut tails: u64) {
        while tails != 0 {
            let cell = [row, column + tails.trailing_zeros() as usize];
            tails &= tails - 1;
            let bit = block::coin_bit(cell);
            if (self.0.len()..Int::MAX_BITS as usize).contains(&bit) {
                self.0.resize(bit + 1, cell);
            }
            if let Some(anchor) = self.0.get_mut(bit) {
                *anchor = cell;
            }
        }
    }

    fn explain(
        &self,
        number: u64,
        sum: &BoardSum,
        output: &mut Output,
        budget: &Budget,
    ) -> Result<()> {
        let total = sum.value();
        let Some(top) = total.top_bit() else {
            return output.note(format_args!(
                "Board {number}: second player wins (value 0)."
            ));
        };
        let Some(&anchor) = self.0.get(top as usize) else {
            let bits = top + 1;
            return output.note(format_args!(
                "Board {number}: first player wins (a value of {bits} bits, too long to show)."
            ));
        };
        let cells = block::block(anchor, &total, budget)?;
        let cells = text::joined(
            cells
                .iter()
                .map(|[row, column]| format!("({row},{column})")),
            " ",
        );
        output.note(format_args!(
            "Board {number}: first player wins (value {total}).\nMove: turn {cells}"
        ))
    }
}
