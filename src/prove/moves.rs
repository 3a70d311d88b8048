//! The options of one component that have a given value, as paths of an automaton.

use super::Claims;
use super::automata::{Fibres, Numeration, Set, Var};
use super::reading::{Choice, Reader, Scale, Symbolic};
use crate::base::{Budget, Error, Int, Result};
use crate::ir::{Binary, Machine, Position, Value};

/// For each choice from a point of the first slice, the passes whose option has the value `target`.
fn hits(
    reader: &Reader,
    claims: &Claims,
    point: &[Int],
    target: &Int,
) -> Result<Vec<(Choice, Set)>> {
    let space = &reader.space;
    let graphs = reader.graphs_of(claims)?;
    let scale = graphs[0].scale;
    let args = point
        .iter()
        .map(|int| Symbolic::Known(int.clone().into()))
        .collect();
    let slice = &claims.all[0].slice;
    let (choices, faults) = reader.options(
        slice,
        &reader.written(slice.game)?.as_written,
        args,
        &Set::constant(true),
    )?;
    if !faults.is_empty() || scale == Scale::Truth && !target.is_zero() {
        return Err(unknown_values());
    }
    let hit = |choice: Choice| {
        let value = reader.value_of(&choice, &graphs, scale, claims.misere)?;
        let set = space.and(
            &choice.legal,
            &space.ordered(&value, Binary::Equal, &reader.number_in(target, scale))?,
        )?;
        Ok((choice, set))
    };
    choices.into_iter().map(hit).collect()
}

/// How many options have the value `target`. A law for the winner tells only of 0.
pub(crate) fn count_options(
    claims: &Claims,
    point: &[Int],
    target: &Int,
    budget: &Budget,
) -> Result<Int> {
    claims.reading(&[], budget, |reader| {
        hits(reader, claims, point, target)?
            .iter()
            .try_fold(Int::ZERO, |sum, (choice, set)| {
                Ok(sum
                    + reader
                        .space
                        .total(&choice.loops, set, &[])?
                        .expect("the options are finitely many"))
            })
    })
}

/// Counts the options of a given value for any component of the first slice.
pub(crate) struct OptionCounter {
    numeration: Numeration,
    scale: Scale,
    /// For each choice, its passes by the component's variables and the option's value.
    choices: Vec<Fibres>,
}

impl OptionCounter {
    pub(crate) fn new(claims: &Claims, budget: &Budget) -> Result<Self> {
        claims.reading(&[], budget, |reader| {
            let space = &reader.space;
            let graphs = reader.graphs_of(claims)?;
            let scale = graphs[0].scale;
            let table = reader.table(0)?;
            let held = space.fresh();
            let fixed = [&table.vars[..], &[held]].concat();
            let mut choices = Vec::new();
            for choice in &table.choices {
                let value = reader.value_of(choice, &graphs, scale, claims.misere)?;
                let passes = space.and(&choice.legal, &space.graph(&value, held)?)?;
                choices.push(space.fibres(&fixed, &choice.loops, &passes)?);
            }
            Ok(Self {
                numeration: space.numeration,
                scale,
                choices,
            })
        })
    }

    /// As [`count_options`].
    pub(crate) fn count(&self, point: &[Int], target: &Int, budget: &Budget) -> Result<Int> {
        let held = match self.scale {
            Scale::Truth if !target.is_zero() => return Err(unknown_values()),
            Scale::Truth | Scale::Plain => target.clone(),
            Scale::Power => Int::from(self.numeration.radix()).pow(target)?,
        };
        let digits: Vec<_> = point
            .iter()
            .chain([&held])
            .map(|number| self.numeration.digits(number))
            .collect();
        self.choices.iter().try_fold(Int::ZERO, |sum, passes| {
            Ok(sum + passes.size(&digits, budget)?)
        })
    }
}

fn unknown_values() -> Error {
    Error::limit("automata cannot tell the values of the options")
}

/// The first option that has the value `target`.
pub(crate) fn option(
    claims: &Claims,
    point: &[Int],
    target: &Int,
    budget: &Budget,
) -> Result<Option<Position>> {
    claims.reading(&[], budget, |reader| {
        for (choice, set) in hits(reader, claims, point, target)? {
            let Some(loops) = reader.space.first(&choice.loops, &set)? else {
                continue;
            };
            let written = claims
                .program
                .game(claims.all[0].slice.game)
                .written()
                .expect("its rules were read");
            let frame = frame_at(reader, &choice, &loops)?;
            let (_, option) = written.as_written[choice.index].clauses();
            return Machine::new(claims.program, budget)
                .position_in(&frame, option)
                .map(Some);
        }
        Ok(None)
    })
}

/// A choice's variables, where its loops have these values.
pub(super) fn frame_at(reader: &Reader, choice: &Choice, loops: &[Int]) -> Result<Vec<Value>> {
    let value = |slot: &Option<Symbolic>| match slot {
        Some(value) => value_at(reader, value, &choice.loops, loops),
        None => Ok(Value::Bool(false)),
    };
    choice.slots.iter().map(value).collect()
}

fn value_at(reader: &Reader, value: &Symbolic, vars: &[Var], point: &[Int]) -> Result<Value> {
    let space = &reader.space;
    let unknown = || Error::limit("automata cannot tell the value of a variable");
    let (term, scale) = match value {
        Symbolic::Known(value) => return Ok(value.clone()),
        Symbolic::List(items) => {
            return Value::list(
                items
                    .iter()
                    .map(|item| value_at(reader, item, vars, point))
                    .collect::<Result<_>>()?,
            );
        }
        _ => reader.scaled(value)?.ok_or_else(unknown)?,
    };
    let size = space.fresh();
    let natural = |term| space.least(size, &space.at(vars, point, &space.graph(term, size)?)?);
    let held = match natural(&term)? {
        Some(held) => held,
        None => -&natural(&term.affine(-1, 0)?)?.ok_or_else(unknown)?,
    };
    Ok(if scale == Scale::Truth {
        Value::Bool(held == 1)
    } else {
        reader.number_from(held, scale).into()
    })
}
