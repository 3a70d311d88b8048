//! Each counter against solving every member, on families in several spellings with random sizes and weights.

use super::counters::Counter;
use super::form::Form;
use super::question::{Distribution, Question};
use super::{each_member, heaps};
use crate::base::{Budget, Int};
use crate::games::catalogue;
use crate::ir::Machine;
use crate::lang::{self, Text};
use crate::solve::{Grounds, Histogram, Need, Solver};

const SQUARES: &str = "game g(n) where n != 9: move g(n - k * k) for k in 1..=isqrt(n)
    game h(n, most): move h(n - k, most) for k in 1..=most
    def both(a, b) = g(a) + g(b)";

fn without_zeros(mut histogram: Histogram) -> Histogram {
    histogram.retain(|_, total| !total.is_zero());
    histogram
}

/// Whether the counter answers. If it does, the answer must be that of solving every member.
fn answers(counter: Counter, rules: &str, family: &str, weight: Option<&str>, need: Need) -> bool {
    let context = format!("{counter:?} on {family} with the weight {weight:?}, under {rules}");
    let budget = &Budget::unlimited();
    let bound = &Int::ZERO;
    let mut program = catalogue::program().unwrap();
    lang::load(&mut program, &[Text::closed("rules", rules)], budget).unwrap();
    let family = &lang::family(&program, &Text::closed("family", family), budget).unwrap();
    let weight = weight.map(|text| {
        lang::law(
            &mut program,
            &Text::closed("sum", text),
            &family.variables,
            budget,
        )
        .unwrap()
    });
    let form = Form::of(&program, family, bound, None, budget)
        .unwrap()
        .unwrap();
    let as_heaps = heaps::split_position(&mut program, &form, budget).unwrap();
    let question = Question::new(&program, family, bound, need, weight.as_deref(), budget).unwrap();
    let question = Question {
        as_heaps,
        ..question
    };

    let mut grounds = Grounds::default();
    let found = match counter {
        Counter::Stretches => super::stretches::count(&question),
        Counter::ProvablePaths => {
            let (slices, _) = crate::prove::Region::of(family, None)
                .survey(&program, budget)
                .unwrap();
            let laws = Solver::new(&program, false)
                .claims(&slices, Need::Value, &mut grounds, budget)
                .unwrap();
            super::paths::by_laws(&question, &laws.unwrap(), false, budget).map(Some)
        }
        _ => counter.count(&question, &mut Solver::new(&program, false), &mut grounds),
    };
    let Some(found) = found.expect(&context) else {
        return false;
    };
    assert!(grounds.is_proved(), "{context}");

    let mut solver = Solver::new(&program, false);
    let mut expected = Distribution::default();
    let walk = each_member(&program, family, bound, budget, &mut |point, member| {
        let weight = weight.as_ref().map_or(Ok(0.into()), |weight| {
            Machine::new(&program, budget).apply(weight, point.into())
        })?;
        Ok(question.record(
            &mut expected,
            solver.exactly(member, Need::Value, budget)?,
            &Int::ONE,
            weight.int()?,
        )?)
    });
    walk.unwrap();
    assert!(expected.members.len() > 1, "{context}");
    assert_eq!(without_zeros(found.members), expected.members, "{context}");
    assert_eq!(
        without_zeros(found.weights),
        without_zeros(expected.weights),
        "{context}"
    );
    true
}

/// Runs each family with random numbers for `LOW` and `HIGH`, by winner and by value, with each weight and with none.
fn check(counter: Counter, rules: &str, families: &[&str], weights: &[&str]) {
    let mut random = fastrand::Rng::with_seed(1);
    for family in families {
        for weight in weights.iter().copied().map(Some).chain([None]) {
            for need in [Need::Winner, Need::Value] {
                let family = family.replace("LOW", &random.u8(0..4).to_string());
                let family = family.replace("HIGH", &random.u8(14..24).to_string());
                assert!(
                    answers(counter, rules, &family, weight, need),
                    "{counter:?} declines {family} with {weight:?}, under {rules}"
                );
            }
        }
    }
}

fn check_declines(counter: Counter, rules: &str, family: &str, weight: Option<&str>) {
    assert!(
        !answers(counter, rules, family, weight, Need::Winner),
        "{family}, under {rules}"
    );
}

