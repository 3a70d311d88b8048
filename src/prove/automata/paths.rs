//! Reads numbers off an automaton by walking its paths: the least member, and sums over all members.

use std::collections::BTreeMap;

use super::{Linear, Set, Space, Var};
use crate::base::{Int, Result};

impl Space<'_> {
    /// The projection of the set onto `vars`.
    pub(crate) fn onto(&self, vars: &[Var], set: &Set) -> Result<Set> {
        let others: Vec<Var> = set
            .tracks()
            .iter()
            .copied()
            .filter(|track| !vars.contains(track))
            .collect();
        self.exists(&others, set)
    }

    /// The least value of `var` in any member.
    pub(crate) fn least(&self, var: Var, set: &Set) -> Result<Option<Int>> {
        if set.is_empty() {
            return Ok(None);
        }
        let line = self.widened(&self.onto(&[var], set)?, &[var])?;
        let digits = 0..self.numeration.radix();
        // Go forward a digit at a time until some state accepts. That gives the length of the least numeral.
        let mut layers = Vec::new();
        let mut reached = vec![0];
        while !reached.iter().any(|&state| line.accepts(state)) {
            self.budget.spend((reached.len() * digits.len()) as u64)?;
            let mut next = Vec::new();
            for &state in &reached {
                next.extend(digits.clone().map(|digit| line.step(state, digit)));
            }
            next.sort_unstable();
            next.dedup();
            layers.push(std::mem::replace(&mut reached, next));
        }
        reached.retain(|&state| line.accepts(state));
        // Go back from the highest digit, and choose the least digit that still leads to acceptance.
        let mut chosen = Vec::new();
        for layer in layers.iter().rev() {
            let sources = |digit: usize| -> Vec<u32> {
                layer
                    .iter()
                    .copied()
                    .filter(|&state| reached.binary_search(&line.step(state, digit)).is_ok())
                    .collect()
            };
            let digit = digits
                .clone()
                .find(|&digit| !sources(digit).is_empty())
                .expect("the layer leads to the next");
            reached = sources(digit);
            chosen.push(digit);
        }
        Ok(Some(self.numeration.number(chosen.into_iter().rev())))
    }

    /// The values of `vars` in the member that comes first in their dictionary order.
    pub(crate) fn first(&self, vars: &[Var], set: &Set) -> Result<Option<Vec<Int>>> {
        let mut rest = set.clone();
        let mut point = Vec::new();
        for &var in vars {
            let Some(least) = self.least(var, &rest)? else {
                return Ok(None);
            };
            rest = self.at(&[var], std::slice::from_ref(&least), &rest)?;
            point.push(least);
        }
        Ok((!rest.is_empty()).then_some(point))
    }

    /// Whether these values of `vars`, which must hold all its variables, meet the condition.
    pub(crate) fn contains(&self, set: &Set, vars: &[Var], point: &[Int]) -> Result<bool> {
        let of_track = |track: &Var| {
            vars.iter()
                .position(|var| var == track)
                .map(|place| self.numeration.digits(&point[place]))
        };
        let tracks: Vec<Vec<usize>> = set.tracks().iter().filter_map(of_track).collect();
        let length = tracks.iter().map(Vec::len).max().unwrap_or(0);
        let letter = |place: usize| {
            let digits = tracks
                .iter()
                .rev()
                .map(|digits| digits.get(place).copied().unwrap_or(0));
            digits.fold(0, |letter, digit| letter * self.numeration.radix() + digit)
        };
        self.budget.spend((1 + length * tracks.len()) as u64)?;
        Ok(set.accepts((0..length).fold(0, |state, place| set.step(state, letter(place)))))
    }

    /// What the condition says of the other variables, where `vars` have these values.
    pub(crate) fn at(&self, vars: &[Var], point: &[Int], set: &Set) -> Result<Set> {
        self.exists_both(vars, set, &self.points(vars, &[point.to_vec()])?)
    }

    /// The sum of the product of `factors` over all values of `vars` that meet the condition, or `None` if those are
    /// infinitely many. `vars` must hold every variable of the condition and of the factors.
    pub(crate) fn total(&self, vars: &[Var], set: &Set, factors: &[Linear]) -> Result<Option<Int>> {
        if set.is_empty() {
            return Ok(Some(Int::ZERO));
        }
        let set = self.widened(set, vars)?;
        let dead = set.dead();
        let weights = |factor: &Linear| -> Result<Vec<i64>> {
            Ok(self
                .spelling(set.tracks(), &factor.vars())?
                .iter()
                .map(|digits| factor.weigh(digits))
                .collect())
        };
        let weights: Vec<Vec<i64>> = factors.iter().map(weights).collect::<Result<_>>()?;
        // For each subset of the factors, a state holds the sum of their product over the words that lead to it.
        let subsets = 1_usize << factors.len();
        let add = |sums: &mut [Int], factor: usize, amount: &Int| {
            for subset in (0..subsets).filter(|subset| subset >> factor & 1 == 1) {
                sums[subset] = &sums[subset] + &sums[subset ^ 1 << factor] * amount;
            }
        };
        let mut start = vec![Int::ZERO; subsets];
        start[0] = Int::ONE;
        for (index, factor) in factors.iter().enumerate() {
            add(&mut start, index, &factor.constant);
        }
        let mut layer = BTreeMap::from([(0, start)]);
        // From such a state only zeros may follow, so longer words add no members.
        let is_finished = |&state: &u32| {
            set.step(state, 0) == state
                && (1..set.letters()).all(|letter| Some(set.step(state, letter)) == dead)
        };
        for place in self.numeration.places().take(set.states() + 1) {
            if layer.keys().all(is_finished) {
                return Ok(Some(
                    layer
                        .values()
                        .fold(Int::ZERO, |total, sums| total + &sums[subsets - 1]),
                ));
            }
            let mut next = BTreeMap::new();
            for (&state, sums) in &layer {
                self.budget
                    .spend((set.letters() * subsets) as u64 * (2 + place.weight()))?;
                for letter in
                    (0..set.letters()).filter(|&letter| Some(set.step(state, letter)) != dead)
                {
                    let mut moved = sums.clone();
                    for (index, by_letter) in weights.iter().enumerate() {
                        add(&mut moved, index, &(&place * by_letter[letter]));
                    }
                    let target = next
                        .entry(set.step(state, letter))
                        .or_insert_with(|| vec![Int::ZERO; subsets]);
                    for (sum, more) in target.iter_mut().zip(moved) {
                        *sum = &*sum + more;
                    }
                }
            }
            layer = next;
        }
        Ok(None)
    }
}
