//! Finds the laws that could stand in for the positions of a problem.

use super::targets::{Target, is_nim};
use crate::base::{ErrorKind, OrLimit, Result, effort, text};
use crate::emit::{Covered, Plan, Shortcut};
use crate::ir::{GameId, Problem, Sort};
use crate::law::{Law, Request, Source};
use crate::query::Session;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Round {
    /// It keeps only laws that are proved.
    Quick,
    Long,
}

pub(super) struct Laws<'a> {
    session: &'a Session<'a>,
    /// Whole games first, and then the narrower targets.
    targets: Vec<Target>,
    /// The games that need no law.
    nims: Vec<GameId>,
    may_conjecture: bool,
    /// What all the long searches may spend.
    pub effort: u64,
}

impl<'a> Laws<'a> {
    pub(super) fn new(
        session: &'a Session,
        problem: &Problem,
        plan: &Plan,
        may_conjecture: bool,
    ) -> Result<Self> {
        Ok(Self {
            session,
            targets: Target::all(session, problem, plan)?,
            nims: plan.nims.clone(),
            may_conjecture,
            effort: effort::PROBLEM,
        })
    }

    /// Whether the game has a law of its own among these, or needs none.
    fn has_law(&self, game: GameId, laws: &[Shortcut]) -> bool {
        is_nim(&self.session.program, &self.nims, game)
            || laws
                .iter()
                .any(|law| law.covered == Covered::Game(game) && law.fixed.is_empty())
    }

    /// Whether these laws leave no search to be made.
    pub(super) fn are_covered_by(&self, laws: &[Shortcut]) -> bool {
        self.targets
            .iter()
            .flat_map(|target| &target.games)
            .all(|&game| self.has_law(game, laws))
    }

    /// Whether a search could still give the target a law that is of use.
    fn is_open(&self, target: &Target) -> bool {
        let found = self.found();
        let mut narrower = self
            .targets
            .iter()
            .filter(|other| !other.is_whole_game() && other.games == target.games)
            .peekable();
        let is_superseded = if target.is_whole_game() {
            narrower.peek().is_some() && narrower.all(|other| other.found.is_some())
        } else {
            target.games.iter().all(|&game| self.has_law(game, &found))
        };
        target.is_stated || target.found.is_none() && !is_superseded
    }

    /// Whether the target is a game that is handed a list which no move changes. The list is then a part of its rules,
    /// so it seldom has a law.
    fn has_rules_in_a_list(&self, target: &Target) -> bool {
        let Covered::Game(game) = target.covered else {
            return false;
        };
        let is_rule = |(&place, sort): (&usize, &Sort)| {
            *sort != Sort::Integer && self.session.program.is_carried(game, place)
        };
        target
            .variables
            .iter()
            .zip(&target.family.sorts)
            .any(is_rule)
    }

    fn keep(&mut self, place: usize, law: &Law, round: Round, is_stated: bool) {
        let target = &mut self.targets[place];
        if !law.is_proved() && (round == Round::Quick || !self.may_conjecture) {
            target.has_unproved_law |= !self.may_conjecture;
            return;
        }
        let formula = law.formula(&text::caption(&crate::lang::uncommented(
            target.family.text(),
        )));
        let Target {
            covered,
            variables,
            fixed,
            positive,
            ..
        } = &*target;
        target.found = Some(Shortcut {
            covered: *covered,
            variables: variables.clone(),
            arguments: Vec::new(),
            fixed: fixed.clone(),
            positive: positive.clone(),
            formula,
        });
        target.is_stated = is_stated;
    }

