//! Tables that repeat along every axis, as those of a piece with a few fixed moves do.

use rustc_hash::FxHashMap;

use super::Data;
use crate::base::{Budget, Result};
use crate::ir::{Binary, Node};

const MAX_PERIOD: i64 = 48;
const MAX_CELLS: i64 = 2048;
/// A table must explain this many positions for each of its cells.
const LEAST_COMPRESSION: i64 = 6;

type Key = smallvec::SmallVec<[i64; 4]>;

/// From `start` on, an axis repeats with `period`.
#[derive(Clone, Copy)]
struct Fold {
    start: i64,
    period: i64,
}

impl Fold {
    fn length(self) -> i64 {
        self.start + self.period
    }

    fn at(self, place: i64) -> i64 {
        if place < self.start {
            place
        } else {
            self.start + (place - self.start) % self.period
        }
    }

    fn expr(self, axis: &Node) -> Node {
        let at = || Node::slot(0);
        let folded = match self {
            Self { start: 0, period } => at() % period,
            Self { start, period: 1 } => at().join(Binary::Min, start),
            Self { start, period } => at()
                .below(start)
                .then(at(), (at() - start) % period + start),
        };
        folded.of(axis.clone(), "fold")
    }
}

/// A small table that is indexed by the variables, each folded by its own period.
pub(super) fn periodic(data: &Data, budget: &Budget) -> Result<Option<Node>> {
    let variables: Vec<Node> = (0..data.arity).map(Node::slot).collect();
    periodic_in(data, &variables, budget)
}

/// The same for examples whose variables stand for the terms of a frame.
pub(super) fn periodic_in(framed: &Data, frame: &[Node], budget: &Budget) -> Result<Option<Node>> {
    let mut values: FxHashMap<Key, i64> = framed
        .rows()
        .map(|(point, value)| (point.into(), value))
        .collect();
    let mut folds = Vec::new();
    let mut cells = 1;
    for axis in 0..frame.len() {
        let Some(fold) = fold(&values, axis, budget)? else {
            return Ok(None);
        };
        cells *= fold.length();
        if cells > MAX_CELLS.min(framed.len() as i64 / LEAST_COMPRESSION) {
            return Ok(None);
        }
        let mut merged = FxHashMap::default();
        for (mut key, value) in values {
            key[axis] = fold.at(key[axis]);
            if merged
                .insert(key, value)
                .is_some_and(|other| other != value)
            {
                return Ok(None);
            }
        }
        values = merged;
        folds.push(fold);
    }
    let mut table = vec![0; cells as usize];
    for (key, value) in values {
        table[key
            .iter()
            .zip(&folds)
            .fold(0, |cell, (at, fold)| cell * fold.length() + at) as usize] = value;
    }
    let index = frame
        .iter()
        .zip(folds)
        .fold(None, |index: Option<Node>, (axis, fold)| {
            Some(index.map_or_else(
                || fold.expr(axis),
                |index| index * fold.length() + fold.expr(axis),
            ))
        });
    Ok(index.map(|index| index.select(&table, framed.winner)))
}

/// The shortest fold of one axis.
fn fold(values: &FxHashMap<Key, i64>, axis: usize, budget: &Budget) -> Result<Option<Fold>> {
    budget.spend(8 * values.len() as u64)?;
    // From the far end, where the first mismatch decides.
    let mut rows: Vec<_> = values.iter().collect();
    rows.sort_unstable_by(|a, b| (b.0[axis], b.0).cmp(&(a.0[axis], a.0)));
    let extent = rows.first().map_or(0, |row| row.0[axis]);
    let mut best = (extent < 4).then_some(Fold {
        start: extent,
        period: 1,
    });
    for period in 1..=MAX_PERIOD.min(extent / 3) {
        let most = best.map_or(extent / 3, |best| best.length() - 1);
        if period > most {
            break;
        }
        let mut start = 0;
        for &(key, value) in &rows {
            budget.spend(2)?;
            let mut moved = key.clone();
            moved[axis] += period;
            if values.get(&moved).is_some_and(|later| later != value) {
                start = key[axis] + 1;
                break;
            }
        }
        if start + period <= most {
            best = Some(Fold { start, period });
        }
    }
    Ok(best)
}
