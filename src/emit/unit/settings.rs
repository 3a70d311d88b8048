//! Finds the parameters that are the same in every call until more input is read, such as a list of allowed moves.

use super::Unit;
use crate::ir::{DefId, Node, Op, Problem, Statement};

/// What is known of one parameter, over all the calls that have been seen.
#[derive(Clone, PartialEq)]
enum Argument {
    Unseen,
    /// Always this expression of the problem's variables.
    Fixed(Node),
    Varying,
}

/// Removes the settings from each store's keys. With `shares_stores`, those that are read inside a case stay.
pub(super) fn find(unit: &mut Unit, problem: &Problem, shares_stores: bool) {
    let defs: Vec<DefId> = (0..unit.program.def_count() as u32).map(DefId).collect();
    let mut arguments: Vec<Vec<Argument>> = defs
        .iter()
        .map(|&def| vec![Argument::Unseen; unit.program.def(def).params.len()])
        .collect();
    let stated: Vec<usize> = problem
        .statements
        .iter()
        .flat_map(Statement::slots)
        .collect();
    // Arguments are propagated through the calls until nothing changes.
    loop {
        let before = arguments.clone();
        for root in problem.statements.iter().flat_map(Statement::nodes) {
            note_calls(root, None, &mut arguments, &|arg| fixed_by(arg, &stated));
        }
        for &def in &defs {
            let params = &before[def.0 as usize];
            let passed = |arg: &Node| match arg.op {
                Op::Slot(slot) if slot < params.len() => params[slot].clone(),
                _ => fixed_by(arg, &[]),
            };
            note_calls(
                &unit.program.def(def).body,
                Some(def),
                &mut arguments,
                &passed,
            );
        }
        if arguments == before {
            break;
        }
    }
    let first_case = problem.statements.iter().position(Statement::is_cases);
    for store in &mut unit.stores {
        let mut cleared_after = None;
        store.keys.retain(|&key| {
            let Argument::Fixed(node) = &arguments[store.def.0 as usize][key] else {
                return true;
            };
            let sets_it = |statement: &Statement| {
                statement
                    .slots()
                    .into_iter()
                    .any(|slot| node.mentions(slot))
            };
            let set_by = problem.statements.iter().rposition(sets_it);
            let set_in_case =
                set_by.filter(|&place| first_case.is_some_and(|first| place >= first));
            if shares_stores && set_in_case.is_some() {
                return true;
            }
            cleared_after = cleared_after.max(set_in_case);
            false
        });
        store.cleared_after = cleared_after;
    }
}

/// The argument is fixed if all the variables that it takes from outside are among `slots`.
fn fixed_by(arg: &Node, slots: &[usize]) -> Argument {
    let mut known = slots.to_vec();
    let mut is_fixed = true;
    arg.walk(&mut |node| match &node.op {
        Op::For(pattern) | Op::Let(pattern) => pattern.walk(&mut |_, slot| known.push(slot)),
        Op::Slot(slot) => is_fixed &= known.contains(slot),
        Op::Recur => is_fixed = false,
        _ => {}
    });
    if is_fixed {
        Argument::Fixed(arg.clone())
    } else {
        Argument::Varying
    }
}

/// Merges the arguments of each call under `root` into what is known of its callee.
fn note_calls(
    root: &Node,
    caller: Option<DefId>,
    arguments: &mut [Vec<Argument>],
    passed: &dyn Fn(&Node) -> Argument,
) {
    root.walk(&mut |node| {
        let callee = match (&node.op, caller) {
            (&Op::Def(def), _) | (Op::Recur, Some(def)) => def,
            _ => return,
        };
        for (known, arg) in arguments[callee.0 as usize].iter_mut().zip(&node.args) {
            *known = match (known.clone(), passed(arg)) {
                (Argument::Unseen, other) | (other, Argument::Unseen) => other,
                (known, new) if known == new => known,
                _ => Argument::Varying,
            };
        }
    });
}
