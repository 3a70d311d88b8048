//! One way to solve a problem: its statements, with a plan for valuing its positions. A solution can be written out as
//! a program, bounded in cost, or run as closures.

use std::collections::BTreeSet;

use super::bounds::{Bounds, Layout, Shape};
use super::compiled::Compiled;
use super::cost::{self, Bound, Prices, Usage};
use super::mutants::mutants;
use super::unit::{Formula, Plan, Unit};
use super::{Language, certainty, under_header, write};
use crate::analysis::Interval;
use crate::base::{Budget, Error, Result};
use crate::ir::{
    DefId, Function, GameId, Item, Node, Op, Problem, Program, Sort, Statement, collect_letters,
};

pub(crate) struct Solution {
    unit: Unit,
    /// The problem with each position replaced by calls into `unit`.
    problem: Problem,
    /// The bounds refer to the nodes of `unit` and `problem` by address.
    bounds: Bounds,
    language: Language,
    prices: Prices,
}

/// How a solution values a game that it has no law for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    Table,
    Search,
}

/// The letters that a problem reads, and those that its positions and its games state.
fn letters_in_play(problem: &Problem, program: &Program) -> BTreeSet<char> {
    let mut letters: BTreeSet<char> = problem
        .games(program)
        .into_iter()
        .flat_map(|game| program.letters(game))
        .collect();
    for statement in &problem.statements {
        for item in statement.items() {
            if let Item::Word { symbols, .. } = item {
                letters.extend(symbols.chars());
            }
        }
        // The words of a `print` reach no game, unless it asks about a position that is not the one played.
        let may_reach_game =
            |root: &&Node| !statement.is_print() || !program.games_in(root).is_empty();
        for root in statement.nodes().into_iter().filter(may_reach_game) {
            program.walk_through_defs(root, &mut |node| {
                if let Op::Const(value) = &node.op {
                    collect_letters(value, &mut letters);
                }
            });
        }
    }
    letters
}

impl Solution {
    pub(crate) fn new(
        problem: &Problem,
        program: &Program,
        plan: &Plan,
        language: Language,
        budget: &Budget,
    ) -> Result<Self> {
        let (unit, lowered) = Unit::of_problem(problem, program, plan, budget)?;
        let solution = Self::of_unit(unit, lowered, language, budget)?;
        if !solution.keeps_to_sorts(&letters_in_play(problem, program)) {
            return Err(Error::limit(
                "its law is proved only for lists of natural numbers, or for words of the rules' letters",
            ));
        }
        Ok(solution)
    }

    /// Whether each proved law is given only what its proof is about. Words hold only some of these letters.
    fn keeps_to_sorts(&self, letters: &BTreeSet<char>) -> bool {
        let holds = |(sort, shape): (&Sort, &Shape)| match (sort, shape.item()) {
            (Sort::Integer, _) | (_, Shape::Never) => true,
            (Sort::List, item) => item.integer().is_some_and(Interval::is_natural),
            (Sort::Word(allowed), _) => {
                matches!(shape, Shape::Text { .. })
                    && letters.iter().all(|&letter| allowed.contains(letter))
            }
        };
        self.unit.proved_sorts.iter().all(|(def, sorts)| {
            let mut calls = self
                .bounds
                .instances
                .iter()
                .filter(|instance| instance.def == Some(*def));
            calls.all(|call| sorts.iter().zip(&call.slots).all(holds))
        })
    }

    fn of_unit(unit: Unit, problem: Problem, language: Language, budget: &Budget) -> Result<Self> {
        let bounds = Bounds::of_problem(&unit, &problem, budget)?;
        let statements: Vec<&Node> = problem
            .statements
            .iter()
            .flat_map(Statement::nodes)
            .collect();
        let prices = Prices::new(&unit, &statements, &bounds, language);
        Ok(Self {
            unit,
            problem,
            bounds,
            language,
            prices,
        })
    }

