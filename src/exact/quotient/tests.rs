use super::*;
use crate::exact::Exact;
use crate::exact::testing::load;
use crate::ir::GameId;

fn member(number: i64, bound: i64) -> Component {
    Component {
        game: GameId(0),
        args: [number, bound].into_iter().map(Value::from).collect(),
    }
}

#[test]
fn values_and_moves_are_those_of_the_descent() {
    let budget = &Budget::unlimited();
    for moves in [
        "where 1 <= x <= n: move sum(g(x * j, n) for j in 2..=k) for k in 1..=n / x",
        "where x >= 1: move sum(g(x + j * x, n) for j in 1..<k) for k in 1..=n if k * x <= n",
        "where x > 0 and x < n: move g(k * x, n) for k in 2..=n move end if (n - 1) / x % 3 == 0",
        "where x >= 1: move g(x * k, n) + g(2 * x, n) for k in 3..=n / x + 4 if x <= n",
        "where 1 <= x <= n: move sum(g((2 * j + 1) * x, n) for j in 1..=k - 2) + g(x * (3 * k), n) for k in 1..=n",
        "where 1 <= x <= n: move sum(g(j * x, n) for j in 2..=n / x) move g(x * k, n) for k in 2..<isqrt(n / x)",
    ] {
        let program = &load(&format!("game g(x, n) {moves}"));
        let form = &Multiplying::of(program, GameId(0), 0).expect(moves);
        let mut exact = Exact::default();
        let mut plain = |component: &Component| {
            exact
                .value(program, component, &mut |_, _| Ok(None), budget)
                .unwrap()
        };
        for bound in [2, 37, 400] {
            let mut table = Quotients::new(form, &member(1, bound), budget)
                .unwrap()
                .expect(moves);
            for from in (1..bound).rev().map(|number| member(number, bound)) {
                let value = table.compute(form, &from, budget).unwrap().expect(moves);
                assert_eq!(value, plain(&from), "{moves} at {:?}", from.args);
                for target in (0..value.0.saturate()).map(Nimber::from) {
                    let option = table.reach(form, &from, &target, budget).unwrap().unwrap();
                    let parts = option.iter().flat_map(|term| term.piece.components());
                    assert_eq!(
                        parts.fold(Nimber::ZERO, |sum, part| sum ^ plain(&part)),
                        target,
                        "{moves}"
                    );
                    let mut is_legal = false;
                    let mut visit = |listed: &[crate::ir::Term]| {
                        is_legal |= *listed == option[..];
                        Ok(())
                    };
                    Machine::new(program, budget)
                        .options(&from, &mut visit)
                        .unwrap();
                    assert!(is_legal, "{moves}");
                }
            }
        }
    }
}

#[test]
fn rules_that_see_more_than_one_quotient_are_left_alone() {
    let budget = &Budget::unlimited();
    for moves in [
        "where 1 <= x <= n: move g(x * k, n) for k in 2..=n / x if x % 2 == 1",
        "where 1 <= x <= n: move g(x * k + 1, n) for k in 2..=n / x",
        "where 1 <= x <= n: move g(x * x * k, n) for k in 2..=n / x",
        "where 1 <= x <= n: move g(x * k * k, n) for k in 2..=n / x",
        "where 1 <= x < n: move g(x * k, n) for k in 2..=n / x",
        "where 1 <= x <= n: move g(x * k, n) for k in 2..=n / x if x != 7",
        "where 1 <= x <= n: move g(x * k, n) for k in 1..=n / x",
        "where 1 <= x <= n: move g(x * k, n) for k in 2..=n / x if 1 / (n / x - 5) >= 0",
    ] {
        let program = &load(&format!("game g(x, n) {moves}"));
        let from = &member(1, 100);
        let value = |form: Multiplying| {
            Quotients::new(&form, from, budget)
                .unwrap()?
                .compute(&form, from, budget)
                .unwrap()
        };
        assert_eq!(
            Multiplying::of(program, GameId(0), 0).and_then(value),
            None,
            "{moves}"
        );
    }
}
