//! Compares rules, such as those of Euclid's game, whose every move takes a multiple of an argument.
//!
//! In `for k in 1..=a / y`, the product `k * y` runs over the multiples of `y` from `y` to `a`. Automata can read the
//! move in which it runs over all those numbers. Two games whose moves agree for every such amount agree for multiples.

use crate::analysis::canonical;
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Binary, GameId, Guard, Node, Op, Program, Slice};
use crate::prove::automata::{Numeration, Set, Space};
use crate::prove::reading::Reader;

/// A move over all amounts, with the slots of the amount and of the argument that it should be a multiple of.
struct Widened {
    each: Node,
    amount: usize,
    unit: usize,
}

fn widened(each: &Node, arity: usize) -> Option<Widened> {
    let place = each
        .args
        .iter()
        .position(|clause| matches!(clause.op, Op::For(_)))?;
    let (amount, range) = each.args[place].simple_loop()?;
    let (Binary::Through, first, last) = range.sides()? else {
        return None;
    };
    let (
        Binary::Divide,
        most,
        divisor @ &Node {
            op: Op::Slot(unit), ..
        },
    ) = last.sides()?
    else {
        return None;
    };
    if *first.as_int()? != 1 || unit >= arity {
        return None;
    }
    // It faults, as the division does, where the unit is 0.
    let quotient = Node::binary(
        Binary::Divide,
        1.into(),
        Node::binary(Binary::Min, divisor.clone(), 1.into()),
    );
    let mut args = each.args[..place].to_vec();
    args.push(Node::built(
        Op::Filter(Guard::Plain),
        vec![quotient.equals(1)],
    ));
    args.push(Node::built(
        each.args[place].op.clone(),
        vec![Node::binary(Binary::Through, divisor.clone(), most.clone())],
    ));
    for later in &each.args[place + 1..] {
        args.push(without_products(later, amount, unit)?);
    }
    Some(Widened {
        each: Node::built(Op::Each, args),
        amount,
        unit,
    })
}

/// The node with the amount for each product, unless the loop's variable stands anywhere else.
fn without_products(node: &Node, amount: usize, unit: usize) -> Option<Node> {
    let is_product = |one: &Node, other: &Node| one.is_slot(amount) && other.is_slot(unit);
    match node.sides() {
        Some((Binary::Multiply, left, right))
            if is_product(left, right) || is_product(right, left) =>
        {
            Some(Node::slot(amount))
        }
        _ if node.is_slot(amount) || matches!(node.op, Op::For(_) | Op::Let(_)) => None,
        _ => {
            let args = node
                .args
                .iter()
                .map(|arg| without_products(arg, amount, unit))
                .collect::<Option<_>>()?;
            Some(Node {
                op: node.op.clone(),
                args,
                ..*node
            })
        }
    }
}

fn widened_moves(program: &Program, game: GameId) -> Option<Vec<Widened>> {
    let arity = program.game(game).params.len();
    let moves = &canonical::rules(program, game)?.as_written;
    if moves.is_empty() {
        None
    } else {
        moves.iter().map(|each| widened(each, arity)).collect()
    }
}

/// Whether every move of the game takes a multiple of an argument.
pub(super) fn takes_multiples(program: &Program, game: GameId) -> bool {
    widened_moves(program, game).is_some()
}

/// The domain, and for each unit the options by amount. Every game of one arity gets the same variables.
fn relations(program: &Program, game: GameId, budget: &Budget) -> Result<Option<Vec<Set>>> {
    let arity = program.game(game).params.len();
    let Some(moves) = widened_moves(program, game) else {
        return Ok(None);
    };
    let reader = Reader::new(
        program,
        vec![Slice::whole(program, game)],
        Numeration::BINARY,
        budget,
    );
    let space = &reader.space;
    let vars = space.fresh_vars(2 * arity + 1);
    let table = reader.table_of(
        0,
        &moves
            .iter()
            .map(|widened| widened.each.clone())
            .collect::<Vec<_>>(),
    )?;
    let mut relations = vec![Set::constant(false); arity];
    for choice in &table.choices {
        let Widened { amount, unit, .. } = moves[choice.index];
        let amount = choice.slots[amount]
            .as_ref()
            .map(|amount| reader.plain(amount))
            .transpose()?
            .flatten();
        let ([part], Some(amount)) = (&choice.parts[..], amount) else {
            return Ok(None);
        };
        if !reader.is_single(choice, part)? {
            return Ok(None);
        }
        let placed = reader.placed(&[&part.args[..], &[amount]].concat(), &vars[arity..])?;
        relations[unit] = space.or(
            &relations[unit],
            &space.exists_both(&choice.loops, &choice.legal, &placed)?,
        )?;
    }
    relations.push(table.domain.clone());
    relations
        .iter()
        .map(|set| space.renamed(set, &table.vars, &vars[..arity]))
        .collect::<Result<_>>()
        .map(Some)
}

/// Whether two games of this kind have the same domain and options. `false` says nothing.
pub(super) fn are_same(
    one: (&Program, GameId),
    other: (&Program, GameId),
    budget: &Budget,
) -> Result<bool> {
    let budget = &budget.apart(effort::READING);
    let compare = || {
        let Some(left) = relations(one.0, one.1, budget)? else {
            return Ok(false);
        };
        let Some(right) = relations(other.0, other.1, budget)? else {
            return Ok(false);
        };
        are_same_sets(&Space::new(Numeration::BINARY, budget), &left, &right)
    };
    Ok(compare().or_limit()? == Some(true))
}

pub(super) fn are_same_sets(space: &Space, left: &[Set], right: &[Set]) -> Result<bool> {
    let mut pairs = left.iter().zip(right);
    pairs.try_fold(left.len() == right.len(), |so_far, (left, right)| {
        Ok(so_far && space.same(left, right)?)
    })
}
