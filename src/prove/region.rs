//! All the members of a family at once: who wins them, and the xor of their values.

use super::automata::{Linear, Set, Var};
use super::moves::frame_at;
use super::reading::{Choice, Frame, Reader, Scale, Symbolic, Term};
use super::{Claims, Refutation, in_some_numeration};
use crate::base::{Budget, Error, Int, Result};
use crate::ir::{Binary, Family, Formula, Function, Node, Op, Program, Slice, Value};

/// A weight is a sum of at most this many products, each of at most this many factors that vary.
const MOST_PRODUCTS: usize = 64;
const MOST_FACTORS: usize = 4;
/// Members are counted by value only if all values are below this, since each value needs automata of its own.
const MOST_VALUES: i64 = 256;

/// The positions that some clauses give, in the frame of a formula.
#[derive(Clone, Copy)]
pub(crate) struct Region<'r> {
    pub formula: &'r Formula,
    pub clauses: &'r [Node],
    pub position: &'r Node,
    /// The slots of its variables, and the last value of those that have no clause.
    pub slots: &'r [usize],
    pub bound: Option<&'r Int>,
}

/// How many members have one value, and the sum of a weight over them.
pub(crate) struct Total {
    pub value: Int,
    pub count: Int,
    pub sum: Int,
}

fn endless() -> Error {
    Error::limit("the family has no end")
}

impl<'r> Region<'r> {
    pub(crate) fn of(family: &'r Family, bound: Option<&'r Int>) -> Self {
        let (formula, slots) = family.formula();
        let (clauses, position) = formula.root.clauses();
        Self {
            formula,
            clauses,
            position,
            slots,
            bound,
        }
    }

    /// Fails unless automata can express a law of the variables.
    pub(crate) fn reads(&self, program: &Program, law: &Function, budget: &Budget) -> Result<()> {
        in_some_numeration(program, &[], &[&law.body], budget, |reader| {
            reader
                .graph_of(law, reader.space.fresh_vars(self.slots.len()))
                .map(drop)
        })
    }

    fn choices(&self, reader: &Reader) -> Result<Vec<Choice>> {
        reader.bound.replace(self.bound.cloned());
        let frame = Frame::new(Vec::new(), self.formula.slots, Some(&self.formula.source));
        let (choices, faults) =
            reader.choices(self.clauses, self.position, &frame, &Set::constant(true))?;
        if faults.is_empty() {
            Ok(choices)
        } else {
            Err(Error::limit("the family may meet a fault"))
        }
    }

    fn variables(&self, choice: &Choice) -> Vec<Symbolic> {
        self.slots
            .iter()
            .map(|&slot| choice.slots[slot].clone().unwrap_or(Symbolic::Fault))
            .collect()
    }

    /// The slices that the members' components lie on, and how many components there are in all, if that is finite.
    pub(crate) fn survey(
        &self,
        program: &Program,
        budget: &Budget,
    ) -> Result<(Vec<Slice>, Option<Int>)> {
        in_some_numeration(program, &[], &[&self.formula.root], budget, |reader| {
            let space = &reader.space;
            let mut size = Some(Int::ZERO);
            for choice in self.choices(reader)? {
                for part in &choice.parts {
                    let vars = [&choice.loops[..], &part.loops].concat();
                    let copies =
                        space.total(&vars, &space.and(&choice.legal, &part.present)?, &[])?;
                    size = size.zip(copies).map(|(size, copies)| size + copies);
                }
            }
            Ok((reader.slices.take(), size))
        })
    }

