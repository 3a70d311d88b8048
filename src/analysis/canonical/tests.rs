//! The canonical form against the interpreter, and on spellings that must and must not meet.

use fastrand::Rng;

use super::*;
use crate::base::Budget;
use crate::ir::{Component, Machine, Position, Value};
use crate::lang::{self, Text};

const DEFINITIONS: &str =
    "def twice(a) = a + a\ndef pick(a, b) = if a > 2 then b else a\ndef most = 4";

fn loaded(rules: &str) -> Program {
    let mut program = Program::default();
    lang::load(
        &mut program,
        &[Text::closed("rules", format!("{rules}\n{DEFINITIONS}"))],
        &Budget::endless(),
    )
    .unwrap();
    program
}

fn read_law(text: &str) -> (Program, std::sync::Arc<Function>) {
    let mut program = loaded("");
    let law = lang::law(
        &mut program,
        &Text::closed("law", text),
        &["x".into(), "y".into()],
        &Budget::endless(),
    );
    (program, law.unwrap())
}

fn number(depth: u32, names: &[&str], random: &mut Rng) -> String {
    if depth == 0 {
        return random
            .choice([names, names, &["0", "1", "2", "3", "most"]].concat())
            .unwrap()
            .into();
    }
    let [a, b] = [(); 2].map(|()| number(random.u32(..depth), names, random));
    match random.u8(..12) {
        0..=4 => format!(
            "({a} {} {b})",
            random
                .choice(["+", "+", "-", "-", "*", "*", "/", "%", "xor", "&"])
                .unwrap()
        ),
        5 => format!(
            "{}({a}, {b})",
            random.choice(["min", "max", "pick", "gcd"]).unwrap()
        ),
        6 => format!(
            "{}({a})",
            random
                .choice(["abs", "isqrt", "twice", "-", "bitlen"])
                .unwrap()
        ),
        7 => format!("({a} ** {})", random.u8(..4)),
        8 => format!(
            "({a} {} ({b} % 4 - 1))",
            random.choice(["<<", ">>"]).unwrap()
        ),
        9 => format!("sum(t * {a} for i in {b} % 5..<4 let t = i + 1)"),
        _ => format!(
            "(if {} then {a} else {b})",
            condition(depth - 1, names, random)
        ),
    }
}

fn condition(depth: u32, names: &[&str], random: &mut Rng) -> String {
    let [a, b, c] = [(); 3].map(|()| number(depth, names, random));
    match random.u8(..if depth == 0 { 6 } else { 9 }) {
        0..=3 => format!(
            "{a} {} {b}",
            random.choice(["<", "<=", ">", ">=", "==", "!="]).unwrap()
        ),
        4 => format!("{a} <= {b} < {c}"),
        5 => format!("{a} in [{b}, {c}]"),
        6 => format!("not ({})", condition(depth - 1, names, random)),
        joint => {
            let [left, right] = [(); 2].map(|()| condition(depth - 1, names, random));
            format!("({left} {} {right})", if joint == 7 { "and" } else { "or" })
        }
    }
}

#[test]
fn a_canonical_law_has_the_same_values_and_faults() {
    let random = &mut Rng::with_seed(1);
    let budget = &Budget::unlimited();
    let mut faults = 0;
    for round in 0..1500 {
        let text = if round % 2 == 0 {
            number(4, &["x", "y"], random)
        } else {
            condition(2, &["x", "y"], random)
        };
        let (program, written) = read_law(&text);
        let canonical = law(&program, &written);
        for point in (0..25).map(|index: i64| [index / 5, index % 5].map(Value::from)) {
            let [before, after] = [&*written, &canonical].map(|law| {
                Machine::new(&program, budget)
                    .apply(law, point[..].into())
                    .ok()
            });
            assert_eq!(before, after, "{text} at {point:?}");
            faults += usize::from(before.is_none());
        }
    }
    assert!(faults > 1000, "{faults}");
}

