//! Fits formulas to a table of values, in any number of variables.
//!
//! `search` enumerates single formulas and `cases` joins them into an `if` chain. Both draw on the `bank` of short formulas.
//! Most other files each recognise one kind of law, and [`STAGES`] gives the order in which they are tried. A result fits only
//! the data that it was shown, so the caller must test it.

mod bank;
mod beatty;
mod cases;
mod compose;
mod euclid;
mod features;
mod folded;
pub(super) mod parametric;
mod predicates;
mod sample;
mod search;
mod skips;
mod sparse;
mod stretched;
pub(super) mod words;

use super::data::Data;
use super::lines::Lines;
use super::shape::shapes;
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::Node;

#[derive(Clone, Copy)]
pub(super) struct Fitter<'a> {
    /// The numbers that the rules state, which a formula may use.
    pub constants: &'a [i64],
    /// From 0. Each step up allows longer formulas, at about ten times the work.
    pub effort: usize,
}

type Fit = fn(&Fitter, &Data, &Budget) -> Result<Option<Node>>;

/// One way to propose a formula, from the table or from values that it asks for.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    Table(Fit),
    /// It computes the values that it needs, so the larger table of a later round would not help it.
    Lines(fn(&Fitter, &mut Lines, &Budget) -> Result<Option<Node>>),
}

/// The quick searches and those with short results come first.
pub(super) const STAGES: [Stage; 16] = [
    Stage::Table(|fitter, data, budget| {
        clearest(
            fitter,
            data,
            search::formula(fitter, data, 5, budget)?,
            budget,
        )
    }),
    Stage::Table(compose::separable),
    Stage::Table(|_, data, budget| beatty::pairs(data, budget)),
    Stage::Table(compose::sliding_window),
    Stage::Table(|fitter, data, budget| {
        let formula = search::formula(fitter, data, usize::MAX, &budget.share(2))?;
        clearest(fitter, data, formula, budget)
    }),
    Stage::Table(compose::slices),
    Stage::Table(parametric::periodic),
    Stage::Table(folded::in_blocks),
    Stage::Lines(stretched::law),
    Stage::Lines(skips::law),
    Stage::Table(compose::through_feature),
    Stage::Table(|_, data, budget| sparse::lost_sequence(data, budget)),
    Stage::Table(|fitter, data, budget| {
        or_cases(fitter, data, folded::table(data, budget)?, budget)
    }),
    Stage::Table(euclid::recursion),
    Stage::Table(compose::from_one),
    Stage::Table(|fitter, data, budget| {
        cases::decision_list(fitter, data, cases::Breadth::Wide, budget)
    }),
];

/// The formula, unless it is obscure and cases say the same more plainly.
fn clearest(
    fitter: &Fitter,
    data: &Data,
    formula: Option<Node>,
    budget: &Budget,
) -> Result<Option<Node>> {
    match &formula {
        Some(found) if found.obscurity() > 0 => {
            or_cases(fitter, data, formula, &budget.allowing(effort::PASSING))
        }
        _ => Ok(formula),
    }
}

fn or_cases(
    fitter: &Fitter,
    data: &Data,
    other: Option<Node>,
    budget: &Budget,
) -> Result<Option<Node>> {
    let cases = cases::decision_list(fitter, data, cases::Breadth::Narrow, budget)
        .or_limit()?
        .flatten();
    Ok(other
        .into_iter()
        .chain(cases)
        .min_by_key(|law| law.size() + 2 * law.obscurity()))
}

impl Fitter<'_> {
    /// A formula that is at most half as long as a structured law of the given size, and so worth printing in its place.
    pub(super) fn shorter(
        &self,
        data: &Data,
        size: usize,
        budget: &Budget,
    ) -> Result<Option<Node>> {
        let cost = match size {
            0..=3 => return Ok(None),
            4..=20 => 5,
            _ => 7,
        };
        Ok(search::formula(self, data, cost, budget)?
            .filter(|expr| 2 * (expr.size() + expr.obscurity()) <= size))
    }

    /// A short formula with no obscure operation, which no later search would improve on.
    pub(super) fn plain(&self, data: &Data, budget: &Budget) -> Result<Option<Node>> {
        Ok(search::formula(self, data, 5, budget)?.filter(|formula| formula.obscurity() == 0))
    }

    /// A law for a table that has no rules to test it against. The table's last quarter is held back as the test.
    pub(super) fn law(&self, data: &Data, budget: &Budget) -> Result<Option<Node>> {
        if !data.is_ample() {
            return Ok(None);
        }
        let training = data.training();
        let line: Fit = |fitter, data, budget| {
            if data.arity == 1 {
                fitter.part(data, budget)
            } else {
                Ok(None)
            }
        };
        let stages = STAGES.into_iter().filter_map(|stage| {
            if let Stage::Table(fit) = stage {
                Some(fit)
            } else {
                None
            }
        });
        for fit in [line].into_iter().chain(stages) {
            if let Some(law) = fit(self, &training, &budget.share(2)).or_limit()?.flatten()
                && data
                    .misfits(&law, 1, budget)
                    .or_limit()?
                    .is_some_and(|misfits| misfits.is_empty())
            {
                return Ok(Some(law));
            }
        }
        Ok(None)
    }

    /// The shortest law for a function of one variable that is a part of a larger law.
    fn part(&self, data: &Data, budget: &Budget) -> Result<Option<Node>> {
        let mut structured = None;
        for shape in shapes(data, budget)? {
            structured = structured.or(data.patched(shape.expr(data.winner), budget)?);
        }
        let brief = budget.share(3).allowing(effort::PART);
        let formula = self.shorter(
            data,
            structured.as_ref().map_or(usize::MAX, Node::size),
            &brief,
        );
        Ok(formula.or_limit()?.flatten().or(structured))
    }
}
