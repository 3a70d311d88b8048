//! Games on trees, and problems that read them.

use sprague::judge::{Generate, Size};
use sprague::{Certainty, Discovery, Find, Solve};

use crate::common::{context, judged};

const GAMES: &str = "
    game stair(p, a): move stair(p, replace(replace(a, v, a[v] - k), p[v], a[p[v]] + k)) for v in 1..<len(p) for k in 1..=a[v]
    def hanging(t, v) = [v] + [u for c in t[v] for u in hanging(t, c)]
    game prune(t): move prune(replace(t, v, without(t[v], i))) for v in hanging(t, 0) for i in 0..<len(t[v])
    def comb(n) = [if v < n then [v + n] + [v + 1 for _ in 0..<min(1, n - 1 - v)] else [] for v in 0..<2 * n]
    def path(n) = [[c for c in [v + 1] if c < n] for v in 0..<n]";

#[test]
fn a_large_tree_gets_a_value_and_a_winning_move() {
    let context = context(GAMES).memory(1 << 30);
    let solve = |position: &str| context.solve(&Solve::new(position)).unwrap();
    // Under the root, the odd vertices of a path hold a Nim heap each.
    let staircase = (1..500)
        .step_by(2)
        .fold(0_u64, |sum, vertex| sum ^ (vertex * vertex + 1000));
    // The last tooth of a comb is worth 1, and each edge adds 1 to what hangs from it.
    let comb = (1..100).fold(1_u64, |below, _| 1 ^ (below + 1));
    for (position, value) in [
        (
            "stair([max(0, v - 1) for v in 0..<500], [v * v + 1000 for v in 0..<500])",
            staircase,
        ),
        ("prune(comb(100))", comb),
    ] {
        let solution = solve(position);
        assert_eq!(solution.value, Some(value.into()), "{position}");
        let after = solve(&solution.winning_move.unwrap().after);
        assert_eq!(after.value, Some(0.into()), "{position}");
    }
    let long = solve("prune(path(5000))");
    assert_eq!(
        (long.value, long.certainty),
        (Some(4999.into()), Certainty::Conjectured)
    );
}

/// The judge warns of an input that is no tree or graph of its kind.
#[test]
fn generated_trees_and_graphs_are_valid_and_of_many_shapes() {
    for item in [
        "tree(1..=n)",
        "parents(0..<n)",
        "graph(1..=n, m)",
        "digraph(0..<n, m)",
        "dag(1..=n, m)",
    ] {
        let context = context(&format!(
            "problem: read n in 2..=60, m in 0..=n * (n - 1) / 2 read g as {item} print max(len(near) for near in g)"
        ));
        let mut degrees = std::collections::BTreeSet::new();
        for seed in 0..24 {
            let mut request = Generate::new(seed);
            request.size = if seed % 3 == 0 {
                Size::Small
            } else {
                Size::Max
            };
            let mut input = Vec::new();
            context.generate(&request, &mut input).unwrap();
            let mut output = Vec::new();
            assert_eq!(
                context
                    .judge(&input[..], &mut output, None)
                    .unwrap()
                    .warnings,
                [""; 0],
                "{item}"
            );
            degrees.insert(output);
        }
        assert!(degrees.len() >= 3, "{item}");
    }
}

#[test]
fn a_definition_may_ask_who_wins() {
    let rules = "def safe(n) = [m for m in 0..<n if not wins(kayles(m) + nim(1))] problem: read n in 1..=20 print safe(n)";
    assert_eq!(judged(&context(rules), "10"), "1 4 8\n");
}

/// Brute force reaches about ten lengths, of which 6 and 12 are lost. The next lost one is 22.
#[test]
fn two_lost_inputs_make_no_law() {
    let rules = "game strip(s): move if \"xxx\" in t then end else strip(t) for i in 0..<len(s) if s[i] == \".\" let t = replace(s, i, \"x\")
        problem: read n in 3..=2000 play strip(concat(\".\" for i in 0..<n)) print wins";
    let found = context(rules).find(&Find::new("")).unwrap();
    assert!(matches!(found, Discovery::Nothing(_)), "{found:?}");
}
