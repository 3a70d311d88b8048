//! Prints a found law in the rule language, with the definitions that it needs.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::text;
use crate::ir::{Binary, Function, Node, Op, Pattern, Program, Unary, Value};
use crate::lang::is_built_in;

/// Definitions to print when a function is not built in, or when the user's rules shadow it. `{name}` is replaced by
/// the name that the function is given.
const STAND_INS: [(&str, &str); 17] = [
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
    ("count", "def {count}(ys, v) = sum(1 for y in ys if y == v)"),
    ("index", "def {index}(ys, v) = [i for i in 0..<len(ys) if ys[i] == v][0]"),
    ("differences", "def {differences}(ys) = [ys[i] - ys[i - 1] for i in 1..<len(ys)]"),
    (
        "nim_sum",
        "def {nim_sum}(ys) = if len(ys) < 2 then sum(ys)
        else {nim_sum}(ys[0..<len(ys) / 2]) xor {nim_sum}(ys[len(ys) / 2..<len(ys)])",
    ),
];

/// How tightly a printed expression binds. Bit operations always get brackets, since few readers know their ranks.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    If,
    Or,
    And,
    Not,
    Compare,
    Range,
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
    frame: Frame,
}

/// The function that is being printed.
struct Frame {
    name: String,
    /// The slot and the name of each variable that is in scope.
    variables: Vec<(usize, String)>,
}

impl Frame {
    fn new(name: &str, params: &[String]) -> Self {
        Self {
            name: name.into(),
            variables: params.iter().cloned().enumerate().collect(),
        }
    }
}

/// The `law` clause, then its definitions.
pub(crate) fn clause(law: &Function, program: &Program) -> String {
    let (clause, definitions) = clause_and_definitions(law, program);
    text::joined([clause].iter().chain(&definitions), "\n")
}

pub(crate) fn clause_and_definitions(law: &Function, program: &Program) -> (String, Vec<String>) {
    if let Some(source) = law.source() {
        return (format!("law {}", source.at(law.body.span)), Vec::new());
    }
    let mut printer = Printer::new(&law.params, program);
    let body = printer.whole(&law.body);
    (format!("law {body}"), printer.definitions)
}

/// The condition that a law of the winner is false, in the names that its clause uses.
pub(crate) fn negation(law: &Function, program: &Program) -> String {
    let mut printer = Printer::new(&law.params, program);
    printer.whole(&law.body);
    printer.whole(&negated(&law.body))
}

/// A built expression in variables with these names. Any definitions that it needs are left out.
pub(crate) fn formula(node: &Node, names: &[String]) -> String {
    Printer::new(names, &Program::default()).whole(node)
}

/// The opposite condition, with `not` as far in as it goes.
fn negated(condition: &Node) -> Node {
    let dual = |op: Binary| {
        if op == Binary::And {
            Binary::Or
        } else {
            Binary::And
        }
    };
    match (&condition.op, &condition.args[..]) {
        (Op::If, [test, yes, no]) => test.clone().then(negated(yes), negated(no)),
        (Op::Binary(op @ (Binary::And | Binary::Or)), sides) => {
            Node::built(Op::Binary(dual(*op)), sides.iter().map(negated).collect())
        }
        (Op::Fold(op @ (Binary::And | Binary::Or)), [items])
            if let Some((clauses, test)) = items.comprehension() =>
        {
            Node::built(
                Op::Fold(dual(*op)),
                vec![Node::each(negated(test), clauses.to_vec())],
            )
        }
        (
            Op::Binary(Binary::Equal),
            [
                parity,
                Node {
                    op: Op::Const(residue),
                    ..
                },
            ],
        ) if parity
            .sides()
            .is_some_and(|(op, _, by)| op == Binary::Remainder && *by == 2.into())
            && let Some(residue @ (0 | 1)) = residue.word() =>
        {
            parity.clone().equals(1 - residue)
        }
        _ => !condition.clone(),
    }
}

impl<'a> Printer<'a> {
    fn new(variables: &[String], program: &'a Program) -> Self {
        Self {
            program,
            names: variables.to_vec(),
            stand_ins: FxHashMap::default(),
            functions: Vec::new(),
            definitions: Vec::new(),
            frame: Frame::new("law", variables),
        }
    }

