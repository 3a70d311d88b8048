//! Keeps the results of routines, and interrupts their descents, as the written code does.

use rustc_hash::FxHashMap;

use super::Compiler;
use super::calls::Routine;
use super::expressions::Word;
use super::state::{Env, Halt, Kind, State, Step, fault, unboxed};
use crate::emit::bounds::{Layout, Shape};
use crate::emit::cost::{Prices, Size};
use crate::ir::{Args, GameId, Question, Value};

/// In a cell: that it has no result yet, and that its result is too large and lies in the hash table.
const UNKNOWN: i32 = -1;
const LARGE: i32 = -2;

/// The results that one routine has kept.
#[derive(Default)]
pub(super) struct Memo {
    /// Those of a table or an array.
    cells: Vec<i32>,
    by_number: FxHashMap<i64, Value>,
    by_key: FxHashMap<Args, Value>,
    /// What they would take in the written code.
    pub bytes: u64,
    /// How many calls of its descent are in progress, and the keys of those that wait.
    depth: u64,
    waiting: Vec<Args>,
}

impl Memo {
    #[inline(always)]
    pub(super) fn small_entry(&self, cell: i64) -> Option<i64> {
        self.cells.get(cell as usize).filter(|&&entry| entry >= 0).map(|&entry| entry.into())
    }

    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.by_number.clear();
        self.by_key.clear();
        self.bytes = 0;
    }
}

/// Why a routine keeps its results.
#[derive(Clone, Copy, PartialEq)]
enum Reason {
    /// It follows a game's rules, or is a running xor of values.
    Store,
    /// It has no parameters.
    Constant,
    /// It may be interrupted. It keeps nothing until that happens, and forgets all once its outermost call is done.
    Descent,
}

/// What a result is kept under.
enum Key {
    Number(i64),
    Values(Args),
}

/// How one routine keeps its results.
pub(super) struct Keeper {
    routine: usize,
    reason: Reason,
    layout: Layout,
    /// The kind of each parameter that fits a word, and the parameters that tell results apart.
    params: Vec<Option<Kind>>,
    keys: Vec<usize>,
    result: Shape,
    /// The cells of a table that lie outside this are filled with nothing.
    domain: Option<(Word, u64)>,
    /// How deeply its calls may nest, if it has a descent.
    deepest: Option<u64>,
    /// Whether that descent is a chain.
    is_chain: bool,
    /// What an oracle can be asked in its place.
    question: Option<(GameId, Question)>,
}

impl Compiler<'_> {
    pub(super) fn keeper(&mut self, routine: usize, arity: usize) -> Option<Keeper> {
        let instance = self.instance;
        let store = instance.def.and_then(|def| self.unit.store(def));
        let (reason, keys) = match (store, &instance.descent) {
            (Some(store), _) => (Reason::Store, store.keys.clone()),
            _ if self.bounds.is_constant(self.unit, routine) => (Reason::Constant, Vec::new()),
            (None, Some(descent)) => (Reason::Descent, descent.keys.clone()),
            (None, None) => return None,
        };
        let domain = store.and_then(|store| store.domain.as_ref());
        Some(Keeper {
            routine,
            reason,
            layout: instance.layout.clone().unwrap_or(Layout::Map),
            params: instance.slots[..arity].iter().map(Kind::of).collect(),
            keys,
            result: instance.result.clone(),
            domain: domain.map(|domain| self.priced(|compiler| compiler.word(domain))),
            deepest: instance.descent.as_ref().map(|descent| descent.deepest),
            is_chain: instance.descent.as_ref().is_some_and(|descent| descent.is_chain),
            question: store.and_then(|store| Some((store.game, store.question?))),
        })
    }
}

impl Keeper {
    pub(super) fn is_store(&self) -> bool {
        self.reason == Reason::Store
    }

    fn argument(&self, slot: usize, state: &mut State) -> Value {
        match self.params[slot] {
            Some(kind) => {
                let word = *state.word(slot);
                state.boxed(word, kind)
            }
            None => state.value(slot).clone(),
        }
    }

