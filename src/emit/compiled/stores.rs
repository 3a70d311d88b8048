//! Memoises routines and interrupts deep recursions in the same way as the emitted program, so that the costs agree.

use super::Compiler;
use super::code::{Env, Memoiser, Reason, Routine};
use super::loops::Binder;
use super::meter::{Halt, Step, fault};
use super::state::{Kind, State, unboxed};
use crate::emit::bounds::Layout;
use crate::emit::cost::{Prices, Size};
use crate::ir::{Args, Value};

/// Sentinels in a cell: it has no result yet, or its result does not fit and is in the hash table.
const UNKNOWN: i32 = -1;
const LARGE: i32 = -2;

/// The key of a memoised result.
enum Key {
    Number(i64),
    Values(Args),
}

impl Compiler<'_> {
    pub(super) fn memoiser(&mut self, routine: usize, arity: usize) -> Option<Memoiser> {
        let instance = self.instance;
        let store = self.unit.store(instance.def);
        let (reason, keys) = match (store, &instance.descent) {
            (Some(store), _) => (Reason::Store, store.keys.clone()),
            _ if self.bounds.is_constant(self.unit, routine) => (Reason::Constant, Vec::new()),
            (None, Some(descent)) => (Reason::Descent, descent.keys.clone()),
            (None, None) => return None,
        };
        let domain = store.and_then(|store| store.domain.as_ref());
        Some(Memoiser {
            routine,
            reason,
            layout: instance.layout.clone().unwrap_or(Layout::Map),
            params: instance.slots[..arity].iter().map(Kind::of).collect(),
            keys,
            result: instance.result.clone(),
            domain: domain.map(|domain| self.priced(|compiler| compiler.word(domain))),
            deepest: instance.descent.as_ref().map(|descent| descent.deepest),
            is_chain: instance
                .descent
                .as_ref()
                .is_some_and(|descent| descent.is_chain),
            question: store.and_then(|store| Some((store.game, store.question?))),
        })
    }
}

