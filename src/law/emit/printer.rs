//! Prints expressions and functions, and collects the definitions that they need.

use std::sync::Arc;

use super::helpers::HELPERS;
use super::names::is_reserved;
use super::range::is_signed;
use crate::base::text;
use crate::lang::Builtin;
use crate::law::Language::{self, Cpp, Python, Rust};
use crate::law::expr::{Expr, Function};
use crate::law::operations::{Binary, Unary};

/// How tightly a printed expression binds. The languages rank bit operations differently, so those always get brackets.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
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

pub(super) struct Printer<'a> {
    /// `None` is the rule language.
    language: Option<Language>,
    integer: &'a str,
    /// Whether the user's rules define a name.
    taken: &'a dyn Fn(&str) -> bool,
    /// The law's variables and every name given out so far.
    names: Vec<String>,
    helpers: Vec<(&'static str, String)>,
    functions: Vec<(Arc<Function>, String)>,
    /// Each comes after those that it uses.
    pub definitions: Vec<String>,
    pub needs_algorithm: bool,
}

/// The function that is being printed.
#[derive(Clone, Copy)]
struct Frame<'f> {
    name: &'f str,
    params: &'f [String],
}

impl<'a> Printer<'a> {
    pub(super) fn new(
        language: Option<Language>,
        integer: &'a str,
        taken: &'a dyn Fn(&str) -> bool,
        variables: &[String],
    ) -> Self {
        let (helpers, functions, definitions) = (Vec::new(), Vec::new(), Vec::new());
        let mut printer = Self {
            language,
            integer,
            taken,
            names: Vec::new(),
            helpers,
            functions,
            definitions,
            needs_algorithm: false,
        };
        printer.names = printer.parameters(variables);
        printer
    }

    /// The names of variables, changed where the language would not accept them.
    pub(super) fn parameters(&self, variables: &[String]) -> Vec<String> {
        let Some(language) = self.language else { return variables.to_vec() };
        let rename = |(index, variable): (usize, &String)| {
            let mut name = if variable.is_ascii() { variable.clone() } else { format!("x{index}") };
            while is_reserved(language, &name) || name != *variable && variables.contains(&name) {
                name += &format!("_{index}");
            }
            name
        };
        variables.iter().enumerate().map(rename).collect()
    }

    fn fresh(&mut self, wanted: &str) -> String {
        let free = |name: &String| !self.names.contains(name) && !(self.taken)(name);
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let name = [wanted.to_owned()].into_iter().chain(numbered).find(free).unwrap_or_default();
        self.names.push(name.clone());
        name
    }

    /// What to call a helper by, which is defined on first use.
    fn helper(&mut self, helper: &'static str) -> String {
        if let Some((_, name)) = self.helpers.iter().find(|known| known.0 == helper) {
            return name.clone();
        }
        let mut source =
            HELPERS.iter().find(|own| own.name == helper).map_or("", |own| own.source(self.language)).to_owned();
        let hidden = (self.taken)(helper) || self.names.iter().any(|name| name == helper);
        match self.language {
            None if !hidden && Builtin::names().any(|name| name == helper) => return helper.into(),
            Some(Cpp) if source.is_empty() => {
                self.needs_algorithm = true;
                return format!("std::{helper}<{}>", self.integer);
            }
            Some(Rust) if source.is_empty() => return format!("{}::{helper}", self.integer),
            Some(Python) if source.is_empty() => return helper.into(),
            _ => {}
        }
        // These would clash with the C++ library under `using namespace std`.
        let clashes = self.language == Some(Cpp) && ["abs", "gcd", "popcount"].contains(&helper);
        let name = self.fresh(&if clashes { format!("{helper}_of") } else { helper.into() });
        self.helpers.push((helper, name.clone()));
        source = source
            .replace("INT", self.integer)
            .replace(&format!("import {helper} as {{{name}}}"), &format!("import {helper}"));
        for other in HELPERS {
            let mark = format!("{{{}}}", other.name);
            if source.contains(&mark) {
                source = source.replace(&mark, &self.helper(other.name));
            }
        }
        self.definitions.push(source);
        name
    }

