//! Holds the search of parts to the naive solver, on random rules and on rules that nearly split.

use fastrand::Rng;

use super::Placement;
use crate::base::{Budget, Walked};
use crate::engine::Naive;
use crate::exact::Components;
use crate::exact::testing::load;
use crate::ir::{Component, Machine, Program};

/// A way to write a board: an opening, loops that name a place `i`, conditions, and options. `$` is a small number.
struct Spelling {
    opening: &'static str,
    loops: &'static [&'static str],
    conditions: &'static [&'static str],
    options: &'static [&'static str],
}

/// Each has conditions that count the whole board or depend on its order, and options that free a cell.
const SPELLINGS: [Spelling; 6] = [
    Spelling {
        opening: "[5, 1, 2, 3, 8, 6, 7, 2]",
        loops: &[
            "for i in b",
            "for i in 0..=8 if i in b",
            "for p in 0..<len(b) let i = b[p]",
            "for (i, j) in combinations(b, 2) if j - i == $",
            "for i in sorted(b)",
        ],
        conditions: &[
            "i + $ in b",
            "i - $ not in b",
            "all(x in b for x in [i, i + 1])",
            "any(x % $ == 0 and x > i for x in b)",
            "len([x for x in b if abs(x - i) == 1]) <= 1",
            "len(b) > $",
            "len(b) % 2 == 0",
            "sum(b) < 9 * $",
            "i != b[0]",
            "i == max(b)",
            "count(b, i) == 1",
            "b != []",
            "index(b, i) < $",
        ],
        options: &[
            "g([x for x in b if x != i])",
            "g([x for x in b if abs(x - i) > $])",
            "g([x for x in b if x not in [i, i + $]])",
            "g(without(b, index(b, i)))",
            "g([x for x in 0..=8 if x in b and x != i])",
            "g(sorted([x for x in b if x % ($ + 1) != i % 3 and x != i]))",
            "g(reversed([x for x in b if x != i]))",
            "g([x for x in b if x != i and x - 1 in b])",
            "g([x for x in b if x != i] + [x for x in [i - 1] if i > 6])",
            "if i == $ then end else g(unique([x for x in b if x != i]))",
        ],
    },
    Spelling {
        opening: "[3, 1, 4, 1, 5, 2, 6]",
        loops: &["for i in 0..<len(b)", "for i in 0..=len(b) - 1"],
        conditions: &[
            "b[i] % 2 == 1",
            "b[i] + $ in b",
            "i > 0",
            "all(b[j] != b[i] + 1 for j in 0..<len(b) if j != i)",
            "any(x > b[i] for x in b[0..<i])",
            "i + 1 < len(b)",
        ],
        options: &[
            "g(without(b, i))",
            "g(b[0..<i] + b[i + 1..<len(b)])",
            "g(b[i + 1..<len(b)] + b[0..<i])",
            "g([b[j] for j in 0..<len(b) if j != i and b[j] % b[i] != 0])",
            "g(b[0..<i])",
            "g(b[0..<i] + b[i + 2..<len(b)])",
        ],
    },
    Spelling {
        opening: "[2]",
        loops: &[
            "for i in 0..<7 if i not in b",
            "for i in 0..<7 if all(abs(i - x) > $ / 2 for x in b)",
            "for i in 0..<6 if count(b, i) == 0",
        ],
        conditions: &[
            "i + $ not in b",
            "i - 1 in b",
            "not any(x + i == 6 for x in b)",
            "len(b) < 1 + $",
            "b[len(b) - 1] != i - 1",
            "sum(1 for x in b if abs(x - i) == 1) != 1",
        ],
        options: &[
            "g(sorted(b + [i]))",
            "g(b + [i])",
            "g([i] + b)",
            "g(sorted(unique(b + [i, i + 1])))",
            "g(unique([i, i / 2] + b))",
            "g(sorted([x for x in b if x != i + 1] + [i]))",
        ],
    },
    Spelling {
        opening: "\"...x....\"",
        loops: &[
            "for i in 0..<len(b) if b[i] == \".\"",
            "for i in 0..<len(b) - 1 if b[i..<i + 2] == \"..\"",
            "for i in 0..<len(b) if b[i] not in \"xo\"",
        ],
        conditions: &[
            "b[(i + $) % len(b)] != \"x\"",
            "b[(i + 1) % len(b)] == \"o\"",
            "\"x\" not in b[i..<i + 3]",
            "\"xx\" not in b",
            "count(b, \"x\") < 1 + $",
            "i == 0 or b[i - 1] != \".\"",
            "count(b[i..<i + 3], \".\") >= 2",
        ],
        options: &[
            "g(replace(b, i, \"x\"))",
            "g(replace(b, i, \"o\"))",
            "g((b[0..<i] + \"xx\" + b[i + 2..<len(b)])[0..<8])",
            "g(concat(if abs(j - i) <= 1 and b[j] == \".\" then \"o\" else b[j] for j in 0..<len(b)))",
            "g(concat(if j == i then \"x\" else if j == i + 1 then \".\" else b[j] for j in 0..<len(b)))",
            "g(reversed(replace(b, i, \"x\")))",
        ],
    },
    Spelling {
        opening: "[[0, 0, 0], [0, 0, 1], [0, 0, 0]]",
        loops: &[
            "for i in 0..<3 for j in 0..<3 if b[i][j] == 0",
            "for i in 0..<3 if sum(b[i]) == 0 for j in 0..<3",
        ],
        conditions: &[
            "all(row[j] == 0 for row in b)",
            "b[j][i] == 0",
            "b[(i + 1) % 3][j] < 2",
            "sum(sum(row) for row in b) <= $",
            "max(b[i]) == 0",
            "b[i] != [0, 0, 0]",
        ],
        options: &[
            "g(replace(b, i, replace(b[i], j, $)))",
            "g([[if r == i or c == j then 1 else b[r][c] for c in 0..<3] for r in 0..<3])",
            "g([[max(b[r][c], if r == i and c >= j then 1 else 0) for c in 0..<3] for r in 0..<3])",
            "g(replace(b, i, [1, 1, 1]))",
        ],
    },
    Spelling {
        opening: "0b110111011",
        loops: &[
            "for i in 0..<9 if b >> i & 1 == 1",
            "for i in 0..<9 if b & (3 << i) == 3 << i",
            "for i in 0..<9 if (b >> i) % 2 != 0",
        ],
        conditions: &[
            "b & (1 << i + $) == 0",
            "0 < b & (6 << i)",
            "popcount(b) > $",
            "popcount(b >> i & 7) <= 2",
            "b > 100",
            "b % 3 != 0",
        ],
        options: &[
            "g(b xor 1 << i)",
            "g(b - (1 << i))",
            "g(b & (511 xor (7 << i) / 2 % 512))",
            "g(b - (b & ($ * 2 + 1) << i))",
            "g(b xor (3 << i) / 2)",
            "g(b >> 1)",
        ],
    },
];

