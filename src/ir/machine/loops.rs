//! Runs the clauses of a comprehension or a move, and gathers or folds what the passes give.

use std::sync::Arc;

use super::Machine;
use crate::base::{Error, Halt, Result, Walk, Walked, stop_if, text};
use crate::ir::{Binary, Node, Op, Pattern, Value};

/// Called for each pass through some clauses, with their variables bound.
pub(crate) type Pass<'p, 'a> = dyn FnMut(&mut Machine<'a>) -> Walk + 'p;

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn fold(&mut self, op: Binary, list: &Node) -> Result<Value> {
        let Some(((clauses, body), mut joined)) = list.comprehension().zip(op.neutral()) else {
            let list = self.eval(list)?;
            return match list.iter()?.next() {
                Some(Value::Position(_)) if op == Binary::Add => list
                    .iter()?
                    .try_fold(Value::Position(Arc::default()), |sum, term| {
                        self.join(op, sum, &term)
                    }),
                _ => op.fold(&list, self.budget),
            };
        };
        if op != Binary::Add {
            let decisive = op == Binary::Or;
            let walk = self.each(clauses, &mut |machine| {
                stop_if(machine.test(body)? == decisive)
            });
            return Ok(Value::Bool(walk.stopped()? == decisive));
        }
        let mut is_first = true;
        self.each(clauses, &mut |machine| {
            let term = machine.eval(body)?;
            let sum = std::mem::replace(&mut joined, Value::Bool(false));
            let starts_position =
                std::mem::take(&mut is_first) && matches!(term, Value::Position(_));
            joined = if starts_position {
                term
            } else {
                machine.join(op, sum, &term)?
            };
            Ok(())
        })
        .finished()?;
        Ok(joined)
    }

    #[inline(never)]
    pub(super) fn collect(&mut self, comprehension: &Node) -> Result<Value> {
        let (clauses, body) = comprehension.clauses();
        let mut items = Vec::new();
        self.each(clauses, &mut |machine| {
            machine.budget.grow(&mut items, 1)?;
            items.push(machine.eval(body)?);
            Ok(())
        })
        .finished()?;
        Value::list(items)
    }

    /// Calls `pass` for each pass through `clauses`.
    pub(crate) fn each(&mut self, clauses: &[Node], pass: &mut Pass<'_, 'a>) -> Walk {
        match clauses {
            [] => pass(self),
            [clause] => self.clause(clause, pass),
            [clause, rest @ ..] => self.clause(clause, &mut |machine| machine.each(rest, pass)),
        }
    }

    /// Whether there is a pass through `clause`. Its variables are left as the first pass binds them.
    pub(crate) fn passes(&mut self, clause: &Node) -> Result<bool> {
        self.clause(clause, &mut |_| Err(Halt::Stopped)).stopped()
    }

    pub(super) fn clause(&mut self, clause: &Node, pass: &mut Pass<'_, 'a>) -> Walk {
        let source = &clause.args[0];
        let located = |error: Error| error.at(clause.span);
        match (&clause.op, &source.op) {
            (Op::For(pattern), Op::Function(function)) if function.is_stream() => {
                let args = self.eval_all(&source.args)?;
                // Only the stream's faults are placed at this clause, so the result of a pass is kept apart.
                let mut later = Ok(());
                let walk = function.stream(&args, self.budget, &mut |item| {
                    self.bind(pattern, item)?;
                    later = pass(self);
                    stop_if(later.is_err())
                });
                later.and(walk.map_failure(located))
            }
            (Op::For(pattern), _) => {
                let items = self.loop_items(clause)?;
                for item in items.iter().map_err(|error| error.at(source.span))? {
                    self.budget.spend(1)?;
                    self.bind(pattern, item).map_err(located)?;
                    pass(self)?;
                }
                Ok(())
            }
            (Op::Let(pattern), _) => {
                let value = self.eval(source)?;
                self.bind(pattern, value).map_err(located)?;
                pass(self)
            }
            _ if self.test(source)? => pass(self),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn bind(&mut self, pattern: &Pattern, value: Value) -> Result<()> {
        match pattern {
            Pattern::Bind { slot, .. } => {
                self.set(*slot, value);
                Ok(())
            }
            Pattern::Tuple(parts)
                if value
                    .length()
                    .is_ok_and(|length| length == parts.len() as i64) =>
            {
                parts
                    .iter()
                    .zip(value.iter()?)
                    .try_for_each(|(part, item)| self.bind(part, item))
            }
            Pattern::Tuple(parts) => {
                Err(value.mismatch(&format!("a list of {}", text::counted(parts.len(), "item"))))
            }
        }
    }
}
