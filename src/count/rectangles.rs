//! Solves sums over rectangles of a game whose law is a nim product, with one factor for each variable.
//!
//! The product distributes over xor, so a rectangle's value is the product of the xors of the factors along its sides.

use super::algebra::{mentions_any, operands};
use super::summands::Summand;
use crate::base::{Budget, Error, Int, OrLimit, Result, Walked, text};
use crate::ir::{Binary, Function, Machine, Node, Op, Position, Program, Slice, Value};
use crate::law::Verdict;
use crate::nimber::{Nimber, nim_mul};
use crate::prove;
use crate::solve::{Grounds, Need, Solved, Solver};

/// A side this short is added up place by place. So is one up to the second length, if automata cannot add it up.
const SHORT_SIDE: i64 = 1 << 10;
const LONGEST_LISTED_SIDE: i64 = 1 << 26;

/// The first and the last value of each variable of a slice. None is empty.
type Rectangle = Vec<[Int; 2]>;

/// A move, with its positions written in the rule language.
pub(crate) struct WrittenMove {
    pub from: String,
    pub to: String,
    /// The whole position after the move.
    pub after: String,
}

/// A sum of rectangles of one slice, and of other terms that can be written out.
pub(super) struct Rectangles {
    pub slice: Slice,
    all: Vec<Rectangle>,
    others: Position,
}

/// A sum of one call, whose last loops each give one of its arguments a range of its own.
struct Tiling {
    outer: Vec<Node>,
    /// In the order of their places.
    sides: Vec<Side>,
    call: Node,
}

/// A loop whose variable is one whole argument of the call.
struct Side {
    variable: usize,
    place: usize,
    range: Node,
}

impl Tiling {
    fn of(program: &Program, term: &Node) -> Option<Self> {
        let mut outer = Vec::new();
        let mut call = term;
        while call.op == Op::Fold(Binary::Add) {
            let (clauses, body) = call.args[0].comprehension()?;
            outer.extend_from_slice(clauses);
            call = body;
        }
        let call = match call.op {
            // A definition with no variables but its parameters can be written out in the caller's frame.
            Op::Def(id) if program.def(id).slots == call.args.len() => {
                program.def(id).body.clone().with(&call.args)
            }
            _ => call.clone(),
        };
        let mut tiling = Self {
            outer,
            sides: Vec::new(),
            call,
        };
        while let Some(side) = tiling.last_side() {
            tiling.outer.pop();
            tiling.sides.push(side);
        }
        tiling.sides.sort_by_key(|side| side.place);
        (tiling.call.called_game().is_some() && tiling.sides.len() > 1).then_some(tiling)
    }

    /// The last outer loop, if it is a side.
    fn last_side(&self) -> Option<Side> {
        let (variable, range) = self.outer.last()?.simple_loop()?;
        let place = self
            .call
            .args
            .iter()
            .position(|arg| arg.is_slot(variable))?;
        let is_alone = self.call.count(|node| node.is_slot(variable)) == 1
            && self.sides.iter().all(|side| !side.range.mentions(variable));
        (is_alone && range.is_range()).then(|| Side {
            variable,
            place,
            range: range.clone(),
        })
    }

    /// The slice and the rectangle of one pass through the outer clauses, unless that is empty.
    fn rectangle(&self, machine: &mut Machine) -> Result<Option<(Slice, Rectangle)>> {
        let mut rectangle = Rectangle::new();
        for side in &self.sides {
            match machine.eval(&side.range)? {
                Value::Range(range) if range.length > 0 => rectangle.push(range.ends()),
                _ => return Ok(None),
            }
        }
        self.sides
            .iter()
            .for_each(|side| machine.set(side.variable, 0.into()));
        let template = machine.component(&self.call)?;
        Ok(Some((
            Slice::new(
                &template,
                self.sides.iter().map(|side| side.place).collect(),
            ),
            rectangle,
        )))
    }
}