fn rules(spelling: &Spelling, random: &mut Rng) -> String {
    let mut rules = String::from("game g(b):");
    for _ in 0..random.usize(1..=2) {
        let [option, clauses] =
            [spelling.options, spelling.loops].map(|all| all[random.usize(..all.len())]);
        rules += &format!(" move {option} {clauses}");
        for _ in 0..random.usize(..=2) {
            rules += &format!(
                " if {}",
                spelling.conditions[random.usize(..spelling.conditions.len())]
            );
        }
    }
    let number = |symbol| match symbol {
        '$' => random.char('1'..='3'),
        other => other,
    };
    rules.chars().map(number).collect()
}

fn opened(rules: &str, opening: &str) -> (Program, Component) {
    let program = load(&format!("{rules}\ndef start = g({opening})"));
    let budget = Budget::unlimited();
    let start = program.def(crate::ir::DefId(program.def_count() as u32 - 1));
    let frame = vec![0.into(); start.slots];
    let position = Machine::new(&program, &budget)
        .position_in(&frame, &start.body)
        .unwrap();
    let root = position[0].piece.sample().clone();
    (program, root)
}

fn options(program: &Program, from: &Component, budget: &Budget) -> Vec<Component> {
    let mut options = Vec::new();
    let listed = Machine::new(program, budget).options(from, &mut |option| {
        options.extend(option.iter().map(|term| term.piece.sample().clone()));
        Ok(())
    });
    listed.finished().unwrap();
    options
}

