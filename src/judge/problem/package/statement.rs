//! Describes a problem's input and its limits in words.

use crate::base::{Span, text};
use crate::ir::{Binary, GraphForm, Item, Layout, Node, Problem, Statement, Type};
use crate::{emit, lang};

#[derive(Clone, Copy)]
pub(super) enum Markup {
    Markdown,
    Tex,
}

struct Describer<'a> {
    problem: &'a Problem,
    markup: Markup,
}

impl Describer<'_> {
    /// The user's text in a fixed font, where nothing in it is markup.
    fn code(&self, code: &str) -> String {
        let code = text::joined(code.split_whitespace(), " ");
        match self.markup {
            Markup::Markdown if code.contains('`') => {
                let fence = "`".repeat(code.matches('`').count() + 1);
                format!("{fence} {code} {fence}")
            }
            Markup::Markdown => format!("`{code}`"),
            Markup::Tex => {
                let escaped = |letter: char| match letter {
                    '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
                    '\\' | '^' | '~' | '"' | '`' => format!("\\symbol{{{}}}", u32::from(letter)),
                    _ => letter.into(),
                };
                format!(
                    "\\texttt{{{}}}",
                    code.chars().map(escaped).collect::<String>()
                )
            }
        }
    }

    fn stated(&self, node: &Node) -> String {
        if node.span != Span::NOWHERE {
            return self.code(&lang::uncommented(self.problem.source.at(node.span)));
        }
        let mut names = vec![String::new(); self.problem.slots];
        for statement in &self.problem.statements {
            for variable in statement.items().into_iter().flat_map(Item::variables) {
                names[variable.slot] = variable.name.text.to_string();
            }
            if let Statement::Let(pattern, _) = statement {
                pattern.walk(&mut |name, slot| names[slot] = name.text.to_string());
            }
        }
        self.code(&emit::formula(node, &names))
    }

    fn limits(&self, range: &Node) -> String {
        match range.sides() {
            Some((Binary::Through, first, last)) => {
                format!("from {} to {}", self.stated(first), self.stated(last))
            }
            Some((Binary::Until, first, end)) => format!(
                "at least {} and less than {}",
                self.stated(first),
                self.stated(end)
            ),
            _ => format!("among {}", self.stated(range)),
        }
    }

    fn items(&self, items: &[Item]) -> String {
        text::joined(items.iter().map(|item| self.item(item)), ", then ")
    }

    fn item(&self, item: &Item) -> String {
        let name = self.code(&item.variables()[0].name.text);
        match item {
            Item::Integer { range, .. } => format!("an integer {name} ({})", self.limits(range)),
            Item::Word {
                length, symbols, ..
            } => {
                let length = if length.ty == Type::List {
                    self.limits(length)
                } else {
                    self.stated(length)
                };
                format!(
                    "a word {name} of the symbols {}, whose length is {length}",
                    self.code(symbols)
                )
            }
            Item::Repeated {
                count,
                items,
                layout: Layout::SeparateLines,
                ..
            } => {
                format!(
                    "{} lines, each with {}",
                    self.stated(count),
                    self.items(items)
                )
            }
            Item::Repeated { count, items, .. } => format!(
                "{} entries on one line, each {}",
                self.stated(count),
                self.items(items)
            ),
            Item::Graph {
                form,
                vertices,
                edges,
                ..
            } => {
                let vertices = format!("whose vertices are the integers {}", self.limits(vertices));
                let count = edges
                    .as_ref()
                    .map(|edges| self.stated(edges))
                    .unwrap_or_default();
                match form {
                    GraphForm::Tree => format!(
                        "a tree {name} {vertices}, with the two ends of each edge on a line"
                    ),
                    GraphForm::Parents => format!(
                        "a rooted tree {name} {vertices}, as the parent of each vertex after the first, on one line"
                    ),
                    GraphForm::Graph => format!(
                        "a graph {name} {vertices}, with the two ends of each of its {count} edges on a line; no edge is a loop or is repeated"
                    ),
                    GraphForm::Digraph => format!(
                        "a directed graph {name} {vertices}, with the tail and the head of each of its {count} arcs on a line"
                    ),
                    GraphForm::Dag => format!(
                        "a directed graph {name} with no cycle, {vertices}, with the tail and the head of each of its {count} arcs on a line"
                    ),
                }
            }
        }
    }

    fn paragraph(&self, statement: &Statement, later: &[Statement]) -> Option<String> {
        Some(match statement {
            Statement::Cases {
                range: Some(range), ..
            } => {
                format!(
                    "A line holds the number of cases ({}). Each case is as follows.",
                    self.limits(range)
                )
            }
            Statement::Cases { range: None, .. } => {
                "Cases follow until the input ends. Each is as follows.".into()
            }
            Statement::Read(items) => match &items[..] {
                [Item::Repeated { .. }] => format!("Next come {}.", self.items(items)),
                [Item::Graph { .. }] => format!("Next comes {}.", self.items(items)),
                _ => format!("A line holds {}.", self.items(items)),
            },
            Statement::Stop(condition) => {
                format!(
                    "The input ends here if {}. Those numbers need not keep to their limits, and get no answer.",
                    self.stated(condition)
                )
            }
            Statement::Require(condition) => {
                format!("It is guaranteed that {}.", self.stated(condition))
            }
            Statement::Total { term, most, .. } => {
                format!(
                    "The sum of {} over all cases is at most {}.",
                    self.stated(term),
                    self.code(&most.to_string())
                )
            }
            Statement::Let(pattern, value) => {
                let is_described = |later: &&Statement| {
                    !later.is_print() && !matches!(later, Statement::Play(..) | Statement::Let(..))
                };
                let nodes: Vec<&Node> = later
                    .iter()
                    .filter(is_described)
                    .flat_map(Statement::nodes)
                    .collect();
                if !statement
                    .slots()
                    .iter()
                    .any(|&slot| nodes.iter().any(|node| node.mentions(slot)))
                {
                    return None;
                }
                let mut names = Vec::new();
                pattern.walk(&mut |name, _| names.push(&*name.text));
                format!(
                    "Let {} be {}.",
                    self.code(&names.join(", ")),
                    self.stated(value)
                )
            }
            Statement::Play(..) | Statement::Print(_) | Statement::PrintEach(_) => return None,
        })
    }
}

/// One paragraph for each statement that bears on the input.
pub(super) fn input(problem: &Problem, markup: Markup) -> String {
    let describer = Describer { problem, markup };
    let statements = &problem.statements;
    let paragraphs = (0..statements.len())
        .filter_map(|place| describer.paragraph(&statements[place], &statements[place + 1..]));
    text::joined(paragraphs, "\n\n") + "\n"
}
