//! Lists the methods that could solve a problem, in order of preference, each with a bound on its time and memory.
//!
//! A proved law comes first, then a table or a search by the rules, then a conjectured law of a game or of the input.

use std::sync::Arc;

use super::input_law;
use super::laws::{Laws, Round};
use super::referee::Referee;
use crate::base::{Error, Result, effort};
use crate::emit::{Bound, Covered, Formula, Language, Plan, Shortcut, Solution, Storage};
use crate::ir::{GameId, Problem};
use crate::query::Session;
use crate::rewrite::placement_law;

/// A periodic law with more values than this is harder to read than the code that would fill its table.
const MOST_PLAIN_VALUES: i64 = 200;
/// One table may take so many sixteenths of the memory. While it grows it briefly needs three times as much.
const TABLE_SIXTEENTHS: u64 = 5;
/// Python's list takes a pointer for a cell that needs one byte elsewhere.
const PYTHON_CELL_BYTES: u64 = 8;

/// Where methods come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Laws(Round),
    Placement,
    /// A law of the input.
    Input,
}

pub(super) struct Method {
    pub plan: Plan,
    pub solution: Solution,
    pub bound: Bound,
}

impl Method {
    /// Whether its bound lies within the problem's limits.
    pub(super) fn is_bounded(&self) -> bool {
        self.bound.usage.excess(self.solution.allowed()).is_none()
    }

    /// Whether it values some game by its rules.
    pub(super) fn has_stores(&self) -> bool {
        self.solution.stores().next().is_some()
    }
}

pub(super) struct Planner<'a> {
    session: &'a Session<'a>,
    problem: &'a Problem,
    language: Language,
    /// The plan with no law.
    bare: Plan,
    pub laws: Laws<'a>,
    /// The sets of laws that have been planned with.
    tried: Vec<Vec<Shortcut>>,
    /// Why the latest plan gave no method.
    pub obstacle: Option<Error>,
}

/// Whether the law is proved, and is not a long table of values.
fn is_plain(law: &Shortcut) -> bool {
    let values = law
        .formula
        .period
        .as_ref()
        .map(|(period, preperiod, _)| period + preperiod);
    law.formula.is_proved && values.is_none_or(|values| values <= MOST_PLAIN_VALUES)
}

fn are_same(left: &[Shortcut], right: &[Shortcut]) -> bool {
    left.len() == right.len()
        && left
            .iter()
            .zip(right)
            .all(|(a, b)| Arc::ptr_eq(&a.formula.law, &b.formula.law))
}

impl<'a> Planner<'a> {
    /// Laws are conjectured only if the solver's answers may be.
    pub(super) fn new(referee: &Referee<'a>, language: Language) -> Result<Self> {
        let Referee {
            session, problem, ..
        } = *referee;
        let solver = referee.solver();
        let cell_bytes = if language == Language::Python {
            PYTHON_CELL_BYTES
        } else {
            1
        };
        let table_bytes = (problem.limits.bytes / 16 * TABLE_SIXTEENTHS / cell_bytes) as i64;
        let bare = Plan {
            misere: session.is_misere(),
            nims: solver.nims.clone(),
            table_bytes,
            ..Plan::default()
        };
        let mut laws = Laws::new(session, problem, &bare, solver.conjectures)?;
        if input_law::is_only_hope(referee) {
            laws.effort = effort::PART;
        }
        Ok(Self {
            session,
            problem,
            language,
            bare,
            laws,
            tried: Vec::new(),
            obstacle: None,
        })
    }

