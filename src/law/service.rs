//! The one way to a law. `find`, `prove`, `solve`, `count` and `judge` differ only in the order of their sources.
//!
//! What each source has come to is kept for the whole request, and so is a search that ran out of its allowance.

use std::cell::RefCell;

use super::check::{Depth, check};
use super::proof::{Settled, settle_known};
use super::search::Search;
use super::{Finding, Law, Oracle, Subject, Want};
use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::ir::{Args, Machine, Node, Run, Sort};

/// Where a law may come from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The game's own `law` clause, if it passes the tests of a found law.
    Stated,
    /// A theorem or the catalogue, if the prover confirms it.
    Known,
    /// The same, but kept in reserve if a search might find more: a law of the kind that is wanted, or a shape.
    KnownIfBest,
    /// A period that the table proves within so many steps.
    Period(u64),
    Search,
    /// A search whose law will be proved together with another.
    SearchWithoutProof,
}

impl Source {
    /// For a law that a person reads or a program holds, which should be the shortest.
    pub(crate) const SHORTEST: &[Self] = &[
        Self::Period(effort::PROOF),
        Self::KnownIfBest,
        Self::Search,
        Self::Stated,
    ];
    /// For a law that the solver needs. It has tried periods, as exact work, and the game's own law.
    pub(crate) const FOUND: &[Self] = &[Self::KnownIfBest, Self::Search];
    /// For a proof, before any search.
    pub(crate) const PROVED: &[Self] = &[Self::Known, Self::Period(effort::PROOF)];
    /// For automata to count by, for which any law will do.
    pub(crate) const QUICKEST: &[Self] = &[
        Self::Known,
        Self::Stated,
        Self::Period(effort::PATIENT),
        Self::Search,
    ];
}

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub want: Want,
    pub sources: &'static [Source],
    /// Whether no later turn follows, so that running out of time only ends the search early.
    pub is_last_turn: bool,
}

impl Request {
    pub(crate) fn whole(want: Want, sources: &'static [Source]) -> Self {
        Self {
            want,
            sources,
            is_last_turn: true,
        }
    }

    pub(crate) fn turn(want: Want, sources: &'static [Source]) -> Self {
        Self {
            want,
            sources,
            is_last_turn: false,
        }
    }
}

/// The laws of one program.
#[derive(Default)]
pub(crate) struct Laws {
    /// A search is taken out while it runs, since its oracle may ask for the law of another game.
    entries: RefCell<Vec<(Key, State)>>,
}

#[derive(PartialEq)]
struct Key {
    question: Question,
    /// A proved law holds whatever these are. Any other finding may depend on them.
    bound: Option<Int>,
    asked: Option<Args>,
}

#[derive(PartialEq)]
struct Question {
    source: Source,
    want: Want,
    misere: bool,
    family: Node,
    sorts: Vec<Sort>,
}

enum State {
    Seeking(Box<Search>),
    Done(Finding),
}

impl Laws {
    /// The first law that the sources give, working until the allowance of `turn` is spent.
    pub(crate) fn seek(
        &self,
        subject: &Subject,
        request: Request,
        oracle: &mut dyn Oracle,
        turn: &Budget,
    ) -> Result<Finding> {
        let want = if subject.misere {
            Want::Winner
        } else {
            request.want
        };
        let mut reserve = None;
        let mut failure = Finding::Nothing(String::new());
        for &source in request.sources {
            match self.consult(source, subject, Request { want, ..request }, oracle, turn)? {
                Finding::Law(law) if source == Source::KnownIfBest && !is_best(&law, want) => {
                    reserve = Some(law)
                }
                Finding::Law(law) => {
                    // A conjecture beats the proved law in reserve only if it gives the value, and that one does not.
                    let gives_more =
                        |known: &Law| want == Want::Either && known.winner && !law.winner;
                    let surer = reserve.filter(|known| !law.is_proved() && !gives_more(known));
                    return Ok(Finding::Law(as_wanted(surer.unwrap_or(law), want)));
                }
                Finding::Unfinished if reserve.is_none() || !request.is_last_turn => {
                    return Ok(Finding::Unfinished);
                }
                finding if matches!(&failure, Finding::Nothing(seen) if seen.is_empty()) => {
                    failure = finding
                }
                _ => {}
            }
        }
        Ok(reserve.map_or(failure, |law| Finding::Law(as_wanted(law, want))))
    }