    /// A law of the target's family from these sources. The family is narrowed if the rules are at fault in it.
    ///
    /// A family holds positions that no input leads to. Most often a 0 there makes a move that takes nothing, or a
    /// division by it.
    fn seek(
        &mut self,
        place: usize,
        sources: &'static [Source],
        steps: u64,
    ) -> Result<Option<Law>> {
        let budget = &self.session.budget;
        loop {
            let Target { family, want, .. } = &self.targets[place];
            let (subject, mut solver) = self.session.subject(family, None);
            let found = solver.family_law(
                &subject,
                Request::whole(*want, sources),
                &budget.allowing(steps),
            );
            drop(solver);
            let is_fault = found
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::Input);
            if !is_fault || !self.narrow(place)? {
                let law = found.or_fault()?.and_then(|finding| finding.law());
                return budget.check().map(|()| law);
            }
        }
    }

    /// Leaves 0 out of the target's family: first for the arguments that no move changes, and then for all. It says
    /// whether there was anything to leave out.
    fn narrow(&mut self, place: usize) -> Result<bool> {
        let target = &mut self.targets[place];
        let Covered::Game(game) = target.covered else {
            return Ok(false);
        };
        let variables = target
            .variables
            .iter()
            .zip(&target.family.sorts)
            .zip(&target.family.variables);
        let mut added: Vec<(usize, &String)> = variables
            .filter(|((place, sort), _)| {
                **sort == Sort::Integer && !target.positive.contains(place)
            })
            .map(|((place, _), name)| (*place, name))
            .collect();
        let is_carried =
            |(place, _): &(usize, &String)| self.session.program.is_carried(game, *place);
        if added.iter().any(is_carried) {
            added.retain(is_carried);
        }
        if added.is_empty() {
            return Ok(false);
        }
        let conditions = text::joined(added.iter().map(|(_, name)| format!(" if {name} >= 1")), "");
        let family = self
            .session
            .family(&format!("{}{conditions}", target.family.text()))?;
        target
            .positive
            .extend(added.iter().map(|(place, _)| *place).collect::<Vec<_>>());
        target.family = family;
        Ok(true)
    }

    /// Takes each law that the rules state, if it passes the tests of a found one.
    pub(super) fn check_stated(&mut self, round: Round) -> Result<()> {
        for place in 0..self.targets.len() {
            let target = &self.targets[place];
            if target.found.is_some() || !self.is_open(target) {
                continue;
            }
            self.session
                .budget
                .report("checking the stated law", 0, None);
            let steps = if round == Round::Quick {
                effort::FORMULA
            } else {
                effort::PROBLEM
            };
            if let Some(law) = self.seek(place, &[Source::Stated], steps)? {
                self.keep(place, &law, round, true);
            }
        }
        Ok(())
    }

    /// Searches for each law that is missing, or only stated.
    pub(super) fn search(&mut self, round: Round) -> Result<()> {
        let budget = &self.session.budget;
        let mut order: Vec<usize> = (0..self.targets.len()).collect();
        if round == Round::Long {
            order.sort_by_key(|&place| {
                (
                    self.has_rules_in_a_list(&self.targets[place]),
                    self.targets[place].is_whole_game(),
                )
            });
        }
        let mut left = self.effort;
        for (done, &place) in order.iter().enumerate() {
            let target = &self.targets[place];
            if !self.is_open(target) {
                continue;
            }
            let is_last = !order[done + 1..]
                .iter()
                .any(|&later| self.is_open(&self.targets[later]));
            let steps = match round {
                Round::Quick => effort::FORMULA,
                Round::Long if self.has_rules_in_a_list(target) => left / 3,
                Round::Long if is_last => left,
                Round::Long => left * 2 / 3,
            };
            budget.report("searching for a law", 0, None);
            let start = budget.steps();
            let law = self.seek(place, Source::SHORTEST, steps)?;
            left = left.saturating_sub(budget.steps() - start);
            if let Some(law) = law {
                self.keep(place, &law, round, false);
            }
        }
        Ok(())
    }

    pub(super) fn found(&self) -> Vec<Shortcut> {
        self.targets
            .iter()
            .filter_map(|target| target.found.clone())
            .collect()
    }

    /// The narrowest family that still lacks a law.
    pub(super) fn missing(&self) -> Option<&str> {
        let target = self
            .targets
            .iter()
            .rfind(|target| target.found.is_none() && self.is_open(target))?;
        Some(target.family.text())
    }

    /// A family whose law was passed over because it is not proved.
    pub(super) fn unproved(&self) -> Option<&str> {
        let target = self
            .targets
            .iter()
            .find(|target| target.has_unproved_law && target.found.is_none())?;
        Some(target.family.text())
    }
}
