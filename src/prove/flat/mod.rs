//! Rules and laws in *flat form*: plain arithmetic on integers, with no lists, definitions or calls left in it.
//!
//! Strategies and proofs for Lean are made from this form. It says nothing of faults, so it is only for rules that are
//! known to meet none.

mod expression;

use super::{Claim, Claims};
use crate::analysis::reasoning::{Frame, bind, frame_of};
use crate::base::{Budget, Error, Result, text};
use crate::ir::{Binary, Family, Function, GameId, Node, Op, Pattern, Type, conjuncts};
use expression::Flattener;
pub(crate) use expression::{all, any, evaluate, operands, tidy};

/// Loops that are written out may give at most this many moves, and a sum this many components.
const MOST_MOVES: usize = 256;
const MOST_CALLS: usize = 8;

/// One slice with its law. The first slots hold its variables, the next a target value, and the rest a move's loops.
pub(crate) struct FlatGame {
    pub names: Vec<String>,
    pub domain: Node,
    pub law: Node,
    pub moves: Vec<FlatMove>,
}

#[derive(Clone, Default)]
pub(crate) struct FlatMove {
    /// The name of each loop's variable.
    pub names: Vec<String>,
    pub clauses: Vec<Clause>,
    pub calls: Vec<Call>,
}

#[derive(Clone)]
pub(crate) enum Clause {
    /// The next loop, from its first number to its last.
    Between([Node; 2]),
    /// The next loop, over constants.
    Among(Vec<Node>),
    Guard(Node),
}

/// A component: the place of its slice among the claims, and its variables.
#[derive(Clone)]
pub(crate) struct Call {
    pub game: usize,
    pub args: Vec<Node>,
}

/// The members of a family, in its variables.
pub(crate) struct FlatFamily {
    pub names: Vec<String>,
    /// What the family's clauses ask of them.
    pub condition: Node,
    pub calls: Vec<Call>,
    /// A sum over a range: its ends, and a call whose loop's variable is in the slot after the family's.
    pub run: Option<([Node; 2], Call)>,
}

/// The error for a construct that has no flat form.
fn unwritable(what: &str) -> Error {
    Error::limit(format!(
        "{what} is beyond linear arithmetic with remainders and xor"
    ))
}

impl FlatGame {
    pub(crate) fn target(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn first_loop(&self) -> usize {
        self.names.len() + 1
    }
}

impl Call {
    /// An expression in the variables of the call's slice, at its arguments.
    pub(crate) fn applied(&self, node: &Node) -> Node {
        node.substituted(&|slot| self.args.get(slot))
    }
}

impl FlatMove {
    /// What its clauses ask, and that each component lies in its domain.
    pub(crate) fn legality(&self, first_loop: usize, games: &[FlatGame]) -> Node {
        let mut loops = (first_loop..).map(Node::slot);
        let mut conditions = Vec::new();
        for clause in &self.clauses {
            match clause {
                Clause::Between([first, last]) => {
                    let variable = loops.next().expect("slots never run out");
                    conditions.push(Node::binary(
                        Binary::AtLeast,
                        variable.clone(),
                        first.clone(),
                    ));
                    conditions.push(Node::binary(Binary::AtMost, variable, last.clone()));
                }
                Clause::Among(items) => {
                    let variable = loops.next().expect("slots never run out");
                    conditions.push(any(items
                        .iter()
                        .map(|item| variable.clone().equals(item.clone()))));
                }
                Clause::Guard(guard) => conditions.push(guard.clone()),
            }
        }
        conditions.extend(
            self.calls
                .iter()
                .map(|call| call.applied(&games[call.game].domain)),
        );
        all(conditions)
    }
}

/// Reads the moves of one slice.
struct MoveReader<'a> {
    flattener: Flattener<'a>,
    claims: &'a [Claim],
    first_loop: usize,
    /// Whether loops over constants are written out, so that their variables may be factors or exponents.
    unrolls: bool,
    moves: Vec<FlatMove>,
}

