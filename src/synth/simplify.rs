//! Shortens a law, and writes it as a person would. A change is kept only if every example still agrees.
//!
//! So a test goes if the domain or an earlier case makes it needless, though nothing here reasons about either.

use super::Data;
use crate::base::{Budget, OrLimit, Result};
use crate::ir::{Binary, Node, Op, Unary};

/// A longer law is mostly a table, and trying every change to it would take long.
const LONGEST: usize = 160;

/// `law` must fit the examples. If the allowance ends, the changes so far are kept.
pub(super) fn simplified(mut law: Node, data: &Data, budget: &Budget) -> Result<Node> {
    if law.size() <= LONGEST {
        shorten(&mut law, data, budget).or_limit()?;
    }
    Ok(law)
}

fn shorten(law: &mut Node, data: &Data, budget: &Budget) -> Result<()> {
    tidy(law, data, budget)?;
    let mut place = 0;
    'places: while let Some(part) = nth(law, place) {
        for change in alternatives(part) {
            let changed = replaced(law, place, &change);
            if data.fits(&changed, budget)? {
                *law = changed;
                continue 'places;
            }
        }
        place += 1;
    }
    tidy(law, data, budget)
}

fn tidy(law: &mut Node, data: &Data, budget: &Budget) -> Result<()> {
    let tidy = tidied(law);
    if tidy != *law && data.fits(&tidy, budget)? {
        *law = tidy;
    }
    Ok(())
}

/// The node at this place in the order of [`Node::walk`].
fn nth(law: &Node, place: usize) -> Option<&Node> {
    let mut nodes = Vec::new();
    law.walk(&mut |node| nodes.push(node));
    nodes.get(place).copied()
}

/// The tree with `new` at the place `place` in that order.
fn replaced(node: &Node, place: usize, new: &Node) -> Node {
    let Some(mut within) = place.checked_sub(1) else {
        return new.clone();
    };
    let mut changed = node.clone();
    for arg in &mut changed.args {
        let nodes = arg.count(|_| true);
        if within < nodes {
            *arg = replaced(arg, within, new);
            break;
        }
        within -= nodes;
    }
    changed
}

/// What might stand for a node. No change undoes another, so a run of them ends.
fn alternatives(node: &Node) -> Vec<Node> {
    use Binary::*;
    match (&node.op, &node.args[..]) {
        (Op::If, [condition, yes, no]) => {
            let mut all = vec![no.clone(), yes.clone()];
            let is_case = |branch: &Node| branch.op == Op::If || branch.recurs();
            let is_inequality =
                matches!(condition.op, Op::Binary(Less | AtMost | Greater | AtLeast));
            if is_inequality && !node.is_boolean() && !is_case(yes) && !is_case(no) {
                all.extend([Min, Max].map(|op| yes.clone().join(op, no.clone())));
            }
            all
        }
        (Op::Binary(op @ (Equal | NotEqual)), [quotient, zero])
            if *zero == 0.into()
                && let Some((Divide, dividend, divisor)) = quotient.sides() =>
        {
            let op = if *op == Equal { Less } else { AtLeast };
            vec![dividend.clone().join(op, divisor.clone())]
        }
        (Op::Binary(AtMost), [left, right]) if right.as_int().is_some() => {
            vec![left.clone().equals(right.clone())]
        }
        // A sum or the least of natural numbers is 0 if all are, or if one is.
        (Op::Binary(test @ (Equal | NotEqual)), [joined, zero])
            if *zero == 0.into()
                && let Some((op @ (Add | Min), left, right)) = joined.sides()
                && !(left.args.is_empty() && right.args.is_empty() || left.op == joined.op) =>
        {
            let connective = if (op == Add) == (*test == Equal) {
                And
            } else {
                Or
            };
            let [left, right] = [left, right].map(|side| side.clone().join(*test, 0));
            vec![left.join(connective, right)]
        }
        (Op::Binary(And | Or | Add | Xor | Min | Max), sides) => sides.to_vec(),
        (Op::Binary(Subtract | Remainder), [left, _]) | (Op::Unary(Unary::Abs), [left]) => {
            let mut all = vec![left.clone()];
            // `n % (2 * k) % k`
            if let (Some((Remainder, inner, _)), Some(modulus)) = (left.sides(), node.args.get(1)) {
                all.push(inner.clone() % modulus.clone());
            }
            all
        }
        _ => Vec::new(),
    }
}

