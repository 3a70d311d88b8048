//! Tables that repeat along every axis, as those of a piece with a few fixed moves do.

use rustc_hash::FxHashMap;

use super::Fitter;
use super::cases::{Breadth, decision_list};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Binary, Node, Unary};
use crate::law::data::Data;

const MAX_PERIOD: i64 = 48;
const MAX_CELLS: i64 = 2048;
/// A table must explain this many positions for each of its cells.
const LEAST_COMPRESSION: i64 = 6;
/// The `[extra, lead]` that are tried. A block is `extra` longer than the parameter, and the blocks start `lead` early. That
/// helps because only the first few places of a block can differ from the rest.
const BLOCKS: [[i64; 2]; 6] = [[1, 0], [1, 1], [0, 0], [0, 1], [2, 0], [2, 1]];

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

/// The smaller of two variables, and their distance.
fn diagonal(x: usize, y: usize) -> [Node; 2] {
    [
        Node::slot(x).join(Binary::Min, Node::slot(y)),
        (Node::slot(x) - Node::slot(y)).under(Unary::Abs),
    ]
}

/// A small table indexed by the variables, or by the smaller of two and their distance, each folded by its own period.
pub(super) fn table(data: &Data, budget: &Budget) -> Result<Option<Node>> {
    if data.arity < 2 {
        return Ok(None);
    }
    let mut frames = vec![(0..data.arity).map(Node::slot).collect::<Vec<_>>()];
    if data.arity == 2 {
        frames.push(diagonal(0, 1).into());
        frames.push(
            [
                &diagonal(0, 1)[..],
                &[Node::slot(0).below(Node::slot(1)).then(1, 0)],
            ]
            .concat(),
        );
    }
    for frame in &frames {
        if let Some(framed) = in_frame(data, frame, budget)?
            && let Some(table) = folded(&framed, frame, budget)?
        {
            return data.patched(table, budget);
        }
    }
    Ok(None)
}

/// A law of two heaps and a parameter, in which the smaller heap is counted in blocks about as long as the parameter.
pub(super) fn in_blocks(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Node>> {
    if data.arity != 3 {
        return Ok(None);
    }
    for parameter in (0..3).rev() {
        let [least, distance] = diagonal(
            usize::from(parameter == 0),
            if parameter == 2 { 1 } else { 2 },
        );
        for [extra, lead] in BLOCKS {
            let block = Node::slot(parameter) + extra;
            let place = least.clone() + lead;
            let frame = [
                distance.clone(),
                Node::slot(parameter),
                place.clone() % block.clone(),
                place / block,
            ];
            let Some(framed) = in_frame(data, &frame, budget)? else {
                continue;
            };
            let Some(table) = folded(&framed, &frame, budget)? else {
                continue;
            };
            let cases = decision_list(
                fitter,
                &framed,
                Breadth::Narrow,
                &budget.allowing(effort::PASSING),
            )
            .or_limit()?;
            return data.patched(
                cases.flatten().map_or(table, |cases| cases.with(&frame)),
                budget,
            );
        }
    }
    Ok(None)
}

/// The table with the frame's axes for its variables, if they decide the value.
fn in_frame(data: &Data, frame: &[Node], budget: &Budget) -> Result<Option<Data>> {
    let mut values = FxHashMap::default();
    let mut framed = Data::new(frame.len(), data.winner);
    for (index, &value) in data.values.iter().enumerate() {
        let key = frame
            .iter()
            .map(|axis| data.evaluate(axis, index, budget))
            .collect::<Result<Option<Key>>>()?;
        let Some(key) = key.filter(|key| key.iter().all(|&at| at >= 0)) else {
            return Ok(None);
        };
        match values.insert(key.clone(), value) {
            Some(earlier) if earlier != value => return Ok(None),
            Some(_) => {}
            None => framed.push(&key, value),
        }
    }
    Ok(Some(framed))
}

/// The table, if folding one axis after another leaves it small.
fn folded(framed: &Data, frame: &[Node], budget: &Budget) -> Result<Option<Node>> {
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