#[test]
fn random_rules_are_split_only_where_the_naive_solver_agrees() {
    let rounds = std::env::var("SPRAGUE_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    let budget = &Budget::unlimited();
    let mut split = [0; SPELLINGS.len()];
    let mut paired = 0;
    for seed in 0..rounds {
        let random = &mut Rng::with_seed(seed as u64);
        let spelling = &SPELLINGS[seed % SPELLINGS.len()];
        let text = rules(spelling, random);
        let (program, mut position) = opened(&text, spelling.opening);
        let Some(mut placement) = Placement::new(&program, &position, budget).unwrap() else {
            continue;
        };
        split[seed % SPELLINGS.len()] += 1;
        let program = &program;
        let rules = &Components { program, budget };
        let mut naive = Naive::default();
        loop {
            let expected = naive.value(rules, &position, budget).expect(&text);
            let alive = placement.locate(&position).expect(&text);
            assert_eq!(
                placement.is_lost(&alive, budget).unwrap(),
                expected == 0,
                "{text}"
            );
            assert_eq!(placement.value(&alive, budget).unwrap(), expected, "{text}");
            if placement.pairs_off(&alive, budget).unwrap() {
                assert_eq!(expected, 0, "{text}");
                paired += usize::from(!alive.0.is_empty());
            }
            for target in 0..expected {
                let option = placement
                    .option(program, &position, target, budget)
                    .unwrap()
                    .expect(&text);
                let value = option.first().map_or(0, |term| {
                    naive.value(rules, term.piece.sample(), budget).unwrap()
                });
                assert_eq!(value, target, "{text}");
            }
            match random.choice(options(program, &position, budget)) {
                Some(option) => position = option,
                None => break,
            }
        }
    }
    let each = rounds / SPELLINGS.len();
    assert!(
        split.iter().all(|&count| count > each / 10 && count < each),
        "{split:?} of {each}"
    );
    assert!(paired > rounds / 30, "{paired}");
}

#[test]
fn rules_in_which_a_cell_changes_twice_are_left_alone() {
    for (rules, opening) in [
        (
            "game g(b): move g(replace(b, i, k)) for i in 0..<len(b) for k in 0..<b[i]",
            "[2, 3]",
        ),
        (
            "game g(b): move g(b[0..<i] + \"x.\" + b[i + 2..<len(b)]) for i in 0..<len(b) - 1 if b[i..<i + 2] == \".x\"",
            "\"..x.x\"",
        ),
        (
            "game g(b): move g(replace(b, i, 1)) for i in 0..<len(b)",
            "[0, 0]",
        ),
        (
            "game g(b): move g([x for x in b if x != i]) for i in b if 6 / (len(b) - 1) > 0",
            "[1, 2, 3]",
        ),
    ] {
        let (program, opening) = opened(rules, opening);
        assert!(
            Placement::new(&program, &opening, &Budget::unlimited())
                .unwrap()
                .is_none(),
            "{rules}"
        );
    }
}

#[test]
fn rules_with_a_path_for_every_state_are_soon_given_up() {
    let nogo = "def near(m) = m | m << 1 | m >> 1 | m << 5 | m >> 5
        def fill(m, s) = if near(m) & s == m then m else fill(near(m) & s, s)
        def alive(s, e) = fill(near(e) & s, s) == s
        game g(e, x, o):
            move g(f, x | b, o) for i in 0..<bitlen(e) let b = 1 << i if e & b != 0 let f = e xor b
                if alive(x | b, f) and alive(o, f)
            move g(f, x, o | b) for i in 0..<bitlen(e) let b = 1 << i if e & b != 0 let f = e xor b
                if alive(x, f) and alive(o | b, f)";
    let (program, opening) = opened(nogo, "15855, 0, 0");
    let budget = &Budget::unlimited().allowing(crate::base::effort::BRIEF);
    assert!(
        Placement::new(&program, &opening, budget)
            .unwrap()
            .is_none()
    );
}

#[test]
fn threads_and_wide_masks_give_the_published_values() {
    let rules = "game g(b, n): move g([u for u in b if u / n != v / n and u % n != v % n
        and abs(u / n - v / n) != abs(u % n - v % n)], n) for v in b";
    // OEIS A344227, from one queen's board up.
    for (n, expected) in (1..).zip([1, 1, 2, 1, 3, 1, 2, 3, 1, 0]) {
        let (program, opening) = opened(rules, &format!("[v for v in 0..<{n} * {n}], {n}"));
        let budget = &Budget::on_threads(3);
        let mut placement = Placement::new(&program, &opening, budget).unwrap().unwrap();
        let alive = placement.locate(&opening).unwrap();
        assert_eq!(placement.value(&alive, budget).unwrap(), expected);
    }
}
