//! The induction for a law of heaps' remainders by periods that are parameters, or are too large for an automaton.

use crate::analysis::canonical;
use crate::base::{Int, Result};
use crate::ir::{Binary, Function, Node, Op};
use crate::prove::reading::{Frame, Reader, Symbolic, Table, Term};
use crate::prove::{Argument, Claims, induction, words};

/// The heap's slot and the period, if the node is the remainder of one by the other.
pub(super) fn remainder(node: &Node) -> Option<(usize, &Node)> {
    let (
        Binary::Remainder,
        &Node {
            op: Op::Slot(slot), ..
        },
        period,
    ) = node.sides()?
    else {
        return None;
    };
    (!period.mentions(slot) && !period.recurs()).then_some((slot, period))
}

pub(super) fn term_at(reader: &Reader, law: &Function, node: &Node, args: &[Term]) -> Result<Term> {
    reader.term(node, &Frame::of(law, Symbolic::integers(args)))
}

/// An automaton needs a state for each combination of residues by the odd parts of its moduli. From this many on, carrying
/// the remainders is quicker.
const MANY_RESIDUES: i64 = 40;

/// For each heap, its remainder by the period that is hardest for an automaton. The hardest of all is last.
fn hardest_remainders(law: &Function) -> Vec<(&Node, usize, &Node)> {
    let mut all = Vec::new();
    law.body
        .walk(&mut |node| all.extend(remainder(node).map(|(slot, period)| (node, slot, period))));
    all.sort_by_key(|(_, _, period)| (period.as_int().is_none(), period.as_int()));
    let mut hardest: Vec<(&Node, usize, &Node)> = Vec::new();
    for next @ (_, slot, _) in all {
        hardest.retain(|&(_, other, _)| other != slot);
        hardest.push(next);
    }
    // A carried remainder is only loosely tied to its variable, which is not enough for a variable of a period.
    let periods: Vec<&Node> = hardest.iter().map(|&(_, _, period)| period).collect();
    hardest.retain(|&(_, slot, _)| !periods.iter().any(|period| period.mentions(slot)));
    hardest
}

fn odd_part(period: &Node) -> Option<Int> {
    let period = period.as_int().filter(|period| **period > 0)?;
    Some(period / period.lowbit())
}

/// Whether the law takes remainders of several heaps, and so has a large automaton.
pub(in crate::prove) fn has_many_residues(claims: &Claims) -> bool {
    let law = canonical::law(claims.program, &claims.all[0].law);
    let periods = hardest_remainders(&law).into_iter();
    let moduli: Vec<Int> = periods
        .filter_map(|(_, _, period)| odd_part(period))
        .collect();
    let residues = moduli
        .iter()
        .fold(Int::ONE, |product, modulus| product * modulus);
    moduli.iter().filter(|&modulus| *modulus > 1).count() > 1 && residues >= MANY_RESIDUES
}

/// The induction with remainders as more arguments, which each move updates.
pub(in crate::prove) fn by_remainder(
    reader: &Reader,
    claims: &Claims,
    table: &Table,
) -> Result<Option<Argument>> {
    let space = &reader.space;
    let law = &canonical::law(claims.program, &claims.all[0].law);
    if law.slots != law.params.len() || law.body.recurs() {
        return Ok(None);
    }
    let mut lifted = table.clone();
    let mut carrying = Function::clone(law);
    for (node, slot, period) in hardest_remainders(law).into_iter().rev() {
        let is_first = carrying.slots == law.slots;
        if !is_first && odd_part(period).is_some_and(|odd| odd == 1) {
            continue;
        }
        match with_remainder(reader, law, &lifted, slot, period)? {
            Some(wider) => lifted = wider,
            None if is_first => return Ok(None),
            None => continue,
        }
        carrying.body = carrying.body.replacing(node, &Node::slot(carrying.slots));
        carrying.params.push("remainder".into());
        carrying.slots += 1;
    }
    if carrying.slots == law.slots {
        return Ok(None);
    }
    let graph = reader.graph_of(&carrying, lifted.vars.clone())?;
    let graphs = std::slice::from_ref(&graph);
    if !space.implies(&lifted.domain, &space.exists(&[graph.value], &graph.set)?)?
        || !induction::step(reader, &lifted, &graph, graphs, claims.misere)?
            .flaws
            .is_empty()
    {
        return Ok(None);
    }
    let mut argument = words::induction(reader, claims.misere, graph.scale);
    let carried = "No move takes more than one period, so the law's remainder is carried along as one more argument.";
    argument.steps.insert(0, carried.into());
    Ok(Some(Argument {
        is_regular: false,
        ..argument
    }))
}

/// The table with one more variable, for the remainder of the heap in `slot`. It has more positions than exist, since
/// it knows of the remainder only that it is below the period, and is the heap or a period less at least.
fn with_remainder(
    reader: &Reader,
    law: &Function,
    table: &Table,
    slot: usize,
    period: &Node,
) -> Result<Option<Table>> {
    let space = &reader.space;
    let args = &table.terms()[..law.params.len()];
    let length = term_at(reader, law, period, args)?;
    if !space.implies(&table.domain, &space.positive(&length)?)? {
        return Ok(None);
    }
    let mut lifted = table.clone();
    lifted.vars.push(space.fresh());
    let rest = Term::of(lifted.vars[table.vars.len()]);
    let whole = space.plus(&args[slot], -1, &rest)?;
    let is_whole = space.or(
        &space.has_value(&whole, 0)?,
        &space.ordered(&whole, Binary::AtLeast, &length)?,
    )?;
    lifted.domain = space.and(
        &table.domain,
        &space.and(&is_whole, &space.ordered(&rest, Binary::Less, &length)?)?,
    )?;
    for choice in &mut lifted.choices {
        choice.legal = space.and(&choice.legal, &lifted.domain)?;
        for part in &mut choice.parts {
            let keeps_period = space.ordered(
                &term_at(reader, law, period, &part.args[..args.len()])?,
                Binary::Equal,
                &length,
            )?;
            let moved = space.plus(&part.args[slot], -1, &whole)?;
            let wrapped = |periods: i64| {
                let rest = space.plus(&moved, periods, &length)?;
                space.only(
                    &rest,
                    &space.and(
                        &space.natural(&rest)?,
                        &space.ordered(&rest, Binary::Less, &length)?,
                    )?,
                )
            };
            let new = space.only(&space.united([wrapped(0)?, wrapped(1)?])?, &keeps_period)?;
            if !space.implies(
                &space.and(&choice.legal, &part.present)?,
                &space.defined(&new)?,
            )? {
                return Ok(None);
            }
            part.args.push(new);
        }
    }
    Ok(Some(lifted))
}
