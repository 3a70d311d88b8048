//! The promise that a printed program keeps to its problem's time, memory and stack, and the refusals where none could.

use sprague::{Certainty, Context, Error, ErrorKind, Language};

use crate::common::{context, judged};
use crate::program::{LANGUAGES, Program};

fn code(rules: &str) -> String {
    context(rules).submission(Language::Cpp).unwrap().code
}

/// The comment at the head of a program, as one line.
fn header(rules: &str) -> String {
    let code = code(rules);
    code.lines()
        .map_while(|line| line.strip_prefix("//"))
        .collect()
}

fn refusal(rules: &str) -> Error {
    let error = context(rules).submission(Language::Cpp).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    error
}

/// The output of the solver alone, which explaining calls for.
fn solved(rules: &str, input: &str) -> String {
    let mut output = Vec::new();
    context(rules)
        .judge(input.as_bytes(), &mut output, Some(&mut std::io::sink()))
        .unwrap();
    String::from_utf8(output).unwrap()
}

fn assert_run_on_a_small_stack(rules: &str, inputs: &[&str]) {
    let programs = LANGUAGES
        .map(|language| Program::new(context(rules).submission(language).unwrap().code, language));
    for input in inputs {
        let expected = solved(rules, input);
        assert_eq!(judged(&context(rules), input), expected);
        for program in &programs {
            assert_eq!(
                program.run_on_a_small_stack(input),
                expected,
                "{:?}",
                program.language
            );
        }
    }
}

#[test]
fn definitions_recur_deeply_on_a_small_stack() {
    let rules = "
        def chain(n) = if n == 0 then 0 else (chain(n - 1) * 3 + n) % 1000003
        def comb(n) = if n < 2 then n else (comb(n - 1) + comb(n % 2) + 1) % 1000003
        def even(s, i) = if i == len(s) then \"\" else odd(s, i + 1) + s[i]
        def odd(s, i) = if i == len(s) then \"!\" else even(s, i + 1)
        def depth = [chain(k) for k in [3, 5000]]
        problem:
            read n in 0..=3e4, s[1..=2000] in \"ab\"
            print chain(n), \" \", comb(n), \" \", even(s, 0), \" \", depth[n % 2]";
    assert_run_on_a_small_stack(rules, &[&format!("29999 {}", "abb".repeat(666)), "2 a"]);
}

#[test]
fn games_are_searched_deeply_on_a_small_stack() {
    let rules = "
        game left(n, steps): move right(n - k, steps) for k in steps
        game right(n, steps): move left(n - 1, steps) move right(n - 1 - popcount(n), steps)
        problem: cases in 1..=3 read n in 0..=5e4 read 2 of steps in 1..=9 print value(left(n, steps))";
    assert_run_on_a_small_stack(rules, &["3  49999 1 3  50000 2 2  4 1 1"]);
}

#[test]
fn the_judge_follows_a_recursion_deeper_than_the_interpreter_can() {
    let rules =
        "def up(n) = if n == 0 then 0 else 2 + up(n - 1) problem: read n in 0..=1e6 print up(n)";
    assert_eq!(judged(&context(rules), "1000000"), "2000000\n");
}

#[test]
fn a_table_is_not_filled_where_the_rules_might_not_end() {
    let rules = "def odd(n) = if n % 2 == 1 then n else odd(n / 2)
        game g(n): move g(n - k) for k in 1..=odd(n) % 7 if k < n
        problem: read n in 1..=3000 play g(n) print value";
    assert_eq!(Program::new(code(rules), Language::Cpp).run(b"12"), "0\n");
}

