//! One round of lemmas: the order in which their kinds are tried.

use super::lemmas::{Lemmas, Met, Proposals};
use super::model::Model;
use super::terms::Term;
use super::{totals, xors};
use crate::base::{Budget, Result};

/// The steps that making and testing one lemma costs.
const LEMMA_STEPS: u64 = 40;

impl Lemmas<'_> {
    /// Some new lemmas that are false in the model, from the simplest kind that has any.
    pub(super) fn broken_by(&mut self, model: &Model, budget: &Budget) -> Result<Vec<Term>> {
        let kinds: [fn(&mut Lemmas, &Model) -> Proposals; _] = [
            |lemmas, model| lemmas.congruences(model),
            |lemmas, model| lemmas.extremes(model),
            |lemmas, model| lemmas.orders(model),
            xors::lemmas,
            totals::lemmas,
            xors::parities,
            |lemmas, model| lemmas.ranks(model),
        ];
        let mut untested = Vec::new();
        for kind in kinds {
            let mut proposals = kind(self, model);
            budget.spend(self.atom_count() as u64 + LEMMA_STEPS * proposals.len() as u64)?;
            proposals.retain(|&lemma| self.is_admissible(lemma));
            let broken: Vec<Met> = proposals
                .extract_if(.., |lemma| !model.holds(lemma.term))
                .collect();
            if !broken.is_empty() {
                return Ok(self.admit(broken));
            }
            untested.extend(proposals);
        }
        // The model knows nothing of a fold that it has not met, so a lemma about one may only seem to hold.
        untested.retain(|lemma| self.has_new_fold(lemma.term));
        let youngest = untested.iter().map(|lemma| lemma.generation).min();
        untested.retain(|lemma| Some(lemma.generation) == youngest);
        Ok(self.admit(untested))
    }
}
