//! Formulas for a table, in any number of variables.

mod bank;
mod beatty;
mod cases;
mod compose;
mod features;
mod folded;
mod predicates;
mod sample;
mod search;
mod words;

use super::data::Data;
use super::expr::Expr;
use super::shape::shapes;
use crate::base::{Budget, OrLimit, Result};

#[derive(Clone, Copy)]
pub(super) struct Fitter<'a> {
    /// The numbers that the rules state, which a formula may use.
    pub constants: &'a [i64],
    /// From 0. Each step up allows longer formulas, at about ten times the work.
    pub effort: usize,
}

/// Proposes a formula that fits the whole of the table that it is given.
type Stage = fn(&Fitter, &Data, &Budget) -> Result<Option<Expr>>;

/// The quick searches and those with short results come first.
pub(super) const STAGES: [Stage; 9] = [
    |fitter, data, budget| search::formula(fitter, data, 5, budget),
    compose::separable,
    |_, data, budget| beatty::pairs(data, budget),
    compose::sliding_window,
    |fitter, data, budget| search::formula(fitter, data, usize::MAX, &budget.share(0.4, f64::INFINITY)),
    compose::through_feature,
    compose::slices,
    cases_or_table,
    |fitter, data, budget| cases::decision_list(fitter, data, cases::Breadth::Wide, budget),
];

fn cases_or_table(fitter: &Fitter, data: &Data, budget: &Budget) -> Result<Option<Expr>> {
    let table = folded::table(data, budget)?;
    let cases = cases::decision_list(fitter, data, cases::Breadth::Narrow, budget).or_limit()?.flatten();
    Ok(cases.into_iter().chain(table).min_by_key(Expr::size))
}

impl Fitter<'_> {
    /// A formula that a reader would take over a structured law of the given size.
    pub(super) fn shorter(&self, data: &Data, size: usize, budget: &Budget) -> Result<Option<Expr>> {
        let cost = match size {
            0..=3 => return Ok(None),
            4..=20 => 5,
            _ => 7,
        };
        Ok(search::formula(self, data, cost, budget)?.filter(|expr| expr.size() < size))
    }

    /// The shortest law for a function of one variable that is a part of a larger law.
    fn part(&self, data: &Data, budget: &Budget) -> Result<Option<Expr>> {
        let mut structured = None;
        for shape in shapes(data, budget)? {
            structured = structured.or(data.patched(shape.expr(data.winner), budget)?);
        }
        let brief = budget.share(0.3, 1.0);
        let formula = self.shorter(data, structured.as_ref().map_or(usize::MAX, Expr::size), &brief);
        Ok(formula.or_limit()?.flatten().or(structured))
    }
}
