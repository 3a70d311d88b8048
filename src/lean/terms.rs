//! Flat expressions and names, in Lean's syntax.

use crate::base::text;
use crate::ir::{Binary, Node, Op, Value};
use crate::prove::operands;

/// How tightly an expression binds, in Lean's own figures.
type Precedence = u16;
const LOOSEST: Precedence = 0;
const DISJUNCT: Precedence = 31;
pub(super) const CONJUNCT: Precedence = 36;
const SIDE: Precedence = 51;
const SUM: Precedence = 65;
const PRODUCT: Precedence = 70;
const CALL: Precedence = 1023;
pub(super) const ARGUMENT: Precedence = 1024;

/// A variable's name, unlike any of `taken`. Lean's keywords and the file's own names are all words, so a word gets a prime.
pub(super) fn variable(name: &str, taken: &[String]) -> String {
    let mut name = match name.as_bytes() {
        [first, rest @ ..]
            if first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_digit) =>
        {
            name.to_owned()
        }
        [first, ..] if first.is_ascii_alphabetic() && name.is_ascii() => format!("{name}'"),
        _ => "x".to_owned(),
    };
    while taken.contains(&name) {
        name.push('\'');
    }
    name
}

/// The expression, in brackets if it binds less tightly than its place needs.
pub(super) fn term(node: &Node, names: &[String], needed: Precedence) -> String {
    let part = |place: usize, needed| term(&node.args[place], names, needed);
    let call = |function: &str| {
        (
            format!("{function} {} {}", part(0, ARGUMENT), part(1, ARGUMENT)),
            CALL,
        )
    };
    let infix = |symbol: &str, own: Precedence| {
        (
            format!("{} {symbol} {}", part(0, own), part(1, own + 1)),
            own,
        )
    };
    let compared = |symbol: &str| {
        (
            format!("{} {symbol} {}", part(0, SIDE), part(1, SIDE)),
            SIDE - 1,
        )
    };
    let joined = |op: Binary, symbol: &str, inner: Precedence| {
        (
            text::joined(
                operands(node, op)
                    .into_iter()
                    .map(|arg| term(arg, names, inner)),
                symbol,
            ),
            inner - 1,
        )
    };
    let (written, own) = match &node.op {
        Op::Slot(slot) => (names[*slot].clone(), ARGUMENT),
        Op::Const(Value::Bool(holds)) => (if *holds { "True" } else { "False" }.into(), ARGUMENT),
        Op::Const(value) => (
            value.to_string(),
            if value.is_negative() {
                LOOSEST
            } else {
                ARGUMENT
            },
        ),
        Op::If => (
            format!(
                "if {} then {} else {}",
                part(0, LOOSEST),
                part(1, DISJUNCT),
                part(2, LOOSEST)
            ),
            LOOSEST,
        ),
        Op::Binary(op) => match op {
            Binary::And => joined(*op, " ∧ ", CONJUNCT),
            Binary::Or => joined(*op, " ∨ ", DISJUNCT),
            Binary::Add => infix("+", SUM),
            Binary::Subtract => infix("-", SUM),
            Binary::Multiply => infix("*", PRODUCT),
            Binary::Divide => infix("/", PRODUCT),
            Binary::Remainder => infix("%", PRODUCT),
            Binary::Min => call("min"),
            Binary::Max => call("max"),
            Binary::Xor => call("nimSum"),
            Binary::Index => call("entry"),
            Binary::Equal => compared("="),
            Binary::NotEqual => compared("≠"),
            Binary::Less => compared("<"),
            Binary::AtMost => compared("≤"),
            Binary::Greater => compared(">"),
            Binary::AtLeast => compared("≥"),
            _ => unreachable!("`{}` is not flat", op.name()),
        },
        _ => unreachable!("a flat expression has no other operation"),
    };
    // Without a variable in it, Lean would take a number to be natural, and cut a difference off at 0.
    let is_untyped = !node.args.is_empty() && !node.is_boolean() && !has_typed_operand(node);
    match (is_untyped, own < needed) {
        (true, _) => format!("({written} : Int)"),
        (_, true) => format!("({written})"),
        _ => written,
    }
}

fn has_typed_operand(number: &Node) -> bool {
    match number.op {
        Op::Slot(_) | Op::Binary(Binary::Xor | Binary::Index) => true,
        Op::If => number.args[1..].iter().any(has_typed_operand),
        _ => number.args.iter().any(has_typed_operand),
    }
}

pub(super) fn whole(node: &Node, names: &[String]) -> String {
    term(node, names, LOOSEST)
}

/// The binder of some integers, with a space before it.
pub(super) fn binder(names: &[String]) -> String {
    if names.is_empty() {
        String::new()
    } else {
        format!(" ({} : Int)", names.join(" "))
    }
}

/// The proof of a disjunction of `count` alternatives from that of the one at `place`.
pub(super) fn injected(proof: &str, place: usize, count: usize) -> String {
    let last = if place + 1 < count {
        format!(".inl {proof}")
    } else {
        proof.to_owned()
    };
    (0..place).fold(last, |inner, _| format!(".inr ({inner})"))
}
