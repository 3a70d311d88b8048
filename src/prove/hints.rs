//! Guesses from the form of rules and laws. A wrong one can only leave a law undecided.

use super::automata::Numeration;
use super::reading::{Reader, by_roots, climb, root_ratio, square};
use crate::base::Int;
use crate::ir::{Binary, Function, ListFunction, Node, Op, Program, Slice, Unary};

/// Letters grow as a power of the number of digits, so larger numerations are of no use.
const LARGEST_BASE: i64 = 20;
const LARGEST_QUOTIENT: u32 = 6;
const MOST_NUMERATIONS: usize = 3;

/// Visits the nodes of the slices' rules and of `roots`, and those of the functions that they call. With each comes
/// whether it is a function's call of itself.
fn walk<'p>(
    program: &'p Program,
    slices: &[Slice],
    roots: &[&'p Node],
    visit: &mut dyn FnMut(&'p Node, bool),
) {
    let mut pending: Vec<(&Node, Option<&Function>)> =
        roots.iter().map(|&root| (root, None)).collect();
    for game in slices.iter().flat_map(|slice| {
        program
            .reachable(slice.game)
            .into_iter()
            .chain([slice.game])
    }) {
        let written = program.game(game).written().into_iter();
        pending.extend(
            written
                .flat_map(|rules| rules.as_written.iter().chain(&rules.domain))
                .map(|node| (node, None)),
        );
    }
    let mut seen: Vec<&Function> = Vec::new();
    while let Some((root, owner)) = pending.pop() {
        root.walk(&mut |node| {
            let callee = callee(program, node);
            visit(
                node,
                node.op == Op::Recur
                    || callee
                        .zip(owner)
                        .is_some_and(|(callee, owner)| std::ptr::eq(callee, owner)),
            );
            if let Some(function) = callee
                .filter(|&function| !seen.iter().any(|&earlier| std::ptr::eq(earlier, function)))
            {
                seen.push(function);
                pending.push((&function.body, callee));
            }
        });
    }
}

fn callee<'p>(program: &'p Program, node: &'p Node) -> Option<&'p Function> {
    match &node.op {
        Op::Def(id) => Some(program.def(*id)),
        Op::Apply(function) => Some(function),
        _ => None,
    }
}

/// The least base of which the number is a power.
fn base_of(number: &Node) -> Option<Numeration> {
    let number = number.as_int()?.to_i64().filter(|&number| number > 1)?;
    let base = (2..=LARGEST_BASE).find(|base| base.pow(number.ilog(*base)) == number)?;
    Some(Numeration::Base(base as u32))
}

/// The digits in which the node is regular, if it is a multiple of a quadratic irrational.
fn for_root(node: &Node) -> Option<Numeration> {
    let (radicand, _) = square(
        node.args
            .first()
            .filter(|_| node.op == Op::Unary(Unary::Isqrt))?,
    )?;
    (1..=LARGEST_QUOTIENT)
        .find(|&quotient| root_ratio(radicand, quotient).is_some())
        .map(Numeration::Ostrowski)
}

/// The numerations to try, the most hopeful first.
pub(super) fn numerations(program: &Program, slices: &[Slice], roots: &[&Node]) -> Vec<Numeration> {
    let mut needed = Vec::new();
    let mut likely = Vec::new();
    walk(
        program,
        slices,
        roots,
        &mut |node, recurs| match (&node.op, &node.args[..]) {
            (Op::Unary(Unary::Isqrt), _) => needed.extend(for_root(node)),
            (Op::Binary(Binary::Power), [base, exponent])
                if exponent.count(|part| matches!(part.op, Op::Slot(_))) > 0 =>
            {
                let base = base
                    .as_int()
                    .and_then(Int::to_i64)
                    .filter(|base| (2..=LARGEST_BASE).contains(base));
                needed.extend(base.map(|base| Numeration::Base(base as u32)));
            }
            (&Op::Binary(op), [left, right]) if let Some(roots) = by_roots(left, op, right) => {
                roots.walk(&mut |part| needed.extend(for_root(part)));
            }
            (Op::Function(ListFunction::Digits), [_, base]) => likely.extend(base_of(base)),
            _ if callee(program, node)
                .is_some_and(|function| climb(function, |call| call.args.len() == 3)) =>
            {
                needed.push(Numeration::ZECKENDORF);
            }
            (_, args) if recurs => {
                let mut note = |part: &Node| {
                    if let Some((Binary::Divide, _, divisor)) = part.sides() {
                        likely.extend(base_of(divisor));
                    }
                };
                args.iter().for_each(|arg| arg.walk(&mut note));
            }
            _ => {}
        },
    );
    let mut distinct = Vec::new();
    for numeration in needed.into_iter().chain(likely) {
        if !distinct.contains(&numeration) && distinct.len() + 1 < MOST_NUMERATIONS {
            distinct.push(numeration);
        }
    }
    distinct.extend((!distinct.contains(&Numeration::BINARY)).then_some(Numeration::BINARY));
    distinct
}

/// A number that no game which counts up to a stated goal is likely to pass.
pub(super) fn ceiling(reader: &Reader) -> Int {
    let slices = reader.slices.borrow();
    let fixed = slices
        .iter()
        .flat_map(|slice| &slice.args)
        .filter_map(|arg| arg.as_int());
    let mut sum = fixed.fold(Int::ONE, |sum, int| sum + int.abs());
    walk(reader.program, &slices, &[], &mut |node, _| {
        sum = &sum + node.as_int().map_or(Int::ZERO, Int::abs)
    });
    sum
}
