//! The second half of the sparse-space method: a guess is right if every rare value below it is reached.
//!
//! That is checked for many heaps together. A small heap of value `w xor u` reaches `w` from every heap that lies the
//! right distance after one of value `u`, and a shifted bitmap of the heaps of value `u` shows which those are. The
//! check of a stretch reads nothing but the table, so any thread can make it at any time.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::super::bits::set_bits;
use super::super::rarity::Rarity;
use super::kernels::{self, LANES, Lanes, Witnesses};
use super::table::Table;
use crate::base::Executor;

/// The most heaps that one thread checks at a time.
pub(super) const PIECE: usize = 32 * LANES;
/// No move may take more than this.
pub(super) const LONGEST_MOVE: usize = 1 << 15;
/// The most shifted bitmaps tried for one value. The heaps that they leave are scanned one by one.
const MOST_WITNESSES: usize = 1024;
/// The most of those that come from moves which leave one heap.
const MOST_TAKES: usize = 16;
/// How far back the bitmaps reach, for each value in the span.
const HORIZON_PER_VALUE: usize = 32;
const EVEN_LANES: u64 = 0x5555_5555_5555_5555;

pub(super) struct Verifier {
    rarity: Rarity,
    layout: Layout,
    /// For each value, where in the bitmaps to find the heaps of a piece that reach it, likeliest first.
    witnesses: Vec<Vec<Witnesses>>,
    /// Blank bitmaps that no thread is using.
    spare: Mutex<Vec<Vec<u8>>>,
}

/// A row for each value, with a bit for each heap from `horizon` before a piece to its end.
#[derive(Clone, Copy)]
struct Layout {
    horizon: usize,
    row_bytes: usize,
}

impl Layout {
    fn of(table: Table) -> Self {
        let horizon = ((HORIZON_PER_VALUE * table.span).clamp(1 << 11, 1 << 16)
            + table.rules.longest())
        .next_multiple_of(8);
        // An odd number of cache lines keeps the rows apart in the cache.
        Self {
            horizon,
            row_bytes: 64 * (((horizon + PIECE).div_ceil(512) + 1) | 1),
        }
    }

    /// The bit of the heap that lies `back` before the piece, in the row of `value`.
    fn bit(self, value: usize, back: usize) -> usize {
        8 * value * self.row_bytes + self.horizon - back
    }
}

impl Verifier {
    /// The most memory that one takes, if so many pieces are checked at once.
    pub(super) fn bytes(table: Table, pieces: usize) -> usize {
        table.span * (pieces * Layout::of(table).row_bytes + 5 * MOST_WITNESSES)
    }

    pub(super) fn new(table: Table, rarity: Rarity) -> Self {
        let layout = Layout::of(table);
        Self {
            rarity,
            layout,
            witnesses: witnesses(table, rarity, layout),
            spare: Mutex::default(),
        }
    }

    /// The first heap from `start` on that fails to reach a rare value below its own.
    pub(super) fn first_wrong(
        &self,
        table: Table,
        start: usize,
        executor: Executor,
    ) -> Option<usize> {
        let mut found = vec![None; (table.cells.len() - start).div_ceil(PIECE)];
        executor.for_each_chunk(&mut found, 1, |piece, found| {
            let first = start + piece * PIECE;
            found[0] = self.check_piece(table, first..table.cells.len().min(first + PIECE));
        });
        found.into_iter().flatten().next()
    }

    /// Draws the piece's bitmaps in a spare buffer, checks the piece, and blanks the buffer again.
    fn check_piece(&self, table: Table, piece: Range<usize>) -> Option<usize> {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = spare().pop();
        let mut bits = taken.unwrap_or_else(|| vec![0; table.span * self.layout.row_bytes]);
        let back = self.layout.horizon.min(piece.start - 1);
        let recorded =
            (self.layout.bit(0, back)..).zip(&table.cells[piece.start - back..piece.end]);
        let places = recorded.map(|(bit, &value)| {
            (
                usize::from(value) * self.layout.row_bytes + bit / 8,
                bit % 8,
            )
        });
        for (byte, bit) in places.clone() {
            bits[byte] |= 1 << bit;
        }
        let wrong = self.check_recorded(table, piece, &bits);
        for (byte, _) in places {
            bits[byte] = 0;
        }
        spare().push(bits);
        wrong
    }

