//! Families: positions with variables.

use super::checker::Checker;
use super::parser::Parser;
use super::tree::{Comparison, Formula, Named, Node, Op, Pattern};
use super::{Component, Machine, Position, Program, Run, Term, Text, Value, operators};
use crate::base::{Budget, Error, Int, Result};

#[derive(Clone)]
pub(crate) struct Family {
    formula: Formula,
    /// In the order in which they first appear.
    pub variables: Vec<String>,
    slots: Vec<usize>,
    /// The first variable that has no clause.
    pub unbounded: Option<String>,
}

/// Some of a family's members, with the values of its variables.
pub(crate) enum Members<'m> {
    One(&'m [Value], &'m [Term]),
    /// The members in which one variable is the heap of `run`. Some may lie outside the domain.
    Line {
        values: &'m [Value],
        variable: usize,
        run: &'m Run,
    },
}

impl Family {
    pub(crate) fn parse(program: &Program, text: &Text, budget: &Budget) -> Result<Self> {
        let root = Parser::new(&text.source.text, budget)
            .and_then(Parser::family)
            .map_err(|error| error.within(&text.source))?;
        let (mut formula, mut free) = Checker::new(program, text, budget).family(root)?;
        let root = &mut formula.root;
        let mut variables = free.clone();
        for clause in root.clauses().0 {
            if let Op::For(pattern) = &clause.op {
                bindings(pattern, &mut variables);
            }
        }
        let mut first_use: Vec<u32> = vec![u32::MAX; formula.slots];
        root.walk(&mut |node| {
            if let Op::Slot(slot) = node.op {
                first_use[slot] = first_use[slot].min(node.span.start);
            }
        });
        variables.sort_by_key(|(name, slot)| first_use[*slot].min(name.span.start));
        free.sort_by_key(|(_, slot)| first_use[*slot]);
        if let Some((name, _)) =
            free.iter().find(|(name, _)| variables.iter().filter(|other| other.0.text == name.text).count() > 1)
        {
            let error = Error::input(format!("`{}` is used before its clause", name.text)).at(name.span);
            return Err(error.within(&text.source).help("clauses nest from left to right"));
        }
        // A variable with no clause gets one before the first clause that needs it or binds a later variable.
        for (name, slot) in &free {
            let later = |clause: &Node| {
                clause.mentions(*slot) || clause.simple_loop().is_some_and(|(own, _)| first_use[own] > first_use[*slot])
            };
            let place = root.clauses().0.iter().position(later).unwrap_or(root.args.len() - 1);
            let source = Node::new(Op::Unbounded, Vec::new(), name.span);
            root.args.insert(
                place,
                Node::new(Op::For(Pattern::Bind { name: name.clone(), slot: *slot }), vec![source], name.span),
            );
        }
        let (variables, slots) = variables.into_iter().map(|(name, slot)| (name.text.to_string(), slot)).unzip();
        Ok(Self { formula, variables, slots, unbounded: free.first().map(|(name, _)| name.text.to_string()) })
    }

    pub(crate) fn text(&self) -> &str {
        &self.formula.source.text
    }

    /// The game, if the family's position is one call of it.
    pub(crate) fn called_game(&self) -> Option<super::GameId> {
        if let Op::Game(game) = self.formula.root.clauses().1.op { Some(game) } else { None }
    }

    /// For a family that is one call: a formula in its variables that passes the call's arguments to `def` instead.
    pub(crate) fn applying(&self, def: super::DefId) -> Formula {
        let (clauses, call) = self.formula.root.clauses();
        let (span, shift) = (call.span, self.slots.len());
        let node = |op, args| Node::new(op, args, span);
        let bind = |(index, &slot): (usize, &usize)| {
            node(
                Op::Let(Pattern::Bind { name: Named { text: "".into(), span }, slot: slot + shift }),
                vec![node(Op::Slot(index), Vec::new())],
            )
        };
        let mut rest: Vec<Node> = clauses.iter().filter(|clause| matches!(clause.op, Op::Let(_))).cloned().collect();
        rest.push(node(Op::Def(def), call.args.clone()));
        rest.iter_mut().for_each(|node| node.shift_slots(shift));
        // With only `let` clauses the comprehension has one item.
        let each = node(Op::Each, self.slots.iter().enumerate().map(bind).chain(rest).collect());
        let root = node(Op::Binary(super::tree::Binary::Index), vec![each, node(Op::Const(0.into()), Vec::new())]);
        Formula { root, slots: self.formula.slots + shift, source: self.formula.source.clone() }
    }

    /// The games that the family names.
    pub(crate) fn games(&self, program: &Program) -> Vec<super::GameId> {
        let (mut games, mut pending, mut seen) = (Vec::new(), vec![&self.formula.root], Vec::new());
        while let Some(root) = pending.pop() {
            root.walk(&mut |node| match &node.op {
                Op::Game(game) => games.push(*game),
                Op::Included(formula) => pending.push(&formula.root),
                Op::Def(id) if !seen.contains(id) => {
                    seen.push(*id);
                    pending.push(&program.def(*id).body.root);
                }
                _ => {}
            });
        }
        games
    }

