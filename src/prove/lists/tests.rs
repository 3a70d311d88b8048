//! Terms against the interpreter, the search against all small lists, and proofs against planted exceptions.

use std::sync::Arc;

use fastrand::Rng;

use super::ShortLists;
use super::game::Variable;
use super::logic::{Example, Number, Term, Terms, is_impossible};
use super::reader::Reader;
use super::strategy::name;
use crate::base::{Budget, OrLimit, effort};
use crate::games::catalogue;
use crate::ir::{Function, Machine, Node, Op, Program, Slice, Sort, Value};
use crate::lang::{self, Text};
use crate::prove::{Claim, Claims};

const LOWER_ONE: &str = "replace(xs, i, v)) for i in 0..<len(xs) for v in 0..<xs[i]";

/// The `where`, one move without its first words, and the law.
const LAWS: &[[&str; 3]] = &[
    ["", LOWER_ONE, "nim_sum(xs)"],
    [
        "",
        "without(xs, i) + [v]) for i in 0..<len(xs) for v in 0..<xs[i] if len(xs) > 0",
        "nim_sum(xs) != 0",
    ],
    [
        "",
        "replace(xs, i, xs[i] - k)) for i in 0..<len(xs) for k in 1..=min(3, xs[i])",
        "nim_sum(x % 4 for x in xs)",
    ],
    [
        "",
        "replace(xs, i, v)) for i in 0..<len(xs) if xs[i] == max(xs) for v in 0..<xs[i]",
        "sum(xs) > 0 and count(xs, max(xs)) % 2 == 1",
    ],
    [
        "",
        "replace(replace(xs, i, xs[i] - k), i - 1, xs[i - 1] + k)) for i in 1..<len(xs) for k in 1..=xs[i]",
        "nim_sum(xs[i] for i in 0..<len(xs) if i % 2 == 1)",
    ],
    [
        "where xs == sorted(xs)",
        LOWER_ONE,
        "nim_sum(differences([0] + xs)[i] for i in 0..<len(xs) if (len(xs) - i) % 2 == 1)",
    ],
    [
        "",
        "[if i in s then xs[i] - 1 else xs[i] for i in 0..<len(xs)]) for s in subsets(0..<len(xs)) if len(s) > 0 and all(xs[i] > 0 for i in s)",
        "any(x % 2 == 1 for x in xs)",
    ],
    [
        "where len(xs) > 0",
        "xs[1..<len(xs)] + [v]) for v in 0..<xs[0]",
        "index(xs, min(xs)) % 2 == 1 or count(xs, 0) < len(xs) % 2",
    ],
    [
        "where xs == sorted(unique(xs))",
        "sorted(xs[0..<len(xs) - 1] + [v])) if len(xs) > 0 for v in 0..<max(xs) if v not in xs",
        "len(xs) > 0 and ((len(xs) - max(xs)) % 2 == 0 or differences([0] + xs)[len(xs) - 1] > 1)",
    ],
];

struct Trial {
    program: Program,
    law: Arc<Function>,
}

impl Trial {
    fn new(rules: &str, law: &str) -> Self {
        let budget = &Budget::endless();
        let mut program = catalogue::program().unwrap();
        lang::load(&mut program, &[Text::closed("rules", rules)], budget).unwrap();
        let law = lang::law(
            &mut program,
            &Text::closed("law", law),
            &["xs".into()],
            budget,
        )
        .unwrap();
        Self { program, law }
    }

    fn ask<T>(&self, question: impl FnOnce(&Claims, &[Sort]) -> T) -> T {
        let game = self.program.game_named("g").unwrap();
        let sort = self
            .program
            .sort_of(&Node::built(Op::Game(game), vec![Node::slot(0)]), 0);
        let claim = Claim {
            slice: Slice::whole(&self.program, game),
            law: self.law.clone(),
        };
        question(
            &Claims {
                program: &self.program,
                misere: self.program.game(game).misere,
                all: &[claim],
            },
            &[sort],
        )
    }