    fn key_values(&self, state: &mut State) -> Args {
        self.keys.iter().map(|&slot| self.argument(slot, state)).collect()
    }

    fn set_keys(&self, values: &Args, state: &mut State) -> Step<()> {
        for (&slot, value) in self.keys.iter().zip(values) {
            match self.params[slot] {
                Some(_) => *state.word(slot) = unboxed(value)?,
                None => *state.value(slot) = value.clone(),
            }
        }
        Ok(())
    }

    fn key(&self, state: &mut State) -> Step<Key> {
        if let Layout::Map = self.layout {
            return Ok(Key::Values(self.key_values(state)));
        }
        let packed = self.layout.axes().iter().try_fold(0, |packed, axis| axis.pack(packed, *state.word(axis.slot)));
        packed.map(Key::Number).ok_or_else(fault)
    }

    fn has_cells(&self) -> bool {
        matches!(self.layout, Layout::Table(_) | Layout::Array(_))
    }

    fn size_of(key: &Key) -> Size {
        match key {
            Key::Number(_) => Size::default(),
            Key::Values(values) => Size::together(values.iter().map(Size::of_value)),
        }
    }

    /// Pays for one look in the store. For cells the caller has paid.
    fn pay_for_lookup(&self, key: &Key, state: &mut State, env: &Env) {
        if !self.has_cells() && self.reason != Reason::Constant {
            let entries = state.memos[self.routine].by_key.len() as u64;
            state.meter.add(env.prices.lookup(&self.layout, &self.result, Self::size_of(key), entries));
        }
    }

    fn known(&self, key: &Key, state: &mut State, env: &Env) -> Option<Value> {
        self.pay_for_lookup(key, state, env);
        let memo = &state.memos[self.routine];
        match key {
            Key::Number(cell) if self.has_cells() => match memo.cells.get(*cell as usize).copied()? {
                UNKNOWN => None,
                LARGE => memo.by_number.get(cell).cloned(),
                entry => Some(state.boxed(entry.into(), Kind::of(&self.result).unwrap_or(Kind::Integer))),
            },
            Key::Number(number) => memo.by_number.get(number).cloned(),
            Key::Values(values) => memo.by_key.get(values).cloned(),
        }
    }

    fn remember(&self, key: Key, result: &Value, state: &mut State, env: &Env) -> Step<()> {
        self.pay_for_lookup(&key, state, env);
        let entry = Size::together([Self::size_of(&key), Size::of_value(result)]);
        let mut bytes = env.prices.entry_bytes(&self.layout, &self.result, entry);
        let memo = &mut state.memos[self.routine];
        match key {
            Key::Number(cell) if self.has_cells() => {
                if memo.cells.is_empty() {
                    let (operations, opened_bytes) = env.prices.opening(&self.layout, &self.result);
                    state.meter.add(operations);
                    bytes += opened_bytes;
                }
                let missing = (cell as usize + 1).saturating_sub(memo.cells.len());
                env.budget.grow(&mut memo.cells, missing)?;
                memo.cells.resize(memo.cells.len() + missing, UNKNOWN);
                let small = unboxed(result).ok().and_then(|word| i32::try_from(word).ok());
                memo.cells[cell as usize] = small.unwrap_or(LARGE);
                if small.is_none() {
                    memo.by_number.insert(cell, result.clone());
                }
            }
            Key::Number(number) => {
                env.budget.grow_map(&memo.by_number)?;
                memo.by_number.insert(number, result.clone());
            }
            Key::Values(values) => {
                env.budget.grow_map(&memo.by_key)?;
                memo.by_key.insert(values, result.clone());
            }
        }
        memo.bytes += bytes;
        state.meter.keep(bytes);
        Ok(())
    }

    /// The routine's result for the arguments in the current frame.
    pub(super) fn result(&self, routine: &Routine, state: &mut State, env: &Env) -> Step<Value> {
        if let Some((oracle, (game, question))) = env.oracle.zip(self.question) {
            let args = (0..self.params.len()).map(|slot| self.argument(slot, state)).collect();
            let result = oracle(game, question, args)?;
            // The oracle has a memory of its own, which only cells are quicker than.
            if self.has_cells() {
                self.remember(self.key(state)?, &result, state, env)?;
            }
            return Ok(result);
        }
        match self.layout {
            Layout::Table(_) => self.by_table(routine, state, env),
            _ if self.deepest.is_some() && state.memos[self.routine].depth == 0 => self.descend(routine, state, env),
            _ => self.step(routine, state, env),
        }
    }

