//! The same demand for a law that is fitted to opening positions: play from them must take every branch of the rules.

use std::cell::RefCell;

use fastrand::Rng;

use super::conditions::{Branch, Conditions};
use crate::base::{Budget, OrLimit, Result, Walked, effort};
use crate::ir::{Component, Decision, GameId, Machine, Op, Program, Sampler, Slice, Value};
use crate::law::{Subject, family_of};

/// About how many options of each move are looked at, and how long a line of play may be.
const OPTIONS_SAMPLED: u64 = 64;
const LONGEST_PLAY: usize = 40;

/// Whether random play from the openings takes each branch that reasoning does not exclude, and meets each word that the
/// rules state.
pub(crate) fn is_covered_by_play(
    program: &Program,
    openings: &[Component],
    budget: &Budget,
) -> Result<bool> {
    let mut games: Vec<GameId> = openings.iter().map(|opening| opening.game).collect();
    games.sort_unstable();
    games.dedup();
    for game in games.into_iter().filter(|&game| program.is_user_game(game)) {
        let Some(family) = family_of(program, &Slice::whole(program, game), budget)? else {
            return Ok(false);
        };
        let subject = Subject::new(program, &family, false);
        let conditions = Conditions::of(&subject);
        let untaken = RefCell::new(conditions.branches().collect::<Vec<Branch>>());
        let observer = |Decision {
                            node, link, holds, ..
                        }: Decision| {
            if let Some(condition) = conditions.place(node, link) {
                untaken
                    .borrow_mut()
                    .retain(|branch| *branch != Branch { condition, holds });
            }
        };
        let mut unmet = words(program, game);
        let allowance = &budget.allowing(effort::BRIEF);
        let mut random = Rng::with_seed(0);
        while !(untaken.borrow().is_empty() && unmet.is_empty())
            && allowance.spend(1).or_limit()?.is_some()
        {
            let trial = &allowance.allowing(effort::TRIAL);
            let mut machine = Machine::new(program, trial);
            machine.observer = Some(&observer);
            let opening = openings[random.usize(..openings.len())].clone();
            play(opening, &mut unmet, &mut random, &mut machine).or_fault()?;
        }
        let untaken = untaken.take();
        let excluded = conditions
            .excluded(untaken.clone(), &budget.allowing(effort::ROUTINE))
            .or_limit()?;
        if !unmet.is_empty() || excluded.unwrap_or_default().len() < untaken.len() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn collect_words(value: &Value, words: &mut Vec<String>) {
    match value {
        Value::Text(word) => words.push(word.to_string()),
        Value::List(list) => list
            .items
            .iter()
            .for_each(|item| collect_words(item, words)),
        _ => {}
    }
}

/// The strings of several letters in the rules. One condition may name many, and hold for only some.
fn words(program: &Program, game: GameId) -> Vec<String> {
    let mut words = Vec::new();
    for game in program.in_play(game) {
        program.walk_rules(game, &mut |node, _| {
            if let Op::Const(value) = &node.op {
                collect_words(value, &mut words);
            }
        });
    }
    words.retain(|word| word.chars().nth(1).is_some());
    words
}

fn play(
    mut position: Component,
    unmet: &mut Vec<String>,
    random: &mut Rng,
    machine: &mut Machine,
) -> Result<()> {
    for _ in 0..LONGEST_PLAY {
        let mut met = Vec::new();
        position
            .args
            .iter()
            .for_each(|arg| collect_words(arg, &mut met));
        unmet.retain(|word| !met.iter().any(|text| text.contains(word)));
        let mut next = Vec::new();
        let walk = Sampler::new(OPTIONS_SAMPLED, &[]).options(machine, &position, &mut |option| {
            next.extend(option.iter().map(|term| term.piece.sample().clone()));
            Ok(())
        });
        walk.finished()?;
        if next.is_empty() {
            break;
        }
        position = next.swap_remove(random.usize(..next.len()));
    }
    Ok(())
}
