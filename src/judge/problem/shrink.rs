//! Shrinks a failing input: drops its parts and lowers its numbers, for as long as the solution still fails on it.

use std::time::Duration;

use super::draft::Token;
use super::tester::{Failure, Test, Tester};
use crate::base::{Int, OrLimit, Result};

/// The solution is run at most this many times.
const MOST_RUNS: u32 = 1000;
/// No run starts after this long, so a slow solution gets far fewer. Only the clock can tell how slow it is.
const MOST_TIME: Duration = Duration::from_secs(12);
/// A number is first tried as each of those up to this one.
const SMALLEST_TRIED: i64 = 8;

/// How far the shrinking came.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shrunk {
    Fully,
    /// The runs or the time ran out first.
    Partly,
}

struct Shrinker<'t, 'a, 's> {
    tester: &'t mut Tester<'a, 's>,
    runs_left: u32,
    deadline: Duration,
}

/// Replaces `failure` by simpler ones. At the request's own limit of time, the simplest so far is kept.
pub(super) fn shrink(tester: &mut Tester, failure: &mut Failure) -> Result<Shrunk> {
    let deadline = tester.referee.session.budget.elapsed() + MOST_TIME;
    let mut shrinker = Shrinker {
        tester,
        runs_left: MOST_RUNS,
        deadline,
    };
    let has_ended = shrinker.shrink(failure).or_any_limit()?.is_some();
    Ok(if has_ended && shrinker.may_go_on() {
        Shrunk::Fully
    } else {
        Shrunk::Partly
    })
}

/// Shorter inputs are simpler, and then those that come first in the order of their text.
fn size(test: &Test) -> (usize, &str) {
    (test.draft.text.len(), &test.draft.text)
}

impl Shrinker<'_, '_, '_> {
    fn may_go_on(&self) -> bool {
        self.runs_left > 0 && self.tester.referee.session.budget.elapsed() < self.deadline
    }

    /// Takes the tokens in place of `best`, if they make a simpler input on which the solution still fails.
    fn improves(&mut self, best: &mut Failure, tokens: &[Token]) -> Result<bool> {
        if !self.may_go_on() {
            return Ok(false);
        }
        let Some(test) = self.tester.test(tokens).or_fault()? else {
            return Ok(false);
        };
        // A solution may rely on the closing line, so that line is never dropped.
        if size(&test) >= size(&best.test) || test.draft.is_closed != best.test.draft.is_closed {
            return Ok(false);
        }
        self.runs_left -= 1;
        let Some(failure) = self.tester.failure(test)? else {
            return Ok(false);
        };
        *best = failure;
        Ok(true)
    }

    fn shrink(&mut self, best: &mut Failure) -> Result<()> {
        loop {
            let before = best.test.draft.text.clone();
            self.drop_passes(best)?;
            let mut place = 0;
            while place < best.test.draft.tokens.len() && self.may_go_on() {
                self.simplify(best, place)?;
                place += 1;
            }
            if best.test.draft.text == before {
                return Ok(());
            }
        }
    }

    /// Leaves out cases and entries: half of a repetition at first, and in the end one at a time.
    fn drop_passes(&mut self, best: &mut Failure) -> Result<()> {
        let mut repetition = 0;
        while self.may_go_on()
            && let Some(mut chunk) = best
                .test
                .draft
                .repetitions()
                .get(repetition)
                .map(|passes| passes.len().div_ceil(2))
        {
            let mut start = 0;
            while chunk > 0 && self.may_go_on() {
                let repetitions = best.test.draft.repetitions();
                let passes = repetitions
                    .get(repetition)
                    .and_then(|passes| passes.get(start..))
                    .unwrap_or_default();
                if passes.is_empty() {
                    chunk /= 2;
                    start = 0;
                    continue;
                }
                let tokens = best.test.draft.without(&passes[..chunk.min(passes.len())]);
                if !self.improves(best, &tokens)? {
                    start += chunk;
                }
            }
            repetition += 1;
        }
        Ok(())
    }

    /// Tries the smallest numbers in this place, and then moves the number towards 0 by halving steps.
    fn simplify(&mut self, best: &mut Failure, place: usize) -> Result<()> {
        let Some(Token::Integer(start)) = best.test.draft.tokens.get(place).cloned() else {
            return self.simplify_word(best, place);
        };
        let smallest = (0..=SMALLEST_TRIED)
            .map(Int::from)
            .take_while(|small| *small < start.abs());
        for small in smallest {
            if self.improves(best, &best.test.draft.with(place, Token::Integer(small)))? {
                return Ok(());
            }
        }
        let mut step = start.abs().shift_right(1);
        while !step.is_zero()
            && self.may_go_on()
            && let Some(Token::Integer(number)) = best.test.draft.tokens.get(place)
        {
            let nearer = if number.is_negative() {
                number + &step
            } else {
                number - &step
            };
            if !self.improves(best, &best.test.draft.with(place, Token::Integer(nearer)))? {
                step = step.shift_right(1);
            }
        }
        Ok(())
    }

    /// Leaves out each letter, or failing that makes it the least that the word holds.
    fn simplify_word(&mut self, best: &mut Failure, place: usize) -> Result<()> {
        let mut index = 0;
        while self.may_go_on()
            && let Some(Token::Word(word)) = best.test.draft.tokens.get(place)
        {
            let letters: Vec<char> = word.chars().collect();
            let Some(least) = letters.iter().min() else {
                break;
            };
            if index >= letters.len() {
                break;
            }
            let changed = |middle: &[char]| {
                Token::Word(
                    [&letters[..index], middle, &letters[index + 1..]]
                        .concat()
                        .into_iter()
                        .collect(),
                )
            };
            if !self.improves(best, &best.test.draft.with(place, changed(&[])))? {
                self.improves(best, &best.test.draft.with(place, changed(&[*least])))?;
                index += 1;
            }
        }
        Ok(())
    }
}