    /// Each solution that differs from this one by a slip in a function or a statement. Some cannot be built.
    pub(crate) fn mutants<'a>(
        &'a self,
        budget: &'a Budget,
    ) -> impl Iterator<Item = Result<Self>> + 'a {
        let program = &self.unit.program;
        let in_functions = (0..program.def_count() as u32)
            .map(DefId)
            .flat_map(move |id| {
                mutants(&program.def(id).body).into_iter().map(move |body| {
                    let mut unit = self.unit.clone();
                    unit.program.replace_def(
                        id,
                        Function {
                            body,
                            ..program.def(id).clone()
                        },
                    );
                    (unit, self.problem.clone())
                })
            });
        let in_statements =
            self.problem
                .statements
                .iter()
                .enumerate()
                .flat_map(move |(place, statement)| {
                    let changed: Vec<Statement> = match statement {
                        Statement::Let(pattern, value) => mutants(value)
                            .into_iter()
                            .map(|value| Statement::Let(pattern.clone(), value))
                            .collect(),
                        Statement::PrintEach(lines) => mutants(lines)
                            .into_iter()
                            .map(Statement::PrintEach)
                            .collect(),
                        Statement::Print(parts) => mutants(&Node::built(Op::List, parts.clone()))
                            .into_iter()
                            .map(|line| Statement::Print(line.args))
                            .collect(),
                        _ => Vec::new(),
                    };
                    changed.into_iter().map(move |statement| {
                        let mut problem = self.problem.clone();
                        problem.statements[place] = statement;
                        (self.unit.clone(), problem)
                    })
                });
        in_functions
            .chain(in_statements)
            .map(|(unit, problem)| Self::of_unit(unit, problem, self.language, budget))
    }

    /// The laws that the solution rests on.
    pub(crate) fn laws(&self) -> &[Formula] {
        &self.unit.laws
    }

    pub(crate) fn is_proved(&self) -> bool {
        self.laws().iter().all(|law| law.is_proved)
    }

    /// The name, the game and the kind of storage of each memoised function that can be called.
    pub(crate) fn stores(&self) -> impl Iterator<Item = (&str, GameId, Storage)> {
        self.bounds.instances.iter().filter_map(|instance| {
            let store = self.unit.store(instance.def)?;
            let storage = if let Layout::Table(_) = instance.layout.as_ref()? {
                Storage::Table
            } else {
                Storage::Search
            };
            Some((
                &self.unit.program.def(store.def).name[..],
                store.game,
                storage,
            ))
        })
    }

    /// Whether it empties a store between cases.
    pub(crate) fn empties_stores(&self) -> bool {
        self.unit
            .stores
            .iter()
            .any(|store| store.cleared_after.is_some())
    }

    /// What the problem's limits allow it.
    pub(crate) fn allowed(&self) -> Usage {
        Usage::allowed(self.problem.limits, self.language)
    }

    /// An upper bound on its time and memory, for any input within the limits.
    pub(crate) fn bound(&self, budget: &Budget) -> Result<Bound> {
        cost::bound(
            &self.unit,
            &self.problem,
            &self.bounds,
            self.prices,
            self.allowed(),
            budget,
        )
    }

    /// The greatest number of outermost cases.
    pub(crate) fn most_cases(&self) -> u64 {
        cost::cases_bound(&self.problem, &self.bounds)
    }

    pub(crate) fn compiled(&self) -> Compiled {
        Compiled::new(&self.unit, &self.problem, &self.bounds, self.prices)
    }

    /// The program without its header, in paragraphs.
    pub(crate) fn text(&self, budget: &Budget) -> Result<Vec<String>> {
        Ok(write::program(
            &self.unit,
            &self.problem,
            &self.bounds,
            self.language,
            budget,
        )?
        .parts)
    }

    /// The whole program. The header says why its answers are right, and ends with `checks`.
    pub(crate) fn code(&self, text: Vec<String>, checks: &[String]) -> String {
        let claim = if self.is_proved() {
            "its answers are right for every input within the stated limits"
        } else {
            "its answers rest on a law that was tested, but not proved"
        };
        let mut sentences = vec![certainty(self.is_proved(), claim)];
        if self.unit.is_misere {
            sentences.push("Play is misère: the player who cannot move wins.".into());
        }
        for Formula {
            family,
            is_proved,
            evidence,
            ..
        } in self.laws()
        {
            sentences.push(format!(
                "It uses a law for {family}. {}",
                certainty(*is_proved, evidence)
            ));
        }
        for (name, _, storage) in self.stores() {
            sentences.push(match storage {
                Storage::Table => {
                    format!("It fills a table of `{name}`, as far as the input needs.")
                }
                Storage::Search => {
                    format!("It searches for `{name}` by the rules, and keeps what it finds.")
                }
            });
        }
        sentences.extend_from_slice(checks);
        under_header(&sentences, text, self.language)
    }
}
