//! Clauses against the conditions that made their tables.

use fastrand::Rng;

use super::*;

fn table(side: i64, is_lost: impl Fn(i64, i64) -> bool) -> Data {
    let mut points: Vec<[i64; 2]> = (0..side * side)
        .map(|index| [index / side, index % side])
        .collect();
    points.sort_by_key(|&[x, y]| x.max(y));
    let mut data = Data::new(2, true);
    for [x, y] in points {
        data.push(&[x, y], i64::from(!is_lost(x, y)));
    }
    data
}

fn fitted(data: &Data) -> Option<Node> {
    law(data, &Budget::unlimited()).unwrap()
}

#[test]
fn a_union_of_lines_and_lattices_is_found_and_holds_beyond_its_table() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..12 {
        let [gap, start, row, exception] = [(); 4].map(|()| random.i64(0..5));
        let modulus = random.i64(2..7);
        let is_lost = |x: i64, y: i64| {
            x == y + gap && x >= start || y == row && x % modulus == 1 || (x, y) == (exception, 7)
        };
        let law = fitted(&table(48, is_lost)).unwrap();
        assert_eq!(
            table(120, is_lost)
                .misfits(&law, 1, &Budget::unlimited())
                .unwrap(),
            [0; 0]
        );
    }
}

#[test]
fn scattered_positions_are_listed_only_if_the_game_ends_with_them() {
    let mut squares = table(50, |x, y| x == y * y);
    assert!(fitted(&squares).is_none());
    let budget = &Budget::unlimited();
    squares.is_complete = true;
    let law = law(&squares, budget).unwrap().unwrap();
    assert_eq!(squares.misfits(&law, 1, budget).unwrap(), [0; 0]);
}
