//! Games in which a move depends on several heaps at once.

use super::native::component;
use super::{Leaves, Native, OutcomeClass};
use crate::base::{Budget, Int, Result};
use crate::ir::Value;
use crate::nimber::Nimber;

/// The smaller and the larger argument, and a function that puts a pair back in the original order.
fn ordered(args: &[Value]) -> Result<(Int, Int, impl Fn(Int, Int) -> Leaves + use<>)> {
    let x = args[0].int()?.clone();
    let y = args[1].int()?.clone();
    let swapped = x > y;
    let restore = move |small, large| {
        vec![component(if swapped {
            [large, small]
        } else {
            [small, large]
        })]
    };
    Ok(if swapped {
        (y, x, restore)
    } else {
        (x, y, restore)
    })
}

pub(super) struct Wythoff;

/// `k` times the golden ratio, rounded down, in integers alone.
fn golden(k: &Int, budget: &Budget) -> Result<Int> {
    Ok((k + (k * k * 5).root(2, budget)?) / 2)
}

impl Native for Wythoff {
    fn method(&self) -> &'static str {
        "Wythoff's theorem"
    }

    /// The lost positions are (golden(k), golden(k) + k), and each number lies in exactly one.
    fn outcome(&mut self, args: &[Value], budget: &Budget) -> Result<Option<OutcomeClass>> {
        let (small, large, restore) = ordered(args)?;
        let gap = &large - &small;
        let diagonal = golden(&gap, budget)?;
        if diagonal <= small {
            if diagonal == small {
                return Ok(Some(OutcomeClass::Lost));
            }
            return Ok(Some(OutcomeClass::WonBy(restore(
                diagonal.clone(),
                diagonal + gap,
            ))));
        }
        // The smaller heap stays, and the larger is lowered to its partner in a lost position.
        let below = golden(&small, budget)? - &small;
        let partner = if golden(&(&below + 1), budget)? == small {
            &small + below + 1
        } else {
            below
        };
        Ok(Some(OutcomeClass::WonBy(restore(small, partner))))
    }
}

pub(super) struct Euclid;

/// The positions (a, r + j a) for j = 0, 1, ... can each move to any before them, so their values are that of (r, a)
/// and then the other numbers in order.
fn euclid_value(small: &Int, large: &Int, budget: &Budget) -> Result<Int> {
    let mut small = small.clone();
    let mut large = large.clone();
    let mut quotients = Vec::new();
    while !small.is_zero() {
        budget.spend(large.bit_length() / 64)?;
        quotients.push(&large / &small);
        (small, large) = (large % &small, small);
    }
    let mut value = Int::ZERO;
    for quotient in quotients.into_iter().rev() {
        value = if quotient <= value {
            quotient - 1
        } else {
            quotient
        };
    }
    Ok(value)
}

impl Native for Euclid {
    fn method(&self) -> &'static str {
        "its continued fraction"
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        let (small, large, _) = ordered(args)?;
        Ok(Some(Nimber(euclid_value(&small, &large, budget)?)))
    }

    fn reach(
        &mut self,
        args: &[Value],
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Leaves>> {
        let (small, large, restore) = ordered(args)?;
        let rest = large % &small;
        let below = euclid_value(&rest, &small, budget)?;
        let multiple = if target.0 == below {
            Int::ZERO
        } else {
            &target.0 + i64::from(target.0 < below)
        };
        Ok(Some(restore(small.clone(), rest + multiple * small)))
    }
}

pub(super) struct Fibonacci;

impl Native for Fibonacci {
    fn method(&self) -> &'static str {
        "Zeckendorf's representation"
    }

    /// Taking the smallest Zeckendorf term wins, and if the limit forbids it nothing does.
    fn outcome(&mut self, args: &[Value], budget: &Budget) -> Result<Option<OutcomeClass>> {
        let heap = args[0].int()?;
        let limit = args[1].int()?;
        let mut rest = heap.clone();
        let mut term = Int::ONE;
        let mut next = Int::from(2);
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
        if rest.is_zero() || term > *limit {
            return Ok(Some(OutcomeClass::Lost));
        }
        Ok(Some(OutcomeClass::WonBy(vec![component([
            heap - &term,
            term * 2,
        ])])))
    }
}

