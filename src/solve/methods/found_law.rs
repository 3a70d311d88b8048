//! A law of up to three integers: the game's own if it passes the check, or else one that is found.
//!
//! Which arguments are its variables is a choice, and several choices are sought side by side. A law is found and
//! attacked once, and then serves every component that its choice covers.

use super::law_choice::Choice;
use super::law_grounds::{grounds_of_law, on_runs};
use super::size::volume;
use crate::base::{Budget, Error, ErrorKind, Int, MILLION, OrLimit, Result, text};
use crate::ir::{Component, Family, GameId, Program, Run, Value};
use crate::lang::{self, Text};
use crate::law::{self, Counterexample, Finding, Law, Search, Subject, Verdict, Want};
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Grounded, Grounds};
use crate::solve::method::{Kind, Method, Need, Progress, Reached, Setting, SolverContext};

/// Once laws have been sought for this many values of the fixed arguments, one law for them all comes first.
const MOST_FIXINGS: usize = 2;
/// The first choice gets this many times the effort of each other one.
const FAVOUR: u64 = 3;
/// The least that a choice runs for before another may have its turn.
const LEAST_TURN: u64 = 60 * MILLION;
/// A law is tested at each component that it is used for, until that has taken this effort in all.
const RETESTING_STEPS: u64 = 6 * MILLION;
/// A stated law is slow once its costly evaluations, of more than the first of these each, have taken the second in all.
/// The third is the effort for finding another.
const COSTLY_EVALUATION: u64 = 2000;
const SLOW_LAW_STEPS: u64 = 20 * MILLION;
const REPLACING_STEPS: u64 = 200 * MILLION;
/// Under misère play a smaller heap is slow only because its sums are many, and no law of one heap describes those.
const LEAST_MISERE_VOLUME: u64 = 256;

struct FoundLaw<'p> {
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
    /// The variables of the component that it was begun for.
    asked: Vec<Int>,
    want: Want,
    spent: u64,
    /// If its law is the game's own: the steps that it may still spend on costly evaluations before another is sought.
    patience: Option<u64>,
    state: State,
}

enum State {
    /// The game's own law waits to be checked.
    Checking,
    Seeking(Box<Search>),
    Found {
        law: Box<Law>,
        grounds: Grounds,
    },
    /// What was seen.
    Failed(String),
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let Setting { program, game, misere, .. } = *setting;
    let moving = setting.moving.clone();
    program
        .is_visible(game)
        .then(|| Box::new(FoundLaw { program, game, misere, moving, attempts: Vec::new(), spent_on_retests: 0 }) as _)
}

/// The error for a game whose own `law` clause is wrong.
pub(super) fn false_law(game: &str, at: &str, expected: Option<&str>, got: &str) -> Error {
    let fault = match expected {
        Some(expected) => format!("{at}: the rules give {expected}, but the law gives {got}"),
        None => format!("{at} or at one of its options: its values for the options contradict its value {got}"),
    };
    Error::input(format!("the law of `{game}` is wrong at {fault}"))
        .help("mend or remove the `law` clause; `check` shows the options there")
}

impl Attempt {
    fn law(&self, need: Need) -> Option<(&Law, &Grounds)> {
        let State::Found { law, grounds } = &self.state else { return None };
        (need != Need::Value || !law.is_for_winner()).then_some((law, grounds))
    }

    fn is_open(&self) -> bool {
        matches!(self.state, State::Checking | State::Seeking(_))
    }
}

impl<'p> FoundLaw<'p> {
    fn subject<'s>(&'s self, family: &'s Family, asked: Option<Vec<Int>>) -> Subject<'s> {
        Subject { program: self.program, family, misere: self.misere, bound: None, asked }
    }

    /// The choices that cover a component, the most hopeful first.
    fn choices(&self, component: &Component, context: &dyn SolverContext) -> Vec<Choice> {
        let fixings = self.attempts.iter().filter(|attempt| attempt.choice.slots == self.moving);
        let is_under_way = |own: &Attempt| own.is_open() && own.choice.point(component, context).is_some();
        let may_fix = self.program.game(self.game).law.is_none()
            && (fixings.clone().count() < MOST_FIXINGS || fixings.clone().any(is_under_way));
        Choice::all(component, &self.moving, may_fix, context)
    }

