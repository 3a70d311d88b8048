//! Holds each case of a law to Levine's recurrence.

use crate::base::{Error, Result};
use crate::ir::{Binary, Function, Node, Op};
use crate::prove::automata::{Set, Var};
use crate::prove::reading::{Frame, Reader, Steps, Symbolic, Table, Term};

/// Where automata read the moves, a case of the law may take this many steps of the recurrence at once.
const MOST_STEPS: usize = 4;

/// What the recurrence says of a heap.
#[derive(Clone)]
pub(super) struct Recurrence {
    /// The place of the heap among the law's variables.
    pub heap: usize,
    pub other: Var,
    /// Where `other` is its value.
    pub values: Set,
    /// Where `other` is a smaller heap with the same value.
    pub equals: Set,
    /// A smaller heap that automata cannot compute, and where it has the same value.
    pub leap: Option<(Node, Set)>,
}

/// Whether the moves of a game of one heap meet the theorem's conditions, and the law follows from it.
pub(super) fn follows_from_table(reader: &Reader, law: &Function, table: &Table) -> Result<bool> {
    let Some(recurrence) = recurrence(reader, table)? else {
        return Ok(false);
    };
    let frame = Frame::of(law, vec![Symbolic::Int(Term::of(table.vars[0]))]);
    // Heaps outside the domain count as heaps with no move. The law must be right there too, unless it never calls them.
    let inside = reader
        .space
        .renamed(&table.domain, &table.vars, &[recurrence.other])?;
    let closed = Recurrence {
        equals: reader.space.and(&recurrence.equals, &inside)?,
        ..recurrence.clone()
    };
    Ok(follows(reader, &closed, &law.body, &frame, &table.domain)?
        || follows(reader, &recurrence, &law.body, &frame, &Set::constant(true))?)
}

fn recurrence(reader: &Reader, table: &Table) -> Result<Option<Recurrence>> {
    let space = &reader.space;
    let [heap] = table.vars[..] else {
        return Ok(None);
    };
    let Steps {
        options,
        set: steps,
        are_all: true,
    } = reader.single_steps(table)?
    else {
        return Ok(None);
    };
    let other = options[0];
    let [size, left] = [heap, other].map(Term::of);
    let within = space.or(&steps, &space.ordered(&left, Binary::Equal, &size)?)?;
    let lowest = space.minus(
        &within,
        &space.applied(&within, &[other], &[left.affine(1, -1)?])?,
    )?;
    let has_lowest = |heap: &Term| {
        space.function(std::slice::from_ref(heap), |new| {
            space.renamed(&lowest, &[table.vars[0], other], new)
        })
    };
    // With no gaps in the options, `lowest` is a function.
    let between = space.fresh();
    let is_between = space.between(&left, &Term::of(between), &size)?;
    let has_no_gaps = space.implies(
        &space.and(&within, &is_between)?,
        &space.renamed(&within, &[other], &[between])?,
    )?;
    if !has_no_gaps || !space.implies(&steps, &space.ordered(&left, Binary::Less, &size)?)? {
        return Ok(None);
    }
    let low = has_lowest(&size)?;
    let rise = space.plus(&low, -1, &has_lowest(&size.affine(1, -1)?)?)?;
    let slides = space.has_value(&rise, 1)?;
    let grows = space.or(&space.has_value(&rise, 0)?, &space.has_value(&size, 0)?)?;
    if !space.is_all(&space.or(&slides, &grows)?)? {
        return Ok(None);
    }
    let step = space.and(&slides, &space.graph(&low.affine(1, -1)?, other)?)?;
    let after_step = |set: &Set| {
        let onward = space.and(
            &space.renamed(&step, &[other], &[between])?,
            &space.renamed(set, &[heap], &[between])?,
        )?;
        space.or(set, &space.exists(&[between], &onward)?)
    };
    let mut values = space.and(&grows, &space.graph(&space.plus(&size, -1, &low)?, other)?)?;
    let mut equals = step.clone();
    for _ in 1..MOST_STEPS {
        values = after_step(&values)?;
        equals = after_step(&equals)?;
    }
    Ok(Some(Recurrence {
        heap: 0,
        other,
        values,
        equals,
        leap: None,
    }))
}

/// Whether a case of the law is the recurrence all through a set.
pub(super) fn follows(
    reader: &Reader,
    recurrence: &Recurrence,
    case: &Node,
    frame: &Frame,
    within: &Set,
) -> Result<bool> {
    let space = &reader.space;
    let read = |node: &Node| {
        if node.recurs() {
            Err(Error::limit(
                "the law's call of itself is not its last step",
            ))
        } else {
            Ok(())
        }
    };
    let (node, allowed) = match (&case.op, &case.args[..]) {
        _ if within.is_empty() => return Ok(true),
        (Op::If, [test, yes, no]) => {
            let condition = read(test).and_then(|()| reader.truth(test, frame))?;
            return Ok(space.implies(within, &condition.defined)?
                && follows(
                    reader,
                    recurrence,
                    yes,
                    frame,
                    &space.and(within, &condition.yes)?,
                )?
                && follows(
                    reader,
                    recurrence,
                    no,
                    frame,
                    &space.minus(within, &condition.yes)?,
                )?);
        }
        (Op::Recur, args) => {
            if !args
                .iter()
                .enumerate()
                .all(|(slot, arg)| slot == recurrence.heap || arg.is_slot(slot))
            {
                return Ok(false);
            }
            match &recurrence.leap {
                Some((leap, is_equal)) if args[recurrence.heap] == *leap => {
                    return space.implies(within, is_equal);
                }
                _ => (&args[recurrence.heap], &recurrence.equals),
            }
        }
        _ => (case, &recurrence.values),
    };
    let term = read(node).and_then(|()| reader.term(node, frame))?;
    space.implies(
        within,
        &space.applied(allowed, &[recurrence.other], &[term])?,
    )
}
