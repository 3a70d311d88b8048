use super::super::testing::Oracle;
use super::dominoes::Dominoes;
use super::words::Words;
use super::*;
use crate::base::{ErrorKind, Vectors, text};
use crate::engine::Naive;
use crate::ir::NativeRules;

fn drawn(board: &Coins) -> [Value; 1] {
    [Value::text(text::joined(board.draw(rules::MARKS), "/"))]
}

/// A board on which a walk has freed `cells` cells. The walk leans to the right, so as to cross wide boards.
fn walked(random: &mut fastrand::Rng, [rows, columns]: [usize; 2], cells: usize) -> Coins {
    let mut board = Coins::blank(rows, columns);
    let mut at = [1, 1];
    let mut freed = 0;
    while freed < cells.min(rows * columns) {
        if !board.is_live(at) {
            board.turn(at);
            freed += 1;
        }
        let [row, column] = at;
        let steps = [
            [row + 1, column],
            [row, column + 1],
            [row - 1, column],
            [row, column - 1],
        ];
        let step = steps[if random.bool() {
            random.usize(0..2)
        } else {
            random.usize(0..4)
        }];
        at = if board.holds(step) {
            step
        } else if random.u8(0..4) == 0 {
            [random.usize(1..=rows), random.usize(1..=columns)]
        } else {
            at
        };
    }
    board
}

#[test]
fn agrees_with_its_rules() {
    let mut oracle = Oracle::native(&CramRules);
    let mut cram = Cram::default();
    for (rows, columns) in (0..16).flat_map(|rows| (0..16).map(move |columns| (rows, columns))) {
        if rows * columns <= 18 {
            oracle.check(&mut cram, &[rows.into(), columns.into()]);
        }
    }
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..150 {
        let sides = [random.usize(1..7), random.usize(1..13)];
        let cells = random.usize(1..16);
        oracle.check(&mut cram, &drawn(&walked(&mut random, sides, cells)));
    }
}

/// Cram with no theorem, symmetry or pruning. It splits regions, which lets it reach larger boards than the rules.
struct Plain(Budget);

impl Ruleset for Plain {
    type Position = Vec<Cell>;

    fn options(
        &self,
        cells: &Vec<Cell>,
        visit: &mut impl FnMut(&[Vec<Cell>]) -> Result<()>,
    ) -> Result<()> {
        region::dominoes(cells).try_for_each(|domino| {
            let rest: Vec<Cell> = cells
                .iter()
                .copied()
                .filter(|cell| !domino.contains(cell))
                .collect();
            visit(&region::connected_parts(&rest, &self.0)?)
        })
    }
}

fn assert_agrees_with_plain_search(cram: &mut Cram, board: &Coins) {
    let plain = Plain(Budget::unlimited());
    let mut naive = Naive::default();
    let mut plain_value = |args: &[Value]| {
        let parts = regions(&rules::board(args, &plain.0).unwrap(), &plain.0).unwrap();
        parts.iter().fold(0, |sum, part| {
            sum ^ naive.value(&plain, part, &plain.0).unwrap()
        })
    };
    let args = drawn(board);
    let value = plain_value(&args);
    assert_eq!(
        cram.value(&args, &plain.0).unwrap(),
        Some(value.into()),
        "{args:?}"
    );
    for target in 0..value {
        let leaves = cram
            .reach(&args, &target.into(), &plain.0)
            .unwrap()
            .unwrap();
        assert!(
            Oracle::native(&CramRules).is_option(&args, &leaves),
            "{args:?} -> {leaves:?}"
        );
        assert_eq!(plain_value(&leaves[0]), target, "{args:?} -> {leaves:?}");
    }
}

#[test]
fn long_and_wide_regions_agree_with_a_plain_search() {
    let mut cram = Cram::default();
    let mut random = fastrand::Rng::with_seed(7);
    for sides in [
        [2, 32],
        [3, 21],
        [21, 3],
        [4, 16],
        [7, 9],
        [8, 8],
        [12, 12],
        [3, 40],
    ] {
        for cells in 18..26 {
            assert_agrees_with_plain_search(&mut cram, &walked(&mut random, sides, cells));
        }
    }
}

#[test]
fn loops_and_symmetric_regions_agree_with_a_plain_search() {
    let mut cram = Cram::default();
    for side in [3, 4, 6, 7] {
        for (width, spurs) in [(side + 3, false), (side + 2, true), (side + 3, true)] {
            let mut board = Coins::blank(side + 2, width);
            let ring = (2..=side + 1).flat_map(|row| (1..=width).map(move |column| [row, column]));
            ring.filter(|&[row, column]| {
                row == 2 || row == side + 1 || column == 1 || column == width
            })
            .for_each(|cell| board.turn(cell));
            if spurs {
                board.turn([1, 1]);
                board.turn([side + 2, width]);
            }
            assert_agrees_with_plain_search(&mut cram, &board);
        }
    }
}

