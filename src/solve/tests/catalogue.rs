//! The catalogue's games, under both conventions.

use super::*;

const CATALOGUE: [&str; 30] = [
    "nim(n) for n in 0..=9",
    "quarry(x, m) for x in 0..=5 for m in 0..=4",
    "subtract([2, 5, 7], n) for n in 0..=80",
    "subtract(2..=4, n) for n in 0..=20",
    "all_but([2, 3, 7], n) for n in 0..=30",
    "kayles(n) for n in 0..=110",
    "dawson(n) for n in 0..=70",
    "grundy(n) for n in 0..=70",
    "lasker(n) for n in 0..=20",
    "octal(\"4.3F\", n) for n in 0..=16",
    "wythoff(x, y) for x in 0..=14 for y in 0..=14",
    "euclid(x, y) for x in 0..=22 for y in 0..=22",
    "fibonacci(n, limit) for n in 0..=24 for limit in 0..=9",
    "staircase([a, b, c, 1]) for a in 0..=3 for b in 0..=2 for c in 0..=3",
    "moore([a, b, c, 2], k) for a in 0..=4 for b in 0..=a for c in 0..=3 for k in 0..=4",
    "turning_turtles(i) for i in 1..=12",
    "mock_turtles(i) for i in 1..=14",
    "turning(\"1-3\", i) + turning(\"1+\", i) + turning(\"1+C\", i) + turning(\"3\", i + 4) for i in 1..=7",
    "turning(\"2,3-4SF\", i) + turning(\"2\", i) + turning(\"3+\", i) + octal(\"{2+}!.C=\", i) for i in 0..=9",
    "ruler(i) for i in 1..=33",
    "block(i, j) for i in 1..=3 for j in 1..=3",
    "corners(i, j) for i in 1..=9 for j in 1..=9",
    "rugs(i, j) for i in 1..=8 for j in 1..=8",
    "cram(rows, columns) for rows in 1..=3 for columns in 0..=4",
    "chomp(rows, columns) for rows in 1..=3 for columns in 1..=4",
    "hackenbush([(0, 1), (1, 2), (2, v), (2, 3)]) for v in 0..=4",
    "graph([(3, 2), (3, 1), (2, 1), (1, 0), (2, 0)], v) for v in 0..=3",
    "sum(lasker(h) + mock_turtles(h) + ruler(h) + turning_turtles(h) for h in a..=b) for a in 1..=5 for b in a..=9",
    "sum(kayles(2 * h + 1) for h in a..=9) + k * dawson(7) for a in 0..=5 for k in 0..=3",
    "tails(block, \"HTH/TTH\") + heads(rugs, \"TH/HT/TH\") + tails(mock_turtles, \"THHT\") + nim(n) for n in 0..=1",
];

#[test]
fn every_catalogue_game_is_valued_and_played_as_its_rules_say() {
    let session = open(Context::new());
    let (mut reference, mut solver) = (Reference::new(&session), session.solver([]));
    let heaps = members(&session, "nim(n) for n in 0..=99");
    for position in CATALOGUE
        .iter()
        .flat_map(|family| members(&session, family))
    {
        let value = reference.value(&position);
        assert_eq!(
            solver
                .exactly(&position, Need::Value, &session.budget)
                .unwrap(),
            value,
            "{}",
            session.program.show(&position)
        );
        assert_plays_well(&session, &mut solver, &position, Need::Winner, &mut |sum| {
            reference.value(sum).is_zero()
        });
        // Beside a smaller Nim heap, the only way to win may be to move to that heap's value.
        for heap in heaps
            .iter()
            .take(value.0.saturate() as usize)
            .step_by(1 + value.0.saturate() as usize / 12)
        {
            assert_plays_well(
                &session,
                &mut solver,
                &[&position[..], heap].concat(),
                Need::Value,
                &mut |sum| reference.value(sum).is_zero(),
            );
        }
    }
}

#[test]
fn misere_play_follows_its_definition() {
    let session = open(Context::new().misere(true));
    let mut is_lost = misere_lost(&session);
    let families = [
        "k * nim(a) + quarry(x, m) for k in 0..=3 for a in 0..=3 for x in 0..=3 for m in 0..=3",
        "kayles(a) + dawson(b) for a in 0..=6 for b in 0..=6",
        "tails(ruler, \"THTT\") + k * tails(block, \"HT/TH\") for k in 0..=2",
    ];
    let mut solver = session.solver([]);
    for position in families.iter().flat_map(|family| members(&session, family)) {
        assert_plays_well(&session, &mut solver, &position, Need::Winner, &mut is_lost);
    }
}
