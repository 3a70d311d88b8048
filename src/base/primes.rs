//! Primality, factors and divisors.
//!
//! Small numbers are looked up in a sieve. Larger ones are tested by Miller-Rabin with fixed bases, and factored by
//! trial division and then Pollard's rho method.

use std::sync::OnceLock;

use super::{Budget, Error, Int, Result};

/// Miller-Rabin with these bases is exact below 3.3 * 10^24 (Sorenson and Webster), which is above 2^81.
const BASES: [u64; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
const EXACT_BITS: u64 = 81;
/// The first four bases suffice below this, and the first twelve for every machine word.
const FOUR_BASES_BOUND: u64 = 3_215_031_751;
/// A longer number is not even tested for being composite, which would take too long.
const MOST_TESTED_BITS: u64 = 4096;
/// Divisors below this are tried one by one before any other method.
const TRIAL_DIVISORS: i64 = 1 << 10;

/// Numbers in this range are factored from a sieve. Smaller ones do not repay building it.
const SIEVED: std::ops::Range<u64> = 1 << 10..1 << 20;

/// For each number up to the end of [`SIEVED`], its least prime factor, or 0 if it has no proper one.
fn least_factors() -> &'static [u16] {
    static FACTORS: OnceLock<Vec<u16>> = OnceLock::new();
    FACTORS.get_or_init(|| {
        let mut factors = vec![0; SIEVED.end as usize];
        let primes = (2..SIEVED.end.isqrt())
            .rev()
            .filter(|&candidate| miller_rabin(candidate));
        for prime in primes.map(|prime| prime as usize) {
            factors[prime * prime..]
                .iter_mut()
                .step_by(prime)
                .for_each(|factor| *factor = prime as u16);
        }
        factors
    })
}

pub(crate) fn is_prime_word(n: u64) -> bool {
    if SIEVED.contains(&n) {
        least_factors()[n as usize] == 0
    } else {
        miller_rabin(n)
    }
}

fn miller_rabin(n: u64) -> bool {
    if let Some(&base) = BASES.iter().find(|&&base| n.is_multiple_of(base)) {
        return n == base;
    }
    // The next prime after the bases is 43, so no smaller number can have two factors left.
    if n < 43 * 43 {
        return n > 1;
    }
    let multiply = |a: u64, b: u64| match a.checked_mul(b) {
        Some(product) => product % n,
        None => (u128::from(a) * u128::from(b) % u128::from(n)) as u64,
    };
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    BASES[..if n < FOUR_BASES_BOUND { 4 } else { 12 }]
        .iter()
        .all(|&base| {
            let bits = (0..u64::BITS - odd.leading_zeros()).rev();
            let power = bits.fold(1, |power, bit| {
                multiply(
                    multiply(power, power),
                    if odd >> bit & 1 == 1 { base } else { 1 },
                )
            });
            power == 1
                || std::iter::successors(Some(power), |&x| Some(multiply(x, x)))
                    .take(twos as usize)
                    .any(|x| x == n - 1)
        })
}

/// Whether `n` is prime. For a probable prime that is too large for an exact test, it gives an error and not a guess.
pub(crate) fn is_prime(n: &Int, budget: &Budget) -> Result<bool> {
    if n.is_negative() {
        return Ok(false);
    }
    if let Some(word) = n.to_u64() {
        budget.spend(if word < SIEVED.end { 1 } else { n.bit_length() })?;
        return Ok(is_prime_word(word));
    }
    budget.spend(TRIAL_DIVISORS as u64 * n.weight())?;
    if (2..TRIAL_DIVISORS).any(|divisor| (n % divisor).is_zero()) {
        return Ok(false);
    }
    let undecided = || Error::limit(format!("primality is decided only below 2 ** {EXACT_BITS}"));
    if n.bit_length() > MOST_TESTED_BITS {
        return Err(undecided());
    }
    let below = n - 1;
    let twos = below.trailing_zeros().unwrap_or(0);
    for base in BASES {
        let power = Int::from(base).pow_mod(&below.shift_right(twos), n, budget)?;
        let mut squares =
            std::iter::successors(Some(power.clone()), |x| Some(x * x % n)).take(twos as usize);
        if power != 1 && !squares.any(|x| x == below) {
            return Ok(false);
        }
    }
    if n.bit_length() <= EXACT_BITS {
        Ok(true)
    } else {
        Err(undecided())
    }
}

/// The prime factors of a positive `n`, ascending, with repeats.
pub(crate) fn prime_factors(n: &Int, budget: &Budget) -> Result<Vec<Int>> {
    let Some(mut rest) = n.to_u64().filter(|word| SIEVED.contains(word)) else {
        return factors_by_trial(n, budget);
    };
    budget.spend(4)?;
    let mut factors = Vec::new();
    while rest > 1 {
        let factor = match least_factors()[rest as usize] {
            0 => rest,
            least => least.into(),
        };
        factors.push(factor.into());
        rest /= factor;
    }
    Ok(factors)
}

