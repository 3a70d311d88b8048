//! The loops around a place in a problem, and moving work out of those that it does not depend on.

use super::nodes::named;
use crate::ir::{Node, Op};

/// The start of the problem, a `cases`, the start of a comprehension or a `for`, up to the next of those.
#[derive(Default)]
struct Level {
    is_loop: bool,
    bound: Vec<usize>,
    /// Its clauses so far. A level of statements holds only the `let`s that are still to be made statements.
    clauses: Vec<Node>,
    /// What has been moved here, with its variables renamed in one way, and its slot.
    tables: Vec<(Node, usize)>,
}

pub(super) struct Scopes {
    levels: Vec<Level>,
    /// The size of the frame.
    pub slots: usize,
}

/// The levels inside one, while they are set aside.
pub(super) struct Inner(Vec<Level>);

fn with_plain_names(node: &Node) -> Node {
    let bound = node.bound_slots();
    let mut renamed = node.clone();
    renamed.renumber(&|slot| {
        bound
            .iter()
            .position(|&other| other == slot)
            .map_or(slot, |place| usize::MAX - place)
    });
    renamed
}

impl Scopes {
    pub(super) fn new(slots: usize) -> Self {
        Self {
            levels: vec![Level::default()],
            slots,
        }
    }

    pub(super) fn fresh_slot(&mut self) -> usize {
        self.slots += 1;
        self.slots - 1
    }

    pub(super) fn depth(&self) -> usize {
        self.levels.len()
    }

    pub(super) fn open(&mut self, is_loop: bool) {
        self.levels.push(Level {
            is_loop,
            ..Level::default()
        });
    }

    /// Ends the levels from `depth` on, and gives their clauses.
    pub(super) fn close(&mut self, depth: usize) -> Vec<Node> {
        self.levels
            .drain(depth..)
            .flat_map(|level| level.clauses)
            .collect()
    }

    /// Takes the `let`s that have been moved to a level of statements.
    pub(super) fn take_lets(&mut self, level: usize) -> Vec<Node> {
        std::mem::take(&mut self.levels[level].clauses)
    }

    fn innermost(&mut self) -> &mut Level {
        self.levels
            .last_mut()
            .expect("the first level is never closed")
    }

    pub(super) fn bind(&mut self, slots: impl IntoIterator<Item = usize>) {
        self.innermost().bound.extend(slots);
    }

    pub(super) fn add_clause(&mut self, clause: Node) {
        if let Op::For(pattern) | Op::Let(pattern) = &clause.op {
            if matches!(clause.op, Op::For(_)) {
                self.open(true);
            }
            self.bind(pattern.whole().free_slots());
        }
        self.innermost().clauses.push(clause);
    }

    /// The outermost level at which all the node's variables have their values.
    pub(super) fn level_of(&self, node: &Node) -> usize {
        let free = node.free_slots();
        let binds = |level: &Level| free.iter().any(|slot| level.bound.contains(slot));
        self.levels.iter().rposition(binds).unwrap_or(0)
    }

    /// Whether some loop around this place leaves the node's value as it is.
    pub(super) fn is_repeated(&self, node: &Node) -> bool {
        self.levels[self.level_of(node) + 1..]
            .iter()
            .any(|level| level.is_loop)
    }

    /// What the variable loops over, if it is that of a `for` around this place.
    pub(super) fn source_of(&self, slot: usize) -> Option<&Node> {
        let mut loops = self
            .levels
            .iter()
            .flat_map(|level| &level.clauses)
            .filter_map(Node::simple_loop);
        loops.find_map(|(variable, source)| (variable == slot).then_some(source))
    }

    /// The variable that already holds the table.
    pub(super) fn holder(&self, table: &Node) -> Option<Node> {
        let plain = with_plain_names(table);
        let mut tables = self.levels.iter().flat_map(|level| &level.tables);
        tables
            .find(|(held, _)| *held == plain)
            .map(|&(_, slot)| Node::slot(slot))
    }

    /// Goes out to the level of a table.
    pub(super) fn leave_for(&mut self, table: &Node) -> Inner {
        Inner(self.levels.split_off(self.level_of(table) + 1))
    }

    /// Names a table here, with `value` as the way to work it out, and goes back in.
    pub(super) fn hold(&mut self, name: &str, table: &Node, value: Node, inner: Inner) -> Node {
        let slot = self.fresh_slot();
        self.add_clause(named(name, slot, value));
        self.innermost()
            .tables
            .push((with_plain_names(table), slot));
        self.levels.extend(inner.0);
        Node::slot(slot)
    }
}
