//! Turns positions into expressions for their values or winners, and a problem's questions into their answers.

use super::builder::{Builder, Property, Scope, instantiated};
use super::nodes::{all, binding, filter, for_clause, joined, let_clause, over, provided};
use super::{Covered, unsupported};
use crate::analysis::Signs;
use crate::base::{Result, Span};
use crate::emit::with_stack;
use crate::ir::{
    Binary, Item, ListFunction, Node, Op, Pattern, Problem, Question, Statement, Type, Value,
    Variable,
};

/// Definitions that return positions are inlined, up to this depth.
const DEEPEST_INLINING: usize = 32;

/// A statement that does nothing. It replaces one that needs no code, so that the others keep their places.
fn nothing() -> Statement {
    Statement::Require(Node::truth(true))
}

impl<'a> Builder<'a> {
    pub(super) fn problem(&mut self, problem: &Problem) -> Result<Problem> {
        let scope = &mut Scope::new(self.rules, None, problem.slots);
        let mut asked = Vec::new();
        for root in problem.statements.iter().flat_map(Statement::nodes) {
            root.walk(&mut |node| {
                if let Op::Ask(question) = node.op {
                    asked.push((question, &node.args[0]));
                }
            });
            let mut loops = false;
            self.rules.walk_through_defs(root, &mut |node| {
                self.needs_values |= node.op == Op::Ask(Question::Value);
                loops |= node.op == Op::Ask(Question::Draws);
            });
            if loops {
                return Err(unsupported(
                    "play that may loop, except for one token whose places can be listed",
                    root,
                ));
            }
        }
        let games = problem.games(self.rules);
        let misere_games = games
            .iter()
            .filter(|&&game| self.rules.leads_to_misere(game))
            .count();
        self.misere |= misere_games > 0;
        self.mixes_conventions =
            !self.plan.misere && 0 < misere_games && misere_games < games.len();
        let mut statements = Vec::new();
        for statement in &problem.statements {
            // A comprehension in an earlier statement may have used these slots.
            statement
                .slots()
                .iter()
                .for_each(|slot| _ = scope.ranges.remove(slot));
            statements.push(match statement {
                Statement::Play(Variable { slot, .. }, position)
                | Statement::Let(Pattern::Bind { slot, .. }, position)
                    if position.ty == Type::Position
                        || matches!(statement, Statement::Play(..)) =>
                {
                    let questions = asked
                        .iter()
                        .filter(|(_, subject)| subject.is_slot(*slot))
                        .map(|(question, _)| *question);
                    self.played(*slot, position, &questions.collect::<Vec<_>>(), scope)?
                }
                statement => self.statement(statement, scope)?,
            });
        }
        Ok(Problem {
            statements,
            slots: scope.slots,
            ..problem.clone()
        })
    }

    /// Records the position that a variable names. The statement that it returns computes the value or the winner once,
    /// for all the questions about that position.
    fn played(
        &mut self,
        slot: usize,
        position: &Node,
        questions: &[Question],
        scope: &mut Scope<'a>,
    ) -> Result<Statement> {
        scope.positions.insert(slot, position.clone());
        let counts_by_value = questions.contains(&Question::WinningMoves)
            && !self.counts_by_winner(position, scope)?;
        let shared = if counts_by_value || questions.contains(&Question::Value) {
            Question::Value
        } else if questions.contains(&Question::Wins) {
            Question::Wins
        } else {
            return Ok(nothing());
        };
        let answer = self.answer(shared, position, scope)?;
        scope.answers.insert(slot, shared);
        Ok(Statement::Let(binding(shared.name(), slot), answer))
    }

    fn statement(&mut self, statement: &Statement, scope: &mut Scope<'a>) -> Result<Statement> {
        let mut copy = statement.clone();
        match &mut copy {
            Statement::Cases { range: None, .. } => {}
            Statement::Read(items) => items
                .iter_mut()
                .try_for_each(|item| self.item(item, scope))?,
            Statement::Print(parts) => *parts = self.expressions(parts, scope)?,
            Statement::PrintEach(node)
            | Statement::Cases {
                range: Some(node), ..
            }
            | Statement::Stop(node)
            | Statement::Require(node)
            | Statement::Total { term: node, .. }
            | Statement::Let(_, node)
            | Statement::Play(_, node) => *node = self.expression(node, scope)?,
        }
        if let Statement::Let(Pattern::Bind { slot, .. }, range) = &copy
            && range.is_range()
        {
            scope.ranges.insert(*slot, range.clone());
            return Ok(nothing());
        }
        Ok(copy)
    }

