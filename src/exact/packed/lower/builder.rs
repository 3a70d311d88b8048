//! Writes the instructions of one routine.

use crate::exact::packed::code::{Helper, Instruction, Label, Register, Routine};
use crate::ir::Binary;

/// The most registers or labels in a routine. It is half of their range, so the node that passes it cannot overflow.
const MOST_NUMBERED: usize = 1 << 15;

pub(super) struct Builder(Routine);

impl Builder {
    pub(super) fn new(params: usize) -> Self {
        Self(Routine {
            params,
            registers: params,
            ..Routine::default()
        })
    }

    pub(super) fn finish(self) -> Routine {
        self.0
    }

    /// Whether the routine has grown too large, and must not be used.
    pub(super) fn is_full(&self) -> bool {
        self.0.registers.max(self.0.labels) > MOST_NUMBERED
    }

    pub(super) fn add(&mut self, instruction: Instruction) {
        self.0.instructions.push(instruction);
    }

    pub(super) fn register(&mut self) -> Register {
        self.0.registers += 1;
        (self.0.registers - 1) as Register
    }

    pub(super) fn label(&mut self) -> Label {
        self.0.labels += 1;
        (self.0.labels - 1) as Label
    }

    pub(super) fn place(&mut self, label: Label) {
        self.add(Instruction::Label(label));
    }

    pub(super) fn jump(&mut self, label: Label) {
        self.add(Instruction::Jump(label));
    }

    pub(super) fn branch(&mut self, left: Register, op: Binary, right: Register, label: Label) {
        self.add(Instruction::Branch {
            op,
            left,
            right,
            label,
        });
    }

    pub(super) fn branch_on_number(
        &mut self,
        left: Register,
        op: Binary,
        right: i64,
        label: Label,
    ) {
        let right = self.number(right);
        self.branch(left, op, right, label);
    }

    /// Adds an instruction that sets a new register.
    pub(super) fn set(&mut self, instruction: impl FnOnce(Register) -> Instruction) -> Register {
        let to = self.register();
        self.add(instruction(to));
        to
    }

    pub(super) fn assign(&mut self, to: Register, from: Register) {
        self.add(Instruction::Copy { to, from });
    }

    /// A register that starts with the value of another and may be changed.
    pub(super) fn variable(&mut self, from: Register) -> Register {
        self.set(|to| Instruction::Copy { to, from })
    }

    /// A register that holds a constant.
    pub(super) fn number(&mut self, value: i64) -> Register {
        if let Some(&(register, _)) = self
            .0
            .constants
            .iter()
            .find(|&&(_, constant)| constant == value)
        {
            return register;
        }
        let register = self.register();
        self.0.constants.push((register, value));
        register
    }

    /// The constant in a register, if it holds one.
    pub(super) fn constant(&self, register: Register) -> Option<i64> {
        self.0
            .constants
            .iter()
            .find(|&&(holder, _)| holder == register)
            .map(|&(_, value)| value)
    }

    pub(super) fn binary(&mut self, left: Register, op: Binary, right: Register) -> Register {
        match self
            .constant(left)
            .zip(self.constant(right))
            .and_then(|(left, right)| op.on_words(left, right))
        {
            Some(value) => self.number(value),
            None => self.set(|to| Instruction::Binary {
                op,
                to,
                left,
                right,
            }),
        }
    }

    pub(super) fn with_number(&mut self, left: Register, op: Binary, right: i64) -> Register {
        let right = self.number(right);
        self.binary(left, op, right)
    }

    pub(super) fn update(&mut self, variable: Register, op: Binary, right: Register) {
        self.add(Instruction::Binary {
            op,
            to: variable,
            left: variable,
            right,
        });
    }

    pub(super) fn help(&mut self, helper: Helper, given: &[Register]) -> Register {
        let mut args = [self.number(0); 4];
        args[..given.len()].copy_from_slice(given);
        self.set(|to| Instruction::Help { helper, to, args })
    }
}
