//! Prints a found law in the rule language, with the definitions that it needs.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::text;
use crate::ir::{Binary, Function, Node, Op, Program, Unary, Value};
use crate::lang::is_built_in;

/// A law that another law calls is inlined if it has at most this many nodes.
const LONGEST_INLINED: usize = 8;

/// Definitions to print when a function is not built in, or when the user's rules shadow it. `{name}` is replaced by
/// the name that the function is given.
const STAND_INS: [(&str, &str); 13] = [
    ("abs", "def {abs}(n) = if n < 0 then -n else n"),
    ("min", "def {min}(a, b) = if a < b then a else b"),
    ("max", "def {max}(a, b) = if a < b then b else a"),
    ("lowbit", "def {lowbit}(n) = n & -n"),
    ("trailing_zeros", "def {trailing_zeros}(n) = if n % 2 == 1 then 0 else 1 + {trailing_zeros}(n / 2)"),
    ("popcount", "def {popcount}(n) = if n == 0 then 0 else n % 2 + {popcount}(n / 2)"),
    ("bitlen", "def {bitlen}(n) = if n == 0 then 0 else 1 + {bitlen}(n / 2)"),
    (
        "isqrt",
        "def {isqrt}(n) = if n < 2 then n else [if (r + 1) ** 2 > n then r else r + 1 for r in [2 * {isqrt}(n / 4)]][0]",
    ),
    ("gcd", "def {gcd}(a, b) = if b != 0 then {gcd}(b, a % b) else if a < 0 then -a else a"),
    (
        "nim_mul",
        "def {nim_mul}(a, b) = if a < 2 or b < 2 then a * b else [
        ({nim_mul}(a / f xor a % f, b / f xor b % f) xor low) * f xor {nim_mul}({nim_mul}(a / f, b / f), f / 2) xor low
        for k in [[e for e in 0..=20 if a | b < 2 ** 2 ** (e + 1)][0]]
        let f = 2 ** 2 ** k let low = {nim_mul}(a % f, b % f)][0]",
    ),
    ("least_prime", "def {least_prime}(n) = prime_factors(n)[0]"),
    ("factor_count", "def {factor_count}(n) = len(prime_factors(n))"),
    ("primes_up_to", "def {primes_up_to}(n) = sum(1 for p in 2..=n if is_prime(p))"),
];

/// How tightly a printed expression binds. Bit operations always get brackets, since few readers know their ranks.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    If,
    Or,
    And,
    Not,
    Compare,
    Bits,
    Sum,
    Product,
    Power,
    Atom,
}

struct Printer<'a> {
    program: &'a Program,
    /// The law's variables and every name given out so far.
    names: Vec<String>,
    /// The name that each stand-in was defined under.
    stand_ins: FxHashMap<&'static str, String>,
    functions: Vec<(Arc<Function>, String)>,
    /// The printed definitions. Each comes after those that it uses.
    definitions: Vec<String>,
}

/// The function that is being printed.
#[derive(Clone, Copy)]
struct Frame<'f> {
    name: &'f str,
    params: &'f [String],
}

/// The `law` clause, then its definitions.
pub(crate) fn clause(law: &Function, program: &Program) -> String {
    if let Some(source) = law.source() {
        return format!("law {}", source.at(law.body.span));
    }
    let mut printer = Printer::new(law, program);
    let body = printer.bracketed(
        Precedence::If,
        &law.body,
        Frame {
            name: "law",
            params: &law.params,
        },
    );
    text::joined(
        [format!("law {body}")].iter().chain(&printer.definitions),
        "\n",
    )
}

/// A built expression in variables with these names. Any definitions that it needs are left out.
pub(crate) fn formula(node: &Node, names: &[String]) -> String {
    let function = Function::built("law", names.to_vec(), node.clone());
    Printer::new(&function, &Program::default()).bracketed(
        Precedence::If,
        node,
        Frame {
            name: "law",
            params: names,
        },
    )
}

/// The text of a found law at `args`, and the definitions that it needs. Unless it is short, it is called by `name`.
pub(crate) fn call(
    law: &Function,
    name: &str,
    args: &[String],
    program: &Program,
) -> (String, Vec<String>) {
    let mut printer = Printer::new(law, program);
    printer.names.push(name.into());
    if !law.body.recurs() && law.body.size() <= LONGEST_INLINED {
        let inlined = printer.bracketed(Precedence::If, &law.body, Frame { name, params: args });
        if printer.definitions.is_empty() {
            return (inlined, Vec::new());
        }
    }
    printer.define(law, name);
    (format!("{name}({})", args.join(", ")), printer.definitions)
}

impl<'a> Printer<'a> {
    fn new(law: &Function, program: &'a Program) -> Self {
        Self {
            program,
            names: law.params.clone(),
            stand_ins: FxHashMap::default(),
            functions: Vec::new(),
            definitions: Vec::new(),
        }
    }

    fn is_taken(&self, name: &str) -> bool {
        self.program.is_global(name) || self.names.iter().any(|taken| taken == name)
    }

    fn fresh(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let name = [wanted.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|name| !self.is_taken(name))
            .unwrap_or_default();
        self.names.push(name.clone());
        name
    }

