//! Guesses a formula for a function that calls itself a fixed amount lower, such as `law(n - 7)`.
//!
//! Such a function mostly repeats, and its automaton is too large to learn. No proof rests on this file: a guess is
//! kept only when it meets the function's own equation.

use crate::base::{Budget, OrLimit, Result, effort};
use crate::ir::{Binary, Function, Machine, Node, Op, Program, Value};

/// The values that are looked at: at least the first number of them, and enough for several of the largest amount.
const LEAST_VALUES: i64 = 256;
const VALUES_PER_AMOUNT: i64 = 6;

/// A function without recursion that agrees with the first values of `function`, if those repeat or rise in a period.
pub(super) fn periodic_formula(
    program: &Program,
    function: &Function,
    budget: &Budget,
) -> Result<Option<Function>> {
    let mut steps_down = false;
    let mut largest = 0;
    function.body.walk(&mut |node| {
        let is_call = matches!(node.op, Op::Recur | Op::Def(_));
        steps_down |= is_call
            && node
                .args
                .iter()
                .any(|arg| matches!(arg.op, Op::Binary(Binary::Subtract | Binary::Add)));
        largest = largest.max(
            node.as_int()
                .and_then(|number| number.to_i64())
                .unwrap_or(0),
        );
    });
    if function.params.len() != 1 || !steps_down {
        return Ok(None);
    }
    let allowance = budget.allowing(effort::BRIEF);
    let mut values = Vec::new();
    let mut is_truth = false;
    for heap in 0..largest.saturating_mul(VALUES_PER_AMOUNT).max(LEAST_VALUES) {
        match Machine::new(program, &allowance)
            .apply(function, [heap.into()][..].into())
            .or_fault()?
        {
            Some(Value::Bool(holds)) => {
                is_truth = true;
                values.push(i64::from(holds));
            }
            Some(value) if let Some(word @ 0..) = value.word() => values.push(word),
            _ => break,
        }
    }
    budget.spend(0)?;
    // The later half of the values shows the period, and the preperiod is however far back that holds.
    for period in 1..=values.len() / 4 {
        let rise = |heap: usize| values[heap + period] - values[heap];
        let last = values.len() - period - 1;
        let preperiod = (0..last)
            .rfind(|&heap| rise(heap) != rise(last))
            .map_or(0, |heap| heap + 1);
        budget.spend((last - preperiod) as u64)?;
        if preperiod <= values.len() / 2 {
            let heap = || Node::slot(0);
            let beyond = || heap() - preperiod as i64;
            let mut repeating = beyond()
                .join(Binary::Remainder, period as i64)
                .select(&values[preperiod..][..period], is_truth);
            if rise(last) != 0 {
                repeating = repeating
                    + beyond()
                        .join(Binary::Divide, period as i64)
                        .join(Binary::Multiply, rise(last));
            }
            let body = match &values[..preperiod] {
                [] => repeating,
                head => heap()
                    .below(preperiod as i64)
                    .then(heap().select(head, is_truth), repeating),
            };
            return Ok(Some(Function::built(
                &function.name,
                function.params.clone(),
                body,
            )));
        }
    }
    Ok(None)
}
