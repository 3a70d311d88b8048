//! Coin games that are products of two games on a row, so that their values are nim products.

use super::coins::{run_start, span};
use super::native::component;
use super::{Leaves, Native};
use crate::base::{Budget, Int, Result};
use crate::ir::{Component, Position, Value};
use crate::nimber::{Nimber, nim_mul};

/// A move in Rugs is not listed if both sides of its rectangle are longer than this.
const LONGEST_LIST: i64 = 1 << 16;
/// How many random choices [`factorise`] tries. Each works about half the time, unless there are very few to choose
/// from.
const TRIES: usize = 256;

/// A move turns the four corners of a rectangle.
pub(super) struct Corners;

impl Native for Corners {
    fn method(&self) -> &'static str {
        "the nim product"
    }

    fn stays_on_board(&self) -> bool {
        true
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(nim_mul(
            &(args[0].int()? - 1),
            &(args[1].int()? - 1),
            budget,
        )?)))
    }

    fn reach(
        &mut self,
        args: &[Value],
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Leaves>> {
        let i = args[0].int()?;
        let j = args[1].int()?;
        Ok(
            lower_factors([i - 1, j - 1], target, budget)?.map(|[a, b]| {
                [[&a + 1, &b + 1], [a + 1, j.clone()], [i.clone(), b + 1]]
                    .map(component)
                    .into()
            }),
        )
    }
}

/// A move turns a whole rectangle.
pub(super) struct Rugs;

impl Native for Rugs {
    fn method(&self) -> &'static str {
        "the nim product of two rulers"
    }

    fn stays_on_board(&self) -> bool {
        true
    }

    fn value(&mut self, args: &[Value], budget: &Budget) -> Result<Option<Nimber>> {
        Ok(Some(Nimber(nim_mul(
            &args[0].int()?.lowbit(),
            &args[1].int()?.lowbit(),
            budget,
        )?)))
    }

    fn move_to(
        &mut self,
        from: &Component,
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        if target.is_zero() {
            return Ok(Some(Vec::new()));
        }
        let last = [from.args[0].int()?, from.args[1].int()?];
        let Some(values) = lower_factors(last.map(Int::lowbit), target, budget)? else {
            return Ok(None);
        };
        let first = [0, 1].map(|axis| run_start(last[axis], &values[axis]));
        let short = usize::from(last[0] - &first[0] > last[1] - &first[1]);
        let long = 1 - short;
        let lines = last[short] - &first[short];
        if lines > LONGEST_LIST {
            return Ok(None);
        }
        let mut rug = Vec::new();
        for line in 0..lines.saturate() {
            rug.extend(span(
                &from.with(short, &first[short] + Int::from(line)),
                long,
                &first[long],
                &(last[long] + 1),
            ));
        }
        // The last line stops short of the coin that is moved from.
        rug.extend(span(from, long, &first[long], last[long]));
        Ok(Some(rug))
    }
}

/// For factors x and y, some a < x and b < y with a y + x b + a b = `target`, which is less than x y.
///
/// Equally, (x + a)(y + b) = x y + `target`. The top bit of that is set in the product of some bit of x and some bit
/// of y, and factors that start with those two bits lower x and y.
fn lower_factors(factors: [Int; 2], target: &Nimber, budget: &Budget) -> Result<Option<[Int; 2]>> {
    let [x, y] = &factors;
    let change = nim_mul(x, y, budget)? ^ &target.0;
    let top = change.bit_length() - 1;
    let bit_of = |factor: &Int, other: &Int| {
        for bit in (0..factor.bit_length()).filter(|&bit| factor.bit(bit)) {
            if nim_mul(&Int::power_of_two(bit), other, budget)?.bit(top) {
                return Ok(bit);
            }
        }
        Ok::<_, crate::Error>(0)
    };
    let i = bit_of(x, y)?;
    let j = bit_of(y, &Int::power_of_two(i))?;
    Ok(factorise(&change, i, j, budget)?.map(|[u, v]| [x ^ u, y ^ v]))
}