    /// The place of the attempt that serves a choice and a need, which is begun if there is none.
    fn attempt(&mut self, choice: Choice, asked: Vec<Int>, need: Need, budget: &Budget) -> Result<usize> {
        let want = if self.misere {
            Want::Winner
        } else if need == Need::Value {
            Want::Value
        } else {
            Want::Either
        };
        let serves = |own: &Attempt| own.choice == choice && (own.want == want || own.law(need).is_some());
        if let Some(place) = self.attempts.iter().position(serves) {
            return Ok(place);
        }
        let game = self.program.game(self.game);
        let (name, params) = choice
            .def
            .map_or((&game.name, &game.params), |def| (&self.program.def(def).name, &self.program.def(def).params));
        let argument = |(slot, arg): (usize, &Value)| {
            if choice.slots.contains(&slot) { self.program.variable_name(params, slot) } else { arg.to_string() }
        };
        let call = format!("{name}({})", text::joined(choice.args.iter().enumerate().map(argument), ", "));
        let family = lang::family(self.program, &Text::closed("family", call), &budget.apart(u64::MAX))?;
        let has_own = game.law.is_some()
            && game.misere == self.misere
            && choice.def.is_none()
            && choice.slots.len() == params.len();
        let state = if has_own { State::Checking } else { State::Seeking(Search::new(want).into()) };
        self.attempts.push(Attempt { choice, family, asked, want, spent: 0, patience: None, state });
        Ok(self.attempts.len() - 1)
    }

    /// Gives an open attempt one turn.
    fn work(&mut self, place: usize, context: &mut dyn SolverContext, turn: &Budget) -> Result<()> {
        let Self { program, game, misere, .. } = *self;
        let Attempt { family, asked, want, spent, patience, state, .. } = &mut self.attempts[place];
        let subject = Subject { program, family, misere, bound: None, asked: Some(asked.clone()) };
        let start = turn.steps();
        let finding = match (&mut *state, &program.game(game).law) {
            (State::Seeking(search), _) => search.advance(&subject, context, turn),
            (_, own) => {
                match own.as_ref().map(|own| law::check(&subject, own, true, context, turn)).transpose().or_limit()? {
                    _ if turn.is_spent() => Ok(Finding::Unfinished),
                    Some(Some(law::Checked {
                        counterexample: Some(Counterexample { at, expected, got, .. }), ..
                    })) => {
                        let at = text::joined(at.iter().map(|(name, value)| format!("{name} = {value}")), ", ");
                        return Err(false_law(&program.game(game).name, &at, expected.as_deref(), &got));
                    }
                    checked => match checked.flatten().and_then(|checked| checked.law) {
                        Some(law) if *want != Want::Value || !law.is_for_winner() => {
                            *patience = Some(SLOW_LAW_STEPS);
                            Ok(Finding::Law(law))
                        }
                        _ => {
                            *state = State::Seeking(Search::new(*want).into());
                            Ok(Finding::Unfinished)
                        }
                    },
                }
            }
        };
        *spent += turn.steps() - start;
        *state = match finding {
            Ok(Finding::Unfinished) => return Ok(()),
            Err(error) if error.is_spent() => return Ok(()),
            Ok(Finding::Law(law)) => State::Found { grounds: grounds_of_law(&law, game), law: law.into() },
            Ok(Finding::Nothing(_)) if *want == Want::Value => {
                State::Failed("no law was found for its value, which a sum needs".into())
            }
            // The faulty position may be out of reach of the one asked about, which can then still be computed.
            Err(error) if error.kind() == ErrorKind::Input => State::Failed(format!(
                "no law can be sought, as the rules fail at a small position: {}",
                error.message()
            )),
            Err(error) if error.ends_request() => return Err(error),
            Ok(Finding::Nothing(_)) | Err(_) => State::Failed("no law was found for it".into()),
        };
        Ok(())
    }

