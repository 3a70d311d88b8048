//! The summands of a position as it was written, with the definitions that hold its sums over ranges written out.

use crate::base::{Budget, Result};
use crate::ir::{Binary, Formula, Machine, Node, Op, Program, Value};

/// Definitions are written out to this depth, which also ends a recursive one.
const DEEPEST: usize = 8;

pub(super) struct Summand {
    pub formula: Formula,
    /// The summand in the rule language. It means the same wherever it is written.
    pub text: String,
}

/// How many loops a node holds, with those of the definitions that it calls.
pub(super) fn loop_count(program: &Program, node: &Node) -> usize {
    let mut loops = 0;
    program.walk_through_defs(node, &mut |part| {
        loops += usize::from(matches!(part.op, Op::For(_)))
    });
    loops
}

pub(super) fn summands(
    program: &Program,
    formula: &Formula,
    budget: &Budget,
) -> Result<Vec<Summand>> {
    let mut summands = Vec::new();
    // Each formula comes with the values of its parameters, and its depth.
    let mut pending = vec![(formula.clone(), Vec::<Value>::new(), 0)];
    while let Some((mut formula, args, depth)) = pending.pop() {
        budget.spend(1)?;
        match &formula.root.op {
            Op::Binary(Binary::Add) => {
                for root in std::mem::take(&mut formula.root.args).into_iter().rev() {
                    pending.push((
                        Formula {
                            root,
                            ..formula.clone()
                        },
                        args.clone(),
                        depth,
                    ));
                }
            }
            Op::Included(included) => pending.push((Formula::clone(included), Vec::new(), depth)),
            Op::Def(id)
                if let function = program.def(*id)
                    && let Some(source) = function.source()
                    && depth < DEEPEST
                    && loop_count(program, &function.body) > 0 =>
            {
                let evaluate = |machine: &mut Machine| {
                    formula
                        .root
                        .args
                        .iter()
                        .map(|arg| machine.eval(arg))
                        .collect()
                };
                let inner: Result<_> =
                    Machine::new(program, budget).framed(&args, formula.slots, evaluate);
                let body = Formula {
                    root: function.body.clone(),
                    slots: function.slots,
                    source: source.clone(),
                };
                pending.push((
                    body,
                    inner.map_err(|error| error.within(&formula.source))?,
                    depth + 1,
                ));
            }
            _ => {
                let text = text_with(program, &formula, &args, budget)?;
                substitute(&mut formula.root, &args);
                summands.push(Summand { formula, text });
            }
        }
    }
    Ok(summands)
}

/// Puts the values of the parameters in their places.
fn substitute(node: &mut Node, args: &[Value]) {
    match node.op {
        Op::Slot(slot) if slot < args.len() => {
            *node = Node {
                span: node.span,
                ..Node::constant(args[slot].clone())
            }
        }
        _ => node.args.iter_mut().for_each(|arg| substitute(arg, args)),
    }
}

/// The formula's text, with the values of the parameters in their places.
fn text_with(
    program: &Program,
    formula: &Formula,
    args: &[Value],
    budget: &Budget,
) -> Result<String> {
    let mut uses = Vec::new();
    formula.root.walk(&mut |node| match node.op {
        Op::Slot(slot) if slot < args.len() => uses.push((node.span.start, node.span.end, slot)),
        _ => {}
    });
    uses.sort_unstable();
    uses.dedup();
    let mut text = formula.source.at(formula.root.span).to_owned();
    for (start, end, slot) in uses.into_iter().rev() {
        let [start, end] = [start, end].map(|place| (place - formula.root.span.start) as usize);
        text.replace_range(
            start..end,
            &format!("({})", program.show_value(&args[slot], budget)?),
        );
    }
    Ok(text)
}
