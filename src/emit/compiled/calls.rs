//! Compiles functions and their calls.

use super::Compiler;
use super::code::{Any, Env, Routine, Typed, Word};
use super::meter::{Step, fault};
use super::state::{Kind, State, unboxed};
use crate::emit::bounds::{Layout, Shape};
use crate::emit::cost::{Prices, Size};
use crate::ir::{Node, Value};

impl Routine {
    /// The result for the arguments in the current frame, from the memo if the routine has one.
    fn value(&self, state: &mut State, env: &Env) -> Step<Value> {
        match &self.memoiser {
            Some(memoiser) => memoiser.result(self, state, env),
            None => self.compute(state, env),
        }
    }

    #[inline(always)]
    fn word(&self, state: &mut State, env: &Env) -> Step<i64> {
        match (&self.memoiser, &self.body) {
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
    /// Runs `work` on the routine, in a new frame that holds the arguments. After a halt the frame is not popped:
    /// whoever catches the halt restores the stack.
    #[inline(always)]
    fn enter<T>(
        &self,
        state: &mut State,
        env: &Env,
        work: impl FnOnce(&Routine, &mut State) -> Step<T>,
    ) -> Step<T> {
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

    /// A tail call: overwrites the parameters of the current function, which then starts again.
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
        let function = instance.function(self.unit);
        let (body, price) =
            self.priced(|compiler| compiler.typed(&function.body, &instance.result));
        let memoiser = self.memoiser(index, function.params.len());
        Routine {
            frame: self.frame,
            body,
            price: price + Prices::CALL,
            nests: self.bounds.nests(index),
            memoiser,
        }
    }

    /// The node in the form of a variable with this shape.
    fn typed(&mut self, node: &Node, shape: &Shape) -> Typed {
        match Kind::of(shape) {
            Some(kind) => Typed::Word(self.word(node), kind),
            None => Typed::Value(self.any(node)),
        }
    }

    fn call(&mut self, node: &Node) -> Call {
        let routine = self
            .instance
            .callee(node)
            .expect("a call that is reached has been followed");
        let params = &self.bounds.instances[routine].slots;
        Call {
            routine,
            args: node
                .args
                .iter()
                .zip(params)
                .map(|(arg, param)| self.typed(arg, param))
                .collect(),
        }
    }

    pub(super) fn call_for_value(&mut self, node: &Node) -> Any {
        let call = self.call(node);
        if self.instance.is_tail_call(node) {
            return Any::code(move |state, env| {
                call.repeat(state, env).map(|()| Value::Bool(false))
            });
        }
        Any::code(move |state, env| {
            call.enter(state, env, |routine, state| routine.value(state, env))
        })
    }

    pub(super) fn call_for_word(&mut self, node: &Node) -> Word {
        let call = self.call(node);
        if self.instance.is_tail_call(node) {
            return Word::code(move |state, env| call.repeat(state, env).map(|()| 0));
        }
        let callee = &self.bounds.instances[call.routine];
        let Some(layout @ (Layout::Table(axes) | Layout::Array(axes))) = &callee.layout else {
            return Word::code(move |state, env| {
                call.enter(state, env, |routine, state| routine.word(state, env))
            });
        };
        // Most calls find their cell filled, and then need no frame.
        self.price += self
            .prices
            .lookup(layout, &callee.result, Size::default(), 0);
        let axes = axes.clone();
        Word::code(move |state, env| {
            let mut cell = 0_i64;
            for axis in &axes {
                let Typed::Word(key, _) = &call.args[axis.slot] else {
                    return Err(fault());
                };
                cell = axis.pack(cell, key.get(state, env)?).ok_or_else(fault)?;
            }
            match state.memos[call.routine].small_entry(cell) {
                Some(entry) => Ok(entry),
                None => call.enter(state, env, |routine, state| routine.word(state, env)),
            }
        })
    }
}
