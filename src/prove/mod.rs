//! Proves laws for the whole domain, and counts by them.
//!
//! A proof rests on these alone:
//!
//! | Files | Job |
//! |---|---|
//! | `automata` | Sets of tuples of numbers, and logic on them |
//! | `reading` | Rules and laws as such sets |
//! | `ending`, `values`, `induction` | Play ends; the law is defined and is the mex of itself |
//! | `theorems` | Laws that no automaton holds, by theorems whose conditions are checked |
//!
//! `hints`, `learn` and `recurrences` only guess, and `words` only explains. `region` and `moves` use laws that are given to them.
//! Nothing here computes a game's value from its rules.

mod automata;
mod ending;
mod hints;
mod induction;
mod learn;
mod moves;
mod reading;
mod recurrences;
mod region;
#[cfg(test)]
mod tests;
mod theorems;
mod values;
mod words;

use std::sync::Arc;

pub(crate) use moves::{OptionCounter, count_options, option};
pub(crate) use region::{Region, xor_along};
pub(crate) use theorems::{TakeAway, is_nim, known_laws, twin};
pub(crate) use words::formula;

use crate::base::{Budget, Error, ErrorKind, Int, MILLION, OrLimit, Result};
use crate::ir::{Args, Component, Function, GameId, Node, Program};
use reading::{Reader, Table};

/// The effort for a winning move as a formula.
const STRATEGY_STEPS: u64 = 25 * MILLION;

/// The components of a game that differ from `args` only in `slots`, where `args` holds 0. They are integers there.
#[derive(Clone, PartialEq)]
pub(crate) struct Slice {
    pub game: GameId,
    pub args: Args,
    pub slots: Vec<usize>,
}

/// A law whose parameters are the variables of a slice.
#[derive(Clone)]
pub(crate) struct Claim {
    pub slice: Slice,
    pub law: Arc<Function>,
}

/// Laws that stand or fall together. The first is the one asked about, and the others are for what its play reaches.
#[derive(Clone, Copy)]
pub(crate) struct Claims<'c> {
    pub program: &'c Program,
    pub misere: bool,
    pub all: &'c [Claim],
}

pub(crate) enum Outcome {
    Proved(Argument),
    Refuted(Refutation),
    /// What stood in the way.
    Undecided(String),
}

#[derive(Clone)]
pub(crate) struct Argument {
    pub is_for_winner: bool,
    /// Whether automata hold the law, and so can find and count moves by it.
    pub is_regular: bool,
    /// It follows "proved by".
    pub method: String,
    /// The proof in words, a paragraph at a time.
    pub steps: Vec<String>,
}

/// A position where the law is wrong, though it is right at all that play can reach from there.
#[derive(Clone)]
pub(crate) struct Refutation {
    pub point: Vec<Int>,
    /// The true value, or 1 and 0 for a law of the winner.
    pub expected: Int,
}

impl Slice {
    pub(crate) fn new(component: &Component, slots: Vec<usize>) -> Self {
        let mut args = component.args.clone();
        slots.iter().for_each(|&slot| args[slot] = 0.into());
        Self { game: component.game, args, slots }
    }

    /// All the components of a game.
    pub(crate) fn whole(program: &Program, game: GameId) -> Self {
        let slots: Vec<usize> = (0..program.game(game).params.len()).collect();
        Self { game, args: slots.iter().map(|_| 0.into()).collect(), slots }
    }

    pub(crate) fn member(&self, point: &[Int]) -> Component {
        let mut args = self.args.clone();
        self.slots.iter().zip(point).for_each(|(&slot, value)| args[slot] = value.clone().into());
        Component { game: self.game, args }
    }

    /// The variables at which the slice gives the component, if it does.
    pub(crate) fn point(&self, component: &Component) -> Option<Vec<Int>> {
        let point = self.slots.iter().map(|&slot| component.args.get(slot)?.int().ok().cloned());
        point.collect::<Option<Vec<_>>>().filter(|point| self.member(point) == *component)
    }

    /// The slice as a call, with these names for its variables.
    pub(crate) fn call(&self, program: &Program, names: &[String]) -> String {
        let mut args: Vec<String> = self.args.iter().map(ToString::to_string).collect();
        self.slots.iter().zip(names).for_each(|(&slot, name)| args[slot] = name.clone());
        format!("{}({})", program.game(self.game).name, args.join(", "))
    }
}

/// Whether an error says only that this way to a proof does not work.
fn is_obstacle(error: &Error) -> bool {
    error.kind() == ErrorKind::Limit && !error.ends_request() && !error.is_spent()
}

