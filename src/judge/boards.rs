//! The `zjoi2009` format: boards of coins, which are summed as they are read and never stored.

use super::kernel::{BLOCK, Kernel};
use super::output::Output;
use super::scanner::{Scanner, is_line_end};
use crate::base::{Budget, Error, Int, Result, text};
use crate::games::block::{self, BoardSum, Cell};

pub(super) fn answer<K: Kernel>(scanner: &mut Scanner<K>, output: &mut Output) -> Result<()> {
    let count = scanner.count("board", "boards")?;
    let (mut sum, budget) = (BoardSum::default(), Budget::unlimited());
    for done in 0..count.total {
        scanner.expect_item(&count, done)?;
        let board = Board::read_header(scanner, done + 1)?;
        sum.clear();
        if output.explains() {
            let mut anchors = Anchors::default();
            board.read_coins(scanner, &budget, |cell, tails| {
                sum.add(cell, tails);
                anchors.add(cell, tails);
            })?;
            anchors.explain(done + 1, &sum, output, &budget)?;
        } else {
            board.read_coins(
                scanner,
                &budget,
                #[inline(always)]
                |cell, tails| sum.add(cell, tails),
            )?;
        }
        output.write(if sum.is_zero() { b"=_=\n" } else { b"-_-\n" })?;
    }
    scanner.expect_end(&count)
}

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
            side.ok_or_else(|| scanner.fault(format_args!("board {number} has more {name} than any input can hold")))
        };
        Ok(Self { number, rows: side("rows")?, columns: side("columns")?, next: [1, 1] })
    }

    /// Shows `add` the tails of each row, up to 64 coins at a time.
    fn read_coins<K: Kernel>(
        mut self,
        scanner: &mut Scanner<K>,
        budget: &Budget,
        mut add: impl FnMut(Cell, u64),
    ) -> Result<()> {
        while self.next[0] <= self.rows && self.columns > 0 {
            budget.spend(1)?;
            let start = self.next;
            if start[1] == 1 && scanner.skip_spaces()?.is_none() {
                let (done, board, rows) = (text::counted(start[0] - 1, "row"), self.number, self.rows);
                let cause = format!("the input ends after {done} of board {board}, but its header says {rows}");
                return Err(scanner.fault(cause));
            }
            scanner.kernel.enter(
                #[inline(always)]
                || self.clean_words(scanner, &mut add),
            );
            if self.next == start {
                add(start, self.slow_word(scanner)?);
            }
        }
        Ok(())
    }

    /// Reads buffered coins that have nothing between them, in rows that end in an ASCII space or a line end.
    #[inline(always)]
    fn clean_words<K: Kernel>(&mut self, scanner: &mut Scanner<K>, add: &mut impl FnMut(Cell, u64)) {
        let (mut at, [mut row, mut column]) = (scanner.at, self.next);
        while row <= self.rows {
            let left = self.columns + 1 - column;
            let length = left.min(BLOCK);
            let Some(bytes) = scanner.buffer[at..].first_chunk::<{ BLOCK + 2 }>() else { break };
            let [coins, tails] =
                scanner.kernel.coins_and_tails(bytes.first_chunk().expect("it is longer than a block"));
            let wanted = u64::MAX >> (BLOCK - length);
            if coins & wanted != wanted || at + length + 2 > scanner.end {
                break;
            }
            if left > BLOCK {
                add([row, column], tails);
                (at, column) = (at + BLOCK, column + BLOCK);
                continue;
            }
            // Branches, unlike arithmetic on these bytes, let the next row be loaded before this one is checked.
            at += match bytes[length] {
                b'\n' | b' ' => length + 1,
                b'\r' if bytes[length + 1] == b'\n' => length + 2,
                _ => break,
            };
            add([row, column], tails & wanted);
            (row, column) = (row + 1, 1);
        }
        (scanner.at, self.next) = (at, [row, column]);
    }

    /// Reads up to 64 coins of a row, with any spaces between them.
    fn slow_word<K: Kernel>(&mut self, scanner: &mut Scanner<K>) -> Result<u64> {
        let mut tails = 0;
        for index in 0..BLOCK.min(self.columns + 1 - self.next[1]) {
            match scanner.skip_while(|character| text::is_space(character) && !is_line_end(character))? {
                Some(coin) if is_coin(coin) => tails |= u64::from(coin.eq_ignore_ascii_case(&'T')) << index,
                found => return Err(self.fault(scanner, found)),
            }
            scanner.at += 1;
            self.next[1] += 1;
        }
        if self.next[1] > self.columns {
            self.end_row(scanner)?;
            self.next = [self.next[0] + 1, 1];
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
        let ([row, column], Self { number, rows, columns, .. }) = (self.next, self);
        let wrong_length = |length: String| {
            let header = format!("its header says {}", text::counted(columns, "column"));
            scanner.fault(format_args!("row {row} of board {number} has {length}, but {header}"))
        };
        match found.filter(|&found| !is_line_end(found)) {
            None => wrong_length(text::counted(column - 1, "coin")),
            Some(found) if is_coin(found) => wrong_length(format!("more than {}", text::counted(columns, "coin"))),
            Some(found) => {
                let error = scanner.stray(found, format_args!("in row {row}, column {column} of board {number}"));
                let error = error.help("a coin is `H` or `T`");
                match column == 1 && found.is_ascii_digit() {
                    true => error.help(format!(
                        "if the next board starts here, this one has too few rows: its header says {rows}"
                    )),
                    false => error,
                }
            }
        }
    }
}

fn is_coin(character: char) -> bool {
    matches!(character, 'H' | 'T' | 'h' | 't')
}

/// For each bit, a coin that shows tails and has it as its value, which is all that a move needs of the board.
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

    fn explain(&self, number: u64, sum: &BoardSum, output: &mut Output, budget: &Budget) -> Result<()> {
        let total = sum.value();
        let Some(top) = total.top_bit() else {
            return output.note(format_args!("Board {number}: second player wins (value 0)."));
        };
        let Some(&anchor) = self.0.get(top as usize) else {
            let bits = top + 1;
            return output
                .note(format_args!("Board {number}: first player wins (a value of {bits} bits, too long to show)."));
        };
        let cells = block::block(anchor, &total, budget)?;
        let cells = text::joined(cells.iter().map(|[row, column]| format!("({row},{column})")), " ");
        output.note(format_args!("Board {number}: first player wins (value {total}).\nMove: turn {cells}"))
    }
}
