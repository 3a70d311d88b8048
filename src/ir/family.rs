//! Families: positions with variables.

use std::sync::Arc;

use super::{
    Binary, DefId, Formula, Function, GameId, ListFunction, Machine, Membership, Named, Node, Op,
    Origin, Pattern, Position, Program, Run, Slice, Sort, Term, Type, Value,
};
use crate::base::{Error, Halt, Int, Result, Span, Walk, Walked};

#[derive(Clone)]
pub(crate) struct Family {
    formula: Formula,
    /// In the order in which they first appear.
    pub variables: Vec<String>,
    /// What each variable ranges over.
    pub sorts: Vec<Sort>,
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
    /// The family of a comprehension, whose variables `free` have no clause.
    pub(crate) fn new(
        mut formula: Formula,
        mut free: Vec<(Named, usize)>,
        program: &Program,
    ) -> Result<Self> {
        let root = &mut formula.root;
        let mut variables = free.clone();
        for clause in root.clauses().0 {
            if let Op::For(pattern) = &clause.op {
                pattern.walk(&mut |name, slot| variables.push((name.clone(), slot)));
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
        if let Some((name, _)) = free.iter().find(|(name, _)| {
            variables
                .iter()
                .filter(|other| other.0.text == name.text)
                .count()
                > 1
        }) {
            let error =
                Error::input(format!("`{}` is used before its clause", name.text)).at(name.span);
            return Err(error
                .within(&formula.source)
                .help("clauses nest from left to right"));
        }
        // A variable with no clause gets one before the first clause that needs it or binds a later variable.
        for (name, slot) in &free {
            let later = |clause: &Node| {
                clause.mentions(*slot)
                    || clause
                        .simple_loop()
                        .is_some_and(|(variable, _)| first_use[variable] > first_use[*slot])
            };
            let place = root
                .clauses()
                .0
                .iter()
                .position(later)
                .unwrap_or(root.args.len() - 1);
            let source = every(&program.sort_of(root, *slot), name.span);
            root.args.insert(
                place,
                Node::new(
                    Op::For(Pattern::Bind {
                        name: name.clone(),
                        slot: *slot,
                    }),
                    vec![source],
                    name.span,
                ),
            );
        }
        let (variables, slots): (_, Vec<usize>) = variables
            .into_iter()
            .map(|(name, slot)| (name.text.to_string(), slot))
            .unzip();
        let source = |slot| {
            root.clauses()
                .0
                .iter()
                .filter_map(Node::simple_loop)
                .find(|(variable, _)| *variable == slot)
        };
        let sorts = slots
            .iter()
            .map(|&slot| source(slot).map_or(Sort::Integer, |(_, source)| sort_in(source)))
            .collect();
        Ok(Self {
            formula,
            variables,
            sorts,
            slots,
            unbounded: free.first().map(|(name, _)| name.text.to_string()),
        })
    }

    pub(crate) fn text(&self) -> &str {
        &self.formula.source.text
    }

    /// Its comprehension, and the slots of its variables in that one's frame.
    pub(crate) fn formula(&self) -> (&Formula, &[usize]) {
        (&self.formula, &self.slots)
    }

    pub(crate) fn root(&self) -> &Node {
        &self.formula.root
    }

    /// The slot of each variable.
    pub(crate) fn slots(&self) -> &[usize] {
        &self.slots
    }

    /// The value of a part of the family, with these slots set and the variables that have no clause ending at `bound`.
    pub(crate) fn part(
        &self,
        machine: &mut Machine,
        part: &Node,
        set: &[(usize, Int)],
        bound: &Int,
    ) -> Result<Value> {
        machine.bound = bound.clone();
        self.framed(machine, |machine| {
            set.iter()
                .for_each(|(slot, value)| machine.set(*slot, value.clone().into()));
            machine.eval(part)
        })
    }

    /// The least and the greatest value of each variable, if each runs over a range that depends on no other.
    pub(crate) fn sides(
        &self,
        machine: &mut Machine,
        bound: &Int,
    ) -> Result<Option<Vec<[Int; 2]>>> {
        let clauses = self.formula.root.clauses().0;
        let mut sides = Vec::new();
        for &slot in self
            .slots
            .iter()
            .filter(|_| clauses.len() == self.slots.len())
        {
            let mut loops = clauses.iter().filter_map(Node::simple_loop);
            let source = loops.find_map(|(variable, source)| (variable == slot).then_some(source));
            let is_fixed = |source: &&Node| {
                !source.is_stream() && !self.slots.iter().any(|&slot| source.mentions(slot))
            };
            match source
                .filter(is_fixed)
                .map(|source| self.part(machine, source, &[], bound))
                .transpose()?
            {
                Some(Value::Range(range)) if range.step == 1 && range.length > 0 => {
                    sides.push(range.ends())
                }
                _ => return Ok(None),
            }
        }
        Ok((!sides.is_empty()).then_some(sides))
    }

    /// Whether no variable is a list or a word.
    pub(crate) fn is_of_integers(&self) -> bool {
        self.sorts.iter().all(|sort| *sort == Sort::Integer)
    }

    /// Whether no clause narrows the family, so that it holds every position of its form in the domain.
    pub(crate) fn is_whole(&self) -> bool {
        self.formula
            .root
            .clauses()
            .0
            .iter()
            .all(|clause| clause.count(|node| node.op == Op::Unbounded) > 0)
    }

    /// The game, if the family's position is one call of it.
    pub(crate) fn called_game(&self) -> Option<GameId> {
        self.formula.root.clauses().1.called_game()
    }

    /// A part of the position in terms of the variables, which then take the first slots.
    fn in_variables(&self, node: &Node) -> Node {
        let mut node = node.clone();
        node.renumber(&|slot| {
            self.slots
                .iter()
                .position(|&own| own == slot)
                .unwrap_or(slot + self.slots.len())
        });
        node
    }

    /// The position, unless a `let` names a part of it.
    fn plain_position(&self) -> Option<&Node> {
        let (clauses, position) = self.formula.root.clauses();
        (!clauses.iter().any(|clause| matches!(clause.op, Op::Let(_)))).then_some(position)
    }

    /// For a family that is one call: the slice that holds it, and the slice's variables in terms of its own.
    pub(crate) fn within_slice(&self, machine: &Machine) -> Option<(Slice, Vec<Node>)> {
        let call = self.plain_position()?;
        let slice = slice_through(call, machine)?;
        let variables = slice
            .slots
            .iter()
            .map(|&place| self.in_variables(&call.args[place]))
            .collect();
        Some((slice, variables))
    }

    /// For a family that is the sum of a range of heaps: their slice, the first heap and the one after the last.
    pub(crate) fn range_of_heaps(&self, machine: &Machine) -> Option<(Slice, [Node; 2])> {
        let (range, call, place) = self.plain_position()?.range_sum()?;
        let slice = slice_through(call, machine).filter(|slice| slice.slots == [place])?;
        let integers: Vec<Node> = (0..self.slots.len())
            .map(|slot| Node {
                ty: Type::Int,
                ..Node::slot(slot)
            })
            .collect();
        let [first, last] = range.ends().filter(|_| range.bound_slots().is_empty())?;
        Some((
            slice,
            [first, last + 1].map(|end| self.in_variables(&end).with(&integers)),
        ))
    }

    /// For a family that is one call: a function of its variables that passes the call's arguments to `law` instead.
    pub(crate) fn applying(&self, law: &Arc<Function>) -> Arc<Function> {
        let (clauses, call) = self.formula.root.clauses();
        if call.args.len() == self.slots.len()
            && call
                .args
                .iter()
                .zip(&self.slots)
                .all(|(arg, &slot)| arg.is_slot(slot))
        {
            return Arc::new(Function {
                params: self.variables.clone(),
                ..Function::clone(law)
            });
        }
        let shift = self.slots.len();
        let node = |op, args| Node::new(op, args, call.span);
        let bind = |(index, &slot): (usize, &usize)| {
            let name = Named {
                text: "".into(),
                span: call.span,
            };
            node(
                Op::Let(Pattern::Bind {
                    name,
                    slot: slot + shift,
                }),
                vec![Node::slot(index)],
            )
        };
        let mut rest: Vec<Node> = clauses
            .iter()
            .filter(|clause| matches!(clause.op, Op::Let(_)))
            .cloned()
            .collect();
        rest.push(node(Op::Apply(law.clone()), call.args.clone()));
        rest.iter_mut().for_each(|node| node.shift_slots(shift));
        // With only `let` clauses the comprehension has one item.
        let each = node(
            Op::Each,
            self.slots
                .iter()
                .enumerate()
                .map(bind)
                .chain(rest)
                .collect(),
        );
        Arc::new(Function {
            name: law.name.clone(),
            params: self.variables.clone(),
            body: node(Op::Binary(Binary::Index), vec![each, 0.into()]),
            slots: self.formula.slots + shift,
            origin: Origin::Written(self.formula.source.clone()),
        })
    }

    /// The games that the family names.
    pub(crate) fn games(&self, program: &Program) -> Vec<GameId> {
        program.games_in(&self.formula.root)
    }

    /// Whether its form shows that the rules make every member misère.
    pub(crate) fn is_misere_throughout(&self, program: &Program) -> bool {
        program.is_always_misere(self.formula.root.clauses().1)
    }

    /// The slice that holds the members, if the family is one call in which each variable is one whole argument.
    pub(crate) fn slice(&self, machine: &mut Machine) -> Result<Option<Slice>> {
        let (clauses, body) = self.formula.root.clauses();
        let places: Option<Vec<usize>> = self
            .slots
            .iter()
            .map(|&slot| sole_place(body, slot))
            .collect();
        match places {
            Some(places)
                if matches!(body.op, Op::Game(_))
                    && !clauses.iter().any(|clause| matches!(clause.op, Op::Let(_))) =>
            {
                self.framed(machine, |machine| {
                    Ok(Some(Slice::new(&machine.component(body)?, places)))
                })
            }
            _ => Ok(None),
        }
    }

    fn framed<'a, T>(
        &self,
        machine: &mut Machine<'a>,
        work: impl FnOnce(&mut Machine<'a>) -> Result<T>,
    ) -> Result<T> {
        machine.longest_expansion = 1;
        machine
            .framed(&[], self.formula.slots, work)
            .map_err(|error| error.within(&self.formula.source))
    }

    /// Shows every member, with the variables that have no clause running from 0 to `bound`.
    pub(crate) fn members(
        &self,
        machine: &mut Machine,
        bound: &Int,
        visit: &mut dyn FnMut(Members) -> Walk,
    ) -> Walk {
        let (clauses, body) = self.formula.root.clauses();
        let values = |machine: &Machine| {
            self.slots
                .iter()
                .map(|&slot| machine.slot(slot).clone())
                .collect::<Vec<_>>()
        };
        let (outer, innermost) = clauses.split_at(clauses.len().saturating_sub(1));
        let line = innermost
            .first()
            .and_then(Node::simple_loop)
            .and_then(|(slot, source)| {
                let place = sole_place(body, slot)
                    .filter(|_| matches!(body.op, Op::Game(_)) && !source.is_stream())?;
                Some((
                    slot,
                    source,
                    place,
                    self.slots.iter().position(|&variable| variable == slot)?,
                ))
            });
        machine.bound = bound.clone();
        machine.longest_expansion = 1;
        let walk = machine.framed(&[], self.formula.slots, |machine| {
            machine.each(outer, &mut |machine| {
                if let Some((slot, source, place, variable)) = line
                    && let Value::Range(range) = machine.eval(source)?
                    && range.step == 1
                {
                    let first = range.first.clone().max(Int::ZERO);
                    let count = range.last() + 1 - &first;
                    machine.set(slot, first.clone().into());
                    let run = Run {
                        template: machine.component(body)?,
                        slot: place,
                        first,
                        step: Int::ONE,
                        count,
                    };
                    return if run.count > 0 {
                        visit(Members::Line {
                            values: &values(machine),
                            variable,
                            run: &run,
                        })
                    } else {
                        Ok(())
                    };
                }
                machine.each(innermost, &mut |machine| match member(machine, body)? {
                    Some(position) => visit(Members::One(&values(machine), &position)),
                    None => Ok(()),
                })
            })
        });
        walk.map_failure(|error| error.within(&self.formula.source))
    }

    /// The members, if they are one line.
    pub(crate) fn only_line(&self, machine: &mut Machine, bound: &Int) -> Result<Option<Run>> {
        let mut line = None;
        if self.sorts == [Sort::Integer] {
            let walk = self.members(machine, bound, &mut |members| {
                line = if let Members::Line { run, .. } = members {
                    Some(run.clone())
                } else {
                    None
                };
                Err(Halt::Stopped)
            });
            walk.finished()?;
        }
        Ok(line)
    }

    /// The member with these values of the variables, if there is one. Variables with no clause have no bound here.
    pub(crate) fn at(&self, machine: &mut Machine, values: &[Int]) -> Result<Option<Position>> {
        self.at_values(machine, values.iter().cloned().map(Value::Int))
    }

    /// As [`Family::at`], for variables of any sort.
    pub(crate) fn at_values(
        &self,
        machine: &mut Machine,
        values: impl IntoIterator<Item = Value>,
    ) -> Result<Option<Position>> {
        let (clauses, body) = self.formula.root.clauses();
        self.framed(machine, |machine| {
            self.slots
                .iter()
                .zip(values)
                .for_each(|(&slot, value)| machine.set(slot, value));
            for clause in clauses {
                let passes = match &clause.op {
                    Op::For(pattern) => {
                        let item = bound_value(machine, pattern)?;
                        is_item(machine, &item, &clause.args[0])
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

    /// Makes a variable that has no clause range over another sort than the rules suggest.
    pub(crate) fn set_sort(&mut self, variable: usize, sort: Sort) {
        self.sorts[variable] = sort;
        let binds = |clause: &&mut Node| {
            clause
                .simple_loop()
                .is_some_and(|(slot, _)| slot == self.slots[variable])
        };
        if let Some(clause) = self.formula.root.args.iter_mut().find(binds) {
            clause.args[0] = every(&self.sorts[variable], clause.span);
        }
    }
}

impl Program {
    /// Whether each position that the node can give has a game that leads to a `misere game`. A sum over clauses may be
    /// empty, and so may a number of copies.
    pub(crate) fn is_always_misere(&self, position: &Node) -> bool {
        is_always_misere(position, self, &mut Vec::new())
    }
}

/// `entered` holds the definitions that the node lies within.
fn is_always_misere(node: &Node, program: &Program, entered: &mut Vec<DefId>) -> bool {
    let mut is_misere = |part: &Node| is_always_misere(part, program, entered);
    match &node.op {
        Op::Game(game) => program.leads_to_misere(*game),
        Op::Board { .. } => is_misere(&node.args[0]),
        Op::Included(formula) => is_misere(&formula.root),
        Op::If => node.args[1..].iter().all(is_misere),
        Op::Binary(Binary::Add) => node.args.iter().any(is_misere),
        Op::Binary(Binary::Multiply) => node
            .args
            .iter()
            .all(|factor| factor.as_int().is_some_and(|copies| *copies > 0) || is_misere(factor)),
        Op::Def(id) if !entered.contains(id) => {
            entered.push(*id);
            let is_misere = is_always_misere(&program.def(*id).body, program, entered);
            entered.pop();
            is_misere
        }
        _ => false,
    }
}

/// The source of a variable that has no clause. The bound limits both the length and the entries of a list.
fn every(sort: &Sort, span: Span) -> Node {
    let bounded = || Node::new(Op::Unbounded, Vec::new(), span);
    match sort {
        Sort::Integer => bounded(),
        Sort::List => Node::new(
            Op::Function(ListFunction::Lists),
            vec![bounded(), bounded()],
            span,
        ),
        Sort::Word(letters) => Node::new(
            Op::Function(ListFunction::Words),
            vec![bounded(), Node::constant(Value::text(letters))],
            span,
        ),
    }
}

/// The sort of a clause's variable. One that ranges over anything but `lists` or `words` is taken for an integer.
fn sort_in(source: &Node) -> Sort {
    match (&source.op, source.args.last().map(|last| &last.op)) {
        (Op::Function(ListFunction::Lists), _) => Sort::List,
        (Op::Function(ListFunction::Words), Some(Op::Const(Value::Text(letters)))) => {
            Sort::Word(letters.to_string())
        }
        _ => Sort::Integer,
    }
}

/// Whether a loop over `source` would meet `item`, with no bound on what has no clause.
fn is_item(machine: &mut Machine, item: &Value, source: &Node) -> Result<bool> {
    match &source.op {
        Op::Unbounded => Ok(!item.int()?.is_negative()),
        Op::Function(ListFunction::Lists | ListFunction::Words) => {
            let length = item.length()?.into();
            let has_length = match &source.args[0] {
                lengths if lengths.op == Op::Unbounded => true,
                lengths => match machine.eval(lengths)? {
                    only @ Value::Int(_) => only == length,
                    lengths => Binary::In
                        .apply(&length, &lengths, machine.budget)?
                        .bool()?,
                },
            };
            item.iter()?.try_fold(has_length, |all, entry| {
                Ok(all && is_item(machine, &entry, &source.args[1])?)
            })
        }
        _ => Binary::In
            .apply(item, &machine.eval(source)?, machine.budget)?
            .bool(),
    }
}

fn member(machine: &mut Machine, body: &Node) -> Result<Option<Position>> {
    let position = machine.terms(body)?;
    for term in &position {
        if let Membership::Outside(_) = machine.membership(&term.piece)? {
            return Ok(None);
        }
    }
    Ok(Some(position))
}

/// The argument of `call` that is the slot, if no other mentions it.
fn sole_place(call: &Node, slot: usize) -> Option<usize> {
    let alone = call.args.iter().filter(|arg| arg.mentions(slot)).count() == 1;
    call.args
        .iter()
        .position(|arg| arg.is_slot(slot))
        .filter(|_| alone)
}

fn bound_value(machine: &Machine, pattern: &Pattern) -> Result<Value> {
    match pattern {
        Pattern::Bind { slot, .. } => Ok(machine.slot(*slot).clone()),
        Pattern::Tuple(parts) => Value::list(
            parts
                .iter()
                .map(|part| bound_value(machine, part))
                .collect::<Result<_>>()?,
        ),
    }
}

/// The slice in which those arguments of a call vary that are not constants.
fn slice_through(call: &Node, machine: &Machine) -> Option<Slice> {
    let game = call.called_game()?;
    let fixed: Vec<_> = call
        .args
        .iter()
        .map(|arg| Machine::closed(machine.program, arg, machine.budget))
        .collect();
    let slots = (0..fixed.len())
        .filter(|&place| fixed[place].is_none())
        .collect();
    Some(Slice {
        game,
        args: fixed
            .into_iter()
            .map(|arg| arg.unwrap_or(0.into()))
            .collect(),
        slots,
    })
}
