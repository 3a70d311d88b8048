//! Lowers clauses to loops.
//!
//! Each pass through a loop frees what the last one built, unless the loop `keeps` it for a list that is being collected.

use super::{Lowered, Lowerer, Word};
use crate::exact::packed::arena;
use crate::exact::packed::code::{Instruction, Label, Register, helper};
use crate::exact::packed::sort::Sort;
use crate::ir::{Binary, Cut, ListFunction, Move, Node, Op, Pattern, Slope};

/// A loop over a list literal with at most this many items is unrolled.
const MOST_UNROLLED: usize = 8;
/// A larger number has too many partitions to go through.
const LARGEST_PARTITIONED: i64 = 1 << 16;

pub(super) type Visit<'v, L> = dyn FnMut(&mut L, Lowered) -> Option<()> + 'v;
type Pass<'p, L> = dyn FnMut(&mut L) -> Option<()> + 'p;

impl Lowerer<'_> {
    /// Runs `pass` for each pass through `clauses`.
    pub(super) fn each(
        &mut self,
        clauses: &[Node],
        keeps: bool,
        pass: &mut Pass<'_, Self>,
    ) -> Option<()> {
        self.count()?;
        let Some((clause, rest)) = clauses.split_first() else {
            return pass(self);
        };
        let source = &clause.args[0];
        let (Op::For(pattern) | Op::Let(pattern)) = &clause.op else {
            let skipped = self.builder.label();
            self.jump_if(source, false, skipped)?;
            self.each(rest, keeps, pass)?;
            self.builder.place(skipped);
            return Some(());
        };
        let visit = &mut |this: &mut Self, item| {
            this.bind(pattern, item)
                .and_then(|()| this.each(rest, keeps, pass))
        };
        if source.is_stream() && matches!(clause.op, Op::For(_)) {
            return self.each_member(source, keeps, visit);
        }
        match (&clause.op, self.value(source)?, clause.simple_loop()) {
            (Op::Let(_), value, _) => visit(self, value),
            (_, Lowered::Range { first, past }, Some((slot, _))) if clause.args.len() > 1 => {
                self.cut_loop([first, past], slot, &clause.args[1..], keeps, visit)
            }
            (_, items, _) => self.each_of(items, keeps, visit),
        }
    }

    /// Visits the items of a list, without building it if it is a comprehension or a stream.
    pub(super) fn each_member(
        &mut self,
        list: &Node,
        keeps: bool,
        visit: &mut Visit<'_, Self>,
    ) -> Option<()> {
        if let Some((clauses, body)) = list.comprehension() {
            return self.each(clauses, keeps, &mut |this| {
                this.value(body).and_then(|item| visit(this, item))
            });
        }
        match list.op {
            Op::Function(ListFunction::Subsets) => {
                let whole = self.listed(&list.args[0])?;
                let length = self.length(&whole)?;
                let [zero, one] = [0, 1].map(|number| self.builder.number(number));
                let past = self.builder.binary(one, Binary::ShiftLeft, length);
                self.repeat([zero, past], keeps, &mut |this, chosen, _| {
                    let subset = helper!(|runtime, list, chosen| runtime
                        .burn(32 * arena::length(list))
                        .subset(list, chosen));
                    let subset = this.builder.help(subset, &[whole.register, chosen]);
                    visit(this, Lowered::Word(Word::new(subset, whole.sort.clone())))
                })
            }
            Op::Function(ListFunction::Partitions) => {
                self.each_partition(&list.args[0], keeps, visit)
            }
            Op::Function(function) if function.is_stream() => None,
            // A range is built, which halts at one so long that only a formula could deal with it.
            _ => match self.value(list)? {
                // Building a range halts if it is very long, which leaves it to the interpreter's closed forms.
                range @ Lowered::Range { .. } => self
                    .built(range)
                    .and_then(|list| self.each_of(Lowered::Word(list), keeps, visit)),
                items => self.each_of(items, keeps, visit),
            },
        }
    }

    fn each_partition(
        &mut self,
        total: &Node,
        keeps: bool,
        visit: &mut Visit<'_, Self>,
    ) -> Option<()> {
        let total = self.int(total)?;
        let done = self.builder.label();
        self.builder.branch_on_number(total, Binary::Less, 0, done);
        let start = helper!(|runtime, total| match total {
            ..=LARGEST_PARTITIONED => {
                let room = runtime
                    .burn(16 * total as usize)
                    .store_list((0..total).map(|_| total));
                room.and_then(|room| arena::slice(room, 0, 1, 3))
            }
            _ => None,
        });
        let current = Word::new(self.builder.help(start, &[total]), Sort::list(Sort::Int));
        let ends = [0, i64::MAX].map(|number| self.builder.number(number));
        self.repeat(ends, keeps, &mut |this, _, finished| {
            let copy = helper!(|runtime, list| runtime.burn(32 * arena::length(list)).copied(list));
            let copy = this.builder.help(copy, &[current.register]);
            visit(this, Lowered::Word(Word::new(copy, current.sort.clone())))?;
            let length = this.length(&current)?;
            this.builder.branch(length, Binary::Equal, total, finished);
            let next = this.builder.help(
                helper!(|runtime, last| runtime.arena.next_partition(last)),
                &[current.register],
            );
            this.builder.assign(current.register, next);
            Some(())
        })?;
        self.builder.place(done);
        Some(())
    }

    pub(super) fn each_of(
        &mut self,
        items: Lowered,
        keeps: bool,
        visit: &mut Visit<'_, Self>,
    ) -> Option<()> {
        match items {
            Lowered::Range { first, past } => self.cut_loop([first, past], 0, &[], keeps, visit),
            Lowered::Items(items) if items.len() <= MOST_UNROLLED => {
                items.into_iter().try_for_each(|item| visit(self, item))
            }
            sequence => {
                let sequence = self.stored(sequence)?;
                let ends = [self.builder.number(0), self.length(&sequence)?];
                self.repeat(ends, keeps, &mut |this, index, _| {
                    this.item(&sequence, index)
                        .and_then(|item| visit(this, Lowered::Word(item)))
                })
            }
        }
    }

    /// Runs `pass` with a counter from `first` up to `past`, and a label that ends the loop.
    pub(super) fn repeat(
        &mut self,
        [first, past]: [Register; 2],
        keeps: bool,
        pass: &mut dyn FnMut(&mut Self, Register, Label) -> Option<()>,
    ) -> Option<()> {
        let [again, done] = [(); 2].map(|()| self.builder.label());
        let counter = self.builder.variable(first);
        let mark = (!keeps).then(|| self.builder.set(Instruction::Mark));
        self.builder.branch(counter, Binary::AtLeast, past, done);
        self.builder.place(again);
        self.builder.add(Instruction::Pass);
        pass(self, counter, done)?;
        if let Some(mark) = mark {
            self.builder.add(Instruction::Release(mark));
        }
        let one = self.builder.number(1);
        self.builder.update(counter, Binary::Add, one);
        self.builder.branch(counter, Binary::Less, past, again);
        self.builder.place(done);
        Some(())
    }

    /// A loop over a range, without the passes that the interpreter leaves out for its cuts.
    fn cut_loop(
        &mut self,
        mut ends: [Register; 2],
        slot: usize,
        cuts: &[Node],
        keeps: bool,
        visit: &mut Visit<'_, Self>,
    ) -> Option<()> {
        if !cuts.is_empty() {
            let uncut = self.builder.label();
            let span = self.builder.binary(ends[1], Binary::Subtract, ends[0]);
            ends = ends.map(|end| self.builder.variable(end));
            self.builder
                .branch_on_number(span, Binary::AtMost, Move::LONGEST_UNCUT, uncut);
            for cut in cuts {
                match cut.op {
                    Op::Cut(Cut {
                        slope: Slope::Falling,
                        ..
                    }) => self.cut_falling(cut, slot, ends)?,
                    _ => self.cut_straight(cut, slot, ends)?,
                }
            }
            self.builder.place(uncut);
        }
        self.repeat(ends, keeps, &mut |this, counter, _| {
            visit(this, Lowered::Word(Word::new(counter, Sort::Int)))
        })
    }

    /// A cut's quantity at one value of its loop's variable, and how many passes beyond its bound are kept.
    fn gap(&mut self, cut: &Node, slot: usize, at: Register) -> Option<[Register; 2]> {
        let Op::Cut(Cut { is_loose, .. }) = cut.op else {
            return None;
        };
        self.slots[slot] = Some(Lowered::Word(Word::new(at, Sort::Int)));
        Some([
            self.int(&cut.args[0])?,
            self.builder.number(is_loose.into()),
        ])
    }

    /// Narrows the loop's ends by a cut whose quantity is linear in the loop's variable.
    fn cut_straight(
        &mut self,
        cut: &Node,
        slot: usize,
        [first, past]: [Register; 2],
    ) -> Option<()> {
        let [zero, one] = [0, 1].map(|number| self.builder.number(number));
        let [offset, slack] = self.gap(cut, slot, zero)?;
        let slope = match cut.op {
            Op::Cut(Cut {
                slope: Slope::Constant(slope),
                ..
            }) => self.builder.number(slope),
            _ => self
                .gap(cut, slot, one)
                .map(|[next, _]| self.builder.binary(next, Binary::Subtract, offset))?,
        };
        let start = helper!(|_, first, offset, slope, slack| match slope {
            1.. => Some(
                first.max(
                    offset
                        .div_euclid(slope)
                        .saturating_neg()
                        .saturating_sub(slack)
                )
            ),
            _ => Some(first),
        });
        let end = helper!(|_, first, offset, slope, slack| match slope {
            ..0 => Some(
                offset
                    .div_euclid(slope.saturating_neg())
                    .saturating_add(slack + 1)
            ),
            0 if offset < 0 => first.checked_add(slack),
            _ => Some(i64::MAX),
        });
        let args = [first, offset, slope, slack];
        let [start, end] = [start, end].map(|helper| self.builder.help(helper, &args));
        self.builder.assign(first, start);
        self.builder.update(past, Binary::Min, end);
        Some(())
    }

    /// Ends the loop where the quantity first is negative. Finding that place costs less than the passes up to it.
    fn cut_falling(&mut self, cut: &Node, slot: usize, [first, past]: [Register; 2]) -> Option<()> {
        let done = self.builder.label();
        self.builder.branch_on_number(first, Binary::Less, 0, done);
        self.repeat([first, past], false, &mut |this, at, _| {
            let holds = this.builder.label();
            let [gap, slack] = this.gap(cut, slot, at)?;
            this.builder
                .branch_on_number(gap, Binary::AtLeast, 0, holds);
            let end = this.builder.binary(at, Binary::Add, slack);
            this.builder.update(past, Binary::Min, end);
            this.builder.jump(done);
            this.builder.place(holds);
            Some(())
        })?;
        self.builder.place(done);
        Some(())
    }

    fn bind(&mut self, pattern: &Pattern, value: Lowered) -> Option<()> {
        match (pattern, value) {
            (Pattern::Bind { slot, .. }, value) => self.slots[*slot] = Some(value),
            (Pattern::Tuple(parts), Lowered::Items(items)) if parts.len() == items.len() => {
                parts
                    .iter()
                    .zip(items)
                    .try_for_each(|(part, item)| self.bind(part, item))?;
            }
            (Pattern::Tuple(parts), sequence) => {
                let sequence = self.stored(sequence)?;
                let lengths = [
                    self.length(&sequence)?,
                    self.builder.number(parts.len() as i64),
                ];
                self.builder.help(
                    helper!(|_, length, wanted| (length == wanted).then_some(0)),
                    &lengths,
                );
                for (index, part) in parts.iter().enumerate() {
                    let index = self.builder.number(index as i64);
                    let item = self.item(&sequence, index)?;
                    self.bind(part, Lowered::Word(item))?;
                }
            }
        }
        Some(())
    }
}
