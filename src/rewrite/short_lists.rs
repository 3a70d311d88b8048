//! A problem that plays on a list of a few natural numbers plays a game on integers for each length.

use super::nodes::entry;
use super::unroll::{MOST_INTEGERS, add_unrolled};
use crate::base::{Budget, Result};
use crate::ir::{GameId, Item, ListFunction, Node, Op, Problem, Program, Statement};

/// The least and the greatest number of a range that is written with constants.
fn constant_ends(range: &Node) -> Option<[i64; 2]> {
    let [first, last] = range.ends()?.map(|end| end.as_int()?.to_i64());
    Some([first?, last?])
}

/// The least and the greatest length of the list of natural numbers that is read into a slot.
fn lengths(problem: &Problem, slot: usize) -> Option<[usize; 2]> {
    let items: Vec<&Item> = problem
        .statements
        .iter()
        .flat_map(Statement::items)
        .collect();
    let reading = |slot: usize| {
        items
            .iter()
            .find(|item| matches!(item.variables(), [only] if only.slot == slot))
    };
    let Item::Repeated {
        count,
        items: entries,
        ..
    } = reading(slot)?
    else {
        return None;
    };
    let [Item::Integer { range, .. }] = &entries[..] else {
        return None;
    };
    let [least_entry, _] = range.ends()?;
    let lengths = match count.op {
        Op::Slot(slot) if let Item::Integer { range, .. } = reading(slot)? => constant_ends(range)?,
        _ => [count.as_int()?.to_i64()?; 2],
    };
    (!least_entry.as_int()?.is_negative() && lengths[0] > 0)
        .then(|| lengths.map(|length| length as usize))
}

/// Rewrites each `play` of one game on a short list, and says whether there was one.
pub(super) fn unroll(
    program: &mut Program,
    problem: &mut Problem,
    budget: &Budget,
) -> Result<bool> {
    let mut has_changed = false;
    for place in 0..problem.statements.len() {
        if let Statement::Play(variable, position) = &problem.statements[place]
            && problem.law.is_none()
            && let Some((wider, position)) = by_length(program, problem, position, budget)?
        {
            *program = wider;
            problem.statements[place] = Statement::Play(variable.clone(), position);
            has_changed = true;
        }
    }
    Ok(has_changed)
}

fn by_length(
    program: &Program,
    problem: &Problem,
    position: &Node,
    budget: &Budget,
) -> Result<Option<(Program, Node)>> {
    let Some(game) = position
        .called_game()
        .filter(|&game| program.game(game).law.is_none())
    else {
        return Ok(None);
    };
    let short_list = |place: usize| match position.args[place].op {
        Op::Slot(slot) => Some((place, lengths(problem, slot)?)),
        _ => None,
    };
    let found = program.moving(game).into_iter().find_map(short_list);
    let Some((place, [least, most])) =
        found.filter(|(_, [_, most])| position.args.len() - 1 + most <= MOST_INTEGERS)
    else {
        return Ok(None);
    };
    let list = &position.args[place];
    let mut wider = program.clone();
    let mut chosen = None;
    for length in (least..=most).rev() {
        let new_game = GameId(wider.game_count() as u32);
        if !add_unrolled(&mut wider, game, [place, length], new_game, budget)? {
            return Ok(None);
        }
        let mut args = position.args.clone();
        args.splice(
            place..=place,
            (0..length as i64).map(|index| entry(list.clone(), index.into())),
        );
        let call = Node::built(Op::Game(new_game), args);
        let has_length = list
            .clone()
            .through(ListFunction::Len)
            .equals(length as i64);
        chosen = Some(match chosen {
            Some(longer) => has_length.then(call, longer),
            None => call,
        });
    }
    Ok(chosen.map(|chosen| {
        (
            wider,
            Node {
                span: position.span,
                ..chosen
            },
        )
    }))
}