    fn check_recorded(&self, table: Table, piece: Range<usize>, bits: &[u8]) -> Option<usize> {
        let largest = table.cells[piece.clone()].iter().copied().fold(0, Ord::max);
        let mut end = piece.end;
        // For each block, the heaps whose guess is above the current value.
        let mut above = vec![Lanes::default(); piece.len().div_ceil(LANES)];
        for value in (0..usize::from(largest)).rev() {
            let rare_lanes = |lane: usize| {
                u64::from(self.rarity.is_rare(piece.start + lane, value)) * (EVEN_LANES << lane)
            };
            let rare = rare_lanes(0) | rare_lanes(1);
            for (start, above) in (piece.start..end).step_by(LANES).zip(&mut above) {
                let bits = &bits[(start - piece.start) / 8..];
                let next = kernels::lanes_at(bits, self.layout.bit(value + 1, 0) / 8);
                above
                    .iter_mut()
                    .zip(next)
                    .for_each(|(above, next)| *above |= next);
                above[LANES / 64] &= (1 << (LANES % 64)) - 1;
                if rare == 0 {
                    continue;
                }
                let open = kernels::cover(
                    table.rules.level,
                    bits,
                    &self.witnesses[value],
                    above.map(|word| word & rare),
                );
                if open != Lanes::default() {
                    let lanes = (0..)
                        .zip(open)
                        .flat_map(|(word, bits)| set_bits(bits).map(move |bit| 64 * word + bit));
                    let mut doubtful = lanes
                        .map(|lane| start + lane)
                        .take_while(|&heap| heap < end);
                    end = doubtful
                        .find(|&heap| !table.has_option(heap, value as u16))
                        .unwrap_or(end);
                }
            }
        }
        (end < piece.end).then_some(end)
    }
}

/// For each rare value, the moves likeliest to reach it: those that leave a small heap and one of a frequent value.
fn witnesses(table: Table, rarity: Rarity, layout: Layout) -> Vec<Vec<Witnesses>> {
    let Table { rules, cells, span } = table;
    let recent = &cells[cells.len() - layout.horizon.min(cells.len() / 2)..];
    let mut counts = vec![0; span];
    recent
        .iter()
        .for_each(|&value| counts[usize::from(value)] += 1);
    let mut frequent: Vec<usize> = (0..span).filter(|&value| counts[value] > 0).collect();
    frequent.sort_by_key(|&value| Reverse(counts[value]));
    // The small heap stays below the other, so the two are never equal and the other is never empty.
    let mut places = vec![Vec::new(); span];
    for heap in 1..(layout.horizon - rules.longest()).min((cells.len() - rules.longest()) / 2) {
        places[usize::from(cells[heap])].push(heap);
    }
    let for_value = |value: usize| {
        let mut bits = Vec::new();
        if rarity.is_rare(0, value) || rarity.is_rare(1, value) {
            if counts[value] > 0 {
                bits.extend(
                    rules
                        .takes
                        .iter()
                        .take(MOST_TAKES)
                        .map(|&amount| layout.bit(value, amount)),
                );
            }
            for &large in &frequent {
                // These are enough to cover most heaps that can leave this value. Some never can, so other values
                // follow.
                let share = (3 * recent.len() / counts[large]).min(MOST_WITNESSES - bits.len());
                let backs = places[value ^ large]
                    .iter()
                    .flat_map(|small| rules.splits.iter().map(move |amount| small + amount));
                bits.extend(backs.take(share).map(|back| layout.bit(large, back)));
            }
        }
        by_shift(&bits)
    };
    (0..span).map(for_value).collect()
}

/// Groups bit offsets that are equal modulo 8, nearly in their order. A group that is not full repeats its first.
fn by_shift(bits: &[usize]) -> Vec<Witnesses> {
    let mut groups: Vec<Witnesses> = Vec::new();
    // For each shift, its latest group and how many places it has had.
    let mut latest = [0; 8];
    let mut counts = [0; 8];
    for &bit in bits {
        let byte = (bit / 8) as u32;
        let shift = bit % 8;
        match counts[shift] % 8 {
            0 => {
                latest[shift] = groups.len();
                groups.push(Witnesses {
                    bytes: [byte; 8],
                    shift: shift as u32,
                });
            }
            filled => groups[latest[shift]].bytes[filled] = byte,
        }
        counts[shift] += 1;
    }
    groups
}
