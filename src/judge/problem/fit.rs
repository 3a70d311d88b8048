//! Finds the largest caps on a section's variables under which it keeps to its allowance of each `total`.

use super::draft::{Choices, Style};
use super::section::Sampler;
use super::totals::{Amounts, Caps};
use crate::base::{Int, Result};
use crate::ir::{Item, ListFunction, Node, Op, Statement};

/// Caps are reused for an allowance that is larger than theirs by at most one part in this many, which saves a search.
const REUSE_MARGIN: i64 = 8;

/// Caps that were found for one allowance.
#[derive(Clone)]
pub(super) struct Fit {
    pub caps: Caps,
    allowance: Amounts,
    /// What a case costs under them.
    cost: Amounts,
}

impl Fit {
    /// Whether the caps can be reused for this allowance: their case fits in it, and it is not much larger than theirs.
    pub(super) fn suits(&self, allowance: &Amounts) -> bool {
        let widened = Amounts(
            self.allowance
                .0
                .iter()
                .map(|amount| amount + amount / REUSE_MARGIN)
                .collect(),
        );
        self.cost.is_within(allowance) && allowance.is_within(&widened)
    }

    /// The largest caps that keep the sampler's section to its allowance. The totals are fitted in the order of their
    /// statements.
    pub(super) fn new(sampler: &mut Sampler, style: Style, seed: u64) -> Result<Self> {
        let last = sampler
            .statements
            .iter()
            .rposition(|statement| matches!(statement, Statement::Total { .. }));
        let statements = &sampler.statements[..last.map_or(0, |last| last + 1)];
        let allowance = sampler.allowance;
        let mut caps = Caps::default();
        caps.fills = true;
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
        let mut probe = Sampler {
            problem: sampler.problem,
            statements,
            machine: sampler.machine,
            allowance,
        };
        let mut draft_under = |caps: &Caps| {
            probe.measure(
                Choices::Drawn(style, &mut fastrand::Rng::with_seed(seed)),
                caps,
            )
        };
        for slots in groups {
            // The cap is doubled from below, since a case far past its allowance could be too large to draw.
            let mut fitting = Int::ZERO;
            let mut too_large = Int::ONE;
            loop {
                caps.set(&slots, &too_large);
                let draft = draft_under(&caps)?;
                if !draft.spent.is_within(allowance) {
                    break;
                }
                fitting = too_large.clone();
                if !slots.iter().any(|slot| draft.capped.contains(slot)) {
                    break;
                }
                too_large = too_large * 2;
            }
            let first_too_large =
                Int::bisect(&(&fitting + 1), &too_large.max(&fitting + 1), |cap| {
                    caps.set(&slots, cap);
                    Ok(!draft_under(&caps)?.spent.is_within(allowance))
                })?;
            caps.set(&slots, &(first_too_large - 1));
        }
        let cost = draft_under(&caps)?.spent;
        Ok(Self {
            caps,
            allowance: allowance.clone(),
            cost,
        })
    }
}

/// Collects the variables that the statements read and that the size of `node` depends on.
fn sources(node: &Node, statements: &[Statement], slots: &mut Vec<usize>) {
    let (slot, is_length) = match (&node.op, &node.args[..]) {
        (Op::Slot(slot), _) => (*slot, false),
        (
            Op::Function(ListFunction::Len),
            [
                Node {
                    op: Op::Slot(slot), ..
                },
            ],
        ) => (*slot, true),
        _ => {
            return node
                .args
                .iter()
                .for_each(|arg| sources(arg, statements, slots));
        }
    };
    if slots.contains(&slot) {
        return;
    }
    if !is_length {
        slots.push(slot);
    }
    for statement in statements {
        if let Statement::Let(_, value) = statement
            && statement.slots().contains(&slot)
        {
            sources(value, statements, slots);
        }
    }
    for item in statements.iter().flat_map(Statement::items) {
        let Some(column) = item
            .variables()
            .iter()
            .position(|variable| variable.slot == slot)
        else {
            continue;
        };
        match item {
            // A number cannot be capped below the start of its range.
            Item::Integer { range, .. } => range
                .ends()
                .iter()
                .for_each(|[first, _]| sources(first, statements, slots)),
            Item::Word { length, .. } => {
                slots.push(slot);
                sources(length, statements, slots);
            }
            Item::Graph { .. } => item
                .measures()
                .for_each(|node| sources(node, statements, slots)),
            Item::Repeated { count, items, .. } => {
                sources(count, statements, slots);
                if !is_length
                    && let Some(entry) = items.iter().flat_map(Item::variables).nth(column)
                {
                    sources(&Node::slot(entry.slot), statements, slots);
                }
            }
        }
    }
}
