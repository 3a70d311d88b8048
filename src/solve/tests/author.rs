//! Random rules on integers.

/// Writes random rules for `g`, in which every move lowers `n`.
pub(super) struct Author(pub fastrand::Rng);

impl Author {
    /// Fills each `#` of a random template with a number, and each `?` with a condition.
    pub(super) fn fill(&mut self, templates: &[&str], names: &[&str], depth: u32) -> String {
        let template = templates[self.0.usize(..templates.len())];
        let part = |character| match character {
            '#' => self.number(names, depth),
            '?' => self.condition(names, depth),
            '$' => self.0.u8(1..6).to_string(),
            _ => character.to_string(),
        };
        template.chars().map(part).collect()
    }

    fn number(&mut self, names: &[&str], depth: u32) -> String {
        if depth == 0 || self.0.u8(..3) == 0 {
            return if self.0.bool() {
                names[self.0.usize(..names.len())].into()
            } else {
                self.0.u8(..7).to_string()
            };
        }
        let templates = [
            "(# + #)",
            "(# - #)",
            "(# * #)",
            "(# / $)",
            "(# % $)",
            "(# / (abs(#) + 1))",
            "(# % -$)",
            "(# & #)",
            "(# | #)",
            "(# xor #)",
            "(# >> $)",
            "(# << $)",
            "(-#)",
            "min(#, #)",
            "max(#, #, #)",
            "gcd(#, #)",
            "isqrt(abs(#))",
            "iroot(abs(#), $)",
            "lowbit(#)",
            "popcount(abs(#))",
            "bitlen(abs(#))",
            "trailing_zeros(abs(#) + 1)",
            "nim_mul(abs(#), $)",
            "(# ** 2)",
            "(if ? then # else #)",
            "twice(#)",
            "[3, 1, 4][# % 3]",
            "(# * 2 ** 61 / 3 ** 38)",
            "(# ** 13 % 7)",
            "sum(i * # for i in 1..=$)",
            "(# / (# - 41))",
        ];
        self.fill(&templates, names, depth - 1)
    }

    fn condition(&mut self, names: &[&str], depth: u32) -> String {
        let simple = [
            "# < #",
            "# != #",
            "# <= # <= #",
            "# % $ == 0",
            "# in [1, 2, 5]",
            "# not in #..<#",
            "# in [#, #]",
            "is_prime(#)",
        ];
        let compound = [
            "(? and ?)",
            "(? or ?)",
            "(not ?)",
            "any(# == i for i in 0..=$)",
            "all(# != i for i in [2, 3])",
        ];
        if depth > 0 && self.0.bool() {
            self.fill(&compound, names, depth - 1)
        } else {
            self.fill(&simple, names, depth)
        }
    }

    pub(super) fn rules(&mut self, parameter: bool) -> String {
        let plain = [
            "g(n - k@) for k in [$, $, $]",
            "g(n - k@) for k in $..=n / $",
            "g(m@) for m in 0..=n / $ if m < n",
            "g(a@) + g(n - k - a@) for k in [$] for a in 0..=(n - k) / 2",
            "g(a@) + g(n - $ * a@) for a in 1..<n",
            "g(a@) + g(n - a@) for a in 1..<n if a != n - a",
            "g(n - k * k@) for k in 1..=isqrt(n) + $",
            "g(n / k@) + g(n % k@) for k in 2..=n",
            "g(n - k@) for k in [i * (i + $) / 8 + 1 for i in 1..=20]",
            "end if n == $",
            "g(n - $@) if n > 1$",
        ];
        let wild = [
            "g(n - 1 - abs(#)@) for k in 0..=$",
            "g(k@) for k in #..<n if k >= 0 if ?",
            "g(n - k@) for k in 1..=n if ? and k < 40",
            "(abs(#) % 4) * g(n / 2@) + g(n - k@) if n > 0 for k in 1..=2",
            "sum(g(i@) for i in k..<n if ?) for k in max(n - 9, 0)..=n",
            "if ? then g(n - k@) else end for k in [1, $]",
            "g(n - k@) + nim(abs(#) % 9) for (k, j) in [(1, 2), (3, 4)]",
            "g(j@) for k in [1, n / 2 + 1] let j = n - k if ?",
            "smaller(n - k) for k in 1..=$",
        ];
        let names: &[&str] = if parameter {
            &["n", "k", "p"]
        } else {
            &["n", "k"]
        };
        let heading = self.fill(&["", "", " where n >= $", " where n % 7 != $"], &["n"], 0);
        let mut one = || {
            let templates = if self.0.bool() { &plain[..] } else { &wild[..] };
            let second = if parameter {
                [", p", ", (p + 1) % 3", ", p / 2"][self.0.usize(..3)]
            } else {
                ""
            };
            format!(
                " move {}",
                self.fill(templates, names, 2).replace('@', second)
            )
        };
        let moves = [one(), one(), one()][..self.0.usize(1..=3)].concat();
        let (params, zero) = if parameter {
            ("n, p", ", 0")
        } else {
            ("n", "")
        };
        // The constant stands in wherever a clause reads `k` before binding it.
        format!(
            "def k = 2 def twice(x) = x + x def smaller(m) = g(m{zero}) game g({params}){heading}:{moves}"
        )
    }
}
