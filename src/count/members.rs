//! Goes through a family: a line at a time where the solver can count a line at once, and else member by member.

use super::question::{Distribution, Question};
use crate::base::{Budget, Int, OrLimit, Result, Walk, Walked, effort, stop_if};
use crate::ir::{Family, Machine, Members, Program, Run, Term, Value};
use crate::solve::{Grounds, Solver};

/// A family of at most this many lines or lone members is gone through before its form is studied.
const FEW_LINES: usize = 256;

/// Sees the values of a member's variables, and the member.
pub(crate) type Visitor<'v> = dyn FnMut(&[Value], &[Term]) -> Walk + 'v;

/// Shows every member in the domain, with the variables that have no clause running from 0 to `bound`.
pub(crate) fn each_member(
    program: &Program,
    family: &Family,
    bound: &Int,
    budget: &Budget,
    visit: &mut Visitor,
) -> Walk {
    let mut machine = Machine::new(program, budget);
    family.members(
        &mut Machine::new(program, budget),
        bound,
        &mut |members| match members {
            Members::One(point, position) => visit(point, position),
            Members::Line {
                values,
                variable,
                run,
            } => {
                let mut point = values.to_vec();
                run.members().try_for_each(|member| {
                    budget.spend(2)?;
                    point[variable] = member.args[run.slot].clone();
                    if machine.admits(&member)? {
                        visit(&point, &[member.into()])
                    } else {
                        Ok(())
                    }
                })
            }
        },
    )
}

/// The run without its first few members, if those lie outside the domain.
pub(crate) fn inside_domain(program: &Program, run: &Run, budget: &Budget) -> Result<Run> {
    let mut machine = Machine::new(program, budget);
    let mut start = Int::ZERO;
    while start < run.count && !machine.admits(&run.member(&start))? {
        budget.spend(1)?;
        start = start + 1;
    }
    Ok(run.part(&start, &run.count))
}

/// Whether [`count`] has only a few things to ask the solver. A weight makes it ask about every member.
pub(super) fn has_few_lines(question: &Question) -> Result<bool> {
    if question.weight.is_some() {
        return Ok(false);
    }
    let budget = &question.budget.allowing(effort::PASSING);
    let mut lines = 0;
    let walk = question.family.members(
        &mut Machine::new(question.program, budget),
        question.bound,
        &mut |_| {
            lines += 1;
            stop_if(lines > FEW_LINES)
        },
    );
    Ok(walk.stopped().or_limit()? == Some(false))
}

pub(super) fn count(
    question: &Question,
    solver: &mut Solver,
    grounds: &mut Grounds,
) -> Result<Distribution> {
    let &Question {
        program,
        family,
        bound,
        need,
        weight,
        budget,
        ..
    } = question;
    let mut answer = Distribution::default();
    let mut machine = Machine::new(program, budget);
    let mut add = |members: Members| match members {
        Members::One(point, position) => {
            let value = solver
                .playing(position)
                .position(position, need, budget)?
                .on(grounds)
                .into_nimber();
            let weight =
                weight.map_or(Ok(0.into()), |weight| machine.apply(weight, point.into()))?;
            Ok(question.record(&mut answer, value, &Int::ONE, weight.int()?)?)
        }
        Members::Line { run, .. } => {
            let run = inside_domain(program, run, budget)?;
            if run.count > 0 {
                for (value, members) in solver.histogram(&run, need, budget)?.on(grounds) {
                    question.record(&mut answer, value, &members, &Int::ZERO)?;
                }
            }
            Ok(())
        }
    };
    let walk = match weight {
        Some(_) => each_member(program, family, bound, budget, &mut |point, member| {
            add(Members::One(point, member))
        }),
        None => family.members(&mut Machine::new(program, budget), bound, &mut add),
    };
    walk.finished()?;
    Ok(answer)
}
