//! Lowered rules: instructions on registers of one word each.
//!
//! Code never reports a fault. On overflow, a bad index or anything else unusual it halts, and the interpreter, which is
//! the reference, looks at that position.

use super::runtime::Runtime;
use super::sort::Sort;
use super::variant::Variant;
use crate::ir::{Binary, Unary};

/// What a routine or a helper returns when it cannot go on. [`Runtime::halt`] says why.
pub(super) const HALT: i64 = i64::MIN;
/// The fuel that one pass through a loop, or one call, burns.
pub(super) const PASS_FUEL: i64 = 6;
/// How deep routines may call each other. They run on the machine's stack.
pub(super) const MOST_DEPTH: i64 = 600;

pub(super) type Register = u16;
pub(super) type Label = u16;
pub(super) type Helper = extern "C" fn(&mut Runtime, i64, i64, i64, i64) -> i64;

/// Makes a [`Helper`] from an expression that gives an `Option<i64>`.
macro_rules! helper {
    (|$runtime:pat_param $(, $arg:ident)*| $body:expr) => {{
        use $crate::exact::packed::{code, runtime};
        extern "C" fn helper($runtime: &mut runtime::Runtime, a: i64, b: i64, c: i64, d: i64) -> i64 {
            let [$($arg,)* ..] = [a, b, c, d];
            let result: Option<i64> = $body;
            result.unwrap_or(code::HALT)
        }
        helper as code::Helper
    }};
}
pub(super) use helper;

#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Copy {
        to: Register,
        from: Register,
    },
    /// As [`Binary::on_words`], for the operators that take a few machine instructions.
    Binary {
        op: Binary,
        to: Register,
        left: Register,
        right: Register,
    },
    Unary {
        op: Unary,
        to: Register,
        operand: Register,
    },
    Label(Label),
    Jump(Label),
    /// Jumps if the comparison holds.
    Branch {
        op: Binary,
        left: Register,
        right: Register,
        label: Label,
    },
    /// An item of a sequence whose items take `1 << shift` bytes.
    Item {
        to: Register,
        sequence: Register,
        index: Register,
        shift: u8,
    },
    /// Saves the top of the arena in a register.
    Mark(Register),
    /// Frees all that was allocated since the `Mark` that set the register.
    Release(Register),
    /// Burns [`PASS_FUEL`].
    Pass,
    /// Calls a function written in Rust, and halts if that gives [`HALT`].
    Help {
        helper: Helper,
        to: Register,
        args: [Register; 4],
    },
    /// Sets one argument of the next call or component.
    Argument {
        place: u8,
        from: Register,
    },
    Call {
        routine: u16,
        to: Register,
    },
    Return(Register),
}

#[derive(Default)]
pub(super) struct Routine {
    /// Its first registers are its arguments.
    pub params: usize,
    pub registers: usize,
    pub labels: usize,
    /// Registers that hold one number throughout.
    pub constants: Vec<(Register, i64)>,
    pub instructions: Vec<Instruction>,
}

#[derive(Default)]
pub(super) struct Code {
    pub routines: Vec<Routine>,
    pub variants: Vec<Variant>,
    /// For each variant, the routine that lists its options.
    pub entries: Vec<usize>,
    /// The sorts that helpers are told of by number.
    pub sorts: Vec<Sort>,
}
