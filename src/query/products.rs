//! Solves sums over rectangles of a game whose law is a nim product, with one factor for each variable.
//!
//! The product distributes over xor, so a rectangle's value is the product of the xors of the factors along its sides.

use super::{Move, Session};
use crate::base::{Budget, Error, Int, OrLimit, Result, Walked, text};
use crate::ir::{Binary, Formula, Function, GameId, Machine, Node, Op, Position, Program, Value};
use crate::law::Verdict;
use crate::nimber::{Nimber, nim_mul};
use crate::prove::{self, Slice};
use crate::solve::{Grounds, Need, Solved, Solver};

/// A side this short is added up place by place. So is one up to the second length, if automata cannot add it up.
const SHORT_SIDE: i64 = 1 << 10;
const LONGEST_LISTED_SIDE: i64 = 1 << 26;

/// The first and the last value of each variable of a slice. None is empty.
type Rectangle = Vec<[Int; 2]>;

/// A sum of rectangles of one slice, and of other terms that can be written out.
pub(super) struct Rectangles {
    pub slice: Slice,
    all: Vec<Rectangle>,
    others: Position,
}

/// A sum of one call, whose last loops each give one of its arguments a range of its own.
struct Tiling {
    outer: Vec<Node>,
    /// The place of each such argument and its range, by place.
    sides: Vec<(usize, Node)>,
    variables: Vec<usize>,
    call: Node,
}

impl Tiling {
    fn of(term: &Node) -> Option<Self> {
        let mut outer = Vec::new();
        let mut call = term;
        while call.op == Op::Fold(Binary::Add) {
            let (clauses, body) = call.args[0].comprehension()?;
            outer.extend_from_slice(clauses);
            call = body;
        }
        let mut tiling = Self { outer, sides: Vec::new(), variables: Vec::new(), call: call.clone() };
        while let Some((variable, side)) = tiling.last_side() {
            tiling.outer.pop();
            tiling.sides.push(side);
            tiling.variables.push(variable);
        }
        tiling.sides.sort_by_key(|side| side.0);
        (call.called_game().is_some() && tiling.sides.len() > 1).then_some(tiling)
    }

    /// The variable of the last outer loop, and its side, if it makes one.
    fn last_side(&self) -> Option<(usize, (usize, Node))> {
        let (variable, range) = self.outer.last()?.simple_loop()?;
        let place = self.call.args.iter().position(|arg| arg.is_slot(variable))?;
        let is_alone = self.call.count(|node| node.is_slot(variable)) == 1
            && self.sides.iter().all(|side| !side.1.mentions(variable));
        (is_alone && range.is_range()).then(|| (variable, (place, range.clone())))
    }

    /// The slice and the rectangle of one pass through the outer clauses, unless that is empty.
    fn rectangle(&self, machine: &mut Machine) -> Result<Option<(Slice, Rectangle)>> {
        let mut rectangle = Rectangle::new();
        for (_, range) in &self.sides {
            match machine.eval(range)? {
                Value::Range(range) if range.length > 0 => rectangle.push(range.ends()),
                _ => return Ok(None),
            }
        }
        self.variables.iter().for_each(|&variable| machine.set(variable, 0.into()));
        let template = machine.component(&self.call)?;
        Ok(Some((Slice::new(&template, self.sides.iter().map(|side| side.0).collect()), rectangle)))
    }
}

/// Whether a condition that holds at the corners of a rectangle holds all through it.
fn is_settled_by_corners(condition: &Node, slots: &[usize]) -> bool {
    let is_affine = || condition.args.iter().all(|side| slots.iter().all(|&slot| side.is_affine_in(slot)));
    match &condition.op {
        Op::Binary(Binary::And) => condition.args.iter().all(|part| is_settled_by_corners(part, slots)),
        Op::Binary(op) if op.is_order() && is_affine() => true,
        Op::Chain(chain) if chain.iter().all(|op| op.is_order()) && is_affine() => true,
        _ => !slots.iter().any(|&slot| condition.mentions(slot)),
    }
}

