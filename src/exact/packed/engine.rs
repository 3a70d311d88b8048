//! One set of lowered games, with all that is known of their positions. It starts their code in the virtual machine,
//! and compiles it once that pays.

use rustc_hash::FxHashMap;

use super::key::{Form, Key};
use super::listing::Heights;
use super::lower::lower;
use super::native::Native;
use super::runtime::{HaltReason, Runtime};
use super::sort::Sort;
use super::table::{Fact, Table};
use super::variant::{Param, Variant};
use super::vm::Vm;
use super::walk::{Listed, Stop, Traversal};
use super::{Depth, Recall, Solution};
use crate::base::{Budget, Result, Walked};
use crate::engine::{Path, cycle_error};
use crate::ir::{Args, Component, Machine, Program};

/// Code is compiled once it has run for this many steps for each instruction, which takes as long as compiling.
const STEPS_PER_COMPILED: u64 = 200;
/// The stack that the deepest calls of routines may need.
const STACK_NEEDED: usize = 1 << 20;
/// How much stack is added if less than that is left.
const STACK_ADDED: usize = 1 << 23;

pub(super) struct Engine {
    runtime: Box<Runtime>,
    rules: Rules,
    walk: Traversal,
    /// The position that the walk started from, and what was asked.
    root: Option<(Component, Depth)>,
    /// The fixed arguments that the runtime's table is for.
    context: Option<Args>,
    /// The tables for other fixed arguments.
    tables: FxHashMap<Args, Table>,
    /// The top of the arena above the code's constants.
    constants_top: usize,
}

/// What it takes to list a position's options.
struct Rules {
    variants: Vec<Variant>,
    entries: Vec<usize>,
    vm: Vm,
    native: Option<Native>,
    /// The steps until the code is compiled.
    countdown: Option<u64>,
    /// The words of the fixed arguments, and the arena's top above them.
    fixed: Vec<i64>,
    top: usize,
}

impl Engine {
    /// `None` if the rules that `root` leads to have no lowered form.
    pub(super) fn new(program: &Program, root: &Component, budget: &Budget) -> Option<Self> {
        let param = |(place, arg)| {
            Some(Param {
                sort: Sort::of(arg)?,
                fixed: program.is_carried(root.game, place).then_some(place),
            })
        };
        let mut params: Vec<Param> = root
            .args
            .iter()
            .enumerate()
            .map(param)
            .collect::<Option<_>>()?;
        // An argument stays fixed only if every game keeps it, so that all positions in a table share it.
        let (code, arena) = loop {
            let (code, arena) = lower(
                program,
                Variant {
                    game: root.game,
                    params: params.clone(),
                },
                budget,
            )?;
            let is_kept = |place| {
                code.variants
                    .iter()
                    .all(|variant| variant.params.iter().any(|param| param.fixed == place))
            };
            let mut dropped = params
                .iter_mut()
                .filter(|param| param.fixed.is_some() && !is_kept(param.fixed))
                .peekable();
            if dropped.peek().is_none() {
                break (code, arena);
            }
            dropped.for_each(|param| param.fixed = None);
        };
        let top = arena.top;
        let runtime = Box::new(Runtime::new(&code.variants, code.sorts, arena));
        let instructions: usize = code
            .routines
            .iter()
            .map(|routine| routine.instructions.len())
            .sum();
        let rules = Rules {
            variants: code.variants,
            entries: code.entries,
            vm: Vm::new(code.routines),
            native: None,
            countdown: Some(STEPS_PER_COMPILED * instructions as u64),
            fixed: vec![0; params.len()],
            top,
        };
        Some(Self {
            runtime,
            rules,
            walk: Traversal::default(),
            root: None,
            context: None,
            tables: FxHashMap::default(),
            constants_top: top,
        })
    }

