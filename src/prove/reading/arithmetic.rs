//! The operators on terms. Each gives `None` where its result is not regular in the numeration at hand.

use super::Term;
use super::term::MOST_VALUES;
use crate::base::{Int, Result};
use crate::ir::{Binary, Value};
use crate::prove::automata::{Linear, Numeration, Set, Space, Var};

/// A plain exponent is followed this far, and is undefined beyond.
const LARGEST_EXPONENT: usize = 96;
/// The largest modulus or bound that a count of digits is held to.
pub(super) const LARGEST_COUNT: usize = 256;

impl Space<'_> {
    pub(in crate::prove) fn is_binary(&self) -> bool {
        self.numeration == Numeration::BINARY
    }

    /// Any operator from two integers to an integer.
    pub(in crate::prove) fn operated(
        &self,
        left: &Term,
        op: Binary,
        right: &Term,
    ) -> Result<Option<Term>> {
        match op {
            Binary::Add => self.plus(left, 1, right).map(Some),
            Binary::Subtract => self.plus(left, -1, right).map(Some),
            Binary::Min => self
                .chosen(&self.compared(left, Binary::AtMost, right)?, left, right)
                .map(Some),
            Binary::Max => self
                .chosen(&self.compared(left, Binary::AtLeast, right)?, left, right)
                .map(Some),
            Binary::BitAnd | Binary::BitOr | Binary::Xor if self.is_binary() => {
                self.bitwise(left, op, right).map(Some)
            }
            Binary::Multiply if left.as_constant().is_some() && right.as_constant().is_none() => {
                self.operated(right, op, left)
            }
            _ => match self.by_values(right, |constant| self.by_constant(left, op, constant))? {
                None if op == Binary::Multiply => {
                    self.by_values(left, |factor| right.affine(factor.clone(), 0).map(Some))
                }
                term => Ok(term),
            },
        }
    }

    /// What `result` gives for each value of a term that has few.
    pub(super) fn by_values(
        &self,
        term: &Term,
        result: impl Fn(&Int) -> Result<Option<Term>>,
    ) -> Result<Option<Term>> {
        let Some(values) = self.values(term)? else {
            return Ok(None);
        };
        let mut parts = Vec::new();
        for (value, when) in values {
            let Some(part) = result(&value)? else {
                return Ok(None);
            };
            parts.push(self.only(&part, &when)?);
        }
        self.united(parts).map(Some)
    }

    /// The interpreter's result, which is undefined at a fault.
    pub(super) fn computed(&self, result: Result<Value>) -> Result<Option<Term>> {
        match result {
            Ok(value) => Ok(value.as_int().cloned().map(Term::number)),
            Err(error) if error.kind() == crate::base::ErrorKind::Input => {
                Ok(Some(Term::default()))
            }
            Err(error) => Err(error),
        }
    }

    fn by_constant(&self, left: &Term, op: Binary, right: &Int) -> Result<Option<Term>> {
        let is_shift = !right.is_negative() && *right <= LARGEST_EXPONENT as i64;
        Ok(Some(match op {
            Binary::Multiply => left.affine(right.clone(), 0)?,
            Binary::ShiftLeft if is_shift => left.affine(Int::power_of_two(right.saturate()), 0)?,
            Binary::ShiftRight if is_shift => {
                self.quotient(left, &Int::power_of_two(right.saturate()))?
            }
            Binary::Divide | Binary::Remainder if right.is_zero() => Term::default(),
            Binary::Divide if *right > 0 => self.quotient(left, right)?,
            Binary::Remainder if *right > 0 => self.remainder(left, right)?,
            Binary::Gcd if *right > 0 && *right <= MOST_VALUES && self.values(left)?.is_none() => {
                return self.by_constant(&self.remainder(left, right)?, op, right);
            }
            _ => {
                let right = Value::from(right.clone());
                return self.by_values(left, |left| {
                    self.computed(op.apply(&left.clone().into(), &right, self.budget))
                });
            }
        }))
    }

    /// Where `quotient` is `number / divisor`.
    fn division(&self, number: Var, divisor: &Int, quotient: Var) -> Result<Set> {
        let rest = Linear::from(number).plus(&-divisor, &quotient.into())?;
        self.and(
            &self.is_natural(&rest)?,
            &self.is_natural(&Linear::from(divisor - 1).minus(&rest)?)?,
        )
    }

    pub(super) fn quotient(&self, term: &Term, divisor: &Int) -> Result<Term> {
        let of =
            |term: Term| self.function(&[term], |vars| self.division(vars[0], divisor, vars[1]));
        self.united([of(term.clone())?, of(term.flipped()?)?.flipped()?])
    }

    pub(in crate::prove) fn remainder(&self, term: &Term, divisor: &Int) -> Result<Term> {
        if self.is_binary() && divisor.popcount() == 1 {
            return self.bitwise(term, Binary::BitAnd, &Term::number(divisor - 1));
        }
        let relation = |vars: &[Var]| {
            let quotient = self.fresh();
            let gap = Linear::from(vars[0])
                .plus(&-divisor, &quotient.into())?
                .minus(&vars[1].into())?;
            let is_small = self.is_natural(&Linear::from(divisor - 1).minus(&vars[1].into())?)?;
            self.exists_both(&[quotient], &self.is_zero(&gap)?, &is_small)
        };
        let negative = self
            .function(&[term.flipped()?], relation)?
            .affine(-1, divisor - 1)?;
        self.united([
            self.function(std::slice::from_ref(term), relation)?,
            negative,
        ])
    }

    /// A negative number is a natural one with all its bits flipped.
    fn bitwise(&self, left: &Term, op: Binary, right: &Term) -> Result<Term> {
        let bit = |one: usize, other: usize| {
            usize::from(op.on_words(one as i64, other as i64) == Some(1))
        };
        let mut parts = Vec::new();
        for (left_sign, left) in [left.clone(), left.flipped()?].into_iter().enumerate() {
            for (right_sign, right) in [right.clone(), right.flipped()?].into_iter().enumerate() {
                if self.natural(&left)?.is_empty() || self.natural(&right)?.is_empty() {
                    continue;
                }
                let sign = bit(left_sign, right_sign);
                let step = |(): &(), bits: &[usize]| {
                    (bit(bits[0] ^ left_sign, bits[1] ^ right_sign) == bits[2] ^ sign).then_some(())
                };
                let part = self.function(&[left.clone(), right], |vars| {
                    self.machine(vars, (), step, |()| true)
                })?;
                parts.push(if sign == 1 { part.flipped()? } else { part });
            }
        }
        self.united(parts)
    }

    pub(super) fn magnitude(&self, term: &Term) -> Result<Term> {
        self.chosen(
            &self.compared(term, Binary::AtLeast, &Term::number(0))?,
            term,
            &term.affine(-1, 0)?,
        )
    }

    /// The value of the lowest place whose digit is not 0, and 0 at 0.
    pub(super) fn lowest_place(&self, term: &Term) -> Result<Term> {
        let step = |&is_past: &bool, digits: &[usize]| {
            (digits[1] == usize::from(!is_past && digits[0] != 0))
                .then_some(is_past || digits[0] != 0)
        };
        self.function(std::slice::from_ref(term), |vars| {
            self.machine(vars, false, step, |_| true)
        })
    }

    /// The value of the highest place whose digit is not 0. It is undefined at 0.
    pub(super) fn highest_place(&self, term: &Term) -> Result<Term> {
        let step = |&is_past: &bool, digits: &[usize]| match digits[1] {
            0 => (!is_past || digits[0] == 0).then_some(is_past),
            1 => (!is_past && digits[0] != 0).then_some(true),
            _ => None,
        };
        self.function(std::slice::from_ref(term), |vars| {
            self.machine(vars, false, step, |&is_past| is_past)
        })
    }

    /// The base to the power of the number of digits.
    pub(super) fn place_above(&self, term: &Term) -> Result<Term> {
        let at_zero = self.only(&Term::number(1), &self.has_value(term, 0)?)?;
        self.united([
            self.highest_place(term)?
                .affine(self.numeration.radix(), 0)?,
            at_zero,
        ])
    }

    /// The function that gives each of `entries` at its index.
    pub(super) fn looked_up(&self, entries: &[Int], index: &Term) -> Result<Term> {
        let least = entries
            .iter()
            .fold(Int::ZERO, |least, entry| least.min(entry.clone()));
        let points: Vec<Vec<Int>> = entries
            .iter()
            .enumerate()
            .map(|(at, entry)| vec![at.into(), entry - &least])
            .collect();
        self.function(std::slice::from_ref(index), |vars| {
            self.points(vars, &points)
        })?
        .affine(1, least)
    }

    /// The value of the place with a small number.
    pub(super) fn place(&self, exponent: &Term) -> Result<Term> {
        let places = self.numeration.places().take(LARGEST_EXPONENT + 1);
        match exponent.as_constant() {
            Some(constant) => Ok(constant
                .to_usize()
                .and_then(|at| { places }.nth(at))
                .map(Term::number)
                .unwrap_or_default()),
            None => self.looked_up(&places.collect::<Vec<_>>(), exponent),
        }
    }

    /// A count from 0 to `largest`, which `step` changes at each digit that is not 0.
    pub(super) fn counted(
        &self,
        term: &Term,
        largest: usize,
        step: impl Fn(usize, usize) -> usize,
    ) -> Result<Term> {
        let advance = |&count: &usize, digits: &[usize]| {
            Some(if digits[0] == 0 {
                count
            } else {
                step(count, digits[0])
            })
        };
        self.function(std::slice::from_ref(term), |vars| {
            (0..=largest).try_fold(Set::constant(false), |all, count| {
                let reaches = self.machine(&vars[..1], 0, advance, |&reached| reached == count)?;
                self.or(
                    &all,
                    &self.and(&reaches, &self.points(&vars[1..], &[vec![count.into()]])?)?,
                )
            })
        })
    }

    /// The exponent of a power of the base, modulo a small number.
    pub(super) fn exponent_modulo(&self, power: &Term, modulus: usize) -> Result<Term> {
        // One less than the power has as many digits as the exponent, and none of them is 0.
        self.counted(&power.affine(1, -1)?, modulus - 1, |count, _| {
            (count + 1) % modulus
        })
    }

    /// `isqrt(radicand * term * term)`, where the root is rational in the numeration's own irrational.
    pub(super) fn root_multiple(&self, radicand: i64, term: &Term) -> Result<Option<Term>> {
        let Numeration::Ostrowski(quotient) = self.numeration else {
            return Ok(None);
        };
        let Some([above, below]) = root_ratio(radicand, quotient) else {
            return Ok(None);
        };
        // With t = [0; a, a, ...], the root of a * a + 4 is 2 * t + a.
        let root = |number: Var| {
            let number = Term::of(number);
            let lowered = |vars: &[Var]| self.moved_down(quotient, vars[0], vars[1]);
            let at_zero = self.only(&number, &self.has_value(&number, 0)?)?;
            let fraction = self.united([
                self.function(&[number.affine(2 * above, -1)?], lowered)?,
                at_zero,
            ])?;
            let whole = self.plus(&fraction, above * i64::from(quotient), &number)?;
            if below == 1 {
                Ok(whole)
            } else {
                self.quotient(&whole, &below.into())
            }
        };
        self.function(&[self.magnitude(term)?], |vars| {
            self.graph(&root(vars[0])?, vars[1])
        })
        .map(Some)
    }
}

/// The root of `radicand` over that of `quotient ** 2 + 4`, in lowest terms, if it is rational.
pub(in crate::prove) fn root_ratio(radicand: i64, quotient: u32) -> Option<[i64; 2]> {
    let discriminant = i64::from(quotient).pow(2) + 4;
    let product = radicand
        .checked_mul(discriminant)
        .filter(|&product| product > 0)?;
    let root = product.isqrt();
    let common = num_integer::gcd(root, discriminant);
    (root * root == product).then_some([root / common, discriminant / common])
}
