//! Strategies against the solver, and laws that are proved by way of another family.

use sprague::{Context, Prove, Solve};

#[test]
fn a_strategy_gives_a_winning_move_of_the_solver() {
    let games = [
        "game g(x, y): move g(x - 2 * k, y + k) for k in 1..=x/2 move g(x + k, y - 2 * k) for k in 1..=y/2",
        "misere game g(x, y): move g(x - k, y) for k in 1..=x move g(x, y - k) for k in 1..=y",
        "game g(x, y): move g(x - k, y) for k in [1, 3, 4] move g(x, y - 1)",
    ];
    for rules in games {
        let context = Context::new().rules("rules", rules);
        let mut request = Prove::new("g(x, y)");
        request.winner = true;
        request.strategy = true;
        let strategy = context.prove(&request).unwrap().strategy.unwrap();
        let context = context.rules("strategy", format!("def reply(x, y) = {strategy}"));
        let mut won = 0;
        for (x, y) in (0..9).flat_map(|x| (0..9).map(move |y| (x, y))) {
            let mut request = Solve::new(format!("g({x}, {y})"));
            request.all = true;
            let listed = context.solve(&request).unwrap().to_string();
            if listed.contains("->") {
                let reply = context.eval(&format!("reply({x}, {y})")).unwrap();
                assert!(
                    listed.contains(&format!("-> {reply}")),
                    "{rules}: {reply} is not in {listed}"
                );
                won += 1;
            }
        }
        assert!(won > 30);
    }
}

#[test]
fn rows_parts_and_ranges_get_proved_laws_that_check() {
    let half = "game half(n): move half(n - k) for k in 1..=n/2";
    for family in [
        "wythoff(n, 4)",
        "half(2 * n + 1)",
        "sum(nim(h) for h in x..<x + m)",
    ] {
        let context = Context::new().rules("rules", half);
        let proof = context.prove(&Prove::new(family)).unwrap();
        assert_eq!(proof.holds(), Some(true), "{family}");
        let mut check = sprague::Check::new(family);
        check.law = proof.law;
        check.to = Some(40_u8.into());
        assert!(context.check(&check).unwrap().holds(), "{family}");
    }
}
