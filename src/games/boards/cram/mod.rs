//! Cram: players place dominoes on free cells, either way round.
//!
//! A board is the sum of its connected regions, and a pruned search solves those that no theorem covers:
//! - A path is a row, whose values repeat.
//! - If a half turn maps a region to itself and no domino meets its image, the second player copies every move.
//! - Two full rows of length n have the value n mod 2. By induction, a domino across them leaves the other parity, and
//!   one along them cannot leave this parity, since the domino beside it then does.

mod bitboard;
mod counts;
mod dominoes;
mod layout;
mod narrow;
mod pairing;
mod region;
mod row;
mod rules;
#[cfg(test)]
mod tests;
mod words;

use smallvec::smallvec;

use super::{LONGEST_SHOWN_SIDE, long_strip, sides};
use crate::base::{Budget, Int, Result};
use crate::engine::{Ruleset, Search};
use crate::games::{Leaves, Native, OutcomeClass};
use crate::ir::{Coins, Value};
use crate::nimber::Nimber;
use layout::Layout;
use narrow::Narrow;
use region::{Cell, Frame, Region, Regions};
pub(crate) use rules::CramRules;

/// Solves Cram, and keeps what it learns of each region for later boards.
pub(crate) struct Cram {
    narrow: Narrow,
    /// For regions that do not fit a word. Its keys are larger and slower.
    wide: Search<Region>,
    method: &'static str,
}

impl Default for Cram {
    fn default() -> Self {
        Self {
            narrow: Narrow::default(),
            wide: Search::new(),
            method: BY_SEARCH,
        }
    }
}

const BY_SEARCH: &str = "a pruned search of the board's regions";
/// The value of a board with more free cells than this takes minutes at least, unless the board is narrow.
const MOST_USUAL_CELLS: usize = 48;

/// The value of a rectangle that a theorem covers, and that theorem.
fn rectangle_value([rows, columns]: [&Int; 2]) -> Option<(u8, &'static str)> {
    let short = rows.min(columns);
    let long = rows.max(columns);
    match short.to_u64() {
        Some(0) => Some((0, "the lack of any move")),
        Some(1) => Some((
            row::long_value(long),
            "the proved period of a single row, the octal game 0.07",
        )),
        _ if !rows.is_odd() && !columns.is_odd() => {
            Some((0, "copying each move through the board's centre"))
        }
        Some(2) => Some((1, "induction on the length of two rows")),
        _ => None,
    }
}

fn regions(board: &Coins, budget: &Budget) -> Result<Vec<Vec<Cell>>> {
    // A drawing is a text, so its sides fit 32 bits.
    budget.reserve(board.live().count() as u64, 8 * size_of::<Cell>())?;
    let cells: Vec<Cell> = board
        .live()
        .map(|cell| cell.map(|coordinate| coordinate as u32))
        .collect();
    region::connected_parts(&cells, budget)
}

impl Cram {
    fn region_value(&mut self, cells: &[Cell], budget: &Budget) -> Result<u64> {
        match Region::new(cells, budget)? {
            Region::Narrow(board) => self.narrow.value(board.layout(), board.cells, budget),
            Region::Solved(value) => Ok(value.into()),
            region => self.wide.value(&Regions(budget), &region, budget),
        }
    }

    /// The regions that do not cancel in pairs, with their values.
    fn valued_regions(&mut self, board: &Coins, budget: &Budget) -> Result<Vec<(Vec<Cell>, u64)>> {
        let mut unpaired = rustc_hash::FxHashMap::default();
        for cells in regions(board, budget)? {
            let region = Region::new(&cells, budget)?;
            if unpaired.remove(&region).is_none() {
                budget.grow_map(&unpaired)?;
                unpaired.insert(region, cells);
            }
        }
        let mut regions: Vec<Vec<Cell>> = unpaired.into_values().collect();
        regions.sort_unstable();
        regions
            .into_iter()
            .map(|cells| {
                self.region_value(&cells, budget)
                    .map(|value| (cells, value))
            })
            .collect()
    }

