//! Games that multiply a number `x` and see it only through `N / x`, for one bound `N`.
//!
//! Since `N / (c * x)` is `(N / x) / c`, the value depends on that quotient alone. Play from the quotient `m` meets
//! about `2 * sqrt(m)` others, and a loop over multipliers falls into as many blocks, so all takes `m ** (3 / 4)` steps.

mod form;
#[cfg(test)]
mod tests;
mod track;
mod values;

use crate::base::{Budget, Error, Int, OrLimit, Result, Walk, Walked, stop_if};
use crate::ir::{Component, Machine, Node, Position, Value};
use crate::nimber::{Mex, Nimber};
use form::Loop;
pub(crate) use form::Multiplying;
use track::Track;
use values::{Entry, Values};

/// A larger quotient would take minutes.
const LARGEST_QUOTIENT: i64 = 1 << 38;
/// No number in a move is larger, so that sums of two stay within a word.
const LARGEST_NUMBER: i64 = 1 << 61;

/// The values of the components that differ only in `x`.
pub(crate) struct Quotients {
    /// One of them, with 0 for `x`.
    template: Component,
    bound: i64,
    values: Values,
}

/// Sees the loop's variable and the value at some of a move's options, among which are all its values.
type Visitor<'v> = dyn FnMut(i64, u32) -> Walk + 'v;

/// The error that leaves a position to the general methods, which report the fault if there is one.
fn unfit() -> Error {
    Error::input("the position cannot be valued by its quotient")
}

fn word(number: &Int) -> Result<i64> {
    number
        .to_i64()
        .filter(|word| (-LARGEST_NUMBER..=LARGEST_NUMBER).contains(word))
        .ok_or_else(unfit)
}

impl Quotients {
    /// An empty table for the component's other arguments, if they make all the rules' bounds one number.
    pub(crate) fn new(
        form: &Multiplying,
        component: &Component,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let mut machine = Machine::new(form.program, budget);
        let bound = |node: &Node| {
            machine.framed(&component.args, form.rules.slots, |machine| {
                word(&machine.int(node)?)
            })
        };
        let bounds = form
            .bounds
            .iter()
            .map(bound)
            .collect::<Result<Vec<_>>>()
            .or_fault()?;
        budget.spend(0)?;
        let mut bounds = bounds.unwrap_or_default();
        // A comparison with one of these only tests the sign of the multiplier.
        bounds.retain(|bound| !matches!(bound, -1 | 0));
        bounds.dedup();
        let [bound @ 1..=LARGEST_NUMBER] = bounds[..] else {
            return Ok(None);
        };
        Ok(Some(Self {
            template: component.with(form.slot, 0),
            bound,
            values: Values::default(),
        }))
    }

    pub(crate) fn covers(&self, form: &Multiplying, component: &Component) -> bool {
        component.with(form.slot, 0) == self.template
    }

    fn quotient(&self, form: &Multiplying, component: &Component) -> Option<i64> {
        let number = component.args[form.slot]
            .word()
            .filter(|&number| number > 0)?;
        Some(self.bound / number).filter(|&quotient| quotient <= LARGEST_QUOTIENT)
    }

    /// The value, if it has been computed.
    pub(crate) fn get(&self, form: &Multiplying, component: &Component) -> Option<Nimber> {
        match self.values.get(self.quotient(form, component)?) {
            Entry::Value(value) => Some(u64::from(value).into()),
            _ => None,
        }
    }

    /// Computes the value, unless play meets a fault or a number that does not grow. What it has done stays.
    pub(crate) fn compute(
        &mut self,
        form: &Multiplying,
        component: &Component,
        budget: &Budget,
    ) -> Result<Option<Nimber>> {
        let Some(top) = self.quotient(form, component) else {
            return Ok(None);
        };
        let root = top.isqrt();
        for quotient in (0..=root).chain((1..=root).rev().map(|divisor| top / divisor)) {
            budget.spend(1)?;
            if self.values.get(quotient) == Entry::Unknown {
                let entry = self.entry(form, quotient, budget).or_fault()?;
                budget.spend(0)?;
                self.values
                    .set(quotient, entry.unwrap_or(Entry::Unfit), budget)?;
            }
        }
        Ok(self.get(form, component))
    }