pub(super) struct Staircase;

impl Native for Staircase {
    fn method(&self) -> &'static str {
        "the xor of every other step"
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(
            args[0]
                .ints(budget)?
                .iter()
                .step_by(2)
                .fold(Int::ZERO, |sum, tokens| sum ^ tokens),
        )))
    }

    fn reach(
        &mut self,
        args: &[Value],
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Leaves>> {
        let mut steps = args[0].ints(budget)?;
        let change = &self.value(args, budget)?.unwrap_or_default().0 ^ &target.0;
        let Some(step) = (0..steps.len())
            .step_by(2)
            .find(|&step| &steps[step] ^ &change < steps[step])
        else {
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

/// Nim in which a move may lower up to k heaps. Its value is known where k is 0 or 1, or covers all the heaps.
pub(super) struct Moore;

impl Native for Moore {
    fn method(&self) -> &'static str {
        "Moore's theorem"
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        let heaps = args[0].ints(budget)?;
        let most = args[1].int()?;
        Ok(match most {
            Int::Small(0) => Some(Int::ZERO),
            Int::Small(1) => Some(heaps.iter().fold(Int::ZERO, |sum, heap| sum ^ heap)),
            _ if *most >= heaps.len() as i64 => {
                Some(heaps.iter().fold(Int::ZERO, |sum, heap| sum + heap))
            }
            _ => None,
        }
        .map(Nimber))
    }

    fn reach(
        &mut self,
        args: &[Value],
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Leaves>> {
        let mut heaps = args[0].ints(budget)?;
        let value = self.value(args, budget)?.unwrap_or_default().0;
        if *args[1].int()? == 1 {
            let change = value ^ &target.0;
            if let Some(heap) = heaps.iter_mut().find(|heap| &**heap ^ &change < **heap) {
                *heap = &*heap ^ &change;
            }
        } else {
            let mut left = target.0.clone();
            for heap in &mut heaps {
                *heap = left.clone().min(heap.clone());
                left = left - &*heap;
            }
        }
        Ok(Some(vec![
            [Value::integers(heaps)?, args[1].clone()].into(),
        ]))
    }

    /// A position is lost when each bit is set in a multiple of k + 1 heaps. From the top bit down, a heap that has been
    /// lowered may take any bits, and others are lowered only when those cannot make up the count.
    fn outcome(&mut self, args: &[Value], budget: &Budget) -> Result<Option<OutcomeClass>> {
        let mut heaps = args[0].ints(budget)?;
        let modulus = args[1].int()?.saturate().saturating_add(1);
        let mut lowered = vec![false; heaps.len()];
        for bit in (0..heaps.iter().map(Int::bit_length).max().unwrap_or(0)).rev() {
            budget.spend(heaps.len() as u64 * (1 + bit / 64))?;
            let ones = heaps
                .iter()
                .zip(&lowered)
                .filter(|(heap, lowered)| !**lowered && heap.bit(bit))
                .count() as u64;
            let excess = ones % modulus;
            let free = lowered.iter().filter(|&&lowered| lowered).count() as u64;
            let lacking = (modulus - excess) % modulus;
            let (mut to_set, mut to_lower) = if lacking <= free {
                (lacking, 0)
            } else {
                (0, excess)
            };
            for (heap, lowered) in heaps.iter_mut().zip(&mut lowered) {
                if *lowered && to_set > 0 {
                    *heap = &*heap | Int::power_of_two(bit);
                    to_set -= 1;
                } else if !*lowered && heap.bit(bit) && to_lower > 0 {
                    *heap = heap.shift_right(bit + 1).shift_left(bit + 1)?;
                    *lowered = true;
                    to_lower -= 1;
                }
            }
        }
        let after = vec![[Value::integers(heaps)?, args[1].clone()].into()];
        Ok(Some(if lowered.contains(&true) {
            OutcomeClass::WonBy(after)
        } else {
            OutcomeClass::Lost
        }))
    }
}
