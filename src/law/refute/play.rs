//! Attacks a stated law whose arguments no table can list, such as lists of pairs, by random play.
//!
//! Play starts from the position that is asked about. If that is too large to reach many small positions, it also starts
//! from small *likenesses* of it. The law is compared with the exact values near the end of each line of play.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::attack::{Attack, Flaw};
use crate::base::{Int, OrLimit, Result, Walked, effort};
use crate::ir::{Args, Component, Machine, Sampler, Value};
use crate::law::Law;
use crate::law::step::Stepper;

/// The law is not used unless it agrees with the rules at this many positions. Play ends at a hundred times that.
const LEAST_AGREEMENTS: usize = 50;
const OPTIONS_SAMPLED: u64 = 256;
/// Random play stops here, so that one long game does not take all the effort.
const LONGEST_PLAY: usize = 2000;
/// A likeness of a position has at most this many items in a list, and no larger integers than this.
const LIKENESS_ITEMS: u32 = 6;
const LIKENESS_INTEGERS: i64 = 9;

enum Played {
    Agrees(Vec<Args>),
    DiffersAt(Args),
}

/// The law is of all the arguments of a game. `agreed` gets those at which it is right, the smallest first.
pub(super) fn attack(stepper: &mut Stepper, law: &Law, agreed: &mut Vec<Args>) -> Result<Attack> {
    let asked = stepper.scope.subject.asked.clone().unwrap_or_default();
    let flawed = |flaw| {
        Ok(Attack {
            evidence: String::new(),
            flaw: Some(flaw),
        })
    };
    match play(stepper, law, |_| Ok(asked.clone()))? {
        Played::Agrees(met) => *agreed = met,
        Played::DiffersAt(values) => return flawed(Flaw::WrongInPlay(values)),
    }
    let mut evidence = format!(
        "agrees with the rules at {} positions met in random play",
        agreed.len()
    );
    if agreed.len() < LEAST_AGREEMENTS {
        // Play may never reach these, so a fault there is no fault of the rules.
        match play(stepper, law, |random| {
            asked.iter().map(|arg| likeness(arg, random)).collect()
        })
        .or_fault()?
        {
            Some(Played::Agrees(met)) if met.len() >= LEAST_AGREEMENTS => {
                evidence = format!(
                    "agrees with the rules at {} small positions like this one",
                    met.len()
                );
                agreed.extend(met);
            }
            Some(Played::DiffersAt(values)) => {
                return flawed(Flaw::Contradicted {
                    values,
                    is_past_tables: false,
                });
            }
            _ => {
                return stepper
                    .budget
                    .spend(0)
                    .and_then(|()| flawed(Flaw::Unsupported));
            }
        }
    }
    agreed.sort_by_cached_key(|values| {
        (
            values.iter().map(Value::weight).sum::<u64>(),
            values.clone(),
        )
    });
    Ok(Attack {
        evidence,
        flaw: None,
    })
}

/// Compares the law with the rules along random play from the positions that `start` gives.
fn play(
    stepper: &mut Stepper,
    law: &Law,
    mut start: impl FnMut(&mut Rng) -> Result<Args>,
) -> Result<Played> {
    let Stepper { scope, budget, .. } = *stepper;
    let program = scope.subject.program;
    let allowance = budget.allowing(effort::PASSING);
    let random = &mut Rng::with_seed(0);
    let mut agreed = FxHashSet::default();
    while agreed.len() < 100 * LEAST_AGREEMENTS && allowance.spend(1).or_limit()?.is_some() {
        let Some(first) = scope.component_at(&start(random)?) else {
            break;
        };
        if !Machine::new(program, budget).admits(&first)? {
            continue;
        }
        let Some(path) =
            line_of_play(first, random, &mut Machine::new(program, &allowance)).or_limit()?
        else {
            break;
        };
        // From the end of play backward, for as long as positions are small enough to solve.
        for at in path.into_iter().rev() {
            let patience = allowance.allowing(effort::TRIAL);
            let Some(exact) = stepper
                .oracle
                .exact(&[at.clone().into()], &patience)
                .or_limit()?
            else {
                break;
            };
            if law.number_at(at.args.clone(), budget)? != law.in_own_terms(exact.0) {
                return Ok(Played::DiffersAt(at.args));
            }
            agreed.insert(at.args);
        }
    }
    budget
        .spend(0)
        .map(|()| Played::Agrees(agreed.into_iter().collect()))
}

/// The components of the game that one line of random play passes through.
fn line_of_play(
    start: Component,
    random: &mut Rng,
    machine: &mut Machine,
) -> Result<Vec<Component>> {
    let game = start.game;
    let mut path = vec![start];
    while path.len() < LONGEST_PLAY {
        let mut next = Vec::new();
        let walk = Sampler::new(OPTIONS_SAMPLED, &[]).options(
            machine,
            &path[path.len() - 1],
            &mut |option| {
                next.extend(
                    option
                        .iter()
                        .map(|term| term.piece.sample())
                        .filter(|part| part.game == game)
                        .cloned(),
                );
                Ok(())
            },
        );
        walk.finished()?;
        if next.is_empty() {
            break;
        }
        path.push(next.swap_remove(random.u64(..next.len() as u64) as usize));
    }
    Ok(path)
}

/// A small random value of the same form. A list that is sorted stays so.
fn likeness(value: &Value, random: &mut Rng) -> Result<Value> {
    let picks = |length: usize, random: &mut Rng| -> Vec<usize> {
        // A short list is most likely a tuple, whose length the rules rely on.
        let count = if length <= 3 && random.bool() {
            length
        } else {
            (random.u32(1..=LIKENESS_ITEMS) as usize).min(length)
        };
        let start = random.u64(..=(length - count) as u64) as usize;
        (start..start + count).collect()
    };
    match value {
        Value::Int(int) if *int > LIKENESS_INTEGERS => {
            Ok(Int::from(random.i64(1..=LIKENESS_INTEGERS)).into())
        }
        Value::List(list) => {
            let picked = picks(list.items.len(), random);
            let mut items: Vec<Value> = picked
                .into_iter()
                .map(|at| likeness(&list.items[at], random))
                .collect::<Result<_>>()?;
            if list.items.is_sorted() {
                items.sort();
            } else if list.items.iter().rev().is_sorted() {
                items.sort_by(|a, b| b.cmp(a));
            }
            Value::list(items)
        }
        Value::Text(text) => {
            let letters: Vec<char> = text.chars().collect();
            Ok(Value::text(
                picks(letters.len(), random)
                    .into_iter()
                    .map(|at| letters[at])
                    .collect::<String>(),
            ))
        }
        _ => Ok(value.clone()),
    }
}