impl Memoiser {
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
        self.keys
            .iter()
            .map(|&slot| self.argument(slot, state))
            .collect()
    }

    fn key(&self, state: &mut State) -> Step<Key> {
        if let Layout::Map = self.layout {
            return Ok(Key::Values(self.key_values(state)));
        }
        let packed = self
            .layout
            .axes()
            .iter()
            .try_fold(0, |packed, axis| axis.pack(packed, *state.word(axis.slot)));
        packed.map(Key::Number).ok_or_else(fault)
    }

    fn catches(&self, halt: &Halt) -> bool {
        matches!(halt, Halt::Interrupted(routine) if *routine == self.routine)
    }

    fn size_of(key: &Key) -> Size {
        match key {
            Key::Number(_) => Size::default(),
            Key::Values(values) => Size::together(values.iter().map(Size::of_value)),
        }
    }

    /// Counts one lookup in a hash table or a map. The caller counts a lookup in a table or an array.
    fn pay_for_lookup(&self, key: &Key, state: &mut State, env: &Env) {
        if !self.layout.has_cells() && self.reason != Reason::Constant {
            let entries = state.memos[self.routine].by_key.len() as u64;
            state.meter.add(env.prices.lookup(
                &self.layout,
                &self.result,
                Self::size_of(key),
                entries,
            ));
        }
    }

    fn known(&self, key: &Key, state: &mut State, env: &Env) -> Option<Value> {
        self.pay_for_lookup(key, state, env);
        let memo = &state.memos[self.routine];
        match key {
            Key::Number(cell) if self.layout.has_cells() => {
                match memo.cells.get(*cell as usize).copied()? {
                    UNKNOWN => None,
                    LARGE => memo.by_number.get(cell).cloned(),
                    entry => Some(state.boxed(
                        entry.into(),
                        Kind::of(&self.result).unwrap_or(Kind::Integer),
                    )),
                }
            }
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
            Key::Number(cell) if self.layout.has_cells() => {
                if memo.cells.is_empty() {
                    let (operations, opened_bytes) = env.prices.opening(&self.layout, &self.result);
                    state.meter.add(operations);
                    bytes += opened_bytes;
                }
                let missing = (cell as usize + 1).saturating_sub(memo.cells.len());
                env.budget.grow(&mut memo.cells, missing)?;
                memo.cells.resize(memo.cells.len() + missing, UNKNOWN);
                let small = unboxed(result)
                    .ok()
                    .and_then(|word| i32::try_from(word).ok());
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
            let args = (0..self.params.len())
                .map(|slot| self.argument(slot, state))
                .collect();
            let result = oracle(game, question, args)?;
            // The oracle memoises too, and only an array is faster than asking it again.
            if self.layout.has_cells() {
                self.remember(self.key(state)?, &result, state, env)?;
            }
            return Ok(result);
        }
        match self.layout {
            Layout::Table(_) => self.by_table(routine, state, env),
            _ if self.deepest.is_some() && state.memos[self.routine].depth == 0 => {
                self.descend(routine, state, env)
            }
            _ => self.step(routine, state, env),
        }
    }

    /// Fills the table bottom-up, as far as the cell of the arguments.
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
                    state.meter.charge(*price, env.budget)?;
                    domain.get(state, env)? != 0
                }
                None => true,
            };
            let result = if is_inside {
                routine.compute(state, env)?
            } else {
                0.into()
            };
            self.remember(Key::Number(next), &result, state, env)?;
        }
    }

    /// Makes one call, unless its result is memoised. A descent that is too deep is interrupted here.
    fn step(&self, routine: &Routine, state: &mut State, env: &Env) -> Step<Value> {
        let depth = state.memos[self.routine].depth;
        let is_halfway = self.deepest.is_some_and(|deepest| depth == deepest / 2);
        let key = if !self.is_chain || is_halfway || depth == 0 {
            Some(self.key(state)?)
        } else {
            None
        };
        if let Some(result) = key.as_ref().and_then(|key| self.known(key, state, env)) {
            return Ok(result);
        }
        if self.deepest == Some(depth) {
            return Err(Box::new(Halt::Interrupted(self.routine)));
        }
        let halfway_keys = if is_halfway {
            Some(self.key_values(state))
        } else {
            None
        };
        if self.deepest.is_some() {
            state.meter.add(Prices::DESCENDING);
        }
        state.memos[self.routine].depth += 1;
        let result = routine.compute(state, env);
        let memo = &mut state.memos[self.routine];
        memo.depth -= 1;
        let has_gone_deep = memo.waiting.len() + memo.by_key.len() > 1;
        let is_kept =
            self.reason != Reason::Descent || has_gone_deep && (!self.is_chain || depth == 0);
        match (&result, key, halfway_keys) {
            (Ok(result), Some(key), _) if is_kept => self.remember(key, result, state, env)?,
            (Err(halt), _, Some(keys)) if self.catches(halt) => {
                let bytes = env
                    .prices
                    .map_entry_bytes(Size::together(keys.iter().map(Size::of_value)));
                memo.waiting.push(keys);
                memo.bytes += bytes;
                state.meter.keep(bytes);
            }
            _ => {}
        }
        result
    }

    /// The outermost call of a descent. After each interruption it first finishes the call that was halfway down, and
    /// then starts again.
    fn descend(&self, routine: &Routine, state: &mut State, env: &Env) -> Step<Value> {
        let State { base, top, .. } = *state;
        let items = state.items.len();
        let mex_items = state.mex_items.len();
        let flags = state.flags.len();
        let first = self.key_values(state);
        state.memos[self.routine].waiting.push(first);
        let result = loop {
            let result = self.step(routine, state, env);
            let waiting = &mut state.memos[self.routine].waiting;
            match result {
                Err(halt) if self.catches(&halt) => {}
                Ok(_) if waiting.len() > 1 => _ = waiting.pop(),
                result => break result,
            }
            let next = waiting[waiting.len() - 1].clone();
            state.base = base;
            state.top = top;
            state.items.truncate(items);
            state.mex_items.truncate(mex_items);
            state.flags.truncate(flags);
            for (&slot, value) in self.keys.iter().zip(&next) {
                Binder::variable(slot, self.params[slot]).bind(value, state)?;
            }
        };
        state.memos[self.routine].waiting.clear();
        if self.reason == Reason::Descent {
            state.clear(self.routine);
        }
        result
    }
}
