//! Turns a case that the first player wins into a similar one that is lost, since random positions are rarely lost.
//! Each heuristic guesses how the input maps to the position, so its proposal is solved before it is used.

use std::sync::Arc;

use super::draft::{Draft, Pass, Token};
use super::referee::Referee;
use super::section::{Sampler, Section};
use super::shuffle::shuffle;
use crate::base::{Int, OrLimit, Result, effort};
use crate::ir::{Position, Term, Value};
use crate::solve::{Grounds, Need, Solved};

/// The local search rereads the case after each change, and may read this many numbers and letters in all.
const NUDGING_WEIGHT: usize = 1 << 16;
/// How many of a case's numbers the local search changes, and the largest amount that it adds or subtracts.
const MOST_NUDGED: usize = 4;
const LONGEST_NUDGE: i64 = 6;

struct Search<'a, 't, 'm, 's> {
    sampler: &'a mut Sampler<'t, 'm>,
    referee: &'a Referee<'s>,
    random: &'a mut fastrand::Rng,
}

/// A lost section near one that is won. The machine is left with its values. A sum of equal pairs is always lost but
/// makes a weak test, so it is tried only as the `last_resort`.
pub(super) fn near(
    won: &Section,
    last_resort: bool,
    sampler: &mut Sampler,
    referee: &Referee,
    random: &mut fastrand::Rng,
) -> Result<Option<Section>> {
    let Some(position) = &won.played else {
        return Ok(None);
    };
    let mut search = Search {
        sampler,
        referee,
        random,
    };
    let terms = referee.plain(position);
    let draft = &won.draft;
    let spare = search.spare_terms(&terms)?;
    let mut proposals = without_terms(draft, terms.len(), &spare);
    proposals.extend(search.after_winning_move(draft, position, &terms)?);
    for tokens in proposals {
        if let Some(lost) = search.lost(&tokens)? {
            return Ok(Some(lost));
        }
    }
    match search.nudged(draft)? {
        None if last_resort => search.lost(&paired(draft)),
        found => Ok(found),
    }
}

impl Search<'_, '_, '_, '_> {
    /// The section that the tokens make, with its value, or 1 for a win if it has none.
    fn valued(&mut self, tokens: &[Token]) -> Result<Option<(Section, Int)>> {
        let Some(section) = self.sampler.replay(tokens)? else {
            return Ok(None);
        };
        let Some(position) = &section.played else {
            return Ok(None);
        };
        let value = self
            .referee
            .verdict(position, Need::Winner)?
            .into_nimber()
            .0;
        Ok(Some((section, value)))
    }

    fn lost(&mut self, tokens: &[Token]) -> Result<Option<Section>> {
        Ok(self
            .valued(tokens)?
            .filter(|(_, value)| value.is_zero())
            .map(|(section, _)| section))
    }

    /// Terms whose nim-sum equals that of all the terms, so that removing them leaves a lost position. Gaussian
    /// elimination over GF(2) finds them, and they are no more than the bits of a value.
    fn spare_terms(&mut self, terms: &[Term]) -> Result<Vec<usize>> {
        let mut solver = self.referee.solver();
        let solver = solver.playing(terms);
        if solver.misere || terms.len() < 2 {
            return Ok(Vec::new());
        }
        let budget = &*self.referee.budget.borrow();
        let mut order: Vec<usize> = (0..terms.len()).collect();
        shuffle(&mut order, self.random);
        // Each row of the basis is a value, with the mask of the chosen terms whose nim-sum it is.
        let mut rows: Vec<(Int, Int)> = Vec::new();
        let mut chosen = Vec::new();
        let mut total = Int::ZERO;
        let reduced = |rows: &[(Int, Int)], mut value: Int| {
            let mut mask = Int::ZERO;
            for (row, parts) in rows {
                if value.bit(row.bit_length() - 1) {
                    value = value ^ row;
                    mask = mask ^ parts;
                }
            }
            (value, mask)
        };
        for place in order {
            let value = solver
                .term_value(&terms[place], budget)?
                .on(&mut Grounds::default())
                .0;
            total = total ^ &value;
            let (rest, mask) = reduced(&rows, value);
            if !rest.is_zero() {
                rows.push((rest, mask ^ Int::power_of_two(chosen.len() as u64)));
                chosen.push(place);
            }
        }
        let (_, mask) = reduced(&rows, total);
        Ok((0..)
            .zip(chosen)
            .filter(|(bit, _)| mask.bit(*bit))
            .map(|(_, place)| place)
            .collect())
    }

