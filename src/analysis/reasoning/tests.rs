use super::*;
use crate::Context;
use crate::ir::Component;
use crate::query::Time;

/// Whether `condition` is shown to hold wherever the clauses of a move of `g(n, m)` lead.
fn is_shown(clauses: &str, condition: &str) -> bool {
    let rules = format!("game g(n, m): move end {clauses} if not ({condition})");
    let context = Context::new().rules("rules", &rules);
    let session = context.open(Time::Unlimited).unwrap();
    let program = &session.program;
    let game = program.game_named("g").unwrap();
    let mut reasoner = Reasoner::new(program, &session.budget);
    let args = [reasoner.symbol(Type::Int), reasoner.symbol(Type::Int)];
    let mut is_shown = true;
    let mut visit = |reasoner: &mut Reasoner, node: &Node, _: &Frame| {
        if node.op == Op::End {
            is_shown &= reasoner.rules_out(&[])?;
        }
        Ok(Descend::Into)
    };
    reasoner.walk_rules(game, &args, &mut visit).unwrap();
    for point in (0..169_i64).filter(|_| is_shown) {
        let component = Component {
            game,
            args: [(point / 13).into(), (point % 13).into()].into(),
        };
        let has_move = |_: &[_]| panic!("{rules} has a move at {component:?}");
        // A fault, such as a division by zero, is no move.
        let _ = Machine::new(program, &session.budget).options(&component, &mut { has_move });
    }
    is_shown
}

#[test]
fn conditions_that_restate_a_loop_are_shown_to_hold() {
    for (clauses, condition) in [
        ("for k in 1..=n", "0 <= n - k < n"),
        ("for k in 1..=n / 2", "k <= n - k"),
        ("for k in 1..=min(n, m)", "k <= m"),
        ("for k in 1..=isqrt(n)", "k * k <= n"),
        ("for k in 1..=n / m", "n - k * m >= 0"),
        ("for d in divisors(n)", "1 <= n / d <= n"),
        (
            "for p in unique(prime_factors(n))",
            "is_prime(p) and n % p == 0 and n / p < n",
        ),
        (
            "if n + m < 5 for cells in blocks(n, m) for (row, column) in cells",
            "1 <= row <= n and column <= m",
        ),
        ("for k in [1, 3, 4]", "k * k != 4"),
        ("if n % 2 != 0", "n % 2 == 1 and n > 0"),
        ("for pair in combinations(1..<n, 2) for k in pair", "k < n"),
        (
            "let xs = digits(n, 3) if all(x > 0 for x in xs) for i in 0..<len(xs)",
            "xs[i] != 0",
        ),
    ] {
        assert!(is_shown(clauses, condition), "{clauses}: {condition}");
    }
}

fn random_term(depth: u32, random: &mut fastrand::Rng) -> String {
    if depth == 0 || random.u8(..4) == 0 {
        return ["n", "m", "k", "0", "1", "2", "3"][random.usize(..7)].into();
    }
    let left = random_term(depth - 1, random);
    let right = random_term(depth - 1, random);
    match random.usize(..13) {
        operator @ 0..8 => format!(
            "({left} {} {right})",
            ["+", "-", "-", "*", "/", "%", "&", ">>"][operator]
        ),
        function @ 8..11 => format!("{}({left}, {right})", ["min", "max", "gcd"][function - 8]),
        11 => format!("{}({left})", ["isqrt", "lowbit", "abs"][random.usize(..3)]),
        _ => format!("(if {left} < {right} then {right} else k)"),
    }
}

#[test]
fn whatever_is_shown_holds_in_the_interpreter() {
    let random = &mut fastrand::Rng::with_seed(3);
    let mut shown = 0;
    for _ in 0..600 {
        let [first, last, left, right] = [1, 1, 2, 1].map(|depth| random_term(depth, random));
        let clauses = format!(
            "for k in {}..={}",
            first.replace('k', "1"),
            last.replace('k', "n")
        );
        let comparison = ["<", "<=", ">=", "!=", "=="][random.usize(..5)];
        shown += usize::from(is_shown(&clauses, &format!("{left} {comparison} {right}")));
    }
    assert!(shown > 50, "{shown}");
}
