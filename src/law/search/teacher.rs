//! Finds a law of the winner as clauses, with the prover as the teacher: its counterexample is the next example.

use crate::base::{OrLimit, Result, effort};
use crate::ir::Node;
use crate::law::Law;
use crate::law::formula::Form;
use crate::law::gather::VALUES_PER_POSITION;
use crate::law::proof::{Settled, settle};
use crate::law::refute::{Author, Examples, refute};
use crate::law::step::Stepper;
use crate::prove::Refutation;
use crate::synth::{Data, lost};

/// The effort for the table in each round. A round that fails leads to another only if the table can grow.
const TABLES: [u64; 3] = [effort::READING, effort::FORMULA, effort::PASSING];
/// If no clauses fit this many positions, more positions would only take longer.
const TELLING_ROWS: usize = 1 << 11;
/// How often in one round the clauses are fitted again with a new counterexample.
const MOST_LESSONS: usize = 2;
/// Longer clauses fit almost any table, so they are given only with a proof.
const LONGEST_CONJECTURE: usize = 100;
/// A larger counterexample does not fit the words on which laws are enumerated.
const LARGEST_EXAMPLE: i64 = 1 << 28;

/// A proved law. If the prover cannot decide, a short law that survives all other tests.
pub(super) fn by_clauses(stepper: &mut Stepper) -> Result<Option<Law>> {
    let Stepper { scope, budget, .. } = *stepper;
    let subject = scope.subject;
    if !(2..=lost::MOST_VARIABLES).contains(&scope.variables().len()) {
        return Ok(None);
    }
    let mut lessons = Vec::new();
    for steps in TABLES {
        let most = lost::MOST_ROWS * VALUES_PER_POSITION;
        let (values, is_whole) = scope.gather(steps, most, stepper.oracle, budget)?;
        let table = values.winners();
        let mut rows = table.subset(0..table.len().min(lost::MOST_ROWS));
        rows.is_complete = is_whole && subject.bound.is_none() && subject.family.is_whole();
        for _ in 0..MOST_LESSONS {
            let examples = taught(&rows, &lessons);
            let fitting = &budget.allowing(effort::PATIENT);
            let Some(Some(body)) = lost::clauses(&examples, fitting).or_limit()? else {
                if rows.len() >= TELLING_ROWS {
                    return Ok(None);
                }
                break;
            };
            let form = Form::found(scope.variables(), body.clone());
            let law = Law::conjectured(scope.variables(), form, true);
            match settle(subject, &law, stepper.oracle, budget)? {
                Settled::Proved(law) => return Ok(Some(law)),
                Settled::Undecided => return conjecture(law, &body, &table, &values, stepper),
                Settled::Refuted(refutation) => match lesson(&refutation) {
                    Some(lesson) => lessons.push(lesson),
                    None => break,
                },
            }
        }
        if is_whole || table.len() >= lost::MOST_ROWS {
            break;
        }
    }
    Ok(None)
}

/// The examples with some counterexamples after them.
pub(super) fn taught(examples: &Data, lessons: &[(Vec<i64>, i64)]) -> Data {
    let mut taught = examples.clone();
    for (point, value) in lessons {
        taught.lessons.push(taught.len());
        taught.push(point, *value);
    }
    taught
}

/// A counterexample as an example, unless it is too large.
pub(super) fn lesson(Refutation { point, expected }: &Refutation) -> Option<(Vec<i64>, i64)> {
    let point = point
        .iter()
        .map(|at| at.to_i64().filter(|&at| at <= LARGEST_EXAMPLE))
        .collect::<Option<_>>()?;
    Some((point, expected.to_i64()?))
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
    if body.size() > LONGEST_CONJECTURE || !table.is_ample() || !table.fits(body, budget)? {
        return Ok(None);
    }
    let training = table.training();
    let Some(earlier) = lost::clauses(&training, budget)? else {
        return Ok(None);
    };
    if !table.fits(&earlier, budget)? {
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
