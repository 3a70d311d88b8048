//! Finds each `total(TERM) <= BOUND` in a `require`, and makes it a statement of its own.

use super::{Checker, Wanted};
use crate::base::{Error, Result};
use crate::ir::{Binary, Machine, Node, Op, Statement, Value};

pub(super) fn misplaced() -> Error {
    Error::input("`total` stands only in a `require`, alone on the smaller side of `<=` or `<`")
        .help("bound a sum over all cases as in `require total(n + m) <= 2e5`, and add up a list with `sum`")
}

impl Checker<'_> {
    /// The statements that a `require` stands for. Their expressions are yet to be checked.
    pub(super) fn requirements(&mut self, condition: Node) -> Result<Vec<Statement>> {
        if condition.count(|node| self.is_total(node)) == 0 {
            return Ok(vec![Statement::Require(condition)]);
        }
        let (total, bound, is_strict) = match condition.sides() {
            Some((Binary::And, left, right)) => {
                return Ok([
                    self.requirements(left.clone())?,
                    self.requirements(right.clone())?,
                ]
                .concat());
            }
            Some((op @ (Binary::AtMost | Binary::Less), total, bound)) if self.is_total(total) => {
                (total, bound, op == Binary::Less)
            }
            Some((op @ (Binary::AtLeast | Binary::Greater), bound, total))
                if self.is_total(total) =>
            {
                (total, bound, op == Binary::Greater)
            }
            _ => return Err(misplaced().at(condition.span)),
        };
        let [term] = &total.args[..] else {
            let error = Error::input(format!(
                "`total` takes 1 argument, but is given {}",
                total.args.len()
            ));
            return Err(error.at(total.span).help("join several bounds with `and`"));
        };
        let mut bound = bound.clone();
        self.check(&mut bound, Wanted::Anything)?;
        let Some(Value::Int(stated)) = Machine::closed(self.program, &bound, self.budget) else {
            return Err(
                Error::input("the bound of a `total` must be a constant number").at(bound.span),
            );
        };
        let most = stated - i64::from(is_strict);
        if most.is_negative() {
            return Err(
                Error::input("a `total` starts from 0, so no input keeps to this bound")
                    .at(bound.span),
            );
        }
        Ok(vec![Statement::Total {
            term: term.clone(),
            most,
            span: condition.span,
        }])
    }

    /// A game or a definition of that name hides it.
    fn is_total(&self, node: &Node) -> bool {
        matches!(&node.op, Op::Call(name) if &**name == "total") && !self.program.is_global("total")
    }
}
