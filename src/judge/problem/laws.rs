//! Finds the laws that could stand in for the positions of a problem.
//!
//! A law may be sought for a whole game, for its calls with some arguments fixed as the problem fixes them, or for one
//! position as it is written. The narrower ones often have a law where the whole game has none.

use crate::base::{ErrorKind, OrLimit, Result, effort, text};
use crate::emit::{Covered, Plan, Shortcut};
use crate::ir::{
    Binary, DefId, Family, GameId, Machine, Node, Op, Problem, Question, Sort, Statement, Type,
    Value,
};
use crate::law::{Law, Request, Source, Want};
use crate::query::Session;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Round {
    /// It keeps only laws that are proved.
    Quick,
    Long,
}

/// Some positions of the problem, as a family.
struct Target {
    covered: Covered,
    family: Family,
    /// What the fields of its [`Shortcut`] will be.
    variables: Vec<usize>,
    fixed: Vec<(usize, Value)>,
    positive: Vec<usize>,
    /// The games in it. A law of each makes one of the target needless.
    games: Vec<GameId>,
    want: Want,
    found: Option<Shortcut>,
    /// Whether that is the game's own `law`, which may be slower than one that a search finds.
    is_stated: bool,
    /// Whether a law was found that may not be used, since it is not proved.
    has_unproved_law: bool,
}

impl Target {
    fn is_whole_game(&self) -> bool {
        matches!(self.covered, Covered::Game(_)) && self.fixed.is_empty()
    }
}

/// A position that the problem asks about, or one call in it.
struct Site<'p> {
    node: &'p Node,
    want: Want,
    /// Whether the laws of its games settle it, as they do not a sum under misère play.
    is_by_games: bool,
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

/// The positions that the problem plays or asks about, and all that it asks.
fn positions_and_questions(problem: &Problem) -> (Vec<&Node>, Vec<Question>) {
    let mut positions = Vec::new();
    let mut questions = Vec::new();
    for statement in &problem.statements {
        if let Statement::Play(_, position) | Statement::Let(_, position) = statement {
            positions.push(position);
        }
        for root in statement.nodes() {
            root.walk(&mut |node| {
                if let Op::Ask(question) = node.op {
                    questions.push(question);
                    positions.push(&node.args[0]);
                }
            });
        }
    }
    positions
        .retain(|position| position.ty == Type::Position && !matches!(position.op, Op::Slot(_)));
    // Each branch of a choice is a position of its own, with its own convention.
    while let Some(place) = positions.iter().position(|position| position.op == Op::If) {
        let branches = &positions[place].args[1..];
        positions.splice(place..=place, branches);
    }
    (positions, questions)
}

impl<'a> Laws<'a> {
    pub(super) fn new(
        session: &'a Session,
        problem: &Problem,
        plan: &Plan,
        may_conjecture: bool,
    ) -> Result<Self> {
        let program = &session.program;
        let (positions, questions) = positions_and_questions(problem);
        let is_misere = |games: &[GameId]| {
            plan.misere || games.iter().any(|&game| program.leads_to_misere(game))
        };
        let is_single = |position: &Node| matches!(position.op, Op::Game(_) | Op::End);
        let normal_want = if !positions.iter().all(|position| is_single(position))
            || questions.contains(&Question::Value)
        {
            Want::Value
        } else if questions.contains(&Question::WinningMoves) {
            Want::Either
        } else {
            Want::Winner
        };
        let want = |games: &[GameId]| {
            if is_misere(games) {
                Want::Winner
            } else {
                normal_want
            }
        };
        let mut sites = Vec::new();
        for position in positions {
            let games = program.games_in(position);
            if is_misere(&games) && !is_single(position) {
                sites.push(Site {
                    node: position,
                    want: Want::Winner,
                    is_by_games: false,
                });
            } else {
                position.walk(&mut |node| {
                    if node.called_game().is_some() {
                        sites.push(Site {
                            node,
                            want: want(&games),
                            is_by_games: true,
                        });
                    }
                });
            }
        }
        let mut laws = Self {
            session,
            targets: Vec::new(),
            nims: plan.nims.clone(),
            may_conjecture,
            effort: effort::PROBLEM,
        };
        let games = problem.games(program);
        for &game in &games {
            let is_alone = |site: &Site| site.is_by_games && site.node.called_game() == Some(game);
            if !laws.is_nim(game) && (!is_misere(&[game]) || sites.iter().any(is_alone)) {
                let constants = laws.common_constants(game, &games, problem);
                laws.targets
                    .extend(laws.of_calls(game, &constants, Vec::new(), want(&[game]))?);
            }
        }
        for site in &sites {
            let target = match laws.of_site(site, problem)? {
                Some(target) => Some(target),
                None => laws.of_opening(site)?,
            };
            laws.targets.extend(target);
        }
        Ok(laws)
    }

    fn is_nim(&self, game: GameId) -> bool {
        self.nims.contains(&game)
            || self
                .session
                .program
                .run_form
                .is_some_and(|form| form.whole == game)
    }