    fn is_taken(&self, name: &str) -> bool {
        self.program.is_global(name) || self.names.iter().any(|taken| taken == name)
    }

    fn fresh(&mut self, wanted: &str) -> String {
        let name = numbered(wanted, |name| self.is_taken(name));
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

    /// The name of a function, which is defined on its first use.
    fn defined(&mut self, function: &Arc<Function>) -> String {
        if let Some((_, name)) = self.functions.iter().find(|(known, _)| known == function) {
            return name.clone();
        }
        let name = self.fresh(&function.name);
        let outer = std::mem::replace(&mut self.frame, Frame::new(&name, &function.params));
        let body = self.whole(&function.body);
        self.frame = outer;
        let params = function.params.join(", ");
        self.definitions
            .push(format!("def {name}({params}) = {body}"));
        self.functions.push((function.clone(), name.clone()));
        name
    }

    fn whole(&mut self, node: &Node) -> String {
        self.bracketed(Precedence::If, node)
    }

    /// Prints the node, in brackets if it binds less tightly than `least`.
    fn bracketed(&mut self, least: Precedence, node: &Node) -> String {
        let (precedence, printed) = self.print(node);
        if precedence < least {
            format!("({printed})")
        } else {
            printed
        }
    }

    fn listed(&mut self, nodes: &[Node]) -> String {
        let nodes: Vec<String> = nodes.iter().map(|node| self.whole(node)).collect();
        nodes.join(", ")
    }

    /// A comprehension that is the only argument needs no brackets.
    fn call(&mut self, callee: &str, args: &[Node]) -> (Precedence, String) {
        let args = match args {
            [only] if only.op == Op::Each => self.comprehension(only),
            _ => self.listed(args),
        };
        (Precedence::Atom, format!("{callee}({args})"))
    }

    fn call_built_in(&mut self, function: &'static str, args: &[Node]) -> (Precedence, String) {
        let callee = self.callee(function);
        self.call(&callee, args)
    }

    fn print(&mut self, node: &Node) -> (Precedence, String) {
        use Precedence::{Atom, Compare, If, Not, Or, Power, Range, Sum};
        let args = &node.args[..];
        let is_hidden = matches!(node.op, Op::Binary(op) if self.is_taken(op.name()));
        let mut part = |place: usize, least: Precedence| self.bracketed(least, &args[place]);
        match &node.op {
            Op::Const(Value::List(table)) => (
                Atom,
                format!("[{}]", text::joined(table.items.iter().map(entry), ", ")),
            ),
            Op::Const(value @ Value::Range(_)) => (Range, value.to_string()),
            Op::Const(value) if value.is_negative() => (Sum, value.to_string()),
            Op::Const(value) => (Atom, value.to_string()),
            Op::Slot(slot) => {
                let variable = self.frame.variables.iter().rfind(|(own, _)| own == slot);
                (Atom, variable.expect("the variable is in scope").1.clone())
            }
            Op::Unary(Unary::Not) => (Not, format!("not {}", part(0, Atom))),
            Op::Unary(Unary::Negate) => (Sum, format!("-{}", part(0, Atom))),
            Op::Unary(op) => self.call_built_in(op.name(), args),
            Op::Binary(Binary::Power) => (Power, format!("{} ** {}", part(0, Atom), part(1, Atom))),
            Op::Binary(Binary::Index) => (Atom, format!("{}[{}]", part(0, Atom), part(1, If))),
            Op::Binary(op @ (Binary::Through | Binary::Until)) => (
                Range,
                format!("{}{}{}", part(0, Sum), op.name(), part(1, Sum)),
            ),
            Op::Binary(op @ (Binary::In | Binary::NotIn))
                if args[0].op == Op::List && args[0].args.len() > 1 =>
            {
                let set = part(1, Range);
                (
                    Compare,
                    format!("({}) {} {set}", self.listed(&args[0].args), op.name()),
                )
            }
            Op::Binary(op @ (Binary::Min | Binary::Max)) if !is_hidden => {
                let mut operands = args.to_vec();
                while operands[0].op == node.op {
                    let inner = operands.remove(0).args;
                    operands.splice(..0, inner);
                }
                self.call(op.name(), &operands)
            }
            Op::Binary(
                op @ (Binary::Min | Binary::Max | Binary::Gcd | Binary::NimMul | Binary::Iroot),
            ) => self.call_built_in(op.name(), args),
            Op::Binary(op) => self.binary(*op, args),
            Op::Chain(comparisons) => {
                let mut chain = part(0, Sum);
                for (place, op) in comparisons.iter().enumerate() {
                    chain += &format!(" {} {}", op.name(), part(place + 1, Sum));
                }
                (Compare, chain)
            }
            Op::If => (
                If,
                format!(
                    "if {} then {} else {}",
                    part(0, Or),
                    part(1, Or),
                    part(2, If)
                ),
            ),
            Op::Fold(op) => self.call_built_in(op.fold_name(), args),
            Op::Function(function) => self.call_built_in(function.name(), args),
            Op::List => (Atom, format!("[{}]", self.listed(args))),
            Op::Each => (Atom, format!("[{}]", self.comprehension(node))),
            Op::Recur => self.call(&self.frame.name.clone(), args),
            Op::Def(id) if args.is_empty() => (Atom, self.program.def(*id).name.clone()),
            Op::Def(id) => self.call(&self.program.def(*id).name, args),
            Op::Apply(function) => {
                let name = self.defined(function);
                self.call(&name, args)
            }
            // Only a stated law can hold a position, and such a law is printed from its source.
            _ => (Atom, "...".into()),
        }
    }

    fn comprehension(&mut self, node: &Node) -> String {
        let (clauses, body) = node.clauses();
        let outer = self.frame.variables.len();
        let mut printed = String::new();
        for clause in clauses {
            let operand = self.bracketed(Precedence::Or, &clause.args[0]);
            printed += &match &clause.op {
                Op::For(pattern) => format!(" for {} in {operand}", self.bind(pattern)),
                Op::Let(pattern) => format!(" let {} = {operand}", self.bind(pattern)),
                _ => format!(" if {operand}"),
            };
        }
        let body = self.whole(body);
        self.frame.variables.truncate(outer);
        body + &printed
    }

    /// Brings a pattern's variables into scope, under names that hide no other.
    fn bind(&mut self, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Bind { name, slot } => {
                let variables = &mut self.frame.variables;
                let name = numbered(&name.text, |name| {
                    self.program.is_global(name) || variables.iter().any(|(_, own)| own == name)
                });
                variables.push((*slot, name.clone()));
                name
            }
            Pattern::Tuple(parts) => {
                let parts: Vec<String> = parts.iter().map(|part| self.bind(part)).collect();
                format!("({})", parts.join(", "))
            }
        }
    }

