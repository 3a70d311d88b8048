//! A game on a list, in which each move looks at one entry and puts some others in its place, becomes a game on one heap.

use std::sync::Arc;

use super::nodes::{all, below, entry, function, with_variable};
use super::unroll::stays_natural;
use crate::analysis::same_number;
use crate::base::{Budget, Result};
use crate::ir::{Binary, Game, GameId, ListFunction, Node, Op, Program, Rules, Written, conjuncts};

/// The slots of a list and of the index that a move picks.
#[derive(Clone, Copy)]
struct Pick {
    list: usize,
    index: usize,
}

fn argument_of(node: &Node, wanted: ListFunction) -> Option<&Node> {
    (node.op == Op::Function(wanted)).then(|| &node.args[0])
}

/// The first and the last index of a range over a whole list.
fn all_indices(list: usize) -> [Node; 2] {
    below(Node::slot(list).through(ListFunction::Len))
        .ends()
        .expect("it is a range")
}

fn has_ends(range: &Node, wanted: [&Node; 2]) -> bool {
    range.ends().is_some_and(|ends| {
        ends.iter()
            .zip(wanted)
            .all(|(end, wanted)| same_number(end, wanted))
    })
}

impl Pick {
    /// The node as one about a single heap in the list's slot, if it looks at nothing of the list but the picked entry.
    fn of_heap(self, node: &Node) -> Option<Node> {
        let picked = entry(Node::slot(self.list), Node::slot(self.index));
        let without = node.replacing(&picked, &0.into());
        (!without.mentions(self.list) && !without.mentions(self.index))
            .then(|| node.replacing(&picked, &Node::slot(self.list)))
    }

    /// Adds the new entries of a list, and counts how often it holds the entries before the picked one, and those after.
    fn take_apart(self, list: &Node, new: &mut Vec<Node>, sides: &mut [usize; 2]) -> Option<()> {
        let index = Node::slot(self.index);
        let [first, last] = all_indices(self.list);
        match (&list.op, &list.args[..]) {
            (Op::Binary(Binary::Add), parts) => parts
                .iter()
                .try_for_each(|part| self.take_apart(part, new, sides))?,
            (Op::List, entries) => new.extend(entries.iter().cloned()),
            (Op::Const(entries), _) => new.extend(entries.iter().ok()?.map(Node::constant)),
            (
                Op::Function(ListFunction::Replace | ListFunction::Without),
                [whole, place, rest @ ..],
            ) if whole.is_slot(self.list) && *place == index => {
                *sides = sides.map(|count| count + 1);
                new.extend(rest.iter().cloned());
            }
            (Op::Binary(Binary::Index), [whole, range]) if whole.is_slot(self.list) => {
                let both = [[&first, &(index.clone() - 1)], [&(index + 1), &last]];
                sides[both.into_iter().position(|ends| has_ends(range, ends))?] += 1;
            }
            _ => return None,
        }
        Some(())
    }
}

/// A move as one of a single heap, and whether it sorts the list.
fn heap_move(each: &Node, game: GameId, list: usize) -> Option<(Node, bool)> {
    let (clauses, option) = each.clauses();
    let (index, range) = clauses.first()?.simple_loop()?;
    let is_carried = |(slot, arg): (usize, &Node)| slot == list || arg.is_slot(slot);
    if !has_ends(range, all_indices(list).each_ref())
        || option.called_game() != Some(game)
        || !option.args.iter().enumerate().all(is_carried)
    {
        return None;
    }
    let pick = Pick { list, index };
    let unsorted = argument_of(&option.args[list], ListFunction::Sorted);
    let mut new = Vec::new();
    let mut sides = [0, 0];
    pick.take_apart(unsorted.unwrap_or(&option.args[list]), &mut new, &mut sides)?;
    if sides != [1, 1] {
        return None;
    }
    let mut calls = Vec::new();
    for heap in &new {
        let mut call = option.clone();
        call.args[list] = pick.of_heap(heap)?;
        calls.push(call);
    }
    let sum = calls
        .into_iter()
        .reduce(|sum, call| Node::binary(Binary::Add, sum, call));
    let clauses = clauses[1..]
        .iter()
        .map(|clause| pick.of_heap(clause))
        .collect::<Option<Vec<_>>>()?;
    let each = Node {
        span: each.span,
        ..Node::each(
            sum.unwrap_or_else(|| Node::built(Op::End, Vec::new())),
            clauses,
        )
    };
    Some((each, unsorted.is_some()))
}

/// What a comprehension over a list gives for one heap in the list's slot, with `neutral` where it gives nothing.
pub(crate) fn for_one_heap(items: &Node, list: usize, neutral: Node) -> Option<Node> {
    if items.is_slot(list) {
        return Some(items.clone());
    }
    let ([source, filters @ ..], body) = items.comprehension()? else {
        return None;
    };
    let mut value = body.clone();
    for filter in filters.iter().rev() {
        let Op::Filter(_) = filter.op else {
            return None;
        };
        value = filter.args[0].clone().then(value, neutral.clone());
    }
    match source.simple_loop()? {
        (heap, whole) if whole.is_slot(list) && !value.mentions(list) => {
            Some(with_variable(&value, heap, &Node::slot(list)))
        }
        (index, range) if has_ends(range, all_indices(list).each_ref()) => {
            Pick { list, index }.of_heap(&value)
        }
        _ => None,
    }
}

fn heap_rules(written: &Written, game: GameId, params: usize, list: usize) -> Option<Written> {
    let moves: Vec<_> = written
        .as_written
        .iter()
        .map(|each| heap_move(each, game, list))
        .collect::<Option<_>>()?;
    let is_in_order = [
        Node::slot(list),
        function(ListFunction::Sorted, vec![Node::slot(list)]),
    ];
    let mut conditions = Vec::new();
    for condition in written.domain.iter().flat_map(conjuncts) {
        match condition.op {
            Op::Fold(Binary::And) => {
                conditions.push(for_one_heap(&condition.args[0], list, Node::truth(true))?)
            }
            Op::Binary(Binary::Equal)
                if is_in_order.iter().all(|side| condition.args.contains(side))
                    && moves.iter().all(|&(_, sorts)| sorts) => {}
            _ if condition.mentions(list) => return None,
            _ => conditions.push(condition.clone()),
        }
    }
    let domain = (!conditions.is_empty()).then(|| all(conditions));
    let moves = moves.into_iter().map(|(each, _)| each).collect();
    Some(Written::new(
        params,
        domain.clone(),
        moves,
        written.source.clone(),
        |_| domain.as_ref(),
    ))
}

/// The program in which `game` takes one heap in the place of its list, if a list is the sum of such heaps.
pub(crate) fn as_one_heap(
    program: &Program,
    game: GameId,
    list: usize,
    budget: &Budget,
) -> Result<Option<Program>> {
    let old = program.game(game);
    let Some(rules) = old
        .written()
        .and_then(|written| heap_rules(written, game, old.params.len(), list))
    else {
        return Ok(None);
    };
    let mut params = old.params.clone();
    params[list] = program.variable_name(&["heap".into()], 0);
    while old.params.contains(&params[list]) {
        params[list].push('_');
    }
    let mut program = program.clone();
    program.put_game(
        game,
        Game {
            params,
            law: None,
            rules: Rules::Written(Arc::new(rules)),
            ..old.clone()
        },
    );
    Ok(stays_natural(&program, game, list..list + 1, budget)?.then_some(program))
}
