//! A sum or a xor over a range of a list, which is asked many times, becomes two entries of a table of running totals.

use super::nodes::{below, call, filter, fold, function, summands, value_of};
use super::rewriter::Rewriter;
use crate::ir::{Binary, ListFunction, Node, Op, Question, Type};

/// A comprehension whose first loop runs over a stretch of a longer one.
struct Stretch {
    /// That longer loop, which is the same for many stretches.
    whole: Node,
    first: Node,
    past: Node,
}

pub(super) fn by_tables(rewriter: &mut Rewriter, node: &Node) -> Option<Node> {
    let first = node.args.first()?;
    match node.op {
        Op::Ask(Question::Wins) if has_repeated_sum(rewriter, first) => {
            Some(value_by_parts(first).join(Binary::NotEqual, 0))
        }
        Op::Ask(Question::Value) if has_repeated_sum(rewriter, first) => {
            Some(value_by_parts(first))
        }
        Op::Fold(Binary::Add) if node.ty != Type::Position => total(rewriter, Binary::Add, first),
        Op::Function(ListFunction::NimSum) => total(rewriter, Binary::Xor, first),
        Op::Function(ListFunction::Len) => {
            let (clauses, _) = first.comprehension()?;
            total(
                rewriter,
                Binary::Add,
                &Node::each(1.into(), clauses.to_vec()),
            )
        }
        Op::Function(ListFunction::Count) => {
            let slot = rewriter.scopes.slots;
            let clauses = [
                first.clone().looped("item", slot),
                filter(Node::slot(slot).equals(node.args[1].clone())),
            ];
            let ones = Node::each(1.into(), clauses);
            stretch(rewriter, &ones)?;
            rewriter.scopes.fresh_slot();
            total(rewriter, Binary::Add, &ones)
        }
        _ => None,
    }
}

/// Whether some part of a position is a sum over a stretch.
pub(super) fn has_repeated_sum(rewriter: &Rewriter, position: &Node) -> bool {
    let is_one = |part: &&Node| {
        part.op == Op::Fold(Binary::Add) && stretch(rewriter, &part.args[0]).is_some()
    };
    rewriter.has_values && summands(position).iter().any(is_one)
}

fn value_by_parts(position: &Node) -> Node {
    let value = |part: &Node| match part.args.first().and_then(Node::comprehension) {
        Some((clauses, body)) if part.op == Op::Fold(Binary::Add) => {
            Node::each(value_of(body), clauses.to_vec()).through(ListFunction::NimSum)
        }
        _ => value_of(part),
    };
    summands(position)
        .into_iter()
        .fold(0.into(), |xor, part| xor.join(Binary::Xor, value(part)))
}

fn total(rewriter: &mut Rewriter, op: Binary, items: &Node) -> Option<Node> {
    let (running, name, between) = match op {
        Binary::Add => (ListFunction::RunningSums, "sums", "sum_between"),
        _ => (ListFunction::RunningXors, "xors", "xor_between"),
    };
    let (each, Stretch { first, past, .. }) = match items.comprehension() {
        Some((clauses, body)) => {
            let stretch = stretch(rewriter, items)?;
            let inner = Node::each(body.clone(), clauses[1..].to_vec());
            let item = match op {
                _ if clauses.len() == 1 => body.clone(),
                Binary::Add => fold(op, inner),
                _ => inner.through(ListFunction::NimSum),
            };
            (Node::each(item, [stretch.whole.clone()]), stretch)
        }
        None => {
            let slot = rewriter.scopes.slots;
            let each = Node::each(Node::slot(slot), [items.clone().looped("item", slot)]);
            let stretch = stretch(rewriter, &each)?;
            (stretch.whole.args[0].clone(), stretch)
        }
    };
    let table = rewriter.table(name, function(running, vec![each]));
    Some(call(between, vec![table, first, past]))
}

fn stretch(rewriter: &Rewriter, items: &Node) -> Option<Stretch> {
    let ([clause, ..], _) = items.comprehension()? else {
        return None;
    };
    let Op::For(_) = clause.op else {
        return None;
    };
    let over = |source: Node| clause.with_args(std::iter::once(source));
    let stretch = match clause.args[0].sides()? {
        (Binary::Index, list, range) => {
            let [first, last] = range.ends()?;
            Stretch {
                whole: over(list.clone()),
                first,
                past: last + 1,
            }
        }
        _ => {
            let [first, last] = clause.args[0].ends()?;
            let (offset, length) = indexed_lists(clause.simple_loop()?.0, &items.args[1..])?;
            let places = match offset {
                0 => below(length),
                _ => Node::binary(Binary::Until, (-offset).into(), length - offset),
            };
            Stretch {
                whole: over(places),
                first: first + offset,
                past: last + (offset + 1),
            }
        }
    };
    let mut whole = items.clone();
    whole.args[0] = stretch.whole.clone();
    let scopes = &rewriter.scopes;
    let moves = [&stretch.first, &stretch.past]
        .iter()
        .any(|end| scopes.level_of(end) > scopes.level_of(&whole));
    (moves && scopes.is_repeated(&whole)).then_some(stretch)
}

/// If every index that depends on the variable is the variable plus one offset: that offset, and the length of the
/// shortest list that is indexed so.
fn indexed_lists(variable: usize, nodes: &[Node]) -> Option<(i64, Node)> {
    let mut uses = Vec::new();
    for root in nodes {
        root.walk(&mut |node| {
            if let Some((Binary::Index, list, index)) = node.sides()
                && index.mentions(variable)
            {
                uses.push((list, index));
            }
        });
    }
    let &(_, index) = uses.first()?;
    let offset = match index.sides() {
        Some((op @ (Binary::Add | Binary::Subtract), left, right)) if left.is_slot(variable) => {
            op.on_words(0, right.as_int()?.to_i64()?)?
        }
        _ if index.is_slot(variable) => 0,
        _ => return None,
    };
    let mut lengths: Vec<Node> = Vec::new();
    for (list, other) in uses {
        let length = list.clone().through(ListFunction::Len);
        if other != index || !matches!(list.op, Op::Slot(_)) || list.mentions(variable) {
            return None;
        }
        if !lengths.contains(&length) {
            lengths.push(length);
        }
    }
    Some((
        offset,
        lengths
            .into_iter()
            .reduce(|least, next| least.join(Binary::Min, next))?,
    ))
}
