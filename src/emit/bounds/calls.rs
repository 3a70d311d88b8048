//! The bounds of calls. A recursion is followed call by call, which bounds `1 + f(n / 2)` exactly. If that does not end
//! soon, all its calls are taken together, and their bounds are widened until they hold.

use rustc_hash::FxHashMap;

use super::order::{Known, atom};
use super::shape::most_steps;
use super::{Analysis, Frame, Instance, Interval, Motion, Shape};
use crate::base::{Int, Result, host};
use crate::ir::{Binary, DefId, Node, Op, Origin};

/// How many calls of one function are followed, from its outermost.
const MOST_FOLLOWED: u32 = 600;
/// On a fixed stack, no call is followed from within more expressions than this. Each takes over a kilobyte of its 500.
const MOST_UNFINISHED: usize = 250;
/// Bounds are only joined for so many rounds, since most settle by then.
const PLAIN_ROUNDS: u32 = 3;

#[derive(Default)]
pub(super) struct Recursion {
    /// The arguments of the calls that are being followed.
    open: Vec<Vec<Shape>>,
    followed: u32,
    /// The result of each finished call, and how deeply its calls nested.
    results: FxHashMap<Vec<Shape>, (Shape, u64)>,
    together: Option<Together>,
}

/// All the calls of a function, while their bounds settle.
struct Together {
    /// What the calls since the last round have had as arguments.
    asked: Vec<Shape>,
    result: Shape,
}

fn joined(left: &[Shape], right: &[Shape]) -> Vec<Shape> {
    left.iter()
        .zip(right)
        .map(|(left, right)| left.join(right))
        .collect()
}

/// Whether the calls that the function `def` makes of itself are only ever added up.
fn is_tally(node: &Node, def: DefId) -> bool {
    let is_plain = |node: &Node| !calls_itself(node, def);
    let is_tally = |node: &Node| is_tally(node, def);
    match node.op {
        Op::If => is_plain(&node.args[0]) && node.args[1..].iter().all(is_tally),
        Op::Binary(Binary::Add) => node.args.iter().all(is_tally),
        Op::Fold(Binary::Add) if let Some((clauses, body)) = node.args[0].comprehension() => {
            clauses.iter().all(is_plain) && is_tally(body)
        }
        Op::Recur | Op::Def(_) if node.op == Op::Recur || node.op == Op::Def(def) => {
            node.args.iter().all(is_plain)
        }
        _ => is_plain(node),
    }
}

fn calls_itself(node: &Node, def: DefId) -> bool {
    node.count(|part| part.op == Op::Recur || part.op == Op::Def(def)) > 0
}

impl<'n> Analysis<'n> {
    /// The instance of a function whose parameters have the types of `args`. It is added if there is none.
    pub(super) fn instance_for(&mut self, def: DefId, args: &[Shape]) -> usize {
        let fits = |instance: &Instance| {
            instance.def == Some(def) && !joined(&instance.slots, args).iter().any(Shape::is_mixed)
        };
        let is_mixed = args.iter().any(Shape::is_mixed);
        let found = self
            .instances
            .iter()
            .position(|instance| fits(instance) || is_mixed && instance.def == Some(def));
        found.unwrap_or_else(|| {
            let slots = vec![Shape::Never; self.unit.program.def(def).slots];
            self.instances.push(Instance {
                def: Some(def),
                slots,
                ..Instance::default()
            });
            self.recursions.push(Recursion::default());
            self.instances.len() - 1
        })
    }

    /// The result of the call at `node`, whose arguments have been met.
    pub(super) fn call_at(
        &mut self,
        node: &'n Node,
        def: DefId,
        args: Vec<Shape>,
        frame: &Frame<'n>,
    ) -> Result<Shape> {
        let callee = self.instances[frame.instance]
            .callee(node)
            .unwrap_or_else(|| self.instance_for(def, &args));
        self.instances[frame.instance].callees.insert(node, callee);
        if callee == frame.instance {
            let motions: Vec<Motion> = node
                .args
                .iter()
                .enumerate()
                .map(|(slot, arg)| self.motion(arg, slot, frame))
                .collect();
            let known = self.instances[callee]
                .motions
                .entry(node)
                .or_insert_with(|| motions.clone());
            for (known, new) in known.iter_mut().zip(motions) {
                known.may_stay |= new.may_stay;
                known.may_rise |= new.may_rise;
                known.may_fall |= new.may_fall;
            }
        }
        self.call(callee, args)
    }