/// The options in a fixed order, or `None` at a fault.
fn options(program: &Program, rules: &Written, from: &Component) -> Option<Vec<Position>> {
    let budget = &Budget::unlimited();
    let mut options = Vec::new();
    for each in &rules.as_written {
        let listed = Machine::new(program, budget)
            .framed(&from.args, rules.slots, |machine| machine.eval(each))
            .ok()?;
        for option in listed.iter().unwrap() {
            let Value::Position(option) = option else {
                panic!("{option} is no position")
            };
            options.push(option.to_vec());
        }
    }
    options.sort();
    Some(options)
}

#[test]
fn canonical_rules_have_the_same_options_and_faults() {
    let random = &mut Rng::with_seed(2);
    let mut compared = 0;
    for _ in 0..1000 {
        let [first, last] = [(); 2].map(|()| number(2, &["x", "y"], random));
        let heap = random
            .choice(["v", "v + 1", "x - v", "x - 2 - v", "x + v", "y - v"])
            .unwrap();
        let guard = condition(1, &["x", "y", "v"], random);
        let other = number(1, &["y", "v"], random);
        let range = random.choice(["..<", "..="]).unwrap();
        let text = format!(
            "game g(x, y): move g({heap}, y + {other}) for v in {first}{range}min({last}, x + 9) if {guard}"
        );
        let program = loaded(&text);
        let game = GameId(0);
        for index in 0..16_i64 {
            let from = Component {
                game,
                args: [index / 4 * 2, index % 4].map(Value::from).into(),
            };
            let expected = options(&program, program.game(game).written().unwrap(), &from);
            assert_eq!(
                options(&program, rules(&program, game).unwrap(), &from),
                expected,
                "{text} at {from:?}"
            );
            compared += expected.map_or(0, |options| options.len());
        }
    }
    assert!(compared > 2000, "{compared}");
}

#[test]
fn spellings_of_a_law_meet_only_if_they_mean_the_same() {
    for (one, other, are_same) in [
        (
            "isqrt(x) ** 2 == x",
            "not (x != iroot(x, 2) * isqrt(x))",
            true,
        ),
        (
            "if x > y then 1 << x else twice(y)",
            "if y >= x then 2 * y else 2 ** x",
            true,
        ),
        (
            "abs(x - y) + (x + 1) * (1 + x)",
            "(x + 1) ** 2 + abs(y - x)",
            true,
        ),
        (
            "if x == 0 then y else law(x - 1, y)",
            "f(x, y)\ndef f(a, b) = if a != 0 then f(a - 1, b) else b",
            true,
        ),
        ("x < y", "x <= y", false),
        ("x / y - x / y", "0", false),
        ("y > 0 and x % y == 0", "x % y == 0 and y > 0", false),
    ] {
        let [(program, law), (other_program, other_law)] = [one, other].map(read_law);
        assert_eq!(
            are_same_laws((&program, &law), (&other_program, &other_law)),
            are_same,
            "{one} and {other}"
        );
    }
}

#[test]
fn spellings_of_rules_meet_only_if_they_mean_the_same() {
    let model =
        loaded("game g(n): move g(n - k) for k in 1..=min(n, 4) if k != 2 move g(n / 2) if n > 0");
    for (moves, are_same) in [
        (
            "move h(a / 2) if not (a < 1) move h(m) for m in max(0, a - most)..<a if a - m != 2",
            true,
        ),
        (
            "move h(a >> 1) if a >= 1 move h(a - 1 - j) for j in 0..<min(4, a) let t = j + 1 if 2 != t",
            true,
        ),
        (
            "move h(a / 2) if a > 0 move h(m) for m in max(0, a - most)..=a if a - m != 2",
            false,
        ),
    ] {
        let program = loaded(&format!("game h(a): {moves}"));
        assert_eq!(
            are_same_rules((&model, GameId(0)), (&program, GameId(0))),
            are_same,
            "{moves}"
        );
    }
}

#[test]
fn lists_are_joined_in_the_order_written() {
    let program = loaded("game g(xs, ys): move g(ys + xs, []) if len(ys) > 0");
    let option = rules(&program, GameId(0)).unwrap().as_written[0]
        .clauses()
        .1;
    assert_eq!(
        option.args[0],
        Node::binary(crate::ir::Binary::Add, Node::slot(1), Node::slot(0))
    );
}
