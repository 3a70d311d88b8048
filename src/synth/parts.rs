//! Fits a small function that is a part of a larger law.

use super::bank::words::Vocabulary;
use super::cases::{Breadth, cases};
use super::fitter::{Fitter, MEDIUM, SHORT, clearest, is_plain};
use super::formula::formula;
use super::shape::shapes;
use super::simplify::simplified;
use super::sketches::split;
use super::{Data, lost, table};
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::Node;

/// A function that has no other inputs may be written as a list of this many values.
const LONGEST_LISTED: usize = 32;

impl Fitter<'_> {
    /// The cheapest formula up to the cost `most`, if the allowance reaches it.
    pub(super) fn formula(
        &self,
        data: &Data,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Node>> {
        Ok(formula(self, data, Vocabulary::Full, most, budget)
            .or_limit()?
            .flatten())
    }

    /// `other`, unless a few cases say the same more plainly.
    pub(super) fn or_cases(
        &self,
        data: &Data,
        vocabulary: Vocabulary,
        other: Option<Node>,
        budget: &Budget,
    ) -> Result<Option<Node>> {
        let breadth = Breadth::narrow(vocabulary, self.depth);
        let cases = cases(self, data, breadth, budget).or_limit()?.flatten();
        Ok(clearest(other.into_iter().chain(cases)))
    }

    /// A short law for a function of integers that is a part of a larger law.
    pub(super) fn part(&self, data: &Data, budget: &Budget) -> Result<Option<Node>> {
        let first = data.values.first().copied().unwrap_or(0);
        if data.values.iter().all(|&value| value == first) {
            return Ok(Some(Node::outcome(first, data.winner)));
        }
        let law = if data.arity == 1 {
            self.line(data, budget)?
        } else {
            self.block(data, budget)?
        };
        law.map(|law| simplified(law, data, budget)).transpose()
    }

    fn line(&self, data: &Data, budget: &Budget) -> Result<Option<Node>> {
        let mut structured = None;
        if let Some(first) = data.first_of_line()
            && data.is_complete
            && data.len() <= LONGEST_LISTED
        {
            structured = Some((Node::slot(0) - first).select(&data.values, data.winner));
        }
        for shape in shapes(data, budget)? {
            let law = data.patched(shape.expr(data.winner), budget)?;
            structured = clearest(structured.into_iter().chain(law));
        }
        let size = structured.as_ref().map_or(usize::MAX, Node::size);
        let brief = &budget.share(3).allowing(effort::FORMULA);
        match self.shorter(data, size, brief)?.or(structured) {
            None => self.after_first_win(data, brief),
            found => Ok(found),
        }
    }

    /// A function that is 0 up to some point, and a short formula in the distance from there.
    fn after_first_win(&self, data: &Data, budget: &Budget) -> Result<Option<Node>> {
        let start = data.rows().find(|&(_, value)| value != 0);
        let Some((&[start @ 1..=i64::MAX], _)) = start else {
            return Ok(None);
        };
        let later = data.rows().filter(|(point, _)| point[0] >= start);
        let rest = Data::of_pairs(
            later.map(|(point, value)| (point[0] - start, value)),
            data.winner,
        );
        if data.winner || !rest.is_ample() {
            return Ok(None);
        }
        let n = || Node::slot(0);
        let formula = self.formula(&rest, SHORT - 1, budget)?;
        Ok(formula.map(|formula| n().below(start).then(0, formula.with(&[n() - start]))))
    }

    fn block(&self, data: &Data, budget: &Budget) -> Result<Option<Node>> {
        // Some odd formula fits any small table, so there cases are tried first.
        let mut short = None;
        if !data.is_complete {
            short = self.formula(data, SHORT, budget)?;
        }
        if short.as_ref().is_some_and(is_plain) {
            return Ok(short);
        }
        if data.winner
            && let Some(clauses) = lost::clauses(data, &budget.share(3)).or_limit()?.flatten()
        {
            return Ok(Some(clauses));
        }
        if let Some(linear) = self.or_cases(data, Vocabulary::Linear, None, &budget.share(3))? {
            return Ok(Some(linear));
        }
        let longer = match short {
            None => self.formula(data, MEDIUM, &budget.share(3))?,
            short => short,
        };
        if let Some(law) = self.or_cases(data, Vocabulary::Full, longer, &budget.share(2))? {
            return Ok(Some(law));
        }
        match table::periodic(data, budget)? {
            None => split::by_states(self, data, budget),
            table => Ok(table),
        }
    }

    /// A law for examples at which the variable `axis`, if it is one, has one value.
    pub(super) fn on_face(
        &self,
        face: &Data,
        axis: usize,
        budget: &Budget,
    ) -> Result<Option<Node>> {
        if axis >= face.arity || face.arity == 1 {
            return self.part(face, budget);
        }
        let others: Vec<usize> = (0..face.arity).filter(|&other| other != axis).collect();
        let without = |(point, value): (&[i64], i64)| {
            (
                others.iter().map(|&at| point[at]).collect::<Vec<_>>(),
                value,
            )
        };
        let Some(smaller) = Data::of_rows(others.len(), face.rows().map(without), face.winner)
        else {
            return Ok(None);
        };
        let args: Vec<Node> = others.into_iter().map(Node::slot).collect();
        let params = &["a", "b", "c", "d", "e", "f", "g", "h"];
        let (Some(part), Some(params)) = (self.part(&smaller, budget)?, params.get(..args.len()))
        else {
            return Ok(None);
        };
        Ok(Some(part.applied(args, "in_state", params)))
    }

    /// A formula that is at most half as long as a structured law of the given size, and so worth printing in its place.
    pub(super) fn shorter(
        &self,
        data: &Data,
        size: usize,
        budget: &Budget,
    ) -> Result<Option<Node>> {
        let cost = match size {
            0..=3 => return Ok(None),
            4..=20 => SHORT,
            _ => MEDIUM,
        };
        let formula = self.formula(data, cost, budget)?;
        Ok(formula.filter(|expr| 2 * (expr.size() + expr.obscurity()) <= size))
    }
}
