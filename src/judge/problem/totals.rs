//! Shares out each `total` among the cases of a generated input.
//!
//! A case is given an allowance of each total. The variables that a total depends on are then capped, at the largest
//! value whose case keeps to that allowance.

use super::draft::{Choices, Style};
use super::generate::Trial;
use crate::base::{Int, Result};
use crate::ir::{Item, ListFunction, Node, Op, Problem, Statement};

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
        Self(self.0.iter().zip(&other.0).map(|(left, right)| combine(left, right)).collect())
    }

    pub(super) fn minus(&self, other: &Self) -> Self {
        self.combined(other, |left, right| left - right)
    }

    pub(super) fn least(&self, other: &Self) -> Self {
        self.combined(other, |left, right| left.min(right).clone())
    }

    fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(left, right)| left <= right)
    }

    /// How many whole cases of this cost are paid for.
    pub(super) fn cases_paid(&self, cost: &Self) -> u64 {
        let paid = self.0.iter().zip(&cost.0).filter(|(_, cost)| **cost > 0);
        paid.map(|(amount, cost)| (amount / cost).max(Int::ZERO).saturate()).min().unwrap_or(u64::MAX)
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
        self.by_slot.iter().find(|(capped, _)| *capped == slot).map(|(_, cap)| cap)
    }

    pub(super) fn is_filled(&self, slot: usize) -> bool {
        self.fills && self.of(slot).is_some()
    }

    pub(super) fn lowered(&self, amount: u32) -> Self {
        let by_slot = self.by_slot.iter().map(|(slot, cap)| (*slot, cap - i64::from(amount))).collect();
        Self { by_slot, fills: self.fills }
    }

    fn set(&mut self, slots: &[usize], cap: &Int) {
        self.by_slot.retain(|(slot, _)| !slots.contains(slot));
        self.by_slot.extend(slots.iter().map(|&slot| (slot, cap.clone())));
    }
}

/// Caps that were found for one allowance.
#[derive(Clone)]
pub(super) struct Fit {
    pub caps: Caps,
    allowance: Amounts,
    /// What a case costs under them.
    cost: Amounts,
}

impl Fit {
    /// Whether the caps also suit this allowance: it pays for their case, and is at most an eighth larger than theirs.
    pub(super) fn suits(&self, allowance: &Amounts) -> bool {
        let widened = Amounts(self.allowance.0.iter().map(|amount| amount + amount / 8).collect());
        self.cost.is_within(allowance) && allowance.is_within(&widened)
    }

    /// The largest caps that keep the trial's section to its allowance. The totals are served in their order.
    pub(super) fn new(trial: &mut Trial, style: Style, seed: u64) -> Result<Self> {
        let last = trial.statements.iter().rposition(|statement| matches!(statement, Statement::Total { .. }));
        let statements = &trial.statements[..last.map_or(0, |last| last + 1)];
        let allowance = trial.allowance;
        let mut caps = Caps { by_slot: Vec::new(), fills: true };
        let mut groups = Vec::new();
        for statement in statements {
            if let Statement::Total { term, .. } = statement {
                let mut slots = Vec::new();
                sources(term, statements, &mut slots);
                slots.retain(|&slot| caps.of(slot).is_none());
                caps.set(&slots, &Int::ZERO);
                groups.push(slots);
            }
        }
        let mut probe = Trial { problem: trial.problem, statements, machine: trial.machine, allowance };
        let mut cost_under =
            |caps: &Caps| probe.measure(Choices::Drawn(style, &mut fastrand::Rng::with_seed(seed)), caps);
        for slots in groups {
            // The cap is doubled from below, since a case far past its allowance could be too large to draw.
            let mut kept = Int::ZERO;
            let mut passed = Int::ONE;
            loop {
                caps.set(&slots, &passed);
                let measure = cost_under(&caps)?;
                if !measure.cost.is_within(allowance) {
                    break;
                }
                kept = passed.clone();
                if !slots.iter().any(|slot| measure.capped.contains(slot)) {
                    break;
                }
                passed = passed * 2;
            }
            let first_passed = Int::bisect(&(&kept + 1), &passed.max(&kept + 1), |cap| {
                caps.set(&slots, cap);
                Ok(!cost_under(&caps)?.cost.is_within(allowance))
            })?;
            caps.set(&slots, &(first_passed - 1));
        }
        let cost = cost_under(&caps)?.cost;
        Ok(Self { caps, allowance: allowance.clone(), cost })
    }
}

/// Collects the variables that are read by the statements, and on whose size the node's depends.
fn sources(node: &Node, statements: &[Statement], slots: &mut Vec<usize>) {
    let (slot, is_length) = match (&node.op, &node.args[..]) {
        (Op::Slot(slot), _) => (*slot, false),
        (Op::Function(ListFunction::Len), [Node { op: Op::Slot(slot), .. }]) => (*slot, true),
        _ => return node.args.iter().for_each(|arg| sources(arg, statements, slots)),
    };
    if slots.contains(&slot) {
        return;
    }
    if !is_length {
        slots.push(slot);
    }
    let mut items = Vec::new();
    for statement in statements {
        match statement {
            Statement::Let(_, value) if statement.slots().contains(&slot) => sources(value, statements, slots),
            Statement::Read(read) => read.iter().for_each(|item| item.walk(&mut |inner| items.push(inner))),
            _ => {}
        }
    }
    for item in items {
        let Some(column) = item.variables().iter().position(|variable| variable.slot == slot) else { continue };
        match item {
            // A number cannot be capped below the start of its range.
            Item::Integer { range, .. } => range.ends().iter().for_each(|[first, _]| sources(first, statements, slots)),
            Item::Word { length, .. } => {
                slots.push(slot);
                sources(length, statements, slots);
            }
            Item::Repeated { count, items, .. } => {
                sources(count, statements, slots);
                if !is_length && let Some(entry) = items.iter().flat_map(Item::variables).nth(column) {
                    sources(&Node::slot(entry.slot), statements, slots);
                }
            }
        }
    }
}
