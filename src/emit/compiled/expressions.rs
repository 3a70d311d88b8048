//! Compiles expressions. One whose value fits a machine word works on unboxed words. Any other works on the
//! interpreter's values.

use smallvec::SmallVec;

use super::Compiler;
use super::code::{Any, Word};
use super::meter::{Step, fault};
use super::state::{Kind, unboxed};
use crate::base::{Budget, Int, Result};
use crate::emit::bounds::Shape;
use crate::emit::cost::{Prices, Size, is_streamed};
use crate::emit::with_stack;
use crate::ir::{Args, Binary, ListFunction, Node, Op, Unary, Value};

/// Applies an operator to two words. Cases that the fast path declines, such as a negative divisor, use the
/// interpreter's exact arithmetic.
#[inline(always)]
pub(super) fn on_words(op: Binary, left: i64, right: i64, budget: &Budget) -> Step<i64> {
    #[cold]
    fn exactly(op: Binary, left: i64, right: i64, budget: &Budget) -> Step<i64> {
        unboxed(&op.apply(&left.into(), &right.into(), budget)?)
    }
    op.on_words(left, right)
        .map_or_else(|| exactly(op, left, right, budget), Ok)
}

/// Each common operator gets a closure of its own, so that none has to be looked up while the code runs.
fn binary(op: Binary, left: Word, right: Word) -> Word {
    macro_rules! specialised {
        ($($name:ident)*) => {
            match op {
                $(Binary::$name => Word::code(move |state, env| {
                    on_words(Binary::$name, left.get(state, env)?, right.get(state, env)?, env.budget)
                }),)*
                _ => Word::code(move |state, env| on_words(op, left.get(state, env)?, right.get(state, env)?, env.budget)),
            }
        };
    }
    if let Word::Constant(divisor) = right
        && divisor > 0
        && divisor.count_ones() == 1
    {
        match op {
            Binary::Divide => {
                return binary(
                    Binary::ShiftRight,
                    left,
                    Word::Constant(divisor.ilog2().into()),
                );
            }
            Binary::Remainder => return binary(Binary::BitAnd, left, Word::Constant(divisor - 1)),
            _ => {}
        }
    }
    specialised!(Add Subtract Multiply Divide Remainder BitAnd BitOr Xor ShiftRight Min Max Equal NotEqual Less AtMost Greater AtLeast)
}

/// A short-circuit `or` if `decisive` is true, and otherwise a short-circuit `and`.
fn short_circuit(decisive: bool, first: Word, (second, price): (Word, u64)) -> Word {
    Word::code(move |state, env| {
        if (first.get(state, env)? != 0) == decisive {
            return Ok(decisive.into());
        }
        state.meter.add(price);
        second.get(state, env)
    })
}

#[inline(always)]
fn item_at(list: &Value, index: i64) -> Step<&Value> {
    let Value::List(list) = list else {
        return Err(fault());
    };
    list.items.get(index as usize).ok_or_else(fault)
}

#[inline(always)]
fn word_at(sequence: &Value, index: i64) -> Step<i64> {
    match sequence {
        Value::Text(text) => text
            .as_bytes()
            .get(index as usize)
            .map(|&letter| letter.into())
            .ok_or_else(fault),
        list => unboxed(item_at(list, index)?),
    }
}

/// Applies an operation to evaluated arguments, as the interpreter does.
fn applied(op: &Op, args: Args, budget: &Budget) -> Result<Value> {
    match op {
        Op::Unary(op) => op.apply(&args[0], budget),
        Op::Binary(op) => args[1..].iter().try_fold(args[0].clone(), |left, right| {
            op.apply(&left, right, budget)
        }),
        Op::Fold(op) => op.fold(&args[0], budget),
        Op::Function(function) => function.apply(&args, budget),
        Op::List => Value::list(args.into_vec()),
        _ => unreachable!("a unit has no other operation on values"),
    }
}

