//! A guard that fixes a loop's residue or bounds its variable narrows the loop. The guard stays.

use super::nodes::{filter, named};
use crate::ir::{Binary, Node, Op, Unary, conjuncts};

/// The conditions that follow a loop before any other clause does. The first is tested at every pass.
pub(super) fn guards(later: &[Node]) -> Vec<Node> {
    let filters = later
        .iter()
        .take_while(|clause| matches!(clause.op, Op::Filter(_)));
    filters
        .flat_map(|filter| conjuncts(&filter.args[0]))
        .collect()
}

/// Whether the node can be worked out before the loop: each part that could fault is in the first guard too.
pub(super) fn is_safe(node: &Node, first_guard: &Node) -> bool {
    let may_fault = |part: &Node| match part.op {
        Op::Binary(Binary::Divide | Binary::Remainder) => part.args[1]
            .as_int()
            .is_none_or(|divisor| divisor.is_zero()),
        Op::Const(_)
        | Op::Slot(_)
        | Op::Binary(Binary::Add | Binary::Subtract | Binary::Multiply) => false,
        _ => true,
    };
    node.count(|part| may_fault(part) && first_guard.count(|other| other == part) == 0) == 0
}

/// The value of the variable at which `node` equals `target`, if `node` only adds to it or subtracts.
fn solved(node: &Node, variable: usize, target: Node) -> Option<Node> {
    if node.is_slot(variable) {
        return Some(target);
    }
    let (op @ (Binary::Add | Binary::Subtract), left, right) = node.sides()? else {
        return None;
    };
    match (op, left.mentions(variable), right.mentions(variable)) {
        (Binary::Add, true, false) => solved(left, variable, target - right.clone()),
        (Binary::Add, false, true) => solved(right, variable, target - left.clone()),
        (_, true, false) => solved(left, variable, target + right.clone()),
        (_, false, true) => solved(right, variable, left.clone() - target),
        _ => None,
    }
}

/// The residue and the modulus that a guard fixes. A constant modulus saves too little.
fn congruence(guard: &Node, variable: usize) -> Option<[Node; 2]> {
    let (Binary::Equal, left, right) = guard.sides()? else {
        return None;
    };
    let (remainder, target) = if left.mentions(variable) {
        (left, right)
    } else {
        (right, left)
    };
    let (Binary::Remainder, mut number, modulus) = remainder.sides()? else {
        return None;
    };
    if number.op == Op::Unary(Unary::Abs) && *target == 0.into() {
        number = &number.args[0];
    }
    if modulus.as_int().is_some() || modulus.mentions(variable) || target.mentions(variable) {
        return None;
    }
    Some([solved(number, variable, target.clone())?, modulus.clone()])
}

/// The least and the greatest value that a guard leaves the variable, where it limits those.
fn limits(guard: &Node, variable: usize) -> Option<[Option<Node>; 2]> {
    let (op, left, right) = guard.sides()?;
    let (is_left, limit) = match (left.is_slot(variable), right.is_slot(variable)) {
        (true, _) if !right.mentions(variable) => (true, right.clone()),
        (_, true) if !left.mentions(variable) => (false, left.clone()),
        _ => return None,
    };
    let gap = i64::from(matches!(op, Binary::Less | Binary::Greater));
    match op {
        Binary::Equal => Some([Some(limit.clone()), Some(limit)]),
        Binary::Less | Binary::AtMost | Binary::Greater | Binary::AtLeast => {
            let is_upper = matches!(op, Binary::Less | Binary::AtMost) == is_left;
            Some(if is_upper {
                [None, Some(limit - gap)]
            } else {
                [Some(limit + gap), None]
            })
        }
        _ => None,
    }
}

/// The clauses that stand in for a loop over a range. `slots` is the size of the frame, which may grow.
pub(super) fn narrowed(clause: &Node, later: &[Node], slots: &mut usize) -> Option<Vec<Node>> {
    let (variable, range) = clause.simple_loop()?;
    let ends = range.ends()?;
    let [mut first, mut last] = ends.clone();
    let guards = guards(later);
    let is_safe = |node: &Node| is_safe(node, &guards[0]);
    for [least, most] in guards.iter().filter_map(|guard| limits(guard, variable)) {
        first = least
            .into_iter()
            .filter(is_safe)
            .fold(first, |first, least| first.join(Binary::Max, least));
        last = most
            .into_iter()
            .filter(is_safe)
            .fold(last, |last, most| last.join(Binary::Min, most));
    }
    let mut congruences = guards
        .iter()
        .filter_map(|guard| congruence(guard, variable));
    // Within the narrowed range, the first guard that is not one of its limits is tested at every pass.
    let is_limit = |guard: &&Node| {
        limits(guard, variable).is_some_and(|ends| ends.iter().flatten().all(is_safe))
    };
    let first_left = guards.iter().find(|guard| !is_limit(guard));
    let can_be_hoisted =
        |part: &Node| is_safe(part) || first_left.is_some_and(|guard| self::is_safe(part, guard));
    let Some([residue, modulus]) = congruences.find(|parts| parts.iter().all(can_be_hoisted))
    else {
        let is_narrower = [&first, &last] != [&ends[0], &ends[1]];
        return is_narrower.then(|| {
            vec![clause.with_args(std::iter::once(Node::binary(Binary::Through, first, last)))]
        });
    };
    let [step, start, count] = [0, 1, 2].map(|offset| *slots + offset);
    *slots += 3;
    let Op::For(pattern) = &clause.op else {
        return None;
    };
    let counts = Node::binary(
        Binary::Through,
        0.into(),
        (last.clone() - Node::slot(start)) / Node::slot(step),
    );
    Some(vec![
        filter(first.clone().join(Binary::AtMost, last)),
        named("step", step, modulus.under(Unary::Abs).join(Binary::Max, 1)),
        named(
            "start",
            start,
            first.clone() + (residue - first) % Node::slot(step),
        ),
        counts.looped("steps", count),
        Node::built(
            Op::Let(pattern.clone()),
            vec![Node::slot(start) + Node::slot(count) * Node::slot(step)],
        ),
    ])
}
