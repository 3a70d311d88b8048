//! Compiles lowered code to machine code with Cranelift. It gives the same results as [`Vm`](super::vm::Vm), and
//! charges the same steps.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, FuncRef, InstBuilder, MemFlagsData};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::arena::{Arena, LENGTH_BITS};
use super::code::{HALT, Helper, Instruction, MOST_DEPTH, PASS_FUEL, Register, Routine, helper};
use super::runtime::Runtime;
use crate::exact::cranelift::{CodeModule, Emit, comparison, start};
use crate::ir::{Binary, Unary};

/// The offsets of the runtime's fields that machine code reads and writes.
const BASE: usize = offset_of!(Runtime, arena) + offset_of!(Arena, base);
const TOP: usize = offset_of!(Runtime, arena) + offset_of!(Arena, top);
const FUEL: usize = offset_of!(Runtime, fuel);
const DEPTH: usize = offset_of!(Runtime, depth);
const ARGS: usize = offset_of!(Runtime, args);

type Entry = unsafe extern "C" fn(&mut Runtime) -> i64;

pub(super) struct Native {
    entries: Vec<Entry>,
    _module: CodeModule,
}

impl Native {
    /// `None` if the processor is not supported.
    pub(super) fn compile(routines: &[Routine]) -> Option<Self> {
        let mut module = CodeModule::new()?;
        let addresses = module.define(routines.len(), |number, builder, callees, target| {
            let mut translator = Translator::new(builder, &routines[number], callees);
            routines[number]
                .instructions
                .iter()
                .for_each(|&instruction| translator.translate(instruction));
            translator.finish().finalize(target);
            Some(())
        })?;
        // SAFETY: each function was just built with this signature, in the platform's C convention.
        let entry = |address| unsafe { std::mem::transmute::<*const u8, Entry>(address) };
        Some(Self {
            entries: addresses.into_iter().map(entry).collect(),
            _module: module,
        })
    }

    #[inline]
    pub(super) fn run(&self, routine: usize, runtime: &mut Runtime) -> Option<i64> {
        // SAFETY: the code touches only the runtime's words, and items whose indices it has checked against their
        // sequence's length. Lowering gives `Item` only words of a sequence's sort, and those lie within the arena,
        // which never shrinks.
        Some(unsafe { self.entries[routine](runtime) }).filter(|&word| word != HALT)
    }
}

struct Translator<'f> {
    builder: FunctionBuilder<'f>,
    runtime: ir::Value,
    variables: Vec<Variable>,
    constants: Vec<Option<i64>>,
    blocks: Vec<Block>,
    halt: Block,
    callees: Vec<FuncRef>,
}

fn condition(op: Binary) -> IntCC {
    comparison(op).expect("lowering leaves any other operator to a helper")
}

impl<'f> Emit<'f> for Translator<'f> {
    fn builder(&mut self) -> &mut FunctionBuilder<'f> {
        &mut self.builder
    }
}

impl<'f> Translator<'f> {
    fn new(mut builder: FunctionBuilder<'f>, routine: &Routine, callees: Vec<FuncRef>) -> Self {
        let (runtime, halt) = start(&mut builder);
        let mut constants = vec![None; routine.registers];
        routine
            .constants
            .iter()
            .for_each(|&(register, value)| constants[usize::from(register)] = Some(value));
        let mut translator = Self {
            runtime,
            variables: (0..routine.registers)
                .map(|_| builder.declare_var(I64))
                .collect(),
            blocks: (0..routine.labels)
                .map(|_| builder.create_block())
                .collect(),
            builder,
            constants,
            halt,
            callees,
        };
        for place in 0..routine.params {
            let argument = translator.load(ARGS + 8 * place);
            translator
                .builder
                .def_var(translator.variables[place], argument);
        }
        translator
    }