    fn is_proved(&self, steps: u64) -> bool {
        let budget = &Budget::unlimited().allowing(steps);
        self.ask(|claims, sorts| {
            claims
                .prove_for_lists(sorts, budget)
                .or_limit()
                .unwrap()
                .is_some()
        })
    }
}

#[test]
fn laws_of_lists_are_proved_but_not_with_an_exception_that_no_table_reaches() {
    for [domain, form, law] in LAWS {
        let rules = format!("game g(xs) {domain}: move g({form}");
        assert!(Trial::new(&rules, law).is_proved(effort::PART), "{rules}");
        for exception in [
            "len(xs) == 1000001",
            "len(xs) > 77777 and xs[77777] == 10 ** 20",
            "sum(xs) == 10 ** 15 + 1",
        ] {
            let wrong = if Trial::new(&rules, law).law.body.is_boolean() {
                format!("not ({law})")
            } else {
                format!("({law}) + 1")
            };
            let mutants = [
                (format!("{rules} if not ({exception})"), law.to_string()),
                (format!("{rules} move end if {exception}"), law.to_string()),
                (
                    format!("{rules} move g(xs) if {exception}"),
                    law.to_string(),
                ),
                (
                    format!("{rules} if [0][if {exception} then 1 else 0] == 0"),
                    law.to_string(),
                ),
                (
                    rules.clone(),
                    format!("if {exception} then {wrong} else {law}"),
                ),
            ];
            // An extra move to the end is harmless where the exception is won, which an odd sum may decide.
            for (rules, law) in mutants
                .iter()
                .filter(|(rules, _)| !(rules.contains("move end") && exception.contains("sum")))
            {
                assert!(
                    !Trial::new(rules, law).is_proved(effort::BRIEF),
                    "{rules}\n{law}"
                );
            }
        }
    }
}

