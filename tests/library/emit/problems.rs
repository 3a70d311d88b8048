//! The programs that `judge --emit` prints, against the judge.

use std::fs;

use sprague::judge::{Generate, Size};
use sprague::{Certainty, Context, ErrorKind, Language};

use crate::common::{games_in, in_repository, judged};
use crate::program::{LANGUAGES, Program};

fn example(name: &str) -> Context {
    Context::new()
        .rules_file(in_repository(&format!("examples/{name}.game")))
        .unwrap()
}

fn generated(context: &Context, seed: u64, size: Size) -> Vec<u8> {
    let mut request = Generate::new(seed);
    request.size = size;
    let mut input = Vec::new();
    context.generate(&request, &mut input).unwrap();
    input
}

fn program(context: &Context, language: Language) -> Program {
    Program::new(context.submission(language).unwrap().code, language)
}

/// The languages take turns, unless `EVERY_LANGUAGE` is set.
fn solve_the_examples(half: usize) {
    let paths = games_in("examples");
    assert!(paths.len() > 30);
    for (index, path) in paths.iter().enumerate().skip(half).step_by(2) {
        let context = &Context::new().rules_file(path).unwrap();
        let sample = path
            .with_file_name("samples")
            .join(path.file_name().unwrap());
        let input = &fs::read(sample.with_extension("in")).unwrap();
        let answer = fs::read_to_string(sample.with_extension("ans")).unwrap();
        assert_eq!(judged(context, input), answer, "{}", path.display());
        let turn = index % LANGUAGES.len();
        for &language in if std::env::var_os("EVERY_LANGUAGE").is_some() {
            &LANGUAGES
        } else {
            &LANGUAGES[turn..=turn]
        } {
            assert_eq!(
                program(context, language).run(input),
                answer,
                "{} in {language:?}",
                path.display()
            );
        }
    }
}

#[test]
fn every_other_example_is_solved() {
    solve_the_examples(0);
}

#[test]
fn the_rest_of_the_examples_are_solved() {
    solve_the_examples(1);
}

/// Most examples share the shape of their input with several others, so one stands for each shape.
/// The only warnings are those of conjectures, so the input keeps to its limits.
#[test]
fn a_largest_input_of_every_shape_keeps_to_its_limits() {
    let examples = [
        ("alice-and-brown", "one case of two numbers"),
        ("paper-strip", "many cases of one number"),
        ("multiplication-game", "cases until the end"),
        ("kikis-game", "a closing line"),
        (
            "constrained-nim",
            "a limit that depends on an earlier number",
        ),
        ("industrial-nim", "a list of pairs"),
        ("e-and-d", "a `require`, and a length that is computed"),
        ("daizhenyangs-coin", "lists that may be empty"),
        ("nim-or-not-nim", "more numbers than one input can hold"),
        ("block-turning", "boards"),
    ];
    for (name, shape) in examples {
        let context = &example(name);
        let input = generated(context, 0, Size::Max);
        let warnings = context
            .judge(&input[..], std::io::sink(), None)
            .unwrap()
            .warnings;
        assert!(
            warnings.iter().all(|warning| warning.starts_with("This ")),
            "{name}, for {shape}: {warnings:?}"
        );
    }
}

#[test]
fn every_operation_means_the_same_in_every_language() {
    let paths = games_in("tests/fixtures/tour");
    assert!(paths.len() >= 5);
    for path in paths {
        let context = &Context::new().rules_file(&path).unwrap();
        let sizes = [
            Size::Small,
            Size::Small,
            Size::Small,
            Size::Small,
            Size::Max,
        ];
        let inputs: Vec<_> = (0..)
            .zip(sizes)
            .map(|(seed, size)| generated(context, seed, size))
            .collect();
        let outputs: Vec<_> = inputs.iter().map(|input| judged(context, input)).collect();
        for program in LANGUAGES.map(|language| program(context, language)) {
            for (input, output) in inputs.iter().zip(&outputs) {
                let got = program.run(input);
                let difference = got
                    .lines()
                    .zip(output.lines())
                    .find(|(got, wanted)| got != wanted);
                assert!(
                    got == *output,
                    "{} in {:?}: {difference:?}",
                    path.display(),
                    program.language
                );
            }
        }
    }
}

#[test]
fn the_founding_problems_agree_with_the_built_in_formats() {
    for (name, format) in [("industrial-nim", "cf15c"), ("block-turning", "zjoi2009")] {
        let context = &example(name);
        let format = format.parse().unwrap();
        let mut inputs = vec![
            generated(context, 0, Size::Small),
            generated(context, 1, Size::Max),
        ];
        for lost in [0.0, 1.0] {
            inputs.push(Vec::new());
            sprague::judge::generate(format, 2, lost, inputs.last_mut().unwrap()).unwrap();
        }
        let programs = LANGUAGES.map(|language| program(context, language));
        for input in &inputs {
            let mut output = Vec::new();
            sprague::judge::run(format, &input[..], &mut output, None).unwrap();
            let output = String::from_utf8(output).unwrap();
            assert_eq!(judged(context, input), output, "{name}");
            programs.iter().for_each(|program| {
                assert_eq!(
                    program.run(input),
                    output,
                    "{name} in {:?}",
                    program.language
                )
            });
        }
    }
}

#[test]
fn the_header_and_the_report_give_the_certainty() {
    for (name, certainty, head) in [
        ("powers-of-two", Certainty::Proved, "// Proved"),
        (
            "deleting-divisors",
            Certainty::Conjectured,
            "// Conjectured",
        ),
    ] {
        let submission = example(name).submission(Language::Cpp).unwrap();
        assert!(
            submission.code.starts_with(head) && !submission.code.contains("__int128"),
            "{}",
            submission.code
        );
        assert_eq!(submission.judged.certainty, certainty);
        assert_eq!(
            submission.judged.warnings.is_empty(),
            certainty == Certainty::Proved
        );
    }
}

#[test]
fn a_problem_that_no_method_fits_is_a_limit() {
    let rules = "problem: read n in 1..=9 print components([n, 3])";
    let error = Context::new()
        .rules("rules", rules)
        .submission(Language::Cpp)
        .unwrap_err();
    assert!(
        error.kind() == ErrorKind::Limit && error.message().contains("`components`"),
        "{error}"
    );
}

#[test]
fn rules_that_fault_outside_the_input_are_still_solved() {
    let rules = "game at(v, nexts): move at(w, nexts) for w in nexts[v] if w > v
        problem: read n in 2..=50 read n of (u in 0..<n - 1, v in u + 1..<n)
        play at(0, neighbours([[u[i], v[i]] for i in 0..<n])) print value";
    let program = program(&Context::new().rules("rules", rules), Language::Python);
    assert_eq!(program.run(b"3\n0 1\n1 2\n0 2\n"), "2\n");
}

#[test]
fn a_long_row_of_coins_is_read_letter_by_letter() {
    let rules = "problem: read s[1..=1e5] in \"HT\" play heads(ruler, s) print value";
    let submission = Context::new()
        .rules("rules", rules)
        .submission(Language::Python)
        .unwrap();
    assert_eq!(submission.judged.warnings, [""; 0]);
    // The coins 1 to 2^16 have each lower bit an even number of times, but for the coin 2^15.
    assert_eq!(
        Program::new(submission.code, Language::Python).run(&[b'H'; 1 << 16]),
        "98304\n"
    );
}
