//! Exact values of games written in the rule language.
//!
//! [`Exact`] starts each game in the interpreter. Once that has cost as much as compiling would, a game on a few small
//! integers moves to compiled code over grids (`jit`), and any other to the packed form (`packed`). The other modules
//! solve rules of one special form each.

#[cfg(feature = "jit")]
mod cranelift;
mod interval;
#[cfg_attr(not(feature = "jit"), path = "no_jit.rs")]
mod jit;
mod packed;
mod pieces;
mod placement;
mod quotient;
mod store;
mod subtraction;
#[cfg(test)]
pub(crate) mod testing;
mod window;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Budget, Result, Walk, Walked};
use crate::engine::{Descent, MAX_AXES, Missing, Path};
use crate::ir::{Component, GameId, Machine, Piece, Program, Term, Value};
use crate::nimber::{Mex, Nimber};
pub(crate) use interval::Interval;
use jit::Jit;
pub(crate) use packed::{Depth, Solution};
use packed::{Packed, Recall};
pub(crate) use pieces::{Components, Pieces};
pub(crate) use placement::Placement;
pub(crate) use quotient::{Multiplying, Quotients};
use store::{JitResult, Point, Store};
pub(crate) use subtraction::Subtraction;
pub(crate) use window::Window;

/// A game is compiled once the interpreter has spent this effort on it, which takes as long as compiling.
const STEPS_BEFORE_COMPILING: u64 = 50_000;
/// Compiled rules report one missing position at a time. After this many, the interpreter lists them in bulk.
const COMPILED_RETRIES: u32 = 32;

/// An argument with more items or letters than this costs more to store than to visit.
const LONG_ARGUMENT: u64 = 128;
/// Storing this many bytes of such an argument is charged as a step, so that an allowance of steps bounds the memory.
const BYTES_STORED_PER_STEP: usize = 4;

/// A sweep gives up once it has skipped this many more positions than it has solved.
const SWEEP_CREDIT: i64 = 1000;

/// Gives the value of a piece of a catalogue game, where a theorem does.
pub(crate) type Theorems<'a> = dyn FnMut(&Piece, &Budget) -> Result<Option<Nimber>> + 'a;

/// Computes values from the top down, so only positions that can be reached are looked at. It keeps all that it learns.
#[derive(Default)]
pub(crate) struct Exact {
    descent: Descent<Component>,
    known: Known,
    packed: Packed,
    /// The games from which play leads to positions that no grid holds.
    gridless: FxHashSet<GameId>,
    /// Whether the store has values from an earlier run.
    has_remembered: bool,
}

/// The values so far, and the compiled rules that read them.
#[derive(Default)]
struct Known {
    store: Store,
    jit: Jit,
    /// The effort that the interpreter has spent on each game.
    interpreted: FxHashMap<GameId, u64>,
    /// Set in tests that compare compiled rules with the interpreter.
    interprets_only: bool,
}

impl Exact {
    pub(crate) fn get(&self, component: &Component) -> Option<Nimber> {
        self.known.store.get(component)
    }

    /// The value of a component. Every line of play is followed, so every fault in the rules is met.
    pub(crate) fn value(
        &mut self,
        program: &Program,
        component: &Component,
        theorems: &mut Theorems,
        budget: &Budget,
    ) -> Result<Nimber> {
        loop {
            if let Some(value) = self.get(component) {
                return Ok(value);
            }
            if self
                .search(program, component, Depth::Whole, budget)?
                .is_none()
            {
                self.descend(program, component, theorems, budget)?;
            }
        }
    }

    /// Whether the component is solved in its packed form.
    pub(crate) fn is_packed(&self, component: &Component) -> bool {
        self.gridless.contains(&component.game) && self.packed.may_take(component)
    }

    /// Solves a component in its packed form, if it has one.
    pub(crate) fn search(
        &mut self,
        program: &Program,
        component: &Component,
        depth: Depth,
        budget: &Budget,
    ) -> Result<Option<Solution>> {
        if !self.is_packed(component) {
            return Ok(None);
        }
        let store = &mut self.known.store;
        let recall: &Recall = &|component| store.get(component)?.to_u64();
        let solution = self.packed.solve(
            program,
            component,
            depth,
            self.has_remembered.then_some(recall),
            budget,
        )?;
        if let Some(Solution {
            value,
            is_whole: true,
        }) = solution
        {
            store.set(component, value.into(), budget)?;
        }
        Ok(solution)
    }

