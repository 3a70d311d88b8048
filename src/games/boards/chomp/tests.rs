use super::super::testing::Oracle;
use super::*;
use crate::base::{ErrorKind, Int};

fn bar(rows: &[i64]) -> [Value; 1] {
    [Value::integers(rows.iter().copied()).unwrap()]
}

#[test]
fn agrees_with_its_rules_whatever_was_asked_before() {
    let mut oracle = Oracle::native(&ChompRules);
    let mut chomp = Chomp::default();
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..300 {
        let longest = random.i64(1..9);
        let mut rows: Vec<i64> = (0..random.usize(0..7))
            .map(|_| random.i64(0..=longest))
            .collect();
        rows.sort_unstable_by_key(|&row| -row);
        oracle.check(&mut chomp, &bar(&rows));
        if round % 10 == 0 {
            chomp = Chomp::default();
        }
    }
    for (rows, columns) in (0..6).flat_map(|rows| (0..8).map(move |columns| (rows, columns))) {
        oracle.check(&mut chomp, &[rows.into(), columns.into()]);
    }
}

#[test]
fn the_table_of_first_rows_gives_the_winners_of_the_table_of_values() {
    let budget = &Budget::unlimited();
    let mut chomp = Chomp::default();
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..150 {
        let height = random.usize(2..6);
        let longest = random.i64(2..[0, 0, 100, 40, 16, 10][height]);
        let mut rows: Vec<i64> = (0..height).map(|_| random.i64(2..=longest)).collect();
        rows.sort_unstable_by_key(|&row| -row);
        let lost = match chomp.outcome(&bar(&rows), budget).unwrap().unwrap() {
            OutcomeClass::Lost => bar(&rows).into_iter().collect(),
            OutcomeClass::WonBy(mut leaves) => leaves.remove(0),
        };
        assert_eq!(
            chomp.value(&lost, budget).unwrap(),
            Some(Nimber::ZERO),
            "{rows:?}"
        );
    }
}

#[test]
fn filling_by_rows_agrees_with_filling_by_bites() {
    let budget = Budget::unlimited();
    for outline in [
        vec![7; 7],
        vec![200, 200],
        vec![40; 3],
        vec![30, 9, 9, 4, 1, 1],
        vec![64, 63, 1],
        vec![5],
    ] {
        let ranking = ranking::Ranking::new(Shape(outline), &budget).unwrap();
        let last = ranking.count as usize - 1;
        let mut by_bites = Vec::<u16>::new();
        let mut by_rows = Vec::<u16>::new();
        ranking.fill_by_bites(&mut by_bites, last, &budget).unwrap();
        for end in [last / 3, last] {
            assert!(
                ranking
                    .fill_by_rows(super::fill::Entries::Values, &mut by_rows, end, &budget)
                    .unwrap()
            );
        }
        assert_eq!(by_rows, by_bites);
    }
}

#[test]
fn values_widen_past_a_byte() {
    let mut oracle = Oracle::native(&ChompRules);
    let mut chomp = Chomp::default();
    for length in [100, 250, 262, 300] {
        oracle.check(&mut chomp, &bar(&[length, 2]));
    }
    assert!(oracle.value(&[bar(&[300, 2])[..].into()]) > 255);
}

#[test]
fn a_family_of_boards_shares_its_work() {
    let mut chomp = Chomp::default();
    let budget = Budget::unlimited();
    for first in 0..=30 {
        for (second, third) in
            (0..=first).flat_map(|second| (0..=second).map(move |third| (second, third)))
        {
            chomp.value(&bar(&[first, second, third]), &budget).unwrap();
        }
    }
    let shapes = 33 * 32 * 31 / 6;
    assert!(chomp.table.computed < 2 * shapes);
}

#[test]
fn a_strip_has_any_length_and_a_large_bar_meets_a_limit() {
    let mut chomp = Chomp::default();
    let budget = Budget::unlimited();
    let long = Int::power_of_two(80);
    let strip = [long.clone().into(), 1.into()];
    assert_eq!(
        chomp.value(&strip, &budget).unwrap(),
        Some(Nimber(&long - 1))
    );
    let leaves = chomp.reach(&strip, &500.into(), &budget).unwrap().unwrap();
    assert_eq!(chomp.value(&leaves[0], &budget).unwrap(), Some(500.into()));
    for side in [Int::from(40), Int::from(1_000_000), long] {
        assert_eq!(
            chomp
                .value(&[side.clone().into(), side.into()], &budget)
                .unwrap_err()
                .kind(),
            ErrorKind::Limit
        );
    }
}

#[test]
fn bad_rows_are_named_and_good_ones_drawn() {
    let error = |rows| {
        ChompRules
            .admit(&bar(rows), &Budget::unlimited())
            .unwrap_err()
    };
    assert_eq!(
        error(&[4, 2, 3]).message(),
        "row 3 is longer than row 2 (3 against 2)"
    );
    assert_eq!(
        error(&[4, -2]).message(),
        "row 2 has a negative length (-2)"
    );
    assert_eq!(
        Chomp::default().drawing(&bar(&[3, 1, 0])).unwrap(),
        ["xoo", "o"]
    );
}
