//! The arithmetic for sharing out each `total` among the cases of a generated input.
//!
//! A case is given an allowance of each total. The variables that a total depends on are then capped, at the largest
//! value whose case keeps to that allowance.

use crate::base::Int;
use crate::ir::Problem;

/// How the cases of a large input spend a total.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spread {
    /// Each case takes all that it can.
    FewLarge,
    /// There are as many cases as can be, with equal shares.
    ManySmall,
}

/// One amount for each `total` of a problem, in the order of the statements.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Amounts(pub Vec<Int>);

impl Amounts {
    pub(super) fn bounds(problem: &Problem) -> Self {
        Self(problem.totals().map(|(_, most)| most.clone()).collect())
    }

    fn combined(&self, other: &Self, combine: impl Fn(&Int, &Int) -> Int) -> Self {
        Self(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(left, right)| combine(left, right))
                .collect(),
        )
    }

    pub(super) fn minus(&self, other: &Self) -> Self {
        self.combined(other, |left, right| left - right)
    }

    pub(super) fn least(&self, other: &Self) -> Self {
        self.combined(other, |left, right| left.min(right).clone())
    }

    pub(super) fn is_within(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .all(|(left, right)| left <= right)
    }

    /// How many whole cases of this cost fit in these amounts.
    pub(super) fn cases_paid(&self, cost: &Self) -> u64 {
        let paid = self.0.iter().zip(&cost.0).filter(|(_, cost)| **cost > 0);
        paid.map(|(amount, cost)| (amount / cost).max(Int::ZERO).saturate())
            .min()
            .unwrap_or(u64::MAX)
    }

    /// The allowance of the next of so many cases, which leaves `least` for each of the others.
    pub(super) fn share(&self, cases: u64, least: &Self, spread: Spread) -> Self {
        self.combined(least, |left, least| match spread {
            Spread::FewLarge => (left - least * Int::from(cases - 1)).max(left / Int::from(cases)),
            Spread::ManySmall => left / Int::from(cases),
        })
    }
}

/// The largest values that are drawn for some variables, or for the lengths of some words.
#[derive(Clone, Default)]
pub(super) struct Caps {
    by_slot: Vec<(usize, Int)>,
    /// Whether a lone number is drawn at its cap, as a count always is, so that the whole allowance is spent.
    pub fills: bool,
}

impl Caps {
    pub(super) fn of(&self, slot: usize) -> Option<&Int> {
        self.by_slot
            .iter()
            .find(|(capped, _)| *capped == slot)
            .map(|(_, cap)| cap)
    }

    pub(super) fn is_filled(&self, slot: usize) -> bool {
        self.fills && self.of(slot).is_some()
    }

    pub(super) fn lowered(&self, amount: u32) -> Self {
        let by_slot = self
            .by_slot
            .iter()
            .map(|(slot, cap)| (*slot, cap - i64::from(amount)))
            .collect();
        Self {
            by_slot,
            fills: self.fills,
        }
    }

    pub(super) fn set(&mut self, slots: &[usize], cap: &Int) {
        self.by_slot.retain(|(slot, _)| !slots.contains(slot));
        self.by_slot
            .extend(slots.iter().map(|&slot| (slot, cap.clone())));
    }
}