    fn item(&mut self, item: &mut Item, scope: &mut Scope<'a>) -> Result<()> {
        for node in item.measures_mut() {
            *node = self.expression(node, scope)?;
        }
        item.variables()
            .iter()
            .for_each(|variable| _ = scope.ranges.remove(&variable.slot));
        let Item::Repeated { items, lists, .. } = item else {
            return Ok(());
        };
        scope.lists.extend(lists.iter().map(|list| list.slot));
        items.iter_mut().try_for_each(|item| self.item(item, scope))
    }

    /// The answer to a question. It is a fault if the position lies outside its domain.
    pub(super) fn answer(
        &mut self,
        question: Question,
        position: &Node,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        let held = match position.op {
            Op::Slot(slot) => scope
                .answers
                .get(&slot)
                .map(|&shared| (shared, Node::slot(slot))),
            _ => None,
        };
        let answer = self.answer_by_convention(question, position, held.as_ref(), scope)?;
        if held.is_some() {
            return Ok(answer);
        }
        Ok(provided(
            self.lower(position, Property::Inside, scope)?,
            answer,
        ))
    }

    /// Chooses normal or misère play for each branch of the position, and answers under it. `held` is an answer about
    /// the position that has already been computed.
    fn answer_by_convention(
        &mut self,
        question: Question,
        position: &Node,
        held: Option<&(Question, Node)>,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        if !self.mixes_conventions || held.is_some_and(|(shared, _)| *shared == question) {
            return self.plain_answer(question, position, held, scope);
        }
        let position = &self.unfolded(position, scope, 0)?;
        if let (Op::If, [condition, yes, no]) = (&position.op, &position.args[..]) {
            let condition = self.expression(condition, scope)?;
            let yes = self.answer_by_convention(question, yes, held, scope)?;
            let no = self.answer_by_convention(question, no, held, scope)?;
            return Ok(condition.then(yes, no));
        }
        let mut parts = vec![position];
        let mut games = Vec::new();
        while let Some(part) = parts.pop() {
            games.extend(self.rules.games_in(part));
            part.walk(&mut |node| {
                if let Op::Slot(slot) = node.op {
                    parts.extend(scope.positions.get(&slot));
                }
            });
        }
        self.misere = games.iter().any(|&game| self.rules.leads_to_misere(game));
        if self.misere && !self.rules.is_always_misere(position) {
            return Err(unsupported(
                "a sum that is misère for some inputs and normal for others",
                position,
            ));
        }
        self.plain_answer(question, position, held, scope)
    }

    fn plain_answer(
        &mut self,
        question: Question,
        position: &Node,
        held: Option<&(Question, Node)>,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        let held = |wanted: Question| {
            held.filter(|(shared, _)| *shared == wanted)
                .map(|(_, answer)| answer.clone())
        };
        match (question, held(Question::Value), held(Question::Wins)) {
            (Question::Value, Some(value), _) => Ok(value),
            (Question::Value, ..) if self.misere => Err(unsupported(
                "a value under misère play, which has none",
                position,
            )),
            (Question::Value, ..) => self.lower(position, Property::Value, scope),
            (Question::Wins, _, Some(wins)) => Ok(wins),
            (Question::Wins, Some(value), _) => Ok(value.join(Binary::NotEqual, 0)),
            (Question::Wins, ..) => self.wins(position, scope),
            _ if self.counts_by_winner(position, scope)? => {
                self.lower(position, Property::WinningMoves, scope)
            }
            _ if self.misere => Err(unsupported(
                "the winning moves of a sum under misère play",
                position,
            )),
            (_, Some(value), _) => self.lower(position, Property::MovesBy(&value), scope),
            _ => {
                let slot = scope.fresh_slot();
                let value =
                    let_clause("value", slot, self.lower(position, Property::Value, scope)?);
                Ok(over(
                    Binary::Add,
                    vec![value],
                    self.lower(position, Property::MovesBy(&Node::slot(slot)), scope)?,
                ))
            }
        }
    }

    fn wins(&mut self, position: &Node, scope: &mut Scope<'a>) -> Result<Node> {
        self.by_site(position, Property::Winner, scope, |builder, scope| {
            builder.wins_by_parts(position, scope)
        })
    }

