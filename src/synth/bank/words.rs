//! The operations of the enumeration, on 32-bit words. Whatever is undefined or does not fit is [`UNDEFINED`].

use crate::ir::{Binary, Node, Unary};

pub(in crate::synth) const UNDEFINED: i32 = i32::MIN;

/// A function of one operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::synth) enum Step {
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
pub(in crate::synth) enum Join {
    Plain(Binary),
    Distance,
}

/// Which operations the bank may use.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::synth) enum Vocabulary {
    /// Those that the prover reads and that a reader expects: sums, extremes, xor, and division by constants.
    Linear,
    /// Also products, divisors, roots, bits, primes and Fibonacci numbers.
    Full,
    /// Folds of lists, and since there are so many, few operations on them.
    Folds,
}

/// Each operation with its cost, in the order of preference among formulas of equal cost.
pub(in crate::synth) struct Grammar {
    pub steps: Vec<(usize, Step)>,
    pub joins: Vec<(usize, Join)>,
}

/// How many of the rules' own numbers are operands, and how large they may be.
const MOST_STATED: usize = 4;
const LARGEST_STATED: i64 = 1 << 20;

impl Grammar {
    /// `constants` are the numbers of the rules, ascending.
    pub(in crate::synth) fn new(vocabulary: Vocabulary, constants: &[i64]) -> Self {
        use Binary::*;
        use Join::Plain;
        let mut grammar = Self {
            steps: Vec::new(),
            joins: Vec::new(),
        };
        grammar.add_joins(1, [Add, Subtract, Xor, Min, Max].map(Plain));
        grammar.add_constants(1, [(Add, 1), (Subtract, 1), (Remainder, 2)]);
        grammar.add_constants(1, [(Divide, 2), (Multiply, 2)]);
        let bits = [Unary::Lowbit, Unary::Popcount, Unary::Bitlen].map(Step::Plain);
        if vocabulary == Vocabulary::Folds {
            grammar.add_joins(1, [Plain(Remainder), Plain(Divide), Join::Distance]);
            grammar.add_constants(2, [(Remainder, 3), (Remainder, 4), (Xor, 1)]);
            grammar.add_constants(2, [(Min, 1), (Min, 2)]);
            grammar.add_steps(2, bits);
            let small = stated(constants).filter(|&constant| constant < 64);
            grammar.add_constants(
                2,
                small.flat_map(|at| [(Remainder, at), (Remainder, at + 1)]),
            );
            return grammar;
        }
        grammar.add_constants(1, [(Remainder, 3)]);
        if vocabulary == Vocabulary::Full {
            let joins = [Remainder, Divide, Multiply, BitOr, BitAnd];
            grammar.add_joins(1, joins.map(Plain));
            grammar.add_joins(2, [Gcd, NimMul].map(Plain));
            grammar.add_steps(1, [bits[0], Step::Plain(Unary::TrailingZeros)]);
            grammar.add_steps(1, bits);
            grammar.add_steps(
                1,
                [Step::PowerOfTwo, Step::Plain(Unary::Isqrt), Step::Square],
            );
        }
        grammar.add_joins(1, [Join::Distance]);
        grammar.add_constants(2, (3..=8).flat_map(|by| [(Remainder, by), (Divide, by)]));
        grammar.add_constants(2, [(Add, 3), (Subtract, 3), (Multiply, 3), (Multiply, 5)]);
        grammar.add_constants(
            2,
            [(Xor, 1), (Min, 1), (Min, 2), (Min, 3), (Max, 0), (Max, 1)],
        );
        for constant in stated(constants) {
            grammar.add_constants(2, [(Remainder, constant), (Remainder, constant + 1)]);
            grammar.add_constants(2, [Divide, Subtract, Min].map(|op| (op, constant)));
        }
        grammar.add_steps(2, [Step::From(1), Step::From(2)]);
        grammar
    }

    fn add_joins(&mut self, cost: usize, joins: impl IntoIterator<Item = Join>) {
        self.joins
            .extend(joins.into_iter().map(|join| (cost, join)));
    }