    /// The value, if it has been computed or a pruned search has found it.
    pub(crate) fn searched(&mut self, component: &Component) -> Option<Nimber> {
        self.get(component).or_else(|| {
            self.packed
                .peek(component)
                .map(|solution| solution.value.into())
        })
    }

    /// Solves `root` with the grids and the interpreter, or stops once its packed form is the better way.
    fn descend(
        &mut self,
        program: &Program,
        root: &Component,
        theorems: &mut Theorems,
        budget: &Budget,
    ) -> Result<()> {
        let may_pack = !self.known.interprets_only && self.packed.may_take(root);
        let known = &mut self.known;
        let mut should_pack = false;
        let mut machine = Machine::new(program, budget);
        let describe = |component: &Component| program.show_component(component);
        self.descent
            .run(root, budget, describe, |component, missing| {
                if known.store.get(component).is_some() || should_pack {
                    return Ok(());
                }
                let proved = if program.is_user_game(component.game) {
                    None
                } else {
                    theorems(&Piece::One(component.clone()), budget)?
                };
                let value = match proved {
                    Some(value) => Some(value),
                    None => match known.compiled(program, component, missing, budget)? {
                        None if missing.is_empty() => {
                            let start = budget.steps();
                            let value = known.interpret(&mut machine, component, missing, theorems);
                            let is_gridless = known.outgrows_grids(
                                program,
                                component,
                                budget.steps() - start,
                                budget,
                            );
                            should_pack = is_gridless && may_pack;
                            value?
                        }
                        value => value,
                    },
                };
                Ok(value.map_or(Ok(()), |value| known.store.set(component, value, budget))?)
            })?;
        if should_pack {
            self.gridless.insert(root.game);
        }
        Ok(())
    }

    /// Visits the values of up to `most` components: `first`, and those that follow it along `slot`. All must lie in
    /// the domain. It stops at one that compiled rules cannot compute from what is known, which is rare in a table, and
    /// gives how many it visited.
    #[inline]
    pub(crate) fn values_along(
        &mut self,
        program: &Program,
        (first, slot): (&Component, usize),
        most: u64,
        budget: &Budget,
        mut visit: impl FnMut(u64) -> Result<()>,
    ) -> Result<u64> {
        let Known { store, jit, .. } = &mut self.known;
        let game = first.game;
        let Some(mut point) = Point::of(first) else {
            return Ok(0);
        };
        for done in 0..most {
            if done > 0 && !point.advance(slot) {
                return Ok(done);
            }
            let value = match store.get_dense(game, &point) {
                Some(value) => budget.spend(1).map(|()| value)?,
                None => match jit.run(program, store, game, &point, budget)? {
                    JitResult::Value(value) if store.set_dense(game, &point, value, budget) => {
                        store.count_value(budget);
                        value
                    }
                    _ => return Ok(done),
                },
            };
            visit(value)?;
        }
        Ok(most)
    }

    /// Fills the box below `corner` from the bottom up, so that a later descent finds it solved and needs no deep stack.
    /// It skips whatever compiled rules cannot do at once, so it never meets a fault.
    pub(crate) fn sweep(
        &mut self,
        program: &Program,
        corner: &Component,
        budget: &Budget,
    ) -> Result<()> {
        let Known { store, jit, .. } = &mut self.known;
        let is_ready = |_: &Point| {
            jit.compile(program, store, corner.game, budget) && store.reserve(corner, budget)
        };
        let Some(top) = Point::of(corner).filter(is_ready) else {
            return Ok(());
        };
        let top = top.args();
        let moving: Vec<usize> = (0..top.len())
            .rev()
            .filter(|&axis| !program.is_carried(corner.game, axis))
            .collect();
        let mut at = [0; MAX_AXES];
        let mut component = moving
            .iter()
            .fold(corner.clone(), |component, &axis| component.with(axis, 0));
        let mut machine = Machine::new(program, budget);
        let mut balance = SWEEP_CREDIT;
        while balance > 0 {
            budget.spend(1)?;
            if matches!(machine.admits(&component), Ok(true)) {
                balance +=
                    if self.values_along(program, (&component, 0), 1, budget, |_| Ok(()))? == 1 {
                        1
                    } else {
                        -1
                    };
            }
            let Some(carry) = moving.iter().position(|&axis| at[axis] < top[axis]) else {
                break;
            };
            for (place, &axis) in moving[..=carry].iter().enumerate() {
                at[axis] = if place == carry { at[axis] + 1 } else { 0 };
                component.args[axis] = at[axis].into();
            }
        }
        Ok(())
    }

