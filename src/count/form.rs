//! Families and moves with their spelling taken out, as the counters read them.
//!
//! Definitions and `let`s are written out, and constants are folded. A move's loops over short lists are unrolled.
//! The variables of a family, or the arguments of a game that are not constant, become the slots from 0 up.

use super::algebra::{at_most, operands, variable};
use crate::analysis::WordInterval;
use crate::analysis::reasoning::{Frame, Reasoner, bind, frame_of, listed};
use crate::base::{Budget, Int, OrLimit, Result, Span, effort};
use crate::ir::{
    Binary, Component, Family, Function, Guard, Named, Node, Op, Pattern, Program, Type, Value,
    Written, conjuncts,
};

/// Rules that unroll into more moves than this are not read.
const MOST_MOVES: usize = 256;

/// A family with fewer members than this is gone through sooner than it is studied.
pub(super) const LEAST_LARGE: u64 = 1 << 20;

/// Loops and single conditions, and the position that each pass through them gives.
pub(super) struct Comprehension {
    pub clauses: Vec<Node>,
    pub position: Node,
}

/// A loop over a range of step 1.
pub(super) struct Loop {
    pub variable: usize,
    pub first: Node,
    pub last: Node,
}

/// A family all of whose variables run over ranges.
pub(super) struct Form {
    pub members: Comprehension,
    /// The loops among the members' clauses, and all that those clauses say.
    pub loops: Vec<Loop>,
    pub conditions: Vec<Node>,
    pub weight: Option<Node>,
    /// The size of a frame for any of its nodes.
    pub slots: usize,
    /// An interval for each variable that holds all its values, if those are known to fit a word.
    pub bounds: Option<Vec<WordInterval>>,
}

impl Loop {
    fn of(clause: &Node) -> Option<Self> {
        let (variable, source) = clause.simple_loop()?;
        let [first, last] = match &source.op {
            Op::Const(Value::Range(range)) if range.step == 1 => range.ends().map(Node::constant),
            _ => source.ends()?,
        };
        Some(Self {
            variable,
            first,
            last,
        })
    }
}

impl Comprehension {
    /// The loops, from the outermost, if all run over ranges.
    pub(super) fn loops(&self) -> Option<Vec<Loop>> {
        self.clauses
            .iter()
            .filter(|clause| matches!(clause.op, Op::For(_)))
            .map(Loop::of)
            .collect()
    }

    /// All that the clauses say of the variables, in the order in which it is safe to test, if all loops are ranges.
    /// An end of a range that is a `min` or a `max` may give several conditions.
    pub(super) fn conditions(&self) -> Option<Vec<Node>> {
        let mut conditions = Vec::new();
        for clause in &self.clauses {
            match clause.op {
                Op::For(_) => {
                    let Loop {
                        variable: index,
                        first,
                        last,
                    } = Loop::of(clause)?;
                    for first in operands(&first, Binary::Max) {
                        conditions.push(at_most(first.clone(), variable(index)));
                    }
                    for last in operands(&last, Binary::Min) {
                        conditions.push(at_most(variable(index), last.clone()));
                    }
                }
                _ => conditions.push(clause.args[0].clone()),
            }
        }
        Some(conditions)
    }

    /// Whether the clauses are loops with constant ends, and nothing else.
    pub(super) fn is_box(&self) -> bool {
        self.clauses.iter().all(|clause| {
            Loop::of(clause)
                .is_some_and(|each| each.first.as_int().and(each.last.as_int()).is_some())
        })
    }

    /// The terms of the position.
    pub(super) fn terms(&self) -> Vec<&Node> {
        operands(&self.position, Binary::Add)
    }
}

impl Form {
    pub(super) fn of(
        program: &Program,
        family: &Family,
        bound: &Int,
        weight: Option<&Function>,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let budget = &budget.allowing(effort::PASSING);
        Ok(
            Self::read(&mut Reasoner::new(program, budget), family, bound, weight)
                .or_limit()?
                .flatten(),
        )
    }

    fn read(
        reasoner: &mut Reasoner,
        family: &Family,
        bound: &Int,
        weight: Option<&Function>,
    ) -> Result<Option<Self>> {
        let (formula, slots) = family.formula();
        let variables: Vec<Node> = slots.iter().map(|_| reasoner.symbol(Type::Int)).collect();
        let mut frame: Frame = vec![None; formula.slots];
        let (written, position) = formula.root.clauses();
        let mut clauses = Vec::new();
        for clause in written {
            let source = match clause.args[0].op {
                Op::Unbounded => {
                    Node::binary(Binary::Through, 0.into(), Node::constant(bound.clone()))
                }
                _ => reasoner.term(&clause.args[0], &frame)?,
            };
            match &clause.op {
                Op::For(Pattern::Bind { slot, .. }) => {
                    let Some(index) = slots.iter().position(|other| other == slot) else {
                        return Ok(None);
                    };
                    frame[*slot] = Some(variable(index));
                    clauses.push(looping(index, &family.variables[index], source));
                }
                Op::For(Pattern::Tuple(_)) => return Ok(None),
                Op::Let(pattern) => bind(pattern, source, &mut frame),
                _ => clauses.extend(conjuncts(&source).into_iter().map(filter)),
            }
        }
        let members = Comprehension {
            clauses,
            position: reasoner.term(position, &frame)?,
        };
        let (Some(loops), Some(conditions)) = (members.loops(), members.conditions()) else {
            return Ok(None);
        };
        let weight = match weight {
            Some(weight) if weight.body.recurs() => Some(Node::apply(weight.clone(), variables)),
            Some(weight) => Some(reasoner.term(&weight.body, &frame_of(&variables, weight.slots))?),
            None => None,
        };
        Ok(Some(Self {
            bounds: bounds(&loops),
            members,
            loops,
            conditions,
            weight,
            slots: reasoner.fresh(),
        }))
    }