    /// The variants that `component` is a position of.
    pub(super) fn variants_of(&self, component: &Component) -> Vec<usize> {
        let Some(sorts) = component
            .args
            .iter()
            .map(Sort::of)
            .collect::<Option<Vec<_>>>()
        else {
            return Vec::new();
        };
        let fits = |variant: &Variant| {
            let agrees = |(place, param): (usize, &Param)| {
                let first = variant
                    .params
                    .iter()
                    .position(|other| other.fixed.is_some() && other.fixed == param.fixed);
                param.sort.holds(&sorts[place])
                    && first.is_none_or(|first| component.args[first] == component.args[place])
            };
            variant.game == component.game && variant.params.iter().enumerate().all(agrees)
        };
        (0..self.rules.variants.len())
            .filter(|&number| fits(&self.rules.variants[number]))
            .collect()
    }

    /// Switches to the table for the component's fixed arguments, and gives its key. A long key is written at the end
    /// of the listing.
    fn locate(&mut self, component: &Component, variant: usize) -> Option<Key> {
        let params = &self.rules.variants[variant].params;
        let fixed = |place| {
            params
                .iter()
                .position(|param| param.fixed == Some(place))
                .map(|index| component.args[index].clone())
        };
        let context: Args = (0..self.rules.fixed.len())
            .map(|place| fixed(place).unwrap_or(0.into()))
            .collect();
        if self.context.as_ref() != Some(&context) {
            self.abandon();
            let table = self
                .tables
                .remove(&context)
                .unwrap_or_else(|| Table::new(self.rules.variants.len()));
            let old = std::mem::replace(&mut self.runtime.table, table);
            if let Some(context) = self.context.take() {
                self.tables.insert(context, old);
            }
            self.runtime.arena.reset(self.constants_top);
            self.rules.fixed = context
                .iter()
                .map(|arg| self.runtime.arena.import(arg))
                .collect::<Option<_>>()?;
            self.rules.top = self.runtime.arena.top;
            self.context = Some(context);
        }
        let Runtime {
            arena,
            args,
            layouts,
            listing,
            ..
        } = &mut *self.runtime;
        arena.reset(self.rules.top);
        for (place, param) in self.rules.variants[variant].params.iter().enumerate() {
            args[place] = if param.fixed.is_none() {
                arena.import(&component.args[place])?
            } else {
                0
            };
        }
        Some(layouts[variant].pack(args, arena, &mut listing.bytes))
    }

    /// What is known of a component without more work.
    pub(super) fn peek(&mut self, component: &Component, depth: Depth) -> Option<Solution> {
        self.variants_of(component).into_iter().find_map(|variant| {
            let key = self.locate(component, variant)?;
            let Runtime { table, listing, .. } = &mut *self.runtime;
            let fact = table.get(key, &listing.bytes);
            listing.unwrite(key);
            if depth == Depth::Whole && !fact.is_whole() {
                return None;
            }
            Some(Solution {
                value: fact.value()?.into(),
                is_whole: fact.is_whole(),
            })
        })
    }

    /// Solves a component. It gives `None` if the code has met something that it cannot do, and is then of no more use.
    pub(super) fn solve(
        &mut self,
        program: &Program,
        component: &Component,
        depth: Depth,
        recall: Option<&Recall>,
        budget: &Budget,
    ) -> Result<Option<Solution>> {
        if let Some(solution) = self.peek(component, depth) {
            return Ok(Some(solution));
        }
        if self
            .root
            .as_ref()
            .is_none_or(|(root, asked)| root != component || *asked != depth)
        {
            self.abandon();
            let variant = self.variants_of(component).first().copied();
            let Some(key) = variant.and_then(|variant| self.locate(component, variant)) else {
                return Ok(None);
            };
            self.walk.start(key, &self.runtime.listing);
            // A running xor needs the whole value of every smaller heap, and saves more than pruning would.
            let has_running_xor =
                key.form() == Form::Dense && program.has_range_sum(component.game);
            self.runtime.listing.prunes = depth == Depth::Pruned && !has_running_xor;
            self.root = Some((component.clone(), depth));
        }
        self.runtime.budget = budget.clone();
        let Self {
            walk,
            runtime,
            rules,
            ..
        } = self;
        let list = &mut |key, runtime: &mut Runtime| rules.list(key, runtime, program, recall);
        let stop = match stacker::maybe_grow(STACK_NEEDED, STACK_ADDED, || {
            walk.run(runtime, list, budget)
        }) {
            Ok(()) => return Ok(self.peek(component, depth)),
            Err(stop) => stop,
        };
        match stop {
            Stop::Failed(error) => Err(error),
            Stop::Cycle(start, end) => {
                let keys = self.walk.path().take(end + 1).skip(start);
                let cycle: Option<Vec<_>> = keys
                    .map(|key| self.rules.component(key, &mut self.runtime))
                    .collect();
                self.abandon();
                cycle.map_or(Ok(None), |cycle| {
                    Err(cycle_error(&cycle, |position| {
                        program.show_component(position)
                    }))
                })
            }
            Stop::Declined => {
                if let Some(path) = self.path() {
                    interpret(program, &path.top, budget)?;
                }
                Ok(None)
            }
        }
    }

