//! Holds the solver, with all its theorems and engines, to the naive solver on the rules alone.

mod author;
mod catalogue;
mod forms;
mod random;

use std::collections::HashMap;

use super::{Grounds, Need, Solved, Solver, Step};
use crate::base::Int;
use crate::engine::{Misere, Naive, Ruleset};
use crate::exact::{Components, Pieces};
use crate::ir::{Component, Machine, Members, Piece, Position, Term};
use crate::query::{Session, Time};
use crate::{Context, Nimber};

/// The naive solver on a session's rules.
struct Reference<'a> {
    rules: Components<'a>,
    naive: Naive<Component>,
}

impl<'a> Reference<'a> {
    fn new(session: &'a Session) -> Self {
        Self {
            rules: Components {
                program: &session.program,
                budget: &session.budget,
            },
            naive: Naive::default(),
        }
    }

    fn try_value(&mut self, position: &[Term]) -> crate::Result<Nimber> {
        let mut parts = position
            .iter()
            .filter(|term| term.copies.is_odd())
            .flat_map(|term| term.piece.components());
        parts
            .try_fold(0, |sum, part| {
                Ok(sum ^ self.naive.value(&self.rules, &part, self.rules.budget)?)
            })
            .map(Nimber::from)
    }

    fn value(&mut self, position: &[Term]) -> Nimber {
        self.try_value(position).unwrap()
    }
}

/// A session with no limit of time. Its context is leaked, so that a test need not hold it.
pub(super) fn open(context: Context) -> Session<'static> {
    Box::leak(Box::new(context)).open(Time::Unlimited).unwrap()
}

pub(super) fn with_rules(rules: impl Into<String>) -> Session<'static> {
    open(Context::new().rules("rules", rules.into()))
}

pub(super) fn members(session: &Session, family: &str) -> Vec<Position> {
    let mut members = Vec::new();
    let mut machine = Machine::new(&session.program, &session.budget);
    let listed = session.family(family).unwrap().members(
        &mut Machine::new(&session.program, &session.budget),
        &Int::ZERO,
        &mut |some| {
            match some {
                Members::One(_, position) => members.push(position.to_vec()),
                Members::Line { run, .. } => members.extend(
                    run.members()
                        .filter(|member| machine.admits(member).unwrap())
                        .map(|member| vec![member.into()]),
                ),
            }
            Ok(())
        },
    );
    assert!(
        listed.is_ok() && !members.is_empty(),
        "{family}: {listed:?}"
    );
    members
}

/// The components of a sum in which somebody can move, in one order.
fn essence(session: &Session, sum: &[Term]) -> Vec<Piece> {
    let pieces = Pieces {
        program: &session.program,
        budget: &session.budget,
    };
    Misere(&pieces)
        .whole(Vec::new(), &pieces.spread(sum).unwrap())
        .unwrap()
}

pub(super) fn steps(session: &Session, position: &[Term]) -> Vec<Step> {
    let mut steps = Vec::new();
    for (index, term) in position.iter().enumerate() {
        super::steps(
            &session.program,
            index,
            &term.piece,
            &session.budget,
            &mut |step| {
                steps.push(step);
                Ok(())
            },
        )
        .unwrap();
    }
    steps
}

/// Checks the winner, the move and the count of winning moves against `is_lost`.
pub(super) fn assert_plays_well(
    session: &Session,
    solver: &mut Solver,
    position: &[Term],
    need: Need,
    is_lost: &mut dyn FnMut(&[Term]) -> bool,
) {
    let position = &session.program.with_runs(position.to_vec());
    let budget = &session.budget;
    let shown = session.program.show(position);
    let grounds = &mut Grounds::default();
    let verdict = &solver.position(position, need, budget).unwrap().on(grounds);
    let solved = Solved { position, verdict };
    assert_eq!(verdict.first_wins(), !is_lost(position), "{shown}");
    let winning: Vec<Step> = steps(session, position)
        .into_iter()
        .filter(|step| is_lost(&step.after(position)))
        .collect();
    let count = winning
        .iter()
        .fold(Int::ZERO, |count, step| count + &position[step.term].copies);
    assert_eq!(
        solver
            .count_winning_steps(solved, false, grounds, budget)
            .unwrap(),
        count,
        "{shown}"
    );
    if !winning.is_empty() {
        let step = solver
            .winning_step(solved, grounds, budget)
            .unwrap()
            .unwrap_or_else(|| panic!("no move in {shown}"));
        let is_it = |legal: &Step| {
            legal.term == step.term
                && legal.from == step.from
                && essence(session, &legal.to) == essence(session, &step.to)
        };
        assert!(
            winning.iter().any(is_it),
            "{shown}: {} is not a winning move",
            session.program.show(&step.to)
        );
    }
    assert!(grounds.is_proved(), "{shown}");
}

/// The options of a whole sum, each in one order.
pub(super) fn whole_options(pieces: &Pieces, sum: &[Piece]) -> Vec<Vec<Piece>> {
    let mut options = Vec::new();
    for (index, piece) in sum.iter().enumerate() {
        let listed = pieces.options(piece, &mut |option| {
            options.push([&sum[..index], option, &sum[index + 1..]].concat());
            Ok(())
        });
        listed.unwrap();
    }
    options.iter_mut().for_each(|option| option.sort());
    options
}

/// Tells by the definition of misère play whether a whole sum is lost.
pub(super) fn misere_lost<'s>(session: &'s Session) -> impl FnMut(&[Term]) -> bool + use<'s> {
    fn is_lost(pieces: &Pieces, sum: &[Piece], memo: &mut HashMap<Vec<Piece>, bool>) -> bool {
        if let Some(&lost) = memo.get(sum) {
            return lost;
        }
        let options = whole_options(pieces, sum);
        let lost =
            !options.is_empty() && options.iter().all(|option| !is_lost(pieces, option, memo));
        memo.insert(sum.to_vec(), lost);
        lost
    }
    let pieces = Pieces {
        program: &session.program,
        budget: &session.budget,
    };
    let mut memo = HashMap::new();
    move |sum| is_lost(&pieces, &pieces.spread(sum).unwrap(), &mut memo)
}
