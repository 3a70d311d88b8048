//! Marks the common values that some moves reach, for a block of heaps at once. Values are given by their index among
//! the common values.
//!
//! Each heap has a byte lane. A register holds eight marks for each lane, so nothing is stored until the end.

/// How many heaps are marked at once.
pub(crate) const BLOCK: usize = 64;
/// How many indices share their high part, which is all but their low four bits.
pub(crate) const GROUP: usize = 16;
/// The high part of a rare heap, which has no index. The high part of an index is below 128.
pub(crate) const NO_INDEX: u8 = u8::MAX;

/// For each heap of a block, a bit for each of 64 indices, which is set if a move reaches that index.
pub(crate) type Marks = [u64; BLOCK];

/// The indices of consecutive heaps, each as its low four bits and the rest.
#[derive(Default)]
pub(crate) struct Nibbles {
    pub low: Vec<u8>,
    pub high: Vec<u8>,
}

/// A move that leaves a heap `back` tokens smaller, beside a rare heap whose index is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Move {
    pub back: usize,
    /// The two parts of that index, each repeated in every byte for broadcasting.
    pub(super) low: u32,
    pub(super) high: u32,
}

impl Move {
    pub(crate) fn new(back: usize, index: usize) -> Self {
        let [low, high] =
            [index % GROUP, index / GROUP].map(|part| u32::from_ne_bytes([part as u8; 4]));
        Self { back, low, high }
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.high as u8) * GROUP + usize::from(self.low as u8)
    }
}

pub(super) fn portable(
    heaps: &Nibbles,
    start: usize,
    moves: &[Move],
    groups: usize,
    marks: &mut [Marks],
) {
    let bound = groups * GROUP;
    // A row of flags for each index, and one for all that lie beyond.
    let mut flags = vec![[0_u8; BLOCK]; bound + 1];
    for step in moves {
        let [low, high] =
            [&heaps.low, &heaps.high].map(|parts| &parts[start - step.back..][..BLOCK]);
        let index =
            |lane: usize| (u16::from(high[lane]) << 4 | u16::from(low[lane])) ^ step.index() as u16;
        let rows: [u16; BLOCK] = std::array::from_fn(|lane| index(lane).min(bound as u16));
        for (lane, &row) in rows.iter().enumerate() {
            flags[usize::from(row)][lane] = 1;
        }
    }
    for (plane, rows) in flags[..bound].chunks(8).enumerate() {
        let bytes =
            std::array::from_fn(|lane| rows.iter().rfold(0, |byte, row| byte << 1 | row[lane]));
        add_plane(marks, plane, &bytes);
    }
}

/// Adds each heap's marks of the eight indices from `8 * plane`.
#[inline(always)]
pub(super) fn add_plane(marks: &mut [Marks], plane: usize, bytes: &[u8; BLOCK]) {
    for (word, &byte) in marks[plane / 8].iter_mut().zip(bytes) {
        *word |= u64::from(byte) << (plane % 8 * 8);
    }
}