    /// A domino that leaves a connected region with the value `target`, which is less than its own.
    fn domino(
        &mut self,
        cells: &[Cell],
        target: u64,
        budget: &Budget,
    ) -> Result<Option<[Cell; 2]>> {
        if let Some(path) = region::as_path(cells) {
            return Ok(
                row::split(&path.len().into(), target).map(|left| [path[left], path[left + 1]])
            );
        }
        let frame = Frame::of(cells);
        if let Some(layout) = Layout::fitting(frame.sides) {
            let word = |cells: &[Cell]| layout.word(frame.moved(cells));
            let found = self.narrow.domino(layout, word(cells), target, budget)?;
            return Ok(region::dominoes(cells).find(|domino| Some(word(domino)) == found));
        }
        if let Region::Solved(_) = Region::new(cells, budget)? {
            // Any domino wins on a loop, and one across the end on two rows.
            let is_tall = cells.get(2).is_some_and(|third| third[0] != cells[0][0]);
            return Ok(region::dominoes(cells).nth(is_tall.into()));
        }
        self.wide_domino(cells, target, budget)
    }

    fn wide_domino(
        &mut self,
        cells: &[Cell],
        target: u64,
        budget: &Budget,
    ) -> Result<Option<[Cell; 2]>> {
        let rules = &Regions(budget);
        let mut options = Vec::new();
        for domino in region::dominoes(cells) {
            options.push((domino, Region::after(cells, domino, budget)?));
        }
        // The search uses this order too, so it has done most of the work. A fixed order makes the move the same
        // however the threads raced.
        options.sort_by_cached_key(|(_, parts)| parts.iter().map(|part| rules.size(part)).max());
        for (domino, parts) in options {
            if self.wide.equals(rules, &parts, target, budget)? {
                return Ok(Some(domino));
            }
        }
        Ok(None)
    }
}

impl Native for Cram {
    fn method(&self) -> &'static str {
        self.method
    }

    fn searches(&self) -> bool {
        true
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        if let [rows, columns] = args
            && let Some((value, method)) = rectangle_value(sides(rows, columns)?)
        {
            self.method = method;
            return Ok(Some(u64::from(value).into()));
        }
        self.method = BY_SEARCH;
        let regions = self.valued_regions(&rules::board(args, budget)?, budget)?;
        Ok(Some(
            regions.iter().fold(0, |sum, (_, value)| sum ^ value).into(),
        ))
    }

    fn reach(
        &mut self,
        args: &[Value],
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Leaves>> {
        let Some(target) = target.to_u64() else {
            return Ok(None);
        };
        if let Some(length) = long_strip(args, 1) {
            return Ok(
                row::split(length, target).map(|left| rules::split_row(length, &left.into()))
            );
        }
        if let Some(length) = long_strip(args, 2) {
            return Ok(Some(vec![smallvec![2.into(), (length - 1).into()]]));
        }
        let board = rules::board(args, budget)?;
        let regions = self.valued_regions(&board, budget)?;
        let change = regions
            .iter()
            .fold(target, |change, (_, value)| change ^ value);
        let Some((cells, value)) = regions.iter().find(|(_, value)| value ^ change < *value) else {
            return Ok(None);
        };
        let domino = self.domino(cells, value ^ change, budget)?;
        Ok(domino.map(|domino| {
            rules::covered(
                &board,
                domino.map(|cell| cell.map(|coordinate| coordinate as usize)),
            )
        }))
    }

    fn outcome(&mut self, args: &[Value], budget: &Budget) -> Result<Option<OutcomeClass>> {
        if let [rows, columns] = args
            && rectangle_value(sides(rows, columns)?).is_some()
        {
            return Ok(None);
        }
        let board = rules::board(args, budget)?;
        self.method = "copying each move through the board's centre";
        Ok(pairing::reply(&board, budget)?.map(|domino| {
            let domino = domino.map(|cell| cell.map(|coordinate| coordinate as usize));
            OutcomeClass::WonBy(rules::covered(&board, domino))
        }))
    }

    fn has_far_value(&self, args: &[Value], budget: &Budget) -> bool {
        let is_far = |cells: &Vec<Cell>| {
            let [rows, columns] = Frame::of(cells).sides;
            cells.len() > MOST_USUAL_CELLS && rows.min(columns) > 3
                || cells.len() > 2 * MOST_USUAL_CELLS
        };
        let regions = rules::board(args, budget).and_then(|board| regions(&board, budget));
        regions.is_ok_and(|regions| regions.iter().any(is_far))
    }

    fn drawing(&self, args: &[Value]) -> Option<Vec<String>> {
        if args.iter().any(|arg| {
            arg.as_int()
                .is_some_and(|side| *side > LONGEST_SHOWN_SIDE as i64)
        }) {
            return None;
        }
        let board = rules::board(args, &Budget::unlimited()).ok()?;
        (1..=LONGEST_SHOWN_SIDE)
            .contains(&board.rows.max(board.columns))
            .then(|| board.draw(rules::MARKS).collect())
    }
}
