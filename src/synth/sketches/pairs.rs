//! Laws of a list that xor one term for each entry and one for each pair of entries, as Welter's function does.
//!
//! The first term is fitted to the lists of one entry, and the second to those of two.

use rustc_hash::FxHashMap;

use crate::base::{Budget, Result};
use crate::ir::{Binary, Function, ListFunction, Node};
use crate::synth::fitter::MEDIUM;
use crate::synth::{Data, Fitter};

/// No term is sought until this many lists of three entries have been seen to be such a xor.
const LEAST_TRIPLES: usize = 8;

pub(in crate::synth) fn over_pairs(
    fitter: &Fitter,
    data: &Data,
    budget: &Budget,
) -> Result<Option<Node>> {
    let ([list], false) = (&data.lists[..], data.winner) else {
        return Ok(None);
    };
    budget.spend(8 * data.len() as u64)?;
    // An input is its parameters and then its entries.
    let input = |row| Some([data.point(row), list.words(row)?].concat());
    let known = (0..data.len()).filter_map(|row| Some((input(row)?, data.values[row])));
    let known: FxHashMap<Vec<i64>, i64> = known.collect();
    let of_length = |length: usize| {
        let inputs = known.iter().map(|(input, &value)| (&input[..], value));
        inputs.filter(move |(input, _)| input.len() == data.arity + length)
    };
    // The xor of the values of an input's shorter lists that keep these places.
    let shorter = |input: &[i64], choices: &[&[usize]]| {
        let (parameters, entries) = input.split_at(data.arity);
        choices.iter().try_fold(0, |sum, places| {
            let kept = places.iter().map(|&place| &entries[place]);
            Some(sum ^ known.get(&parameters.iter().chain(kept).copied().collect::<Vec<_>>())?)
        })
    };
    let parts: &[&[usize]] = &[&[0], &[1], &[2], &[0, 1], &[0, 2], &[1, 2]];
    let triples = of_length(3).filter_map(|(input, value)| Some(shorter(input, parts)? == value));
    let triples: Vec<bool> = triples.collect();
    if triples.len() < LEAST_TRIPLES || triples.contains(&false) {
        return Ok(None);
    }

    let pairs = of_length(2)
        .filter_map(|(input, value)| Some((input, value ^ shorter(input, &parts[..2])?)));
    let (Some(singles), Some(pairs)) = (
        Data::of_rows(data.arity + 1, of_length(1), false),
        Data::of_rows(data.arity + 2, pairs, false),
    ) else {
        return Ok(None);
    };
    match fitter
        .part(&singles, budget)?
        .zip(fitter.formula(&pairs, MEDIUM, budget)?)
    {
        Some((of_entry, of_pair)) => data.patched(law(of_entry, of_pair, data.arity), budget),
        None => Ok(None),
    }
}

fn law(of_entry: Node, of_pair: Node, parameters: usize) -> Node {
    let [list, x, j, i] = [0, 1, 2, 3].map(|place| parameters + place);
    let names: Vec<String> = (0..parameters).map(|place| format!("k{place}")).collect();
    let applied = |term: Node, name: &str, entries: Vec<Node>| {
        let params = [&names[..], &["a".into(), "b".into()][..entries.len()]].concat();
        let args = (0..parameters).map(Node::slot).chain(entries);
        term.applied(args.collect(), name, &params)
    };
    let entry = |place| Node::binary(Binary::Index, Node::slot(list), Node::slot(place));
    let below = |end: Node| Node::binary(Binary::Until, 0.into(), end);
    let over_entries = Node::each(
        applied(of_entry, "of_entry", vec![Node::slot(x)]),
        [Node::slot(list).looped("x", x)],
    );
    let over_pairs = Node::each(
        applied(of_pair, "of_pair", vec![entry(i), entry(j)]),
        [
            below(Node::slot(list).through(ListFunction::Len)).looped("j", j),
            below(Node::slot(j)).looped("i", i),
        ],
    );
    let [entries, pairs] = [over_entries, over_pairs].map(|all| all.through(ListFunction::NimSum));
    // It is a function, so that its variables stay its own until the law is written out.
    let params = [&names[..], &["ys".into()]].concat();
    let function = Function::built("_over_pairs", params, entries.join(Binary::Xor, pairs));
    Node::apply(function, (0..=list).map(Node::slot).collect())
}
