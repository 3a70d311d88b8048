//! Chooses the type of each value from its bounds, and writes literals and conversions between types.

use std::fmt::Write;

use super::Writer;
use super::code::{Code, Kind, Ownership, Precedence};
use crate::base::{Error, Int, Result, text};
use crate::emit::Language::{Cpp, Python, Rust};
use crate::emit::bounds::{Interval, Shape};
use crate::ir::Value;

/// No integer type is made wider than this.
const MOST_BITS: u64 = 4096;
/// Python may be set to refuse a decimal literal of over 640 digits, and by default refuses one of over 4,300.
const LONGEST_DECIMAL_BITS: u64 = 2048;
const ENTRIES_IN_A_LINE: usize = 24;

/// Whether 64 bits hold the numbers, and one more, which the end of a loop may need.
pub(super) fn is_narrow(bounds: &Interval) -> bool {
    bounds.magnitude() < i64::MAX
}

/// The text between quotes, with escapes that all three languages share.
pub(super) fn escaped(text: &str, quote: char) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '\n' => escaped.push_str("\\n"),
            '\r' => escaped.push_str("\\r"),
            '\t' => escaped.push_str("\\t"),
            _ if letter == '\\' || letter == quote => {
                write!(escaped, "\\{letter}").unwrap_or_default()
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}

