//! A proof in words.

use super::ending::Measure;
use super::reading::{Reader, Scale};
use super::{Argument, Claim, Claims};
use crate::base::text;
use crate::emit::formula;
use crate::ir::{Function, Program};

fn law_text(law: &Function, program: &Program) -> String {
    let clause = crate::emit::clause(law, program);
    text::joined(
        clause
            .trim_start_matches("law ")
            .replace("\ndef ", ", with def ")
            .split_whitespace(),
        " ",
    )
}

fn stated(claim: &Claim, program: &Program) -> String {
    let law = text::legible(&law_text(&claim.law, program)).to_string();
    format!(
        "{} follows the law `{law}`",
        claim.slice.call(program, &claim.law.params)
    )
}

fn claim(claims: &Claims) -> String {
    let all = claims.all.iter().map(|claim| stated(claim, claims.program));
    format!(
        "Claim. Throughout its domain, {}.",
        text::joined(all, "; and ")
    )
}

/// The claim, and then a theorem's proof of it.
pub(super) fn by_theorem(
    claims: &Claims,
    name: &str,
    is_for_winner: bool,
    proof: &[&str],
) -> Argument {
    let steps = [claim(claims)]
        .into_iter()
        .chain(proof.iter().map(|&step| step.into()));
    Argument::by_theorem(name, is_for_winner, steps)
}

/// The claim, and why play ends.
pub(super) fn opening(claims: &Claims, measures: &[Measure]) -> Vec<String> {
    let measures = measures.iter().filter(|measure| !measure.is_rank());
    let shown: Vec<String> = measures
        .map(|measure| formula(&measure.0[0], &claims.all[0].law.params))
        .collect();
    let mover = if claims.all.len() == 1 {
        "Each move"
    } else {
        "All play that comes back to the same game"
    };
    vec![claim(claims), ending(mover, &shown)]
}

fn ending(mover: &str, measures: &[String]) -> String {
    let ending = match measures {
        [] => "No line of play comes back to a game that it has been in.".into(),
        [only] => format!(
            "{mover} lowers {only} in every component that it leaves, and that cannot fall for ever."
        ),
        _ => format!(
            "{mover} lowers one of {} and raises none before it, and none of these can fall for ever.",
            measures.join("; ")
        ),
    };
    format!(
        "Play ends. {ending} The rules meet no fault. So we may take the claim as true of every option."
    )
}

/// The two halves of the induction.
fn halves(is_for_winner: bool, misere: bool) -> [&'static str; 2] {
    match (is_for_winner, misere) {
        (true, false) => [
            "First half. Where the law is false, every move leads to a position where it is true. So the second player wins.",
            "Second half. Where the law is true, some move leads to a position where it is false, or ends the game. So the first player wins.",
        ],
        (true, true) => [
            "First half. Where the law is false, there is a move, and each leads to a position where it is true, or ends the game. So the second player wins.",
            "Second half. Where the law is true, there is no move, or one to a position where it is false. So the first player wins.",
        ],
        _ => [
            "First half. No option has the value that the law gives the position. An option's value is the xor of the law at its components.",
            "Second half. Every smaller value is that of some option. So the law gives the least value that no option has, which is the Grundy value.",
        ],
    }
}

/// The induction by automata.
pub(super) fn induction(reader: &Reader, misere: bool, scale: Scale) -> Argument {
    let numeration = reader.space.numeration;
    let halves = halves(scale == Scale::Truth, misere);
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
        strategy: None,
    }
}

/// The induction over lists of any length.
pub(super) fn by_folds(claims: &Claims, measures: &[String], is_for_winner: bool) -> Argument {
    let [first, second] = halves(is_for_winner, claims.misere);
    let checked = "Both halves are shown for lists of any length. Each fold of a list counts as one more unknown, which \
        lemmas tie to the entries that a move touches. Linear arithmetic then leaves no exception.";
    let steps = [
        claim(claims),
        ending("Each move", measures),
        first.into(),
        second.into(),
        checked.into(),
    ];
    Argument::by_theorem(
        "induction, with lemmas on the folds of a list",
        is_for_winner,
        steps,
    )
}

/// The argument for one heap, as one for a list of them.
pub(super) fn by_heaps(claims: &Claims, heap: Argument) -> Argument {
    let sum = "Each move looks at one entry of the list, and changes no other. So the list is a sum of heaps, and by the \
        Sprague–Grundy theorem its value is the xor of theirs. What follows is about one heap.";
    let method = format!(
        "the Sprague–Grundy theorem, and for one heap by {}",
        heap.method
    );
    let steps = [claim(claims), sum.into()].into_iter().chain(heap.steps);
    let argument = Argument::by_theorem(&method, false, steps);
    if claims.all[0].law.body.is_boolean() {
        for_winner(argument)
    } else {
        argument
    }
}

/// An argument for a value, as one for whether that value is 0.
pub(super) fn for_winner(mut argument: Argument) -> Argument {
    argument
        .steps
        .push("The first player wins exactly where that value is not 0.".into());
    Argument {
        is_for_winner: true,
        ..argument
    }
}
