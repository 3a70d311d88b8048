//! Dispatches on the kind of expression, and writes conditions and `if`s.

use super::Writer;
use super::code::{Code, Kind, Precedence};
use crate::base::Result;
use crate::emit::Language::{Cpp, Python, Rust};
use crate::emit::bounds::Shape;
use crate::emit::unit::unsupported;
use crate::emit::with_stack;
use crate::ir::{Binary, Node, Op, Unary, Value};

impl Writer<'_> {
    /// The node's value in a type that holds it.
    pub(super) fn value(&mut self, node: &Node, kind: &Kind) -> Result<Code> {
        let shape = self.shape(node);
        if *shape == Shape::Never || shape.length().is_some_and(|length| length.most.is_zero()) {
            return Ok(self.default_value(kind));
        }
        self.budget.spend(1)?;
        let code = with_stack(|| self.written(node, shape, kind));
        code.and_then(|code| self.converted(code, kind))
            .map_err(|error| error.at(node.span))
    }

    /// The node's value in the type that its bounds give it, with no conversion.
    pub(super) fn expression(&mut self, node: &Node) -> Result<Code> {
        let kind = match node.op {
            Op::Slot(slot)
                if let Some(held) = self.body.slots[slot]
                    .as_ref()
                    .filter(|held| !held.kind.is_scalar()) =>
            {
                held.kind.clone()
            }
            _ => self
                .kind(self.shape(node))
                .map_err(|error| error.at(node.span))?,
        };
        self.value(node, &kind)
    }

    /// The value, not yet converted. It has the wanted `kind` where that costs nothing, as for a literal.
    fn written(&mut self, node: &Node, shape: &Shape, kind: &Kind) -> Result<Code> {
        let args = &node.args[..];
        match (&node.op, shape) {
            (Op::Slot(slot), _) if let Some(held) = &self.body.slots[*slot] => Ok(held.clone()),
            (_, Shape::Integer(bounds)) if let Some(only) = bounds.only() => {
                self.integer_kind(bounds)?;
                Ok(self.integer(only, kind))
            }
            (Op::Const(value @ (Value::List(_) | Value::Range(_))), _) => self.table(value, kind),
            (Op::Const(value), _) => self.literal(value, kind),
            (Op::Def(_) | Op::Recur, _) => self.call(node),
            (Op::If, _) => {
                self.conditional(args, kind, &|writer, branch| writer.value(branch, kind))
            }
            (Op::Binary(Binary::Index), _) => self.index(node),
            (Op::Fold(op), _) => self.fold(node, *op),
            (Op::Function(function), _) => self.function(node, *function),
            (_, Shape::Truth(_)) => self.test(node, true),
            (Op::Unary(op), _) => self.unary(node, *op),
            (Op::Binary(op), Shape::Integer(_)) => self.arithmetic(node, *op),
            (Op::List, _) => {
                let items = args
                    .iter()
                    .map(|arg| self.value(arg, &kind.item()))
                    .collect::<Result<_>>()?;
                Ok(self.list(kind, items))
            }
            (Op::Each | Op::Binary(Binary::Through | Binary::Until), _) => {
                self.collected(node, kind)
            }
            (Op::Binary(op), _) => self.joined(node, *op),
            _ => Err(unsupported("this expression", node)),
        }
    }

    pub(super) fn settled(&self, condition: &Node) -> Option<bool> {
        self.instance().settled(condition)
    }

    pub(super) fn not(&self, code: &Code) -> Code {
        match self.language {
            Python => Code::new(
                Kind::Bool,
                Precedence::Not,
                format!("not {}", code.at(Precedence::Atom)),
            ),
            _ => Code::new(
                Kind::Bool,
                Precedence::Prefix,
                format!("!{}", code.at(Precedence::Atom)),
            ),
        }
    }

    /// Code that is true where the condition comes out as `holds`.
    pub(super) fn test(&mut self, node: &Node, holds: bool) -> Result<Code> {
        if let Some(settled) = self.settled(node) {
            return Ok(self.truth(settled == holds));
        }
        let args = &node.args[..];
        let code = match &node.op {
            Op::Unary(Unary::Not) => return self.test(&args[0], !holds),
            Op::Binary(op) if op.is_order() => {
                return self.comparison(
                    if holds {
                        *op
                    } else {
                        op.opposite().unwrap_or(*op)
                    },
                    &args[0],
                    &args[1],
                );
            }
            Op::Binary(op @ (Binary::And | Binary::Or)) => {
                // By De Morgan's laws, a negated `or` is an `and` of negated operands, and the reverse.
                let open = self.undecided(*op, args);
                return self.short_circuit(
                    (*op == Binary::Or) == holds,
                    open.len(),
                    &|writer, place| writer.test(open[place], holds),
                );
            }
            Op::Chain(chain) => self.short_circuit(false, chain.len(), &|writer, place| {
                writer.comparison(chain[place], &args[place], &args[place + 1])
            })?,
            Op::Binary(op @ (Binary::In | Binary::NotIn)) => {
                return self.membership(&args[0], &args[1], (*op == Binary::In) == holds);
            }
            Op::Unary(Unary::IsPrime) => self.factorising("is_prime", Kind::Bool, &args[0])?,
            Op::Slot(_)
            | Op::Def(_)
            | Op::Recur
            | Op::If
            | Op::Binary(Binary::Index)
            | Op::Fold(_) => self.value(node, &Kind::Bool)?,
            _ => return Err(unsupported("this condition", node)),
        };
        Ok(if holds { code } else { self.not(&code) })
    }

    /// The operands of `and` or `or` that are reached and may decide it.
    pub(super) fn undecided<'n>(&self, op: Binary, args: &'n [Node]) -> Vec<&'n Node> {
        let may_decide = |arg: &&Node| {
            *self.shape(arg) != Shape::Never && self.settled(arg) != Some(op == Binary::And)
        };
        args.iter().filter(may_decide).collect()
    }

    /// A short-circuit `or` of `count` conditions if `decisive` is true, and otherwise their `and`. A condition that
    /// needs statements is written under an `if`, so that they run only when it is reached.
    fn short_circuit(
        &mut self,
        decisive: bool,
        count: usize,
        part: &dyn Fn(&mut Self, usize) -> Result<Code>,
    ) -> Result<Code> {
        let mut all = if count == 0 {
            self.truth(!decisive)
        } else {
            part(self, 0)?
        };
        for place in 1..count {
            let (lines, next) = self.scoped(|writer| part(writer, place))?;
            if lines.is_empty() {
                all = if decisive {
                    self.or(&all, &next)
                } else {
                    self.and(&all, &next)
                };
                continue;
            }
            let held = self.variable("holds", &Kind::Bool, Some(all));
            self.when(
                &if decisive {
                    self.not(&held)
                } else {
                    held.clone()
                },
                |writer| {
                    let next = part(writer, place)?;
                    writer.assign(&held, &next);
                    Ok(())
                },
            )?;
            all = held;
        }
        Ok(all)
    }

    pub(super) fn or(&self, left: &Code, right: &Code) -> Code {
        Code::infix(
            Kind::Bool,
            Precedence::Or,
            left,
            self.pick(["||", "or", "||"]),
            right,
        )
    }

    pub(super) fn and(&self, left: &Code, right: &Code) -> Code {
        Code::infix(
            Kind::Bool,
            Precedence::And,
            left,
            self.pick(["&&", "and", "&&"]),
            right,
        )
    }

    /// The type in which two values are compared or joined.
    pub(super) fn common(&mut self, left: &Shape, right: &Shape) -> Result<Kind> {
        self.kind(&left.join(right))
    }

    fn comparison(&mut self, op: Binary, left: &Node, right: &Node) -> Result<Code> {
        if op.is_membership() {
            return self.membership(left, right, op == Binary::In);
        }
        let kind = self.common(self.shape(left), self.shape(right))?;
        let sides = [self.value(left, &kind)?, self.value(right, &kind)?];
        Ok(self.compared(op, sides))
    }

    pub(super) fn compared(&self, op: Binary, sides: [Code; 2]) -> Code {
        let [left, right] = sides.map(|side| match self.language {
            Rust if !side.kind.is_scalar() => Code::atom(
                side.kind.clone(),
                format!("{}[..]", side.at(Precedence::Atom)),
            ),
            _ => side,
        });
        let left = if right.is_untyped && self.language == Rust {
            self.typed(left)
        } else {
            left
        };
        Code::infix(Kind::Bool, Precedence::Compare, &left, op.name(), &right)
    }

    /// Writes an `if` whose branches `branch` writes in the type `kind`. It is a conditional expression unless a branch
    /// needs statements.
    pub(super) fn conditional(
        &mut self,
        args: &[Node],
        kind: &Kind,
        branch: &dyn Fn(&mut Self, &Node) -> Result<Code>,
    ) -> Result<Code> {
        if let Some(only) = self.instance().only_branch(args) {
            return branch(self, only);
        }
        let condition = self.test(&args[0], true)?;
        let (yes_lines, yes) = self.scoped(|writer| branch(writer, &args[1]))?;
        if yes_lines.is_empty()
            && let (no_lines, no) = self.scoped(|writer| branch(writer, &args[2]))?
            && no_lines.is_empty()
        {
            return Ok(self.ternary(&condition, yes, no));
        }
        let conditional = self.uninitialised("chosen", kind);
        let mut assigned = |node: &Node| {
            self.lines_of(|writer| {
                branch(writer, node).map(|value| writer.assign(&conditional, &value))
            })
        };
        let yes = assigned(&args[1])?;
        let no = assigned(&args[2])?;
        self.either(&condition, &yes, &no);
        Ok(conditional)
    }

    pub(super) fn ternary(&self, condition: &Code, yes: Code, no: Code) -> Code {
        let is_untyped = yes.is_untyped && no.is_untyped;
        let text = match self.language {
            Cpp => format!(
                "{} ? {} : {}",
                condition.at(Precedence::Or),
                yes.at(Precedence::Or),
                no.text
            ),
            Python => format!(
                "{} if {} else {}",
                yes.at(Precedence::Or),
                condition.at(Precedence::Or),
                no.text
            ),
            Rust => {
                let first = if is_untyped {
                    self.typed(yes.clone()).text
                } else {
                    self.owned(&yes)
                };
                let rest = if no.precedence == Precedence::Choice {
                    no.text
                } else {
                    format!("{{ {} }}", self.owned(&no))
                };
                format!("if {} {{ {first} }} else {rest}", condition.text)
            }
        };
        Code {
            is_untyped: is_untyped && self.language == Cpp,
            ..Code::new(yes.kind, Precedence::Choice, text)
        }
    }
}
