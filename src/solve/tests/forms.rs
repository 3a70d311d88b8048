//! Rules of particular forms.

use super::*;
use crate::base::Budget;
use crate::exact::Exact;
use crate::ir::merged;
use crate::{ErrorKind, Solve};

#[test]
fn compiled_rules_carry_on_when_values_outgrow_their_cells() {
    let rules = "game g(n): move g(m) for m in 0..<n - 99 move g(0) + g(n - 1) move g(n - abs(k)) for k in 2..=99";
    let session = with_rules(rules);
    let (position, _) = session.position("g(33000)").unwrap();
    let value = Exact::default().value(
        &session.program,
        position[0].piece.sample(),
        &mut |_, _| Ok(None),
        &Budget::unlimited(),
    );
    assert_eq!(value.unwrap(), 33_000.into());
}

#[test]
fn a_window_of_amounts_is_solved_by_its_formula_at_any_width() {
    for rules in [
        "k in l..=r",
        "k in l..=min(n, r)",
        "k in l..<r + 1 if k <= n",
        "k in l..=r if k < n",
        "k in l..<min(n, r)",
        "k in 1..=n if l <= k <= r",
        "k in l..=2 ** 40 if 2 * k < 2 * r",
    ] {
        let session = with_rules(format!("game g(n, l, r): move g(n - k, l, r) for {rules}"));
        let mut reference = Reference::new(&session);
        for position in members(
            &session,
            "g(n, l, r) for l in 1..=3 for r in 0..=7 for n in 64..=75",
        ) {
            let mut solver = session.solver([]);
            assert_eq!(
                solver
                    .exactly(&position, Need::Value, &session.budget)
                    .unwrap(),
                reference.value(&position),
                "{rules}"
            );
            assert_plays_well(&session, &mut solver, &position, Need::Value, &mut |sum| {
                reference.value(sum).is_zero()
            });
        }
    }
    let solution = crate::solve("subtract(1..=1e9, 1e18 + 7)").unwrap();
    assert_eq!(
        (solution.value, solution.certainty),
        (Some(8.into()), crate::Certainty::Proved)
    );
}

#[test]
fn a_fault_counts_only_where_play_reaches_it() {
    let context = Context::new().rules("rules", "game g(n): move g(n - 2 + 0 / (n - 5))");
    assert_eq!(
        context.solve(&Solve::new("g(2000002)")).unwrap().value,
        Some(1.into())
    );
    assert_eq!(
        context.solve(&Solve::new("g(200001)")).unwrap_err().kind(),
        ErrorKind::Input
    );
}

#[test]
fn distinct_merges_only_moves_that_leave_the_same_components() {
    let context = Context::new().rules(
        "rules",
        "game g(n): move g(a) + g(n - 1 - a) for a in 0..<n",
    );
    let count = |distinct| {
        context
            .solve(&Solve {
                count: true,
                distinct,
                ..Solve::new("3 * g(5)")
            })
            .unwrap()
            .move_count
            .unwrap()
    };
    assert_eq!((count(false), count(true)), (15_u32.into(), 9_u32.into()));
    let session = open(context);
    let [split, joined] = ["g(2) + g(1) + g(2)", "g(1) + 2 * g(2)"]
        .map(|text| merged(&session.position(text).unwrap().0));
    assert_eq!(split, joined);
}
