//! Lets a caller watch how the interpreter decides each condition.

use crate::base::Result;
use crate::ir::{Binary, Machine, Node, Value};

/// One evaluation of a condition.
pub(crate) struct Decision<'d> {
    pub node: &'d Node,
    /// Which comparison of a chain it is. For any other condition it is 0.
    pub link: usize,
    pub holds: bool,
    /// For a comparison, the operator and the values that were compared.
    pub compared: Option<(Binary, &'d Value, &'d Value)>,
    /// The variables of the game or the definition that the condition stands in.
    pub frame: &'d [Value],
}

pub(crate) type Observer<'a> = dyn Fn(Decision) + 'a;

impl Machine<'_> {
    /// The value of a node that is no leaf. The observer is told of it if it is a truth.
    #[cold]
    pub(super) fn observed(&mut self, node: &Node, observer: &Observer) -> Result<Value> {
        if node.comparisons().is_empty() {
            let value = self.compound(node)?;
            if let Value::Bool(holds) = value {
                observer(Decision {
                    node,
                    link: 0,
                    holds,
                    compared: None,
                    frame: self.frame(),
                });
            }
            return Ok(value);
        }
        let mut left = self.eval(&node.args[0])?;
        for (link, &op) in node.comparisons().iter().enumerate() {
            let right = self.eval(&node.args[link + 1])?;
            self.budget.spend(1)?;
            let holds = op.apply(&left, &right, self.budget)?.bool()?;
            observer(Decision {
                node,
                link,
                holds,
                compared: Some((op, &left, &right)),
                frame: self.frame(),
            });
            if !holds {
                return Ok(Value::Bool(false));
            }
            left = right;
        }
        Ok(Value::Bool(true))
    }
}
