//! Proves laws for the whole domain, and counts by them.
//!
//! The rules and the law become automata that read the digits of all the variables together. "No option has the
//! position's value, and every smaller value is an option's" is then a formula that automata decide.
//!
//! | Files | Job |
//! |---|---|
//! | `automata` | Sets of tuples of numbers, and logic on them |
//! | `reading` | Rules and laws as such sets |
//! | `ending`, `values`, `induction` | Play ends; the law is defined and is the mex of itself |
//! | `theorems` | Laws that no automaton holds, by theorems whose conditions are checked |
//! | `lists` | Laws of lists and words, which automata cannot read |
//! | `flat`, `strategy`, `certificate` | The winning move as a formula, and what Lean needs to check a law |
//! | `region`, `moves` | Counts, sums and moves by a law that is given. A count that says `proved` rests on them. |
//!
//! A proof rests on those files, on the parser and checker in `lang`, on `analysis/canonical`, and on the interpreter,
//! which evaluates whatever has no variable. It does not rest on `hints`, `learn` or `recurrences`, whose guesses are
//! checked, or on `words`, which only explains. No game's value is computed from its rules here.

mod automata;
mod certificate;
mod ending;
mod flat;
mod hints;
mod induction;
mod learn;
mod lists;
mod moves;
mod reading;
mod recurrences;
mod region;
mod strategy;
#[cfg(test)]
mod tests;
mod theorems;
mod values;
mod words;

use std::sync::Arc;

pub(crate) use certificate::{Certificate, Period, Reason};
pub(crate) use flat::{Call, Clause, FlatFamily, FlatGame, FlatMove, operands, tidy};
pub(crate) use lists::ShortLists;
pub(crate) use moves::{OptionCounter, count_options, option};
pub(crate) use region::{Region, xor_along};
pub(crate) use strategy::{Case, WinningMove};
pub(crate) use theorems::{KnownLaw, Strategy, is_nim, known_laws, twin};

use crate::base::{Budget, Error, Int, Result};
use crate::ir::{Function, Node, Program, Slice};
use reading::{Reader, Table};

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

pub(crate) enum Decision {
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
    /// The winning move and the count of lost heaps, where the theorem gives them.
    pub strategy: Option<Arc<Strategy>>,
}

/// A position where the law is wrong, though it is right at all that play can reach from there.
#[derive(Clone)]
pub(crate) struct Refutation {
    pub point: Vec<Int>,
    /// The true value, or 1 and 0 for a law of the winner.
    pub expected: Int,
}

impl Argument {
    pub(crate) fn by_theorem(
        name: &str,
        is_for_winner: bool,
        steps: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        let steps = steps.into_iter().map(Into::into).collect();
        Self {
            is_for_winner,
            is_regular: false,
            method: name.into(),
            steps,
            strategy: None,
        }
    }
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
            Err(error) if error.is_obstacle() => first = first.or(Some(error)),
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
    if theorems::applies(program, slice, budget)? {
        return Ok(vec![slice.clone()]);
    }
    in_some_numeration(
        program,
        std::slice::from_ref(slice),
        &[],
        budget,
        |reader| {
            ending::measures(reader, &tables(reader)?)?;
            Ok(reader.slices.take())
        },
    )
}

impl Claims<'_> {
    fn reading<T>(
        &self,
        more: &[&Node],
        budget: &Budget,
        work: impl FnMut(&Reader) -> Result<T>,
    ) -> Result<T> {
        let slices: Vec<Slice> = self.all.iter().map(|claim| claim.slice.clone()).collect();
        let nodes: Vec<&Node> = self
            .all
            .iter()
            .map(|claim| &claim.law.body)
            .chain(more.iter().copied())
            .collect();
        in_some_numeration(self.program, &slices, &nodes, budget, work)
    }

    /// Decides the first law.
    pub(crate) fn prove(&self, budget: &Budget) -> Result<Decision> {
        let mut decision = self.decide(budget);
        if decision.as_ref().is_err_and(Error::is_obstacle)
            && let Some(law) = theorems::value_within(&self.all[0].law).filter(|_| !self.misere)
        {
            let all = [
                &[Claim {
                    law,
                    ..self.all[0].clone()
                }],
                &self.all[1..],
            ]
            .concat();
            match (Claims { all: &all, ..*self }).decide(budget) {
                Ok(Decision::Proved(argument)) if !argument.is_for_winner => {
                    decision = Ok(Decision::Proved(words::for_winner(argument)));
                }
                Err(error) if !error.is_obstacle() => return Err(error),
                _ => {}
            }
        }
        match decision {
            Err(error) if error.is_obstacle() => Ok(Decision::Undecided(error.message().into())),
            other => other,
        }
    }

    /// A proof of the only claim by a theorem, which needs no automaton of the moves.
    pub(crate) fn by_theorem(&self, budget: &Budget) -> Result<Option<Argument>> {
        theorems::from_rules(self, budget)
    }

    fn decide(&self, budget: &Budget) -> Result<Decision> {
        if let Some(argument) = self.by_theorem(budget)? {
            return Ok(Decision::Proved(argument));
        }
        self.reading(&[], budget, |reader| {
            let tables = tables(reader)?;
            if let Some(slice) = reader.slices.borrow().get(self.all.len()) {
                let name = &self.program.game(slice.game).name;
                return Err(Error::limit(format!(
                    "play reaches positions of `{name}` for which there is no law"
                )));
            }
            let measures = ending::measures(reader, &tables)?;
            let opening = words::opening(self, &measures);
            let by_theorem = |argument: Argument| {
                Decision::Proved(Argument {
                    steps: [opening.clone(), argument.steps].concat(),
                    ..argument
                })
            };
            if let Some(argument) = theorems::from_table(reader, self, &tables)? {
                return Ok(by_theorem(argument));
            }
            if let ([table], true) = (&tables[..], theorems::has_many_residues(self)) {
                match theorems::by_remainder(reader, self, table) {
                    Ok(Some(argument)) => return Ok(by_theorem(argument)),
                    Err(error) if !error.is_obstacle() => return Err(error),
                    _ => {}
                }
            }
            let verdict = match induction::decide(reader, self, &tables, &measures) {
                Err(error) if error.is_obstacle() => {
                    let [table] = &tables[..] else {
                        return Err(error);
                    };
                    return match theorems::by_remainder(reader, self, table) {
                        Err(other) if other.is_obstacle() => Err(error),
                        argument => argument?.map(by_theorem).ok_or(error),
                    };
                }
                verdict => verdict?,
            };
            Ok(match verdict {
                induction::Verdict::Wrong(refutation) => Decision::Refuted(refutation),
                induction::Verdict::Right(graphs) => {
                    by_theorem(words::induction(reader, self.misere, graphs[0].scale))
                }
            })
        })
    }
}
