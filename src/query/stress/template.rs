//! Lays a position's variables out as a program's input.

use std::sync::Arc;

use crate::base::{Budget, text};
use crate::ir::{Function, Machine, Program, Value};
use crate::query::Session;
use crate::{Error, Result};

pub(super) struct Template(Vec<Part>);

enum Part {
    Letter(char),
    /// A function of the variables.
    Field(Arc<Function>),
}

impl Template {
    /// Reads text with expressions in braces. With no text, the variables go on one line.
    pub(super) fn parse(
        written: Option<&str>,
        variables: &[String],
        session: &mut Session,
    ) -> Result<Self> {
        let plain = text::joined(variables.iter().map(|name| format!("{{{name}}}")), " ");
        let mut letters = written.unwrap_or(&plain).chars();
        let mut parts = Vec::new();
        while let Some(letter) = letters.next() {
            parts.push(match letter {
                '\\' => Part::Letter(match letters.next() {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some(plain @ ('\\' | '{' | '}')) => plain,
                    _ => {
                        return Err(Error::input(
                            r"in `--input`, a backslash must begin `\n`, `\t`, `\\`, `\{` or `\}`",
                        ));
                    }
                }),
                '{' => {
                    let unclosed = || Error::input("in `--input`, a `{` is never closed");
                    let (field, rest) = letters.as_str().split_once('}').ok_or_else(unclosed)?;
                    letters = rest.chars();
                    Part::Field(session.read_law("--input", field, variables)?)
                }
                _ => Part::Letter(letter),
            });
        }
        Ok(Self(parts))
    }

    /// The input for one position. It always ends a line.
    pub(super) fn fill(
        &self,
        values: &[Value],
        program: &Program,
        budget: &Budget,
    ) -> Result<String> {
        let mut input = String::new();
        for part in &self.0 {
            match part {
                Part::Letter(letter) => input.push(*letter),
                Part::Field(field) => {
                    let value = Machine::new(program, budget).apply(field, values.into())?;
                    write(&value, &mut input, budget)?;
                }
            }
        }
        Ok(if input.ends_with('\n') {
            input
        } else {
            input + "\n"
        })
    }
}

/// Writes a value as contests do: a list has spaces between its items, and a list of lists a line for each.
fn write(value: &Value, input: &mut String, budget: &Budget) -> Result<()> {
    budget.spend(1)?;
    match value {
        Value::Text(text) => input.push_str(text),
        Value::List(_) | Value::Range(_) => {
            for (index, item) in value.iter()?.enumerate() {
                if index > 0 {
                    input.push(if matches!(item, Value::List(_) | Value::Range(_)) {
                        '\n'
                    } else {
                        ' '
                    });
                }
                write(&item, input, budget)?;
            }
        }
        Value::Position(_) => {
            return Err(value.mismatch("a number, a string or a list for the input"));
        }
        Value::Int(_) | Value::Bool(_) => input.push_str(&value.to_string()),
    }
    Ok(())
}
