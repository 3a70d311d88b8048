//! The state of one translation to machine code, and the small pieces of code that every part of it emits.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::word;
use crate::base::Budget;
use crate::exact::cranelift::{Emit, start};
use crate::ir::{GameId, Program};

pub(super) const LEAST: i128 = i64::MIN as i128;
pub(super) const MOST: i128 = i64::MAX as i128;

/// An integer in `least..=most`, or a boolean as 0 or 1.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub ssa: ir::Value,
    pub least: i128,
    pub most: i128,
    pub boolean: bool,
}

impl Word {
    pub(super) fn int(ssa: ir::Value, least: i128, most: i128) -> Self {
        Self {
            ssa,
            least: least.clamp(LEAST, MOST),
            most: most.clamp(LEAST, MOST),
            boolean: false,
        }
    }

    pub(super) fn any(ssa: ir::Value) -> Self {
        Self::int(ssa, LEAST, MOST)
    }

    pub(super) fn boolean(ssa: ir::Value) -> Self {
        Self {
            ssa,
            least: 0,
            most: 1,
            boolean: true,
        }
    }

    pub(super) fn magnitude(self) -> i128 {
        self.least.abs().max(self.most.abs())
    }
}

/// Rules that unfold to more nodes than this, as recursive ones do, stay with the interpreter.
pub(super) const MAX_NODES: usize = 4000;
/// The stack that translating one more node may need.
const STACK_PER_NODE: usize = 1 << 17;

pub(super) struct Translator<'a> {
    pub builder: FunctionBuilder<'a>,
    pub program: &'a Program,
    pub budget: &'a Budget,
    pub slots: Vec<Option<Word>>,
    /// The block that returns `DECLINED`.
    pub decline: Block,
    /// The constant lists whose addresses are in the code.
    pub lists: Vec<Box<[i64]>>,
    pub callees: &'a [GameId],
    /// Whether the grids have cells of 32 bits.
    pub wide: bool,
    /// The address of the array that [`word`] lays out.
    pub words: ir::Value,
    /// The words that do not change during a call, loaded once.
    pub fixed: Vec<ir::Value>,
    pub nodes: usize,
}

impl<'a> Emit<'a> for Translator<'a> {
    fn builder(&mut self) -> &mut FunctionBuilder<'a> {
        &mut self.builder
    }
}

impl<'a> Translator<'a> {
    pub(super) fn new(
        mut builder: FunctionBuilder<'a>,
        program: &'a Program,
        callees: &'a [GameId],
        wide: bool,
        budget: &'a Budget,
    ) -> Self {
        let (words, decline) = start(&mut builder);
        let load = |index: usize| {
            builder
                .ins()
                .load(I64, MemFlagsData::trusted(), words, 8 * index as i32)
        };
        let fixed = (0..word::GRIDS + word::PER_GRID * callees.len())
            .map(load)
            .collect();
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

    pub(super) fn number(&mut self, value: i64) -> Word {
        Word::int(self.literal(value), value.into(), value.into())
    }

    pub(super) fn flag(&mut self, condition: ir::Value) -> Word {
        Word::boolean(self.builder.ins().uextend(I64, condition))
    }

    /// Declines the position unless the comparison holds.
    pub(super) fn decline_unless(&mut self, condition: IntCC, value: ir::Value, bound: i64) {
        let holds = self.compare(condition, value, bound);
        self.require(holds, self.decline);
    }

    pub(super) fn finish(&mut self, result: i64) {
        let result = self.literal(result);
        self.builder.ins().return_(&[result]);
    }

    /// Counts a node, and fails once there are too many.
    pub(super) fn count(&mut self) -> Option<()> {
        self.nodes += 1;
        (self.nodes < MAX_NODES
            && stacker::remaining_stack().is_none_or(|left| left > STACK_PER_NODE))
        .then_some(())
    }

    /// Translates `work` in a new frame of variables that starts with `args`.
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
        let variable = self.builder.declare_var(I64);
        let initial = self.literal(initial);
        self.builder.def_var(variable, initial);
        variable
    }

    pub(super) fn update(
        &mut self,
        variable: Variable,
        change: impl FnOnce(&mut Self, ir::Value) -> ir::Value,
    ) {
        let old = self.builder.use_var(variable);
        let new = change(self, old);
        self.builder.def_var(variable, new);
    }

    pub(super) fn store(&mut self, index: usize, value: ir::Value) {
        self.builder
            .ins()
            .store(MemFlagsData::trusted(), value, self.words, 8 * index as i32);
    }

    /// Goes on if `condition` holds, and else to `otherwise`.
    pub(super) fn require(&mut self, condition: ir::Value, otherwise: Block) {
        let next = self.builder.create_block();
        self.branch(condition, next, otherwise, next);
    }

    /// Emits an `if`. `body` is called once for each branch, with the truth of the condition there.
    pub(super) fn either(
        &mut self,
        condition: ir::Value,
        mut body: impl FnMut(&mut Self, bool) -> Option<()>,
    ) -> Option<()> {
        let [no, done] = self.blocks();
        self.require(condition, no);
        body(self, true)?;
        self.jump(done, no);
        body(self, false)?;
        self.enter(done);
        Some(())
    }
}