#[test]
fn a_law_is_found_where_the_input_fixes_or_bounds_an_argument() {
    let sticks = "game sticks(n, k): move sticks(n - k, k)
        problem: read n in 1..=1e18, k in 1..=n play sticks(n, k) print wins";
    assert!(header(sticks).contains("by a bound") && !header(sticks).contains("searches"));
    let program = Program::new(code(sticks), Language::Cpp);
    assert_eq!(
        [&b"1000000000 1"[..], b"1000000000000000000 3"].map(|input| program.run(input)),
        ["false\n", "true\n"]
    );

    let opening =
        "game g(n, mode): move g(n - 1, 0) if mode == 0 move g(n - k * k, mode) if mode > 0 for k in 1..=isqrt(n)
        problem: read q in 1..=9 read q of a in 0..=1e18 play sum(g(a[i], 0) for i in 0..<q) print value";
    assert_eq!(
        Program::new(code(opening), Language::Cpp).run(b"2 999999999999999999 4"),
        "1\n"
    );
}

#[test]
fn functions_of_a_range_take_no_loop() {
    let rules = "def from(l) = l..=1e9
        problem: cases in 1..=1e5 read l in -1e9..=1e9, x in 1..=1e9 let r = l..<x
        print x in 1..=1e7, \" \", x in from(l), \" \", [sum(from(l)), len(r), nim_sum(r), max(1..=x), mex(r), count(r, 3)]";
    let input = "4 -5 7 1000 5 1 1000000000 -1000000000 999999999";
    assert!(header(rules).contains("by a bound"));
    assert_eq!(
        Program::new(code(rules), Language::Cpp).run(input.as_bytes()),
        solved(rules, input)
    );
}

#[test]
fn each_branch_keeps_its_own_convention() {
    let rules = "game a(n): move a(n - k) for k in 1..=2
        misere game b(n): move b(n - k) for k in 1..=2 move a(n - 7)
        problem: cases in 1..=20 read t in 1..=2, n in 0..=30 play if t == 1 then a(n) else b(n) print wins";
    let input = "8 1 3 2 3 1 0 2 0 2 10 2 11 2 12 1 10";
    let output = Program::new(code(rules), Language::Cpp).run(input.as_bytes());
    assert!(output.starts_with("false\ntrue\nfalse\ntrue\n"));
    assert_eq!(output, solved(rules, input));

    let no_heaps = "misere game b(n): move b(m) for m in 0..<n
        problem: read n in 0..=9 read n of a in 1..=9 play sum(b(h) for h in a) print wins";
    assert_eq!(
        [
            judged(&context(no_heaps), "0"),
            Program::new(code(no_heaps), Language::Cpp).run(b"0")
        ],
        ["true\n"; 2]
    );
}

#[test]
fn a_refusal_names_the_input_the_limit_and_the_size_that_would_do() {
    let rules =
        "problem: read n in 1..=1e9, k in 1..=n print sum(1 for x in 0..=n / k if x * x % 7 == 2)";
    let shown = refusal(rules).to_string();
    for part in [
        "more than 2 s on the input `1000000000 1`",
        "rules:1:20",
        "with `n` at most 200000000\n",
        "`limits 5 s",
    ] {
        assert!(shown.contains(part), "{part} is not in {shown}");
    }
}

#[test]
fn an_input_that_the_rules_have_no_output_for_is_shown() {
    let submission = context("problem: read n in 1..=9 print 60 / (n - 2)")
        .submission(Language::Cpp)
        .unwrap();
    let warnings = submission.judged.warnings.concat();
    assert!(
        warnings.contains("division by zero; this was met on a generated input, at `2`"),
        "{warnings}"
    );

    let endless = "def steps(n) = if n == 0 then 0 else 1 + steps(n - 2)
        problem: read n in 0..=1e18 print steps(n), components([n, 3])";
    let shown = refusal(endless).to_string();
    assert!(
        shown.contains("100000 deep") && shown.contains("on a generated input"),
        "{shown}"
    );
}

#[test]
fn stated_limits_and_totals_decide_what_is_printed() {
    let problem = |limits: &str| {
        format!(
            "problem: cases in 1..=1e4 read n in 1..=1e6 {limits} print sum(x * x % 7 for x in 0..<n)"
        )
    };
    assert!(
        refusal(&problem(""))
            .message()
            .contains("an input of 10000 cases like `1000000`")
    );
    assert!(
        header(&problem("require total(n) <= 1e7"))
            .contains("Fast enough for 2 s and 256 MB, by a bound")
    );
    assert!(
        refusal(&problem("require total(n) <= 1e7 limits 10 ms"))
            .message()
            .contains("more than 0.01 s")
    );

    let list = |limits: &str| {
        format!(
            "problem: {limits} read n in 1..=1e6 print sorted([x * x % 1009 for x in 0..<n])[n / 2]"
        )
    };
    assert!(header(&list("limits 5 s")).contains("for 5 s and 256 MB"));
    assert!(
        refusal(&list("limits 5 s, 8 MB"))
            .message()
            .contains("more than 8 MB")
    );
}

