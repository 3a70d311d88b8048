//! The formula and its moves against the rules.

use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::ErrorKind;
use crate::engine::Naive;
use crate::exact::testing::load;
use crate::exact::{Components, Pieces};
use crate::ir::{Board, Component, Piece, Program};

fn rules() -> (Program, Component) {
    let program = load(include_str!("../../../games/block.game"));
    let game = program.game_named("block").unwrap();
    (
        program,
        Component {
            game,
            args: arguments([1, 1]).into(),
        },
    )
}

fn arguments(cell: Cell) -> [Value; 2] {
    cell.map(Value::from)
}

fn value(cell: Cell) -> Nimber {
    Block
        .value(&arguments(cell), &Budget::unlimited())
        .unwrap()
        .unwrap()
}

fn xor(cells: impl IntoIterator<Item = Cell>) -> Nimber {
    cells
        .into_iter()
        .fold(Nimber::ZERO, |xor, cell| xor ^ value(cell))
}

fn rectangle(rows: usize, columns: usize) -> impl Iterator<Item = Cell> {
    (1..=rows).flat_map(move |row| (1..=columns).map(move |column| [row, column]))
}

fn assert_legal(cells: &[Cell]) {
    let anchor = *cells.last().unwrap();
    assert!(cells.is_sorted_by(|a, b| a < b), "{cells:?}");
    assert!(
        cells
            .iter()
            .all(|cell| (0..2).all(|axis| (1..=anchor[axis]).contains(&cell[axis]))),
        "{cells:?}"
    );
    let mut unreached = cells.iter().copied().collect::<HashSet<_>>();
    let mut stack = vec![anchor];
    while let Some([row, column]) = stack.pop() {
        if unreached.remove(&[row, column]) {
            stack.extend([
                [row - 1, column],
                [row + 1, column],
                [row, column - 1],
                [row, column + 1],
            ]);
        }
    }
    assert!(unreached.is_empty(), "{cells:?} is not connected");
}

fn assert_reaches(anchor: Cell, target: &Nimber) {
    let leaves = Block
        .reach(&arguments(anchor), target, &Budget::unlimited())
        .unwrap()
        .unwrap();
    let cell = |leaf: &[Value]| [0, 1].map(|axis| leaf[axis].int().unwrap().to_usize().unwrap());
    let mut cells: Vec<Cell> = leaves.iter().map(|leaf| cell(leaf)).collect();
    assert_eq!(xor(cells.clone()), *target, "{anchor:?}");
    cells.push(anchor);
    assert_legal(&cells);
}

#[test]
fn closed_form_agrees_with_the_rules_for_anchors_of_up_to_20_cells() {
    let (program, template) = rules();
    let budget = Budget::unlimited();
    let mut naive = Naive::default();
    for cell in rectangle(20, 20).filter(|[row, column]| row * column <= 20) {
        let component = Component {
            args: arguments(cell).into(),
            ..template
        };
        let found = naive.value(
            &Components {
                program: &program,
                budget: &budget,
            },
            &component,
            &budget,
        );
        assert_eq!(value(cell), found.unwrap().into(), "{cell:?}");
    }
}

#[test]
fn board_values_agree_with_play_on_whole_boards_of_up_to_3_by_4() {
    let (program, template) = rules();
    let budget = Budget::unlimited();
    let mut naive = Naive::default();
    for [rows, columns] in rectangle(3, 4) {
        for pattern in 0..1 << (rows * columns) {
            let mut coins = Coins::blank(rows, columns);
            let live = rectangle(rows, columns)
                .enumerate()
                .filter(|(index, _)| pattern >> index & 1 == 1);
            live.for_each(|(_, cell)| coins.turn(cell));
            let expected = board_value(&coins, &budget).unwrap();
            let board = Board {
                template: template.clone(),
                axes: [0, 1].into(),
                marks: ['T', 'H'],
                coins,
            };
            let pieces = Pieces {
                program: &program,
                budget: &budget,
            };
            assert_eq!(
                expected,
                naive
                    .value(&pieces, &Piece::Board(board.into()), &budget)
                    .unwrap()
                    .into()
            );
        }
    }
}

#[test]
fn every_smaller_value_is_reached_from_small_anchors_and_from_edges() {
    for anchor in rectangle(6, 6)
        .chain(rectangle(1, 130))
        .chain(rectangle(130, 1))
    {
        (0..value(anchor).to_u64().unwrap())
            .for_each(|target| assert_reaches(anchor, &target.into()));
    }
}

#[test]
fn a_move_stops_as_soon_as_it_cancels_the_value() {
    let budget = Budget::unlimited();
    let coins = Coins::parse("HHH/TTH", ['T', 'H'], "coin", &budget).unwrap();
    assert_eq!(
        board_move(&coins, &6.into(), &budget).unwrap(),
        Some(vec![[2, 1], [2, 2]])
    );
    assert_eq!(board_move(&coins, &9.into(), &budget).unwrap(), None);
    assert_eq!(
        block([100, 100], &value([100, 100]), &budget).unwrap(),
        [[100, 100]]
    );
}

#[test]
fn huge_arguments_are_answered_or_reach_a_limit() {
    let budget = Budget::unlimited();
    let far = Int::power_of_two(100);
    let edge = [Int::ONE, &far + 4].map(Value::from);
    let leaves = Block.reach(&edge, &1.into(), &budget).unwrap().unwrap();
    assert_eq!(leaves[..], [[Int::ONE, &far + 3].map(Value::from).into()]);
    let error = Block
        .reach(
            &[Int::ONE, far.clone()].map(Value::from),
            &Nimber(&far / 2),
            &budget,
        )
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert_eq!(
        Block
            .value(&[2.into(), far].map(Value::from), &budget)
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );
}

proptest! {
    #[test]
    fn random_targets_are_reached(row in 1..=100_usize, column in 1..=100_usize, shift in 0..200_u64, seed: u64) {
        let target = value([row, column]).0.random_below(&mut fastrand::Rng::with_seed(seed));
        assert_reaches([row, column], &Nimber(target.shift_right(shift.saturating_sub(100))));
    }

    #[test]
    fn board_moves_cancel_the_sum_of_the_coins(rows in 1..=70_usize, columns in 1..=200_usize, seed: u64) {
        let budget = Budget::unlimited();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut coins = Coins::blank(rows, columns);
        let rarity = 2 << random.u32(0..10);
        rectangle(rows, columns).filter(|_| random.u32(0..rarity) == 0).for_each(|cell| coins.turn(cell));
        let total = board_value(&coins, &budget).unwrap();
        prop_assert_eq!(&total, &xor(coins.live()));
        let cells = board_move(&coins, &total, &budget).unwrap();
        prop_assert_eq!(cells.is_none(), total.is_zero());
        if let Some(cells) = cells {
            assert_legal(&cells);
            prop_assert!(coins.is_live(*cells.last().unwrap()));
            prop_assert_eq!(xor(cells), total);
        }
    }
}
