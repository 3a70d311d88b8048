//! Solves a component by a law: the game's own if it passes the check, or else one that is found.
//!
//! Which arguments are the law's variables is a choice, and several choices may be sought side by side. A law is found
//! and tested once, and then serves every component that its choice covers.

use super::law_choice::Choice;
use super::size::volume;
use crate::base::{Budget, Error, ErrorKind, MILLION, OrLimit, Result, effort};
use crate::ir::{Args, Component, Family, GameId, Program, Run, Slice, Value};
use crate::law::{
    Counterexample, Finding, Law, MOST_TABULATED, Request, Source, Subject, Verdict, Want,
};
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Grounded, Grounds};
use crate::solve::law_grounds::{grounds_of_law, on_runs};
use crate::solve::method::{Method, Need, Progress, Reached, Setting, SolverContext};

/// How many numbers a list of lists may hold beside the list that a law is sought for.
const LARGEST_FIXED_GRAPH: u64 = 64;
/// Once laws have been sought for this many values of the fixed arguments, one law for them all comes first.
const MOST_FIXINGS: usize = 2;
/// The first choice gets this many times the effort of each other one.
const FAVOUR: u64 = 3;
/// The least that a choice runs for before another may have its turn.
const LEAST_TURN: u64 = 60 * MILLION;
/// A law is tested at each component that it is used for, until that has taken this effort in all.
const RETESTING_STEPS: u64 = 6 * MILLION;
/// An evaluation of a stated law is costly beyond this effort. Once such evaluations add up, another law is sought.
const COSTLY_EVALUATION: u64 = 2000;
/// Under misère play a smaller heap is slow only because its sums are many, and no law of one heap describes those.
const LEAST_MISERE_VOLUME: u64 = 256;

struct ByLaw<'p> {
    program: &'p Program,
    game: GameId,
    misere: bool,
    moving: Vec<usize>,
    attempts: Vec<Attempt>,
    spent_on_retests: u64,
}

struct Attempt {
    choice: Choice,
    family: Family,
    /// The variables of the component that it was begun for, if its tests take those in.
    asked: Option<Args>,
    want: Want,
    spent: u64,
    /// If its law is the game's own: the steps that it may still spend on costly evaluations before another is sought.
    patience: Option<u64>,
    state: State,
}

enum State {
    /// The game's own law waits to be checked.
    Checking,
    Seeking,
    Found {
        law: Box<Law>,
        grounds: Grounds,
    },
    /// Why there is no law, if there is anything to say.
    Failed(String),
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let Setting {
        program,
        game,
        misere,
        ..
    } = *setting;
    let moving = setting.moving.clone();
    let method = ByLaw {
        program,
        game,
        misere,
        moving,
        attempts: Vec::new(),
        spent_on_retests: 0,
    };
    program.is_visible(game).then(|| Box::new(method) as _)
}

/// The error for a game whose own `law` clause is wrong.
fn false_law(game: &str, counterexample: &Counterexample) -> Error {
    let Counterexample { expected, got, .. } = counterexample;
    let at = counterexample.place();
    let fault = match expected {
        Some(expected) => format!("{at}: the rules give {expected}, but the law gives {got}"),
        None => format!(
            "{at} or at one of its options: its values for the options contradict its value {got}"
        ),
    };
    Error::input(format!("the law of `{game}` is wrong at {fault}"))
        .help("mend or remove the `law` clause; `check` shows the options there")
}

impl Attempt {
    fn law(&self, need: Need) -> Option<(&Law, &Grounds)> {
        let State::Found { law, grounds } = &self.state else {
            return None;
        };
        (need != Need::Value || !law.is_for_winner()).then_some((law, grounds))
    }

    fn is_open(&self) -> bool {
        matches!(self.state, State::Checking | State::Seeking)
    }
}