    fn motion(&self, arg: &'n Node, slot: usize, frame: &Frame<'n>) -> Motion {
        let parameter = frame.slots[slot]
            .integer()
            .map(|bounds| atom(&self.variables[slot], bounds));
        let rise = parameter
            .zip(frame.known.form(arg))
            .map(|(parameter, arg)| arg.plus(-1, &parameter));
        let reaches = |sign: i64, goal| {
            rise.as_ref()
                .is_some_and(|rise| frame.known.reaches(&rise.times(sign), goal))
        };
        Motion {
            may_stay: !reaches(1, 1) && !reaches(-1, 1),
            may_rise: !reaches(-1, 0),
            may_fall: !reaches(1, 0),
        }
    }

    pub(super) fn call(&mut self, instance: usize, mut args: Vec<Shape>) -> Result<Shape> {
        let def = self.instances[instance]
            .def
            .expect("only the problem has no definition");
        let store = self.unit.store(def);
        let is_built = self.unit.program.def(def).source().is_none();
        for (slot, arg) in args.iter_mut().enumerate() {
            if let Shape::Integer(bounds) = arg {
                // A table is filled from 0, whatever is asked.
                let is_key = store.is_some_and(|store| store.keys.contains(&slot));
                if is_key {
                    *bounds = Interval::new(0, bounds.most.clone());
                } else if is_built || store.is_some() {
                    *bounds = bounds.not_below(0);
                }
            }
        }
        let is_settled = self
            .recursions
            .iter()
            .all(|recursion| recursion.together.is_none());
        let recursion = &mut self.recursions[instance];
        if let Some(together) = &mut recursion.together {
            together.asked = joined(&together.asked, &args);
            return Ok(together.result.clone());
        }
        if let Some((result, depth)) = recursion.results.get(&args) {
            self.depth_below = self.depth_below.max(*depth);
            return Ok(result.clone());
        }
        let callers_depth = std::mem::take(&mut self.depth_below);
        recursion.followed = if recursion.open.is_empty() {
            0
        } else {
            recursion.followed + 1
        };
        // A table takes all its calls together. A search on lists may be followed, since they often shrink.
        let is_tabular =
            store.is_some_and(|store| store.keys.iter().all(|&key| args[key].integer().is_some()));
        let is_too_deep = recursion.followed > MOST_FOLLOWED
            || host::HAS_FIXED_STACK
                && self.unfinished > MOST_UNFINISHED
                && !recursion.open.is_empty();
        let result = if is_tabular || is_too_deep || recursion.open.contains(&args) {
            self.together(instance, def, args.clone())?
        } else {
            recursion.open.push(args.clone());
            let result = self.body(instance, def, &args)?;
            self.recursions[instance].open.pop();
            result
        };
        let depth = self.depth_below + 1;
        self.depth_below = callers_depth.max(depth);
        self.instances[instance].followed_depth =
            self.instances[instance].followed_depth.max(depth);
        if is_settled {
            self.recursions[instance]
                .results
                .insert(args, (result.clone(), depth));
        }
        Ok(result)
    }

