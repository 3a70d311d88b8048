//! Finding and keeping the laws that let the solver answer beyond its tables.

use super::{Basis, Known, Need, Solver};
use crate::base::{Budget, Error, ErrorKind, Int, OrLimit, Result, Source, text};
use crate::engine::Column;
use crate::lang::{Component, Family, GameId, Position, Run, Term, Text, Value};
use crate::law::{self, Counterexample, Finding, Law, Oracle, Subject, Verdict, Want};
use crate::nimber::Nimber;

/// Parameters up to this size are first held fixed, which leaves a law of fewer variables to find.
const SMALL_PARAMETER: i64 = 1000;
const MOST_VARIABLES: usize = 3;
/// A law is tested at each component that it is used for, until that has taken this long in all.
const SECONDS_RETESTING: f64 = 2.0;

#[derive(Default)]
pub(super) struct Laws {
    tried: Vec<Attempt>,
    /// The games whose laws are being sought, which must not ask for them.
    seeking: Vec<GameId>,
    seconds_retesting: f64,
}

/// A search for the law of the components that differ from `template` only in `slots`.
struct Attempt {
    template: Component,
    slots: Vec<usize>,
    family: Family,
    /// Whether a law for the winner would have done.
    winner_allowed: bool,
    outcome: Result<(Law, Basis), String>,
}

fn template(component: &Component, slots: &[usize]) -> Component {
    slots.iter().fold(component.clone(), |template, &slot| template.with(slot, 0))
}

fn point(component: &Component, slots: &[usize]) -> Result<Vec<Int>> {
    slots.iter().map(|&slot| component.args[slot].int().cloned()).collect()
}

fn basis_of(law: &Law, game: GameId) -> Basis {
    if law.is_proved() {
        return Basis::Theorem(format!("its period ({})", law.evidence()).into());
    }
    let text = law.text();
    let shown = text::shortened(&text::joined(text.trim_start_matches("law ").split_whitespace(), " "));
    Basis::Law([(game, format!("the law `{shown}`, which {}", law.evidence()))].into())
}

/// What a law says at a point.
fn verdict(law: &Law, point: &[Int], budget: &Budget) -> Result<Verdict> {
    law.at(point, budget)
        .map_err(|error| error.help_if_exhausted("the game has a law, but it is too slow to evaluate at this size"))
}

/// The error for a game whose own `law` clause is wrong.
pub(super) fn false_law(game: &str, at: &str, expected: &str, got: &str) -> Error {
    Error::input(format!("the law of `{game}` is wrong at {at}: the rules give {expected}, but the law gives {got}"))
        .help("mend or remove the `law` clause; `check` shows the options there")
}

