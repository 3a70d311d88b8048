//! Minimal deterministic automata, and the operations of logic on them.
//!
//! The connectives are product constructions, and a quantifier is the subset construction. Every result is minimised at
//! once, which keeps the next operation small.

use std::cell::Cell;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Numeration;
use crate::base::{Budget, Error, Result};

/// No automaton may have more letters than this, or more transitions.
const MOST_LETTERS: usize = 1 << 17;
const MOST_TRANSITIONS: usize = 1 << 24;
/// The steps that making an automaton costs, and making each of its states.
const AUTOMATON_STEPS: u64 = 60;
const STATE_STEPS: u64 = 4;

/// A variable that ranges over the natural numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Var(u32);

/// A condition on some variables, which says nothing of any other.
///
/// A letter holds one digit of each track, the first track's lowest. State 0 is the start. The automaton is minimal,
/// accepts only digits that the numeration allows, and ignores zeros at the high end.
#[derive(Clone)]
pub(crate) struct Set(Rc<Automaton>);

struct Automaton {
    tracks: Vec<Var>,
    letters: usize,
    next: Vec<u32>,
    accepts: Vec<bool>,
}

type States = SmallVec<[u32; 8]>;

/// The tracks, one bit each, on which a letter has a digit above 0, and on which it has the greatest digit.
///
/// In an Ostrowski numeral the second kind never comes just above the first.
#[derive(Default)]
pub(super) struct DigitMasks {
    pub nonzero: u32,
    pub greatest: u32,
}

impl Set {
    pub(crate) fn constant(holds: bool) -> Self {
        Self(Rc::new(Automaton {
            tracks: Vec::new(),
            letters: 1,
            next: vec![0],
            accepts: vec![holds],
        }))
    }

    pub(crate) fn tracks(&self) -> &[Var] {
        &self.0.tracks
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.0.accepts.contains(&true)
    }

    /// Whether it accepts every word. A set of all Ostrowski numerals does not, so `false` proves nothing.
    pub(crate) fn is_plainly_all(&self) -> bool {
        self.0.accepts == [true]
    }

    pub(super) fn states(&self) -> usize {
        self.0.accepts.len()
    }

    pub(super) fn letters(&self) -> usize {
        self.0.letters
    }

    #[inline]
    pub(super) fn step(&self, state: u32, letter: usize) -> u32 {
        self.0.next[state as usize * self.0.letters + letter]
    }

    pub(super) fn accepts(&self, state: u32) -> bool {
        self.0.accepts[state as usize]
    }

    /// The state from which nothing is accepted, if there is one.
    pub(super) fn dead(&self) -> Option<u32> {
        let is_trap =
            |state: u32| (0..self.letters()).all(|letter| self.step(state, letter) == state);
        (0..self.states() as u32).find(|&state| !self.accepts(state) && is_trap(state))
    }
}

/// The numeration that some sets share, and the budget that pays for them.
pub(crate) struct Space<'b> {
    pub numeration: Numeration,
    pub budget: &'b Budget,
    vars: Rc<Cell<u32>>,
    /// The most states that any set has had.
    pub largest: Cell<usize>,
}

fn too_large() -> Error {
    Error::limit("its automata grow too large")
}

impl<'b> Space<'b> {
    pub(crate) fn new(numeration: Numeration, budget: &'b Budget) -> Self {
        Self {
            numeration,
            budget,
            vars: Rc::default(),
            largest: Cell::new(1),
        }
    }

    pub(crate) fn fresh(&self) -> Var {
        Var(self.vars.replace(self.vars.get() + 1))
    }

    pub(crate) fn fresh_vars(&self, count: usize) -> Vec<Var> {
        (0..count).map(|_| self.fresh()).collect()
    }

    pub(crate) fn letters(&self, tracks: usize) -> Result<usize> {
        let letters = self.numeration.radix().checked_pow(tracks as u32);
        letters
            .filter(|&letters| letters <= MOST_LETTERS)
            .ok_or_else(too_large)
    }

