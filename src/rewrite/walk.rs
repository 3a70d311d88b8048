//! Goes through a problem, and lets each rewriting try each expression.

use super::rewriter::Rewriter;
use super::{choices, groups, loops, narrowing, ranges};
use crate::base::stack;
use crate::ir::{Node, Op, Problem, Question, Statement};

impl Rewriter<'_> {
    pub(super) fn problem(&mut self, problem: &Problem) -> Problem {
        let mut sections: Vec<Vec<Statement>> = vec![Vec::new()];
        for (place, statement) in problem.statements.iter().enumerate() {
            let rewritten = self.statement(statement, &problem.statements[place + 1..]);
            for (level, section) in sections.iter_mut().enumerate() {
                for mut clause in self.scopes.take_lets(level) {
                    if let Op::Let(pattern) = clause.op {
                        section.push(Statement::Let(pattern, clause.args.remove(0)));
                    }
                }
            }
            if statement.is_cases() {
                self.scopes.open(true);
                sections.push(Vec::new());
            }
            self.scopes.bind(statement.slots());
            sections
                .last_mut()
                .expect("there is a section")
                .extend(rewritten);
        }
        Problem {
            statements: sections.concat(),
            slots: self.scopes.slots,
            ..problem.clone()
        }
    }

    fn statement(&mut self, statement: &Statement, later: &[Statement]) -> Option<Statement> {
        let mut copy = statement.clone();
        match &mut copy {
            Statement::Play(variable, position) => {
                let mut counts_moves = false;
                for root in later.iter().flat_map(Statement::nodes) {
                    root.walk(&mut |node| {
                        counts_moves |= node.op == Op::Ask(Question::WinningMoves)
                    });
                }
                if self.is_loopy || !counts_moves && ranges::has_repeated_sum(self, position) {
                    self.plays.push((variable.slot, position.clone()));
                    return None;
                }
            }
            Statement::Let(_, node) | Statement::PrintEach(node) => *node = self.node(node),
            Statement::Print(parts) => parts.iter_mut().for_each(|part| *part = self.node(part)),
            _ => {}
        }
        Some(copy)
    }

    pub(super) fn node(&mut self, node: &Node) -> Node {
        stack::for_level(|| {
            let asked = self.with_played_position(node);
            let node = asked.as_ref().unwrap_or(node);
            let rewritings = [loops::by_outcomes, choices::by_spectra, ranges::by_tables];
            if let Some(rewritten) = rewritings
                .iter()
                .find_map(|rewriting| rewriting(self, node))
            {
                self.has_changed = true;
                return Node {
                    span: node.span,
                    ..self.node(&rewritten)
                };
            }
            match node.comprehension() {
                Some((clauses, body)) => Node {
                    span: node.span,
                    ..self.comprehension(clauses, body)
                },
                None => node.with_args(node.args.iter().map(|arg| self.node(arg))),
            }
        })
    }

    /// The question with its position in place, if it is about one whose `play` has been dropped.
    fn with_played_position(&self, node: &Node) -> Option<Node> {
        let (Op::Ask(_), [subject]) = (&node.op, &node.args[..]) else {
            return None;
        };
        let (_, position) = self.plays.iter().find(|(slot, _)| subject.is_slot(*slot))?;
        Some(node.with_args(std::iter::once(position.clone())))
    }

    fn comprehension(&mut self, clauses: &[Node], body: &Node) -> Node {
        let depth = self.scopes.depth();
        self.scopes.open(false);
        for (place, clause) in clauses.iter().enumerate() {
            let later = &clauses[place + 1..];
            let is_nested = self.scopes.is_repeated(&0.into());
            let mut narrowed = groups::by_key(self, clause, later);
            if narrowed.is_none() && is_nested {
                narrowed = narrowing::narrowed(clause, later, &mut self.scopes.slots);
            }
            self.has_changed |= narrowed.is_some();
            for clause in narrowed.unwrap_or_else(|| vec![clause.clone()]) {
                let source = self.node(&clause.args[0]);
                self.scopes
                    .add_clause(clause.with_args(std::iter::once(source)));
            }
        }
        let body = self.node(body);
        Node::each(body, self.scopes.close(depth))
    }

    /// A variable for a table, which is worked out as seldom as its own variables allow.
    pub(super) fn table(&mut self, name: &str, table: Node) -> Node {
        if let Some(holder) = self.scopes.holder(&table) {
            return holder;
        }
        let inner = self.scopes.leave_for(&table);
        let value = self.node(&table);
        Node {
            ty: table.ty,
            ..self.scopes.hold(name, &table, value, inner)
        }
    }
}
