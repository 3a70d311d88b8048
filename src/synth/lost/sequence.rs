//! Rare lost positions that follow a linear recurrence, as in Fibonacci Nim with any multiplier.

use crate::base::{Budget, Result};
use crate::ir::{Function, Node, Origin};
use crate::synth::Data;

const MAX_ORDER: usize = 12;
/// A recurrence must give at least this many of the lost positions.
const LEAST_PREDICTED: usize = 6;

/// A law for the winner in which each lost heap is a multiple of the last, plus an earlier one and a constant.
pub(in crate::synth) fn by_recurrence(data: &Data, budget: &Budget) -> Result<Option<Node>> {
    let lost: Vec<i64> = data
        .rows()
        .filter(|row| row.1 == 0)
        .map(|row| row.0[0])
        .collect();
    if data.arity != 1 || !data.winner || lost.len() > 128 {
        return Ok(None);
    }
    for order in (2..=MAX_ORDER).take_while(|order| order + LEAST_PREDICTED < lost.len()) {
        for factor in 1..=2 {
            let constant = |window: &[i64]| window[order] - factor * window[order - 1] - window[0];
            let last = constant(&lost[lost.len() - order - 1..]);
            let start = lost
                .windows(order + 1)
                .rposition(|window| constant(window) != last)
                .map_or(0, |at| at + 1);
            if lost.len() - start - order <= LEAST_PREDICTED || last.abs() > 3 {
                continue;
            }
            let n = || Node::slot(0);
            let newest = Node::linear([(factor, Node::slot(order)), (1, Node::slot(1))], last);
            let onward = Node::recur(
                [n()]
                    .into_iter()
                    .chain((2..=order).map(Node::slot))
                    .chain([newest])
                    .collect(),
            );
            let reached = Node::slot(1).below(n()).then(onward, Node::slot(1));
            let params = ["n".into()]
                .into_iter()
                .chain(('a'..).take(order).map(String::from))
                .collect();
            let origin = Origin::Library {
                growth: (factor + 1).pow(order as u32 + 1),
            };
            let function = Function {
                origin,
                ..Function::built("next_lost", params, reached)
            };
            let args = [n()]
                .into_iter()
                .chain(lost[start..start + order].iter().map(|&heap| heap.into()))
                .collect();
            let regular = !Node::apply(function, args).equals(n());
            if let Some(law) = data.patched(
                n().among(&lost[..start]).then(Node::truth(false), regular),
                budget,
            )? {
                return Ok(Some(law));
            }
        }
    }
    Ok(None)
}