    /// Searches for the laws of a round, and passes each new method to `take` until it returns `Some`.
    pub(super) fn round<T>(
        &mut self,
        round: Round,
        take: &mut dyn FnMut(Method) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        // The laws that the rules state come first, and then those that a search finds.
        for is_stated in [true, false] {
            if is_stated {
                self.laws.check_stated(round)
            } else {
                self.laws.search(round)
            }?;
            let found = self.laws.found();
            let laws_where = |is_used: fn(&Shortcut) -> bool| {
                found.iter().filter(|law| is_used(law)).cloned().collect()
            };
            let selections: [Vec<Shortcut>; 4] = [
                laws_where(is_plain),
                laws_where(|law| law.formula.is_proved),
                Vec::new(),
                laws_where(|_| true),
            ];
            for shortcuts in selections {
                // With no law yet, a table must wait for the quick search that might make it needless.
                let is_early =
                    is_stated && round == Round::Quick && !self.laws.are_covered_by(&shortcuts);
                if is_early || self.tried.iter().any(|tried| are_same(tried, &shortcuts)) {
                    continue;
                }
                self.tried.push(shortcuts.clone());
                for method in self.methods(
                    self.problem,
                    Plan {
                        shortcuts,
                        ..self.bare.clone()
                    },
                )? {
                    if let Some(taken) = take(method)? {
                        return Ok(Some(taken));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The rounds of the search for a method. A problem on a grid or a graph has more hope of a law of its input than of one
    /// of its game.
    pub(super) fn stages(&self, referee: &Referee) -> [Stage; 4] {
        let [quick, long] = [Round::Quick, Round::Long].map(Stage::Laws);
        if referee.problem.law.is_some() {
            [Stage::Input, quick, Stage::Placement, long]
        } else if input_law::is_only_hope(referee) {
            [quick, Stage::Input, Stage::Placement, long]
        } else {
            [quick, Stage::Placement, long, Stage::Input]
        }
    }

    /// Passes each method of a stage to `take` until it returns `Some`.
    pub(super) fn stage<T>(
        &mut self,
        stage: Stage,
        referee: &Referee,
        take: &mut dyn FnMut(Method) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut shortcuts = match stage {
            Stage::Laws(round) => return self.round(round, take),
            Stage::Placement => self.placements(),
            Stage::Input if referee.solver().conjectures => input_law::laws(referee)?,
            Stage::Input => Vec::new(),
        };
        if shortcuts.is_empty() {
            return Ok(None);
        }
        shortcuts.extend(self.laws.found());
        for method in self.methods(
            self.problem,
            Plan {
                shortcuts,
                ..self.bare.clone()
            },
        )? {
            if let Some(taken) = take(method)? {
                return Ok(Some(taken));
            }
        }
        Ok(None)
    }

    /// The search of independent parts, for each game whose moves only rule each other out.
    fn placements(&self) -> Vec<Shortcut> {
        let program = &self.session.program;
        let mut games = self.problem.games(program);
        games.retain(|&game| !self.bare.misere && !program.leads_to_misere(game));
        let shortcut = |game: GameId| {
            let law = placement_law(program, game)?;
            Some(Shortcut {
                covered: Covered::Game(game),
                variables: (0..law.params.len()).collect(),
                arguments: Vec::new(),
                fixed: Vec::new(),
                positive: Vec::new(),
                formula: Formula {
                    family: format!("`{}({})`", program.game(game).name, law.params.join(", ")),
                    law: Arc::new(law),
                    program: Arc::new(program.clone()),
                    is_for_winner: false,
                    period: None,
                    is_proved: true,
proved_sorts: Vec::new(),
                    evidence: "its moves only rule each other out, so each group of linked moves is searched as a game of its own".into(),
                },
            })
        };
        games.into_iter().filter_map(shortcut).collect()
    }

    /// The methods for each way of memoising what the laws of the plan do not cover. Those with the lowest bound come
    /// first.
    pub(super) fn methods(&mut self, problem: &Problem, plan: Plan) -> Result<Vec<Method>> {
        let mut methods = Vec::new();
        let mut plans = vec![plan.clone()];
        if problem.has_range_sum(&self.session.program) {
            plans.push(Plan {
                runs_by_table: true,
                ..plan
            });
        }
        while let Some(plan) = plans.pop() {
            let method = match self.method(problem, plan) {
                Ok(method) => method,
                Err(error) if error.ends_request() => return Err(error),
                Err(error) => {
                    self.obstacle = Some(error);
                    continue;
                }
            };
            let Method { plan, solution, .. } = &method;
            if !plan.shares_stores && !plan.avoids_tables && solution.empties_stores() {
                plans.push(Plan {
                    shares_stores: true,
                    ..plan.clone()
                });
            }
            if !plan.avoids_tables
                && !method.is_bounded()
                && solution
                    .stores()
                    .any(|(.., storage)| storage == Storage::Table)
            {
                plans.push(Plan {
                    avoids_tables: true,
                    ..plan.clone()
                });
            }
            methods.push(method);
        }
        methods.sort_by_key(|method| {
            (
                !method.is_bounded(),
                method.bound.usage.operations,
                method.plan.runs_by_table,
            )
        });
        Ok(methods)
    }

    fn method(&self, problem: &Problem, plan: Plan) -> Result<Method> {
        let analysed = self.session.budget.attempt(effort::PART, |budget| {
            let solution =
                Solution::new(problem, &self.session.program, &plan, self.language, budget)?;
            Ok((solution.bound(budget)?, solution))
        })?;
        let (bound, solution) = analysed
            .ok_or_else(|| Error::limit("the sizes of its numbers could not be bounded"))?;
        Ok(Method {
            plan,
            solution,
            bound,
        })
    }
}