    /// If the family is one game's call in which each variable is one whole argument: a member, and the place of each
    /// variable among its arguments.
    pub(crate) fn as_call(&self, machine: &mut Machine) -> Result<Option<(Component, Vec<usize>)>> {
        let (clauses, body) = self.formula.root.clauses();
        let places: Option<Vec<usize>> = self.slots.iter().map(|&slot| sole_place(body, slot)).collect();
        match places {
            Some(places)
                if matches!(body.op, Op::Game(_)) && !clauses.iter().any(|clause| matches!(clause.op, Op::Let(_))) =>
            {
                self.framed(machine, |machine| Ok(Some((machine.component(body)?, places))))
            }
            _ => Ok(None),
        }
    }

    fn framed<'a, T>(&self, machine: &mut Machine<'a>, work: impl FnOnce(&mut Machine<'a>) -> Result<T>) -> Result<T> {
        machine.longest_expansion = 1;
        machine.framed(&[], self.formula.slots, work).map_err(|error| error.within(&self.formula.source))
    }

    /// Shows every member, with the variables that have no clause running from 0 to `bound`.
    pub(crate) fn members(
        &self,
        machine: &mut Machine,
        bound: &Int,
        visit: &mut dyn FnMut(Members) -> Result<()>,
    ) -> Result<()> {
        let (clauses, body) = self.formula.root.clauses();
        let values = |machine: &Machine| self.slots.iter().map(|&slot| machine.slot(slot).clone()).collect::<Vec<_>>();
        let (outer, innermost) = clauses.split_at(clauses.len().saturating_sub(1));
        let line = innermost.first().and_then(Node::simple_loop).and_then(|(slot, source)| {
            let streamed = matches!(source.op, Op::Builtin(builtin) if builtin.is_stream());
            let place = sole_place(body, slot).filter(|_| matches!(body.op, Op::Game(_)) && !streamed)?;
            Some((slot, source, place, self.slots.iter().position(|&own| own == slot)?))
        });
        machine.bound = bound.clone();
        self.framed(machine, |machine| {
            machine.each(outer, &mut |machine| {
                if let Some((slot, source, place, variable)) = line
                    && let Value::Range(range) = machine.eval(source)?
                    && range.step == 1
                {
                    let first = range.first.clone().max(Int::ZERO);
                    let count = range.last() + 1 - &first;
                    machine.set(slot, first.clone().into());
                    let run = Run { template: machine.component(body)?, slot: place, first, step: Int::ONE, count };
                    return if run.count > 0 {
                        visit(Members::Line { values: &values(machine), variable, run: &run })
                    } else {
                        Ok(())
                    };
                }
                machine.each(innermost, &mut |machine| match member(machine, body)? {
                    Some(position) => visit(Members::One(&values(machine), &position)),
                    None => Ok(()),
                })
            })
        })
    }

    /// The member with these values of the variables, if there is one. Variables with no clause have no bound here.
    pub(crate) fn at(&self, machine: &mut Machine, values: &[Int]) -> Result<Option<Position>> {
        let (clauses, body) = self.formula.root.clauses();
        self.framed(machine, |machine| {
            self.slots.iter().zip(values).for_each(|(&slot, value)| machine.set(slot, value.clone().into()));
            for clause in clauses {
                let passes = match &clause.op {
                    Op::For(pattern) if matches!(clause.args[0].op, Op::Unbounded) => {
                        !bound_value(machine, pattern)?.int()?.is_negative()
                    }
                    Op::For(pattern) => {
                        let (value, source) = (bound_value(machine, pattern)?, machine.eval(&clause.args[0])?);
                        operators::compare(Comparison::In, &value, &source, machine.budget)
                            .map_err(|error| error.at(clause.span))?
                    }
                    _ => machine.passes(clause)?,
                };
                if !passes {
                    return Ok(None);
                }
            }
            member(machine, body)
        })
    }
}

fn member(machine: &mut Machine, body: &Node) -> Result<Option<Position>> {
    let mut position = Vec::new();
    machine.emit(body, &mut position)?;
    for term in &position {
        if machine.outsider(&term.piece)?.is_some() {
            return Ok(None);
        }
    }
    Ok(Some(position))
}

/// The argument of `call` that is the slot, if no other mentions it.
fn sole_place(call: &Node, slot: usize) -> Option<usize> {
    let alone = call.args.iter().filter(|arg| arg.mentions(slot)).count() == 1;
    call.args.iter().position(|arg| arg.is_slot(slot)).filter(|_| alone)
}

fn bindings(pattern: &Pattern, found: &mut Vec<(Named, usize)>) {
    match pattern {
        Pattern::Bind { name, slot } => found.push((name.clone(), *slot)),
        Pattern::Tuple(parts) => parts.iter().for_each(|part| bindings(part, found)),
    }
}

fn bound_value(machine: &Machine, pattern: &Pattern) -> Result<Value> {
    match pattern {
        Pattern::Bind { slot, .. } => Ok(machine.slot(*slot).clone()),
        Pattern::Tuple(parts) => {
            Value::list(parts.iter().map(|part| bound_value(machine, part)).collect::<Result<_>>()?)
        }
    }
}