    fn finish(mut self) -> FunctionBuilder<'f> {
        self.enter(self.halt);
        let halt = self.literal(HALT);
        self.builder.ins().return_(&[halt]);
        self.builder.seal_all_blocks();
        self.builder
    }

    fn read(&mut self, register: Register) -> ir::Value {
        match self.constants[usize::from(register)] {
            Some(value) => self.literal(value),
            None => self.builder.use_var(self.variables[usize::from(register)]),
        }
    }

    fn load(&mut self, offset: usize) -> ir::Value {
        self.builder
            .ins()
            .load(I64, MemFlagsData::trusted(), self.runtime, offset as i32)
    }

    fn store(&mut self, offset: usize, value: ir::Value) {
        self.builder
            .ins()
            .store(MemFlagsData::trusted(), value, self.runtime, offset as i32);
    }

    /// Adds to one of the runtime's words, and gives the sum.
    fn bump(&mut self, offset: usize, amount: i64) -> ir::Value {
        let old = self.load(offset);
        let new = self.plus(old, amount);
        self.store(offset, new);
        new
    }

    /// Goes to `block` if `holds`, and else on.
    fn leave_if(&mut self, holds: ir::Value, block: Block) {
        let next = self.builder.create_block();
        self.branch(holds, block, next, next);
    }

    fn halt_if(&mut self, test: IntCC, value: ir::Value, bound: i64) {
        let holds = self.compare(test, value, bound);
        self.leave_if(holds, self.halt);
    }

    /// Starts a new block after a jump or a return. Nothing falls through into it.
    fn break_off(&mut self) {
        let next = self.builder.create_block();
        self.builder.switch_to_block(next);
    }

    /// Calls a helper, and halts if it does.
    fn help(&mut self, helper: Helper, [a, b, c, d]: [ir::Value; 4]) -> ir::Value {
        let result = self.call(helper as usize, &[self.runtime, a, b, c, d]);
        self.halt_if(IntCC::Equal, result, HALT);
        result
    }

    fn translate(&mut self, instruction: Instruction) {
        let (to, value) = match instruction {
            Instruction::Copy { to, from } => (to, self.read(from)),
            Instruction::Binary {
                op,
                to,
                left,
                right,
            } => {
                let [left, right] = [left, right].map(|register| self.read(register));
                (to, self.binary(op, left, right))
            }
            Instruction::Unary { op, to, operand } => {
                let operand = self.read(operand);
                (to, self.unary(op, operand))
            }
            Instruction::Item {
                to,
                sequence,
                index,
                shift,
            } => {
                let [sequence, index] = [sequence, index].map(|register| self.read(register));
                (to, self.item(sequence, index, shift))
            }
            Instruction::Mark(to) => (to, self.load(TOP)),
            Instruction::Help { helper, to, args } => {
                let args = args.map(|register| self.read(register));
                (to, self.help(helper, args))
            }
            Instruction::Call { routine, to } => {
                let depth = self.bump(DEPTH, 1);
                self.halt_if(IntCC::SignedGreaterThan, depth, MOST_DEPTH);
                let call = self
                    .builder
                    .ins()
                    .call(self.callees[usize::from(routine)], &[self.runtime]);
                let result = self.builder.inst_results(call)[0];
                self.bump(DEPTH, -1);
                self.halt_if(IntCC::Equal, result, HALT);
                (to, result)
            }
            _ => return self.perform(instruction),
        };
        self.builder.def_var(self.variables[usize::from(to)], value);
    }

    /// An instruction that sets no register.
    fn perform(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::Label(label) => self.enter(self.blocks[usize::from(label)]),
            Instruction::Jump(label) => {
                self.builder
                    .ins()
                    .jump(self.blocks[usize::from(label)], &[]);
                self.break_off();
            }
            Instruction::Branch {
                op,
                left,
                right,
                label,
            } => {
                let [left, right] = [left, right].map(|register| self.read(register));
                let holds = self.builder.ins().icmp(condition(op), left, right);
                self.leave_if(holds, self.blocks[usize::from(label)]);
            }
            Instruction::Release(mark) => {
                let mark = self.read(mark);
                self.store(TOP, mark);
            }
            Instruction::Pass => {
                let [empty, done] = self.blocks();
                let fuel = self.bump(FUEL, -PASS_FUEL);
                let is_empty = self.compare(IntCC::SignedLessThan, fuel, 0);
                self.branch(is_empty, empty, done, empty);
                self.builder.set_cold_block(empty);
                let zero = self.literal(0);
                self.help(helper!(|runtime| runtime.refuel()), [zero; 4]);
                self.enter(done);
            }
            Instruction::Argument { place, from } => {
                let value = self.read(from);
                self.store(ARGS + 8 * usize::from(place), value);
            }
            Instruction::Return(result) => {
                let result = self.read(result);
                self.builder.ins().return_(&[result]);
                self.break_off();
            }
            _ => unreachable!("`translate` has the instructions that set a register"),
        }
    }

    fn item(&mut self, sequence: ir::Value, index: ir::Value, shift: u8) -> ir::Value {
        let [mask, bits, width] =
            [(1 << LENGTH_BITS) - 1, LENGTH_BITS, shift.into()].map(|value| self.literal(value));
        let length = self.builder.ins().band(sequence, mask);
        let is_outside = self
            .builder
            .ins()
            .icmp(IntCC::UnsignedGreaterThanOrEqual, index, length);
        self.leave_if(is_outside, self.halt);
        let base = self.load(BASE);
        let offset = self.builder.ins().ushr(sequence, bits);
        let start = self.builder.ins().iadd(base, offset);
        let distance = self.builder.ins().ishl(index, width);
        let address = self.builder.ins().iadd(start, distance);
        let flags = MemFlagsData::new().with_notrap();
        match shift {
            0 => self.builder.ins().uload8(I64, flags, address, 0),
            _ => self.builder.ins().load(I64, flags, address, 0),
        }
    }

    fn binary(&mut self, op: Binary, left: ir::Value, right: ir::Value) -> ir::Value {
        let ins = self.builder.ins();
        let (result, overflow) = match op {
            Binary::Add => ins.sadd_overflow(left, right),
            Binary::Subtract => ins.ssub_overflow(left, right),
            Binary::Multiply => ins.smul_overflow(left, right),
            Binary::BitAnd => return ins.band(left, right),
            Binary::BitOr => return ins.bor(left, right),
            Binary::Xor => return ins.bxor(left, right),
            Binary::Min => return ins.smin(left, right),
            Binary::Max => return ins.smax(left, right),
            Binary::Divide | Binary::Remainder => return self.divide(op, left, right),
            Binary::ShiftLeft => {
                self.halt_if(IntCC::UnsignedGreaterThanOrEqual, right, 63);
                let shifted = self.builder.ins().ishl(left, right);
                let restored = self.builder.ins().sshr(shifted, right);
                (
                    shifted,
                    self.builder.ins().icmp(IntCC::NotEqual, restored, left),
                )
            }
            Binary::ShiftRight => {
                self.halt_if(IntCC::SignedLessThan, right, 0);
                let top = self.literal(63);
                let places = self.builder.ins().smin(right, top);
                return self.builder.ins().sshr(left, places);
            }
            _ => {
                let holds = ins.icmp(condition(op), left, right);
                return self.builder.ins().uextend(I64, holds);
            }
        };
        self.leave_if(overflow, self.halt);
        result
    }

    /// For a negative x, x / d rounded down is !(!x / d).
    fn divide(&mut self, op: Binary, dividend: ir::Value, divisor: ir::Value) -> ir::Value {
        self.halt_if(IntCC::SignedLessThan, divisor, 1);
        let top = self.literal(63);
        let sign = self.builder.ins().sshr(dividend, top);
        let natural = self.builder.ins().bxor(dividend, sign);
        let quotient = self.builder.ins().udiv(natural, divisor);
        let quotient = self.builder.ins().bxor(quotient, sign);
        if op == Binary::Divide {
            return quotient;
        }
        let multiple = self.builder.ins().imul(quotient, divisor);
        self.builder.ins().isub(dividend, multiple)
    }

    fn unary(&mut self, op: Unary, operand: ir::Value) -> ir::Value {
        if let Unary::Negate | Unary::Abs | Unary::Lowbit = op {
            let zero = self.literal(0);
            let negated = self.binary(Binary::Subtract, zero, operand);
            return match op {
                Unary::Abs => self.builder.ins().smax(operand, negated),
                Unary::Lowbit => self.builder.ins().band(operand, negated),
                _ => negated,
            };
        }
        self.halt_if(
            IntCC::SignedLessThan,
            operand,
            (op == Unary::TrailingZeros).into(),
        );
        self.count_bits(op, operand)
    }
}
