//! Builds the quotient of a family one member at a time, so that a limit still leaves the quotient of the members so far.

use std::sync::Arc;

use crate::base::{Budget, Result};
use crate::games::octal::Period;
use crate::ir::{Piece, Position, Run, Term};
use crate::misere::{Algebra, Element, Monoid, Valuation};
use crate::solve::images::Theory;
use crate::solve::solver::Solver;

/// The certified quotient of the members so far, and of all that play reaches from them. A limit leaves it as it was.
pub(crate) struct Mapping<'p> {
    theory: Theory<'p>,
    members: Vec<Position>,
    pub monoid: Arc<Monoid>,
    pub images: Vec<Element>,
}

impl<'p> Solver<'p> {
    /// The mapping of no members. Those to come lie on `line`, if there is one.
    pub(crate) fn mapping(&mut self, line: Option<&Run>, budget: &Budget) -> Result<Mapping<'p>> {
        let line = line
            .map(|run| self.coded_line(&Piece::Run(run.clone().into()), 0, budget))
            .transpose()?
            .flatten();
        let theory = Theory::new(
            self.program,
            Vec::new(),
            line.into_iter().collect(),
            Valuation::by_quotient(budget)?,
        );
        Ok(Mapping {
            theory,
            members: Vec::new(),
            monoid: Arc::new(Monoid::trivial()),
            images: Vec::new(),
        })
    }
}

impl Mapping<'_> {
    pub(crate) fn add(&mut self, member: &[Term], budget: &Budget) -> Result<()> {
        budget.grow(&mut self.members, 1)?;
        let image = self.theory.compute_image(member, budget)?;
        if let Algebra::Quotient(monoid) = self.theory.algebra().clone()
            && !Arc::ptr_eq(&monoid, &self.monoid)
        {
            let mut images = Vec::new();
            for earlier in &self.members {
                images.push(Algebra::element(
                    &self.theory.compute_image(earlier, budget)?,
                ));
            }
            self.images = images;
            self.monoid = monoid;
        }
        self.members.push(member.to_vec());
        self.images.push(Algebra::element(&image));
        Ok(())
    }

    /// The period of the line, once it is proved. The quotient is then that of all its heaps.
    pub(crate) fn period(&self) -> Option<Period> {
        let is_current = matches!(self.theory.algebra(), Algebra::Quotient(monoid) if Arc::ptr_eq(monoid, &self.monoid));
        if is_current && !self.theory.index.lines.is_empty() {
            self.theory.period(0)
        } else {
            None
        }
    }

    /// Tries to prove the period now, without waiting for the line to grow.
    pub(crate) fn finish(&mut self, budget: &Budget) -> Result<()> {
        (0..self.theory.index.lines.len())
            .try_for_each(|line| self.theory.seek_period(line, budget))
    }

    /// The images of the line's heaps from 0, up to the end of the first period.
    pub(crate) fn first_period(&self) -> Option<Vec<Element>> {
        let Period {
            preperiod, period, ..
        } = self.period()?;
        (0..preperiod + period)
            .map(|size| {
                self.theory
                    .line_image(0, &size.into())
                    .map(|image| Algebra::element(&image))
            })
            .collect()
    }
}
