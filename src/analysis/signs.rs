//! Tells from a problem's statements which of its variables are integers, and which are never negative. That matters
//! because a law is fitted on natural numbers only.

use crate::ir::{
    Binary, Item, ListFunction, Node, Op, Pattern, Problem, Statement, Type, Unary, Value,
};

/// Where a variable gets its value.
enum Binding<'p> {
    Read(&'p Item),
    /// It is the list of all that was read into this variable.
    ListOf(usize),
    Is(&'p Node),
    ItemOf(&'p Node),
    CaseNumber,
}

pub(crate) struct Signs<'p> {
    bindings: Vec<(usize, Binding<'p>)>,
}

impl<'p> Signs<'p> {
    pub(crate) fn new(problem: &'p Problem) -> Self {
        let mut signs = Self {
            bindings: Vec::new(),
        };
        for statement in &problem.statements {
            match statement {
                Statement::Cases { counter, .. } => {
                    signs.bindings.push((counter.slot, Binding::CaseNumber))
                }
                Statement::Read(items) => items
                    .iter()
                    .for_each(|item| item.walk(&mut |item| signs.read(item))),
                Statement::Let(pattern, value) => signs.name(pattern, value),
                _ => {}
            }
            for root in statement.nodes() {
                root.walk(&mut |node| match &node.op {
                    Op::Let(pattern) => signs.name(pattern, &node.args[0]),
                    Op::For(pattern) => signs.take_items(pattern, &node.args[0]),
                    _ => {}
                });
            }
        }
        signs
    }

    fn read(&mut self, item: &'p Item) {
        match item {
            Item::Repeated { items, lists, .. } => {
                for (list, entry) in lists.iter().zip(items.iter().flat_map(Item::variables)) {
                    self.bindings.push((list.slot, Binding::ListOf(entry.slot)));
                }
            }
            _ => self.bindings.extend(
                item.variables()
                    .iter()
                    .map(|variable| (variable.slot, Binding::Read(item))),
            ),
        }
    }

    fn name(&mut self, pattern: &Pattern, value: &'p Node) {
        match pattern {
            Pattern::Bind { slot, .. } => self.bindings.push((*slot, Binding::Is(value))),
            Pattern::Tuple(_) => self.take_items(pattern, value),
        }
    }

    fn take_items(&mut self, pattern: &Pattern, list: &'p Node) {
        pattern.walk(&mut |_, slot| self.bindings.push((slot, Binding::ItemOf(list))));
    }

    fn binding(&self, slot: usize) -> Option<&Binding<'p>> {
        self.bindings
            .iter()
            .find(|(bound, _)| *bound == slot)
            .map(|(_, binding)| binding)
    }

    /// Whether the variable surely holds one integer.
    pub(crate) fn is_integer(&self, slot: usize) -> bool {
        match self.binding(slot) {
            Some(Binding::Read(Item::Integer { .. }) | Binding::CaseNumber) => true,
            Some(Binding::Is(value)) => self.gives_integer(value),
            Some(Binding::ItemOf(list)) => self.holds_integers(list),
            _ => false,
        }
    }

    fn gives_integer(&self, node: &Node) -> bool {
        match node.op {
            _ if node.ty == Type::Int => true,
            Op::Slot(slot) => self.is_integer(slot),
            Op::If => self.gives_integer(&node.args[1]),
            Op::Binary(Binary::Index) => {
                self.gives_integer(&node.args[1]) && self.holds_integers(&node.args[0])
            }
            Op::Binary(Binary::Add | Binary::Multiply | Binary::Min | Binary::Max) => {
                node.args.iter().all(|arg| self.gives_integer(arg))
            }
            Op::Fold(Binary::Add | Binary::Min | Binary::Max) => self.holds_integers(&node.args[0]),
            _ => false,
        }
    }

    fn holds_integers(&self, list: &Node) -> bool {
        match list.op {
            Op::Slot(slot) => match self.binding(slot) {
                Some(Binding::ListOf(entry)) => self.is_integer(*entry),
                Some(Binding::Is(value)) => self.holds_integers(value),
                _ => false,
            },
            Op::Each => self.gives_integer(list.clauses().1),
            Op::Function(ListFunction::Differences) => true,
            Op::Function(ListFunction::Sorted | ListFunction::Reversed | ListFunction::Unique) => {
                self.holds_integers(&list.args[0])
            }
            _ => list.is_range(),
        }
    }

    /// Whether the variable surely holds no negative number, at any depth.
    pub(crate) fn is_natural(&self, slot: usize) -> bool {
        match self.binding(slot) {
            Some(Binding::Read(Item::Integer { range: node, .. })) => self.gives_naturals(node),
            Some(Binding::Is(node) | Binding::ItemOf(node)) => self.gives_naturals(node),
            Some(Binding::ListOf(entry)) => self.is_natural(*entry),
            Some(Binding::Read(_) | Binding::CaseNumber) => true,
            None => false,
        }
    }

    fn gives_naturals(&self, node: &Node) -> bool {
        let all = |nodes: &[Node]| nodes.iter().all(|node| self.gives_naturals(node));
        let args = &node.args[..];
        match &node.op {
            _ if node.ty == Type::Bool => false,
            Op::Const(value) => holds_naturals(value),
            Op::Slot(slot) => self.is_natural(*slot),
            Op::Each => self.gives_naturals(node.clauses().1),
            Op::If | Op::Binary(Binary::Remainder) => all(&args[1..]),
            Op::Binary(Binary::Through | Binary::Until | Binary::Index | Binary::Power) => {
                all(&args[..1])
            }
            Op::Unary(Unary::Negate)
            | Op::Binary(Binary::Subtract)
            | Op::Function(ListFunction::Differences) => false,
            Op::Unary(_)
            | Op::Ask(_)
            | Op::Function(ListFunction::Len | ListFunction::Count | ListFunction::Mex) => true,
            Op::Binary(_) | Op::Fold(_) | Op::Function(_) | Op::List => all(args),
            _ => false,
        }
    }
}

fn holds_naturals(value: &Value) -> bool {
    match value {
        Value::List(list) => list.items.iter().all(holds_naturals),
        Value::Range(range) => !range.ends()[0].is_negative(),
        _ => !value.is_negative(),
    }
}
