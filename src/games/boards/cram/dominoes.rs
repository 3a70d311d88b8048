//! The moves of a region that fits one word, grouped by how many parts they can leave.

use super::layout::{Layout, Links};
use super::words::Words;

/// A domino has four sides, so it leaves at most this many parts.
pub(super) const MOST_LEFT: usize = 4;

/// A set of dominoes, each marked by its first cell.
#[derive(Clone, Copy)]
pub(super) struct Dominoes {
    stride: u64,
    right: u64,
    down: u64,
}

impl Dominoes {
    /// The dominoes of a connected region that may leave two parts, those that may leave more, and those that leave at
    /// most one. A lone cell is no part.
    ///
    /// A search tries them in this order, since small parts are the likeliest to be solved already, and two parts are the
    /// quickest to find.
    #[inline(always)]
    pub(super) fn by_cut(layout: Layout, cells: u64) -> [Self; 3] {
        let stride = layout.stride;
        let links = layout.links(Words::one(cells));
        // A dead end joins nothing, and beside the domino it becomes a lone cell.
        let inner = layout.links(links.degrees()[1]);
        let squares = inner.right & inner.right >> stride;
        let [_, right_two, right_three] = arcs(inner.right, inner.down, squares, [1, stride]);
        let [_, down_two, down_three] = arcs(inner.down, inner.right, squares, [stride, 1]);
        let among = |right: Words<1>, down: Words<1>| Self {
            stride,
            right: (links.right & right).word(),
            down: (links.down & down).word(),
        };
        [
            among(right_two ^ right_three, down_two ^ down_three),
            among(right_three, down_three),
            among(!right_two, !down_two),
        ]
    }

    /// Visits the two cells of each domino.
    #[inline(always)]
    pub(super) fn each(self, mut visit: impl FnMut(u64)) {
        for (mut starts, step) in [(self.right, 1), (self.down, self.stride)] {
            while starts != 0 {
                let start = starts & starts.wrapping_neg();
                starts &= starts - 1;
                visit(start | start << step);
            }
        }
    }
}

/// Visits every domino of a connected region, in the order of [`Dominoes::by_cut`].
#[inline(always)]
pub(super) fn each_domino(layout: Layout, cells: u64, mut visit: impl FnMut(u64)) {
    for dominoes in Dominoes::by_cut(layout, cells) {
        dominoes.each(&mut visit);
    }
}

/// The dominoes whose neighbours form at least one, two and three arcs around them. Each part that a domino leaves has
/// an arc of its own.
///
/// An arc starts at each side that has a neighbour, unless a free square joins that side to the one before it. The
/// names are for a domino that lies from left to right; `along` and `across` are the links in its direction and in the
/// other.
#[inline(always)]
fn arcs(
    along: Words<1>,
    across: Words<1>,
    squares: Words<1>,
    [step, side_step]: [u64; 2],
) -> [Words<1>; 3] {
    let below = across | across >> step;
    let starts = Links {
        left: along << step & !(squares << step),
        up: below << side_step & !(squares << step << side_step),
        right: along >> step & !(squares << side_step >> step),
        down: below & !(squares >> step),
    };
    starts.degrees()
}
