//! The multiset of a law's values over a range, kept as a few arithmetic progressions.
//!
//! Its xor and its count of zeros then take a time that depends on the digits of the range, and not on its length.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::base::{Budget, Int, Result};
use crate::nimber::Nimber;

/// A histogram with more distinct values than this is not built.
const MAX_BARS: u64 = 1 << 22;

/// `count` numbers that rise from `first` by `step`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Progression {
    pub first: Int,
    pub step: Int,
    pub count: Int,
}

impl Progression {
    /// The given numbers, reversed if they fall.
    pub(crate) fn new(first: Int, step: Int, count: Int) -> Self {
        let count = count.max(Int::ZERO);
        if step.is_negative() {
            return Self {
                first: first + &step * (&count - 1),
                step: -&step,
                count,
            };
        }
        Self { first, step, count }
    }

    /// Joins parts that interleave into one progression, as `0, 2, 4` and `1, 3` do. Other parts stay apart.
    pub(super) fn interleaved(mut parts: Vec<Self>) -> Vec<Self> {
        parts.sort_by(|a, b| a.first.cmp(&b.first));
        let [first, second, ..] = &parts[..] else {
            return parts;
        };
        let turns = parts.len() as i64;
        let count = parts
            .iter()
            .fold(Int::ZERO, |count, part| count + &part.count);
        let whole = Self {
            first: first.first.clone(),
            step: &second.first - &first.first,
            count,
        };
        let takes_turn = |(turn, part): (i64, &Self)| {
            let count = (&whole.count - turn - 1) / turns + 1;
            *part
                == Self {
                    first: whole.at(&turn.into()),
                    step: &whole.step * turns,
                    count,
                }
        };
        if (0..).zip(&parts).all(takes_turn) {
            vec![whole]
        } else {
            parts
        }
    }

    pub(super) fn at(&self, index: &Int) -> Int {
        &self.first + &self.step * index
    }

    /// The members below `bound`, and the others.
    pub(super) fn split(&self, bound: &Int) -> (Self, Self) {
        let below = match &self.step {
            _ if *bound <= self.first => Int::ZERO,
            Int::Small(0) => self.count.clone(),
            step => ((bound - &self.first - 1) / step + 1).min(self.count.clone()),
        };
        let rest = Self {
            first: self.at(&below),
            step: self.step.clone(),
            count: &self.count - &below,
        };
        (
            Self {
                count: below,
                ..self.clone()
            },
            rest,
        )
    }

    /// The members, grouped by their residue.
    pub(super) fn classes(&self, modulus: i64) -> impl Iterator<Item = Self> {
        let cycle = modulus / num_integer::gcd((&self.step % modulus).saturate() as i64, modulus);
        (0..self.count.saturate().min(cycle as u64)).map(move |index| {
            let index = Int::from(index);
            Self {
                first: self.at(&index),
                step: &self.step * cycle,
                count: (&self.count - index - 1) / cycle + 1,
            }
        })
    }

    /// The image under `factor * n + offset`.
    pub(super) fn scaled(&self, factor: i64, offset: i64) -> Self {
        Self::new(
            &self.first * factor + offset,
            &self.step * factor,
            self.count.clone(),
        )
    }

    /// Each member divided by `modulus`. All must have the same residue.
    pub(super) fn quotients(&self, modulus: i64) -> Self {
        Self {
            first: &self.first / modulus,
            step: &self.step / modulus,
            count: self.count.clone(),
        }
    }

    /// The xor of the members. Its bit `k` is the parity of the sum of the members' quotients by `2 ** k`.
    fn xor(&self, budget: &Budget) -> Result<Int> {
        if self.count == 1 {
            return Ok(self.first.clone());
        }
        if self.step.popcount() == 1 {
            // The low bits are the same in all, and the rest count up.
            let start = &self.first / &self.step;
            let low = &self.first % &self.step;
            return Ok(
                ((&start + &self.count).xor_below() ^ start.xor_below()) * &self.step
                    + low * (&self.count % 2),
            );
        }
        let mut xor = Int::ZERO;
        for bit in (0..self.at(&self.count).bit_length()).map(Int::power_of_two) {
            if self.quotient_sum(bit.clone(), budget)?.is_odd() {
                xor = xor + bit;
            }
        }
        Ok(xor)
    }

    /// The sum of the members' quotients, by the floor-sum algorithm: it counts the lattice points under a line, and swaps
    /// the axes as Euclid's algorithm does.
    fn quotient_sum(&self, mut divisor: Int, budget: &Budget) -> Result<Int> {
        let Self {
            mut first,
            mut step,
            mut count,
        } = self.clone();
        let mut sum = Int::ZERO;
        while !count.is_zero() {
            budget.spend(8 + count.bit_length() / 8)?;
            sum =
                sum + &count * (&count - 1) / 2 * (&step / &divisor) + &count * (&first / &divisor);
            step = step % &divisor;
            let top = &step * &count + first % &divisor;
            (count, first) = (&top / &divisor, top % &divisor);
            (step, divisor) = (divisor, step);
        }
        Ok(sum)
    }
}

/// A multiset of values.
#[derive(Clone, Default)]
pub(crate) struct Spectrum {
    /// How often each progression occurs. A single value has step 0 and count 1.
    pub(super) progressions: FxHashMap<Progression, Int>,
}

impl Spectrum {
    pub(super) fn add(&mut self, values: Progression, times: &Int) {
        let (values, times) = match values {
            _ if values.count.is_zero() => return,
            Progression { first, step, count } if step.is_zero() || count == 1 => (
                Progression {
                    first,
                    step: Int::ZERO,
                    count: Int::ONE,
                },
                count * times,
            ),
            _ => (values, times.clone()),
        };
        let entry = self.progressions.entry(values).or_default();
        *entry = &*entry + times;
    }

    pub(crate) fn xor(&self, budget: &Budget) -> Result<Nimber> {
        let mut odd = self.progressions.iter().filter(|(_, times)| times.is_odd());
        odd.try_fold(Int::ZERO, |xor, (values, _)| Ok(xor ^ values.xor(budget)?))
            .map(Nimber)
    }

    pub(crate) fn zeros(&self) -> Int {
        self.progressions
            .iter()
            .filter(|(values, _)| values.first.is_zero())
            .fold(Int::ZERO, |sum, (_, times)| sum + times)
    }

    pub(crate) fn histogram(&self, budget: &Budget) -> Result<Option<Vec<(Nimber, Int)>>> {
        let bars = self
            .progressions
            .keys()
            .fold(Int::ZERO, |sum, values| sum + &values.count)
            .saturate();
        if bars > MAX_BARS {
            return Ok(None);
        }
        budget.reserve(bars, 4 * size_of::<Int>())?;
        let mut histogram = BTreeMap::<Nimber, Int>::new();
        for (values, times) in &self.progressions {
            for index in 0..values.count.saturate() {
                budget.spend(2)?;
                let bar = histogram
                    .entry(Nimber(values.at(&index.into())))
                    .or_default();
                *bar = &*bar + times;
            }
        }
        Ok(Some(histogram.into_iter().collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_xor_of_a_progression_is_that_of_its_members() {
        for (first, step, count) in
            (0..9).flat_map(|a| (1..9).flat_map(move |b| (1..40).map(move |c| (a, b, c))))
        {
            let plain = (0..count).fold(0_i64, |xor, index| xor ^ (first + step * index));
            let values = Progression::new(first.into(), step.into(), count.into());
            assert_eq!(values.xor(&Budget::unlimited()).unwrap(), plain);
        }
    }
}
