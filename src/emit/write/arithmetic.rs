//! Writes the operators and functions on integers, in 64-bit or wide arithmetic as their bounds require.

use super::Writer;
use super::code::{Code, Kind, Precedence};
use crate::base::{Result, text};
use crate::emit::Language::{Cpp, Python, Rust};
use crate::emit::bounds::Interval;
use crate::emit::unit::unsupported;
use crate::ir::{Binary, Node, Unary};

/// An integer with its bounds.
pub(super) struct Operand {
    pub code: Code,
    pub bounds: Interval,
}

impl Writer<'_> {
    pub(super) fn bounds_of(&self, node: &Node) -> Interval {
        self.shape(node)
            .integer()
            .cloned()
            .unwrap_or_else(|| Interval::exactly(0))
    }

    fn operand(&mut self, node: &Node) -> Result<Operand> {
        Ok(Operand {
            code: self.expression(node)?,
            bounds: self.bounds_of(node),
        })
    }

    /// A call of a function whose one argument is borrowed.
    pub(super) fn call_on(&self, result: Kind, name: &str, arg: &Code) -> Code {
        Code::call(result, name, &[&self.borrowed(arg)])
    }

    /// A call of a function of the library, which has a second form for wide integers.
    pub(super) fn library_call(&self, name: &str, result: Kind, args: &[&Code]) -> Code {
        let suffix = if args.iter().any(|arg| arg.kind == Kind::Wide) {
            "_wide"
        } else {
            ""
        };
        Code::atom(
            result,
            format!(
                "{name}{suffix}({})",
                text::joined(args.iter().map(|arg| self.borrowed(arg)), ", ")
            ),
        )
    }

    /// A call of a function that factorises. The library uses a sieve if every such call has a small argument.
    pub(super) fn factorising(&mut self, name: &str, result: Kind, node: &Node) -> Result<Code> {
        let Operand { code, bounds } = self.operand(node)?;
        if code.kind == Kind::Wide {
            return Err(unsupported(
                "the prime factors of a number past 64 bits",
                node,
            ));
        }
        self.needs.largest_factorised = self.needs.largest_factorised.clone().max(bounds.most);
        Ok(Code::call(result, name, &[&code.text]))
    }

    pub(super) fn unary(&mut self, node: &Node, op: Unary) -> Result<Code> {
        let name = match op {
            Unary::FactorCount | Unary::LeastPrime | Unary::PrimesUpTo => {
                return self.factorising(op.name(), Kind::Int, &node.args[0]);
            }
            Unary::Abs => self.pick(["abs_of", "abs", "abs_of"]),
            Unary::Popcount => "count_ones",
            _ => op.name(),
        };
        let operand = self.expression(&node.args[0])?;
        Ok(match op {
            Unary::Negate => {
                if operand.kind == Kind::Wide {
                    self.needs.sections.push("-");
                }
                Code {
                    text: format!("-{}", operand.at(Precedence::Atom)),
                    precedence: Precedence::Prefix,
                    ..operand
                }
            }
            Unary::Abs | Unary::Lowbit | Unary::Isqrt => {
                self.library_call(name, operand.kind.clone(), &[&operand])
            }
            _ => self.library_call(name, Kind::Int, &[&operand]),
        })
    }

    pub(super) fn arithmetic(&mut self, node: &Node, op: Binary) -> Result<Code> {
        let mut left = self.operand(&node.args[0])?;
        for (place, arg) in node.args.iter().enumerate().skip(1) {
            let right = self.operand(arg)?;
            let is_last = place + 1 == node.args.len();
            let bounds = if is_last {
                self.bounds_of(node)
            } else {
                left.bounds.with(op, &right.bounds)
            };
            left = Operand {
                code: self.operation(op, left, right, &bounds)?,
                bounds,
            };
        }
        Ok(left.code)
    }

    /// One operation, whose result lies within `bounds`.
    pub(super) fn operation(
        &mut self,
        op: Binary,
        left: Operand,
        right: Operand,
        bounds: &Interval,
    ) -> Result<Code> {
        if let Some(only) = bounds.only() {
            let kind = self.integer_kind(bounds)?;
            return Ok(self.integer(only, &kind));
        }
        let takes_count = matches!(
            op,
            Binary::Power | Binary::ShiftLeft | Binary::ShiftRight | Binary::Iroot
        );
        let is_wide = left.code.kind == Kind::Wide || right.code.kind == Kind::Wide && !takes_count;
        let result_kind = self.integer_kind(bounds)?;
        let kind = if is_wide { Kind::Wide } else { result_kind };
        let base = left.code.as_number();
        let left = Operand {
            code: self.converted(left.code, &kind)?,
            ..left
        };
        if takes_count {
            return self.with_count(op, base, left, right);
        }
        let is_natural = left.bounds.is_natural() && right.bounds.is_natural();
        let left = left.code;
        let right = self.converted(right.code, &kind)?;
        let symbol = match op {
            Binary::Min | Binary::Max => return Ok(self.extreme(op, &left, &right)),
            Binary::Gcd => {
                return Ok(self.library_call(
                    self.pick(["gcd_of", "gcd", "gcd_of"]),
                    kind,
                    &[&left, &right],
                ));
            }
            Binary::NimMul => return Ok(self.library_call("nim_mul", kind, &[&left, &right])),
            Binary::Divide if self.language == Python => "//",
            Binary::Divide | Binary::Remainder if self.language != Python && !is_natural => {
                let name = if op == Binary::Divide {
                    "floor_div"
                } else {
                    "floor_mod"
                };
                return Ok(self.library_call(name, kind, &[&left, &right]));
            }
            Binary::Xor => "^",
            _ => op.name(),
        };
        let fits_untyped = self.language == Cpp && bounds.magnitude() <= i64::from(i32::MAX);
        let is_untyped = left.is_untyped && right.is_untyped;
        let left = if is_untyped && !fits_untyped {
            self.typed(left)
        } else {
            left
        };
        Ok(Code {
            is_untyped: is_untyped && fits_untyped,
            ..self.operator(symbol, &left, &right)
        })
    }

    /// Joins two integers of the same type by an infix operator.
    pub(super) fn operator(&mut self, symbol: &'static str, left: &Code, right: &Code) -> Code {
        if left.kind == Kind::Wide {
            self.needs.sections.push(symbol);
        }
        let precedence = match symbol {
            "+" | "-" => Precedence::Sum,
            "*" | "/" | "//" | "%" => Precedence::Product,
            _ => Precedence::Bits,
        };
        Code::infix(left.kind.clone(), precedence, left, symbol, right)
    }

    /// The `min` or the `max` of two values.
    pub(super) fn extreme(&self, op: Binary, left: &Code, right: &Code) -> Code {
        let name = op.name();
        let type_name = self.type_name(&left.kind);
        let callee = self.pick([
            format!("std::{name}<{type_name}>"),
            name.into(),
            format!("<{type_name}>::{name}"),
        ]);
        let callee = if self.language == Rust && left.kind.is_scalar() {
            format!("{type_name}::{name}")
        } else {
            callee
        };
        let extreme = Code::call(
            left.kind.clone(),
            &callee,
            &[&self.owned(left), &self.owned(right)],
        );
        if self.language == Cpp && !left.kind.is_scalar() {
            // C++ gives a reference to an argument, which may be gone before a loop over it starts. So it is copied.
            return Code::call(left.kind.clone(), &type_name, &[&extreme.text]);
        }
        extreme
    }

    /// An operation whose second operand is a small count. `base` is the first, if that is a constant.
    fn with_count(
        &mut self,
        op: Binary,
        base: Option<i64>,
        left: Operand,
        right: Operand,
    ) -> Result<Code> {
        let kind = left.code.kind.clone();
        let mut count = right.code;
        let bits = i64::try_from(left.bounds.magnitude().bit_length()).unwrap_or(i64::MAX);
        if op == Binary::ShiftRight && self.language != Python && right.bounds.most > bits {
            let most = self.integer(&bits.into(), &count.kind);
            count = self.extreme(Binary::Min, &count, &most);
        }
        let count = self.converted(count, &Kind::Int)?;
        let one = self.integer(&1.into(), &kind);
        let one = self.typed(one);
        let number = self.typed(left.code);
        Ok(match op {
            Binary::Iroot => self.library_call("iroot", kind, &[&number, &count]),
            Binary::Power if base == Some(2) => self.operator("<<", &one, &count),
            Binary::Power if count.as_number() == Some(2) => {
                let number = self.named("base", number);
                self.operator("*", &number, &number)
            }
            Binary::Power => self.library_call(
                self.pick(["power_of", "pow", "power_of"]),
                kind,
                &[&number, &count],
            ),
            // C++17 does not define the shift of a negative number to the left.
            Binary::ShiftLeft
                if self.language == Cpp && kind == Kind::Int && !left.bounds.is_natural() =>
            {
                let factor = self.operator("<<", &one, &count);
                self.operator("*", &number, &factor)
            }
            _ => self.operator(op.name(), &number, &count),
        })
    }
}
