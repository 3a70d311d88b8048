//! Changes of variables. A *frame* is a list of terms that together decide the value.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Binary, Node, Unary};
use crate::synth::bank::words::Vocabulary;
use crate::synth::bank::{Bank, Domain, numbers};
use crate::synth::exceptions::completed;
use crate::synth::fitter::{MEDIUM, clearest};
use crate::synth::formula::formula;
use crate::synth::sample::sample;
use crate::synth::{Data, Fitter, table};

/// A frame is tried on this many examples first, since nearly all that fail do so there.
const FIRST_ROWS: usize = 128;
/// A frame's table is complete if its last new input comes from the first of this many parts of the examples.
const SETTLED_SHARE: usize = 16;
/// A frame may be undefined or negative at one example in this many. Those need cases of their own.
const OUTSIDE_SHARE: usize = 2;
/// The bank's terms are tried as features on a sample of this size.
pub(super) const SAMPLE: usize = 192;
/// How many of the terms that decide the sample are tried, and how many of those get a search for the outer function.
const MOST_TERMS: usize = 60;
const MOST_FEATURES: usize = 10;
/// The `[extra, lead]` that are tried. A block is `extra` longer than the parameter, and the blocks start `lead` early. That
/// helps because only the first few places of a block can differ from the rest.
const BLOCKS: [[i64; 2]; 6] = [[1, 0], [1, 1], [0, 0], [0, 1], [2, 0], [2, 1]];

/// The examples with the frame's terms for their variables, if those decide the value at all but the very smallest.
pub(super) fn reframed(data: &Data, frame: &[Node], budget: &Budget) -> Result<Option<Data>> {
    let exceptional = data.exceptional();
    let first = (exceptional + FIRST_ROWS).min(data.len());
    let mut values = FxHashMap::<SmallVec<[i64; 4]>, i64>::default();
    let mut last_new = 0;
    let mut outside = 0;
    for rows in [exceptional..first, first..data.len(), 0..exceptional] {
        let variables = data.columns(rows.clone());
        let column = |term| Ok(data.evaluated(term, &variables, budget)?.into_words());
        let columns: Vec<Vec<i64>> = frame.iter().map(column).collect::<Result<_>>()?;
        budget.spend(rows.len() as u64)?;
        for (place, row) in rows.enumerate() {
            let key: SmallVec<_> = columns.iter().map(|column| column[place]).collect();
            if key.iter().any(|&at| at < 0) {
                outside += 1;
                continue;
            }
            let known = values.entry(key).or_insert_with(|| {
                last_new = last_new.max(row);
                data.values[row]
            });
            if *known != data.values[row] && row >= exceptional {
                return Ok(None);
            }
        }
    }
    if OUTSIDE_SHARE * outside > data.len() {
        return Ok(None);
    }
    budget.spend(4 * values.len() as u64)?;
    let mut framed = Data::of_rows(frame.len(), values, data.winner);
    if let Some(framed) = &mut framed {
        framed.is_complete = last_new < data.len() / SETTLED_SHARE;
    }
    Ok(framed)
}

/// Whether the keys decide the sample's values, and often repeat.
pub(super) fn decides<K: Eq + std::hash::Hash>(
    keys: impl Iterator<Item = K>,
    values: &[i64],
) -> bool {
    let mut known = FxHashMap::default();
    let agrees = |(key, &value)| *known.entry(key).or_insert(value) == value;
    keys.zip(values).all(agrees) && 4 * known.len() <= 3 * values.len()
}

/// The smaller of two variables, and their distance.
fn diagonal(x: usize, y: usize) -> [Node; 2] {
    [
        Node::slot(x).join(Binary::Min, Node::slot(y)),
        (Node::slot(x) - Node::slot(y)).under(Unary::Abs),
    ]
}

/// Linear cases, or else a table that repeats along the variables or along the diagonal.
pub(in crate::synth) fn table_or_cases(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    if data.arity < 2 {
        return Ok(None);
    }
    let mut frames = vec![(0..data.arity).map(Node::slot).collect::<Vec<_>>()];
    if data.arity == 2 {
        let side = Node::slot(0).below(Node::slot(1)).then(1, 0);
        frames.push(diagonal(0, 1).into());
        frames.push([&diagonal(0, 1)[..], &[side]].concat());
    }
    let mut law = None;
    for frame in frames {
        if let Some(framed) = reframed(data, &frame, budget)?
            && let Some(table) = table::periodic_in(&framed, &frame, budget)?
        {
            law = data.patched(table, budget)?;
            break;
        }
    }
    fitter.or_cases(data, Vocabulary::Linear, law, budget)
}

