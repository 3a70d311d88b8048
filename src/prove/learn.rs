//! Guesses the automaton of a function from its values, by asking questions as Angluin's learner does.
//!
//! No proof rests on this file: a guess is kept only when the caller finds no flaw in it.

use rustc_hash::FxHashMap;

use super::automata::{Set, Space, Var};
use crate::base::{Int, Result};

/// A function that needs more states than this most likely has no automaton at all.
const MOST_STATES: usize = 48;
/// The most letters, since every state asks about each.
const MOST_LETTERS: usize = 1 << 12;
/// The steps that a question costs, beyond the function's own.
const QUESTION_STEPS: u64 = 16;

/// Letters from the lowest place. A letter holds a digit of each argument, and then one of the value.
type Word = Vec<usize>;

struct Learner<'s, F> {
    space: &'s Space<'s>,
    tracks: usize,
    function: F,
    values: FxHashMap<Vec<Int>, Option<Int>>,
    /// The endings that tell states apart, and for some words which endings they accept.
    endings: Vec<Word>,
    rows: FxHashMap<Word, Vec<bool>>,
    /// A word that leads to each state.
    states: Vec<Word>,
}

/// The graph of `function`, whose value is the last of `vars`. `flaw` gives a tuple on which a guess is wrong.
pub(super) fn learn(
    space: &Space,
    vars: &[Var],
    function: impl Fn(&[Int]) -> Result<Option<Int>>,
    flaw: impl Fn(&Set) -> Result<Option<Vec<Int>>>,
) -> Result<Option<Set>> {
    let letters = space.letters(vars.len())?;
    let radix = space.numeration.radix();
    let mut learner = Learner {
        space,
        tracks: vars.len(),
        function,
        values: FxHashMap::default(),
        endings: vec![Word::new()],
        rows: FxHashMap::default(),
        states: vec![Word::new()],
    };
    while letters <= MOST_LETTERS
        && let Some(next) = learner.transitions(letters)?
    {
        let accepts: Vec<bool> = learner
            .states
            .iter()
            .map(|word| learner.rows[word][0])
            .collect();
        // The verdict changes only at a letter that is not all zeros, so zeros at the high end cannot matter.
        let step = |&(state, verdict): &(usize, bool), digits: &[usize]| {
            let letter = digits
                .iter()
                .rev()
                .fold(0, |letter, digit| letter * radix + digit);
            let target = next[state * letters + letter];
            Some((
                target,
                if letter == 0 {
                    verdict
                } else {
                    accepts[target]
                },
            ))
        };
        let guess = space.machine(vars, (0, accepts[0]), step, |state| state.1)?;
        let Some(tuple) = flaw(&guess)? else {
            return Ok(Some(guess));
        };
        let digits: Vec<Vec<usize>> = tuple
            .iter()
            .map(|number| space.numeration.digits(number))
            .collect();
        let letter = |place| {
            digits.iter().rev().fold(0, |letter, numeral| {
                letter * radix + numeral.get(place).unwrap_or(&0)
            })
        };
        let word: Word = (0..digits.iter().map(Vec::len).max().unwrap_or(0))
            .map(letter)
            .collect();
        if !learner.refine(&word, &next, letters)? {
            break;
        }
    }
    Ok(None)
}

impl<F: Fn(&[Int]) -> Result<Option<Int>>> Learner<'_, F> {
    fn holds(&mut self, start: &[usize], ending: &[usize]) -> Result<bool> {
        let numeration = self.space.numeration;
        let radix = numeration.radix();
        self.space
            .budget
            .spend(QUESTION_STEPS + ((start.len() + ending.len()) * self.tracks) as u64)?;
        let mut tuple = Vec::new();
        for track in 0..self.tracks as u32 {
            let digits: Vec<usize> = start
                .iter()
                .chain(ending)
                .map(|letter| letter / radix.pow(track) % radix)
                .collect();
            if !numeration.allows(&digits) {
                return Ok(false);
            }
            tuple.push(numeration.number(digits));
        }
        let claimed = tuple.pop();
        if !self.values.contains_key(&tuple) {
            self.values.insert(tuple.clone(), (self.function)(&tuple)?);
        }
        Ok(self.values[&tuple] == claimed)
    }

    fn row(&mut self, word: &Word) -> Result<Vec<bool>> {
        self.space.budget.spend(4)?;
        let mut row = self.rows.remove(word).unwrap_or_default();
        while let Some(ending) = self.endings.get(row.len()).cloned() {
            row.push(self.holds(word, &ending)?);
        }
        self.rows.insert(word.clone(), row.clone());
        Ok(row)
    }

    /// Adds states until every letter leads to one, and gives the target of each state and letter.
    fn transitions(&mut self, letters: usize) -> Result<Option<Vec<usize>>> {
        let mut numbers = FxHashMap::default();
        for (state, word) in self.states.clone().iter().enumerate() {
            numbers.insert(self.row(word)?, state);
        }
        let mut next = Vec::new();
        while let Some(start) = self.states.get(next.len() / letters) {
            let word = [start, &[next.len() % letters][..]].concat();
            let row = self.row(&word)?;
            next.push(*numbers.entry(row).or_insert_with(|| {
                self.states.push(word);
                self.states.len() - 1
            }));
            if self.states.len() > MOST_STATES {
                return Ok(None);
            }
        }
        Ok(Some(next))
    }

    /// Finds the letter of `word` at which the guess confuses two states, and keeps the rest as an ending.
    fn refine(&mut self, word: &[usize], next: &[usize], letters: usize) -> Result<bool> {
        let truth = self.holds(&[], word)?;
        let mut state = 0;
        for (place, letter) in word.iter().enumerate() {
            state = next[state * letters + letter];
            if self.holds(&self.states[state].clone(), &word[place + 1..])? != truth {
                self.endings.push(word[place + 1..].to_vec());
                return Ok(true);
            }
        }
        Ok(false)
    }
}
