//! Writes random problems, with inputs at the corners of their limits. No expression faults on a valid input, but many
//! would without their guards.

use fastrand::Rng;
use sprague::BigInt;

/// The ends of ranges, in rising order. They lie where a type, a sign or a table's size changes.
const ENDS: [i128; 16] = [
    -(1 << 63),
    -(1 << 31),
    -1000,
    -1,
    0,
    0,
    1,
    1,
    7,
    1000,
    (1 << 31) - 1,
    1 << 32,
    1_000_000_000_000_000_000,
    (1 << 63) - 1,
    1 << 64,
    1 << 100,
];
const CONSTANTS: [&str; 14] = [
    "0",
    "1",
    "2",
    "3",
    "(-1)",
    "(-7)",
    "64",
    "1000",
    "2147483647",
    "2147483648",
    "(-2147483648)",
    "1e18",
    "(2 ** 63)",
    "1e30",
];
/// Only Python has a type for these.
const HUGE_CONSTANTS: [&str; 4] = ["(10 ** 2500)", "(10 ** 2501)", "(-2 ** 9000)", "1e4400"];
/// Each means something in one of the languages, or in the code that is written around it.
const NAMES: [&str; 24] = [
    "time_t",
    "errno",
    "y1",
    "exit",
    "main",
    "list",
    "next",
    "self",
    "type",
    "int",
    "input",
    "memo",
    "sys",
    "std",
    "read_int",
    "lambda",
    "size_t",
    "to_string",
    "Wide",
    "test",
    "i",
    "item",
    "fn",
    "名前",
];
const STRINGS: [&str; 10] = [
    ". ",
    " ",
    "\\\"",
    "\\\\",
    "\\n",
    "it's ",
    "{} %d // # ",
    "gcd(std::map. ",
    "HashMap) ",
    "é先手",
];
const PRINTS: usize = 14;
/// How many cases an input has beyond its corners.
const RANDOM_CASES: usize = 24;
/// How many inputs a problem of one case is given.
const SINGLE_INPUTS: usize = 6;

pub struct Problem {
    pub rules: String,
    pub inputs: Vec<String>,
}