/// A law of two heaps and a parameter, in which the smaller heap is counted in blocks about as long as the parameter.
pub(in crate::synth) fn in_blocks(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    let parameters: Vec<usize> = fitter.parameters(data).collect();
    let (&[x, y], &[parameter]) = (fitter.heaps, &parameters[..]) else {
        return Ok(None);
    };
    let [least, distance] = diagonal(x, y);
    for [extra, lead] in BLOCKS {
        let block = Node::slot(parameter) + extra;
        let place = least.clone() + lead;
        let frame = [
            distance.clone(),
            Node::slot(parameter),
            place.clone() % block.clone(),
            place / block,
        ];
        if let Some(framed) = reframed(data, &frame, budget)?
            && let Some(table) = table::periodic_in(&framed, &frame, budget)?
        {
            let cases = fitter.or_cases(&framed, Vocabulary::Linear, None, budget)?;
            return data.patched(cases.map_or(table, |cases| cases.with(&frame)), budget);
        }
    }
    Ok(None)
}

/// A formula in which all variables, or just one, count from 1. Many are out of the plain search's reach only by that.
pub(in crate::synth) fn from_one(
    fitter: &Fitter,
    data: &Data,
    vocabulary: Vocabulary,
    budget: &Budget,
) -> Result<Option<Node>> {
    if data.arity < 2 || data.winner {
        return Ok(None);
    }
    let choices = [None].into_iter().chain((0..data.arity).map(Some));
    for (tried, only) in choices.enumerate() {
        let shifted = |axis| Node::slot(axis) - i64::from(only.is_none_or(|only| only == axis));
        let frame: Vec<Node> = (0..data.arity).map(shifted).collect();
        let allowance = &budget.share((data.arity + 1 - tried) as u64);
        if let Some(framed) = reframed(data, &frame, budget)?
            && let Some(Some(inner)) =
                formula(fitter, &framed, vocabulary, MEDIUM, allowance).or_limit()?
        {
            return completed(fitter, data, inner.with(&frame), budget);
        }
    }
    Ok(None)
}

/// A law of one variable, at a term that decides the value.
pub(in crate::synth) fn through_feature(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    let mut best: Option<Node> = None;
    let mut tried = Vec::new();
    for feature in features(fitter, data, budget)? {
        let is_beaten = best
            .as_ref()
            .is_some_and(|best| best.size() <= feature.size() + 2);
        if is_beaten || tried.len() == MOST_FEATURES {
            break;
        }
        let mut attempt = || {
            let Some(outer) = reframed(data, std::slice::from_ref(&feature), budget)? else {
                return Ok(None);
            };
            if 2 * outer.len() > data.len() || tried.contains(&outer.values) {
                return Ok(None);
            }
            tried.push(outer.values.clone());
            match fitter.part(&outer, &budget.share(2).allowing(effort::FORMULA))? {
                Some(law) => data.patched(law.of(feature.clone(), "outer"), budget),
                None => Ok(None),
            }
        };
        best = clearest(best.into_iter().chain(attempt().or_limit()?.flatten()));
    }
    Ok(best)
}

/// The terms that may decide the value, cheapest first.
fn features(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Vec<Node>> {
    let sample = data.subset(sample(data, SAMPLE, &[]));
    let mut bank = Bank::new(sample, fitter, Vocabulary::Full, Domain::Total, budget)?;
    bank.grow_to(4 + fitter.depth.min(1), 120_000, budget)?;
    let mut features = Vec::new();
    for (cost, index) in bank.terms() {
        budget.spend(4)?;
        let row = bank.row(index);
        if (cost > 1 || data.arity > 1)
            && features.len() < MOST_TERMS
            && decides(row.iter(), &bank.sample.values)
        {
            features.push((cost, bank.expr(index)));
        }
    }
    for axis in 0..data.arity {
        for (cost, shift) in [(3, 0), (4, 1), (4, -1)] {
            let coarse = numbers::coarse(&(Node::slot(axis) + shift), fitter.constants);
            features.extend(coarse.into_iter().map(|feature| (cost, feature)));
        }
    }
    features.sort_by_key(|&(cost, _)| cost);
    Ok(features.into_iter().map(|(_, feature)| feature).collect())
}
