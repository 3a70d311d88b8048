//! Tries some usual formulas for the winning move, under rules that automata can read but that have no flat form.

use crate::base::{Int, OrLimit, Result};
use crate::emit::formula;
use crate::ir::{Binary, Node, Unary};
use crate::prove::automata::Set;
use crate::prove::reading::{Frame, Reader, Scale, Steps, Symbolic};
use crate::prove::{Claim, Claims};

/// A strategy with more cases than this is no formula.
const MOST_CASES: usize = 6;
/// The largest constant that a move in a formula takes or adds.
const LARGEST_STEP: i64 = 4;

/// Formulas for the option of a winning move. The slot after the arguments holds the value, if there is one.
fn targets(arity: usize, has_value: bool) -> Vec<Vec<Node>> {
    let heaps_before: Vec<Node> = (0..arity).map(Node::slot).collect();
    let value = || Node::slot(arity);
    let mut targets = Vec::new();
    for slot in 0..arity {
        let heap = || Node::slot(slot);
        let others = (0..arity).filter(|&other| other != slot).map(Node::slot);
        let mut heaps = vec![Node::from(0)];
        heaps.extend(
            has_value
                .then(|| [heap() - value(), heap().join(Binary::Xor, value())])
                .into_iter()
                .flatten(),
        );
        heaps.extend(others.reduce(|all, other| all.join(Binary::Xor, other)));
        heaps.push(Node::from(2).join(Binary::Power, heap().under(Unary::Bitlen) - 1) - 1);
        heaps.extend((2..=2 * LARGEST_STEP).map(|modulus| heap() - heap() % modulus));
        heaps.extend((1..=2 * LARGEST_STEP).map(|step| heap() - step));
        heaps.extend([Node::from(1), heap() / 2]);
        targets.extend(
            heaps
                .into_iter()
                .map(|new| [&heaps_before[..slot], &[new], &heaps_before[slot + 1..]].concat()),
        );
    }
    if arity == 2 {
        let steps = || -LARGEST_STEP / 2..=LARGEST_STEP / 2;
        targets.extend(steps().flat_map(|one| {
            steps().map(move |other| vec![Node::slot(0) + one, Node::slot(1) + other])
        }));
    }
    targets
}

/// A few options, if from every won position that has a move one of them is legal and lost.
pub(super) fn options(reader: &Reader, claims: &Claims) -> Result<Option<Vec<String>>> {
    let table = &reader.table(0)?;
    let graphs = [reader.graph_of(&claims.all[0].law, table.vars.clone())?];
    let space = &reader.space;
    let graph = &graphs[0];
    let Steps {
        options,
        set: steps,
        are_all,
    } = reader.single_steps(table)?;
    let is_lost = space.graph(&reader.number_in(&Int::ZERO, graph.scale), graph.value)?;
    let lost = space.exists_both(&[graph.value], &graph.set, &is_lost)?;
    let winning = space.and(&steps, &space.renamed(&lost, &table.vars, &options)?)?;
    let mut open = space.minus(&table.domain, &lost)?;
    if claims.misere && are_all {
        open = space.and(&open, &space.exists(&options, &steps)?)?;
    }
    let mut args = Symbolic::integers(&table.terms());
    args.push(Symbolic::Int(reader.read_off(graph, &table.terms())?));
    let frame = Frame::new(args, 0, None);
    let mut covers: Vec<(Vec<Node>, Set)> = Vec::new();
    for target in targets(table.vars.len(), graph.scale == Scale::Plain) {
        let terms = target
            .iter()
            .map(|node| reader.term(node, &frame))
            .collect::<Result<Vec<_>>>();
        if let Some(cover) = terms
            .and_then(|terms| space.applied(&winning, &options, &terms))
            .or_limit()?
        {
            covers.push((target, cover));
        }
    }
    let mut chosen = Vec::new();
    for (target, cover) in &covers {
        if space.implies(&open, cover)? {
            chosen = vec![(target, cover)];
            break;
        }
        chosen.extend((!cover.is_empty()).then_some((target, cover)));
    }
    let covers_all = |some: &[(&Vec<Node>, &Set)]| {
        some.iter()
            .try_fold(open.clone(), |rest, (_, cover)| space.minus(&rest, cover))
            .map(|rest| rest.is_empty())
    };
    for place in (0..chosen.len()).rev() {
        let fewer = [&chosen[..place], &chosen[place + 1..]].concat();
        chosen = if covers_all(&fewer)? { fewer } else { chosen };
    }
    if chosen.is_empty() || chosen.len() > MOST_CASES || !covers_all(&chosen)? {
        return Ok(None);
    }
    let Claim { slice, law } = &claims.all[0];
    let names = [
        &law.params[..],
        &[format!("law({})", law.params.join(", "))],
    ]
    .concat();
    let shown = |target: &Vec<Node>| {
        // The printer wants a plain name for the value.
        let plain = [&law.params[..], &["value_of_the_law".into()]].concat();
        let arg = |node: &Node| {
            formula(node, &plain).replace(&plain[law.params.len()], &names[law.params.len()])
        };
        slice.call(claims.program, &target.iter().map(arg).collect::<Vec<_>>())
    };
    Ok(Some(
        chosen.iter().map(|(target, _)| shown(target)).collect(),
    ))
}
