//! Shows from the form of the rules, for every input at once, that their moves only rule each other out in pairs. The
//! value of a position then follows from a table of which move rules out which.
//!
//! That is so if each move's effect does not depend on the board, and it is guarded by conditions that each look at one
//! element or cell and can never become true. A move is then possible after some others exactly if it is after each.

use super::nodes::{all, joined, with_variable};
use crate::analysis::{canonical, same_number};
use crate::ir::{Binary, Function, GameId, ListFunction, Node, Op, Program, Unary, Value};

/// What all the moves do to the board.
#[derive(Clone, PartialEq)]
enum Change {
    Removes,
    Adds,
    /// They write these values to cells.
    Writes(Vec<Value>),
}

/// Reads expressions in terms of the board, or of one of its rows.
#[derive(Clone, Copy)]
struct Reader<'c> {
    board: usize,
    change: &'c Change,
}

/// The value of any position of the game, as a search of its independent parts.
pub(crate) fn placement_law(program: &Program, game: GameId) -> Option<Function> {
    let rules = canonical::rules(program, game)?;
    let params = &program.game(game).params;
    let [board] = program.moving(game)[..] else {
        return None;
    };
    if rules
        .domain
        .as_ref()
        .is_some_and(|domain| domain.mentions(board))
    {
        return None;
    }
    let mut moves = Vec::new();
    let mut changes = Vec::new();
    for each in &rules.as_written {
        let (clauses, option) = each.clauses();
        let after = option
            .args
            .get(board)
            .filter(|_| option.called_game() == Some(game))?;
        changes.push(change(after, board, clauses)?);
        moves.push((clauses, after));
    }
    let change = &changes
        .into_iter()
        .map(Some)
        .reduce(|all, next| match (all?, next?) {
            (Change::Writes(all), Change::Writes(next)) => {
                Some(Change::Writes([all, next].concat()))
            }
            (all, next) => (all == next).then_some(all),
        })??;
    let reader = Reader { board, change };
    let after = rules.slots;
    let shifted = |slot: usize| {
        if slot < params.len() {
            slot
        } else {
            slot + after + 1
        }
    };
    let mut spoilt = Vec::new();
    for (clauses, _) in &moves {
        let still_possible = all(reader.conditions(clauses)?);
        // The board after the first move gets its slot only once the second move's variables have made room for it.
        let mut row = Node::each(still_possible.under(Unary::Not), clauses.to_vec());
        row.renumber(&shifted);
        let last = row.args.len() - 1;
        row.args[last] = with_variable(&row.args[last], board, &Node::slot(after));
        spoilt.push(row);
    }
    let rows = moves.iter().map(|(clauses, board_after)| {
        let played = super::nodes::named("after", after, (*board_after).clone());
        Node::each(
            joined(spoilt.clone()),
            clauses.iter().cloned().chain([played]),
        )
    });
    let body = joined(rows).through(ListFunction::PlacementValue);
    Some(Function::built("law", params.clone(), body))
}

fn constant(node: &Node) -> Option<&Value> {
    if let Op::Const(value) = &node.op {
        Some(value)
    } else {
        None
    }
}

/// The numbers or letters in a constant.
fn leaves(value: &Value) -> Vec<Value> {
    match (value, value.iter()) {
        (Value::Text(_), Ok(letters)) => letters.collect(),
        (_, Ok(items)) => items.flat_map(|item| leaves(&item)).collect(),
        _ => vec![value.clone()],
    }
}

/// What a move does, if its new board shows that.
fn change(after: &Node, board: usize, clauses: &[Node]) -> Option<Change> {
    let cells = Reader {
        board,
        change: &Change::Writes(Vec::new()),
    };
    if let Some(written) = cells.writes(after, &Node::slot(board), clauses) {
        return Some(Change::Writes(written));
    }
    let mut set = after;
    while matches!(
        set.op,
        Op::Function(ListFunction::Sorted | ListFunction::Unique)
    ) {
        set = &set.args[0];
    }
    if set.op == Op::Binary(Binary::Add) {
        let mut boards = set.args.iter().filter(|part| part.mentions(board));
        return (boards.next()?.is_slot(board) && boards.next().is_none()).then_some(Change::Adds);
    }
    let ([first, filters @ ..], item) = set.comprehension()? else {
        return None;
    };
    let keeps_items = matches!(&first.op, Op::For(pattern) if pattern.whole() == *item)
        && first.args[0].is_slot(board);
    let are_free = filters
        .iter()
        .all(|filter| !matches!(filter.op, Op::For(_)) && !filter.mentions(board));
    (keeps_items && are_free).then_some(Change::Removes)
}

