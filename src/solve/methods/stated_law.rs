//! A game's own `law` when its arguments are lists, or too many to tabulate. It is checked on small positions.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::found_law::false_law;
use super::law_choice::MOST_VARIABLES;
use crate::base::{Budget, Int, MILLION, OrLimit, Result, Walked};
use crate::ir::{Args, Component, Function, Machine, Piece, Program, Sampler, Term, Value};
use crate::law::guards::{self, Coverage, Support};
use crate::law::{Subject, Verdict, proof};
use crate::nimber::Nimber;
use crate::prove::Slice;
use crate::solve::grounds::{Answer, Grounds};
use crate::solve::method::{Kind, Method, Need, Progress, Reached, Setting, SolverContext};

/// The effort for each of the two checks, and for one position's exact value within them.
const CHECK_STEPS: u64 = 20 * MILLION;
const POSITION_STEPS: u64 = 400_000;
/// The law is not used unless it agrees with the rules at this many positions. A check ends at a hundred times that.
const LEAST_AGREEMENTS: usize = 50;
const OPTIONS_SAMPLED: u64 = 256;
/// Random play stops here, so that one long game does not take all the effort.
const LONGEST_PLAY: usize = 2000;
/// A likeness of a position has at most this many items in a list, and no larger integers than this.
const LIKENESS_ITEMS: u32 = 6;
const LIKENESS_INTEGERS: i64 = 9;
/// About how many options are tried for a move, and with what effort.
const OPTIONS_SCANNED: u64 = 1 << 18;
const SCANNING_STEPS: u64 = 150 * MILLION;

struct Stated<'p> {
    program: &'p Program,
    misere: bool,
    law: Arc<Function>,
    /// Once the law has been checked: the grounds of its answers, or why it gives none.
    checked: Option<Result<Grounds, String>>,
}

/// A position at which the law and the rules differ.
struct Mismatch {
    at: Component,
    expected: Verdict,
    got: Verdict,
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let Setting { program, game, misere, .. } = *setting;
    let law = program.game(game).law.clone().filter(|_| program.game(game).misere == misere)?;
    Some(Box::new(Stated { program, misere, law, checked: None }))
}

fn show(verdict: &Verdict) -> String {
    verdict.value().map_or_else(|| verdict.first_wins().to_string(), Nimber::to_string)
}

/// An exact value as a verdict of the same kind as the law's.
fn in_terms_of(claim: &Verdict, exact: Nimber) -> Verdict {
    if claim.value().is_some() { Verdict::Value(exact) } else { Verdict::Winner(!exact.is_zero()) }
}

/// A law of a few integers is checked on a table, as one that was found is.
fn has_table(component: &Component) -> bool {
    component.args.len() <= MOST_VARIABLES && component.args.iter().all(|arg| matches!(arg, Value::Int(_)))
}

