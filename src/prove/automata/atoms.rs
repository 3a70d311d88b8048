//! Automata for the atomic formulas: linear equations and inequalities, finite sets, and powers of the base.
//!
//! In a base, the automaton of a linear form adds column by column, and its state is the carry. In Ostrowski digits a
//! carry spreads both ways, so the automaton is built to read from the highest digit, and is then reversed.

use std::hash::Hash;

use super::set::in_order;
use super::{Linear, Numeration, Set, Space, Var};
use crate::base::{Error, Int, Result};

/// In Ostrowski digits a larger constant is given a track of its own.
const LARGEST_CARRIED: i64 = 8;
/// An automaton has a state for each digit of a constant, and minimising it takes as many rounds.
const LONGEST_CONSTANT: u64 = 1 << 11;

/// The value of the Ostrowski digits of a sum that have been read so far, from the highest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Prefix {
    /// `Open(a, b)` is `a` times the place last read, plus `b` times the place below it.
    Open(i64, i64),
    /// No lower digits can change the sign. `true` means positive, and `false` negative.
    Settled(bool),
}

impl Space<'_> {
    /// The set that a state machine accepts. `step` gets one digit of each of `vars` at a time, and rejects with `None`.
    /// Zeros at the high end must not change whether it accepts.
    pub(crate) fn machine<S: Clone + Eq + Hash>(
        &self,
        vars: &[Var],
        start: S,
        step: impl Fn(&S, &[usize]) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Set> {
        let tracks = in_order(vars);
        let digits = self.spelling(&tracks, vars)?;
        let step = |state: &Option<S>, letter: usize| step(state.as_ref()?, &digits[letter]);
        self.numerals_of(self.explore(tracks, Some(start), step, |state| {
            state.as_ref().is_some_and(&accepts)
        })?)
    }

    /// For each letter of `tracks`, its digits of `vars`.
    pub(super) fn spelling(&self, tracks: &[Var], vars: &[Var]) -> Result<Vec<Vec<usize>>> {
        let radix = self.numeration.radix();
        let digits = |letter: usize| {
            (0..vars.len() as u32)
                .map(|place| letter / radix.pow(place) % radix)
                .collect()
        };
        self.budget.spend(2 * self.letters(tracks.len())? as u64)?;
        Ok(self
            .narrowing(tracks, vars)?
            .into_iter()
            .map(digits)
            .collect())
    }

    /// Exactly these tuples, each with one number for each of `vars`.
    pub(crate) fn points(&self, vars: &[Var], points: &[Vec<Int>]) -> Result<Set> {
        let points = points
            .iter()
            .filter(|point| !point.iter().any(Int::is_negative));
        let spelled = |point: &Vec<Int>| {
            point
                .iter()
                .map(|number| Ok(self.numeration.digits(short(number)?)))
                .collect::<Result<Vec<_>>>()
        };
        let words: Vec<Vec<Vec<usize>>> = points.map(spelled).collect::<Result<_>>()?;
        let longest = words.iter().flatten().map(Vec::len).max().unwrap_or(0);
        // A state is the number of digits read, and the tuples that match them.
        let step = |(place, alive): &(usize, Vec<usize>), digits: &[usize]| {
            self.budget.count(1 + alive.len() as u64 / 2);
            let fits = |&word: &usize| {
                words[word]
                    .iter()
                    .zip(digits)
                    .all(|(numeral, digit)| numeral.get(*place).unwrap_or(&0) == digit)
            };
            let alive: Vec<usize> = alive.iter().copied().filter(fits).collect();
            (!alive.is_empty()).then(|| (longest.min(place + 1), alive))
        };
        let accepts = |(place, alive): &(usize, Vec<usize>)| {
            alive
                .iter()
                .any(|&word| words[word].iter().all(|numeral| numeral.len() <= *place))
        };
        self.machine(vars, (0, (0..words.len()).collect()), step, accepts)
    }

    pub(crate) fn is_zero(&self, sum: &Linear) -> Result<Set> {
        self.sign(sum, true)
    }

    pub(crate) fn is_natural(&self, sum: &Linear) -> Result<Set> {
        self.sign(sum, false)
    }

    /// Where `sum == 0` if `is_equation`, and otherwise where `sum >= 0`.
    fn sign(&self, sum: &Linear, is_equation: bool) -> Result<Set> {
        let accepts = |carry: &Int| {
            if is_equation {
                carry.is_zero()
            } else {
                !carry.is_negative()
            }
        };
        let all = |sign: i64| sum.terms.iter().all(|(_, factor)| factor.signum() == sign);
        match self.numeration {
            _ if sum.terms.is_empty() => Ok(Set::constant(accepts(&sum.constant))),
            _ if all(-1) && sum.constant.is_negative() => Ok(Set::constant(false)),
            _ if all(1) && !sum.constant.is_negative() && !is_equation => Ok(Set::constant(true)),
            Numeration::Base(base) => {
                let step = |carry: &Int, digits: &[usize]| {
                    let column = carry + sum.weigh(digits);
                    (!is_equation || (&column % i64::from(base)).is_zero())
                        .then(|| column / i64::from(base))
                };
                self.machine(&sum.vars(), short(&sum.constant)?.clone(), step, accepts)
            }
            Numeration::Ostrowski(quotient) if sum.constant.abs() <= LARGEST_CARRIED => {
                self.ostrowski(quotient.into(), sum, None, is_equation)
            }
            Numeration::Ostrowski(_) => {
                let size = self.fresh();
                let sign = Int::from(if sum.constant.is_negative() { -1 } else { 1 });
                let carried = Linear {
                    constant: Int::ZERO,
                    ..sum.clone()
                }
                .plus(&sign, &size.into())?;
                let fixed = self.points(&[size], &[vec![sum.constant.abs()]])?;
                self.exists_both(&[size], &self.sign(&carried, is_equation)?, &fixed)
            }
        }
    }

    /// Where `lower` is what `number` becomes when each Ostrowski digit moves down one place.
    ///
    /// That is `(number + 1) * t` rounded down, where `t = [0; a, a, ...]`: the digit in place `i` adds `t * (-t) ** i`
    /// to `number * t - lower`, and the allowed digits keep that sum between `-t` and `1 - t`.
    pub(crate) fn moved_down(&self, quotient: u32, number: Var, lower: Var) -> Result<Set> {
        self.ostrowski(
            quotient.into(),
            &Linear::default().minus(&lower.into())?,
            Some(number),
            true,
        )
    }

    /// As [`Self::sign`] in Ostrowski digits, for `sum` plus the variable `lowered` with its digits moved down one place.
    fn ostrowski(
        &self,
        quotient: i64,
        sum: &Linear,
        lowered: Option<Var>,
        is_equation: bool,
    ) -> Result<Set> {
        let vars: Vec<Var> = sum.vars().into_iter().chain(lowered).collect();
        let tracks = in_order(&vars);
        let digits = self.spelling(&tracks, &vars)?;
        let constant = sum
            .constant
            .to_i64()
            .expect("a large constant has its own track");
        // The digits below a place come to less than that place, and the next place is between 0 and 1 times it.
        let side = |sign: i64| {
            sum.terms
                .iter()
                .map(|(_, factor)| (sign * factor).max(0))
                .sum::<i64>()
                + constant.abs()
                + 1
        };
        let most_lost = side(-1);
        let most_gained = side(1) + i64::from(lowered.is_some());
        let step = |prefix: &Prefix, letter: usize| {
            let Prefix::Open(upper, lower) = *prefix else {
                return *prefix;
            };
            let here = quotient * upper + lower + sum.weigh(&digits[letter]);
            let below = upper + lowered.map_or(0, |_| digits[letter][vars.len() - 1] as i64);
            if here.min(here + below) >= most_lost {
                Prefix::Settled(true)
            } else if here.max(here + below) <= -most_gained {
                Prefix::Settled(false)
            } else {
                Prefix::Open(here, below)
            }
        };
        let accepts = |prefix: &Prefix| match *prefix {
            Prefix::Open(total, _) => total + constant == 0 || !is_equation && total + constant > 0,
            Prefix::Settled(is_positive) => is_positive && !is_equation,
        };
        let downward = self.explore(tracks.clone(), Prefix::Open(0, 0), step, accepts)?;
        // Read upward, a state is the set of those states of `downward` from which the digits so far are accepted. With it
        // go the tracks whose last digit bars the greatest digit next.
        let states = 0..downward.states() as u32;
        let masks = self.digit_masks(&downward);
        let step = |state: &Option<(Vec<bool>, u32)>, letter: usize| {
            let (ends, _) = state
                .as_ref()
                .filter(|(_, barred)| barred & masks[letter].greatest == 0)?;
            self.budget.count(2 + ends.len() as u64 / 12);
            let ends = states
                .clone()
                .map(|state| ends[downward.step(state, letter) as usize])
                .collect();
            Some((ends, masks[letter].nonzero))
        };
        let start = (
            states
                .clone()
                .map(|state| downward.accepts(state))
                .collect(),
            u32::MAX,
        );
        self.explore(tracks, Some(start), step, |state| {
            state.as_ref().is_some_and(|(ends, _)| ends[0])
        })
    }

    /// Where the variable is the value of a place: in a base, a power of it.
    pub(crate) fn is_place(&self, var: Var) -> Result<Set> {
        self.machine(
            &[var],
            0,
            |ones, digits| Some(ones + digits[0]).filter(|&ones| ones <= 1),
            |&ones| ones == 1,
        )
    }
}

/// The number, unless it has too many digits for an automaton.
fn short(number: &Int) -> Result<&Int> {
    if number.bit_length() > LONGEST_CONSTANT {
        return Err(Error::limit("a number is too long for an automaton"));
    }
    Ok(number)
}
