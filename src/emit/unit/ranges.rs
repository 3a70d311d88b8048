//! Closed forms for functions of a range, such as its sum or its length, so that emitted code need not loop over it.

use super::builder::Builder;
use super::nodes::provided;
use crate::base::Result;
use crate::ir::{Binary, ListFunction, Node, Op, Value};

impl Builder<'_> {
    /// Rewrites a node whose arguments have been copied. A range in any spelling becomes a range operator, and a
    /// function of a range becomes its closed form.
    pub(super) fn with_closed_forms(&mut self, mut node: Node) -> Result<Node> {
        if let Op::Const(Value::Range(range)) = &node.op {
            let [least, most] = range.ends().map(Node::constant);
            let rising = Node::binary(Binary::Through, least, most);
            return Ok(if range.step > 0 {
                rising
            } else {
                Node::built(Op::Function(ListFunction::Reversed), vec![rising])
            });
        }
        if let Some(([clause], body)) = node.comprehension()
            && let Some((variable, range)) = clause.simple_loop()
            && range.is_range()
            && body.is_slot(variable)
        {
            return Ok(range.clone());
        }
        let Some([first, last]) = node
            .args
            .first()
            .filter(|list| list.is_range())
            .and_then(Node::ends)
        else {
            return Ok(node);
        };
        let past = last.clone() + 1;
        let holds = |number: &Node| {
            first
                .clone()
                .join(Binary::AtMost, number.clone())
                .join(Binary::And, number.clone().below(past.clone()))
        };
        Ok(match &node.op {
            Op::Fold(Binary::Add) => self.call_prelude("sum_between", vec![first, past])?,
            Op::Fold(Binary::Min) => provided(holds(&first), first.clone()),
            Op::Fold(Binary::Max) => provided(holds(&first), last),
            Op::Function(ListFunction::NimSum) => {
                self.call_prelude("xor_between", vec![first, past])?
            }
            Op::Function(ListFunction::Len) => (past - first).join(Binary::Max, 0),
            Op::Function(ListFunction::Count) => holds(&node.args[1]).then(1, 0),
            Op::Function(ListFunction::IndexOf) => {
                provided(holds(&node.args[1]), node.args[1].clone() - first.clone())
            }
            Op::Function(ListFunction::Mex) => holds(&0.into()).then(past.clone(), 0),
            Op::Function(ListFunction::Sorted | ListFunction::Unique) => node.args.swap_remove(0),
            _ => node,
        })
    }
}
