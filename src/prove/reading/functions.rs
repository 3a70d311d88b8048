//! Calls of definitions and laws.
//!
//! A function that does not call itself is read in place. For one that does, an automaton is guessed from its values,
//! and kept only if it meets the function's own equation, in which every call must lower the sum of the arguments. By
//! induction on that sum the automaton is then right wherever it gives a value.

use super::{Frame, Reader, Symbolic, Term, Truth, climb};
use crate::base::{Error, Int, OrLimit, Result, effort, text};
use crate::ir::{Binary, Function, Machine, Node, Op, Origin, Value};
use crate::prove::automata::{Numeration, Set, Var};
use crate::prove::learn::learn;
use crate::prove::recurrences::periodic_formula;

/// How deep calls may be read in place.
const DEEPEST: usize = 24;
/// A recursive function's type is that of its value where all its arguments are one of these.
const TYPE_PROBES: [i64; 4] = [1, 2, 7, 12];
/// Its growth is told from its values at numbers of these lengths, with this effort.
const PROBED_LENGTHS: [i64; 2] = [24, 48];
/// No value of an exponent beyond this is written as a power.
const LARGEST_POWER: i64 = 1 << 10;

/// How a function's value is written on a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::prove) enum Scale {
    /// 1 for true, and 0 for false.
    Truth,
    Plain,
    /// As the base to the power of the value.
    Power,
}

/// A function of natural numbers, with no value where its own is negative or undefined.
#[derive(Clone)]
pub(in crate::prove) struct Graph {
    pub params: Vec<Var>,
    pub value: Var,
    pub set: Set,
    pub scale: Scale,
}

