//! *Breakpoints*: the numbers at which a game's rules may change, which is where a law is most likely to break.

use super::Subject;
use super::gather::Scope;
use crate::base::{Budget, Int, OrLimit, Result, effort};
use crate::ir::{Binary, Function, GameId, ListFunction, Machine, Node, Op, Pattern, Unary, Value};

/// How many nodes of the rules are looked at, and how many of the last items of a list.
const MOST_NODES: usize = 4096;
const MOST_ITEMS: usize = 32;
/// A guard is followed up to this power of two.
const LAST_DOUBLING: u64 = 63;

/// The numbers that the family's rules and its fixed arguments state, ascending.
pub(super) fn of_rules(scope: &Scope, budget: &Budget) -> Result<Vec<Int>> {
    constants(
        scope.subject,
        scope
            .slice
            .iter()
            .flat_map(|slice| slice.args.clone())
            .collect(),
        budget,
    )
}

/// The numbers that the family's rules state, and those in `values`, ascending.
pub(super) fn constants(
    subject: &Subject,
    values: Vec<Value>,
    budget: &Budget,
) -> Result<Vec<Int>> {
    constants_in(&rule_nodes(subject), subject, values, budget)
}

/// The numbers that a law states, and those above `reach` at which its comparisons change, ascending.
pub(super) fn of_law(
    subject: &Subject,
    law: &Function,
    reach: i64,
    budget: &Budget,
) -> Result<Vec<Int>> {
    let mut nodes = Vec::new();
    law.body.walk(&mut |node| nodes.push(node));
    nodes.truncate(MOST_NODES);
    nodes.retain(|node| !node.recurs());
    let turns = turning_points_in(&nodes, subject, reach, budget)?;
    constants_in(
        &nodes,
        subject,
        turns.into_iter().map(Value::Int).collect(),
        budget,
    )
}

fn constants_in(
    nodes: &[&Node],
    subject: &Subject,
    mut values: Vec<Value>,
    budget: &Budget,
) -> Result<Vec<Int>> {
    let program = subject.program;
    let allowance = budget.apart(effort::ROUTINE);
    for node in nodes {
        let mut closed = true;
        node.walk(&mut |part| {
            closed &= matches!(
                part.op,
                Op::Const(_) | Op::Binary(_) | Op::Unary(Unary::Negate) | Op::List
            );
        });
        if closed {
            values.extend(Machine::new(program, &allowance).eval(node).or_fault()?);
        }
    }
    let mut numbers = Vec::new();
    values
        .iter()
        .for_each(|value| collect_numbers(value, &mut numbers));
    numbers.sort();
    numbers.dedup();
    Ok(numbers)
}

fn collect_numbers(value: &Value, numbers: &mut Vec<Int>) {
    match value {
        Value::Int(number) => numbers.push(number.abs()),
        Value::List(list) => list
            .items
            .iter()
            .rev()
            .take(MOST_ITEMS)
            .for_each(|item| collect_numbers(item, numbers)),
        _ => {}
    }
}

/// The games that play in the family can reach.
pub(super) fn games(subject: &Subject) -> Vec<GameId> {
    let program = subject.program;
    subject
        .family
        .games(program)
        .into_iter()
        .flat_map(|game| program.in_play(game))
        .collect()
}

pub(super) fn rule_nodes<'a>(subject: &Subject<'a>) -> Vec<&'a Node> {
    let mut nodes = Vec::new();
    for game in games(subject) {
        subject
            .program
            .walk_rules(game, &mut |node, _| nodes.push(node));
    }
    nodes.truncate(MOST_NODES);
    nodes
}

/// The numbers above `reach` at which some comparison in the rules changes its outcome, ascending.
///
/// The variables of a comparison all take that number, or one does and the others are 1. A comparison by order is
/// bisected between powers of two, and a remainder is solved from each other such number on. A quantity that
/// rises and falls is taken to start again from 0 at those numbers.
pub(super) fn turning_points(subject: &Subject, reach: i64, budget: &Budget) -> Result<Vec<Int>> {
    turning_points_in(&rule_nodes(subject), subject, reach, budget)
}

/// The numbers above `reach` that the moves compare with the length of a list or with a place in it, ascending.
pub(super) fn places(subject: &Subject, reach: i64, budget: &Budget) -> Result<Vec<Int>> {
    let program = subject.program;
    let mut domains = Vec::new();
    for game in games(subject) {
        let domain = program
            .game(game)
            .written()
            .and_then(|rules| rules.domain.as_ref());
        domain.inspect(|domain| domain.walk(&mut |node| domains.push(node)));
    }
    let mut comparisons: Vec<&Node> = Vec::new();
    for scope in rule_nodes(subject)
        .into_iter()
        .filter(|&node| !domains.iter().any(|&part| std::ptr::eq(part, node)))
    {
        let place = |clause: &Node| match clause.op {
            Op::For(Pattern::Bind { slot, .. }) if measures(&clause.args[0], &[]) => Some(slot),
            _ => None,
        };
        let slots: Vec<usize> = scope.args.iter().filter_map(place).collect();
        if slots.is_empty() {
            comparisons.extend((is_comparison(scope) && measures(scope, &[])).then_some(scope));
        } else {
            scope.walk(&mut |node| {
                comparisons.extend((is_comparison(node) && measures(node, &slots)).then_some(node))
            });
        }
    }
    let mut places = turning_points_in(&comparisons, subject, reach, budget)?;
    let allowance = budget.apart(effort::ROUTINE);
    for side in comparisons
        .iter()
        .flat_map(|node| &node.args)
        .filter(|side| is_closed(side))
    {
        let value = Machine::new(program, &allowance)
            .framed(&[], frame_size(side), |machine| machine.eval(side))
            .or_fault()?;
        value.inspect(|value| collect_numbers(value, &mut places));
    }
    places.retain(|place| *place > reach);
    places.sort();
    places.dedup();
    Ok(places)
}

