//! What Schwenk's theorem gives beside the winner: the winning move, and the number of lost heaps.

use super::form::TakeAway;
use super::law::WrittenLaw;
use crate::base::{Budget, Int, Result};
use crate::ir::{Component, Machine, Position, Value};
use crate::prove::theorems::turn::Turn;

pub(crate) struct Strategy {
    pub(super) form: TakeAway,
    pub(super) written: WrittenLaw,
}

/// Lost heaps that are equally far apart.
struct Stride {
    first: Int,
    step: Int,
    count: Int,
}

impl Strategy {
    /// The option that takes the least part from the won member `from`, which has these variables.
    pub(crate) fn option(
        &self,
        from: &Component,
        point: &[Int],
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let mut machine = Machine::new(&self.written.program, budget);
        let amount = machine
            .apply(
                &self.written.least_part,
                point.iter().cloned().map(Value::Int).collect(),
            )?
            .into_number()?;
        let Some(turn) = Turn::of(&self.written.program, from.game) else {
            return Ok(None);
        };
        let args = machine.framed(&from.args, turn.slots, |machine| {
            machine.set(turn.amount, amount.into());
            turn.args
                .iter()
                .map(|arg| machine.eval(arg))
                .collect::<Result<_>>()
        })?;
        Ok(Some(vec![
            Component {
                game: turn.game,
                args,
            }
            .into(),
        ]))
    }

    /// How many heaps below `end` are lost, if the law is of the heap alone and those are the theorem's own.
    pub(crate) fn lost_below(&self, end: &Int, budget: &Budget) -> Result<Option<Int>> {
        if !self.form.is_opening() || self.written.least_part.params.len() != 1 {
            return Ok(None);
        }
        let limit = |amount: &Int| {
            self.form
                .next_limit
                .at(&[Int::ZERO, amount.clone()], budget)
        };
        let mut strides = vec![Stride {
            first: Int::ONE,
            step: Int::ONE,
            count: Int::ONE,
        }];
        let mut heap = Int::ONE;
        let mut lost = Int::from(2);
        let mut place = 0;
        // Each lost heap in turn is what the heaps up to its limit grow by.
        while let Some(stride) = strides.get_mut(place).filter(|_| heap < *end) {
            let lag = stride.first.clone();
            stride.first = &lag + &stride.step;
            stride.count = &stride.count - 1;
            place += usize::from(stride.count.is_zero());
            let count = ((limit(&lag)? + &lag).min(end - 1) - &heap) / &lag;
            if count > 0 {
                budget.grow(&mut strides, 1)?;
                strides.push(Stride {
                    first: &heap + &lag,
                    step: lag.clone(),
                    count: count.clone(),
                });
                heap = heap + &lag * &count;
                lost = lost + count;
            }
            if &heap + &lag >= *end {
                break;
            }
        }
        Ok(Some(lost.min(end.clone())))
    }
}
