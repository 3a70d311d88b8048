//! Games whose only move takes from `least` to `most` tokens, solved in closed form however wide that window is.

use crate::base::{Budget, Int, OrLimit, Result};
use crate::lang::tree::{Binary, Comparison, Node, Op};
use crate::lang::{Builtin, Component, Machine, Program, Value};
use crate::nimber::Nimber;

pub(crate) struct Window {
    least: Int,
    most: Int,
}

impl Window {
    /// The window, if the rules are `move g(n - k) for k in RANGE` with a range that the heap can only cut short.
    pub(crate) fn recognise(
        program: &Program,
        component: &Component,
        heap: usize,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some((rules, source)) = program.game(component.game).written().and_then(|rules| {
            let [only] = &rules.moves[..] else { return None };
            let (clauses, call) = only.clauses();
            let (taken, source) = clauses.first()?.simple_loop()?;
            let is_rest =
                |node: &Node| matches!(node.op, Op::Binary(Binary::Subtract)) && are_slots(&node.args, [heap, taken]);
            let fits = matches!(call.op, Op::Game(game) if game == component.game)
                && call
                    .args
                    .iter()
                    .enumerate()
                    .all(|(slot, arg)| if slot == heap { is_rest(arg) } else { arg.is_slot(slot) })
                && clauses[1..]
                    .iter()
                    .all(|clause| matches!(clause.op, Op::Filter) && is_at_most(&clause.args[0], taken, heap))
                && rules.domain.as_ref().is_none_or(|domain| !domain.mentions(heap));
            Some((rules, uncut(source, heap))).filter(|(_, source)| fits && !source.mentions(heap))
        }) else {
            return Ok(None);
        };
        let amounts =
            Machine::new(program, budget).framed(&component.args, rules.slots, |machine| machine.eval(&source));
        Ok(match amounts.or_fault()? {
            Some(Value::Range(range)) if range.step == 1 && range.first >= 1 && range.length > 0 => {
                Some(Self { least: range.first.clone(), most: range.last() })
            }
            _ => None,
        })
    }

    fn remainder(&self, heap: &Int) -> Int {
        heap % (&self.least + &self.most)
    }

    pub(crate) fn value(&self, heap: &Int) -> Nimber {
        Nimber(self.remainder(heap) / &self.least)
    }

    /// The heap that a move to the value `target` leaves, which is less than the value of `heap`.
    pub(crate) fn reach(&self, heap: &Int, target: &Nimber) -> Int {
        heap - (self.remainder(heap) + 1 - (&target.0 + 1) * &self.least).max(self.least.clone())
    }
}

fn are_slots(nodes: &[Node], slots: [usize; 2]) -> bool {
    matches!(nodes, [first, second] if first.is_slot(slots[0]) && second.is_slot(slots[1]))
}

fn is_at_most(condition: &Node, taken: usize, heap: usize) -> bool {
    match &condition.op {
        Op::Compare(chain) if **chain == [Comparison::AtMost] => are_slots(&condition.args, [taken, heap]),
        Op::Compare(chain) if **chain == [Comparison::AtLeast] => are_slots(&condition.args, [heap, taken]),
        _ => false,
    }
}

/// `a..=b` in place of `a..=min(n, b)`: taking more than the heap is no move anyway.
fn uncut(source: &Node, heap: usize) -> Node {
    let mut source = source.clone();
    if let (Op::Binary(Binary::Through), [_, last]) = (&source.op, &mut source.args[..])
        && matches!(last.op, Op::Builtin(Builtin::Min))
        && last.args.len() == 2
        && let Some(place) = last.args.iter().position(|arg| arg.is_slot(heap))
    {
        *last = last.args[1 - place].clone();
    }
    source
}
