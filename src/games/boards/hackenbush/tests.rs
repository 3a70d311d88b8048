use super::super::testing::{Oracle, edge_list};
use super::*;

#[test]
fn agrees_with_its_rules() {
    let mut oracle = Oracle::written(include_str!("../../../../games/hackenbush.game"));
    let mut hackenbush = Hackenbush::default();
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..150 {
        let vertices = -1..random.i64(1..7);
        let edges =
            (0..round % 9).map(|_| [random.i64(vertices.clone()), random.i64(vertices.clone())]);
        oracle.check(&mut hackenbush, &[edge_list(edges)]);
    }
}

fn assert_reaches(edges: Vec<[i64; 2]>, most_targets: u64) {
    let mut hackenbush = Hackenbush::default();
    let budget = Budget::unlimited();
    let args = [edge_list(edges)];
    let value = hackenbush
        .value(&args, &budget)
        .unwrap()
        .unwrap()
        .to_u64()
        .unwrap();
    for target in value.saturating_sub(most_targets)..value {
        let leaves = hackenbush
            .reach(&args, &target.into(), &budget)
            .unwrap()
            .unwrap();
        assert_eq!(
            Hackenbush::default().value(&leaves[0], &budget).unwrap(),
            Some(target.into())
        );
    }
}

#[test]
fn every_smaller_value_is_reached_when_rings_nest() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..2000 {
        // Ears, which are paths between old vertices, and stalks of even length, which leave the move to the rings.
        let mut edges = Vec::new();
        let mut vertices = 1;
        for _ in 0..random.usize(1..9) {
            let start = random.i64(0..vertices);
            let last = random.i64(0..vertices);
            let is_ear = random.bool();
            let count = if is_ear {
                random.i64(0..6)
            } else {
                2 * random.i64(1..4)
            };
            let path: Vec<i64> = [start]
                .into_iter()
                .chain(vertices..vertices + count)
                .chain(is_ear.then_some(last))
                .collect();
            edges.extend(path.windows(2).map(|pair| [pair[0], pair[1]]));
            vertices += count;
        }
        random.shuffle(&mut edges);
        assert_reaches(edges, u64::MAX);
    }
}

#[test]
fn a_long_ring_is_cut_without_recursion() {
    let length = 100_001;
    assert_reaches(
        (0..length)
            .map(|vertex| [vertex, (vertex + 1) % length])
            .collect(),
        1,
    );
}
