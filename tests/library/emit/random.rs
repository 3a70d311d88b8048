//! Random problems, written in every language and run against the interpreter at the corners of their limits.
//!
//! `SPRAGUE_ROUNDS=300` runs more of them, and `SPRAGUE_SEED` gives the first seed.

use std::panic;

use sprague::{Context, ErrorKind};

use super::author::Problem;
use crate::common::rounds;
use crate::program::{LANGUAGES, Program};

const USUAL_ROUNDS: u64 = 5;

/// Holds the problem's programs to the interpreter, and says how many were written.
fn check(seed: u64) -> u64 {
    let Problem { rules, inputs } = Problem::random(seed);
    println!("Seed {seed}:\n{rules}");
    let context = Context::new().rules("rules", rules);
    let mut answers = Vec::new();
    for input in &inputs {
        let mut answer = Vec::new();
        let warnings = context
            .judge(input.as_bytes(), &mut answer, None)
            .unwrap()
            .warnings;
        assert!(
            !warnings.iter().any(|warning| warning.starts_with("line ")),
            "{warnings:?} for\n{input}"
        );
        answers.push(String::from_utf8(answer).unwrap());
    }
    let mut written = 0;
    for language in LANGUAGES {
        let program = match context.submission(language) {
            Ok(submission) => Program::ignoring_warnings(submission.code, language),
            Err(error) => {
                // A refusal is no fault, unless it is because a wrong program was caught in time.
                assert!(
                    error.kind() == ErrorKind::Limit && !error.message().contains("disagrees"),
                    "{error}"
                );
                println!("Refused in {language:?}: {}", error.message());
                continue;
            }
        };
        written += 1;
        for (input, answer) in inputs.iter().zip(&answers) {
            for output in program.run_everywhere(input.as_bytes()) {
                let difference = output
                    .lines()
                    .zip(answer.lines())
                    .enumerate()
                    .find(|(_, (got, right))| got != right);
                assert!(
                    output == *answer,
                    "{}\n{input}\n{language:?} differs: {difference:?}",
                    program.code
                );
            }
        }
    }
    written
}

#[test]
fn random_problems_mean_the_same_in_every_language() {
    let first = std::env::var("SPRAGUE_SEED").map_or(0, |seed| seed.parse().unwrap());
    let rounds = rounds(USUAL_ROUNDS);
    let mut written = 0;
    let mut failed = Vec::new();
    for seed in first..first + rounds {
        match panic::catch_unwind(|| check(seed)) {
            Ok(programs) => written += programs,
            Err(_) => failed.push(seed),
        }
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    assert!(
        written >= 2 * rounds,
        "only {written} programs were written in {rounds} rounds"
    );
}