impl Solver<'_> {
    /// An answer from a law, or else what the search for one saw, if there was a search.
    pub(super) fn by_law(
        &mut self,
        component: &Component,
        need: Need,
        budget: &Budget,
    ) -> Result<Result<Known, Option<String>>> {
        if !self.conjectures || self.laws.seeking.contains(&component.game) {
            return Ok(Err(None));
        }
        let game = self.program.game(component.game);
        let integers: Vec<usize> =
            (0..component.args.len()).filter(|&slot| matches!(component.args[slot], Value::Int(_))).collect();
        let all_variable = integers.len() == component.args.len() && integers.len() <= MOST_VARIABLES;
        if game.law.is_some()
            && game.misere == self.misere
            && !all_variable
            && let Some(known) = self.by_stated_law(component, need, budget)?
        {
            return Ok(Ok(known));
        }
        let moving = self.moving(component).to_vec();
        if !moving.iter().all(|slot| integers.contains(slot)) {
            return Ok(Err(None));
        }
        let small = integers
            .iter()
            .all(|slot| moving.contains(slot) || component.args[*slot].int().is_ok_and(|int| *int <= SMALL_PARAMETER));
        let mut choices = if small && game.law.is_none() { vec![moving, integers] } else { vec![integers, moving] };
        choices.dedup();
        choices.retain(|slots| (1..=MOST_VARIABLES).contains(&slots.len()));
        let mut seen = None;
        for (index, slots) in choices.iter().enumerate() {
            // With a large parameter held fixed, a table seldom shows the law, so that choice gets less time.
            let share = if index + 1 == choices.len() {
                1.0
            } else if small {
                0.5
            } else {
                0.75
            };
            match self.law(component, slots, need, &budget.share(share, f64::INFINITY))? {
                Ok((law, basis)) => {
                    return Ok(Ok(Known { verdict: verdict(&law, &point(component, slots)?, budget)?, basis }));
                }
                Err(why) => seen = Some(why),
            }
        }
        Ok(Err(seen))
    }

    /// A law that has been found for the component, with its basis, its family and the slots of its variables.
    fn known_law(&self, component: &Component, need: Need) -> Option<(Law, Basis, Family, Vec<usize>)> {
        self.laws.tried.iter().filter(|attempt| attempt.template.game == component.game).find_map(|attempt| {
            let (law, basis) =
                attempt.outcome.as_ref().ok().filter(|(law, _)| need != Need::Value || !law.is_for_winner())?;
            let fits = template(component, &attempt.slots) == attempt.template;
            fits.then(|| (law.clone(), basis.clone(), attempt.family.clone(), attempt.slots.clone()))
        })
    }

    /// An answer from a conjecture that another component led to, once it has been tested here too.
    pub(super) fn by_known_law(&mut self, component: &Component, need: Need, budget: &Budget) -> Result<Option<Known>> {
        let allowed = self.conjectures && !self.laws.seeking.contains(&component.game);
        let found = if allowed { self.known_law(component, need) } else { None };
        let Some((law, basis, family, slots)) = found.filter(|(law, ..)| !law.is_proved()) else { return Ok(None) };
        let (at, start) = (point(component, &slots)?, std::time::Instant::now());
        if self.laws.seconds_retesting < SECONDS_RETESTING {
            let subject =
                Subject { program: self.program, family: &family, misere: self.misere, bound: None, asked: None };
            if !self.seeking(&[component.game], |solver| law.stands_at(&subject, component, &at, solver, budget))? {
                let shown = text::shortened(&self.program.show_component(component));
                return Err(Error::limit(format!("the law that fits the other components fails at {shown}")));
            }
            self.laws.seconds_retesting += start.elapsed().as_secs_f64();
        }
        Ok(Some(Known { verdict: verdict(&law, &at, budget)?, basis }))
    }

    fn attempt(&self, component: &Component, slots: &[usize], need: Need) -> Option<&Attempt> {
        let template = template(component, slots);
        self.laws.tried.iter().find(|attempt| {
            let serves = match &attempt.outcome {
                Ok((law, _)) => need != Need::Value || !law.is_for_winner(),
                Err(_) => need == Need::Value || attempt.winner_allowed,
            };
            serves && attempt.slots == slots && attempt.template == template
        })
    }

    /// The family of the components that differ from this one only in `slots`, with the parameters' own names.
    fn family(&self, component: &Component, slots: &[usize], budget: &Budget) -> Result<Family> {
        let game = self.program.game(component.game);
        let argument = |(slot, arg): (usize, &Value)| {
            if slots.contains(&slot) { self.program.variable_name(game, slot) } else { arg.to_string() }
        };
        let call = format!("{}({})", game.name, text::joined(component.args.iter().enumerate().map(argument), ", "));
        Family::parse(self.program, &Text { source: Source::new("family", call), reads_files: false }, budget)
    }

    /// The law in `slots`, stated or found, or else what was seen.
    fn law(
        &mut self,
        component: &Component,
        slots: &[usize],
        need: Need,
        budget: &Budget,
    ) -> Result<Result<(Law, Basis), String>> {
        if let Some(attempt) = self.attempt(component, slots, need) {
            return Ok(attempt.outcome.clone());
        }
        let (program, game) = (self.program, self.program.game(component.game));
        if program.game_named(&game.name) != Some(component.game) {
            return Ok(Err("its name is hidden by another game's".into()));
        }
        let family = self.family(component, slots, &budget.unhurried())?;
        let subject = Subject {
            program,
            family: &family,
            misere: self.misere,
            bound: None,
            asked: Some(point(component, slots)?),
        };
        self.laws.seeking.push(component.game);
        let outcome = self.stated_or_found(&subject, component, need, budget).or_limit();
        self.laws.seeking.pop();
        let outcome = outcome?
            .unwrap_or_else(|| Err("the time ran out in the search for a law".into()))
            .map(|law| (law.clone(), basis_of(&law, component.game)));
        let (template, slots, winner_allowed) = (template(component, slots), slots.to_vec(), need != Need::Value);
        self.laws.tried.push(Attempt { template, slots, family, winner_allowed, outcome: outcome.clone() });
        Ok(outcome)
    }

    fn stated_or_found(
        &mut self,
        subject: &Subject,
        component: &Component,
        need: Need,
        budget: &Budget,
    ) -> Result<Result<Law, String>> {
        let game = subject.program.game(component.game);
        if let Some(stated) =
            game.law.filter(|_| game.misere == self.misere && subject.family.variables.len() == game.params.len())
        {
            let checked = law::check(subject, stated, true, self, budget)?;
            if let Some(Counterexample { at, expected, got, .. }) = checked.counterexample {
                let at = text::joined(at.iter().map(|(name, value)| format!("{name} = {value}")), ", ");
                return Err(false_law(&game.name, &at, &expected, &got));
            }
            if let Some(law) = checked.law.filter(|law| need != Need::Value || !law.is_for_winner()) {
                return Ok(Ok(law));
            }
        }
        let finding =
            match law::find(subject, if need == Need::Value { Want::Value } else { Want::Either }, self, budget) {
                // The faulty position may be out of reach of this one, which can then still be computed.
                Err(error) if error.kind() == ErrorKind::Input => {
                    let fault = error.message();
                    return Ok(Err(format!("no law can be sought, as the rules fail at a small position: {fault}")));
                }
                finding => finding?,
            };
        Ok(match finding {
            Finding::Law(law) => Ok(law),
            Finding::Nothing(_) if need == Need::Value => {
                Err("no law was found for its value, which a sum needs".into())
            }
            Finding::Nothing(_) => Err("no law was found for it".into()),
        })
    }

    pub(super) fn has_line_law(&self, run: &Run) -> bool {
        self.attempt(&run.template, &[run.slot], Need::Value).is_some_and(|attempt| attempt.outcome.is_ok())
    }

    /// A law of one variable for the line that `run` lies on: a proved period if there is one, or else a conjecture.
    pub(crate) fn line_law(&mut self, run: &Run, need: Need, budget: &Budget) -> Result<Option<(Law, Basis)>> {
        let (last, slots) = (run.member(&(&run.count - 1)), [run.slot]);
        if self.attempt(&last, &slots, need).is_none()
            && let Some(law) = self.prove_period(
                &last,
                run.slot,
                "n",
                run.last().saturate().saturating_add(1),
                &budget.share(0.6, 600.0),
            )?
        {
            let (template, family) = (template(&last, &slots), self.family(&last, &slots, &budget.unhurried())?);
            let outcome = Ok((law.clone(), basis_of(&law, last.game)));
            self.laws.tried.push(Attempt { template, slots: slots.into(), family, winner_allowed: true, outcome });
        }
        let may_seek = self.conjectures && !self.laws.seeking.contains(&last.game);
        let outcome = match self.attempt(&last, &slots, need) {
            Some(attempt) => attempt.outcome.clone().ok(),
            None if may_seek => self.law(&last, &slots, need, budget)?.ok(),
            None => None,
        };
        Ok(outcome.filter(|(law, _)| law.is_proved() || self.conjectures))
    }

    /// An option with the value `target`, or a lost one, from a law that has been found for the component.
    pub(super) fn reach_by_law(
        &mut self,
        from: &Component,
        target: &Nimber,
        budget: &Budget,
    ) -> Result<Option<Position>> {
        let need = if target.is_zero() { Need::Winner } else { Need::Value };
        let Some((law, _, family, slots)) = self.known_law(from, need) else {
            return self.reach_by_stated_law(from, target, budget);
        };
        let asked = Some(point(from, &slots)?);
        let subject = Subject { program: self.program, family: &family, misere: self.misere, bound: None, asked };
        law.reach(&subject, from, target, self, budget)
    }

    /// Runs a search for the law of a family, during which no answer may rest on a law of the same games.
    pub(crate) fn seeking<T>(&mut self, games: &[GameId], work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.laws.seeking.len();
        self.laws.seeking.extend(games);
        let result = work(self);
        self.laws.seeking.truncate(before);
        result
    }
}

impl Oracle for Solver<'_> {
    fn exact(&mut self, position: &[Term], budget: &Budget) -> Result<Nimber> {
        self.exactly(position, Need::Value, budget)
    }

    fn line(&mut self, run: &Run, out: &mut Column, budget: &Budget) -> Result<()> {
        Solver::line(self, run, Need::Value, out, budget)
    }

    fn far(&mut self, position: &[Term], budget: &Budget) -> Result<Option<Nimber>> {
        let known = self.position(position, Need::Value, budget).or_limit()?;
        Ok(known.map(|known| known.value().cloned().unwrap_or_else(|| u64::from(known.first_wins()).into())))
    }
}
