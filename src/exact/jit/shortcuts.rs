//! Faster forms of a loop over options. Each marks the options that it can, and gives the number of passes that it did.
//! The plain loop does the rest. Marking an option twice does no harm.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};

use super::translator::{MAX_NODES, Translator, Word};
use super::{helpers, word};
use crate::exact::cranelift::Emit;
use crate::ir::{Binary, Node, Op};

/// Shorter loops are not worth a shortcut.
const LEAST_PASSES: i64 = 16;
/// How many options share one test for unknown cells.
const GROUP: i64 = 4;
/// Longer options are not written out [`GROUP`] times.
const MAX_GROUPED_NODES: usize = 40;

/// The components of an option that is a plain sum of them.
fn calls(option: Option<&Node>) -> Option<&[Node]> {
    let calls = option.map(|body| {
        if body.op == Op::Binary(Binary::Add) {
            &body.args
        } else {
            std::slice::from_ref(body)
        }
    })?;
    calls
        .iter()
        .all(|call| matches!(call.op, Op::Game(_)))
        .then_some(calls)
}

/// The helper for an option whose components move by even steps with the variable in `slot`, and those components.
pub(super) fn marker(
    option: Option<&Node>,
    slot: usize,
    wide: bool,
) -> Option<(helpers::Marker, &[Node])> {
    let calls = calls(option)?;
    let evenly = calls
        .iter()
        .flat_map(|call| &call.args)
        .all(|arg| arg.is_affine_in(slot));
    if evenly {
        Some((helpers::marker(wide, calls.len())?, calls))
    } else {
        None
    }
}

impl Translator<'_> {
    /// Hands a loop of evenly spaced options to `marker` if both its ends lie in the grids.
    pub(super) fn strided(
        &mut self,
        marker: helpers::Marker,
        calls: &[Node],
        slot: usize,
        [first, last]: [Word; 2],
        length: ir::Value,
    ) -> Option<ir::Value> {
        let done = self.builder.create_block();
        let passes = self.variable(0);
        let long = self.compare(IntCC::SignedGreaterThanOrEqual, length, LEAST_PASSES);
        self.require(long, done);
        let second = Word::int(
            self.plus(first.ssa, 1),
            first.least,
            last.most.max(first.least),
        );
        for (lane, call) in calls.iter().enumerate() {
            let mut address_at = |at: Word| {
                self.slots[slot] = Some(at);
                let args = self.ints(&call.args)?;
                self.address(call, &args, done)
            };
            let start = address_at(first)?;
            let next = address_at(second)?;
            let _ = address_at(last)?;
            let stride = self.builder.ins().isub(next, start);
            self.store(word::LANES + 2 * lane, start);
            self.store(word::LANES + 2 * lane + 1, stride);
        }
        self.update(passes, |this, _| {
            this.call(marker as usize, &[this.words, length])
        });
        self.enter(done);
        Some(self.builder.use_var(passes))
    }

    /// Marks options a group at a time, up to the first group with a cell that is outside its grid or unknown. With no
    /// rare paths that join it again, this loop keeps its variables in registers.
    pub(super) fn grouped(
        &mut self,
        option: Option<&Node>,
        [first, last]: [Word; 2],
        length: ir::Value,
        bind: &dyn Fn(&mut Self, Word),
    ) -> Option<ir::Value> {
        let mut size = 0;
        if let Some(option) = option {
            option.walk(&mut |node| {
                size += if matches!(node.op, Op::Def(_)) {
                    MAX_GROUPED_NODES
                } else {
                    1
                }
            });
        }
        let worthwhile = size <= MAX_GROUPED_NODES
            && self.nodes < MAX_NODES / 4
            && last.most - first.least >= LEAST_PASSES.into();
        let calls = match calls(option) {
            Some(calls) if worthwhile => calls,
            _ => return Some(self.literal(0)),
        };
        let [group, done] = self.blocks();
        let next = self.variable(0);
        self.builder.def_var(next, first.ssa);
        let long = self.compare(IntCC::SignedGreaterThanOrEqual, length, GROUP);
        self.require(long, done);
        let mask = self.literal(-GROUP);
        let whole = self.builder.ins().band(length, mask);
        let end = self.builder.ins().iadd(first.ssa, whole);
        self.enter(group);
        let start = self.builder.use_var(next);
        let known = self.known_bit();
        let mut sums = Vec::new();
        let mut all = self.literal(known);
        for step in 0..GROUP {
            let at = Word::int(self.plus(start, step), first.least, last.most);
            bind(self, at);
            let mut sum = self.literal(0);
            for call in calls {
                let args = self.ints(&call.args)?;
                let cell = self
                    .address(call, &args, done)
                    .map(|address| self.cell(address))?;
                sum = self.builder.ins().bxor(sum, cell);
                all = self.builder.ins().band(all, cell);
            }
            sums.push(sum);
        }
        self.require(all, done);
        // The xor of an odd number of cells still has the bit that marks a cell as known, so the address is moved back.
        let offset = (-known * (calls.len() as i64 % 2)) as i32;
        for sum in sums {
            let flag = self.builder.ins().iadd(self.fixed[word::SEEN], sum);
            self.builder.ins().istore8(
                MemFlagsData::trusted(),
                self.fixed[word::STAMP],
                flag,
                offset,
            );
        }
        let after = self.plus(start, GROUP);
        self.builder.def_var(next, after);
        let more = self.builder.ins().icmp(IntCC::NotEqual, after, end);
        self.branch(more, group, done, done);
        let reached = self.builder.use_var(next);
        Some(self.builder.ins().isub(reached, first.ssa))
    }
}