    /// The name by which to call a built-in function. If it needs a definition from `STAND_INS`, the first use adds
    /// that.
    fn callee(&mut self, function: &'static str) -> String {
        if let Some(name) = self.stand_ins.get(function) {
            return name.clone();
        }
        let is_available = is_built_in(function) && !self.is_taken(function);
        let source = match STAND_INS.iter().find(|(name, _)| *name == function) {
            Some((_, source)) if !is_available => source,
            _ => return function.into(),
        };
        let name = self.fresh(function);
        self.definitions
            .push(source.replace(&format!("{{{function}}}"), &name));
        self.stand_ins.insert(function, name.clone());
        name
    }

    fn define(&mut self, function: &Function, name: &str) {
        let body = self.bracketed(
            Precedence::If,
            &function.body,
            Frame {
                name,
                params: &function.params,
            },
        );
        self.definitions.push(format!(
            "def {name}({}) = {body}",
            function.params.join(", ")
        ));
    }

    /// Prints the node, in brackets if it binds less tightly than `least`.
    fn bracketed(&mut self, least: Precedence, node: &Node, frame: Frame) -> String {
        let (precedence, printed) = self.print(node, frame);
        if precedence < least {
            format!("({printed})")
        } else {
            printed
        }
    }

    fn call(&mut self, callee: &str, args: &[Node], frame: Frame) -> (Precedence, String) {
        let args: Vec<String> = args
            .iter()
            .map(|arg| self.bracketed(Precedence::If, arg, frame))
            .collect();
        (Precedence::Atom, format!("{callee}({})", args.join(", ")))
    }

    fn call_built_in(
        &mut self,
        function: &'static str,
        args: &[Node],
        frame: Frame,
    ) -> (Precedence, String) {
        let callee = self.callee(function);
        self.call(&callee, args, frame)
    }

    fn print(&mut self, node: &Node, frame: Frame) -> (Precedence, String) {
        let args = &node.args[..];
        let mut part = |place: usize, least: Precedence| self.bracketed(least, &args[place], frame);
        match &node.op {
            Op::Const(Value::List(table)) => (
                Precedence::Atom,
                format!("[{}]", text::joined(&table.items, ", ")),
            ),
            Op::Const(value) => (
                if value.is_negative() {
                    Precedence::Sum
                } else {
                    Precedence::Atom
                },
                value.to_string(),
            ),
            Op::Slot(index) => (Precedence::Atom, frame.params[*index].clone()),
            Op::Unary(Unary::Not) => (
                Precedence::Not,
                format!("not {}", part(0, Precedence::Atom)),
            ),
            Op::Unary(op) => self.call_built_in(op.name(), args, frame),
            Op::Binary(Binary::Power) => (
                Precedence::Power,
                format!(
                    "{} ** {}",
                    part(0, Precedence::Atom),
                    part(1, Precedence::Atom)
                ),
            ),
            Op::Binary(Binary::Index) => (
                Precedence::Atom,
                format!("{}[{}]", part(0, Precedence::Atom), part(1, Precedence::If)),
            ),
            Op::Binary(
                op @ (Binary::Min | Binary::Max | Binary::Gcd | Binary::NimMul | Binary::Iroot),
            ) => self.call_built_in(op.name(), args, frame),
            Op::Binary(op) => self.binary(*op, args, frame),
            Op::If => (
                Precedence::If,
                format!(
                    "if {} then {} else {}",
                    part(0, Precedence::Or),
                    part(1, Precedence::Or),
                    part(2, Precedence::If)
                ),
            ),
            Op::Recur => self.call(frame.name, args, frame),
            Op::Apply(function) => {
                if let Some((_, name)) = self.functions.iter().find(|(known, _)| known == function)
                {
                    return self.call(&name.clone(), args, frame);
                }
                let name = self.fresh(&function.name);
                self.define(function, &name);
                self.functions.push((function.clone(), name.clone()));
                self.call(&name, args, frame)
            }
            _ => unreachable!("a built law holds nothing else"),
        }
    }

    fn binary(&mut self, op: Binary, sides: &[Node], frame: Frame) -> (Precedence, String) {
        let precedence = match op {
            Binary::Add | Binary::Subtract => Precedence::Sum,
            Binary::Multiply | Binary::Divide | Binary::Remainder => Precedence::Product,
            Binary::BitAnd | Binary::BitOr | Binary::Xor => Precedence::Bits,
            Binary::And => Precedence::And,
            Binary::Or => Precedence::Or,
            _ => Precedence::Compare,
        };
        let right = match precedence {
            Precedence::Or | Precedence::And => Precedence::Not,
            Precedence::Compare => Precedence::Sum,
            Precedence::Sum => Precedence::Product,
            _ => Precedence::Power,
        };
        let chained = matches!(precedence, Precedence::Sum | Precedence::Product)
            || precedence != Precedence::Compare && sides[0].op == Op::Binary(op);
        let left = self.bracketed(if chained { precedence } else { right }, &sides[0], frame);
        (
            precedence,
            format!(
                "{left} {} {}",
                op.name(),
                self.bracketed(right, &sides[1], frame)
            ),
        )
    }
}
