//! Guesses where on a large tree the winning move lies. A guess is a set of numbers for the loops of a move.

use super::shape::{Children, Shape, from_root};
use crate::base::{Budget, Int, OrLimit, Result};
use crate::ir::{Args, Function, ListFunction, Machine, Op, Program, Value};

/// How many labels are tried for the one that makes up the difference.
const MOST_LABELS: usize = 3;

/// The numbers by which rules may name the edge above a vertex: its ends, and its place among the parent's edges.
fn of_edge(children: &Children, vertex: usize) -> Vec<Int> {
    let place = |(parent, list): (usize, &Vec<usize>)| {
        Some((parent, list.iter().position(|&child| child == vertex)?))
    };
    let (parent, place) = children
        .iter()
        .enumerate()
        .find_map(place)
        .unwrap_or_default();
    let numbers = [
        vertex,
        parent,
        place,
        place + 1,
        vertex.saturating_sub(1),
        parent.saturating_sub(1),
    ];
    numbers.map(Int::from).into()
}

/// The vertex to cut off so that the tree has the value `target`, if each edge adds 1 to what hangs from it.
fn to_cut(children: &Children, root: usize, target: u64) -> Option<usize> {
    let mut values = vec![0_u64; children.len()];
    for vertex in from_root(children, root).into_iter().rev() {
        values[vertex] = children[vertex]
            .iter()
            .fold(0, |sum, &child| sum ^ (values[child] + 1));
    }
    let mut vertex = root;
    let mut wanted = target;
    loop {
        let change = values[vertex] ^ wanted;
        vertex = *children[vertex]
            .iter()
            .find(|&&child| (values[child] + 1) ^ change <= values[child])?;
        match ((values[vertex] + 1) ^ change).checked_sub(1) {
            Some(below) => wanted = below,
            None => return Some(vertex),
        }
    }
}

/// The items of the xors in the law that one move could lower to give the value `target`, each with its new size.
fn lowered(law: &Function, input: &Args, target: &Int, budget: &Budget) -> Result<Vec<(Int, Int)>> {
    let mut xors = Vec::new();
    law.body.walk(&mut |node| {
        if node.op == Op::Function(ListFunction::NimSum) {
            xors.push(node);
        }
    });
    let mut lowered = Vec::new();
    for xor in xors {
        let items =
            Machine::new(&Program::default(), budget).part_of(law, &xor.args[0], input.clone());
        let items = items
            .and_then(|items| items.ints(budget))
            .or_fault()?
            .unwrap_or_default();
        let change = items.iter().fold(target.clone(), |sum, item| sum ^ item);
        let pairs = items.iter().map(|item| (item.clone(), item ^ &change));
        lowered.extend(
            pairs
                .filter(|(item, wanted)| wanted < item)
                .take(MOST_LABELS),
        );
    }
    Ok(lowered)
}

pub(super) fn guesses(
    shape: &Shape,
    law: &Function,
    args: &[Value],
    target: &Int,
    budget: &Budget,
) -> Result<Vec<Vec<Int>>> {
    let (Some(children), Some(input)) = (shape.children(args), shape.input(args)?) else {
        return Ok(Vec::new());
    };
    let mut guesses = Vec::new();
    for (item, wanted) in lowered(law, &input, target, budget)? {
        for (labels, first) in shape.labels(args) {
            let labels = labels.ints(budget)?;
            let vertices = (first..).zip(&labels).filter(|(_, label)| **label == item);
            for (vertex, _) in vertices.take(MOST_LABELS) {
                guesses.push(
                    [
                        of_edge(&children, vertex),
                        vec![&item - &wanted, wanted.clone()],
                    ]
                    .concat(),
                );
            }
        }
    }
    if let Some(vertex) = to_cut(&children, shape.root, target.saturate()) {
        guesses.push(of_edge(&children, vertex));
    }
    Ok(guesses)
}