#[test]
fn misere_play_words_and_near_misses() {
    let misere_nim = format!("misere game g(xs): move g({LOWER_ONE}");
    let turning = r#"game g(xs): move g(replace(xs, i, "T")) for i in 0..<len(xs) if xs[i] == "H""#;
    let below_zero = "game g(xs): move g(replace(xs, i, xs[i] - 1)) for i in 0..<len(xs)";
    let cases = [
        (
            &misere_nim[..],
            "len(xs) == 0 or (max(xs) <= 1) == (nim_sum(xs) == 0)",
            true,
        ),
        (
            &misere_nim,
            "len(xs) > 0 and (max(xs) <= 1) == (nim_sum(xs) == 0)",
            false,
        ),
        (&misere_nim, "nim_sum(xs) != 0", false),
        (turning, r#"count(xs, "H") % 2"#, true),
        (turning, r#"count(xs, "T") % 2"#, false),
        (below_zero, "nim_sum(x % 2 for x in xs)", false),
        (
            &format!(
                "game g(xs) where all(x >= 0 for x in xs){}",
                &below_zero[10..]
            ),
            "nim_sum(x % 2 for x in xs)",
            true,
        ),
    ];
    for (rules, law, holds) in cases {
        assert_eq!(
            Trial::new(rules, law).is_proved(effort::PART),
            holds,
            "{rules}\n{law}"
        );
    }
}

#[test]
fn a_short_list_with_a_huge_entry_refutes_a_law() {
    let decide = |guard: &str| {
        let trial = Trial::new(
            &format!("game g(xs): move g({LOWER_ONE} {guard}"),
            "nim_sum(xs)",
        );
        trial.ask(|claims, sorts| claims.for_short_lists(sorts, &Budget::unlimited()).unwrap())
    };
    assert!(matches!(
        decide("if len(xs) < 9"),
        ShortLists::Hold { longest: 4 }
    ));
    let ShortLists::Fail(values) = decide("if len(xs) != 2 or v != 10 ** 15") else {
        panic!()
    };
    assert_eq!(values[0].to_string(), "[0, 1000000000000001]");
}

fn pick(random: &mut Rng, forms: &[&str], depth: u32) -> String {
    let form = forms[random.usize(..if depth == 0 { 2 } else { forms.len() })];
    let expand = |symbol| match symbol {
        'L' => list(random, depth - 1),
        'N' => number(random, depth - 1),
        'C' => condition(random, depth),
        'D' => random.u32(0..4).to_string(),
        other => other.to_string(),
    };
    form.chars().map(expand).collect()
}

fn list(random: &mut Rng, depth: u32) -> String {
    let forms = [
        "xs",
        "xs",
        "(L + [N])",
        "([D] + L)",
        "L[D..<N]",
        "replace(L, N, N)",
        "without(L, N)",
        "reversed(L)",
        "sorted(L)",
        "unique(L)",
        "differences(L)",
        "[x / 2 for x in L]",
        "[x for x in L if x > N]",
        "[xs[i] for i in 0..<len(xs) if i % 2 == 1]",
        "(if C then L else L)",
    ];
    pick(random, &forms, depth)
}

fn number(random: &mut Rng, depth: u32) -> String {
    let forms = [
        "D",
        "len(xs)",
        "len(L)",
        "sum(L)",
        "nim_sum(L)",
        "min(L)",
        "max(L)",
        "count(L, N)",
        "index(L, N)",
        "L[N]",
        "mex(L)",
        "(N - N)",
        "(N xor N)",
        "(N % 2)",
        "min(N, N)",
    ];
    pick(random, &forms, depth)
}

fn condition(random: &mut Rng, depth: u32) -> String {
    let forms = [
        "N < N",
        "N == N",
        "N != N",
        "N in L",
        "L == L",
        "xs == sorted(xs)",
        "all(x <= N for x in L)",
    ];
    pick(random, &forms, depth.max(1))
}

#[test]
fn terms_mean_what_the_interpreter_does_and_no_list_meets_an_impossible_condition() {
    let random = &mut Rng::with_seed(27);
    let budget = &Budget::unlimited();
    let mut lists: Vec<Vec<i64>> = vec![Vec::new()];
    lists.extend((0..60).map(|_| (0..random.u32(1..5)).map(|_| random.i64(0..4)).collect()));
    let rounds = std::env::var("SPRAGUE_ROUNDS").map_or(250, |rounds| rounds.parse().unwrap());
    let mut refuted = 0;
    for _ in 0..rounds {
        let text = format!("{} and {}", condition(random, 3), condition(random, 2));
        let Trial { program, law } = Trial::new("", &text);
        let terms = &Terms::new();
        let variable = Variable::new(&Sort::List, terms);
        let Variable::Sequence { length, array, .. } = variable else {
            unreachable!()
        };
        let allowance = &budget.allowing(effort::BRIEF);
        let mut reader = Reader::new(&program, terms, allowance);
        reader.path.push(terms.natural(length));
        let Some(holds) = reader
            .call(&law, &[variable.symbol(terms)])
            .and_then(|law| law.truth())
            .or_limit()
            .unwrap()
        else {
            continue;
        };
        let never = |truth: Term| {
            let condition = terms.and([terms.natural(length), truth]);
            is_impossible(terms, condition, &budget.allowing(effort::GLANCE))
                .or_limit()
                .unwrap()
                == Some(true)
        };
        let has_no_fault = never(terms.or(reader.faults.iter().copied()));
        let is_never = [never(!holds), never(holds)];
        refuted += usize::from(is_never != [false; 2] && holds != Term::FALSE);
        for entries in &lists {
            let list = Value::integers(entries.iter().copied()).unwrap();
            let Ok(expected) =
                Machine::new(&program, budget).apply(&law, [list].into_iter().collect())
            else {
                assert!(!has_no_fault, "{text} at {entries:?}");
                continue;
            };
            let expected = expected.bool().unwrap();
            let mut example = Example::new(terms, 14, 0);
            example.set(name(length, terms), vec![entries.len() as Number]);
            example.set(array, entries.iter().map(|&entry| entry.into()).collect());
            assert_eq!(example.holds(holds), expected, "{text} at {entries:?}");
            assert!(!is_never[usize::from(expected)], "{text} at {entries:?}");
        }
    }
    assert!(refuted > rounds / 25, "{refuted}");
}
