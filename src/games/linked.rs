//! Games in which a move depends on several heaps at once.

use super::native::component;
use super::{Leaves, Native, OutcomeClass};
use crate::base::{Budget, Int, Result};
use crate::ir::Value;
use crate::nimber::Nimber;

/// The smaller and the larger argument, and a function that puts a pair back in the original order.
fn ordered(args: &[Value]) -> Result<(Int, Int, impl Fn(Int, Int) -> Leaves + use<>)> {
    let (x, y) = (args[0].int()?.clone(), args[1].int()?.clone());
    let swapped = x > y;
    let restore = move |small, large| vec![component(if swapped { [large, small] } else { [small, large] })];
    Ok(if swapped { (y, x, restore) } else { (x, y, restore) })
}

#[derive(Default)]
pub(super) struct Wythoff;

/// `k` times the golden ratio, rounded down, in integers alone.
fn golden(k: &Int, budget: &Budget) -> Result<Int> {
    Ok((k + (k * k * 5).root(2, budget)?) / 2)
}

impl Native for Wythoff {
    fn method(&self) -> &'static str {
        "Wythoff's theorem"
    }

    fn value(&mut self, _: &[Value], _: &Budget) -> Result<Option<Nimber>> {
        Ok(None)
    }

    /// The lost positions are (golden(k), golden(k) + k), and each number lies in exactly one.
    fn outcome(&mut self, args: &[Value], budget: &Budget) -> Result<Option<OutcomeClass>> {
        let (small, large, restore) = ordered(args)?;
        let gap = &large - &small;
        let diagonal = golden(&gap, budget)?;
        if diagonal <= small {
            return Ok(Some((diagonal < small).then(|| restore(diagonal.clone(), diagonal + gap)).into()));
        }
        let below = golden(&small, budget)? - &small;
        let partner = if golden(&(&below + 1), budget)? == small { &small + below + 1 } else { below };
        Ok(Some(OutcomeClass::WonBy(restore(small, partner))))
    }
}

#[derive(Default)]
pub(super) struct Euclid;

/// The positions (a, r + j a) for j = 0, 1, ... can each move to any before them, so their values are that of (r, a)
/// and then the other numbers in order.
fn euclid_value(small: &Int, large: &Int, budget: &Budget) -> Result<Int> {
    let (mut small, mut large, mut quotients) = (small.clone(), large.clone(), Vec::new());
    while !small.is_zero() {
        budget.spend(large.bit_length() / 64)?;
        quotients.push(&large / &small);
        (small, large) = (large % &small, small);
    }
    Ok(quotients
        .into_iter()
        .rev()
        .fold(Int::ZERO, |below, quotient| if quotient <= below { quotient - 1 } else { quotient }))
}

impl Native for Euclid {
    fn method(&self) -> &'static str {
        "its continued fraction"
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        let (small, large, _) = ordered(args)?;
        Ok(Some(Nimber(euclid_value(&small, &large, budget)?)))
    }

    fn reach(&mut self, args: &[Value], target: &Nimber, budget: &Budget) -> Result<Option<Leaves>> {
        let (small, large, restore) = ordered(args)?;
        let rest = large % &small;
        let below = euclid_value(&rest, &small, budget)?;
        let multiple = if target.0 == below { Int::ZERO } else { &target.0 + i64::from(target.0 < below) };
        Ok(Some(restore(small.clone(), rest + multiple * small)))
    }
}

#[derive(Default)]
pub(super) struct Fibonacci;

impl Native for Fibonacci {
    fn method(&self) -> &'static str {
        "Zeckendorf's representation"
    }

    fn value(&mut self, _: &[Value], _: &Budget) -> Result<Option<Nimber>> {
        Ok(None)
    }

    /// Taking the smallest Zeckendorf term wins, and if the limit forbids it nothing does.
    fn outcome(&mut self, args: &[Value], budget: &Budget) -> Result<Option<OutcomeClass>> {
        let (heap, limit) = (args[0].int()?, args[1].int()?);
        let (mut rest, mut term, mut next) = (heap.clone(), Int::ONE, Int::from(2));
        while term != rest && !rest.is_zero() {
            budget.spend(1 + heap.bit_length() / 64)?;
            if next <= rest {
                (term, next) = (next.clone(), term + next);
            } else if term < rest {
                rest = rest - &term;
            } else {
                (term, next) = (next - &term, term);
            }
        }
        Ok(Some((!rest.is_zero() && term <= *limit).then(|| vec![component([heap - &term, term * 2])]).into()))
    }
}

