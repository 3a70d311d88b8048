//! Block turning: the coin at `(i, j)` is worth `lowbit(i + j - 1)` in row 1 or column 1, and `2 ** (i + j - 2)` elsewhere.

use super::equivalence::SolvedGame;
use crate::analysis::canonical;

/// `games/block` builds winning moves by the same construction, and its tests hold them to the rules.
const PROOF: [&str; 6] = [
    "The rules. A move from the coin in row i and column j turns a connected block that holds it, and has no coin in a \
     later row or column. The option is the sum of the block's other coins. The law gives a coin the value \
     lowbit(i + j - 1) in row 1 or column 1, and 2 ** (i + j - 2) elsewhere.",
    "Play ends. Each of the other coins has a smaller i + j. So we may take the claim as true of them, and an option's \
     value is the xor of their values.",
    "A coin in row 1. Column 1 is alike. The block is the run from some column t + 1 to column j, where 0 <= t < j. The \
     xor of lowbit(1) to lowbit(t) is the Gray code G(t) = t xor (t / 2), so the option is worth G(j - 1) xor G(t). That \
     is lowbit(j) only if G(t) = G(j), which cannot be, since G is one to one. As t runs from j - lowbit(j) to j - 1, \
     (j - 1) xor t takes every value below lowbit(j). So does its Gray code, which is the option's value.",
    "Any other coin: no option has its value. Every other coin of the block is worth a smaller power of 2. An inner one \
     lies on an earlier anti-diagonal, and one on the edge is worth at most max(i, j). A xor of smaller powers of 2 is \
     smaller.",
    "Every smaller value is an option's. For (2, 2), the values 0, 1, 2 and 3 come from turning with it nothing, all \
     three other coins, (1, 2), and (1, 2) with (1, 1). Otherwise let j >= 3, by symmetry. Turn a spine of coins up \
     column j, and then along row 1 to (1, 3). The coins beside it, in column j - 1 and then in row 2, include one worth \
     each power of 2 from 8 to 2 ** (i + j - 3). Each may be turned or not, which sets that bit of the option's value.",
    "The three lowest bits come from the 2 x 2 corner, which joins the spine at (1, 2). Its coins (1, 1), (1, 2), (2, 1) \
     and (2, 2) are worth 1, 2, 2 and 4. The blocks (1, 2), alone or with (1, 1), (2, 2) or both, give 2, 3, 6 and 7. \
     Adding (2, 1) to the last three gives 1, 4 and 5, and leaving the corner out gives 0. So the least value that no \
     option has is the law's.",
];

pub(super) const BLOCK_TURNING: SolvedGame = SolvedGame {
    name: "the formula for block turning",
    has_its_rules: |program, slice, _| {
        let is_same = |model| canonical::are_same_rules((program, slice.game), (program, model));
        Ok(program.catalogue_game("block").is_some_and(is_same))
    },
    laws: &["if x == 1 or y == 1 then lowbit(x + y - 1) else 2 ** (x + y - 2)"],
    proof: &PROOF,
};
