//! The connected parts that every move leaves of a region, found eight at a time.

use super::super::layout::Layout;
use super::super::row;
use super::super::words::Words;
use super::memo::{Knowledge, keys};

pub(super) const LANES: usize = 8;
/// A board of 64 cells has at most 112 dominoes.
pub(super) const MOST_MOVES: usize = 128;
/// A domino has six neighbours, so it leaves at most six parts.
const MOST_PARTS: usize = 6 * MOST_MOVES;

/// Lists the parts one vector at a time, since most searches end early, at an option that is known to have the wanted
/// value.
#[repr(C, align(64))]
pub(super) struct Listing {
    /// Each part in its form, its key, and the bits of what is known of it.
    pub parts: [u64; MOST_PARTS],
    pub keys: [u64; MOST_PARTS],
    pub known: [u64; MOST_PARTS],
    /// What each move leaves, and then zeros. The next entry is at `head`, and each round takes one connected part from
    /// it.
    queue: [u64; MOST_MOVES + 2 * LANES],
    /// The move that leaves each part, and whether it leaves no more.
    pub owners: [u8; MOST_PARTS],
    pub is_last: [bool; MOST_PARTS],
    /// The move of each entry of the queue.
    movers: [u8; MOST_MOVES + 2 * LANES],
    pub layout: Layout,
    /// The values of paths, bit-sliced: bit `n` of word `k` is bit `k` of the value of a path of `n` cells.
    path_bits: [u64; 4],
    /// How many rows the region has.
    rows: u64,
    head: usize,
    pub moves: usize,
    /// How many parts there are so far. Some are empty.
    pub count: usize,
}

impl Listing {
    pub(super) fn new(layout: Layout) -> Box<Self> {
        let bit = |bit: usize| {
            (0..64).fold(0, |word, length| {
                word | u64::from(row::value(length) >> bit & 1) << length
            })
        };
        Box::new(Self {
            parts: [0; _],
            keys: [0; _],
            known: [0; _],
            queue: [0; _],
            owners: [0; _],
            is_last: [false; _],
            movers: [0; _],
            layout,
            path_bits: std::array::from_fn(bit),
            rows: 0,
            head: 0,
            moves: 0,
            count: 0,
        })
    }

    /// Starts on the options of a region, in the order of [`Layout::each_domino`].
    #[inline(always)]
    pub(super) fn start(&mut self, cells: u64) {
        let mut moves = 0;
        self.layout.each_domino(cells, |domino| {
            self.queue[moves % MOST_MOVES] = cells ^ domino;
            moves += 1;
        });
        self.queue[moves..][..LANES].fill(0);
        self.movers = const { numbers() };
        self.rows = self.layout.rows(cells);
        self.head = 0;
        self.moves = moves;
        self.count = 0;
    }

    #[inline(always)]
    pub(super) fn is_done(&self) -> bool {
        self.head == self.moves
    }

    /// Lists some more parts, with the values that theorems give.
    #[inline(always)]
    pub(super) fn advance(&mut self) {
        let Self {
            layout,
            head,
            count,
            ..
        } = *self;
        let cells = layout.pruned(Words::<LANES>::at(&self.queue, head));
        let part = layout.connected(cells);
        let forms = layout.forms(part, self.rows);
        let [_, inner, junctions] = layout.links(part).degrees();
        let is_path = junctions.where_zero() & !(part ^ inner).where_zero();
        let mut value = Words::<LANES>::ZERO;
        for bit in (0..self.path_bits.len()).rev() {
            value = value << 1 | Words::<LANES>::from(self.path_bits[bit]) >> part.count() & 1;
        }
        let is_solved = is_path | forms.is_mirror_win | part.where_zero();
        let known = is_path & value | is_solved & u64::from(Knowledge::exactly(0).0);
        let movers: [u8; LANES] = self.movers[head..][..LANES].as_chunks().0[0];
        let rests = cells ^ part;
        self.parts[count..][..LANES].copy_from_slice(&forms.cells.0);
        self.keys[count..][..LANES].copy_from_slice(&keys(forms.cells).0);
        self.known[count..][..LANES].copy_from_slice(&known.0);
        self.owners[count..][..LANES].copy_from_slice(&movers);
        for (is_last, rest) in self.is_last[count..][..LANES].iter_mut().zip(rests.0) {
            *is_last = rest == 0;
        }
        let taken = LANES.min(self.moves - head);
        self.count += taken;
        // What is left of an entry goes back to the front of the queue.
        let mut head = head + taken;
        for lane in (0..LANES).rev() {
            let place = head.wrapping_sub(1) % MOST_MOVES;
            self.queue[place] = rests.0[lane];
            self.movers[place] = movers[lane];
            head -= usize::from(rests.0[lane] != 0);
        }
        self.head = head;
    }
}

const fn numbers<const N: usize>() -> [u8; N] {
    let mut numbers = [0; N];
    let mut number = 0;
    while number < N {
        numbers[number] = number as u8;
        number += 1;
    }
    numbers
}
