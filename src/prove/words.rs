//! A proof in words.

use super::automata::Set;
use super::ending::Measure;
use super::reading::{Frame, Graph, Reader, Scale, Steps, Symbolic, Table};
use super::{Argument, Claim, Claims};
use crate::base::{Budget, Int, OrLimit, Result, text};
use crate::ir::{Binary, Function, Node, Program, Unary};

/// A strategy with more cases than this is no formula.
const MOST_CASES: usize = 6;
/// The largest constant that a move in a formula takes or adds.
const LARGEST_STEP: i64 = 4;

/// An expression in variables with these names.
pub(crate) fn formula(node: &Node, names: &[String]) -> String {
    law_text(&Function::built("law", names.to_vec(), node.clone()), &Program::default())
}

fn law_text(law: &Function, program: &Program) -> String {
    let clause = crate::emit::clause(law, program);
    text::joined(clause.trim_start_matches("law ").replace("\ndef ", ", with def ").split_whitespace(), " ")
}

fn stated(claim: &Claim, program: &Program) -> String {
    let law = text::legible(&law_text(&claim.law, program)).to_string();
    format!("{} follows the law `{law}`", claim.slice.call(program, &claim.law.params))
}

pub(super) fn claim(claims: &Claims) -> String {
    let all = claims.all.iter().map(|claim| stated(claim, claims.program));
    format!("Claim. Throughout its domain, {}.", text::joined(all, "; and "))
}

fn measure(measure: &Measure, names: &[String]) -> String {
    match measure {
        Measure::Largest => format!("max({})", names.join(", ")),
        Measure::Least => format!("min({})", names.join(", ")),
        Measure::Weighted { constant, weights } => {
            let terms = weights.iter().take(names.len()).enumerate().map(|(slot, &weight)| (weight, Node::slot(slot)));
            let (added, taken): (Vec<_>, Vec<_>) = terms.partition(|term| term.0 >= 0);
            let start = Node::constant(constant.clone()) + Node::linear(added, 0);
            let is_clipped = !taken.is_empty();
            let sum = formula(&taken.into_iter().fold(start, |sum, (weight, term)| sum - term * -weight), names);
            if is_clipped { format!("max({sum}, 0)") } else { sum }
        }
    }
}

/// The claim, and why play ends.
pub(super) fn opening(claims: &Claims, measures: &[Measure]) -> Vec<String> {
    let shown: Vec<String> = measures.iter().map(|own| measure(own, &claims.all[0].law.params)).collect();
    let mover = if claims.all.len() == 1 { "Each move" } else { "All play that comes back to the same game" };
    let ending = match &shown[..] {
        [] => "No line of play comes back to a game that it has been in.".into(),
        [only] => format!("{mover} lowers {only} in every component that it leaves, and that is never negative."),
        _ => format!(
            "{mover} lowers one of {} and raises none before it, and none of these is ever negative.",
            shown.join("; ")
        ),
    };
    vec![
        claim(claims),
        format!("Play ends. {ending} The rules meet no fault. So we may take the claim as true of every option."),
    ]
}

/// The two halves of the induction.
pub(super) fn induction(reader: &Reader, misere: bool, scale: Scale) -> Argument {
    let numeration = reader.space.numeration;
    let halves = match (scale, misere) {
        (Scale::Truth, false) => [
            "First half. Where the law is false, every move leads to a position where it is true. So the second player wins.",
            "Second half. Where the law is true, some move leads to a position where it is false, or ends the game. So the first player wins.",
        ],
        (Scale::Truth, true) => [
            "First half. Where the law is false, there is a move, and each leads to a position where it is true, or ends the game. So the second player wins.",
            "Second half. Where the law is true, there is no move, or one to a position where it is false. So the first player wins.",
        ],
        _ => [
            "First half. No option has the value that the law gives the position. An option's value is the xor of the law at its components.",
            "Second half. Every smaller value is that of some option. So the law gives the least value that no option has, which is the Grundy value.",
        ],
    };
    let checked = format!(
        "Both halves speak only of addition and of digits in {numeration}, so automata decide them. The automaton of \
         the exceptions to each accepts nothing. The largest automaton on the way had {}.",
        text::counted(reader.space.largest.get(), "state")
    );
    Argument {
        is_for_winner: scale == Scale::Truth,
        is_regular: true,
        method: format!("induction, with automata in {numeration}"),
        steps: vec![halves[0].into(), halves[1].into(), checked],
    }
}

