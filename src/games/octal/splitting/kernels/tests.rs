//! Every level of every kernel against its definition.

use fastrand::Rng;

use super::*;

#[test]
fn marks_are_the_indices_that_the_moves_reach() {
    let mut random = Rng::with_seed(1);
    for groups in (1..=18).chain([127, 128]) {
        let span = (groups * GROUP).next_power_of_two();
        let indices: Vec<Option<usize>> = (0..400)
            .map(|_| (random.u8(..8) > 0).then(|| random.usize(..span)))
            .collect();
        let heaps = Nibbles {
            low: indices
                .iter()
                .map(|index| (index.unwrap_or(3) % GROUP) as u8)
                .collect(),
            high: indices
                .iter()
                .map(|index| index.map_or(NO_INDEX, |index| (index / GROUP) as u8))
                .collect(),
        };
        let moves: Vec<Move> = (0..span / 4)
            .map(|_| Move::new(random.usize(..=300), random.usize(..span)))
            .collect();
        let mut expected = vec![[0; BLOCK]; groups.div_ceil(4)];
        for (step, lane) in moves
            .iter()
            .flat_map(|step| (0..BLOCK).map(move |lane| (step, lane)))
        {
            let reached = indices[300 + lane - step.back].map(|index| index ^ step.index());
            if let Some(index) = reached.filter(|&index| index < groups * GROUP) {
                expected[index / 64][lane] |= 1 << (index % 64);
            }
        }
        for level in Vectors::available() {
            let mut marks = vec![[0; BLOCK]; expected.len()];
            mark(level, &heaps, 300, &moves, groups, &mut marks);
            assert!(marks == expected, "{groups} groups with {level:?}");
        }
    }
}

#[test]
fn sifting_strikes_the_values_of_the_pairs() {
    let mut random = Rng::with_seed(2);
    for _ in 0..200 {
        let span = 1 << random.u32(4..=14);
        let words = random.usize(1..=64);
        let values = [(); 2]
            .map(|()| Vec::from_iter((0..words * SIFTED).map(|_| random.usize(..span) as u16)));
        let planes = values.each_ref().map(|values| {
            [0, 1]
                .map(|plane| Vec::from_iter(values.iter().map(|&value| plane_bytes(value)[plane])))
        });
        let page = random.usize(..span.div_ceil(PAGE));
        let mut set = [0; PAGE / 8];
        random.clone().fill(&mut set[..random.usize(..=PAGE / 8)]);
        let mut expected = set;
        for value in values[0]
            .iter()
            .zip(&values[1])
            .map(|(left, right)| usize::from(left ^ right))
        {
            expected[value % PAGE / 8] &= !(u8::from(value / PAGE == page) << (value % 8));
        }
        for level in Vectors::available() {
            let pairs = planes
                .each_ref()
                .map(|[places, bits]| Planes { places, bits });
            let mut sifted = set;
            sift(level, pairs, &mut sifted, page as u8, &mut [0; 64][..words]);
            assert_eq!(sifted, expected, "{level:?}");
        }
    }
}

#[test]
fn covering_clears_the_lanes_that_the_witnesses_show() {
    let mut random = Rng::with_seed(3);
    let bits: Vec<u8> = (0..1000)
        .map(|_| random.u8(..) & random.u8(..) & random.u8(..) & random.u8(..))
        .collect();
    for count in 0..40 {
        let group = |_| Witnesses {
            bytes: [(); 8].map(|()| random.u32(..=936)),
            shift: random.u32(..8),
        };
        let witnesses: Vec<Witnesses> = (0..count / 2).map(group).collect();
        let places = || {
            witnesses
                .iter()
                .flat_map(|group| group.bytes.map(|byte| (8 * byte + group.shift) as usize))
        };
        let mut lanes = Lanes::default();
        let mut expected = Lanes::default();
        for lane in (0..LANES).filter(|_| random.bool()) {
            let is_shown =
                places().any(|bit| bits[(bit + lane) / 8] >> ((bit + lane) % 8) & 1 == 1);
            lanes[lane / 64] |= 1 << (lane % 64);
            expected[lane / 64] |= u64::from(!is_shown) << (lane % 64);
        }
        for level in Vectors::available() {
            assert_eq!(
                cover(level, &bits, &witnesses, lanes),
                expected,
                "{level:?}"
            );
        }
    }
}
