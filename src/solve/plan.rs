//! Solves one component, by letting its game's methods take turns.

use super::grounds::{Answer, Grounded, Reason};
use super::method::{Kind, Need, Outlook, Progress};
use super::methods::{is_beyond_tables, volume};
use super::solver::Solver;
use super::turns::{BLEAK_LAST_STEPS, FIRST_TURN, HEAD_START, QUICK_PASS, Turn};
use crate::base::{Budget, Error, OrLimit, Result};
use crate::ir::{Component, Piece};
use crate::law::Verdict;
use crate::nimber::Nimber;

/// Where a theorem gives the winner, the value is tried as well if the box below the component is at most this large.
const SMALL_BOX: u64 = 1 << 24;

const LAW_ADVICE: &str = "`find` says which kinds of law were tried and what the table shows; \
    a narrower `where` may help, and a guess can be stated in a `law` clause";

/// The methods that are still in the running for one component.
struct Race<'c> {
    component: &'c Component,
    need: Need,
    special: Vec<usize>,
    general: Vec<usize>,
    laws: Vec<usize>,
    /// The longest that the next exact turn may be, and how many general turns there have been.
    allowance: u64,
    general_turns: usize,
    outlook: Outlook,
    /// The limit, of size or memory, that last put an exact method out.
    limit: Option<Error>,
    /// What the last search for a law saw.
    seen: Option<String>,
}

impl Race<'_> {
    fn has_exact(&self) -> bool {
        !self.special.is_empty() || !self.general.is_empty()
    }
}

