//! A quick pass for a law that can be proved. It needs only a few examples, since the proof is the test.

use super::candidate::{Candidate, View};
use super::setting::{Setting, examples};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::law::proof::{Settled, settle};
use crate::law::samples::Table;
use crate::law::{Law, Oracle, Want};
use crate::prove;

const MOST_VALUES: usize = 1 << 16;

/// Whether the prover can read the rules.
pub(super) fn is_provable(setting: &Setting, budget: &Budget) -> Result<bool> {
    let has_list = setting
        .layout
        .is_some_and(|layout| layout.fixed_length().is_none());
    let (Some(slice), false) = (&setting.scope.slice, has_list) else {
        return Ok(false);
    };
    let program = setting.scope.subject.program;
    let slices = prove::slices(program, slice, &budget.allowing(effort::BRIEF));
    Ok(slices.or_fault()?.is_some())
}

/// A proved law of the kind that is wanted most, if the first to be proposed is one.
pub(super) fn quick_pass(
    setting: &Setting,
    want: Want,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Option<Law>> {
    let data = match setting.layout {
        None => {
            setting
                .scope
                .gather(effort::GLANCE, MOST_VALUES, oracle, budget)?
                .0
        }
        Some(layout) => {
            let mut table = Table::new();
            table.grow(layout, effort::READING, oracle, budget)?;
            examples(layout, &table, &[]).0
        }
    };
    if !data.is_ample() {
        return Ok(None);
    }
    // Among many integers a xor of terms is the likeliest law, and only the values show it.
    let winner = want == Want::Winner && (setting.layout.is_none() || data.winner);
    let fitter = setting.fitter(0);
    let fitting = &budget.allowing(effort::BRIEF);
    let view = View::new(&data, winner, setting, fitting)?;
    let mut first = view.candidates(Some(&fitter), fitting)?.into_iter().next();
    if first.is_none() {
        let body = fitter.at_once(&view.training, fitting)?;
        first = body.map(|body| Candidate::new(body, view.data.winner));
    }
    let law = first.map(|candidate| candidate.law(setting, want == Want::Winner, budget));
    let Some(mut law) = law.transpose()?.flatten() else {
        return Ok(None);
    };
    if let Some(first) = data.first_of_line() {
        law.adopt(&view.shapes, first, budget)?;
    }
    let Settled::Proved(law) = settle(
        setting.scope.subject,
        &law,
        oracle,
        &budget.allowing(effort::PATIENT),
    )?
    else {
        return Ok(None);
    };
    // A larger table may give a line the shape by which it is summed and counted.
    Ok(Some(law).filter(|law| data.arity > 1 || law.is_proved_on_runs()))
}