    fn binary(&mut self, op: Binary, sides: &[Node]) -> (Precedence, String) {
        let precedence = match op {
            Binary::Add | Binary::Subtract => Precedence::Sum,
            Binary::Multiply | Binary::Divide | Binary::Remainder => Precedence::Product,
            Binary::And => Precedence::And,
            Binary::Or => Precedence::Or,
            _ if op.gives_truth() => Precedence::Compare,
            _ => Precedence::Bits,
        };
        let right = match precedence {
            Precedence::Or | Precedence::And => Precedence::Not,
            Precedence::Compare if op.is_membership() && sides[1].is_range() => Precedence::Range,
            Precedence::Compare => Precedence::Sum,
            Precedence::Sum => Precedence::Product,
            _ => Precedence::Power,
        };
        let is_chained = matches!(precedence, Precedence::Sum | Precedence::Product)
            || precedence != Precedence::Compare && sides[0].op == Op::Binary(op);
        let mut printed = self.bracketed(if is_chained { precedence } else { right }, &sides[0]);
        for side in &sides[1..] {
            printed += &format!(" {} {}", op.name(), self.bracketed(right, side));
        }
        (precedence, printed)
    }
}

/// The name, with a number if it is taken.
fn numbered(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let others = (2..).map(|number| format!("{wanted}_{number}"));
    let mut names = [wanted.to_owned()].into_iter().chain(others);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// An entry of a constant list. A list in a list is written as a tuple.
fn entry(value: &Value) -> String {
    match value {
        Value::List(tuple) if tuple.items.len() > 1 => {
            format!("({})", text::joined(&tuple.items, ", "))
        }
        _ => value.to_string(),
    }
}
