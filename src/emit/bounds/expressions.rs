//! The shape of each kind of expression.

use super::order::atom;
use super::shape::most_steps;
use super::{Analysis, Frame, Interval, Shape};
use crate::base::{Int, Result, stack};
use crate::ir::{Binary, Fate, ListFunction, Node, Op, Pattern, Unary};

/// A condition that may come out either way.
const TRUTH: Shape = Shape::Truth(None);

impl<'n> Analysis<'n> {
    /// The shape of a node at this place. It is also joined to all that the node has given in this instance.
    pub(super) fn shape(&mut self, node: &'n Node, frame: &mut Frame<'n>) -> Result<Shape> {
        self.budget.spend(20)?;
        self.unfinished += 1;
        let shape = stack::for_level(|| self.unguarded(node, frame));
        self.unfinished -= 1;
        let mut shape = frame.known.met(node, shape?);
        if let (Op::Binary(Binary::Subtract), Shape::Integer(bounds)) = (&node.op, &shape)
            && !bounds.is_natural()
            && frame
                .known
                .form(node)
                .is_some_and(|form| frame.known.reaches(&form, 0))
        {
            shape = frame.known.met(node, bounds.not_below(0).into());
        }
        if let (Op::Binary(Binary::Add), Shape::Integer(bounds)) = (&node.op, &shape)
            && let Some(most) = frame
                .known
                .form(node)
                .and_then(|form| frame.known.most_by_one_fact(&form))
            && let Some(tighter) = bounds.meet(&Interval::at_most(most))
        {
            shape = frame.known.met(node, tighter.into());
        }
        let all = self.instances[frame.instance]
            .shapes
            .entry(node)
            .or_default();
        *all = all.join(&shape);
        Ok(shape)
    }

    /// The shape of a node before the guards around it narrow it.
    fn unguarded(&mut self, node: &'n Node, frame: &mut Frame<'n>) -> Result<Shape> {
        match &node.op {
            Op::Const(value) => return Ok(Shape::of(value)),
            Op::Slot(slot) => return Ok(frame.slots[*slot].clone()),
            Op::If => return self.choice(&node.args, frame),
            Op::Binary(op @ (Binary::And | Binary::Or)) => {
                return self.lazily(&node.args, *op == Binary::Or, frame);
            }
            Op::Chain(chain) => return self.chain(chain, &node.args, frame),
            Op::Each => return self.comprehension(node, frame),
            _ => {}
        }
        let args: Vec<Shape> = node
            .args
            .iter()
            .map(|arg| self.shape(arg, frame))
            .collect::<Result<_>>()?;
        if args.contains(&Shape::Never) {
            return Ok(Shape::Never);
        }
        self.instances[frame.instance].may_fault |= may_fault(node, &args, frame);
        Ok(match (&node.op, &args[..]) {
            (Op::Def(def), _) => self.call_at(node, *def, args, frame)?,
            (Op::Recur, _) => {
                let def = self.instances[frame.instance]
                    .def
                    .expect("only a function recurs");
                self.call_at(node, def, args, frame)?
            }
            (Op::List, _) => Shape::list(Interval::exactly(args.len()), Shape::any_of(args)),
            (Op::Unary(Unary::Not), [Shape::Truth(holds)]) => {
                Shape::Truth(holds.map(|holds| !holds))
            }
            (Op::Unary(Unary::IsPrime), [Shape::Integer(_)]) => TRUTH,
            (Op::Unary(op), [Shape::Integer(operand)]) if *op != Unary::Not => {
                operand.under(*op).into()
            }
            (Op::Binary(op), _) if op.gives_truth() => {
                Shape::Truth(compared(*op, &args[0], &node.args, frame))
            }
            (Op::Binary(op), [first, rest @ ..]) => rest
                .iter()
                .fold(first.clone(), |left, right| binary(*op, &left, right)),
            (Op::Fold(op), [list]) => fold(*op, list),
            (Op::Function(function), _) => list_function(*function, &args).unwrap_or(Shape::Mixed),
            _ => Shape::Mixed,
        })
    }