impl Claims<'_> {
    /// The flat form of each claim. Failing that, the error is a limit that names the construct.
    pub(crate) fn flat(&self, budget: &Budget) -> Result<Vec<FlatGame>> {
        self.all
            .iter()
            .map(|claim| self.flat_game(claim, budget))
            .collect()
    }

    fn flat_game(&self, Claim { slice, law }: &Claim, budget: &Budget) -> Result<FlatGame> {
        let game = self.program.game(slice.game);
        let written = game
            .written()
            .ok_or_else(|| unwritable(&format!("the built-in game `{}`", game.name)))?;
        let flattener = Flattener::new(self.program, Some(&written.source), budget);
        let variables: Vec<Node> = (0..slice.slots.len()).map(integer).collect();
        let mut args = slice.arguments();
        for (variable, &slot) in variables.iter().zip(&slice.slots) {
            args[slot] = variable.clone();
        }
        let frame = frame_of(&args, written.slots);
        let mut domain: Vec<Node> = variables.iter().map(is_natural).collect();
        if let Some(condition) = &written.domain {
            domain.push(flattener.scalar(condition, &frame)?);
        }
        let mut moves = Vec::new();
        for each in &written.as_written {
            let read = |unrolls: bool| {
                let mut reader = MoveReader {
                    flattener,
                    claims: self.all,
                    first_loop: variables.len() + 1,
                    unrolls,
                    moves: Vec::new(),
                };
                let (clauses, option) = each.clauses();
                reader
                    .clauses(clauses, option, &frame, FlatMove::default())
                    .map(|()| reader.moves)
            };
            moves.extend(read(false).or_else(|_| read(true))?);
        }
        Ok(FlatGame {
            names: if law.params.len() == variables.len() {
                law.params.clone()
            } else {
                slice.names(self.program)
            },
            domain: all(domain),
            law: flattener.called(law, &variables)?,
            moves,
        })
    }

    /// The flat form of a family whose components lie on the claims' slices, and of a law of it.
    pub(crate) fn flat_family(
        &self,
        family: &Family,
        law: &Function,
        budget: &Budget,
    ) -> Result<(FlatFamily, Node)> {
        let (formula, slots) = family.formula();
        let (clauses, position) = formula.root.clauses();
        let flattener = Flattener::new(self.program, Some(&formula.source), budget);
        let variables: Vec<Node> = (0..slots.len()).map(integer).collect();
        let mut frame: Frame = vec![None; formula.slots];
        for (variable, &slot) in variables.iter().zip(slots) {
            frame[slot] = Some(variable.clone());
        }
        let mut conditions = Vec::new();
        for clause in clauses {
            let source = &clause.args[0];
            conditions.push(match (&clause.op, clause.simple_loop()) {
                (_, Some((slot, _))) if source.op == Op::Unbounded => {
                    is_natural(&flattener.scalar(&Node::slot(slot), &frame)?)
                }
                (_, Some((slot, _))) => flattener.scalar(
                    &Node::binary(Binary::In, Node::slot(slot), source.clone()),
                    &frame,
                )?,
                (Op::Filter(_), _) => flattener.scalar(source, &frame)?,
                _ => return Err(unwritable("a family with such clauses")),
            });
        }
        let mut reader = MoveReader {
            flattener,
            claims: self.all,
            first_loop: 0,
            unrolls: true,
            moves: Vec::new(),
        };
        let mut ends = None;
        let mut position = position;
        if let Some((range, call, place)) = position.range_sum()
            && let Some([first, last]) = range.ends()
            && let Op::Slot(slot) = call.args[place].op
        {
            ends = Some([
                flattener.scalar(&first, &frame)?,
                flattener.scalar(&last, &frame)?,
            ]);
            frame[slot] = Some(integer(variables.len()));
            position = call;
        }
        let [FlatMove { mut calls, .. }] =
            <[FlatMove; 1]>::try_from(reader.option(position, &frame, FlatMove::default())?)
                .map_err(|_| unwritable("a family whose members have several forms"))?;
        let run = ends.and_then(|ends| Some((ends, calls.pop()?)));
        let flat = FlatFamily {
            names: family.variables.clone(),
            condition: all(conditions),
            calls,
            run,
        };
        let flattened = |body: &Node| {
            flattener.called(
                &Function {
                    body: body.clone(),
                    ..law.clone()
                },
                &variables,
            )
        };
        // Lean's xor is that of natural numbers. The sides of this one need not be shown to be such, since Lean checks its value.
        let law = match law.body.sides() {
            Some((Binary::Xor, left, right)) => {
                Node::binary(Binary::Xor, flattened(left)?, flattened(right)?)
            }
            _ => flattened(&law.body)?,
        };
        Ok((flat, law))
    }
}

fn integer(slot: usize) -> Node {
    Node {
        ty: Type::Int,
        ..Node::slot(slot)
    }
}

fn is_natural(number: &Node) -> Node {
    Node::binary(Binary::AtLeast, number.clone(), 0.into())
}

fn guarded(mut form: FlatMove, guard: &Node) -> Option<FlatMove> {
    match guard.as_truth() {
        Some(false) => return None,
        Some(true) => {}
        None => form
            .clauses
            .extend(conjuncts(guard).into_iter().map(Clause::Guard)),
    }
    Some(form)
}