    /// Fills the table in order, up to the cell of the arguments.
    fn by_table(&self, routine: &Routine, state: &mut State, env: &Env) -> Step<Value> {
        let wanted = self.key(state)?;
        loop {
            if let Some(result) = self.known(&wanted, state, env) {
                return Ok(result);
            }
            let next = state.memos[self.routine].cells.len() as i64;
            let mut rest = next;
            for axis in self.layout.axes().iter().rev() {
                *state.word(axis.slot) = rest % axis.size;
                rest /= axis.size;
                state.meter.add(2 * Prices::CALL);
            }
            let is_inside = match &self.domain {
                Some((domain, price)) => {
                    state.meter.charge(*price, env.budget).and_then(|()| domain.get(state, env))? != 0
                }
                None => true,
            };
            let result = if is_inside { routine.afresh(state, env)? } else { 0.into() };
            self.remember(Key::Number(next), &result, state, env)?;
        }
    }

    /// One call, which looks in the store first.
    fn step(&self, routine: &Routine, state: &mut State, env: &Env) -> Step<Value> {
        let depth = state.memos[self.routine].depth;
        let is_halfway = self.deepest.is_some_and(|deepest| depth == deepest / 2);
        let key = if !self.is_chain || is_halfway || depth == 0 { Some(self.key(state)?) } else { None };
        if let Some(result) = key.as_ref().and_then(|key| self.known(key, state, env)) {
            return Ok(result);
        }
        if self.deepest == Some(depth) {
            return Err(Box::new(Halt::Interrupted(self.routine)));
        }
        let halfway_keys = if is_halfway { Some(self.key_values(state)) } else { None };
        if self.deepest.is_some() {
            state.meter.add(Prices::DESCENDING);
        }
        state.memos[self.routine].depth += 1;
        let result = routine.afresh(state, env);
        let memo = &mut state.memos[self.routine];
        memo.depth -= 1;
        let has_gone_deep = memo.waiting.len() + memo.by_key.len() > 1;
        let is_kept = self.reason != Reason::Descent || has_gone_deep && (!self.is_chain || depth == 0);
        match (&result, key, halfway_keys) {
            (Ok(result), Some(key), _) if is_kept => self.remember(key, result, state, env)?,
            (Err(halt), _, Some(keys)) if matches!(**halt, Halt::Interrupted(own) if own == self.routine) => {
                let bytes = env.prices.map_entry_bytes(Size::together(keys.iter().map(Size::of_value)));
                memo.waiting.push(keys);
                memo.bytes += bytes;
                state.meter.keep(bytes);
            }
            _ => {}
        }
        result
    }

    /// The outermost call of a descent, which finishes each call that was interrupted halfway before its own.
    fn descend(&self, routine: &Routine, state: &mut State, env: &Env) -> Step<Value> {
        let frame = (state.base, state.top);
        let items = state.items.len();
        let marks = state.marks.len();
        let flags = state.flags.len();
        let first = self.key_values(state);
        state.memos[self.routine].waiting.push(first);
        let result = loop {
            let result = self.step(routine, state, env);
            let waiting = &mut state.memos[self.routine].waiting;
            match result {
                Err(halt) if matches!(*halt, Halt::Interrupted(own) if own == self.routine) => {}
                Ok(_) if waiting.len() > 1 => _ = waiting.pop(),
                result => break result,
            }
            let next = waiting[waiting.len() - 1].clone();
            (state.base, state.top) = frame;
            state.items.truncate(items);
            state.marks.truncate(marks);
            state.flags.truncate(flags);
            self.set_keys(&next, state)?;
        };
        state.memos[self.routine].waiting.clear();
        if self.reason == Reason::Descent {
            state.clear(self.routine);
        }
        result
    }
}
