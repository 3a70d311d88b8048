//! A contest problem: what it reads, the position that it plays, and what it prints.

use std::sync::Arc;

use super::{Binary, Named, Node, Pattern, Value};
use crate::base::{Int, Source, Span};

#[derive(Clone)]
pub(crate) struct Problem {
    pub statements: Vec<Statement>,
    /// The size of the one frame that all statements share.
    pub slots: usize,
    pub source: Arc<Source>,
    pub limits: Limits,
    pub closing: Closing,
    pub law: Option<Guess>,
}

/// What the problem's `law` says of a position that it plays, in its own variables.
#[derive(Clone)]
pub(crate) struct Guess {
    /// The place of that position in the text.
    pub played: Span,
    pub body: Node,
}

/// What may lie outside its limits in the line that a `stop` ends the input at, such as `0 0` or `END`.
#[derive(Clone, Default)]
pub(crate) struct Closing {
    /// The places of the conditions that such a line may meet, which are those that ask about no position.
    pub conditions: Vec<Span>,
    /// The variables that the conditions depend on, whether they are read or named by `let`.
    pub slots: Vec<usize>,
    /// The numbers and words that the conditions name, and then the numbers next to those.
    pub values: Vec<Value>,
}

impl Closing {
    /// The values that the variable may have in a closing line, whatever its limits are.
    pub(crate) fn values_of(&self, slot: usize) -> &[Value] {
        if self.slots.contains(&slot) {
            &self.values
        } else {
            &[]
        }
    }
}

/// The time and the memory that a contest gives a program for one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    pub milliseconds: u64,
    pub bytes: u64,
}

/// The limits that most contests set.
impl Default for Limits {
    fn default() -> Self {
        Self {
            milliseconds: 2000,
            bytes: 256 << 20,
        }
    }
}

#[derive(Clone)]
pub(crate) enum Statement {
    /// Repeats all later statements. With no `range` for a count to read, it does so until the input ends.
    Cases {
        range: Option<Node>,
        counter: Variable,
    },
    Read(Vec<Item>),
    Stop(Node),
    Require(Node),
    /// The sum of `term` over all the cases of an input is at most `most`. `span` is that of the whole comparison.
    Total {
        term: Node,
        most: Int,
        span: Span,
    },
    Let(Pattern, Node),
    Play(Variable, Node),
    Print(Vec<Node>),
    /// A comprehension whose body is the list of one line's parts.
    PrintEach(Node),
}

/// How a tree or a graph is written in an input.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum GraphForm {
    Tree,
    /// A rooted tree, as the parent of each vertex after the first.
    Parents,
    Graph,
    Digraph,
    Dag,
}

impl GraphForm {
    pub(crate) const ALL: [Self; 5] = [
        Self::Tree,
        Self::Parents,
        Self::Graph,
        Self::Digraph,
        Self::Dag,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Tree => "tree",
            Self::Parents => "parents",
            Self::Graph => "graph",
            Self::Digraph => "digraph",
            Self::Dag => "dag",
        }
    }

    /// Whether each edge leads both ways.
    pub(crate) fn is_undirected(self) -> bool {
        matches!(self, Self::Tree | Self::Graph)
    }
}

/// How the entries of a list are laid out in a generated input. Any white space is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    OneLine,
    SeparateLines,
}

#[derive(Clone)]
pub(crate) struct Variable {
    pub name: Named,
    /// The checker fills it in.
    pub slot: usize,
}

#[derive(Clone)]
pub(crate) enum Item {
    Integer {
        variable: Variable,
        range: Node,
    },
    /// `length` is a number or a range.
    Word {
        variable: Variable,
        length: Node,
        symbols: String,
    },
    /// Each variable of `items` is collected in the one of `lists` that has its place.
    Repeated {
        count: Node,
        items: Vec<Item>,
        lists: Vec<Variable>,
        layout: Layout,
    },
    /// `vertices` is a range that is written as one. A tree has no count of `edges`.
    Graph {
        variable: Variable,
        form: GraphForm,
        vertices: Node,
        edges: Option<Node>,
    },
}

impl Item {
    /// The variables that the item leaves set.
    pub(crate) fn variables(&self) -> &[Variable] {
        match self {
            Self::Integer { variable, .. }
            | Self::Word { variable, .. }
            | Self::Graph { variable, .. } => std::slice::from_ref(variable),
            Self::Repeated { lists, .. } => lists,
        }
    }

