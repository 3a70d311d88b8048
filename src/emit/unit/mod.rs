//! Lowers games and positions to plain functions on numbers, truths, strings and lists, so that the later stages need
//! know nothing about games. The result is a [`Unit`].
//!
//! A game becomes its law, or else a recursive function whose results are memoised in a [`Store`].
//!
//! | Files | Job |
//! |---|---|
//! | `builder`, `nodes` | The state of the lowering, and constructors for the nodes that it makes |
//! | `expressions`, `positions`, `range_sums`, `games` | Lower each of those. They recur into each other, as the language does. |
//! | `ranges`, `prelude` | Closed forms for ranges, and built-in functions that are written in the rule language |
//! | `settings`, `signs` | Find the arguments that are constant, and the variables that are never negative |

mod builder;
mod expressions;
mod games;
mod nodes;
mod positions;
mod prelude;
mod range_sums;
mod ranges;
mod settings;

use std::sync::Arc;

use crate::base::{Budget, Error, Int, Result, Span};
use crate::ir::{DefId, Function, GameId, Node, Problem, Program, Question, Sort, Value};
use builder::Builder;

#[derive(Clone, Default)]
pub(crate) struct Unit {
    /// It holds only definitions. One that calls itself does so by `Op::Recur`, unless it has a store.
    pub program: Program,
    pub stores: Vec<Store>,
    /// The laws that the definitions use.
    pub laws: Vec<Formula>,
    /// The definition of each law, with its [`Formula::proved_sorts`].
    pub proved_sorts: Vec<(DefId, Vec<Sort>)>,
    /// As in [`Plan`].
    pub table_bytes: i64,
    /// Whether every game of its problem is played misère.
    pub is_misere: bool,
}

/// The memo table of a definition.
#[derive(Clone)]
pub(crate) struct Store {
    pub def: DefId,
    /// The parameters that make up the key. The others are *settings*, which change only when more input is read.
    pub keys: Vec<usize>,
    /// The statement that may change the settings, after which the store must be emptied.
    pub cleared_after: Option<usize>,
    /// Whether it may be filled bottom-up, including arguments that no call needs.
    pub may_be_table: bool,
    /// The condition that the arguments of every call satisfy.
    pub domain: Option<Node>,
    /// The game whose rules it follows.
    pub game: GameId,
    /// The question that its results answer, if the solver would give the same answers for the game alone.
    pub question: Option<Question>,
}

/// A law, with the program whose definitions it may call.
#[derive(Clone)]
pub(crate) struct Formula {
    pub law: Arc<Function>,
    pub program: Arc<Program>,
    pub is_for_winner: bool,
    /// The period, the preperiod and the saltus.
    pub period: Option<(Int, Int, Int)>,
    pub is_proved: bool,
    /// If it is proved: the sort of each variable, outside which the proof says nothing.
    pub proved_sorts: Vec<Sort>,
    /// The family that the law covers, and the theorem or the tests that it rests on.
    pub family: String,
    pub evidence: String,
}

/// What a law stands in for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Covered {
    /// Every call of a game. The law's variables are some of the call's arguments.
    Game(GameId),
    /// The position at one place in the problem. The law's variables are slots of the problem.
    Site(Span),
    /// The same, for any input. The law's variables are [`Shortcut::arguments`].
    Input(Span),
}

/// A law that is used in place of the rules.
#[derive(Clone)]
pub(crate) struct Shortcut {
    pub covered: Covered,
    pub variables: Vec<usize>,
    pub arguments: Vec<Node>,
    /// The constants that a call of the game must have, each with its place, for the law to cover it.
    pub fixed: Vec<(usize, Value)>,
    /// The places of the arguments that must not be 0. A call that may have a 0 there also gets the game's rules.
    pub positive: Vec<usize>,
    pub formula: Formula,
}

/// How a problem's positions are valued. Any game that is not named here is searched by its rules.
#[derive(Clone, Default)]
pub(crate) struct Plan {
    /// Whether every position is misère. If not, those are that can lead to a `misere game`.
    pub misere: bool,
    /// The size of the largest table or array.
    pub table_bytes: i64,
    /// The games that are Nim.
    pub nims: Vec<GameId>,
    pub shortcuts: Vec<Shortcut>,
    /// Whether values that are read inside a case stay in the key of a store, so that one store serves all cases.
    pub shares_stores: bool,
    /// Whether a sum over a range comes from a table of running xors, where no formula gives it.
    pub runs_by_table: bool,
    /// Whether to memoise top-down, even where a table could be filled bottom-up.
    pub avoids_tables: bool,
}

/// The error for a construct that no code can be written for.
pub(super) fn unsupported(what: &str, node: &Node) -> Error {
    Error::limit(format!("code cannot be written for {what}")).at(node.span)
}

impl Unit {
    /// The unit of one law, and the law's definition in it.
    pub(super) fn of_law(
        law: &Arc<Function>,
        program: &Program,
        budget: &Budget,
    ) -> Result<(Self, DefId)> {
        let plan = Plan::default();
        let mut builder = Builder::new(program, &plan, budget)?;
        let def = builder.function(law, program, "law")?;
        Ok((builder.unit, def))
    }

    /// The unit of a problem, and the problem as it runs in it. Each statement keeps its place.
    pub(super) fn of_problem(
        problem: &Problem,
        program: &Program,
        plan: &Plan,
        budget: &Budget,
    ) -> Result<(Self, Problem)> {
        let mut builder = Builder::new(program, plan, budget)?;
        let games = problem.games(program);
        let is_misere = |&game: &GameId| plan.misere || program.leads_to_misere(game);
        builder.unit.is_misere = !games.is_empty() && games.iter().all(is_misere);
        let problem = builder
            .problem(problem)
            .map_err(|error| error.within(&problem.source))?;
        let mut unit = builder.unit;
        settings::find(&mut unit, &problem, plan.shares_stores);
        Ok((unit, problem))
    }

    /// The store of a definition, if it has one. The problem itself has no definition, and so no store.
    pub(crate) fn store(&self, def: impl Into<Option<DefId>>) -> Option<&Store> {
        let def = def.into()?;
        self.stores.iter().find(|store| store.def == def)
    }
}
