//! Holds sums in which play loops to a retrograde analysis of whole positions, on random rules.

use std::collections::BTreeMap;

use super::*;
use crate::exact::Pieces;
use crate::solve::tests::{whole_options, with_rules};

type Whole = Vec<Piece>;

/// `g` moves anywhere, or splits into two of `h`, which moves anywhere or to a Nim heap.
fn random_rules(random: &mut fastrand::Rng) -> String {
    let upper = " move g(#) if n == #".repeat(5) + &" move h(#) + h(#) if n == #".repeat(2);
    let lower = " move h(#) if n == #".repeat(5) + " move nim(#) if n == #";
    let number = |character| {
        if character == '#' {
            random.char('0'..='3')
        } else {
            character
        }
    };
    format!("game g(n):{upper} game h(n):{lower}")
        .chars()
        .map(number)
        .collect()
}

/// The positions that pass `holds`, given those that have passed before, until no more do.
fn settled(
    graph: &BTreeMap<Whole, Vec<Whole>>,
    holds: impl Fn(&Whole, &BTreeMap<&Whole, bool>) -> Option<bool>,
) -> BTreeMap<&Whole, bool> {
    let mut known = BTreeMap::new();
    loop {
        let open = graph.keys().filter(|whole| !known.contains_key(whole));
        let found: Vec<_> = open
            .filter_map(|whole| Some((whole, holds(whole, &known)?)))
            .collect();
        if found.is_empty() {
            return known;
        }
        known.extend(found);
    }
}

#[test]
fn winners_are_those_of_whole_positions_and_the_moves_given_end_the_game() {
    let mut seen = [0; 3];
    for seed in 0..60 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let session = with_rules(random_rules(random));
        let budget = &session.budget;
        let pieces = Pieces {
            program: &session.program,
            budget,
        };
        let (start, mut solver) = session
            .position(&format!("g({}) + h({}) + nim(1)", seed % 4, seed / 4 % 4))
            .unwrap();
        let whole = |position: &[Term]| {
            let mut whole = pieces.spread(position).unwrap();
            whole.sort();
            whole
        };
        let mut graph = BTreeMap::new();
        let mut pending = vec![whole(&start)];
        while let Some(next) = pending.pop() {
            graph.entry(next).or_insert_with_key(|next| {
                pending.extend(whole_options(&pieces, next));
                whole_options(&pieces, next)
            });
        }
        let wins = settled(&graph, |whole, known| {
            match graph[whole].iter().map(|option| known.get(option)) {
                after if after.clone().any(|wins| wins == Some(&false)) => Some(true),
                mut after => after.all(|wins| wins.is_some()).then_some(false),
            }
        });
        let mut replies = BTreeMap::new();
        for node in graph.keys() {
            let position: Vec<Term> = node.iter().cloned().map(Term::from).collect();
            let grounds = &mut Grounds::default();
            let mut draws = Draws::new(&mut solver, budget);
            let sum = draws.sum(&position).unwrap();
            let loopy = draws
                .label(std::slice::from_ref(&sum))
                .unwrap()
                .0
                .on(grounds);
            let first_wins = match loopy.standing(&sum) {
                Standing::Value(value) => Some(!value.is_zero()),
                Standing::Won => Some(true),
                Standing::Drawn => None,
            };
            assert_eq!(
                first_wins,
                wins.get(node).copied(),
                "seed {seed}: {}",
                session.program.show(&position)
            );
            seen[first_wins.map_or(2, usize::from)] += 1;
            if first_wins == Some(true) {
                let after = whole(
                    &draws
                        .winning_step(&loopy, &position, grounds)
                        .unwrap()
                        .unwrap()
                        .after(&position),
                );
                assert!(
                    graph[node].contains(&after) && wins.get(&after) == Some(&false),
                    "seed {seed}"
                );
                replies.insert(node, vec![after]);
            }
        }
        let ending = settled(&graph, |whole, known| {
            replies
                .get(whole)
                .unwrap_or(&graph[whole])
                .iter()
                .all(|next| known.contains_key(next))
                .then_some(true)
        });
        assert!(
            wins.keys().all(|whole| ending.contains_key(whole)),
            "seed {seed}"
        );
    }
    assert!(seen.iter().all(|&count| count > 200), "{seen:?}");
}