/// What `work` gives in the first numeration in which it meets no obstacle. If there is none, the first obstacle.
fn in_some_numeration<T>(
    program: &Program,
    slices: &[Slice],
    nodes: &[&Node],
    budget: &Budget,
    mut work: impl FnMut(&Reader) -> Result<T>,
) -> Result<T> {
    let mut first = None;
    for numeration in hints::numerations(program, slices, nodes) {
        match work(&Reader::new(program, slices.to_vec(), numeration, budget)) {
            Err(error) if is_obstacle(&error) => first = first.or(Some(error)),
            done => return done,
        }
    }
    Err(first.expect("base 2 is always tried"))
}

/// The tables of the reader's slices, and of all that their play reaches.
fn tables(reader: &Reader) -> Result<Vec<Table>> {
    let mut tables = Vec::new();
    while tables.len() < reader.slices.borrow().len() {
        tables.push(reader.table(tables.len())?);
    }
    Ok(tables)
}

/// The slices that need a law for a proof about `slice`, which comes first. It fails, with the obstacle as a limit, if
/// no law of these rules could be proved.
pub(crate) fn slices(program: &Program, slice: &Slice, budget: &Budget) -> Result<Vec<Slice>> {
    if !known_laws(program, slice, budget)?.is_empty() {
        return Ok(vec![slice.clone()]);
    }
    in_some_numeration(program, std::slice::from_ref(slice), &[], budget, |reader| {
        ending::measures(reader, &tables(reader)?)?;
        Ok(reader.slices.take())
    })
}

impl Claims<'_> {
    fn reading<T>(&self, more: &[&Node], budget: &Budget, work: impl FnMut(&Reader) -> Result<T>) -> Result<T> {
        let slices: Vec<Slice> = self.all.iter().map(|claim| claim.slice.clone()).collect();
        let nodes: Vec<&Node> = self.all.iter().map(|claim| &claim.law.body).chain(more.iter().copied()).collect();
        in_some_numeration(self.program, &slices, &nodes, budget, work)
    }

    /// Decides the first law. With `explains` the argument also gives a winning move as a formula, if it finds one.
    pub(crate) fn prove(&self, explains: bool, budget: &Budget) -> Result<Outcome> {
        let mut outcome = self.decide(explains, budget);
        if outcome.as_ref().is_err_and(is_obstacle)
            && let Some(law) = theorems::value_within(&self.all[0].law).filter(|_| !self.misere)
        {
            let all = [&[Claim { law, ..self.all[0].clone() }], &self.all[1..]].concat();
            match (Claims { all: &all, ..*self }).decide(false, budget) {
                Ok(Outcome::Proved(argument)) if !argument.is_for_winner => {
                    outcome = Ok(Outcome::Proved(words::for_winner(argument)));
                }
                Err(error) if !is_obstacle(&error) => return Err(error),
                _ => {}
            }
        }
        match outcome {
            Err(error) if is_obstacle(&error) => Ok(Outcome::Undecided(error.message().into())),
            other => other,
        }
    }

    fn decide(&self, explains: bool, budget: &Budget) -> Result<Outcome> {
        if let Some(argument) = theorems::by_name(self, budget)? {
            return Ok(Outcome::Proved(argument));
        }
        self.reading(&[], budget, |reader| {
            let tables = tables(reader)?;
            if let Some(slice) = reader.slices.borrow().get(self.all.len()) {
                let name = &self.program.game(slice.game).name;
                return Err(Error::limit(format!("play reaches positions of `{name}` for which there is no law")));
            }
            let measures = ending::measures(reader, &tables)?;
            let opening = words::opening(self, &measures);
            let by_theorem = |argument: Argument| {
                Outcome::Proved(Argument { steps: [opening.clone(), argument.steps].concat(), ..argument })
            };
            if let Some(argument) = theorems::by_form(reader, self, &tables)? {
                return Ok(by_theorem(argument));
            }
            let verdict = match induction::decide(reader, self, &tables, &measures) {
                Err(error) if is_obstacle(&error) => {
                    return theorems::by_residue(reader, self, &tables)?.map(by_theorem).ok_or(error);
                }
                verdict => verdict?,
            };
            Ok(match verdict {
                induction::Verdict::Wrong(refutation) => Outcome::Refuted(refutation),
                induction::Verdict::Right(graphs) => {
                    let mut argument = words::induction(reader, self.misere, graphs[0].scale);
                    if explains {
                        let budget = &budget.allowing(STRATEGY_STEPS);
                        argument
                            .steps
                            .extend(words::strategy(reader, self, &tables[0], &graphs, budget).or_limit()?.flatten());
                    }
                    by_theorem(argument)
                }
            })
        })
    }
}
