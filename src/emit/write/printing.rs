//! Writes `print` statements, whose output must match what the interpreter prints.

use super::Writer;
use super::code::{Code, Kind, Precedence};
use super::values::escaped;
use crate::base::{Result, text};
use crate::emit::Language::{Cpp, Python, Rust};
use crate::emit::bounds::Shape;
use crate::ir::{Node, Op, Value};

/// Whether the node is a string in quotes, or a choice between two such.
fn is_quoted(node: &Node) -> bool {
    let is_text = |node: &Node| matches!(node.op, Op::Const(Value::Text(_)));
    is_text(node) || node.op == Op::If && node.args[1..].iter().all(is_text)
}

fn is_ascii(shape: &Shape) -> bool {
    match shape {
        Shape::Text { is_ascii, .. } => *is_ascii,
        Shape::List { item, .. } => is_ascii(item),
        _ => true,
    }
}

impl Writer<'_> {
    pub(super) fn print(&mut self, parts: &[Node]) -> Result<()> {
        if parts
            .iter()
            .any(|part| part.count(|node| !is_ascii(self.shape(node))) > 0)
        {
            self.needs.sections.push("utf8_output");
        }
        let shown = parts
            .iter()
            .map(|part| self.printable(part))
            .collect::<Result<Vec<_>>>()?;
        let texts = || shown.iter().map(|part| part.text.as_str());
        self.statement(match self.language {
            Cpp => format!(
                "std::cout{} << '\\n'",
                text::joined(
                    shown
                        .iter()
                        .map(|part| format!(" << {}", part.at(Precedence::Sum))),
                    ""
                )
            ),
            Python => format!(
                "print({})",
                text::joined(texts().chain((parts.len() > 1).then_some("sep=\"\"")), ", ")
            ),
            Rust => format!(
                "writeln!(output, \"{}\"{}).unwrap()",
                "{}".repeat(parts.len()),
                text::joined(texts().map(|part| format!(", {part}")), "")
            ),
        });
        Ok(())
    }

    /// An expression that the target language prints in the same way as the interpreter.
    fn printable(&mut self, node: &Node) -> Result<Code> {
        if is_quoted(node) {
            return self.quoted(node);
        }
        if self.shape(node).integer().is_some() && self.kind(self.shape(node))? == Kind::Int {
            return self.expression(node).map(|number| self.typed(number));
        }
        let shown = self.shown(node)?;
        Ok(if self.language == Rust {
            self.call_on(Kind::Text, "String::from_utf8_lossy", &shown)
        } else {
            shown
        })
    }

    /// Rust's `&str` and C++'s `const char*` are copied as freely as a character, so they get the kind `Letter`.
    fn quoted(&mut self, node: &Node) -> Result<Code> {
        let args = &node.args[..];
        match &node.op {
            Op::Const(value) => Ok(Code::atom(
                Kind::Letter,
                format!("\"{}\"", escaped(value.str()?, '"')),
            )),
            _ if let Some(holds) = self.settled(&args[0]) => {
                self.quoted(&args[if holds { 1 } else { 2 }])
            }
            _ => {
                let condition = self.test(&args[0], true)?;
                let yes = self.quoted(&args[1])?;
                let no = self.quoted(&args[2])?;
                Ok(self.ternary(&condition, yes, no))
            }
        }
    }

    /// The value as a string. The branches of an `if` may differ in type.
    fn shown(&mut self, node: &Node) -> Result<Code> {
        if node.op == Op::If {
            return self.conditional(&node.args, &Kind::Text, &Self::shown);
        }
        self.expression(node).and_then(|value| self.as_text(value))
    }

    fn as_text(&mut self, value: Code) -> Result<Code> {
        Ok(match &value.kind {
            Kind::Text | Kind::Letter => self.converted(value, &Kind::Text)?,
            Kind::Bool => self.ternary(&value, self.text("true"), self.text("false")),
            Kind::Int | Kind::Wide => self.library_call(
                self.pick(["decimal", "str", "decimal"]),
                Kind::Text,
                &[&value],
            ),
            Kind::List(_) => {
                let words = self.variable("words", &Kind::list(Kind::Text), None);
                self.each_item(&value, "item", &mut |writer, item| {
                    writer.as_text(item).map(|word| writer.push(&words, &word))
                })?;
                self.call_on(
                    Kind::Text,
                    self.pick(["spaced", "\" \".join", "spaced"]),
                    &words,
                )
            }
        })
    }
}