    /// For each letter of `tracks`, the letter that holds its digits of `vars`, in their order.
    pub(super) fn narrowing(&self, tracks: &[Var], vars: &[Var]) -> Result<Vec<usize>> {
        let radix = self.numeration.radix();
        self.budget
            .spend(self.letters(tracks.len().max(vars.len()))? as u64 / 8)?;
        let mut narrow = vec![0];
        for track in tracks {
            let weight = vars
                .iter()
                .rev()
                .fold(0, |weight, var| weight * radix + usize::from(var == track));
            narrow = (0..radix)
                .flat_map(|digit| narrow.iter().map(move |low| low + digit * weight))
                .collect();
        }
        Ok(narrow)
    }

    /// The minimal automaton of the states that `step` leads to from `start`.
    pub(super) fn explore<S: Clone + Eq + Hash>(
        &self,
        tracks: Vec<Var>,
        start: S,
        mut step: impl FnMut(&S, usize) -> S,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Set> {
        let letters = self.letters(tracks.len())?;
        self.budget.spend(AUTOMATON_STEPS)?;
        let mut numbers = FxHashMap::from_iter([(start.clone(), 0)]);
        let mut states = vec![start];
        let mut next = Vec::new();
        let mut done = 0;
        while let Some(state) = states.get(done).cloned() {
            if states.len().saturating_mul(letters) > MOST_TRANSITIONS {
                return Err(too_large());
            }
            self.budget.spend(STATE_STEPS + letters as u64 / 2)?;
            self.budget.grow(&mut next, letters)?;
            for letter in 0..letters {
                next.push(
                    *numbers
                        .entry(step(&state, letter))
                        .or_insert_with_key(|new| {
                            states.push(new.clone());
                            states.len() as u32 - 1
                        }),
                );
            }
            done += 1;
        }
        self.minimal(Automaton {
            tracks,
            letters,
            next,
            accepts: states.iter().map(accepts).collect(),
        })
    }

    /// Moore's algorithm: classes of states are split by where their letters lead, until none splits.
    fn minimal(
        &self,
        Automaton {
            tracks,
            letters,
            next,
            accepts,
        }: Automaton,
    ) -> Result<Set> {
        let mut class: Vec<u32> = accepts
            .iter()
            .map(|&is_final| u32::from(is_final != accepts[0]))
            .collect();
        let mut count = 1 + usize::from(class.contains(&1));
        let mut rows = Vec::new();
        loop {
            self.budget.spend((next.len() / 12 + class.len()) as u64)?;
            rows.clear();
            rows.extend(next.iter().map(|&target| class[target as usize]));
            let mut numbers =
                FxHashMap::with_capacity_and_hasher(class.len().min(2 * count), Default::default());
            let mut firsts = Vec::new();
            for (state, row) in rows.chunks(letters).enumerate() {
                class[state] = *numbers.entry((class[state], row)).or_insert_with(|| {
                    firsts.push(state);
                    firsts.len() as u32 - 1
                });
            }
            if count < firsts.len() {
                count = firsts.len();
                continue;
            }
            self.largest.set(self.largest.get().max(count));
            let targets = firsts
                .iter()
                .flat_map(|first| &next[first * letters..][..letters]);
            let next = targets.map(|&target| class[target as usize]).collect();
            let accepts = firsts.iter().map(|&first| accepts[first]).collect();
            return Ok(Set(Rc::new(Automaton {
                tracks,
                letters,
                next,
                accepts,
            })));
        }
    }

    /// The masks of each of the set's letters.
    pub(super) fn digit_masks(&self, set: &Set) -> Vec<DigitMasks> {
        let radix = self.numeration.radix();
        let masks_of = |mut letter: usize| {
            let mut masks = DigitMasks::default();
            for track in 0..set.tracks().len() {
                masks.nonzero |= u32::from(!letter.is_multiple_of(radix)) << track;
                masks.greatest |= u32::from(letter % radix == radix - 1) << track;
                letter /= radix;
            }
            masks
        };
        (0..set.letters()).map(masks_of).collect()
    }

    /// The set without the words that are no numerals.
    pub(super) fn numerals_of(&self, set: Set) -> Result<Set> {
        if let Numeration::Base(_) = self.numeration {
            return Ok(set);
        }
        let masks = self.digit_masks(&set);
        let dead = set.dead();
        let step = |state: &Option<(u32, u32)>, letter: usize| {
            let (state, _) = state.filter(|(_, barred)| barred & masks[letter].greatest == 0)?;
            let next = set.step(state, letter);
            (Some(next) != dead).then_some((next, masks[letter].nonzero))
        };
        let accepts =
            |state: &Option<(u32, u32)>| state.is_some_and(|(state, _)| set.accepts(state));
        self.explore(set.tracks().to_vec(), Some((0, u32::MAX)), step, accepts)
    }

    fn product(&self, left: &Set, right: &Set, holds: fn(bool, bool) -> bool) -> Result<Set> {
        let tracks = in_order(&[left.tracks(), right.tracks()].concat());
        let to_left = self.narrowing(&tracks, left.tracks())?;
        let to_right = self.narrowing(&tracks, right.tracks())?;
        // Where one side's dead state makes the result false whatever the other does, all such pairs become one state.
        let left_end = if holds(false, true) || holds(false, false) {
            None
        } else {
            left.dead()
        };
        let right_end = if holds(true, false) || holds(false, false) {
            None
        } else {
            right.dead()
        };
        let step = |pair: &Option<(u32, u32)>, letter: usize| {
            let next = pair.map(|(one, other)| {
                (
                    left.step(one, to_left[letter]),
                    right.step(other, to_right[letter]),
                )
            });
            next.filter(|&(one, other)| Some(one) != left_end && Some(other) != right_end)
        };
        let accepts = |pair: &Option<(u32, u32)>| {
            pair.is_some_and(|(one, other)| holds(left.accepts(one), right.accepts(other)))
        };
        self.explore(tracks, Some((0, 0)), step, accepts)
    }

    pub(crate) fn and(&self, left: &Set, right: &Set) -> Result<Set> {
        if left.is_empty() || right.is_plainly_all() {
            Ok(left.clone())
        } else if right.is_empty() || left.is_plainly_all() {
            Ok(right.clone())
        } else {
            self.product(left, right, |one, other| one && other)
        }
    }

    pub(crate) fn or(&self, left: &Set, right: &Set) -> Result<Set> {
        if right.is_empty() || left.is_plainly_all() {
            Ok(left.clone())
        } else if left.is_empty() || right.is_plainly_all() {
            Ok(right.clone())
        } else {
            self.numerals_of(self.product(left, right, |one, other| one || other)?)
        }
    }

    pub(crate) fn minus(&self, left: &Set, right: &Set) -> Result<Set> {
        if left.is_empty() || right.is_plainly_all() {
            Ok(Set::constant(false))
        } else if right.is_empty() {
            Ok(left.clone())
        } else {
            self.numerals_of(self.product(left, right, |one, other| one && !other)?)
        }
    }

    /// Where exactly one of the two holds.
    pub(crate) fn differ(&self, left: &Set, right: &Set) -> Result<Set> {
        self.numerals_of(self.product(left, right, |one, other| one != other)?)
    }

    pub(crate) fn not(&self, set: &Set) -> Result<Set> {
        self.minus(&Set::constant(true), set)
    }

    /// Whether the condition holds everywhere.
    pub(crate) fn is_all(&self, set: &Set) -> Result<bool> {
        Ok(self.not(set)?.is_empty())
    }

    pub(crate) fn implies(&self, left: &Set, right: &Set) -> Result<bool> {
        Ok(self.minus(left, right)?.is_empty())
    }

    pub(crate) fn same(&self, left: &Set, right: &Set) -> Result<bool> {
        Ok(self.differ(left, right)?.is_empty())
    }

    /// The same condition, with a track for each of `vars` too.
    pub(super) fn widened(&self, set: &Set, vars: &[Var]) -> Result<Set> {
        let all = self.numerals_of(self.explore(in_order(vars), (), |(), _| (), |()| true)?)?;
        self.product(set, &all, |one, other| one && other)
    }

    /// The condition with each of `old` replaced by the variable in its place in `new`, all at once.
    pub(crate) fn renamed(&self, set: &Set, old: &[Var], new: &[Var]) -> Result<Set> {
        let rename = |track: &Var| {
            old.iter()
                .position(|var| var == track)
                .map_or(*track, |place| new[place])
        };
        let vars: Vec<Var> = set.tracks().iter().map(rename).collect();
        let tracks = in_order(&vars);
        let narrow = self.narrowing(&tracks, &vars)?;
        self.explore(
            tracks,
            0,
            |&state, letter| set.step(state, narrow[letter]),
            |&state| set.accepts(state),
        )
    }

    /// Where some values of `vars` meet the condition.
    pub(crate) fn exists(&self, vars: &[Var], set: &Set) -> Result<Set> {
        vars.iter()
            .rev()
            .try_fold(set.clone(), |set, &var| self.without(var, &set, false))
    }

    /// Where some values of `vars` meet both conditions.
    pub(crate) fn exists_both(&self, vars: &[Var], left: &Set, right: &Set) -> Result<Set> {
        self.exists(vars, &self.and(left, right)?)
    }

    /// Where an odd number of values of `vars` meet the condition. Their number must be finite everywhere.
    pub(crate) fn oddly_many(&self, vars: &[Var], set: &Set) -> Result<Set> {
        vars.iter()
            .rev()
            .try_fold(set.clone(), |set, &var| self.without(var, &set, true))
    }

    /// Removes the track of `var` by the subset construction. With `by_parity`, two paths to one state cancel.
    fn without(&self, var: Var, set: &Set, by_parity: bool) -> Result<Set> {
        let Some(place) = set.tracks().iter().position(|&track| track == var) else {
            return Ok(set.clone());
        };
        let radix = self.numeration.radix();
        let weight = radix.pow(place as u32);
        let targets = |state: u32, letter: usize| {
            let wide = letter % weight + letter / weight * weight * radix;
            (0..radix).map(move |digit| set.step(state, wide + digit * weight))
        };
        let holds = |count: usize| if by_parity { count % 2 == 1 } else { count > 0 };
        // The variable may have more digits than all the others. So a state also accepts if reading zeros on the other
        // tracks leads to one that does.
        let mut ends = set.0.accepts.clone();
        for _ in 0..set.states() {
            self.budget.spend(1 + set.states() as u64 / 2)?;
            let is_end = |state| {
                holds(
                    targets(state, 0)
                        .filter(|&target| ends[target as usize])
                        .count(),
                )
            };
            let longer: Vec<bool> = (0..set.states() as u32).map(is_end).collect();
            if longer == ends {
                break;
            }
            ends = longer;
        }
        let dead = set.dead();
        let mut all = Vec::new();
        let step = |states: &States, letter: usize| {
            self.budget.count(1 + (states.len() * radix) as u64 / 3);
            all.clear();
            all.extend(
                states
                    .iter()
                    .flat_map(|&state| targets(state, letter))
                    .filter(|&state| Some(state) != dead),
            );
            all.sort_unstable();
            all.chunk_by(|a, b| a == b)
                .filter(|same| holds(same.len()))
                .map(|same| same[0])
                .collect()
        };
        let accepts =
            |states: &States| holds(states.iter().filter(|&&state| ends[state as usize]).count());
        let tracks = set
            .tracks()
            .iter()
            .copied()
            .filter(|&track| track != var)
            .collect();
        self.explore(tracks, States::from_slice(&[0]), step, accepts)
    }
}

/// The tracks for some variables: ascending, and each once.
pub(super) fn in_order(vars: &[Var]) -> Vec<Var> {
    let mut tracks = vars.to_vec();
    tracks.sort_unstable();
    tracks.dedup();
    tracks
}
