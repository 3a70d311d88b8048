//! Laws of families that follow from the law of a simpler one.

use super::{Form, Law, Proof};
use crate::ir::{Binary, Function, Node, Op, Slice};
use crate::prove::{Argument, Claim};

impl Law {
    /// Its formula, if that can stand inside another law.
    fn movable(&self) -> Option<std::sync::Arc<Function>> {
        let function = self.function();
        let calls_rules = function.body.count(|node| matches!(node.op, Op::Def(_))) > 0;
        (function.body.bound_slots().is_empty() && !calls_rules).then_some(function)
    }

    fn derived(&self, variables: &[String], body: Node) -> Self {
        Self {
            program: self.program.clone(),
            ..Self::conjectured(variables, Form::found(variables, body), self.winner)
        }
    }

    /// A proved law of a slice, as one of some of its members. `arguments` are its variables in terms of the new ones.
    pub(crate) fn restricted(
        &self,
        slice: Slice,
        variables: &[String],
        arguments: Vec<Node>,
    ) -> Option<Self> {
        let whole = self.movable()?;
        let Proof {
            claims, argument, ..
        } = self.proof()?;
        let steps = argument
            .steps
            .iter()
            .cloned()
            .chain(["The family is a part of that game, so it follows the same law.".into()]);
        let law = self.derived(
            variables,
            whole
                .body
                .clone()
                .applied(arguments, "whole", &whole.params),
        );
        Some(law.with_proof(Proof {
            claims: if claims.is_empty() {
                vec![Claim { slice, law: whole }]
            } else {
                claims.clone()
            },
            argument: Argument::by_theorem(&argument.method, self.winner, steps),
            covers_shape: false,
        }))
    }

    /// From the law of the sum of all heaps below `n`: a conjecture for the sum of those between two ends.
    pub(crate) fn between(&self, variables: &[String], [first, end]: [Node; 2]) -> Option<Self> {
        let function = Function::built("below", vec!["n".into()], self.movable()?.body.clone());
        let below = |heap| Node::apply(function.clone(), vec![heap]);
        Some(self.derived(
            variables,
            Node::binary(Binary::Xor, below(end), below(first)),
        ))
    }
}