#[test]
fn pairs() {
    let counter = Counter::Pairs(u64::MAX);
    let families = [
        "g(b - a) for a in LOW..=HIGH for b in a + 1..=HIGH",
        "g(d) for b in LOW..<HIGH + 9 for a in 0..<b let d = -a + b",
        "g(3 * b + a - 7) for a in -5..=HIGH for b in max(LOW, a - 9)..=min(HIGH, 40 - a) if 2 * a < 3 * b + 4",
        "h(2 * a - b, 3) for a in 0..=HIGH for b in 0..=HIGH if LOW <= a + b < 25",
    ];
    check(
        counter,
        SQUARES,
        &families,
        &["a + b", "(a - 4) ** 3 * b - 7"],
    );
    check_declines(
        counter,
        SQUARES,
        "g(b - a) for a in 0..=20 for b in a..=20 if b % 2 == 0",
        None,
    );
    check_declines(
        counter,
        SQUARES,
        families[0]
            .replace("LOW", "0")
            .replace("HIGH", "9")
            .as_str(),
        Some("a xor b"),
    );
}

#[test]
fn unordered_sums() {
    let counter = Counter::Unordered(u64::MAX);
    let triples = [
        "g(a) + g(b) + g(c) for a in LOW..=HIGH for b in a..=HIGH for c in b..<HIGH + 1",
        "g(b) + both(c, a) for c in LOW..=HIGH for b in LOW..<c for a in LOW..<b",
        "g(2 * a + 1) + g(2 * b + 1) + g(2 * c + 1) for a in 0..=HIGH for b in 0..=HIGH for c in 0..=HIGH if b <= c <= a",
    ];
    check(
        counter,
        SQUARES,
        &triples,
        &["a + b + c", "c * c + 5 + a * a + b * b"],
    );
    check(
        counter,
        SQUARES,
        &[
            "both(a, b) + both(c, d) for a in LOW..<HIGH for b in a + 1..<HIGH for c in b + 1..<HIGH for d in c + 1..<HIGH",
        ],
        &["2 * (a + b + c + d)"],
    );
    check_declines(
        counter,
        SQUARES,
        "both(a, b) for a in 0..=20 for b in a..=21",
        None,
    );
    check_declines(
        counter,
        SQUARES,
        "both(a, b) for a in 0..=20 for b in a + 2..=20",
        None,
    );
    check_declines(
        counter,
        SQUARES,
        "both(a, b) for a in 0..=20 for b in a..=20",
        Some("a + 2 * b"),
    );
    check_declines(
        counter,
        SQUARES,
        "g(a) + h(b, 2) for a in 0..=20 for b in a..=20",
        None,
    );
}

#[test]
fn independent_parts() {
    let counter = Counter::Independent(u64::MAX);
    let families = [
        "g(a) + h(b, 4) + nim(c) + nim(9) for a in LOW..=HIGH for b in 0..<HIGH for c in LOW..=9 if c != 5",
        "h(c, 2) + g(b - a) for a in 0..=HIGH for c in LOW..=7 for b in a..=HIGH",
        "both(a, c) for a in 0..=HIGH for b in 0..=3 for c in LOW..=HIGH",
    ];
    check(
        counter,
        SQUARES,
        &families,
        &["a * c - b + 3", "(a + popcount(c)) ** 2"],
    );
    check_declines(
        counter,
        SQUARES,
        "both(a, b) for a in 0..=20 for b in 0..=20 if a != b",
        None,
    );
    check_declines(
        counter,
        SQUARES,
        "both(a, b) for a in 0..=20 for b in 0..=20",
        Some("max(a, b)"),
    );
}

#[test]
fn independent_heaps() {
    let families = [
        "g(x, y) for y in LOW..=HIGH for x in 0..<HIGH",
        "g(y + 1, 2 * x) + g(3, 4) for x in 0..=HIGH for y in LOW..=HIGH",
    ];
    let triangle = ["g(x, y) for y in 0..=HIGH for x in 0..=y"];
    let symmetric = [
        "game g(x, y): move g(x - k, y) for k in [2, 3, 5, 7] move g(x, y - k) for k in [2, 3, 5, 7]",
        "game g(x, y): move g(x - a * k, y - b * k) for (a, b) in [(1, 0), (0, 1)] for k in 1..=3",
        "def less(n, k) = n - k * k
         game g(x, y) where x >= 1 and y >= 1: move g(less(x, k), y) for k in 1..=x move g(x, less(y, j)) for j in 1..=y",
    ];
    for rules in symmetric {
        check(Counter::Heaps, rules, &families, &["x * y"]);
        check(Counter::Heaps, rules, &triangle, &["x + y"]);
    }
    let three =
        "game g(x, s, y, z): move (if i == 0 then g(x - k, s, y, z) else g(x, s, y - k, z)) for i in 0..=1 for k in s
        move g(x, s, y, z - d) for d in divisors(z + 1) if z > 0";
    check(
        Counter::Heaps,
        three,
        &["g(x, [1, 4], y, z) for x in 0..=HIGH for y in LOW..=9 for z in 0..=HIGH"],
        &["x + y * z"],
    );
    for rules in [
        "game g(x, y): move g(x - 1, y) move g(x, y - 1) if x > 2",
        "game g(x, y): move g(x - 1, y) move g(x, y - k) for k in 1..=x",
        "game g(x, y) where x + y != 4: move g(x - 1, y) move g(x, y - 1)",
        "game g(x, y): move g(x - 1, y) move g(x, y - 2) + g(0, 1) if y > 1",
    ] {
        check_declines(
            Counter::Heaps,
            rules,
            "g(x, y) for x in 0..=9 for y in 0..=9",
            None,
        );
    }
}