#[derive(Default)]
pub(super) struct Staircase;

impl Native for Staircase {
    fn method(&self) -> &'static str {
        "the xor of every other step"
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(args[0].ints(budget)?.iter().step_by(2).fold(Int::ZERO, |sum, tokens| sum ^ tokens))))
    }

    fn reach(&mut self, args: &[Value], target: &Nimber, budget: &Budget) -> Result<Option<Leaves>> {
        let (mut steps, change) = (args[0].ints(budget)?, &self.value(args, budget)?.unwrap_or_default().0 ^ &target.0);
        let Some(step) = (0..steps.len()).step_by(2).find(|&step| &steps[step] ^ &change < steps[step]) else {
            return Ok(None);
        };
        let moved = &steps[step] - (&steps[step] ^ change);
        steps[step] = &steps[step] - &moved;
        if step > 0 {
            steps[step - 1] = &steps[step - 1] + moved;
        }
        Ok(Some(vec![[Value::integers(steps)?].into_iter().collect()]))
    }
}

#[derive(Default)]
pub(super) struct Moore;

impl Native for Moore {
    fn method(&self) -> &'static str {
        "Moore's theorem"
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        let (heaps, most) = (args[0].ints(budget)?, args[1].int()?);
        Ok(match most {
            Int::Small(0) => Some(Int::ZERO),
            Int::Small(1) => Some(heaps.iter().fold(Int::ZERO, |sum, heap| sum ^ heap)),
            _ if *most >= heaps.len() as i64 => Some(heaps.iter().fold(Int::ZERO, |sum, heap| sum + heap)),
            _ => None,
        }
        .map(Nimber))
    }

    fn reach(&mut self, args: &[Value], target: &Nimber, budget: &Budget) -> Result<Option<Leaves>> {
        let (mut heaps, value) = (args[0].ints(budget)?, self.value(args, budget)?.unwrap_or_default().0);
        if *args[1].int()? == 1 {
            let change = value ^ &target.0;
            heaps
                .iter_mut()
                .find(|heap| &**heap ^ &change < **heap)
                .into_iter()
                .for_each(|heap| *heap = &*heap ^ &change);
        } else {
            let mut left = target.0.clone();
            for heap in &mut heaps {
                *heap = left.clone().min(heap.clone());
                left = left - &*heap;
            }
        }
        Ok(Some(vec![[Value::integers(heaps)?, args[1].clone()].into()]))
    }

    /// A position is lost when each bit is set in a multiple of k + 1 heaps. From the top bit down, a heap that has been
    /// lowered may take any bits, and others are lowered only when those cannot make up the count.
    fn outcome(&mut self, args: &[Value], budget: &Budget) -> Result<Option<OutcomeClass>> {
        let (mut heaps, modulus) = (args[0].ints(budget)?, args[1].int()?.saturate().saturating_add(1));
        let mut lowered = vec![false; heaps.len()];
        for bit in (0..heaps.iter().map(Int::bit_length).max().unwrap_or(0)).rev() {
            budget.spend(heaps.len() as u64 * (1 + bit / 64))?;
            let ones = heaps.iter().zip(&lowered).filter(|(heap, lowered)| !**lowered && heap.bit(bit)).count() as u64;
            let (excess, free) = (ones % modulus, lowered.iter().filter(|&&lowered| lowered).count() as u64);
            let lacking = (modulus - excess) % modulus;
            let (mut to_set, mut to_lower) = if lacking <= free { (lacking, 0) } else { (0, excess) };
            for (heap, lowered) in heaps.iter_mut().zip(&mut lowered) {
                if *lowered && to_set > 0 {
                    (*heap, to_set) = (&*heap | Int::power_of_two(bit), to_set - 1);
                } else if !*lowered && heap.bit(bit) && to_lower > 0 {
                    (*heap, *lowered, to_lower) = (heap.shift_right(bit + 1).shift_left(bit + 1)?, true, to_lower - 1);
                }
            }
        }
        let after = vec![[Value::integers(heaps)?, args[1].clone()].into()];
        Ok(Some(lowered.contains(&true).then_some(after).into()))
    }
}
