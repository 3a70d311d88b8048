//! The operations of the enumeration, on 32-bit words. Whatever is undefined or does not fit is [`UNDEFINED`].

use crate::ir::{Binary, Node, Unary};

pub(in crate::law) const UNDEFINED: i32 = i32::MIN;

/// A function of one operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Plain(Unary),
    /// A binary operation with a constant on its right.
    With(Binary, i32),
    /// The constant less the operand.
    From(i32),
    Square,
    PowerOfTwo,
}

/// A function of two operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Join {
    Plain(Binary),
    Distance,
}

/// In the order of preference among formulas of equal cost.
pub(super) const JOINS: [Join; 13] = {
    use Binary::*;
    use Join::Plain;
    [
        Plain(Add),
        Plain(Subtract),
        Plain(Xor),
        Plain(Min),
        Plain(Max),
        Plain(Remainder),
        Plain(Divide),
        Join::Distance,
        Plain(Multiply),
        Plain(BitOr),
        Plain(BitAnd),
        Plain(Gcd),
        Plain(NimMul),
    ]
};

/// The steps and their costs, with `constants` among the operands.
pub(super) fn steps(constants: &[i64]) -> Vec<(usize, Step)> {
    use Binary::*;
    let cheap = [
        (Add, 1),
        (Subtract, 1),
        (Remainder, 2),
        (Divide, 2),
        (Multiply, 2),
        (Remainder, 3),
    ];
    let plain = [
        Unary::Lowbit,
        Unary::TrailingZeros,
        Unary::Popcount,
        Unary::Bitlen,
    ]
    .map(Step::Plain);
    let cheap = cheap
        .map(|(op, constant)| Step::With(op, constant))
        .into_iter()
        .chain(plain);
    let mut steps: Vec<_> = cheap
        .chain([Step::PowerOfTwo, Step::Plain(Unary::Isqrt), Step::Square])
        .map(|step| (1, step))
        .collect();
    let stated = constants
        .iter()
        .filter(|&constant| (3..1 << 20).contains(constant))
        .rev()
        .take(4)
        .map(|&constant| constant as i32);
    let costly = (3..=8).flat_map(|constant| [(Remainder, constant), (Divide, constant)]);
    let costly = costly.chain([
        (Add, 3),
        (Subtract, 3),
        (Multiply, 3),
        (Multiply, 5),
        (Xor, 1),
        (Min, 1),
        (Min, 2),
        (Min, 3),
        (Max, 0),
        (Max, 1),
    ]);
    let costly = costly.chain(stated.flat_map(|constant| {
        [
            (Remainder, constant),
            (Remainder, constant + 1),
            (Divide, constant),
            (Subtract, constant),
            (Min, constant),
        ]
    }));
    for step in costly
        .map(|(op, constant)| Step::With(op, constant))
        .chain([Step::From(1), Step::From(2)])
    {
        if !steps.iter().any(|known| known.1 == step) {
            steps.push((2, step));
        }
    }
    steps
}

#[inline(always)]
fn narrowed(word: Option<i64>) -> i32 {
    word.and_then(|word| word.try_into().ok())
        .unwrap_or(UNDEFINED)
}

impl Step {
    #[inline(always)]
    pub(super) fn apply(self, n: i32) -> i32 {
        match self {
            Self::With(op, constant) => Join::Plain(op).apply(n, constant),
            Self::From(constant) => Join::Plain(Binary::Subtract).apply(constant, n),
            Self::Square => Join::Plain(Binary::Multiply).apply(n, n),
            _ if n < 0 => UNDEFINED,
            Self::PowerOfTwo => Join::Plain(Binary::ShiftLeft).apply(1, n),
            Self::Plain(op) => narrowed(op.on_word(n.into())),
        }
    }

    pub(super) fn expr(self, operand: Node) -> Node {
        match self {
            Self::Plain(op) => operand.under(op),
            Self::With(op, constant) => operand.join(op, i64::from(constant)),
            Self::From(constant) => Node::from(i64::from(constant)) - operand,
            Self::Square => operand.clone() * operand,
            Self::PowerOfTwo => Node::binary(Binary::Power, 2.into(), operand),
        }
    }
}

impl Join {
    #[inline(always)]
    pub(super) fn apply(self, a: i32, b: i32) -> i32 {
        match self {
            _ if a == UNDEFINED || b == UNDEFINED => UNDEFINED,
            Self::Distance => narrowed(Some(a.abs_diff(b).into())),
            Self::Plain(Binary::BitAnd | Binary::BitOr | Binary::Xor | Binary::Gcd)
                if a < 0 || b < 0 =>
            {
                UNDEFINED
            }
            Self::Plain(op) => narrowed(op.on_words(a.into(), b.into())),
        }
    }

    /// The slow and rarely needed operations cost more.
    pub(super) fn cost(self) -> usize {
        if matches!(self, Self::Plain(Binary::Gcd | Binary::NimMul)) {
            2
        } else {
            1
        }
    }

    pub(super) fn commutes(self) -> bool {
        !matches!(
            self,
            Self::Plain(Binary::Subtract | Binary::Divide | Binary::Remainder | Binary::Less)
        )
    }

    pub(super) fn expr(self, left: Node, right: Node) -> Node {
        match self {
            Self::Plain(op) => left.join(op, right),
            Self::Distance => (left - right).under(Unary::Abs),
        }
    }
}

/// A hash that is the same on every platform, so that every platform loses the same candidates to a collision.
#[inline]
pub(in crate::law) fn digest(row: &[i32]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let pair = |cells: &[i32]| {
        cells
            .iter()
            .fold(0, |word, &cell| word << 32 | u64::from(cell as u32))
    };
    row.chunks(2).fold(1, |hash: u64, cells| {
        (hash.rotate_left(29) ^ pair(cells)).wrapping_mul(ODD)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Budget, Int};

    #[test]
    fn defined_words_agree_with_exact_evaluation() {
        let (budget, edges) = (
            Budget::unlimited(),
            [
                -70_000,
                -5,
                -1,
                0,
                1,
                2,
                3,
                12,
                30,
                31,
                255,
                65_535,
                1 << 30,
                i32::MAX,
            ],
        );
        for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
            let [left, right] = [a, b].map(|word| Node::constant(Int::from(i64::from(word))));
            let joined =
                JOINS.map(|join| (join.apply(a, b), join.expr(left.clone(), right.clone())));
            let stepped = steps(&[11])
                .into_iter()
                .map(|(_, step)| (step.apply(a), step.expr(left.clone())));
            for (word, expr) in stepped.chain(joined).filter(|(word, _)| *word != UNDEFINED) {
                assert_eq!(
                    expr.at(&[], &budget).unwrap(),
                    i64::from(word),
                    "{expr:?} at {a}, {b}"
                );
            }
        }
    }
}
