//! Translates a game's moves: clauses become loops, and the mex follows them.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I8X16, I32, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::expression::Word;
use super::{DECLINED, FLAG_VECTOR, shortcuts, word};
use crate::base::Budget;
use crate::engine::Grid;
use crate::lang::tree::{Node, Op, Pattern};
use crate::lang::{GameId, Program, Value};

/// Rules that unfold to more nodes than this, as recursive ones do, stay with the interpreter.
pub(super) const MAX_NODES: usize = 4000;

pub(super) type Body<'b, 'a> = dyn FnMut(&mut Translator<'a>) -> Option<()> + 'b;

pub(super) struct Translator<'a> {
    pub builder: FunctionBuilder<'a>,
    pub program: &'a Program,
    pub budget: &'a Budget,
    pub slots: Vec<Option<Word>>,
    pub decline: Block,
    pub lists: Vec<Box<[i64]>>,
    pub callees: &'a [GameId],
    pub wide: bool,
    pub words: ir::Value,
    /// The words that do not change during a call, loaded once.
    pub fixed: Vec<ir::Value>,
    pub nodes: usize,
}

impl<'a> Translator<'a> {
    pub(super) fn new(
        mut builder: FunctionBuilder<'a>,
        program: &'a Program,
        callees: &'a [GameId],
        wide: bool,
        budget: &'a Budget,
    ) -> Self {
        let (entry, decline) = (builder.create_block(), builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.set_cold_block(decline);
        builder.switch_to_block(entry);
        let words = builder.block_params(entry)[0];
        let load = |index: usize| builder.ins().load(I64, MemFlagsData::trusted(), words, 8 * index as i32);
        let fixed = (0..word::GRIDS + word::PER_GRID * callees.len()).map(load).collect();
        Self {
            builder,
            program,
            budget,
            slots: Vec::new(),
            decline,
            lists: Vec::new(),
            callees,
            wide,
            words,
            fixed,
            nodes: 0,
        }
    }

    pub(super) fn game(mut self, game: GameId) -> Option<(FunctionBuilder<'a>, Vec<Box<[i64]>>)> {
        let game = self.program.game(game);
        let args =
            (0..game.params.len()).map(|axis| Word::int(self.fixed[word::POINT + axis], 0, Grid::BOUND as i128 - 1));
        self.framed(args.collect(), game.written()?.slots, |this| {
            game.written()?.moves.iter().try_for_each(|node| {
                let (clauses, body) = node.clauses();
                this.each(clauses, Some(body), &mut |this| this.option(body))
            })
        })?;
        self.return_mex();
        self.builder.switch_to_block(self.decline);
        self.finish(DECLINED);
        self.builder.seal_all_blocks();
        Some((self.builder, self.lists))
    }

    pub(super) fn finish(&mut self, result: i64) {
        let result = self.number(result).ssa;
        self.builder.ins().return_(&[result]);
    }

    fn return_mex(&mut self) {
        let [scan, found] = [(); 2].map(|()| self.builder.create_block());
        let start = self.variable(0);
        self.enter(scan);
        let at = self.builder.use_var(start);
        let address = self.builder.ins().iadd(self.fixed[word::SEEN], at);
        let flags = self.builder.ins().load(I8X16, MemFlagsData::new().with_notrap(), address, 0);
        let stamp = self.builder.ins().ireduce(I8, self.fixed[word::STAMP]);
        let stamps = self.builder.ins().splat(I8X16, stamp);
        let unseen = self.builder.ins().icmp(IntCC::NotEqual, flags, stamps);
        let unseen = self.builder.ins().vhigh_bits(I32, unseen);
        self.update(start, |this, at| this.plus(at, FLAG_VECTOR as i64));
        self.builder.ins().brif(unseen, found, &[], scan, &[]);
        self.builder.switch_to_block(found);
        let first = self.builder.ins().ctz(unseen);
        let first = self.builder.ins().uextend(I64, first);
        let mex = self.builder.ins().iadd(at, first);
        self.builder.ins().return_(&[mex]);
    }

    /// Counts a node, and fails once there are too many.
    pub(super) fn count(&mut self) -> Option<()> {
        self.nodes += 1;
        (self.nodes < MAX_NODES && stacker::remaining_stack().is_none_or(|left| left > 1 << 17)).then_some(())
    }

    pub(super) fn framed<T>(
        &mut self,
        args: Vec<Word>,
        slots: usize,
        work: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let mut frame: Vec<_> = args.into_iter().map(Some).collect();
        frame.resize(slots, None);
        let outer = std::mem::replace(&mut self.slots, frame);
        let result = work(self);
        self.slots = outer;
        result
    }

    pub(super) fn variable(&mut self, initial: i64) -> Variable {
        let (variable, initial) = (self.builder.declare_var(I64), self.number(initial).ssa);
        self.builder.def_var(variable, initial);
        variable
    }

    pub(super) fn update(&mut self, variable: Variable, change: impl FnOnce(&mut Self, ir::Value) -> ir::Value) {
        let old = self.builder.use_var(variable);
        let new = change(self, old);
        self.builder.def_var(variable, new);
    }

    pub(super) fn store(&mut self, index: usize, value: ir::Value) {
        self.builder.ins().store(MemFlagsData::trusted(), value, self.words, 8 * index as i32);
    }

    /// Falls through into `block`.
    pub(super) fn enter(&mut self, block: Block) {
        self.builder.ins().jump(block, &[]);
        self.builder.switch_to_block(block);
    }

    /// Goes on if `condition` holds, and else to `otherwise`.
    pub(super) fn require(&mut self, condition: ir::Value, otherwise: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, next, &[], otherwise, &[]);
        self.builder.switch_to_block(next);
    }