impl Rectangles {
    /// The position's rectangles, if it has some, all on one slice.
    pub(super) fn of(program: &Program, formula: &Formula, budget: &Budget) -> Result<Option<Self>> {
        let root = &formula.root;
        let terms = if root.op == Op::Binary(Binary::Add) { &root.args[..] } else { std::slice::from_ref(root) };
        let mut machine = Machine::new(program, budget);
        let mut found = Vec::new();
        let mut others = Position::new();
        for term in terms {
            let Some(tiling) = Tiling::of(term) else {
                others.extend(
                    Machine::new(program, budget).position(&Formula { root: term.clone(), ..formula.clone() })?.0,
                );
                continue;
            };
            let mut pass = |machine: &mut Machine| {
                budget.grow(&mut found, 1)?;
                found.extend(tiling.rectangle(machine)?);
                Ok(())
            };
            let walked = machine.framed(&[], formula.slots, |machine| machine.each(&tiling.outer, &mut pass));
            walked.finished().map_err(|error| error.within(&formula.source))?;
        }
        let (slices, all): (Vec<Slice>, Vec<Rectangle>) = found.into_iter().unzip();
        let Some(slice) = slices.first().filter(|first| slices.iter().all(|own| own == *first)) else {
            return Ok(None);
        };
        let Some(rules) = program.game(slice.game).written() else { return Ok(None) };
        if !rules.domain.iter().all(|domain| is_settled_by_corners(domain, &slice.slots)) {
            return Ok(None);
        }
        for rectangle in &all {
            for corner in 0..1_usize << rectangle.len() {
                budget.spend(4)?;
                let ends = rectangle.iter().enumerate().map(|(axis, side)| side[corner >> axis & 1].clone());
                let member = slice.member(&ends.collect::<Vec<_>>());
                if !machine.admits(&member)? {
                    return Err(machine.outside_domain(&member));
                }
            }
        }
        Ok(Some(Self { slice: slice.clone(), all, others }))
    }

    /// The games that the position names.
    pub(super) fn games(&self) -> impl Iterator<Item = GameId> {
        self.others.iter().map(|term| term.piece.sample().game).chain([self.slice.game])
    }

    fn text(&self, rectangle: &Rectangle, program: &Program) -> String {
        let params = &program.game(self.slice.game).params;
        let names: Vec<String> = self.slice.slots.iter().map(|&slot| program.variable_name(params, slot)).collect();
        let loops = names.iter().zip(rectangle).map(|(name, [first, last])| format!("for {name} in {first}..={last}"));
        format!("sum({} {})", self.slice.call(program, &names), text::joined(loops, " "))
    }
}

/// The rectangles that are left when one cell is taken out.
fn without(rectangle: &Rectangle, cell: &[Int]) -> Vec<Rectangle> {
    let mut parts = Vec::new();
    let mut left = rectangle.clone();
    for (axis, at) in cell.iter().enumerate() {
        let [first, last] = &rectangle[axis];
        for side in [[first.clone(), at - 1], [at + 1, last.clone()]].into_iter().filter(|side| side[0] <= side[1]) {
            left[axis] = side;
            parts.push(left.clone());
        }
        left[axis] = [at.clone(), at.clone()];
    }
    parts
}

/// Rectangles, with the factors of their law.
pub(super) struct Product<'a> {
    session: &'a Session<'a>,
    rectangles: &'a Rectangles,
    /// One for each variable. Each takes all the variables, and mentions only its own.
    factors: Vec<Function>,
}

fn factors_of(node: &Node) -> Vec<&Node> {
    if node.op == Op::Binary(Binary::NimMul) { node.args.iter().flat_map(factors_of).collect() } else { vec![node] }
}

impl<'a> Product<'a> {
    /// The product, if the law of the rectangles' slice is one.
    pub(super) fn new(session: &'a Session<'a>, rectangles: &'a Rectangles, law: &Function) -> Option<Self> {
        let count = law.params.len();
        let mut bodies: Vec<Option<Node>> = vec![None; count];
        for factor in factors_of(&law.body) {
            let mut mentioned = (0..count).filter(|&slot| factor.mentions(slot));
            let body = &mut bodies[mentioned.next().unwrap_or(0)];
            if mentioned.next().is_some() || factor.recurs() {
                return None;
            }
            *body = Some(body.take().map_or_else(|| factor.clone(), |own| own.join(Binary::NimMul, factor.clone())));
        }
        let factor = |body: Option<Node>| Function { body: body.unwrap_or(1.into()), ..law.clone() };
        Some(Self { session, rectangles, factors: bodies.into_iter().map(factor).collect() })
    }

