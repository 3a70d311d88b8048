//! The nim product of integers of any size.
//!
//! With F = 2^(2^k), nimbers below F^2 are pairs over those below F, and F * F = F + F / 2 (Conway, On Numbers and
//! Games, chapter 6).

use super::Field;
use crate::base::{Budget, Int, Result};

/// The product of two numbers that are not negative.
pub(crate) fn nim_mul(left: &Int, right: &Int, budget: &Budget) -> Result<Int> {
    budget.spend(1)?;
    if let (Some(left), Some(right)) = (left.to_u64(), right.to_u64()) {
        return Ok(Field::get().multiply(left, right).into());
    }
    let words = left
        .bit_length()
        .max(right.bit_length())
        .next_power_of_two() as usize
        / 64;
    let [left, right] = [left, right].map(|factor| {
        let mut digits = factor.big().magnitude().to_u64_digits();
        digits.resize(words, 0);
        digits
    });
    let bytes: Vec<u8> = multiply(&left, &right, budget)?
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .collect();
    Ok(num_bigint::BigInt::from_bytes_le(num_bigint::Sign::Plus, &bytes).into())
}

fn xor(left: &[u64], right: &[u64]) -> Vec<u64> {
    left.iter().zip(right).map(|(a, b)| a ^ b).collect()
}

/// The nim product by Karatsuba's three half-size products. Both factors have the same number of words, which is a
/// power of two.
fn multiply(left: &[u64], right: &[u64], budget: &Budget) -> Result<Vec<u64>> {
    budget.spend(4 * left.len() as u64)?;
    if let ([left], [right]) = (left, right) {
        return Ok(vec![Field::get().multiply(*left, *right)]);
    }
    let (left_low, left_high) = left.split_at(left.len() / 2);
    let (right_low, right_high) = right.split_at(left.len() / 2);
    let low = multiply(left_low, right_low, budget)?;
    let mixed = multiply(
        &xor(left_low, left_high),
        &xor(right_low, right_high),
        budget,
    )?;
    Ok([
        xor(
            &low,
            &times_top_bit(&multiply(left_high, right_high, budget)?),
        ),
        xor(&mixed, &low),
    ]
    .concat())
}

/// The nim product of `factor` and the highest power of two that fits in as many words.
fn times_top_bit(factor: &[u64]) -> Vec<u64> {
    if let [word] = factor {
        return vec![Field::get().multiply(*word, 1 << 63)];
    }
    let (low, high) = factor.split_at(factor.len() / 2);
    [
        times_top_bit(&times_top_bit(high)),
        times_top_bit(&xor(low, high)),
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn nim_mul(left: &Int, right: &Int) -> Int {
        super::nim_mul(left, right, &Budget::endless()).unwrap()
    }

    #[test]
    fn fermat_powers_follow_conways_rules() {
        for exponent in [1, 2, 4, 32, 64, 128, 1024] {
            let fermat = Int::power_of_two(exponent);
            assert_eq!(nim_mul(&fermat, &fermat), &fermat * 3 / 2);
            assert_eq!(nim_mul(&fermat, &(&fermat - 1)), &fermat * (&fermat - 1));
        }
    }

    proptest! {
        #[test]
        fn large_products_associate_and_distribute(a: u128, b: u128, c: u128) {
            let [a, b, c] = [Int::from(a) * Int::from(b), b.into(), c.into()];
            prop_assert_eq!(nim_mul(&nim_mul(&a, &b), &c), nim_mul(&a, &nim_mul(&b, &c)));
            prop_assert_eq!(nim_mul(&a, &(&b ^ &c)), nim_mul(&a, &b) ^ nim_mul(&a, &c));
        }
    }
}