/// Whether a length, or a variable in one of `slots`, goes into the node's value other than to pick entries.
fn measures(node: &Node, slots: &[usize]) -> bool {
    match node.op {
        Op::Function(ListFunction::Len) => true,
        Op::Slot(slot) => slots.contains(&slot),
        Op::Binary(Binary::Index) | Op::Function(_) | Op::Each => false,
        _ => node.args.iter().any(|arg| measures(arg, slots)),
    }
}

fn is_comparison(node: &Node) -> bool {
    !node.comparisons().is_empty()
}

fn turning_points_in(
    nodes: &[&Node],
    subject: &Subject,
    reach: i64,
    budget: &Budget,
) -> Result<Vec<Int>> {
    let allowance = budget.apart(effort::READING);
    let mut machine = Machine::new(subject.program, &allowance);
    let mut points = Vec::new();
    let mut residues = Vec::new();
    let mut offsets = Vec::new();
    for node in nodes.iter().filter(|node| is_comparison(node)) {
        for sides in node.args.windows(2) {
            let mut value = |node: &Node| {
                is_closed(node)
                    .then(|| {
                        machine
                            .framed(&[], frame_size(node), |machine| machine.eval(node))
                            .ok()
                    })
                    .flatten()
            };
            if node.sides().is_some_and(|(op, ..)| op.is_membership()) {
                value(&sides[1])
                    .iter()
                    .for_each(|list| collect_numbers(list, &mut points));
            } else if let Some((Binary::Remainder, _, modulus)) = sides[0].sides()
                && let (Some(Value::Int(modulus)), Some(Value::Int(residue))) =
                    (value(modulus), value(&sides[1]))
                && modulus > 0
            {
                residues.push((modulus, residue));
            } else {
                let offset = value(&sides[1]).and_then(|offset| offset.as_int().cloned());
                let before = points.len();
                crossings(&mut machine, sides, reach, &mut points).or_limit()?;
                offsets.extend(offset.filter(|_| {
                    points.len() == before
                        || sides[0].count(|part| matches!(part.op, Op::Slot(_))) > 1
                }));
            }
        }
    }
    points.retain(|point| *point > reach);
    let starts: Vec<Int> = points.iter().take(MOST_ITEMS).cloned().collect();
    points.extend(
        offsets
            .iter()
            .flat_map(|offset| starts.iter().map(move |start| start + offset)),
    );
    for (modulus, residue) in residues {
        let first = (modulus > reach / 2).then_some(Int::from(reach));
        points.extend(
            starts
                .iter()
                .chain(&first)
                .map(|start| start + 1 + (&residue - start - 1) % &modulus),
        );
    }
    points.sort();
    points.dedup();
    Ok(points)
}

fn is_closed(node: &Node) -> bool {
    node.count(|part| matches!(part.op, Op::Slot(_))) == 0
}

/// A frame that holds every variable of the node.
fn frame_size(node: &Node) -> usize {
    let mut size = 0;
    node.walk(&mut |part| match &part.op {
        Op::Slot(slot) => size = size.max(slot + 1),
        Op::For(pattern) | Op::Let(pattern) => {
            pattern.walk(&mut |_, slot| size = size.max(slot + 1))
        }
        _ => {}
    });
    size
}

/// Appends the numbers at which the order of the two sides changes for good. Where it keeps changing, a table shows it.
fn crossings(
    machine: &mut Machine,
    sides: &[Node],
    reach: i64,
    points: &mut Vec<Int>,
) -> Result<()> {
    const MOST_CHANGES: usize = 4;
    let size = frame_size(&sides[0]).max(frame_size(&sides[1]));
    let slots: Vec<usize> = (0..size)
        .filter(|&slot| sides.iter().any(|side| side.mentions(slot)))
        .collect();
    let alone = slots
        .iter()
        .filter(|_| slots.len() > 1)
        .map(|&slot| Some(slot));
    for moving in [None].into_iter().chain(alone) {
        let mut order = |at: &Int| {
            machine.budget.spend(1)?;
            let value = |slot| {
                Value::Int(if moving.is_none_or(|only| only == slot) {
                    at.clone()
                } else {
                    Int::ONE
                })
            };
            let frame: Vec<Value> = (0..size).map(value).collect();
            machine
                .framed(&frame, size, |machine| {
                    Ok(machine.int(&sides[0])?.cmp(&machine.int(&sides[1])?))
                })
                .or_fault()
        };
        let mut found = Vec::new();
        let mut low = Int::from(reach.max(1));
        while let Some(before) =
            order(&low)?.filter(|_| low.bit_length() < LAST_DOUBLING && found.len() <= MOST_CHANGES)
        {
            let high = &low * 2;
            if order(&high)? == Some(before) {
                low = high;
            } else {
                low = Int::bisect(&low, &high, |at| Ok(order(at)? != Some(before)))?;
                found.push(low.clone());
            }
        }
        if found.len() <= MOST_CHANGES {
            points.extend(found);
        }
    }
    Ok(())
}