    /// A constant list: in place where the language allows, and else by name.
    fn table(&mut self, entries: &[i64]) -> String {
        let rows = || text::joined(entries.chunks(24).map(|row| text::joined(row, ", ")), ",\n    ");
        let Some(language) = self.language.filter(|&language| language != Python || entries.len() > 24) else {
            return format!("[{}]", text::joined(entries, ", "));
        };
        let (name, integer) = (self.fresh("TABLE"), self.integer);
        let body = if entries.len() > 24 { format!("\n    {},\n", rows()) } else { rows() };
        self.definitions.push(match language {
            Cpp => format!("const {integer} {name}[] = {{{body}}};"),
            Python => format!("{name} = [{body}]"),
            Rust => format!("static {name}: [{integer}; {}] = [{body}];", entries.len()),
        });
        name
    }

    pub(super) fn expression(&mut self, expr: &Expr, name: &str, params: &[String]) -> String {
        self.above(Level::If, expr, Frame { name, params })
    }

    fn above(&mut self, least: Level, expr: &Expr, frame: Frame) -> String {
        let (level, printed) = self.print(expr, frame);
        if level < least { format!("({printed})") } else { printed }
    }

    fn call(&mut self, callee: &str, args: &[Expr], frame: Frame) -> (Level, String) {
        let args: Vec<String> = args.iter().map(|arg| self.above(Level::If, arg, frame)).collect();
        (Level::Atom, format!("{callee}({})", args.join(", ")))
    }

    fn call_helper(&mut self, helper: &'static str, args: &[Expr], frame: Frame) -> (Level, String) {
        let callee = self.helper(helper);
        self.call(&callee, args, frame)
    }

    fn uses_words(&self) -> bool {
        matches!(self.language, None | Some(Python))
    }

    fn print(&mut self, expr: &Expr, frame: Frame) -> (Level, String) {
        match expr {
            Expr::Const(value) => (if value.is_negative() { Level::Sum } else { Level::Atom }, value.to_string()),
            Expr::Truth(truth) if self.language == Some(Python) => {
                (Level::Atom, if *truth { "True" } else { "False" }.into())
            }
            Expr::Truth(truth) => (Level::Atom, truth.to_string()),
            Expr::Var(index) => (Level::Atom, frame.params[*index].clone()),
            Expr::Unary(op, operand) => self.unary(*op, operand, frame),
            Expr::Binary(op, sides) => self.binary(*op, sides, frame),
            Expr::If(parts) => {
                let (test, yes) = (self.above(Level::Or, &parts[0], frame), self.above(Level::Or, &parts[1], frame));
                let no = self.above(Level::If, &parts[2], frame);
                let printed = match self.language {
                    None => format!("if {test} then {yes} else {no}"),
                    Some(Cpp) => format!("{test} ? {yes} : {no}"),
                    Some(Python) => format!("{yes} if {test} else {no}"),
                    Some(Rust) => format!("if {test} {{ {yes} }} else {{ {no} }}"),
                };
                (Level::If, printed)
            }
            Expr::Lookup(entries, index) => {
                let (least, cast) =
                    if self.language == Some(Rust) { (Level::Atom, " as usize") } else { (Level::If, "") };
                (Level::Atom, format!("{}[{}{cast}]", self.table(entries), self.above(least, index, frame)))
            }
            Expr::Among(entries, item) => self.among(entries, item, "in", frame),
            Expr::Recur(args) => self.call(frame.name, args, frame),
            Expr::Apply(function, args) => {
                let known = self.functions.iter().find(|known| known.0 == *function).map(|known| known.1.clone());
                let name = known.unwrap_or_else(|| {
                    let name = self.fresh(&function.name);
                    let definition = self.function(function, &name, function.body.is_boolean());
                    self.definitions.push(definition);
                    self.functions.push((function.clone(), name.clone()));
                    name
                });
                self.call(&name, args, frame)
            }
        }
    }

