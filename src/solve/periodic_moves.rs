//! Counts the options of a given value from a heap whose game has a proved period.
//!
//! Along a loop in which every heap left is affine, the options' values repeat once all those heaps are past the
//! preperiod. So only the two ends of the loop and one period of its middle are tried, however long it is.

use smallvec::SmallVec;

use crate::base::{Budget, Halt, Int, Result, Walk, Walked};
use crate::games::code_of;
use crate::games::octal::{Leaving, Shape};
use crate::ir::{Binary, Component, Machine, Move, Node, Op, Program, Value};
use crate::law::Law;

/// A cut may leave a pass that is no move at the end of a loop, and the next pass may leave an empty heap.
const SPARE_PASSES: i64 = 2;

/// The heaps that a move leaves.
type Heaps = SmallVec<[Int; 3]>;

/// The values of a line of a take-and-break game, all of whose heaps from 1 lie in the domain.
pub(super) struct PeriodicLine {
    law: Law,
    /// The argument that is the heap.
    slot: usize,
    preperiod: Int,
    period: Int,
}

/// One count. It stops at a move of another form.
struct Counter<'c> {
    line: &'c PeriodicLine,
    from: &'c Component,
    target: &'c Int,
    budget: &'c Budget,
}

impl PeriodicLine {
    pub(super) fn new(law: Law, slot: usize) -> Option<Self> {
        let (period, preperiod, saltus) = law.period()?;
        if !saltus.is_zero() {
            return None;
        }
        Some(Self {
            law,
            slot,
            preperiod: preperiod.max(Int::ONE),
            period,
        })
    }

    /// The number of moves from the component to the value `target`, unless the rules have another form.
    pub(super) fn count(
        &self,
        program: &Program,
        from: &Component,
        target: &Int,
        budget: &Budget,
    ) -> Result<Option<Int>> {
        let counter = Counter {
            line: self,
            from,
            target,
            budget,
        };
        let mut count = Int::ZERO;
        let mut add = |more: Walk<Int>| more.map(|more| count = &count + more);
        let walk = if let Some(written) = program.game(from.game).written() {
            Machine::new(program, budget).framed(&from.args, written.slots, |machine| {
                written
                    .moves
                    .iter()
                    .try_for_each(|form| add(counter.in_clauses(machine, &form.clauses, form)))
            })
        } else if let Some(code) = code_of(program, from, self.slot, budget)? {
            code.leavings(from.args[self.slot].int()?, budget, &mut |leaving| {
                add(counter.in_leaving(&leaving))
            })
        } else {
            return Ok(None);
        };
        Ok(if walk.stopped()? { None } else { Some(count) })
    }
}

impl Counter<'_> {
    fn in_leaving(&self, leaving: &Leaving) -> Walk<Int> {
        let Leaving {
            total,
            count,
            shape,
        } = leaving;
        if *count < 2 || *shape == Shape::Equal {
            let mut hits = 0_i64;
            leaving.each(self.budget, &mut |heaps| {
                hits += i64::from(self.hits(heaps)?);
                Ok(())
            })?;
            return Ok(hits.into());
        }
        if *count > 2 {
            return Err(Halt::Stopped);
        }
        let splits = if *shape == Shape::Any {
            total / 2
        } else {
            (total - 1) / 2
        };
        self.along(&splits, &mut |index| {
            Ok(Some([index + 1, total - index - 1].into_iter().collect()))
        })
    }

    fn in_clauses(&self, machine: &mut Machine, clauses: &[Node], form: &Move) -> Walk<Int> {
        let Some((clause, rest)) = clauses.split_first() else {
            let heaps = self.heaps_left(machine, form)?;
            return Ok(i64::from(heaps.map_or(Ok(false), |heaps| self.hits(&heaps))?).into());
        };
        if let Some((variable, source)) = clause.simple_loop()
            && !source.is_stream()
            && let Value::Range(range) = machine.loop_items(clause)?
            && range.length > Move::LONGEST_UNCUT
        {
            let is_affine = |call: &Node| call.args.iter().all(|arg| arg.is_affine_in(variable));
            if !form.terms().iter().all(is_affine)
                || !rest.iter().all(|clause| holds_in_between(clause, variable))
            {
                return Err(Halt::Stopped);
            }
            return self.along(&range.length, &mut |index| {
                machine.set(variable, range.at(index).into());
                for clause in rest {
                    if !machine.passes(clause)? {
                        return Ok(None);
                    }
                }
                self.heaps_left(machine, form)
            });
        }
        let mut count = Int::ZERO;
        machine.each(std::slice::from_ref(clause), &mut |machine| {
            count = &count + self.in_clauses(machine, rest, form)?;
            Ok(())
        })?;
        Ok(count)
    }

    /// The heaps of the move's option, unless one lies outside the domain.
    fn heaps_left(&self, machine: &mut Machine, form: &Move) -> Walk<Option<Heaps>> {
        let mut heaps = Heaps::new();
        for term in form.terms().iter().filter(|term| term.op != Op::End) {
            if term.called_game() != Some(self.from.game) {
                return Err(Halt::Stopped);
            }
            let part = machine.component(term)?;
            if !machine.admits(&part)? {
                return Ok(None);
            }
            heaps.push(part.args[self.line.slot].int()?.clone());
        }
        Ok(Some(heaps))
    }

    fn hits(&self, heaps: &[Int]) -> Result<bool> {
        let mut value = Int::ZERO;
        for heap in heaps {
            value = value
                ^ self
                    .line
                    .law
                    .at(std::slice::from_ref(heap), self.budget)?
                    .into_nimber()
                    .0;
        }
        Ok(value == *self.target)
    }

    /// Counts in a loop of `length` passes. `pass` gives heaps that are affine in the index, or `None` for no move, and
    /// between two moves every pass is one.
    fn along(&self, length: &Int, pass: &mut dyn FnMut(&Int) -> Walk<Option<Heaps>>) -> Walk<Int> {
        let PeriodicLine {
            preperiod, period, ..
        } = self.line;
        let start = (preperiod + SPARE_PASSES).min(length.clone());
        let end = (length - &start).max(start.clone());
        if &end - &start > *period {
            let Some((first, last)) = pass(&start)?.zip(pass(&(&end - 1))?) else {
                return Err(Halt::Stopped);
            };
            if !first
                .iter()
                .zip(&last)
                .all(|(first, last)| first == last || first.min(last) >= preperiod)
            {
                return Err(Halt::Stopped);
            }
        }
        let mut count = Int::ZERO;
        let mut index = Int::ZERO;
        while index < *length {
            self.budget.spend(1)?;
            let is_in_middle = start <= index && index < end;
            if is_in_middle && &index - &start == *period {
                index = end.clone();
                continue;
            }
            if let Some(heaps) = pass(&index)?
                && self.hits(&heaps)?
            {
                count = count
                    + if is_in_middle {
                        (&end - &index - 1) / period + 1
                    } else {
                        Int::ONE
                    };
            }
            index = index + 1;
        }
        Ok(count)
    }
}

/// Whether a clause after a loop lets through every pass between two that it lets through, and names nothing that varies.
fn holds_in_between(clause: &Node, variable: usize) -> bool {
    let source = &clause.args[0];
    match (&clause.op, source.sides()) {
        (Op::For(_), _) => false,
        (Op::Filter(_), Some((op, left, right))) if op.is_order() && op != Binary::NotEqual => {
            left.is_affine_in(variable) && right.is_affine_in(variable)
        }
        _ => !source.mentions(variable),
    }
}
