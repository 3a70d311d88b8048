//! Sequences that are a few stretches, each constant or affine, such as `if n < 4 then 0 else if n < 16 then 1 else 2`.

use super::{Progression, Sequence, Spectrum};
use crate::base::Int;
use crate::ir::{Node, Op};

/// More stretches than this are a table, not a law.
const MAX_RUNS: usize = 160;
/// Fewer values in a line than this may be chance, so they do not make an affine stretch.
const SHORTEST_SLOPE: usize = 6;

#[derive(Clone)]
struct Stretch {
    start: Int,
    /// The value is `slope * n + offset`.
    slope: i64,
    offset: i64,
}

#[derive(Clone)]
pub(crate) struct Runs {
    stretches: Vec<Stretch>,
    /// If more stretches may follow: the last heap up to which they were sought. The law says nothing beyond it.
    pub known_to: Option<Int>,
}

impl Runs {
    /// The stretches of a sequence that has few. The last goes on for ever.
    pub(crate) fn fit(sequence: Sequence) -> Option<Self> {
        let values = sequence.values;
        let mut stretches = Vec::new();
        let mut at = 0;
        while at < values.len() {
            let length = |slope: i64| {
                1 + values[at..]
                    .windows(2)
                    .take_while(|pair| pair[1] - pair[0] == slope)
                    .count()
            };
            let rise = values.get(at + 1).map_or(0, |next| next - values[at]);
            let slope = if length(rise) >= SHORTEST_SLOPE {
                rise
            } else {
                0
            };
            let start = sequence.first + at as i64;
            stretches.push(Stretch {
                start: start.into(),
                slope,
                offset: values[at].checked_sub(slope.checked_mul(start)?)?,
            });
            at += length(slope);
            if stretches.len() > (values.len() / 8).min(MAX_RUNS / 2) {
                return None;
            }
        }
        (stretches.last()?.slope >= 0).then_some(Self {
            stretches,
            known_to: None,
        })
    }

    /// The start of the last stretch, and its value if that is constant.
    pub(crate) fn last(&self) -> (&Int, Option<i64>) {
        let last = &self.stretches[self.stretches.len() - 1];
        (&last.start, (last.slope == 0).then_some(last.offset))
    }

    /// Appends a constant stretch, and says whether the stretches are still few enough for a law.
    pub(crate) fn push(&mut self, start: Int, value: i64) -> bool {
        self.stretches.push(Stretch {
            start,
            slope: 0,
            offset: value,
        });
        self.stretches.len() <= MAX_RUNS
    }

    pub(crate) fn starts(&self) -> impl DoubleEndedIterator<Item = &Int> {
        self.stretches.iter().map(|stretch| &stretch.start)
    }

    fn covers(&self, heap: &Int) -> bool {
        *heap >= self.stretches[0].start && self.known_to.as_ref().is_none_or(|last| heap <= last)
    }

    pub(crate) fn at(&self, heap: &Int) -> Option<Int> {
        let stretch = &self.stretches[self
            .stretches
            .partition_point(|stretch| stretch.start <= *heap)
            .checked_sub(1)?];
        self.covers(heap)
            .then(|| heap * stretch.slope + stretch.offset)
    }

    pub(super) fn expr(&self, winner: bool) -> Node {
        let piece = |stretch: &Stretch| match stretch.slope {
            0 => Node::outcome(stretch.offset, winner),
            slope => Node::linear([(slope, Node::slot(0))], stretch.offset),
        };
        self.stretches.windows(2).rev().fold(
            piece(&self.stretches[self.stretches.len() - 1]),
            |rest, pair| {
                Node::built(
                    Op::If,
                    vec![
                        Node::slot(0).below(Node::constant(pair[1].start.clone())),
                        piece(&pair[0]),
                        rest,
                    ],
                )
            },
        )
    }

    pub(super) fn spectrum(&self, heaps: &Progression) -> Option<Spectrum> {
        let mut spectrum = Spectrum::default();
        let mut rest = heaps.clone();
        for stretch in self.stretches.iter().rev() {
            let (before, inside) = rest.split(&stretch.start);
            spectrum.add(inside.scaled(stretch.slope, stretch.offset), &Int::ONE);
            rest = before;
        }
        (self.covers(&heaps.first) && self.covers(&heaps.at(&(&heaps.count - 1))))
            .then_some(spectrum)
    }

    pub(super) fn preimages(&self, target: &Int, limit: &Int) -> Vec<Int> {
        let mut heaps = Vec::new();
        for stretch in self
            .stretches
            .iter()
            .rev()
            .filter(|stretch| stretch.start <= *limit)
        {
            if stretch.slope != 0 {
                heaps.push((target - stretch.offset) / stretch.slope);
            }
            heaps.push(stretch.start.clone());
        }
        heaps
    }
}