    fn add_steps(&mut self, cost: usize, steps: impl IntoIterator<Item = Step>) {
        for step in steps {
            if !self.steps.iter().any(|(_, known)| *known == step) {
                self.steps.push((cost, step));
            }
        }
    }

    fn add_constants(&mut self, cost: usize, steps: impl IntoIterator<Item = (Binary, i32)>) {
        let steps = steps.into_iter();
        self.add_steps(cost, steps.map(|(op, constant)| Step::With(op, constant)));
    }
}

/// The largest of the rules' numbers that are worth an operation of their own.
fn stated(constants: &[i64]) -> impl Iterator<Item = i32> {
    let usable = constants
        .iter()
        .filter(|at| (3..LARGEST_STATED).contains(at));
    usable.rev().take(MOST_STATED).map(|&at| at as i32)
}

#[inline(always)]
pub(in crate::synth) fn narrowed(word: Option<i64>) -> i32 {
    word.and_then(|word| word.try_into().ok())
        .unwrap_or(UNDEFINED)
}

/// Runs a loop with the operation as a constant if it is one of the commonest, so that each gets code of its own.
macro_rules! by_cases {
    ($operation:expr, [$($common:expr),*], |$name:ident| $work:expr) => {
        match $operation {
            $(operation if operation == $common => {
                let $name = $common;
                $work
            })*
            $name => $work,
        }
    };
}

impl Step {
    #[inline(always)]
    pub(in crate::synth) fn apply(self, n: i32) -> i32 {
        match self {
            Self::With(op, constant) => Join::Plain(op).apply(n, constant),
            Self::From(constant) => Join::Plain(Binary::Subtract).apply(constant, n),
            Self::Square => Join::Plain(Binary::Multiply).apply(n, n),
            _ if n < 0 => UNDEFINED,
            Self::PowerOfTwo => Join::Plain(Binary::ShiftLeft).apply(1, n),
            Self::Plain(op) => narrowed(op.on_word(n.into())),
        }
    }

    pub(in crate::synth) fn apply_to_all(self, operands: &[i32], results: &mut [i32]) {
        let cells = results.iter_mut().zip(operands);
        by_cases!(
            self,
            [
                Self::With(Binary::Add, 1),
                Self::With(Binary::Subtract, 1),
                Self::With(Binary::Remainder, 2),
                Self::With(Binary::Divide, 2),
                Self::With(Binary::Multiply, 2),
                Self::With(Binary::Remainder, 3)
            ],
            |step| cells.for_each(|(result, &operand)| *result = step.apply(operand))
        )
    }

    pub(in crate::synth) fn expr(self, operand: Node) -> Node {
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
    pub(in crate::synth) fn apply(self, a: i32, b: i32) -> i32 {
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

    pub(in crate::synth) fn apply_to_all(self, left: &[i32], right: &[i32], results: &mut [i32]) {
        let cells = results.iter_mut().zip(left.iter().zip(right));
        by_cases!(
            self,
            [
                Self::Plain(Binary::Add),
                Self::Plain(Binary::Subtract),
                Self::Plain(Binary::Xor),
                Self::Plain(Binary::Min),
                Self::Plain(Binary::Max),
                Self::Distance
            ],
            |join| cells.for_each(|(result, (&a, &b))| *result = join.apply(a, b))
        )
    }

    pub(in crate::synth) fn commutes(self) -> bool {
        !matches!(
            self,
            Self::Plain(Binary::Subtract | Binary::Divide | Binary::Remainder | Binary::Less)
        )
    }

    pub(in crate::synth) fn expr(self, left: Node, right: Node) -> Node {
        match self {
            Self::Plain(op) => left.join(op, right),
            Self::Distance => (left - right).under(Unary::Abs),
        }
    }
}

/// A hash that is the same on every platform, so that every platform loses the same candidates to a collision.
#[inline]
pub(in crate::synth) fn digest(row: &[i32]) -> u64 {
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
            let Grammar { steps, joins } = Grammar::new(Vocabulary::Full, &[11]);
            let joined = joins
                .into_iter()
                .map(|(_, join)| (join.apply(a, b), join.expr(left.clone(), right.clone())));
            let stepped = steps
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