/// Whether a condition that holds at the corners of a rectangle holds all through it.
fn is_settled_by_corners(condition: &Node, slots: &[usize]) -> bool {
    let is_affine = || {
        condition
            .args
            .iter()
            .all(|side| slots.iter().all(|&slot| side.is_affine_in(slot)))
    };
    match &condition.op {
        Op::Binary(Binary::And) => condition
            .args
            .iter()
            .all(|part| is_settled_by_corners(part, slots)),
        Op::Binary(op) if op.is_order() && is_affine() => true,
        Op::Chain(chain) if chain.iter().all(|op| op.is_order()) && is_affine() => true,
        _ => !mentions_any(condition, slots),
    }
}

impl Rectangles {
    /// The position's rectangles, if it has some, all on one slice.
    pub(super) fn of(
        program: &Program,
        summands: &[Summand],
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let mut machine = Machine::new(program, budget);
        let mut found = Vec::new();
        let mut others = Position::new();
        for Summand { formula, .. } in summands {
            let Some(tiling) = Tiling::of(program, &formula.root) else {
                let (position, _) = Machine::new(program, budget).position(formula)?;
                others.extend(position);
                continue;
            };
            let mut pass = |machine: &mut Machine| {
                budget.grow(&mut found, 1)?;
                found.extend(tiling.rectangle(machine)?);
                Ok(())
            };
            let walked = machine.framed(&[], formula.slots, |machine| {
                machine.each(&tiling.outer, &mut pass)
            });
            walked
                .finished()
                .map_err(|error| error.within(&formula.source))?;
        }
        let (slices, all): (Vec<Slice>, Vec<Rectangle>) = found.into_iter().unzip();
        let Some(slice) = slices
            .first()
            .filter(|first| slices.iter().all(|slice| slice == *first))
        else {
            return Ok(None);
        };
        let Some(rules) = program.game(slice.game).written() else {
            return Ok(None);
        };
        if !rules
            .domain
            .iter()
            .all(|domain| is_settled_by_corners(domain, &slice.slots))
        {
            return Ok(None);
        }
        for rectangle in &all {
            for corner in 0..1_usize << rectangle.len() {
                budget.spend(4)?;
                let ends = rectangle
                    .iter()
                    .enumerate()
                    .map(|(axis, side)| side[corner >> axis & 1].clone());
                let member = slice.member(&ends.collect::<Vec<_>>());
                if !machine.admits(&member)? {
                    return Err(machine.outside_domain(&member));
                }
            }
        }
        Ok(Some(Self {
            slice: slice.clone(),
            all,
            others,
        }))
    }

    fn text(&self, rectangle: &Rectangle, program: &Program) -> String {
        let params = &program.game(self.slice.game).params;
        let names: Vec<String> = self
            .slice
            .slots
            .iter()
            .map(|&slot| program.variable_name(params, slot))
            .collect();
        let loops = names
            .iter()
            .zip(rectangle)
            .map(|(name, [first, last])| format!("for {name} in {first}..={last}"));
        format!(
            "sum({} {})",
            self.slice.call(program, &names),
            text::joined(loops, " ")
        )
    }
}

/// The rectangles that are left when one cell is taken out.
fn without(rectangle: &Rectangle, cell: &[Int]) -> Vec<Rectangle> {
    let mut parts = Vec::new();
    let mut left = rectangle.clone();
    for (axis, at) in cell.iter().enumerate() {
        let [first, last] = &rectangle[axis];
        for side in [[first.clone(), at - 1], [at + 1, last.clone()]]
            .into_iter()
            .filter(|side| side[0] <= side[1])
        {
            left[axis] = side;
            parts.push(left.clone());
        }
        left[axis] = [at.clone(), at.clone()];
    }
    parts
}

/// Rectangles, with the factors of their law.
pub(super) struct Product<'a> {
    program: &'a Program,
    budget: &'a Budget,
    rectangles: &'a Rectangles,
    /// One for each variable. Each takes all the variables, and mentions only its own.
    factors: Vec<Function>,
}