impl Reader<'_> {
    /// A value as a track would hold it, in the scale that suits it.
    pub(in crate::prove) fn scaled(&self, value: &Symbolic) -> Result<Option<(Term, Scale)>> {
        for scale in [Scale::Plain, Scale::Power, Scale::Truth] {
            if let Some(term) = self.in_scale(value, scale)? {
                return Ok(Some((term, scale)));
            }
        }
        Ok(None)
    }

    pub(in crate::prove) fn in_scale(
        &self,
        value: &Symbolic,
        scale: Scale,
    ) -> Result<Option<Term>> {
        match scale {
            Scale::Plain => self.plain(value),
            Scale::Power => self.power(value),
            Scale::Truth => value
                .truth()
                .map(|truth| {
                    self.space
                        .chosen(&truth, &Term::number(1), &Term::number(0))
                })
                .transpose(),
        }
    }

    /// What a track holds, as a value.
    pub(in crate::prove) fn unscaled(&self, term: Term, scale: Scale) -> Result<Symbolic> {
        Ok(match scale {
            Scale::Plain => Symbolic::Int(term),
            Scale::Power => Symbolic::Exponent(term),
            Scale::Truth => Symbolic::Bool(self.space.compared(
                &term,
                Binary::Equal,
                &Term::number(1),
            )?),
        })
    }

    /// What the graph's last track holds at these arguments.
    pub(in crate::prove) fn read_off(&self, graph: &Graph, args: &[Term]) -> Result<Term> {
        let old = [&graph.params[..], &[graph.value]].concat();
        self.space
            .function(args, |new| self.space.renamed(&graph.set, &old, new))
    }

    fn calls(&self, node: &Node, function: &Function) -> bool {
        node.op == Op::Recur
            || matches!(node.op, Op::Def(id) if std::ptr::eq(self.program.def(id), function))
    }

    /// Runs `work` one call deeper.
    pub(super) fn deeper<T>(
        &self,
        function: &Function,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if self.depth.get() >= DEEPEST {
            return Err(Error::limit(format!(
                "automata cannot express the calls of `{}`",
                text::shortened(&function.name)
            )));
        }
        self.depth.set(self.depth.get() + 1);
        let result = work();
        self.depth.set(self.depth.get() - 1);
        result
    }

    pub(in crate::prove) fn called(
        &self,
        function: &Function,
        args: Vec<Symbolic>,
    ) -> Result<Option<Symbolic>> {
        let space = &self.space;
        let plain = || {
            args.iter()
                .map(|arg| self.plain(arg))
                .collect::<Result<Option<Vec<Term>>>>()
        };
        if function.body.count(|node| self.calls(node, function)) == 0 {
            let mut admitted = self.all_defined(&args)?;
            if !matches!(function.origin, Origin::Written(_)) {
                let Some(args) = plain()? else {
                    return Ok(None);
                };
                admitted = args
                    .iter()
                    .try_fold(admitted, |all, arg| space.and(&all, &space.natural(arg)?))?;
            }
            let value = self.deeper(function, || {
                self.value(&function.body, &Frame::of(function, args))
            })?;
            return self.only(value, &admitted);
        }
        let Some(args) = plain()? else {
            return Ok(None);
        };
        if climb(function, |node| self.calls(node, function)) {
            let is_from_one = args[1].as_constant() == Some(&Int::ONE)
                && args[2].as_constant() == Some(&2.into());
            if space.numeration != Numeration::ZECKENDORF || !is_from_one {
                return Ok(None);
            }
            let at_zero = space.only(&args[1], &space.has_value(&args[0], 0)?)?;
            return Ok(Some(Symbolic::Int(
                space.united([space.highest_place(&args[0])?, at_zero])?,
            )));
        }
        let assumed = self
            .assumed
            .borrow()
            .clone()
            .filter(|(known, _)| known == function);
        if let Some((_, graph)) = assumed {
            let outer = Term::of_each(&graph.params);
            let is_lower = space.ordered(&self.sum(&args)?, Binary::Less, &self.sum(&outer)?)?;
            return self
                .unscaled(
                    space.only(&self.read_off(&graph, &args)?, &is_lower)?,
                    graph.scale,
                )
                .map(Some);
        }
        let Some(graph) = self.deeper(function, || self.recursive(function))? else {
            return Ok(None);
        };
        self.unscaled(self.read_off(&graph, &args)?, graph.scale)
            .map(Some)
    }

    pub(in crate::prove) fn sum(&self, terms: &[Term]) -> Result<Term> {
        terms
            .iter()
            .try_fold(Term::number(0), |sum, term| self.space.plus(&sum, 1, term))
    }

    /// The proved graph of a recursive function, if a small automaton holds it.
    fn recursive(&self, function: &Function) -> Result<Option<Graph>> {
        if let Some((_, graph)) = self
            .graphs
            .borrow()
            .iter()
            .find(|(known, _)| known == function)
        {
            return Ok(Some(graph.clone()));
        }
        let budget = self.space.budget;
        let evaluate = |point: &[Int]| {
            let args = point.iter().cloned().map(Value::Int).collect();
            let allowance = budget.allowing(effort::READING);
            let value = Machine::new(self.program, &allowance)
                .apply(function, args)
                .or_fault()?;
            budget.spend(0)?;
            if allowance.is_spent() {
                let name = text::shortened(&function.name);
                return Err(Error::limit(format!(
                    "`{name}` is too slow at large numbers for its automaton to be guessed"
                )));
            }
            Ok(value)
        };
        let mut is_truth = false;
        for probe in TYPE_PROBES {
            is_truth |= matches!(
                evaluate(&vec![probe.into(); function.params.len()])?,
                Some(Value::Bool(_))
            );
        }
        let scale = if is_truth {
            Scale::Truth
        } else {
            self.likely_scale(function)?
        };
        let params = self.space.fresh_vars(function.params.len());
        let value = self.space.fresh();
        let graph = |set: &Set| Graph {
            params: params.clone(),
            value,
            set: set.clone(),
            scale,
        };
        let track = |point: &[Int]| {
            Ok(match (evaluate(point)?, scale) {
                (Some(Value::Bool(holds)), Scale::Truth) => Some(i64::from(holds).into()),
                (Some(Value::Int(int)), Scale::Plain) => Some(int),
                (Some(Value::Int(int)), Scale::Power) if int <= LARGEST_POWER => int
                    .to_usize()
                    .and_then(|exponent| self.space.numeration.places().nth(exponent)),
                _ => None,
            })
        };
        let vars = [&params[..], &[value]].concat();
        let mut learnt = None;
        if let Some(formula) = periodic_formula(self.program, function, budget)? {
            let guess = self.graph_of(&formula, params.clone())?;
            if self.flaw(function, guess.clone())?.is_none() {
                learnt = Some(guess);
            }
        }
        if learnt.is_none() {
            learnt = learn(&self.space, &vars, track, |guess| {
                self.flaw(function, graph(guess))
            })?
            .as_ref()
            .map(graph);
        }
        self.graphs
            .borrow_mut()
            .extend(learnt.clone().map(|graph| (function.clone(), graph)));
        Ok(learnt)
    }

    /// `Power` for a function that seems to count digits: it is small at long numbers, but grows with their length.
    fn likely_scale(&self, function: &Function) -> Result<Scale> {
        let Numeration::Base(base) = self.space.numeration else {
            return Ok(Scale::Plain);
        };
        let budget = &self.space.budget.allowing(effort::TRIAL);
        let greatest = |length: i64| {
            let place = Int::from(base).pow(&length.into())?;
            [&place - 1, &place + 1, place]
                .into_iter()
                .try_fold(Int::ZERO, |greatest, at| {
                    let args = function.params.iter().map(|_| at.clone().into()).collect();
                    let value = Machine::new(self.program, budget)
                        .apply(function, args)
                        .or_fault()?;
                    Ok(value
                        .and_then(|value| value.as_int().cloned())
                        .unwrap_or_default()
                        .max(greatest))
                })
        };
        let [short, long]: [Result<Int>; 2] = PROBED_LENGTHS.map(greatest);
        Ok(
            if short? + PROBED_LENGTHS[0] / 4 < long.clone()? && long? <= LARGEST_POWER {
                Scale::Power
            } else {
                Scale::Plain
            },
        )
    }

    /// The arguments and value, of the least sum, at which a guess does not meet the function's equation.
    fn flaw(&self, function: &Function, guess: Graph) -> Result<Option<Vec<Int>>> {
        let space = &self.space;
        let params = Term::of_each(&guess.params);
        let frame = Frame::of(function, Symbolic::integers(&params));
        let outer = self
            .assumed
            .replace(Some((function.clone(), guess.clone())));
        let body = self.value(&function.body, &frame);
        self.assumed.replace(outer);
        let body = self
            .in_scale(&body?, guess.scale)?
            .ok_or_else(|| frame.outside(&function.body))?;
        let flaws = space.differ(&guess.set, &space.graph(&body, guess.value)?)?;
        let size = space.fresh();
        let sized = space.and(&flaws, &space.graph(&self.sum(&params)?, size)?)?;
        let least = space.first(
            &[&[size], &guess.params[..], &[guess.value]].concat(),
            &sized,
        )?;
        Ok(least.map(|point| point[1..].to_vec()))
    }

    /// `any` or `all` of a comprehension. It is left undefined wherever any item is.
    pub(super) fn quantified(&self, op: Binary, each: &Node, frame: &Frame) -> Result<Truth> {
        let space = &self.space;
        let (clauses, body) = each.clauses();
        let walk = self.walk(clauses, body, frame, &Set::constant(true))?;
        let mut faults = walk.faults;
        let mut decided = Set::constant(false);
        for pass in walk.passes {
            let item = self.truth(body, &pass.frame)?;
            let unsure = space.minus(&pass.when, &space.and(&item.defined, &pass.sure)?)?;
            faults = space.or(&faults, &space.exists(&pass.loops, &unsure)?)?;
            let decisive = if op == Binary::Or {
                item.yes
            } else {
                space.no(&item)?
            };
            decided = space.or(
                &decided,
                &space.exists_both(&pass.loops, &pass.when, &decisive)?,
            )?;
        }
        let defined = space.not(&faults)?;
        let yes = if op == Binary::Or {
            space.and(&defined, &decided)?
        } else {
            space.minus(&defined, &decided)?
        };
        Ok(Truth { yes, defined })
    }
}