/// An argument for a value, as one for whether that value is 0.
pub(super) fn for_winner(mut argument: Argument) -> Argument {
    argument.steps.push("The first player wins exactly where that value is not 0.".into());
    Argument { is_for_winner: true, ..argument }
}

/// Formulas for the option of a winning move. The slot after the arguments holds the value, if there is one.
fn targets(arity: usize, has_value: bool) -> Vec<Vec<Node>> {
    let own: Vec<Node> = (0..arity).map(Node::slot).collect();
    let value = || Node::slot(arity);
    let mut targets = Vec::new();
    for slot in 0..arity {
        let heap = || Node::slot(slot);
        let others = (0..arity).filter(|&other| other != slot).map(Node::slot);
        let mut heaps = vec![Node::from(0)];
        heaps.extend(has_value.then(|| [heap() - value(), heap().join(Binary::Xor, value())]).into_iter().flatten());
        heaps.extend(others.reduce(|all, other| all.join(Binary::Xor, other)));
        heaps.push(Node::from(2).join(Binary::Power, heap().under(Unary::Bitlen) - 1) - 1);
        heaps.extend((2..=2 * LARGEST_STEP).map(|modulus| heap() - heap() % modulus));
        heaps.extend((1..=2 * LARGEST_STEP).map(|step| heap() - step));
        heaps.extend([Node::from(1), heap() / 2]);
        targets.extend(heaps.into_iter().map(|new| [&own[..slot], &[new], &own[slot + 1..]].concat()));
    }
    if arity == 2 {
        let steps = || -LARGEST_STEP / 2..=LARGEST_STEP / 2;
        targets
            .extend(steps().flat_map(|one| steps().map(move |other| vec![Node::slot(0) + one, Node::slot(1) + other])));
    }
    targets
}

/// A winning move as a few formulas, where they can be shown to cover every won position that has a move.
pub(super) fn strategy(
    reader: &Reader,
    claims: &Claims,
    table: &Table,
    graphs: &[Graph],
    budget: &Budget,
) -> Result<Option<String>> {
    let reader = &reader.under(budget);
    let space = &reader.space;
    let graph = &graphs[0];
    let Steps { options, set: steps, are_all } = reader.single_steps(table)?;
    let is_lost = space.graph(&reader.number_in(&Int::ZERO, graph.scale), graph.value)?;
    let lost = space.exists(&[graph.value], &space.and(&graph.set, &is_lost)?)?;
    let winning = space.and(&steps, &space.renamed(&lost, &table.vars, &options)?)?;
    let mut open = space.minus(&table.domain, &lost)?;
    if claims.misere && are_all {
        open = space.and(&open, &space.exists(&options, &steps)?)?;
    }
    let mut args: Vec<Symbolic> = table.terms().into_iter().map(Symbolic::Int).collect();
    args.push(Symbolic::Int(reader.read_off(graph, &table.terms())?));
    let frame = Frame::new(args, 0, None);
    let mut covers: Vec<(Vec<Node>, Set)> = Vec::new();
    for target in targets(table.vars.len(), graph.scale == Scale::Plain) {
        let terms = target.iter().map(|node| reader.term(node, &frame)).collect::<Result<Vec<_>>>();
        if let Some(cover) = terms.and_then(|terms| space.applied(&winning, &options, &terms)).or_limit()? {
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
        some.iter().try_fold(open.clone(), |rest, (_, cover)| space.minus(&rest, cover)).map(|rest| rest.is_empty())
    };
    for place in (0..chosen.len()).rev() {
        let fewer = [&chosen[..place], &chosen[place + 1..]].concat();
        chosen = if covers_all(&fewer)? { fewer } else { chosen };
    }
    if chosen.is_empty() || chosen.len() > MOST_CASES || !covers_all(&chosen)? {
        return Ok(None);
    }
    let Claim { slice, law } = &claims.all[0];
    let names = [&law.params[..], &[format!("law({})", law.params.join(", "))]].concat();
    let shown = |target: &Vec<Node>| {
        // The printer wants a plain name for the value.
        let plain = [&law.params[..], &["value_of_the_law".into()]].concat();
        let arg = |node: &Node| formula(node, &plain).replace(&plain[law.params.len()], &names[law.params.len()]);
        slice.call(claims.program, &target.iter().map(arg).collect::<Vec<_>>())
    };
    let moves = text::joined(chosen.iter().map(|(target, _)| shown(target)), ", ");
    Ok(Some(match chosen.len() {
        1 => format!("The winning move. From a won position, move to {moves}."),
        _ => format!("The winning move. From a won position, one of these is an option and is lost: {moves}."),
    }))
}
