//! The geometry of regions that are stored as bitboards, row after row from the lowest bit. Most operations work on
//! several regions at once.

use super::counts::Counts;
use super::words::Words;

const LONGEST_SIDE: u32 = 32;
/// The stride of the boards that can be transposed.
pub(super) const SQUARE: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The bits from one row to the next.
    pub stride: u64,
    /// The cells that are not in the last column.
    before_last: u64,
    /// The cells of one colour of a chessboard.
    black: u64,
}

/// For each direction, the cells that have a free neighbour that way.
pub(super) struct Links<const N: usize> {
    pub right: Words<N>,
    pub left: Words<N>,
    pub down: Words<N>,
    pub up: Words<N>,
}

impl<const N: usize> Links<N> {
    /// The cells with at least one, two and three neighbours.
    #[inline(always)]
    pub(super) fn degrees(&self) -> [Words<N>; 3] {
        let across = self.right | self.left;
        let along = self.down | self.up;
        let both_across = self.right & self.left;
        let both_along = self.down & self.up;
        [
            across | along,
            both_across | both_along | across & along,
            both_across & along | both_along & across,
        ]
    }
}

/// Regions in canonical form: moved into the corner, and the least of their rotations and reflections.
pub(super) struct Forms<const N: usize> {
    pub cells: Words<N>,
    /// All ones where the second player wins by mirroring: a half turn maps the region to itself, and no domino
    /// overlaps its own image.
    pub is_mirror_win: Words<N>,
}

impl Layout {
    /// The layout of a region with no more rows than columns, if it fits a word.
    pub(super) fn fitting([height, width]: [u32; 2]) -> Option<Self> {
        let stride = width.max(SQUARE);
        (width <= LONGEST_SIDE && height * stride <= 64).then(|| Self::new(stride))
    }

    #[inline(always)]
    pub(super) fn new(stride: u32) -> Self {
        static LAYOUTS: [Layout; LONGEST_SIDE as usize + 1] = {
            let mut layouts = [Layout {
                stride: 0,
                before_last: 0,
                black: 0,
            }; _];
            let mut index = 64;
            while index < 64 * layouts.len() as u64 {
                let stride = index / 64;
                let bit = index % 64;
                let layout = &mut layouts[stride as usize];
                layout.stride = stride;
                layout.before_last |= (((bit + 1) % stride != 0) as u64) << bit;
                layout.black |= ((bit / stride + bit % stride) % 2) << bit;
                index += 1;
            }
            layouts
        };
        LAYOUTS[stride as usize]
    }

    /// The word of some cells, each a row and a column from 0.
    pub(super) fn word(self, cells: impl Iterator<Item = [u32; 2]>) -> u64 {
        cells.fold(0, |word, [row, column]| {
            word | 1 << (u64::from(row) * self.stride + u64::from(column))
        })
    }

    #[inline(always)]
    pub(super) fn links<const N: usize>(self, cells: Words<N>) -> Links<N> {
        let right = cells & cells >> 1 & self.before_last;
        let down = cells & cells >> self.stride;
        Links {
            right,
            left: right << 1,
            down,
            up: down << self.stride,
        }
    }

    /// Drops the cells that cannot change the value: those with no neighbour, and all but one of the dead ends that
    /// share a neighbour.
    #[inline(always)]
    pub(super) fn pruned<const N: usize>(self, cells: Words<N>) -> Words<N> {
        let links = self.links(cells);
        let [linked, inner, _] = links.degrees();
        let ends = linked & !inner;
        let from_left = (ends & links.right) << 1;
        let from_right = (ends & links.left) >> 1;
        let from_above = (ends & links.down) << self.stride;
        let from_below = (ends & links.up) >> self.stride;
        let across = from_left | from_right;
        linked
            & !((from_right & from_left) << 1
                | (from_above & across) >> self.stride
                | (from_below & (across | from_above)) << self.stride)
    }

    /// The cells that are connected to the lowest one.
    #[inline(always)]
    pub(super) fn connected<const N: usize>(self, cells: Words<N>) -> Words<N> {
        let right = cells & cells >> 1 & self.before_last;
        let mut part = cells & !(cells - 1);
        loop {
            let before = self.spread(self.spread(part, cells, right), cells, right);
            part = self.spread(before, cells, right);
            if (part ^ before).min(part ^ cells).is_zero() {
                return part;
            }
        }
    }

    /// One step of a flood fill from `part` within `cells`.
    #[inline(always)]
    fn spread<const N: usize>(self, part: Words<N>, cells: Words<N>, right: Words<N>) -> Words<N> {
        // The carry of an addition runs along a whole row at once.
        let part = part | ((right + (part & right)) ^ right) | part >> 1 & right;
        part | (part << self.stride | part >> self.stride) & cells
    }

    /// The connected parts of the pruned region.
    #[inline(always)]
    pub(super) fn parts(self, cells: u64) -> impl Iterator<Item = u64> {
        let mut rest = self.pruned(Words::one(cells));
        std::iter::from_fn(move || {
            let part = (!rest.is_zero()).then(|| self.connected(rest))?;
            rest = rest ^ part;
            Some(part.word())
        })
    }

    /// The forms of regions that lie in the first `rows` rows. That of an empty region is empty.
    #[inline(always)]
    pub(super) fn forms<const N: usize>(self, cells: Words<N>, rows: u64) -> Forms<N> {
        if self.stride == u64::from(SQUARE) {
            square_forms(cells)
        } else {
            self.strip_forms(cells, rows)
        }
    }

