//! Automata against the interpreter and against plain loops.

use fastrand::Rng;

use super::*;
use crate::prove::automata::{Linear, Numeration, Space};
use crate::prove::reading::{Reader, Scale};

const NUMERATIONS: [Numeration; 5] = [
    Numeration::BINARY,
    Numeration::Base(3),
    Numeration::Base(5),
    Numeration::ZECKENDORF,
    Numeration::Ostrowski(2),
];

pub(super) fn pick<'t>(random: &mut Rng, choices: &[&'t str]) -> &'t str {
    choices[random.usize(..choices.len())]
}

fn integer(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return pick(
            random,
            &["x", "x", "y", "y", "0", "1", "2", "3", "7", "(-2)"],
        )
        .into();
    }
    let forms = [
        "(A + B)",
        "(A - B)",
        "(3 * A)",
        "(A / 2)",
        "(A / 3)",
        "(A % 3)",
        "(A % 4)",
        "(A % 0)",
        "(A & B)",
        "(A | B)",
        "(A xor B)",
        "(A >> 1)",
        "(A << 2)",
        "min(A, B)",
        "max(A, B)",
        "abs(A)",
        "(-A)",
        "lowbit(A)",
        "bitlen(A)",
        "trailing_zeros(A)",
        "(popcount(A) % 3)",
        "((bitlen(A) - B) % 3)",
        "(2 ** bitlen(A))",
        "(bitlen(A) - 1)",
        "(1 + trailing_zeros(A))",
        "[4, -1, 0][A]",
        "[A, B][y % 2]",
        "(if T then A else B)",
        "(A * (B % 2))",
        "(A / (B % 3))",
        "gcd(A, 6)",
        "isqrt(5 * A * A)",
        "isqrt(2 * A ** 2)",
        "(2 ** (A % 4))",
        "len(digits(A, 3))",
        "(sum(digits(A, 3)) % 4)",
        "(1 << bitlen(A))",
        "[A + k for k in [1, 2]][1]",
    ];
    filled(random, &forms, depth)
}

pub(super) fn truth(random: &mut Rng, depth: u32) -> String {
    let forms = [
        "(A < B)",
        "(A == B)",
        "(A >= B)",
        "(A != B)",
        "(A in [1, B])",
        "(A not in 2..<B)",
        "(0 < A <= B)",
        "(popcount(A) > 1)",
        "(x * x - x * y > y * y)",
        "(2 * y ** 2 >= (x - 3) * (x - 3) + 0)",
        "(abs(x * x - y * y) <= x * y)",
        "(2 * x * x < y * y)",
        "([A, 1] == [B, y])",
        "any(2 * k == A for k in B..=9)",
        "all(k != 3 for k in A..<B)",
        "(T and U)",
        "(T or U)",
        "(not T)",
        "(T == U)",
        "(if T then U else A < 2)",
    ];
    filled(
        random,
        if depth > 1 { &forms } else { &forms[..15] },
        depth.max(1),
    )
}

fn filled(random: &mut Rng, forms: &[&str], depth: u32) -> String {
    let mut text = pick(random, forms).to_owned();
    for (mark, part) in [
        ("A", integer as fn(&mut Rng, u32) -> String),
        ("B", integer),
        ("T", truth),
        ("U", truth),
    ] {
        if text.contains(mark) {
            let depth = random.u32(..depth);
            text = text.replace(mark, &part(random, depth));
        }
    }
    text
}

#[test]
fn random_formulas_agree_with_the_interpreter() {
    let random = &mut Rng::with_seed(1);
    let mut compared = [0; NUMERATIONS.len()];
    for round in 0..1500 {
        let place = if round % 2 == 0 {
            0
        } else {
            round / 2 % NUMERATIONS.len()
        };
        let text = if random.bool() {
            integer(random, 3)
        } else {
            truth(random, 3)
        };
        let mut program = Program::default();
        let law = lang::law(
            &mut program,
            &Text::closed("law", &text),
            &names(2),
            &Budget::endless(),
        )
        .unwrap();
        let budget = Budget::unlimited().allowing(MILLION);
        let reader = Reader::new(&program, Vec::new(), NUMERATIONS[place], &budget);
        let vars = vec![reader.space.fresh(), reader.space.fresh()];
        let Some(graph) = reader.graph_of(&law, vars.clone()).or_limit().unwrap() else {
            continue;
        };
        let endless = Budget::endless();
        let space = Space::new(NUMERATIONS[place], &endless);
        for bits in [2, 2, 3, 3, 4, 5, 9, 70] {
            // A loop of the interpreter's cannot run that far.
            let end = Int::power_of_two(if text.contains("for k") {
                bits.min(6)
            } else {
                bits
            });
            let point = [end.random_below(random), end.random_below(random)];
            let values = space.at(&vars, &point, &graph.set).unwrap();
            let read = space
                .least(graph.value, &values)
                .unwrap()
                .map(|held| reader.number_from(held, graph.scale));
            let expected = applied(&program, &law, &point);
            let name = format!("{text} at {point:?} in {}", NUMERATIONS[place]);
            if read.is_some() {
                assert_eq!(
                    space.total(&[graph.value], &values, &[]).unwrap(),
                    Some(Int::ONE),
                    "{name}"
                );
                assert_eq!(read, expected, "{name}");
                compared[place] += 1;
            } else if graph.scale != Scale::Power
                && !["bitlen", "trailing", "len(", "for k"]
                    .iter()
                    .any(|word| text.contains(word))
            {
                assert!(
                    expected.is_none_or(|expected| expected.is_negative()),
                    "{name} has no value"
                );
            }
        }
    }
    assert!(compared.iter().all(|&count| count > 200), "{compared:?}");
}

#[test]
fn paths_count_and_add_up_as_loops_do() {
    let random = &mut Rng::with_seed(2);
    let budget = Budget::endless();
    for numeration in NUMERATIONS {
        for _ in 0..12 {
            let space = Space::new(numeration, &budget);
            let [x, y] = [space.fresh(), space.fresh()];
            let (p, q, c) = (random.i64(1..=3), random.i64(1..=3), random.i64(0..60));
            let gap = Linear {
                terms: vec![(x, -p), (y, -q)],
                constant: c.into(),
            };
            let set = space.is_natural(&gap).unwrap();
            let members = || {
                (0..=c)
                    .flat_map(|x| (0..=c).map(move |y| (x, y)))
                    .filter(|(x, y)| p * x + q * y <= c)
            };
            let total = |factors: &[Linear]| space.total(&[x, y], &set, factors).unwrap();
            assert_eq!(total(&[]), Some(members().count().into()));
            let weighed: i64 = members().map(|(x, y)| x * (c - p * x - q * y)).sum();
            assert_eq!(total(&[x.into(), gap.clone()]), Some(weighed.into()));
            let odd = space.oddly_many(&[y], &set).unwrap();
            let expected = (0..=c)
                .filter(|&at| members().filter(|member| member.0 == at).count() % 2 == 1)
                .count();
            assert_eq!(space.total(&[x], &odd, &[]).unwrap(), Some(expected.into()));
            assert_eq!(
                space
                    .total(&[x, y], &space.not(&set).unwrap(), &[])
                    .unwrap(),
                None
            );
        }
    }
}
