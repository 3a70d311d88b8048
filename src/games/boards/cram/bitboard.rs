//! Connected regions that fit one word, in a canonical form that does not depend on the board that they came from.

use super::dominoes::{MOST_LEFT, each_domino};
use super::layout::{Layout, SQUARE};
use super::row;
use super::words::Words;
use crate::base::Result;
use crate::engine::Ruleset;

const UNKNOWN: u8 = u8::MAX;

/// A connected set of free cells. Packing it into 12 bytes saves a quarter of the search's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed(4))]
pub(super) struct Bitboard {
    pub cells: u64,
    /// The low byte is the stride, which is 8 or the width if that is more. The next byte is the value if a theorem
    /// gives it, and else `UNKNOWN`. They share a field so that they are copied in one move.
    details: u32,
}

impl std::hash::Hash for Bitboard {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.cells);
    }
}

impl Bitboard {
    /// `cells` is connected and not empty.
    #[inline(always)]
    pub(super) fn new(cells: u64, layout: Layout) -> Self {
        let with = |cells, layout: Layout, value: u8| Self {
            cells,
            details: layout.stride as u32 | u32::from(value) << 8,
        };
        let count = cells.count_ones() as usize;
        let [_, inner, junctions] = layout.links(Words::one(cells)).degrees().map(Words::word);
        if junctions == 0 {
            return with(
                cells,
                layout,
                if inner == cells {
                    row::loop_value(count)
                } else {
                    row::value(count)
                },
            );
        }
        let (cells, layout) = if layout.stride == u64::from(SQUARE) {
            (cells, layout)
        } else {
            narrowed(cells, layout)
        };
        let form = layout.forms(Words::one(cells), layout.rows(cells));
        let half = (1_u64 << (count / 2)) - 1;
        let is_two_rows =
            count as u64 <= 2 * layout.stride && form.cells.word() == half | half << layout.stride;
        let value = match (form.is_mirror_win.is_zero(), is_two_rows) {
            (false, _) => 0,
            (true, true) => 1,
            (true, false) => UNKNOWN,
        };
        with(form.cells.word(), layout, value)
    }

    #[inline(always)]
    pub(super) fn layout(self) -> Layout {
        Layout::new(self.details & 0xff)
    }

    /// The value, if a theorem gives it.
    #[inline(always)]
    pub(super) fn value(self) -> Option<u8> {
        Some((self.details >> 8) as u8).filter(|&value| value != UNKNOWN)
    }
}

/// The region moved against the first column, in the layout of the least stride that holds it.
#[inline(always)]
fn narrowed(cells: u64, layout: Layout) -> (u64, Layout) {
    let rows = (0..layout.rows(cells))
        .map(|row| cells >> (row * layout.stride) & ((1 << layout.stride) - 1));
    let columns = rows.clone().fold(0, |columns, row| columns | row);
    let margin = columns.trailing_zeros();
    let stride = (columns.ilog2() + 1 - margin).max(SQUARE);
    (
        rows.rfold(0, |below, row| below << stride | row >> margin),
        Layout::new(stride),
    )
}

/// The rules of Cram on bitboards. The engine's search uses them for the narrow parts that break off a wide region.
pub(super) struct Bitboards;

impl Ruleset for Bitboards {
    type Position = Bitboard;

    #[inline]
    fn options(
        &self,
        board: &Bitboard,
        visit: &mut impl FnMut(&[Bitboard]) -> Result<()>,
    ) -> Result<()> {
        let layout = board.layout();
        let mut parts = [*board; MOST_LEFT];
        let mut outcome = Ok(());
        each_domino(layout, board.cells, |domino| {
            if outcome.is_ok() {
                let mut count = 0;
                for part in layout.parts(board.cells ^ domino) {
                    parts[count] = Bitboard::new(part, layout);
                    count += 1;
                }
                outcome = visit(&parts[..count]);
            }
        });
        outcome
    }

    #[inline]
    fn size(&self, board: &Bitboard) -> u32 {
        board.layout().counts(Words::one(board.cells)).size().word() as u32
    }

    #[inline]
    fn known(&self, board: &Bitboard) -> Option<u64> {
        board.value().map(u64::from)
    }
}
