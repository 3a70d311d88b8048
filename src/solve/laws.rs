//! The solver's side of the law service: it supplies the exact values, and takes laws with their grounds.

use std::sync::Arc;

use super::grounds::{Grounded, Grounds};
use super::law_grounds::grounds_of_law;
use super::method::{Need, SolverContext};
use super::solver::Solver;
use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Function, Node, Slice, Term};
use crate::law::{self, Checked, Depth, Finding, Request, Source, Subject, Want};
use crate::prove::{self, Claim};

impl Solver<'_> {
    /// A law of a family that a user or a problem states, whose members may differ in convention.
    pub(crate) fn family_law(
        &mut self,
        subject: &Subject,
        request: Request,
        budget: &Budget,
    ) -> Result<Finding> {
        let laws = self.laws.clone();
        self.as_oracle(subject.family, |oracle| {
            laws.seek(subject, request, oracle, budget)
        })
    }

    /// Holds a user's law against the rules.
    pub(crate) fn check(
        &mut self,
        subject: &Subject,
        law: &Arc<Function>,
        budget: &Budget,
    ) -> Result<Checked> {
        self.as_oracle(subject.family, |oracle| {
            law::check(subject, law, Depth::Full, oracle, budget)
        })
    }

    pub(super) fn slice_law(
        &mut self,
        slice: &Slice,
        request: Request,
        budget: &Budget,
    ) -> Result<Option<law::Law>> {
        let Some(family) = law::family_of(self.program, slice, budget)? else {
            return Ok(None);
        };
        let law = self
            .law(
                &Subject::new(self.program, &family, self.misere),
                request,
                budget,
            )?
            .law();
        // The prover reads all its laws in one program, which is that of the rules.
        Ok(law.filter(|law| !law.has_own_definitions()))
    }

    /// A law for a slice, and after it those for what its play reaches if its proof needed any.
    pub(super) fn slice_claims(
        &mut self,
        slice: &Slice,
        need: Need,
        budget: &Budget,
    ) -> Result<Option<Grounded<Vec<Claim>>>> {
        let alone = |law: Arc<Function>| {
            vec![Claim {
                slice: slice.clone(),
                law,
            }]
        };
        if slice.slots.is_empty() {
            let answer = self.position(&[slice.member(&[]).into()], need, budget)?;
            return Ok(Some(answer.map(|verdict| {
                let body = verdict
                    .value()
                    .map_or(Node::truth(verdict.first_wins()), |value| {
                        Node::constant(value.0.clone())
                    });
                alone(Function::built("law", Vec::new(), body).into())
            })));
        }
        let want = match need {
            Need::Value => Want::Value,
            Need::Either => Want::Either,
            Need::Winner => Want::Winner,
        };
        let Some(law) = self.slice_law(slice, Request::whole(want, Source::QUICKEST), budget)?
        else {
            return Ok(None);
        };
        let claims = match law.proof() {
            Some(proof) if !proof.claims.is_empty() => proof.claims.clone(),
            _ => alone(law.function()),
        };
        Ok((law.is_proved() || self.conjectures)
            .then(|| Grounded::new(claims, grounds_of_law(&law, slice.game))))
    }

    /// One law for each of the slices, if all have one.
    pub(crate) fn claims(
        &mut self,
        slices: &[Slice],
        need: Need,
        grounds: &mut Grounds,
        budget: &Budget,
    ) -> Result<Option<Vec<Claim>>> {
        let mut all = Vec::new();
        for slice in slices {
            let Some(claims) = self.slice_claims(slice, need, budget)? else {
                return Ok(None);
            };
            all.push(claims.on(grounds).swap_remove(0));
        }
        Ok(Some(all))
    }

    /// Whether a law for one of a position's games might be proved.
    pub(crate) fn may_prove(&self, position: &[Term], budget: &Budget) -> Result<bool> {
        let program = self.program;
        let budget = &budget.allowing(effort::BRIEF);
        let mut seen = Vec::new();
        for component in position.iter().map(|term| term.piece.sample()) {
            if seen.contains(&component.game) {
                continue;
            }
            seen.push(component.game);
            for slice in [
                Slice::new(component, program.moving(component.game)),
                Slice::whole(program, component.game),
            ] {
                if slice.args.len() == component.args.len()
                    && prove::slices(program, &slice, budget).or_limit()?.is_some()
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