    /// The xor of one factor along a side.
    fn side(&self, axis: usize, side: &[Int; 2]) -> Result<Int> {
        let Session { program, budget, .. } = self.session;
        let factor = &self.factors[axis];
        let [first, last] = side;
        let length = last - first + 1;
        if length > SHORT_SIDE
            && let Some(xor) = prove::xor_along(program, factor, side, budget).or_limit()?
        {
            return Ok(xor);
        }
        let Some(length) = length.to_i64().filter(|&length| length <= LONGEST_LISTED_SIDE) else {
            return Err(Error::limit(format!("a factor of the law cannot be added up over {first}..={last}")));
        };
        let mut machine = Machine::new(program, budget);
        (0..length).try_fold(Int::ZERO, |xor, offset| {
            budget.spend(2)?;
            let point = self.factors.iter().map(|_| Value::Int(first + offset)).collect();
            Ok(xor ^ machine.apply(factor, point)?.int()?)
        })
    }

    fn rectangle(&self, rectangle: &Rectangle) -> Result<Int> {
        let mut sides = rectangle.iter().enumerate();
        sides.try_fold(Int::ONE, |all, (axis, side)| nim_mul(&all, &self.side(axis, side)?, &self.session.budget))
    }

    /// The value of the whole position.
    pub(super) fn value(&self, solver: &mut Solver, grounds: &mut Grounds) -> Result<Nimber> {
        let others = solver.position(&self.rectangles.others, Need::Value, &self.session.budget)?;
        let others = others.on(grounds).into_nimber().0;
        self.rectangles.all.iter().try_fold(others, |xor, own| Ok(xor ^ self.rectangle(own)?)).map(Nimber)
    }

    /// A cell whose value holds a bit that the rectangle's does: one half of the rectangle always holds it too.
    fn holder(&self, rectangle: &Rectangle, bit: u64) -> Result<Vec<Int>> {
        let mut part = rectangle.clone();
        for axis in 0..part.len() {
            while part[axis][0] < part[axis][1] {
                let [first, last] = part[axis].clone();
                let middle = (&first + &last).shift_right(1);
                part[axis] = [first, middle.clone()];
                if !self.rectangle(&part)?.bit(bit) {
                    part[axis] = [middle + 1, last];
                }
            }
        }
        Ok(part.into_iter().map(|[at, _]| at).collect())
    }

    /// A winning move, whose own grounds join `grounds`.
    pub(super) fn winning_move(
        &self,
        solver: &mut Solver,
        total: &Nimber,
        grounds: &mut Grounds,
    ) -> Result<Option<Move>> {
        let Session { program, budget, .. } = self.session;
        let Some(top) = total.top_bit() else { return Ok(None) };
        let mut all = self.rectangles.all.clone();
        let mut terms = self.rectangles.others.clone();
        for (index, rectangle) in self.rectangles.all.iter().enumerate() {
            if self.rectangle(rectangle)?.bit(top) {
                let cell = self.holder(rectangle, top)?;
                let member = self.rectangles.slice.member(&cell);
                all.splice(index..=index, without(rectangle, &cell));
                terms.insert(0, member.into());
                break;
            }
        }
        let solved = Solved { position: &terms, verdict: &Verdict::Value(total.clone()) };
        let Some(step) = solver.winning_step(solved, grounds, budget)? else { return Ok(None) };
        let after = Some(step.after(&terms)).filter(|after| !after.is_empty() || all.is_empty());
        let parts = all.iter().map(|own| self.rectangles.text(own, program)).chain(after.map(|own| program.show(&own)));
        Ok(Some(Move::written(program.show_piece(&step.from), program.show(&step.to), text::joined(parts, " + "))))
    }
}
