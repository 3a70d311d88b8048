//! The closures that expressions and functions are compiled to.

use super::Oracle;
use super::meter::{Step, fault};
use super::state::{Kind, State, unboxed};
use crate::base::Budget;
use crate::emit::bounds::{Layout, Shape};
use crate::emit::cost::{Prices, Size};
use crate::emit::with_stack;
use crate::ir::{GameId, Question, Value};

/// Calls nest no deeper than this for any input within the limits, since descents are interrupted long before.
const DEEPEST: u64 = 2000;

/// What does not change while a statement runs.
pub(super) struct Env<'a> {
    pub routines: &'a [Routine],
    pub prices: Prices,
    pub oracle: Option<&'a Oracle<'a>>,
    pub budget: &'a Budget,
}

pub(super) type Code<T> = Box<dyn Fn(&mut State, &Env) -> Step<T>>;

/// An expression whose value has a [`Kind`], and so is held in a machine word.
pub(super) enum Word {
    Constant(i64),
    Variable(usize),
    Code(Code<i64>),
}

/// An expression of any type.
pub(super) enum Any {
    Constant(Value),
    Variable(usize),
    Code(Code<Value>),
}

impl Word {
    pub(super) fn code(code: impl Fn(&mut State, &Env) -> Step<i64> + 'static) -> Self {
        Self::Code(Box::new(code))
    }

    #[inline(always)]
    pub(super) fn get(&self, state: &mut State, env: &Env) -> Step<i64> {
        match self {
            Self::Constant(word) => Ok(*word),
            Self::Variable(slot) => Ok(*state.word(*slot)),
            Self::Code(code) => code(state, env),
        }
    }

    pub(super) fn boxed(self, kind: Kind) -> Any {
        Any::code(move |state, env| self.get(state, env).map(|word| state.boxed(word, kind)))
    }
}

impl Any {
    pub(super) fn code(code: impl Fn(&mut State, &Env) -> Step<Value> + 'static) -> Self {
        Self::Code(Box::new(code))
    }

    #[inline(always)]
    pub(super) fn get(&self, state: &mut State, env: &Env) -> Step<Value> {
        self.with(state, env, |value| Ok(value.clone()))
    }

    /// Passes the value to `look`, without copying a constant or a variable.
    #[inline(always)]
    pub(super) fn with<T>(
        &self,
        state: &mut State,
        env: &Env,
        look: impl FnOnce(&Value) -> Step<T>,
    ) -> Step<T> {
        match self {
            Self::Constant(value) => look(value),
            Self::Variable(slot) => look(state.value(*slot)),
            Self::Code(code) => look(&code(state, env)?),
        }
    }

    /// Reads a variable, which is a word if it has a kind.
    pub(super) fn variable(slot: usize, kind: Option<Kind>) -> Self {
        kind.map_or(Self::Variable(slot), |kind| {
            Word::Variable(slot).boxed(kind)
        })
    }

    pub(super) fn unboxed(self) -> Word {
        Word::code(move |state, env| self.with(state, env, unboxed))
    }
}

/// An expression, in the form that its variable or its function's result has.
pub(super) enum Typed {
    Word(Word, Kind),
    Value(Any),
}

impl Typed {
    /// Evaluates it into a slot, whose index counts from the bottom of the whole stack.
    #[inline(always)]
    pub(super) fn store(&self, place: usize, state: &mut State, env: &Env) -> Step<()> {
        match self {
            Self::Word(word, _) => state.words[place] = word.get(state, env)?,
            Self::Value(value) => state.values[place] = value.get(state, env)?,
        }
        Ok(())
    }
}

/// A compiled function.
pub(super) struct Routine {
    /// The size of its frame, which starts with the parameters.
    pub frame: usize,
    pub body: Typed,
    /// The price of the straight-line part of the body.
    pub price: u64,
    /// Whether a call can be made while another is in progress.
    pub nests: bool,
    pub memoiser: Option<Memoiser>,
}

impl Routine {
    /// The routine of the problem itself, which is never called and only gives the size of its frame.
    pub(super) fn frame_only(frame: usize) -> Self {
        Self {
            frame,
            body: Typed::Value(Any::code(|_, _| Err(fault()))),
            price: 0,
            nests: false,
            memoiser: None,
        }
    }

    pub(super) fn has_store(&self) -> bool {
        self.memoiser
            .as_ref()
            .is_some_and(|memoiser| memoiser.reason == Reason::Store)
    }

    /// Runs the body in the current frame, again after each tail call.
    #[inline(always)]
    pub(super) fn repeat<T>(
        &self,
        state: &mut State,
        env: &Env,
        body: impl Fn(&mut State) -> Step<T>,
    ) -> Step<T> {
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
        let result = with_stack(|| passes(state));
        state.meter.depth -= 1;
        result
    }

    /// Computes the result for the arguments in the current frame, without consulting the memo.
    pub(super) fn compute(&self, state: &mut State, env: &Env) -> Step<Value> {
        match &self.body {
            Typed::Word(body, kind) => self
                .repeat(state, env, |state| body.get(state, env))
                .map(|word| state.boxed(word, *kind)),
            Typed::Value(body) => {
                let result = self.repeat(state, env, |state| body.get(state, env))?;
                state.meter.add(Size::of_value(&result).copying());
                Ok(result)
            }
        }
    }
}

/// Why a routine is memoised.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    /// It follows a game's rules, or is a running xor of values.
    Store,
    /// It has no parameters.
    Constant,
    /// It is a descent. It memoises nothing until it is first interrupted, and forgets everything when its outermost
    /// call returns.
    Descent,
}

/// How one routine is memoised.
pub(super) struct Memoiser {
    pub routine: usize,
    pub reason: Reason,
    pub layout: Layout,
    /// The kind of each parameter that fits a word, and the parameters that make up the key.
    pub params: Vec<Option<Kind>>,
    pub keys: Vec<usize>,
    pub result: Shape,
    /// The game's domain, with the price of testing it. Cells of a table that lie outside it hold 0.
    pub domain: Option<(Word, u64)>,
    /// How deeply its calls may nest, if it has a descent.
    pub deepest: Option<u64>,
    /// Whether that descent is a chain.
    pub is_chain: bool,
    /// The question that an oracle can answer in place of the routine.
    pub question: Option<(GameId, Question)>,
}
