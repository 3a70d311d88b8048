//! Writes the main function of a validator in C++, which reads an input strictly and holds it to its limits.

use super::Writer;
use super::code::{Code, Kind};
use super::loops::Ends;
use crate::base::{Int, Result};
use crate::emit::bounds::Shape;
use crate::ir::{Binary, Item, Layout, Node, Op, Problem, Statement, Variable};

/// What a statement is there for. The later stages know only statements that compute, so checks take the form of those.
#[derive(Clone, PartialEq)]
pub(in crate::emit) enum Duty {
    AsStated,
    /// A `stop` whose condition says that this promise is broken.
    Promise(String),
    /// A `print` of the term of a `total`.
    Total {
        most: Int,
        promise: String,
    },
    /// The problem uses what has been read, so that is no closing line.
    Accept,
}

impl Writer<'_> {
    /// `duties` has one entry for each statement.
    pub(super) fn validator(&mut self, problem: &Problem, duties: &[Duty]) -> Result<()> {
        let lines = self.lines_of(|writer| {
            let may_close = writer.truth(!problem.closing.conditions.is_empty());
            writer.statement(format!("check::start(argc, argv, {})", may_close.text));
            writer.validate(problem, duties, 0)?;
            writer.statement("return check::finish()".to_owned());
            Ok(())
        })?;
        self.definitions.push(
            self.braced("int main(int argc, char* argv[])", &lines)
                .join("\n"),
        );
        Ok(())
    }

    fn check(&mut self, function: &str, args: &[&str]) {
        self.statement(format!("check::{function}({})", args.join(", ")));
    }

    fn validate(&mut self, problem: &Problem, duties: &[Duty], first: usize) -> Result<()> {
        for (place, (statement, duty)) in problem
            .statements
            .iter()
            .zip(duties)
            .enumerate()
            .skip(first)
        {
            match (statement, duty) {
                (Statement::Cases { range, counter }, _) => {
                    self.check("accept", &[]);
                    return self.validate_cases(range.as_ref(), counter, &mut |writer| {
                        writer.validate(problem, duties, place + 1)
                    });
                }
                (Statement::Read(items), _) => {
                    items.iter().try_for_each(|item| self.validate_item(item))?;
                    self.check("end_line", &[]);
                }
                (Statement::Let(pattern, value), _) => self.name(pattern, value)?,
                (Statement::Stop(is_broken), Duty::Promise(promise)) => {
                    let is_broken = self.test(is_broken, true)?;
                    let message =
                        self.text(&format!("the input does not keep to `require {promise}`"));
                    self.statement_if(&is_broken, &format!("check::breach({})", message.text))?;
                }
                (Statement::Stop(condition), _) => {
                    let stops = self.test(condition, true)?;
                    self.statement_if(&stops, "return check::stop()")?;
                }
                (Statement::Print(term), Duty::Total { most, promise }) => {
                    let term = self.value(&term[0], &Kind::Int)?;
                    let message =
                        self.text(&format!("the input does not keep to `require {promise}`"));
                    self.check(
                        "add",
                        &[
                            &place.to_string(),
                            &term.text,
                            &most.to_string(),
                            &message.text,
                        ],
                    );
                }
                (_, Duty::Accept) => self.check("accept", &[]),
                _ => {}
            }
        }
        if duties.last() != Some(&Duty::Accept) {
            self.check("accept", &[]);
        }
        Ok(())
    }

    fn validate_cases(
        &mut self,
        range: Option<&Node>,
        counter: &Variable,
        rest: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if let Some(range) = range {
            let end = self.validate_integer("cases", range)?;
            self.check("end_line", &[]);
            self.check("accept", &[]);
            return self.each_number(
                Ends {
                    first: Code::number(1),
                    end,
                    is_closed: true,
                },
                "test",
                &mut |writer, case| {
                    writer.body.slots[counter.slot] = Some(case);
                    rest(writer)
                },
            );
        }
        let case = self.variable("test", &Kind::Int, None);
        let lines = self.lines_of(|writer| {
            writer.statement(format!("{} += 1", case.text));
            writer.body.slots[counter.slot] = Some(case);
            rest(writer)
        })?;
        self.block("while (!check::is_at_end())", &lines);
        Ok(())
    }

    /// Says that there is a breach unless a number is one of those that a range or a list allows.
    fn require_among(&mut self, number: &Code, allowed: &Node, name: &str) -> Result<()> {
        let message = self.text(&format!("{name} is outside its limits"));
        let is_outside = if allowed.is_range() {
            let mut end = |place: usize| self.value(&allowed.args[place], &number.kind);
            let [first, last] = [end(0)?, end(1)?];
            let beyond = if allowed.op == Op::Binary(Binary::Through) {
                Binary::Greater
            } else {
                Binary::AtLeast
            };
            let [low, high] = [(Binary::Less, first), (beyond, last)]
                .map(|(op, end)| self.compared(op, [number.clone(), end]));
            format!("{} || {}", low.text, high.text)
        } else {
            format!(
                "!check::has({}, {})",
                self.value(allowed, &Kind::list(number.kind.clone()))?.text,
                number.text
            )
        };
        self.statement_if(
            &Code::condition(is_outside),
            &format!("check::breach({})", message.text),
        )
    }

    fn validate_integer(&mut self, name: &str, range: &Node) -> Result<Code> {
        let label = self.text(name).text;
        let kind = self.kind(&self.shape(range).item())?;
        if kind == Kind::Int && range.is_range() {
            let Ends {
                first,
                end,
                is_closed,
            } = self.ends(range)?;
            let last = if is_closed {
                end.text
            } else {
                format!("({}) - 1", end.text)
            };
            return Ok(self.variable(
                name,
                &kind,
                Some(Code::call(
                    Kind::Int,
                    "check::integer",
                    &[&first.text, &last, &label],
                )),
            ));
        }
        let allowed = self.shape(range).item();
        let most_digits = allowed.integer().map_or(0, |all| {
            all.most.abs().max(all.least.abs()).to_string().len()
        });
        let number = match kind {
            Kind::Wide => {
                let digits = Code::call(
                    Kind::Text,
                    "check::digits",
                    &[&most_digits.to_string(), &label],
                );
                self.call_on(Kind::Wide, "wide_from_digits", &digits)
            }
            _ => Code::call(Kind::Int, "check::any_integer", &[&label]),
        };
        let number = self.variable(name, &kind, Some(number));
        self.require_among(&number, range, name)?;
        Ok(number)
    }

    fn validate_item(&mut self, item: &Item) -> Result<()> {
        let (variable, code) = match item {
            Item::Integer { variable, range } => {
                (variable, self.validate_integer(&variable.name.text, range)?)
            }
            Item::Word {
                variable,
                length,
                symbols,
            } => (
                variable,
                self.validate_word(&variable.name.text, length, symbols)?,
            ),
            Item::Graph {
                variable,
                form,
                vertices,
                edges,
            } => {
                let ends = self.ends(vertices)?;
                let (first, end) = (ends.first.text.clone(), ends.after().text);
                let edges = match edges {
                    Some(edges) => self.value(edges, &Kind::Int)?.text,
                    None => format!("({end}) - ({first}) - 1"),
                };
                let form = format!("check::Form::{}", form.name());
                let kind = Kind::list(Kind::list(Kind::Int));
                let label = self.text(&variable.name.text).text;
                let graph = Code::call(
                    kind.clone(),
                    "check::graph",
                    &[&form, &first, &end, &edges, &label],
                );
                (
                    variable,
                    self.variable(&variable.name.text, &kind, Some(graph)),
                )
            }
            Item::Repeated {
                count,
                items,
                lists,
                layout,
            } => return self.validate_lists(count, items, lists, *layout),
        };
        self.body.slots[variable.slot] = Some(code);
        Ok(())
    }

    fn validate_word(&mut self, name: &str, length: &Node, symbols: &str) -> Result<Code> {
        let fixed = match self.shape(length) {
            Shape::Integer(_) => Some(self.value(length, &Kind::Int)?),
            _ => None,
        };
        let [label, symbols] = [name, symbols].map(|text| self.text(text).text);
        let wanted = fixed.as_ref().map_or("-1", |length| &length.text);
        let word = self.variable(
            name,
            &Kind::Text,
            Some(Code::call(
                Kind::Text,
                "check::word",
                &[wanted, &symbols, &label],
            )),
        );
        if fixed.is_none() {
            let letters = Code::call(Kind::Int, "check::letters", &[&word.text]);
            self.require_among(&letters, length, &format!("the length of {name}"))?;
        }
        Ok(word)
    }

    fn validate_lists(
        &mut self,
        count: &Node,
        items: &[Item],
        lists: &[Variable],
        layout: Layout,
    ) -> Result<()> {
        let end = self.value(count, &Kind::Int)?;
        let kinds = self.kinds_read(items)?;
        let columns: Vec<Code> = lists
            .iter()
            .zip(kinds)
            .map(|(list, kind)| self.variable(&list.name.text, &Kind::list(kind), None))
            .collect();
        let end_line = |writer: &mut Self| {
            if layout == Layout::SeparateLines {
                writer.check("end_line", &[]);
            }
        };
        end_line(self);
        self.each_number(
            Ends {
                first: Code::number(0),
                end,
                is_closed: false,
            },
            "i",
            &mut |writer, _| {
                items
                    .iter()
                    .try_for_each(|item| writer.validate_item(item))?;
                for (variable, column) in items.iter().flat_map(Item::variables).zip(&columns) {
                    let held = writer.body.slots[variable.slot]
                        .take()
                        .expect("the item has just set it");
                    writer.push(column, &held);
                }
                end_line(writer);
                Ok(())
            },
        )?;
        for (list, column) in lists.iter().zip(columns) {
            self.body.slots[list.slot] = Some(column);
        }
        Ok(())
    }
}