    /// Counts the members by the laws of their slices: `by_value`, or else with 1 for a win. `weight` is a function of
    /// the variables. A value may have several totals.
    pub(crate) fn totals(
        &self,
        claims: &Claims,
        by_value: bool,
        weight: Option<&Function>,
        budget: &Budget,
    ) -> Result<Vec<Total>> {
        let nodes: Vec<&Node> = weight
            .iter()
            .map(|weight| &weight.body)
            .chain([&self.formula.root])
            .collect();
        claims.reading(&nodes, budget, |reader| {
            let space = &reader.space;
            let graphs = reader.graphs_of(claims)?;
            let mut totals = Vec::new();
            for choice in self.choices(reader)? {
                let scale = if by_value { Scale::Plain } else { Scale::Truth };
                let held = reader.value_of(&choice, &graphs, scale, claims.misere)?;
                if by_value
                    && !space.implies(
                        &choice.legal,
                        &space.ordered(&held, Binary::Less, &Term::number(MOST_VALUES))?,
                    )?
                {
                    return Err(Error::limit("the members have too many values"));
                }
                let weighed = |weight: &Function| {
                    products(
                        reader,
                        &weight.body,
                        &Frame::of(weight, self.variables(&choice)),
                    )
                };
                let products = weight.map(weighed).transpose()?.unwrap_or_default();
                let mut left = choice.legal.clone();
                for value in (0..MOST_VALUES).map(Int::from) {
                    let members = space.and(&left, &space.has_value(&held, value.clone())?)?;
                    let count = space
                        .total(&choice.loops, &members, &[])?
                        .ok_or_else(endless)?;
                    let mut sum = Int::ZERO;
                    for product in &products {
                        sum = sum + total(reader, &choice.loops, &members, product, &[])?;
                    }
                    totals.push(Total { value, count, sum });
                    left = space.minus(&left, &members)?;
                    if left.is_empty() {
                        break;
                    }
                }
            }
            Ok(totals)
        })
    }

    /// The member, of the least sum of variables, at which `law` differs from the laws of the slices. With it comes
    /// whether `law` is for the winner.
    pub(crate) fn difference(
        &self,
        claims: &Claims,
        law: &Function,
        budget: &Budget,
    ) -> Result<(Option<Refutation>, bool)> {
        claims.reading(&[&law.body, &self.formula.root], budget, |reader| {
            let space = &reader.space;
            let graphs = reader.graphs_of(claims)?;
            let unreadable = || Error::limit("automata cannot express the values of the law");
            let mut least: Option<(Int, Refutation)> = None;
            let mut is_for_winner = None;
            for choice in self.choices(reader)? {
                let stated = reader
                    .called(law, self.variables(&choice))?
                    .ok_or_else(unreadable)?;
                let (stated, scale) = reader.scaled(&stated)?.ok_or_else(unreadable)?;
                let is_truth = scale == Scale::Truth;
                if *is_for_winner.get_or_insert(is_truth) != is_truth
                    || claims.misere && !is_truth
                    || !space.implies(&choice.legal, &space.defined(&stated)?)?
                {
                    return Err(Error::limit("the law may have no value at some member"));
                }
                let value = reader.value_of(&choice, &graphs, scale, claims.misere)?;
                let flaws = space.and(
                    &choice.legal,
                    &space.ordered(&stated, Binary::NotEqual, &value)?,
                )?;
                let [size, held] = [space.fresh(), space.fresh()];
                let sum = reader.sum(&Term::of_each(&choice.loops))?;
                let sized = space.and(
                    &space.and(&flaws, &space.graph(&sum, size)?)?,
                    &space.graph(&value, held)?,
                )?;
                let Some(found) =
                    space.first(&[&[size], &choice.loops[..], &[held]].concat(), &sized)?
                else {
                    continue;
                };
                let frame = frame_at(reader, &choice, &found[1..found.len() - 1])?;
                let point = self
                    .slots
                    .iter()
                    .map(|&slot| frame[slot].int().cloned().map_err(|_| unreadable()));
                let point = point.collect::<Result<Vec<_>>>()?;
                let norm = point.iter().fold(Int::ZERO, |sum, int| sum + int.abs());
                if least.as_ref().is_none_or(|least| norm < least.0) {
                    let expected = reader.number_from(found[found.len() - 1].clone(), scale);
                    least = Some((norm, Refutation { point, expected }));
                }
            }
            let is_for_winner = is_for_winner.ok_or_else(|| Error::limit("the family is empty"))?;
            Ok((least.map(|least| least.1), is_for_winner))
        })
    }

    /// The value of the only member, or `None` if that lies outside its domain.
    pub(crate) fn value(&self, claims: &Claims, budget: &Budget) -> Result<Option<Int>> {
        claims.reading(&[&self.formula.root], budget, |reader| {
            let Some(choice) = self.choices(reader)?.pop() else {
                return Ok(None);
            };
            let value =
                reader.value_of(&choice, &reader.graphs_of(claims)?, Scale::Plain, false)?;
            let held = reader.space.fresh();
            reader.space.least(held, &reader.space.graph(&value, held)?)
        })
    }

