//! Translates a game's moves: clauses become loops, and the mex follows them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I8X16, I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};

use super::shortcuts;
use super::translator::{Translator, Word};
use super::word::{self, DECLINED, FLAG_VECTOR};
use crate::engine::Grid;
use crate::exact::cranelift::Emit;
use crate::ir::{Binary, Cut, GameId, Move, Node, Op, Pattern, Slope, Value};

pub(super) type Body<'b, 'a> = dyn FnMut(&mut Translator<'a>) -> Option<()> + 'b;

impl<'a> Translator<'a> {
    pub(super) fn game(&mut self, game: GameId) -> Option<()> {
        let game = self.program.game(game);
        let args = (0..game.params.len())
            .map(|axis| Word::int(self.fixed[word::POINT + axis], 0, Grid::BOUND as i128 - 1));
        self.framed(args.collect(), game.written()?.slots, |this| {
            game.written()?
                .moves
                .iter()
                .try_for_each(|Move { clauses, option }| {
                    this.each(clauses, Some(option), &mut |this| this.option(option))
                })
        })?;
        self.return_mex();
        self.builder.switch_to_block(self.decline);
        self.finish(DECLINED);
        self.builder.seal_all_blocks();
        Some(())
    }

    /// Emits the scan for the first flag that does not hold the stamp, and returns its index.
    fn return_mex(&mut self) {
        let [scan, found] = self.blocks();
        let start = self.variable(0);
        self.enter(scan);
        let at = self.builder.use_var(start);
        let address = self.builder.ins().iadd(self.fixed[word::SEEN], at);
        let flags = self
            .builder
            .ins()
            .load(I8X16, MemFlagsData::new().with_notrap(), address, 0);
        let stamp = self.builder.ins().ireduce(I8, self.fixed[word::STAMP]);
        let stamps = self.builder.ins().splat(I8X16, stamp);
        let unseen = self.builder.ins().icmp(IntCC::NotEqual, flags, stamps);
        let unseen = self.builder.ins().vhigh_bits(I32, unseen);
        self.update(start, |this, at| this.plus(at, FLAG_VECTOR as i64));
        self.branch(unseen, found, scan, found);
        let first = self.builder.ins().ctz(unseen);
        let first = self.builder.ins().uextend(I64, first);
        let mex = self.builder.ins().iadd(at, first);
        self.builder.ins().return_(&[mex]);
    }

    /// Emits the loops and tests of `clauses`, with the code of `pass` inside. For a move's clauses, `option` is its
    /// body.
    pub(super) fn each(
        &mut self,
        clauses: &[Node],
        option: Option<&Node>,
        pass: &mut Body<'_, 'a>,
    ) -> Option<()> {
        self.count()?;
        let Some((clause, rest)) = clauses.split_first() else {
            return pass(self);
        };
        let source = &clause.args[0];
        let inner = &mut |this: &mut Self| this.each(rest, option, pass);
        // Only the innermost loop of a move can mark its options by a shortcut.
        let innermost = if rest.is_empty() { option } else { None };
        match (&clause.op, &source.op) {
            (Op::Let(pattern), _) => self.bind(pattern, source).and_then(|()| inner(self)),
            (Op::For(pattern), Op::List) => source
                .args
                .iter()
                .try_for_each(|item| self.bind(pattern, item).and_then(|()| inner(self))),
            (Op::For(pattern), _) => match (self.range(source), pattern) {
                (Some(ends), Pattern::Bind { slot, .. }) => {
                    let ends = self.within_cuts(*slot, ends?, &clause.args[1..])?;
                    self.counted(*slot, ends, innermost, inner)
                }
                _ => self.listed(pattern, source, innermost, inner),
            },
            _ => self.test(source).and_then(|holds| {
                self.either(
                    holds,
                    |this, holds| if holds { inner(this) } else { Some(()) },
                )
            }),
        }
    }

    /// The ends of a loop, narrowed as the interpreter narrows them by each cut of constant slope.
    fn within_cuts(
        &mut self,
        slot: usize,
        [mut first, mut last]: [Word; 2],
        cuts: &[Node],
    ) -> Option<[Word; 2]> {
        if cuts.is_empty() || last.most - first.least < Move::LONGEST_UNCUT.into() {
            return Some([first, last]);
        }
        let span = self.binary(Binary::Subtract, last, first)?.ssa;
        let is_long = self.compare(IntCC::SignedGreaterThanOrEqual, span, Move::LONGEST_UNCUT);
        for cut in cuts {
            let Op::Cut(Cut {
                slope: Slope::Constant(slope @ (..=-1 | 1..)),
                is_loose,
            }) = cut.op
            else {
                continue;
            };
            self.slots[slot] = Some(self.number(0));
            let offset = self.int(&cut.args[0])?;
            let [step, slack] =
                [slope.checked_abs()?, is_loose.into()].map(|number| self.number(number));
            let reach = self
                .binary(Binary::Divide, offset, step)
                .and_then(|steps| self.binary(Binary::Add, steps, slack))?;
            let (end, cut) = if slope < 0 {
                (&mut last, Binary::Min)
            } else {
                (&mut first, Binary::Max)
            };
            let bound = if slope < 0 {
                reach
            } else {
                self.negated(reach)
            };
            let narrowed = self.binary(cut, *end, bound)?;
            let ssa = self.builder.ins().select(is_long, narrowed.ssa, end.ssa);
            *end = Word::int(
                ssa,
                end.least.min(narrowed.least),
                end.most.max(narrowed.most),
            );
        }
        Some([first, last])
    }

    fn bind(&mut self, pattern: &Pattern, source: &Node) -> Option<()> {
        match (pattern, &source.op) {
            (Pattern::Bind { slot, .. }, _) => self.slots[*slot] = Some(self.word(source)?),
            (Pattern::Tuple(parts), Op::List) if parts.len() == source.args.len() => {
                parts
                    .iter()
                    .zip(&source.args)
                    .try_for_each(|(part, item)| self.bind(part, item))?;
            }
            _ => return None,
        }
        Some(())
    }

    /// Runs `pass` with `first..=last` as the argument, after charging the fuel. `skip` may do some passes itself.
    pub(super) fn repeat(
        &mut self,
        [first, last]: [Word; 2],
        skip: impl FnOnce(&mut Self, ir::Value) -> Option<ir::Value>,
        pass: &mut dyn FnMut(&mut Self, Word) -> Option<()>,
    ) -> Option<()> {
        let [body, done] = self.blocks();
        let any = self
            .builder
            .ins()
            .icmp(IntCC::SignedLessThanOrEqual, first.ssa, last.ssa);
        self.require(any, done);
        let span = self.builder.ins().isub(last.ssa, first.ssa);
        self.spend_fuel(span);
        let length = self.plus(span, 1);
        let end = self.plus(last.ssa, 1);
        let skipped = skip(self, length)?;
        let counter = self.variable(0);
        self.update(counter, |this, _| {
            this.builder.ins().iadd(first.ssa, skipped)
        });
        let more = self.builder.ins().icmp(IntCC::NotEqual, skipped, length);
        self.branch(more, body, done, body);
        let at = self.builder.use_var(counter);
        pass(self, Word::int(at, first.least, last.most.max(first.least)))?;
        let next = self.plus(at, 1);
        self.builder.def_var(counter, next);
        let more = self.builder.ins().icmp(IntCC::NotEqual, next, end);
        self.branch(more, body, done, done);
        Some(())
    }

    /// Takes an unsigned `amount` from the fuel, or declines.
    pub(super) fn spend_fuel(&mut self, amount: ir::Value) {
        let fuel = self.builder.ins().load(
            I64,
            MemFlagsData::trusted(),
            self.words,
            8 * word::FUEL as i32,
        );
        let enough = self
            .builder
            .ins()
            .icmp(IntCC::UnsignedLessThan, amount, fuel);
        self.require(enough, self.decline);
        let left = self.builder.ins().isub(fuel, amount);
        self.store(word::FUEL, left);
    }

    /// A loop over a range of integers.
    fn counted(
        &mut self,
        slot: usize,
        ends: [Word; 2],
        option: Option<&Node>,
        inner: &mut Body<'_, 'a>,
    ) -> Option<()> {
        let bind = |this: &mut Self, at| this.slots[slot] = Some(at);
        let skip = |this: &mut Self, length| match shortcuts::marker(option, slot, this.wide) {
            Some((marker, calls)) => this.strided(marker, calls, slot, ends, length),
            None => this.grouped(option, ends, length, &bind),
        };
        self.repeat(ends, skip, &mut |this, at| {
            bind(this, at);
            inner(this)
        })
    }

    /// A loop over a constant list of integers, or of tuples of them.
    fn listed(
        &mut self,
        pattern: &Pattern,
        source: &Node,
        option: Option<&Node>,
        inner: &mut Body<'_, 'a>,
    ) -> Option<()> {
        let Value::List(list) = self.constant(source)? else {
            return None;
        };
        let parts = if let Pattern::Tuple(parts) = pattern {
            &parts[..]
        } else {
            std::slice::from_ref(pattern)
        };
        let mut columns = Vec::new();
        for (place, part) in parts.iter().enumerate() {
            let Pattern::Bind { slot, .. } = part else {
                return None;
            };
            let field = |item: &'_ Value| match (pattern, item) {
                (Pattern::Bind { .. }, _) => Some(item.clone()),
                (_, Value::List(tuple)) if tuple.items.len() == parts.len() => {
                    Some(tuple.items[place].clone())
                }
                _ => None,
            };
            columns.push((
                *slot,
                self.table(&list.items.iter().map(field).collect::<Option<Vec<_>>>()?)?,
            ));
        }
        let ends = [self.number(0), self.number(list.items.len() as i64 - 1)];
        let bind = |this: &mut Self, index: Word| {
            for (slot, column) in &columns {
                this.slots[*slot] = Some(this.item(*column, index.ssa));
            }
        };
        self.repeat(
            ends,
            |this, length| this.grouped(option, ends, length, &bind),
            &mut |this, index| {
                bind(this, index);
                inner(this)
            },
        )
    }
}
