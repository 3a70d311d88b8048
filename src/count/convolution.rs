//! Histograms of sums: convolution over xor by the Walsh-Hadamard transform, and powers in a misère quotient.

use rustc_hash::FxHashMap;

use crate::base::{Budget, Error, Int, Result};
use crate::misere::Algebra;
use crate::nimber::Nimber;
use crate::solve::{Census, Histogram};

/// The values may span a space of this many dimensions over xor.
const MOST_DIMENSIONS: usize = 24;

/// The Walsh-Hadamard transform, which turns convolution over xor into products. Each value is replaced by its
/// coordinates in a basis of the values, so large but few values cost little.
pub(super) struct Transform {
    /// No vector has the leading bit of an earlier one.
    basis: Vec<Int>,
}

impl Transform {
    pub(super) fn spanning<'v>(
        values: impl Iterator<Item = &'v Nimber>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut transform = Self { basis: Vec::new() };
        for value in values {
            budget.spend(transform.basis.len() as u64)?;
            let (_, rest) = transform.coordinates(value);
            if !rest.is_zero() {
                transform.basis.push(rest);
            }
            if transform.basis.len() > MOST_DIMENSIONS {
                let message = format!(
                    "the values span more than {MOST_DIMENSIONS} bits, too many to convolve"
                );
                return Err(Error::limit(message));
            }
        }
        Ok(transform)
    }

    /// A bit for each basis vector in the value, and what is left of the value without those.
    fn coordinates(&self, value: &Nimber) -> (usize, Int) {
        let mut coordinates = 0;
        let mut rest = value.0.clone();
        for (index, vector) in self.basis.iter().enumerate() {
            if rest.bit(vector.bit_length() - 1) {
                rest = rest ^ vector;
                coordinates |= 1 << index;
            }
        }
        (coordinates, rest)
    }

    /// The spectrum of `count` members of value 0.
    pub(super) fn constant(&self, count: &Int, budget: &Budget) -> Result<Vec<Int>> {
        budget.reserve(1 << self.basis.len(), size_of::<Int>())?;
        Ok(vec![count.clone(); 1 << self.basis.len()])
    }

    /// The spectrum of a histogram. Its first coefficient is the histogram's total.
    pub(super) fn forward(&self, histogram: &Histogram, budget: &Budget) -> Result<Vec<Int>> {
        let mut counts = self.constant(&Int::ZERO, budget)?;
        for (value, count) in histogram {
            counts[self.coordinates(value).0] = count.clone();
        }
        butterflies(counts, budget)
    }

    /// The histogram that has this spectrum.
    pub(super) fn inverse(
        &self,
        spectrum: Vec<Int>,
        budget: &Budget,
    ) -> Result<impl Iterator<Item = (Nimber, Int)>> {
        let size = Int::from(spectrum.len());
        let value = |coordinates: usize| {
            let vectors = self
                .basis
                .iter()
                .enumerate()
                .filter(|(index, _)| coordinates >> index & 1 == 1);
            Nimber(vectors.fold(Int::ZERO, |sum, (_, vector)| sum ^ vector))
        };
        let scaled = butterflies(spectrum, budget)?
            .into_iter()
            .enumerate()
            .filter(|(_, count)| !count.is_zero());
        Ok(scaled.map(move |(coordinates, count)| (value(coordinates), count / &size)))
    }
}

/// The transform without scaling. Done twice, it multiplies by the length.
fn butterflies(mut numbers: Vec<Int>, budget: &Budget) -> Result<Vec<Int>> {
    if numbers.iter().all(Int::is_zero) {
        return Ok(numbers);
    }
    for half in (0..numbers.len().ilog2()).map(|bit| 1 << bit) {
        for low in (0..numbers.len()).filter(|index| index & half == 0) {
            budget.spend(1)?;
            let difference = &numbers[low] - &numbers[low + half];
            numbers[low] = &numbers[low] + &numbers[low + half];
            numbers[low + half] = difference;
        }
    }
    Ok(numbers)
}

/// The sum of some counts.
pub(super) fn total<'c>(counts: impl IntoIterator<Item = &'c Int>) -> Int {
    counts.into_iter().fold(Int::ZERO, |sum, count| sum + count)
}

/// `base` to the power `exponent`, reduced if there is a modulus.
pub(super) fn power(
    base: &Int,
    exponent: &Int,
    modulus: Option<&Int>,
    budget: &Budget,
) -> Result<Int> {
    match modulus {
        Some(modulus) => base.pow_mod(exponent, modulus, budget),
        None => base
            .pow(exponent)
            .map_err(|error| error.help("count modulo a number, with `--mod M`")),
    }
}

