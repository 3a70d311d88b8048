//! Compiles comprehensions and folds, which pass through the items of a list without building it.

use std::ops::ControlFlow;

use super::Compiler;
use super::code::{Any, Code, Env, Word};
use super::expressions::on_words;
use super::meter::{Step, fault};
use super::state::{Kind, State, unboxed};
use crate::emit::bounds::Shape;
use crate::emit::cost::{Prices, Size, Stream};
use crate::emit::write::mex_flags;
use crate::ir::{Binary, ListFunction, Node, Op, Pattern, Value};

/// Runs one or more passes of a loop. `Break` leaves all the nested loops of the current fold.
type Action = Code<ControlFlow<()>>;

const CONTINUE: Step<ControlFlow<()>> = Ok(ControlFlow::Continue(()));
const BREAK: Step<ControlFlow<()>> = Ok(ControlFlow::Break(()));

/// Sets the variables of a pattern.
pub(super) enum Binder {
    Word(usize),
    Value(usize),
    Parts(Vec<Binder>),
}

impl Binder {
    /// Sets one variable, which is a word if it has a kind.
    pub(super) fn variable(slot: usize, kind: Option<Kind>) -> Self {
        if kind.is_some() {
            Self::Word(slot)
        } else {
            Self::Value(slot)
        }
    }

    #[inline(always)]
    pub(super) fn bind(&self, value: &Value, state: &mut State) -> Step<()> {
        match self {
            Self::Word(slot) => *state.word(*slot) = unboxed(value)?,
            Self::Value(slot) => *state.value(*slot) = value.clone(),
            Self::Parts(parts) => return Self::bind_parts(parts, value, state),
        }
        Ok(())
    }

    fn bind_parts(parts: &[Self], value: &Value, state: &mut State) -> Step<()> {
        state.meter.add(parts.len() as u64);
        match value {
            Value::List(list) if list.items.len() == parts.len() => parts
                .iter()
                .zip(&list.items)
                .try_for_each(|(part, item)| part.bind(item, state)),
            Value::Text(_) if value.length()? == parts.len() as i64 => parts
                .iter()
                .zip(value.iter()?)
                .try_for_each(|(part, letter)| part.bind(&letter, state)),
            _ => Err(fault()),
        }
    }

    #[inline(always)]
    fn bind_word(&self, word: i64, kind: Kind, state: &mut State) -> Step<()> {
        if let Self::Word(slot) = self {
            *state.word(*slot) = word;
            return Ok(());
        }
        self.bind(&state.boxed(word, kind), state)
    }
}

/// One item of a list: an expression, or the temporary variable of a loop with its kind.
#[derive(Clone, Copy)]
enum Entry<'n> {
    Node(&'n Node),
    Variable(usize, Option<Kind>),
}

