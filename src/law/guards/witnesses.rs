//! Tests a law at the witnesses of branches, and at the positions around them where a branch is most likely to matter.

use rustc_hash::FxHashSet;

use super::conditions::Conditions;
use super::inputs::with;
use super::search::{Search, Witness};
use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::ir::Args;

/// A branch changes what positions this far above its witness can move to.
const NEIGHBOURS: i64 = 4;
/// From how many variants of a witness a move to a lost position is sought. Each has a fair chance to show a fault.
const VARIANTS_AIMED: usize = 32;

/// What the test of a law at one position came to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Support {
    BorneOut,
    Refuted,
    /// Too little could be computed to tell.
    Unknown,
    /// The law does not speak of the position.
    Outside,
}

pub(crate) struct Tested {
    pub support: Support,
    /// Under a law for the winner, the variables of a lost option if one turned up.
    pub lost: Option<Args>,
}

impl From<Support> for Tested {
    fn from(support: Support) -> Self {
        Self {
            support,
            lost: None,
        }
    }
}

impl Support {
    pub(crate) fn of_agreement(agrees: bool) -> Self {
        if agrees {
            Self::BorneOut
        } else {
            Self::Refuted
        }
    }
}

/// Tests the law at the position with these variables, within the allowance.
pub(crate) type Test<'t> = dyn FnMut(&Args, &Budget) -> Result<Tested> + 't;

/// The positions that differ from this one in one integer, and that the law calls lost.
pub(crate) type LostBeside<'t> = dyn Fn(&Args, &Budget) -> Result<Vec<Args>> + 't;

pub(crate) enum Coverage {
    Complete,
    /// The law fails at these variables, or at one of the options there.
    Refuted(Args),
    /// No test bears the law out at this branch. The text follows "where".
    Lacking(String),
}

/// The law under test.
pub(crate) struct Candidate<'t> {
    pub test: &'t mut Test<'t>,
    pub lost_beside: &'t LostBeside<'t>,
}

impl Candidate<'_> {
    /// Tests the law at witnesses from beyond its table, each of which must bear it out.
    pub(super) fn test_witnesses(
        &mut self,
        witnesses: &[Witness],
        conditions: &Conditions,
        search: &mut Search,
        budget: &Budget,
    ) -> Result<Coverage> {
        let mut tested = FxHashSet::default();
        for witness in witnesses {
            if !tested.insert(&witness.values) {
                continue;
            }
            let lacking = || Ok(Coverage::Lacking(conditions.describe(witness.branch)));
            let Tested { support, lost } =
                (self.test)(&witness.values, &budget.allowing(effort::PART))?;
            match support {
                Support::Refuted => return Ok(Coverage::Refuted(witness.values.clone())),
                Support::Unknown => return lacking(),
                Support::BorneOut | Support::Outside => {}
            }
            let allowance = budget.allowing(effort::PASSING / witnesses.len() as u64);
            // A guard that bans an amount matters most where that amount is the winning move.
            for values in witness
                .amounts
                .iter()
                .rev()
                .flat_map(|amount| lost.iter().flat_map(|lost| raised(lost, amount)))
            {
                let share = allowance.share(2);
                match (self.test)(&values, &share)?.support {
                    Support::Refuted => return Ok(Coverage::Refuted(values)),
                    // The effort was enough, and no winning move showed.
                    Support::Unknown if !share.is_spent() => return lacking(),
                    _ => {}
                }
            }
            if let Some(values) = self.refuted_around(witness, search, &allowance)? {
                return Ok(Coverage::Refuted(values));
            }
        }
        Ok(Coverage::Complete)
    }

    /// A position near the witness at which the law fails.
    pub(super) fn refuted_around(
        &mut self,
        witness: &Witness,
        search: &mut Search,
        allowance: &Budget,
    ) -> Result<Option<Args>> {
        let variants = search
            .variants(witness, allowance)
            .or_limit()?
            .unwrap_or_default();
        let mut nearby: Vec<Args> = (1..=NEIGHBOURS)
            .flat_map(|amount| raised(&witness.values, &amount.into()))
            .collect();
        let aiming = allowance.share(4);
        // The last variants have moved furthest from the witness, in the variables that its branch leaves free.
        for variant in variants.iter().rev().take(VARIANTS_AIMED) {
            nearby.extend(
                self.aimed(variant, search, &aiming)
                    .or_limit()?
                    .unwrap_or_default(),
            );
        }
        nearby.extend(variants.into_iter().map(|variant| variant.values));
        let mut seen = FxHashSet::default();
        nearby.retain(|values| seen.insert(values.clone()));
        self.first_refuted(nearby, allowance)
    }

    /// Positions that take the witness's branch, and at which the move that it decides might be the winning one. That move
    /// is taken to lower one variable by one of the integers in scope, or to one of them.
    fn aimed(&self, witness: &Witness, search: &Search, budget: &Budget) -> Result<Vec<Args>> {
        let mut aimed = Vec::new();
        // It takes another variable to make the option lost.
        if witness.values.len() < 2 {
            return Ok(aimed);
        }
        for (moved, before) in witness.values.iter().enumerate() {
            let Some(heap) = before.as_int() else {
                continue;
            };
            let mut afters: Vec<Int> = witness
                .amounts
                .iter()
                .flat_map(|amount| [heap - amount, amount.clone()])
                .filter(|after| !after.is_negative() && after < heap)
                .collect();
            afters.sort();
            afters.dedup();
            for after in afters {
                let option = with(&witness.values, moved, after.into());
                for lost in (self.lost_beside)(&option, budget)? {
                    let values = with(&lost, moved, before.clone());
                    if lost[moved] == option[moved]
                        && search.taking(witness, &values, budget)?.is_some()
                    {
                        aimed.push(values);
                    }
                }
            }
        }
        Ok(aimed)
    }

    /// Each test may take half of the allowance that is left, so that one slow test does not crowd out the rest.
    pub(super) fn first_refuted(
        &mut self,
        positions: Vec<Args>,
        allowance: &Budget,
    ) -> Result<Option<Args>> {
        for values in positions {
            if (self.test)(&values, &allowance.share(2))
                .or_limit()?
                .is_some_and(|tested| tested.support == Support::Refuted)
            {
                return Ok(Some(values));
            }
        }
        Ok(None)
    }
}

/// The positions in which one integer variable is larger by `amount`.
fn raised(values: &Args, amount: &Int) -> Vec<Args> {
    let raise = |variable: usize| {
        Some(with(
            values,
            variable,
            (values[variable].as_int()? + amount).into(),
        ))
    };
    (0..values.len()).filter_map(raise).collect()
}
