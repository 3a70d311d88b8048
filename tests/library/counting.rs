//! The counts and tables that skip a family's members, each against one that visits them all.

use sprague::{Certainty, Check, Context, Count, Player, Solve, Tabulate};

#[test]
fn the_sieve_finds_the_lost_positions_of_the_table() {
    let two = "game g(x, y): move g(a, y) for a in 0..<x move g(x, y - k) for k in 1..=y";
    let three =
        "game g(x, y, z): move g(x - k, y, z) for k in 1..=x move g(x, y - k, z) for k in 1..=y
        move g(x, y, z - k) for k in 1..=z";
    for (rules, family) in [
        (
            format!("{two} move g(x - k, y - k) for k in 1..=min(x, y)"),
            "g(x, y) for x in 2..=200 for y in 5..=150",
        ),
        (
            format!("{two} move g(x - k, y - 2 * k) for k in 1..=y / 2"),
            "g(x, y) for x in 0..=90 for y in 0..=200",
        ),
        (
            format!(
                "{three} move g(x - k, y - k, z) for k in 1..=x move g(x - k, y - k, z - k) for k in 1..=max(x, z)"
            ),
            "g(x, y, z) for x in 0..=14 for y in 0..=20 for z in 0..=25",
        ),
    ] {
        let lost = |family: &str| {
            let mut request = Tabulate::new(family);
            request.lost = true;
            Context::new()
                .rules("rules", &rules)
                .table(&request)
                .unwrap()
                .rows()
                .collect::<Vec<_>>()
        };
        assert!(lost(family).len() > 50);
        assert_eq!(lost(family), lost(&format!("{family} if true")), "{rules}");
    }
}

#[test]
fn whole_tables_by_the_sieve_are_those_of_the_rules() {
    let rules = "game g(x, y, z): move g(a, y, z) for a in 0..<x move g(x, y - k, z) for k in 1..=y
        move g(x, y, z - k) for k in 1..=z move g(x - k, y - k, z - k) for k in 1..=x";
    let context = Context::new().rules("rules", rules);
    let family = "g(x, y, z) for x in 2..=24 for y in 1..=19 for z in 3..=17";
    let winners = |family: &str| {
        let mut request = Tabulate::new(family);
        request.winner = true;
        context.table(&request).unwrap().rows().collect::<Vec<_>>()
    };
    assert_eq!(winners(family), winners(&format!("{family} if true")));
}

#[test]
fn the_lost_heaps_of_a_take_away_game_are_counted_as_its_recurrence_gives_them() {
    let rules = "game g(n, k): move h(n - t, k * t, k) for t in 1..<n
        game h(n, most, k): move h(n - t, k * t, k) for t in 1..=min(n, most)";
    for factor in [3, 10, 1000_u64] {
        let mut lost = vec![1_u64];
        while let Some(&last) = lost.last().filter(|&&last| last <= 10_u64.pow(12)) {
            lost.push(last + lost[lost.partition_point(|earlier| factor * earlier < last)]);
        }
        let request = Count::new(format!("g(n, {factor}) for n in 1..=1e12"));
        let tally = Context::new()
            .rules("rules", rules)
            .count(&request)
            .unwrap();
        assert_eq!(
            (tally.second, tally.certainty),
            ((lost.len() - 1).into(), Certainty::Proved)
        );
    }
}

#[test]
fn each_member_of_a_family_has_its_own_convention() {
    let rules = "game a(n): move a(n - k) for k in 1..=2
        misere game b(n): move b(n - k) for k in 1..=2
        game c(n): move b(n)
        def either(n) = if n % 2 == 0 then a(n / 2) else c(n / 2)";
    let context = Context::new().rules("rules", rules);
    let is_won =
        |position: String| context.solve(&Solve::new(position)).unwrap().winner == Player::First;
    for member in [
        "(if # % 4 < 2 then a(#) else b(#))",
        "either(#)",
        "(a(#) + # % 2 * b(2))",
    ] {
        let at = |heap: u32| member.replace('#', &heap.to_string());
        let family = format!("{} for n in 0..=8", member.replace('#', "n"));
        let winners: Vec<bool> = (0..=8).map(|heap| is_won(at(heap))).collect();
        let table = context.table(&Tabulate::new(&family)).unwrap();
        assert_eq!(
            table
                .values()
                .map(|value| !value.is_zero())
                .collect::<Vec<_>>(),
            winners,
            "{family}"
        );

        let mut request = Count::new(&family);
        assert_eq!(
            context.count(&request).unwrap().first,
            winners.iter().filter(|&&won| won).count().into()
        );
        request.copies = Some(2_u32.into());
        let won_pairs = (0..81)
            .filter(|pair| is_won(format!("{} + {}", at(pair / 9), at(pair % 9))))
            .count();
        assert_eq!(
            context.count(&request).unwrap().first,
            won_pairs.into(),
            "{family}"
        );

        let mut request = Check::new(&family);
        request.law = Some(format!("{winners:?}[n]"));
        assert!(context.check(&request).unwrap().holds(), "{family}");
    }
}

#[test]
fn winning_moves_in_many_heaps_are_counted_as_they_are_listed() {
    let rules = "game twice(n): move twice(a) + twice(n - k - a) for k in 1..=2 for a in 0..=n - k
        game most(n, k): move most(m, k) for m in 0..<n if (n - m) % k != 0
        game heap(n): move heap(m) for m in 0..<n if m != 3 or n % 2 == 0";
    let context = Context::new().rules("rules", rules).time(None);
    for heap in [
        "kayles(h)",
        "dawson(h)",
        "octal(\"0.17\", h)",
        "octal(\"0.7!7\", h)",
        "twice(h)",
        "most(h, 5)",
        "heap(h)",
    ] {
        let mut request = Solve::new(format!("sum({heap} for h in 1100..=1202) + 3 * nim(5)"));
        request.all = true;
        let listed = context.solve(&request).unwrap().all_moves.unwrap();
        let in_nim = listed.iter().filter(|step| step.from == "nim(5)").count();
        request.all = false;
        request.count = true;
        assert_eq!(
            context.solve(&request).unwrap().move_count,
            Some((listed.len() + 2 * in_nim).into()),
            "{heap}"
        );
    }
    let mut request = Solve::new("sum(kayles(1e8 + 12 * i) for i in 0..=200)");
    request.count = true;
    assert_eq!(
        context.solve(&request).unwrap().move_count,
        Some(1_675_021_038_u32.into())
    );
}