    fn among(&mut self, entries: &[i64], item: &Expr, word: &str, frame: Frame) -> (Level, String) {
        let table = self.table(entries);
        match self.language {
            Some(Cpp) => {
                self.needs_algorithm = true;
                let item = self.above(Level::If, item, frame);
                (Level::Atom, format!("std::binary_search({table}, {table} + {}, {item})", entries.len()))
            }
            Some(Rust) => (Level::Atom, format!("{table}.contains(&{})", self.above(Level::Atom, item, frame))),
            _ => (Level::Compare, format!("{} {word} {table}", self.above(Level::Sum, item, frame))),
        }
    }

    fn unary(&mut self, op: Unary, operand: &Expr, frame: Frame) -> (Level, String) {
        let helper = match (op, operand) {
            (Unary::Not, Expr::Among(entries, item)) if self.uses_words() => {
                return self.among(entries, item, "not in", frame);
            }
            (Unary::Not, _) if self.uses_words() => {
                return (Level::Not, format!("not {}", self.above(Level::Atom, operand, frame)));
            }
            (Unary::Not, _) => return (Level::Power, format!("!{}", self.above(Level::Atom, operand, frame))),
            (Unary::PowerOfTwo, _) if self.uses_words() => {
                return (Level::Power, format!("2 ** {}", self.above(Level::Atom, operand, frame)));
            }
            (Unary::PowerOfTwo, _) => "power_of_two",
            (Unary::Abs, _) => "abs",
            (Unary::Lowbit, _) => "lowbit",
            (Unary::TrailingZeros, _) => "trailing_zeros",
            (Unary::Popcount, _) => "popcount",
            (Unary::Bitlen, _) => "bitlen",
            (Unary::Isqrt, _) => "isqrt",
            (Unary::FactorCount, _) => "factor_count",
            (Unary::LeastPrime, _) => "least_prime",
            (Unary::PrimesUpTo, _) => "primes_up_to",
        };
        self.call_helper(helper, std::slice::from_ref(operand), frame)
    }

    fn binary(&mut self, op: Binary, sides: &[Expr; 2], frame: Frame) -> (Level, String) {
        let (words, truncates) = (self.uses_words(), !self.uses_words() && sides.iter().any(is_signed));
        let (level, mark) = match op {
            Binary::Min => return self.call_helper("min", sides, frame),
            Binary::Max => return self.call_helper("max", sides, frame),
            Binary::Gcd => return self.call_helper("gcd", sides, frame),
            Binary::NimMul => return self.call_helper("nim_mul", sides, frame),
            Binary::Divide if truncates => return self.call_helper("floor_div", sides, frame),
            Binary::Remainder if truncates => return self.call_helper("floor_mod", sides, frame),
            Binary::Add => (Level::Sum, "+"),
            Binary::Subtract => (Level::Sum, "-"),
            Binary::Multiply => (Level::Product, "*"),
            Binary::Divide => (Level::Product, if self.language == Some(Python) { "//" } else { "/" }),
            Binary::Remainder => (Level::Product, "%"),
            Binary::BitAnd => (Level::Bits, "&"),
            Binary::BitOr => (Level::Bits, "|"),
            Binary::Xor => (Level::Bits, if self.language.is_none() { "xor" } else { "^" }),
            Binary::Equal => (Level::Compare, "=="),
            Binary::NotEqual => (Level::Compare, "!="),
            Binary::Less => (Level::Compare, "<"),
            Binary::AtMost => (Level::Compare, "<="),
            Binary::Greater => (Level::Compare, ">"),
            Binary::AtLeast => (Level::Compare, ">="),
            Binary::And => (Level::And, if words { "and" } else { "&&" }),
            Binary::Or => (Level::Or, if words { "or" } else { "||" }),
        };
        let right = match level {
            Level::Or | Level::And => Level::Not,
            Level::Compare => Level::Sum,
            Level::Sum => Level::Product,
            _ => Level::Power,
        };
        let chained =
            matches!(level, Level::Sum | Level::Product) || matches!(sides[0], Expr::Binary(inner, _) if inner == op);
        let left = self.above(if chained { level } else { right }, &sides[0], frame);
        (level, format!("{left} {mark} {}", self.above(right, &sides[1], frame)))
    }