    pub(super) fn is_large(&self) -> bool {
        self.volume(0..self.loops.len()) >= LEAST_LARGE
    }

    /// An upper bound on the number of values that these variables take together.
    pub(super) fn volume(&self, variables: impl IntoIterator<Item = usize>) -> u64 {
        let Some(bounds) = &self.bounds else {
            return u64::MAX;
        };
        let length = |index: usize| {
            u64::try_from(bounds[index].most - bounds[index].least + 1).unwrap_or(u64::MAX)
        };
        variables
            .into_iter()
            .map(length)
            .fold(1, u64::saturating_mul)
    }
}

fn bounds(loops: &[Loop]) -> Option<Vec<WordInterval>> {
    let mut bounds = vec![WordInterval::point(0); loops.len()];
    for Loop {
        variable,
        first,
        last,
    } in loops
    {
        bounds[*variable] = WordInterval {
            least: WordInterval::of(first, &bounds)?.least,
            most: WordInterval::of(last, &bounds)?.most,
        };
    }
    bounds
        .iter()
        .all(|bound| bound.least <= bound.most)
        .then_some(bounds)
}

/// The moves of a game from the component with these arguments, with loops over short lists and choices by `if`
/// unrolled. It is `None` if they are too many, or if a loop that stays binds a tuple.
pub(super) fn moves(
    reasoner: &mut Reasoner,
    rules: &Written,
    args: &[Node],
) -> Result<Option<Vec<Comprehension>>> {
    let mut moves = Vec::new();
    for written in &rules.moves {
        // Each entry holds the clauses that have been read, the frame that they leave, and those still to read.
        let mut pending = vec![(
            Vec::new(),
            frame_of(args, rules.slots),
            &written.clauses[..],
            &written.option,
        )];
        while let Some((mut clauses, mut frame, unread, option)) = pending.pop() {
            match clauses
                .last()
                .and_then(|last: &Node| last.args[0].as_truth())
            {
                Some(false) => continue,
                Some(true) => drop(clauses.pop()),
                None => {}
            }
            let [clause, rest @ ..] = unread else {
                if let (Op::If, [condition, yes, no]) = (&option.op, &option.args[..]) {
                    let condition = reasoner.term(condition, &frame)?;
                    for (guard, branch) in [(!condition.clone(), no), (condition, yes)] {
                        pending.push((
                            [&clauses[..], &[filter(guard)]].concat(),
                            frame.clone(),
                            unread,
                            branch,
                        ));
                    }
                } else if moves.len() < MOST_MOVES {
                    moves.push(Comprehension {
                        clauses,
                        position: reasoner.term(option, &frame)?,
                    });
                } else {
                    return Ok(None);
                }
                continue;
            };
            let source = reasoner.term(&clause.args[0], &frame)?;
            match &clause.op {
                Op::For(pattern) if let Some(items) = listed(&source) => {
                    for item in items.into_iter().rev() {
                        bind(pattern, item, &mut frame);
                        pending.push((clauses.clone(), frame.clone(), rest, option));
                    }
                    continue;
                }
                Op::For(Pattern::Bind { name, slot }) => {
                    let index = reasoner.fresh();
                    clauses.push(looping(index, &name.text, source));
                    let is_range = clauses.last().and_then(Loop::of).is_some();
                    frame[*slot] = Some(if is_range {
                        variable(index)
                    } else {
                        Node::slot(index)
                    });
                }
                Op::For(Pattern::Tuple(_)) => return Ok(None),
                Op::Let(pattern) => bind(pattern, source, &mut frame),
                _ => clauses.push(filter(source)),
            }
            pending.push((clauses, frame, rest, option));
        }
    }
    Ok(Some(moves))
}

/// Whether an argument of a call is a constant that no move changes.
pub(super) fn is_parameter(program: &Program, call: &Node, place: usize) -> bool {
    matches!(&call.args[place].op, Op::Const(value) if !value.is_negative())
        && call
            .called_game()
            .is_some_and(|game| program.is_carried(game, place))
}

/// The component of a call with 0 for the argument in `slot`, if all its other arguments are plain constants.
pub(super) fn line_through(call: &Node, slot: usize) -> Option<Component> {
    let argument = |(place, arg): (usize, &Node)| match &arg.op {
        _ if place == slot => Some(0.into()),
        Op::Const(value) if !matches!(value, Value::Range(_) | Value::Position(_)) => {
            Some(value.clone())
        }
        _ => None,
    };
    Some(Component {
        game: call.called_game()?,
        args: call
            .args
            .iter()
            .enumerate()
            .map(argument)
            .collect::<Option<_>>()?,
    })
}

/// The single conditions of a game's `where`, for the component with these arguments.
pub(super) fn domain(reasoner: &mut Reasoner, rules: &Written, args: &[Node]) -> Result<Vec<Node>> {
    let Some(domain) = &rules.domain else {
        return Ok(Vec::new());
    };
    Ok(conjuncts(
        &reasoner.term(domain, &frame_of(args, rules.slots))?,
    ))
}

fn looping(slot: usize, name: &str, source: Node) -> Node {
    Node::built(
        Op::For(Pattern::Bind {
            name: Named {
                text: name.into(),
                span: Span::NOWHERE,
            },
            slot,
        }),
        vec![source],
    )
}

pub(super) fn filter(condition: Node) -> Node {
    Node::built(Op::Filter(Guard::Plain), vec![condition])
}