    /// Bounds all the calls of a function at once, by repeating its body until no bound moves.
    fn together(&mut self, instance: usize, def: DefId, mut args: Vec<Shape>) -> Result<Shape> {
        let function = self.unit.program.def(def);
        self.instances[instance].is_deep = true;
        if self.unit.store(def).is_some() {
            args = joined(&self.instances[instance].slots, &args);
        }
        let ceiling = if let Origin::Library { growth } = function.origin {
            let largest = args
                .iter()
                .filter_map(Shape::integer)
                .map(Interval::magnitude)
                .max()
                .unwrap_or_default();
            Some(Interval::new(0, (largest + 1) * growth))
        } else {
            None
        };
        let capped = |shape: Shape| match (&shape, &ceiling) {
            (Shape::Integer(bounds), Some(ceiling)) => {
                bounds.meet(ceiling).map_or(shape, Shape::Integer)
            }
            _ => shape,
        };
        // An argument that rises mostly stops at another, or at the length of one, so it is not widened past those at once.
        let limits: Vec<Int> = args
            .iter()
            .filter_map(|arg| arg.integer().or(arg.length()))
            .map(|bounds| bounds.most.clone())
            .collect();
        let held_back = |widened: Shape, asked: &Shape| match (&widened, asked) {
            (Shape::Integer(bounds), Shape::Integer(asked)) => {
                let limit = limits.iter().filter(|&limit| *limit >= asked.most).min();
                limit
                    .and_then(|limit| bounds.meet(&Interval::at_most(limit.clone())))
                    .map_or(widened, Shape::Integer)
            }
            _ => widened,
        };
        let mut result = Shape::Never;
        // Widening measures how far a bound has moved since the last plain round.
        let mut start_args = args.clone();
        let mut start_result = Shape::Never;
        // A function that only adds up its calls is bounded by what one call adds, times the number of calls.
        let mut tallies = false;
        for round in 0.. {
            let assumed = if tallies {
                Interval::exactly(0).into()
            } else {
                result.clone()
            };
            self.recursions[instance].together = Some(Together {
                asked: args.clone(),
                result: assumed,
            });
            let given = self.body(instance, def, &args)?;
            let asked = self.recursions[instance]
                .together
                .take()
                .map_or_else(Vec::new, |together| together.asked);
            let (next_args, next_result) = if round < PLAIN_ROUNDS {
                (joined(&args, &asked), result.join(&given))
            } else {
                let widened = |slot: usize| {
                    held_back(
                        args[slot].widened(&asked[slot], &start_args[slot]),
                        &asked[slot],
                    )
                };
                let result = if tallies {
                    result.join(&given)
                } else {
                    result.widened(&given, &start_result)
                };
                (
                    (0..asked.len()).map(widened).map(capped).collect(),
                    capped(result),
                )
            };
            if next_args == args && next_result == result {
                break;
            }
            if round == PLAIN_ROUNDS && next_result != result && next_result.integer().is_some() {
                // A table or a search would reuse its results, and so could add up far more calls than it makes.
                let calls_others = function
                    .body
                    .count(|node| matches!(node.op, Op::Def(other) if other != def))
                    > 0;
                let is_direct =
                    function.body.recurs() || !calls_others && self.unit.store(def).is_none();
                tallies =
                    is_direct && calls_itself(&function.body, def) && is_tally(&function.body, def);
            }
            args = next_args;
            result = next_result;
            if round < PLAIN_ROUNDS {
                start_args = args.clone();
                start_result = result.clone();
            }
        }
        if tallies && let Shape::Integer(each) = &result {
            result = each
                .with(Binary::Multiply, &Interval::new(0, most_steps()))
                .into();
            // One more round gives the sums inside the body their bounds.
            self.recursions[instance].together = Some(Together {
                asked: args.clone(),
                result: result.clone(),
            });
            self.body(instance, def, &args)?;
            self.recursions[instance].together = None;
        }
        Ok(result)
    }

    fn body(&mut self, instance: usize, def: DefId, args: &[Shape]) -> Result<Shape> {
        let function = self.unit.program.def(def);
        let mut frame = Frame {
            instance,
            slots: vec![Shape::Never; function.slots],
            known: Known::default(),
        };
        args.iter()
            .enumerate()
            .for_each(|(slot, arg)| self.set(&mut frame, slot, arg.clone()));
        if let Some(domain) = self.unit.store(def).and_then(|store| store.domain.as_ref()) {
            self.shape(domain, &mut frame)?;
            frame.known.assume(domain, true);
        }
        let result = self.shape(&function.body, &mut frame)?;
        self.instances[instance].result = self.instances[instance].result.join(&result);
        Ok(result)
    }
}
