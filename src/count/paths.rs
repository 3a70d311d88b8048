//! Counts the members of a family as the paths of an automaton, which is built from its clauses and its games' laws.

use super::form::LEAST_LARGE;
use super::question::{Distribution, Question};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::nimber::Nimber;
use crate::prove::{self, Claim, Claims, Region};
use crate::solve::{Grounds, Need, Solver};

/// A family with fewer components than this is gone through sooner than rest on a conjecture.
const LEAST_CONJECTURED_SIZE: u64 = 1 << 28;
/// Going through a family takes at least this many steps for each component, so its laws may take as many.
const STEPS_PER_COMPONENT: u64 = 16;

fn region<'q>(question: &'q Question) -> Region<'q> {
    Region::of(question.family, Some(question.bound))
}

/// Whether the rules are of a kind whose laws can be proved.
pub(super) fn is_provable(question: &Question) -> Result<bool> {
    if let Some(&known) = question.is_provable.get() {
        return Ok(known);
    }
    let budget = &question.budget.allowing(effort::PASSING);
    let read = region(question)
        .survey(question.program, budget)
        .and_then(|(slices, _)| {
            slices
                .iter()
                .try_for_each(|slice| prove::slices(question.program, slice, budget).map(drop))
        });
    let is_read = read.or_any_limit()?.is_some();
    Ok(*question.is_provable.get_or_init(|| is_read))
}

/// Finds a law for each slice that the family touches, and counts by them.
pub(super) fn count(
    question: &Question,
    solver: &mut Solver,
    grounds: &mut Grounds,
) -> Result<Option<Distribution>> {
    let Question {
        program,
        family,
        budget,
        ..
    } = question;
    let (slices, Some(size)) =
        region(question).survey(program, &budget.allowing(effort::PASSING))?
    else {
        return Ok(None);
    };
    let size = size.saturate();
    if size < LEAST_LARGE || solver.mixes_conventions(family) {
        return Ok(None);
    }
    let budget = &budget.allowing(size.saturating_mul(STEPS_PER_COMPONENT));
    let position = question
        .form
        .as_ref()
        .map_or(family.root().clauses().1, |form| &form.members.position);
    let need = if position.called_game().is_some() {
        question.need
    } else {
        Need::Value
    };
    let may_conjecture = std::mem::replace(&mut solver.conjectures, size >= LEAST_CONJECTURED_SIZE);
    let claims = solver.claims(&slices, need, grounds, budget);
    solver.conjectures = may_conjecture;
    let Some(claims) = claims.or_fault()?.flatten() else {
        return Ok(None);
    };
    by_laws(question, &claims, solver.misere, budget).map(Some)
}

/// Counts by laws that cover every component of the family.
pub(super) fn by_laws(
    question: &Question,
    laws: &[Claim],
    misere: bool,
    budget: &Budget,
) -> Result<Distribution> {
    let claims = Claims {
        program: question.program,
        misere,
        all: laws,
    };
    let mut answer = Distribution::default();
    for total in region(question).totals(
        &claims,
        question.need == Need::Value,
        question.weight,
        budget,
    )? {
        question.record(&mut answer, Nimber(total.value), &total.count, &total.sum)?;
    }
    Ok(answer)
}