impl ByLaw<'_> {
    fn has_stated_law(&self) -> bool {
        let game = self.program.game(self.game);
        game.law.is_some() && game.misere == self.misere
    }

    /// Whether one more law may be sought for some fixed arguments, beside the earlier attempts that `fix` them.
    fn may_fix(
        &self,
        fix: impl Fn(&Choice) -> bool,
        component: &Component,
        context: &dyn SolverContext,
    ) -> bool {
        let fixings: Vec<&Attempt> = self
            .attempts
            .iter()
            .filter(|attempt| fix(&attempt.choice))
            .collect();
        let is_under_way = |attempt: &&Attempt| {
            attempt.is_open() && attempt.choice.values(component, context).is_some()
        };
        fixings.len() < MOST_FIXINGS || fixings.iter().any(is_under_way)
    }

    /// The choices that cover a component. Those of one group are sought side by side, the most hopeful first.
    fn groups(
        &self,
        component: &Component,
        context: &dyn SolverContext,
        budget: &Budget,
    ) -> Result<Vec<Vec<Choice>>> {
        let program = self.program;
        let mut groups = Vec::new();
        if self.has_stated_law() {
            groups.push(Vec::from_iter(Choice::for_stated_law(program, component)));
        }
        let mut of_lists = Vec::new();
        // No law of a list describes the subsets of a large graph, and each example would carry a copy of it.
        let is_graph = |arg: &Value| arg.is_nested() && arg.weight() > LARGEST_FIXED_GRAPH;
        if program.is_user_game(self.game) && !component.args.iter().any(is_graph) {
            let may_fix = self.may_fix(
                |choice| !choice.is_tabular() && !choice.takes_any(),
                component,
                context,
            );
            of_lists = Choice::of_lists(program, component, may_fix);
        }
        let mut of_integers = Vec::new();
        if !self.misere || volume(component) > LEAST_MISERE_VOLUME {
            let fixes = |choice: &Choice| choice.is_tabular() && choice.slice.slots == self.moving;
            let may_fix =
                program.game(self.game).law.is_none() && self.may_fix(fixes, component, context);
            of_integers = Choice::tabular(component, &self.moving, may_fix, context);
        }
        // A few of many heaps are seldom a game with a law of its own.
        if self.moving.len() > MOST_TABULATED && !of_integers.is_empty() {
            of_integers.splice(..0, of_lists.drain(..));
        }
        groups.push(of_integers);
        for choice in of_lists {
            groups.push(
                choice
                    .in_order(program, component, budget)?
                    .into_iter()
                    .chain([choice])
                    .collect(),
            );
        }
        Ok(groups)
    }

    /// The place of the attempt that serves a choice and a need, which is begun if there is none.
    fn attempt(
        &mut self,
        choice: Choice,
        values: Option<Args>,
        need: Need,
        budget: &Budget,
    ) -> Result<usize> {
        let want = match need {
            _ if self.misere => Want::Winner,
            Need::Value if !choice.takes_any() => Want::Value,
            _ => Want::Either,
        };
        let serves = |attempt: &Attempt| {
            attempt.choice == choice && (attempt.want == want || attempt.law(need).is_some())
        };
        if let Some(place) = self.attempts.iter().position(serves) {
            return Ok(place);
        }
        let takes_values = choice.is_tabular() || choice.takes_any();
        let is_stated = self.has_stated_law()
            && takes_values
            && choice.def.is_none()
            && choice.slice.is_whole();
        self.attempts.push(Attempt {
            family: choice.family(self.program, budget)?,
            choice,
            asked: if takes_values { values } else { None },
            want,
            spent: 0,
            patience: None,
            state: if is_stated {
                State::Checking
            } else {
                State::Seeking
            },
        });
        Ok(self.attempts.len() - 1)
    }

    /// Gives an open attempt one turn.
    fn work(&mut self, place: usize, context: &mut dyn SolverContext, turn: &Budget) -> Result<()> {
        let Self {
            program,
            game,
            misere,
            ..
        } = *self;
        let Attempt {
            choice,
            family,
            asked,
            want,
            spent,
            patience,
            state,
        } = &mut self.attempts[place];
        let subject = Subject {
            asked: asked.clone(),
            ..Subject::new(program, family, misere)
        };
        let is_checking = matches!(state, State::Checking);
        let sources = if is_checking {
            &[Source::Stated]
        } else {
            Source::FOUND
        };
        let start = turn.steps();
        let finding = context.law(&subject, Request::turn(*want, sources), turn);
        *spent += turn.steps() - start;
        *state = match finding {
            Ok(Finding::Unfinished) => return Ok(()),
            Err(error) if error.is_spent() => return Ok(()),
            Ok(Finding::Law(law)) => {
                let law = if choice.is_ordered() {
                    law.only_for("lists in the order of this one")
                } else {
                    law
                };
                *patience = (is_checking && choice.is_tabular()).then_some(effort::PASSING);
                State::Found {
                    grounds: grounds_of_law(&law, game),
                    law: law.into(),
                }
            }
            Ok(Finding::False(counterexample)) => {
                return Err(false_law(&program.game(game).name, &counterexample));
            }
            Err(error) if is_checking || error.ends_request() => return Err(error),
            Ok(Finding::Nothing(reason)) if choice.takes_any() => State::Failed(reason),
            Ok(Finding::Nothing(_)) if is_checking => State::Seeking,
            // The faulty position may be out of reach of the one asked about, which can then still be computed.
            Err(error) if error.kind() == ErrorKind::Input => State::Failed(format!(
                "no law can be sought, as the rules fail at a small position: {}",
                error.message()
            )),
            _ if *want == Want::Value => {
                State::Failed("no law was found for its value, which a sum needs".into())
            }
            _ => State::Failed("no law was found for it".into()),
        };
        Ok(())
    }

    /// Shares a turn among some attempts, until one has a law that meets the need or none is open.
    fn work_among(
        &mut self,
        places: &[usize],
        need: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<usize>> {
        loop {
            if let Some(&place) = places
                .iter()
                .find(|&&place| self.attempts[place].law(need).is_some())
            {
                return Ok(Progress::Found(place));
            }
            let weight = |place: usize| {
                self.attempts[place].spent * if place == places[0] { 1 } else { FAVOUR }
            };
            let open: Vec<usize> = places
                .iter()
                .copied()
                .filter(|&place| self.attempts[place].is_open())
                .collect();
            let Some(&place) = open.iter().min_by_key(|&&place| weight(place)) else {
                let failure = |&place: &usize| match &self.attempts[place].state {
                    State::Failed(reason) => Some(reason.clone()),
                    _ => None,
                };
                return Ok(Progress::Declined(places.iter().find_map(failure)));
            };
            turn.spend(1)?;
            let steps = if open.len() == 1 {
                u64::MAX
            } else {
                LEAST_TURN.max(self.attempts[place].spent)
            };
            self.work(place, context, &turn.allowing(steps))?;
        }
    }

    /// The verdict of the attempt's law. A stated law that proves slow gives way to one that is found.
    fn evaluate(
        &mut self,
        place: usize,
        values: &Args,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Verdict> {
        let Self {
            program,
            game,
            misere,
            ..
        } = *self;
        let Attempt {
            family,
            patience,
            state: State::Found { law, grounds },
            ..
        } = &mut self.attempts[place]
        else {
            unreachable!("only an attempt with a law covers a component")
        };
        if let Some(left) = patience {
            let start = budget.steps();
            let evaluate = |budget: &Budget| law.at_values(values.clone(), budget);
            if let Some(verdict) = budget.attempt(COSTLY_EVALUATION.max(*left), evaluate)? {
                *left =
                    left.saturating_sub((budget.steps() - start).saturating_sub(COSTLY_EVALUATION));
                return Ok(verdict);
            }
            *patience = None;
            let subject = Subject {
                asked: Some(values.clone()),
                ..Subject::new(program, family, misere)
            };
            let request = Request::whole(
                if law.is_for_winner() {
                    Want::Winner
                } else {
                    Want::Value
                },
                Source::FOUND,
            );
            if let Some(Finding::Law(found)) = context
                .law(&subject, request, &budget.apart(effort::SEARCH))
                .or_fault()?
                && (found.is_proved() || !law.is_proved())
            {
                *grounds = grounds_of_law(&found, game);
                **law = found;
            }
        }
        law.at_values(values.clone(), budget)
    }

    /// The place of a law that covers the component, and the component's variables in it.
    fn covering(
        &self,
        component: &Component,
        need: Need,
        context: &dyn SolverContext,
    ) -> Option<(usize, Args)> {
        let mut found = self
            .attempts
            .iter()
            .enumerate()
            .filter(|(_, attempt)| attempt.law(need).is_some());
        found.find_map(|(place, attempt)| Some((place, attempt.choice.values(component, context)?)))
    }

    /// Under misère play there is no value to need.
    fn needed(&self, need: Need) -> Need {
        if self.misere { Need::Winner } else { need }
    }
}

impl Method for ByLaw<'_> {
    fn recall(
        &mut self,
        component: &Component,
        need: Need,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        let need = self.needed(need);
        let Some((place, values)) = self.covering(component, need, context) else {
            return Ok(None);
        };
        let slow = |error: Error| {
            error.help_if_exhausted(
                "the game has a law, but it is too slow to evaluate at this size",
            )
        };
        let verdict = self
            .evaluate(place, &values, context, budget)
            .map_err(slow)?;
        let attempt = &self.attempts[place];
        let Some((law, grounds)) = attempt.law(need) else {
            return Ok(None);
        };
        let answer = Answer::new(verdict, grounds.clone());
        let is_new = attempt.asked.as_ref() != Some(&values) && attempt.choice.def.is_none();
        if is_new && !law.is_proved() && self.spent_on_retests < RETESTING_STEPS {
            let start = budget.steps();
            if !law.stands_at(
                &Subject::new(self.program, &attempt.family, self.misere),
                &values,
                context,
                budget,
            )? {
                let shown = self.program.brief(component);
                return Err(Error::limit(format!(
                    "the law that fits other positions fails at {shown}"
                )));
            }
            self.spent_on_retests += budget.steps() - start;
        }
        Ok(Some(answer))
    }

    fn advance(
        &mut self,
        component: &Component,
        need: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Answer>> {
        let need = self.needed(need);
        let mut failure = None;
        for group in self.groups(component, context, turn)? {
            let mut places = Vec::new();
            for choice in group {
                let values = choice.values(component, context);
                places.push(self.attempt(choice, values, need, turn)?);
            }
            let Progress::Declined(reason) = self.work_among(&places, need, context, turn)? else {
                return Ok(Progress::Unfinished);
            };
            failure = reason.or(failure);
        }
        Ok(Progress::Declined(failure))
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        let need = if target.is_zero() {
            Need::Winner
        } else {
            Need::Value
        };
        let Some((place, _)) = self.covering(from, need, context) else {
            return Ok(Reached::Unknown);
        };
        let attempt = &self.attempts[place];
        let Some((law, _)) = attempt.law(need) else {
            return Ok(Reached::Unknown);
        };
        let subject = Subject::new(self.program, &attempt.family, self.misere);
        Ok(match law.reach(&subject, from, target, context, budget)? {
            Some(option) => Reached::Option(option),
            // Its options may lie in other games, which the solver can still value.
            None if attempt.choice.takes_any() => Reached::Unknown,
            None => Reached::Beyond,
        })
    }

    fn line_law(
        &mut self,
        run: &Run,
        need: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Grounded<Law>>> {
        let choice = Choice::of_integers(None, Slice::new(&run.template, vec![run.slot]));
        let place = self.attempt(choice, Some([run.last().into()][..].into()), need, turn)?;
        if let Progress::Declined(reason) =
            self.work_among(&[place], Need::Either, context, turn)?
        {
            return Ok(Progress::Declined(reason));
        }
        let found = self.attempts[place].law(Need::Either);
        Ok(found
            .map(|(law, grounds)| Grounded::new(law.clone(), on_runs(law, grounds, self.game)))
            .into())
    }
}