#[test]
fn laws_are_proved_for_the_heaps_that_a_game_splits_into() {
    let total = |rules: &str, position: &str| {
        let mut request =
            crate::Count::new(format!("{position} for x in 0..=1e15 for y in x..=1e15"));
        request.sum = Some("x * y".into());
        let tally = crate::Context::new()
            .rules("rules", rules)
            .time(None)
            .count(&request)
            .unwrap();
        (tally.second, tally.second_sum, tally.certainty)
    };
    let split = total(
        "game g(x, y): move g(x - k, y) for k in [1, 2] move g(x, y - k) for k in 1..=3",
        "g(x, y)",
    );
    assert_eq!(split, total("", "nim(x % 3) + nim(y % 4)"));
}

#[test]
fn sieve() {
    let rooks = "game g(x, y): move g(a, y) for a in 0..<x move g(x, y - k) for k in 1..=y";
    let families = [
        "g(x, y) for x in LOW..=HIGH for y in 2..=9 * HIGH",
        "g(y, x) for y in 0..=5 * HIGH for x in y..=5 * HIGH - y if (x + y) % 3 != 1",
        "g(x, y) for y in 0..=HIGH for x in -2..=y",
    ];
    for more in [
        "move g(x - k, y - k) for k in 1..=min(x, y)",
        "move g(m, y - x + m) for m in 0..<x move g(x - 2 * k - 2, y - 2 - k * 2) for k in 0..=x if k < y",
        "move g(x - a * k, y - k * b) for k in 1..<x + y + 1 for (a, b) in [(2, 1), (1, 2), (3, 0)]",
    ] {
        check(
            Counter::Sieve,
            &format!("{rooks} {more}"),
            &families,
            &["x * y + 1"],
        );
    }
    let three = "game g(x, y, z): move g(x - a * k, y - b * k, z - c * k)
        for a in 0..=1 for b in 0..=1 for c in 0..=1 if a + b + c > 0 for k in 1..=max(x, y, z)";
    check(
        Counter::Sieve,
        three,
        &["g(x, y, z) for z in LOW..=HIGH for y in 0..=z for x in 0..=y"],
        &["x + y + z"],
    );
    for more in [
        "move g(x - k, y - k) for k in 1..=x / 2",
        "move g(x - k, y - k) for k in 2..=x",
        "move g(x - k, y - k) for k in 1..=x if k != 40",
        "move g(x - k, y - k - 1) for k in 1..=x",
        "move g(x - k, y + k) for k in 1..=x",
    ] {
        check_declines(
            Counter::Sieve,
            &format!("{rooks} {more}"),
            "g(x, y) for x in 0..=9 for y in 0..=9",
            None,
        );
    }
}

#[test]
fn stretches() {
    let families = [
        "g(n) for n in LOW..=HIGH * 400",
        "g(b - n) for n in 1..=HIGH * 5 for b in n + 1..=HIGH * 5",
        "g(n) + g(3 * b + 1) for n in 0..=HIGH * 4 for b in 0..=n",
    ];
    for rules in [
        "game g(n): move g(m) for m in [n / 3, n - n / 3] if n > 2",
        "game g(n) where n >= 2 and n != 30: move g(n / k) for k in 2..=5 move g(n / 2 - 3) + g(n / 7) if 20 < n < 900",
    ] {
        check(Counter::Stretches, rules, &families, &["n"]);
    }
    for rules in [
        "game g(n): move g(n - 1)",
        "game g(n): move g(n / k) for k in 2..=n",
        "game g(n): move nim(n / 2)",
    ] {
        check_declines(Counter::Stretches, rules, "g(n) for n in 0..=9000", None);
    }
}

#[test]
fn paths() {
    check(
        Counter::ProvablePaths,
        SQUARES,
        &["nim(b - a) + h(b, 4) for a in LOW..=HIGH for b in a..=2 * HIGH"],
        &["a * b"],
    );
}
