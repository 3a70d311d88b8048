//! A law that is found for a game on a list or a word, or on four or more integers.

use std::collections::BTreeSet;

use super::law_grounds::grounds_of_law;
use crate::base::{Budget, Error, ErrorKind, MILLION, Result, text};
use crate::ir::{Args, Component, Family, GameId, Program, Sort, Value};
use crate::lang::{self, Text};
use crate::law::{Finding, LEAST_SPREAD, Law, ListSearch, Subject, Want};
use crate::nimber::Nimber;
use crate::solve::grounds::{Answer, Grounds};
use crate::solve::method::{Kind, Method, Need, Progress, Reached, Setting, SolverContext};

/// Beside a list, integers up to this size are first held fixed. Short lists show all that they do.
const SMALL_ARGUMENT: i64 = 4;
/// A law is tested at each component that it is used for, until that has taken this effort in all.
const RETESTING_STEPS: u64 = 12 * MILLION;
/// A word's law is sought over at least these letters, if the rules state none.
const DEFAULT_LETTERS: &str = "ab";

struct ListLaw<'p> {
    program: &'p Program,
    game: GameId,
    misere: bool,
    attempts: Vec<Attempt>,
    spent_on_retests: u64,
}

/// For each argument of the game: its value if it is held fixed, or else its sort.
type Choice = Vec<Slot>;

#[derive(PartialEq)]
enum Slot {
    Fixed(Value),
    Variable(Sort),
}

struct Attempt {
    choice: Choice,
    family: Family,
    want: Want,
    state: State,
}

enum State {
    Seeking(Box<ListSearch>),
    Found { law: Box<Law>, grounds: Grounds },
    Failed(String),
}

pub(super) fn method<'p>(setting: &Setting<'p>) -> Option<Box<dyn Method + 'p>> {
    let Setting { program, game, misere, .. } = *setting;
    let applies = program.is_user_game(game) && program.is_visible(game);
    applies.then(|| Box::new(ListLaw { program, game, misere, attempts: Vec::new(), spent_on_retests: 0 }) as _)
}

fn is_of_sort(value: &Value, sort: &Sort) -> bool {
    match (value, sort) {
        (Value::Int(_), Sort::Integer) => true,
        (Value::List(list), Sort::List) => list.items.iter().all(|item| item.int().is_ok() && !item.is_negative()),
        (Value::Range(range), Sort::List) => !range.ends()[0].is_negative(),
        (Value::Text(text), Sort::Word(letters)) => text.chars().all(|letter| letters.contains(letter)),
        _ => false,
    }
}

impl Attempt {
    /// The variables at which the attempt's family gives the component, if it does.
    fn variables(&self, component: &Component) -> Option<Args> {
        let mut variables = Args::new();
        for (slot, arg) in self.choice.iter().zip(&component.args) {
            match slot {
                Slot::Fixed(value) if value == arg => {}
                Slot::Variable(sort) if is_of_sort(arg, sort) => variables.push(arg.clone()),
                _ => return None,
            }
        }
        Some(variables)
    }

    fn law(&self, need: Need) -> Option<(&Law, &Grounds)> {
        let State::Found { law, grounds } = &self.state else { return None };
        (need != Need::Value || !law.is_for_winner()).then_some((law, grounds))
    }
}

