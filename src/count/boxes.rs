//! Counts a family of one game, too large for a table, by a law of its winner and interval arithmetic.

use super::algebra::{joined, variable};
use super::question::{Distribution, Question};
use crate::base::{Int, MILLION, OrLimit, Result};
use crate::ir::{Binary, GameId, Machine, Node, Op};
use crate::law::{Finding, Law, Search, Subject, Want};
use crate::nimber::Nimber;
use crate::solve::{Grounds, Need, Solver, grounds_of_law};

/// A family with at most this many members is computed exactly, and so is one with at most this many lines.
const MOST_EXACT_MEMBERS: u64 = 1 << 26;
const MOST_EXACT_LINES: u64 = 64;
/// The effort for the law, and for counting by it.
const SEEKING_STEPS: u64 = 200 * MILLION;
const COUNTING_STEPS: u64 = 600 * MILLION;

pub(super) fn count(question: &Question, solver: &mut Solver, grounds: &mut Grounds) -> Result<Option<Distribution>> {
    let Question { program, family, budget, form: Some(form), need: Need::Winner, weight: None, .. } = question else {
        return Ok(None);
    };
    let (Some(bounds), Some(conditions)) = (&form.bounds, form.members.conditions()) else { return Ok(None) };
    let lines = form.volume(0..bounds.len().saturating_sub(1));
    if form.volume(question.variables()) <= MOST_EXACT_MEMBERS || lines <= MOST_EXACT_LINES {
        return Ok(None);
    }
    let Some((template, places)) = family.as_call(&mut Machine::new(program, budget))? else { return Ok(None) };
    let Some(rules) = program.game(template.game).written() else { return Ok(None) };
    let mut inside = Vec::new();
    if !form.members.is_box() {
        let [members, _] = question.points(form, std::iter::empty())?;
        if members.saturate() <= MOST_EXACT_MEMBERS {
            return Ok(None);
        }
        inside = conditions;
    }
    // A comprehension has variables of its own, for which the law's frame has no room.
    if inside.iter().chain(&rules.domain).any(|condition| condition.count(|node| node.op == Op::Each) > 0) {
        return Ok(None);
    }
    let mut args: Vec<Node> = template.args.iter().cloned().map(Node::constant).collect();
    for (index, &place) in places.iter().enumerate() {
        args[place] = variable(index);
    }
    inside.extend(rules.domain.clone().map(|domain| domain.with(&args)));
    let sides: Vec<[Int; 2]> = bounds.iter().map(|side| [side.least.into(), side.most.into()]).collect();
    let farthest = sides.iter().map(|[_, high]| high.clone()).collect();
    let Some(law) = law_of_winner(question, template.game, farthest, solver)? else { return Ok(None) };
    let inside = joined(Binary::And, inside, Node::truth(true));
    let Some([won, lost]) = law.count_in_box(&sides, &inside, &budget.allowing(COUNTING_STEPS))? else {
        return Ok(None);
    };
    // Only a whole request asks for winners, so there are no earlier grounds to keep.
    *grounds = grounds_of_law(&law, template.game);
    let members = [(1.into(), won), (Nimber::ZERO, lost)].into_iter().collect();
    Ok(Some(Distribution { members, ..Distribution::default() }))
}

/// A law for the family's winner that has been tested as far as the point `farthest`.
fn law_of_winner(question: &Question, game: GameId, farthest: Vec<Int>, solver: &mut Solver) -> Result<Option<Law>> {
    let Question { program, family, budget, .. } = question;
    let subject = Subject { program, family, misere: solver.misere, bound: None, asked: Some(farthest) };
    let seek =
        |solver: &mut Solver| Search::new(Want::Winner).advance(&subject, solver, &budget.allowing(SEEKING_STEPS));
    Ok(if let Some(Finding::Law(law)) = solver.seeking(&[game], seek).or_limit()? { Some(law) } else { None })
}
