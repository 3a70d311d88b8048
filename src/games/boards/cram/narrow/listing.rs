//! The parts that the moves of a region leave, in canonical form and with the values that theorems give.

use super::super::layout::Layout;
use super::super::row;
use super::super::words::Words;
use super::memo::{Knowledge, keys};
use super::splitter::{Batch, LANES, MOST_PARTS, Splitter};

#[repr(C, align(64))]
pub(super) struct Listing {
    /// Each part in its form, its key, and the bits of what is known of it.
    ///
    /// Only the latest keys are read, but with them in a local value the search of wide regions is slower.
    pub parts: [u64; MOST_PARTS],
    pub keys: [u64; MOST_PARTS],
    pub known: [u64; MOST_PARTS],
    /// The move that leaves each part.
    pub owners: [u8; MOST_PARTS],
    pub splitter: Splitter,
    pub layout: Layout,
    /// The values of paths, bit-sliced: bit `n` of word `k` is bit `k` of the value of a path of `n` cells.
    path_bits: [u64; 4],
    /// How many rows the region has.
    rows: u64,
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
            owners: [0; _],
            splitter: Splitter::new(layout),
            layout,
            path_bits: std::array::from_fn(bit),
            rows: 0,
            count: 0,
        })
    }

    /// Starts on the options of a connected region.
    #[inline(always)]
    pub(super) fn start(&mut self, cells: u64) {
        self.splitter.start(cells);
        self.rows = self.layout.rows(cells);
        self.count = 0;
    }

    #[inline(always)]
    pub(super) fn add(&mut self, batch: &Batch) {
        let Self { layout, count, .. } = *self;
        let part = batch.parts;
        let forms = layout.forms(part, self.rows);
        let [_, inner, junctions] = layout.links(part).degrees();
        let is_path = junctions.where_zero() & !(part ^ inner).where_zero();
        let mut value = Words::<LANES>::ZERO;
        for bit in (0..self.path_bits.len()).rev() {
            value = value << 1 | Words::<LANES>::from(self.path_bits[bit]) >> part.count() & 1;
        }
        let is_solved = is_path | forms.is_mirror_win | part.where_zero();
        let known = is_path & value | is_solved & u64::from(Knowledge::exactly(0).0);
        self.parts[count..][..LANES].copy_from_slice(&forms.cells.0);
        self.keys[count..][..LANES].copy_from_slice(&keys(forms.cells).0);
        self.known[count..][..LANES].copy_from_slice(&known.0);
        self.owners[count..][..LANES].copy_from_slice(&batch.owners);
        self.count += LANES;
    }
}