    /// The forms of regions wider than 8 columns, which cannot be transposed and so have four symmetries.
    #[inline(always)]
    fn strip_forms<const N: usize>(self, cells: Words<N>, rows: u64) -> Forms<N> {
        let first_row = (1 << self.stride) - 1;
        let [mut flipped, mut columns, mut above, mut below] = [Words::<N>::ZERO; 4];
        for start in (0..rows).map(|row| row * self.stride) {
            let row = cells >> start & first_row;
            flipped = flipped << self.stride | row;
            columns = columns | row;
            above = above + (columns.where_zero() & self.stride);
            below = below + ((cells >> start).where_zero() & self.stride);
        }
        let (margin, last_column) = extent(columns);
        let upright = cells >> (above + margin);
        let flipped = flipped >> (below + margin);
        let last_row = Words::<N>::from((rows - 1) * self.stride) - above - below;
        let spare = Words::<N>::from(63) - last_row - last_column;
        let turned = upright.map(u64::reverse_bits) >> spare;
        let mirrored = flipped.map(u64::reverse_bits) >> spare;
        let is_even_high = !(Words::<N>::from(self.black) >> last_row & 1).where_zero();
        let is_mirror_win = is_mirror_win(
            upright,
            turned,
            is_even_high,
            last_row,
            last_column,
            self.stride,
        );
        Forms {
            cells: upright.min(flipped).min(turned).min(mirrored),
            is_mirror_win,
        }
    }

    #[inline(always)]
    pub(super) fn counts<const N: usize>(self, cells: Words<N>) -> Counts<N> {
        let Links { right, down, .. } = self.links(cells);
        let squares = right & right >> self.stride;
        let narrow_right = right & !(squares | squares << self.stride);
        let narrow_down = down & !(squares | squares << 1);
        Counts {
            cells: cells.count(),
            black_cells: (cells & self.black).count(),
            dominoes: right.count() + down.count(),
            corridors: narrow_right.count() + narrow_down.count(),
        }
    }

    /// How many rows reach from the first to the last that has a cell.
    #[inline(always)]
    pub(super) fn rows(self, cells: u64) -> u64 {
        u64::from(cells.checked_ilog2().unwrap_or(0) / self.stride as u32 + 1)
    }
}

/// The lowest set bit of each word, and how far the highest lies above it.
#[inline(always)]
fn extent<const N: usize>(bits: Words<N>) -> (Words<N>, Words<N>) {
    let margin = (!bits & (bits - 1)).count();
    (
        margin,
        Words::<N>::from(63) - bits.map(|bits| bits.leading_zeros().into()) - margin,
    )
}

/// Computes [`Forms::is_mirror_win`] from a region and its half turn. `last_row` is the index of that row's first bit.
#[inline(always)]
fn is_mirror_win<const N: usize>(
    upright: Words<N>,
    turned: Words<N>,
    is_even_high: Words<N>,
    last_row: Words<N>,
    last_column: Words<N>,
    stride: u64,
) -> Words<N> {
    // Where just one side is even, this is a cell of the domino in the centre.
    let centre = upright >> (((last_row - (is_even_high & stride)) >> 1) + (last_column >> 1));
    let is_even_wide = !(last_column & 1).where_zero();
    (upright ^ turned).where_zero() & (is_even_high & is_even_wide | (centre & 1).where_zero())
}

/// The forms of regions in 8 by 8 boards, which have all eight symmetries.
#[inline(always)]
fn square_forms<const N: usize>(cells: Words<N>) -> Forms<N> {
    let columns = cells | cells >> 32;
    let columns = columns | columns >> 16;
    let (margin, last_column) = extent((columns | columns >> 8) & 0xff);
    let upright = cells >> (((!cells & (cells - 1)).count() & 56) + margin);
    let last_row = (Words::<N>::from(63) - upright.map(|cells| cells.leading_zeros().into())) & 56;
    let (least, turned) = reflections(upright, last_row, last_column);
    let (other, _) = reflections(transposed(upright), last_column << 3, last_row >> 3);
    let is_mirror_win = is_mirror_win(
        upright,
        turned,
        !(last_row & 8).where_zero(),
        last_row,
        last_column,
        8,
    );
    Forms {
        cells: least.min(other),
        is_mirror_win,
    }
}

/// The least of the four reflections of cells in the corner, and their half turn.
#[inline(always)]
fn reflections<const N: usize>(
    cells: Words<N>,
    last_row: Words<N>,
    last_column: Words<N>,
) -> (Words<N>, Words<N>) {
    let spare = Words::<N>::from(56) - last_row;
    let turned = cells.map(u64::reverse_bits) >> (spare + 7 - last_column);
    let flipped = cells.map(u64::swap_bytes) >> spare;
    let mirrored = turned.map(u64::swap_bytes) >> spare;
    (cells.min(turned).min(flipped).min(mirrored), turned)
}

/// Exchanges the rows and columns of 8 by 8 boards.
#[inline(always)]
fn transposed<const N: usize>(mut cells: Words<N>) -> Words<N> {
    for (shift, mask) in [
        (28, 0x0000_0000_f0f0_f0f0),
        (14, 0x0000_cccc_0000_cccc),
        (7, 0x00aa_00aa_00aa_00aa),
    ] {
        let moved = (cells ^ cells >> shift) & mask;
        cells = cells ^ moved ^ moved << shift;
    }
    cells
}
