//! Problems that are easy to write wrongly as code, each with its right output.

use std::collections::BTreeSet;
use std::process::Command;

use sprague::{Context, Language};

use crate::program::{LANGUAGES, Program};

#[track_caller]
fn assert_solved(rules: &str, languages: &[Language], input: &str, expected: &str) {
    let context = Context::new().rules("rules", rules);
    let mut judged = Vec::new();
    let warnings = context
        .judge(input.as_bytes(), &mut judged, None)
        .unwrap()
        .warnings;
    assert_eq!(String::from_utf8(judged).unwrap(), expected);
    assert_eq!(warnings, [""; 0]);
    for &language in languages {
        let program = Program::new(context.submission(language).unwrap().code, language);
        for output in program.run_everywhere(input.as_bytes()) {
            assert_eq!(output, expected, "{}", program.code);
        }
    }
}

#[test]
fn a_closing_line_may_lie_outside_the_limits() {
    let numbers =
        "problem: cases until end read n in 1..=99, k in 1..=n play kayles(n - k) let both = n + k
        stop if both == -2 print value";
    assert_solved(numbers, &LANGUAGES, "5 1\n-1 -1\n", "1\n");
    let word = "problem: cases until end read s[2] in \"HT\" stop if s in [\"END\", \"#\"] print s";
    assert_solved(word, &LANGUAGES, "H T\nTT\nEND\n", "HT\nTT\n");
}

#[test]
fn text_is_read_and_printed_as_it_is() {
    let rules = "problem: read s[1..=9] in \"HT\", n in 1..=9, row[n] in \"○●\"
        print len(s), \". \", popcount(n), \" \\\"isqrt(\\\\\\n\\t// HashMap # \", bitlen(n) print row, \" 先手\"";
    let output = "2. 2 \"isqrt(\\\n\t// HashMap # 2\n○●● 先手\n";
    assert_solved(rules, &LANGUAGES, "\u{feff}HT\r\n3\r\n○ ●●\r\n", output);
}

#[test]
fn a_chain_stops_at_its_first_false_comparison() {
    let rules = "def f(xs) = if 0 < len(xs) <= xs[0] then 1 else 2
        problem: read n in 0..=9 print f([]) + n, \" \", 9 < n < [][0]";
    assert_solved(rules, &LANGUAGES, "3\n", "5 false\n");
}

#[test]
fn numbers_of_thousands_of_digits_are_exact_in_python() {
    let rules = "problem: read n in 1..=10 ** 6000
        print n < 10 ** 2500, \" \", n < 1e5500, \" \", 1e3000 == 1e3001, \" \", -1e3000 < -n, \" \", n + [1e5000, 0][n % 2]";
    let number = "1".repeat(5000);
    assert_solved(
        rules,
        &[Language::Python],
        &number,
        &format!("false true false false {number}\n"),
    );
}

#[test]
fn a_law_is_not_called_with_a_negative_variable() {
    let rules = "problem: cases in 1..=9 read n in 0..=2000, m in 0..=1e18 let d = 1000 - n
        play subtract([2, 4, 7], d + 1000) + subtract([1, 2], m + 3) print value";
    assert_solved(
        rules,
        &[Language::Python],
        "3\n2000 0\n1999 0\n1996 0\n",
        "0\n0\n2\n",
    );
}

#[test]
fn the_lesser_of_two_strings_outlives_them() {
    let rules = "problem: read s[1..=9] in \"HT\" print [c + c for c in min(s + \"H\", \"T\" + s)]";
    assert_solved(rules, &[Language::Cpp], "TH", "TT HH HH\n");
}

fn lower_case_words(text: &str) -> BTreeSet<String> {
    let words = text.split(|letter: char| letter != '_' && !letter.is_ascii_alphanumeric());
    let is_plain = |word: &&str| word.starts_with(|first: char| first.is_ascii_lowercase());
    words
        .filter(is_plain)
        .map(str::to_ascii_lowercase)
        .collect()
}

fn printed_by(script: &str) -> String {
    String::from_utf8(
        Command::new("sh")
            .args(["-c", script])
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap()
}

/// Each name is given to a `def` in one problem, and to a variable in another.
fn assert_free_to_use(mut names: BTreeSet<String>, language: Language) {
    // These mean something in the rules below.
    let taken = "game misere where move law def for in if then else let and or not xor end true false problem return \
        popcount isqrt gcd divisors sorted seed word";
    names.retain(|name| !taken.split_whitespace().any(|word| word == name));
    let names: Vec<String> = names.into_iter().collect();
    let uses = "print popcount(seed), isqrt(seed), gcd(seed, 6), sorted(divisors(seed)), word";
    let head = "problem: read seed in 1..=1e12, word[2] in \"ab\"";
    let defs: String = names
        .iter()
        .map(|name| format!("def {name}(seed) = seed + [1]\n"))
        .collect();
    let calls: String = names
        .iter()
        .map(|name| format!("print {name}([seed])[1]\n"))
        .collect();
    let lets: String = names
        .iter()
        .map(|name| format!("let {name} = seed + 1 print {name} - seed\n"))
        .collect();
    let expected = "1\n".repeat(names.len()) + "1221 2 4ab\n";
    assert_solved(
        &format!("{defs}{head} {calls} {uses}"),
        &[language],
        "4 ab",
        &expected,
    );
    assert_solved(
        &format!("{head} {lets} {uses}"),
        &[language],
        "4 ab",
        &expected,
    );
}

#[test]
fn no_name_clashes_with_the_headers_of_cpp() {
    let includes = "printf '#include <%s>\\n' algorithm bitset cmath cstdio cstring iostream map set string vector";
    let macros = printed_by(&format!(
        "{includes} | g++ -x c++ -dM -E - | cut -d ' ' -f 2 | grep '^[a-z][^(]*$'"
    ));
    let declared = "time_t size_t y1 index div exit aligned_alloc make_pair to_string is_sorted all any offsetof assert \
        alloca main std signed len read_int input_at peek_byte";
    assert_free_to_use(
        lower_case_words(&format!("{macros} {declared}")),
        Language::Cpp,
    );
}

#[test]
fn no_name_clashes_with_the_words_of_python_or_rust() {
    let built_in =
        printed_by("python3 -c 'import builtins, keyword; print(dir(builtins), keyword.kwlist)'");
    let library = include_str!("../../../src/emit/library/python.txt");
    assert_free_to_use(
        lower_case_words(&format!("{built_in} {library}")),
        Language::Python,
    );
    assert_free_to_use(
        lower_case_words(include_str!("../../../src/emit/library/rust.txt")),
        Language::Rust,
    );
}
