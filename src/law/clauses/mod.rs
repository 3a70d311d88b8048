//! Describes the lost positions of a game of several integers as clauses, such as `x == y and x >= 2 or x + y == 1`.
//!
//! A clause is a conjunction of tests, and a test compares a term with a number or takes its residue. The terms are
//! sums and differences of the variables, and their least, greatest and xor. The prover can read all of them.
//!
//! | File | Job |
//! |---|---|
//! | `terms` | The terms, with their values at every position of a table |
//! | `atoms` | The tests, and the positions that pass each |
//! | `cover` | Clauses that take in all lost positions and no won one |
//! | `wording` | Those clauses as a short formula |

mod atoms;
mod cover;
mod terms;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::BTreeSet;
use std::ops::Range;

use super::data::Data;
use crate::base::{Budget, Result};
use crate::ir::{Binary, Node, Op, Unary};
pub(super) use terms::MOST_VARIABLES;
use terms::Vocabulary;

const VOCABULARIES: [Vocabulary; 5] = [
    Vocabulary::Rows,
    Vocabulary::Variables,
    Vocabulary::RowsOfSums,
    Vocabulary::Sums,
    Vocabulary::Folds,
];
/// A table of this many rows shows the periods and preperiods of most games, and is searched in under a second.
pub(super) const MOST_ROWS: usize = 1 << 13;
/// One row in this many is at the edge.
const EDGE_SHARE: usize = 8;
/// No other vocabulary is tried after a description this short.
const SHORT: usize = 8;
/// No costlier description is given, since it would only list the table.
const HIGHEST_COST: usize = 240;
/// A description with more symbols than this fills several lines, so any shorter one is better.
const LONGEST_PLAIN: usize = 120;

/// A law of the winner that fits a table. The rows at its `edge` are the largest, if the game goes on beyond them.
pub(super) fn law(data: &Data, edge: &Range<usize>, budget: &Budget) -> Result<Option<Node>> {
    Ok(lost_positions(data, edge, budget)?.map(|lost| {
        // Several clauses read best as what they are: the lost positions.
        let has = |op: Binary| lost.count(|node| node.op == Op::Binary(op)) > 0;
        if has(Binary::And) && has(Binary::Or) {
            lost.under(Unary::Not)
        } else {
            !lost
        }
    }))
}

/// The last rows of a table that stops short of its game.
pub(super) fn edge(data: &Data) -> Range<usize> {
    data.len() - data.len() / EDGE_SHARE..data.len()
}

fn lost_positions(data: &Data, edge: &Range<usize>, budget: &Budget) -> Result<Option<Node>> {
    let mut best = None;
    let mut least_cost = HIGHEST_COST;
    // A richer vocabulary finds more, but its greedy choices can be worse. So it must save a third to be preferred.
    for vocabulary in VOCABULARIES {
        let columns = terms::columns(data, vocabulary, budget)?;
        let Some(clauses) = cover::clauses(data, edge, &columns, budget)? else {
            continue;
        };
        let atoms: BTreeSet<_> = clauses.iter().flatten().collect();
        let obscurity: usize = atoms.iter().map(|atom| atom.obscurity(&columns)).sum();
        let condition = wording::condition(&columns, clauses);
        let cost = condition.size() + obscurity;
        if cost < least_cost {
            least_cost = if cost > LONGEST_PLAIN {
                cost
            } else {
                cost * 2 / 3
            };
            best = Some(condition);
        }
        if cost <= SHORT {
            break;
        }
    }
    Ok(best)
}