    fn entry(&self, form: &Multiplying, quotient: i64, budget: &Budget) -> Result<Entry> {
        let member = self.template.with(
            form.slot,
            self.bound.checked_div(quotient).unwrap_or(self.bound + 1),
        );
        if !Machine::new(form.program, budget).admits(&member)? {
            return Ok(Entry::Outside);
        }
        let mut mex = Mex::default();
        for move_loop in &form.loops {
            self.options(form, move_loop, &member, budget, &mut |_, value| {
                mex.insert(&u64::from(value).into());
                Ok(())
            })
            .finished()?;
        }
        u32::try_from(mex.least())
            .map(Entry::Value)
            .map_err(|_| unfit())
    }

    /// An option with the value `target`, of a component whose value has been computed.
    pub(crate) fn reach(
        &self,
        form: &Multiplying,
        from: &Component,
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        for move_loop in &form.loops {
            let mut last_pass = 0;
            let walk = self.options(form, move_loop, from, budget, &mut |pass, value| {
                last_pass = pass;
                stop_if(target.to_u64() == Some(value.into()))
            });
            if walk.stopped()? {
                let mut frame = from.args.to_vec();
                frame.resize(form.rules.slots, 0.into());
                if let Some(variable) = move_loop.variable() {
                    frame[variable] = last_pass.into();
                }
                return Machine::new(form.program, budget)
                    .position_in(&frame, move_loop.option)
                    .map(Some);
            }
        }
        Ok(None)
    }

    fn options(
        &self,
        form: &Multiplying,
        move_loop: &Loop,
        from: &Component,
        budget: &Budget,
        visit: &mut Visitor,
    ) -> Walk {
        let number = word(from.args[form.slot].int()?)?;
        let read = |machine: &mut Machine| -> Result<_> {
            let Some([first, last]) = passes(move_loop, machine)? else {
                return Ok(None);
            };
            let track = |term| {
                Track::new(
                    term,
                    move_loop.variable(),
                    number,
                    self.bound / number,
                    machine,
                )
            };
            Ok(Some((
                first,
                last,
                move_loop
                    .terms
                    .iter()
                    .map(track)
                    .collect::<Result<Vec<_>>>()?,
            )))
        };
        let read = Machine::new(form.program, budget).framed(&from.args, form.rules.slots, read)?;
        let Some((mut pass, last, mut tracks)) = read else {
            return Ok(());
        };
        while pass <= last {
            budget.spend(1)?;
            let (value, mut steady) = self.sum(&mut tracks, pass, budget)?;
            steady = steady.min(last);
            // While no track leaves its block, the options alternate between two values.
            let (second, _) = if pass < steady {
                self.sum(&mut tracks, pass + 1, budget)?
            } else {
                (None, steady)
            };
            for (pass, value) in [(pass, value), (pass + 1, second)] {
                if let Some(value) = value {
                    visit(pass, value)?;
                }
            }
            pass = steady + 1;
        }
        Ok(())
    }

    /// The value of the option at a pass, unless it lies outside the domain, and the last pass in the same blocks.
    #[inline]
    fn sum(&self, tracks: &mut [Track], pass: i64, budget: &Budget) -> Result<(Option<u32>, i64)> {
        let mut sum = Some(0);
        let mut steady = LARGEST_NUMBER;
        for track in tracks {
            let term = track.advance(pass, &self.values, budget)?;
            sum = sum.zip(term).map(|(sum, term)| sum ^ term);
            steady = steady.min(track.steady_until());
        }
        Ok((sum, steady))
    }
}

/// The first and the last value of the move's variable, if it has an option. A move with no loop has the one pass 0.
fn passes(move_loop: &Loop, machine: &mut Machine) -> Result<Option<[i64; 2]>> {
    let mut ends = [Int::ZERO, Int::ZERO];
    for clause in &move_loop.clauses {
        let Some((variable, source)) = clause.simple_loop() else {
            if machine.passes(clause)? {
                continue;
            } else {
                return Ok(None);
            }
        };
        let Value::Range(range) = machine.eval(source)? else {
            return Err(unfit());
        };
        ends = [range.first.clone(), &range.first + &range.length - 1];
        clause.args[1..]
            .iter()
            .try_for_each(|cut| machine.cut(cut, variable, &mut ends))?;
        if ends[0] > ends[1] {
            return Ok(None);
        }
    }
    Ok(Some([word(&ends[0])?, word(&ends[1])?]))
}
