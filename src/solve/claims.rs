//! The laws that automata count by, with their grounds.

use std::sync::Arc;

use super::grounds::{Grounded, Grounds};
use super::method::Need;
use super::methods::grounds_of_law;
use super::solver::Solver;
use crate::base::{Budget, Int, MILLION, OrLimit, Result};
use crate::ir::{Function, Node, Run, Term};
use crate::law::proof::{self, Occasion, Trial};
use crate::law::{Finding, Search, Subject, Want};
use crate::prove::{self, Claim, Slice};

/// The effort for a period that a table proves.
const PERIOD_STEPS: u64 = 100 * MILLION;
/// The effort for telling whether the prover can read some rules.
const READING_STEPS: u64 = 10 * MILLION;

impl Solver<'_> {
    /// A law for a slice, and after it those for what its play reaches if its proof needed any.
    pub(super) fn slice_claims(
        &mut self,
        slice: &Slice,
        need: Need,
        budget: &Budget,
    ) -> Result<Option<Grounded<Vec<Claim>>>> {
        let Self { program, misere, .. } = *self;
        let alone = |law: Arc<Function>| vec![Claim { slice: slice.clone(), law }];
        if slice.slots.is_empty() {
            let answer = self.position(&[slice.member(&[]).into()], need, budget)?;
            return Ok(Some(answer.map(|verdict| {
                let body =
                    verdict.value().map_or(Node::truth(verdict.first_wins()), |value| Node::constant(value.0.clone()));
                alone(Function::built("law", Vec::new(), body).into())
            })));
        }
        let Some(family) = proof::family_of(program, slice, budget)? else { return Ok(None) };
        let subject = Subject { program, family: &family, misere, bound: None, asked: None };
        let mut at_hand = proof::at_hand(program, slice, misere, budget)?;
        at_hand.sort_by_key(|law| need == Need::Winner && !law.body.is_boolean());
        for law in at_hand {
            if let Trial::Proved(proof) = proof::trial(&subject, &law, Occasion::Passing, self, budget)?
                && (need != Need::Value || !proof.argument.is_for_winner)
            {
                let grounds = Grounds::proof(slice.game, &proof.argument.steps);
                return Ok(Some(Grounded::new(proof.claims, grounds)));
            }
        }
        if let [slot] = slice.slots[..] {
            let line =
                Run { template: slice.member(&[]), slot, first: Int::ZERO, step: Int::ONE, count: u64::MAX.into() };
            if let Some(period) = self.proved_law(&line, PERIOD_STEPS, budget)? {
                return Ok(Some(period.map(|law| alone(law.as_function()))));
            }
        }
        let want = match need {
            _ if misere => Want::Winner,
            Need::Value => Want::Value,
            Need::Either => Want::Either,
            Need::Winner => Want::Winner,
        };
        let found = self.seeking(&[slice.game], |solver| Search::new(want).finish(&subject, solver, budget))?;
        let Finding::Law(law) = found else { return Ok(None) };
        if law.has_own_definitions() {
            return Ok(None);
        }
        let claims = law.proof().map_or_else(|| alone(law.as_function()), |proof| proof.claims.clone());
        Ok((law.is_proved() || self.conjectures).then(|| Grounded::new(claims, grounds_of_law(&law, slice.game))))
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
            let Some(claims) = self.slice_claims(slice, need, budget)? else { return Ok(None) };
            all.push(claims.on(grounds).swap_remove(0));
        }
        Ok(Some(all))
    }

    /// Whether a law for one of a position's games might be proved.
    pub(crate) fn may_prove(&self, position: &[Term], budget: &Budget) -> Result<bool> {
        let budget = &budget.allowing(READING_STEPS);
        let mut seen = Vec::new();
        for component in position.iter().map(|term| term.piece.sample()) {
            if !seen.contains(&component.game) {
                seen.push(component.game);
                for slice in [
                    Slice::new(component, self.program.moving(component.game)),
                    Slice::whole(self.program, component.game),
                ] {
                    if slice.args.len() == component.args.len()
                        && prove::slices(self.program, &slice, budget).or_limit()?.is_some()
                    {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }
}
