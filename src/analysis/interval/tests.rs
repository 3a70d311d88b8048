use super::*;
use crate::ir::Node;
use {Binary::*, Unary::*};

const UNARY: [Unary; 10] = [
    Negate,
    Abs,
    Lowbit,
    TrailingZeros,
    Popcount,
    Bitlen,
    Isqrt,
    FactorCount,
    LeastPrime,
    PrimesUpTo,
];
const ARITHMETIC: [Binary; 16] = [
    Add, Subtract, Multiply, Divide, Remainder, Power, ShiftLeft, ShiftRight, BitAnd, BitOr, Xor,
    Min, Max, Gcd, NimMul, Iroot,
];

/// Holds both kinds of interval of every operator to the interpreter, at some members of the operands' intervals.
fn check(operands: [[i64; 2]; 2], points: &[[i64; 2]], unary: &[Unary]) {
    let budget = &Budget::unlimited();
    let [left, right] = operands.map(|[least, most]| Interval::new(least, most));
    let words = operands.map(|[least, most]| WordInterval {
        least: least.into(),
        most: most.into(),
    });
    let holds = |build: &dyn Fn(Node, Node) -> Node, interval: Option<Interval>| {
        let node = build(Node::slot(0), Node::slot(1));
        let in_words = WordInterval::of(&node, &words)
            .map(|Interval { least, most }| Interval::new(least, most));
        for &[x, y] in points {
            let Ok(result) = build(x.into(), y.into()).at(&[], budget) else {
                assert_eq!(in_words, None, "{:?} faults at {x}, {y}", node.op);
                continue;
            };
            let result = Interval::exactly(result);
            for interval in interval.iter().chain(&in_words) {
                assert!(
                    interval.meet(&result).is_some(),
                    "{:?} at {x}, {y} in {operands:?}",
                    node.op
                );
            }
        }
    };
    for &op in unary {
        holds(&|x, _| x.under(op), Some(left.under(op)));
    }
    for op in ARITHMETIC {
        holds(&|x, y| Node::binary(op, x, y), Some(left.with(op, &right)));
    }
    for op in [Equal, NotEqual, Less, AtMost, Greater, AtLeast] {
        holds(&|x, y| Node::binary(op, x, y), None);
    }
}

#[test]
fn every_result_on_small_numbers_lies_in_its_interval() {
    let ends = [-9, -4, -1, 0, 1, 2, 3, 8, 17];
    let intervals = || {
        ends.into_iter().flat_map(|a| {
            ends.into_iter()
                .filter(move |&b| a <= b)
                .map(move |b| [a, b])
        })
    };
    for [a, b] in intervals() {
        for [c, d] in intervals() {
            let points: Vec<_> = (a..=b).flat_map(|x| (c..=d).map(move |y| [x, y])).collect();
            check([[a, b], [c, d]], &points, &UNARY);
        }
    }
}

#[test]
fn random_results_on_large_numbers_lie_in_their_intervals() {
    let random = &mut fastrand::Rng::with_seed(5);
    for round in 0..500 {
        // Every other right operand is small, so that powers and shifts have values.
        let least_shifts = [0, if round % 2 == 0 { 0 } else { 56 }];
        let numbers = least_shifts.map(|least_shift| {
            let mut numbers = [(); 3].map(|()| random.i64(..) >> random.u32(least_shift..64));
            numbers.sort_unstable();
            numbers
        });
        let [xs, ys] = numbers;
        let points: Vec<_> = xs.into_iter().flat_map(|x| ys.map(|y| [x, y])).collect();
        // The functions on primes are too slow at this size.
        check(
            numbers.map(|[least, _, most]| [least, most]),
            &points,
            &UNARY[..7],
        );
    }
}
