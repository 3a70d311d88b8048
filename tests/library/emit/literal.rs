//! Problems on trees, graphs, grids and queries, stated literally. Their programs must agree with the rules as they are
//! written, and run at full size.

use sprague::judge::{Generate, Size};
use sprague::{Certainty, Context};

use crate::common::{context, judged};
use crate::program::{LANGUAGES, Program};

const SMALL_INPUTS: u64 = 6;

fn generated(context: &Context, seed: u64, size: Size) -> Vec<u8> {
    let mut request = Generate::new(seed);
    request.size = size;
    let mut input = Vec::new();
    context.generate(&request, &mut input).unwrap();
    input
}

/// An explanation keeps the judge to the solver and the rules as they are written.
fn by_the_rules(context: &Context, input: &[u8]) -> String {
    let mut output = Vec::new();
    context
        .judge(input, &mut output, Some(&mut std::io::sink()))
        .unwrap();
    String::from_utf8(output).unwrap()
}

/// Compares the programs with the rules on small inputs, and with the expected output on a large one.
#[track_caller]
fn agrees(rules: &str, certainty: Certainty, large: &str, expected: &str) {
    let context = &context(rules).proved(certainty == Certainty::Proved);
    let inputs: Vec<_> = (0..SMALL_INPUTS)
        .map(|seed| generated(context, seed, Size::Small))
        .collect();
    let outputs: Vec<_> = inputs
        .iter()
        .map(|input| by_the_rules(context, input))
        .collect();
    for language in LANGUAGES {
        let submission = context.submission(language).unwrap();
        assert_eq!(submission.judged.certainty, certainty);
        let program = Program::new(submission.code, language);
        for (input, output) in inputs.iter().zip(&outputs) {
            assert_eq!(
                &program.run(input),
                output,
                "{language:?} on {}",
                String::from_utf8_lossy(input)
            );
        }
        assert!(program.run(large.as_bytes()) == expected, "{language:?}");
    }
    assert!(judged(context, large) == expected);
}

fn path(order: usize) -> String {
    (1..order)
        .map(|vertex| format!("{vertex} {}\n", vertex + 1))
        .collect()
}

#[test]
fn a_token_walks_down_a_path_of_a_million_vertices() {
    let rules = "game token(below, v): move token(below, c) for c in below[v]
        problem: limits 5 s, 512 MB read n in 1..=1e6 read t as tree(1..=n)
        play token(children(t, 1), 1) print value, \" \", max(distances(t, 1))";
    agrees(
        rules,
        Certainty::Proved,
        &format!("1000000\n{}", path(1_000_000)),
        "1 999999\n",
    );
}

#[test]
fn a_definition_recurses_a_million_deep() {
    let rules = "def size(below, v) = 1 + sum(size(below, c) for c in below[v])
        problem: limits 5 s, 512 MB read n in 1..=1e6 read t as parents(1..=n) print size(t, 1)";
    let parents: String = (1..1_000_000).map(|parent| format!("{parent} ")).collect();
    agrees(
        rules,
        Certainty::Proved,
        &format!("1000000\n{parents}\n"),
        "1000000\n",
    );
}

#[test]
fn cutting_edges_gets_a_recursion_over_the_children() {
    let rules = "def hanging(below, v) = [v] + [u for c in below[v] for u in hanging(below, c)]
        game cut(below): move cut(replace(below, v, without(below[v], i))) for v in hanging(below, 1) for i in 0..<len(below[v])
        problem: read n in 1..=1e5 read t as tree(1..=n) play cut(children(t, 1)) print value";
    agrees(
        rules,
        Certainty::Conjectured,
        &format!("100000\n{}", path(100_000)),
        "99999\n",
    );
}

