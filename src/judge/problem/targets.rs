//! Chooses the families for which the laws of a problem are sought.
//!
//! A law may be sought for a whole game, for its calls with some arguments fixed as the problem fixes them, or for one
//! position as it is written. The narrower ones often have a law where the whole game has none.

use crate::base::{OrLimit, Result, text};
use crate::emit::{Covered, Plan, Shortcut};
use crate::ir::{
    Binary, DefId, Family, GameId, Machine, Node, Op, Problem, Program, Question, Statement, Type,
    Value,
};
use crate::law::Want;
use crate::query::Session;

/// Some positions of the problem, as a family.
pub(super) struct Target {
    pub covered: Covered,
    pub family: Family,
    /// What the fields of its [`Shortcut`] will be.
    pub variables: Vec<usize>,
    pub fixed: Vec<(usize, Value)>,
    pub positive: Vec<usize>,
    /// The games in it. A law of each makes one of the target needless.
    pub games: Vec<GameId>,
    pub want: Want,
    pub found: Option<Shortcut>,
    /// Whether that is the game's own `law`, which may be slower than one that a search finds.
    pub is_stated: bool,
    /// Whether a law was found that may not be used, since it is not proved.
    pub has_unproved_law: bool,
}

impl Target {
    /// The targets of a problem: whole games first, and then the narrower ones.
    pub(super) fn all(session: &Session, problem: &Problem, plan: &Plan) -> Result<Vec<Self>> {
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
        let mut chooser = Chooser {
            session,
            nims: &plan.nims,
            targets: Vec::new(),
        };
        let games = problem.games(program);
        for &game in &games {
            let is_alone = |site: &Site| site.is_by_games && site.node.called_game() == Some(game);
            if !is_nim(program, &plan.nims, game)
                && (!is_misere(&[game]) || sites.iter().any(is_alone))
            {
                let constants = chooser.common_constants(game, &games, problem);
                chooser.targets.extend(chooser.of_calls(
                    game,
                    &constants,
                    Vec::new(),
                    want(&[game]),
                )?);
            }
        }
        for site in &sites {
            let target = match chooser.of_site(site, problem)? {
                Some(target) => Some(target),
                None => chooser.of_opening(site)?,
            };
            chooser.targets.extend(target);
        }
        Ok(chooser.targets)
    }

    pub(super) fn is_whole_game(&self) -> bool {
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

struct Chooser<'a> {
    session: &'a Session<'a>,
    nims: &'a [GameId],
    targets: Vec<Target>,
}

/// Whether the game needs no law: it is one of `nims`, or another way to write a run of heaps.
pub(super) fn is_nim(program: &Program, nims: &[GameId], game: GameId) -> bool {
    nims.contains(&game) || program.run_form.is_some_and(|form| form.whole == game)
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

impl Chooser<'_> {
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
        let Some(game) = site
            .node
            .called_game()
            .filter(|&game| !is_nim(program, self.nims, game))
        else {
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
}
