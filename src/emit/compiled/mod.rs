//! Compiles a solution to closures, which run several times as fast as the interpreter and count what the emitted
//! program would cost.
//!
//! It uses the types that [`bounds`](super::bounds) found, the same stores, and the same descents as the written code.
//! So it serves both to answer large inputs and to search for the input on which a program is slowest. It is right only
//! for inputs within the problem's limits.
//!
//! | Files | Job |
//! |---|---|
//! | `meter`, `state` | The counts of time and memory; the frames and the memo tables |
//! | `code` | The types of the closures |
//! | `expressions`, `loops` | Each kind of expression |
//! | `calls`, `stores` | Functions, and memoising them |

mod calls;
mod code;
mod expressions;
mod loops;
mod meter;
mod state;
mod stores;

use super::bounds::{Bounds, Instance};
use super::cost::{Prices, Size, Usage};
use super::unit::Unit;
use crate::base::{Budget, Result};
use crate::ir::{Args, GameId, Machine, Problem, Question, Statement, Value};
use code::{Any, Env, Routine};
use loops::Binder;
pub(crate) use meter::Halt;
use meter::Step;
use state::State;

/// Answers a question about one position of a game, in place of the store that would follow the game's rules.
pub(crate) type Oracle<'a> = dyn Fn(GameId, Question, Args) -> Result<Value> + 'a;

pub(crate) struct Compiled {
    /// One for each instance. The first only gives the size of the problem's frame.
    routines: Vec<Routine>,
    statements: Vec<CompiledStatement>,
    prices: Prices,
    state: State,
}

struct CompiledStatement {
    role: Role,
    /// Its expressions, and the price of their straight-line part.
    values: Vec<Any>,
    price: u64,
    /// The variables that it sets, with whether each holds letters.
    variables: Vec<(usize, Binder, bool)>,
    /// The stores that are stale once it has run.
    cleared: Vec<usize>,
}

enum Role {
    Reads,
    Binds(Binder),
    Prints,
    Stops,
    /// A `require`, which the emitted program does not test.
    Checks,
    Other,
}

/// Turns the body of one instance into closures.
struct Compiler<'a> {
    unit: &'a Unit,
    bounds: &'a Bounds,
    prices: Prices,
    instance: &'a Instance,
    /// The size of the frame so far. Temporary variables follow the instance's own.
    frame: usize,
    /// The price of the straight-line code that has been compiled since the latest loop, branch or function began.
    price: u64,
}

impl Compiled {
    pub(super) fn new(unit: &Unit, problem: &Problem, bounds: &Bounds, prices: Prices) -> Self {
        let compiler = |index: usize| {
            let instance = &bounds.instances[index];
            Compiler {
                unit,
                bounds,
                prices,
                instance,
                frame: instance.slots.len(),
                price: 0,
            }
        };
        let mut main = compiler(0);
        let statements = problem
            .statements
            .iter()
            .enumerate()
            .map(|(place, statement)| main.statement(place, statement))
            .collect();
        let functions = (1..bounds.instances.len()).map(|index| compiler(index).routine(index));
        let routines: Vec<Routine> = [Routine::frame_only(main.frame)]
            .into_iter()
            .chain(functions)
            .collect();
        let mut compiled = Self {
            state: State::default(),
            routines,
            statements,
            prices,
        };
        compiled.restart(Usage::UNLIMITED);
        compiled
    }

    /// Resets the state for a new input, on which the program may use up to `allowed`.
    pub(crate) fn restart(&mut self, allowed: Usage) {
        self.state = State::new(self.routines.len(), self.routines[0].frame, allowed);
        (self.state.meter.operations, self.state.meter.kept_bytes) = self.prices.start();
    }

    /// What the written code would have taken since the start.
    pub(crate) fn usage(&self) -> Usage {
        self.state.meter.usage()
    }

    /// The bytes in the stores that serve more than one case, if there are any such.
    pub(crate) fn shared_bytes(&self) -> Option<u64> {
        let is_cleared = |index: &usize| {
            self.statements
                .iter()
                .any(|statement| statement.cleared.contains(index))
        };
        let shared = (0..self.routines.len())
            .filter(|index| self.routines[*index].has_store() && !is_cleared(index));
        shared
            .map(|index| self.state.memos[index].bytes)
            .reduce(u64::saturating_add)
    }

