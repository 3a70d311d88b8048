//! The counters, and the order in which they are tried.
//!
//! A counter declines a family that is not of its form, and one that reaches a limit makes way for the next. The
//! first answer stands, unless it rests on a conjecture and automata can then prove one.

use super::form::Form;
use super::question::{Distribution, Question};
use super::{boxes, independent, members, pairs, paths, sieve, stretches, unordered};
use crate::base::{ErrorKind, OrLimit, Result};
use crate::solve::{Grounds, Solver};

/// A line this short is tabulated sooner than automata are tried.
const SHORT_LINE: u64 = 1 << 24;
/// So is a part of a sum with this few members. It may have as many values, and they have to be convolved.
const SMALL_PART: u64 = 1 << 16;
const ANY_SIZE: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Counter {
    /// Games whose value stays the same over long stretches of heaps.
    Stretches,
    /// Games that are sums of independent heaps. The family of those sums goes to [`FOR_HEAPS`].
    Heaps,
    /// Games whose moves take any multiple of a vector.
    Sieve,
    /// One heap whose size is linear in two variables, on a line of at most this length.
    Pairs(u64),
    /// Sums of one game over `a <= b <= c`, on a line of at most this length.
    Unordered(u64),
    /// Sums whose parts share no variable, and have at most this many members each.
    Independent(u64),
    /// Automata, on rules that the prover can read.
    ProvablePaths,
    /// Automata, on laws that can only be conjectured.
    OtherPaths,
    /// A law of several variables, by interval arithmetic.
    Boxes,
    /// Each line in turn. It declines no family.
    Members,
}

use Counter::*;

/// The exact counters that tell at once whether they apply. They come first.
const BY_RULES: &[Counter] = &[Stretches, Heaps, Sieve];

/// These come next if the family has few lines, and otherwise last.
const BY_LINES: &[Counter] = &[Boxes, Members];

/// The counters that study the clauses. Those that may seek a law come later.
const BY_CLAUSES: &[Counter] = &[
    Pairs(SHORT_LINE),
    Unordered(SHORT_LINE),
    Independent(SMALL_PART),
    ProvablePaths,
    Unordered(ANY_SIZE),
    Independent(ANY_SIZE),
    OtherPaths,
    Pairs(ANY_SIZE),
];

/// The counters that gain from a game's being written as a sum of heaps.
const FOR_HEAPS: [Counter; 6] = [
    Stretches,
    Unordered(SHORT_LINE),
    Independent(SMALL_PART),
    ProvablePaths,
    Unordered(ANY_SIZE),
    Independent(ANY_SIZE),
];

impl Counter {
    /// The answer, or `None` if the counter does not apply.
    pub(super) fn count(
        self,
        question: &Question,
        solver: &mut Solver,
        grounds: &mut Grounds,
    ) -> Result<Option<Distribution>> {
        match self {
            ProvablePaths | OtherPaths
                if paths::is_provable(question)? == (self == ProvablePaths) =>
            {
                paths::count(question, solver, grounds)
            }
            Pairs(longest) => pairs::count(question, longest, solver),
            Boxes => boxes::count(question, solver, grounds),
            Members => members::count(question, solver, grounds).map(Some),
            // The rest work with Grundy values, which say nothing of misère play.
            _ if solver.misere => Ok(None),
            Stretches if question.form.as_ref().is_some_and(Form::is_large) => {
                stretches::count(question)
            }
            Heaps => {
                let (Some(form), Some(position)) = (&question.form, &question.as_heaps) else {
                    return Ok(None);
                };
                let part = question.part(
                    form,
                    &question.variables(),
                    position.clone(),
                    form.weight.clone(),
                )?;
                let question = question.about(&part, question.need)?;
                // A fault is left for a later counter to report, in the terms of the user's own game.
                Ok(first_answer(&FOR_HEAPS, &question, solver, grounds)
                    .or_fault()?
                    .flatten())
            }
            Sieve => sieve::count(question),
            Unordered(longest) => unordered::count(question, longest, &mut |part| {
                distribution(part, solver, grounds)
            }),
            Independent(most) => independent::count(question, most, &mut |part| {
                distribution(part, solver, grounds)
            }),
            _ => Ok(None),
        }
    }
}

/// The answer of the first counter that has one.
pub(super) fn distribution(
    question: &Question,
    solver: &mut Solver,
    grounds: &mut Grounds,
) -> Result<Distribution> {
    let order = if members::has_few_lines(question)? {
        [BY_RULES, BY_LINES, BY_CLAUSES]
    } else {
        [BY_RULES, BY_CLAUSES, BY_LINES]
    };
    let answer = first_answer(&order.concat(), question, solver, grounds)?;
    Ok(answer.expect("counting each line gives an answer or an error"))
}

/// If no counter answers, the error is the limit that counting each line reached, since that one tells the user most.
fn first_answer(
    counters: &[Counter],
    question: &Question,
    solver: &mut Solver,
    grounds: &mut Grounds,
) -> Result<Option<Distribution>> {
    let mut limit = None;
    for (place, &counter) in counters.iter().enumerate() {
        let mut new_grounds = grounds.clone();
        let mut answer = match counter.count(question, solver, &mut new_grounds) {
            Ok(Some(answer)) => answer,
            Ok(None) => continue,
            Err(error) if error.kind() == ErrorKind::Limit && !error.ends_request() => {
                if counter == Members {
                    limit = Some(error);
                }
                continue;
            }
            Err(error) => return Err(error),
        };
        if grounds.is_proved()
            && !new_grounds.is_proved()
            && counters[place + 1..].contains(&ProvablePaths)
        {
            let mut path_grounds = grounds.clone();
            let by_paths = ProvablePaths
                .count(question, solver, &mut path_grounds)
                .or_any_limit()?;
            if let Some(Some(proved)) = by_paths
                && path_grounds.is_proved()
            {
                answer = proved;
                new_grounds = path_grounds;
            }
        }
        *grounds = new_grounds;
        return Ok(Some(answer));
    }
    limit.map_or(Ok(None), Err)
}