    /// How far the unfinished work on a component has come.
    pub(crate) fn path(&mut self, root: &Component) -> Option<Path<Component>> {
        if self.is_packed(root) {
            self.packed.path()
        } else {
            self.descent.path()
        }
    }

    /// Frees the path of a descent that will not be carried on.
    pub(crate) fn abandon(&mut self) {
        self.descent = Descent::default();
        self.packed.abandon();
    }

    /// Takes a value that an earlier run computed.
    pub(crate) fn remember(
        &mut self,
        component: &Component,
        value: Nimber,
        budget: &Budget,
    ) -> Result<()> {
        self.has_remembered = true;
        self.known.store.set(component, value, budget)
    }

    /// Turns compiling off, for tests that compare compiled rules with the interpreter.
    #[cfg(test)]
    pub(crate) fn interpret_only(&mut self) {
        self.known.interprets_only = true;
    }

    #[cfg(test)]
    pub(crate) fn compile_now(&mut self, program: &Program, game: GameId, budget: &Budget) -> bool {
        self.known
            .jit
            .compile(program, &mut self.known.store, game, budget)
    }
}

/// The steps charged for storing a new component. An argument that it shares with its parent `before` is free.
fn storing_steps(component: &Component, before: &Component) -> u64 {
    let steps = |arg: &Value| match arg {
        _ if arg.weight() <= LONG_ARGUMENT || before.args.contains(arg) => 0,
        Value::List(list) => (size_of_val(&list.items[..]) / BYTES_STORED_PER_STEP) as u64,
        _ => arg.weight() / BYTES_STORED_PER_STEP as u64,
    };
    component.args.iter().map(steps).sum()
}

impl Known {
    /// Tries the compiled rules. With no value and nothing missing, the interpreter must take over.
    fn compiled(
        &mut self,
        program: &Program,
        component: &Component,
        missing: &mut Missing<Component>,
        budget: &Budget,
    ) -> Walk<Option<Nimber>> {
        let Some(point) = Point::of(component) else {
            return Ok(None);
        };
        loop {
            match self
                .jit
                .run(program, &mut self.store, component.game, &point, budget)?
            {
                JitResult::Value(value) => return Ok(Some(value.into())),
                JitResult::Missing(other) => match self.store.get(&other) {
                    Some(_) if self.store.move_to_grid(&other, budget) => continue,
                    None if missing.retries < COMPILED_RETRIES => missing.push(other)?,
                    _ => {}
                },
                JitResult::Declined => {}
            }
            return Ok(None);
        }
    }

    fn interpret(
        &mut self,
        machine: &mut Machine,
        component: &Component,
        missing: &mut Missing<Component>,
        theorems: &mut Theorems,
    ) -> Result<Option<Nimber>> {
        let budget = machine.budget;
        let store = &self.store;
        let mut mex = Mex::default();
        let walk = machine.options(component, &mut |option| {
            let mut sum = Nimber::ZERO;
            for Term { copies, piece } in option {
                let mut add = |value: Nimber| {
                    sum ^= if copies.is_odd() {
                        &value
                    } else {
                        &Nimber::ZERO
                    }
                };
                let mut look_up = |part: &Component| {
                    budget.count(2);
                    let Some(value) = store.get(part) else {
                        budget.count(storing_steps(part, component));
                        return missing.push(part.clone());
                    };
                    add(value);
                    Ok(())
                };
                if let Piece::One(part) = piece {
                    look_up(part)?;
                } else if let Some(value) = theorems(piece, budget)? {
                    add(value);
                } else {
                    for part in piece.components() {
                        budget.spend(2)?;
                        look_up(&part)?;
                    }
                }
            }
            mex.insert(&sum);
            Ok(())
        });
        walk.finished()?;
        Ok(missing.is_empty().then(|| mex.least().into()))
    }

    /// Counts the interpreter's steps on a component, and compiles its game once that is worth it. Says whether the
    /// interpreter has worked long enough and grids have turned out to be of no use.
    fn outgrows_grids(
        &mut self,
        program: &Program,
        component: &Component,
        steps: u64,
        budget: &Budget,
    ) -> bool {
        let spent = self.interpreted.entry(component.game).or_default();
        *spent += steps + 1;
        if *spent < STEPS_BEFORE_COMPILING || self.interprets_only {
            return false;
        }
        let is_compiled = Point::of(component).is_some()
            && self
                .jit
                .compile(program, &mut self.store, component.game, budget);
        !is_compiled || self.store.is_scattered()
    }
}
