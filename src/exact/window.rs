//! Games whose only move takes from `least` to `most` tokens. A heap n has the value `n % (least + most) / least`,
//! however wide that window is.

use crate::analysis::canonical;
use crate::base::{Budget, Int, OrLimit, Result};
use crate::ir::{Component, Machine, Node, Program, Sweep, Value};
use crate::nimber::Nimber;

pub(crate) struct Window {
    least: Int,
    most: Int,
}

impl Window {
    /// The window, if the only move is a sweep whose bounds either bound the amount taken or keep it within the heap.
    pub(crate) fn recognise(
        program: &Program,
        component: &Component,
        slot: usize,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some(rules) = canonical::rules(program, component.game) else {
            return Ok(None);
        };
        let [only] = &rules.moves[..] else {
            return Ok(None);
        };
        let is_unbroken = rules
            .domain
            .as_ref()
            .is_none_or(|domain| !domain.mentions(slot));
        if !is_unbroken {
            return Ok(None);
        }
        let Some(sweep) = only.sweep(component.game, slot) else {
            return Ok(None);
        };
        let read = Machine::new(program, budget).framed(&component.args, rules.slots, |machine| {
            Self::read(&sweep, slot, machine)
        });
        Ok(read.or_fault()?.flatten())
    }

    fn read(sweep: &Sweep, slot: usize, machine: &mut Machine) -> Result<Option<Self>> {
        // Each bound on the loop becomes a *gap*: an expression that a legal move keeps at 0 or above.
        let mut gaps = Vec::new();
        for &clause in &sweep.clauses {
            let source = &clause.args[0];
            gaps.extend(clause.args[1..].iter().map(|cut| cut.args[0].clone()));
            match clause.simple_loop().map(|_| sweep.ends(source)) {
                Some(Some(ends)) => gaps.extend(ends),
                _ if source.mentions(slot) => return Ok(None),
                Some(None) => {
                    let Value::Range(range) = machine.eval(source)? else {
                        return Ok(None);
                    };
                    let [first, last] = range.ends().map(Node::constant);
                    gaps.extend([
                        Node::slot(sweep.variable) - first,
                        last - Node::slot(sweep.variable),
                    ]);
                    if range.length.is_zero() {
                        return Ok(None);
                    }
                }
                None if machine.passes(clause)? => {}
                None => return Ok(None),
            }
        }
        let mut linear = |node: &Node| Linear::of(node, [sweep.variable, slot], machine);
        let Some(left) = linear(&sweep.heap)?.filter(|left| left.variable.abs() == 1) else {
            return Ok(None);
        };
        let mut least = None::<Int>;
        let mut most = None::<Int>;
        for gap in &gaps {
            let Some(gap) = linear(gap)? else {
                return Ok(None);
            };
            // The same gap in terms of the amount taken, in place of the variable.
            let taken = -&(&gap.variable * &left.variable);
            let heap = &gap.heap + &taken * (&left.heap - 1);
            let constant = &gap.constant + &taken * &left.constant;
            if heap.is_zero() && taken > 0 {
                least = least.max(Some(-&(constant / taken)));
            } else if heap.is_zero() && taken < 0 {
                most = most.into_iter().chain([constant / -&taken]).min();
            } else if heap.is_negative()
                || (&taken + &heap).is_negative()
                || (taken + heap + constant).is_negative()
            {
                return Ok(None);
            }
        }
        Ok(least
            .zip(most)
            .filter(|(least, most)| *least >= 1 && least <= most)
            .map(|(least, most)| Self { least, most }))
    }

    pub(crate) fn least(&self) -> &Int {
        &self.least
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

/// An expression that is linear in the loop's variable and the heap together, by its coefficients.
struct Linear {
    variable: Int,
    heap: Int,
    constant: Int,
}

impl Linear {
    fn of(node: &Node, slots: [usize; 2], machine: &mut Machine) -> Result<Option<Self>> {
        if !slots.iter().all(|&slot| node.is_affine_in(slot)) {
            return Ok(None);
        }
        let mut at = |point: [i64; 2]| {
            slots
                .into_iter()
                .zip(point)
                .for_each(|(slot, at)| machine.set(slot, at.into()));
            machine.int(node)
        };
        let constant = at([0, 0])?;
        let variable = at([1, 0])? - &constant;
        let heap = at([0, 1])? - &constant;
        let has_product = at([1, 1])? != &variable + &heap + &constant;
        Ok((!has_product).then_some(Self {
            variable,
            heap,
            constant,
        }))
    }
}
