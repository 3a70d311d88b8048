//! Writes the main function, which reads the input and loops over the problem's cases.

use super::Writer;
use super::blocks::mentions;
use super::code::{Code, Kind};
use super::loops::{Ends, Entry};
use crate::base::Result;
use crate::emit::Language::{Cpp, Python, Rust};
use crate::emit::bounds::Shape;
use crate::emit::library;
use crate::ir::{Binary, Item, Node, Problem, Statement, Variable};

/// A placeholder, followed by a statement's place, for the lines that empty stores. Which stores exist is known only
/// when the whole function has been written.
const CLEARING: &str = "\0";

impl Writer<'_> {
    pub(super) fn main(&mut self, problem: &Problem) -> Result<()> {
        let written = self.lines_of(|writer| writer.statements(&problem.statements, 0))?;
        let mut lines = Vec::new();
        for line in written {
            match line.split_once(CLEARING) {
                Some((indent, place)) => {
                    let place = place.parse().expect("a place follows the mark");
                    lines.extend(
                        self.clearings(place)
                            .iter()
                            .map(|clearing| format!("{indent}{clearing}")),
                    );
                }
                None => lines.push(line),
            }
        }
        let opening: Vec<&str> = match self.language {
            Cpp => vec!["std::ios::sync_with_stdio(false);"],
            Python => Vec::new(),
            Rust => {
                let variables = [
                    ("input", "let input = &mut Input::new();"),
                    (
                        "output",
                        "let mut output = BufWriter::new(std::io::stdout().lock());",
                    ),
                    ("memo", "let memo = &mut Memo::default();"),
                ];
                variables
                    .into_iter()
                    .filter(|(name, _)| mentions(&lines, name))
                    .map(|(_, line)| line)
                    .collect()
            }
        };
        lines.splice(0..0, opening.into_iter().map(str::to_owned));
        let head = self.pick(["int main()", "def main()", "fn main()"]);
        self.definitions.push(self.braced(head, &lines).join("\n"));
        if self.language == Python {
            self.definitions.push("main()".into());
        }
        Ok(())
    }

    /// Writes the statements from the one at `first` on.
    fn statements(&mut self, all: &[Statement], first: usize) -> Result<()> {
        for (place, statement) in all.iter().enumerate().skip(first) {
            match statement {
                Statement::Cases { range, counter } => {
                    return self.cases(range.as_ref(), counter, all, place);
                }
                Statement::Read(items) => items.iter().try_for_each(|item| self.read(item))?,
                Statement::Stop(condition) => {
                    let stops = self.test(condition, true)?;
                    self.statement_if(&stops, self.pick(["return 0", "return", "return"]))?;
                }
                Statement::Let(pattern, value) => self.name(pattern, value)?,
                Statement::Print(parts) => self.print(parts)?,
                Statement::PrintEach(lines) => {
                    self.each(lines, None, &mut |writer, line| match line {
                        Entry::Node(line) => writer.print(&line.args),
                        Entry::Code(_) => unreachable!("a comprehension shows its body"),
                    })?
                }
                Statement::Require(_) | Statement::Total { .. } | Statement::Play(..) => {}
            }
            self.mark_clearing(place);
        }
        Ok(())
    }

    fn mark_clearing(&mut self, place: usize) {
        if self
            .unit
            .stores
            .iter()
            .any(|store| store.cleared_after == Some(place))
        {
            self.line(format!("{CLEARING}{place}"));
        }
    }

    fn cases(
        &mut self,
        range: Option<&Node>,
        counter: &Variable,
        all: &[Statement],
        place: usize,
    ) -> Result<()> {
        let mut rest = |writer: &mut Self, case: Code| {
            writer.body.slots[counter.slot] = Some(case);
            writer.mark_clearing(place);
            writer.statements(all, place + 1)
        };
        if range.is_some() {
            let end = self.bind("cases", self.read_call("read_int", Kind::Int, &[]));
            return self.each_number(
                Ends {
                    first: Code::number(1),
                    end,
                    is_closed: true,
                },
                "test",
                &mut rest,
            );
        }
        let is_counted = all
            .iter()
            .flat_map(Statement::nodes)
            .any(|node| node.mentions(counter.slot));
        let case = if is_counted {
            self.variable("test", &Kind::Int, None)
        } else {
            Code::number(0)
        };
        let lines = self.lines_of(|writer| {
            if is_counted {
                writer.statement(format!("{} += 1", case.text));
            }
            rest(writer, case)
        })?;
        self.block(
            &self.while_head(Some(&self.read_call("has_more", Kind::Bool, &[]).text)),
            &lines,
        );
        Ok(())
    }

    /// A call of a library function that reads input. In Rust it is passed the reader.
    fn read_call(&self, name: &str, kind: Kind, args: &[&str]) -> Code {
        assert!(
            library::defines(self.language, name),
            "the library lacks `{name}`"
        );
        let input = (self.language == Rust).then_some("input");
        Code::call(
            kind,
            name,
            &input
                .into_iter()
                .chain(args.iter().copied())
                .collect::<Vec<_>>(),
        )
    }

    /// The type of an integer that is read from this range.
    fn kind_in(&mut self, range: &Node) -> Result<Kind> {
        self.kind(&self.shape(range).item())
            .map_err(|error| error.at(range.span))
    }

    /// The code that reads an integer, a word or a graph.
    fn token(&mut self, item: &Item) -> Result<Code> {
        match item {
            Item::Integer { range, .. } => match self.kind_in(range)? {
                Kind::Wide => {
                    let digits = self.read_call("read_word", Kind::Text, &[]);
                    Ok(self.call_on(Kind::Wide, "wide_from_digits", &digits))
                }
                _ => Ok(self.read_call("read_int", Kind::Int, &[])),
            },
            Item::Word {
                variable,
                length,
                symbols,
            } if matches!(self.shape(length), Shape::Integer(_)) => {
                let length = self.value(length, &Kind::Int)?;
                self.fixed_word(variable, &length, symbols)
            }
            Item::Graph {
                form,
                vertices,
                edges,
                ..
            } => {
                let ends = self.ends(vertices)?;
                let (first, end) = (&ends.first.text, &ends.after().text);
                let kind = Kind::list(Kind::list(Kind::Int));
                Ok(match edges {
                    Some(edges) => {
                        let edges = self.value(edges, &Kind::Int)?.text;
                        let is_undirected = self.truth(form.is_undirected()).text;
                        self.read_call("read_graph", kind, &[end, &edges, &is_undirected])
                    }
                    None => self.read_call(&format!("read_{}", form.name()), kind, &[first, end]),
                })
            }
            _ => Ok(self.read_call("read_word", Kind::Text, &[])),
        }
    }

    /// The code that reads a word of a known length, which may have spaces in it. A closing word has its own length.
    fn fixed_word(&mut self, variable: &Variable, length: &Code, symbols: &str) -> Result<Code> {
        let closing_words: Vec<Code> = (self.closing.values_of(variable.slot).iter())
            .filter_map(|value| Some(self.text(value.as_str()?)))
            .collect();
        let reader = if symbols.is_ascii() || self.language == Python {
            "read_letters"
        } else {
            "read_utf8_letters"
        };
        if closing_words.is_empty() {
            return Ok(self.read_call(reader, Kind::Text, &[&length.text]));
        }
        let word = self.variable(
            "word",
            &Kind::Text,
            Some(self.read_call("read_word", Kind::Text, &[])),
        );
        let differences = closing_words
            .into_iter()
            .map(|closing| self.compared(Binary::NotEqual, [word.clone(), closing]));
        let goes_on = differences.reduce(|all, next| self.and(&all, &next));
        let whole = self.read_call("complete_word", Kind::Text, &[&word.text, &length.text]);
        self.statement_if(
            &goes_on.expect("there is a closing word"),
            &format!("{} = {}", word.text, whole.text),
        )?;
        Ok(word)
    }

    fn read(&mut self, item: &Item) -> Result<()> {
        match item {
            Item::Integer { variable, .. }
            | Item::Word { variable, .. }
            | Item::Graph { variable, .. } => {
                let token = self.token(item)?;
                self.body.slots[variable.slot] = Some(self.bind(&variable.name.text, token));
                Ok(())
            }
            Item::Repeated {
                count,
                items,
                lists,
                ..
            } => self.read_lists(count, items, lists),
        }
    }

    /// The type of each variable that the items set.
    pub(super) fn kinds_read(&mut self, items: &[Item]) -> Result<Vec<Kind>> {
        let mut kinds = Vec::new();
        for item in items {
            match item {
                Item::Integer { range, .. } => kinds.push(self.kind_in(range)?),
                Item::Word { .. } => kinds.push(Kind::Text),
                Item::Graph { .. } => kinds.push(Kind::list(Kind::list(Kind::Int))),
                Item::Repeated { items, .. } => {
                    kinds.extend(self.kinds_read(items)?.into_iter().map(Kind::list))
                }
            }
        }
        Ok(kinds)
    }

    fn read_lists(&mut self, count: &Node, items: &[Item], lists: &[Variable]) -> Result<()> {
        let end = self.value(count, &Kind::Int)?;
        let kinds = self.kinds_read(items)?;
        let columns: Vec<Code> = lists
            .iter()
            .zip(kinds)
            .map(|(list, kind)| self.variable(&list.name.text, &Kind::list(kind), None))
            .collect();
        if self.language == Cpp && end.is_short() && self.bounds_of(count).is_natural() {
            columns.iter().for_each(|column| {
                self.statement(format!("{}.reserve({})", column.text, end.text))
            });
        }
        let is_needed = |slot: usize| items.iter().any(|item| item.is_measured_by(slot));
        self.each_number(
            Ends {
                first: Code::number(0),
                end,
                is_closed: false,
            },
            "i",
            &mut |writer, _| {
                let mut columns = columns.iter();
                for item in items {
                    if let [variable] = item.variables()
                        && !matches!(item, Item::Repeated { .. })
                        && !is_needed(variable.slot)
                    {
                        let token = writer.token(item)?;
                        if let Some(column) = columns.next() {
                            writer.push(column, &token);
                        }
                        continue;
                    }
                    writer.read(item)?;
                    for (variable, column) in item.variables().iter().zip(&mut columns) {
                        let held = writer.body.slots[variable.slot]
                            .clone()
                            .expect("the item has just set it");
                        writer.push(column, &held);
                    }
                }
                Ok(())
            },
        )?;
        items
            .iter()
            .flat_map(Item::variables)
            .for_each(|variable| self.body.slots[variable.slot] = None);
        lists
            .iter()
            .zip(columns)
            .for_each(|(list, column)| self.body.slots[list.slot] = Some(column));
        Ok(())
    }
}
