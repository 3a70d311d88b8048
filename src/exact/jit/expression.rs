//! Translates integer and boolean expressions. Each integer carries its range, so most overflow checks vanish.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};

use super::helpers;
use super::translator::{LEAST, MOST, Translator, Word};
use crate::exact::cranelift::{Emit, comparison};
use crate::ir::{Binary, Machine, Node, Op, Unary, Value};

/// The fuel that a call to a helper burns.
const HELPER_FUEL: i64 = 64;

impl Translator<'_> {
    /// Declines the position if the word is below `least`, and narrows its range to match.
    fn at_least(&mut self, word: Word, least: i64) -> Word {
        if word.least < least.into() {
            self.decline_unless(IntCC::SignedGreaterThanOrEqual, word.ssa, least);
        }
        Word::int(
            word.ssa,
            word.least.max(least.into()),
            word.most.max(least.into()),
        )
    }

    fn helper(&mut self, function: helpers::Arithmetic, left: Word, right: Word) -> ir::Value {
        let fuel = self.literal(HELPER_FUEL);
        self.spend_fuel(fuel);
        let result = self.call(function as usize, &[left.ssa, right.ssa]);
        self.decline_unless(IntCC::NotEqual, result, helpers::NO_RESULT);
        result
    }

    pub(super) fn constant(&self, node: &Node) -> Option<Value> {
        Machine::closed(self.program, node, self.budget)
    }

    /// Stores a list of integers. The word is its address, with the range of its items.
    pub(super) fn table(&mut self, items: &[Value]) -> Option<Word> {
        let items: Box<[i64]> = items.iter().map(Value::word).collect::<Option<_>>()?;
        let address = self.literal(items.as_ptr().expose_provenance() as i64);
        let table = Word::int(
            address,
            (*items.iter().min()?).into(),
            (*items.iter().max()?).into(),
        );
        self.lists.push(items);
        Some(table)
    }

    /// The item of a table at an index that is in range.
    pub(super) fn item(&mut self, table: Word, index: ir::Value) -> Word {
        let width = self.literal(8);
        let offset = self.builder.ins().imul(index, width);
        let address = self.builder.ins().iadd(table.ssa, offset);
        Word {
            ssa: self
                .builder
                .ins()
                .load(I64, MemFlagsData::trusted(), address, 0),
            ..table
        }
    }

    /// The first and last item of a range. The outer `None` means that the node is no range, and the inner one that its
    /// ends cannot be compiled.
    pub(super) fn range(&mut self, node: &Node) -> Option<Option<[Word; 2]>> {
        match node.op {
            Op::Binary(op @ (Binary::Through | Binary::Until)) => {
                Some(self.ints(&node.args).map(|ends| {
                    let past = self.number((op == Binary::Until).into());
                    [ends[0], self.arithmetic(Binary::Subtract, ends[1], past)]
                }))
            }
            _ => match self.constant(node)? {
                Value::Range(range) if range.step == 1 => Some(Some([
                    self.number(range.first.to_i64()?),
                    self.number(range.last().to_i64()?),
                ])),
                _ => None,
            },
        }
    }

    pub(super) fn int(&mut self, node: &Node) -> Option<Word> {
        self.word(node).filter(|word| !word.boolean)
    }

    pub(super) fn ints(&mut self, nodes: &[Node]) -> Option<Vec<Word>> {
        nodes.iter().map(|node| self.int(node)).collect()
    }

    pub(super) fn test(&mut self, node: &Node) -> Option<ir::Value> {
        self.word(node)
            .filter(|word| word.boolean)
            .map(|word| word.ssa)
    }

    pub(super) fn word(&mut self, node: &Node) -> Option<Word> {
        self.count()?;
        match self.constant(node) {
            Some(Value::Int(int)) => return Some(self.number(int.to_i64()?)),
            Some(Value::Bool(flag)) => {
                return Some(Word {
                    boolean: true,
                    ..self.number(flag.into())
                });
            }
            _ => {}
        }
        let args = &node.args[..];
        match &node.op {
            Op::Slot(slot) => self.slots[*slot],
            Op::Binary(Binary::Index) => {
                let Value::List(list) = self.constant(&args[0])? else {
                    return None;
                };
                let table = self.table(&list.items)?;
                let index = self.int(&args[1])?.ssa;
                self.decline_unless(IntCC::UnsignedLessThan, index, list.items.len() as i64);
                Some(self.item(table, index))
            }
            Op::Unary(Unary::Not) => self
                .test(&args[0])
                .map(|holds| self.compare(IntCC::Equal, holds, 0))
                .map(|fails| self.flag(fails)),
            Op::Binary(op @ (Binary::And | Binary::Or)) => {
                let first = self.word(&args[0]).filter(|word| word.boolean)?;
                let decisive = *op == Binary::Or;
                self.choice(first.ssa, |this, holds| {
                    if holds == decisive {
                        Some(Word {
                            least: 0,
                            most: 1,
                            ..first
                        })
                    } else {
                        this.word(&args[1])
                    }
                })
            }
            Op::If => self.test(&args[0]).and_then(|holds| {
                self.choice(holds, |this, holds| {
                    this.word(&args[if holds { 1 } else { 2 }])
                })
            }),
            Op::Chain(chain) => self
                .word(&args[0])
                .and_then(|left| self.chain(left, chain, &args[1..])),
            Op::Def(id) => {
                let function = self.program.def(*id);
                let args = args
                    .iter()
                    .map(|arg| self.word(arg))
                    .collect::<Option<_>>()?;
                self.framed(args, function.slots, |this| this.word(&function.body))
            }
            Op::Fold(op @ (Binary::Add | Binary::Or | Binary::And)) if args[0].op == Op::Each => {
                self.fold(*op, &args[0])
            }
            Op::Binary(op) if op.gives_truth() => self
                .word(&args[0])
                .and_then(|left| self.chain(left, &[*op], &args[1..])),
            Op::Binary(op) => {
                let words = self.ints(args)?;
                words[1..]
                    .iter()
                    .try_fold(words[0], |joined, &next| self.binary(*op, joined, next))
            }
            Op::Unary(op) => self
                .int(&args[0])
                .and_then(|operand| self.unary(*op, operand)),
            _ => None,
        }
    }

    /// One of two words of the same type.
    fn choice(
        &mut self,
        condition: ir::Value,
        mut branch: impl FnMut(&mut Self, bool) -> Option<Word>,
    ) -> Option<Word> {
        let result = self.variable(0);
        let mut words = Vec::new();
        self.either(condition, |this, holds| {
            words.push(branch(this, holds)?);
            this.builder.def_var(result, words.last()?.ssa);
            Some(())
        })?;
        let least = words[0].least.min(words[1].least);
        let most = words[0].most.max(words[1].most);
        let boolean = words[0].boolean;
        (boolean == words[1].boolean).then(|| Word {
            ssa: self.builder.use_var(result),
            least,
            most,
            boolean,
        })
    }

    /// A chain of comparisons such as `a < b <= c`, whose first operand is `left`.
    fn chain(&mut self, left: Word, chain: &[Binary], rest: &[Node]) -> Option<Word> {
        let condition = match chain[0] {
            Binary::In | Binary::NotIn if chain.len() == 1 && !left.boolean => {
                let found = self.membership(left.ssa, &rest[0])?;
                let wanted = self
                    .builder
                    .ins()
                    .iconst(I8, i64::from(chain[0] == Binary::In));
                let holds = self.builder.ins().icmp(IntCC::Equal, found, wanted);
                return Some(self.flag(holds));
            }
            op => comparison(op)?,
        };
        let right = self
            .word(&rest[0])
            .filter(|right| right.boolean == left.boolean)?;
        let holds = self.builder.ins().icmp(condition, left.ssa, right.ssa);
        let first = self.flag(holds);
        if chain.len() == 1 {
            return Some(first);
        }
        self.choice(holds, |this, holds| {
            if holds {
                this.chain(right, &chain[1..], &rest[1..])
            } else {
                Some(first)
            }
        })
    }

    fn membership(&mut self, sought: ir::Value, list: &Node) -> Option<ir::Value> {
        if let Some(ends) = self.range(list) {
            let above =
                self.builder
                    .ins()
                    .icmp(IntCC::SignedGreaterThanOrEqual, sought, ends?[0].ssa);
            let below = self
                .builder
                .ins()
                .icmp(IntCC::SignedLessThanOrEqual, sought, ends?[1].ssa);
            return Some(self.builder.ins().band(above, below));
        }
        let items = match (self.constant(list), &list.op) {
            (Some(Value::List(list)), _) => list
                .items
                .iter()
                .map(|item| self.count().and(item.word()).map(|item| self.number(item)))
                .collect::<Option<_>>()?,
            (_, Op::List) => self.ints(&list.args)?,
            _ => return None,
        };
        let none = self.builder.ins().iconst(I8, 0);
        Some(items.iter().fold(none, |found, item| {
            let equal = self.builder.ins().icmp(IntCC::Equal, sought, item.ssa);
            self.builder.ins().bor(found, equal)
        }))
    }

    /// `sum`, `any` or `all` over a comprehension.
    fn fold(&mut self, op: Binary, comprehension: &Node) -> Option<Word> {
        let (clauses, body) = comprehension.clauses();
        let result = self.variable((op == Binary::And).into());
        let done = self.builder.create_block();
        self.each(clauses, None, &mut |this| {
            if op == Binary::Add {
                let term = this.int(body)?;
                this.update(result, |this, sum| {
                    this.arithmetic(Binary::Add, Word::any(sum), term).ssa
                });
            } else {
                let holds = this.test(body)?;
                this.builder.def_var(result, holds);
                let undecided = this.compare(IntCC::Equal, holds, (op == Binary::And).into());
                this.require(undecided, done);
            }
            Some(())
        })?;
        self.enter(done);
        let ssa = self.builder.use_var(result);
        Some(if op == Binary::Add {
            Word::any(ssa)
        } else {
            Word::boolean(ssa)
        })
    }

    pub(super) fn negated(&mut self, word: Word) -> Word {
        let zero = self.number(0);
        self.arithmetic(Binary::Subtract, zero, word)
    }

    /// A sum, difference or product, checked only if its range could overflow.
    fn arithmetic(&mut self, op: Binary, left: Word, right: Word) -> Word {
        let apply = |a: i128, b: i128| match op {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            _ => a * b,
        };
        let corners = [left.least, left.most]
            .map(|a| [right.least, right.most].map(|b| apply(a, b)))
            .concat();
        let least = corners.iter().copied().fold(i128::MAX, Ord::min);
        let most = corners.into_iter().fold(i128::MIN, Ord::max);
        let ins = self.builder.ins();
        let a = left.ssa;
        let b = right.ssa;
        if LEAST <= least && most <= MOST {
            let result = match op {
                Binary::Add => ins.iadd(a, b),
                Binary::Subtract => ins.isub(a, b),
                _ => ins.imul(a, b),
            };
            return Word::int(result, least, most);
        }
        let (result, overflow) = match op {
            Binary::Add => ins.sadd_overflow(a, b),
            Binary::Subtract => ins.ssub_overflow(a, b),
            _ => ins.smul_overflow(a, b),
        };
        let overflow = self.flag(overflow).ssa;
        self.decline_unless(IntCC::Equal, overflow, 0);
        Word::int(result, least, most)
    }

    pub(super) fn binary(&mut self, op: Binary, left: Word, right: Word) -> Option<Word> {
        let a = left.ssa;
        let b = right.ssa;
        let bitwise = |ssa| {
            if left.least >= 0 && right.least >= 0 {
                Word::int(
                    ssa,
                    0,
                    (left.most.max(right.most) as u128 + 1).next_power_of_two() as i128 - 1,
                )
            } else {
                Word::any(ssa)
            }
        };
        Some(match op {
            Binary::Add | Binary::Subtract | Binary::Multiply => self.arithmetic(op, left, right),
            Binary::Divide | Binary::Remainder => self.divide(op, left, right),
            Binary::Power if (right.least, right.most) == (2, 2) => {
                self.arithmetic(Binary::Multiply, left, left)
            }
            Binary::Min => Word::int(
                self.builder.ins().smin(a, b),
                left.least.min(right.least),
                left.most.min(right.most),
            ),
            Binary::Max => Word::int(
                self.builder.ins().smax(a, b),
                left.least.max(right.least),
                left.most.max(right.most),
            ),
            Binary::ShiftRight => {
                self.decline_unless(IntCC::UnsignedLessThan, b, 64);
                Word::int(
                    self.builder.ins().sshr(a, b),
                    left.least.min(0),
                    left.most.max(0),
                )
            }
            Binary::BitAnd => bitwise(self.builder.ins().band(a, b)),
            Binary::BitOr => bitwise(self.builder.ins().bor(a, b)),
            Binary::Xor => bitwise(self.builder.ins().bxor(a, b)),
            _ => {
                let result = self.helper(helpers::arithmetic(op)?, left, right);
                match op {
                    Binary::Gcd | Binary::Iroot => {
                        Word::int(result, 0, left.magnitude().max(right.magnitude()))
                    }
                    Binary::NimMul => Word::int(result, 0, MOST),
                    _ => Word::any(result),
                }
            }
        })
    }

    /// Rounds down. A divisor that is not positive is left to the interpreter.
    fn divide(&mut self, op: Binary, dividend: Word, divisor: Word) -> Word {
        let divisor = self.at_least(divisor, 1);
        // For a negative x, x / d rounded down is !(!x / d).
        let top = self.literal(63);
        let sign = if dividend.least < 0 {
            self.builder.ins().sshr(dividend.ssa, top)
        } else {
            self.literal(0)
        };
        let natural = self.builder.ins().bxor(dividend.ssa, sign);
        let quotient =
            if dividend.magnitude().max(divisor.most) < 1 << 32 && divisor.least < divisor.most {
                let [a, b] = [natural, divisor.ssa]
                    .map(|wide| self.builder.ins().ireduce(ir::types::I32, wide));
                let narrow = self.builder.ins().udiv(a, b);
                self.builder.ins().uextend(I64, narrow)
            } else {
                self.builder.ins().udiv(natural, divisor.ssa)
            };
        let quotient = self.builder.ins().bxor(quotient, sign);
        if op == Binary::Divide {
            return Word::int(
                quotient,
                dividend.least.min(0),
                dividend.most.max(0) / divisor.least,
            );
        }
        let multiple = self.builder.ins().imul(quotient, divisor.ssa);
        Word::int(
            self.builder.ins().isub(dividend.ssa, multiple),
            0,
            divisor.most - 1,
        )
    }

    fn unary(&mut self, op: Unary, operand: Word) -> Option<Word> {
        Some(match op {
            Unary::Negate => self.negated(operand),
            Unary::Abs | Unary::Lowbit => {
                let negated = self.negated(operand).ssa;
                let ins = self.builder.ins();
                let result = if op == Unary::Abs {
                    ins.smax(operand.ssa, negated)
                } else {
                    ins.band(operand.ssa, negated)
                };
                Word::int(result, 0, operand.magnitude())
            }
            Unary::Isqrt => Word::int(
                self.helper(helpers::isqrt, operand, operand),
                0,
                operand.magnitude().isqrt(),
            ),
            Unary::IsPrime => Word::boolean(self.helper(helpers::is_prime, operand, operand)),
            Unary::Popcount | Unary::Bitlen | Unary::TrailingZeros => {
                let value = self
                    .at_least(operand, (op == Unary::TrailingZeros).into())
                    .ssa;
                Word::int(self.count_bits(op, value), 0, 64)
            }
            _ => return None,
        })
    }
}