impl Reader<'_> {
    /// Whether the node is the same on every board that play reaches.
    fn is_free(&self, node: &Node) -> bool {
        match node.op {
            Op::Slot(slot) => slot != self.board,
            Op::Function(ListFunction::Len)
                if matches!(self.change, Change::Writes(_)) && self.is_cells(&node.args[0]) =>
            {
                true
            }
            _ => node.args.iter().all(|arg| self.is_free(arg)),
        }
    }

    /// Whether the node is the board, or a part of it at a free place.
    fn is_cells(&self, node: &Node) -> bool {
        match node.sides() {
            Some((Binary::Index, whole, place)) => self.is_cells(whole) && self.is_free(place),
            _ => node.is_slot(self.board),
        }
    }

    /// The constants that `after` has in place of cells of `before`, if that is all that it changes.
    fn writes(&self, after: &Node, before: &Node, clauses: &[Node]) -> Option<Vec<Value>> {
        match (&after.op, &after.args[..]) {
            _ if after == before => Some(Vec::new()),
            (Op::Const(value), _)
                if leaves(value) == [value.clone()] && !before.is_slot(self.board) =>
            {
                Some(vec![value.clone()])
            }
            (Op::If, [condition, yes, no]) if self.is_free(condition) => Some(
                [
                    self.writes(yes, before, clauses)?,
                    self.writes(no, before, clauses)?,
                ]
                .concat(),
            ),
            (Op::Function(ListFunction::Replace), [list, index, new]) if self.is_free(index) => {
                let cell = Node::binary(Binary::Index, before.clone(), index.clone());
                Some(
                    [
                        self.writes(list, before, clauses)?,
                        self.writes(new, &cell, clauses)?,
                    ]
                    .concat(),
                )
            }
            (Op::Function(ListFunction::Concat), [letters]) => {
                self.writes(letters, before, clauses)
            }
            (Op::Each, [clause, item]) => {
                let (index, range) = clause.simple_loop()?;
                let [first, last] = range.ends()?;
                let is_whole = first == 0.into()
                    && same_number(&(last + 1), &before.clone().through(ListFunction::Len));
                let cell = Node::binary(Binary::Index, before.clone(), Node::slot(index));
                self.writes(item, &cell, clauses).filter(|_| is_whole)
            }
            (Op::Binary(Binary::Add), _) => self.splices(after, before, clauses),
            _ => None,
        }
    }

    /// The same for `before[0..<i] + CONSTANT + before[j..<len(before)]`. A guard must show that the cells between are there.
    fn splices(&self, after: &Node, before: &Node, clauses: &[Node]) -> Option<Vec<Value>> {
        let [head, middle, tail] = super::nodes::summands(after)[..] else {
            return None;
        };
        let ends = |slice: &Node| match slice.sides()? {
            (Binary::Index, list, range) if list == before && self.is_free(range) => range.ends(),
            _ => None,
        };
        let ([start, last_kept], [resumed, last]) = (ends(head)?, ends(tail)?);
        let written = constant(middle)?;
        let width = written.length().ok()?.to_i64()?;
        let last_written = last_kept.clone() + width;
        let shows_last = |condition: &Node| match condition.sides() {
            Some((Binary::Equal, cells, other) | (Binary::Equal, other, cells))
                if constant(other).is_some() =>
            {
                match (cells.sides(), ends(cells)) {
                    (_, Some([first, last])) => {
                        let length =
                            constant(other).and_then(|other| other.length().ok()?.to_i64());
                        same_number(&last, &last_written)
                            && length
                                .is_some_and(|length| same_number(&(first + (length - 1)), &last))
                    }
                    (Some((Binary::Index, list, index)), _) => {
                        list == before && same_number(index, &last_written)
                    }
                    _ => false,
                }
            }
            _ => false,
        };
        let mut guards = clauses
            .iter()
            .filter(|clause| matches!(clause.op, Op::Filter(_)))
            .flat_map(|clause| crate::ir::conjuncts(&clause.args[0]));
        let keeps_length = start == 0.into()
            && same_number(&resumed, &(last_written.clone() + 1))
            && same_number(&(last + 1), &before.clone().through(ListFunction::Len))
            && guards.any(|guard| shows_last(&guard));
        keeps_length.then(|| leaves(written))
    }

    /// What the clauses ask of the board, if all of it is of the kind that never becomes true.
    fn conditions(&self, clauses: &[Node]) -> Option<Vec<Node>> {
        let mut conditions = Vec::new();
        for clause in clauses
            .iter()
            .filter(|clause| !self.is_free(&clause.args[0]))
        {
            let source = &clause.args[0];
            conditions.push(match &clause.op {
                Op::For(pattern)
                    if *self.change == Change::Removes && source.is_slot(self.board) =>
                {
                    Node::binary(Binary::In, pattern.whole(), source.clone())
                }
                Op::Filter(_) if self.is_fragile(source) => source.clone(),
                _ => return None,
            });
        }
        Some(conditions)
    }

    /// Whether the condition is a conjunction of tests of one element or cell each, none of which a move can make true.
    fn is_fragile(&self, condition: &Node) -> bool {
        let args = &condition.args[..];
        match (&condition.op, self.change) {
            _ if self.is_free(condition) => true,
            (Op::Binary(Binary::And), _) => args.iter().all(|part| self.is_fragile(part)),
            (Op::Binary(Binary::Or), _) => {
                let mut open = args.iter().filter(|part| !self.is_free(part));
                open.next().is_some_and(|part| self.is_fragile(part)) && open.next().is_none()
            }
            (Op::If, _) => {
                self.is_free(&args[0]) && args[1..].iter().all(|branch| self.is_fragile(branch))
            }
            (Op::Fold(Binary::And), _) => self.is_fragile_for_all(&args[0], |body| body.clone()),
            (Op::Unary(Unary::Not), _) if args[0].op == Op::Fold(Binary::Or) => {
                self.is_fragile_for_all(&args[0].args[0], |body| !body.clone())
            }
            (Op::Binary(Binary::In), Change::Removes)
            | (Op::Binary(Binary::NotIn), Change::Adds) => {
                self.is_free(&args[0]) && args[1].is_slot(self.board)
            }
            (&Op::Binary(op), Change::Writes(written)) if args.len() == 2 => {
                let (cells, other) = if self.is_cells(&args[0]) {
                    (&args[0], &args[1])
                } else {
                    (&args[1], &args[0])
                };
                let Some(other) = constant(other).filter(|_| self.is_cells(cells)) else {
                    return false;
                };
                let is_slice = cells.sides().is_some_and(|(_, _, place)| place.is_range());
                match op {
                    Binary::Equal => leaves(other).iter().all(|leaf| !written.contains(leaf)),
                    Binary::NotEqual => !is_slice && written.iter().all(|value| value == other),
                    Binary::NotIn => {
                        self.is_cells(&args[1]) && written.iter().all(|value| value == other)
                    }
                    _ => false,
                }
            }
            _ => false,
        }
    }

    fn is_fragile_for_all(&self, items: &Node, condition: fn(&Node) -> Node) -> bool {
        let Some((clauses, body)) = items.comprehension() else {
            return false;
        };
        let condition = condition(body);
        let mut open = clauses
            .iter()
            .filter(|clause| !self.is_free(&clause.args[0]));
        match (open.next(), open.next(), self.change) {
            (None, ..) => self.is_fragile(&condition),
            (Some(each), None, Change::Adds) => {
                matches!(each.op, Op::For(_))
                    && each.args[0].is_slot(self.board)
                    && self.is_free(&condition)
            }
            (Some(each), None, Change::Writes(_))
                if let Some((item, cells)) = each.simple_loop() =>
            {
                let inner = Reader {
                    board: item,
                    ..*self
                };
                let is_only_in_body = clauses.iter().all(|clause| inner.is_free(&clause.args[0]));
                self.is_cells(cells)
                    && is_only_in_body
                    && self.is_free(&condition)
                    && inner.is_fragile(&condition)
            }
            _ => false,
        }
    }
}