/// The least prime factor of a number from 2 up. Most numbers have a small one, and then need no factoring.
pub(crate) fn least_prime(n: &Int, budget: &Budget) -> Result<Int> {
    if let Some(word) = n.to_u64()
        && let Some(&small) = BASES.iter().find(|&&prime| word.is_multiple_of(prime))
    {
        return Ok(small.into());
    }
    Ok(prime_factors(n, budget)?.swap_remove(0))
}

fn factors_by_trial(n: &Int, budget: &Budget) -> Result<Vec<Int>> {
    let mut rest = n.clone();
    let mut factors = Vec::new();
    let mut divisor = 2;
    while divisor < TRIAL_DIVISORS && rest >= divisor * divisor {
        budget.spend(rest.bit_length() / 64)?;
        if (&rest % divisor).is_zero() {
            factors.push(divisor.into());
            rest = rest / divisor;
        } else {
            divisor += 1 + (divisor & 1);
        }
    }
    budget.spend(divisor as u64 / 4)?;
    let mut pending = vec![rest];
    while let Some(part) = pending.pop().filter(|part| *part > 1) {
        if part < divisor * divisor || is_prime(&part, budget)? {
            factors.push(part);
        } else {
            let factor = pollard_rho(&part, budget)?;
            pending.extend([part / &factor, factor]);
        }
    }
    factors.sort();
    Ok(factors)
}

/// A proper factor of a composite, by Pollard's rho method with one gcd for each batch of steps. If a batch finds every
/// factor at once, it starts again with another polynomial and smaller batches.
fn pollard_rho(n: &Int, budget: &Budget) -> Result<Int> {
    let word = n.to_u64().map(u128::from);
    let multiply = |a: &Int, b: &Int| match word {
        Some(word) => Int::from(u128::from(a.saturate()) * u128::from(b.saturate()) % word),
        None => a * b % n,
    };
    let mut increment = 1;
    let mut batch = 64;
    loop {
        let step = |x: &Int| (multiply(x, x) + increment) % n;
        let mut slow = Int::from(2);
        let mut fast = Int::from(2);
        let mut common = Int::ONE;
        while common == 1 {
            let mut product = Int::ONE;
            for _ in 0..batch {
                budget.spend(n.bit_length() / 8 + 4 * n.product_cost(n))?;
                slow = step(&slow);
                fast = step(&step(&fast));
                product = multiply(&product, &(&slow - &fast).abs());
            }
            common = product.gcd(n, budget)?;
        }
        if common != *n {
            return Ok(common);
        }
        increment += 1;
        batch = (batch / 4).max(1);
    }
}

/// The divisors of a positive `n`, ascending.
pub(crate) fn divisors(n: &Int, budget: &Budget) -> Result<Vec<Int>> {
    let mut divisors = vec![Int::ONE];
    for repeats in prime_factors(n, budget)?.chunk_by(|a, b| a == b) {
        let before = divisors.len();
        budget.grow(&mut divisors, before * repeats.len())?;
        for index in 0..before * repeats.len() {
            budget.spend(1 + n.bit_length() / 64)?;
            divisors.push(&divisors[index] * &repeats[0]);
        }
    }
    divisors.sort_unstable();
    Ok(divisors)
}

/// How many primes are at most `n`, from a sieve that is built on first need.
pub(crate) fn count_up_to(n: u64) -> Result<usize> {
    const LIMITS: [usize; 2] = [1 << 16, 1 << 24];
    static PRIMES: [OnceLock<Vec<u32>>; 2] = [OnceLock::new(), OnceLock::new()];
    let size = LIMITS.iter().position(|&limit| n < limit as u64);
    let size =
        size.ok_or_else(|| Error::limit(format!("the law needs the number of primes up to {n}")))?;
    let primes = PRIMES[size].get_or_init(|| {
        let mut composite = vec![false; LIMITS[size]];
        let mut primes = Vec::new();
        for candidate in 2..LIMITS[size] {
            if !composite[candidate] {
                primes.push(candidate as u32);
                (2 * candidate..LIMITS[size])
                    .step_by(candidate)
                    .for_each(|multiple| composite[multiple] = true);
            }
        }
        primes
    });
    Ok(primes.partition_point(|&prime| u64::from(prime) <= n))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_numbers_agree_with_trial_division() {
        let budget = Budget::unlimited();
        for n in 1..5000_u64 {
            let expected: Vec<Int> = (1..=n).filter(|d| n % d == 0).map(Int::from).collect();
            assert_eq!(divisors(&n.into(), &budget).unwrap(), expected);
            assert!(n == 1 || least_prime(&n.into(), &budget).unwrap() == expected[1]);
            assert_eq!(is_prime_word(n), expected.len() == 2);
        }
    }

    #[test]
    fn large_semiprimes_and_strong_pseudoprimes_are_split() {
        let budget = Budget::unlimited();
        let cases: [&[i64]; 4] = [
            &[151, 751, 28351],
            &[1031, 1031],
            &[998_244_353, 1_000_000_007],
            &[1_000_000_007, 1_000_000_000_039],
        ];
        for primes in cases {
            let product = primes
                .iter()
                .fold(Int::ONE, |product, &prime| product * prime);
            assert!(!is_prime(&product, &budget).unwrap());
            assert_eq!(prime_factors(&product, &budget).unwrap(), primes);
        }
    }
}
