//! Writes loops, comprehensions and folds. They iterate over the items of a list without building it where they can.

use super::Writer;
use super::arithmetic::Operand;
use super::blocks::mentions;
use super::code::{Code, Kind, Precedence};
use super::values::is_narrow;
use crate::base::Result;
use crate::emit::Language::{Cpp, Python, Rust};
use crate::emit::bounds::{Instance, Interval, Layout, Shape};
use crate::emit::unit::unsupported;
use crate::ir::{Binary, Node, Op, Pattern};

/// The most flags that a mex keeps on the stack: in a function that may nest, and in one that fills a table.
const MOST_NESTED_FLAGS: i64 = 256;
const MOST_FLAGS: i64 = 1 << 17;

/// How many flags the mex of this list keeps on the stack, or `None` if it would need too many and collects its items
/// instead. Items above the greatest possible mex cannot affect it, so they all share the last flag.
pub(in crate::emit) fn mex_flags(list: &Node, instance: &Instance) -> Option<u64> {
    let room = if let Some(Layout::Table(_)) = instance.layout {
        MOST_FLAGS
    } else {
        MOST_NESTED_FLAGS
    };
    let shape = instance.shape(list);
    let items = shape.numbers();
    (items.is_natural() && is_narrow(&items) && shape.most_mex() <= room)
        .then(|| shape.most_mex().saturate() + 2)
}

/// One item of a list: an expression that is still to be written, or a loop's variable.
pub(super) enum Entry<'n> {
    Node(&'n Node),
    Code(Code),
}

