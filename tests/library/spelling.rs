//! An answer depends on what rules and laws mean, and not on how they are spelled.
//!
//! Each game here is written by a [`Writer`], which picks at random among the ways to say the same thing. Every
//! spelling must get the same value, with the same certainty and by the same method.

use fastrand::Rng;
use sprague::{Certainty, Find, Prove, Solve};

use crate::common::{context, found, rounds};

struct Writer {
    random: Rng,
    definitions: Vec<String>,
}

impl Writer {
    fn pick<const N: usize>(&mut self, spellings: [String; N]) -> String {
        format!("({})", self.random.choice(spellings).unwrap())
    }

    /// The operands of an operator that commutes, in any order.
    fn join(&mut self, operator: &str, operands: &[&str]) -> String {
        let mut operands = operands.to_vec();
        self.random.shuffle(&mut operands);
        format!("({})", operands.join(&format!(" {operator} ")))
    }

    fn min(&mut self, a: &str, b: &str) -> String {
        self.pick([format!("min({a}, {b})"), format!("min({b}, {a})")])
    }

    fn times(&mut self, factor: usize, a: &str) -> String {
        self.pick([
            format!("{factor} * {a}"),
            format!("{a} * {factor}"),
            vec![a; factor].join(" + "),
        ])
    }

    fn power(&mut self, a: &str, exponent: usize) -> String {
        self.pick([format!("{a} ** {exponent}"), vec![a; exponent].join(" * ")])
    }

    fn less(&mut self, a: &str, b: &str) -> String {
        self.pick([
            format!("{a} < {b}"),
            format!("{b} > {a}"),
            format!("not ({a} >= {b})"),
            format!("{a} + 1 <= {b}"),
        ])
    }

    fn equal(&mut self, a: &str, b: &str) -> String {
        self.pick([
            format!("{a} == {b}"),
            format!("{b} == {a}"),
            format!("not ({a} != {b})"),
            format!("{a} - {b} == 0"),
        ])
    }

    fn absent(&mut self, item: &str, list: &str) -> String {
        self.pick([
            format!("{item} not in {list}"),
            format!("not ({item} in {list})"),
        ])
    }

    fn choice(&mut self, test: &str, yes: &str, no: &str) -> String {
        self.pick([
            format!("if {test} then {yes} else {no}"),
            format!("if not {test} then {no} else {yes}"),
        ])
    }

    /// An expression in these variables, as it is or behind a `def`.
    fn named(&mut self, variables: &str, body: &str) -> String {
        if self.random.bool() {
            return body.into();
        }
        let call = format!("part{}({variables})", self.definitions.len());
        self.definitions.push(format!("def {call} = {body}"));
        call
    }

    /// The amount taken from `heap`, what that leaves, and the loop over the amounts from 1 to `most`.
    fn take(&mut self, heap: &str, most: &str) -> [String; 3] {
        let (amount, left, range) = match self.random.u8(..4) {
            0 => ("k".into(), format!("{heap} - k"), format!("1..={most}")),
            1 => ("k".into(), format!("{heap} - k"), format!("1..<{most} + 1")),
            2 => (
                "(k + 1)".into(),
                format!("{heap} - 1 - k"),
                format!("0..<{most}"),
            ),
            _ => (
                format!("({heap} - k)"),
                "k".into(),
                format!("{heap} - {most}..<{heap}"),
            ),
        };
        [amount, left, format!("for k in {range}")]
    }

    fn game(&mut self, head: &str, mut moves: Vec<String>) -> String {
        self.random.shuffle(&mut moves);
        format!("game {head}:\n  move {}", moves.join("\n  move "))
    }
}

/// Rules and their law.
type Spelled = (String, String);

fn nim_on_three(writer: &mut Writer) -> Spelled {
    let moves = ["a", "b", "c"].map(|heap| {
        let [_, left, each] = writer.take(heap, heap);
        format!("g{} {each}", "(a, b, c)".replace(heap, &left))
    });
    (
        writer.game("g(a, b, c)", moves.into()),
        writer.join("xor", &["a", "b", "c"]),
    )
}

fn at_most_a_root(writer: &mut Writer, root: &str, degree: usize) -> Spelled {
    let most = writer.named("n", root);
    let [_, left, each] = writer.take("n", &most);
    let power = writer.power(root, degree);
    let is_power = writer.equal(&power, "n");
    let earlier = writer.join("+", &[root, "1"]);
    let law = writer.choice(&is_power, root, &format!("law(n - {earlier})"));
    (writer.game("g(n)", vec![format!("g({left}) {each}")]), law)
}