    /// The input after a winning move: each number that the move changes is looked up among the tokens and replaced.
    fn after_winning_move(
        &mut self,
        draft: &Draft,
        position: &Arc<Position>,
        terms: &[Term],
    ) -> Result<Option<Vec<Token>>> {
        let verdict = &self.referee.verdict(position, Need::Winner)?;
        let mut grounds = self.referee.grounds();
        let budget = &self.referee.budget.borrow().allowing(effort::PASSING);
        let step = self.referee.solver().playing(terms).winning_step(
            Solved {
                position: terms,
                verdict,
            },
            &mut grounds,
            budget,
        );
        let Some(step) = step.or_fault()?.flatten() else {
            return Ok(None);
        };
        let [left] = &step.to[..] else {
            return Ok(None);
        };
        let [before, after] = [&step.from, &left.piece].map(|piece| numbers(&piece.sample().args));
        let mut tokens = draft.tokens.clone();
        if before.len() != after.len()
            && let Some(passes) = draft
                .repetitions()
                .into_iter()
                .find(|passes| passes.len() == before.len())
        {
            let mut moved = draft.clone();
            for (pass, new) in passes.iter().zip(&after) {
                moved.tokens[pass.tokens.start] = Token::Integer(new.clone());
            }
            return Ok(Some(
                moved.without(passes.get(after.len()..).unwrap_or_default()),
            ));
        }
        // The numbers of a component are looked for in the order in which they were read, and then anywhere.
        let mut start = 0;
        for (old, new) in before.into_iter().zip(after) {
            let sought = Token::Integer(old);
            let mut places = (start..tokens.len()).chain(0..start);
            if let Some(place) = places.find(|&place| draft.tokens[place] == sought) {
                tokens[place] = Token::Integer(new);
                start = place + 1;
            }
        }
        Ok(Some(tokens))
    }

    /// A local search that changes one number at a time, by small amounts and then by single bits. It keeps each change
    /// that lowers the value.
    fn nudged(&mut self, draft: &Draft) -> Result<Option<Section>> {
        let mut left = NUDGING_WEIGHT / (draft.weight() + 1);
        let mut places: Vec<usize> = (0..draft.tokens.len()).collect();
        places.retain(|&place| !self.sampler.problem.is_size(draft.slots[place]));
        shuffle(&mut places, self.random);
        let Some((mut best, mut best_value)) = self.valued(&draft.tokens)? else {
            return Ok(None);
        };
        for place in places.into_iter().take(MOST_NUDGED) {
            let Token::Integer(start) = draft.tokens[place].clone() else {
                continue;
            };
            let flips = (0..=start.bit_length()).rev().map(Change::Flip);
            let steps =
                (1..=LONGEST_NUDGE).flat_map(|step| [Change::Add(step), Change::Add(-step)]);
            for change in steps.chain(flips) {
                if left == 0 {
                    break;
                }
                let Some(Token::Integer(number)) = best.draft.tokens.get(place) else {
                    break;
                };
                left -= 1;
                let changed = match change {
                    Change::Add(step) => number + step,
                    Change::Flip(bit) => number ^ Int::power_of_two(bit),
                };
                match self.valued(&best.draft.with(place, Token::Integer(changed)))? {
                    Some((section, value)) if value.is_zero() => return Ok(Some(section)),
                    Some((section, value)) if value < best_value => {
                        best = section;
                        best_value = value;
                    }
                    _ => {}
                }
            }
        }
        Ok(None)
    }
}

enum Change {
    Add(i64),
    Flip(u64),
}

fn numbers(values: &[Value]) -> Vec<Int> {
    let of = |value: &Value| match value {
        Value::Int(number) => vec![number.clone()],
        Value::List(list) => numbers(&list.items),
        _ => Vec::new(),
    };
    values.iter().flat_map(of).collect()
}

/// Inputs that may be the draft without the `spare` terms. A term is guessed to be a pass of a repetition, or an
/// occurrence of one letter, wherever there are as many of those as there are terms.
fn without_terms(draft: &Draft, terms: usize, spare: &[usize]) -> Vec<Vec<Token>> {
    if spare.is_empty() {
        return Vec::new();
    }
    let of_passes = |passes: Vec<&Pass>| {
        draft.without(&spare.iter().map(|&term| passes[term]).collect::<Vec<_>>())
    };
    let mut proposals: Vec<_> = draft
        .repetitions()
        .into_iter()
        .filter(|passes| passes.len() == terms)
        .map(of_passes)
        .collect();
    let words = draft.tokens.iter().filter_map(|token| {
        if let Token::Word(word) = token {
            Some(word)
        } else {
            None
        }
    });
    let mut letters: Vec<char> = words.flat_map(|word| word.chars()).collect();
    letters.sort_unstable();
    for same in letters
        .chunk_by(|a, b| a == b)
        .filter(|same| same.len() == terms)
    {
        let Some(&other) = letters.iter().find(|&&other| other != same[0]) else {
            continue;
        };
        let mut seen = 0;
        let mut turn = |letter: char| {
            seen += usize::from(letter == same[0]);
            if letter == same[0] && spare.contains(&(seen - 1)) {
                other
            } else {
                letter
            }
        };
        let turned = |token: &Token| match token {
            Token::Word(word) => Token::Word(word.chars().map(&mut turn).collect()),
            number => number.clone(),
        };
        proposals.push(draft.tokens.iter().map(turned).collect());
    }
    proposals
}

/// The input with the second half of each repetition a copy of the first.
fn paired(draft: &Draft) -> Vec<Token> {
    let mut copy = draft.clone();
    let mut odd = Vec::new();
    for passes in draft.repetitions() {
        let half = passes.len() / 2;
        for (from, to) in passes[..half]
            .iter()
            .zip(&passes[half..])
            .filter(|(a, b)| a.tokens.len() == b.tokens.len())
        {
            copy.tokens[to.tokens.clone()].clone_from_slice(&draft.tokens[from.tokens.clone()]);
        }
        if odd.is_empty() {
            odd.extend(passes.get(2 * half));
        }
    }
    copy.without(&odd)
}