pub(super) type Visit<'v, 'a> = dyn FnMut(&mut Writer<'a>, Entry) -> Result<()> + 'v;

/// The ends of a range. `end` is its last number or the one after, as `is_closed` says.
pub(super) struct Ends {
    pub first: Code,
    pub end: Code,
    pub is_closed: bool,
}

impl Ends {
    /// The number after the last.
    pub(super) fn after(&self) -> Code {
        match self.end.as_number() {
            _ if !self.is_closed => self.end.clone(),
            Some(last) => Code::number(last + 1),
            None => Code::infix(Kind::Int, Precedence::Sum, &self.end, "+", &Code::number(1)),
        }
    }
}

fn wanted_name(pattern: &Pattern) -> &str {
    if let Pattern::Bind { name, .. } = pattern {
        &name.text
    } else {
        "parts"
    }
}

impl<'a> Writer<'a> {
    pub(super) fn entry(&mut self, entry: Entry, kind: &Kind) -> Result<Code> {
        match entry {
            Entry::Node(node) => self.value(node, kind),
            Entry::Code(code) => self.converted(code, kind),
        }
    }

    pub(super) fn ends(&mut self, range: &Node) -> Result<Ends> {
        if self.language != Python && !range.args.iter().all(|end| is_narrow(&self.bounds_of(end)))
        {
            return Err(unsupported("a loop over numbers past 64 bits", range));
        }
        let first = self.value(&range.args[0], &Kind::Int)?;
        let end = self.value(&range.args[1], &Kind::Int)?;
        Ok(Ends {
            first,
            end,
            is_closed: range.op == Op::Binary(Binary::Through),
        })
    }

    pub(super) fn each_number(
        &mut self,
        mut ends: Ends,
        wanted: &str,
        work: &mut dyn FnMut(&mut Self, Code) -> Result<()>,
    ) -> Result<()> {
        // C++ evaluates the end of a loop in every pass, so an end with a call, an index or a division is computed
        // first.
        let is_cheap = |end: &Code| {
            !end.text.contains(['(', '[', '/', '%'])
                || end.precedence == Precedence::Atom && end.text.starts_with("len(")
        };
        if self.language == Cpp && !is_cheap(&ends.end) {
            ends.end = self.bind(if ends.is_closed { "last" } else { "end" }, ends.end);
        }
        let (lines, name) = self.scoped(|writer| {
            let name = writer.local(wanted);
            work(writer, Code::place(Kind::Int, &name)).map(|()| name)
        })?;
        let head = match self.language {
            Cpp => {
                let symbol = if ends.is_closed { "<=" } else { "<" };
                format!(
                    "for (long long {name} = {}; {name} {symbol} {}; {name}++)",
                    ends.first.text,
                    ends.end.at(Precedence::Sum)
                )
            }
            Python if ends.first.as_number() == Some(0) => {
                format!("for {name} in range({})", ends.after().text)
            }
            Python => format!(
                "for {name} in range({}, {})",
                ends.first.text,
                ends.after().text
            ),
            Rust => {
                let after = ends.after();
                let first = if after.is_untyped {
                    self.typed(ends.first)
                } else {
                    ends.first
                };
                let name = if mentions(&lines, &name) { &name } else { "_" };
                format!(
                    "for {name} in {}..{}",
                    first.at(Precedence::Or),
                    after.at(Precedence::Or)
                )
            }
        };
        self.block(&head, &lines);
        Ok(())
    }

    pub(super) fn each_item(
        &mut self,
        list: &Code,
        wanted: &str,
        work: &mut dyn FnMut(&mut Self, Code) -> Result<()>,
    ) -> Result<()> {
        let kind = list.kind.item();
        let (lines, name) = self.scoped(|writer| {
            let name = writer.local(wanted);
            work(writer, Code::reference(kind.clone(), &name)).map(|()| name)
        })?;
        let is_used = mentions(&lines, &name);
        let head = match self.language {
            Cpp => {
                let attribute = if is_used { "" } else { "[[maybe_unused]] " };
                format!(
                    "for ({attribute}{} {name} : {})",
                    self.borrowed_type(&kind),
                    list.text
                )
            }
            Python => format!("for {name} in {}", list.text),
            Rust if !is_used => format!("for _ in {}.iter()", list.at(Precedence::Atom)),
            Rust => {
                format!(
                    "for {}{name} in {}.iter()",
                    if kind.is_scalar() { "&" } else { "" },
                    list.at(Precedence::Atom)
                )
            }
        };
        self.block(&head, &lines);
        Ok(())
    }

    /// One loop over a list, which is built first unless it is a range or a few numbers.
    fn pass_over(
        &mut self,
        list: &Node,
        wanted: &str,
        work: &mut dyn FnMut(&mut Self, Code) -> Result<()>,
    ) -> Result<()> {
        if list.is_range() {
            let ends = self.ends(list)?;
            return self.each_number(ends, wanted, work);
        }
        let mut items = self.sequence(list)?;
        let type_name = self.type_name(&items.kind);
        if list.op == Op::List && items.kind.item().is_scalar() && self.language != Python {
            items.text = match self.language {
                Cpp => items.text.replacen(
                    &type_name,
                    &type_name.replacen("vector", "initializer_list", 1),
                    1,
                ),
                _ => items.text.replacen("vec!", "", 1),
            };
        }
        self.each_item(&items, wanted, work)
    }

    fn is_empty(&self, list: &Node) -> bool {
        self.shape(list)
            .length()
            .is_none_or(|length| length.most.is_zero())
            && !self.shape(list).is_mixed()
    }

    /// Writes a loop whose body `visit` writes. All its nested loops are left once `done` holds.
    pub(super) fn each(
        &mut self,
        list: &Node,
        done: Option<&Code>,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<()> {
        match &list.op {
            _ if self.is_empty(list) => Ok(()),
            Op::Each => {
                let (clauses, body) = list.clauses();
                self.clauses(clauses, done, &mut |writer| {
                    visit(writer, Entry::Node(body))
                })
            }
            Op::Binary(Binary::Add)
                if done.is_none() && matches!(self.shape(list), Shape::List { .. }) =>
            {
                list.args
                    .iter()
                    .try_for_each(|part| self.each(part, done, visit))
            }
            _ => self.pass_over(list, "item", &mut |writer, item| {
                visit(writer, Entry::Code(item))?;
                done.map_or(Ok(()), |done| writer.statement_if(done, "break"))
            }),
        }
    }

    fn clauses(
        &mut self,
        clauses: &[Node],
        done: Option<&Code>,
        pass: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let [clause, rest @ ..] = clauses else {
            return pass(self);
        };
        let source = &clause.args[0];
        match &clause.op {
            Op::For(_) if self.is_empty(source) => Ok(()),
            Op::For(pattern) => {
                self.pass_over(source, wanted_name(pattern), &mut |writer, item| {
                    writer.unpack(pattern, item)?;
                    for cut in &clause.args[1..] {
                        if !writer.bounds_of(&cut.args[0]).is_natural() {
                            let gap = writer.expression(&cut.args[0])?;
                            let zero = writer.default_value(&gap.kind);
                            writer.statement_if(
                                &writer.compared(Binary::Less, [gap, zero]),
                                "break",
                            )?;
                        }
                    }
                    writer.clauses(rest, done, pass)?;
                    done.map_or(Ok(()), |done| writer.statement_if(done, "break"))
                })
            }
            Op::Let(pattern) => {
                self.name(pattern, source)?;
                self.clauses(rest, done, pass)
            }
            _ => match self.settled(source) {
                Some(true) => self.clauses(rest, done, pass),
                Some(false) => Ok(()),
                None => {
                    let test = self.test(source, true)?;
                    self.when(&test, |writer| writer.clauses(rest, done, pass))
                }
            },
        }
    }

    /// Writes a `let`.
    pub(super) fn name(&mut self, pattern: &Pattern, value: &Node) -> Result<()> {
        let value = self.expression(value)?;
        let held = self.bind(wanted_name(pattern), value);
        self.unpack(pattern, held)
    }

    /// Binds a pattern to a value, and declares a variable for each part of a tuple.
    fn unpack(&mut self, pattern: &Pattern, held: Code) -> Result<()> {
        match pattern {
            Pattern::Bind { slot, .. } => self.body.slots[*slot] = Some(held),
            Pattern::Tuple(parts) => {
                for (place, part) in parts.iter().enumerate() {
                    let item = Code::place(held.kind.item(), format!("{}[{place}]", held.text));
                    let item = self.bind(wanted_name(part), item);
                    self.unpack(part, item)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn collected(&mut self, list: &Node, kind: &Kind) -> Result<Code> {
        let items = self.variable("items", kind, None);
        self.each(list, None, &mut |writer, entry| {
            writer
                .entry(entry, &kind.item())
                .map(|item| writer.push(&items, &item))
        })?;
        Ok(items)
    }

    /// Writes `work` under the condition that an entry is `holds`.
    pub(super) fn when_entry(
        &mut self,
        entry: Entry,
        holds: bool,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let condition = match entry {
            Entry::Node(node) if let Some(settled) = self.settled(node) => {
                return if settled == holds { work(self) } else { Ok(()) };
            }
            Entry::Node(node) => self.test(node, holds)?,
            Entry::Code(code) if holds => code,
            Entry::Code(code) => self.not(&code),
        };
        self.when(&condition, work)
    }

    pub(super) fn fold(&mut self, node: &Node, op: Binary) -> Result<Code> {
        let list = &node.args[0];
        match op {
            _ if let Some(settled) = self.settled(node) => Ok(self.truth(settled)),
            Binary::Min | Binary::Max
                if matches!(list.op, Op::Each | Op::Binary(Binary::Add))
                    && let Some(items) = self
                        .shape(list)
                        .item()
                        .integer()
                        .filter(|items| is_narrow(items)) =>
            {
                self.running_extreme(list, op, items)
            }
            Binary::Min | Binary::Max => {
                let items = self.sequence(list)?;
                let name = if op == Binary::Min {
                    self.pick(["least_of", "min", "least_of"])
                } else {
                    self.pick(["greatest_of", "max", "greatest_of"])
                };
                Ok(self.call_on(items.kind.item(), name, &items))
            }
            Binary::And | Binary::Or => {
                let decisive = op == Binary::Or;
                let found =
                    self.variable(if decisive { "found" } else { "fails" }, &Kind::Bool, None);
                self.each(list, Some(&found), &mut |writer, entry| {
                    writer.when_entry(entry, decisive, |writer| {
                        writer.assign(&found, &writer.truth(true));
                        Ok(())
                    })
                })?;
                Ok(if decisive { found } else { self.not(&found) })
            }
            Binary::Add if self.language == Python && matches!(list.op, Op::Slot(_)) => Ok(
                Code::call(Kind::Int, "sum", &[&self.expression(list)?.text]),
            ),
            _ => self.accumulated(node, op),
        }
    }

    /// The minimum or the maximum of a list that is not built. It starts from the opposite bound of the `items`.
    fn running_extreme(&mut self, list: &Node, op: Binary, items: &Interval) -> Result<Code> {
        let (name, start) = if op == Binary::Min {
            ("least", &items.most)
        } else {
            ("greatest", &items.least)
        };
        let start = self.integer(start, &Kind::Int);
        let best = self.variable(name, &Kind::Int, Some(start));
        self.each(list, None, &mut |writer, entry| {
            let item = writer.entry(entry, &Kind::Int)?;
            writer.assign(&best, &writer.extreme(op, &best, &item));
            Ok(())
        })?;
        Ok(best)
    }

    /// Joins the items of the node's list by an operator, from 0.
    pub(super) fn accumulated(&mut self, node: &Node, op: Binary) -> Result<Code> {
        let list = &node.args[0];
        let stages = self.shape(list).stages(op);
        let kind = self.integer_kind(&stages)?;
        let total = self.variable("total", &kind, None);
        self.each(list, None, &mut |writer, entry| {
            let item = writer.entry(entry, &kind)?;
            if kind == Kind::Int && op != Binary::Gcd {
                let symbol = if op == Binary::Add { "+" } else { "^" };
                writer.statement(format!("{} {symbol}= {}", total.text, item.text));
                return Ok(());
            }
            let [left, right] = [total.clone(), item].map(|code| Operand {
                code,
                bounds: stages.clone(),
            });
            writer
                .operation(op, left, right, &stages)
                .map(|next| writer.assign(&total, &next))
        })?;
        Ok(total)
    }

    /// The least natural number that is not in the node's list.
    pub(super) fn mex(&mut self, node: &Node) -> Result<Code> {
        let list = &node.args[0];
        let items = self.shape(list).numbers();
        let most = self.shape(list).most_mex();
        if self.language == Python {
            let seen = self.bind("seen", Code::atom(Kind::list(Kind::Int), "set()"));
            self.each(list, None, &mut |writer, entry| {
                writer
                    .entry(entry, &Kind::Int)
                    .map(|item| writer.line(format!("{}.add({})", seen.text, item.text)))
            })?;
            return Ok(Code::call(Kind::Int, "mex", &[&seen.text]));
        }
        let Some(size) = mex_flags(list, self.instance()) else {
            let kind = Kind::list(self.integer_kind(&items)?);
            let values = self.collected(list, &kind)?;
            let name = if kind.item() == Kind::Wide {
                "mex_wide"
            } else {
                "mex"
            };
            return Ok(self.call_on(Kind::Int, name, &values));
        };
        let seen = self.local("seen");
        self.statement(self.pick([
            format!("bool {seen}[{size}] = {{}}"),
            String::new(),
            format!("let mut {seen} = [false; {size}]"),
        ]));
        self.each(list, None, &mut |writer, entry| {
            let mut item = writer.entry(entry, &Kind::Int)?;
            if items.most > most {
                let last = writer.integer(&(&most + 1), &Kind::Int);
                item = writer.extreme(Binary::Min, &item, &last);
            }
            writer.statement(format!("{seen}[{}] = true", writer.subscript(&item)));
            Ok(())
        })?;
        Ok(self.call_on(
            Kind::Int,
            "first_unmarked",
            &Code::place(Kind::list(Kind::Bool), seen),
        ))
    }
}