fn at_most_three_times_the_last(writer: &mut Writer) -> Spelled {
    let most = writer.min("n", "most");
    let [amount, left, each] = writer.take("n", &most);
    let next = writer.times(3, &amount);
    let rules = writer.game("g(n, most)", vec![format!("g({left}, {next}) {each}")]);
    let law = found(
        "game g(n, most): move g(n - t, 3 * t) for t in 1..=min(n, most)",
        &Find::new(""),
    );
    (rules, law.text())
}

fn nim_with_banned_moves(writer: &mut Writer) -> Spelled {
    let [amount, left, each] = writer.take("n", "n");
    let is_allowed = writer.absent(&format!("(n, {amount})"), "[(5, 2), (70, 3), (1e12, 1e12)]");
    let guard = writer.named("n, k", &is_allowed);
    (
        writer.game("g(n)", vec![format!("g({left}) {each} if {guard}")]),
        String::new(),
    )
}

fn take_few_or_halve(writer: &mut Writer) -> Spelled {
    let most = writer.min("n", "2");
    let [_, left, each] = writer.take("n", &most);
    let is_even = writer.equal("n % 2", "0");
    let is_positive = writer.less("0", "n");
    let guard = writer.join("and", &[&is_even, &is_positive]);
    let half = writer.pick(["n / 2".into(), "n >> 1".into()]);
    let half = writer.named("n", &half);
    (
        writer.game(
            "g(n)",
            vec![format!("g({left}) {each}"), format!("g({half}) if {guard}")],
        ),
        String::new(),
    )
}

fn finite_subtraction(writer: &mut Writer) -> Spelled {
    let most = writer.min("n", "9");
    let [amount, left, each] = writer.take("n", &most);
    let guard = writer.absent(&amount, "[1, 3, 6]");
    (
        writer.game("g(n)", vec![format!("g({left}) {each} if {guard}")]),
        String::new(),
    )
}

fn block_turning(writer: &mut Writer) -> Spelled {
    let least = writer.min("i", "j");
    let is_on_edge = writer.equal(&least, "1");
    let total = writer.join("+", &["i", "j"]);
    let inner = writer.pick([format!("2 ** ({total} - 2)"), "1 << (j - 2 + i)".into()]);
    (
        String::new(),
        writer.choice(&is_on_edge, &format!("lowbit({total} - 1)"), &inner),
    )
}

/// Solves a position and proves the law, if there is one, in several spellings.
fn all_agree(family: &str, position: &str, write: impl Fn(&mut Writer) -> Spelled) {
    let mut first = None;
    for seed in 0..rounds(6) {
        let mut writer = Writer {
            random: Rng::with_seed(seed),
            definitions: Vec::new(),
        };
        let (rules, law) = write(&mut writer);
        let rules = format!("{rules}\n{}", writer.definitions.join("\n"));
        let solution = context(&rules).solve(&Solve::new(position)).unwrap();
        assert_eq!(solution.certainty, Certainty::Proved, "{rules}");
        let mut request = Prove::new(family);
        request.law = Some(law.clone()).filter(|law| !law.is_empty());
        let proof = request
            .law
            .is_some()
            .then(|| context(&rules).prove(&request).unwrap());
        assert!(
            proof
                .as_ref()
                .is_none_or(|proof| proof.holds() == Some(true)),
            "{rules}\n{law}\n{proof:?}"
        );
        let answer = (
            solution.winner,
            solution.value,
            solution.notes,
            proof.map(|proof| proof.method),
        );
        assert_eq!(
            *first.get_or_insert(answer.clone()),
            answer,
            "{rules}\n{law}"
        );
    }
}

#[test]
fn laws_proved_by_automata() {
    all_agree("g", "g(1e18, 12345, 7)", nim_on_three);
    all_agree("g", "g(1e18 + 6)", take_few_or_halve);
}

#[test]
fn laws_proved_by_theorems() {
    all_agree("g", "g(1e9)", |writer| {
        at_most_a_root(writer, "isqrt(n)", 2)
    });
    all_agree("g", "g(1e7)", |writer| {
        at_most_a_root(writer, "iroot(n, 3)", 3)
    });
    all_agree("g", "g(1e18, 1e9)", at_most_three_times_the_last);
    all_agree("block(i, j)", "block(70, 90)", block_turning);
}

#[test]
fn exact_methods() {
    all_agree("g", "g(1e18)", nim_with_banned_moves);
    all_agree("g", "g(1e18)", finite_subtraction);
}