    /// Shares a turn among some attempts, until one has a law or all have failed.
    fn work_among(
        &mut self,
        places: &[usize],
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<usize>> {
        loop {
            if let Some(&place) =
                places.iter().find(|&&place| matches!(self.attempts[place].state, State::Found { .. }))
            {
                return Ok(Progress::Found(place));
            }
            let weight = |place: usize| self.attempts[place].spent * if place == places[0] { 1 } else { FAVOUR };
            let open: Vec<usize> = places.iter().copied().filter(|&place| self.attempts[place].is_open()).collect();
            let Some(&place) = open.iter().min_by_key(|&&place| weight(place)) else {
                let failure = |&place: &usize| {
                    if let State::Failed(seen) = &self.attempts[place].state { Some(seen.clone()) } else { None }
                };
                return Ok(Progress::Declined(places.iter().find_map(failure)));
            };
            turn.spend(1)?;
            let steps = if open.len() == 1 { u64::MAX } else { LEAST_TURN.max(self.attempts[place].spent) };
            self.work(place, context, &turn.allowing(steps))?;
        }
    }

    /// The verdict of the attempt's law at a point. A stated law that proves slow gives way to one that is found.
    fn evaluate(
        &mut self,
        place: usize,
        point: &[Int],
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Verdict> {
        let Self { program, game, misere, .. } = *self;
        let Attempt { family, patience, state: State::Found { law, grounds }, .. } = &mut self.attempts[place] else {
            unreachable!("only an attempt with a law covers a component")
        };
        if let Some(left) = patience {
            let start = budget.steps();
            if let Some(verdict) = budget.attempt(COSTLY_EVALUATION.max(*left), |budget| law.at(point, budget))? {
                *left = left.saturating_sub((budget.steps() - start).saturating_sub(COSTLY_EVALUATION));
                return Ok(verdict);
            }
            *patience = None;
            let subject = Subject { program, family, misere, bound: None, asked: Some(point.to_vec()) };
            let want = if law.is_for_winner() { Want::Winner } else { Want::Value };
            let finding = Search::new(want).finish(&subject, context, &budget.apart(REPLACING_STEPS)).or_fault()?;
            if let Some(Finding::Law(found)) = finding
                && (found.is_proved() || !law.is_proved())
            {
                *grounds = grounds_of_law(&found, game);
                **law = found;
            }
        }
        law.at(point, budget)
    }

    /// The place of a law that covers the component, and the component's variables in it.
    fn covering(&self, component: &Component, need: Need, context: &dyn SolverContext) -> Option<(usize, Vec<Int>)> {
        let covers = |(place, attempt): (usize, &Attempt)| {
            Some((attempt.law(need).map(|_| place)?, attempt.choice.point(component, context)?))
        };
        self.attempts.iter().enumerate().find_map(covers)
    }
}

impl Method for FoundLaw<'_> {
    fn kind(&self) -> Kind {
        Kind::Law
    }

    fn recall(
        &mut self,
        component: &Component,
        need: Need,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        let need = if self.misere { Need::Winner } else { need };
        let Some((place, point)) = self.covering(component, need, context) else { return Ok(None) };
        let slow =
            |error: Error| error.help_if_exhausted("the game has a law, but it is too slow to evaluate at this size");
        let verdict = self.evaluate(place, &point, context, budget).map_err(slow)?;
        let attempt = &self.attempts[place];
        let Some((law, grounds)) = attempt.law(need) else { return Ok(None) };
        let answer = Answer::new(verdict, grounds.clone());
        let is_new = point != attempt.asked && attempt.choice.def.is_none();
        if is_new && !law.is_proved() && self.spent_on_retests < RETESTING_STEPS {
            let start = budget.steps();
            if !law.stands_at(&self.subject(&attempt.family, None), component, &point, context, budget)? {
                return Err(Error::limit(format!(
                    "the law that fits the other components fails at {}",
                    self.program.brief(component)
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
        if self.misere && volume(component) <= LEAST_MISERE_VOLUME {
            return Ok(Progress::Declined(None));
        }
        let mut places = Vec::new();
        for choice in self.choices(component, context) {
            let asked = choice.point(component, context).unwrap_or_default();
            places.push(self.attempt(choice, asked, need, turn)?);
        }
        Ok(match self.work_among(&places, context, turn)? {
            Progress::Declined(seen) => Progress::Declined(seen),
            _ => Progress::Unfinished,
        })
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        context: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        let need = if target.is_zero() { Need::Winner } else { Need::Value };
        let Some((place, point)) = self.covering(from, need, context) else { return Ok(Reached::Unknown) };
        let attempt = &self.attempts[place];
        let Some((law, _)) = attempt.law(need) else { return Ok(Reached::Unknown) };
        let option = law.reach(&self.subject(&attempt.family, Some(point)), from, target, context, budget)?;
        Ok(option.map_or(Reached::Beyond, Reached::Option))
    }

    fn line_law(
        &mut self,
        run: &Run,
        need: Need,
        context: &mut dyn SolverContext,
        turn: &Budget,
    ) -> Result<Progress<Grounded<Law>>> {
        let place =
            self.attempt(Choice::new(None, &run.template.args, vec![run.slot]), vec![run.last()], need, turn)?;
        Ok(match self.work_among(&[place], context, turn)? {
            Progress::Declined(seen) => Progress::Declined(seen),
            _ => self.attempts[place]
                .law(Need::Either)
                .map(|(law, own)| Grounded::new(law.clone(), on_runs(law, own, self.game)))
                .into(),
        })
    }
}
