//! Counts the members of a set in which some variables have given values, without building another automaton.
//!
//! This serves the count of winning moves: one automaton holds every pair of a position and a winning move, and the count
//! for a position is the number of its paths that spell that position.

use super::{Set, Space, Var};
use crate::base::{Budget, Error, Int, Result};

/// Following this many transitions is one step.
const TRANSITIONS_PER_STEP: usize = 2;

/// A set whose members are grouped by the values of its *fixed* variables. Each group is finite.
pub(crate) struct Fibres {
    set: Set,
    radix: usize,
    dead: Option<u32>,
    /// For each choice of one digit of every fixed variable, the set's letters that have those digits.
    letters: Vec<Vec<usize>>,
    /// For each state, in how many ways the other variables can go on from it once the fixed ones have ended.
    endings: Vec<Int>,
}

impl Space<'_> {
    /// `fixed` and `counted` together must hold every variable of the set.
    pub(crate) fn fibres(&self, fixed: &[Var], counted: &[Var], set: &Set) -> Result<Fibres> {
        let set = self.widened(set, &[fixed, counted].concat())?;
        let mut letters = vec![Vec::new(); self.letters(fixed.len())?];
        for (letter, narrow) in self.narrowing(set.tracks(), fixed)?.into_iter().enumerate() {
            letters[narrow].push(letter);
        }
        // Each round allows endings of one more digit. Zeros at the high end change nothing, so the counts only rise, and
        // they are right once they stop.
        let states = 0..set.states() as u32;
        let mut endings: Vec<Int> = states
            .clone()
            .map(|state| i64::from(set.accepts(state)).into())
            .collect();
        for _ in 0..=set.states() {
            self.budget
                .spend((set.states() * letters[0].len() / TRANSITIONS_PER_STEP) as u64)?;
            let onward = |state| {
                letters[0].iter().fold(Int::ZERO, |sum, &letter| {
                    sum + &endings[set.step(state, letter) as usize]
                })
            };
            let longer: Vec<Int> = states.clone().map(onward).collect();
            if longer == endings {
                return Ok(Fibres {
                    radix: self.numeration.radix(),
                    dead: set.dead(),
                    set,
                    letters,
                    endings,
                });
            }
            endings = longer;
        }
        Err(Error::limit("the members to be counted have no end"))
    }
}

impl Fibres {
    /// The number of members in which the fixed variables have these digits, from the lowest.
    pub(crate) fn size(&self, digits: &[Vec<usize>], budget: &Budget) -> Result<Int> {
        // The states that the digits so far lead to, each with its number of paths.
        let mut layer = vec![(0, Int::ONE)];
        let mut next: Vec<(u32, Int)> = Vec::new();
        for place in 0..digits.iter().map(Vec::len).max().unwrap_or(0) {
            let fixed = digits.iter().rev().fold(0, |letter, number| {
                letter * self.radix + number.get(place).unwrap_or(&0)
            });
            budget.spend(
                1 + (layer.len() * self.letters[fixed].len() / TRANSITIONS_PER_STEP) as u64,
            )?;
            for (state, paths) in layer.drain(..) {
                let targets = self.letters[fixed]
                    .iter()
                    .map(|&letter| self.set.step(state, letter));
                next.extend(
                    targets
                        .filter(|&target| Some(target) != self.dead)
                        .map(|target| (target, paths.clone())),
                );
            }
            next.sort_unstable_by_key(|(state, _)| *state);
            for (state, paths) in next.drain(..) {
                match layer.last_mut() {
                    Some((last, sum)) if *last == state => *sum = &*sum + paths,
                    _ => layer.push((state, paths)),
                }
            }
        }
        Ok(layer.iter().fold(Int::ZERO, |sum, (state, paths)| {
            sum + paths * &self.endings[*state as usize]
        }))
    }
}
