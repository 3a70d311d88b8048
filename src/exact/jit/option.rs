//! Translates one option: its components are looked up in the grids, and the xor of their values is marked as seen.
//!
//! Each option is emitted twice. The fast path assumes that every component is known. If one is not, the slow path
//! finds out whether it is missing or lies outside its game's domain.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData};
use cranelift_frontend::Variable;

use super::translator::{Translator, Word};
use super::word::{self, MISSING};
use crate::engine::Grid;
use crate::exact::cranelift::Emit;
use crate::ir::{Binary, GameId, Node, Op, Type};

/// On the slow path, each component adds one of these to the flags, by whether it lies in its game's domain.
const INSIDE: i64 = 1;
const OUTSIDE: i64 = 1 << 32;

/// The xor of an option's components so far.
#[derive(Clone, Copy)]
struct Sum {
    value: Variable,
    /// On the fast path, the or of the values, which is out of bounds if one is unknown. On the slow path, see
    /// `INSIDE`.
    flags: Variable,
    /// Where the fast path goes when a component is not in its grid. It is `None` on the slow path.
    escape: Option<Block>,
}

impl Translator<'_> {
    /// Emits the code that marks one option.
    pub(super) fn option(&mut self, body: &Node) -> Option<()> {
        let [slow_path, outside, done] = self.blocks();
        let sum = Sum {
            value: self.variable(0),
            flags: self.variable(0),
            escape: Some(slow_path),
        };
        self.emit(body, sum)?;
        let value = self.builder.use_var(sum.value);
        let flags = self.builder.use_var(sum.flags);
        let known = self.builder.ins().icmp(
            IntCC::UnsignedLessThan,
            flags,
            self.fixed[word::VALUE_BOUND],
        );
        self.require(known, slow_path);
        let flag = self.builder.ins().iadd(self.fixed[word::SEEN], value);
        self.builder
            .ins()
            .istore8(MemFlagsData::trusted(), self.fixed[word::STAMP], flag, 0);
        self.jump(done, slow_path);
        let sum = Sum {
            value: self.variable(0),
            flags: self.variable(0),
            escape: None,
        };
        self.emit(body, sum)?;
        let flags = self.builder.use_var(sum.flags);
        let inside = self.compare(IntCC::UnsignedLessThan, flags, OUTSIDE);
        self.require(inside, outside);
        self.finish(MISSING);
        self.builder.switch_to_block(outside);
        let some_inside = self.builder.ins().ireduce(I32, flags);
        self.require(some_inside, done);
        self.store(word::PARTLY_OUTSIDE, flags);
        self.builder.ins().jump(done, &[]);
        // Everything after the fast path is rarely run, so it is laid out of the way.
        let blocks: Vec<Block> = self
            .builder
            .func
            .layout
            .blocks()
            .skip_while(|&block| block != slow_path)
            .collect();
        for block in blocks {
            self.builder.set_cold_block(block);
        }
        self.builder.switch_to_block(done);
        Some(())
    }

    fn emit(&mut self, node: &Node, sum: Sum) -> Option<()> {
        self.count()?;
        let args = &node.args[..];
        match &node.op {
            Op::End => Some(()),
            Op::Game(game) => self.component(node, *game, sum),
            Op::Binary(Binary::Add) => args.iter().try_for_each(|arg| self.emit(arg, sum)),
            Op::If => self.test(&args[0]).and_then(|holds| {
                self.either(holds, |this, holds| {
                    this.emit(&args[if holds { 1 } else { 2 }], sum)
                })
            }),
            Op::Def(id) => {
                let function = self.program.def(*id);
                let args = args
                    .iter()
                    .map(|arg| self.word(arg))
                    .collect::<Option<_>>()?;
                self.framed(args, function.slots, |this| this.emit(&function.body, sum))
            }
            Op::Fold(Binary::Add) if matches!(args[0].op, Op::Each) => {
                let (clauses, body) = args[0].clauses();
                self.each(clauses, None, &mut |this| this.emit(body, sum))
            }
            Op::Binary(Binary::Multiply) => {
                let reversed = usize::from(args[0].ty == Type::Position);
                let copies = self.int(&args[reversed])?.ssa;
                self.decline_unless(IntCC::SignedGreaterThan, copies, 0);
                let before = self.builder.use_var(sum.value);
                let one = self.literal(1);
                self.emit(&args[1 - reversed], sum)?;
                let odd = self.builder.ins().band(copies, one);
                self.update(sum.value, |this, after| {
                    this.builder.ins().select(odd, after, before)
                });
                Some(())
            }
            _ => None,
        }
    }

    fn callee(&self, call: &Node) -> Option<usize> {
        self.callees
            .iter()
            .position(|&callee| matches!(call.op, Op::Game(game) if game == callee))
    }

    /// The address of a component's cell. If it has none, control goes to `otherwise`.
    pub(super) fn address(
        &mut self,
        call: &Node,
        args: &[Word],
        otherwise: Block,
    ) -> Option<ir::Value> {
        let grid = word::GRIDS + word::PER_GRID * self.callee(call)?;
        let mut index = self.literal(0);
        for (axis, arg) in args.iter().enumerate() {
            let extent = self.fixed[grid + 1 + axis];
            let inside = self
                .builder
                .ins()
                .icmp(IntCC::UnsignedLessThan, arg.ssa, extent);
            self.require(inside, otherwise);
            let row = self.builder.ins().imul(index, extent);
            index = self.builder.ins().iadd(row, arg.ssa);
        }
        let shift = self.literal(if self.wide { 2 } else { 1 });
        let offset = self.builder.ins().ishl(index, shift);
        Some(self.builder.ins().iadd(self.fixed[grid], offset))
    }

    /// The bit that is set in every known cell.
    pub(super) fn known_bit(&self) -> i64 {
        if self.wide {
            Grid::BOUND as i64
        } else {
            Grid::NARROW_BOUND as i64
        }
    }

    pub(super) fn cell(&mut self, address: ir::Value) -> ir::Value {
        let ins = self.builder.ins();
        let flags = MemFlagsData::trusted();
        if self.wide {
            ins.uload32(flags, address, 0)
        } else {
            ins.uload16(I64, flags, address, 0)
        }
    }

    /// The value in a cell. An unknown one reads as a power of two above every value.
    fn value(&mut self, address: ir::Value) -> ir::Value {
        let cell = self.cell(address);
        let known = self.literal(self.known_bit());
        self.builder.ins().bxor(cell, known)
    }

    fn component(&mut self, call: &Node, game: GameId, sum: Sum) -> Option<()> {
        let args = self.ints(&call.args)?;
        if let Some(escape) = sum.escape {
            let value = self
                .address(call, &args, escape)
                .map(|address| self.value(address))?;
            self.update(sum.value, |this, sum| this.builder.ins().bxor(sum, value));
            self.update(sum.flags, |this, flags| {
                this.builder.ins().bor(flags, value)
            });
            return Some(());
        }
        let [unknown, outside, inside, done] = self.blocks();
        let value = self
            .address(call, &args, unknown)
            .map(|address| self.value(address))?;
        let known = self.builder.ins().icmp(
            IntCC::UnsignedLessThan,
            value,
            self.fixed[word::VALUE_BOUND],
        );
        self.branch(known, inside, unknown, unknown);
        for arg in &args {
            let natural = self.compare(IntCC::SignedGreaterThanOrEqual, arg.ssa, 0);
            self.require(natural, outside);
        }
        let rules = self.program.game(game).written()?;
        if let Some(domain) = &rules.domain {
            let admitted = self.framed(args.clone(), rules.slots, |this| this.test(domain))?;
            self.require(admitted, outside);
        }
        let callee = self
            .callee(call)
            .map(|callee| self.literal(callee as i64))?;
        self.store(word::MISSING_GAME, callee);
        for (axis, arg) in args.iter().enumerate() {
            self.store(word::POINT + axis, arg.ssa);
        }
        self.enter(inside);
        self.update(sum.flags, |this, flags| this.plus(flags, INSIDE));
        self.jump(done, outside);
        self.update(sum.flags, |this, flags| this.plus(flags, OUTSIDE));
        self.enter(done);
        Some(())
    }
}
