//! Shows that some conditions cannot all hold, by cases over their alternatives.

use super::axioms::{self, all, at_least, negation};
use super::inequalities::System;
use crate::base::{Budget, Result, stack};
use crate::ir::{Binary, Node, Op, Unary};

/// Axioms name new terms, which have axioms too. No more terms than this are given theirs.
const MOST_TERMS: usize = 256;

/// What one case takes to be true.
#[derive(Clone, Default)]
struct Case {
    system: System,
    /// Of each set of alternatives at least one holds.
    alternatives: Vec<Vec<Node>>,
}

/// Whether the facts surely contradict each other. `false` says nothing. The last facts are split into cases first.
pub(super) fn are_contradictory(facts: &[Node], budget: &Budget) -> Result<bool> {
    let mut conditions: Vec<Node> = facts.iter().rev().cloned().collect();
    let mut terms = Vec::new();
    let mut done = 0;
    while done < conditions.len() {
        let first_new = terms.len();
        collect_terms(&conditions[done], &mut terms, budget)?;
        conditions.extend(
            terms[first_new..]
                .iter()
                .filter_map(|term| axioms::of_term(term, facts)),
        );
        done += 1;
    }
    let mut case = Case::default();
    for condition in &conditions {
        case.assume(condition, true, budget)?;
    }
    case.is_impossible(budget)
}

/// Adds the parts of a condition that are new. Those within a comprehension depend on its variables, and are left out.
fn collect_terms(node: &Node, terms: &mut Vec<Node>, budget: &Budget) -> Result<()> {
    budget.spend(1 + terms.len() as u64 / 4)?;
    if node.op == Op::Each || node.args.is_empty() {
        return Ok(());
    }
    if !node.is_boolean() && terms.len() < MOST_TERMS && !terms.contains(node) {
        terms.push(node.clone());
    }
    node.args
        .iter()
        .try_for_each(|arg| collect_terms(arg, terms, budget))
}

impl Case {
    fn assume(&mut self, condition: &Node, holds: bool, budget: &Budget) -> Result<()> {
        let as_assumed = |part: &Node| {
            if holds {
                part.clone()
            } else {
                negation(part.clone())
            }
        };
        match (&condition.op, &condition.args[..]) {
            _ if let Some(truth) = condition.as_truth() => {
                if truth != holds {
                    self.alternatives.insert(0, Vec::new());
                }
            }
            (Op::Unary(Unary::Not), [operand]) => self.assume(operand, !holds, budget)?,
            (Op::Binary(op @ (Binary::And | Binary::Or)), parts)
                if (*op == Binary::And) == holds =>
            {
                for part in parts {
                    self.assume(part, holds, budget)?;
                }
            }
            (Op::Binary(Binary::And | Binary::Or), parts) => self
                .alternatives
                .push(parts.iter().map(as_assumed).collect()),
            (Op::If, [test, yes, no]) => {
                self.alternatives.push(vec![
                    all([test.clone(), as_assumed(yes)]),
                    all([negation(test.clone()), as_assumed(no)]),
                ]);
            }
            (Op::Chain(_), _) => self.assume(&all(condition.links()), holds, budget)?,
            (Op::Binary(Binary::NotIn), [item, sequence]) => {
                self.assume(
                    &Node::binary(Binary::In, item.clone(), sequence.clone()),
                    !holds,
                    budget,
                )?;
            }
            (Op::Binary(Binary::In), [item, sequence])
                if let Some(spelled) = axioms::membership(item, sequence) =>
            {
                self.assume(&spelled, holds, budget)?;
            }
            (Op::Binary(op), [left, right])
                if let (true, Some(opposite)) = (op.is_order(), op.opposite()) =>
            {
                self.assume_order(if holds { *op } else { opposite }, left, right, budget)?;
            }
            // Any other condition is an unknown, which is positive where it holds.
            _ => self.assume(&at_least(condition, 1), holds, budget)?,
        }
        Ok(())
    }

    fn assume_order(
        &mut self,
        op: Binary,
        left: &Node,
        right: &Node,
        budget: &Budget,
    ) -> Result<()> {
        match op {
            Binary::Less => self.system.require(left, right, 1, budget),
            Binary::AtMost => self.system.require(left, right, 0, budget),
            Binary::Greater => self.system.require(right, left, 1, budget),
            Binary::AtLeast => self.system.require(right, left, 0, budget),
            Binary::Equal => {
                self.system.require(left, right, 0, budget)?;
                self.system.require(right, left, 0, budget)
            }
            _ => {
                let orders = [Binary::Less, Binary::Greater]
                    .map(|op| Node::binary(op, left.clone(), right.clone()));
                self.alternatives.push(orders.into());
                Ok(())
            }
        }
    }

    fn is_impossible(&mut self, budget: &Budget) -> Result<bool> {
        if self.system.is_unsolvable(budget)? {
            return Ok(true);
        }
        if self.alternatives.is_empty() {
            return Ok(false);
        }
        for alternative in self.alternatives.remove(0) {
            let mut case = self.clone();
            case.assume(&alternative, true, budget)?;
            if !stack::for_level(|| case.is_impossible(budget))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