    /// Whether the statement in this place is a `let` that [`Compiled::evaluate`] runs. A `play` may have become one.
    pub(crate) fn binds(&self, place: usize) -> bool {
        matches!(self.statements[place].role, Role::Binds(_))
    }

    /// Copies in the variables that the interpreter has set in the statement in this place.
    pub(crate) fn load(&mut self, place: usize, machine: &Machine, budget: &Budget) -> Step<()> {
        let statement = &self.statements[place];
        let mut read_bytes = 0;
        for (slot, binder, holds_text) in &statement.variables {
            let value = machine.slot(*slot);
            binder.bind(value, &mut self.state)?;
            if let Role::Reads = statement.role {
                let size = Size::of_value(value);
                self.state.meter.add(Prices::reading(size, *holds_text));
                read_bytes += self.prices.growing_bytes(size);
            }
        }
        self.state.meter.note_read(place, read_bytes);
        statement
            .cleared
            .iter()
            .for_each(|&index| self.state.clear(index));
        self.state.meter.charge(Prices::PASS, budget)
    }

    /// The values of the expressions in the statement in this place. A `let` also sets its variables.
    pub(crate) fn evaluate(
        &mut self,
        place: usize,
        oracle: Option<&Oracle>,
        budget: &Budget,
    ) -> Step<Args> {
        let statement = &self.statements[place];
        let env = &Env {
            routines: &self.routines,
            prices: self.prices,
            oracle,
            budget,
        };
        let state = &mut self.state;
        let before = state.meter.snapshot();
        state.meter.charge(statement.price, budget)?;
        let values = statement
            .values
            .iter()
            .map(|value| value.get(state, env))
            .collect::<Step<Args>>()?;
        match &statement.role {
            Role::Binds(binder) => binder.bind(&values[0], state)?,
            Role::Prints => values
                .iter()
                .for_each(|value| state.meter.add(Prices::printing(Size::of_value(value)))),
            Role::Checks => state.meter.restore(before),
            Role::Reads | Role::Stops | Role::Other => {}
        }
        statement
            .cleared
            .iter()
            .for_each(|&index| state.clear(index));
        state.meter.check(budget).map(|()| values)
    }
}

impl Compiler<'_> {
    fn statement(&mut self, place: usize, statement: &Statement) -> CompiledStatement {
        let role = match statement {
            Statement::Read(_) => Role::Reads,
            Statement::Let(pattern, _) => Role::Binds(self.binder(pattern)),
            Statement::Print(_) | Statement::PrintEach(_) => Role::Prints,
            Statement::Stop(_) => Role::Stops,
            Statement::Require(_) => Role::Checks,
            Statement::Cases { .. } | Statement::Total { .. } | Statement::Play(..) => Role::Other,
        };
        let nodes = if matches!(role, Role::Reads | Role::Other) {
            Vec::new()
        } else {
            statement.nodes()
        };
        let (values, price) =
            self.priced(|compiler| nodes.into_iter().map(|node| compiler.any(node)).collect());
        let variable = |slot: usize| {
            (
                slot,
                self.variable(slot),
                self.instance.slots[slot].holds_text(),
            )
        };
        let is_cleared = |&index: &usize| {
            let store = self.unit.store(self.bounds.instances[index].def);
            store.is_some_and(|store| store.cleared_after == Some(place))
        };
        CompiledStatement {
            role,
            values,
            price,
            variables: statement.slots().into_iter().map(variable).collect(),
            cleared: (0..self.bounds.instances.len())
                .filter(is_cleared)
                .collect(),
        }
    }

    /// Compiles code that runs as a whole or not at all, and returns it with the price of its straight-line part.
    fn priced<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> (T, u64) {
        let outer = std::mem::take(&mut self.price);
        let code = compile(self);
        (code, std::mem::replace(&mut self.price, outer))
    }

    fn temporary(&mut self) -> usize {
        self.frame += 1;
        self.frame - 1
    }
}