/// Something that a case holds after its count `n`, which gives the length of every list and fixed word.
enum Item {
    Integer {
        least: BigInt,
        most: BigInt,
    },
    /// It lies between `n` and this.
    AboveCount(BigInt),
    List {
        least: BigInt,
        most: BigInt,
    },
    FixedWord(&'static str),
    Word(&'static str),
}

const LONGEST: usize = 9;

struct Author {
    random: Rng,
    unused_names: Vec<&'static str>,
    has_huge_numbers: bool,
    /// The variables in sight, and the definitions from two integers to one.
    integers: Vec<String>,
    lists: Vec<String>,
    words: Vec<String>,
    defs: Vec<String>,
    /// Words that are not ASCII, which C++ and Rust only print.
    drawings: Vec<String>,
}

impl Problem {
    pub fn random(seed: u64) -> Self {
        let mut author = Author::new(seed);
        let mut rules = author.definitions();
        let least_count = author.random.usize(0..=2);
        let mut body = format!("    read n in {least_count}..={LONGEST}");
        author.integers.push("n".into());
        let mut items = Vec::new();
        for _ in 0..author.random.usize(2..=4) {
            let (item, written) = author.item();
            items.push(item);
            body += &format!(", {written}");
        }
        let corners = (0..2 << items.len()).map(Some).chain([None; RANDOM_CASES]);
        let mut cases: Vec<String> = corners
            .map(|corner| author.case(least_count, &items, corner))
            .collect();
        let (head, inputs) = match author.random.u32(0..6) {
            0 => {
                author.random.shuffle(&mut cases);
                ("", cases.split_off(cases.len() - SINGLE_INPUTS))
            }
            1 | 2 => (
                "cases in 1..=100",
                vec![format!("{}\n{}", cases.len(), cases.concat())],
            ),
            3 => ("cases until end", vec![cases.concat()]),
            _ => {
                let (stop, closing) = author.closing();
                body = format!("    {stop}\n{body}");
                (
                    "cases until end",
                    vec![
                        cases
                            .iter()
                            .map(|case| format!("1\n{case}"))
                            .collect::<String>()
                            + closing,
                    ],
                )
            }
        };
        rules += &format!("problem: {head}\n{body}\n{}", author.work());
        let inputs = inputs
            .into_iter()
            .map(|input| author.saved(input))
            .collect();
        Self { rules, inputs }
    }
}

impl Author {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut unused_names = NAMES.to_vec();
        random.shuffle(&mut unused_names);
        Self {
            random,
            unused_names,
            has_huge_numbers: seed % 10 == 4,
            integers: Vec::new(),
            lists: Vec::new(),
            words: Vec::new(),
            defs: Vec::new(),
            drawings: Vec::new(),
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn name(&mut self) -> String {
        self.unused_names.pop().unwrap().into()
    }

    fn definitions(&mut self) -> String {
        let mut rules =
            "def folded(xs) = if len(xs) == 0 then 1 else xs[0] - 2 * folded(xs[1..<len(xs)])\n"
                .to_owned();
        for _ in 0..2 {
            self.integers = vec!["p".into(), "q".into()];
            let name = self.name();
            let body = self.integer(2);
            rules += &match self.random.u32(0..3) {
                0 => format!(
                    "def {name}(p, q) = if p <= 0 then q else {name}(p / 1000, q) + p % 3\n"
                ),
                _ => format!("def {name}(p, q) = {body}\n"),
            };
            self.defs.push(name);
        }
        self.integers.clear();
        let amounts = [
            self.random.u32(1..=2),
            self.random.u32(3..=5),
            self.random.u32(6..=7),
        ];
        let moves = self.pick(&[
            "g(h - k) for k in AMOUNTS",
            "g(h - k) for k in AMOUNTS if 0 < k <= h / 2 + 1",
            "g(h / k) for k in AMOUNTS if k > 1 and h > 0",
            "g(k) + g(h - k - 2) for k in 0..=h - 2",
        ]);
        rules += &format!(
            "game two(a, b): move two(a - k, b) for k in {amounts:?} move two(b - 1, a) if a < b\n"
        );
        rules += "game row(xs): move row(without(xs, i)) for i in 0..<len(xs) if xs[i] <= xs[0]\n";
        rules
            + &format!(
                "game g(h): move {}\n",
                moves.replace("AMOUNTS", &format!("{amounts:?}"))
            )
    }

    /// A new item, and how it is written.
    fn item(&mut self) -> (Item, String) {
        let name = self.name();
        let low = self.random.usize(..9);
        let least = BigInt::from(ENDS[low]);
        let most = match self.has_huge_numbers && self.random.bool() {
            true => BigInt::from(10).pow(4400),
            false => BigInt::from(self.pick(&ENDS[low..])),
        };
        match self.random.u32(0..10) {
            0..=3 => {
                self.integers.push(name.clone());
                let written = format!("{name} in {least}..={most}");
                (Item::Integer { least, most }, written)
            }
            4 => {
                self.integers.push(name.clone());
                let most = most.max(LONGEST.into());
                let written = format!("{name} in n..={most}");
                (Item::AboveCount(most), written)
            }
            5 | 6 => {
                self.lists.push(name.clone());
                let written = format!("n of {name} in {least}..={most}");
                (Item::List { least, most }, written)
            }
            _ => {
                let symbols = self.pick(&["HT", "HT", "H.#'", "○●"]);
                if symbols.is_ascii() {
                    &mut self.words
                } else {
                    &mut self.drawings
                }
                .push(name.clone());
                match self.random.bool() {
                    true => (
                        Item::FixedWord(symbols),
                        format!("{name}[n] in \"{symbols}\""),
                    ),
                    false => (
                        Item::Word(symbols),
                        format!("{name}[1..={LONGEST}] in \"{symbols}\""),
                    ),
                }
            }
        }
    }

    /// Statements that read a `1` before each case, and stop at something else; and that closing line.
    fn closing(&mut self) -> (&'static str, &'static str) {
        self.pick(&[
            ("read go in 1..=1 stop if go == 0", "0\n"),
            ("read go in 1..=1e9 stop if go < 0", "-5\n"),
            (
                "read go in 0..=5 let twice = 2 * go stop if not (0 <= twice <= 10)",
                "99\n",
            ),
            (
                "read go in 1..=9 stop if go == 1e20",
                "100000000000000000000\n",
            ),
            ("read 1 of go in 1..=9 stop if go == [-1]", "-1\n"),
            ("read go[1] in \"12\" stop if go == \"END\"", "END\n"),
            ("read go[1..=3] in \"12\" stop if go[0] == \"#\"", "#\n"),
        ])
    }

    /// The upper end, the lower end, or with `None` any number that is near an end, near 0 or near a power of two.
    fn number(&mut self, least: &BigInt, most: &BigInt, is_upper: Option<bool>) -> BigInt {
        if let Some(is_upper) = is_upper {
            return if is_upper {
                most.clone()
            } else {
                least.clone()
            };
        }
        let power = BigInt::from(1) << self.random.u64(..=most.bits().min(100));
        let landmark = self.pick(&[
            least.clone(),
            most.clone(),
            most / 3,
            0.into(),
            -&power,
            power,
        ]);
        BigInt::clamp(
            landmark + self.random.i32(-3..=3),
            least.clone(),
            most.clone(),
        )
    }

    /// One case. The bits of `corner` say which end the count and each item are at.
    fn case(&mut self, least_count: usize, items: &[Item], corner: Option<u32>) -> String {
        let end = |place: usize| corner.map(|corner| corner >> place & 1 == 1);
        let count = self.number(&least_count.into(), &LONGEST.into(), end(0));
        let length = usize::try_from(&count).unwrap();
        let mut lines = vec![count.to_string()];
        for (place, item) in (1..).zip(items) {
            let is_upper = end(place);
            lines.push(match item {
                Item::Integer { least, most } => self.number(least, most, is_upper).to_string(),
                Item::AboveCount(most) => self.number(&count, most, is_upper).to_string(),
                Item::List { least, most } => (0..length)
                    .map(|_| self.number(least, most, is_upper).to_string() + " ")
                    .collect(),
                Item::FixedWord(symbols) => {
                    let gap = self.pick(&["", " "]);
                    self.letters(symbols, length).join(gap)
                }
                Item::Word(symbols) => {
                    let length = self.number(&1.into(), &LONGEST.into(), is_upper);
                    self.letters(symbols, length.try_into().unwrap()).concat()
                }
            });
        }
        lines.join("\n") + "\n"
    }

    fn letters(&mut self, symbols: &str, count: usize) -> Vec<String> {
        let symbols: Vec<String> = symbols.chars().map(String::from).collect();
        (0..count).map(|_| self.pick(&symbols)).collect()
    }

    /// The input as some editor would save it.
    fn saved(&mut self, input: String) -> String {
        match self.random.u32(0..3) {
            0 => format!("\u{feff}{}", input.replace('\n', "\r\n")),
            1 => input.trim_end().into(),
            _ => input,
        }
    }

    /// The statements after the reading.
    fn work(&mut self) -> String {
        let mut lines = Vec::new();
        for _ in 0..2 {
            let name = self.name();
            lines.push(format!("let {name} = {}", self.integer(2)));
            self.integers.push(name);
        }
        let position = self.pick(&[
            "g(n)",
            "g(offset + 40) + nim(abs(I))",
            "subtract([2, 3], offset + 40) + g(I % 60)",
            "sum(g(e % 50) for e in L)",
            "kayles(abs(I))",
            "two(I % 20, n)",
            "row(digits(I % 500, 3))",
            "if B then g(I % 30) else 2 * nim(n) + g(n)",
        ]);
        lines.push(format!("let offset = {} % 80 - 40", self.integer(1)));
        lines.push(format!("play {}", self.filled(position, 1)));
        lines.push(format!(
            "print {}",
            self.pick(&["value", "wins", "wins, value"])
        ));
        lines.extend(
            self.drawings
                .iter()
                .map(|drawing| format!("print {drawing}")),
        );
        for _ in 0..PRINTS {
            let form = self.pick(&["I", "I", "I", "B", "B", "L", "W", "G", "if B then I else W"]);
            let shown = self.filled(form, 3);
            lines.push(format!("print(\"{}\", {shown})", self.pick(&STRINGS)));
        }
        lines.iter().map(|line| format!("    {line}\n")).collect()
    }

    /// The form with a new expression for each capital: an integer for `I`, a truth for `B`, a list for `L`, a word
    /// for `W`, a list of pairs for `G` and a comparison for `C`. `X`, `Y` and `Z` stand for one integer, list and word throughout. `E` and `F`
    /// are an integer and a truth that may use the variable `e`.
    fn filled(&mut self, form: &str, depth: u32) -> String {
        let integer = self.integer(depth.min(1).min(u32::from(form.contains('X'))));
        let list = self.list(depth.min(1).min(u32::from(form.contains('Y'))));
        let word = self.word(0);
        let mut text = String::new();
        for letter in form.chars() {
            text += &match letter {
                'I' => self.integer(depth),
                'B' => self.truth(depth),
                'L' => self.list(depth),
                'W' => self.word(depth),
                'G' => self.one_of(
                    &[
                        "[[I, I]]",
                        "[[e, E] for e in L]",
                        "sorted([[E, I] for e in L if F])",
                    ],
                    depth,
                ),
                'C' => self.pick(&["<", "<=", "==", "!=", ">=", ">"]).into(),
                'X' => integer.clone(),
                'Y' => list.clone(),
                'Z' => word.clone(),
                'E' | 'F' => {
                    self.integers.extend(["e".into(), "e".into()]);
                    let inner = if letter == 'E' {
                        self.integer(depth)
                    } else {
                        self.truth(depth)
                    };
                    self.integers.truncate(self.integers.len() - 2);
                    inner
                }
                _ => letter.into(),
            };
        }
        text
    }

    fn one_of(&mut self, forms: &[&str], depth: u32) -> String {
        let form = self.pick(forms);
        format!("({})", self.filled(form, depth.saturating_sub(1)))
    }

    fn integer(&mut self, depth: u32) -> String {
        if depth == 0 || self.random.u32(0..8) == 0 {
            return match self.random.u32(0..12) {
                0 if self.has_huge_numbers => self.pick(&HUGE_CONSTANTS).into(),
                0..=3 => self.pick(&CONSTANTS).into(),
                _ => self.pick(&self.integers.clone()),
            };
        }
        if !self.defs.is_empty() && self.random.u32(0..10) == 0 {
            return self.pick(&self.defs.clone()) + &self.one_of(&["I, I"], depth);
        }
        let forms = [
            "I + I",
            "I + I + I",
            "I - I",
            "I * I",
            "-I",
            "I / (abs(I) + 1)",
            "if X != 0 then I / X else I",
            "if X == 0 then 0 else I % X",
            "I % 10",
            "I / -3",
            "I & I",
            "I | I",
            "I xor I",
            "I << I % 70",
            "I >> I % 70",
            "I ** (I % 3)",
            "min(I, I)",
            "max(I, I)",
            "gcd(I, I)",
            "abs(I)",
            "popcount(abs(I))",
            "if X >= 0 then bitlen(X) else isqrt(-X)",
            "if X > 0 then lowbit(X) + trailing_zeros(X) else 0",
            "nim_mul(I % 70000, I % 256)",
            "if B then I else I",
            "len(L)",
            "len(W)",
            "sum(L)",
            "nim_sum(abs(e) for e in L)",
            "mex(abs(e) for e in L)",
            "max(L + [I])",
            "count(L, I)",
            "if 0 <= X < len(Y) then Y[X] else I",
            "if len(Y) > 0 then Y[I % len(Y)] else I",
            "if X in Y then index(Y, X) else -1",
            "iroot(abs(I), I % 4 + 1)",
            "(I % 5 - 2) ** (I % 40)",
            "gcd(L + [I])",
            "min([E for e in L] + [I])",
            "sum(E for e in L if F)",
            "sum(E for d in L let e = d + I)",
            "sum(E for (d, e) in G)",
            "sum(I % 9 - 4..=I % 30)",
            "nim_sum(I % 9..<I % 30)",
            "len(divisors(I % 10000 + 1))",
            "count(W, \"H\")",
            "folded(L)",
        ];
        self.one_of(&forms, depth)
    }

    fn truth(&mut self, depth: u32) -> String {
        let forms = [
            "I C I",
            "I C I C I",
            "I in L",
            "I not in I..=I",
            "0 < len(Y) C Y[0]",
            "0 < X C I / X",
            "L C L",
            "G == G",
            "L in G",
            "X in [0, 1, 1e18]",
            "W C W",
            "W in W",
            "is_prime(I % 1000)",
            "B and B",
            "B or B",
            "not B",
            "B == B",
            "any(F for e in L)",
            "all(F for e in L)",
        ];
        self.one_of(if depth == 0 { &forms[..2] } else { &forms }, depth)
    }

    fn list(&mut self, depth: u32) -> String {
        if depth == 0 || self.random.u32(0..4) == 0 {
            let constants = ["[]", "[3, 1, 2]", "[-1, 1e18]"].map(String::from);
            return self.pick(&[&self.lists[..], &self.lists, &self.lists, &constants].concat());
        }
        let forms = [
            "[I, I]",
            "L + L",
            "[E for e in L]",
            "[E for e in L if F]",
            "[E for e in I % 4..=I % 6]",
            "sorted(L)",
            "reversed(L)",
            "unique(L)",
            "differences(L)",
            "Y[min(1, len(Y))..<len(Y)]",
            "if len(Y) > 0 then without(Y, I % len(Y)) else L",
            "if len(Y) > 0 then replace(Y, 0, I) else Y",
            "digits(I % 100000, 10)",
            "divisors(I % 100 + 1)",
            "if B then L else L",
            "Y[I % (len(Y) + 1)..<len(Y)]",
            "[E for e in reversed(0..<I % 4)]",
            "[E for row in G for e in row]",
            "[len(W) for e in L]",
            "max(G + [[0, 0]])",
            "min(L, L)",
            "prime_factors(I % 1000 + 1)",
        ];
        self.one_of(&forms, depth)
    }

    fn word(&mut self, depth: u32) -> String {
        if depth == 0 || self.random.u32(0..4) == 0 {
            let constants = ["\"\"", "\"H\"", "\"(.\"", "\"HT\\\"\""].map(String::from);
            return self.pick(&[&self.words[..], &self.words, &self.words, &constants].concat());
        }
        let forms = [
            "W + W",
            "reversed(W)",
            "min(W, W)",
            "if len(Z) > 0 then Z[I % len(Z)] else W",
            "Z[0..<len(Z) / 2]",
            "concat([c for c in W if c != \".\"])",
            "if B then W else W",
            "concat(sorted(W))",
            "max([W, W])",
            "concat([if F then W else W for e in L])",
            "if len(Z) > 0 then replace(Z, 0, \"#\") + without(Z, 0) else W",
        ];
        self.one_of(&forms, depth)
    }
}