    /// Runs `work` where a condition, which gave `truth`, came out as `holds`, unless it cannot.
    fn given(
        &mut self,
        condition: &'n Node,
        truth: &Shape,
        holds: bool,
        frame: &mut Frame<'n>,
        work: impl FnOnce(&mut Self, &mut Frame<'n>) -> Result<Shape>,
    ) -> Result<Shape> {
        if *truth != TRUTH && *truth != Shape::Truth(Some(holds)) {
            return Ok(Shape::Never);
        }
        let extent = frame.known.extent();
        frame.known.assume(condition, holds);
        let shape = work(self, frame)?;
        frame.known.forget(extent);
        Ok(shape)
    }

    fn choice(&mut self, args: &'n [Node], frame: &mut Frame<'n>) -> Result<Shape> {
        let truth = self.shape(&args[0], frame)?;
        let yes = self.given(&args[0], &truth, true, frame, |analysis, frame| {
            analysis.shape(&args[1], frame)
        })?;
        let no = self.given(&args[0], &truth, false, frame, |analysis, frame| {
            analysis.shape(&args[2], frame)
        })?;
        Ok(yes.join(&no))
    }

    /// `or` if `decisive` is true, and else `and`.
    fn lazily(&mut self, args: &'n [Node], decisive: bool, frame: &mut Frame<'n>) -> Result<Shape> {
        let truth = self.shape(&args[0], frame)?;
        if args.len() == 1 {
            return Ok(truth);
        }
        let rest = self.given(&args[0], &truth, !decisive, frame, |analysis, frame| {
            analysis.lazily(&args[1..], decisive, frame)
        })?;
        let may_decide = truth == TRUTH || truth == Shape::Truth(Some(decisive));
        Ok(if may_decide {
            rest.join(&Shape::Truth(Some(decisive)))
        } else {
            rest
        })
    }

    /// Comparisons in a row. An operand is reached only if the comparisons before it hold.
    fn chain(
        &mut self,
        chain: &[Binary],
        args: &'n [Node],
        frame: &mut Frame<'n>,
    ) -> Result<Shape> {
        let mut left = self.shape(&args[0], frame)?;
        let mut early = Shape::Never;
        for (&op, sides) in chain.iter().zip(args.windows(2)) {
            let right = self.shape(&sides[1], frame)?;
            if left == Shape::Never || right == Shape::Never {
                return Ok(early);
            }
            match compared(op, &left, sides, frame) {
                Some(true) => {}
                Some(false) => return Ok(Shape::Truth(Some(false))),
                None => early = Shape::Truth(Some(false)),
            }
            left = right;
        }
        Ok(early.join(&Shape::Truth(Some(true))))
    }

    fn comprehension(&mut self, node: &'n Node, frame: &mut Frame<'n>) -> Result<Shape> {
        let (clauses, body) = node.clauses();
        let extent = frame.known.extent();
        let mut passes = Interval::exactly(1);
        for clause in clauses {
            passes = passes.with(Binary::Multiply, &self.clause(clause, frame)?);
            if passes.most.is_zero() {
                break;
            }
        }
        let item = if passes.most.is_zero() {
            Shape::Never
        } else {
            self.shape(body, frame)?
        };
        frame.known.forget(extent);
        Ok(Shape::list(passes.clone(), item).resized(passes))
    }

    /// Enters a clause, and says how many passes it makes.
    fn clause(&mut self, clause: &'n Node, frame: &mut Frame<'n>) -> Result<Interval> {
        let source = &clause.args[0];
        let shape = self.shape(source, frame)?;
        match (&clause.op, &shape) {
            (_, Shape::Never) | (Op::For(_) | Op::Filter(_), Shape::Truth(Some(false))) => {
                Ok(Interval::exactly(0))
            }
            (Op::Let(pattern), _) => {
                self.name(pattern, source, shape, frame);
                Ok(Interval::exactly(1))
            }
            (Op::For(pattern), _) => {
                self.bind(pattern, shape.item(), frame);
                if let Pattern::Bind { slot, .. } = pattern {
                    self.place_in(*slot, source, frame);
                }
                let mut passes = shape.length().cloned().unwrap_or_else(Interval::natural);
                if passes.most.is_zero() {
                    return Ok(passes);
                }
                for cut in &clause.args[1..] {
                    self.shape(&cut.args[0], frame)?;
                    frame.known.add_natural(frame.known.form(&cut.args[0]));
                    frame.known.narrow(&cut.args[0], Interval::natural());
                    passes.least = Int::ZERO;
                }
                Ok(passes)
            }
            _ => {
                frame.known.assume(source, true);
                Ok(Interval::new(i64::from(shape != TRUTH), 1))
            }
        }
    }

    /// Binds a `let`, whose value has been met.
    pub(super) fn name(
        &mut self,
        pattern: &Pattern,
        value: &'n Node,
        shape: Shape,
        frame: &mut Frame<'n>,
    ) {
        self.bind(pattern, shape, frame);
        if let Pattern::Bind { slot, .. } = pattern {
            self.place_between(*slot, Some(value), Some((value, 0)), frame);
        }
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, shape: Shape, frame: &mut Frame<'n>) {
        match pattern {
            Pattern::Bind { slot, .. } => self.set(frame, *slot, shape),
            Pattern::Tuple(parts) => {
                self.instances[frame.instance].may_fault |=
                    shape.length() != Some(&Interval::exactly(parts.len()));
                parts
                    .iter()
                    .for_each(|part| self.bind(part, shape.item(), frame));
            }
        }
    }

    /// Notes where a variable lies, as one of the items of `source`.
    pub(super) fn place_in(&mut self, slot: usize, source: &'n Node, frame: &mut Frame<'n>) {
        match (&source.op, &source.args[..]) {
            (Op::Binary(op), [first, last]) if source.is_range() => {
                self.place_between(
                    slot,
                    Some(first),
                    Some((last, i64::from(*op == Binary::Until))),
                    frame,
                );
            }
            (
                Op::Function(
                    ListFunction::Divisors | ListFunction::PrimeFactors | ListFunction::Digits,
                ),
                [number, ..],
            ) => {
                self.place_between(slot, None, Some((number, 0)), frame);
            }
            (
                Op::Function(ListFunction::Reversed | ListFunction::Sorted | ListFunction::Unique),
                [list],
            ) => {
                self.place_in(slot, list, frame);
            }
            _ => {}
        }
    }

    /// `high` comes with how far the variable stays below it.
    fn place_between(
        &mut self,
        slot: usize,
        low: Option<&'n Node>,
        high: Option<(&'n Node, i64)>,
        frame: &mut Frame<'n>,
    ) {
        let Shape::Integer(bounds) = &frame.slots[slot] else {
            return;
        };
        let variable = atom(&self.variables[slot], bounds);
        let known = &mut frame.known;
        known.add_natural(low.and_then(|low| Some(variable.clone().plus(-1, &known.form(low)?))));
        known.add_natural(
            high.and_then(|(high, slack)| {
                Some(known.form(high)?.plus(-1, &variable).shifted(-slack))
            }),
        );
    }
}

/// The truth of a comparison whose sides have been met, if it is always the same. `left` is the shape of the first.
fn compared<'n>(op: Binary, left: &Shape, sides: &'n [Node], frame: &Frame<'n>) -> Option<bool> {
    if op.is_order() && left.integer().is_some() {
        frame.known.decides(op, &sides[0], &sides[1])
    } else {
        None
    }
}

fn may_fault<'n>(node: &'n Node, args: &[Shape], frame: &Frame<'n>) -> bool {
    let may_be_below = |place: usize, floor: i64| {
        args[place]
            .integer()
            .is_none_or(|bounds| bounds.least < floor)
    };
    let may_be_outside = || {
        let is_short = args[1]
            .integer()
            .zip(args[0].length())
            .is_some_and(|(index, length)| index.most < length.least);
        let room = frame
            .known
            .length(&node.args[0])
            .zip(frame.known.form(&node.args[1]));
        may_be_below(1, 0)
            || !is_short
                && !room
                    .is_some_and(|(length, index)| frame.known.reaches(&length.plus(-1, &index), 1))
    };
    use ListFunction::{Digits, Divisors, IndexOf, Neighbours, PrimeFactors, Replace, Without};
    match node.op {
        Op::Unary(op) => Interval::floor_of(op).is_some_and(|floor| may_be_below(0, floor)),
        Op::Binary(Binary::Divide | Binary::Remainder) => may_be_below(1, 1),
        Op::Binary(Binary::Power | Binary::ShiftLeft | Binary::ShiftRight) => may_be_below(1, 0),
        Op::Binary(Binary::NimMul) => may_be_below(0, 0) || may_be_below(1, 0),
        Op::Binary(Binary::Iroot) => may_be_below(0, 0) || may_be_below(1, 1),
        Op::Binary(Binary::Index) | Op::Function(Replace | Without) => may_be_outside(),
        Op::Fold(op) => {
            op.neutral().is_none() && args[0].length().is_none_or(|length| length.least.is_zero())
        }
        Op::Function(Divisors | PrimeFactors) => may_be_below(0, 1),
        Op::Function(Digits) => may_be_below(0, 0) || may_be_below(1, 2),
        Op::Function(IndexOf | Neighbours | ListFunction::Children | ListFunction::Distances) => {
            true
        }
        _ => false,
    }
}