type Visit<'v, 'a> = dyn FnMut(&mut Compiler<'a>, Entry) -> Action + 'v;

/// What one pass of a `for` does once its variable is set.
struct Pass {
    /// The loop ends once one of these is negative.
    cuts: Vec<Word>,
    action: Action,
    price: u64,
}

impl Pass {
    /// Runs a pass for each item, which `bind` gives to the loop's variable.
    #[inline(always)]
    fn repeat<T>(
        &self,
        items: impl Iterator<Item = T>,
        bind: impl Fn(T, &mut State) -> Step<()>,
        state: &mut State,
        env: &Env,
    ) -> Step<ControlFlow<()>> {
        for item in items {
            bind(item, state)?;
            state.meter.charge(self.price, env.budget)?;
            for cut in &self.cuts {
                if cut.get(state, env)? < 0 {
                    return CONTINUE;
                }
            }
            if (self.action)(state, env)?.is_break() {
                return BREAK;
            }
        }
        CONTINUE
    }
}

/// The mex of the numbers, in linear time. It reorders them.
fn least_missing(numbers: &mut [i64]) -> i64 {
    // Each number that is less than the length is swapped to the index that equals it.
    for place in 0..numbers.len() {
        while let Some(&displaced) = numbers
            .get(numbers[place] as usize)
            .filter(|&&other| other != numbers[place])
        {
            numbers[numbers[place] as usize] = numbers[place];
            numbers[place] = displaced;
        }
    }
    (0..)
        .zip(numbers.iter())
        .take_while(|(index, number)| index == *number)
        .count() as i64
}

impl<'a> Compiler<'a> {
    pub(super) fn variable(&self, slot: usize) -> Binder {
        Binder::variable(slot, Kind::of(&self.instance.slots[slot]))
    }

    pub(super) fn binder(&self, pattern: &Pattern) -> Binder {
        match pattern {
            Pattern::Bind { slot, .. } => self.variable(*slot),
            Pattern::Tuple(parts) => {
                Binder::Parts(parts.iter().map(|part| self.binder(part)).collect())
            }
        }
    }

    fn entry_word(&mut self, entry: Entry) -> Word {
        match entry {
            Entry::Node(node) => self.word(node),
            Entry::Variable(slot, Some(_)) => Word::Variable(slot),
            Entry::Variable(slot, None) => Any::Variable(slot).unboxed(),
        }
    }

    fn entry_value(&mut self, entry: Entry) -> Any {
        match entry {
            Entry::Node(node) => self.any(node),
            Entry::Variable(slot, kind) => Any::variable(slot, kind),
        }
    }

    /// Runs what `visit` compiles for each item of the list.
    fn each(&mut self, list: &Node, visit: &mut Visit<'_, 'a>) -> Action {
        match Stream::of(list, self.instance) {
            Stream::Clauses(clauses, body) => {
                self.clauses(clauses, &mut |compiler| visit(compiler, Entry::Node(body)))
            }
            Stream::Parts(parts) => {
                let parts: Vec<Action> = parts.iter().map(|part| self.each(part, visit)).collect();
                Box::new(move |state, env| {
                    for part in &parts {
                        if part(state, env)?.is_break() {
                            return BREAK;
                        }
                    }
                    CONTINUE
                })
            }
            Stream::Items => {
                let slot = self.temporary();
                let kind = Kind::of(&self.instance.shape(list).item());
                let (action, price) =
                    self.priced(|compiler| visit(compiler, Entry::Variable(slot, kind)));
                let binder = Binder::variable(slot, kind);
                self.pass_over(
                    list,
                    binder,
                    Pass {
                        cuts: Vec::new(),
                        action,
                        price: price + Prices::PASS,
                    },
                )
            }
        }
    }

    fn clauses(
        &mut self,
        clauses: &[Node],
        innermost: &mut dyn FnMut(&mut Self) -> Action,
    ) -> Action {
        let [clause, rest @ ..] = clauses else {
            return innermost(self);
        };
        let source = &clause.args[0];
        match &clause.op {
            Op::For(pattern) => {
                let ((cuts, action), price) = self.priced(|compiler| {
                    // A cut only saves passes, so one on numbers too large for a word can be left out.
                    let gaps = clause.args[1..].iter().map(|cut| &cut.args[0]);
                    let gaps: Vec<&Node> =
                        gaps.filter(|gap| compiler.kind(gap).is_some()).collect();
                    (
                        gaps.into_iter().map(|gap| compiler.word(gap)).collect(),
                        compiler.clauses(rest, innermost),
                    )
                });
                self.pass_over(
                    source,
                    self.binder(pattern),
                    Pass {
                        cuts,
                        action,
                        price: price + Prices::PASS,
                    },
                )
            }
            Op::Let(pattern) => {
                let binder = self.binder(pattern);
                let value = self.any(source);
                let inner = self.clauses(rest, innermost);
                Box::new(move |state, env| {
                    binder.bind(&value.get(state, env)?, state)?;
                    inner(state, env)
                })
            }
            _ if *self.instance.shape(source) == Shape::Truth(Some(true)) => {
                self.clauses(rest, innermost)
            }
            _ => {
                let condition = self.word(source);
                let (inner, price) = self.priced(|compiler| compiler.clauses(rest, innermost));
                Box::new(move |state, env| {
                    if condition.get(state, env)? == 0 {
                        return CONTINUE;
                    }
                    state.meter.add(price);
                    inner(state, env)
                })
            }
        }
    }

    /// One loop over a list, which is built first unless it is a range.
    fn pass_over(&mut self, list: &Node, binder: Binder, pass: Pass) -> Action {
        if list.is_range() && list.args.iter().all(|end| self.kind(end).is_some()) {
            let [first, end] = [&list.args[0], &list.args[1]].map(|end| self.word(end));
            let past_end = i64::from(list.op == Op::Binary(Binary::Through));
            return Box::new(move |state, env| {
                let numbers = first.get(state, env)?..end.get(state, env)?.saturating_add(past_end);
                pass.repeat(
                    numbers,
                    |number, state| binder.bind_word(number, Kind::Integer, state),
                    state,
                    env,
                )
            });
        }
        let items = if list.is_range() {
            self.range(list)
        } else {
            self.any(list)
        };
        Box::new(move |state, env| match &items.get(state, env)? {
            Value::List(list) => pass.repeat(
                list.items.iter(),
                |item, state| binder.bind(item, state),
                state,
                env,
            ),
            Value::Text(text) if text.is_ascii() => pass.repeat(
                text.bytes(),
                |letter, state| binder.bind_word(letter.into(), Kind::Letter, state),
                state,
                env,
            ),
            other => pass.repeat(
                other.iter()?,
                |item, state| binder.bind(&item, state),
                state,
                env,
            ),
        })
    }

    /// A comprehension or a range, as a list.
    pub(super) fn collected(&mut self, list: &Node) -> Any {
        let bytes = self.temporary();
        let fill = self.each(list, &mut |compiler, entry| {
            compiler.price += Prices::PASS;
            let item = compiler.entry_value(entry);
            Box::new(move |state, env| {
                let item = item.get(state, env)?;
                // A list may exceed the memory long before it is complete, so each item is counted as it is added.
                let size = Size::of_value(&item);
                *state.word(bytes) += env.prices.item_bytes(size) as i64;
                let held = *state.word(bytes) as u64;
                state.meter.hold(held);
                state.meter.add(size.copying());
                env.budget.grow(&mut state.items, 1)?;
                state.items.push(item);
                CONTINUE
            })
        });
        Any::code(move |state, env| {
            let start = state.items.len();
            *state.word(bytes) = 0;
            let _ = fill(state, env)?;
            state.meter.add(Size::of_numbers(0).copying());
            Ok(Value::list(state.items.drain(start..).collect())?)
        })
    }

    /// The operator of a fold, and its result for an empty list, which is `None` if that is a fault.
    fn folded_by(node: &Node) -> Option<(Binary, Option<i64>)> {
        match node.op {
            Op::Fold(Binary::Add) => Some((Binary::Add, Some(0))),
            Op::Fold(op @ (Binary::Min | Binary::Max | Binary::Gcd)) => Some((op, None)),
            Op::Function(ListFunction::NimSum) => Some((Binary::Xor, Some(0))),
            _ => None,
        }
    }

    fn price_of_folding(&self, node: &Node) -> u64 {
        self.prices.folding(
            &node.op,
            Size::of_shape(&self.instance.shape(&node.args[0]).item()),
        )
    }

    /// Compiles a fold on words, unless its items or its partial results may be too large for a word.
    pub(super) fn fold_of_words(&mut self, node: &Node) -> Option<Word> {
        let list = &node.args[0];
        let shape = self.instance.shape(list);
        let price = self.price_of_folding(node);
        if node.op == Op::Function(ListFunction::Len) {
            return Some(
                self.accumulated(list, Binary::Add, Some(0), price, &mut |_, _| {
                    Word::Constant(1)
                }),
            );
        }
        Kind::of(&shape.item())?;
        match node.op {
            Op::Fold(op @ (Binary::And | Binary::Or)) => {
                Some(self.quantified(list, op == Binary::Or))
            }
            Op::Function(ListFunction::Mex) => Some(self.mex(list, price)),
            _ => {
                let (op, start) = Self::folded_by(node)?;
                Kind::of(&shape.stages(op).into())?;
                Some(self.accumulated(list, op, start, price, &mut Self::entry_word))
            }
        }
    }

    fn accumulated(
        &mut self,
        list: &Node,
        op: Binary,
        empty: Option<i64>,
        price: u64,
        item: &mut dyn FnMut(&mut Self, Entry) -> Word,
    ) -> Word {
        // Without a result for the empty list, the total starts at a sentinel that no item or result can equal.
        let start = empty.unwrap_or(if op == Binary::Min {
            i64::MAX
        } else {
            i64::MIN
        });
        let total = self.temporary();
        let passes = self.each(list, &mut |compiler, entry| {
            compiler.price += price;
            let item = item(compiler, entry);
            Box::new(move |state, env| {
                let item = item.get(state, env)?;
                let total = state.word(total);
                *total = match op {
                    Binary::Xor => *total ^ item,
                    Binary::Min => item.min(*total),
                    Binary::Max => item.max(*total),
                    Binary::Gcd if *total == start => item.abs(),
                    _ => on_words(op, *total, item, env.budget)?,
                };
                CONTINUE
            })
        });
        Word::code(move |state, env| {
            *state.word(total) = start;
            let _ = passes(state, env)?;
            let total = *state.word(total);
            if empty.is_none() && total == start {
                Err(fault())
            } else {
                Ok(total)
            }
        })
    }

    /// Compiles `any` if `decisive` is true, and otherwise `all`.
    fn quantified(&mut self, list: &Node, decisive: bool) -> Word {
        let passes = self.each(list, &mut |compiler, entry| {
            let holds = compiler.entry_word(entry);
            Box::new(move |state, env| {
                if (holds.get(state, env)? != 0) == decisive {
                    BREAK
                } else {
                    CONTINUE
                }
            })
        });
        Word::code(move |state, env| Ok((passes(state, env)?.is_break() == decisive).into()))
    }

    fn mex(&mut self, list: &Node, price: u64) -> Word {
        let flags = mex_flags(list, self.instance);
        self.price += Prices::mex(flags);
        match flags {
            Some(count) => self.mex_by_flags(list, count as usize, price),
            None => self.mex_of_collected(list, price),
        }
    }

    /// A mex that sets a flag for each item. Its flags are stacked on those of the enclosing mexes.
    fn mex_by_flags(&mut self, list: &Node, count: usize, price: u64) -> Word {
        let passes = self.each(list, &mut |compiler, entry| {
            compiler.price += price;
            let item = compiler.entry_word(entry);
            Box::new(move |state, env| {
                let item = item.get(state, env)? as usize;
                let start = state.flags.len() - count;
                state.flags[start + item.min(count - 1)] = true;
                CONTINUE
            })
        });
        Word::code(move |state, env| {
            let start = state.flags.len();
            state.flags.resize(start + count, false);
            let _ = passes(state, env)?;
            let least = state.flags[start..]
                .iter()
                .take_while(|&&is_met| is_met)
                .count();
            state.flags.truncate(start);
            Ok(least as i64)
        })
    }

    fn mex_of_collected(&mut self, list: &Node, price: u64) -> Word {
        let passes = self.each(list, &mut |compiler, entry| {
            compiler.price += price;
            let item = compiler.entry_word(entry);
            Box::new(move |state, env| {
                let item = item.get(state, env)?;
                if state.mex_items.len() == state.mex_items.capacity() {
                    state.meter.hold(
                        env.prices
                            .growing_bytes(Size::of_numbers(state.mex_items.len() as u64)),
                    );
                    env.budget.grow(&mut state.mex_items, 1)?;
                }
                state.mex_items.push(item);
                CONTINUE
            })
        });
        Word::code(move |state, env| {
            let start = state.mex_items.len();
            let _ = passes(state, env)?;
            let least = least_missing(&mut state.mex_items[start..]);
            state.mex_items.truncate(start);
            Ok(least)
        })
    }

    /// A sum or an xor of numbers of any size.
    pub(super) fn fold_of_values(&mut self, node: &Node) -> Option<Any> {
        let (op, Some(start)) = Self::folded_by(node)? else {
            return None;
        };
        let price = self.price_of_folding(node);
        let total = self.temporary();
        let passes = self.each(&node.args[0], &mut |compiler, entry| {
            compiler.price += price;
            let item = compiler.entry_value(entry);
            Box::new(move |state, env| {
                let item = item.get(state, env)?;
                *state.value(total) = op.apply(state.value(total), &item, env.budget)?;
                CONTINUE
            })
        });
        Some(Any::code(move |state, env| {
            *state.value(total) = start.into();
            let _ = passes(state, env)?;
            Ok(state.value(total).clone())
        }))
    }
}
