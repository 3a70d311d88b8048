//! Lowers what builds lists and strings, and what takes them apart.

use super::expressions::as_int;
use super::{Lowered, Lowerer, Word};
use crate::base::primes;
use crate::exact::packed::arena::{self, LENGTH_BITS};
use crate::exact::packed::code::{Instruction, Register, helper};
use crate::exact::packed::sort::Sort;
use crate::ir::{Binary, ListFunction, Node};

/// A longer range is not built, since the interpreter may deal with it at once.
const LONGEST_BUILT: i64 = 1 << 16;
/// Sorting takes as long as copying this many bytes for each item.
const SORTING_BYTES: usize = 64;

impl Lowerer<'_> {
    /// The value as one word.
    pub(super) fn built(&mut self, value: Lowered) -> Option<Word> {
        match value {
            Lowered::Word(word) => Some(word),
            Lowered::Range { first, past } => {
                let build = helper!(
                    |runtime, first, past| match past.saturating_sub(first).max(0) {
                        length @ ..=LONGEST_BUILT =>
                            runtime.burn(16 * length as usize).store_list(first..past),
                        _ => None,
                    }
                );
                Some(Word::new(
                    self.builder.help(build, &[first, past]),
                    Sort::list(Sort::Int),
                ))
            }
            Lowered::Items(items) => self
                .list(&mut |this, push| items.iter().try_for_each(|item| push(this, item.clone()))),
        }
    }

    /// The value as one word, in the form in which a list or a position holds it.
    pub(super) fn stored(&mut self, value: Lowered) -> Option<Word> {
        self.built(value).map(|word| self.boxed(word))
    }

    pub(super) fn stored_value(&mut self, node: &Node) -> Option<Word> {
        self.value(node).and_then(|value| self.stored(value))
    }

    /// A letter as a string. Any other word stays as it is.
    pub(super) fn boxed(&mut self, word: Word) -> Word {
        if word.sort != Sort::Letter {
            return word;
        }
        let offset = self
            .builder
            .with_number(word.register, Binary::ShiftLeft, LENGTH_BITS);
        Word::new(
            self.builder.with_number(offset, Binary::BitOr, 1),
            Sort::Text,
        )
    }

    /// The list of the items that `fill` shows to its second argument.
    fn list(
        &mut self,
        fill: &mut dyn FnMut(&mut Self, &mut super::clauses::Visit<'_, Self>) -> Option<()>,
    ) -> Option<Word> {
        let opened = self
            .builder
            .help(helper!(|runtime| Some(runtime.arena.open())), &[]);
        let mut sort = Sort::Nothing;
        fill(self, &mut |this, item| {
            let item = this.count().and_then(|()| this.stored(item))?;
            sort = sort.join(&item.sort)?;
            this.builder.help(
                helper!(|runtime, item| runtime.arena.push(item)),
                &[item.register],
            );
            Some(())
        })?;
        let close = helper!(|runtime, opened| runtime.burn(0).close(opened));
        Some(Word::new(
            self.builder.help(close, &[opened]),
            Sort::list(sort),
        ))
    }

    /// A comprehension or a stream, as a list.
    pub(super) fn collected(&mut self, node: &Node) -> Option<Word> {
        self.list(&mut |this, push| this.each_member(node, true, push))
    }

    pub(super) fn length(&mut self, sequence: &Word) -> Option<Register> {
        sequence.sort.item()?;
        Some(
            self.builder
                .with_number(sequence.register, Binary::BitAnd, (1 << LENGTH_BITS) - 1),
        )
    }

    pub(super) fn item(&mut self, sequence: &Word, index: Register) -> Option<Word> {
        let shift = sequence.sort.shift();
        let item = self.builder.set(|to| Instruction::Item {
            to,
            sequence: sequence.register,
            index,
            shift,
        });
        Some(Word::new(item, sequence.sort.item()?))
    }

    fn shift(&mut self, sort: &Sort) -> Register {
        self.builder.number(sort.shift().into())
    }

    pub(super) fn indexed(&mut self, sequence: Word, index: Lowered) -> Option<Word> {
        let sequence = self.boxed(sequence);
        let Lowered::Range { first, past } = index else {
            let index = self.built(index).and_then(|index| as_int(&index))?;
            return self.item(&sequence, index);
        };
        sequence.sort.item()?;
        let slice = helper!(|_, whole, first, past, shift| arena::slice(whole, first, past, shift));
        let args = [sequence.register, first, past, self.shift(&sequence.sort)];
        Some(Word::new(self.builder.help(slice, &args), sequence.sort))
    }

    pub(super) fn joined(&mut self, left: Word, right: Word) -> Option<Word> {
        let [left, right] = [left, right].map(|word| self.boxed(word));
        let sort = left.sort.join(&right.sort)?;
        let join = helper!(|runtime, left, right, shift| {
            runtime
                .burn((arena::length(left) + arena::length(right)) << shift)
                .joined(left, right, shift)
        });
        let args = [left.register, right.register, self.shift(&sort)];
        Some(Word::new(self.builder.help(join, &args), sort))
    }

    /// A sequence as a list, which a string is not yet.
    pub(super) fn listed(&mut self, node: &Node) -> Option<Word> {
        let sequence = self.stored_value(node)?;
        match sequence.sort {
            Sort::Text => self
                .list(&mut |this, push| this.each_of(Lowered::Word(sequence.clone()), true, push)),
            _ => sequence.sort.item().map(|_| sequence),
        }
    }

    pub(super) fn function(&mut self, function: ListFunction, args: &[Node]) -> Option<Word> {
        let integers = Sort::list(Sort::Int);
        let (helper, args, sort) = match function {
            ListFunction::Len => {
                let length = match self.value(&args[0])? {
                    Lowered::Range { first, past } => {
                        let span = self.builder.binary(past, Binary::Subtract, first);
                        self.builder.with_number(span, Binary::Max, 0)
                    }
                    sequence => self
                        .stored(sequence)
                        .and_then(|sequence| self.length(&sequence))?,
                };
                return Some(Word::new(length, Sort::Int));
            }
            ListFunction::Digits => {
                let digits = helper!(|runtime, number, base| {
                    let rests = std::iter::successors(Some(number), |rest| rest.checked_div(base));
                    let digits = rests.take_while(|&rest| rest > 0).map(|rest| rest % base);
                    if number < 0 || base < 2 {
                        None
                    } else {
                        runtime.burn(SORTING_BYTES * 8).store_list(digits)
                    }
                });
                (
                    digits,
                    vec![self.int(&args[0])?, self.int(&args[1])?],
                    integers,
                )
            }
            ListFunction::Divisors => (
                helper!(|runtime, number| runtime.list_of(number, primes::divisors)),
                vec![self.int(&args[0])?],
                integers,
            ),
            ListFunction::PrimeFactors => {
                let factors =
                    helper!(|runtime, number| runtime.list_of(number, primes::prime_factors));
                (factors, vec![self.int(&args[0])?], integers)
            }
            ListFunction::Mex => {
                let list = self
                    .listed(&args[0])
                    .filter(|list| integers.holds(&list.sort))?;
                let mex = helper!(|runtime, list| runtime
                    .burn(SORTING_BYTES * arena::length(list))
                    .mex(list));
                (mex, vec![list.register], Sort::Int)
            }
            ListFunction::Sorted | ListFunction::Unique => {
                let list = self.listed(&args[0])?;
                let arrange = helper!(|runtime, list, item, sorts| {
                    runtime.burn(SORTING_BYTES * arena::length(list));
                    let item = &runtime.sorts[item as usize];
                    if sorts == 1 {
                        runtime.arena.sorted(list, item)
                    } else {
                        runtime.arena.unique(list, item)
                    }
                });
                let sorts = self
                    .builder
                    .number((function == ListFunction::Sorted).into());
                (
                    arrange,
                    vec![list.register, self.sort_number(&list.sort.item()?), sorts],
                    list.sort,
                )
            }
            ListFunction::Reversed => {
                let whole = self.stored_value(&args[0])?;
                whole.sort.item()?;
                let reverse = helper!(|runtime, whole, shift| runtime
                    .burn(arena::length(whole) << shift)
                    .reversed(whole, shift));
                (
                    reverse,
                    vec![whole.register, self.shift(&whole.sort)],
                    whole.sort,
                )
            }
            ListFunction::Replace => return self.replaced(args),
            // A stream is lowered as a loop, and any other function is left to the interpreter.
            _ => return None,
        };
        Some(Word::new(self.builder.help(helper, &args), sort))
    }

    fn replaced(&mut self, args: &[Node]) -> Option<Word> {
        let whole = self.stored_value(&args[0])?;
        let index = self.int(&args[1])?;
        let item = self.word(&args[2])?;
        if whole.sort == Sort::Text && item.sort == Sort::Text {
            // The new item may be of any length. Reading the old one checks the index.
            self.item(&whole, index)?;
            let first = self.builder.number(0);
            let next = self.builder.with_number(index, Binary::Add, 1);
            let past = self.length(&whole)?;
            let before = self.indexed(whole.clone(), Lowered::Range { first, past: index })?;
            let after = self.indexed(whole, Lowered::Range { first: next, past })?;
            return self
                .joined(before, item)
                .and_then(|start| self.joined(start, after));
        }
        let item = if whole.sort == Sort::Text {
            item
        } else {
            self.boxed(item)
        };
        let items = whole.sort.item()?.join(&item.sort)?;
        let sort = if matches!(whole.sort, Sort::List(_)) {
            Sort::list(items)
        } else {
            whole.sort
        };
        let replace = helper!(|runtime, whole, index, item, shift| {
            runtime
                .burn(arena::length(whole) << shift)
                .replaced(whole, index, item, shift)
        });
        let args = [whole.register, index, item.register, self.shift(&sort)];
        Some(Word::new(self.builder.help(replace, &args), sort))
    }
}