    fn wins_by_parts(&mut self, position: &Node, scope: &mut Scope<'a>) -> Result<Node> {
        if self.is_single(position, scope)? {
            return self.lower(position, Property::Winner, scope);
        }
        let value = self.lower(position, Property::Value, scope)?;
        if !self.misere {
            return Ok(value.join(Binary::NotEqual, 0));
        }
        // Bouton: misère Nim is played as Nim is, until no heap holds more than one token.
        let has_large_heap = self.lower(position, Property::HasLargeHeap, scope)?;
        Ok(Node::binary(
            Binary::NotEqual,
            value,
            has_large_heap.then(0, 1),
        ))
    }

    /// Whether winning moves can be counted from the winners of the options, with no need for Grundy values.
    fn counts_by_winner(&mut self, position: &Node, scope: &mut Scope<'a>) -> Result<bool> {
        let mut games = Vec::new();
        self.unfolded(position, scope, 0)?
            .walk(&mut |node| games.extend(node.called_game()));
        let by_winner = self.is_single(position, scope)? && !self.needs_values;
        games.into_iter().try_fold(by_winner, |all, game| {
            Ok(all && self.has_single_options(game)?)
        })
    }

    /// Whether the position has at most one component, by its form.
    pub(super) fn is_single(&mut self, position: &Node, scope: &mut Scope<'a>) -> Result<bool> {
        let position = &self.unfolded(position, scope, 0)?;
        Ok(match position.op {
            Op::Game(_) | Op::End => true,
            Op::If => {
                self.is_single(&position.args[1], scope)?
                    && self.is_single(&position.args[2], scope)?
            }
            _ => false,
        })
    }

    /// Inlines variables, definitions and boards until the position is a call of a game, a sum, a multiple, an `if` or
    /// `end`.
    fn unfolded(&mut self, position: &Node, scope: &mut Scope<'a>, depth: usize) -> Result<Node> {
        let args = &position.args[..];
        let run_form = self
            .rules
            .run_form
            .filter(|form| position.called_game() == Some(form.whole));
        let calls_itself = matches!(position.op, Op::Def(id) if self.rules.def(id).body.count(|node| node.op == position.op) > 0);
        if calls_itself || depth > DEEPEST_INLINING {
            return Err(unsupported(
                "a definition that builds a position by recursion",
                position,
            ));
        }
        let next = match &position.op {
            Op::Slot(slot) if let Some(named) = scope.positions.get(slot) => named.clone(),
            Op::Def(id) => {
                let function = self.rules.def(*id);
                instantiated(&function.body, function.slots, args, position.span, scope)
            }
            Op::Game(_) if let Some(form) = run_form => {
                let slot = scope.fresh_slot();
                let heaps = Node::binary(
                    Binary::Until,
                    args[0].clone(),
                    args[0].clone() + args[1].clone(),
                );
                let member = Node::built(Op::Game(form.member), vec![Node::slot(slot)]);
                over(Binary::Add, vec![for_clause("heap", slot, heaps)], member)
            }
            Op::Board { axes, marks } if axes.len() == 1 + usize::from(scope.is_list(&args[1])) => {
                let mut coin = args[0].clone();
                let mut face = args[1].clone();
                let mut clauses = Vec::new();
                for (&axis, name) in axes.iter().zip(["i", "j"]) {
                    let slot = scope.fresh_slot();
                    let length = Node::built(Op::Function(ListFunction::Len), vec![face.clone()]);
                    let places = Node::binary(Binary::Until, 0.into(), length);
                    clauses.push(for_clause(name, slot, places));
                    face = Node::binary(Binary::Index, face, Node::slot(slot));
                    coin.args[axis] = Node::slot(slot) + 1;
                }
                let live = [marks[0], marks[0].to_ascii_lowercase()]
                    .map(|mark| Value::text(mark.to_string()));
                clauses.push(filter(Node::binary(
                    Binary::In,
                    face,
                    Node::constant(Value::list(live.into())?),
                )));
                over(Binary::Add, clauses, coin)
            }
            _ => return Ok(position.clone()),
        };
        let span = if next.span == Span::NOWHERE {
            position.span
        } else {
            next.span
        };
        self.unfolded(&Node { span, ..next }, scope, depth + 1)
    }