impl Solver<'_> {
    /// The value of one component, or its winner if that is enough. Under misère play it is the whole position.
    pub(super) fn component(
        &mut self,
        component: &Component,
        need: Need,
        budget: &Budget,
    ) -> Result<Answer> {
        if let Some(value) = self.exact.get(component) {
            return Ok(Answer::valued(value, Reason::Rules));
        }
        let recalled = self.recalled(component, need, &[Kind::Special, Kind::Law], budget)?;
        match recalled {
            Some(winner) if !winner.has_value() && !self.misere => {
                self.beyond_winner(component, need, winner, budget)
            }
            Some(answer) => Ok(answer),
            None if let Some(answer) = self.as_integers(component, need, budget)? => Ok(answer),
            None => self.race(component, need, budget),
        }
    }

    fn recalled(
        &mut self,
        component: &Component,
        need: Need,
        kinds: &[Kind],
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        self.first(component.game, kinds, |method, solver| {
            method.recall(component, need, solver, budget)
        })
    }

    /// The value of a component whose winner is known, as far as it is needed and within reach.
    fn beyond_winner(
        &mut self,
        component: &Component,
        need: Need,
        winner: Answer,
        budget: &Budget,
    ) -> Result<Answer> {
        let mut value =
            |budget: &Budget| self.strictly(|solver| solver.race(component, Need::Value, budget));
        match need {
            Need::Value if !is_beyond_tables(component) => value(budget),
            Need::Value => budget.attempt(HEAD_START, value)?.ok_or_else(|| {
                let shown = self.program.brief(component);
                Error::limit(format!(
                    "only the winner of {shown} is known, and its value is too costly to compute"
                ))
                .help("a sum needs the value of each component: solve this one alone")
            }),
            Need::Either if volume(component) <= SMALL_BOX && winner.clone().proved().is_some() => {
                Ok(value(&budget.allowing(HEAD_START))
                    .or_any_limit()?
                    .unwrap_or(winner))
            }
            _ => Ok(winner),
        }
    }

    /// The value of a piece, where a special method gives it.
    pub(super) fn special(
        &mut self,
        piece: &Piece,
        budget: &Budget,
    ) -> Result<Option<Grounded<Nimber>>> {
        self.first(piece.sample().game, &[Kind::Special], |method, solver| {
            let Piece::One(component) = piece else {
                return method.whole(piece, budget);
            };
            let answer = match method.recall(component, Need::Value, solver, budget)? {
                None if let Progress::Found(answer) =
                    method.advance(component, Need::Value, solver, budget)? =>
                {
                    Some(answer)
                }
                recalled => recalled,
            };
            Ok(answer
                .filter(Answer::has_value)
                .map(|answer| answer.map(Verdict::into_nimber)))
        })
    }

    fn race(&mut self, component: &Component, need: Need, budget: &Budget) -> Result<Answer> {
        let [special, general, laws] =
            [Kind::Special, Kind::General, Kind::Law].map(|kind| self.places(component.game, kind));
        let mut race = Race {
            component,
            need,
            special,
            general,
            laws,
            allowance: FIRST_TURN,
            general_turns: 0,
            outlook: Outlook::Fair,
            limit: None,
            seen: None,
        };
        let finished = self.run(&mut race, budget);
        let beyond = |why: &str| {
            format!(
                "{} is beyond exact computation within the limits, and {why}",
                self.program.brief(component)
            )
        };
        let error = match (finished, &race.seen) {
            (Ok(Some(answer)), _) => return Ok(answer),
            (Err(error), Some(seen)) if error.is_exhaustion() && !error.is_spent() => {
                error.restated(beyond(seen))
            }
            (Err(error), _) => return Err(error),
            (Ok(None), Some(seen)) if race.limit.as_ref().is_none_or(Error::is_exhaustion) => {
                Error::limit(beyond(seen))
            }
            (Ok(None), _) => {
                return Err(race
                    .limit
                    .unwrap_or_else(|| Error::limit(beyond("no method applies to it"))));
            }
        };
        let error = error.help("`--time SECONDS` and `--memory SIZE` raise the limits");
        Err(if race.seen.is_some() {
            error.help(LAW_ADVICE)
        } else {
            error
        })
    }

    /// `None` if every method has given up.
    fn run(&mut self, race: &mut Race, budget: &Budget) -> Result<Option<Answer>> {
        let game = race.component.game;
        let args = &race.component.args;
        let is_far =
            args.iter().all(|arg| arg.as_int().is_some()) && is_beyond_tables(race.component);
        let mut proving = None;
        while !race.laws.is_empty() {
            if race.outlook == Outlook::Alone && race.has_exact() {
                let left = race.laws.len();
                if let Some(answer) = self.law_turn(race, QUICK_PASS, budget)? {
                    return Ok(Some(answer));
                }
                if race.laws.len() == left {
                    race.laws.remove(0);
                }
                race.seen = None;
                continue;
            }
            let head_start = match race.outlook {
                Outlook::Provable => *proving
                    .get_or_insert_with(|| self.game_state(game).account.proving_head_start()),
                _ => HEAD_START,
            };
            let account = &mut self.game_state(game).account;
            let turn = match account.quick_pass() {
                _ if !race.has_exact() => Turn::Law(u64::MAX),
                Some(quick_pass) if is_far && race.outlook != Outlook::Provable => quick_pass,
                _ => account.next_turn(head_start),
            };
            let start = budget.steps();
            let answer = match turn {
                Turn::Exact(steps) => {
                    let answer = self.exact_turn(race, steps.min(race.allowance), budget);
                    self.game_state(game)
                        .account
                        .charge_exact(budget.steps() - start, race.outlook);
                    answer
                }
                Turn::Law(steps) => {
                    let answer = self.law_turn(race, steps, budget);
                    self.game_state(game)
                        .account
                        .charge_law(budget.steps() - start);
                    answer
                }
            };
            if let Some(answer) = answer? {
                return Ok(Some(answer));
            }
        }
        let start = budget.steps();
        let gives_up = |race: &Race| {
            race.seen.is_some()
                && race.outlook == Outlook::Bleak
                && budget.steps() - start > BLEAK_LAST_STEPS
        };
        while race.has_exact() && !gives_up(race) {
            // A method that runs alone needs no turns, and may use every thread.
            let is_alone = match race.seen {
                None => !race.special.is_empty() || race.general.len() == 1,
                Some(_) => !race.special.is_empty() && race.outlook == Outlook::Fair,
            };
            let most = if race.outlook == Outlook::Bleak && race.seen.is_some() {
                BLEAK_LAST_STEPS / 4
            } else {
                u64::MAX
            };
            if let Some(answer) = self.exact_turn(
                race,
                if is_alone {
                    u64::MAX
                } else {
                    race.allowance.min(most)
                },
                budget,
            )? {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    fn exact_turn(
        &mut self,
        race: &mut Race,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        let Race {
            component, need, ..
        } = *race;
        let is_general = race.special.is_empty();
        let places = if is_general {
            &mut race.general
        } else {
            &mut race.special
        };
        let index = if is_general {
            race.general_turns % places.len()
        } else {
            0
        };
        let place = places[index];
        let turn = |turn: &Budget| {
            self.lend(component.game, place, |method, solver| {
                method.advance(component, need, solver, turn)
            })
        };

        match budget.attempt(steps, turn) {
            Ok(Some(Progress::Found(answer))) => return Ok(Some(answer)),
            Ok(None | Some(Progress::Unfinished)) => {
                race.general_turns += usize::from(is_general);
                if index == 0 {
                    race.outlook = self.lend(component.game, place, |method, solver| {
                        method.outlook(component, solver)
                    });
                }
                if !is_general || index + 1 == places.len() {
                    race.allowance = race.allowance.saturating_mul(2);
                }
                return Ok(None);
            }
            Ok(Some(Progress::Declined(_))) => {}
            Err(error) if error.is_obstacle() => {
                race.limit = Some(error);
                // The other general methods would meet the same limit, after as long.
                if !is_general || index == 0 {
                    self.exact.abandon();
                    race.special.clear();
                    race.general.clear();
                    return Ok(None);
                }
            }
            Err(error) => return Err(error),
        }
        places.remove(index);
        race.general_turns = index;
        Ok(None)
    }

    fn law_turn(&mut self, race: &mut Race, steps: u64, budget: &Budget) -> Result<Option<Answer>> {
        let Race {
            component, need, ..
        } = *race;
        let place = race.laws[0];
        let turn = |turn: &Budget| {
            self.lend(component.game, place, |method, solver| {
                method.advance(component, need, solver, turn)
            })
        };
        let progress = budget.attempt(steps, turn).inspect_err(|_| {
            race.seen
                .get_or_insert_with(|| "no law was found for it".into());
        })?;
        if let Some(Progress::Declined(seen)) = progress {
            race.laws.remove(0);
            race.seen = seen.or(race.seen.take());
        }
        // A law that has been found may be slow to evaluate, which is no part of the search for it.
        self.recalled(component, need, &[Kind::Law], budget)
    }
}