impl Stated<'_> {
    fn claim(&self, component: &Component, budget: &Budget) -> Result<Verdict> {
        match Machine::new(self.program, budget).apply(&self.law, component.args.clone())? {
            Value::Bool(first) => Ok(Verdict::Winner(first)),
            Value::Int(value) if !self.misere && !value.is_negative() => Ok(Verdict::Value(Nimber(value))),
            other if self.misere => Err(other.mismatch("a boolean from a misère law")),
            other => Err(other.mismatch("a value or a boolean from the law")),
        }
    }

    /// Whether the law says that an option has the value `target`. A law for the winner speaks only of one component.
    fn claims(&self, from: &Component, option: &[Term], target: &Nimber, budget: &Budget) -> Result<bool> {
        let mut sum = Nimber::ZERO;
        for Term { copies, piece } in option {
            let (Piece::One(component), true) = (piece, piece.sample().game == from.game) else { return Ok(false) };
            match self.claim(component, budget)? {
                Verdict::Value(value) => sum ^= if copies.is_odd() { &value } else { &Nimber::ZERO },
                Verdict::Winner(first) => return Ok(!first && target.is_zero() && option.len() == 1 && *copies == 1),
            }
        }
        Ok(sum == *target && !self.misere)
    }

    /// Compares the law with the rules along random play from the positions that `start` gives.
    fn check(
        &self,
        mut start: impl FnMut(&mut fastrand::Rng) -> Result<Component>,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Result<Vec<Component>, Mismatch>> {
        let allowance = budget.allowing(CHECK_STEPS);
        let random = &mut fastrand::Rng::with_seed(0);
        let mut agreed = FxHashSet::default();
        while agreed.len() < 100 * LEAST_AGREEMENTS && allowance.spend(1).or_limit()?.is_some() {
            let first = start(random)?;
            if !Machine::new(self.program, budget).admits(&first)? {
                continue;
            }
            let Some(path) = self.random_play(first, random, &allowance).or_limit()? else { break };
            // From the end of play backward, for as long as positions are small enough to solve.
            for at in path.into_iter().rev() {
                let Some(exact) =
                    context.exact(&[at.clone().into()], &allowance.allowing(POSITION_STEPS)).or_limit()?
                else {
                    break;
                };
                let got = self.claim(&at, budget)?;
                let expected = in_terms_of(&got, exact);
                if expected != got {
                    return Ok(Err(Mismatch { at, expected, got }));
                }
                agreed.insert(at);
            }
        }
        budget.spend(0).map(|()| Ok(agreed.into_iter().collect()))
    }

    /// The components of the game that one line of random play passes through.
    fn random_play(&self, start: Component, random: &mut fastrand::Rng, budget: &Budget) -> Result<Vec<Component>> {
        let game = start.game;
        let mut path = vec![start];
        while path.len() < LONGEST_PLAY {
            let mut next = Vec::new();
            Sampler::new(OPTIONS_SAMPLED, &[])
                .options(&mut Machine::new(self.program, budget), &path[path.len() - 1], &mut |option| {
                    next.extend(
                        option.iter().map(|term| term.piece.sample()).filter(|part| part.game == game).cloned(),
                    );
                    Ok(())
                })
                .finished()?;
            if next.is_empty() {
                break;
            }
            path.push(next.swap_remove(random.u64(..next.len() as u64) as usize));
        }
        Ok(path)
    }

    /// Holds the law to play from the component, and to play from small positions like it.
    fn judged(
        &self,
        component: &Component,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Result<Grounds, String>> {
        let fault = |Mismatch { at, expected, got }| {
            let name = &self.program.game(component.game).name;
            false_law(name, &self.program.brief(&at), Some(&show(&expected)), &show(&got))
        };
        let mut agreements = self.check(|_| Ok(component.clone()), context, budget)?.map_err(fault)?;
        let mut evidence = format!("{} positions met in random play", agreements.len());
        if agreements.len() < LEAST_AGREEMENTS {
            let alike = |random: &mut fastrand::Rng| {
                let args = component.args.iter().map(|arg| likeness(arg, random)).collect::<Result<_>>()?;
                Ok(Component { game: component.game, args })
            };
            // Play may never reach these, so a fault there is no fault of the rules, and a miss only means no answer.
            match self.check(alike, context, budget).or_fault()? {
                Some(Ok(agreed)) if agreed.len() >= LEAST_AGREEMENTS => {
                    evidence = format!("{} small positions like this one", agreed.len());
                    agreements.extend(agreed);
                }
                Some(Err(mismatch)) => return Ok(Err(fault(mismatch).message().into())),
                _ => return budget.spend(0).map(|()| Err("its law could not be checked on enough positions".into())),
            }
        }
        Ok(match self.cover_guards(component, agreements, context, budget)? {
            Coverage::Complete => {
                let text = format!("the game's own law, which agrees with the rules at {evidence}");
                Ok(Grounds::conjecture(component.game, text))
            }
            Coverage::Refuted(args) => {
                Err(format!("its law is wrong at {}", self.program.brief(&Component { game: component.game, args })))
            }
            Coverage::Lacking(branch) => Err(format!("no test bears its law out where {branch}")),
        })
    }

    /// Holds the law to both sides of each condition in the rules, for any arguments like those of the component.
    fn cover_guards(
        &self,
        component: &Component,
        mut agreements: Vec<Component>,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Coverage> {
        let Self { program, misere, .. } = *self;
        let game = component.game;
        let Some(family) = proof::family_of(program, &Slice::whole(program, game), budget)? else {
            return Ok(Coverage::Complete);
        };
        let subject = Subject { program, family: &family, misere, bound: None, asked: None };
        agreements.sort_by_cached_key(|at| (at.args.iter().map(Value::weight).sum::<u64>(), at.clone()));
        let mut test = |args: &Args, allowance: &Budget| {
            let at = Component { game, args: args.clone() };
            if Machine::new(program, allowance).admits(&at).or_fault()? == Some(false) {
                return Ok(Support::Outside.into());
            }
            let exact = context.exact(&[at.clone().into()], allowance).or_fault()?;
            let support = match exact.zip(self.claim(&at, budget).or_fault()?) {
                Some((exact, got)) => Support::of_agreement(in_terms_of(&got, exact) == got),
                None => Support::Unknown,
            };
            Ok(support.into())
        };
        guards::cover(&subject, agreements.len(), &|row| Ok(agreements[row].args.clone()), &mut test, budget)
    }
}

/// A small random value of the same form. A list that is sorted stays so.
fn likeness(value: &Value, random: &mut fastrand::Rng) -> Result<Value> {
    let picks = |length: usize, random: &mut fastrand::Rng| -> Vec<usize> {
        // A short list is most likely a tuple, whose length the rules rely on.
        let count =
            if length <= 3 && random.bool() { length } else { (random.u32(1..=LIKENESS_ITEMS) as usize).min(length) };
        let start = random.u64(..=(length - count) as u64) as usize;
        (start..start + count).collect()
    };
    match value {
        Value::Int(int) if *int > LIKENESS_INTEGERS => Ok(Int::from(random.i64(1..=LIKENESS_INTEGERS)).into()),
        Value::List(list) => {
            let picked = picks(list.items.len(), random);
            let mut items: Vec<Value> =
                picked.into_iter().map(|at| likeness(&list.items[at], random)).collect::<Result<_>>()?;
            if list.items.is_sorted() {
                items.sort();
            } else if list.items.iter().rev().is_sorted() {
                items.sort_by(|a, b| b.cmp(a));
            }
            Value::list(items)
        }
        Value::Text(text) => {
            let letters: Vec<char> = text.chars().collect();
            Ok(Value::text(picks(letters.len(), random).into_iter().map(|at| letters[at]).collect::<String>()))
        }
        _ => Ok(value.clone()),
    }
}

impl Method for Stated<'_> {
    fn kind(&self) -> Kind {
        Kind::Law
    }

    fn recall(
        &mut self,
        component: &Component,
        need: Need,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        let (Some(Ok(grounds)), false) = (&self.checked, has_table(component)) else { return Ok(None) };
        let verdict = self.claim(component, budget)?;
        Ok((need != Need::Value || self.misere || verdict.value().is_some())
            .then(|| Answer::new(verdict, grounds.clone())))
    }

    fn advance(
        &mut self,
        component: &Component,
        _: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        if self.checked.is_none() && !has_table(component) {
            self.checked = Some(self.judged(component, context, turn)?);
        }
        Ok(Progress::Declined(self.checked.clone().and_then(Result::err)))
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        if matches!(self.checked, Some(Ok(_))) {
            let budget = &budget.allowing(SCANNING_STEPS);
            let aims = [Sampler::integers(&Piece::One(from.clone())), vec![target.0.clone()]].concat();
            let machine = &mut Machine::new(self.program, budget);
            let found = Sampler::new(OPTIONS_SCANNED, &aims)
                .find_option(machine, from, |option| self.claims(from, option, target, budget));
            if let Some(option) = found.or_limit()?.flatten() {
                return Ok(Reached::Option(option));
            }
        }
        Ok(Reached::Unknown)
    }
}
