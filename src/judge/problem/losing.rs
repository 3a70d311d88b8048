//! Turns a case that the first player wins into a near one that is lost. Each way is a guess at how the input
//! becomes the position, so what it proposes is solved before it is used.

use super::draft::{Draft, Pass, Token};
use super::generate::{Section, Trial, shuffle};
use super::referee::Referee;
use crate::base::{Int, MILLION, OrLimit, Result};
use crate::ir::{Term, Value};
use crate::solve::{Grounds, Need, Solved};

/// How many numbers and letters may be read again while single numbers are changed.
const NUDGING_WEIGHT: usize = 1 << 16;
/// How many of a case's numbers are changed, and by how much in steps of one.
const MOST_NUDGED: usize = 4;
const LONGEST_NUDGE: i64 = 6;
const MOVE_STEPS: u64 = 20 * MILLION;

struct Search<'a, 't, 'm, 's> {
    trial: &'a mut Trial<'t, 'm>,
    referee: &'a Referee<'s>,
    random: &'a mut fastrand::Rng,
}

/// A lost section near one that is won. The machine is left with its values. Pairs of equal parts make a weak test, so
/// they are only the `last_resort`.
pub(super) fn near(
    won: &Section,
    last_resort: bool,
    trial: &mut Trial,
    referee: &Referee,
    random: &mut fastrand::Rng,
) -> Result<Option<Section>> {
    let Some(position) = &won.played else { return Ok(None) };
    let mut search = Search { trial, referee, random };
    let terms = referee.plain(position);
    let draft = &won.draft;
    let spare = search.spare_terms(&terms)?;
    let mut proposals = without_terms(draft, terms.len(), &spare);
    proposals.extend(search.after_winning_move(won, &terms)?);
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
        let Some(section) = self.trial.replay(tokens)? else { return Ok(None) };
        let Some(position) = &section.played else { return Ok(None) };
        let value = self.referee.verdict(position, Need::Winner)?.into_nimber().0;
        Ok(Some((section, value)))
    }

    fn lost(&mut self, tokens: &[Token]) -> Result<Option<Section>> {
        Ok(self.valued(tokens)?.filter(|(_, value)| value.is_zero()).map(|(section, _)| section))
    }

    /// Some terms whose values add up to that of all, by elimination. They are at most as many as a value has bits.
    fn spare_terms(&mut self, terms: &[Term]) -> Result<Vec<usize>> {
        let mut solver = self.referee.solver();
        let solver = solver.playing(terms);
        if solver.misere || terms.len() < 2 {
            return Ok(Vec::new());
        }
        let budget = &*self.referee.budget.borrow();
        let mut order: Vec<usize> = (0..terms.len()).collect();
        shuffle(&mut order, self.random);
        // Each row is a value, and as a mask the chosen terms that add up to it.
        let mut rows: Vec<(Int, Int)> = Vec::new();
        let mut chosen = Vec::new();
        let mut total = Int::ZERO;
        let reduced = |rows: &[(Int, Int)], value: Int| {
            rows.iter().fold((value, Int::ZERO), |(value, mask), (row, parts)| {
                if value.bit(row.bit_length() - 1) { (value ^ row, mask ^ parts) } else { (value, mask) }
            })
        };
        for place in order {
            let value = solver.term_value(&terms[place], budget)?.on(&mut Grounds::default()).0;
            total = total ^ &value;
            let (rest, mask) = reduced(&rows, value);
            if !rest.is_zero() {
                rows.push((rest, mask ^ Int::power_of_two(chosen.len() as u64)));
                chosen.push(place);
            }
        }
        let (_, mask) = reduced(&rows, total);
        Ok((0..).zip(chosen).filter(|(bit, _)| mask.bit(*bit)).map(|(_, place)| place).collect())
    }

    /// The input with the numbers that a winning move changes, changed alike.
    fn after_winning_move(&mut self, won: &Section, terms: &[Term]) -> Result<Option<Vec<Token>>> {
        let Some(position) = &won.played else { return Ok(None) };
        let verdict = &self.referee.verdict(position, Need::Winner)?;
        let mut grounds = self.referee.grounds();
        let budget = &self.referee.budget.borrow().allowing(MOVE_STEPS);
        let step = self.referee.solver().playing(terms).winning_step(
            Solved { position: terms, verdict },
            &mut grounds,
            budget,
        );
        let Some(step) = step.or_fault()?.flatten() else { return Ok(None) };
        let [left] = &step.to[..] else { return Ok(None) };
        let [before, after] = [&step.from, &left.piece].map(|piece| numbers(&piece.sample().args));
        let mut tokens = won.draft.tokens.clone();
        let is_resized = before.len() != after.len();
        if let Some(passes) = won.draft.repetitions().into_iter().find(|own| is_resized && own.len() == before.len()) {
            let mut draft = won.draft.clone();
            passes
                .iter()
                .zip(&after)
                .for_each(|(pass, new)| draft.tokens[pass.tokens.start] = Token::Integer(new.clone()));
            return Ok(Some(draft.without(passes.get(after.len()..).unwrap_or_default())));
        }
        // The numbers of a component are looked for in the order in which they were read, and then anywhere.
        let mut start = 0;
        for (old, new) in before.into_iter().zip(after) {
            let sought = Token::Integer(old);
            let mut places = (start..tokens.len()).chain(0..start);
            if let Some(place) = places.find(|&place| won.draft.tokens[place] == sought) {
                tokens[place] = Token::Integer(new);
                start = place + 1;
            }
        }
        Ok(Some(tokens))
    }

    /// Changes one number at a time: by a little, and then by single bits for as long as that lowers the value.
    fn nudged(&mut self, draft: &Draft) -> Result<Option<Section>> {
        let mut left = NUDGING_WEIGHT / (draft.weight() + 1);
        let mut places: Vec<usize> = (0..draft.tokens.len()).collect();
        places.retain(|&place| !self.trial.problem.is_size(draft.slots[place]));
        shuffle(&mut places, self.random);
        let Some(mut best) = self.valued(&draft.tokens)? else { return Ok(None) };
        for place in places.into_iter().take(MOST_NUDGED) {
            let Token::Integer(start) = draft.tokens[place].clone() else { continue };
            let flips = (0..=start.bit_length()).rev().map(Change::Flip);
            let steps = (1..=LONGEST_NUDGE).flat_map(|step| [Change::Add(step), Change::Add(-step)]);
            for change in steps.chain(flips) {
                let Some(Token::Integer(number)) = best.0.draft.tokens.get(place).filter(|_| left > 0) else { break };
                left -= 1;
                let changed = match change {
                    Change::Add(step) => number + step,
                    Change::Flip(bit) => number ^ Int::power_of_two(bit),
                };
                match self.valued(&best.0.draft.with(place, Token::Integer(changed)))? {
                    Some((section, value)) if value.is_zero() => return Ok(Some(section)),
                    Some(better) if better.1 < best.1 => best = better,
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

/// Inputs that may lack just the `spare` terms: where the terms are as many as the passes of a repetition, or as the
/// letters of one kind.
fn without_terms(draft: &Draft, terms: usize, spare: &[usize]) -> Vec<Vec<Token>> {
    if spare.is_empty() {
        return Vec::new();
    }
    let of_passes = |passes: Vec<&Pass>| draft.without(&spare.iter().map(|&term| passes[term]).collect::<Vec<_>>());
    let mut proposals: Vec<_> =
        draft.repetitions().into_iter().filter(|own| own.len() == terms).map(of_passes).collect();
    let words = draft.tokens.iter().filter_map(|token| if let Token::Word(word) = token { Some(word) } else { None });
    let mut letters: Vec<char> = words.flat_map(|word| word.chars()).collect();
    letters.sort_unstable();
    for same in letters.chunk_by(|a, b| a == b).filter(|same| same.len() == terms) {
        let Some(&other) = letters.iter().find(|&&other| other != same[0]) else { continue };
        let mut seen = 0;
        let mut turn = |letter: char| {
            seen += usize::from(letter == same[0]);
            if letter == same[0] && spare.contains(&(seen - 1)) { other } else { letter }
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
        for (from, to) in passes[..half].iter().zip(&passes[half..]).filter(|(a, b)| a.tokens.len() == b.tokens.len()) {
            copy.tokens[to.tokens.clone()].clone_from_slice(&draft.tokens[from.tokens.clone()]);
        }
        odd.extend(passes.get(2 * half).filter(|_| odd.is_empty()));
    }
    copy.without(&odd)
}
