//! Built-in functions that are defined once, in the rule language, and are emitted like a user's definitions. That
//! saves writing each in three languages.

use std::sync::LazyLock;

use crate::base::{Budget, Result};
use crate::ir::{DefId, Global, Program};
use crate::lang::{self, Text};

/// The definition of a built-in function has that function's name, followed by `_of`.
const TEXT: &str = "
def subsets_of(xs) = if len(xs) == 0 then [[]]
    else [s let rest = subsets_of(xs[0..<len(xs) - 1]) for s in rest + [t + [xs[len(xs) - 1]] for t in rest]]
def combinations_of(xs, k) = if k == 0 then [[]]
    else [[xs[i]] + rest if k > 0 for i in 0..=len(xs) - k for rest in combinations_of(xs[i + 1..<len(xs)], k - 1)]
def partitions_of(n) = parts_up_to(n, n)
def parts_up_to(n, most) = if n == 0 then [[]]
    else [[k] + rest for k in reversed(1..=min(n, most)) for rest in parts_up_to(n - k, k)]
def lists_of(lengths, entries) = [xs for n in sorted(lengths) for xs in lists_of_length(n, entries)]
def lists_of_length(n, entries) = if n <= 0 then [[]]
    else [xs + [x] for xs in lists_of_length(n - 1, entries) for x in entries]
def words_of(lengths, letters) = [w for n in sorted(lengths) for w in words_of_length(n, letters)]
def words_of_length(n, letters) = if n <= 0 then [\"\"]
    else [w + c for w in words_of_length(n - 1, letters) for c in letters]
def zeckendorf_of(n) = if n <= 0 then [] else zeckendorf_of(max(0, n - fibonacci_up_to(n, 1, 2))) + [fibonacci_up_to(n, 1, 2)]
def fibonacci_up_to(n, a, b) = if b > n then a else fibonacci_up_to(n, b, a + b)

# The sum and the xor of `first..<past`.
def sum_between(first, past) = if past <= first then 0 else (first + past - 1) * (past - first) / 2
def xor_between(first, past) = if past <= first then 0 else xor_below(past) xor xor_below(first)

# The xor of 0..<n, and of `count` numbers from `first` up by `step`, which is a power of two.
def xor_below(n) = if n % 4 == 0 then 0 else if n % 4 == 1 then n - 1 else if n % 4 == 2 then 1 else n
def xor_by_steps(first, step, count) =
    (xor_below(first / step + count) xor xor_below(first / step)) * step + count % 2 * (first % step)
";

static PRELUDE: LazyLock<Result<Program>> = LazyLock::new(|| {
    let mut program = Program::default();
    lang::load(
        &mut program,
        &[Text::closed("prelude", TEXT)],
        &Budget::endless(),
    )
    .map(|()| program)
});

pub(super) fn program() -> Result<&'static Program> {
    PRELUDE.as_ref().map_err(Clone::clone)
}

pub(super) fn named(program: &Program, name: &str) -> Option<DefId> {
    if let Some(Global::Def { id, .. }) = program.globals.get(name) {
        Some(*id)
    } else {
        None
    }
}