    /// Each argument that is the same constant in every call of the game, by its place.
    fn common_constants(
        &self,
        game: GameId,
        games: &[GameId],
        problem: &Problem,
    ) -> Vec<(usize, Value)> {
        let Session {
            program, budget, ..
        } = self.session;
        let mut calls: Vec<(&Node, bool)> = Vec::new();
        let mut note = |node, is_own_move: bool| {
            if Node::called_game(node) == Some(game) {
                calls.push((node, is_own_move));
            }
        };
        let definitions = (0..program.def_count() as u32).map(|def| &program.def(DefId(def)).body);
        for root in problem
            .statements
            .iter()
            .flat_map(Statement::nodes)
            .chain(definitions)
        {
            root.walk(&mut |node| note(node, false));
        }
        for caller in games
            .iter()
            .flat_map(|&root| program.reachable(root).into_iter().chain([root]))
        {
            program.walk_rules(caller, &mut |node, is_own_frame| {
                note(node, is_own_frame && caller == game)
            });
        }
        let constant = |place: usize| {
            let given = calls
                .iter()
                .filter(|(call, is_own_move)| !(*is_own_move && call.args[place].is_slot(place)));
            let mut values =
                given.map(|(call, _)| Machine::closed(program, call.args.get(place)?, budget));
            let first = values.next()??;
            values
                .all(|value| value.as_ref() == Some(&first))
                .then_some((place, first))
        };
        (0..calls.first().map_or(0, |(call, _)| call.args.len()))
            .filter_map(constant)
            .collect()
    }

    /// The calls of a game that have these constants. Those in `fixed` are the ones that other calls may lack.
    fn of_calls(
        &self,
        game: GameId,
        constants: &[(usize, Value)],
        fixed: Vec<(usize, Value)>,
        want: Want,
    ) -> Result<Option<Target>> {
        let Session {
            program, budget, ..
        } = self.session;
        let rules = program.game(game);
        let mut args = Vec::new();
        let mut variables = Vec::new();
        for place in 0..rules.params.len() {
            if let Some((_, value)) = constants.iter().find(|(fixed, _)| *fixed == place) {
                args.push(program.show_value(value, budget)?);
            } else {
                args.push(program.variable_name(&rules.params, place));
                variables.push(place);
            }
        }
        if variables.is_empty() || !program.is_visible(game) {
            return Ok(None);
        }
        let family = self
            .session
            .family(&format!("{}({})", rules.name, text::joined(args, ", ")))
            .or_fault()?;
        Ok(family.map(|family| self.target(Covered::Game(game), family, variables, fixed, want)))
    }

    fn target(
        &self,
        covered: Covered,
        family: Family,
        variables: Vec<usize>,
        fixed: Vec<(usize, Value)>,
        want: Want,
    ) -> Target {
        let games = family.games(&self.session.program);
        Target {
            covered,
            family,
            variables,
            fixed,
            positive: Vec::new(),
            games,
            want,
            found: None,
            is_stated: false,
            has_unproved_law: false,
        }
    }

    /// The calls with the constants that this one has, if play changes some of those.
    fn of_opening(&self, site: &Site) -> Result<Option<Target>> {
        let Session {
            program, budget, ..
        } = self.session;
        let Some(game) = site.node.called_game().filter(|&game| !self.is_nim(game)) else {
            return Ok(None);
        };
        let constant = |(place, arg)| Some((place, Machine::closed(program, arg, budget)?));
        let constants: Vec<(usize, Value)> = site
            .node
            .args
            .iter()
            .enumerate()
            .filter_map(constant)
            .collect();
        let is_known = |target: &Target| {
            target.covered == Covered::Game(game)
                && (target.fixed == constants
                    || target.is_whole_game()
                        && target.variables.len() + constants.len() == site.node.args.len())
        };
        if constants.is_empty() || self.targets.iter().any(is_known) {
            return Ok(None);
        }
        self.of_calls(game, &constants, constants.clone(), site.want)
    }

    /// The position as it is written, if its arguments are tied to each other or are more than plain variables.
    fn of_site(&self, site: &Site, problem: &Problem) -> Result<Option<Target>> {
        let Session {
            program, budget, ..
        } = self.session;
        let node = site.node;
        let is_free = |(place, arg): (usize, &Node)| {
            matches!(arg.op, Op::Slot(_)) && !node.args[..place].contains(arg)
                || Machine::closed(program, arg, budget).is_some()
        };
        let is_plain = node.called_game().is_some() && node.args.iter().enumerate().all(is_free);
        let has_entry =
            site.is_by_games && node.count(|part| part.op == Op::Binary(Binary::Index)) > 0;
        if is_plain || has_entry {
            return Ok(None);
        }
        let Some(family) = self
            .session
            .family(problem.source.at(node.span))
            .or_fault()?
        else {
            return Ok(None);
        };
        let slot_of = |name: &String| {
            let mut slot = None;
            node.walk(&mut |part| match part.op {
                Op::Slot(found) if problem.source.at(part.span) == name => {
                    slot = slot.or(Some(found))
                }
                _ => {}
            });
            slot
        };
        let variables = family
            .variables
            .iter()
            .map(slot_of)
            .collect::<Option<Vec<_>>>()
            .filter(|slots| !slots.is_empty());
        Ok(variables.map(|variables| {
            self.target(
                Covered::Site(node.span),
                family,
                variables,
                Vec::new(),
                site.want,
            )
        }))
    }

    /// Whether the game has a law of its own among these, or needs none.
    fn has_law(&self, game: GameId, laws: &[Shortcut]) -> bool {
        self.is_nim(game)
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
