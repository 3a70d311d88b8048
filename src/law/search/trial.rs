//! Holds a candidate against all the examples, and then against the rules beyond them.

use super::candidate::{Candidate, View};
use super::teacher::lesson;
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::Node;
use crate::law::Law;
use crate::law::proof::{Settled, settle};
use crate::law::refute::{Author, Examples, Flaw, misfits, refute};
use crate::law::samples::{Layout, Sample, Table};
use crate::law::step::Stepper;
use crate::synth::Data;

/// Even a slow law is compared with this many values. A quick one is compared with more.
const LEAST_AGREED: usize = 4096;
/// So many of the random examples at which a law is wrong become lessons.
const MISFITS_KEPT: usize = 16;

pub(super) enum Tested {
    Survived(Law),
    /// It is wrong at an example.
    Misfit,
    Refuted {
        law: Law,
        flaw: Flaw,
    },
}

/// `whole` is the table of values that the view is of.
pub(super) fn on_table(
    candidate: &Candidate,
    mut law: Law,
    view: &View,
    whole: &Data,
    author: Author,
    stepper: &mut Stepper,
) -> Result<Tested> {
    let budget = stepper.budget;
    let agreed = match candidate.tabled() {
        Some(_) => Some(view.data.len()),
        None => agreement(&candidate.body, &view.data, budget)?,
    };
    let Some(agreed) = agreed else {
        return Ok(Tested::Misfit);
    };
    if law.is_written() && !gives_first_values(&law, whole, budget)? {
        return Ok(Tested::Misfit);
    }
    let checked = (agreed < view.data.len()).then(|| view.data.subset(0..agreed));
    let fitted = checked.as_ref().unwrap_or(&view.data);
    if let Some(first) = fitted.first_of_line() {
        law.adopt(&view.shapes, first, budget)?;
    }
    Ok(
        match refute(stepper, &mut law, Examples::Table { fitted, whole }, author)? {
            None => Tested::Survived(law),
            Some(flaw) => Tested::Refuted { law, flaw },
        },
    )
}

/// How many of the table's first values `body` was held to, or `None` if it misses one. A slow law is held to fewer.
fn agreement(body: &Node, data: &Data, budget: &Budget) -> Result<Option<usize>> {
    let patient = budget.allowing(effort::SEARCH);
    let brief = budget.allowing(effort::BRIEF);
    for start in (0..data.len()).step_by(LEAST_AGREED) {
        let rows = start..data.len().min(start + LEAST_AGREED);
        let allowance = if start == 0 { &patient } else { &brief };
        match data.misfits_among(rows, body, 1, allowance).or_limit()? {
            Some(misfits) if misfits.is_empty() => {}
            None if start > 0 => return Ok(Some(start)),
            _ => return Ok(None),
        }
    }
    Ok(Some(data.len()))
}

/// A law that was read back from its text may mean something else than the tree that was fitted.
fn gives_first_values(law: &Law, data: &Data, budget: &Budget) -> Result<bool> {
    for index in 0..data.len().min(LEAST_AGREED) {
        let claimed = law.number(&data.exact_point(index), budget).or_fault()?;
        if claimed != Some(law.in_own_terms(data.values[index].into())) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The prover's least counterexample to a law that has a flaw.
pub(super) fn counterexample(
    law: &Law,
    flaw: &Flaw,
    stepper: &mut Stepper,
) -> Result<Option<(Vec<i64>, i64)>> {
    let allowance = &stepper.budget.allowing(effort::ROUTINE);
    Ok(match flaw {
        Flaw::Disproved(refutation) => lesson(refutation),
        Flaw::Contradicted { .. } => {
            match settle(stepper.scope.subject, law, stepper.oracle, allowance).or_limit()? {
                Some(Settled::Refuted(refutation)) => lesson(&refutation),
                _ => None,
            }
        }
        _ => None,
    })
}

/// The rows at which the law turns out to be wrong join `lessons`.
pub(super) fn on_samples(
    mut law: Law,
    layout: &Layout,
    table: &mut Table,
    lessons: &mut Vec<usize>,
    author: Author,
    stepper: &mut Stepper,
) -> Result<Tested> {
    let budget = stepper.budget;
    if !misfits(&law, layout, table, 0, budget)?.is_empty() {
        return Ok(Tested::Misfit);
    }
    let known = table.rows.len();
    let Some(flaw) = refute(stepper, &mut law, Examples::Lists(layout, table), author)? else {
        return Ok(Tested::Survived(law));
    };
    if let Flaw::Disproved(refutation) = &flaw {
        let values: Vec<_> = refutation.point.iter().cloned().map(Into::into).collect();
        if let Some(sample) = layout.sample(&values).filter(Sample::is_small) {
            table.value(
                layout,
                &sample,
                stepper.oracle,
                &budget.allowing(effort::BRIEF),
            )?;
        }
    }
    let wrong = misfits(&law, layout, table, known, budget)?;
    lessons.extend(
        wrong
            .iter()
            .step_by(wrong.len().div_ceil(MISFITS_KEPT).max(1)),
    );
    Ok(Tested::Refuted { law, flaw })
}
