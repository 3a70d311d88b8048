//! Writes out the prelude's short definitions, so that a law of a list reads as a person's would.

use crate::ir::{Binary, ListFunction, Node, Op, Pattern};

/// The law with the body of each function whose name starts with `_`. Its own variables are the first `variables`.
pub(crate) fn written_out(law: &Node, variables: usize) -> Node {
    expanded(law, &mut variables.max(law.frame_size()))
}

/// `free` is the first slot that no variable has.
fn expanded(node: &Node, free: &mut usize) -> Node {
    if let Op::Apply(function) = &node.op
        && function.name.starts_with('_')
    {
        let first = *free;
        let mut body = function.body.clone();
        body.shift_slots(first);
        *free += function.slots;
        let argument = |slot: usize| node.args.get(slot.checked_sub(first)?);
        return expanded(&body.substituted(&argument), free);
    }
    let args: Vec<Node> = node.args.iter().map(|arg| expanded(arg, free)).collect();
    let node = Node::built(node.op.clone(), args);
    plainer(&node).unwrap_or(node)
}

/// A shorter way to say what a node does, if its arguments have none.
fn plainer(node: &Node) -> Option<Node> {
    let spread = |op: Binary, list: &Node| {
        let entries = list.args.iter().cloned();
        entries.reduce(|all, entry| all.join(op, entry))
    };
    match (&node.op, &node.args[..]) {
        (Op::Fold(op @ (Binary::Add | Binary::Min | Binary::Max)), [list])
            if list.op == Op::List =>
        {
            spread(*op, list)
        }
        (Op::Function(ListFunction::NimSum), [list]) if list.op == Op::List => {
            spread(Binary::Xor, list)
        }
        (Op::Binary(Binary::Index), [list, index]) if list.op == Op::List => {
            list.args.get(index.as_int()?.to_usize()?).cloned()
        }
        (Op::Binary(op @ (Binary::Equal | Binary::NotEqual | Binary::Greater)), [count, zero])
            if *zero == 0.into() =>
        {
            quantified(count, *op != Binary::Equal)
        }
        (Op::Each, [only, item]) if item.is_slot(only.simple_loop()?.0) => {
            Some(only.args[0].clone())
        }
        (Op::Each, _) => fused(node),
        _ => None,
    }
}

/// `any(test for x in xs)` for a count of the items that pass a test, or with `is_any` false that none does.
fn quantified(count: &Node, is_any: bool) -> Option<Node> {
    let (Op::Fold(Binary::Add), [items]) = (&count.op, &count.args[..]) else {
        return None;
    };
    let ([clauses @ .., guard], one) = items.comprehension()? else {
        return None;
    };
    if !matches!(guard.op, Op::Filter(_)) || *one != 1.into() {
        return None;
    }
    let (fold, test) = match guard.args[0].clone() {
        test if is_any => (Binary::Or, test),
        test => (Binary::And, !test),
    };
    Some(Node::built(
        Op::Fold(fold),
        vec![Node::each(test, clauses.to_vec())],
    ))
}

/// One comprehension for one that loops over another.
fn fused(outer: &Node) -> Option<Node> {
    let (first, rest) = outer.args.split_first()?;
    let Op::For(Pattern::Bind { slot, .. }) = first.op else {
        return None;
    };
    let (clauses, item) = first.args[0].comprehension()?;
    let rest = rest
        .iter()
        .map(|node| node.substituted(&|used| (used == slot).then_some(item)));
    Some(Node::built(
        Op::Each,
        clauses.iter().cloned().chain(rest).collect(),
    ))
}
