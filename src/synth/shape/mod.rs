//! Structured laws of one variable: periods, self-similar recurrences and stretches.
//!
//! A plain formula can only be evaluated. The structure of these also gives the xor and the histogram of the values over
//! a range of 10^18 heaps, and the heaps that have a given value.

mod periodic;
mod recurrence;
mod runs;
mod spectrum;

use std::sync::Arc;

use super::Data;
use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::ir::Node;
pub(crate) use periodic::Periodic;
pub(crate) use recurrence::Recurrence;
pub(crate) use runs::Runs;
pub(crate) use spectrum::{Progression, Spectrum};

/// A recurrence is fitted on at most this many values, since every candidate rule is checked on all of them.
const MOST_FITTED: usize = 1 << 15;
/// A table with fewer than one value in this many heaps is too sparse to be read as a sequence.
const SPARSEST: i64 = 16;
/// A preperiod longer than this reads badly as a list, so stretches are offered too.
const LONGEST_LISTED_PREPERIOD: i64 = 64;

/// Consecutive values of a function of one variable.
#[derive(Clone, Copy)]
pub(crate) struct Sequence<'a> {
    pub first: i64,
    pub values: &'a [i64],
    pub winner: bool,
}

#[derive(Clone)]
pub(crate) enum Shape {
    Periodic(Periodic),
    Recurrence(Recurrence),
    Runs(Runs),
}

impl Shape {
    pub(crate) fn expr(&self, winner: bool) -> Node {
        match self {
            Self::Periodic(periodic) => periodic.expr(winner),
            Self::Recurrence(recurrence) => recurrence.expr(winner),
            Self::Runs(runs) => runs.expr(winner),
        }
    }

    /// The values at `heaps`, unless they lie outside the law's range or fall into too many pieces.
    pub(crate) fn spectrum(
        &self,
        heaps: &Progression,
        budget: &Budget,
    ) -> Result<Option<Spectrum>> {
        match self {
            _ if heaps.count.is_zero() => Ok(Some(Spectrum::default())),
            Self::Periodic(periodic) => periodic.spectrum(heaps, budget),
            Self::Recurrence(recurrence) => recurrence.spectrum(heaps, budget),
            Self::Runs(runs) => Ok(runs.spectrum(heaps)),
        }
    }

    /// Some heaps up to about `limit` that are likely to have the value `target`. The caller must check them.
    pub(crate) fn preimages(&self, target: &Int, limit: &Int) -> Vec<Int> {
        match self {
            Self::Periodic(periodic) => periodic.preimages(target, limit),
            Self::Recurrence(recurrence) => recurrence.preimages(target, limit),
            Self::Runs(runs) => runs.preimages(target, limit),
        }
    }
}

/// The structured laws that fit a table of one variable. Gaps in the domain count as 0.
pub(crate) fn shapes(data: &Data, budget: &Budget) -> Result<Vec<Arc<Shape>>> {
    if data.arity != 1
        || data.has_lists()
        || data.len() == 0
        || data.reach() - data.norm(0) > SPARSEST * data.len() as i64
    {
        return Ok(Vec::new());
    }
    let first = data.norm(0);
    budget.reserve((data.reach() - first) as u64, 2 * size_of::<i64>())?;
    budget.spend(3 * data.len() as u64)?;
    let mut values = vec![0; (data.reach() - first + 1) as usize];
    for (point, value) in data.rows() {
        values[(point[0] - first) as usize] = value;
    }
    let whole = Sequence {
        first,
        values: &values,
        winner: data.winner,
    };
    let mut shapes = Vec::new();
    if let Some(periodic) = Periodic::fit(whole, budget)? {
        let has_long_head = periodic
            .period()
            .is_some_and(|(_, preperiod, _)| preperiod > LONGEST_LISTED_PREPERIOD);
        shapes.push(Shape::Periodic(periodic));
        if has_long_head
            && let Some(runs) = Runs::fit(whole)
            && let (last_start, _) = runs.last()
            && *last_start < first + values.len() as i64 / 3
        {
            shapes.push(Shape::Runs(runs));
        }
    } else {
        // The last quarter is held back to test the recurrence.
        let training = Sequence {
            values: &values[..(values.len() - values.len() / 4).min(MOST_FITTED)],
            ..whole
        };
        let recurrence = Recurrence::fit(training, &budget.share(3).allowing(effort::PART))
            .or_limit()?
            .flatten();
        shapes.extend(recurrence.map(Shape::Recurrence));
    }
    Ok(shapes.into_iter().map(Arc::new).collect())
}

/// `slope * (n / modulus) + offset` where `n % modulus` is `residue`, in terms of `n` itself if the slope allows.
fn affine_piece(slope: i64, offset: i64, modulus: i64, residue: i64) -> Node {
    if slope % modulus == 0 {
        Node::linear(
            [(slope / modulus, Node::slot(0))],
            offset - slope / modulus * residue,
        )
    } else {
        Node::linear([(slope, Node::slot(0) / modulus)], offset)
    }
}

/// An `if` chain that chooses a formula by the residue of a variable. The classes are `(modulus, residue, formula)`, and
/// must cover every number. Classes with the same modulus and formula share a case.
pub(super) fn by_residue(variable: usize, classes: Vec<(i64, i64, Node)>) -> Node {
    struct Case {
        modulus: i64,
        residues: Vec<i64>,
        formula: Node,
    }
    let mut cases: Vec<Case> = Vec::new();
    for (modulus, residue, formula) in classes {
        match cases
            .iter_mut()
            .find(|case| case.modulus == modulus && case.formula == formula)
        {
            Some(case) => case.residues.push(residue),
            None => cases.push(Case {
                modulus,
                residues: vec![residue],
                formula,
            }),
        }
    }
    // The case that would be longest to write becomes the `else`.
    cases.sort_by_key(|case| (case.modulus, case.residues.len()));
    let mut chain = cases.pop().map_or(0.into(), |case| case.formula);
    cases.retain(|case| case.formula != chain);
    for mut case in cases.into_iter().rev() {
        case.residues.sort_unstable();
        chain = (Node::slot(variable) % case.modulus)
            .among(&case.residues)
            .then(case.formula, chain);
    }
    chain
}
