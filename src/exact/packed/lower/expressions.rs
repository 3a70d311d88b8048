//! Lowers expressions that give a value.

use super::{Lowered, Lowerer, Purpose, Word};
use crate::base::primes;
use crate::exact::packed::code::{Instruction, Register, helper};
use crate::exact::packed::sort::Sort;
use crate::ir::{Binary, Machine, Node, Op, Type, Unary, Value};

/// A costly operator uses as much fuel as copying this many bytes.
const COSTLY_BYTES: usize = 256;

impl Lowerer<'_> {
    pub(super) fn value(&mut self, node: &Node) -> Option<Lowered> {
        self.count()?;
        if node.ty == Type::Position {
            return None;
        }
        if let Some(constant) =
            Machine::closed(self.program, node, self.budget).and_then(|value| self.constant(&value))
        {
            return Some(constant);
        }
        let args = &node.args[..];
        let word = match &node.op {
            Op::Slot(slot) => return self.slots[*slot].clone(),
            Op::Def(def) => return self.call(*def, args, Purpose::Value),
            Op::List => {
                return args
                    .iter()
                    .map(|item| self.value(item))
                    .collect::<Option<_>>()
                    .map(Lowered::Items);
            }
            Op::Binary(op @ (Binary::Through | Binary::Until)) => {
                let first = self.int(&args[0])?;
                let end = self.int(&args[1])?;
                let past = if *op == Binary::Through {
                    self.builder.with_number(end, Binary::Add, 1)
                } else {
                    end
                };
                return Some(Lowered::Range { first, past });
            }
            Op::Chain(_) | Op::Unary(Unary::Not) => self.truth(node)?,
            Op::Binary(op) if op.gives_truth() => self.truth(node)?,
            Op::Binary(op) => {
                let first = self.value(&args[0])?;
                return args[1..].iter().try_fold(first, |joined, arg| {
                    let next = self.value(arg)?;
                    self.binary(*op, joined, next).map(Lowered::Word)
                });
            }
            Op::Unary(op) => self
                .int(&args[0])
                .and_then(|operand| self.unary(*op, operand))?,
            Op::If => self.choice(args)?,
            Op::Fold(op) => self.fold(*op, &args[0])?,
            Op::Each => self.collected(node)?,
            Op::Function(function) if function.is_stream() => self.collected(node)?,
            Op::Function(function) => self.function(*function, args)?,
            _ => return None,
        };
        Some(Lowered::Word(word))
    }

    fn constant(&mut self, value: &Value) -> Option<Lowered> {
        if let Value::Range(range) = value {
            if range.step != 1 {
                return None;
            }
            let first = range.first.to_i64()?;
            let past = range.at(&range.length).to_i64()?;
            return Some(Lowered::Range {
                first: self.builder.number(first),
                past: self.builder.number(past),
            });
        }
        let (word, sort) = match (value, Sort::of(value)) {
            (Value::Text(text), _) if let [letter] = text.as_bytes() => {
                ((*letter).into(), Sort::Letter)
            }
            (_, Some(sort)) => (self.arena.import(value)?, sort),
            (Value::List(list), None) => {
                let items = list
                    .items
                    .iter()
                    .map(|item| self.count().and_then(|()| self.constant(item)));
                return items.collect::<Option<_>>().map(Lowered::Items);
            }
            _ => return None,
        };
        Some(Lowered::Word(Word::new(self.builder.number(word), sort)))
    }

    pub(super) fn word(&mut self, node: &Node) -> Option<Word> {
        self.value(node).and_then(|value| self.built(value))
    }

    pub(super) fn int(&mut self, node: &Node) -> Option<Register> {
        self.word(node).and_then(|word| as_int(&word))
    }

    pub(super) fn binary(&mut self, op: Binary, left: Lowered, right: Lowered) -> Option<Word> {
        let left = self.built(left)?;
        if op == Binary::Index {
            return self.indexed(left, right);
        }
        let right = self.built(right)?;
        match (op, left.sort.join(&right.sort)?) {
            (Binary::Add, Sort::Nothing) => Some(left),
            (_, Sort::Int | Sort::Nothing) => Some(Word::new(
                self.arithmetic(op, left.register, right.register)?,
                Sort::Int,
            )),
            (Binary::Add, Sort::Letter | Sort::Text | Sort::List(_)) => self.joined(left, right),
            (Binary::Min | Binary::Max, _) => {
                let [left, right] = [left, right].map(|word| self.boxed(word));
                let result = Word::new(
                    self.builder.variable(left.register),
                    left.sort.join(&right.sort)?,
                );
                self.improve(op, &result, &right).map(|()| result)
            }
            _ => None,
        }
    }

    /// Replaces the variable `best` by `other` if that is less, or for `Max` greater.
    fn improve(&mut self, op: Binary, best: &Word, other: &Word) -> Option<()> {
        let stays = self.builder.label();
        let [left, right] = self.comparable(best.clone(), other.clone())?;
        self.builder.branch(
            left,
            if op == Binary::Min {
                Binary::AtMost
            } else {
                Binary::AtLeast
            },
            right,
            stays,
        );
        self.builder.assign(best.register, other.register);
        self.builder.place(stays);
        Some(())
    }

    fn arithmetic(&mut self, op: Binary, left: Register, right: Register) -> Option<Register> {
        macro_rules! costly {
            ($op:ident) => {
                helper!(|runtime, left, right| {
                    runtime.burn(COSTLY_BYTES);
                    Binary::$op.on_words(left, right)
                })
            };
        }
        let helper = match op {
            Binary::Power if self.builder.constant(right) == Some(2) => {
                return self.arithmetic(Binary::Multiply, left, left);
            }
            Binary::Power if self.builder.constant(left) == Some(2) => {
                let one = self.builder.number(1);
                return self.arithmetic(Binary::ShiftLeft, one, right);
            }
            Binary::Power => costly!(Power),
            Binary::Gcd => costly!(Gcd),
            Binary::NimMul => costly!(NimMul),
            Binary::Iroot => costly!(Iroot),
            _ => return Some(self.builder.binary(left, op, right)),
        };
        Some(self.builder.help(helper, &[left, right]))
    }

    fn unary(&mut self, op: Unary, operand: Register) -> Option<Word> {
        let register = match op {
            Unary::IsPrime => {
                let is_prime = helper!(|runtime, number| {
                    runtime.burn(COSTLY_BYTES);
                    Some(
                        u64::try_from(number)
                            .is_ok_and(primes::is_prime_word)
                            .into(),
                    )
                });
                return Some(Word::new(
                    self.builder.help(is_prime, &[operand]),
                    Sort::Bool,
                ));
            }
            Unary::Isqrt => self.builder.help(
                helper!(|_, number| Unary::Isqrt.on_word(number)),
                &[operand],
            ),
            Unary::Not | Unary::FactorCount | Unary::LeastPrime | Unary::PrimesUpTo => return None,
            _ => self
                .builder
                .set(|to| Instruction::Unary { op, to, operand }),
        };
        Some(Word::new(register, Sort::Int))
    }

    /// Lowers an `if`. The sort of the result is known only after both branches, so the code that converts the first
    /// branch's value comes after the second branch.
    fn choice(&mut self, args: &[Node]) -> Option<Word> {
        let [otherwise, first_end, done] = [(); 3].map(|()| self.builder.label());
        self.jump_if(&args[0], false, otherwise)?;
        let first = self.word(&args[1])?;
        self.builder.jump(first_end);
        self.builder.place(otherwise);
        let second = self.word(&args[2])?;
        let result = Word::new(self.builder.register(), first.sort.join(&second.sort)?);
        for (word, next) in [(second, first_end), (first, done)] {
            let word = if result.sort == Sort::Text {
                self.boxed(word)
            } else {
                word
            };
            self.builder.assign(result.register, word.register);
            self.builder.jump(done);
            self.builder.place(next);
        }
        Some(result)
    }

    fn fold(&mut self, op: Binary, list: &Node) -> Option<Word> {
        if op.gives_truth() {
            return self.quantified(op == Binary::Or, list);
        }
        let zero = self.builder.number(0);
        let result = self.builder.variable(zero);
        let has_item = self.builder.variable(zero);
        let mut sort = Sort::Nothing;
        let is_extreme = matches!(op, Binary::Min | Binary::Max);
        // A minimum or maximum may be a list that one pass built, so the passes must not free their lists.
        self.each_member(list, is_extreme, &mut |this, item| {
            let item = this.stored(item)?;
            sort = sort.join(&item.sort)?;
            if is_extreme {
                let later = this.builder.label();
                this.builder.branch(has_item, Binary::NotEqual, zero, later);
                this.builder.assign(result, item.register);
                this.builder.place(later);
                this.improve(op, &Word::new(result, sort.clone()), &item)?;
            } else {
                let joined = this.arithmetic(op, result, as_int(&item)?)?;
                this.builder.assign(result, joined);
            }
            if op != Binary::Add {
                let one = this.builder.number(1);
                this.builder.assign(has_item, one);
            }
            Some(())
        })?;
        if op != Binary::Add {
            self.builder.help(
                helper!(|_, has_item| (has_item != 0).then_some(0)),
                &[has_item],
            );
        }
        Some(Word::new(result, if is_extreme { sort } else { Sort::Int }))
    }
}

pub(super) fn as_int(word: &Word) -> Option<Register> {
    Sort::Int.holds(&word.sort).then_some(word.register)
}
