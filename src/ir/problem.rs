//! A contest problem: what it reads, the position that it plays, and what it prints.

use std::sync::Arc;

use super::{Binary, GameId, Named, Node, Op, Pattern, Program, Type, Value};
use crate::base::{Int, Source, Span};

#[derive(Clone)]
pub(crate) struct Problem {
    pub statements: Vec<Statement>,
    /// The size of the one frame that all statements share.
    pub slots: usize,
    pub source: Arc<Source>,
    pub limits: Limits,
    pub closing: Closing,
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
        if self.slots.contains(&slot) { &self.values } else { &[] }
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
        Self { milliseconds: 2000, bytes: 256 << 20 }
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
    },
}

/// What a problem may ask about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Wins,
    Value,
    WinningMoves,
}

impl Question {
    pub(crate) const ALL: [Self; 3] = [Self::Wins, Self::Value, Self::WinningMoves];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Value => "value",
            Self::WinningMoves => "winning_moves",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|question| question.name() == name)
    }

    pub(super) fn result(self) -> Type {
        if self == Self::Wins { Type::Bool } else { Type::Int }
    }
}

impl Item {
    /// The variables that the item leaves set.
    pub(crate) fn variables(&self) -> &[Variable] {
        match self {
            Self::Integer { variable, .. } | Self::Word { variable, .. } => std::slice::from_ref(variable),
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
        self.walk(&mut |item| is_measured |= !matches!(item, Self::Integer { .. }) && item.measure().mentions(slot));
        is_measured
    }

    /// The count, the length or the range.
    fn measure(&self) -> &Node {
        match self {
            Self::Integer { range: node, .. }
            | Self::Word { length: node, .. }
            | Self::Repeated { count: node, .. } => node,
        }
    }
}

impl Statement {
    /// The expressions that it evaluates.
    pub(crate) fn nodes(&self) -> Vec<&Node> {
        match self {
            Self::Cases { range, .. } => range.iter().collect(),
            Self::Read(items) => {
                let mut nodes = Vec::new();
                items.iter().for_each(|item| item.walk(&mut |item| nodes.push(item.measure())));
                nodes
            }
            Self::Stop(node) | Self::Require(node) | Self::Let(_, node) | Self::Play(_, node) => vec![node],
            Self::Total { term, .. } => vec![term],
            Self::Print(parts) => parts.iter().collect(),
        }
    }

    /// The slots that it sets for later statements.
    pub(crate) fn slots(&self) -> Vec<usize> {
        let mut slots = Vec::new();
        match self {
            Self::Cases { counter: variable, .. } | Self::Play(variable, _) => slots.push(variable.slot),
            Self::Read(items) => slots.extend(items.iter().flat_map(Item::variables).map(|variable| variable.slot)),
            Self::Let(pattern, _) => pattern.walk(&mut |_, slot| slots.push(slot)),
            Self::Stop(_) | Self::Require(_) | Self::Total { .. } | Self::Print(_) => {}
        }
        slots
    }
}

impl Problem {
    /// The term and the bound of each `total`, in the order in which they are stated.
    pub(crate) fn totals(&self) -> impl Iterator<Item = (&Node, &Int)> {
        self.statements.iter().filter_map(|statement| match statement {
            Statement::Total { term, most, .. } => Some((term, most)),
            _ => None,
        })
    }

    /// Whether the variable says how much more is read.
    pub(crate) fn is_size(&self, slot: usize) -> bool {
        let is_measured = |items: &[Item]| items.iter().any(|item| item.is_measured_by(slot));
        self.statements.iter().any(|statement| matches!(statement, Statement::Read(items) if is_measured(items)))
    }

    /// The games that it names, itself or through definitions.
    pub(crate) fn games(&self, program: &Program) -> Vec<GameId> {
        let mut games = Vec::new();
        for game in self.statements.iter().flat_map(Statement::nodes).flat_map(|root| program.games_in(root)) {
            if !games.contains(&game) {
                games.push(game);
            }
        }
        games
    }

    /// Whether a node of some kind stands in its statements, or in a definition that they call.
    fn has(&self, program: &Program, is_sought: impl Fn(&Node) -> bool) -> bool {
        let mut is_found = false;
        for root in self.statements.iter().flat_map(Statement::nodes) {
            program.walk_through_defs(root, &mut |node| is_found |= is_sought(node));
        }
        is_found
    }

    pub(crate) fn has_board(&self, program: &Program) -> bool {
        self.has(program, |node| matches!(node.op, Op::Board { .. }))
    }

    /// Whether it or one of its games sums a game over a range.
    pub(crate) fn has_range_sum(&self, program: &Program) -> bool {
        let is_run = |node: &Node| program.run_form.is_some_and(|form| node.called_game() == Some(form.whole));
        let games = self.games(program).into_iter().flat_map(|game| program.reachable(game).into_iter().chain([game]));
        self.has(program, |node| node.range_sum().is_some() || is_run(node))
            || games.into_iter().any(|game| program.has_range_sum(game))
    }

    /// The same problem with these numbers, and the lengths of these words, at most `most` where their ranges allow.
    pub(crate) fn capped(&self, slots: &[usize], most: &Int) -> Self {
        fn cap(item: &mut Item, slots: &[usize], most: &Int) {
            match item {
                Item::Repeated { items, .. } => items.iter_mut().for_each(|inner| cap(inner, slots, most)),
                Item::Integer { variable, range } | Item::Word { variable, length: range, .. } => {
                    if let Some([first, last]) = range.ends().filter(|_| slots.contains(&variable.slot)) {
                        let highest = first.clone().join(Binary::Max, Node::constant(most.clone()));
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

impl Node {
    /// The first and the last number of a range that is written as one.
    pub(crate) fn ends(&self) -> Option<[Self; 2]> {
        match self.sides()? {
            (Binary::Through, first, last) => Some([first.clone(), last.clone()]),
            (Binary::Until, first, end) => Some([first.clone(), end.clone() - 1]),
            _ => None,
        }
    }
}
