//! The interpreter of positions: building them, and listing their options.

use std::sync::Arc;

use super::loops::Pass;
use crate::base::{Error, Halt, Int, Result, Walk, Walked, stop_if, text};
use crate::ir::{
    Args, Binary, Board, Coins, Component, DefId, Formula, Machine, Membership, Move, Node, Op,
    Piece, Position, Question, Referee, Rules, Run, Term, Type, Value,
};

/// The steps that one option costs, beyond the passes through its loops.
const OPTION_STEPS: u64 = 2;

/// Chooses which passes to make through a move's clauses.
type Passes<'w, 'a> = dyn FnMut(&mut Machine<'a>, &Move, &mut Pass<'_, 'a>) -> Walk + 'w;

/// A component as the user wrote it: by a call of a definition.
pub(crate) struct Alias {
    pub component: Component,
    pub def: DefId,
    pub args: Args,
}

impl<'a> Machine<'a> {
    /// The position that a user asks about, and the aliases in it. Its sums over ranges stay runs, and all of it must
    /// lie in its domain.
    pub(crate) fn position(&mut self, formula: &Formula) -> Result<(Position, Vec<Alias>)> {
        let mut terms = Vec::new();
        self.longest_expansion = 1;
        self.aliases = Some(Vec::new());
        self.emit_formula(formula, &mut terms)?;
        let aliases = self.aliases.take().unwrap_or_default();
        self.require_inside(&terms).map(|()| (terms, aliases))
    }

    /// Fails unless all of the position lies in its domain.
    pub(crate) fn require_inside(&mut self, position: &[Term]) -> Result<()> {
        for term in position {
            if let Membership::Outside(outsider) = self.membership(&term.piece)? {
                return Err(self.outside_domain(&outsider));
            }
        }
        Ok(())
    }

    /// The machine for a problem, whose sums over ranges stay runs.
    pub(crate) fn refereed(mut self, referee: &'a Referee<'a>) -> Self {
        self.longest_expansion = 1;
        self.aliases = Some(Vec::new());
        self.referee = Some(referee);
        self
    }

    /// The position that a problem names. One that a variable holds is shared.
    pub(crate) fn named_position(&mut self, node: &Node) -> Result<Arc<Position>> {
        if let Op::Slot(slot) = node.op
            && let Value::Position(position) = self.slot(slot)
        {
            return Ok(position.clone());
        }
        self.terms(node).map(Arc::new)
    }

    pub(super) fn ask(&mut self, question: Question, node: &Node) -> Result<Value> {
        let position = self.named_position(node)?;
        let aliases = self
            .aliases
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default();
        let referee = self.referee.ok_or_else(|| {
            Error::input(format!(
                "only a `problem` can call a definition that asks `{}(...)`",
                question.name()
            ))
        });
        referee?(question, &position, aliases)
    }

    /// The position that a node gives in a frame. It may lie outside its domain.
    pub(crate) fn position_in(&mut self, frame: &[Value], node: &Node) -> Result<Position> {
        self.framed(frame, frame.len(), |machine| machine.terms(node))
    }

    /// The position that `node` stands for in the present frame.
    pub(in crate::ir) fn terms(&mut self, node: &Node) -> Result<Position> {
        let mut terms = Vec::new();
        self.emit(node, &mut terms).map(|()| terms)
    }

    fn emit_formula(&mut self, formula: &Formula, terms: &mut Position) -> Result<()> {
        let built = self.framed(&[], formula.slots, |machine| {
            machine.emit(&formula.root, terms)
        });
        built.map_err(|error| error.within(&formula.source))
    }

    fn emit_def(&mut self, def: DefId, nodes: &[Node], terms: &mut Position) -> Result<()> {
        let args = self.eval_all(nodes)?;
        let written = self.aliases.is_some().then(|| args.clone());
        let start = terms.len();
        self.call(self.program.def(def), args, |machine, body| {
            machine.emit(body, terms)
        })?;
        if let (
            Some(aliases),
            Some(args),
            [
                Term {
                    copies: Int::Small(1),
                    piece: Piece::One(component),
                },
            ],
        ) = (&mut self.aliases, written, &terms[start..])
        {
            self.budget.grow(aliases, 1)?;
            aliases.push(Alias {
                component: component.clone(),
                def,
                args,
            });
        }
        Ok(())
    }

    /// Appends the terms of a node that must be a position.
    #[inline]
    fn emit(&mut self, node: &Node, terms: &mut Position) -> Result<()> {
        self.emit_terms(node, terms)
            .map_err(|error| error.at(node.span))
    }

    fn emit_terms(&mut self, node: &Node, terms: &mut Position) -> Result<()> {
        let args = &node.args[..];
        match &node.op {
            Op::Game(_) => {
                let component = self.component(node)?;
                self.budget.count(2);
                self.budget.grow(terms, 1)?;
                terms.push(component.into());
            }
            Op::End => {}
            Op::Binary(Binary::Add) => args.iter().try_for_each(|arg| self.emit(arg, terms))?,
            Op::If => self
                .branch(args)
                .and_then(|branch| self.emit(branch, terms))?,
            Op::Def(id) => self.emit_def(*id, args, terms)?,
            Op::Included(formula) => self.emit_formula(formula, terms)?,
            Op::Binary(Binary::Multiply) => self.emit_copies(args, terms)?,
            Op::Fold(Binary::Add) if matches!(args[0].op, Op::Each) => {
                self.emit_sum(&args[0], terms)?
            }
            Op::Fold(Binary::Add) => self
                .eval(&args[0])?
                .iter()?
                .try_for_each(|item| self.emit_value(&item, terms))?,
            Op::Board { axes, marks } => {
                let template = self.component(&args[0])?;
                let coins = self.eval(&args[1]).and_then(|drawing| match &drawing {
                    Value::List(rows) => {
                        let rows = rows
                            .items
                            .iter()
                            .map(Value::str)
                            .collect::<Result<Vec<_>>>()?;
                        Coins::parse(&rows.join("/"), *marks, "coin", self.budget)
                    }
                    _ => Coins::parse(drawing.str()?, *marks, "coin", self.budget),
                });
                let coins = coins.map_err(|error| error.at(args[1].span))?;
                if axes.len() == 1 && coins.rows > 1 {
                    return Err(Error::input(format!(
                        "this game is played on one row of coins, but the board has {}",
                        coins.rows
                    )));
                }
                terms.push(
                    Piece::Board(Arc::new(Board {
                        template,
                        axes: axes[..].into(),
                        marks: *marks,
                        coins,
                    }))
                    .into(),
                );
            }
            _ => self
                .eval(node)
                .and_then(|value| self.emit_value(&value, terms))?,
        }
        Ok(())
    }

    fn emit_value(&self, value: &Value, terms: &mut Position) -> Result<()> {
        let Value::Position(more) = value else {
            return Err(value.mismatch("a position"));
        };
        self.budget.grow(terms, more.len())?;
        terms.extend_from_slice(more);
        Ok(())
    }

    /// The component that a call of a game names.
    #[inline]
    pub(crate) fn component(&mut self, call: &Node) -> Result<Component> {
        let Op::Game(game) = call.op else {
            unreachable!("only calls of games are passed here")
        };
        let mut args = self.eval_all(&call.args)?;
        for (arg, node) in args
            .iter_mut()
            .zip(&call.args)
            .filter(|(arg, _)| !matches!(arg, Value::Int(_)))
        {
            if holds_position(arg) {
                return Err(Error::input("a position cannot be a game's argument").at(node.span));
            }
            arg.normalise()?;
        }
        Ok(Component { game, args })
    }

    fn emit_copies(&mut self, factors: &[Node], terms: &mut Position) -> Result<()> {
        let reversed = factors[0].ty == Type::Position || factors[1].ty == Type::Int;
        let (count, position) = if reversed {
            (&factors[1], &factors[0])
        } else {
            (&factors[0], &factors[1])
        };
        let (copies, position) = match self.eval(count)? {
            Value::Position(_) if !reversed => (self.int(position)?, count),
            copies => (
                copies.int().map_err(|error| error.at(count.span))?.clone(),
                position,
            ),
        };
        if copies.is_negative() {
            return Err(
                Error::input(format!("the number of copies is negative ({copies})")).at(count.span),
            );
        }
        let start = terms.len();
        self.emit(position, terms)?;
        for term in &mut terms[start..] {
            term.copies = (&term.copies * &copies).bounded()?;
        }
        if copies.is_zero() {
            terms.truncate(start);
        }
        Ok(())
    }

    fn emit_sum(&mut self, comprehension: &Node, terms: &mut Position) -> Result<()> {
        let (clauses, body) = comprehension.clauses();
        if let [clause] = clauses
            && let Some((slot, source)) = clause.simple_loop()
            && !source.is_stream()
            && forms_runs(body, slot)
            && let Value::Range(range) = self.eval(source)?
            && range.length > self.longest_expansion
        {
            self.set(slot, range.first.clone().into());
            let first = self.terms(body)?;
            self.set(slot, range.at(&Int::ONE).into());
            let second = self.terms(body)?;
            if let Some(runs) = first
                .into_iter()
                .zip(second)
                .map(|pair| run(pair, &range.length))
                .collect::<Option<Position>>()
            {
                terms.extend(runs);
                return Ok(());
            }
        }
        self.each(clauses, &mut |machine| Ok(machine.emit(body, terms)?))
            .finished()
    }

    /// Shows each option of `component` to `visit`, once for each pass through a move's clauses.
    pub(crate) fn options(
        &mut self,
        component: &Component,
        visit: &mut dyn FnMut(&[Term]) -> Walk,
    ) -> Walk {
        self.options_by(component, visit, &mut |machine, form, pass| {
            machine.each(&form.clauses, pass)
        })
    }

    /// The first option of `component` that `fits`.
    pub(crate) fn find_option(
        &mut self,
        component: &Component,
        fits: impl FnMut(&[Term]) -> Result<bool>,
    ) -> Result<Option<Position>> {
        first_fitting(|visit| self.options(component, visit), fits)
    }

    /// Whether `component` has a move.
    pub(crate) fn has_option(&mut self, component: &Component) -> Result<bool> {
        self.options(component, &mut |_| Err(Halt::Stopped))
            .stopped()
    }

    /// The slow twin of [`Machine::options`], which takes the moves as they were written.
    #[cfg(test)]
    pub(crate) fn options_as_written(
        &mut self,
        component: &Component,
        visit: &mut dyn FnMut(&[Term]) -> Walk,
    ) -> Walk {
        let mut written = self
            .program
            .game(component.game)
            .written()
            .into_iter()
            .flat_map(|rules| &rules.as_written);
        self.options_by(component, visit, &mut |machine, _, pass| {
            machine.each(written.next().unwrap().clauses().0, pass)
        })
    }

    /// Like [`Machine::options`], but `walk` chooses the passes through each move's clauses.
    pub(super) fn options_by(
        &mut self,
        component: &Component,
        visit: &mut dyn FnMut(&[Term]) -> Walk,
        walk: &mut Passes<'_, 'a>,
    ) -> Walk {
        let written = match &self.program.game(component.game).rules {
            Rules::Written(written) => written,
            Rules::Native(rules) => {
                return rules.options(&component.args, self.budget, &mut |option| {
                    self.budget.spend(2 * OPTION_STEPS)?;
                    visit(
                        &option
                            .iter()
                            .map(|args| {
                                Component {
                                    game: component.game,
                                    args: args.clone(),
                                }
                                .into()
                            })
                            .collect::<Position>(),
                    )
                });
            }
        };
        let mut terms = Vec::new();
        let walked = self.framed(&component.args, written.slots, |machine| {
            written.moves.iter().try_for_each(|form| {
                walk(machine, form, &mut |machine| {
                    machine.budget.spend(OPTION_STEPS)?;
                    terms.clear();
                    machine.emit(&form.option, &mut terms)?;
                    if machine.is_move(component, &terms)? {
                        visit(&terms)
                    } else {
                        Ok(())
                    }
                })
            })
        });
        walked.map_failure(|error| {
            self.program
                .happened_at(error.within(&written.source), component)
        })
    }

    /// Whether all of an option lies in its domain. Warns if only part does, which is often a slip in the rules.
    #[inline]
    fn is_move(&mut self, from: &Component, option: &[Term]) -> Result<bool> {
        let mut outside = None;
        let mut inside = false;
        for term in option {
            match self.outsider(&term.piece)? {
                Some(component) => outside = Some(component),
                None => inside = true,
            }
        }
        let Some(outsider) = outside else {
            return Ok(true);
        };
        if inside {
            self.program.warning.get_or_init(|| {
                let program = self.program;
                let [from, outsider] = [from, &outsider].map(|component| program.brief(component));
                let option = text::shortened(&program.show(option));
                format!(
                    "{from} -> {option} is not a move, because {outsider} is outside its domain"
                )
            });
        }
        Ok(false)
    }

    /// Shows the coins that each move on `board` turns over.
    pub(crate) fn turns(
        &mut self,
        board: &Board,
        visit: &mut dyn FnMut(&[[usize; 2]]) -> Walk,
    ) -> Walk {
        let checker = Machine::new(self.program, self.budget);
        board.coins.live().try_for_each(|anchor| {
            self.options(&board.component(anchor), &mut |option| {
                visit(&checker.turned(board, anchor, option)?)
            })
        })
    }

    /// The coins, in reading order, that the move from the coin at `anchor` to `option` turns over.
    pub(crate) fn turned(
        &self,
        board: &Board,
        anchor: [usize; 2],
        option: &[Term],
    ) -> Result<Vec<[usize; 2]>> {
        let mut cells = vec![anchor];
        for term in option {
            for component in term.piece.components() {
                self.budget.spend(4)?;
                let cell = board.cell(&component).ok_or_else(|| {
                    let [from, to] =
                        [&board.component(anchor), &component].map(|component| self.program.show_component(component));
                    Error::input(format!("a move from {from} reaches {to}, which is off the board"))
                        .help("coins count from 1: a condition such as `where i >= 1` keeps moves on the board")
                })?;
                if term.copies.is_odd() {
                    cells.push(cell);
                }
            }
        }
        cells.sort_unstable();
        Ok(cells
            .chunk_by(|a, b| a == b)
            .filter(|same| same.len() % 2 == 1)
            .map(|same| same[0])
            .collect())
    }
}

/// The first of some `options` that `fits`.
pub(super) fn first_fitting(
    options: impl FnOnce(&mut dyn FnMut(&[Term]) -> Walk) -> Walk,
    mut fits: impl FnMut(&[Term]) -> Result<bool>,
) -> Result<Option<Position>> {
    let mut found = None;
    let walk = options(&mut |option| {
        found = fits(option)?.then(|| option.to_vec());
        stop_if(found.is_some())
    });
    walk.finished().map(|()| found)
}

fn holds_position(value: &Value) -> bool {
    match value {
        Value::Position(_) => true,
        Value::List(list) => list.holds_position,
        _ => false,
    }
}

/// Whether a sum of `body` over the slot is a few runs: every call's arguments are affine in it, and nothing else moves.
fn forms_runs(body: &Node, slot: usize) -> bool {
    match body.op {
        Op::Game(_) => body.args.iter().all(|arg| arg.is_affine_in(slot)),
        Op::Binary(Binary::Add | Binary::Multiply) => {
            body.args.iter().all(|arg| forms_runs(arg, slot))
        }
        _ => !body.mentions(slot),
    }
}

/// The term that continues its first two members to `count`, if they differ in at most one integer.
fn run((first, second): (Term, Term), count: &Int) -> Option<Term> {
    if first == second {
        return Some(Term {
            copies: first.copies * count,
            piece: first.piece,
        });
    }
    let (Piece::One(template), Piece::One(next)) = (first.piece, second.piece) else {
        return None;
    };
    let mut moving =
        (0..template.args.len()).filter(|&slot| template.args[slot] != next.args[slot]);
    let (Some(slot), None) = (moving.next(), moving.next()) else {
        return None;
    };
    let start = template.args[slot].as_int()?.clone();
    let step = next.args[slot].as_int()? - &start;
    let least = if step.is_negative() {
        start + &step * (count - 1)
    } else {
        start
    };
    let run = Run {
        template,
        slot,
        first: least,
        step: step.abs(),
        count: count.clone(),
    };
    Some(Term {
        copies: first.copies,
        piece: Piece::Run(Arc::new(run)),
    })
}
