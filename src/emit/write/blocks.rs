//! Writes the lines of a function: it names and declares variables, and writes statements and blocks.

use super::Writer;
use super::code::{Code, Kind, Ownership};
use crate::base::{Result, text};
use crate::emit::Language::{Cpp, Python, Rust};
use crate::emit::names::{unquoted, words};
use crate::emit::{language, library};

const INDENT: &str = "    ";
/// A block of one statement shares the line of its head, up to this length.
const LONGEST_LINE: usize = 100;

/// The function that is being written.
pub(super) struct Body {
    pub instance: usize,
    /// The code for each variable of the frame.
    pub slots: Vec<Option<Code>>,
    /// The lines of the innermost open block.
    pub lines: Vec<String>,
    /// The variables in scope.
    pub names: Vec<Declared>,
    /// The parameters that tail calls assign to, or `None` if there has been no tail call.
    pub looped: Option<Vec<usize>>,
}

pub(super) struct Declared {
    pub name: String,
    /// The line of its block that declares it, if one does.
    line: Option<usize>,
}

impl Body {
    pub(super) fn new(instance: usize, slots: usize) -> Self {
        Self {
            instance,
            slots: vec![None; slots],
            lines: Vec::new(),
            names: Vec::new(),
            looped: None,
        }
    }
}

/// Whether the emitted lines use the name, outside their literals.
pub(super) fn mentions(lines: &[String], name: &str) -> bool {
    lines
        .iter()
        .any(|line| line.contains(name) && words(&unquoted(line)).any(|word| word == name))
}

/// A name in lower-case ASCII, which few macros have and no compiler warns of.
fn plain(wanted: &str) -> String {
    let name =
        text::joined(wanted.split('_').filter(|part| !part.is_empty()), "_").to_ascii_lowercase();
    if name.is_ascii() && name.starts_with(|first: char| first.is_alphabetic()) {
        name
    } else {
        "x".into()
    }
}