    /// A whole definition. Calls of itself in tail position become a loop, if they all change just one variable.
    pub(super) fn function(&mut self, function: &Function, name: &str, boolean: bool) -> String {
        let params = self.parameters(&function.params);
        let (frame, body, integer) = (Frame { name, params: &params }, &function.body, self.integer);
        let Some(language) = self.language else {
            return format!("def {name}({}) = {}", params.join(", "), self.above(Level::If, body, frame));
        };
        let mut changed = Vec::new();
        tail_changes(body, &mut changed);
        let looped = if let [index] = changed[..] { Some(index) } else { None };
        let mut lines = self.statements(body, frame, looped, true);
        if looped.is_some() {
            lines = self.block(["while (true)", "while True", "loop"][language as usize], lines);
        }
        let declared = params.iter().enumerate().map(|(index, param)| match language {
            Cpp => format!("{integer} {param}"),
            Python => param.clone(),
            Rust => format!("{}{param}: {integer}", if looped == Some(index) { "mut " } else { "" }),
        });
        let (declared, result) = (text::joined(declared, ", "), if boolean { "bool" } else { integer });
        let head = match language {
            Cpp => format!("{result} {name}({declared})"),
            Python => format!("def {name}({declared})"),
            Rust => format!("fn {name}({declared}) -> {result}"),
        };
        self.block(&head, lines).join("\n")
    }

    fn block(&self, head: &str, lines: Vec<String>) -> Vec<String> {
        let (open, close) = if self.language == Some(Python) { (":", None) } else { (" {", Some("}".to_owned())) };
        [format!("{head}{open}")]
            .into_iter()
            .chain(lines.iter().map(|line| format!("    {line}")))
            .chain(close)
            .collect()
    }

    /// Statements that return the value of `expr`. `last` says that nothing follows them in the function or its loop.
    fn statements(&mut self, expr: &Expr, frame: Frame, looped: Option<usize>, last: bool) -> Vec<String> {
        let end = if self.language == Some(Python) { "" } else { ";" };
        match (expr, looped) {
            (Expr::If(parts), _) => {
                let test = self.above(Level::If, &parts[0], frame);
                let yes = self.statements(&parts[1], frame, looped, false);
                let mut lines = match (self.language, &yes[..]) {
                    (Some(Cpp), [line]) => vec![format!("if ({test}) {line}")],
                    (Some(Cpp), _) => self.block(&format!("if ({test})"), yes),
                    _ => self.block(&format!("if {test}"), yes),
                };
                lines.extend(self.statements(&parts[2], frame, looped, last));
                lines
            }
            (Expr::Recur(args), Some(index)) => {
                let assignment =
                    format!("{} = {}{end}", frame.params[index], self.above(Level::If, &args[index], frame));
                [assignment].into_iter().chain((!last).then(|| format!("continue{end}"))).collect()
            }
            (_, None) if last && self.language == Some(Rust) => vec![self.above(Level::If, expr, frame)],
            _ => vec![format!("return {}{end}", self.above(Level::If, expr, frame))],
        }
    }
}

/// Collects the variables that calls in tail position change.
fn tail_changes(expr: &Expr, changed: &mut Vec<usize>) {
    match expr {
        Expr::If(parts) => parts[1..].iter().for_each(|branch| tail_changes(branch, changed)),
        Expr::Recur(args) => {
            for (index, arg) in args.iter().enumerate() {
                if *arg != Expr::Var(index) && !changed.contains(&index) {
                    changed.push(index);
                }
            }
        }
        _ => {}
    }
}