impl ListLaw<'_> {
    /// The choices that cover a component, the most hopeful first.
    fn choices(&self, args: &Args) -> Vec<Choice> {
        let sequences =
            (0..args.len()).filter(|&slot| is_of_sort(&args[slot], &Sort::List) || args[slot].str().is_ok());
        // A list that no move changes is part of the rules.
        let recurs = self.program.reachable(self.game).contains(&self.game);
        let is_carried = |slot: usize| recurs && self.program.is_carried(self.game, slot);
        let moving: Vec<usize> = sequences.filter(|&slot| !is_carried(slot)).collect();
        let choice = |least_variable: i64| {
            let slot = |(slot, arg): (usize, &Value)| match arg {
                Value::Int(int) if *int >= least_variable => Slot::Variable(Sort::Integer),
                Value::Text(word) if moving == [slot] => Slot::Variable(Sort::Word(self.letters(word))),
                _ if moving == [slot] => Slot::Variable(Sort::List),
                _ => Slot::Fixed(arg.clone()),
            };
            args.iter().enumerate().map(slot).collect()
        };
        let mut choices = match moving.len() {
            0 if args.iter().filter(|arg| arg.int().is_ok()).count() >= LEAST_SPREAD => vec![choice(0)],
            1 if self.attempts.len() < 2 => vec![choice(SMALL_ARGUMENT + 1), choice(0)],
            1 => vec![choice(0)],
            _ => Vec::new(),
        };
        choices.dedup();
        choices
    }

    fn letters(&self, word: &str) -> String {
        let mut letters: BTreeSet<char> = self.program.letters(self.game);
        if letters.is_empty() && word.chars().all(|letter| word.starts_with(letter)) {
            letters.extend(DEFAULT_LETTERS.chars());
        }
        letters.extend(word.chars());
        letters.into_iter().collect()
    }

    fn begin(&self, choice: Choice, want: Want, budget: &Budget) -> Result<Attempt> {
        let game = self.program.game(self.game);
        let argument = |(place, slot): (usize, &Slot)| match slot {
            Slot::Fixed(value) => value.to_string(),
            Slot::Variable(_) => self.program.variable_name(&game.params, place),
        };
        let call = format!("{}({})", game.name, text::joined(choice.iter().enumerate().map(argument), ", "));
        let mut family = lang::family(self.program, &Text::closed("family", call), &budget.apart(u64::MAX))?;
        let sorts = choice.iter().filter_map(|slot| if let Slot::Variable(sort) = slot { Some(sort) } else { None });
        sorts.enumerate().for_each(|(variable, sort)| family.set_sort(variable, sort.clone()));
        Ok(Attempt { choice, family, want, state: State::Seeking(ListSearch::new(want).into()) })
    }

    fn subject<'s>(&'s self, family: &'s Family) -> Subject<'s> {
        Subject { program: self.program, family, misere: self.misere, bound: None, asked: None }
    }

    /// An attempt whose law covers the component, and the component's variables in it.
    fn covering(&self, component: &Component, need: Need) -> Option<(&Attempt, Args)> {
        let mut found = self.attempts.iter().filter(|attempt| attempt.law(need).is_some());
        found.find_map(|attempt| Some((attempt, attempt.variables(component)?)))
    }
}

impl Method for ListLaw<'_> {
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
        let need = if self.misere { Need::Winner } else { need };
        let Some((attempt, values)) = self.covering(component, need) else { return Ok(None) };
        let Some((law, grounds)) = attempt.law(need) else { return Ok(None) };
        let answer = Answer::new(law.at_values(values.clone(), budget)?, grounds.clone());
        if self.spent_on_retests < RETESTING_STEPS {
            let start = budget.steps();
            if !law.stands_at_list(&self.subject(&attempt.family), &values, budget)? {
                let shown = self.program.brief(component);
                return Err(Error::limit(format!("the law that fits smaller positions fails at {shown}")));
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
        turn.spend(1)?;
        let Self { program, game, misere, .. } = *self;
        let want = match need {
            _ if misere => Want::Winner,
            Need::Value => Want::Value,
            _ => Want::Either,
        };
        let serves = |attempt: &Attempt| attempt.want == want && attempt.variables(component).is_some();
        let is_open = |attempt: &&mut Attempt| serves(attempt) && matches!(attempt.state, State::Seeking(_));
        if !self.attempts.iter_mut().any(|attempt| is_open(&attempt)) {
            let is_new = |choice: &Choice| !self.attempts.iter().any(|own| own.want == want && own.choice == *choice);
            let Some(choice) = self.choices(&component.args).into_iter().find(is_new) else {
                let failure =
                    |own: &Attempt| if let State::Failed(seen) = &own.state { Some(seen.clone()) } else { None };
                return Ok(Progress::Declined(self.attempts.iter().filter(|own| serves(own)).find_map(failure)));
            };
            self.attempts.push(self.begin(choice, want, turn)?);
        }
        if let Some(Attempt { family, state, .. }) = self.attempts.iter_mut().find(is_open)
            && let State::Seeking(search) = state
        {
            *state = match search.advance(&Subject { program, family, misere, bound: None, asked: None }, context, turn)
            {
                Ok(Finding::Unfinished) => return Ok(Progress::Unfinished),
                Ok(Finding::Law(law)) => State::Found { grounds: grounds_of_law(&law, game), law: law.into() },
                // The faulty positions may be out of reach of the one asked about, which can then still be computed.
                Err(error) if error.kind() == ErrorKind::Input => State::Failed(format!(
                    "no law can be sought, as the rules fail at a small position: {}",
                    error.message()
                )),
                Err(error) if error.ends_request() => return Err(error),
                _ if want == Want::Value => State::Failed("no law was found for its value, which a sum needs".into()),
                _ => State::Failed("no law was found for it".into()),
            };
        }
        Ok(Progress::Unfinished)
    }

    fn reach(
        &mut self,
        from: &Component,
        target: &Nimber,
        _: &mut dyn SolverContext,
        budget: &Budget,
    ) -> Result<Reached> {
        let need = if target.is_zero() { Need::Winner } else { Need::Value };
        let Some((attempt, _)) = self.covering(from, need) else { return Ok(Reached::Unknown) };
        let Some((law, _)) = attempt.law(need) else { return Ok(Reached::Unknown) };
        let option = law.reach_in_list(&self.subject(&attempt.family), from, target, budget)?;
        Ok(option.map_or(Reached::Beyond, Reached::Option))
    }
}