impl Writer<'_> {
    /// The first variant of `wanted` that is not reserved, in scope, global or in `also_taken`.
    fn unused(&self, wanted: &str, also_taken: &[String]) -> String {
        let is_reserved =
            language::is_reserved(self.language, wanted) || library::defines(self.language, wanted);
        let first = if is_reserved {
            format!("{wanted}_")
        } else {
            wanted.to_owned()
        };
        let in_scope = || {
            self.body
                .names
                .iter()
                .map(|declared| &declared.name)
                .chain(&self.taken)
                .chain(also_taken)
        };
        let is_free = |name: &String| !in_scope().any(|taken| taken == name);
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        [first]
            .into_iter()
            .chain(numbered)
            .find(is_free)
            .unwrap_or_default()
    }

    /// A name for a function, or with `is_constant` for a constant.
    pub(super) fn global(&mut self, wanted: &str, is_constant: bool) -> String {
        let wanted = plain(wanted);
        // A constant gets a prefix, since a plain word in capitals may be a macro.
        let wanted = if is_constant {
            format!("THE_{}", wanted.to_ascii_uppercase())
        } else {
            language::function_name(self.language, wanted)
        };
        let name = self.unused(&wanted, &self.locals);
        self.taken.push(name.clone());
        name
    }

    /// A name for a variable that the head of a block declares.
    pub(super) fn local(&mut self, wanted: &str) -> String {
        self.introduce(wanted, None)
    }

    fn introduce(&mut self, wanted: &str, line: Option<usize>) -> String {
        let name = self.unused(&plain(wanted), &[]);
        self.body.names.push(Declared {
            name: name.clone(),
            line,
        });
        self.locals.push(name.clone());
        name
    }

    pub(super) fn line(&mut self, line: impl Into<String>) {
        self.body.lines.push(line.into());
    }

    pub(super) fn statement(&mut self, text: impl Into<String>) {
        let end = if self.language == Python { "" } else { ";" };
        self.line(text.into() + end);
    }

    /// Names a variable that the next line declares, so that the line can be marked if nothing uses it.
    fn declared(&mut self, wanted: &str) -> String {
        self.introduce(wanted, Some(self.body.lines.len()))
    }

    /// Declares an immutable variable. A sequence that is already stored somewhere is borrowed, not copied.
    pub(super) fn bind(&mut self, wanted: &str, value: Code) -> Code {
        let type_name = self.type_name(&value.kind);
        let is_alias = !value.kind.is_scalar() && value.ownership != Ownership::Fresh;
        let [cpp, rust] = if is_alias {
            ["const auto&".into(), String::new()]
        } else {
            [type_name.clone(), format!(": {type_name}")]
        };
        let text = if is_alias {
            self.borrowed(&value)
        } else {
            value.text
        };
        let name = self.declared(wanted);
        self.statement(self.pick([
            format!("{cpp} {name} = {text}"),
            format!("{name} = {text}"),
            format!("let {name}{rust} = {text}"),
        ]));
        Code {
            ownership: if is_alias {
                Ownership::Reference
            } else {
                Ownership::Place
            },
            ..Code::atom(value.kind, name)
        }
    }

    /// The value as a name or a number, so that it can be used twice and is computed once.
    pub(super) fn named(&mut self, wanted: &str, value: Code) -> Code {
        if value.is_short() {
            value
        } else {
            self.bind(wanted, value)
        }
    }

    /// Declares a mutable variable. It starts empty or at 0 unless `start` is given.
    pub(super) fn variable(&mut self, wanted: &str, kind: &Kind, start: Option<Code>) -> Code {
        let type_name = self.type_name(kind);
        let is_bare = start.is_none() && !kind.is_scalar();
        let start = start.unwrap_or_else(|| self.default_value(kind));
        let text = self.owned(&start);
        let name = self.declared(wanted);
        self.statement(match self.language {
            Cpp if is_bare => format!("{type_name} {name}"),
            Cpp => format!("{type_name} {name} = {text}"),
            Python => format!("{name} = {text}"),
            Rust => format!("let mut {name}: {type_name} = {text}"),
        });
        Code::place(kind.clone(), name)
    }

    /// Declares a variable that one of the following branches will initialise.
    pub(super) fn uninitialised(&mut self, wanted: &str, kind: &Kind) -> Code {
        let type_name = self.type_name(kind);
        if self.language == Python {
            return Code::place(kind.clone(), self.local(wanted));
        }
        let name = self.declared(wanted);
        self.statement(self.pick([
            format!("{type_name} {name}"),
            String::new(),
            format!("let {name}: {type_name}"),
        ]));
        Code::place(kind.clone(), name)
    }

    pub(super) fn assign(&mut self, variable: &Code, value: &Code) {
        self.statement(format!("{} = {}", variable.text, self.owned(value)));
    }

    /// Runs `work` in a new scope, and returns the lines that it writes together with its result. Variables that turn
    /// out to be unused are marked so, to keep compilers from warning.
    pub(super) fn scoped<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Vec<String>, T)> {
        let outer = std::mem::take(&mut self.body.lines);
        let in_scope = self.body.names.len();
        let result = work(self)?;
        let mut lines = std::mem::replace(&mut self.body.lines, outer);
        for Declared { name, line } in self.body.names.split_off(in_scope) {
            if let Some(line) = line.filter(|&line| !mentions(&lines[line + 1..], &name)) {
                lines[line] = match self.language {
                    Cpp => format!("[[maybe_unused]] {}", lines[line]),
                    Python => continue,
                    Rust => format!(
                        "let _{}",
                        lines[line]
                            .trim_start_matches("let ")
                            .trim_start_matches("mut ")
                    ),
                };
            }
        }
        Ok((lines, result))
    }

    /// The same for `work` that has no result.
    pub(super) fn lines_of(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Vec<String>> {
        self.scoped(work).map(|(lines, ())| lines)
    }

    /// The lines under a head such as that of a function.
    pub(super) fn braced(&self, head: &str, lines: &[String]) -> Vec<String> {
        let inner = lines.iter().map(|line| format!("{INDENT}{line}"));
        match self.language {
            Python if lines.is_empty() => vec![format!("{head}:"), format!("{INDENT}pass")],
            Python => [format!("{head}:")].into_iter().chain(inner).collect(),
            _ => [format!("{head} {{")]
                .into_iter()
                .chain(inner)
                .chain(["}".into()])
                .collect(),
        }
    }

    /// Writes the lines under the head of a loop or a condition.
    pub(super) fn block(&mut self, head: &str, lines: &[String]) {
        match lines {
            [only]
                if self.language == Cpp
                    && !only.starts_with('[')
                    && head.len() + only.len() < LONGEST_LINE =>
            {
                self.line(format!("{head} {only}"));
            }
            _ => self.body.lines.extend(self.braced(head, lines)),
        }
    }

    fn if_head(&self, condition: &Code) -> String {
        if self.language == Cpp {
            format!("if ({})", condition.text)
        } else {
            format!("if {}", condition.text)
        }
    }

    pub(super) fn when(
        &mut self,
        condition: &Code,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let lines = self.lines_of(work)?;
        self.block(&self.if_head(condition), &lines);
        Ok(())
    }

    /// Writes one statement under a condition.
    pub(super) fn statement_if(&mut self, condition: &Code, statement: &str) -> Result<()> {
        self.when(condition, |writer| {
            writer.statement(statement);
            Ok(())
        })
    }

    pub(super) fn either(&mut self, condition: &Code, yes: &[String], no: &[String]) {
        let mut lines = self.braced(&self.if_head(condition), yes);
        if self.language != Python {
            lines.pop();
        }
        lines.extend(self.braced(
            if self.language == Python {
                "else"
            } else {
                "} else"
            },
            no,
        ));
        self.body.lines.extend(lines);
    }

    pub(super) fn while_head(&self, condition: Option<&str>) -> String {
        match condition {
            Some(condition) if self.language == Cpp => format!("while ({condition})"),
            Some(condition) => format!("while {condition}"),
            None => self.pick(["while (true)", "while True", "loop"]).into(),
        }
    }
}