impl MoveReader<'_> {
    fn clauses(
        &mut self,
        clauses: &[Node],
        option: &Node,
        frame: &Frame,
        mut form: FlatMove,
    ) -> Result<()> {
        let Some((clause, rest)) = clauses.split_first() else {
            let forms = self.option(option, frame, form)?;
            self.moves.extend(forms);
            return match self.moves.len() {
                ..=MOST_MOVES => Ok(()),
                _ => Err(unwritable("so long a list of moves")),
            };
        };
        let source = self.flattener.value(&clause.args[0], frame)?;
        let mut frame = frame.clone();
        let pattern = match &clause.op {
            Op::For(pattern) => pattern,
            Op::Let(pattern) => {
                bind(pattern, source, &mut frame);
                return self.clauses(rest, option, &frame, form);
            }
            _ => {
                return guarded(form, &source)
                    .map_or(Ok(()), |form| self.clauses(rest, option, &frame, form));
            }
        };
        let items = expression::items(&source);
        let is_constants = items.iter().flatten().all(|item| item.as_int().is_some());
        let looped = match (expression::ends(&source), &items) {
            (_, Some(_)) if self.unrolls || !is_constants => None,
            (Some(ends), _) => Some(Clause::Between(ends)),
            (None, items) => items
                .clone()
                .filter(|items| !items.is_empty())
                .map(Clause::Among),
        };
        if let (Some(looped), Pattern::Bind { name, slot }) = (looped, pattern) {
            frame[*slot] = Some(integer(self.first_loop + form.names.len()));
            form.names.push(name.text.to_string());
            form.clauses.push(looped);
            return self.clauses(rest, option, &frame, form);
        }
        for item in items.ok_or_else(|| self.flattener.outside(&clause.args[0]))? {
            bind(pattern, item, &mut frame);
            self.clauses(rest, option, &frame, form.clone())?;
        }
        Ok(())
    }

    /// The forms that a move takes once this position is added to its option. There are several if it has branches.
    fn option(&mut self, node: &Node, frame: &Frame, form: FlatMove) -> Result<Vec<FlatMove>> {
        let flattener = self.flattener;
        let args = &node.args[..];
        let values = || {
            args.iter()
                .map(|arg| flattener.value(arg, frame))
                .collect::<Result<Vec<_>>>()
        };
        flattener.budget.spend(1)?;
        if form.calls.len() > MOST_CALLS {
            return Err(unwritable("so long a sum"));
        }
        match &node.op {
            Op::End => Ok(vec![form]),
            Op::Game(game) => self.calls(*game, &values()?, &form),
            Op::Binary(Binary::Add) => self.sum(args.iter().map(|arg| (arg, frame.clone())), form),
            Op::Binary(Binary::Multiply) if args[0].ty != Type::Position => {
                let copies = flattener.scalar(&args[0], frame)?;
                let copies = copies
                    .as_int()
                    .and_then(|copies| copies.to_usize())
                    .ok_or_else(|| flattener.outside(node))?;
                self.sum(
                    std::iter::repeat_n((&args[1], frame.clone()), copies.min(MOST_CALLS + 2)),
                    form,
                )
            }
            Op::If => {
                let condition = flattener.scalar(&args[0], frame)?;
                let mut forms = Vec::new();
                for (branch, guard) in args[1..].iter().zip([condition.clone(), !condition]) {
                    if let Some(form) = guarded(form.clone(), &guard) {
                        forms.extend(self.option(branch, frame, form)?);
                    }
                }
                Ok(forms)
            }
            Op::Def(id) if flattener.depth > 0 => {
                let function = flattener.program.def(*id);
                self.flattener = flattener.within(function);
                let forms =
                    self.option(&function.body, &frame_of(&values()?, function.slots), form);
                self.flattener = flattener;
                forms
            }
            _ => Err(flattener.outside(node)),
        }
    }

    fn sum<'n>(
        &mut self,
        terms: impl Iterator<Item = (&'n Node, Frame)>,
        form: FlatMove,
    ) -> Result<Vec<FlatMove>> {
        let mut forms = vec![form];
        for (term, frame) in terms {
            for form in std::mem::take(&mut forms) {
                forms.extend(self.option(term, &frame, form)?);
            }
        }
        Ok(forms)
    }

    /// One form for each slice that the call may lie on.
    fn calls(&self, game: GameId, args: &[Node], form: &FlatMove) -> Result<Vec<FlatMove>> {
        let mut forms = Vec::new();
        let mut is_known = false;
        for (place, Claim { slice, .. }) in self.claims.iter().enumerate() {
            if slice.game != game || slice.args.len() != args.len() {
                continue;
            }
            is_known = true;
            let fixed = (0..args.len()).filter(|slot| !slice.slots.contains(slot));
            let agrees = |slot: usize| {
                expression::equal(&args[slot], &Node::constant(slice.args[slot].clone()))
            };
            let guard = all(fixed.map(agrees));
            let call = Call {
                game: place,
                args: slice.slots.iter().map(|&slot| args[slot].clone()).collect(),
            };
            let mut form = guarded(form.clone(), &guard);
            form.iter_mut()
                .for_each(|form| form.calls.push(call.clone()));
            if guard.as_truth() == Some(true) {
                return Ok(Vec::from_iter(form));
            }
            forms.extend(form);
        }
        if is_known {
            return Ok(forms);
        }
        let name = text::shortened(&self.flattener.program.game(game).name);
        Err(Error::limit(format!(
            "play reaches `{name}`, whose law was not needed for the proof"
        )))
    }
}
