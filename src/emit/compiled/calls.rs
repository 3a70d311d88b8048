//! Compiles functions and their calls.

use super::Compiler;
use super::expressions::{Any, Word};
use super::state::{Env, Kind, State, Step, fault, unboxed};
use super::stores::Keeper;
use crate::emit::bounds::{Layout, Shape};
use crate::emit::cost::{Prices, Size};
use crate::ir::{Node, Value};

/// Calls nest no deeper than this for any input within the limits, since descents are interrupted long before.
const DEEPEST: u64 = 2000;

/// An expression, in the form that its variable or its function's result has.
pub(super) enum Typed {
    Word(Word, Kind),
    Value(Any),
}

impl Typed {
    /// Puts its value at a place that counts from the bottom of all frames.
    #[inline(always)]
    fn store(&self, place: usize, state: &mut State, env: &Env) -> Step<()> {
        match self {
            Self::Word(word, _) => state.words[place] = word.get(state, env)?,
            Self::Value(value) => state.values[place] = value.get(state, env)?,
        }
        Ok(())
    }
}

pub(super) struct Routine {
    /// The size of its frame, which starts with the parameters.
    pub frame: usize,
    body: Typed,
    /// The price of the straight part of the body.
    price: u64,
    /// Whether a call can be made while another is in progress.
    nests: bool,
    pub keeper: Option<Keeper>,
}

impl Routine {
    /// A routine that is never called.
    pub(super) fn frame_only(frame: usize) -> Self {
        Self { frame, body: Typed::Value(Any::code(|_, _| Err(fault()))), price: 0, nests: false, keeper: None }
    }

    pub(super) fn has_store(&self) -> bool {
        self.keeper.as_ref().is_some_and(Keeper::is_store)
    }

    /// Runs the body in the current frame, again after each tail call.
    #[inline(always)]
    fn repeat<T>(&self, state: &mut State, env: &Env, body: impl Fn(&mut State) -> Step<T>) -> Step<T> {
        let passes = |state: &mut State| loop {
            state.meter.charge(self.price, env.budget)?;
            let result = body(state)?;
            if !std::mem::take(&mut state.is_repeating) {
                return Ok(result);
            }
        };
        if !self.nests {
            return passes(state);
        }
        if state.meter.depth == DEEPEST {
            return Err(fault());
        }
        state.meter.depth += 1;
        let result = stacker::maybe_grow(1 << 17, 1 << 21, || passes(state));
        state.meter.depth -= 1;
        result
    }

    /// The result for the arguments in the current frame, worked out without a look in any store.
    pub(super) fn afresh(&self, state: &mut State, env: &Env) -> Step<Value> {
        match &self.body {
            Typed::Word(body, kind) => {
                self.repeat(state, env, |state| body.get(state, env)).map(|word| state.boxed(word, *kind))
            }
            Typed::Value(body) => {
                let result = self.repeat(state, env, |state| body.get(state, env))?;
                state.meter.add(Size::of_value(&result).copying());
                Ok(result)
            }
        }
    }

    fn value(&self, state: &mut State, env: &Env) -> Step<Value> {
        match &self.keeper {
            Some(keeper) => keeper.result(self, state, env),
            None => self.afresh(state, env),
        }
    }

    #[inline(always)]
    fn word(&self, state: &mut State, env: &Env) -> Step<i64> {
        match (&self.keeper, &self.body) {
            (None, Typed::Word(body, _)) => self.repeat(state, env, |state| body.get(state, env)),
            _ => unboxed(&self.value(state, env)?),
        }
    }
}

struct Call {
    routine: usize,
    args: Vec<Typed>,
}

impl Call {
    /// Runs `work` on the routine, in a frame of the arguments. A halt leaves the frames for its catcher to restore.
    #[inline(always)]
    fn enter<T>(&self, state: &mut State, env: &Env, work: impl FnOnce(&Routine, &mut State) -> Step<T>) -> Step<T> {
        let routine = &env.routines[self.routine];
        let frame = state.open(routine.frame);
        for (place, arg) in self.args.iter().enumerate() {
            arg.store(frame + place, state, env)?;
        }
        let caller = std::mem::replace(&mut state.base, frame);
        let result = work(routine, state)?;
        state.base = caller;
        state.top = frame;
        Ok(result)
    }

    /// Makes the arguments the parameters of the function in hand, which then starts again.
    fn repeat(&self, state: &mut State, env: &Env) -> Step<()> {
        let next = state.open(self.args.len());
        for (place, arg) in self.args.iter().enumerate() {
            arg.store(next + place, state, env)?;
        }
        for (place, arg) in self.args.iter().enumerate() {
            match arg {
                Typed::Word(..) => state.words.swap(state.base + place, next + place),
                Typed::Value(_) => state.values.swap(state.base + place, next + place),
            }
        }
        state.top = next;
        state.is_repeating = true;
        Ok(())
    }
}

impl Compiler<'_> {
    pub(super) fn routine(mut self, index: usize) -> Routine {
        let instance = self.instance;
        let function = self.unit.program.def(instance.def.expect("only the problem has no definition"));
        let (body, price) = self.priced(|compiler| compiler.typed(&function.body, &instance.result));
        let keeper = self.keeper(index, function.params.len());
        Routine { frame: self.frame, body, price: price + Prices::CALL, nests: self.bounds.nests(index), keeper }
    }

    /// The node in the form of a variable with this shape.
    fn typed(&mut self, node: &Node, shape: &Shape) -> Typed {
        match Kind::of(shape) {
            Some(kind) => Typed::Word(self.word(node), kind),
            None => Typed::Value(self.any(node)),
        }
    }

    fn call(&mut self, node: &Node) -> Call {
        let routine = self.instance.callee(node).expect("a call that is reached has been followed");
        let params = &self.bounds.instances[routine].slots;
        Call { routine, args: node.args.iter().zip(params).map(|(arg, param)| self.typed(arg, param)).collect() }
    }

    pub(super) fn call_for_value(&mut self, node: &Node) -> Any {
        let call = self.call(node);
        if self.instance.is_tail_call(node) {
            return Any::code(move |state, env| call.repeat(state, env).map(|()| Value::Bool(false)));
        }
        Any::code(move |state, env| call.enter(state, env, |routine, state| routine.value(state, env)))
    }

    pub(super) fn call_for_word(&mut self, node: &Node) -> Word {
        let call = self.call(node);
        if self.instance.is_tail_call(node) {
            return Word::code(move |state, env| call.repeat(state, env).map(|()| 0));
        }
        let callee = &self.bounds.instances[call.routine];
        let Some(layout @ (Layout::Table(axes) | Layout::Array(axes))) = &callee.layout else {
            return Word::code(move |state, env| call.enter(state, env, |routine, state| routine.word(state, env)));
        };
        // Most calls find their cell filled, and then need no frame.
        self.price += self.prices.lookup(layout, &callee.result, Size::default(), 0);
        let axes = axes.clone();
        Word::code(move |state, env| {
            let mut cell = 0_i64;
            for axis in &axes {
                let Typed::Word(key, _) = &call.args[axis.slot] else { return Err(fault()) };
                cell = axis.pack(cell, key.get(state, env)?).ok_or_else(fault)?;
            }
            match state.memos[call.routine].small_entry(cell) {
                Some(entry) => Ok(entry),
                None => call.enter(state, env, |routine, state| routine.word(state, env)),
            }
        })
    }
}
