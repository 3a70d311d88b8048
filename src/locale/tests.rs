//! No sentence of the library is missing from the catalogue, and translation spares code and the user's text.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::Locale::{self, Chinese};
use super::catalogue::{ENTRIES, HOLE, Part};
use crate::{Context, Discovery, Find, Prove, Solve};

/// These write code, files or the command's help, which stay English. Only their errors are translated.
const WRITERS: [&str; 25] = [
    "cli/allocator.rs",
    "cli/args.rs",
    "cli/arrays.rs",
    "cli/layout.rs",
    "cli/manual.rs",
    "cli/plot",
    "emit/language.rs",
    "emit/law.rs",
    "emit/library",
    "emit/rules.rs",
    "emit/solution.rs",
    "emit/unit/prelude.rs",
    "emit/validator.rs",
    "emit/write",
    "formats",
    "games/catalogue.rs",
    "ir/fingerprint.rs",
    "judge/problem/package/layouts.rs",
    "judge/problem/package/statement.rs",
    "judge/problem/submission.rs",
    "lang/functions.rs",
    "lean",
    "locale",
    "prove/theorems/schwenk/law.rs",
    "query/steadiness.rs",
];
/// The text of an error is an argument of one of these.
const ERROR_MAKERS: [&str; 4] = ["input", "limit", "help", "unsupported"];
/// What these are given is read only by the library's authors.
const NOT_FOR_USERS: [&str; 5] = ["expect", "unreachable", "assert", "debug_assert", "panic"];
/// Words of the rule language, which say nothing of a text being English.
const KEYWORDS: &str = "if then else for in and or not xor let def law game move where";

fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path
            .file_stem()
            .unwrap()
            .to_string_lossy()
            .contains("tests")
        {
            continue;
        }
        if path.is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            found.push(path);
        }
    }
    found
}

/// Adds the strings among the tokens that a user may be shown.
fn collect_strings(tokens: TokenStream, is_shown: bool, strings: &mut Vec<String>) {
    let mut name = String::new();
    let mut is_attribute = false;
    let mut is_test = false;
    for token in tokens {
        match token {
            TokenTree::Punct(mark) if mark.as_char() == '#' => is_attribute = true,
            TokenTree::Punct(mark) if mark.as_char() == ';' => is_test = false,
            TokenTree::Punct(mark) if mark.as_char() == '!' => {}
            TokenTree::Punct(_) => name.clear(),
            TokenTree::Ident(word) => name = word.to_string(),
            TokenTree::Group(group) if is_attribute => {
                is_test |= group.to_string().replace(' ', "") == "[cfg(test)]";
                is_attribute = false;
            }
            TokenTree::Group(group) if is_test => is_test = group.delimiter() != Delimiter::Brace,
            TokenTree::Group(_) if NOT_FOR_USERS.contains(&name.as_str()) => {}
            TokenTree::Group(group) => {
                let is_error = ERROR_MAKERS.contains(&name.as_str())
                    && group.delimiter() == Delimiter::Parenthesis;
                collect_strings(group.stream(), is_shown || is_error, strings);
            }
            TokenTree::Literal(literal) => {
                if let (true, Ok(string)) = (is_shown, litrs::StringLit::parse(literal.to_string()))
                {
                    strings.push(string.value().to_owned());
                }
            }
        }
    }
}

/// The runs of several words in a text, outside its code and its holes.
fn phrases(text: &str) -> Vec<&str> {
    let is_word =
        |word: &&str| word.len() > 1 && !KEYWORDS.split(' ').any(|keyword| keyword == *word);
    text.split('`')
        .step_by(2)
        .flat_map(|prose| {
            prose.split(|mark: char| !(mark.is_ascii_alphabetic() || " 'è".contains(mark)))
        })
        .map(str::trim)
        .filter(|run| run.split(' ').filter(is_word).count() > 1)
        .collect()
}