impl Compiler<'_> {
    pub(super) fn kind(&self, node: &Node) -> Option<Kind> {
        Kind::of(self.instance.shape(node))
    }

    fn is_integer(&self, node: &Node) -> bool {
        self.kind(node) == Some(Kind::Integer)
    }

    /// The code for a node whose value fits a word, or that is never reached.
    pub(super) fn word(&mut self, node: &Node) -> Word {
        with_stack(|| {
            self.on_words(node)
                .unwrap_or_else(|| self.on_values(node).unboxed())
        })
    }

    pub(super) fn any(&mut self, node: &Node) -> Any {
        with_stack(|| match (&node.op, self.kind(node)) {
            (Op::Const(value), _) => Any::Constant(value.clone()),
            (_, Some(kind)) if let Some(word) = self.on_words(node) => word.boxed(kind),
            _ => self.on_values(node),
        })
    }

    /// Adds the price of the node's own operation, from the bounds of its arguments.
    fn pay_for(&mut self, node: &Node) {
        let args: Vec<Size> = node
            .args
            .iter()
            .map(|arg| Size::of_node(arg, self.instance))
            .collect();
        self.price += self
            .prices
            .operation(&node.op, &args, Size::of_node(node, self.instance));
    }

    /// The code for a node whose value fits a word, if it needs no boxed value for its own operation.
    fn on_words(&mut self, node: &Node) -> Option<Word> {
        let args = &node.args[..];
        self.kind(node)?;
        Some(match &node.op {
            _ if let Some(holds) = self.instance.settled(node) => Word::Constant(holds.into()),
            Op::Const(value) => Word::Constant(unboxed(value).ok()?),
            Op::Slot(slot) => {
                Kind::of(&self.instance.slots[*slot]).map(|_| Word::Variable(*slot))?
            }
            Op::Def(_) | Op::Recur => self.call_for_word(node),
            Op::If => {
                let (condition, [(yes, yes_price), (no, no_price)]) = self.choice(args, Self::word);
                Word::code(move |state, env| {
                    let (branch, price) = if condition.get(state, env)? != 0 {
                        (&yes, yes_price)
                    } else {
                        (&no, no_price)
                    };
                    state.meter.add(price);
                    branch.get(state, env)
                })
            }
            Op::Binary(op @ (Binary::And | Binary::Or)) => {
                let first = self.word(&args[0]);
                args[1..].iter().fold(first, |all, arg| {
                    short_circuit(
                        *op == Binary::Or,
                        all,
                        self.priced(|compiler| compiler.word(arg)),
                    )
                })
            }
            Op::Chain(chain) => {
                let first = self.comparison(chain[0], &args[0], &args[1]);
                (1..chain.len()).fold(first, |all, place| {
                    short_circuit(
                        false,
                        all,
                        self.priced(|compiler| {
                            compiler.comparison(chain[place], &args[place], &args[place + 1])
                        }),
                    )
                })
            }
            Op::Binary(op) if op.gives_truth() => self.comparison(*op, &args[0], &args[1]),
            Op::Binary(Binary::Index) if self.is_integer(&args[1]) => self.item(node)?,
            Op::Binary(op)
                if self.is_integer(node) && args.iter().all(|arg| self.is_integer(arg)) =>
            {
                self.pay_for(node);
                let first = self.word(&args[0]);
                args[1..]
                    .iter()
                    .fold(first, |left, right| binary(*op, left, self.word(right)))
            }
            Op::Unary(Unary::Not) => binary(Binary::Xor, self.word(&args[0]), Word::Constant(1)),
            Op::Unary(op) if op.on_word(1).is_some() && self.is_integer(&args[0]) => {
                self.pay_for(node);
                let op = *op;
                let operand = self.word(&args[0]);
                Word::code(move |state, env| op.on_word(operand.get(state, env)?).ok_or_else(fault))
            }
            _ if is_streamed(node, self.instance) => self.fold_of_words(node)?,
            Op::Function(ListFunction::Len) => {
                let sequence = self.any(&args[0]);
                Word::code(move |state, env| {
                    sequence.with(state, env, |value| {
                        value.length()?.to_i64().ok_or_else(fault)
                    })
                })
            }
            _ => return None,
        })
    }

    /// Compiles the condition of an `if`, and each branch with its price. If the bounds decide the condition, the
    /// emitted program omits it, so it costs nothing.
    fn choice<T>(
        &mut self,
        args: &[Node],
        branch: fn(&mut Self, &Node) -> T,
    ) -> (Word, [(T, u64); 2]) {
        let (mut condition, price) = self.priced(|compiler| compiler.word(&args[0]));
        if self.instance.only_branch(args).is_none() {
            self.price += price + Prices::PASS;
        } else if let Word::Code(code) = condition {
            condition = Word::code(move |state, env| {
                let before = state.meter.snapshot();
                let holds = code(state, env);
                state.meter.restore(before);
                holds
            });
        }
        (
            condition,
            [&args[1], &args[2]].map(|node| self.priced(|compiler| branch(compiler, node))),
        )
    }

    fn comparison(&mut self, op: Binary, left: &Node, right: &Node) -> Word {
        self.price += 1;
        if op.is_order() && self.kind(left).is_some() && self.kind(left) == self.kind(right) {
            return binary(op, self.word(left), self.word(right));
        }
        if op.is_membership() && right.is_range() {
            let item = self.any(left);
            let range = self.range(right);
            return Word::code(move |state, env| {
                unboxed(&op.apply(&item.get(state, env)?, &range.get(state, env)?, env.budget)?)
            });
        }
        self.operation(Op::Binary(op), &[left, right]).unboxed()
    }

    /// An item that fits a word, taken without copying the lists around it.
    fn item(&mut self, node: &Node) -> Option<Word> {
        let [sequence, index] = [&node.args[0], &node.args[1]];
        if let Shape::Text {
            is_ascii: false, ..
        } = self.instance.shape(sequence)
        {
            return None;
        }
        self.pay_for(node);
        let index = self.word(index);
        if let Some((Binary::Index, rows, row)) = sequence.sides()
            && self.is_integer(row)
            && matches!(self.instance.shape(rows), Shape::List { .. })
        {
            self.pay_for(sequence);
            let rows = self.any(rows);
            let row = self.word(row);
            return Some(Word::code(move |state, env| {
                let row = row.get(state, env)?;
                let index = index.get(state, env)?;
                rows.with(state, env, |rows| word_at(item_at(rows, row)?, index))
            }));
        }
        let sequence = self.any(sequence);
        Some(Word::code(move |state, env| {
            let index = index.get(state, env)?;
            sequence.with(state, env, |sequence| word_at(sequence, index))
        }))
    }

    /// A range as a lazy value, without a list of its numbers.
    pub(super) fn range(&mut self, range: &Node) -> Any {
        let [first, end] = [&range.args[0], &range.args[1]].map(|end| self.any(end));
        let past_end = Int::from(i64::from(range.op == Op::Binary(Binary::Through)));
        Any::code(move |state, env| {
            let first = first.get(state, env)?.int()?.clone();
            Ok(Value::range(
                first,
                &(end.get(state, env)?.int()? + &past_end),
            ))
        })
    }

    fn on_values(&mut self, node: &Node) -> Any {
        let args = &node.args[..];
        match &node.op {
            _ if *self.instance.shape(node) == Shape::Never => Any::code(|_, _| Err(fault())),
            Op::Const(value) => Any::Constant(value.clone()),
            Op::Slot(slot) => Any::variable(*slot, Kind::of(&self.instance.slots[*slot])),
            Op::Def(_) | Op::Recur => self.call_for_value(node),
            Op::If => {
                let is_copied = self.instance.only_branch(args).is_none();
                let (condition, [(yes, yes_price), (no, no_price)]) = self.choice(args, Self::any);
                Any::code(move |state, env| {
                    let (branch, price) = if condition.get(state, env)? != 0 {
                        (&yes, yes_price)
                    } else {
                        (&no, no_price)
                    };
                    let value = branch.get(state, env)?;
                    state.meter.add(
                        price
                            + if is_copied {
                                Size::of_value(&value).copying()
                            } else {
                                0
                            },
                    );
                    Ok(value)
                })
            }
            _ if node.op == Op::Each || node.is_range() => self.collected(node),
            _ if is_streamed(node, self.instance)
                && let Some(fold) = self.fold_of_values(node) =>
            {
                fold
            }
            op => self.operation(op.clone(), &args.iter().collect::<Vec<_>>()),
        }
    }

    /// An operation that the interpreter carries out. It is priced by the sizes that its values turn out to have.
    fn operation(&mut self, op: Op, args: &[&Node]) -> Any {
        let is_index = op == Op::Binary(Binary::Index);
        let is_slice = is_index && args[1].is_range();
        let mut codes = Vec::new();
        for (place, arg) in args.iter().enumerate() {
            let code = if is_slice && place == 1 {
                self.range(arg)
            } else {
                self.any(arg)
            };
            codes.push((code, arg.is_spelled_out()));
        }
        Any::code(move |state, env| {
            let mut values = Args::new();
            let mut sizes = SmallVec::<[Size; 3]>::new();
            for (code, is_constant) in &codes {
                let value = code.get(state, env)?;
                sizes.push(Size::of_value(&value).constant_if(*is_constant));
                values.push(value);
            }
            let result = match op {
                Op::Function(ListFunction::PlacementValue) => {
                    state
                        .meter
                        .timed(env.prices.search_step(), env.budget, |budget| {
                            applied(&op, values, budget)
                        })?
                }
                _ => applied(&op, values, env.budget)?,
            };
            let size = Size::of_value(&result);
            if size.is_sequence() && (is_slice || !is_index) {
                state.meter.hold(env.prices.bytes(size));
            }
            state
                .meter
                .charge(env.prices.operation(&op, &sizes, size), env.budget)
                .map(|()| result)
        })
    }
}
