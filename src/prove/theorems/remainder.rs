//! The induction for a law of a heap's remainder by a period that is a parameter, or is too large for an automaton.

use crate::analysis::canonical;
use crate::base::Result;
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

/// The induction with the remainder as one more argument, which each move updates. It is held at more positions than
/// exist, since it knows of the remainder only that it is below the period, and is the heap or a period less at least.
pub(in crate::prove) fn by_remainder(
    reader: &Reader,
    claims: &Claims,
    table: &Table,
) -> Result<Option<Argument>> {
    let space = &reader.space;
    let law = &canonical::law(claims.program, &claims.all[0].law);
    let mut remainders = Vec::new();
    law.body
        .walk(&mut |node| remainders.extend(remainder(node).map(|parts| (node, parts))));
    let hardest = remainders
        .into_iter()
        .max_by_key(|(_, (_, period))| (period.as_int().is_none(), period.as_int()));
    let Some((node, (slot, period))) =
        hardest.filter(|_| law.slots == law.params.len() && !law.body.recurs())
    else {
        return Ok(None);
    };
    let args = table.terms();
    let length = term_at(reader, law, period, &args)?;
    if !space.implies(&table.domain, &space.positive(&length)?)? {
        return Ok(None);
    }
    let mut lifted = table.clone();
    lifted.vars.push(space.fresh());
    let rest = Term::of(lifted.vars[args.len()]);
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
                &term_at(reader, law, period, &part.args)?,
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
    let params = [&law.params[..], &["remainder".into()]].concat();
    let body = law.body.replacing(node, &Node::slot(law.slots));
    let graph = reader.graph_of(
        &Function {
            slots: params.len(),
            params,
            body,
            ..Function::clone(law)
        },
        lifted.vars.clone(),
    )?;
    if !space.implies(&lifted.domain, &space.exists(&[graph.value], &graph.set)?)?
        || !induction::step(
            reader,
            &lifted,
            &graph,
            std::slice::from_ref(&graph),
            claims.misere,
        )?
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