#[test]
fn every_vector_level_agrees_with_the_engines_search() {
    let budget = Budget::unlimited();
    let mut random = fastrand::Rng::with_seed(8);
    let mut search = Search::new();
    let mut narrows: Vec<Narrow> = Vectors::available().map(Narrow::new).collect();
    for sides in [
        [2, 32],
        [3, 21],
        [4, 16],
        [5, 12],
        [6, 10],
        [7, 9],
        [8, 8],
        [5, 6],
    ]
    .repeat(6)
    {
        let layout = Layout::fitting(sides.map(|side| side as u32)).unwrap();
        for cells in regions(&walked(&mut random, sides, 28), &budget).unwrap() {
            let expected = search
                .value(
                    &Regions(&budget),
                    &Region::new(&cells, &budget).unwrap(),
                    &budget,
                )
                .unwrap();
            let word = layout.word(
                cells
                    .iter()
                    .map(|cell| cell.map(|coordinate| coordinate - 1)),
            );
            for narrow in &mut narrows {
                assert_eq!(
                    narrow.value(layout, word, &budget).unwrap(),
                    expected,
                    "{cells:?}"
                );
            }
        }
    }
}

#[test]
fn no_domino_leaves_more_parts_than_its_group_allows() {
    let mut random = fastrand::Rng::with_seed(9);
    let mut most_parts = [0; 3];
    for sides in [[2, 32], [3, 21], [4, 16], [7, 9], [8, 8]].repeat(400) {
        let layout = Layout::fitting(sides).unwrap();
        let [rows, columns] = sides;
        let board = (0..rows).flat_map(|row| (0..columns).map(move |column| [row, column]));
        let free = layout.word(board) & (random.u64(..) | random.u64(..));
        for cells in layout.parts(free) {
            let mut seen = Vec::new();
            for (group, most) in Dominoes::by_cut(layout, cells).iter().zip(&mut most_parts) {
                group.each(|domino| {
                    assert_eq!(cells & domino, domino);
                    *most = layout.parts(cells ^ domino).count().max(*most);
                    seen.push(domino);
                });
            }
            seen.sort_unstable();
            seen.dedup();
            let counts = layout.counts(Words::one(cells));
            assert_eq!(seen.len() as u64, counts.dominoes.word());
        }
    }
    assert_eq!(most_parts, [2, 4, 1]);
}

#[test]
fn the_value_and_the_move_are_the_same_on_any_threads() {
    let solved = |threads| {
        let budget = Budget::on_threads(threads);
        let mut cram = Cram::default();
        let args = [5.into(), 6.into()];
        (
            cram.value(&args, &budget).unwrap(),
            cram.reach(&args, &Nimber::ZERO, &budget).unwrap().unwrap(),
        )
    };
    assert_eq!(solved(1), solved(5));
}

/// The values are those of Lemoine and Viennot, "Nimbers are inevitable".
#[test]
fn rectangles_have_their_published_values() {
    let mut cram = Cram::default();
    let budget = Budget::unlimited();
    for (rows, columns, value) in [
        (3, 6, 4),
        (3, 8, 3),
        (3, 10, 2),
        (3, 11, 0),
        (4, 5, 2),
        (4, 7, 3),
        (5, 5, 0),
        (5, 6, 2),
    ] {
        assert_eq!(
            cram.value(&[rows.into(), columns.into()], &budget).unwrap(),
            Some(value.into())
        );
    }
}

#[test]
fn strips_of_any_length_are_solved_without_being_built() {
    let mut cram = Cram::default();
    let budget = Budget::unlimited();
    let lengths = (0..70).flat_map(|more| [Int::from(101 + more), Int::power_of_two(100) + more]);
    let strips =
        lengths.flat_map(|length| [[1.into(), length.clone().into()], [length.into(), 2.into()]]);
    let drawn_strips = [
        "../".repeat(201),
        [".".repeat(201), ".".repeat(201)].join("/"),
        ".".repeat(999),
    ];
    for args in strips
        .map(Vec::from)
        .chain(drawn_strips.map(|drawing| vec![Value::text(drawing)]))
    {
        for target in 0..cram
            .value(&args, &budget)
            .unwrap()
            .unwrap()
            .to_u64()
            .unwrap()
        {
            let leaves = cram.reach(&args, &target.into(), &budget).unwrap().unwrap();
            let values = leaves
                .iter()
                .map(|args| cram.value(args, &budget).unwrap().unwrap());
            assert_eq!(
                values.fold(Nimber::ZERO, |sum, value| sum ^ value),
                target.into()
            );
        }
    }
    let row = [1.into(), 150.into()];
    let leaves = cram.reach(&row, &Nimber::ZERO, &budget).unwrap().unwrap();
    assert!(Oracle::native(&CramRules).is_option(&row, &leaves));
}

#[test]
fn large_boards_meet_a_limit_and_bad_ones_are_named() {
    let mut cram = Cram::default();
    let budget = Budget::unlimited();
    for side in [17, 1_000_000_001] {
        assert_eq!(
            cram.value(&[side.into(), side.into()], &budget)
                .unwrap_err()
                .kind(),
            ErrorKind::Limit
        );
    }
    let error = CramRules
        .admit(&[Value::text("../.x")], &budget)
        .unwrap_err();
    assert_eq!(
        error.message(),
        "row 2, column 2 holds `x`, but a cell is `.` or `#`"
    );
    assert_eq!(cram.drawing(&[Value::text(".#/..")]).unwrap(), [".#", ".."]);
}