impl Writer<'_> {
    pub(super) fn integer_kind(&mut self, bounds: &Interval) -> Result<Kind> {
        self.needs.has_endless_integer |= bounds.is_endless();
        if self.language == Python || is_narrow(bounds) {
            return Ok(Kind::Int);
        }
        let bits = bounds.magnitude().bit_length().max(u64::from(u64::BITS));
        if bits > MOST_BITS {
            return Err(Error::limit(format!(
                "this number may have more than {MOST_BITS} bits, so no type holds it"
            ))
            .help("Python's integers have no such limit"));
        }
        self.needs.wide_bits = self.needs.wide_bits.max(bits);
        Ok(Kind::Wide)
    }

    pub(super) fn kind(&mut self, shape: &Shape) -> Result<Kind> {
        Ok(match shape {
            Shape::Never => Kind::Int,
            Shape::Integer(bounds) => self.integer_kind(bounds)?,
            Shape::Truth(_) => Kind::Bool,
            Shape::Text {
                length,
                is_ascii: true,
            } if length.only() == Some(&Int::ONE) => Kind::Letter,
            Shape::Text { .. } => Kind::Text,
            Shape::List { item, .. } => Kind::list(self.kind(item)?),
            Shape::Mixed => {
                return Err(Error::limit(
                    "code cannot be written for a value that may be of several types",
                ));
            }
        })
    }

    pub(super) fn type_name(&self, kind: &Kind) -> String {
        match (kind, self.language) {
            (Kind::List(item), Cpp) => format!("std::vector<{}>", self.type_name(item)),
            (Kind::List(item), _) => format!("Vec<{}>", self.type_name(item)),
            (Kind::Int, _) => self.pick(["long long", "int", "i64"]).into(),
            (Kind::Wide, _) => "Wide".into(),
            (Kind::Bool, _) => "bool".into(),
            (Kind::Letter, _) => self.pick(["char", "str", "u8"]).into(),
            (Kind::Text, _) => self.pick(["std::string", "str", "Vec<u8>"]).into(),
        }
    }

    /// The type of a parameter, which borrows a sequence.
    pub(super) fn borrowed_type(&self, kind: &Kind) -> String {
        match self.language {
            _ if kind.is_scalar() => self.type_name(kind),
            Cpp => format!("const {}&", self.type_name(kind)),
            _ => format!("&[{}]", self.type_name(&kind.item())),
        }
    }

    /// The value as an argument that is borrowed.
    pub(super) fn borrowed(&self, code: &Code) -> String {
        let needs_mark = self.language == Rust
            && !code.kind.is_scalar()
            && code.ownership != Ownership::Reference;
        if needs_mark {
            format!("&{}", code.at(Precedence::Prefix))
        } else {
            code.text.clone()
        }
    }

    /// The value as one that is owned, which in Rust may need a copy.
    pub(super) fn owned(&self, code: &Code) -> String {
        let needs_copy =
            self.language == Rust && !code.kind.is_scalar() && code.ownership != Ownership::Fresh;
        if needs_copy {
            format!("{}.to_vec()", code.at(Precedence::Atom))
        } else {
            code.text.clone()
        }
    }

    /// The same integer, which the compiler now takes for one of 64 bits.
    pub(super) fn typed(&self, code: Code) -> Code {
        match (self.language, code.as_number()) {
            _ if !code.is_untyped => code,
            (Python, _) => code,
            (Cpp, Some(number)) => Code::new(Kind::Int, code.precedence, format!("{number}LL")),
            (Rust, Some(number)) => Code::new(Kind::Int, code.precedence, format!("{number}_i64")),
            (Cpp, None) => Code::new(
                Kind::Int,
                Precedence::Prefix,
                format!("(long long){}", code.at(Precedence::Atom)),
            ),
            (Rust, None) => Code::call(Kind::Int, "i64::from", &[&code.text]),
        }
    }

    pub(super) fn truth(&self, holds: bool) -> Code {
        let text = if holds {
            self.pick(["true", "True", "true"])
        } else {
            self.pick(["false", "False", "false"])
        };
        Code::atom(Kind::Bool, text)
    }

    /// The default value of a type: zero, false or an empty sequence. It also stands for a value that is never reached.
    pub(super) fn default_value(&self, kind: &Kind) -> Code {
        match (kind, self.language) {
            (Kind::Int, _) => Code::number(0),
            (Kind::Wide, _) => self.widened(Code::number(0)),
            (Kind::Bool, _) => self.truth(false),
            (Kind::Letter, _) => Code::atom(Kind::Letter, self.pick(["' '", "\" \"", "b' '"])),
            (Kind::Text, Python) => Code::atom(Kind::Text, "\"\""),
            (_, Python) => Code::atom(kind.clone(), "[]"),
            (_, Cpp) => Code::atom(kind.clone(), format!("{}()", self.type_name(kind))),
            (_, Rust) => Code::atom(
                kind.clone(),
                format!("Vec::<{}>::new()", self.type_name(&kind.item())),
            ),
        }
    }

    fn widened(&self, code: Code) -> Code {
        match self.language {
            Rust => Code::call(Kind::Wide, "Wide::from", &[&self.typed(code).text]),
            _ => Code::call(Kind::Wide, "Wide", &[&code.text]),
        }
    }

    /// The same value in another type, which must hold it.
    pub(super) fn converted(&mut self, code: Code, kind: &Kind) -> Result<Code> {
        Ok(match (&code.kind, kind) {
            _ if code.kind == *kind => code,
            (Kind::Text, Kind::List(_)) if self.language == Python => {
                Code::call(kind.clone(), "list", &[&code.text])
            }
            _ if self.language == Python => Code {
                kind: kind.clone(),
                ..code
            },
            (Kind::Int, Kind::Wide) => self.widened(code),
            (Kind::Wide, Kind::Int) => Code::call(Kind::Int, "narrow", &[&code.text]),
            (Kind::Letter, Kind::Text) if self.language == Cpp => {
                Code::call(Kind::Text, "std::string", &["1", &code.text])
            }
            (Kind::Letter, Kind::Text) => Code::atom(Kind::Text, format!("vec![{}]", code.text)),
            (Kind::Text, Kind::Letter) => {
                Code::atom(Kind::Letter, format!("{}[0]", code.at(Precedence::Atom)))
            }
            (Kind::Text | Kind::List(_), Kind::List(item)) => {
                let copy = self.variable("items", kind, None);
                self.each_item(&code, "item", &mut |writer, entry| {
                    let entry = writer.converted(entry, item)?;
                    writer.push(&copy, &entry);
                    Ok(())
                })?;
                copy
            }
            // Only the items of an empty list differ in any other way.
            _ => self.default_value(kind),
        })
    }

    pub(super) fn integer(&mut self, number: &Int, kind: &Kind) -> Code {
        match number.to_i64().filter(|&small| small > i64::MIN) {
            Some(small) if *kind == Kind::Wide => self.widened(Code::number(small)),
            Some(small) => Code::number(small),
            None if self.language == Python && number.abs().bit_length() > LONGEST_DECIMAL_BITS => {
                Code::new(
                    Kind::Int,
                    Precedence::Prefix,
                    format!("{:#x}", *number.big()),
                )
            }
            None if self.language == Python => {
                Code::new(Kind::Int, Precedence::Prefix, number.to_string())
            }
            None => {
                let digits = self.text(&number.to_string());
                self.call_on(Kind::Wide, "wide_from_digits", &digits)
            }
        }
    }

    pub(super) fn text(&self, text: &str) -> Code {
        let quoted = format!("\"{}\"", escaped(text, '"'));
        match self.language {
            Cpp => Code::call(Kind::Text, "std::string", &[&quoted]),
            Python => Code::atom(Kind::Text, quoted),
            Rust => Code::reference(Kind::Text, format!("{quoted}.as_bytes()")),
        }
    }

    /// A list literal. The items must already have the item type of `kind`.
    pub(super) fn list(&self, kind: &Kind, items: Vec<Code>) -> Code {
        let typed = |(index, item): (usize, Code)| {
            if index == 0 && self.language == Rust {
                self.typed(item)
            } else {
                item
            }
        };
        let items = text::joined(
            items
                .into_iter()
                .enumerate()
                .map(|item| self.owned(&typed(item))),
            ", ",
        );
        match self.language {
            _ if items.is_empty() => self.default_value(kind),
            Cpp => Code::atom(kind.clone(), format!("{}{{{items}}}", self.type_name(kind))),
            Python => Code::atom(kind.clone(), format!("[{items}]")),
            Rust => Code::atom(kind.clone(), format!("vec![{items}]")),
        }
    }

    pub(super) fn literal(&mut self, value: &Value, kind: &Kind) -> Result<Code> {
        Ok(match value {
            Value::Int(number) => self.integer(number, kind),
            Value::Bool(holds) => self.truth(*holds),
            Value::Text(letter) if *kind == Kind::Letter && self.language != Python => Code::atom(
                Kind::Letter,
                format!("{}'{}'", self.pick(["", "", "b"]), escaped(letter, '\'')),
            ),
            Value::Text(text) => Code {
                kind: kind.clone(),
                ..self.text(text)
            },
            _ => {
                let items = value.items(self.budget)?;
                let items = items
                    .iter()
                    .map(|item| self.literal(item, &kind.item()))
                    .collect::<Result<_>>()?;
                self.list(kind, items)
            }
        })
    }

    /// A constant list, which is built once and has a name.
    pub(super) fn table(&mut self, value: &Value, kind: &Kind) -> Result<Code> {
        if let Some((_, code)) = self
            .constants
            .iter()
            .find(|(known, code)| known == value && code.kind == *kind)
        {
            return Ok(code.clone());
        }
        let name = self.global("table", true);
        let code = if kind.item() == Kind::Int {
            let mut entries = Vec::new();
            for entry in value.items(self.budget)? {
                entries.push(self.literal(&entry, &Kind::Int)?.text);
            }
            let rows = text::joined(
                entries
                    .chunks(ENTRIES_IN_A_LINE)
                    .map(|row| text::joined(row, ", ")),
                ",\n    ",
            );
            let rows = if entries.len() > ENTRIES_IN_A_LINE {
                format!("\n    {rows},\n")
            } else {
                rows
            };
            self.definitions.push(self.pick([
                format!("const std::vector<long long> {name} = {{{rows}}};"),
                format!("{name} = [{rows}]"),
                format!("static {name}: [i64; {}] = [{rows}];", entries.len()),
            ]));
            Code::place(kind.clone(), name)
        } else {
            let built = self.literal(value, kind)?;
            self.constant(&name, &built)
        };
        self.constants.push((value.clone(), code.clone()));
        Ok(code)
    }

    /// Defines a constant that is worked out once.
    pub(super) fn constant(&mut self, name: &str, value: &Code) -> Code {
        let type_name = self.type_name(&value.kind);
        let text = &value.text;
        self.definitions.push(self.pick([
            format!("const {type_name} {name} = {text};"),
            format!("{name} = {text}"),
            format!("static {name}: OnceLock<{type_name}> = OnceLock::new();"),
        ]));
        match self.language {
            Rust if value.kind.is_scalar() => Code::new(
                value.kind.clone(),
                Precedence::Prefix,
                format!("*{name}.get_or_init(|| {text})"),
            ),
            Rust => Code::reference(value.kind.clone(), format!("{name}.get_or_init(|| {text})")),
            _ => Code::place(value.kind.clone(), name),
        }
    }

    pub(super) fn push(&mut self, list: &Code, item: &Code) {
        let method = self.pick(["push_back", "append", "push"]);
        self.statement(format!("{}.{method}({})", list.text, self.owned(item)));
    }
}