    /// How far an unfinished walk has come.
    pub(super) fn path(&mut self) -> Option<Path<Component>> {
        let top = self
            .rules
            .component(self.walk.path().next_back()?, &mut self.runtime)?;
        Some(Path {
            depth: self.walk.path().len(),
            top,
            root_attempts: self.walk.root_retries(),
        })
    }

    pub(super) fn abandon(&mut self) {
        self.walk = Traversal::default();
        self.root = None;
        self.runtime.listing.cut_to(Heights::default());
    }

    /// Sets how soon the code is compiled, for tests that compare machine code with the virtual machine.
    #[cfg(test)]
    pub(super) fn compile_after(&mut self, steps: Option<u64>) {
        self.rules.countdown = steps;
    }
}

/// Lists a position's options with the interpreter, so that it reports any fault or warning.
fn interpret(program: &Program, component: &Component, budget: &Budget) -> Result<()> {
    Machine::new(program, budget)
        .options(component, &mut |_| Ok(()))
        .finished()
}

impl Rules {
    /// Sets the runtime's arguments to those of a position.
    #[inline]
    fn load(&self, key: Key, runtime: &mut Runtime) -> Option<()> {
        let Runtime {
            arena,
            args,
            layouts,
            listing,
            ..
        } = runtime;
        arena.reset(self.top);
        for (arg, param) in args.iter_mut().zip(&self.variants[key.variant()].params) {
            *arg = param.fixed.map_or(0, |place| self.fixed[place]);
        }
        layouts[key.variant()].unpack(key, &listing.bytes, arena, args)
    }

    fn component(&self, key: Key, runtime: &mut Runtime) -> Option<Component> {
        self.load(key, runtime)?;
        let Variant { game, params } = &self.variants[key.variant()];
        let args = params
            .iter()
            .zip(runtime.args)
            .map(|(param, word)| runtime.arena.export(word, &param.sort));
        Some(Component {
            game: *game,
            args: args.collect::<Option<_>>()?,
        })
    }

    #[inline]
    fn list(
        &mut self,
        key: Key,
        runtime: &mut Runtime,
        program: &Program,
        recall: Option<&Recall>,
    ) -> std::result::Result<Listed, Stop> {
        if let Some(fact) =
            recall.and_then(|recall| Fact::whole(recall(&self.component(key, runtime)?)?))
        {
            return Ok(Listed::Recalled(fact));
        }
        let start = runtime.budget.steps();
        self.load(key, runtime).ok_or(Stop::Declined)?;
        runtime.depth = 0;
        let entry = self.entries[key.variant()];
        let finished = match &self.native {
            Some(native) => native.run(entry, runtime),
            None => self.vm.run(entry, runtime),
        };
        let listed = match finished.ok_or_else(|| std::mem::take(&mut runtime.halt)) {
            Ok(_) => Listed::All,
            Err(HaltReason::Enough) => Listed::Some,
            Err(HaltReason::Declined) => return Err(Stop::Declined),
            Err(HaltReason::Failed(error)) => return Err(error.into()),
        };
        if std::mem::take(&mut runtime.listing.is_partly_outside) && program.warning().is_none() {
            let component = self.component(key, runtime).ok_or(Stop::Declined)?;
            interpret(program, &component, &runtime.budget)?;
        }
        if let Some(left) = self.countdown {
            runtime.charge_fuel()?;
            self.countdown = left.checked_sub(runtime.budget.steps() - start + 1);
            if self.countdown.is_none() {
                self.native = Native::compile(self.vm.routines());
            }
        }
        Ok(listed)
    }
}