impl<'a> Product<'a> {
    /// The product, if the law of the rectangles' slice is one.
    pub(super) fn new(
        program: &'a Program,
        rectangles: &'a Rectangles,
        law: &Function,
        budget: &'a Budget,
    ) -> Option<Self> {
        let count = law.params.len();
        let mut factors = vec![Vec::new(); count];
        for factor in operands(&law.body, Binary::NimMul) {
            let mut mentioned = (0..count).filter(|&slot| factor.mentions(slot));
            factors[mentioned.next().unwrap_or(0)].push(factor.clone());
            if mentioned.next().is_some() || factor.recurs() {
                return None;
            }
        }
        let product = |factors: Vec<Node>| {
            let body = factors
                .into_iter()
                .reduce(|left, right| left.join(Binary::NimMul, right));
            Function {
                body: body.unwrap_or(1.into()),
                ..law.clone()
            }
        };
        Some(Self {
            program,
            budget,
            rectangles,
            factors: factors.into_iter().map(product).collect(),
        })
    }

    /// The xor of one factor along a side.
    fn side(&self, axis: usize, side: &[Int; 2]) -> Result<Int> {
        let Self {
            program, budget, ..
        } = self;
        let factor = &self.factors[axis];
        let [first, last] = side;
        let length = last - first + 1;
        if length > SHORT_SIDE
            && let Some(xor) = prove::xor_along(program, factor, side, budget).or_limit()?
        {
            return Ok(xor);
        }
        let Some(length) = length
            .to_i64()
            .filter(|&length| length <= LONGEST_LISTED_SIDE)
        else {
            return Err(Error::limit(format!(
                "a factor of the law cannot be added up over {first}..={last}"
            )));
        };
        let mut machine = Machine::new(program, budget);
        (0..length).try_fold(Int::ZERO, |xor, offset| {
            budget.spend(2)?;
            let point = self
                .factors
                .iter()
                .map(|_| Value::Int(first + offset))
                .collect();
            Ok(xor ^ machine.apply(factor, point)?.int()?)
        })
    }

    fn rectangle(&self, rectangle: &Rectangle) -> Result<Int> {
        let mut sides = rectangle.iter().enumerate();
        sides.try_fold(Int::ONE, |all, (axis, side)| {
            nim_mul(&all, &self.side(axis, side)?, self.budget)
        })
    }

    /// The value of the whole position.
    pub(super) fn value(&self, solver: &mut Solver, grounds: &mut Grounds) -> Result<Nimber> {
        let others = solver.position(&self.rectangles.others, Need::Value, self.budget)?;
        let others = others.on(grounds).into_nimber().0;
        self.rectangles
            .all
            .iter()
            .try_fold(
                others,
                |xor, rectangle| Ok(xor ^ self.rectangle(rectangle)?),
            )
            .map(Nimber)
    }

    /// A cell whose value has a bit that the rectangle's value has. One half of such a rectangle always has the bit too.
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
    ) -> Result<Option<WrittenMove>> {
        let Self {
            program, budget, ..
        } = self;
        let Some(top) = total.top_bit() else {
            return Ok(None);
        };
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
        let solved = Solved {
            position: &terms,
            verdict: &Verdict::Value(total.clone()),
        };
        let Some(step) = solver.winning_step(solved, grounds, budget)? else {
            return Ok(None);
        };
        let mut parts: Vec<String> = all
            .iter()
            .map(|rectangle| self.rectangles.text(rectangle, program))
            .collect();
        let rest = step.after(&terms);
        if !rest.is_empty() || parts.is_empty() {
            parts.push(program.show(&rest));
        }
        Ok(Some(WrittenMove {
            from: program.show_piece(&step.from),
            to: program.show(&step.to),
            after: parts.join(" + "),
        }))
    }
}
