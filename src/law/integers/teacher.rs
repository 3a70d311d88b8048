//! Finds a law of the winner as clauses, with the prover as the teacher: its counterexample is the next example.

use crate::base::{OrLimit, Result, effort};
use crate::ir::Node;
use crate::law::data::Data;
use crate::law::formula::Form;
use crate::law::proof::{Settled, settle};
use crate::law::refute::{Author, Examples, refute};
use crate::law::step::Stepper;
use crate::law::{Law, clauses};
use crate::prove::{self, Refutation};

/// The effort for the table in each round. A round that fails leads to another only if the table can grow.
const TABLES: [u64; 3] = [effort::READING, effort::FORMULA, effort::PART];
/// A table of several variables gathers one position for every so many values that it is asked for.
const VALUES_PER_POSITION: usize = 16;
/// If no clauses fit this many positions, more positions would only take longer.
const TELLING_ROWS: usize = 1 << 11;
/// How often in one round the clauses are fitted again with a new counterexample.
const MOST_LESSONS: usize = 2;
/// Longer clauses fit almost any table, so they are given only with a proof.
const LONGEST_CONJECTURE: usize = 100;
/// A larger counterexample could overflow a sum of its variables.
const LARGEST_EXAMPLE: i64 = 1 << 56;

/// A proved law. If the prover cannot decide, a short law that survives all other tests.
pub(super) fn by_clauses(stepper: &mut Stepper) -> Result<Option<Law>> {
    let Stepper { scope, budget, .. } = *stepper;
    let subject = scope.subject;
    if !(2..=clauses::MOST_VARIABLES).contains(&scope.variables().len()) {
        return Ok(None);
    }
    // With no proof to gain the other finders serve better, since they test their conjectures on more positions.
    let Some(slice) = &scope.slice else {
        return Ok(None);
    };
    if prove::slices(subject.program, slice, &budget.allowing(effort::BRIEF))
        .or_fault()?
        .is_none()
    {
        return Ok(None);
    }
    let mut counterexamples: Vec<(Vec<i64>, i64)> = Vec::new();
    for steps in TABLES {
        let (values, is_whole) = scope.gather(
            steps,
            clauses::MOST_ROWS * VALUES_PER_POSITION,
            stepper.oracle,
            budget,
        )?;
        let table = values.winners();
        let rows = table.subset(0..table.len().min(clauses::MOST_ROWS));
        let is_finite = is_whole && subject.bound.is_none() && subject.family.is_whole();
        let edge = if is_finite {
            0..0
        } else {
            clauses::edge(&rows)
        };
        for _ in 0..MOST_LESSONS {
            let mut examples = rows.clone();
            counterexamples
                .iter()
                .for_each(|(point, value)| examples.push(point, *value));
            let Some(body) = clauses::law(&examples, &edge, &budget.allowing(effort::PATIENT))
                .or_limit()?
                .flatten()
            else {
                if rows.len() >= TELLING_ROWS {
                    return Ok(None);
                }
                break;
            };
            let law = Law::conjectured(
                scope.variables(),
                Form::found(scope.variables(), body.clone()),
                true,
            );
            match settle(subject, &law, stepper.oracle, budget)? {
                Settled::Proved(law) => return Ok(Some(law)),
                Settled::Refuted(refutation) => counterexamples.extend(example(&refutation)),
                Settled::Undecided => return conjecture(law, &body, &table, &values, stepper),
            }
        }
        if is_whole || table.len() >= clauses::MOST_ROWS {
            break;
        }
    }
    Ok(None)
}

fn example(Refutation { point, expected }: &Refutation) -> Option<(Vec<i64>, i64)> {
    let point = point
        .iter()
        .map(|at| at.to_i64().filter(|&at| at <= LARGEST_EXAMPLE))
        .collect::<Option<_>>()?;
    Some((point, i64::from(!expected.is_zero())))
}

/// The law, if a fit to the smaller positions alone gives the rest too, and no other test refutes it.
fn conjecture(
    mut law: Law,
    body: &Node,
    table: &Data,
    whole: &Data,
    stepper: &mut Stepper,
) -> Result<Option<Law>> {
    let budget = stepper.budget;
    if body.size() > LONGEST_CONJECTURE
        || !table.is_ample()
        || !table.misfits(body, 1, budget)?.is_empty()
    {
        return Ok(None);
    }
    let training = table.training();
    let Some(earlier) = clauses::law(&training, &clauses::edge(&training), budget)? else {
        return Ok(None);
    };
    if !table.misfits(&earlier, 1, budget)?.is_empty() {
        return Ok(None);
    }
    let flaw = refute(
        stepper,
        &mut law,
        Examples::Table {
            fitted: table,
            whole,
        },
        Author::Finder,
    )?;
    Ok(flaw.is_none().then_some(law))
}
