//! A quick pass for a law that can be proved. It needs only a small table, since the proof is the test.

use super::proposal::{Candidate, View};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::law::fit::Fitter;
use crate::law::formula::Form;
use crate::law::gather::Scope;
use crate::law::proof::{Settled, settle};
use crate::law::{Law, Oracle, Want};
use crate::prove;

const MOST_VALUES: usize = 1 << 16;

/// A proved law of the kind that is wanted most, if the first to be proposed is one.
pub(super) fn quick_pass(
    scope: &Scope,
    want: Want,
    fitter: &Fitter,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Option<Law>> {
    let subject = scope.subject;
    let (Some(slice), false) = (&scope.slice, want == Want::Period) else {
        return Ok(None);
    };
    if prove::slices(subject.program, slice, &budget.allowing(effort::READING))
        .or_fault()?
        .is_none()
    {
        return Ok(None);
    }
    let (data, _) = scope.gather(effort::GLANCE, MOST_VALUES, oracle, budget)?;
    if !data.is_ample() {
        return Ok(None);
    }
    let fitting = &budget.allowing(effort::BRIEF);
    let (
        View {
            data,
            training,
            shapes,
        },
        candidates,
    ) = View::new(&data, want == Want::Winner, Some(fitter), fitting)?;
    let first = match candidates.into_iter().next() {
        Some(candidate) => Some(candidate),
        None => fitter
            .plain(&training, fitting)?
            .map(|body| Candidate { body, shape: None }),
    };
    let Some(candidate) = first else {
        return Ok(None);
    };
    let found = Form::found(scope.variables(), candidate.body.clone());
    let mut law = match data.first_of_line() {
        Some(_) => candidate.law(scope.variables(), data.winner),
        None => Law::conjectured(scope.variables(), found, data.winner),
    };
    if let Some(first) = data.first_of_line() {
        law.adopt(&shapes, first, budget)?;
    }
    let Settled::Proved(law) = settle(subject, &law, oracle, budget)? else {
        return Ok(None);
    };
    // A larger table may give a line the shape by which it is summed and counted.
    Ok(Some(law).filter(|law| data.arity > 1 || law.is_proved_on_runs()))
}