#[test]
fn every_sentence_in_the_source_is_in_the_catalogue() {
    let english: Vec<String> = ENTRIES
        .iter()
        .map(|entry| entry.english.join(HOLE))
        .collect();
    let english = english.join("\n");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut checked = 0;
    let mut missing = Vec::new();
    for path in sources(&root) {
        let is_writer = WRITERS
            .iter()
            .any(|writer| path.starts_with(root.join(writer)));
        let mut strings = Vec::new();
        collect_strings(
            fs::read_to_string(&path).unwrap().parse().unwrap(),
            !is_writer,
            &mut strings,
        );
        for phrase in strings.iter().flat_map(|string| phrases(string)) {
            checked += 1;
            if !english.contains(phrase) {
                missing.push(format!("{}: {phrase}", path.display()));
            }
        }
    }
    assert!(checked > 1000, "{checked}");
    assert!(missing.is_empty(), "add to zh.txt:\n{}", missing.join("\n"));
}

#[test]
fn each_entry_uses_each_of_its_holes_once() {
    for entry in ENTRIES.iter() {
        let mut used = Vec::new();
        for part in &entry.chinese {
            if let Part::Hole(index, _) = part {
                used.push(*index);
            }
        }
        used.sort_unstable();
        assert!(
            used.into_iter().eq(0..entry.english.len() - 1),
            "{:?}",
            entry.english
        );
    }
}

#[test]
fn whole_reports_keep_no_english() {
    let half = Context::new().rules("rules", "game g(n): move g(n - k) for k in 1..=n/2");
    let squares = Context::new().rules(
        "rules",
        "game g(n): move g(n - k * k) for k in 1..=isqrt(n)",
    );
    let prove = |context: &Context, family, law: Option<&str>| {
        let request = Prove {
            explain: true,
            law: law.map(String::from),
            ..Prove::new(family)
        };
        context.prove(&request).unwrap().to_string()
    };
    let solve = |context: &Context, position| {
        let request = Solve {
            explain: true,
            ..Solve::new(position)
        };
        context.solve(&request).unwrap().to_string()
    };
    let Discovery::Nothing(seen) = squares.find(&Find::new("g")).unwrap() else {
        panic!("a law of subtracting squares");
    };
    let reports = [
        seen,
        prove(&half, "g", None),
        prove(&half, "g", Some("n / 2")),
        prove(&half, "kayles", None),
        solve(&half, "g(1e18) + quarry(3, 2) + cram(2, 3)"),
        solve(&Context::new().misere(true), "kayles(7) + nim(2)"),
    ];
    for report in reports {
        let chinese = Chinese.report(&report);
        assert_ne!(chinese, report);
        assert_eq!(phrases(&chinese), [""; 0], "{chinese}");
    }
}

#[test]
fn code_and_the_users_text_are_not_translated() {
    let error = Context::new()
        .rules("rules", "def first = a list")
        .solve(&Solve::new("nim(1)"))
        .unwrap_err();
    assert!(
        Chinese
            .error(&error.to_string())
            .contains("1 | def first = a list\n")
    );
    for (english, chinese) in [
        ("`a list` is not defined", "`a list` 没有定义"),
        (
            "# Lost: x in xs and value.",
            "# 必败条件：x in xs and value。",
        ),
        (
            "law a and value\n    or lost",
            "law a and value\n    or lost",
        ),
        (
            "Expected:\nFirst player wins",
            "期望输出：\nFirst player wins",
        ),
        (
            "`f` takes 2 arguments, but is given 1",
            "`f` 需要 2 个参数，但给了 1 个",
        ),
    ] {
        assert_eq!(Chinese.report(english), chinese);
        assert_eq!(Locale::named("en_GB").report(english), english);
    }
    assert_eq!(
        ["zh", "zh-Hans", "zh_CN.UTF-8"].map(Locale::named),
        [Chinese; 3]
    );
}