    /// The frame of the first member whose value holds a bit.
    pub(crate) fn holder(
        &self,
        claims: &Claims,
        bit: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<Value>>> {
        claims.reading(&[&self.formula.root], budget, |reader| {
            let space = &reader.space;
            let graphs = reader.graphs_of(claims)?;
            for choice in self.choices(reader)? {
                let value = reader.value_of(&choice, &graphs, Scale::Plain, false)?;
                let masked = space.operated(
                    &value,
                    Binary::BitAnd,
                    &Term::number(Int::power_of_two(bit)),
                )?;
                let holders =
                    space.and(&choice.legal, &space.positive(&masked.unwrap_or_default())?)?;
                if let Some(loops) = space.first(&choice.loops, &holders)? {
                    return frame_at(reader, &choice, &loops).map(Some);
                }
            }
            Ok(None)
        })
    }
}

/// The xor of a function over `first..=last`, which all its parameters run through together.
pub(crate) fn xor_along(
    program: &Program,
    function: &Function,
    [first, last]: &[Int; 2],
    budget: &Budget,
) -> Result<Int> {
    in_some_numeration(program, &[], &[&function.body], budget, |reader| {
        let space = &reader.space;
        let [at, held] = [space.fresh(), space.fresh()];
        let within = space.between(
            &Term::number(first.clone()),
            &Term::of(at),
            &Term::number(last.clone()),
        )?;
        let frame = Frame::of(
            function,
            vec![Symbolic::Int(Term::of(at)); function.params.len()],
        );
        let xor = reader.xor_over(&[at], &within, &reader.term(&function.body, &frame)?)?;
        space
            .least(held, &space.graph(&xor, held)?)?
            .ok_or_else(endless)
    })
}

/// An expression as a sum of products of terms.
fn products(reader: &Reader, node: &Node, frame: &Frame) -> Result<Vec<Vec<Term>>> {
    let multiplied = |factors: Vec<&Node>| {
        factors
            .into_iter()
            .try_fold(vec![Vec::new()], |all: Vec<Vec<Term>>, factor| {
                let terms = products(reader, factor, frame)?;
                let all: Vec<Vec<Term>> = all
                    .iter()
                    .flat_map(|left| terms.iter().map(|right| [&left[..], right].concat()))
                    .collect();
                let varying = |product: &Vec<Term>| {
                    product
                        .iter()
                        .filter(|term| term.as_constant().is_none())
                        .count()
                };
                let is_small = all.len() <= MOST_PRODUCTS
                    && all.iter().all(|product| varying(product) <= MOST_FACTORS);
                if is_small {
                    Ok(all)
                } else {
                    Err(Error::limit("the sum is of too high a degree"))
                }
            })
    };
    let multiplies =
        node.count(|part| matches!(part.op, Op::Binary(Binary::Multiply | Binary::Power))) > 0;
    match (&node.op, &node.args[..]) {
        (Op::Binary(op @ (Binary::Add | Binary::Subtract)), args) if multiplies => {
            let mut all = Vec::new();
            for (index, arg) in args.iter().enumerate() {
                let sign = (index > 0 && *op == Binary::Subtract).then(|| Term::number(-1));
                all.extend(
                    products(reader, arg, frame)?
                        .into_iter()
                        .map(|product| [&product[..], sign.as_slice()].concat()),
                );
            }
            Ok(all)
        }
        (Op::Binary(Binary::Multiply), args) => multiplied(args.iter().collect()),
        (Op::Binary(Binary::Power), [base, exponent])
            if let Some(times @ 1..=MOST_FACTORS) = exponent.as_int().and_then(Int::to_usize) =>
        {
            multiplied(vec![base; times])
        }
        _ => Ok(vec![vec![reader.term(node, frame)?]]),
    }
}

/// The sum over a set of the product of some terms and of `factors`. Hidden variables are fixed by the others, so
/// they add no paths.
fn total(
    reader: &Reader,
    vars: &[Var],
    set: &Set,
    terms: &[Term],
    factors: &[Linear],
) -> Result<Int> {
    let space = &reader.space;
    let [term, rest @ ..] = terms else {
        return space.total(vars, set, factors)?.ok_or_else(endless);
    };
    if let Some(constant) = term.as_constant() {
        return Ok(constant * total(reader, vars, set, rest, factors)?);
    }
    if !space.implies(set, &space.defined(term)?)? {
        return Err(Error::limit("the sum may meet a fault"));
    }
    term.cases.iter().try_fold(Int::ZERO, |sum, case| {
        let factors = [factors, std::slice::from_ref(&case.value)].concat();
        Ok(sum
            + total(
                reader,
                &[vars, &case.hidden].concat(),
                &space.and(set, &case.when)?,
                rest,
                &factors,
            )?)
    })
}