#[test]
fn the_worst_input_is_found_among_lists_of_every_shape() {
    // Only a strictly rising list makes the inner loop long.
    let rules = |most: &str| {
        format!(
            "def run(a, i) = if i + 1 < len(a) and a[i] < a[i + 1] then run(a, i + 1) else i
            problem: read n in 1..={most} read n of a in 0..=1e9 print sum(run(a, i) - i for i in 0..<n)"
        )
    };
    let error = refusal(&rules("3e5"));
    assert!(
        error.message().contains("on the input `300000 / 0 1 2 3"),
        "{error}"
    );
    assert!(header(&rules("3000")).contains("Fast enough"));
}

#[test]
fn a_search_says_that_it_has_no_bound() {
    let rules =
        "def steps(n) = if n == 1 then 0 else 1 + steps(if n % 2 == 0 then n / 2 else n + 1)
        problem: cases in 1..=100 read n in 1..=1e18, m in 1..=1e18 print steps(n % m + 1)";
    assert!(
        header(rules).contains("by a search and not by a bound"),
        "{}",
        header(rules)
    );
}

#[test]
fn proved_refuses_what_rests_on_a_conjecture() {
    let rules =
        "game g(n) where n >= 1: move g(n - d) for d in divisors(n) if d < n law trailing_zeros(n)
        problem: read n in 1..=1e18 play g(n) print value";
    let proved = context(rules).proved(true);
    assert_eq!(
        context(rules)
            .submission(Language::Cpp)
            .unwrap()
            .judged
            .certainty,
        Certainty::Conjectured
    );
    assert!(
        proved
            .submission(Language::Cpp)
            .unwrap_err()
            .to_string()
            .contains("found but not proved")
    );
    let judge =
        |context: &Context, input: &str| context.judge(input.as_bytes(), std::io::sink(), None);
    assert_eq!(judge(&proved, "96").unwrap().certainty, Certainty::Proved);

    let half = "game g(n): move g(n - k) for k in 1..=n / 2 problem: read n in 1..=1e18 play g(n) print value";
    assert_eq!(
        judge(&context(half).proved(true), "1000000000000000000")
            .unwrap()
            .certainty,
        Certainty::Proved
    );
}

#[test]
fn a_large_input_is_answered_as_the_solver_answers_it() {
    let rules = "game g(n) where n != 77: move g(n - k) for k in [1, 3, 4]
        game h(n): move h(n - k * k) for k in 1..=isqrt(n)
        problem: cases in 1..=300 read n in 0..=9 read n of a in 0..=200, b in 0..=50
        let extra = h(b) + nim(n)
        play sum(h(x) for x in a) + extra
        print case, \": \", value, \" \", wins(extra), \" \", winning_moves, \" \", if b < 9 then value(g(b * 10 + 7)) else -1";
    let case = |number: usize, b: usize| {
        format!(
            "3 {} {} {} {b}\n",
            number % 201,
            number * 7 % 201,
            number * 13 % 201
        )
    };
    let cases: String = (0..199)
        .map(|number| case(number, 8 + number % 40))
        .collect();
    // The last case is plain, or past its limits.
    for last in ["0 50", "2 5000 1 900"] {
        let input = format!("200\n{cases}{last}");
        assert_eq!(judged(&context(rules), &input), solved(rules, &input));
    }
    let outside = format!("200\n{cases}0 7");
    let error = context(rules)
        .judge(outside.as_bytes(), std::io::sink(), None)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("g(77)") && error.contains("line 201"),
        "{error}"
    );
}