fn binary(op: Binary, left: &Shape, right: &Shape) -> Shape {
    match (op, left, right) {
        (Binary::Through | Binary::Until, Shape::Integer(first), Shape::Integer(end)) => {
            let last = end.with(
                Binary::Subtract,
                &Interval::exactly(i64::from(op == Binary::Until)),
            );
            let length = last
                .with(Binary::Subtract, first)
                .with(Binary::Add, &Interval::exactly(1));
            Shape::list(length, Interval::new(first.least.clone(), last.most).into())
        }
        (Binary::Index, _, Shape::Integer(_)) => left.item(),
        (Binary::Index, _, Shape::List { length: taken, .. })
            if let Some(length) = left.length() =>
        {
            left.resized(Interval::new(0, (&length.most).min(&taken.most).clone()))
        }
        (Binary::Index, ..) => Shape::Mixed,
        (_, Shape::Integer(left), Shape::Integer(right)) => left.with(op, right).into(),
        (Binary::Add, ..) => left.followed_by(right),
        (Binary::Min | Binary::Max, ..) => left.join(right),
        _ => Shape::Mixed,
    }
}

fn fold(op: Binary, list: &Shape) -> Shape {
    match (op, list.item(), list.length()) {
        (_, _, None) => Shape::Mixed,
        (_, Shape::Never, _) => op
            .neutral()
            .map_or(Shape::Never, |neutral| Shape::of(&neutral)),
        (Binary::And | Binary::Or, Shape::Truth(holds), _) => {
            Shape::Truth(holds.filter(|&holds| holds == (op == Binary::And)))
        }
        // The sum starts from 0, and all its stages lie within these bounds.
        (Binary::Add, Shape::Integer(_), _) => list.stages(op).into(),
        (Binary::Gcd, Shape::Integer(item), _) => Interval::new(0, item.magnitude()).into(),
        (Binary::Min | Binary::Max, item, _) => item,
        _ => Shape::Mixed,
    }
}