/// The same law in the usual spelling.
fn tidied(node: &Node) -> Node {
    let node = node.with_args(node.args.iter().map(tidied));
    match (&node.op, &node.args[..]) {
        (Op::If, [condition, yes, no]) if no.op == Op::If && no.args[1] == *yes => {
            let either = condition
                .clone()
                .then(Node::truth(true), no.args[0].clone());
            either.then(yes.clone(), no.args[2].clone())
        }
        (Op::Binary(Binary::Divide), [quotient, second])
            if let Some((Binary::Divide, dividend, first)) = quotient.sides()
                && let (Some(first), Some(second)) = (first.as_int(), second.as_int()) =>
        {
            dividend.clone() / Node::constant(first * second)
        }
        (Op::Binary(op @ (Binary::Xor | Binary::Min | Binary::Max)), _) => in_order(*op, &[&node]),
        (Op::Binary(op), [left, right])
            if op.is_order() && !left.is_boolean() && !right.is_boolean() =>
        {
            compared(left, *op, right)
        }
        _ => node,
    }
}

/// The operands of a chain of one operator, joined in the order of their first variables. Numbers come last.
fn in_order(op: Binary, chains: &[&Node]) -> Node {
    let mut operands = Vec::new();
    let mut pending: Vec<&Node> = chains.iter().rev().copied().collect();
    while let Some(next) = pending.pop() {
        if next.op == Op::Binary(op) {
            pending.extend(next.args.iter().rev());
        } else {
            operands.push(next.clone());
        }
    }
    operands.sort_by_key(first_variable);
    let joined = operands.into_iter().reduce(|all, next| all.join(op, next));
    joined.expect("a chain has operands")
}

fn first_variable(node: &Node) -> usize {
    (0..node.frame_size())
        .find(|&slot| node.mentions(slot))
        .unwrap_or(usize::MAX)
}

/// A comparison in which nothing is subtracted.
fn compared(left: &Node, op: Binary, right: &Node) -> Node {
    use Binary::*;
    let mut terms = Vec::new();
    let constant = summands(left, 1, &mut terms) + summands(right, -1, &mut terms);
    terms.sort_by_key(|(_, term)| first_variable(term));
    let Some(&(first_factor, _)) = terms.first() else {
        return left.clone().join(op, right.clone());
    };
    let is_equation = matches!(op, Equal | NotEqual);
    let is_one_sided = terms
        .iter()
        .all(|(factor, _)| factor.signum() == first_factor.signum());
    let sign = if is_equation || is_one_sided {
        first_factor.signum()
    } else {
        1
    };
    let mirrors = [
        (Less, Greater),
        (AtMost, AtLeast),
        (Greater, Less),
        (AtLeast, AtMost),
    ];
    let mirrored = mirrors.into_iter().find(|&(own, _)| own == op && sign < 0);
    let op = mirrored.map_or(op, |(_, mirrored)| mirrored);
    let side = |sign: i64, constant: i64| {
        let own = |(factor, term): &(i64, Node)| ((sign * factor).max(0), term.clone());
        Node::linear(terms.iter().map(own), constant)
    };
    let moved = if is_one_sided {
        0
    } else {
        (sign * constant).max(0)
    };
    let left = side(sign, moved);
    let right = side(-sign, moved - sign * constant);
    let is_xor = |side: &Node| side.op == Op::Binary(Xor);
    match (
        left.sides(),
        op,
        right.as_int().and_then(|number| number.to_i64()),
    ) {
        (_, Equal | NotEqual, None) if is_xor(&left) || is_xor(&right) => {
            in_order(Xor, &[&left, &right]).join(op, 0)
        }
        (Some((Remainder, _, two)), NotEqual, Some(residue @ (0 | 1))) if *two == 2.into() => {
            left.equals(1 - residue)
        }
        (_, AtLeast, Some(1)) => left.join(Greater, 0),
        _ => left.join(op, right),
    }
}

/// Appends the multiples of terms that `factor * node` adds up, and gives the number that it adds.
fn summands(node: &Node, factor: i64, terms: &mut Vec<(i64, Node)>) -> i64 {
    /// A larger number stays a term, so that no sum here overflows.
    const LARGEST: i64 = 1 << 20;
    let small = |node: &Node| {
        node.as_int()?
            .to_i64()
            .filter(|number| number.abs() <= LARGEST)
    };
    match node.sides() {
        _ if let Some(number) = small(node) => factor * number,
        Some((Binary::Add, left, right)) => {
            summands(left, factor, terms) + summands(right, factor, terms)
        }
        Some((Binary::Subtract, left, right)) => {
            summands(left, factor, terms) + summands(right, -factor, terms)
        }
        Some((Binary::Multiply, left, right)) if let Some(multiple) = small(left) => {
            terms.push((factor * multiple, right.clone()));
            0
        }
        _ => {
            terms.push((factor, node.clone()));
            0
        }
    }
}