    /// Visits this item and all inside it.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        if let Self::Repeated { items, .. } = self {
            items.iter().for_each(|item| item.walk(visit));
        }
    }

    /// Whether the variable says how much the item, or one inside it, reads.
    pub(crate) fn is_measured_by(&self, slot: usize) -> bool {
        let mut is_measured = false;
        self.walk(&mut |item| {
            is_measured |= !matches!(item, Self::Integer { .. })
                && item.measures().any(|node| node.mentions(slot))
        });
        is_measured
    }

    /// Its counts, lengths and ranges, but not those of the items inside it.
    pub(crate) fn measures(&self) -> impl Iterator<Item = &Node> {
        let (first, second) = match self {
            Self::Integer { range: node, .. }
            | Self::Word { length: node, .. }
            | Self::Repeated { count: node, .. } => (node, None),
            Self::Graph {
                vertices, edges, ..
            } => (vertices, edges.as_ref()),
        };
        std::iter::once(first).chain(second)
    }

    pub(crate) fn measures_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let (first, second) = match self {
            Self::Integer { range: node, .. }
            | Self::Word { length: node, .. }
            | Self::Repeated { count: node, .. } => (node, None),
            Self::Graph {
                vertices, edges, ..
            } => (vertices, edges.as_mut()),
        };
        std::iter::once(first).chain(second)
    }
}

impl Statement {
    pub(crate) fn is_cases(&self) -> bool {
        matches!(self, Self::Cases { .. })
    }

    pub(crate) fn is_print(&self) -> bool {
        matches!(self, Self::Print(_) | Self::PrintEach(_))
    }

    /// The items that it reads, each followed by those inside it.
    pub(crate) fn items(&self) -> Vec<&Item> {
        let mut all = Vec::new();
        if let Self::Read(items) = self {
            items
                .iter()
                .for_each(|item| item.walk(&mut |inner| all.push(inner)));
        }
        all
    }

    /// The expressions that it evaluates.
    pub(crate) fn nodes(&self) -> Vec<&Node> {
        match self {
            Self::Cases { range, .. } => range.iter().collect(),
            Self::Read(_) => self.items().into_iter().flat_map(Item::measures).collect(),
            Self::Stop(node)
            | Self::Require(node)
            | Self::Let(_, node)
            | Self::Play(_, node)
            | Self::PrintEach(node) => {
                vec![node]
            }
            Self::Total { term, .. } => vec![term],
            Self::Print(parts) => parts.iter().collect(),
        }
    }

    /// The slots that it sets for later statements.
    pub(crate) fn slots(&self) -> Vec<usize> {
        let mut slots = Vec::new();
        match self {
            Self::Cases {
                counter: variable, ..
            }
            | Self::Play(variable, _) => slots.push(variable.slot),
            Self::Read(items) => slots.extend(
                items
                    .iter()
                    .flat_map(Item::variables)
                    .map(|variable| variable.slot),
            ),
            Self::Let(pattern, _) => pattern.walk(&mut |_, slot| slots.push(slot)),
            Self::Stop(_)
            | Self::Require(_)
            | Self::Total { .. }
            | Self::Print(_)
            | Self::PrintEach(_) => {}
        }
        slots
    }
}

impl Problem {
    /// The term and the bound of each `total`, in the order in which they are stated.
    pub(crate) fn totals(&self) -> impl Iterator<Item = (&Node, &Int)> {
        self.statements
            .iter()
            .filter_map(|statement| match statement {
                Statement::Total { term, most, .. } => Some((term, most)),
                _ => None,
            })
    }

    /// Whether the variable says how much more is read.
    pub(crate) fn is_size(&self, slot: usize) -> bool {
        let is_measured = |items: &[Item]| items.iter().any(|item| item.is_measured_by(slot));
        self.statements
            .iter()
            .any(|statement| matches!(statement, Statement::Read(items) if is_measured(items)))
    }

    /// The variable that says how many edges the graph in this slot has.
    pub(crate) fn counter_of_edges(&self, slot: usize) -> Option<usize> {
        let mut items = self.statements.iter().flat_map(Statement::items);
        let graph = items
            .find(|item| matches!(item, Item::Graph { variable, .. } if variable.slot == slot))?;
        graph.measures().last()?.free_slots().pop()
    }

    /// The same problem with these numbers, and the lengths of these words, at most `most` where their ranges allow.
    pub(crate) fn capped(&self, slots: &[usize], most: &Int) -> Self {
        fn cap(item: &mut Item, slots: &[usize], most: &Int) {
            match item {
                Item::Graph { .. } => {}
                Item::Repeated { items, .. } => {
                    items.iter_mut().for_each(|inner| cap(inner, slots, most))
                }
                Item::Integer { variable, range }
                | Item::Word {
                    variable,
                    length: range,
                    ..
                } => {
                    if let Some([first, last]) =
                        range.ends().filter(|_| slots.contains(&variable.slot))
                    {
                        let highest = first
                            .clone()
                            .join(Binary::Max, Node::constant(most.clone()));
                        *range = Node {
                            span: range.span,
                            ..Node::binary(Binary::Through, first, last.join(Binary::Min, highest))
                        };
                    }
                }
            }
        }
        let mut capped = self.clone();
        for statement in &mut capped.statements {
            if let Statement::Read(items) = statement {
                items.iter_mut().for_each(|item| cap(item, slots, most));
            }
        }
        capped
    }
}
