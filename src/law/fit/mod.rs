//! Formulas for a table.

use super::data::Data;
use super::expr::Expr;
use crate::base::{Budget, Result};

pub(super) struct Fitter<'a> {
    pub constants: &'a [i64],
    pub effort: usize,
}

type Stage = fn(&Fitter, &Data, &Budget) -> Result<Option<Expr>>;

pub(super) const STAGES: [Stage; 0] = [];

impl Fitter<'_> {
    pub(super) fn shorter(&self, data: &Data, _size: usize, budget: &Budget) -> Result<Option<Expr>> {
        data.patched(Expr::outcome(data.values[data.len() - 1], data.winner), budget)
    }
}