    /// Runs one of two bodies.
    pub(super) fn either(
        &mut self,
        condition: ir::Value,
        mut body: impl FnMut(&mut Self, bool) -> Option<()>,
    ) -> Option<()> {
        let [no, done] = [(); 2].map(|()| self.builder.create_block());
        self.require(condition, no);
        body(self, true)?;
        self.builder.ins().jump(done, &[]);
        self.builder.switch_to_block(no);
        body(self, false)?;
        self.enter(done);
        Some(())
    }

    /// Runs `pass` for each pass through `clauses`. `option` is the body, if they are a move's.
    pub(super) fn each(&mut self, clauses: &[Node], option: Option<&Node>, pass: &mut Body<'_, 'a>) -> Option<()> {
        self.count()?;
        let Some((clause, rest)) = clauses.split_first() else { return pass(self) };
        let source = &clause.args[0];
        let inner = &mut |this: &mut Self| this.each(rest, option, pass);
        match (&clause.op, &source.op) {
            (Op::Let(pattern), _) => self.bind(pattern, source).and_then(|()| inner(self)),
            (Op::For(pattern), Op::List) => {
                source.args.iter().try_for_each(|item| self.bind(pattern, item).and_then(|()| inner(self)))
            }
            (Op::For(pattern), _) => match (self.range(source), pattern) {
                (Some(ends), Pattern::Bind { slot, .. }) => {
                    self.counted(*slot, ends?, option.filter(|_| rest.is_empty()), inner)
                }
                _ => self.listed(pattern, source, option.filter(|_| rest.is_empty()), inner),
            },
            _ => self
                .test(source)
                .and_then(|holds| self.either(holds, |this, holds| if holds { inner(this) } else { Some(()) })),
        }
    }

    fn bind(&mut self, pattern: &Pattern, source: &Node) -> Option<()> {
        match (pattern, &source.op) {
            (Pattern::Bind { slot, .. }, _) => self.slots[*slot] = Some(self.word(source)?),
            (Pattern::Tuple(parts), Op::List) if parts.len() == source.args.len() => {
                parts.iter().zip(&source.args).try_for_each(|(part, item)| self.bind(part, item))?;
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
        let [body, done] = [(); 2].map(|()| self.builder.create_block());
        let any = self.builder.ins().icmp(IntCC::SignedLessThanOrEqual, first.ssa, last.ssa);
        self.require(any, done);
        let span = self.builder.ins().isub(last.ssa, first.ssa);
        self.burn(span);
        let length = self.plus(span, 1);
        let (end, skipped) = (self.plus(last.ssa, 1), skip(self, length)?);
        let counter = self.variable(0);
        self.update(counter, |this, _| this.builder.ins().iadd(first.ssa, skipped));
        let more = self.builder.ins().icmp(IntCC::NotEqual, skipped, length);
        self.builder.ins().brif(more, body, &[], done, &[]);
        self.builder.switch_to_block(body);
        let at = self.builder.use_var(counter);
        pass(self, Word::int(at, first.least, last.most.max(first.least)))?;
        let next = self.plus(at, 1);
        self.builder.def_var(counter, next);
        let more = self.builder.ins().icmp(IntCC::NotEqual, next, end);
        self.builder.ins().brif(more, body, &[], done, &[]);
        self.builder.switch_to_block(done);
        Some(())
    }

    /// Takes an unsigned `amount` from the fuel, or declines.
    pub(super) fn burn(&mut self, amount: ir::Value) {
        let fuel = self.builder.ins().load(I64, MemFlagsData::trusted(), self.words, 8 * word::FUEL as i32);
        let enough = self.builder.ins().icmp(IntCC::UnsignedLessThan, amount, fuel);
        self.require(enough, self.decline);
        let left = self.builder.ins().isub(fuel, amount);
        self.store(word::FUEL, left);
    }

    fn counted(&mut self, slot: usize, ends: [Word; 2], option: Option<&Node>, inner: &mut Body<'_, 'a>) -> Option<()> {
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
        let Value::List(list) = self.constant(source)? else { return None };
        let parts = if let Pattern::Tuple(parts) = pattern { &parts[..] } else { std::slice::from_ref(pattern) };
        let mut columns = Vec::new();
        for (place, part) in parts.iter().enumerate() {
            let Pattern::Bind { slot, .. } = part else { return None };
            let field = |item: &'_ Value| match (pattern, item) {
                (Pattern::Bind { .. }, _) => Some(item.clone()),
                (_, Value::List(tuple)) if tuple.items.len() == parts.len() => Some(tuple.items[place].clone()),
                _ => None,
            };
            columns.push((*slot, self.table(&list.items.iter().map(field).collect::<Option<Vec<_>>>()?)?));
        }
        let ends = [self.number(0), self.number(list.items.len() as i64 - 1)];
        let bind = |this: &mut Self, index: Word| {
            for (slot, column) in &columns {
                this.slots[*slot] = Some(this.item(*column, index.ssa));
            }
        };
        self.repeat(ends, |this, length| this.grouped(option, ends, length, &bind), &mut |this, index| {
            bind(this, index);
            inner(this)
        })
    }
}