fn list_function(function: ListFunction, args: &[Shape]) -> Option<Shape> {
    use ListFunction::*;
    let first = &args[0];
    if let Shape::Integer(number) = first {
        let bits = Interval::new(0, number.not_below(0).under(Unary::Bitlen).most);
        let up_to = |least: i64| Shape::from(Interval::new(least, number.most.clone()));
        return match function {
            Digits => Some(Shape::list(
                bits,
                Interval::new(0, args[1].integer()?.below()).into(),
            )),
            PrimeFactors => Some(Shape::list(bits, up_to(2))),
            Divisors => {
                // No number has more divisors than 3.53 times its cube root, which 2520 attains.
                let count = (number
                    .not_below(1)
                    .with(Binary::Iroot, &Interval::exactly(3))
                    .most
                    + 1)
                    * 4;
                Some(Shape::list(
                    Interval::new(1, count.min(most_steps())),
                    up_to(1),
                ))
            }
            _ => None,
        };
    }
    let length = first.length()?;
    let shorter = Interval::new(&length.least - 1, length.below()).not_below(0);
    let item = first.item();
    let up_to_length = Interval::new(0, length.most.clone());
    Some(match function {
        Len => length.clone().into(),
        Mex | Count => up_to_length.into(),
        IndexOf => Interval::new(0, length.below()).into(),
        NimSum if item == Shape::Never => Interval::exactly(0).into(),
        NimSum => item.integer()?.of_same_bits().into(),
        Sorted => Shape::list(length.clone(), item),
        Unique => Shape::list(
            Interval::new(length.least.clone().min(Int::ONE), length.most.clone()),
            item,
        ),
        Concat if item == Shape::Never => Shape::Text {
            length: Interval::exactly(0),
            is_ascii: true,
        },
        Concat => item.resized(item.length()?.with(Binary::Multiply, length)),
        Reversed => first.clone(),
        Without => first.resized(shorter),
        Replace if matches!(first, Shape::Text { .. }) => {
            first.join(&args[2].resized(length.clone()))
        }
        Replace => Shape::list(length.clone(), item.join(&args[2])),
        Differences if item == Shape::Never => first.clone(),
        Differences => Shape::list(
            shorter,
            item.integer()?
                .with(Binary::Subtract, item.integer()?)
                .into(),
        ),
        Children => Shape::list(
            length.clone(),
            item.resized(Interval::new(
                0,
                item.length()
                    .map_or(Int::ZERO, |degree| degree.most.clone()),
            )),
        ),
        Distances => Shape::list(
            length.clone(),
            Interval::new(-1, length.most.clone()).into(),
        ),
        RunningSums | RunningXors => {
            let op = if function == RunningSums {
                Binary::Add
            } else {
                Binary::Xor
            };
            let totals = first.stages(op).join(&Interval::exactly(0));
            Shape::list(
                length.with(Binary::Add, &Interval::exactly(1)),
                totals.into(),
            )
        }
        PlacesByKey => {
            let place = Interval::new(0, length.below().max(Int::ZERO)).into();
            Shape::list(args[1].integer()?.clone(), Shape::list(up_to_length, place))
        }
        Outcomes => Shape::list(length.clone(), Interval::new(0, Fate::Drawn as i64).into()),
        Spectrum => {
            let counts = Interval::new(-&length.most, length.most.clone());
            Shape::list(args[1].integer()?.clone(), counts.into())
        }
        PlaceInSorted | PlacementValue => up_to_length.into(),
        Neighbours if item == Shape::Never => first.clone(),
        Neighbours => {
            let vertex = item.item();
            Shape::list(
                Interval::new(0, &vertex.integer()?.most + 1),
                Shape::list(up_to_length, vertex),
            )
        }
        _ => return None,
    })
}
