//! Counts a family of one game, too large for a table, by a law of its winner and interval arithmetic.

use super::algebra::conjunction;
use super::question::{Distribution, Question};
use crate::base::{Int, OrLimit, Result, effort};
use crate::ir::{Machine, Op};
use crate::law::{Finding, Request, Source, Subject, Want};
use crate::nimber::Nimber;
use crate::solve::{Grounds, Need, Solver, grounds_of_law};

/// A family with at most this many members is computed exactly, and so is one with at most this many lines.
const MOST_EXACT_MEMBERS: u64 = 1 << 26;
const MOST_EXACT_LINES: u64 = 64;

pub(super) fn count(
    question: &Question,
    solver: &mut Solver,
    grounds: &mut Grounds,
) -> Result<Option<Distribution>> {
    let Question {
        program,
        family,
        budget,
        form: Some(form),
        need: Need::Winner,
        weight: None,
        ..
    } = question
    else {
        return Ok(None);
    };
    let Some(bounds) = &form.bounds else {
        return Ok(None);
    };
    let lines = form.volume(0..bounds.len().saturating_sub(1));
    if form.volume(question.variables()) <= MOST_EXACT_MEMBERS || lines <= MOST_EXACT_LINES {
        return Ok(None);
    }
    let Some(slice) = family.slice(&mut Machine::new(program, budget))? else {
        return Ok(None);
    };
    let Some(rules) = program.game(slice.game).written() else {
        return Ok(None);
    };
    let mut inside = Vec::new();
    if !form.members.is_box() {
        let [members, _] = question.points(form, std::iter::empty())?;
        if members.saturate() <= MOST_EXACT_MEMBERS {
            return Ok(None);
        }
        inside = form.conditions.clone();
    }
    // A comprehension has variables of its own, for which the law's frame has no room.
    if inside
        .iter()
        .chain(&rules.domain)
        .any(|condition| condition.count(|node| node.op == Op::Each) > 0)
    {
        return Ok(None);
    }
    inside.extend(
        rules
            .domain
            .clone()
            .map(|domain| domain.with(&slice.arguments())),
    );
    let sides: Vec<[Int; 2]> = bounds
        .iter()
        .map(|side| [side.least.into(), side.most.into()])
        .collect();
    let farthest = sides.iter().map(|[_, high]| high.clone().into()).collect();
    // The law is tested as far as the family reaches.
    let subject = Subject {
        asked: Some(farthest),
        ..Subject::new(program, family, solver.misere)
    };
    let request = Request::turn(Want::Winner, Source::FOUND);
    let finding = solver
        .family_law(&subject, request, &budget.allowing(effort::SEARCH))
        .or_limit()?;
    let Some(Finding::Law(law)) = finding else {
        return Ok(None);
    };
    let Some([won, lost]) = law.count_in_box(
        &sides,
        &conjunction(inside),
        &budget.allowing(effort::PROOF),
    )?
    else {
        return Ok(None);
    };
    // Only a whole request asks for winners, so there are no earlier grounds to keep.
    *grounds = grounds_of_law(&law, slice.game);
    let members = [(1.into(), won), (Nimber::ZERO, lost)]
        .into_iter()
        .collect();
    Ok(Some(Distribution {
        members,
        ..Distribution::default()
    }))
}