    fn consult(
        &self,
        source: Source,
        subject: &Subject,
        Request {
            want, is_last_turn, ..
        }: Request,
        oracle: &mut dyn Oracle,
        turn: &Budget,
    ) -> Result<Finding> {
        let source = if source == Source::KnownIfBest {
            Source::Known
        } else {
            source
        };
        let Subject { family, misere, .. } = *subject;
        let question = Question {
            source,
            want,
            misere,
            family: family.root().clone(),
            sorts: family.sorts.clone(),
        };
        let key = Key {
            question,
            bound: subject.bound.clone(),
            asked: subject.asked.clone(),
        };
        let mut search = match self.take(&key, subject) {
            Some(State::Done(finding)) => return Ok(finding),
            Some(State::Seeking(search)) => Some(search),
            None => None,
        };
        let finding = match source {
            Source::Stated => stated(subject, want, oracle, turn),
            Source::Known | Source::KnownIfBest => {
                known(subject, want, oracle, &turn.apart(u64::MAX))
            }
            Source::Period(steps) => period(subject, steps, oracle, turn),
            Source::Search | Source::SearchWithoutProof => {
                let new = || Search::new(want, source == Source::Search, turn).into();
                search
                    .get_or_insert_with(new)
                    .advance(subject, oracle, turn)
            }
        };
        let finding = if is_last_turn {
            finding.or_any_limit()
        } else {
            finding.map(Some)
        };
        let reported = match (&finding, &mut search) {
            (Ok(None), Some(search)) => search.conclusion(subject, turn),
            (Ok(None), None) => Ok(Finding::Nothing(String::new())),
            (Ok(Some(finding)), _) => Ok(finding.clone()),
            (Err(error), _) => Err(error.clone()),
        };
        let state = match finding {
            Ok(Some(Finding::Unfinished) | None) | Err(_) => search.map(State::Seeking),
            Ok(Some(finding)) => Some(State::Done(finding)),
        };
        self.entries
            .borrow_mut()
            .extend(state.map(|state| (key, state)));
        reported
    }

    /// A copy of what has been found, or the search itself.
    fn take(&self, key: &Key, subject: &Subject) -> Option<State> {
        let mut entries = self.entries.borrow_mut();
        let serves = |(known, state): &(Key, State)| match state {
            State::Done(Finding::Law(law)) if law.is_proved() && subject.keeps_to_sorts() => {
                known.question == key.question
            }
            _ => known == key,
        };
        let place = entries.iter().position(serves)?;
        Some(match &entries[place] {
            (_, State::Done(finding)) => State::Done(finding.clone()),
            (_, State::Seeking(_)) => entries.swap_remove(place).1,
        })
    }
}

/// Whether no search would find a better law than a known one. A search writes no definitions like a theorem's, and it
/// gives a closed formula of one variable a shape, by which runs of heaps are summed and counted.
fn is_best(law: &Law, want: Want) -> bool {
    let needs_no_shape = law.variables.len() > 1 || law.function().body.recurs();
    law.has_own_definitions() || law.winner == (want == Want::Winner) && needs_no_shape
}

/// A written law of the value is left as its author wrote it.
fn as_wanted(law: Law, want: Want) -> Law {
    if want == Want::Winner && !law.is_written() {
        law.for_winner()
    } else {
        law
    }
}

fn stated(
    subject: &Subject,
    want: Want,
    oracle: &mut dyn Oracle,
    turn: &Budget,
) -> Result<Finding> {
    let Some(function) = subject.stated_law() else {
        return Ok(Finding::Nothing(String::new()));
    };
    let checked = check(subject, &function, Depth::Quick, oracle, turn).or_limit()?;
    Ok(match checked {
        _ if turn.is_spent() => Finding::Unfinished,
        None => Finding::Nothing("its law could not be checked".into()),
        Some(checked) => match (checked.counterexample, checked.law) {
            (Some(counterexample), _) => Finding::False(counterexample),
            (_, Some(law)) if law.winner && want == Want::Value => Finding::Nothing(String::new()),
            (_, Some(law)) => Finding::Law(law),
            (_, None) => Finding::Nothing(format!("its law {}", checked.evidence)),
        },
    })
}

fn known(
    subject: &Subject,
    want: Want,
    oracle: &mut dyn Oracle,
    budget: &Budget,
) -> Result<Finding> {
    let kinds: &[bool] = match want {
        Want::Value => &[false],
        Want::Winner => &[true, false],
        Want::Either => &[false, true],
        Want::Period => &[],
    };
    for &is_for_winner in kinds {
        if let Settled::Proved(law) = settle_known(subject, is_for_winner, oracle, budget)? {
            return Ok(Finding::Law(law));
        }
    }
    Ok(Finding::Nothing(String::new()))
}

fn period(
    subject: &Subject,
    steps: u64,
    oracle: &mut dyn Oracle,
    turn: &Budget,
) -> Result<Finding> {
    let Subject {
        program, family, ..
    } = *subject;
    let endless = Int::from(u64::MAX);
    let mut law = None;
    if let Some(run) = family.only_line(
        &mut Machine::new(program, turn),
        subject.bound.as_ref().unwrap_or(&endless),
    )? {
        // A range in the family bounds what is asked about, and not how far the proof may look.
        let count = if family.unbounded.is_some() {
            run.last() + 1
        } else {
            endless
        };
        law = oracle.proved_period(
            &Run {
                first: Int::ZERO,
                count,
                ..run
            },
            steps,
            turn,
        )?;
    }
    Ok(law.map_or(Finding::Nothing(String::new()), |law| {
        Finding::Law(law.renamed(&family.variables))
    }))
}