/// How many sequences of `copies` members have the xor 0, given how many members have each value.
///
/// The Walsh-Hadamard transform turns xor-convolution into powers, and the count is their mean. The mean of 2^d numbers
/// is known modulo M from their sum modulo 2^d M, so M may be even.
pub(super) fn lost_sums(
    counts: &Histogram,
    copies: &Int,
    modulus: Option<&Int>,
    budget: &Budget,
) -> Result<Int> {
    if *copies == 2 {
        return Ok(counts
            .values()
            .fold(Int::ZERO, |sum, count| sum + count * count));
    }
    let spectrum = Transform::spanning(counts.keys(), budget)?.forward(counts, budget)?;
    let size = Int::from(spectrum.len());
    // Many coefficients are equal, and a power is dear.
    let mut repeats = FxHashMap::<Int, i64>::default();
    for coefficient in spectrum {
        budget.grow_map(&repeats)?;
        *repeats.entry(coefficient).or_default() += 1;
    }
    let wider = modulus.map(|modulus| modulus * &size);
    let mut sum = Int::ZERO;
    for (coefficient, repeats) in repeats {
        let term = power(&coefficient, copies, wider.as_ref(), budget)?;
        budget.spend(1 + term.product_cost(&term))?;
        sum = sum + term * repeats;
    }
    Ok(sum / size)
}

/// How many sequences of `copies` members are lost under misère play. The count is right modulo `modulus`.
pub(super) fn lost_products(
    census: &Census,
    copies: &Int,
    modulus: Option<&Int>,
    budget: &Budget,
) -> Result<Int> {
    let Census { algebra, counts } = census;
    let Algebra::Quotient(monoid) = algebra else {
        return lost_tame_sums(counts, copies, modulus, budget);
    };
    let times = |left: &[Int], right: &[Int]| {
        let mut product = vec![Int::ZERO; monoid.order()];
        for (one, ways) in monoid
            .elements()
            .zip(left)
            .filter(|(_, ways)| !ways.is_zero())
        {
            for (other, more) in monoid
                .elements()
                .zip(right)
                .filter(|(_, more)| !more.is_zero())
            {
                budget.spend(1 + ways.product_cost(more))?;
                let sum = &mut product[usize::from(monoid.times(one, other))];
                *sum = modulus
                    .into_iter()
                    .fold(&*sum + ways * more, |sum, modulus| sum % modulus);
            }
        }
        Ok(product)
    };
    let mut members = vec![Int::ZERO; monoid.order()];
    counts
        .iter()
        .for_each(|(image, count)| members[image.saturate() as usize] = count.clone());
    // No count exceeds this one, which fails at once if it is too large to hold.
    power(&total(&members), copies, modulus, budget)?;
    let mut ways: Vec<Int> = monoid
        .elements()
        .map(|element| i64::from(element == 0).into())
        .collect();
    for bit in (0..copies.bit_length()).rev() {
        ways = times(&ways, &ways)?;
        if copies.bit(bit) {
            ways = times(&ways, &members)?;
        }
    }
    Ok(total(
        monoid
            .p_portion()
            .map(|element| &ways[usize::from(element)]),
    ))
}

/// A tame sum is lost as under normal play, unless all its members are fickle. Then the winner is the other player.
fn lost_tame_sums(
    counts: &[(Int, Int)],
    copies: &Int,
    modulus: Option<&Int>,
    budget: &Budget,
) -> Result<Int> {
    let mut values = Histogram::default();
    let mut fickle = Histogram::default();
    for (image, count) in counts {
        // A tame image is twice the normal value, and 1 more unless the member is fickle.
        let value = Nimber(image.shift_right(1));
        if !image.is_odd() {
            fickle.insert(value.clone(), count.clone());
        }
        let members = values.entry(value).or_default();
        *members = &*members + count;
    }
    let all_fickle = power(&total(fickle.values()), copies, modulus, budget)?;
    Ok(lost_sums(&values, copies, modulus, budget)? + all_fickle
        - lost_sums(&fickle, copies, modulus, budget)? * 2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn agrees_with_convolving_one_copy_at_a_time(counts in prop::collection::btree_map(0..64_u64, 0..9_i64, 0..8), copies in 0..6_i64, modulus in 1..99_i64) {
            let mut ways: Vec<i64> = (0..64).map(|value| i64::from(value == 0)).collect();
            for _ in 0..copies {
                ways = (0..64).map(|sum| counts.iter().map(|(&value, count)| ways[(sum ^ value) as usize] * count).sum()).collect();
            }
            let counts: Histogram = counts.into_iter().map(|(value, count)| (Nimber::from(value << 57), count.into())).collect();
            let lost = |modulus: Option<&Int>| lost_sums(&counts, &copies.into(), modulus, &Budget::unlimited()).unwrap();
            prop_assert_eq!(lost(None), ways[0]);
            prop_assert_eq!(lost(Some(&modulus.into())) % modulus, ways[0] % modulus);
        }
    }
}
