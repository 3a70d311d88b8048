//! Writes the operators and functions on lists and strings.

use super::Writer;
use super::code::{Code, Kind, Ownership, Precedence};
use crate::base::Result;
use crate::emit::Language::{Python, Rust};
use crate::emit::bounds::Shape;
use crate::emit::unit::unsupported;
use crate::ir::{Binary, ListFunction, Node, Op, Value};

/// Membership in a list of at most this many constants is tested by comparing with each.
const MOST_COMPARED: usize = 4;

impl Writer<'_> {
    /// A list or a string whose items will be looked at.
    pub(super) fn sequence(&mut self, node: &Node) -> Result<Code> {
        match self.shape(node) {
            Shape::Text {
                is_ascii: false, ..
            } if self.language != Python => Err(unsupported(
                "the letters of a string that is not ASCII",
                node,
            )
            .help("Python's strings have no such limit")),
            Shape::Text { .. } => self.value(node, &Kind::Text),
            _ => self.expression(node),
        }
    }

    /// An integer as it stands between square brackets.
    pub(super) fn subscript(&self, index: &Code) -> String {
        let needs_cast = self.language == Rust && index.as_number().is_none();
        if needs_cast {
            format!("{} as usize", index.at(Precedence::Atom))
        } else {
            index.text.clone()
        }
    }

    pub(super) fn index(&mut self, node: &Node) -> Result<Code> {
        let list = &node.args[0];
        let index = &node.args[1];
        let mut items = self.sequence(list)?;
        if index.is_range() {
            let ends = self.ends(index)?;
            let first = ends.first.text.clone();
            let after = ends.after().text;
            if self.language != Python {
                return Ok(Code::call(
                    items.kind.clone(),
                    "slice_of",
                    &[&self.borrowed(&items), &first, &after],
                ));
            }
            // Python would count a negative end from the back.
            let after = if self.bounds_of(&index.args[1]).is_natural() {
                after
            } else {
                format!("max({after}, 0)")
            };
            return Ok(Code::atom(
                items.kind.clone(),
                format!("{}[{first}:{after}]", items.at(Precedence::Atom)),
            ));
        }
        if self.shape(index).integer().is_none() {
            return Err(unsupported(
                "a slice whose range is not written in place",
                index,
            ));
        }
        if items.ownership == Ownership::Fresh && !items.kind.item().is_scalar() {
            items = self.bind("items", items);
        }
        let index = self.value(index, &Kind::Int)?;
        Ok(Code::place(
            items.kind.item(),
            format!("{}[{}]", items.at(Precedence::Atom), self.subscript(&index)),
        ))
    }

    /// The concatenation of sequences, or their minimum or maximum.
    pub(super) fn joined(&mut self, node: &Node, op: Binary) -> Result<Code> {
        let kind = match self.kind(self.shape(node))? {
            Kind::Letter if op == Binary::Add => Kind::Text,
            kind => kind,
        };
        let mut all = self.value(&node.args[0], &kind)?;
        for arg in &node.args[1..] {
            let next = self.value(arg, &kind)?;
            all = match self.language {
                _ if op != Binary::Add => self.extreme(op, &all, &next),
                Python => Code::infix(kind.clone(), Precedence::Sum, &all, "+", &next),
                _ => self.library_call("joined", kind.clone(), &[&all, &next]),
            };
        }
        Ok(all)
    }

    /// A sequence and something that may be one of its items, in matching types.
    fn with_item(&mut self, list: &Node, item: &Node) -> Result<[Code; 2]> {
        let kind = self.common(&self.shape(list).item(), self.shape(item))?;
        let items = match self.shape(list) {
            Shape::Text { .. } if kind == Kind::Letter || self.language == Python => {
                self.sequence(list)?
            }
            Shape::Text { .. } => {
                return Err(unsupported("a letter that may be a longer string", item));
            }
            _ => self.value(list, &Kind::list(kind.clone()))?,
        };
        Ok([items, self.value(item, &kind)?])
    }

    /// Code that is true where `item in list` comes out as `holds`.
    pub(super) fn membership(&mut self, item: &Node, list: &Node, holds: bool) -> Result<Code> {
        let is_part = matches!(self.shape(list), Shape::Text { .. })
            && self.kind(self.shape(item))? == Kind::Text;
        let code = match &list.op {
            _ if list.is_range() => {
                let kind = self.common(
                    &self.shape(&list.args[0]).join(self.shape(&list.args[1])),
                    self.shape(item),
                )?;
                let item = self.value(item, &kind)?;
                let item = self.named("item", item);
                let order = if list.op == Op::Binary(Binary::Through) {
                    Binary::AtMost
                } else {
                    Binary::Less
                };
                let first = self.value(&list.args[0], &kind)?;
                let end = self.value(&list.args[1], &kind)?;
                self.and(
                    &self.compared(Binary::AtMost, [first, item.clone()]),
                    &self.compared(order, [item, end]),
                )
            }
            _ if is_part => {
                let text = self.value(list, &Kind::Text)?;
                let part = self.value(item, &Kind::Text)?;
                match self.language {
                    Python => Code::infix(Kind::Bool, Precedence::Compare, &part, "in", &text),
                    _ => self.library_call("has_part", Kind::Bool, &[&text, &part]),
                }
            }
            Op::Const(few)
                if self.language != Python
                    && (1..=MOST_COMPARED as u64).contains(&few.length()?.saturate()) =>
            {
                self.one_of(item, few, self.shape(list))?
            }
            _ => {
                let is_sorted = list.is_spelled_out();
                let [items, item] = self.with_item(list, item)?;
                match self.language {
                    Python => Code::infix(Kind::Bool, Precedence::Compare, &item, "in", &items),
                    _ => Code::call(
                        Kind::Bool,
                        if is_sorted { "is_in_sorted" } else { "is_in" },
                        &[&self.borrowed(&items), &self.owned(&item)],
                    ),
                }
            }
        };
        Ok(if holds { code } else { self.not(&code) })
    }

    fn one_of(&mut self, item: &Node, few: &Value, shape: &Shape) -> Result<Code> {
        let kind = self.common(&shape.item(), self.shape(item))?;
        let item = self.value(item, &kind)?;
        let item = self.named("item", item);
        let mut tests = Vec::new();
        for constant in few.items(self.budget)? {
            let constant = self.literal(&constant, &kind)?;
            tests.push(self.compared(Binary::Equal, [item.clone(), constant]));
        }
        Ok(tests
            .into_iter()
            .reduce(|all, test| self.or(&all, &test))
            .unwrap_or_else(|| self.truth(false)))
    }

    pub(super) fn function(&mut self, node: &Node, function: ListFunction) -> Result<Code> {
        use ListFunction::*;
        let args = &node.args[..];
        let numbers = Kind::list(Kind::Int);
        match function {
            Mex => self.mex(node),
            NimSum => self.accumulated(node, Binary::Xor),
            Divisors | PrimeFactors => self.factorising(function.name(), numbers, &args[0]),
            Digits => {
                let kind = self.common(self.shape(&args[0]), self.shape(&args[1]))?;
                let number = self.value(&args[0], &kind)?;
                let base = self.value(&args[1], &kind)?;
                Ok(self.library_call("digits_of", Kind::list(kind), &[&number, &base]))
            }
            Len if args[0].op == Op::Each => {
                let count = self.variable("count", &Kind::Int, None);
                self.each(&args[0], None, &mut |writer, _| {
                    writer.statement(format!("{} += 1", count.text));
                    Ok(())
                })?;
                Ok(count)
            }
            Concat => self.concatenated(&args[0]),
            Count | IndexOf => {
                let [items, item] = self.with_item(&args[0], &args[1])?;
                Ok(match self.language {
                    Python => Code::call(
                        Kind::Int,
                        &format!("{}.{}", items.at(Precedence::Atom), function.name()),
                        &[&item.text],
                    ),
                    _ => Code::call(
                        Kind::Int,
                        &format!("{}_of", function.name()),
                        &[&self.borrowed(&items), &self.owned(&item)],
                    ),
                })
            }
            PlaceInSorted => {
                let [keys, key] = self.with_item(&args[0], &args[1])?;
                Ok(Code::call(
                    Kind::Int,
                    "place_in_sorted",
                    &[&self.borrowed(&keys), &self.owned(&key)],
                ))
            }
            Replace => {
                let [items, item] = self.with_item(&args[0], &args[2])?;
                let index = self.value(&args[1], &Kind::Int)?;
                Ok(Code::call(
                    items.kind.clone(),
                    "replaced",
                    &[&self.borrowed(&items), &index.text, &self.owned(&item)],
                ))
            }
            Without => {
                let items = self.sequence(&args[0])?;
                let index = self.value(&args[1], &Kind::Int)?;
                Ok(self.library_call("without", items.kind.clone(), &[&items, &index]))
            }
            Differences => {
                let kind = self.common(self.shape(node), self.shape(&args[0]))?;
                let items = self.value(&args[0], &kind)?;
                let name = if kind.item() == Kind::Wide {
                    "differences_wide"
                } else {
                    "differences"
                };
                Ok(self.call_on(kind, name, &items))
            }
            Neighbours => {
                let edges = self.value(&args[0], &Kind::list(numbers))?;
                Ok(self.call_on(edges.kind.clone(), "neighbours", &edges))
            }
            Children | Distances | Outcomes | PlacesByKey | Spectrum | PlacementValue
            | RunningSums | RunningXors => {
                let kind = self.kind(self.shape(node))?;
                let taken = match function {
                    RunningSums | RunningXors => kind.clone(),
                    PlacesByKey | Spectrum => numbers,
                    PlacementValue => Kind::list(Kind::list(Kind::Bool)),
                    _ => Kind::list(numbers),
                };
                let ending = if taken.item() == Kind::Wide {
                    "_wide"
                } else {
                    ""
                };
                let list = self.value(&args[0], &taken)?;
                let mut written = vec![self.borrowed(&list)];
                for arg in &args[1..] {
                    written.push(self.value(arg, &Kind::Int)?.text);
                }
                let kind = match function {
                    Children | PlacesByKey => Kind::list(Kind::list(Kind::Int)),
                    _ => kind,
                };
                let written: Vec<&str> = written.iter().map(String::as_str).collect();
                Ok(Code::call(
                    kind,
                    &format!("{}_of{ending}", function.name()),
                    &written,
                ))
            }
            Len | Sorted | Unique | Reversed => self.of_sequence(function, &args[0]),
            _ => Err(unsupported(&format!("`{}`", function.name()), node)),
        }
    }

    fn concatenated(&mut self, strings: &Node) -> Result<Code> {
        let kind = self.kind(&self.shape(strings).item())?;
        if self.language == Python {
            // PyPy copies the whole of a string to add to it.
            let parts = self.collected(strings, &Kind::list(kind))?;
            return Ok(self.call_on(Kind::Text, "\"\".join", &parts));
        }
        let whole = self.variable("word", &Kind::Text, None);
        self.each(strings, None, &mut |writer, entry| {
            let part = writer.entry(entry, &kind)?;
            match writer.language {
                Rust if kind == Kind::Letter => writer.push(&whole, &part),
                Rust => writer.statement(format!(
                    "{}.extend_from_slice({})",
                    whole.text,
                    writer.borrowed(&part)
                )),
                _ => writer.statement(format!("{} += {}", whole.text, part.text)),
            }
            Ok(())
        })?;
        Ok(whole)
    }

    fn of_sequence(&mut self, function: ListFunction, list: &Node) -> Result<Code> {
        let mut items = self.sequence(list)?;
        if matches!(function, ListFunction::Sorted | ListFunction::Unique) {
            items = self.converted(items.clone(), &Kind::list(items.kind.item()))?;
        }
        let kind = items.kind.clone();
        Ok(match (function, self.language) {
            (ListFunction::Len, _) => self.call_on(Kind::Int, "len", &items),
            (ListFunction::Sorted, Python) => self.call_on(kind, "sorted", &items),
            (ListFunction::Reversed, Python) => {
                Code::atom(kind, format!("{}[::-1]", items.at(Precedence::Atom)))
            }
            _ => self.call_on(kind, &format!("{}_of", function.name()), &items),
        })
    }
}