    /// The property by a law that was found for this place in the problem. A law holds only for natural numbers, so
    /// `otherwise` gives the property for negative ones, and where there is no law.
    fn by_site(
        &mut self,
        position: &Node,
        property: Property,
        scope: &mut Scope<'a>,
        otherwise: impl FnOnce(&mut Self, &mut Scope<'a>) -> Result<Node>,
    ) -> Result<Node> {
        let is_problem = scope.def.is_none() && !self.is_in_rules;
        let plan = self.plan;
        let of_input = plan
            .shortcuts
            .iter()
            .find(|shortcut| is_problem && shortcut.covered == Covered::Input(position.span));
        if let Some(shortcut) = of_input {
            let args = self.expressions(&shortcut.arguments, scope)?;
            return match self.by_law(&shortcut.formula, "position", args, property)? {
                Some(by_law) => Ok(by_law),
                None => otherwise(self, scope),
            };
        }
        let found = plan
            .shortcuts
            .iter()
            .find(|shortcut| is_problem && shortcut.covered == Covered::Site(position.span));
        let Some((shortcut, problem)) = found.zip(self.rules.problem.as_deref()) else {
            return otherwise(self, scope);
        };
        let signs = Signs::new(problem);
        // A game is never given a negative argument.
        let is_argument = |slot: usize| {
            signs.is_integer(slot)
                && position.called_game().is_some()
                && position.args.iter().any(|arg| arg.is_slot(slot))
        };
        let mut signed = shortcut.variables.clone();
        signed.retain(|&slot| !signs.is_natural(slot) && !is_argument(slot));
        if !signed.iter().all(|&slot| signs.is_integer(slot)) {
            return otherwise(self, scope);
        }
        let args = shortcut
            .variables
            .iter()
            .map(|&slot| Node::slot(slot))
            .collect();
        let Some(by_law) = self.by_law(&shortcut.formula, "position", args, property)? else {
            return otherwise(self, scope);
        };
        if signed.is_empty() {
            return Ok(by_law);
        }
        let tests = signed
            .into_iter()
            .map(|slot| Node::binary(Binary::AtLeast, Node::slot(slot), 0.into()));
        Ok(all(tests.collect()).then(by_law, otherwise(self, scope)?))
    }

    /// An expression for a property of the position.
    pub(super) fn lower(
        &mut self,
        position: &Node,
        property: Property,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        self.budget.spend(1)?;
        self.depth += 1;
        let lowered = self.by_site(position, property, scope, |builder, scope| {
            let position = builder.unfolded(position, scope, builder.depth / DEEPEST_INLINING)?;
            with_stack(|| builder.lower_unfolded(&position, property, scope))
        })?;
        self.depth -= 1;
        Ok(Node {
            span: position.span,
            ..lowered
        })
    }

    fn lower_unfolded(
        &mut self,
        position: &Node,
        property: Property,
        scope: &mut Scope<'a>,
    ) -> Result<Node> {
        let args = &position.args[..];
        let empty = match property {
            Property::Winner => Node::truth(self.misere),
            Property::Inside => Node::truth(true),
            Property::HasLargeHeap => Node::truth(false),
            _ => 0.into(),
        };
        Ok(match &position.op {
            Op::End => empty,
            Op::Game(game) => {
                let args = self.expressions(args, scope)?;
                self.component(*game, args, property, position, scope)?
            }
            Op::If => {
                let condition = self.expression(&args[0], scope)?;
                condition.then(
                    self.lower(&args[1], property, scope)?,
                    self.lower(&args[2], property, scope)?,
                )
            }
            Op::Binary(Binary::Add) => {
                let parts = args
                    .iter()
                    .map(|arg| self.lower(arg, property, scope))
                    .collect::<Result<_>>()?;
                joined(property.join(), parts, empty)
            }
            Op::Binary(Binary::Multiply) => {
                let is_reversed = args[0].ty == Type::Position || args[1].ty == Type::Int;
                let (count, part) = if is_reversed {
                    (&args[1], &args[0])
                } else {
                    (&args[0], &args[1])
                };
                let copies = self.expression(count, scope)?;
                let one = self.lower(part, property, scope)?;
                match property {
                    Property::Value => (copies % 2).equals(1).then(one, empty),
                    Property::MovesBy(_) => copies * one,
                    _ => copies.equals(0).then(empty, one),
                }
            }
            Op::Fold(Binary::Add)
                if let Some(whole) = self.range_sum(position, property, scope)? =>
            {
                whole
            }
            Op::Fold(Binary::Add) if let Some((clauses, body)) = args[0].comprehension() => {
                let clauses = self.clauses(clauses, scope)?;
                let body = self.lower(body, property, scope)?;
                if body == empty {
                    empty
                } else {
                    over(property.join(), clauses, body)
                }
            }
            _ => return Err(unsupported("this form of position", position)),
        })
    }
}