#[test]
fn a_token_on_a_graph_may_draw() {
    let rules = "game token(g, v): move token(g, u) for u in g[v]
        problem: read n in 2..=1e5, m in 0..=min(2e5, n * (n - 1)) read g as digraph(1..=n, m)
        print concat(if draws(token(g, v)) then \"D\" else if wins(token(g, v)) then \"W\" else \"L\" for v in 1..=n)";
    // A path of all but two vertices, and a cycle of those two.
    let large = format!("100000 99999\n{}99999 100000\n100000 99999\n", path(99_998));
    agrees(
        rules,
        Certainty::Proved,
        &large,
        &("WL".repeat(49_999) + "DD\n"),
    );
}

#[test]
fn every_range_is_answered_from_running_totals() {
    let rules = "problem: read n in 1..=1e5, q in 1..=1e5 read n of a in 0..=1e9 read q of (l in 1..=n, r in l..=n)
        print value(sum(nim(h) for h in a[l[i] - 1..<r[i]])), \" \", sum(a[j - 1] for j in l[i]..=r[i]) for i in 0..<q";
    let large = format!(
        "100000 100000\n{}\n{}",
        "5 ".repeat(100_000),
        "2 100000\n".repeat(100_000)
    );
    agrees(
        rules,
        Certainty::Proved,
        &large,
        &"5 499995\n".repeat(100_000),
    );
}

#[test]
fn a_guard_narrows_its_loop() {
    let rules =
        "game jump(a, i): move jump(a, j) for j in 0..<len(a) if j > i and (j - i) % a[i] == 0
        problem: read n in 1..=5e4 read n of a in 1..=n require len(unique(a)) == n
        print sum(1 for i in 0..<n if wins(jump(a, i)))";
    // Only the last cell, whose step is 1, is near enough to the end to move, and it has no cell after it.
    let falling: String = (1..=50_000).rev().map(|step| format!("{step} ")).collect();
    agrees(
        rules,
        Certainty::Proved,
        &format!("50000\n{falling}\n"),
        "0\n",
    );
}

#[test]
fn choices_are_counted_by_their_xor() {
    let rules = "problem: read n in 1..=1e4, k in 1..=500 read k of a in 0..<512 require len(unique(a)) == k
        print sum(1 for heaps in lists(n, a) if not wins(sum(nim(h) for h in heaps))) % 1000000007";
    // Of the rows of 0s and 1s, half have an even number of 1s.
    let half = (1..10_000).fold(1_u64, |power, _| power * 2 % 1_000_000_007);
    agrees(
        rules,
        Certainty::Proved,
        "10000 2\n0 1\n",
        &format!("{half}\n"),
    );
}

#[test]
fn a_board_is_searched_by_its_parts() {
    let rules = "game pins(standing): move pins([p for p in standing if p != i and p != j])
            for i in standing for j in [i, i + 1] if j in standing
        problem: read s[1..=40] in \"I.\" play pins([i for i in 0..<len(s) if s[i] == \"I\"]) print value";
    // Kayles has the values 6 at 11 and 8 at 27.
    agrees(
        rules,
        Certainty::Proved,
        &format!("{}.{}\n", "I".repeat(11), "I".repeat(27)),
        "14\n",
    );
}

#[test]
fn a_short_list_is_played_as_integers() {
    let rules = "game g(a): move g(replace(a, i, a[i] - k)) for i in 0..<len(a) for k in 1..=a[i]
        problem: read n in 1..=3 read n of a in 0..=1e18 play g(a) print value";
    agrees(
        rules,
        Certainty::Proved,
        "3\n1000000000000000000 1 2\n",
        "1000000000000000003\n",
    );
}

#[test]
fn a_grid_gets_a_law_of_two_folds() {
    let rules = "game rooks(a): move rooks(replace(a, i, replace(a[i], j, 1)))
            for i in 0..<len(a) for j in 0..<len(a[i]) if 1 not in a[i] and not any(row[j] == 1 for row in a)
        problem: read n in 1..=200, m in 1..=200 read n of m of a in 0..=1 play rooks(a) print wins";
    agrees(
        rules,
        Certainty::Conjectured,
        &format!("200 151\n{}", "0 ".repeat(200 * 151)),
        "true\n",
    );
}