/// Factors of `product` whose top bits are `i` and `j`. The product's top bit is set in the nim product of those bits.
fn factorise(product: &Int, i: u64, j: u64, budget: &Budget) -> Result<Option<[Int; 2]>> {
    if i < j {
        return Ok(factorise(product, j, i, budget)?.map(|[v, u]| [u, v]));
    }
    if i == 0 {
        return Ok(Some([Int::ONE, Int::ONE]));
    }
    // Numbers are pairs (high, low) over the field of `half` bits.
    let half = 1 << i.ilog2();
    let fermat = Int::power_of_two(half);
    let high = product / &fermat;
    let low = product % &fermat;
    let divide = |dividend: &Int, divisor: &Int| {
        solve_linear(half, dividend, |x| nim_mul(x, divisor, budget), budget)
    };
    if j < half {
        let Some([u, v]) = factorise(&high, i - half, j, budget)? else {
            return Ok(None);
        };
        return Ok(divide(&low, &v)?.map(|below| [u * &fermat + below, v]));
    }
    // With the high halves u and v chosen, the low halves u s and v r need s + r and s r to have given values.
    let random = &mut fastrand::Rng::with_seed(0);
    for _ in 0..TRIES {
        let [u, v] = [i, j]
            .map(|top| Int::power_of_two(top - half))
            .map(|least| least.random_below(random) + least);
        let scale = nim_mul(&u, &v, budget)?;
        let (Some(high), Some(low)) = (divide(&high, &scale)?, divide(&low, &scale)?) else {
            continue;
        };
        let sum = high ^ 1;
        if let Some(s) = solve_linear(
            half,
            &(low ^ (&fermat / 2)),
            |s| nim_mul(s, &(s ^ &sum), budget),
            budget,
        )? {
            let below = [nim_mul(&u, &s, budget)?, nim_mul(&v, &(s ^ sum), budget)?];
            return Ok(Some([u * &fermat + &below[0], v * &fermat + &below[1]]));
        }
    }
    Ok(None)
}

/// Some x of `bits` bits that `map` sends to `image`, by Gaussian elimination. The map is linear over xor.
fn solve_linear(
    bits: u64,
    image: &Int,
    map: impl Fn(&Int) -> Result<Int>,
    budget: &Budget,
) -> Result<Option<Int>> {
    budget.reserve(bits * bits / 4, 1)?;
    let mut basis: Vec<[Int; 2]> = Vec::new();
    let reduce = |basis: &[[Int; 2]], mut image: Int, mut source: Int| {
        for [row, origin] in basis {
            if image.bit(row.bit_length() - 1) {
                image = image ^ row;
                source = source ^ origin;
            }
        }
        [image, source]
    };
    for source in (0..bits).map(Int::power_of_two) {
        budget.spend(bits * (1 + bits / 64))?;
        let [row, origin] = reduce(&basis, map(&source)?, source);
        if !row.is_zero() {
            basis.push([row, origin]);
        }
    }
    let [rest, source] = reduce(&basis, image.clone(), Int::ZERO);
    Ok(rest.is_zero().then_some(source))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn nim_mul(left: &Int, right: &Int) -> Int {
        super::nim_mul(left, right, &Budget::endless()).unwrap()
    }

    proptest! {
        #[test]
        fn factors_of_any_size_are_lowered_to_any_smaller_target(x: u128, y: u128, shifts: [u8; 2], seed: u64) {
            let [x, y] = [x >> (shifts[0] / 2), y >> (shifts[1] / 2)].map(|factor| Int::from(factor.max(1)));
            let target = Nimber(nim_mul(&x, &y).random_below(&mut fastrand::Rng::with_seed(seed)));
            let [a, b] = lower_factors([x.clone(), y.clone()], &target, &Budget::unlimited()).unwrap().unwrap();
            prop_assert!(a < x && b < y);
            prop_assert_eq!(nim_mul(&a, &y) ^ nim_mul(&x, &b) ^ nim_mul(&a, &b), target.0);
        }
    }
}
