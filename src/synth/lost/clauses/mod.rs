//! Describes the lost positions of a game of several integers as clauses, such as `x == y and x >= 2 or x + y == 1`.
//!
//! A clause is a conjunction of tests, and a test compares a term with a number or takes its residue. The terms are
//! sums and differences of the variables, and their least, greatest and xor. The prover can read all of them.
//!
//! | File | Job |
//! |---|---|
//! | `terms` | The terms, with their values at every position of a table |
//! | `atoms`, `rows` | The tests, and the positions that pass each |
//! | `cover` | Clauses that take in all lost positions and no won one |
//! | `symmetry` | The orders of the variables that one clause can stand for |
//! | `wording` | Those clauses as a short formula |

mod atoms;
mod cover;
mod rows;
mod symmetry;
mod terms;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::BTreeSet;

use crate::base::jobs::in_order;
use crate::base::{Budget, Result, effort};
use crate::ir::{Binary, Function, Node, Op, Unary};
use crate::synth::Data;
use cover::Cover;
use symmetry::{Symmetry, symmetries};
pub(crate) use terms::MOST_VARIABLES;
use terms::Vocabulary;

/// Each with its effort. A poor vocabulary that needs long would only find a long description.
const VOCABULARIES: [(Vocabulary, u64); 5] = [
    (Vocabulary::Rows, effort::ROUTINE),
    (Vocabulary::Variables, effort::ROUTINE),
    (Vocabulary::RowsOfSums, effort::BRIEF),
    (Vocabulary::Sums, effort::FORMULA),
    (Vocabulary::Folds, effort::PASSING),
];
/// A table of this many rows shows the periods and preperiods of most games, and is searched in under a second.
pub(crate) const MOST_ROWS: usize = 1 << 13;
/// One row in this many is at the edge.
const EDGE_SHARE: usize = 8;
/// No other vocabulary is tried after a description this short.
const SHORT: usize = 8;
/// No costlier description is given, since it would only list the table.
const HIGHEST_COST: usize = 240;
/// A description with more symbols than this fills several lines, so any shorter one is better.
const LONGEST_PLAIN: usize = 120;
/// A description with more symbols than this may be shorter by a symmetry, or as that of the won positions.
const LONGEST_DIRECT: usize = 40;

/// A condition for the examples with the value 0.
struct Description {
    condition: Node,
    cost: usize,
}

/// A law of the winner that fits a table. The table's lessons must be its last rows.
pub(crate) fn law(data: &Data, budget: &Budget) -> Result<Option<Node>> {
    if !data.values.contains(&1) {
        return Ok(Some(Node::truth(false)));
    }
    let mut best = described(data, &[], budget)?;
    let is_long =
        |best: &Option<Description>| best.as_ref().is_none_or(|best| best.cost > LONGEST_DIRECT);
    if is_long(&best)
        && let symmetries @ [_, ..] = &symmetries(data, budget)?[..]
    {
        let symmetric = described(data, symmetries, budget)?;
        best = best.into_iter().chain(symmetric).min_by_key(|own| own.cost);
    }
    if is_long(&best) && data.is_complete && data.values.contains(&0) {
        let mut opposite = data.valued(data.values.iter().map(|wins| 1 - wins).collect(), true);
        opposite.is_complete = true;
        let won = described(&opposite, &[], budget)?;
        if let Some(won) = won.filter(|won| best.as_ref().is_none_or(|lost| won.cost < lost.cost)) {
            return Ok(Some(won.condition));
        }
    }
    Ok(best.map(|Description { condition, .. }| {
        // Several clauses read best as what they are: the lost positions.
        let has = |op: Binary| condition.count(|node| node.op == Op::Binary(op)) > 0;
        let calls = condition.count(|node| matches!(node.op, Op::Apply(_))) > 0;
        if has(Binary::Or) && (has(Binary::And) || calls) {
            condition.under(Unary::Not)
        } else {
            !condition
        }
    }))
}

fn described(data: &Data, symmetries: &[Symmetry], budget: &Budget) -> Result<Option<Description>> {
    let work = |&(vocabulary, steps): &(Vocabulary, u64), budget: &Budget| {
        in_vocabulary(data, vocabulary, symmetries, &budget.allowing(steps))
    };
    let all = in_order(&VOCABULARIES, u64::MAX, budget, work, |found| {
        found.cost <= SHORT
    })?;
    let mut best = None;
    let mut least_cost = HIGHEST_COST;
    // A richer vocabulary finds more, but its greedy choices can be worse. So it must save a third to be preferred.
    for description in all.into_iter().flatten() {
        let cost = description.cost;
        if cost < least_cost {
            least_cost = if cost > LONGEST_PLAIN {
                cost
            } else {
                cost * 2 / 3
            };
            best = Some(description);
        }
    }
    Ok(best)
}

fn in_vocabulary(
    data: &Data,
    vocabulary: Vocabulary,
    symmetries: &[Symmetry],
    budget: &Budget,
) -> Result<Option<Description>> {
    // The largest rows of a table that stops short of its game.
    let end = data.len() - data.lessons.len();
    let edge = if data.is_complete {
        0..0
    } else {
        end - end / EDGE_SHARE..end
    };
    let columns = terms::columns(data, vocabulary, budget)?;
    let Some(Cover { clauses, points }) = cover::cover(data, &edge, &columns, symmetries, budget)?
    else {
        return Ok(None);
    };
    let atoms: BTreeSet<_> = clauses.iter().flatten().collect();
    let obscurity: usize = atoms.iter().map(|atom| atom.obscurity(&columns)).sum();
    let mut condition = wording::condition(&columns, clauses);
    let mut cost = condition.size() + obscurity;
    if !symmetries.is_empty() {
        condition = in_every_order(condition, data, symmetries, budget)?;
        cost += condition.count(|node| matches!(node.op, Op::Apply(_) | Op::Slot(_))) / 2;
    }
    let listed = data.is_one_of(&points);
    Ok(Some(Description {
        cost: cost + listed.size() - 1,
        condition: listed.then(Node::truth(true), condition),
    }))
}

/// That the condition holds in one of the orders. Those that add nothing are left out.
fn in_every_order(
    condition: Node,
    data: &Data,
    symmetries: &[Symmetry],
    budget: &Budget,
) -> Result<Node> {
    let params = ('a'..).take(data.arity).map(String::from).collect();
    let function = std::sync::Arc::new(Function::built("is_lost", params, condition));
    let identity: Vec<usize> = (0..data.arity).collect();
    let mut holds = vec![0; data.len()];
    let mut any = Node::truth(false);
    for order in [&identity]
        .into_iter()
        .chain(symmetries.iter().map(|own| &own.order))
    {
        let call = Node::apply(
            function.clone(),
            order.iter().copied().map(Node::slot).collect(),
        );
        let mut is_new = false;
        for (known, passes) in holds.iter_mut().zip(data.column(&call, budget)?) {
            is_new |= passes > *known;
            *known = passes.max(*known);
        }
        if is_new {
            any = any.then(Node::truth(true), call);
        }
    }
    Ok(any)
}
